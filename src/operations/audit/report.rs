//! A run as the writer reads it: every gate, in one line or in full.

use std::fmt::Write;

use super::Outcome;
use super::outcome::Ruling;
use crate::analysis::{Analysis, Standing, Verdict};
use crate::audit::{Status, Trace};
use crate::judge::{HOW_TO_CHOOSE, NOT_BY_A_PROJECT, Usage};
use crate::operations::links::{LineLink, line_label};
use crate::rules::{Gate, Severity};
use crate::text::words::capitalized;
use crate::text::{LineIndex, Span, plain};

/// Its spans are in the text that it was made for.
#[derive(Clone, Debug)]
pub struct AuditReport {
    pub standing: Standing,
    /// By gate number.
    pub remarks: Vec<Remarks>,
    /// Sentences that the writer should read: what went wrong, and what to do next.
    pub notices: Vec<String>,
    /// This run's.
    pub judge: Option<String>,
    pub usage: Usage,
    /// The run did its job: every gate has an answer, or Gate 0 stopped it.
    pub is_finished: bool,
    is_stopped: bool,
    /// The first reason why a gate has no result.
    hindrance: Option<String>,
}

/// What the run has to say of a gate beside how it stands.
#[derive(Clone, Debug)]
pub struct Remarks {
    /// Why it was not judged, or does not apply.
    pub cause: Option<String>,
    /// The passages that speak for the script, and what each shows.
    pub evidence: Vec<(Span, String)>,
}

const MOST_SHOWN: usize = 50;

impl AuditReport {
    pub(super) fn new(outcome: &Outcome, latest: &Analysis) -> AuditReport {
        let standing = outcome.standing(latest);
        let remarks = |gate: Gate| Remarks {
            cause: cause(outcome, &standing, gate, latest),
            evidence: outcome
                .evidence(gate, &latest.document)
                .map(|it| (it.0, it.1.into()))
                .collect(),
        };
        let is_stopped = outcome.stopped_at_gate_0();
        let has_all_answers = outcome.rulings.keys().all(|&gate| outcome.has_answer(gate));
        AuditReport {
            remarks: Gate::all().map(remarks).collect(),
            notices: notices(outcome, &standing, latest),
            judge: outcome.judge.clone(),
            usage: outcome.usage,
            is_finished: is_stopped || has_all_answers && standing.is_complete(),
            is_stopped,
            hindrance: match outcome.failures().first() {
                Some((_, cause)) => {
                    Some(format!("{}.", capitalized(&plain::shortened(cause, 200))))
                }
                None => unchecked(&standing, latest).into_iter().next(),
            },
            standing,
        }
    }

    /// With `is_strict`, a gate's warning fails what would pass.
    pub fn verdict(&self, is_strict: bool) -> Verdict {
        let warns = || self.standing.findings().iter().any(|it| it.severity <= Severity::Warning);
        match self.standing.verdict() {
            Verdict::Passed if is_strict && warns() => Verdict::Failed,
            verdict => verdict,
        }
    }

    /// One short sentence, for a notification.
    pub fn headline(&self) -> String {
        match self.is_stopped {
            true => format!("Voice-safety stopped at {}.", Gate::Depth),
            false => format!("Voice-safety – {}.", self.standing.summary_with_judge()),
        }
    }

    /// For a notification that shows no notices.
    pub fn headline_with_cause(&self) -> String {
        match &self.hindrance {
            Some(cause) => format!("Voice-safety – {}. {cause}", self.standing.summary()),
            None => self.headline(),
        }
    }

    /// "openai/some-model: 4 calls, 3000 tokens in, 200 out", if there was a judge.
    pub fn cost(&self) -> Option<String> {
        self.judge.as_ref().map(|judge| format!("{judge}: {}", self.usage))
    }

    /// One line of plain text: the verdict, the notices and the cost.
    pub fn summary(&self) -> String {
        let cost = self.cost().map(|cost| format!("({cost})"));
        let parts = [self.headline()].into_iter().chain(self.notices.iter().cloned()).chain(cost);
        parts.collect::<Vec<_>>().join(" ")
    }

