//! A model's review of meaning, which is reported apart from what code has checked.

use serde::Deserialize;

use crate::document::{Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced, fill};
use crate::preserve::{Change, Comparison, Difference, Subject};
use crate::text::{Span, plain};

#[derive(Deserialize)]
struct Answer {
    changes: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    before_quote: String,
    after_quote: String,
    reason: String,
    aspect: String,
    is_certain: bool,
}

/// Has the judge compare what the versions mean and, if asked, how they show people.
pub async fn review(
    judge: &Judge,
    before: &Document,
    after: &Document,
    of_representation: bool,
) -> Result<Comparison, NotJudged> {
    let (old, new) = (Draft::new(before), Draft::new(after));
    let extra = if of_representation { include_str!("representation.txt") } else { "" };
    let aspects = ["meaning"].into_iter().chain(of_representation.then_some("representation"));
    let change = Schema::object([
        ("before_quote", Schema::Text),
        ("after_quote", Schema::Text),
        ("reason", Schema::Text),
        ("aspect", Schema::one_of(aspects)),
        ("is_certain", Schema::Boolean),
    ]);
    let question = Question {
        name: "semantic",
        instructions: fill(include_str!("prompt.txt"), &[("representation", extra)]),
        material: fenced("before", old.text()) + &fenced("after", new.text()),
        schema: Schema::object([("changes", Schema::list(change))]),
    };
    let place = |draft: &Draft, quote: &str| match quote.trim() {
        "" => Ok(None),
        quote => draft.find(quote).map(|place| Some(place.span)),
    };
    let check = |answer: Answer| {
        let mut report = Comparison::default();
        for it in answer.changes {
            let places = (place(&old, &it.before_quote)?, place(&new, &it.after_quote)?);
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
