//! What is to be rewritten: a paragraph with all its flags, or a selection.

use super::Refusal;
use super::passage::Passage;
use crate::analysis::Analysis;
use crate::document::Document;
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Span, excerpt};

/// Of a longer paragraph, only this many bytes on each side of a flag are rewritten.
const REACH: usize = 1200;
const NOT_ABOUT_WORDING: [RuleId; 5] = [
    RuleId::VOICE_DENSITY,
    RuleId::VOICE_LOST_FACT,
    RuleId::VOICE_MUCH_SHORTER,
    RuleId::GATE10_ONE_SENTENCE_PARAGRAPHS,
    RuleId::GATE10_LINE_BY_LINE,
];

pub struct Assignment {
    pub passage: Passage,
    /// The gravest first. Only a selection may have none.
    pub flags: Vec<Finding>,
    /// The writer chose the words, so they are to sound like the writer whatever is flagged.
    pub is_selection: bool,
}

impl Assignment {
    pub fn of_selection(analysis: &Analysis, span: Span) -> Result<Assignment, Refusal> {
        let passage = Passage::around(analysis, span, &[])?;
        Ok(Assignment { passage, flags: Vec::new(), is_selection: true }.with_all_flags(analysis))
    }

    pub fn of_flag(analysis: &Analysis, flag: &Finding) -> Result<Assignment, Refusal> {
        if NOT_ABOUT_WORDING.into_iter().any(|id| flag.rule.is(id))
            || flag.span.start < analysis.document.body_start && flag.rule.gate().is_none()
            || ["gate2", "gate5", "audit", "config", "frontmatter"].contains(&flag.rule.group())
        {
            let advice = &flag.rule.advice;
            return Err(Refusal::Declined(format!(
                "New words for one passage would not mend this. {advice}"
            )));
        }
        if flag.rule.gate() != Some(Gate::Depth) {
            Passage::around(analysis, flag.span, &[&flag.rule])?;
        }
        Assignment::within(analysis, extent(&analysis.document, flag), vec![flag.clone()])
    }

    /// One for each flagged paragraph, in the order of the text.
    pub fn of_flags(analysis: &Analysis, flags: &[Finding]) -> Vec<Assignment> {
        let mut placed: Vec<(Span, Vec<Finding>)> = flags
            .iter()
            .filter(|it| Assignment::of_flag(analysis, it).is_ok())
            .map(|it| (extent(&analysis.document, it), vec![it.clone()]))
            .collect();
        placed.sort_by_key(|it| it.0);
        let mut assignments: Vec<Assignment> = Vec::new();
        placed.dedup_by(|next, kept| {
            let joins = next.0.overlaps(kept.0) && next.0.end < kept.0.start + 8 * REACH;
            if joins {
                kept.0.end = kept.0.end.max(next.0.end);
                kept.1.append(&mut next.1);
            }
            joins
        });
        for (span, mut flags) in placed {
            flags.sort_by_key(|it| (it.severity, it.span));
            // In a very long paragraph, an assignment starts where the last one ended.
            let start = assignments.last().map_or(0, |it| it.passage.span().end).max(span.start);
            let rest = Span::new(start, span.end.max(start)).trimmed(&analysis.document.text);
            if !rest.is_empty() {
                assignments.extend(Assignment::within(analysis, rest, flags).ok());
            }
        }
        assignments
    }

    fn within(analysis: &Analysis, span: Span, flags: Vec<Finding>) -> Result<Assignment, Refusal> {
        let rules: Vec<_> = flags.iter().map(|it| &*it.rule).collect();
        Ok(Assignment {
            passage: Passage::around(analysis, span, &rules)?,
            flags,
            is_selection: false,
        })
    }

    /// Adds whatever else the rules flag in the passage.
    pub fn with_all_flags(mut self, analysis: &Analysis) -> Assignment {
        let spans = self.passage.spans();
        for finding in analysis.findings.iter().filter(|it| spans.overlaps(it.span)) {
            if is_fault(finding) && !self.flags.contains(finding) {
                self.flags.push(finding.clone());
            }
        }
        self
    }

    /// The flags that a judged gate raised, which only that gate can clear.
    pub fn judged<'a>(
        &'a self,
        analysis: &'a Analysis,
    ) -> impl Iterator<Item = (Gate, &'a Finding)> {
        let notes = self.flags.iter().filter(|it| !analysis.findings.contains(it));
        notes.filter_map(|it| Some((it.rule.gate().filter(|gate| gate.is_judged())?, it)))
    }

    /// The flagged words, which may go. A flag on what is missing or on a whole paragraph has none.
    pub fn to_go(&self) -> impl Iterator<Item = Span> {
        self.flags.iter().filter_map(|it| match it.rule.gate() {
            Some(Gate::Depth | Gate::TwoBeat) => None,
            // An offer is more than the word that gives it away.
            Some(Gate::Close) => Some(self.passage.span()),
            _ => (!it.rule.is(RuleId::VOICE_CLUSTER)).then_some(it.span),
        })
    }
}

/// The paragraphs that a flag touches, or for Gate 0 the whole script.
fn extent(document: &Document, flag: &Finding) -> Span {
    if flag.rule.gate() == Some(Gate::Depth) {
        return Span::new(document.body_start, document.text.len());
    }
    let near = flag.span.widened(REACH, &document.text);
    let blocks = document.blocks_at(flag.span).iter().map(|it| it.extent());
    blocks.filter(|it| it.touches(flag.span)).fold(flag.span, |all, it| {
        Span::new(all.start.min(it.start.max(near.start)), all.end.max(it.end.min(near.end)))
    })
}

/// A conflict is the writer's own word, density is about the whole text, and Gate 2 about quotes.
pub fn is_fault(finding: &Finding) -> bool {
    finding.severity <= Severity::Warning
        && !matches!(finding.rule.gate(), Some(Gate::Quotes | Gate::Pillar | Gate::Facts))
        && !finding.rule.is(RuleId::VOICE_CONFLICT)
        && !finding.rule.is(RuleId::VOICE_DENSITY)
}

pub fn flag_line(finding: &Finding, document: &Document) -> String {
    let says: &str =
        if finding.draws_on_library() { &finding.rule.title } else { &finding.message };
    format!("“{}”: {says}", excerpt(&document.text[finding.span], 80))
}
