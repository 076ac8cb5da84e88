//! The document's state in a word and on a page, and how a page reaches the writer.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::{Call, Name};
use crate::audit::State;
use crate::document::Kind;
use crate::judge::user_config::Environment;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::operations::links::line_label;
use crate::rules::{Finding, Severity};
use crate::text::{LineColumn, LineIndex, count, excerpt, plain};

const MOST_LISTED: usize = 300;

pub fn status(call: &Call) -> Value {
    let document = &call.snapshot.analysis.document;
    // A persona's remark is an opinion, and fails nothing.
    let is_opinion = |it: &&Finding| call.snapshot.is_note(it) && it.rule.group() == "persona";
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
        call.snapshot.findings().filter(|it| it.severity == severity && !is_opinion(it)).count()
    });
    let audit = (document.kind == Kind::Script).then(|| State::of(document));
    let state = match audit.as_ref().map(State::name) {
        _ if call.server.jobs.is_running(Name::RunFull, &call.document) => "running",
        _ if errors > 0 => "failed",
        Some("missing") => "unaudited",
        Some("incomplete") => "unjudged",
        name => name.unwrap_or("passed"),
    };
    let counts = [(errors, "error"), (warnings, "warning")].into_iter().filter(|it| it.0 > 0);
    let parts: Vec<String> =
        counts.map(|it| count(it.0, it.1)).chain(audit.map(|it| it.summary())).collect();
    let summary = if parts.is_empty() { "nothing found".to_owned() } else { parts.join(", ") };
    json!({"kind": document.kind, "state": state, "summary": summary, "errors": errors, "warnings": warnings})
}

pub async fn report(call: &Call) -> Value {
    let markdown = page(&call.document, &call.snapshot);
    show(call, "Voicegate report", &markdown).await;
    json!({"summary": status(call)["summary"], "report": markdown})
}

/// The gates of the last run or the stored audit, then every other finding.
pub fn page(document: &OpenDocument, snapshot: &Snapshot) -> String {
    let (analysis, text) = (&snapshot.analysis, snapshot.text());
    let link = line_link(&document.uri);
    let audit = document.audit().filter(|outcome| outcome.is_current(&analysis.document));
    let mut page = match &audit {
        Some(outcome) => outcome.report(analysis).markdown(text, &link),
        None if analysis.document.kind == Kind::Script => {
            let state = State::of(&analysis.document).summary();
            format!(
                "# Voice-safety: {state}\n\n“Run full voice-safety” has a model judge what patterns cannot see.\n"
            )
        }
        None => "# Voicegate report\n".to_owned(),
    };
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
    page.extend(
        analysis
            .voice_match()
            .map(|it| format!("\n## {}\n\n{}", it.summary(), crate::lsp::hover::list(&it.reasons))),
    );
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
) -> Value {
    let mut answer = call.done(is_good, summary);
    show(call, title, &markdown).await;
    answer["report"] = markdown.into();
    answer
}

pub fn line_link(uri: &Uri) -> impl Fn(LineColumn) -> Option<String> {
    let target = uri.as_str().replace('(', "%28").replace(')', "%29");
    move |place| Some(format!("{target}#L{},{}", place.line, place.column))
}

/// Opens a report in the editor, if that can be done. The command's answer holds it anyway.
async fn show(call: &Call, title: &str, markdown: &str) {
    let editor = &call.server.editor;
    if editor.can("/experimental/voicegate/reports") {
        editor.notify(
            "voicegate/showReport",
            json!({"uri": call.document.uri, "title": title, "markdown": markdown}),
        );
    } else if editor.can("/window/showDocument/support") {
        match save(title, markdown)
            .and_then(|path| Uri::from_file_path(path).context("it has no URI"))
        {
            Ok(uri) => _ = editor.show_file(uri).await,
            Err(error) => _ = call.done(false, &format!("The report cannot be opened: {error:#}")),
        }
    }
}

/// A report quotes the draft, so its folder is private.
fn save(title: &str, markdown: &str) -> Result<PathBuf> {
    let folder = Environment::of_process()
        .cache_folder()
        .context("there is no cache folder")?
        .join("reports");
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder)?;
    let path = folder.join(format!("{}.txt", title.to_lowercase().replace(' ', "-")));
    crate::project::file::write_atomically(&path, markdown)?;
    Ok(path)
}
