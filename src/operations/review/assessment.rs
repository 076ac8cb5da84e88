//! The model's half of a review: scores and observations, each on a quote that was found.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use super::{Dimension, Flag};
use crate::analysis::Analysis;
use crate::document::Draft;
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
    pub evidence: Span,
    pub reason: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    most_like: Vec<String>,
    least_like: Vec<AnswerItem>,
    markers: Vec<AnswerItem>,
    flags: Vec<AnswerItem>,
    scores: HashMap<String, AnswerItem>,
}

/// The fields of all the answer's objects. The schema says which each one has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct AnswerItem {
    quote: String,
    reason: String,
    marker: String,
    present: bool,
    family: String,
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
    judge.ask_checked(&question, |answer| grounded(answer, &dimensions, &draft)).await
}

fn schema(dimensions: &[Dimension], families: BTreeSet<&'static str>) -> Schema {
    let text = |name| (name, Schema::Text);
    let list = |name, fields: Vec<_>| (name, Schema::list(Schema::object(fields)));
    let mut fields = Vec::new();
    if dimensions.iter().any(|it| it.is_voice()) {
        fields.push(("most_like", Schema::list(Schema::Text)));
        fields.push(list("least_like", vec![text("quote"), text("reason")]));
        fields.push(list(
            "markers",
            vec![text("marker"), text("quote"), ("present", Schema::Boolean)],
        ));
    }
    fields.push(list(
        "flags",
        vec![text("quote"), ("family", Schema::one_of(families)), text("reason")],
    ));
    let score = Schema::object([text("quote"), text("reason"), ("score", Schema::Integer)]);
    fields.push(("scores", Schema::object(dimensions.iter().map(|it| (it.key(), score.clone())))));
    Schema::object(fields)
}

fn grounded(answer: Answer, dimensions: &[Dimension], draft: &Draft) -> Result<Assessment, String> {
    let own = |quote: &str| draft.find(quote).map(|place| place.is_own.then_some(place.span));
    let mut assessment = Assessment::default();
    for &dimension in dimensions {
        let key = dimension.key();
        let given = answer.scores.get(key).ok_or_else(|| format!("`{key}` has no score"))?;
        let value = u8::try_from(given.score).ok().filter(|it| (1..=5).contains(it));
        assessment.scores.push(Score {
            dimension,
            value: value.ok_or_else(|| format!("the score of `{key}` is not from 1 to 5"))?,
            evidence: own(&given.quote)?
                .ok_or_else(|| format!("`{key}` does not quote the writer's own words"))?,
            reason: plain::line(&given.reason),
        });
    }
    for quote in answer.most_like.iter().take(EXAMPLES) {
        assessment.most_like.extend(own(quote)?);
    }
    for it in answer.least_like.iter().take(EXAMPLES) {
        assessment.least_like.extend(own(&it.quote)?.map(|span| (span, plain::line(&it.reason))));
    }
    for it in &answer.markers {
        let place = if it.present { own(&it.quote)? } else { None };
        assessment.markers.push((plain::line(&it.marker), place));
    }
    for it in &answer.flags {
        let flag = |span| Flag {
            span,
            family: it.family.clone(),
            rule: None,
            says: plain::line(&it.reason),
        };
        assessment.flags.extend(own(&it.quote)?.map(flag));
    }
    Ok(assessment)
}
