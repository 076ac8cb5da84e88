//! Where the document in an editor stands, in a word and in a line.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::{Analysis, AuditState, Standing, Verdict};
use crate::audit::is_drafter;
use crate::document::Kind;
use crate::rules::{Finding, Severity};
use crate::settings::ConfigError;
use crate::text::count;
use crate::voice::{Likeness, VoiceMatch};

#[derive(Serialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DraftStatus {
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
    /// Whose verdicts the audit holds, while it is current.
    pub judge: Option<String>,
    pub voice: Option<Likeness>,
    /// Why the config or the profile cannot be read.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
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

impl State {
    fn of(standing: &Standing) -> State {
        match (standing.verdict(), standing.audit) {
            (Verdict::Passed, _) => State::Passed,
            (Verdict::Failed, _) => State::Failed,
            (Verdict::Incomplete, AuditState::Current) => State::Unjudged,
            (Verdict::Incomplete, AuditState::Stale(_)) => State::Stale,
            (Verdict::Incomplete, AuditState::Missing | AuditState::Elsewhere) => State::Unaudited,
        }
    }
}

impl DraftStatus {
    pub fn of(analysis: &Analysis, now: &Circumstances) -> DraftStatus {
        let [errors, warnings] = [Severity::Error, Severity::Warning]
            .map(|severity| now.findings.iter().filter(|it| it.severity == severity).count());
        let kind = analysis.document.kind;
        let standing = (kind == Kind::Script).then(|| Standing::of(analysis));
        let state = match &standing {
            _ if now.is_being_judged => State::Running,
            _ if errors > 0 || now.fault.is_some() => State::Failed,
            None => State::Passed,
            Some(standing) => State::of(standing),
        };
        let is_current = |it: &&Standing| it.audit == AuditState::Current;
        let accepted = standing.iter().filter(is_current).map(Standing::accepted).sum();
        let judge = standing.as_ref().and_then(|it| it.judge.clone());
        let counts = [(errors, "error"), (warnings, "warning")].into_iter().filter(|it| it.0 > 0);
        let parts: Vec<String> = counts
            .map(|it| count(it.0, it.1))
            .chain(standing.as_ref().map(Standing::summary_with_judge))
            .collect();
        let fault = now.fault.map(ConfigError::to_string);
        let summary = match &fault {
            Some(fault) => fault.clone(),
            None if parts.is_empty() => "nothing found".to_owned(),
            None => parts.join(", "),
        };
        let voice = now.voice_match.map(|it| it.verdict);
        let label = String::new();
        let status = DraftStatus {
            kind,
            state,
            label,
            summary,
            errors,
            warnings,
            accepted,
            judge,
            voice,
            fault,
        };
        DraftStatus { label: status.in_few_words(), ..status }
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
        if self.judge.as_deref().is_some_and(is_drafter) {
            parts.push("by its own drafter".to_owned());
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
