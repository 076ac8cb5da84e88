//! What voicegate looks for: rules as data, the engine that matches them, and their findings.

pub mod catalog;
mod custom;
mod detectors;
mod filter;
mod finding;
pub mod fold;
mod gate;
mod lazy_regex;
mod mentions;
mod pattern;
mod rule;
pub mod scan;
mod senses;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use custom::{OwnPattern, OwnRules};
pub use detectors::{Denial, Inspected, has_negation};
pub use finding::{Finding, Fix, Mend, Remedy};
pub use gate::Gate;
pub use pattern::Replacement;
pub use rule::{Rule, RuleId, Scope, Severity, Tier};

/// A document with more findings than this is refused.
pub const MAX_FINDINGS: usize = 250_000;
