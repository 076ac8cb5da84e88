//! The commands that read a draft and leave notes on it.

use std::sync::Arc;

use anyhow::Result;

use super::handler::{Call, Command, OnDocument, typed};
use crate::judge::CacheUse;
use crate::lsp::notes::Notes;
use crate::lsp::pages;
use crate::lsp::protocol::Answer;
use crate::operations::Progress;
use crate::operations::persona::{self};
use crate::operations::review::{self, ReviewVerdict};

pub const REVIEW: Command = Command::new("voicegate.review", OnDocument(&typed(review)));
pub const PERSONA_REVIEW: Command =
    Command::new("voicegate.personaReview", OnDocument(&typed(persona_review)))
        .taking("a list of personas' names");
pub const CLEAR_NOTES: Command =
    Command::new("voicegate.clearNotes", OnDocument(&typed(clear_notes))).even_on_broken_settings();

async fn review(call: &Call) -> Result<Answer> {
    let judge = call.server.chosen_judge().await?;
    let reviewing = review::review(call.script(), judge.as_ref(), CacheUse::Reuse);
    let review = Arc::new(call.job.showing("Voice review", reviewing).await?);
    call.set_notes(|notes| notes.review = Some(review.clone())).await;
    let markdown = review.markdown(call.snapshot.text(), &pages::line_link(&call.document.uri));
    let is_good = review.verdict == Some(ReviewVerdict::Pass);
    let answer = call.present("Voice review", is_good, &review.headline(), &markdown).await;
    Ok(Answer { needs_judge: Some(judge.is_none()), ..answer })
}

async fn persona_review(call: &Call, names: Option<Vec<String>>) -> Result<Answer> {
    let analysis = &call.snapshot.analysis;
    let names = names.unwrap_or_default();
    let (panel, judge) =
        (crate::project::persona_files::panel(analysis.settings(), &names)?, call.judge().await?);
    let progress = |it: Progress| call.job.report(&it.message, it.done, it.total);
    let reviewing = persona::review(&analysis.document, &panel, &judge, CacheUse::Reuse, progress);
    let review = Arc::new(call.job.showing("Persona review", reviewing).await?);
    call.set_notes(|notes| notes.personas = Some(review.clone())).await;
    let latest = call.document.snapshot().await;
    let markdown =
        review.markdown(&latest.analysis.document, &pages::line_link(&call.document.uri));
    let summary = review.summary().join(" ");
    Ok(call.present("Persona review", review.is_complete(), &summary, &markdown).await)
}

async fn clear_notes(call: &Call) -> Result<Answer> {
    call.set_notes(|notes| *notes = Notes { audit: notes.audit.take(), ..Notes::default() }).await;
    Ok(Answer::saying("The notes are cleared."))
}
