//! The audit that a full run leaves in a script's frontmatter: its format, how it is written, and
//! whether it still holds. All of it is pure.

mod hash;
mod keys;
mod own_text;
mod record;
mod splice;
mod status;
#[cfg(test)]
mod tests;

pub use hash::fingerprint;
pub use record::{Record, Version, Violation};
pub use splice::{BeatComment, splice};
pub use status::{GateResult, Status};

use crate::document::{Document, Kind};
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{Span, plain};

pub const RESULTS_KEY: &str = "voice_safety";
pub const RUN_KEY: &str = "voice_safety_run";

/// What the stored audit says about the text as it is now.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Missing,
    Stale,
    /// It has results but no record of its run, so nothing shows which text it is about.
    Elsewhere,
    Current(Record),
}

impl State {
    pub fn of(document: &Document) -> State {
        match Record::read(document) {
            Some(record) if record.is_current(document) => State::Current(record),
            _ if document.value(RUN_KEY).is_some() => State::Stale,
            _ if Gate::all().any(|gate| stored_value(document, gate).is_some()) => State::Elsewhere,
            _ => State::Missing,
        }
    }

    /// `missing`, `stale`, `elsewhere`, `failed`, `incomplete` (nothing failed, but a gate is not judged) or
    /// `passed`.
    pub fn name(&self) -> &'static str {
        match self {
            State::Missing => "missing",
            State::Stale => "stale",
            State::Elsewhere => "elsewhere",
            State::Current(it)
                if Gate::all().any(|gate| it.result(gate).shown == Status::Failed) =>
            {
                "failed"
            }
            State::Current(it) if !it.gates_with(Status::NotJudged).is_empty() => "incomplete",
            State::Current(_) => "passed",
        }
    }

    /// A few words for a code lens or a status bar.
    pub fn summary(&self) -> String {
        match self {
            State::Missing => "no audit yet".to_owned(),
            State::Stale => "audit is stale".to_owned(),
            State::Elsewhere => "audit recorded elsewhere, may be out of date".to_owned(),
            State::Current(record) => Gate::summary(|gate| record.result(gate)),
        }
    }
}

/// `audit/stale`, if the script has an audit of some other text.
pub fn stale(document: &Document) -> Option<Finding> {
    let key = document.frontmatter.as_ref()?.entry(RUN_KEY)?.key_span;
    let found = match record::read_hash(document) {
        Some((version, hash)) if hash == version.fingerprint(document) => return None,
        Some(_) => "The text has changed since this audit.",
        None => "This audit is damaged, or comes from another version of voicegate.",
    };
    Some(Finding::new(RuleId::AUDIT_STALE, key_span(document).unwrap_or(key), found))
}

/// Why the document's audit does not satisfy `check --require-audit`, if it does not.
pub fn required(document: &Document) -> Option<Finding> {
    if document.kind != Kind::Script {
        return None;
    }
    let (rule, found) = match State::of(document) {
        State::Missing => (RuleId::AUDIT_MISSING, "This script has no audit.".to_owned()),
        State::Stale => (RuleId::AUDIT_STALE, "This audit does not match the text.".to_owned()),
        State::Elsewhere => (
            RuleId::AUDIT_MISSING,
            "This audit was recorded elsewhere, and there is no way to tell whether it is current."
                .to_owned(),
        ),
        State::Current(record) => match record.gates_with(Status::NotJudged).as_slice() {
            [] => return None,
            gates => (
                RuleId::AUDIT_NOT_JUDGED,
                format!("The audit has no result for {}.", Gate::list(gates)),
            ),
        },
    };
    let span = key_span(document).unwrap_or_else(|| document.anchor());
    Some(Finding { severity: Severity::Error, ..Finding::new(rule, span, &found) })
}

/// The gate whose audit key or value is at `offset`, and the span of that key.
pub fn gate_at(document: &Document, offset: usize) -> Option<(Gate, Span)> {
    let mut entries = document.value(RESULTS_KEY)?.entries().iter();
    let at = Span::at(offset);
    let entry = entries.find(|entry| entry.key_span.touches(at) || entry.node.span.touches(at))?;
    Some((Gate::of_key(&entry.key)?, entry.key_span))
}

/// In markdown, what the stored audit says of one gate. It serves when no run is at hand.
pub fn explain(document: &Document, gate: Gate) -> String {
    let Some(record) = Record::read(document) else {
        return match stored_value(document, gate) {
            Some(value) => format!(
                "**{gate}**: {}, as recorded elsewhere. There is no way to tell whether that is current.\n",
                gate.status(Some(value)).label()
            ),
            None => format!("**{gate}**: no run is recorded.\n"),
        };
    };
    let staleness =
        if record.is_current(document) { "" } else { " for an earlier version of the text" };
    let mut text = format!("**{gate}**: {}{staleness}.\n", record.result(gate));
    for Violation { rule, text: passage, why, accepted } in record.violations_of(gate) {
        let passage = if passage.is_empty() { String::new() } else { format!(" “{passage}”") };
        let accepted = if *accepted { " (accepted)" } else { "" };
        text += &format!("\n- {}", plain::markdown(&format!("{rule}{passage}{accepted} {why}")));
    }
    text
}

fn stored_value(document: &Document, gate: Gate) -> Option<&str> {
    document.value(RESULTS_KEY)?.get(gate.key())?.text()
}

fn key_span(document: &Document) -> Option<Span> {
    Some(document.frontmatter.as_ref()?.entry(RESULTS_KEY)?.key_span)
}
