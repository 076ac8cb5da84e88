//! The eleven gates.

use std::fmt;

use serde::{Serialize, Serializer};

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
}

impl Gate {
    pub const JUDGED: [Gate; 6] =
        [Gate::Depth, Gate::TwoBeat, Gate::Tools, Gate::Bait, Gate::Stake, Gate::Style];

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
        ]
        .into_iter()
    }

    pub fn numbered(number: u8) -> Option<Gate> {
        Gate::all().nth(number.into())
    }

    /// The gate of a rule id such as `gate7/bait`, or of a bare family such as `gate7`.
    pub fn of_rule(id: &str) -> Option<Gate> {
        Gate::numbered(id.strip_prefix("gate")?.split('/').next()?.parse().ok()?)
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
        }
    }

    pub fn is_judged(self) -> bool {
        Gate::JUDGED.contains(&self)
    }

    /// "Gate 3 (two-beat)" or "Gates 3 (two-beat) and 7 (bait)".
    pub fn list(gates: &[Gate]) -> String {
        let named = |gate: &Gate| format!("{} ({})", gate.number(), gate.title());
        let numbers: Vec<String> = gates.iter().map(named).collect();
        match numbers.len() {
            0 => "no gates".to_owned(),
            1 => format!("Gate {}", numbers[0]),
            _ => format!("Gates {}", plain::listed(&numbers)),
        }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Gate {} ({})", self.number(), self.title())
    }
}

impl Serialize for Gate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}
