//! What the judge said of one snapshot, kept in a form that outlives edits to the text.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::AuditReport;
use crate::analysis::Analysis;
use crate::audit::{self, BeatComment, Record, Status, Violation};
use crate::document::{Document, Kind};
use crate::judge::{Judge, NotJudged, Usage};
use crate::operations::gates::{Background, Fault, GateVerdict};
use crate::operations::pin::Pin;
use crate::operations::rewrite::{Proposal, Refusal};
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Edit, Span, plain};

/// The audit lists this many violations of a gate. It is a summary, and `check` has them all.
const MOST_LISTED: usize = 10;

#[derive(Clone, Debug)]
pub struct Outcome {
    /// A gate that does not apply has none.
    pub(super) rulings: BTreeMap<Gate, Ruling>,
    /// `provider/model`
    pub judge: Option<String>,
    pub usage: Usage,
    /// What came of redrafting a script that Gate 0 stopped. It is only ever offered.
    pub redraft: Option<Result<Proposal, Refusal>>,
    pub(super) has_reflection: bool,
    pub(super) reflection_problem: Option<String>,
    is_stake_advisory: bool,
    hash: u64,
    time: Timestamp,
}

#[derive(Clone, Debug)]
pub enum Ruling {
    Judged {
        faults: Vec<(Pin, Fault)>,
        evidence: Vec<(Pin, String)>,
    },
    NotJudged(NotJudged),
    /// There is no judge, or only the cache was asked.
    NotAsked,
    /// Gate 0 did not pass.
    Stopped,
}

impl Ruling {
    pub fn of(verdict: Result<GateVerdict, NotJudged>, document: &Document) -> Ruling {
        let pin = |span| Pin::new(document, span);
        verdict.map_or_else(Ruling::NotJudged, |GateVerdict { faults, evidence }| Ruling::Judged {
            faults: faults.into_iter().map(|it| (pin(it.span), it)).collect(),
            evidence: evidence.into_iter().map(|it| (pin(it.span), it.shows)).collect(),
        })
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Ruling::Judged { faults, .. } if faults.is_empty())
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
        let judged = Gate::JUDGED.into_iter().flat_map(|gate| self.findings(gate, latest));
        let problems = self.problems(&latest.document).into_iter().map(|it| latest.sifted(it));
        judged.chain(problems).filter(|(_, accepted)| !accepted).map(|(it, _)| it).collect()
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

