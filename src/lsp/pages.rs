//! The parts of a report in markdown, and how one reaches the writer.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::editor::Editor;
use super::protocol::{Report, ShowReport};
use super::uris;
use crate::operations::links::{LineLink, line_label};
use crate::rules::Finding;
use crate::text::{LineColumn, LineIndex, excerpt, plain};

const MOST_LISTED: usize = 300;

pub fn list(lines: &[String]) -> String {
    lines.iter().map(|line| format!("- {}\n", plain::markdown(line))).collect()
}

/// A markdown list of findings, each with a link to its line.
pub fn listed(findings: &[&Finding], link: LineLink, text: &str) -> String {
    let index = LineIndex::new(text);
    let item = |finding: &&Finding| {
        let place = line_label(index.locate(finding.span.start), link);
        format!(
            "- {place}, {}: {}\n",
            finding.severity.name(),
            plain::markdown(&excerpt(&finding.message, 600))
        )
    };
    let more = (findings.len() > MOST_LISTED)
        .then(|| format!("- … and {} more\n", findings.len() - MOST_LISTED));
    findings.iter().take(MOST_LISTED).map(item).chain(more).collect()
}

pub fn line_link(uri: &Uri) -> impl Fn(LineColumn) -> Option<String> {
    let target = uri.as_str().replace('(', "%28").replace(')', "%29");
    move |place| Some(format!("{target}#L{},{}", place.line, place.column))
}

/// Opens a report in the editor, if that can be done. The command's answer holds it anyway.
pub async fn show(editor: &Editor, report: Report) {
    if editor.abilities().own.reports {
        editor.notify::<ShowReport>(report);
    } else if editor.abilities().shows_documents {
        let saved = save(&report.title, &report.markdown);
        match saved.and_then(|path| uris::of_file(&path).context("it has no URI")) {
            Ok(uri) => _ = editor.show_file(uri, None).await,
            Err(error) => editor
                .show(MessageType::WARNING, &format!("The report cannot be opened: {error:#}")),
        }
    }
}

/// A report quotes the draft, so its folder is private.
fn save(title: &str, markdown: &str) -> Result<PathBuf> {
    let folder =
        crate::project::user::cache_folder().context("there is no cache folder")?.join("reports");
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder)?;
    let path = folder.join(format!("{}.txt", title.to_lowercase().replace(' ', "-")));
    crate::project::file::write_atomically(&path, markdown)?;
    Ok(path)
}
