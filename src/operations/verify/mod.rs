//! The preservation check on two versions of a text, with the judge's review of meaning if asked.

mod report;

use anyhow::{Result, ensure};

pub use self::report::{Quote, Repair, VerifyReport};
use super::meaning::{self, Brief};
use crate::analysis::Analysis;
use crate::judge::{Judge, NotJudged};
use crate::preserve::{self, Comparison, Scope, Status, Subject};
use crate::text::excerpt;

pub struct Verification<'a> {
    before: Analysis,
    after: &'a Analysis,
    /// What code found.
    pub comparison: Comparison,
    /// What the judge found, if it was asked.
    pub meaning: Option<Result<Comparison, NotJudged>>,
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
    let comparison = preserve::verify(&before, after, &scope(allowed, [&before, after])?);
    ensure!(!comparison.is_refused, "{}", comparison.summary());
    Ok(Verification { before, after, comparison, meaning: None, covers_representation: false })
}

impl Verification<'_> {
    pub async fn review_meaning(&mut self, judge: &Judge, covers_representation: bool) {
        let brief = Brief { covers_representation, ..Brief::default() };
        let review = meaning::review(judge, &self.before.document, &self.after.document, &brief);
        self.meaning = Some(review.await);
        self.covers_representation = covers_representation;
    }

    pub fn status(&self) -> Status {
        let judged = self.judged().map_or(Status::Pass, Comparison::status);
        self.comparison.status().max(judged)
    }

    fn judged(&self) -> Option<&Comparison> {
        self.meaning.as_ref()?.as_ref().ok()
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
