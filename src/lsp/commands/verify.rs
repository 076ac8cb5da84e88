//! "Check that no fact was lost", and the pin that it compares with.

use anyhow::Result;
use serde::Deserialize;

use super::handler::{Call, Command, OnDocument, typed};
use crate::lsp::notes::Pinned;
use crate::lsp::open_document::locked;
use crate::lsp::pages;
use crate::lsp::protocol::Answer;
use crate::preserve::Status;
use crate::project::baseline::{self, Baseline, Versions};

pub const VERIFY: Command = Command::new("voicegate.verify", OnDocument(&typed(verify)))
    .taking(r#"{"against": "pinned", "saved", "opened" or "git"}"#);
pub const PIN_BASELINE: Command =
    Command::new("voicegate.pinBaseline", OnDocument(&typed(pin_baseline)))
        .even_on_broken_settings();

#[derive(Default, Deserialize)]
struct Choice {
    against: Option<Baseline>,
}

async fn pin_baseline(call: &Call) -> Result<Answer> {
    let stored = call.document.path.as_deref().map(|it| baseline::pin(it, call.snapshot.text()));
    let is_stored = matches!(stored, Some(Ok(())));
    *locked(&call.document.baseline) = (!is_stored).then(|| call.snapshot.rope.clone());
    Ok(match stored {
        Some(Ok(())) => call.done(true, "This version is pinned until you pin another."),
        None => call.done(true, "This version is pinned until you close it."),
        Some(Err(cause)) => {
            call.done(false, &format!("This version is pinned only until you close it: {cause:#}."))
        }
    })
}

async fn verify(call: &Call, choice: Option<Choice>) -> Result<Answer> {
    let Choice { against } = choice.unwrap_or_default();
    let versions = Versions {
        path: call.document.path.as_deref(),
        now: call.snapshot.text(),
        opened: String::from(&call.document.opened),
        held_pin: locked(&call.document.baseline).as_ref().map(String::from),
    };
    let (baseline, earlier) = match against {
        Some(baseline) => (baseline, versions.text(baseline).await?),
        None => versions.nearest().await?,
    };
    let after = &call.snapshot.analysis;
    let found = crate::operations::verify::verify(earlier, after, &[])?.comparison;
    let findings = found.findings();
    let summary = format!("{} (against {}).", found.summary(), baseline.name());
    let list = pages::listed(&Vec::from_iter(&findings), &call.document.uri, call.snapshot.text());
    let page = format!(
        "# {summary}\n\nFigures, names, dates, quotations, code, links and claims were compared. No model reviewed the meaning.\n\n{list}"
    );
    call.set_notes(|notes| notes.verify = Pinned::new(findings, &after.document)).await;
    let is_good = found.status() == Status::Pass;
    let answer = call.present("Facts compared", is_good, &summary, &page).await;
    Ok(Answer { status: Some(found.status().name()), against: Some(baseline), ..answer })
}
