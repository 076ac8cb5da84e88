//! The voice review: a model scores and quotes, and code counts and decides.

mod assessment;
mod data;
pub mod describe;
mod dimension;
mod report;
#[cfg(test)]
mod tests;
mod verdict;

use anyhow::Result;

use self::assessment::Assessment;
pub use self::data::ReviewReport;
use self::dimension::Dimension;
pub use self::verdict::ReviewVerdict;
use super::pin::Pin;
use super::rewrite::{Proposal, Rewritten, rewrite_each};
use crate::analysis::Analysis;
use crate::judge::{CacheUse, HOW_TO_CHOOSE, Judge, NotJudged, Usage};
use crate::operations::paragraphs::Paragraphs;
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Span, SpanSet};
use crate::voice::signals::{Cluster, Density, clusters};
use crate::voice::{self, NoMatch, VoiceMatch};

const MOST_REWRITES: usize = 20;
const JUDGED_FLAG: RuleId = RuleId::VOICE_GENERIC_SENTENCE;

/// Its spans are in the text that was reviewed.
#[derive(Debug)]
pub struct Review {
    /// There is none if nothing is amiss but the voice could not be scored.
    pub verdict: Option<ReviewVerdict>,
    /// The signal that drove the verdict.
    pub signal: String,
    /// Why the model's half is missing, if it is.
    pub not_judged: Option<NotJudged>,
    pub rewrites: Vec<Rewritten>,
    rewrites_left_over: usize,
    /// What a rewrite would have to clear.
    flagged: Vec<Finding>,
    has_profile: bool,
    profile_folder: Option<String>,
    assessment: Assessment,
    /// The rules' and the model's, each construction once.
    flags: Vec<Flag>,
    density: Density,
    clusters: Vec<Cluster>,
    voice_match: Option<VoiceMatch>,
    no_match: Option<NoMatch>,
    judge: Option<String>,
    usage: Usage,
    notes: Vec<(Pin, Finding)>,
    paragraphs: Paragraphs,
}

#[derive(Clone, Debug)]
struct Flag {
    span: Span,
    family: String,
    /// The model's flags have none.
    rule: Option<String>,
    says: String,
}

/// Reviews a text, and proposes rewrites if it needs work.
pub async fn review(
    analysis: &Analysis,
    judge: Option<&Judge>,
    cache_use: CacheUse,
) -> Result<Review> {
    let mut review = assess(analysis, judge, cache_use).await?;
    let needs_work = matches!(review.verdict, Some(ReviewVerdict::Revise | ReviewVerdict::Rewrite));
    if let Some(judge) = judge
        && needs_work
        && review.not_judged.is_none()
    {
        let judge = judge.for_job(cache_use);
        (review.rewrites, review.rewrites_left_over) =
            rewrite_each(analysis, &review.flagged, MOST_REWRITES, &judge).await;
        review.usage += judge.usage();
    }
    Ok(review)
}

/// A review with no rewrites. A missing or failing judge is no error: it leaves the mechanical half.
pub async fn assess(
    analysis: &Analysis,
    judge: Option<&Judge>,
    cache_use: CacheUse,
) -> Result<Review> {
    analysis.ensure_checked()?;
    let judge = judge.map(|judge| judge.for_job(cache_use));
    let mut flagged: Vec<Finding> =
        analysis.findings.iter().filter(|it| is_hit(it)).cloned().collect();
    let mut flags: Vec<Flag> = flagged.iter().map(Flag::of).collect();
    let assessment = match &judge {
        Some(judge) => assessment::read(analysis, &flags, judge).await,
        None => Err(NotJudged(HOW_TO_CHOOSE.to_owned())),
    };
    let not_judged = assessment.as_ref().err().cloned();
    let mut assessment = assessment.unwrap_or_default();
    keep_new_flags(&mut assessment.flags, &flags, analysis);
    flags.extend(assessment.flags.iter().cloned());
    flags.sort_by_key(|it| it.span);

    let density = Density { hits: flags.len(), words: analysis.document.words() };
    let clusters = all_clusters(analysis, &flags);
    let scores: Vec<_> = assessment.scores.iter().map(|it| (it.dimension, it.value)).collect();
    let (verdict, signal) = verdict::decide(&scores, density, clusters.len());
    let notes = notes(&assessment);
    flagged.extend(
        notes
            .iter()
            .filter(|it| it.severity < Severity::Hint && !analysis.sifted((*it).clone()).1)
            .cloned(),
    );
    let voice_match = voice::compare(analysis.setup.profile.as_ref(), &analysis.document);
    Ok(Review {
        verdict,
        signal,
        not_judged,
        rewrites: Vec::new(),
        rewrites_left_over: 0,
        paragraphs: Paragraphs::of(analysis),
        flagged,
        profile_folder: analysis.setup.profile_name(),
        has_profile: !super::rewrite::profile_notes(&analysis.setup).is_empty(),
        assessment,
        flags,
        density,
        clusters,
        no_match: voice_match.as_ref().err().copied(),
        voice_match: voice_match.ok(),
        judge: judge.as_ref().map(Judge::name),
        usage: judge.as_ref().map(Judge::usage).unwrap_or_default(),
        notes: notes.into_iter().map(|it| (Pin::new(&analysis.document, it.span), it)).collect(),
    })
}

