//! Everything that a model writes for the writer. Code checks it, the judge reviews its meaning, it
//! gets one repair at most, and it comes out as a proposal or a refusal: nothing here changes a
//! document.

mod assignment;
mod attempt;
mod batch;
mod candidate;
pub mod draft;
mod passage;
mod pillar;
mod proposal;
mod recast;
mod request;
#[cfg(test)]
mod tests;
mod warnings;
mod whole;

use self::assignment::Assignment;
use self::batch::Batch;
pub use self::proposal::{Proposal, Refusal, RewriteEntry, Rewritten};
pub use self::recast::Recast;
pub use self::whole::{Choice, Rewrites, line_range, rewrite_text, with_taken};
use crate::analysis::{Analysis, Setup};
use crate::judge::{Judge, fenced};
use crate::operations::audit::gates::Background;
use crate::rules::{Finding, Gate};
use crate::text::{Span, without_asides};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The paragraph of a finding, or of a note by a judged gate, a review or a persona.
    Finding(&'a Finding),
    /// The sentences that it touches. If it is empty, the sentence at the cursor.
    Selection(Span),
}

impl<'a> Target<'a> {
    /// What a writer means who points at `span`, names `rule`, or does neither. `findings` are all
    /// that they are shown.
    pub fn meant(
        analysis: &Analysis,
        findings: impl Iterator<Item = &'a Finding>,
        span: Option<Span>,
        rule: Option<&str>,
    ) -> Option<Target<'a>> {
        let is_meant = |finding: &&Finding| match rule {
            Some(rule) => finding.rule.id == rule && span.is_none_or(|it| finding.span.touches(it)),
            None => span.is_none_or(|it| finding.span.covers(it)) && can_rewrite(analysis, finding),
        };
        let finding =
            findings.filter(is_meant).min_by_key(|it| (Some(it.span) != span, it.severity));
        finding.map(Target::Finding).or(span.map(Target::Selection))
    }
}

/// Proposes new words for a target. For Gate 5 that is a pillar, and for Gate 0 a whole redraft.
pub async fn rewrite(
    analysis: &Analysis,
    target: Target<'_>,
    judge: &Judge,
) -> Result<Proposal, Refusal> {
    let assignment = match target {
        Target::Finding(finding) if asks_for_pillar(finding) => {
            return pillar::suggest(analysis, &Background::of(analysis)?, judge).await;
        }
        Target::Finding(finding) => {
            Assignment::of_flag(analysis, finding)?.with_all_flags(analysis)
        }
        Target::Selection(span) => Assignment::of_selection(analysis, span)?,
    };
    let batch = Batch { analysis, background: &Background::of(analysis)?, judge };
    batch.run(&[assignment]).await.remove(0)
}

/// Whether [`rewrite`] can do anything about a finding.
pub fn can_rewrite(analysis: &Analysis, finding: &Finding) -> bool {
    asks_for_pillar(finding) || Assignment::of_flag(analysis, finding).is_ok()
}

/// Rewrites up to `limit` flagged paragraphs together, and counts those left over. The proposals
/// never overlap, and can be taken in any combination.
pub async fn rewrite_each(
    analysis: &Analysis,
    findings: &[Finding],
    limit: usize,
    judge: &Judge,
) -> (Vec<Rewritten>, usize) {
    let mut assignments = Assignment::of_flags(analysis, findings);
    let left_over = assignments.len().saturating_sub(limit);
    assignments.truncate(limit);
    let rewritten = |finding: &Finding, result| {
        Rewritten::new(Some(finding.rule.id.clone()), finding.span, result)
    };
    let mut all = Vec::new();
    if let Some(finding) = findings.iter().find(|it| asks_for_pillar(it)) {
        all.push(rewritten(finding, rewrite(analysis, Target::Finding(finding), judge).await));
    }
    let results = match Background::of(analysis) {
        Ok(background) => {
            Batch { analysis, background: &background, judge }.run(&assignments).await
        }
        Err(cause) => vec![Err(cause.into()); assignments.len()],
    };
    all.extend(assignments.iter().zip(results).map(|(it, result)| rewritten(&it.flags[0], result)));
    (all, left_over)
}

fn asks_for_pillar(finding: &Finding) -> bool {
    finding.rule.gate() == Some(Gate::Pillar)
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
    parts
        .iter()
        .filter_map(|(tag, text)| Some(fenced(tag, &without_asides(text.as_deref()?))))
        .collect()
}

/// What every prompt that writes starts with.
fn instructions(setup: &Setup, brand: &str, task: &str) -> String {
    format!("{}\n{}\n{brand}{task}", include_str!("prompts/voice.txt"), profile_notes(setup))
}
