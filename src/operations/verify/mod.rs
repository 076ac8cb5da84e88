//! The preservation check on two versions of a text, with the review of meaning if asked.

mod report;

use anyhow::{Result, ensure};

pub use self::report::{Quote, Repair, VerifyReport};
use super::meaning::{self, Brief, Reviser};
use crate::analysis::Analysis;
use crate::judge::{Judge, MeaningModel, NotJudged};
use crate::preserve::{self, Comparison, Difference, Scope, Status, Subject};
use crate::text::excerpt;

pub struct Verification<'a> {
    /// The earlier version comes as a text, which does not show it.
    pub was_word: bool,
    before: Analysis,
    after: &'a Analysis,
    scope: Scope,
    /// What code found, less what the meaning model cleared.
    pub comparison: Comparison,
    /// There is none unless it was asked for.
    pub meaning: Option<Meaning>,
}

/// What the meaning model and the judge found.
#[derive(Default)]
pub struct Meaning {
    pub found: Comparison,
    /// Warnings that the rules only guessed.
    pub cleared: Vec<Difference>,
    /// Who gave an answer.
    pub reviewers: Vec<String>,
    /// Why the others gave none.
    faults: Vec<NotJudged>,
    covers_representation: bool,
}

/// Compares an earlier text with `after`, under the settings of `after`: the earlier one is often
/// a temporary copy. Each of `allowed` is a kind of fact, or words, that were meant to change.
pub fn verify<'a>(
    before: String,
    after: &'a Analysis,
    allowed: &[String],
) -> Result<Verification<'a>> {
    after.ensure_checked()?;
    let before = after.analyzer().analyze(before);
    before.ensure_checked()?;
    let scope = scope(allowed, [&before, after])?;
    let comparison = preserve::verify(&before, after, &scope);
    ensure!(!comparison.is_refused, "{}", comparison.summary());
    Ok(Verification { was_word: false, before, after, scope, comparison, meaning: None })
}

impl Verification<'_> {
    pub async fn ask_meaning_model(&mut self, model: &dyn MeaningModel) {
        let Verification { before, after, scope, comparison, .. } = self;
        match meaning::read(model, [before, after], scope, Reviser::Writer, comparison).await {
            Ok(reading) => {
                let meaning = self.meaning.get_or_insert_default();
                meaning.found.warnings.extend(reading.raised);
                meaning.cleared = reading.cleared;
                meaning.reviewers.push("the meaning model".to_owned());
            }
            Err(cause) => self.leave_unjudged(cause),
        }
    }

    pub async fn ask_judge(&mut self, judge: &Judge, covers_representation: bool) {
        let brief = Brief { covers_representation, ..Brief::default() };
        match meaning::review(judge, &self.before.document, &self.after.document, &brief).await {
            Ok(found) => {
                let meaning = self.meaning.get_or_insert_default();
                meaning.found.errors.extend(found.errors);
                meaning.found.warnings.extend(found.warnings);
                meaning.covers_representation = covers_representation;
                meaning.reviewers.push(judge.name());
            }
            Err(cause) => self.leave_unjudged(cause),
        }
    }

    pub fn leave_unjudged(&mut self, cause: NotJudged) {
        self.meaning.get_or_insert_default().faults.push(cause);
    }

    /// Why a review that was asked for is incomplete.
    pub fn not_judged(&self) -> Option<String> {
        let faults = &self.meaning.as_ref()?.faults;
        let causes: Vec<String> = faults.iter().map(NotJudged::to_string).collect();
        Some(causes.join("; ")).filter(|it| !it.is_empty())
    }

    /// It is never PASS if a review was asked for and is incomplete.
    pub fn status(&self) -> Status {
        let least = if self.not_judged().is_some() { Status::Review } else { Status::Pass };
        self.found().status().max(least)
    }

    /// What code and models found, together.
    pub fn found(&self) -> Comparison {
        let mut all = self.comparison.clone();
        if let Some(Meaning { found, .. }) = &self.meaning {
            all.errors.extend_from_slice(&found.errors);
            all.warnings.extend_from_slice(&found.warnings);
        }
        all
    }
}

fn scope(allowed: &[String], versions: [&Analysis; 2]) -> Result<Scope> {
    let mut scope = Scope::default();
    for text in allowed {
        let kind = if matches!(text.as_str(), "url" | "path") { "address" } else { text };
        match serde_json::from_value::<Subject>(kind.into()) {
            Ok(subject) if subject.is_fact() => scope.allowed_subjects.push(subject),
            _ => {
                ensure!(
                    !text.is_empty() && versions.iter().any(|it| it.document.text.contains(text)),
                    "--allow “{}” is in neither version, and is no kind of fact",
                    excerpt(text, 60)
                );
                scope.allowed_texts.push(text.clone());
            }
        }
    }
    Ok(scope)
}
