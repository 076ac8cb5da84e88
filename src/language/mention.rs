//! One fact as a sentence gives it.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Mention {
    pub kind: FactKind,
    /// Mentions of one measure could take each other's place: "USD", "duration", "day".
    pub measure: &'static str,
    /// Two mentions say the same if they share a key. The first is the likeliest reading.
    pub keys: Vec<String>,
    /// Keys of what it also tells: the month of a date, the bare number of a measure.
    pub parts: Vec<String>,
    pub strength: Strength,
    /// Indices of its sentence's terms. [`Terms::span`](super::Terms::span) gives their place.
    pub tokens: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Number,
    /// Or a time of day.
    Date,
    Name,
}

/// How sure it is that some words state a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It can stand in for a fact, and is none by itself: "one", "both".
    Echo,
    /// It may come and go, but not turn into another: "today", "first".
    Soft,
    /// It may be a name or an ordinary word that the dictionary lacks.
    Probable,
    Firm,
}

impl Mention {
    pub fn new(
        kind: FactKind,
        measure: &'static str,
        keys: Vec<String>,
        strength: Strength,
        tokens: Range<usize>,
    ) -> Mention {
        Mention { kind, measure, keys, parts: Vec::new(), strength, tokens }
    }

    /// Whether its loss is worth a word.
    pub fn is_reported(&self) -> bool {
        self.strength >= Strength::Probable
    }
}
