//! The document's state on a page.

use anyhow::Result;

use super::handler::{Call, Command, OnDocument, typed};
use super::status;
use crate::analysis::Standing;
use crate::document::Kind;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, Report};
use crate::rules::{Finding, Severity};
use crate::text::plain;
use crate::voice::NoMatch;

pub const REPORT: Command =
    Command::new("voicegate.report", OnDocument(&typed(report))).even_on_broken_settings();

async fn report(call: &Call) -> Result<Answer> {
    let markdown = page(&call.document, &call.snapshot);
    let report = call.report("Voicegate report", &markdown);
    let habits = call.snapshot.voice_match().map(|it| it.habits.iter().map(Into::into).collect());
    let renew = Some(REPORT.id.to_owned());
    pages::show(
        &call.server.editor,
        Report { renew, habits: habits.unwrap_or_default(), ..report },
    )
    .await;
    let status = status::of_draft(&call.server, &call.document, &call.snapshot);
    Ok(Answer { report: Some(markdown), ..Answer::saying(status.summary) })
}

/// The gates of the last run or the stored audit, then every other finding.
pub fn page(document: &OpenDocument, snapshot: &Snapshot) -> String {
    let (analysis, text) = (&snapshot.analysis, snapshot.text());
    let link = pages::line_link(&document.uri);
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
        audit.as_ref().is_some_and(|_| snapshot.marked().is_note(it) && it.rule.gate().is_some())
    };
    let mut findings: Vec<&Finding> =
        snapshot.findings().filter(|it| !is_listed_above(it) && !is_note_of_run(it)).collect();
    findings.sort_by_key(|finding| (finding.severity, finding.span));
    if !findings.is_empty() {
        page += if audit.is_some() { "\n## Other findings\n\n" } else { "\n## Findings\n\n" };
    } else if audit.is_none() {
        page += "\nThe checks that run as you type found nothing.\n";
    }
    page += &pages::listed(&findings, &link, text);
    match snapshot.voice_match() {
        Ok(found) => {
            page += &format!("\n## {}\n\n{}", found.summary(), pages::list(&found.reasons))
        }
        Err(NoMatch::NotADraft) => {}
        Err(why) => page += &format!("\n{why}.\n"),
    }
    page
}
