//! New words for a passage: what is asked for, and what they have to pass.

use serde::{Deserialize, Serialize};

use super::attempt::{Rejection, Task};
use super::passage::{Passage, damage};
use super::proposal::{Anchor, Proposal};
use super::{Target, findings_in, instructions};
use crate::analysis::Analysis;
use crate::document::{Document, Kind, ParseOptions};
use crate::judge::{Judge, Question, Schema, fenced};
use crate::operations::gates::{Background, judge_gate};
use crate::operations::pin::Pin;
use crate::preserve::{self, Change, Comparison, Scope, verify};
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Edit, Span, SpanSet, apply_edits, excerpt, plain};

/// How much of the text on each side of the passage the model is shown, in bytes.
const CONTEXT: usize = 1500;

pub struct Recast<'a> {
    pub analysis: &'a Analysis,
    pub background: &'a Background,
    pub passage: Passage,
    pub aim: Aim<'a>,
    pub judge: &'a Judge,
}

#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// Only to sound like the writer.
    Voice,
    /// To clear a finding, which a fresh analysis will show if it is still there.
    Clear(&'a Finding),
    /// To clear a note of a judged gate, which is judged again.
    Pass(Gate, &'a Finding),
}

#[derive(Deserialize, Serialize)]
pub struct Answer {
    correction: String,
    passages: Vec<String>,
}

impl<'a> Aim<'a> {
    pub fn of(analysis: &Analysis, target: Target<'a>) -> Aim<'a> {
        let Target::Finding(finding) = target else { return Aim::Voice };
        let gate = finding.rule.gate().filter(|gate| gate.is_judged());
        match gate.filter(|_| !analysis.findings.contains(finding)) {
            Some(gate) => Aim::Pass(gate, finding),
            None => Aim::Clear(finding),
        }
    }

    fn finding(self) -> Option<&'a Finding> {
        match self {
            Aim::Voice => None,
            Aim::Clear(finding) | Aim::Pass(_, finding) => Some(finding),
        }
    }

    fn is_redraft(self) -> bool {
        matches!(self, Aim::Pass(Gate::Depth, _))
    }
}

impl Task for Recast<'_> {
    type Answer = Answer;
    type Output = Proposal;

    fn question(&self) -> Question {
        let document = &self.analysis.document;
        let brief = match self.aim {
            Aim::Pass(Gate::Depth, _) => include_str!("prompts/redraft.txt"),
            Aim::Pass(Gate::TwoBeat, _) => include_str!("prompts/two_beat.txt"),
            Aim::Clear(finding) if finding.fails_gate(Gate::Close) => {
                include_str!("prompts/close.txt")
            }
            Aim::Clear(_) | Aim::Pass(..) => include_str!("prompts/flag.txt"),
            Aim::Voice => include_str!("prompts/selection.txt"),
        };
        let script_rules =
            if document.kind == Kind::Script { include_str!("prompts/script.txt") } else { "" };
        let task = [include_str!("prompts/passages.txt"), script_rules, brief].join("\n");

        let mut material = String::new();
        if let Some(reflection) = self.reflection() {
            material += &fenced("reflection", reflection);
        }
        material += &fenced("context", &self.context());
        let flags: Vec<String> = self.flags().iter().map(|it| flag_line(it, document)).collect();
        if !flags.is_empty() {
            material += &fenced("flags", &flags.join("\n"));
        }
        material.extend(self.passage.texts(&document.text).iter().map(|it| fenced("passage", it)));
        Question {
            name: if self.aim.is_redraft() { "redraft" } else { "rewrite" },
            instructions: instructions(&self.analysis.setup, &self.background.brand, &task),
            material,
            schema: Schema::object([
                ("correction", Schema::Text),
                ("passages", Schema::list(Schema::Text)),
            ]),
        }
    }

    async fn examine(&self, answer: &Answer) -> Result<Proposal, Rejection> {
        let before = &self.analysis.document;
        let (wanted, given) = (self.passage.texts(&before.text).len(), answer.passages.len());
        if wanted != given {
            return Err(Rejection::because(format!(
                "The answer has {given} passages instead of {wanted}."
            )));
        }
        let (edit, removed) = self.passage.edit(&before.text, &answer.passages);
        if edit.text == before.text[edit.span] {
            return Err(Rejection::because("Nothing was changed."));
        }
        let after = self
            .analysis
            .analyzer()
            .analyze(apply_edits(&before.text, std::slice::from_ref(&edit)));
        let new = Span::new(0, edit.text.len()).shifted(edit.span.start);
        let report = self.verified(&after);
        let (mut objections, mut warnings) = self.findings_left(&after, new);
        objections.extend(report.errors.into_iter().map(|it| it.message));
        objections.extend(damage(before, &after.document, removed).map(str::to_owned));
        warnings.extend(report.warnings.into_iter().map(|it| it.message));
        Rejection::unless_empty(objections)?;
        self.judge_again(&after.document, new).await?;
        Ok(self.proposal(edit, &answer.correction, warnings))
    }
}

