//! A run as the writer reads it: all eleven gates, in one line or in full.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::Serialize;

use super::outcome::{Hit, Ruling};
use super::{Outcome, why_unchecked};
use crate::analysis::Analysis;
use crate::audit::{GateResult, Status};
use crate::judge::{HOW_TO_CHOOSE, NOT_BY_A_PROJECT, Usage};
use crate::operations::links::{LineLink, line_label};
use crate::rules::{Finding, Gate, Severity};
use crate::text::{LineIndex, Span, plain};

/// Its spans are in the text that it was made for.
#[derive(Clone, Debug)]
pub struct AuditReport {
    /// By gate number.
    pub gates: Vec<GateReport>,
    /// Sentences that the writer should read: what went wrong, and what to do next.
    pub notices: Vec<String>,
    pub judge: Option<String>,
    pub usage: Usage,
    is_stopped: bool,
}

/// What a run comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunResult {
    Passed,
    Failed,
    /// A gate was not judged, so this is no pass.
    Incomplete,
}

#[derive(Clone, Debug)]
pub struct GateReport {
    pub gate: Gate,
    pub status: Status,
    /// Why it was not judged, or does not apply.
    pub cause: Option<String>,
    pub hits: Vec<Hit>,
    /// The passages that speak for the script, and what each shows.
    pub evidence: Vec<(Span, String)>,
}

const MOST_SHOWN: usize = 50;

impl AuditReport {
    pub(super) fn new(outcome: &Outcome, latest: &Analysis) -> AuditReport {
        let gate_report = |gate: Gate| GateReport {
            gate,
            status: outcome.status_on(gate, latest),
            cause: cause(outcome, gate, latest),
            hits: outcome.hits(gate, latest),
            evidence: outcome
                .evidence(gate, &latest.document)
                .map(|it| (it.0, it.1.into()))
                .collect(),
        };
        AuditReport {
            gates: Gate::all().map(gate_report).collect(),
            notices: notices(outcome, latest),
            judge: outcome.judge.clone(),
            usage: outcome.usage,
            is_stopped: outcome.stopped_at_gate_0(),
        }
    }

    pub fn gate(&self, gate: Gate) -> &GateReport {
        &self.gates[usize::from(gate.number())]
    }

    /// All that fails a gate and is not accepted, in the order of the text.
    pub fn findings(&self) -> Vec<Finding> {
        let hits = self.gates.iter().flat_map(|gate| &gate.hits).filter(|hit| !hit.is_accepted);
        let mut findings: Vec<Finding> = hits.map(|hit| hit.finding.clone()).collect();
        findings.sort_by_key(|finding| finding.span);
        findings.dedup();
        findings
    }

    /// `failing` is the mildest severity that fails the run.
    pub fn result(&self, failing: Severity) -> RunResult {
        if self.is_stopped {
            RunResult::Failed
        } else if self.gates.iter().any(|gate| gate.status == Status::NotJudged) {
            RunResult::Incomplete
        } else if self.findings().iter().any(|finding| finding.severity <= failing) {
            RunResult::Failed
        } else {
            RunResult::Passed
        }
    }

    /// One short sentence, for a notification.
    pub fn headline(&self) -> String {
        match self.is_stopped {
            true => format!("Voice-safety stopped at {}.", Gate::Depth),
            false => format!("Voice-safety – {}.", self.verdict()),
        }
    }

    /// "failed: banned words; not judged: bait", or "all gates passed".
    pub fn verdict(&self) -> String {
        Gate::summary(|gate| self.gate(gate).result())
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
        let mut page = format!("# Voice-safety – {}\n", self.verdict());
        for line in self.notices.iter().chain(&self.cost()) {
            let _ = write!(page, "\n{}\n", plain::markdown(line));
        }
        let index = LineIndex::new(text);
        for gate in &self.gates {
            let _ = write!(page, "\n{}", gate.rendered(text, &index, link));
        }
        page
    }
}

impl GateReport {
    pub fn result(&self) -> GateResult {
        GateResult::new(self.status, self.hits.iter().map(|hit| hit.is_accepted))
    }

    /// The gate's result and reasons, as for a hover on its audit key.
    pub fn markdown(&self, text: &str) -> String {
        self.rendered(text, &LineIndex::new(text), &|_| None)
    }

    fn rendered(&self, text: &str, index: &LineIndex, link: LineLink) -> String {
        let cause = self.cause.as_deref().map(|it| format!(" ({})", plain::markdown(it)));
        let mut section =
            format!("**{}**: {}{}\n", self.gate, self.result(), cause.unwrap_or_default());
        let findings = self.hits.iter().map(|hit| {
            (hit.finding.span, if hit.is_accepted { "Accepted. " } else { "" }, &*hit.says)
        });
        let evidence = self.evidence.iter().map(|(span, shows)| (*span, "", shows.as_str()));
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

fn cause(outcome: &Outcome, gate: Gate, latest: &Analysis) -> Option<String> {
    let cause = match outcome.rulings.get(&gate) {
        None if gate == Gate::Tools => "neither pillar is 7",
        None if gate == Gate::Stake => "the format is not educational",
        None if outcome.status_on(gate, latest) == Status::NotJudged => why_unchecked(gate, latest),
        None | Some(Ruling::Judged(_)) => return None,
        Some(Ruling::NotJudged(cause)) => &cause.0,
        Some(Ruling::NotAsked) if outcome.judge.is_none() => "no judge is chosen",
        Some(Ruling::NotAsked) => "no answer is cached for this text",
        Some(Ruling::Stopped) => "Gate 0 has to pass first",
    };
    Some(cause.to_owned())
}

fn notices(outcome: &Outcome, latest: &Analysis) -> Vec<String> {
    let failures = outcome.failures().into_iter();
    let mut notices: Vec<String> =
        failures.map(|(gates, cause)| format!("{}: {cause}.", Gate::list(&gates))).collect();
    let is_unchecked =
        |&gate: &Gate| !gate.is_judged() && outcome.status_on(gate, latest) == Status::NotJudged;
    let unchecked: Vec<Gate> = Gate::all().filter(is_unchecked).collect();
    if let Some(&first) = unchecked.first() {
        notices.push(format!(
            "{} could not be checked: {}.",
            Gate::list(&unchecked),
            why_unchecked(first, latest)
        ));
    }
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
    if let Some(problem) = &outcome.reflection_problem {
        notices.push(problem.clone());
    } else if !outcome.has_reflection && outcome.stopped_at_gate_0() && outcome.redraft.is_none() {
        notices.push(
            "There is no reflection (your own notes on the idea), so a redraft could only invent \
             the depth. Answer the question in one, and run this again."
                .into(),
        );
    } else if !outcome.has_reflection && outcome.status(Gate::Depth) != Status::NotJudged {
        notices.push(
            "There is no reflection (your own notes on the idea), so the script was judged alone."
                .into(),
        );
    }
    let kept = outcome.kept_gates(latest);
    if !kept.is_empty() {
        notices.push(format!(
            "The audit keeps what it says of this same text for {}.",
            Gate::list(&kept)
        ));
    }
    if !outcome.is_current(&latest.document) {
        notices.push("The text has changed since it was judged.".into());
    }
    notices
}
