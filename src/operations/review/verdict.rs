//! From scores and signals to the verdict. No model has a say in this.

use schemars::JsonSchema;
use serde::Serialize;

use super::Dimension;
use crate::text::count;
use crate::voice::signals::Density;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum ReviewVerdict {
    Pass,
    Revise,
    Rewrite,
}

const HITS_TO_REVISE: usize = 3;

/// The most serious verdict that a signal calls for, and that signal in words. Without all seven
/// scores there is no PASS, so there may be no verdict at all.
pub fn decide(
    scores: &[(Dimension, u8)],
    density: Density,
    clusters: usize,
) -> (Option<ReviewVerdict>, String) {
    let named = |wanted: &dyn Fn(Dimension, u8) -> bool| -> Vec<String> {
        let chosen = scores.iter().filter(|&&(dimension, score)| wanted(dimension, score));
        chosen
            .map(|(dimension, score)| format!("{} at {score}", dimension.title().to_lowercase()))
            .collect()
    };
    let low = named(&|dimension, score| dimension.is_voice() && score <= 2);
    let mixed = named(&|dimension, score| dimension.is_voice() && score == 3);
    let generic = named(&|dimension, score| !dimension.is_voice() && score <= 3);
    let dense = format!("a density of {:.2} per 100 words", density.per_100_words());
    let clustered = count(clusters, "cluster warning");
    let signals = [
        (low.len() >= 2, ReviewVerdict::Rewrite, low.join(" and ")),
        (
            density.warns() && clusters >= 2,
            ReviewVerdict::Rewrite,
            format!("{dense} with {clustered}"),
        ),
        (!low.is_empty(), ReviewVerdict::Revise, low.concat()),
        (!mixed.is_empty(), ReviewVerdict::Revise, mixed.join(" and ")),
        (density.warns(), ReviewVerdict::Revise, dense),
        (clusters > 0, ReviewVerdict::Revise, clustered),
        (
            density.hits >= HITS_TO_REVISE,
            ReviewVerdict::Revise,
            count(density.hits, "flagged construction"),
        ),
        (!generic.is_empty(), ReviewVerdict::Revise, generic.concat()),
        (
            scores.len() == Dimension::ALL.len(),
            ReviewVerdict::Pass,
            "every dimension at 4 or 5, and no warning".to_owned(),
        ),
    ];
    match signals.into_iter().find(|signal| signal.0) {
        Some((_, verdict, signal)) => (Some(verdict), signal),
        None => (None, "no signal was raised, but the voice was not scored".to_owned()),
    }
}

impl ReviewVerdict {
    pub fn name(self) -> &'static str {
        match self {
            ReviewVerdict::Pass => "PASS",
            ReviewVerdict::Revise => "REVISE",
            ReviewVerdict::Rewrite => "REWRITE",
        }
    }
}