    /// The edits that store this run in `latest`, as one undo step: none if it is stored already.
    /// The deterministic gates are those of `latest`. The error gives the reason for a refusal.
    pub fn edits(&self, latest: &Analysis) -> Result<Vec<Edit>> {
        let document = &latest.document;
        ensure!(
            document.kind == Kind::Script,
            "The audit was not written: this is no longer a script."
        );
        let mut record = self.record(latest);
        if let Some(stored) = Record::read(document)
            && stored == (Record { time: stored.time.clone(), ..record.clone() })
        {
            record = stored;
        }
        let shown = self.findings(Gate::Bait, latest).filter(|(_, accepted)| !accepted);
        let remark = |(finding, _): (Finding, bool)| BeatComment {
            at: finding.span.start,
            says: finding.message.trim_start_matches("Gate 7: ").to_owned(),
        };
        let remarks: Vec<BeatComment> = shown.map(remark).collect();
        audit::splice(document, latest.parse_options(), &record, &remarks)
            .context("The audit was not written")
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
            hash: audit::fingerprint(document),
            time: Timestamp::now(),
        }
    }

    pub(super) fn consider(&mut self, background: &Background) {
        self.has_reflection = background.reflection.is_some();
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
            Some(ruling) if ruling.is_pass() => Status::Passed,
            Some(Ruling::Judged { .. }) if self.only_warns(gate) => Status::Warned,
            Some(Ruling::Judged { .. }) => Status::Failed,
            Some(_) => Status::NotJudged,
        }
    }

    pub(super) fn status_on(&self, gate: Gate, latest: &Analysis) -> Status {
        if gate.is_judged() {
            self.status(gate)
        } else if matches!(gate, Gate::Quotes | Gate::Pillar)
            && latest.document.frontmatter_problem().is_some()
        {
            Status::NotJudged
        } else if latest.violations(gate).next().is_some() {
            Status::Failed
        } else {
            Status::Passed
        }
    }

    /// A judged gate's findings whose passages are still there, each with whether it is accepted.
    pub(super) fn findings(
        &self,
        gate: Gate,
        latest: &Analysis,
    ) -> impl Iterator<Item = (Finding, bool)> {
        self.faults(gate)
            .iter()
            .filter_map(move |(pin, fault)| self.finding(gate, pin, fault, latest))
    }

    pub(super) fn evidence(
        &self,
        gate: Gate,
        latest: &Document,
    ) -> impl Iterator<Item = (Span, &str)> {
        let evidence = match self.rulings.get(&gate) {
            Some(Ruling::Judged { evidence, .. }) => evidence.as_slice(),
            _ => &[],
        };
        evidence.iter().filter_map(|(pin, shows)| Some((pin.find(latest)?, shows.as_str())))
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

    fn faults(&self, gate: Gate) -> &[(Pin, Fault)] {
        match self.rulings.get(&gate) {
            Some(Ruling::Judged { faults, .. }) => faults,
            _ => &[],
        }
    }

    fn finding(
        &self,
        gate: Gate,
        pin: &Pin,
        fault: &Fault,
        latest: &Analysis,
    ) -> Option<(Finding, bool)> {
        let message = format!("Gate {}: {} {}", gate.number(), fault.reason, fault.advice);
        let mut finding = Finding::with_message(fault.rule, pin.find(&latest.document)?, &message);
        if self.only_warns(gate) {
            finding.severity = Severity::Warning;
        }
        Some(latest.sifted(finding))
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

    fn record(&self, latest: &Analysis) -> Record {
        let latest_hash = audit::fingerprint(&latest.document);
        // After typing during the run, its gates speak of two texts, and no text may match them.
        let mixed = || xxh3_64([self.hash, latest_hash].map(u64::to_le_bytes).as_flattened());
        let mut statuses = [Status::NotJudged; 11];
        statuses
            .iter_mut()
            .zip(Gate::all())
            .for_each(|(it, gate)| *it = self.status_on(gate, latest));
        Record {
            statuses,
            lists_bait: latest.settings().records_gate_7,
            hash: if latest_hash == self.hash { self.hash } else { mixed() },
            model: self.judge.clone(),
            time: self.time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            violations: Gate::all().flat_map(|gate| self.violations(gate, latest)).collect(),
        }
    }

    fn violations(&self, gate: Gate, latest: &Analysis) -> Vec<Violation> {
        let brief = |text: &str, limit| plain::comment(&plain::shortened(text, limit));
        if gate.is_judged() {
            let violation = |(pin, fault): &(Pin, Fault)| Violation {
                rule: fault.rule.as_str().to_owned(),
                text: if fault.is_quoted { brief(pin.text(), 60) } else { String::new() },
                why: brief(&fault.reason, 160),
                accepted: self.finding(gate, pin, fault, latest).is_some_and(|it| it.1),
            };
            return self.faults(gate).iter().take(MOST_LISTED).map(violation).collect();
        }
        let violation = |(finding, accepted): (&Finding, bool)| {
            let rule = finding.rules().find(|rule| rule.gate() == Some(gate));
            let is_on_fence = finding.span == latest.document.anchor() && gate == Gate::Pillar;
            let text = if is_on_fence { "" } else { &latest.document.text[finding.span] };
            let rule = rule.unwrap_or(&finding.rule).id.clone();
            Violation { rule, text: plain::shortened(text, 60), why: String::new(), accepted }
        };
        latest.violations(gate).take(MOST_LISTED).map(violation).collect()
    }
}
