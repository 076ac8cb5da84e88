//! Turns a run into the audit that the script stores.

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::Outcome;
use super::outcome::{Hit, Objection};
use crate::analysis::Analysis;
use crate::audit::{self, BeatComment, RESULTS_KEY, Record, Status, Version, Violation};
use crate::document::Kind;
use crate::rules::Gate;
use crate::text::{Edit, plain};

/// The audit lists this many violations of a gate. It is a summary, and `check` has them all.
const MOST_LISTED: usize = 10;

impl Outcome {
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
        let shown = self.hits(Gate::Bait, latest).into_iter().filter(|hit| !hit.is_accepted);
        let comments: Vec<BeatComment> =
            shown.map(|hit| BeatComment { at: hit.finding.span.start, says: hit.says }).collect();
        let comments = (!self.kept_gates(latest).contains(&Gate::Bait)).then_some(&comments[..]);
        audit::splice(document, latest.parse_options(), &record, comments)
            .context("The audit was not written")
    }

    /// The gates that this run could not judge, and that keep their verdict on the same text.
    pub(super) fn kept_gates(&self, latest: &Analysis) -> Vec<Gate> {
        let Some(stored) = Record::read(&latest.document) else { return Vec::new() };
        if !stored.is_current(&latest.document) || !self.is_current(&latest.document) {
            return Vec::new();
        }
        let is_kept = |&gate: &Gate| {
            self.status(gate) == Status::NotJudged
                && !latest.is_unchecked(gate)
                && !matches!(stored.status(gate), Status::NotJudged | Status::Skipped)
        };
        Gate::JUDGED.into_iter().filter(is_kept).collect()
    }

    fn record(&self, latest: &Analysis) -> Record {
        let document = &latest.document;
        let latest_hash = audit::fingerprint(document);
        // After typing during the run, its gates speak of two texts, and no text may match them.
        let mixed = || xxh3_64([self.hash, latest_hash].map(u64::to_le_bytes).as_flattened());
        let has_bait_key =
            document.value(RESULTS_KEY).and_then(|it| it.get(Gate::Bait.key())).is_some();
        let kept_gates = self.kept_gates(latest);
        let stored = Record::read(document).filter(|_| !kept_gates.is_empty());
        let mut record = Record {
            version: Version::Two,
            statuses: [Status::NotJudged; 11],
            lists_bait: latest.settings().records_gate_7 || has_bait_key,
            hash: if latest_hash == self.hash { self.hash } else { mixed() },
            model: self.judges(stored.as_ref()),
            time: self.time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            violations: Vec::new(),
        };
        for (status, gate) in record.statuses.iter_mut().zip(Gate::all()) {
            let mut violations = match stored.as_ref().filter(|_| kept_gates.contains(&gate)) {
                Some(stored) => {
                    *status = stored.status(gate);
                    stored.violations_of(gate).cloned().collect()
                }
                None => {
                    *status = self.status_on(gate, latest);
                    self.violations(gate, latest)
                }
            };
            // A gate reads as passed if all that is listed is accepted, so the rest comes first.
            violations.sort_by_key(|violation| violation.accepted);
            record.violations.extend(violations.into_iter().take(MOST_LISTED));
        }
        record
    }

    /// Everyone whose verdicts the audit holds, if some are kept from the `earlier` one.
    fn judges(&self, earlier: Option<&Record>) -> Option<String> {
        const BETWEEN: &str = " + ";
        let Some(earlier) = earlier.and_then(|it| it.model.as_deref()) else {
            return self.judge.clone();
        };
        let has_answered =
            |gate: Gate| !matches!(self.status(gate), Status::NotJudged | Status::Skipped);
        let mut judges: Vec<&str> = earlier.split(BETWEEN).collect();
        if let Some(judge) = self.judge.as_deref()
            && !judges.contains(&judge)
            && Gate::JUDGED.into_iter().any(has_answered)
        {
            judges.push(judge);
        }
        Some(judges.join(BETWEEN))
    }

    fn violations(&self, gate: Gate, latest: &Analysis) -> Vec<Violation> {
        let brief = |text: &str, limit| plain::comment(&plain::shortened(text, limit));
        let of_objection = |objection: &Objection| Violation {
            rule: objection.rule.clone(),
            text: if objection.is_quoted { brief(objection.pin.text(), 60) } else { String::new() },
            why: brief(&objection.reason, 160),
            accepted: self.placed(gate, objection, latest).is_some_and(|hit| hit.is_accepted),
        };
        let of_hit = |Hit { finding, is_accepted, .. }: Hit| {
            let rule = finding.rules().find(|rule| rule.gate() == Some(gate));
            let is_on_fence = finding.span == latest.document.anchor() && gate == Gate::Pillar;
            let text = if is_on_fence { "" } else { &latest.document.text[finding.span] };
            Violation {
                rule: rule.unwrap_or(&finding.rule).id.clone(),
                text: plain::shortened(text, 60),
                why: String::new(),
                accepted: is_accepted,
            }
        };
        match self.status_on(gate, latest) {
            Status::NotJudged if gate.is_judged() => Vec::new(),
            _ if gate.is_judged() => self.objections(gate).iter().map(of_objection).collect(),
            _ => self.hits(gate, latest).into_iter().map(of_hit).collect(),
        }
    }
}
