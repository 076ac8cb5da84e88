//! A verification as programs get it.

use schemars::JsonSchema;
use serde::Serialize;

use super::Verification;
use crate::operations::paragraphs::{Paragraph, Paragraphs};
use crate::preserve::{Change, Difference, Status, Subject};
use crate::text::{LineColumn, LineIndex, Span, excerpt};

const EXECUTED: [&str; 7] =
    ["facts", "structure", "stance", "signatures", "tells", "length", "claims"];
const LONGEST_QUOTE: usize = 400;

#[derive(Debug, Serialize, JsonSchema)]
pub struct VerifyReport {
    pub version: u32,
    pub status: Status,
    /// What is certainly lost, changed or invented.
    pub errors: Vec<LocatedDifference>,
    /// What is worth the writer's look.
    pub warnings: Vec<LocatedDifference>,
    /// How many more differences there are than the lists hold.
    pub unlisted: usize,
    /// The checks that code ran.
    pub executed: Vec<&'static str>,
    /// The checks that rest on a model's word.
    pub model_only: Vec<&'static str>,
    /// The review of meaning, if it was asked for.
    pub semantic: Option<MeaningReport>,
    pub repair: Repair,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Repair {
    /// Who can mend what failed. With no failure, nobody has to.
    owner: Option<Owner>,
    /// Whether a model has had its one repair.
    used: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Owner {
    Writer,
    /// Whoever made the later version.
    Reviser,
}

impl Repair {
    /// For a text that voicegate had a model write. What that model failed at is the writer's.
    pub fn new(status: Status, used: bool) -> Repair {
        Repair { owner: (status == Status::Fail).then_some(Owner::Writer), used }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct MeaningReport {
    status: Option<Status>,
    errors: Vec<LocatedDifference>,
    warnings: Vec<LocatedDifference>,
    /// Warnings that the rules only guessed, in passages that the meaning model found to mean the same.
    cleared: Vec<LocatedDifference>,
    /// Who gave an answer: "the meaning model", the judge, or both.
    reviewers: Vec<String>,
    /// Why there is no status.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_judged: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LocatedDifference {
    rule: String,
    kind: Subject,
    change: Change,
    message: String,
    before: Quote,
    after: Quote,
}

/// Words of a text, and where they stand.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Quote {
    pub text: String,
    pub start: LineColumn,
    pub end: LineColumn,
    /// Only in a Word file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paragraph: Option<Paragraph>,
}

impl Quote {
    pub fn new(text: String, span: Span, index: &LineIndex, paragraphs: &Paragraphs) -> Quote {
        let (start, end) = (index.locate(span.start), index.locate(span.end));
        Quote { text, start, end, paragraph: paragraphs.at(span.start) }
    }
}

impl Verification<'_> {
    pub fn report(&self) -> VerifyReport {
        let texts = [&self.before, self.after].map(|it| it.document.text.as_str());
        let indices = texts.map(LineIndex::new);
        let earlier = if self.was_word {
            Paragraphs::of_word(&self.before.document)
        } else {
            Paragraphs::default()
        };
        let paragraphs = [earlier, Paragraphs::of(self.after)];
        let quote = |side: usize, span: Span| {
            Quote::new(
                excerpt(&texts[side][span], LONGEST_QUOTE),
                span,
                &indices[side],
                &paragraphs[side],
            )
        };
        let located = |list: &[Difference]| {
            let locate = |it: &Difference| LocatedDifference {
                rule: it.rule_id().as_str().to_owned(),
                kind: it.subject,
                change: it.change,
                message: it.message.clone(),
                before: quote(0, it.before),
                after: quote(1, it.after),
            };
            list.iter().map(locate).collect()
        };
        let not_judged = self.not_judged();
        let semantic = self.meaning.as_ref().map(|meaning| MeaningReport {
            status: not_judged.is_none().then(|| meaning.found.status()),
            errors: located(&meaning.found.errors),
            warnings: located(&meaning.found.warnings),
            cleared: located(&meaning.cleared),
            reviewers: meaning.reviewers.clone(),
            not_judged,
        });
        let model_only = match &self.meaning {
            Some(it) if it.covers_representation => vec!["meaning", "representation"],
            Some(it) if !it.reviewers.is_empty() => vec!["meaning"],
            _ => vec![],
        };
        VerifyReport {
            version: 1,
            status: self.status(),
            errors: located(&self.comparison.errors),
            warnings: located(&self.comparison.warnings),
            unlisted: self.comparison.unlisted,
            executed: EXECUTED.to_vec(),
            model_only,
            semantic,
            repair: Repair {
                owner: (self.status() == Status::Fail).then_some(Owner::Reviser),
                used: false,
            },
        }
    }
}
