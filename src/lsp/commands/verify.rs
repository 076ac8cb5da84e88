//! "Check that no fact was lost", and the pin that it compares with.

use anyhow::Result;
use serde::Deserialize;

use super::handler::{Call, Command, OnDocument, typed};
use super::model;
use crate::lsp::notes::Differences;
use crate::lsp::open_document::locked;
use crate::lsp::pages;
use crate::lsp::protocol::Answer;
use crate::operations::links::LineLink;
use crate::operations::verify::Verification;
use crate::preserve::Status;
use crate::project::baseline::{self, Baseline, Versions};
use crate::providers::meaning;
use crate::text::plain;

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
        now: call.script(),
        opened: String::from(&call.document.opened),
        held_pin: locked(&call.document.baseline).as_ref().map(String::from),
    };
    let (baseline, earlier) = match against {
        Some(baseline) => (baseline, versions.text(baseline).await?),
        None => versions.nearest().await?,
    };
    let after = &call.snapshot.analysis;
    let mut verification = crate::operations::verify::verify(earlier.clone(), after, &[])?;
    if let Some(model) = meaning::installed() {
        call.job.showing("Reading the changes", verification.ask_meaning_model(&*model)).await;
    }
    let (found, status) = (verification.found(), verification.status());
    let (findings, against) = (found.findings(), baseline.name());
    let verdict = match verification.not_judged() {
        Some(_) if found.status() == Status::Pass => {
            "REVIEW: the meaning was not checked".to_owned()
        }
        _ => found.summary(),
    };
    let summary = format!("{verdict} (against {against}).");
    let page = |link: LineLink| {
        format!(
            "# {summary}\n\nFigures, names, dates, quotations, code, links and claims were compared. {}\n\n{}",
            of_meaning(&verification),
            pages::listed(&Vec::from_iter(&findings), link, call.snapshot.text())
        )
    };
    call.set_notes(|notes| notes.verify = Differences::new(&found, &earlier, &after.document))
        .await;
    let answer = call.present("Facts compared", status == Status::Pass, &summary, page).await;
    model::offer_once(&call.server);
    Ok(Answer { status: Some(status.name()), against: Some(baseline), ..answer })
}

/// What the meaning model did, in markdown.
fn of_meaning(verification: &Verification) -> String {
    match (&verification.meaning, verification.not_judged()) {
        (None, _) => {
            "No model reviewed the meaning: “Download the meaning model”, or `voicegate model fetch`, adds that.".to_owned()
        }
        (_, Some(cause)) => format!("The meaning was not checked: {}.", plain::markdown(&cause)),
        (Some(_), None) => "The meaning model read what changed.".to_owned(),
    }
}
