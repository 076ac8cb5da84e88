//! What the audit that a script stores is worth for the script as it is now.

use super::{Analysis, Objection, Standing, Verdicts};
use crate::audit::{self, Change, RUN_KEY, Record, Seal, Status, Violation};
use crate::document::Kind;
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AuditState {
    Missing,
    Stale(Change),
    /// It has results but no record of its run, so nothing shows which text it is about.
    Elsewhere,
    Current,
}

impl Analysis {
    /// What has changed since `seal` was made, if anything has.
    pub fn change_since(&self, seal: Seal) -> Option<Change> {
        seal.change(&self.document, || self.fingerprint())
    }

    /// Adds the errors of `check --require-audit`, which no comment or config silences.
    pub fn require_audit(&mut self) {
        if self.document.kind != Kind::Script {
            return;
        }
        let standing = Standing::of(self);
        for finding in &mut self.findings {
            if finding.is_doubt() {
                finding.severity = Severity::Error;
            }
        }
        let (rule, found) = match standing.audit {
            AuditState::Missing => (RuleId::AUDIT_MISSING, "This script has no audit.".to_owned()),
            AuditState::Stale(change) => (RuleId::AUDIT_STALE, change.sentence().to_owned()),
            AuditState::Elsewhere => (
                RuleId::AUDIT_MISSING,
                "This audit was recorded elsewhere, and there is no way to tell whether it is \
                 current."
                    .to_owned(),
            ),
            AuditState::Current if standing.is_complete() || !standing.doubts.is_empty() => return,
            AuditState::Current => {
                let gates = Gate::list(&standing.gates_with(Status::NotJudged));
                (RuleId::AUDIT_NOT_JUDGED, format!("The audit has no result for {gates}."))
            }
        };
        let error = Finding::new(rule, audit::place(&self.document), &found);
        self.findings.retain(|finding| !finding.rule.is(rule));
        self.insert(Finding { severity: Severity::Error, ..error });
    }

    /// In markdown, what the stored audit says of one gate. It serves when no run is at hand.
    pub fn explain_audit(&self, gate: Gate) -> String {
        let Some(record) = Record::read(&self.document) else {
            return match audit::stored_status(&self.document, gate) {
                Some(status) => format!(
                    "**{gate}**: {}, as recorded elsewhere. There is no way to tell whether that \
                     is current.\n",
                    status.label()
                ),
                None => format!("**{gate}**: no run is recorded.\n"),
            };
        };
        let standing = Standing::of(self);
        let mut text = match standing.audit {
            AuditState::Current => format!("**{gate}**: {}", standing.gate(gate)),
            _ => format!("**{gate}**: {} in an audit that is stale", record.status(gate).label()),
        };
        if let Some(judged_by) = standing.judged_by().filter(|_| gate.is_judged()) {
            text += &format!(", {}", plain::markdown(&judged_by));
        }
        text += ".\n";
        for Violation { rule, text: passage, why, accepted } in record.violations_of(gate) {
            let passage =
                if passage.is_empty() { String::new() } else { format!(" “{passage}”") };
            let accepted = if *accepted { " (accepted)" } else { "" };
            text +=
                &format!("\n- {}", plain::markdown(&format!("{rule}{passage}{accepted} {why}")));
        }
        text
    }

    /// `audit/stale`, if the script has an audit that no longer holds.
    pub(super) fn stale_audit(&self) -> Option<Finding> {
        if self.document.kind != Kind::Script {
            return None;
        }
        self.document.value(RUN_KEY)?;
        let change = match Seal::read(&self.document) {
            Some(seal) => self.change_since(seal)?,
            None => Change::Format,
        };
        Some(Finding::new(RuleId::AUDIT_STALE, audit::place(&self.document), change.sentence()))
    }

    pub(super) fn stored_verdicts(&self) -> (AuditState, Verdicts) {
        let document = &self.document;
        let Some(record) = Record::read(document) else {
            let has_results = Gate::in_audit_order()
                .into_iter()
                .any(|it| audit::stored_status(document, it).is_some());
            let state = match document.value(RUN_KEY) {
                Some(_) => AuditState::Stale(Change::Format),
                None if has_results => AuditState::Elsewhere,
                None => AuditState::Missing,
            };
            return (state, Verdicts::default());
        };
        if let Some(change) = self.change_since(record.seal) {
            return (AuditState::Stale(change), Verdicts::default());
        }
        let verdict = |gate: Gate| {
            let violations = record.violations_of(gate).filter(|_| gate.is_judged());
            let objections = violations.map(|it| self.stored_objection(&record, gate, it));
            // One that cannot be read leaves the gate as it is recorded.
            let objections: Option<Vec<Objection>> = objections.collect();
            (gate, (record.status(gate), objections.unwrap_or_default()))
        };
        let gates = Gate::all().map(verdict).collect();
        (AuditState::Current, Verdicts { judge: record.model.clone(), gates })
    }

    fn stored_objection(&self, record: &Record, gate: Gate, it: &Violation) -> Option<Objection> {
        let span = it.passage(&self.document).unwrap_or_else(|| self.document.anchor());
        let finding = Finding::with_message(RuleId::named(&it.rule)?, span, &plain::line(&it.why));
        let mut objection = self.judged_objection(finding, record.status(gate) == Status::Warned);
        // An older audit stays current when a silence is lifted, so its word is not taken for it.
        if matches!(record.seal, Seal::Version3(_)) {
            objection.is_accepted = it.accepted;
        }
        Some(objection)
    }
}
