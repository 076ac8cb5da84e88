//! The eleven gates, and the question of facts, which is judged as they are.

use std::fmt;

use serde::{Serialize, Serializer};

use super::RuleId;
use crate::text::plain;

/// In the order of their numbers, from 0. JSON has the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gate {
    Depth,
    BannedWords,
    Quotes,
    TwoBeat,
    Close,
    Pillar,
    Tools,
    Bait,
    Stake,
    StockPatterns,
    Style,
    /// It has no number for the writer, and no key in `voice_safety`.
    Facts,
}

impl Gate {
    pub const JUDGED: [Gate; 7] = [
        Gate::Depth,
        Gate::TwoBeat,
        Gate::Tools,
        Gate::Bait,
        Gate::Stake,
        Gate::Style,
        Gate::Facts,
    ];
    pub const COUNT: usize = 12;

    pub fn all() -> impl Iterator<Item = Gate> {
        use Gate::*;
        [
            Depth,
            BannedWords,
            Quotes,
            TwoBeat,
            Close,
            Pillar,
            Tools,
            Bait,
            Stake,
            StockPatterns,
            Style,
            Facts,
        ]
        .into_iter()
    }

    pub fn numbered(number: u8) -> Option<Gate> {
        Gate::all().nth(number.into())
    }

    /// The gate of a rule id such as `gate7/bait`, or of a bare family such as `gate7`.
    pub fn of_rule(id: &str) -> Option<Gate> {
        if id == RuleId::AUDIT_CONTRADICTION.as_str() {
            return Some(Gate::Facts);
        }
        let number = id.strip_prefix("gate")?.split('/').next()?.parse().ok()?;
        Gate::numbered(number).filter(|&gate| gate != Gate::Facts)
    }

    /// The name of its question and, for a numbered gate, of its family of rules.
    pub fn job(self) -> String {
        if self == Gate::Facts { "facts".to_owned() } else { format!("gate{}", self.number()) }
    }

    pub fn number(self) -> u8 {
        self as u8
    }

    pub fn title(self) -> &'static str {
        match self {
            Gate::Depth => "depth of thought",
            Gate::BannedWords => "banned words",
            Gate::Quotes => "verbatim quotes",
            Gate::TwoBeat => "two-beat",
            Gate::Close => "promise close",
            Gate::Pillar => "pillar declared",
            Gate::Tools => "tools named",
            Gate::Bait => "bait",
            Gate::Stake => "own stake",
            Gate::StockPatterns => "stock patterns",
            Gate::Style => "smoothed-over style",
            Gate::Facts => "your own facts",
        }
    }

    pub fn is_judged(self) -> bool {
        Gate::JUDGED.contains(&self)
    }

    /// "Gate 3 (two-beat)" or "Gates 3 (two-beat) and 7 (bait)".
    pub fn list(gates: &[Gate]) -> String {
        let named = |gate: &Gate| format!("{} ({})", gate.number(), gate.title());
        let numbered = gates.iter().filter(|&&gate| gate != Gate::Facts);
        let mut names: Vec<String> = numbered.map(named).collect();
        let noun = if names.len() == 1 { "Gate" } else { "Gates" };
        if let Some(first) = names.first_mut() {
            *first = format!("{noun} {first}");
        }
        names.extend(gates.contains(&Gate::Facts).then(|| Gate::Facts.to_string()));
        if names.is_empty() { "no gates".to_owned() } else { plain::listed(&names) }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gate::Facts => formatter.write_str("Your own facts"),
            _ => write!(formatter, "Gate {} ({})", self.number(), self.title()),
        }
    }
}

impl Serialize for Gate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}
