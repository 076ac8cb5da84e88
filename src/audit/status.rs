//! How the frontmatter spells the gates' results.

use schemars::JsonSchema;
use serde::Serialize;

use crate::rules::Gate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    /// It failed, but only warns: Gate 10, and Gate 8 in advisory mode.
    Warned,
    Failed,
    /// Its condition does not hold for this script.
    Skipped,
    NotJudged,
}

impl Gate {
    /// In the order of the audit's keys. Gate 7 is last, as its key is optional.
    pub fn in_audit_order() -> [Gate; 11] {
        use Gate::*;
        [
            Depth,
            BannedWords,
            Quotes,
            Close,
            TwoBeat,
            Pillar,
            Tools,
            Stake,
            StockPatterns,
            Style,
            Bait,
        ]
    }

    pub fn of_key(key: &str) -> Option<Gate> {
        Gate::in_audit_order().into_iter().find(|gate| gate.key() == key)
    }

    pub fn key(self) -> &'static str {
        match self {
            Gate::Depth => "cognitive_depth",
            Gate::BannedWords => "banned_vocab_check",
            Gate::Quotes => "verbatim_quotes_unchanged",
            Gate::TwoBeat => "two_beat_present",
            Gate::Close => "ends_on_promise",
            Gate::Pillar => "pillar_declared",
            Gate::Tools => "tools_named_when_pillar_7",
            Gate::Bait => "anti_brain_rot_check",
            Gate::Stake => "credibility_skin_in_game",
            Gate::StockPatterns => "anti_patterns_l1_blocking",
            Gate::Style => "anti_patterns_l2_warning",
            Gate::Facts => "facts",
        }
    }

    /// The YAML value that records `status`.
    pub(super) fn value(self, status: Status) -> &'static str {
        let counts_violations =
            matches!(self, Gate::BannedWords | Gate::Bait | Gate::StockPatterns | Gate::Style);
        match status {
            Status::Passed if counts_violations => "clean",
            Status::Failed | Status::Warned if counts_violations => "violations",
            Status::Passed => "true",
            Status::Failed => "false",
            Status::Warned => "\"advisory-warn\"",
            Status::Skipped => "\"n/a\"",
            Status::NotJudged => "null",
        }
    }

    /// The reverse of [`Gate::value`]. What this gate cannot have counts as not judged.
    pub(super) fn status(self, value: Option<&str>) -> Status {
        let possible: &[Status] = match self {
            Gate::Style => &[Status::Passed, Status::Warned],
            Gate::Tools | Gate::Facts => &[Status::Passed, Status::Failed, Status::Skipped],
            Gate::Stake => &[Status::Passed, Status::Failed, Status::Skipped, Status::Warned],
            _ => &[Status::Passed, Status::Failed],
        };
        let is_spelled = |&status: &Status| Some(self.value(status).trim_matches('"')) == value;
        possible.iter().copied().find(is_spelled).unwrap_or(Status::NotJudged)
    }
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Warned => "warning",
            Status::Failed => "failed",
            Status::Skipped => "does not apply",
            Status::NotJudged => "not judged",
        }
    }
}
