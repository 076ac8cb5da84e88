//! A model's review of meaning, which is reported apart from what code has checked.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced, fill};
use crate::preserve::{Change, Comparison, Difference, Subject};
use crate::text::{Span, plain};

#[derive(Deserialize, JsonSchema)]
struct Answer {
    changes: Vec<Reported>,
}

#[derive(Deserialize, JsonSchema)]
struct Reported {
    before_quote: String,
    after_quote: String,
    reason: String,
    aspect: String,
    is_certain: bool,
}

/// What the judge is told beside the two versions.
#[derive(Default)]
pub struct Brief<'a> {
    /// Whether it also looks at how people are shown.
    pub covers_representation: bool,
    /// Words of the earlier version that were meant to go.
    pub to_go: Vec<String>,
    /// The writer's own notes, from which the later version may add.
    pub reflection: Option<&'a str>,
    /// The earlier text is a brief, and the later one was written from it.
    pub is_new_draft: bool,
}

/// Has the judge compare what the versions mean.
pub async fn review(
    judge: &Judge,
    before: &Document,
    after: &Document,
    brief: &Brief<'_>,
) -> Result<Comparison, NotJudged> {
    let (old, new) = (Draft::new(before), Draft::new(after));
    let of_representation = brief.covers_representation;
    let (mut extra, mut notes) = (String::new(), String::new());
    if of_representation {
        extra += include_str!("representation.txt");
    }
    if brief.is_new_draft {
        extra += include_str!("new_draft.txt");
    }
    if !brief.to_go.is_empty() {
        extra += include_str!("to_go.txt");
        notes += &fenced("meant-to-go", &brief.to_go.join("\n"));
    }
    if let Some(reflection) = brief.reflection {
        extra += include_str!("reflection.txt");
        notes += &fenced("reflection", reflection);
    }
    let aspects = ["meaning"].into_iter().chain(of_representation.then_some("representation"));
    let question = Question {
        name: "semantic",
        instructions: fill(include_str!("prompt.txt"), &[("cases", &extra)]),
        material: notes + &fenced("before", old.text()) + &fenced("after", new.text()),
        schema: Schema::of::<Answer>().choices("aspect", aspects),
    };
    let place = |draft: &Draft, field: &str, quote: &str| match quote.trim() {
        "" => Ok(None),
        quote => match draft.find(quote) {
            Ok(place) => Ok(Some(place.span)),
            Err(cause) => Err(format!("in `{field}`, {cause}")),
        },
    };
    let check = |answer: Answer| {
        let mut report = Comparison::default();
        for it in answer.changes {
            let places = (
                place(&old, "before_quote", &it.before_quote)?,
                place(&new, "after_quote", &it.after_quote)?,
            );
            let change = match places {
                (None, None) => return Err("a change has no quote from either version".to_owned()),
                (_, None) => Change::Lost,
                (None, _) => Change::Invented,
                _ => Change::Changed,
            };
            let subject =
                if it.aspect == "meaning" { Subject::Meaning } else { Subject::Representation };
            let old = places.0.unwrap_or(Span::at(before.body_start));
            let new = places.1.unwrap_or(Span::at(after.body_start));
            let list = if it.is_certain { &mut report.errors } else { &mut report.warnings };
            list.push(Difference::new(subject, change, old, new).saying(&plain::line(&it.reason)));
        }
        Ok(report)
    };
    judge.ask_checked(&question, check).await
}