    /// The whole report. `text` is the text that it was made for.
    pub fn markdown(&self, text: &str, link: LineLink) -> String {
        let mut page = format!("# Voice-safety – {}\n", self.standing.summary());
        for line in self.notices.iter().chain(&self.cost()) {
            let _ = write!(page, "\n{}\n", plain::markdown(line));
        }
        let index = LineIndex::new(text);
        for gate in Gate::all() {
            let _ = write!(page, "\n{}", self.section(gate, text, &index, link));
        }
        page
    }

    /// One gate's result and reasons, as for a hover on its audit key.
    pub fn markdown_of(&self, gate: Gate, text: &str) -> String {
        let section = self.section(gate, text, &LineIndex::new(text), &|_| None);
        match self.standing.judged_by().filter(|_| gate.is_judged()) {
            Some(judged_by) => format!("{section}\n*{}*\n", plain::markdown(&judged_by)),
            None => section,
        }
    }

    fn section(&self, gate: Gate, text: &str, index: &LineIndex, link: LineLink) -> String {
        let (standing, remarks) =
            (self.standing.gate(gate), &self.remarks[usize::from(gate.number())]);
        let cause = remarks.cause.as_deref().map(|it| format!(" ({})", plain::markdown(it)));
        let mut section = format!("**{gate}**: {standing}{}\n", cause.unwrap_or_default());
        let findings = standing
            .objections
            .iter()
            .map(|it| (it.finding.span, if it.is_accepted { "Accepted. " } else { "" }, &*it.says));
        let evidence = remarks.evidence.iter().map(|(span, shows)| (*span, "", shows.as_str()));
        let items: Vec<_> = findings.chain(evidence).collect();
        for &(span, mark, says) in items.iter().take(MOST_SHOWN) {
            let place = line_label(index.locate(span.start), link);
            let passage = format!(", “{}”", plain::shortened(&text[span], 80));
            let passage = if says.starts_with(&passage[2..]) {
                String::new()
            } else {
                plain::markdown(&passage)
            };
            let _ = write!(section, "\n- {place}{passage}: {mark}{}", plain::markdown(says));
        }
        if items.len() > MOST_SHOWN {
            let _ = write!(section, "\n- And {} more.", items.len() - MOST_SHOWN);
        }
        if items.is_empty() { section } else { section + "\n" }
    }
}

fn cause(outcome: &Outcome, standing: &Standing, gate: Gate, latest: &Analysis) -> Option<String> {
    let cause = match outcome.rulings.get(&gate) {
        None if gate == Gate::Tools => "neither pillar is 7",
        None if gate == Gate::Stake => "the format is not educational",
        None if gate == Gate::Facts => "there is no reflection and no canon",
        None if standing.gate(gate).status == Status::NotJudged => latest.why_unchecked(gate)?,
        None | Some(Ruling::Judged(_)) => return None,
        Some(Ruling::NotJudged(cause)) => &cause.0,
        Some(Ruling::NotAsked) if outcome.judge.is_none() => "no judge is chosen",
        Some(Ruling::NotAsked) => "no answer is cached for this text",
        Some(Ruling::Upheld) => "another judge found this, and the drafter cannot lift it",
        Some(Ruling::Stopped) => "Gate 0 has to pass first",
    };
    Some(cause.to_owned())
}