impl Recast<'_> {
    fn reflection(&self) -> Option<&str> {
        let reflection = self.background.reflection.as_ref();
        reflection
            .filter(|_| matches!(self.aim, Aim::Pass(Gate::Depth | Gate::Style, _)))
            .map(|it| &*it.thought)
    }

    /// The prose around the passage, without comments and notes.
    fn context(&self) -> String {
        let document = &self.analysis.document;
        let near = self.passage.span().widened(CONTEXT, &document.text);
        let sentences =
            document.blocks_at(near).iter().flat_map(|block| document.sentences_of(block));
        let texts: Vec<&str> =
            sentences.filter(|it| near.overlaps(it.span())).map(|it| it.text()).collect();
        texts.join(" ")
    }

    /// The target, and whatever else is flagged in its sentences.
    fn flags(&self) -> Vec<Finding> {
        let (target, spans) = (self.aim.finding(), self.passage.spans());
        let others =
            findings_in(self.analysis, &spans).filter(|it| is_fault(it) && Some(*it) != target);
        target.into_iter().chain(others).cloned().collect()
    }

    fn verified(&self, after: &Analysis) -> Comparison {
        let flagged = self.flags().into_iter().filter_map(|it| match it.rule.gate() {
            // These two mark where something is missing, not words that have to go.
            Some(Gate::Depth | Gate::TwoBeat) => None,
            // An offer is more than the word that gives it away.
            Some(Gate::Close) => Some(self.passage.span()),
            _ => Some(it.span),
        });
        let scope = Scope {
            flagged: flagged.collect(),
            passage: Some(self.passage.span()),
            ..Scope::default()
        };
        let mut report = verify(self.analysis, after, &scope);
        // What the writer's own reflection says is no invention, though it is new to the script.
        if let Some(reflection) = self.reflection() {
            let reflection = Document::parse(reflection, ParseOptions::default());
            let foreign: SpanSet = preserve::inventions(&reflection, &after.document)
                .iter()
                .map(|it| it.after)
                .collect();
            let is_own = |it: &mut preserve::Difference| {
                it.change == Change::Invented
                    && it.subject <= preserve::Subject::Name
                    && !foreign.overlaps(it.after)
            };
            report.warnings.extend(report.errors.extract_if(.., is_own));
        }
        report
    }

    /// The target's rule and any new error are objections. Other old flags are only warnings.
    fn findings_left(&self, after: &Analysis, new: Span) -> (Vec<String>, Vec<String>) {
        let target = self.aim.finding().map(|it| &it.rule.id);
        let count = |analysis: &Analysis, id: &str| {
            analysis.findings.iter().filter(|it| it.rule.id == id).count()
        };
        let old_flags = self.flags();
        let (mut objections, mut warnings) = (Vec::new(), Vec::new());
        for finding in &after.findings {
            let id = &finding.rule.id;
            let is_here = finding.span.overlaps(new);
            let is_near = is_here || finding.rule.gate() == Some(Gate::Quotes);
            let line = || format!("Flagged: {}", flag_line(finding, &after.document));
            if is_here && Some(id) == target
                || is_near
                    && finding.severity == Severity::Error
                    && count(after, id) > count(self.analysis, id)
            {
                objections.push(line());
            } else if is_here && old_flags.iter().any(|it| it.rule.id == *id) {
                warnings.push(line());
            }
        }
        (objections, warnings)
    }

    async fn judge_again(&self, after: &Document, new: Span) -> Result<(), Rejection> {
        let Aim::Pass(gate, finding) = self.aim else { return Ok(()) };
        let verdict = judge_gate(gate, after, self.background, self.judge).await;
        let faults = verdict.map_err(Rejection::NotJudged)?.faults.into_iter();
        let remaining = faults.filter(|it| {
            it.span.overlaps(new)
                || finding.rule.is(it.rule) && (!it.is_quoted || gate == Gate::Depth)
        });
        Rejection::unless_empty(
            remaining
                .map(|it| format!("{gate} still fails. {} {}", it.reason, it.advice))
                .collect(),
        )
    }

    fn proposal(&self, edit: Edit, correction: &str, warnings: Vec<String>) -> Proposal {
        let document = &self.analysis.document;
        let title = plain::shortened(correction, 160);
        Proposal {
            title: if title.is_empty() { "Rewritten in your voice".to_owned() } else { title },
            span: edit.span,
            before: document.text[edit.span].to_owned(),
            after: edit.text,
            warnings,
            anchor: Anchor::Passage(Pin::new(document, edit.span)),
        }
    }
}

/// A conflict is the writer's own word, density is about the whole text, and Gate 2 about quotes.
fn is_fault(finding: &Finding) -> bool {
    finding.severity <= Severity::Warning
        && finding.rule.gate() != Some(Gate::Quotes)
        && !finding.rule.is(RuleId::VOICE_CONFLICT)
        && !finding.rule.is(RuleId::VOICE_DENSITY)
}

fn flag_line(finding: &Finding, document: &Document) -> String {
    format!("“{}”: {}", excerpt(&document.text[finding.span], 80), finding.message)
}
