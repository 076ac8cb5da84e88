//! The model's half of a review: scores and observations, each on a quote that was found.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Dimension, Flag};
use crate::analysis::Analysis;
use crate::document::{BlockKind, Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced, fill};
use crate::operations::rewrite::profile_notes;
use crate::rules::catalog;
use crate::text::{Span, excerpt, plain};

const EXAMPLES: usize = 3;
/// The model is told of this many of the flags that the rules have raised.
const MOST_KNOWN_FLAGS: usize = 60;

#[derive(Debug, Default)]
pub struct Assessment {
    pub most_like: Vec<Span>,
    /// Each with the reason.
    pub least_like: Vec<(Span, String)>,
    pub scores: Vec<Score>,
    /// The profile's markers, each with where the draft shows it, if it does.
    pub markers: Vec<(String, Option<Span>)>,
    pub flags: Vec<Flag>,
}

#[derive(Debug)]
pub struct Score {
    pub dimension: Dimension,
    pub value: u8,
    /// A draft that is clean of patterns has none to quote.
    pub evidence: Option<Span>,
    pub reason: String,
}

/// With no profile, the judge is not asked for the first three fields.
#[derive(Deserialize, JsonSchema)]
struct Answer {
    #[serde(default)]
    most_like: Vec<String>,
    #[serde(default)]
    least_like: Vec<Unlike>,
    #[serde(default)]
    markers: Vec<Marker>,
    flags: Vec<Generic>,
    scores: BTreeMap<String, Scored>,
}

#[derive(Deserialize, JsonSchema)]
struct Unlike {
    quote: String,
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Marker {
    marker: String,
    quote: String,
    present: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Generic {
    quote: String,
    family: String,
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Scored {
    quote: String,
    reason: String,
    score: i64,
}

pub async fn read(
    analysis: &Analysis,
    known: &[Flag],
    judge: &Judge,
) -> Result<Assessment, NotJudged> {
    let draft = Draft::new(&analysis.document);
    if draft.text().is_empty() {
        return Err(NotJudged("the text has no words yet".into()));
    }
    let profile = profile_notes(&analysis.setup);
    let has_profile = !profile.is_empty();
    let dimensions: Vec<Dimension> =
        Dimension::ALL.into_iter().filter(|it| has_profile || !it.is_voice()).collect();
    let families: BTreeSet<&'static str> = catalog::all()
        .iter()
        .filter_map(|it| it.family.as_deref())
        .chain(["antithesis", "triplet", "other"])
        .collect();
    let voice = if has_profile { include_str!("prompts/voice.txt") } else { "" };
    let is_unflagged = known.is_empty();
    let known =
        known.iter().take(MOST_KNOWN_FLAGS).map(|it| excerpt(&analysis.document.text[it.span], 80));
    let question = Question {
        name: "review",
        instructions: fill(
            include_str!("prompts/review.txt"),
            &[("voice", voice), ("dimensions", include_str!("prompts/dimensions.txt"))],
        ) + &profile,
        material: fenced("already-flagged", &known.collect::<Vec<_>>().join("\n"))
            + &fenced("draft", draft.text()),
        schema: schema(&dimensions, families),
    };
    judge.ask_checked(&question, |answer| grounded(answer, &dimensions, &draft, is_unflagged)).await
}

fn schema(dimensions: &[Dimension], families: BTreeSet<&'static str>) -> Schema {
    let schema = Schema::of::<Answer>()
        .choices("family", families)
        .keys("scores", dimensions.iter().map(|it| it.key()));
    if dimensions.iter().any(|it| it.is_voice()) {
        return schema;
    }
    schema.without("most_like").without("least_like").without("markers")
}

fn grounded(
    answer: Answer,
    dimensions: &[Dimension],
    draft: &Draft,
    is_unflagged: bool,
) -> Result<Assessment, String> {
    let own = |field: &str, quote: &str| match draft.find(quote) {
        Ok(place) => Ok(place.is_own.then_some(place.span)),
        Err(cause) => Err(format!("in `{field}`, {cause}")),
    };
    let mut assessment = Assessment::default();
    for &dimension in dimensions {
        let field = format!("scores.{}", dimension.key());
        let given = answer.scores.get(dimension.key()).ok_or(format!("`{field}` is missing"))?;
        let Ok(value @ 1..=5) = u8::try_from(given.score) else {
            return Err(format!("the score of `{field}` is not from 1 to 5"));
        };
        let is_clean = value == 5 || value == 4 && is_unflagged && answer.flags.is_empty();
        let evidence = if !dimension.is_voice() && is_clean && given.quote.trim().is_empty() {
            None
        } else {
            let foreign = format!("`{field}` does not quote the writer's own words");
            Some(own(&field, &given.quote)?.ok_or(foreign)?)
        };
        let reason = plain::line(&given.reason);
        assessment.scores.push(Score { dimension, value, evidence, reason });
    }
    for quote in answer.most_like.iter().take(EXAMPLES) {
        assessment.most_like.extend(own("most_like", quote)?);
    }
    for it in answer.least_like.iter().take(EXAMPLES) {
        let place = own("least_like", &it.quote)?;
        assessment.least_like.extend(place.map(|span| (span, plain::line(&it.reason))));
    }
    if dimensions.iter().any(|it| it.is_voice()) {
        ensure_distinct_examples(&assessment, draft.document)?;
    }
    for it in &answer.markers {
        let place = if it.present { own("markers", &it.quote)? } else { None };
        assessment.markers.push((plain::line(&it.marker), place));
    }
    for it in &answer.flags {
        let flag = |span| Flag {
            span,
            family: it.family.clone(),
            rule: None,
            says: plain::line(&it.reason),
        };
        assessment.flags.extend(own("flags", &it.quote)?.map(flag));
    }
    Ok(assessment)
}

/// A draft with six sentences of the writer's own has three for each list, and none for both.
fn ensure_distinct_examples(assessment: &Assessment, document: &Document) -> Result<(), String> {
    let blocks = document.blocks.iter().filter(|it| !matches!(it.kind, BlockKind::Heading(_)));
    let sentences: Vec<Span> = blocks
        .flat_map(|block| document.sentences_of(block))
        .map(|it| it.span())
        .filter(|&it| !document.protected.overlaps(it))
        .collect();
    let wordings: BTreeSet<&str> = sentences.iter().map(|&it| &document.text[it]).collect();
    if wordings.len() < 2 * EXAMPLES {
        return Ok(());
    }
    let least_like = assessment.least_like.iter().map(|it| it.0).collect();
    let mut cited = BTreeSet::new();
    for (field, quotes) in [("most_like", &assessment.most_like), ("least_like", &least_like)] {
        let sentence_of =
            |quote: &Span| *sentences.iter().find(|it| it.overlaps(*quote)).unwrap_or(quote);
        let new = quotes.iter().map(sentence_of).filter(|&it| cited.insert(it)).count();
        if new < EXAMPLES {
            return Err(format!(
                "`{field}` needs three different sentences of the writer's own that are not in the other list, and has {new}"
            ));
        }
    }
    Ok(())
}
