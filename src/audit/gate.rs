//! The eleven gates, and how the frontmatter spells their results.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gate(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

/// Each gate's audit key and title, by its number.
const NAMES: [(&str, &str); 11] = [
    ("cognitive_depth", "depth of thought"),
    ("banned_vocab_check", "banned words"),
    ("verbatim_quotes_unchanged", "verbatim quotes"),
    ("two_beat_present", "two-beat"),
    ("ends_on_promise", "promise close"),
    ("pillar_declared", "pillar declared"),
    ("tools_named_when_pillar_7", "tools named"),
    ("anti_brain_rot_check", "no bait"),
    ("credibility_skin_in_game", "own stake"),
    ("anti_patterns_l1_blocking", "stock patterns"),
    ("anti_patterns_l2_warning", "smoothed-over style"),
];

impl Gate {
    pub const DEPTH: Gate = Gate(0);
    pub const TWO_BEAT: Gate = Gate(3);
    pub const TOOLS: Gate = Gate(6);
    pub const BAIT: Gate = Gate(7);
    pub const STAKE: Gate = Gate(8);
    pub const STYLE: Gate = Gate(10);
    pub const JUDGED: [Gate; 6] =
        [Gate::DEPTH, Gate::TWO_BEAT, Gate::TOOLS, Gate::BAIT, Gate::STAKE, Gate::STYLE];

    pub fn all() -> impl Iterator<Item = Gate> {
        (0..NAMES.len() as u8).map(Gate)
    }

    /// In the order of the audit's keys. Gate 7 is last, as its key is optional.
    pub fn in_audit_order() -> [Gate; 11] {
        [0, 1, 2, 4, 3, 5, 6, 8, 9, 10, 7].map(Gate)
    }

    /// The gate of a rule id such as `gate7/bait`, or of a bare family such as `gate7`.
    pub fn of_rule(id: &str) -> Option<Gate> {
        let number: u8 = id.split('/').next()?.strip_prefix("gate")?.parse().ok()?;
        Gate::all().find(|gate| gate.0 == number)
    }

    pub fn of_key(key: &str) -> Option<Gate> {
        Gate::all().find(|gate| gate.key() == key)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    pub fn key(self) -> &'static str {
        NAMES[usize::from(self.0)].0
    }

    pub fn title(self) -> &'static str {
        NAMES[usize::from(self.0)].1
    }

    pub fn is_judged(self) -> bool {
        Gate::JUDGED.contains(&self)
    }

    /// "Gate 3" or "Gates 3, 7 and 10".
    pub fn list(gates: &[Gate]) -> String {
        let numbers: Vec<String> = gates.iter().map(|gate| gate.0.to_string()).collect();
        match numbers.split_last() {
            None => "no gates".to_owned(),
            Some((only, [])) => format!("Gate {only}"),
            Some((last, rest)) => format!("Gates {} and {last}", rest.join(", ")),
        }
    }

    /// "Gate 1 failed; Gates 3 and 7 not judged", or "all gates passed".
    pub fn summary(status_of: impl Fn(Gate) -> Status) -> String {
        let remarkable = [
            (Status::Failed, "failed"),
            (Status::NotJudged, "not judged"),
            (Status::Warned, "passed with a warning"),
        ];
        let part = |(status, verb): (Status, &str)| {
            let gates: Vec<Gate> = Gate::all().filter(|&gate| status_of(gate) == status).collect();
            (!gates.is_empty()).then(|| format!("{} {verb}", Gate::list(&gates)))
        };
        let parts: Vec<String> = remarkable.into_iter().filter_map(part).collect();
        if parts.is_empty() { "all gates passed".to_owned() } else { parts.join("; ") }
    }

    /// The YAML value that records `status`.
    pub(super) fn value(self, status: Status) -> &'static str {
        let counts_violations = matches!(self.0, 1 | 7 | 9 | 10);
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
            Gate::STYLE => &[Status::Passed, Status::Warned],
            Gate::TOOLS => &[Status::Passed, Status::Failed, Status::Skipped],
            Gate::STAKE => &[Status::Passed, Status::Failed, Status::Skipped, Status::Warned],
            _ => &[Status::Passed, Status::Failed],
        };
        let is_spelled = |&status: &Status| Some(self.value(status).trim_matches('"')) == value;
        possible.iter().copied().find(is_spelled).unwrap_or(Status::NotJudged)
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Gate {} ({})", self.0, self.title())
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
