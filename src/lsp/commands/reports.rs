//! The document's state in a word and on a page, and how a page reaches the writer.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::{Call, Name};
use crate::analysis::Standing;
use crate::document::Kind;
use crate::lsp::editor::Editor;
use crate::lsp::hover::list;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::protocol::{Answer, Report, ShowReport};
use crate::lsp::uris;
use crate::operations::links::line_label;
use crate::operations::status::{Circumstances, DraftStatus};
use crate::rules::{Finding, Severity};
use crate::text::{LineColumn, LineIndex, excerpt, plain};
use crate::voice::NoMatch;

const MOST_LISTED: usize = 300;

pub fn standing(call: &Call) -> DraftStatus {
    let snapshot = &call.snapshot;
    // A persona's remark is an opinion, and fails nothing.
    let is_opinion = |it: &Finding| snapshot.is_note(it) && it.rule.group() == "persona";
    let findings: Vec<&Finding> = snapshot.findings().filter(|it| !is_opinion(it)).collect();
    let now = Circumstances {
        findings: &findings,
        voice_match: snapshot.voice_match().ok(),
        fault: snapshot.fault.as_ref(),
        is_being_judged: call.server.jobs.is_running(Name::RunFull, &call.document),
    };
    DraftStatus::of(&snapshot.analysis, &now)
}

pub async fn report(call: &Call) -> Answer {
    let markdown = page(&call.document, &call.snapshot);
    let report = about(call, "Voicegate report", &markdown, Some(call.snapshot.version));
    let habits = call.snapshot.voice_match().map(|it| it.habits.iter().map(Into::into).collect());
    let renew = Some(Name::Report.id().to_owned());
    show(&call.server.editor, Report { renew, habits: habits.unwrap_or_default(), ..report }).await;
    Answer { report: Some(markdown), ..Answer::saying(standing(call).summary) }
}

/// The gates of the last run or the stored audit, then every other finding.
pub fn page(document: &OpenDocument, snapshot: &Snapshot) -> String {
    let (analysis, text) = (&snapshot.analysis, snapshot.text());
    let link = line_link(&document.uri);
    let audit = document.audit().filter(|it| it.is_current(analysis) && snapshot.fault.is_none());
    let mut page = match &audit {
        Some(outcome) => outcome.report(analysis).markdown(text, &link),
        None if analysis.document.kind == Kind::Script => {
            let state = plain::markdown(&Standing::of(analysis).summary_with_judge());
            format!(
                "# Voice-safety – {state}\n\n“Run full voice-safety” has a model judge what patterns cannot see.\n"
            )
        }
        None => "# Voicegate report\n".to_owned(),
    };
    if let Some(fault) = &snapshot.fault {
        page = format!(
            "# The settings cannot be read\n\n{}\n\nUntil that is mended, the underlines go by the last settings that could be read, and nothing is judged or fixed.\n",
            plain::markdown(&fault.to_string())
        );
    }
    let is_listed_above = |it: &&Finding| {
        audit.is_some() && it.rule.gate().is_some() && it.severity == Severity::Error
    };
    let is_note_of_run = |it: &&Finding| {
        audit.as_ref().is_some_and(|_| snapshot.is_note(it) && it.rule.gate().is_some())
    };
    let mut findings: Vec<&Finding> =
        snapshot.findings().filter(|it| !is_listed_above(it) && !is_note_of_run(it)).collect();
    findings.sort_by_key(|finding| (finding.severity, finding.span));
    if !findings.is_empty() {
        page += if audit.is_some() { "\n## Other findings\n\n" } else { "\n## Findings\n\n" };
    } else if audit.is_none() {
        page += "\nThe checks that run as you type found nothing.\n";
    }
    page += &listed(&findings, &document.uri, text);
    match snapshot.voice_match() {
        Ok(found) => page += &format!("\n## {}\n\n{}", found.summary(), list(&found.reasons)),
        Err(NoMatch::NotADraft) => {}
        Err(why) => page += &format!("\n{why}.\n"),
    }
    page
}

/// A markdown list of findings, each with a link to its line.
pub fn listed(findings: &[&Finding], uri: &Uri, text: &str) -> String {
    let (index, link) = (LineIndex::new(text), line_link(uri));
    let item = |finding: &&Finding| {
        let place = line_label(index.locate(finding.span.start), &link);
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

/// Tells the writer the summary, opens the report, and answers with both.
pub async fn present(
    call: &Call,
    title: &str,
    is_good: bool,
    summary: &str,
    markdown: String,
) -> Answer {
    call.done(is_good, summary);
    let report = about(call, title, &markdown, Some(call.snapshot.version));
    let markdown = report.markdown.clone();
    show(&call.server.editor, report).await;
    Answer { report: Some(markdown), ..Answer::saying(summary) }
}

/// A report that names the call's document under its heading.
pub fn about(call: &Call, title: &str, markdown: &str, version: Option<i32>) -> Report {
    let (heading, rest) = markdown.split_once('\n').unwrap_or((markdown, ""));
    let markdown = format!("{heading}\n\n*{}*\n{rest}", plain::markdown(&call.document.name()));
    Report { version, ..Report::new(call.document.uri.clone(), title, markdown) }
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
            Ok(uri) => _ = editor.show_file(uri).await,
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
