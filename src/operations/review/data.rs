//! A review as programs get it.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Dimension, Review, ReviewVerdict};
use crate::judge::Usage;
use crate::operations::rewrite::RewriteEntry;
use crate::operations::verify::Quote;
use crate::text::{LineColumn, LineIndex, Span};
use crate::voice::VoiceMatch;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ReviewReport {
    version: u32,
    /// There is none if nothing is amiss but the voice could not be scored.
    verdict: Option<ReviewVerdict>,
    /// What drove the verdict.
    signal: String,
    profile: Basis,
    profile_folder: Option<String>,
    /// Why the model's half is missing, if it is.
    not_judged: Option<String>,
    voice_match: Option<VoiceMatch>,
    most_like: Vec<MostLike>,
    least_like: Vec<LeastLike>,
    scores: Vec<ScoreEntry>,
    flags: Vec<FlagEntry>,
    /// The profile's markers, and whether the draft shows them.
    positive_register: Vec<MarkerEntry>,
    density: DensityEntry,
    clusters: Vec<ClusterEntry>,
    rewrites: Vec<RewriteEntry>,
    judge: Option<String>,
    usage: Usage,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Basis {
    Loaded,
    ProfileLess,
}

#[derive(Debug, Serialize, JsonSchema)]
struct MostLike {
    quote: Quote,
}

#[derive(Debug, Serialize, JsonSchema)]
struct LeastLike {
    quote: Quote,
    reason: String,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ScoreEntry {
    dimension: usize,
    name: &'static str,
    /// From 1 to 5.
    score: Option<u8>,
    evidence: Option<Quote>,
    reason: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct FlagEntry {
    family: String,
    /// The judge's flags have none.
    rule: Option<String>,
    tell: String,
    quote: Quote,
}

#[derive(Debug, Serialize, JsonSchema)]
struct MarkerEntry {
    marker: String,
    present: bool,
    quote: Option<Quote>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct DensityEntry {
    hits: usize,
    words: usize,
    per_100_words: f64,
    warning: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ClusterEntry {
    start: LineColumn,
    antitheses: usize,
    triplets: usize,
}

impl Review {
    /// `text` is the text that was reviewed.
    pub fn report(&self, text: &str) -> ReviewReport {
        let (index, assessment) = (LineIndex::new(text), &self.assessment);
        let quote = |span: Span| Quote::new(text[span].to_owned(), span, &index, &self.paragraphs);
        let scores = Dimension::ALL.map(|dimension| {
            let score = assessment.scores.iter().find(|it| it.dimension == dimension);
            ScoreEntry {
                dimension: dimension.number(),
                name: dimension.title(),
                score: score.map(|it| it.value),
                evidence: score.and_then(|it| it.evidence).map(quote),
                reason: score.map(|it| it.reason.clone()),
            }
        });
        let flags = self.flags.iter().map(|it| FlagEntry {
            family: it.family.clone(),
            rule: it.rule.clone(),
            tell: it.says.clone(),
            quote: quote(it.span),
        });
        let markers = assessment.markers.iter().map(|(marker, span)| MarkerEntry {
            marker: marker.clone(),
            present: span.is_some(),
            quote: span.map(quote),
        });
        let least_like = assessment
            .least_like
            .iter()
            .map(|(span, reason)| LeastLike { quote: quote(*span), reason: reason.clone() });
        let clusters = self.clusters.iter().map(|it| ClusterEntry {
            start: index.locate(it.paragraph.start),
            antitheses: it.antitheses.len(),
            triplets: it.triplets.len(),
        });
        ReviewReport {
            version: 1,
            verdict: self.verdict,
            signal: self.signal.clone(),
            profile_folder: self.profile_folder.clone(),
            profile: if self.has_profile { Basis::Loaded } else { Basis::ProfileLess },
            not_judged: self.not_judged.as_ref().map(ToString::to_string),
            voice_match: self.voice_match.clone(),
            most_like: assessment
                .most_like
                .iter()
                .map(|&it| MostLike { quote: quote(it) })
                .collect(),
            least_like: least_like.collect(),
            scores: scores.into(),
            flags: flags.collect(),
            positive_register: markers.collect(),
            density: DensityEntry {
                hits: self.density.hits,
                words: self.density.words,
                per_100_words: self.density.per_100_words(),
                warning: self.density.warns(),
            },
            clusters: clusters.collect(),
            rewrites: self.rewrites.iter().map(|it| it.entry(&index, &self.paragraphs)).collect(),
            judge: self.judge.clone(),
            usage: self.usage,
        }
    }
}