fn notices(outcome: &Outcome, standing: &Standing, latest: &Analysis) -> Vec<String> {
    let failures = outcome.failures().into_iter();
    let mut notices: Vec<String> =
        failures.map(|(gates, cause)| format!("{}: {cause}.", Gate::list(&gates))).collect();
    notices.extend(unchecked(standing, latest));
    notices.extend(latest.library_notice());
    if latest.settings().names_judge {
        notices.push(NOT_BY_A_PROJECT.to_owned());
    }
    if outcome.judge.is_none() {
        notices.push(HOW_TO_CHOOSE.to_owned());
    }
    if outcome.stopped_at_gate_0() {
        notices.push(format!(
            "{} stopped the run: deepen the draft, or override it to judge the rest.",
            Gate::Depth
        ));
        notices.extend(outcome.question().map(|question| format!("The judge asks: {question}")));
    }
    notices.extend(outcome.redraft.as_ref().map(|redraft| match redraft {
        Ok(_) => "A redraft that passes Gate 0 and keeps the facts is on offer.".to_owned(),
        Err(refusal) => format!("There is no redraft to offer. {refusal}"),
    }));
    if let Some(Ok(redraft)) = &outcome.redraft {
        notices.extend(
            redraft.remaining.iter().map(|it| format!("Still to mend in the redraft: {it}")),
        );
    }
    notices.extend(reflection(outcome, latest));
    let (upheld, kept): (Vec<Gate>, Vec<Gate>) =
        outcome.kept_gates(latest).into_iter().partition(|&gate| outcome.has_answer(gate));
    if let Some(judge) = outcome.earlier.judge.as_deref().filter(|_| !upheld.is_empty()) {
        notices.push(format!(
            "What {} found in this same text stands for {}, as a drafter cannot overrule the \
             writer's judge. Mend the script, or have that judge look again.",
            plain::line(judge),
            Gate::list(&upheld)
        ));
    }
    if !kept.is_empty() {
        let gates = Gate::list(&kept);
        notices.push(format!("The audit keeps what it says of this same text for {gates}."));
    }
    if !outcome.is_current(latest) {
        notices.push("The text has changed since it was judged.".into());
    }
    notices
}

/// What kept the gates that need no model from seeing everything.
fn unchecked(standing: &Standing, latest: &Analysis) -> Vec<String> {
    const MOST_NAMED: usize = 5;
    let mut gates = standing.gates_with(Status::NotJudged);
    gates.retain(|gate| !gate.is_judged());
    let same_cause = |a: &Gate, b: &Gate| latest.why_unchecked(*a) == latest.why_unchecked(*b);
    gates.sort_by_key(|&gate| latest.why_unchecked(gate));
    let notice = |gates: &[Gate]| {
        let cause = latest.why_unchecked(gates[0])?;
        Some(format!("{} could not be checked: {cause}.", Gate::list(gates)))
    };
    let mut notices: Vec<String> = gates.chunk_by(same_cause).filter_map(notice).collect();
    if !standing.doubts.is_empty() {
        let index = LineIndex::new(&latest.document.text);
        let lines = standing.doubts.iter().map(|it| index.locate(it.span.start).line.to_string());
        let mut lines: Vec<String> = lines.collect();
        lines.dedup();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        if lines.len() > MOST_NAMED {
            lines.truncate(MOST_NAMED);
            lines.push("more".to_owned());
        }
        let lines = plain::listed(&lines);
        notices.push(format!("Say of {noun} {lines} “This is spoken” or “This is a note”."));
    }
    notices
}

fn reflection(outcome: &Outcome, latest: &Analysis) -> Option<String> {
    if outcome.reflection == Trace::Missing {
        return outcome.reflection_problem(latest);
    }
    let notice = if latest.thought().is_some() {
        let name = latest.unnamed_reflection().filter(|_| outcome.judge.is_some())?;
        return Some(sent_unnamed(&name));
    } else if outcome.stopped_at_gate_0() && outcome.redraft.is_none() {
        "There is no reflection (your own notes on the idea), so a redraft could only invent the \
         depth. Answer the question in one, and run this again."
    } else if outcome.has_judged(Gate::Depth) {
        "There is no reflection (your own notes on the idea), so the script was judged alone."
    } else {
        return None;
    };
    Some(notice.to_owned())
}

/// For a reflection that no key names.
pub fn sent_unnamed(name: &str) -> String {
    format!(
        "{name} lies beside the script, and so goes to the judge as its reflection. \
         `reflection: false` in the frontmatter stops that."
    )
}
