//! What the judge said of one snapshot, kept in a form that outlives edits to the text.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::gates::{Fault, GateVerdict};
use super::{AuditReport, World};
use crate::analysis::{Analysis, AuditState, Objection, Standing, Verdicts};
use crate::audit::{Seal, Status, Trace};
use crate::document::Document;
use crate::judge::{Judge, NotJudged, Usage};
use crate::operations::pin::Pin;
use crate::operations::rewrite::{Proposal, Refusal};
use crate::rules::{Finding, Gate, RuleId};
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
    pub(super) reflection: Trace,
    pub(super) is_stake_advisory: bool,
    pub(super) earlier: Earlier,
    pub(super) seal: Seal,
    pub(super) time: Timestamp,
}

/// What the script's audit said before this run.
#[derive(Clone, Debug, Default)]
pub struct Earlier {
    /// They stay in sight until their gate is judged again.
    pub notes: BTreeMap<Gate, Judgement>,
    /// What the gates held against this same speech. Only a new verdict lifts it.
    pub failures: BTreeMap<Gate, Status>,
    pub judge: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Ruling {
    Judged(Judgement),
    NotJudged(NotJudged),
    /// There is no judge, or only the cache was asked.
    NotAsked,
    /// The drafter was not asked, as another judge has failed this same speech.
    Upheld,
    /// Gate 0 did not pass.
    Stopped,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Judgement {
    #[serde(rename = "objections")]
    pub notes: Vec<Note>,
    pub evidence: Vec<(Pin, String)>,
}

/// A [`Fault`] that is held to its passage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub rule: String,
    pub pin: Pin,
    pub is_quoted: bool,
    pub reason: String,
    pub advice: String,
}

impl Ruling {
    pub fn of(verdict: Result<GateVerdict, NotJudged>, document: &Document) -> Ruling {
        let note = |Fault { rule, span, is_quoted, reason, advice }| Note {
            rule: rule.as_str().to_owned(),
            pin: Pin::new(document, span),
            is_quoted,
            reason,
            advice,
        };
        verdict.map_or_else(Ruling::NotJudged, |GateVerdict { faults, evidence }| {
            Ruling::Judged(Judgement {
                notes: faults.into_iter().map(note).collect(),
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
        let objections = Gate::JUDGED.into_iter().flat_map(|gate| self.objections(gate, latest));
        let objections = objections.map(|it| (it.finding, it.is_accepted));
        let problems = self.problems(latest).into_iter().map(|it| latest.sifted(it));
        objections.chain(problems).filter(|(_, accepted)| !accepted).map(|(it, _)| it).collect()
    }

    pub(super) fn standing(&self, latest: &Analysis) -> Standing {
        let gates =
            Gate::JUDGED.map(|gate| (gate, (self.status(gate), self.objections(gate, latest))));
        let audit = latest.change_since(self.seal).map_or(AuditState::Current, AuditState::Stale);
        let judge = self.judges(Gate::JUDGED.into_iter().any(|it| self.keeps_failure(it)));
        Standing::decide(latest, audit, Verdicts { judge, gates: gates.into() })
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
        matches!(self.rulings.get(&Gate::Depth), Some(Ruling::Judged(_) | Ruling::Upheld))
            && self.rulings.values().any(|ruling| matches!(ruling, Ruling::Stopped))
    }

    /// What the judge asks of a script that failed Gate 0.
    pub fn question(&self) -> Option<&str> {
        let note = self.judgement(Gate::Depth)?.notes.first()?;
        Some(note.advice.as_str()).filter(|it| !it.is_empty())
    }

    /// Whether Gate 0 lets the other gates be judged: it has passed, only warns, or is silenced.
    pub(super) fn is_past_gate_0(&self, analysis: &Analysis) -> bool {
        if self.has_answer(Gate::Depth) {
            return self.standing(analysis).gate(Gate::Depth).status != Status::Failed;
        }
        analysis.sifted(Finding::new(RuleId::GATE0_FLAT_THOUGHT, analysis.document.anchor(), "")).1
    }

    pub(super) fn begin(script: &Analysis, gates: &[Gate], world: World) -> Outcome {
        Outcome {
            rulings: gates.iter().map(|&gate| (gate, Ruling::NotAsked)).collect(),
            judge: world.judge.map(Judge::name),
            usage: Usage::default(),
            redraft: None,
            reflection: script.reflection_trace(),
            is_stake_advisory: script.reflection().ok().flatten().is_some_and(|it| it.opts_out),
            earlier: Earlier::default(),
            seal: Seal::Version3(script.fingerprint()),
            time: world.now,
        }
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

    /// Whether `latest` is still the script that was judged.
    pub fn is_current(&self, latest: &Analysis) -> bool {
        latest.change_since(self.seal).is_none()
    }

    /// The status of a judged gate, as the audit records it.
    pub fn status(&self, gate: Gate) -> Status {
        match self.rulings.get(&gate) {
            None => Status::Skipped,
            Some(Ruling::Judged(it)) if it.notes.is_empty() => Status::Passed,
            Some(Ruling::Judged(_)) if self.only_warns(gate) => Status::Warned,
            Some(Ruling::Judged(_)) => Status::Failed,
            Some(_) => self.earlier.failures.get(&gate).copied().unwrap_or(Status::NotJudged),
        }
    }

    pub(super) fn has_answer(&self, gate: Gate) -> bool {
        matches!(self.rulings.get(&gate), Some(Ruling::Judged(_) | Ruling::Upheld))
    }

    /// Whether this run's own judge has ruled on the gate.
    pub(super) fn has_judged(&self, gate: Gate) -> bool {
        matches!(self.rulings.get(&gate), Some(Ruling::Judged(_)))
    }

    pub(super) fn keeps_failure(&self, gate: Gate) -> bool {
        !self.has_judged(gate) && matches!(self.status(gate), Status::Failed | Status::Warned)
    }

    /// This run's judge and, if some verdicts are the earlier audit's, that one's.
    pub(super) fn judges(&self, keeps_verdicts: bool) -> Option<String> {
        let has_ruled = Gate::JUDGED.into_iter().any(|gate| self.has_judged(gate));
        match &self.earlier.judge {
            Some(earlier) if keeps_verdicts => Some(crate::audit::judges_with(
                earlier,
                self.judge.as_deref().filter(|_| has_ruled),
            )),
            _ => self.judge.clone(),
        }
    }

    /// The judge's notes on a gate, for as long as their passages are there.
    pub(super) fn objections(&self, gate: Gate, latest: &Analysis) -> Vec<Objection> {
        let notes = self.judgement(gate).into_iter().flat_map(|it| &it.notes);
        notes.filter_map(|note| self.placed(gate, note, latest)).collect()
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
            _ => self.earlier.notes.get(&gate),
        }
    }

    pub(super) fn placed(&self, gate: Gate, note: &Note, latest: &Analysis) -> Option<Objection> {
        let (rule, span) = (RuleId::named(&note.rule)?, note.pin.find(&latest.document)?);
        let says = format!("{} {}", note.reason, note.advice);
        let finding = Finding::with_message(rule, span, says.trim_end());
        Some(latest.judged_objection(finding, self.only_warns(gate)))
    }

    /// Why a reflection that seems to be meant was not read.
    pub(super) fn reflection_problem(&self, latest: &Analysis) -> Option<String> {
        let cause = latest.reflection().err().filter(|_| self.reflection == Trace::Missing)?;
        Some(format!("The reflection was not read: {cause}."))
    }

    fn problems(&self, latest: &Analysis) -> Vec<Finding> {
        let document = &latest.document;
        let not_judged = self.failures().into_iter().map(|(gates, cause)| {
            let message = format!("{} could not be judged: {cause}.", Gate::list(&gates));
            Finding::with_message(RuleId::AUDIT_NOT_JUDGED, document.anchor(), &message)
        });
        let reflection = self.reflection_problem(latest).map(|problem| {
            let key = document.frontmatter.as_ref().and_then(|it| it.entry("reflection"));
            let span = key.map_or(document.anchor(), |it| it.key_span);
            Finding::new(RuleId::AUDIT_REFLECTION, span, &problem)
        });
        not_judged.chain(reflection).collect()
    }
}
