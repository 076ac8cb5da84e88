//! The commands that mend the text with no model.

use anyhow::{Result, ensure};
use tower_lsp_server::ls_types::{MessageType, TextEdit};

use super::handler::{Call, Command, OnDocument, typed};
use crate::lsp::open_document::Snapshot;
use crate::lsp::protocol::{Answer, More, Report};
use crate::operations::fix::{FixedDocument, NOTHING_TO_FIX, fix_document};
use crate::text::{Edit, count, plain};

pub const FIX_ALL: Command = Command::new("voicegate.fixAll", OnDocument(&typed(fix_all)));
pub const APPLY_EDITS: Command =
    Command::new("voicegate.applyEdits", OnDocument(&typed(apply_edits)))
        .taking("a version and a list of edits")
        .even_on_broken_settings();

async fn fix_all(call: &Call) -> Result<Answer> {
    let mut applied = None;
    let build = |latest: &Snapshot| {
        let Some(fixed) = fix_document(&latest.analysis) else { return Ok(Vec::new()) };
        Ok(applied.insert(fixed).edits.clone())
    };
    call.server.editor.apply(&call.document, build).await?;
    let Some(fixed) = applied else {
        return Ok(call.done(true, NOTHING_TO_FIX));
    };
    let (summary, page) = (fixed.summary(), page(&fixed));
    let more = More::Page(Report { version: None, ..call.report("What was fixed", &page) });
    call.server.editor.show_with_more(MessageType::INFO, &summary, Some(more));
    Ok(Answer { report: Some(page), ..Answer::saying(summary) })
}

fn page(fixed: &FixedDocument) -> String {
    let mut page = format!("# Fixed {}\n\n", count(fixed.changes.len(), "finding"));
    for change in &fixed.changes {
        page += &format!("- {}\n", plain::markdown(&change.title));
    }
    page += "\nOne Undo takes all of it back.";
    if fixed.remaining > 0 {
        page += &format!(" Left for you to decide: {}.", fixed.remaining);
    }
    page + "\n"
}

/// Carries out a quick fix, in an editor that takes no edit inside a code action.
async fn apply_edits(call: &Call, version: i32, edits: Vec<TextEdit>) -> Result<Answer> {
    ensure!(
        call.snapshot.version == version,
        "The text has changed since, so the fix was not made."
    );
    let mut edits: Vec<Edit> = edits
        .into_iter()
        .map(|it| Edit::replace(call.snapshot.span(it.range), it.new_text))
        .collect();
    edits.sort_by_key(|edit| edit.span);
    let build =
        |latest: &Snapshot| Ok(if latest.version == version { edits.clone() } else { Vec::new() });
    call.server.editor.apply(&call.document, build).await?;
    Ok(Answer::saying("The fix was made."))
}
