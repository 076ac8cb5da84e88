//! What the writer is offered, or why they are not.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::draft::NewDraft;
use super::recast::VoiceShift;
use crate::document::Document;
use crate::fixes::set_value;
use crate::judge::NotJudged;
use crate::language::WordChanges;
use crate::operations::paragraphs::{Paragraph, Paragraphs};
use crate::operations::pin::Pin;
use crate::operations::verify::Repair;
use crate::preserve::Status;
use crate::text::{Edit, LineColumn, LineIndex, Span, plain, without_asides};

/// Of the words that went, and of those that came, a line of text lists this many.
const MOST_WORDS_LISTED: usize = 60;

#[derive(Clone, Debug)]
pub struct Proposal {
    /// What was corrected, as a plain line.
    pub title: String,
    /// In the text that the proposal was made for.
    pub span: Span,
    /// The source of `span`, and what is to replace it.
    pub before: String,
    pub after: String,
    /// Plain lines. With any, the status is REVIEW.
    pub warnings: Vec<String>,
    /// Plain lines: what the judge still finds in the text once this is taken.
    pub remaining: Vec<String>,
    /// Whether the model's one repair was used.
    pub was_repaired: bool,
    /// Only a rewrite of the whole draft has one.
    pub voice: Option<VoiceShift>,
    pub(super) anchor: Anchor,
}

#[derive(Clone, Debug)]
pub(super) enum Anchor {
    Passage(Pin),
    /// A frontmatter key, the value that it had, and the one that it is to get.
    Value {
        key: &'static str,
        old: Option<String>,
        new: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// There is nothing here that a model may rewrite, so it was not asked.
    Declined(String),
    /// What was still wrong after the one repair.
    Failed(Vec<String>),
    NotJudged(NotJudged),
}

impl Proposal {
    /// One with no warnings.
    pub(super) fn new(title: String, document: &Document, edit: Edit) -> Proposal {
        Proposal {
            title,
            span: edit.span,
            before: document.text[edit.span].to_owned(),
            after: edit.text,
            warnings: Vec::new(),
            remaining: Vec::new(),
            was_repaired: false,
            voice: None,
            anchor: Anchor::Passage(Pin::new(document, edit.span)),
        }
    }

    /// A new draft in the place of its brief, for a document that has no folder to put it in.
    pub fn of_draft(document: &Document, brief: Span, draft: NewDraft) -> Proposal {
        let span =
            Span::new(brief.start.max(document.body_start), brief.end.max(document.body_start));
        let title = "A draft in the place of this brief".to_owned();
        Proposal {
            warnings: draft.warnings,
            was_repaired: draft.was_repaired,
            ..Proposal::new(title, document, Edit::replace(span, draft.text))
        }
    }

    pub fn words(&self) -> WordChanges {
        let [before, after] =
            [&self.before, &self.after].map(|it| plain::without_markup(&without_asides(it)));
        WordChanges::between(&before, &after)
    }

    /// Plain lines on what it changes: the voice match, and the content words that went and came.
    pub fn changes(&self) -> Vec<String> {
        let WordChanges { gone, came } = self.words();
        let mut lines = Vec::from_iter(self.voice.as_ref().map(VoiceShift::summary));
        for (label, mut words) in [("Words that went", gone), ("Words that came", came)] {
            if words.len() > MOST_WORDS_LISTED {
                let rest = words.split_off(MOST_WORDS_LISTED);
                words.push(format!("and {} more", rest.len()));
            }
            if !words.is_empty() {
                lines.push(format!("{label}: {}.", words.join(", ")));
            }
        }
        lines
    }

    /// Whether it can still be accepted in `latest`, and has not been: the new words may hold the old.
    pub fn is_open(&self, latest: &Document) -> bool {
        let is_in = self.after.contains(&self.before) && latest.text.contains(&self.after);
        !is_in && self.edit(latest).is_some()
    }

