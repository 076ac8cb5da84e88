//! What the judge said of one snapshot, kept in a form that outlives edits to the text.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::AuditReport;
use crate::analysis::Analysis;
use crate::audit::{self, Status};
use crate::document::Document;
use crate::judge::{Judge, NotJudged, Usage};
use crate::operations::gates::{Background, Fault, GateVerdict};
use crate::operations::pin::Pin;
use crate::operations::rewrite::{Proposal, Refusal};
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Span, plain};

#[derive(Clone, Debug)]
pub struct Outcome {
    /// A gate that does not apply has none.
    pub(super) rulings: BTreeMap<Gate, Ruling>,
    /// `provider/model`
    pub judge: Option<String>,
    pub usage: Usage,
    /// What came of redrafting a script that Gate 0 stopped. It is only ever offered.
    pub redraft: Option<Result<Proposal, Refusal>>,
    pub has_reflection: bool,
    pub(super) reflection_problem: Option<String>,
    pub(super) is_stake_advisory: bool,
    /// What an earlier run said of the gates that this one has no answer for.
    pub(super) remembered: BTreeMap<Gate, Judgement>,
    pub(super) hash: u64,
    pub(super) time: Timestamp,
}

#[derive(Clone, Debug)]
pub enum Ruling {
    Judged(Judgement),
    NotJudged(NotJudged),
    /// There is no judge, or only the cache was asked.
    NotAsked,
    /// Gate 0 did not pass.
    Stopped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub objections: Vec<Objection>,
    evidence: Vec<(Pin, String)>,
}

/// A [`Fault`] that is held to its passage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Objection {
    pub rule: String,
    pub pin: Pin,
    pub is_quoted: bool,
    pub reason: String,
    pub advice: String,
}

/// Something that fails a gate, placed in the latest text.
#[derive(Clone, Debug)]
pub struct Hit {
    pub finding: Finding,
    /// The message, without the gate's name.
    pub says: String,
    /// The writer has silenced it, or it is only a hint.
    pub is_accepted: bool,
}

impl Ruling {
    pub fn of(verdict: Result<GateVerdict, NotJudged>, document: &Document) -> Ruling {
        let objection = |Fault { rule, span, is_quoted, reason, advice }| Objection {
            rule: rule.as_str().to_owned(),
            pin: Pin::new(document, span),
            is_quoted,
            reason,
            advice,
        };
        verdict.map_or_else(Ruling::NotJudged, |GateVerdict { faults, evidence }| {
            Ruling::Judged(Judgement {
                objections: faults.into_iter().map(objection).collect(),
                evidence: evidence
                    .into_iter()
                    .map(|it| (Pin::new(document, it.span), it.shows))
                    .collect(),
            })
        })
    }
}

impl Outcome {
    /// All eleven gates as they stand on `latest`, which may have been edited since the run.
    pub fn report(&self, latest: &Analysis) -> AuditReport {
        AuditReport::new(self, latest)
    }

    /// The run's diagnostics on `latest`, less those that the writer has silenced. A note follows
    /// its passage, and goes when the passage does. It is cheap enough for each keystroke.
    pub fn notes(&self, latest: &Analysis) -> Vec<Finding> {
        let hits = Gate::JUDGED.into_iter().flat_map(|gate| self.hits(gate, latest));
        let hits = hits.map(|hit| (hit.finding, hit.is_accepted));
        let problems = self.problems(&latest.document).into_iter().map(|it| latest.sifted(it));
        hits.chain(problems).filter(|(_, accepted)| !accepted).map(|(it, _)| it).collect()
    }

    /// The passages that spoke for the script, each with a hover note in markdown.
    pub fn evidence_at(&self, latest: &Document, offset: usize) -> Vec<(Span, String)> {
        let of_gate = |gate| {
            let here =
                self.evidence(gate, latest).filter(|(span, _)| span.touches(Span::at(offset)));
            here.map(move |(span, shows)| (span, format!("**{gate}**: {}", plain::markdown(shows))))
        };
        Gate::JUDGED.into_iter().flat_map(of_gate).collect()
    }

    /// Whether Gate 0 kept the other gates from being judged, so that an override is worth offering.
    pub fn stopped_at_gate_0(&self) -> bool {
        self.status(Gate::Depth) == Status::Failed
            && self.rulings.values().any(|ruling| matches!(ruling, Ruling::Stopped))
    }

    /// What the judge asks of a script that failed Gate 0.
    pub fn question(&self) -> Option<&str> {
        Some(&self.objections(Gate::Depth).first()?.advice)
    }

    /// Whether Gate 0 lets the other gates be judged: it has passed, or it is off or silenced.
    pub(super) fn is_past_gate_0(&self, analysis: &Analysis) -> bool {
        if self.status(Gate::Depth) == Status::NotJudged {
            let anchor = analysis.document.anchor();
            return analysis.sifted(Finding::new(RuleId::GATE0_FLAT_THOUGHT, anchor, "")).1;
        }
        self.hits(Gate::Depth, analysis).iter().all(|hit| hit.is_accepted)
    }

    pub(super) fn begin(document: &Document, gates: &[Gate], judge: Option<&Judge>) -> Outcome {
        Outcome {
            rulings: gates.iter().map(|&gate| (gate, Ruling::NotAsked)).collect(),
            judge: judge.map(Judge::name),
            usage: Usage::default(),
            redraft: None,
            has_reflection: false,
            reflection_problem: None,
            is_stake_advisory: false,
            remembered: BTreeMap::new(),
            hash: audit::fingerprint(document),
            time: Timestamp::now(),
        }
    }

