//! The review of meaning, which is reported apart from what code has checked: the judge's here, and
//! the meaning model's in `reading`.

mod pieces;
mod reading;
#[cfg(test)]
pub mod tests;
mod turnover;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::reading::{Reviser, read, verify};
use crate::document::{Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced, fill};
use crate::preserve::{Change, Comparison, Difference, Subject};
use crate::text::diff::{self, group_diff_ops};
use crate::text::{Span, plain};

/// Two versions of up to this many bytes together are shown whole.
const WHOLE: usize = 16 * 1024;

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
    /// Where the versions differ, if that is known. A quote that stands twice is looked for there.
    pub changes: &'a [[Span; 2]],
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
    let [shown_before, shown_after] = near_changes([old.text(), new.text()], brief);
    let question = Question {
        name: "semantic",
        instructions: fill(include_str!("prompt.txt"), &[("cases", &extra)]),
        material: notes + &fenced("before", &shown_before) + &fenced("after", &shown_after),
        schema: Schema::of::<Answer>().choices("aspect", aspects),
    };
    let place = |side: usize, field: &str, quote: &str| {
        if quote.trim().is_empty() {
            return Ok(None);
        }
        let draft = [&old, &new][side];
        let anywhere = draft.find(quote).map_err(|cause| format!("in `{field}`, {cause}"))?;
        let in_a_change = brief.changes.iter().find_map(|change| {
            draft.find_near(quote, change[side]).ok().filter(|it| change[side].overlaps(it.span))
        });
        Ok::<_, String>(Some(in_a_change.unwrap_or(anywhere).span))
    };
    let check = |answer: Answer| {
        let mut report = Comparison::default();
        for it in answer.changes {
            let places = (
                place(0, "before_quote", &it.before_quote)?,
                place(1, "after_quote", &it.after_quote)?,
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

/// Of a long text that was rewritten in places, the changed paragraphs and two on each side.
fn near_changes(texts: [&str; 2], brief: &Brief) -> [String; 2] {
    if brief.changes.is_empty() || texts[0].len() + texts[1].len() <= WHOLE {
        return texts.map(str::to_owned);
    }
    let [old, new] = texts.map(|it| it.split("\n\n").collect::<Vec<_>>());
    let mut shown: [Vec<&str>; 2] = Default::default();
    for group in group_diff_ops(diff::steps(&old, &new), 2) {
        for step in group {
            shown[0].extend(&old[step.old_range()]);
            shown[1].extend(&new[step.new_range()]);
        }
        shown.iter_mut().for_each(|it| it.push("[…]"));
    }
    shown.map(|it| it.join("\n\n"))
}
