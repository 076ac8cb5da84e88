//! The commands that read a draft and leave notes on it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use tower_lsp_server::ls_types::Range;

use super::handler::{Call, Command, OnDocument, typed};
use super::proposals;
use crate::judge::CacheUse;
use crate::lsp::notes::Notes;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::protocol::Answer;
use crate::operations::Progress;
use crate::operations::links::LineLink;
use crate::operations::persona::{self};
use crate::operations::review::{self, ReviewVerdict};
use crate::operations::rewrite::Proposal;
use crate::text::words::capitalized;
use crate::text::{Span, count};

pub const REVIEW: Command = Command::new("voicegate.review", OnDocument(&typed(review)));
pub const APPLY_REVIEW: Command =
    Command::new("voicegate.applyReview", OnDocument(&typed(apply_review))).taking("a range");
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
    let page = |link: LineLink| review.markdown(call.snapshot.text(), link);
    let is_good = review.verdict == Some(ReviewVerdict::Pass);
    let headline = match review.not_judged.as_ref().filter(|_| judge.is_some()) {
        Some(cause) => format!("Voice review: not judged. {}", capitalized(&cause.0)),
        None => review.headline(),
    };
    let answer = call.present("Voice review", is_good, &headline, page).await;
    Ok(Answer { needs_judge: Some(judge.is_none()), ..answer })
}

/// The last review's rewrites that can still be accepted: those that touch `place`, or all.
pub fn open_rewrites(
    document: &OpenDocument,
    latest: &Snapshot,
    place: Option<Span>,
) -> Vec<Proposal> {
    let Some(review) = document.state.borrow().notes.review.clone() else { return Vec::new() };
    let text = &latest.analysis.document;
    let is_wanted = |it: &&Proposal| {
        let is_at = |place| it.edit(text).is_some_and(|edit| edit.span.touches(place));
        it.is_open(text) && place.is_none_or(is_at)
    };
    review.proposals().filter(is_wanted).cloned().collect()
}

/// Offers them one after the other.
async fn apply_review(call: &Call, range: Option<Range>) -> Result<Answer> {
    let place = range.map(|range| call.snapshot.span(range));
    let open = open_rewrites(&call.document, &call.snapshot, place);
    ensure!(!open.is_empty(), "No rewrite of a voice review is waiting. Review the voice first.");
    let mut accepted = 0;
    for proposal in &open {
        let answer = proposals::offer(call, proposal).await?;
        // An editor that cannot ask has opened it as a report, and holds only one at a time.
        if answer.report.is_some() {
            return Ok(answer);
        }
        accepted += usize::from(answer.accepted == Some(true));
    }
    let summary = format!("Applied {accepted} of {}.", count(open.len(), "rewrite"));
    Ok(Answer { accepted: Some(accepted > 0), ..call.done(true, &summary) })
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
    let page = |link: LineLink| review.markdown(&analysis.document, link);
    let summary = review.summary().join(" ");
    Ok(call.present("Persona review", review.is_complete(), &summary, page).await)
}

async fn clear_notes(call: &Call) -> Result<Answer> {
    call.set_notes(|notes| *notes = Notes { audit: notes.audit.take(), ..Notes::default() }).await;
    Ok(Answer::saying("The notes are cleared."))
}