    /// PASS or REVIEW: what fails is never proposed.
    pub fn status(&self) -> Status {
        if self.warnings.is_empty() { Status::Pass } else { Status::Review }
    }

    /// The edit that accepts the proposal in `latest`. There is none once its passage has changed.
    pub fn edit(&self, latest: &Document) -> Option<Edit> {
        match &self.anchor {
            Anchor::Passage(pin) => Some(Edit::replace(pin.find_for_edit(latest)?, &self.after)),
            Anchor::Value { key, old, new } => {
                let is_as_it_was = latest.value(key).and_then(|it| it.text()) == old.as_deref();
                set_value(latest, key, new).filter(|_| is_as_it_was)
            }
        }
    }
}

/// What came of one finding or selection.
#[derive(Debug)]
pub struct Rewritten {
    pub rule: Option<String>,
    pub span: Span,
    pub result: Result<Proposal, Refusal>,
    /// Whether it is among the changes that the command makes, or would make.
    pub is_taken: bool,
}

/// A [`Rewritten`] as programs get it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RewriteEntry {
    rule: Option<String>,
    /// There is none if the model was not asked, or gave no usable answer.
    status: Option<Status>,
    start: LineColumn,
    end: LineColumn,
    /// Only in a Word file.
    #[serde(skip_serializing_if = "Option::is_none")]
    paragraph: Option<Paragraph>,
    before: Option<String>,
    after: Option<String>,
    correction: Option<String>,
    /// The content words that it takes out, and those that it brings in.
    words_gone: Vec<String>,
    words_new: Vec<String>,
    warnings: Vec<String>,
    /// What the judge still finds once this is taken.
    remaining: Vec<String>,
    refusal: Option<String>,
    repair: Repair,
    /// Whether it is among the changes that the command makes, or would make.
    taken: bool,
}

impl Rewritten {
    pub fn new(rule: Option<String>, span: Span, result: Result<Proposal, Refusal>) -> Rewritten {
        Rewritten { rule, span, result, is_taken: false }
    }

    pub fn entry(&self, index: &LineIndex, paragraphs: &Paragraphs) -> RewriteEntry {
        let proposal = self.result.as_ref().ok();
        let span = proposal.map_or(self.span, |it| it.span);
        let (status, was_repaired) = match &self.result {
            Ok(proposal) => (Some(proposal.status()), proposal.was_repaired),
            Err(Refusal::Failed(_)) => (Some(Status::Fail), true),
            Err(Refusal::Declined(_) | Refusal::NotJudged(_)) => (None, false),
        };
        let words = proposal.map(Proposal::words).unwrap_or_default();
        RewriteEntry {
            words_gone: words.gone,
            words_new: words.came,
            taken: self.is_taken,
            rule: self.rule.clone(),
            status,
            start: index.locate(span.start),
            end: index.locate(span.end),
            paragraph: paragraphs.at(span.start),
            before: proposal.map(|it| it.before.clone()),
            after: proposal.map(|it| it.after.clone()),
            correction: proposal.map(|it| it.title.clone()),
            warnings: proposal.map(|it| it.warnings.clone()).unwrap_or_default(),
            remaining: proposal.map(|it| it.remaining.clone()).unwrap_or_default(),
            repair: Repair::new(status.unwrap_or(Status::Fail), was_repaired),
            refusal: self.result.as_ref().err().map(Refusal::to_string),
        }
    }
}

impl From<NotJudged> for Refusal {
    fn from(cause: NotJudged) -> Refusal {
        Refusal::NotJudged(cause)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Declined(reason) => formatter.write_str(reason),
            Refusal::Failed(objections) => {
                write!(
                    formatter,
                    "The model's text was refused after its one repair, so this is yours to mend. {}",
                    objections.join(" ")
                )
            }
            Refusal::NotJudged(cause) => {
                write!(formatter, "The judge gave no usable answer: {cause}")
            }
        }
    }
}

impl std::error::Error for Refusal {}