impl Review {
    /// The rewrites that passed their checks.
    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.rewrites.iter().filter_map(|it| it.result.as_ref().ok())
    }

    /// The evidence as findings on `latest`. A note follows its passage, and goes when that does.
    pub fn notes(&self, latest: &Analysis) -> Vec<Finding> {
        let placed = self.notes.iter().filter_map(|(pin, note)| {
            Some(latest.sifted(Finding { span: pin.find(&latest.document)?, ..note.clone() }))
        });
        placed.filter(|(_, accepted)| !accepted).map(|(note, _)| note).collect()
    }
}

/// In a script, Gates 1 and 9 show in the place of the tells that they overlap.
fn is_hit(finding: &Finding) -> bool {
    finding.rule.is_tell()
        || finding.rule.is(RuleId::VOICE_PROFILE_BAN)
        || finding.fails_gate(Gate::BannedWords)
        || finding.fails_gate(Gate::StockPatterns)
}

impl Flag {
    fn of(finding: &Finding) -> Flag {
        let unnamed =
            if finding.fails_gate(Gate::StockPatterns) { "stock-pattern" } else { "banned" };
        let family = finding.rules().find_map(|it| it.family.as_deref()).unwrap_or(unnamed);
        Flag {
            span: finding.span,
            family: family.to_owned(),
            rule: Some(finding.rule.id.clone()),
            says: finding.rule.title.clone(),
        }
    }
}

/// Drops the model's flags that repeat one, or that the writer has switched off.
fn keep_new_flags(judged: &mut Vec<Flag>, known: &[Flag], analysis: &Analysis) {
    let settled = analysis
        .accepted
        .iter()
        .chain(analysis.findings.iter().filter(|it| it.rule.is(RuleId::VOICE_CONFLICT)));
    let known: SpanSet = known.iter().map(|it| it.span).chain(settled.map(|it| it.span)).collect();
    judged.retain(|it| {
        !known.overlaps(it.span) && !analysis.sifted(Finding::new(JUDGED_FLAG, it.span, "")).1
    });
    judged.sort_by_key(|it| it.span);
    judged.dedup_by(|next, kept| next.span.overlaps(kept.span));
}

fn all_clusters(analysis: &Analysis, flags: &[Flag]) -> Vec<Cluster> {
    let known = &analysis.signals.clusters;
    let of_family =
        |family: &'static str| flags.iter().filter(move |it| it.family == family).map(|it| it.span);
    let antitheses =
        known.iter().flat_map(|it| &it.antitheses).copied().chain(of_family("antithesis"));
    let triplets = known.iter().flat_map(|it| &it.triplets).copied().chain(of_family("triplet"));
    clusters(&analysis.document, antitheses.collect(), triplets.collect())
}

fn notes(assessment: &Assessment) -> Vec<Finding> {
    let evidence = |span, says: String| Finding::with_message(RuleId::VOICE_EVIDENCE, span, &says);
    let mut notes: Vec<Finding> = assessment
        .flags
        .iter()
        .map(|it| {
            Finding::with_message(
                JUDGED_FLAG,
                it.span,
                &format!("Generic ({}): {}", it.family, it.says),
            )
        })
        .collect();
    notes.extend(assessment.least_like.iter().map(|(span, reason)| {
        Finding::with_message(RuleId::VOICE_LEAST_LIKE, *span, &format!("Least like you: {reason}"))
    }));
    notes.extend(
        assessment.most_like.iter().map(|&span| evidence(span, "Most like you.".to_owned())),
    );
    notes.extend(assessment.scores.iter().filter_map(|it| {
        let says = format!("{}, {} of 5: {}", it.dimension.title(), it.value, it.reason);
        Some(evidence(it.evidence?, says))
    }));
    notes.extend(
        assessment.markers.iter().filter_map(|(marker, span)| {
            Some(evidence((*span)?, format!("Your marker: {marker}")))
        }),
    );
    notes
}
