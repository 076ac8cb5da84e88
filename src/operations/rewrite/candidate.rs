//! A model's words for one assignment, and what code can tell of them.

use super::assignment::{Assignment, flag_line};
use super::passage::damage;
use super::warnings::Warnings;
use crate::analysis::Analysis;
use crate::document::{Block, Document, ParseOptions};
use crate::judge::Judge;
use crate::operations::meaning;
use crate::preserve::{self, Change, Comparison, Difference, Scope, Subject};
use crate::rules::{Finding, Gate, Severity};
use crate::text::words::words;
use crate::text::{Edit, Span, SpanSet, apply_edits, excerpt};

pub struct Candidate {
    pub edit: Edit,
    /// The model's word on what it changed.
    pub correction: String,
    /// With any, it is not offered.
    pub objections: Vec<String>,
    /// Flags that it cleared only in part. They are worth the one repair, but no refusal.
    pub leftovers: Vec<String>,
    pub warnings: Warnings,
    /// What the judge still finds, here or elsewhere.
    pub remaining: Vec<String>,
}

impl Candidate {
    /// `texts` has one for each part of the passage.
    pub async fn examine(
        before: &Analysis,
        assignment: &Assignment,
        texts: &[String],
        reflection: Option<&str>,
        judge: &Judge,
    ) -> Candidate {
        let document = &before.document;
        let (edit, removed) = assignment.passage.edit(document, texts);
        let mut candidate = Candidate {
            edit,
            correction: String::new(),
            objections: Vec::new(),
            leftovers: Vec::new(),
            warnings: Warnings::default(),
            remaining: Vec::new(),
        };
        if candidate.edit.text == document.text[candidate.edit.span] {
            candidate.objections.push("Nothing was changed.".to_owned());
            return candidate;
        }
        let edits = std::slice::from_ref(&candidate.edit);
        let after = before.analyzer().analyze(apply_edits(&document.text, edits));
        candidate.weigh_flags(before, assignment, &after);
        let Comparison { errors, warnings, .. } =
            verified(before, assignment, &after, reflection, judge).await;
        candidate.objections.extend(errors.into_iter().map(|it| it.message));
        candidate.objections.extend(damage(document, &after.document, removed).map(str::to_owned));
        warnings.into_iter().for_each(|it| candidate.warnings.add(it));
        candidate
    }

    /// Any new error is an objection, and so is an error that was to go, or clearing nothing.
    fn weigh_flags(&mut self, before: &Analysis, assignment: &Assignment, after: &Analysis) {
        let new = Span::new(0, self.edit.text.len()).shifted(self.edit.span.start);
        let mut left = Vec::new();
        for finding in &after.findings {
            let is_here = finding.span.overlaps(new);
            let was_flagged =
                is_here && assignment.flags.iter().any(|it| it.rule.id == finding.rule.id);
            let line = || format!("Still flagged: {}", flag_line(finding, &after.document));
            let is_error = finding.severity == Severity::Error;
            let is_near = is_here || finding.rule.gate() == Some(Gate::Quotes);
            if is_near && is_new_error(finding, before, after) {
                self.objections.push(format!("Flagged: {}", flag_line(finding, &after.document)));
            } else if was_flagged && assignment.is_selection {
                self.warnings.note(line());
            } else if was_flagged && is_error {
                self.objections.push(line());
            } else if was_flagged {
                left.push(line());
            }
        }
        // No rule can see a judge's or a persona's flag again, but its very words may still stand.
        for note in assignment.flags.iter().filter(|it| it.rule.gate().is_none()) {
            let words = &before.document.text[note.span];
            if !before.findings.contains(note)
                && !words.is_empty()
                && self.edit.text.contains(words)
            {
                self.remaining.push(format!("“{}” stands as it was flagged.", excerpt(words, 80)));
            }
        }
        match left.len() >= assignment.flags.len() {
            true => self.objections.extend(left),
            false => self.leftovers = left,
        }
    }
}

/// Whether a finding of `after` is an error of a kind that `before` has fewer of.
pub fn is_new_error(finding: &Finding, before: &Analysis, after: &Analysis) -> bool {
    let count = |analysis: &Analysis| {
        analysis.findings.iter().filter(|it| it.rule.id == finding.rule.id).count()
    };
    finding.severity == Severity::Error && count(after) > count(before)
}

/// Whether a difference says only that a script's speech is reworded, which stands in quote marks
/// or a table's cell. Its facts have differences of their own.
pub fn is_on_own_speech(difference: &Difference, before: &Document) -> bool {
    let span = difference.before;
    let holds_speech = |block: &Block| {
        block.passages().any(|passage| {
            let spoken = words(&block.text[passage.span]).map(|it| it.shifted(passage.span.start));
            spoken.map(|it| block.source(it)).all(|it| span.covers(it))
        })
    };
    matches!(difference.subject, Subject::Quotation | Subject::TableCell)
        && difference.change == Change::Changed
        && !before.protected.iter().any(|it| it.covers(span))
        && before.blocks_at(span).iter().any(holds_speech)
}

async fn verified(
    before: &Analysis,
    assignment: &Assignment,
    after: &Analysis,
    reflection: Option<&str>,
    judge: &Judge,
) -> Comparison {
    let scope = Scope {
        flagged: assignment.to_go().collect(),
        passage: Some(assignment.passage.span()),
        ..Scope::default()
    };
    let mut report = meaning::verify(judge, before, after, &scope).await;
    // A model was told to copy quotations, so not even their case is its to change.
    let is_retyped = |it: &mut Difference| {
        it.subject == Subject::Quotation
            && it.change != Change::Invented
            && before.document.protected.overlaps(it.before)
    };
    report.errors.extend(report.warnings.extract_if(.., is_retyped));
    report.warnings.retain(|it| !is_on_own_speech(it, &before.document));
    // What the writer's own reflection says is no invention, though it is new to the script.
    if let Some(reflection) = reflection {
        let reflection = Document::parse(reflection, ParseOptions::default());
        let foreign = preserve::inventions(&reflection, &after.document);
        let foreign: SpanSet = foreign.iter().map(|it| it.after).collect();
        let is_own = |it: &mut Difference| {
            it.change == Change::Invented
                && it.subject <= Subject::Name
                && !foreign.overlaps(it.after)
        };
        report.warnings.extend(report.errors.extract_if(.., is_own));
    }
    report
}
