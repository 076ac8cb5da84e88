//! Everything that a model writes for the writer. It all goes through [`attempt`], and comes out as
//! a proposal or a refusal: nothing here changes a document.

mod attempt;
pub mod draft;
mod passage;
mod pillar;
mod proposal;
mod recast;
#[cfg(test)]
mod tests;

use futures::future::join_all;

use self::passage::Passage;
pub use self::proposal::{Proposal, Refusal, RewriteEntry, Rewritten};
use self::recast::{Aim, Recast};
use super::DraftFile;
use crate::analysis::{Analysis, Setup};
use crate::judge::{Judge, NotJudged, fenced};
use crate::operations::gates::Background;
use crate::rules::{Finding, Gate, RuleId};
use crate::text::{Span, SpanSet, plain};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// A finding of the analysis, or a note of a judged gate, a review or a persona.
    Finding(&'a Finding),
    /// The sentences that it touches. If it is empty, the sentence at the cursor.
    Selection(Span),
}

/// Proposes new words for a target. For Gate 5 that is a pillar, and for Gate 0 a whole redraft.
pub async fn rewrite(
    script: DraftFile<'_>,
    target: Target<'_>,
    judge: &Judge,
) -> Result<Proposal, Refusal> {
    let analysis = script.analysis;
    let passage = match target {
        Target::Finding(finding) if asks_for_pillar(finding) => None,
        _ => Some(passage_of(analysis, target)?),
    };
    let background = Background::load(script, judge)
        .map_err(|error| NotJudged(plain::line(&format!("{error:#}"))))?;
    let Some(passage) = passage else {
        return pillar::suggest(analysis, &background, judge).await;
    };
    let aim = Aim::of(analysis, target);
    attempt::run(&Recast { analysis, background: &background, passage, aim, judge }, judge).await
}

/// Whether [`rewrite`] can do anything about a finding.
pub fn can_rewrite(analysis: &Analysis, finding: &Finding) -> bool {
    asks_for_pillar(finding) || passage_of(analysis, Target::Finding(finding)).is_ok()
}

/// Rewrites up to `limit` flagged passages at once, and counts those left over. Findings that share
/// a sentence get one rewrite, so the proposals never overlap.
pub async fn rewrite_each(
    script: DraftFile<'_>,
    findings: &[Finding],
    limit: usize,
    judge: &Judge,
) -> (Vec<Rewritten>, usize) {
    let extent = |finding: &Finding| match asks_for_pillar(finding) {
        true => Some(finding.span),
        false => passage_of(script.analysis, Target::Finding(finding)).ok().map(|it| it.span()),
    };
    let mut placed: Vec<_> = findings.iter().filter_map(|it| Some((extent(it)?, it))).collect();
    placed.sort_by_key(|(span, finding)| (span.start, finding.severity));
    placed.dedup_by(|next, kept| next.0.overlaps(kept.0));
    let left_over = placed.len().saturating_sub(limit);
    let mut running = Vec::new();
    for (_, finding) in placed.into_iter().take(limit) {
        running.push(async move {
            let result = rewrite(script, Target::Finding(finding), judge).await;
            Rewritten { rule: Some(finding.rule.id.clone()), span: finding.span, result }
        });
    }
    (join_all(running).await, left_over)
}

fn asks_for_pillar(finding: &Finding) -> bool {
    finding.rule.gate() == Some(Gate::Pillar)
}

fn passage_of(analysis: &Analysis, target: Target) -> Result<Passage, Refusal> {
    const NOT_ABOUT_WORDING: [RuleId; 3] =
        [RuleId::VOICE_DENSITY, RuleId::VOICE_LOST_FACT, RuleId::VOICE_MUCH_SHORTER];
    const ABOUT_PARAGRAPHS: [RuleId; 2] =
        [RuleId::GATE10_ONE_SENTENCE_PARAGRAPHS, RuleId::GATE10_LINE_BY_LINE];
    let document = &analysis.document;
    let finding = match target {
        Target::Selection(span) => return Passage::around(analysis, span, None),
        Target::Finding(finding) => finding,
    };
    if NOT_ABOUT_WORDING.into_iter().chain(ABOUT_PARAGRAPHS).any(|id| finding.rule.is(id))
        || ["gate2", "audit", "config", "frontmatter"].contains(&finding.rule.group())
    {
        return Err(Refusal::Declined(format!(
            "New words for one passage would not mend this. {}",
            finding.rule.advice
        )));
    }
    let span = match finding.rule.gate() {
        Some(Gate::Depth) => Span::new(document.body_start, document.text.len()),
        _ => finding.span,
    };
    Passage::around(analysis, span, Some(&finding.rule))
}

/// The profile as a part of a prompt.
pub(super) fn profile_notes(setup: &Setup) -> String {
    let Some(profile) = &setup.profile else {
        return String::new();
    };
    let parts = [
        ("profile", &profile.markers),
        ("voice-rules", &profile.rules),
        ("voice-authoring", &profile.authoring),
    ];
    parts.iter().filter_map(|(tag, text)| Some(fenced(tag, text.as_deref()?))).collect()
}

/// What every prompt that writes starts with.
fn instructions(setup: &Setup, brand: &str, task: &str) -> String {
    format!("{}\n{}\n{brand}{task}", include_str!("prompts/voice.txt"), profile_notes(setup))
}

fn findings_in<'a>(
    analysis: &'a Analysis,
    spans: &'a SpanSet,
) -> impl Iterator<Item = &'a Finding> {
    analysis
        .findings
        .iter()
        .filter(|it| it.span.start >= analysis.document.body_start && spans.overlaps(it.span))
}
