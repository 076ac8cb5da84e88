//! Where one document stands, in a word and in a line.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::audit::{self, GateResult, Record, Status};
use crate::document::Kind;
use crate::rules::{Finding, Gate, Severity};
use crate::settings::ConfigError;
use crate::text::count;
use crate::voice::{Likeness, VoiceMatch};

#[derive(Serialize, JsonSchema)]
pub struct Standing {
    pub kind: Kind,
    pub state: State,
    /// A few words for a status bar.
    pub label: String,
    /// The counts and the audit, in one line.
    pub summary: String,
    pub errors: usize,
    pub warnings: usize,
    /// Hits of a gate that the writer has chosen to ignore.
    pub accepted: usize,
    pub voice: Option<Likeness>,
    /// Why the config or the profile cannot be read.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    Failed,
    Unjudged,
    Stale,
    Unaudited,
    Passed,
}

/// What an editor knows of a document beyond its analysis.
pub struct Circumstances<'a> {
    /// The analysis's findings and the judge's notes.
    pub findings: &'a [&'a Finding],
    pub voice_match: Option<&'a VoiceMatch>,
    pub fault: Option<&'a ConfigError>,
    pub is_being_judged: bool,
}

impl Standing {
    pub fn of(analysis: &Analysis, now: &Circumstances) -> Standing {
        let [errors, warnings] = [Severity::Error, Severity::Warning]
            .map(|severity| now.findings.iter().filter(|it| it.severity == severity).count());
        let kind = analysis.document.kind;
        let audit = (kind == Kind::Script).then(|| audit::State::of(&analysis.document));
        let state = match &audit {
            _ if now.is_being_judged => State::Running,
            _ if errors > 0 || now.fault.is_some() => State::Failed,
            None => State::Passed,
            Some(audit::State::Current(record)) => state_of(record),
            Some(audit::State::Stale) => State::Stale,
            Some(audit::State::Missing | audit::State::Elsewhere) => State::Unaudited,
        };
        let accepted = match &audit {
            Some(audit::State::Current(it)) => {
                Gate::all().map(|gate| it.result(gate).accepted).sum()
            }
            _ => 0,
        };
        let counts = [(errors, "error"), (warnings, "warning")].into_iter().filter(|it| it.0 > 0);
        let parts: Vec<String> = counts
            .map(|it| count(it.0, it.1))
            .chain(audit.map(|_| audit_summary(analysis)))
            .collect();
        let fault = now.fault.map(ConfigError::to_string);
        let summary = match &fault {
            Some(fault) => fault.clone(),
            None if parts.is_empty() => "nothing found".to_owned(),
            None => parts.join(", "),
        };
        let voice = now.voice_match.map(|it| it.verdict);
        let label = String::new();
        let standing =
            Standing { kind, state, label, summary, errors, warnings, accepted, voice, fault };
        Standing { label: standing.in_few_words(), ..standing }
    }

    fn in_few_words(&self) -> String {
        match self.state {
            State::Running => "judging".to_owned(),
            State::Failed if self.fault.is_some() => "the settings cannot be read".to_owned(),
            State::Failed if self.errors > 0 => format!("{} to fix", self.errors),
            State::Failed => "a gate failed".to_owned(),
            State::Unjudged => "not fully judged".to_owned(),
            State::Stale => "edited since the full run".to_owned(),
            State::Unaudited => "ready for a full run".to_owned(),
            State::Passed => self.remarks_on_a_pass(),
        }
    }

    /// Only a script has gates to pass.
    fn remarks_on_a_pass(&self) -> String {
        let mut parts = Vec::new();
        if self.kind == Kind::Script {
            parts.push("passed".to_owned());
        }
        if self.accepted > 0 {
            parts.push(format!("{} accepted", self.accepted));
        }
        if self.warnings > 0 {
            parts.push(format!("{} to look at", self.warnings));
        }
        if self.voice == Some(Likeness::Unlike) {
            parts.push("sounds unlike you".to_owned());
        }
        if parts.is_empty() { "nothing found".to_owned() } else { parts.join(", ") }
    }
}

/// A few words on a script's stored audit. A word that was banned after the run leaves the audit
/// current, and must not leave it passed.
pub fn audit_summary(analysis: &Analysis) -> String {
    let state = audit::State::of(&analysis.document);
    let audit::State::Current(record) = &state else { return state.summary() };
    Gate::summary(|gate| {
        let mut hits = analysis.violations(gate);
        if !gate.is_judged()
            && hits.any(|(it, accepted)| !accepted && it.severity == Severity::Error)
        {
            GateResult { shown: Status::Failed, accepted: 0 }
        } else {
            record.result(gate)
        }
    })
}

fn state_of(record: &Record) -> State {
    if Gate::all().any(|gate| record.result(gate).shown == Status::Failed) {
        State::Failed
    } else if record.gates_with(Status::NotJudged).is_empty() {
        State::Passed
    } else {
        State::Unjudged
    }
}
