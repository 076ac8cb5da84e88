//! The commands that read a draft and leave notes on it.

use std::sync::Arc;

use anyhow::Result;

use super::{Call, Job, chosen_judge, reports};
use crate::judge::CacheUse;
use crate::lsp::notes::Notes;
use crate::lsp::protocol::Answer;
use crate::operations::Progress;
use crate::operations::persona::{self};
use crate::operations::review::{self, ReviewVerdict};

pub async fn review(call: &Call, job: &Job) -> Result<Answer> {
    let judge = chosen_judge(&call.server).await?;
    let reviewing = review::review(call.script(), judge.as_ref(), CacheUse::Reuse);
    let review = Arc::new(job.showing("Voice review", reviewing).await?);
    call.set_notes(|notes| notes.review = Some(review.clone())).await;
    let markdown = review.markdown(call.snapshot.text(), &reports::line_link(&call.document.uri));
    let is_good = review.verdict == Some(ReviewVerdict::Pass);
    let answer =
        reports::present(call, "Voice review", is_good, &review.headline(), markdown).await;
    Ok(Answer { needs_judge: Some(judge.is_none()), ..answer })
}

pub async fn persona_review(call: &Call, job: &Job) -> Result<Answer> {
    let analysis = &call.snapshot.analysis;
    let names: Vec<String> = call.argument(0, "a list of personas' names")?.unwrap_or_default();
    let (panel, judge) =
        (crate::project::persona_files::panel(analysis.settings(), &names)?, call.judge().await?);
    let progress = |it: Progress| job.report(&it.message, it.done, it.total);
    let reviewing = persona::review(&analysis.document, &panel, &judge, CacheUse::Reuse, progress);
    let review = Arc::new(job.showing("Persona review", reviewing).await?);
    call.set_notes(|notes| notes.personas = Some(review.clone())).await;
    let latest = call.document.snapshot().await;
    let markdown =
        review.markdown(&latest.analysis.document, &reports::line_link(&call.document.uri));
    Ok(reports::present(
        call,
        "Persona review",
        review.is_complete(),
        &review.summary().join(" "),
        markdown,
    )
    .await)
}

pub async fn clear_notes(call: &Call) -> Answer {
    call.set_notes(|notes| *notes = Notes { audit: notes.audit.take(), ..Notes::default() }).await;
    Answer::saying("The notes are cleared.")
}