    pub(super) fn consider(&mut self, background: &Background) {
        self.has_reflection = background.thought().is_some();
        self.reflection_problem = background.reflection_problem.clone();
        self.is_stake_advisory = background.reflection.as_ref().is_some_and(|it| it.opts_out);
    }

    pub(super) fn rule(&mut self, gate: Gate, ruling: Ruling) {
        self.rulings.insert(gate, ruling);
    }

    /// A miss in the cache is no failure to report.
    pub(super) fn recalled(mut self) -> Outcome {
        let missed = self.rulings.values_mut().filter(|it| matches!(it, Ruling::NotJudged(_)));
        missed.for_each(|ruling| *ruling = Ruling::NotAsked);
        self
    }

    /// Whether `latest` is still the text that was judged.
    pub fn is_current(&self, latest: &Document) -> bool {
        self.hash == audit::fingerprint(latest)
    }

    /// The status of a judged gate.
    pub fn status(&self, gate: Gate) -> Status {
        match self.rulings.get(&gate) {
            None => Status::Skipped,
            Some(Ruling::Judged(it)) if it.objections.is_empty() => Status::Passed,
            Some(Ruling::Judged(_)) if self.only_warns(gate) => Status::Warned,
            Some(Ruling::Judged(_)) => Status::Failed,
            Some(_) => Status::NotJudged,
        }
    }

    pub(super) fn status_on(&self, gate: Gate, latest: &Analysis) -> Status {
        if gate.is_judged() {
            self.status(gate)
        } else if latest.violations(gate).any(|(_, is_accepted)| !is_accepted) {
            Status::Failed
        } else if latest.is_unchecked(gate) {
            Status::NotJudged
        } else if latest.violations(gate).next().is_some() {
            Status::Failed
        } else {
            Status::Passed
        }
    }

    /// What fails a gate on `latest`. A judge's objection counts while its passage is there.
    pub(super) fn hits(&self, gate: Gate, latest: &Analysis) -> Vec<Hit> {
        if gate.is_judged() {
            let objections = self.objections(gate).iter();
            return objections.filter_map(|it| self.placed(gate, it, latest)).collect();
        }
        let hit = |(finding, is_accepted): (&Finding, bool)| Hit {
            says: finding.message.to_string(),
            finding: finding.clone(),
            // A hint, such as that of Gate 5 in a project with no pillars, fails no run.
            is_accepted: is_accepted || finding.severity == Severity::Hint,
        };
        latest.violations(gate).map(hit).collect()
    }

    pub(super) fn evidence(
        &self,
        gate: Gate,
        latest: &Document,
    ) -> impl Iterator<Item = (Span, &str)> {
        let evidence = self.judgement(gate).into_iter().flat_map(|it| &it.evidence);
        evidence.filter_map(|(pin, shows)| Some((pin.find(latest)?, shows.as_str())))
    }

    /// Each distinct reason why the judge gave no answer, with the gates that it hit.
    pub(super) fn failures(&self) -> Vec<(Vec<Gate>, &str)> {
        let mut failures: Vec<(Vec<Gate>, &str)> = Vec::new();
        for (&gate, ruling) in &self.rulings {
            let Ruling::NotJudged(NotJudged(cause)) = ruling else { continue };
            let cause = cause.trim_end_matches('.');
            match failures.iter_mut().find(|(_, known)| *known == cause) {
                Some((gates, _)) => gates.push(gate),
                None => failures.push((vec![gate], cause)),
            }
        }
        failures
    }

    fn only_warns(&self, gate: Gate) -> bool {
        gate == Gate::Style || gate == Gate::Stake && self.is_stake_advisory
    }

    pub(super) fn judgement(&self, gate: Gate) -> Option<&Judgement> {
        match self.rulings.get(&gate)? {
            Ruling::Judged(judgement) => Some(judgement),
            _ => self.remembered.get(&gate),
        }
    }

    pub(super) fn objections(&self, gate: Gate) -> &[Objection] {
        self.judgement(gate).map_or(&[], |it| &it.objections)
    }

    pub(super) fn placed(
        &self,
        gate: Gate,
        objection: &Objection,
        latest: &Analysis,
    ) -> Option<Hit> {
        let (rule, span) = (RuleId::named(&objection.rule)?, objection.pin.find(&latest.document)?);
        let says = format!("{} {}", objection.reason, objection.advice);
        let mut finding = Finding::with_message(rule, span, &format!("{gate}: {says}"));
        if self.only_warns(gate) {
            finding.severity = Severity::Warning;
        }
        let (finding, is_accepted) = latest.sifted(finding);
        Some(Hit { finding, says, is_accepted })
    }

    fn problems(&self, latest: &Document) -> Vec<Finding> {
        let not_judged = self.failures().into_iter().map(|(gates, cause)| {
            let message = format!("{} could not be judged: {cause}.", Gate::list(&gates));
            Finding::with_message(RuleId::AUDIT_NOT_JUDGED, latest.anchor(), &message)
        });
        let reflection = self.reflection_problem.iter().map(|problem| {
            let key = latest.frontmatter.as_ref().and_then(|it| it.entry("reflection"));
            Finding::new(
                RuleId::AUDIT_REFLECTION,
                key.map_or(latest.anchor(), |it| it.key_span),
                problem,
            )
        });
        not_judged.chain(reflection).collect()
    }
}
