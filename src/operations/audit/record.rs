//! Turns a run into the audit that the script stores.

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::Outcome;
use super::outcome::Note;
use crate::analysis::{Analysis, GateStanding, Objection};
use crate::audit::{self, BeatComment, Fingerprint, RESULTS_KEY, Record, Seal, Status, Violation};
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
        let shown = self.objections(Gate::Bait, latest).into_iter().filter(|it| !it.is_accepted);
        let comments: Vec<BeatComment> =
            shown.map(|it| BeatComment { at: it.finding.span.start, says: it.says }).collect();
        let comments = self.has_judged(Gate::Bait).then_some(&comments[..]);
        audit::splice(document, latest.parse_options(), &record, comments)
            .context("The audit was not written")
    }

    /// The gates that this run did not judge, and that keep their verdict on the same text.
    pub(super) fn kept_gates(&self, latest: &Analysis) -> Vec<Gate> {
        let current = self.current_record(latest);
        let keeps_pass = |gate: Gate| {
            self.status(gate) == Status::NotJudged
                && latest.why_unchecked(gate).is_none()
                && current
                    .as_ref()
                    .is_some_and(|it| matches!(it.status(gate), Status::Passed | Status::Skipped))
        };
        Gate::JUDGED.into_iter().filter(|&it| self.keeps_failure(it) || keeps_pass(it)).collect()
    }

    /// The stored audit, if it and this run are both about the script as it is.
    fn current_record(&self, latest: &Analysis) -> Option<Record> {
        let stored = Record::read(&latest.document)?;
        (self.is_current(latest) && latest.change_since(stored.seal).is_none()).then_some(stored)
    }

    fn record(&self, latest: &Analysis) -> Record {
        let bait_key = latest.document.value(RESULTS_KEY).and_then(|it| it.get(Gate::Bait.key()));
        let kept_gates = self.kept_gates(latest);
        let stored = self.current_record(latest).filter(|_| !kept_gates.is_empty());
        let keeps_pass = kept_gates.iter().any(|&gate| !self.keeps_failure(gate));
        let is_all_kept = !Gate::JUDGED.into_iter().any(|gate| self.has_judged(gate));
        let mut record = Record {
            seal: match &stored {
                // A pass is never made to cover more than the audit that it comes from did.
                Some(stored) if keeps_pass || is_all_kept => stored.seal,
                _ => self.seal_for(latest),
            },
            statuses: [Status::NotJudged; Gate::COUNT],
            lists_bait: latest.settings().records_gate_7 || bait_key.is_some(),
            reflection: self.reflection.clone(),
            model: self.judges(!kept_gates.is_empty()),
            time: self.time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            violations: Vec::new(),
        };
        if !matches!(record.seal, Seal::Version3(_)) {
            record.reflection = audit::Trace::None;
        }
        for (status, standing) in record.statuses.iter_mut().zip(self.standing(latest).gates) {
            let gate = standing.gate;
            let mut violations;
            (*status, violations) = match stored.as_ref().filter(|_| kept_gates.contains(&gate)) {
                Some(it) => (it.status(gate), it.violations_of(gate).cloned().collect()),
                None => (standing.recorded, self.violations(standing, latest)),
            };
            // A gate reads as passed if all that is listed is accepted, so the rest comes first.
            violations.sort_by_key(|violation| violation.accepted);
            record.violations.extend(violations.into_iter().take(MOST_LISTED));
        }
        record
    }

    /// What is silenced is taken from `latest`, as the marks of what is accepted are.
    fn seal_for(&self, latest: &Analysis) -> Seal {
        let Seal::Version3(judged) = self.seal else { return self.seal };
        let now = latest.fingerprint();
        // After typing during the run, its gates speak of two texts, and no text may match them.
        let mixed = xxh3_64([judged.speech, now.speech].map(u64::to_le_bytes).as_flattened());
        let speech = if now.speech == judged.speech { now.speech } else { mixed };
        Seal::Version3(Fingerprint { speech, silenced: now.silenced, ..judged })
    }

    fn violations(&self, standing: GateStanding, latest: &Analysis) -> Vec<Violation> {
        let gate = standing.gate;
        let brief = |text: &str, limit| plain::comment(&plain::shortened(text, limit));
        let of_note = |note: &Note| {
            let placed = self.placed(gate, note, latest);
            // An earlier run's note goes when its passage does.
            (placed.is_some() || standing.recorded != Status::NotJudged).then(|| Violation {
                rule: note.rule.clone(),
                text: if note.is_quoted { brief(note.pin.text(), 60) } else { String::new() },
                why: brief(&note.reason, 160),
                accepted: placed.is_some_and(|it| it.is_accepted),
            })
        };
        let of_objection = |Objection { finding, is_accepted, .. }: &Objection| {
            let rule = finding.rules().find(|rule| rule.gate() == Some(gate));
            let is_on_fence = finding.span == latest.document.anchor() && gate == Gate::Pillar;
            let text = if is_on_fence { "" } else { &latest.document.text[finding.span] };
            Violation {
                rule: rule.unwrap_or(&finding.rule).id.clone(),
                text: plain::shortened(text, 60),
                why: String::new(),
                accepted: *is_accepted,
            }
        };
        match self.judgement(gate) {
            Some(judgement) => judgement.notes.iter().filter_map(of_note).collect(),
            None if gate.is_judged() => Vec::new(),
            None => standing.objections.iter().map(of_objection).collect(),
        }
    }
}
