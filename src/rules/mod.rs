//! What voicegate looks for: rules as data, the engine that matches them, and their findings.

pub mod catalog;
mod custom;
mod detectors;
mod finding;
pub mod fold;
pub mod keys;
mod pattern;
pub mod quotes;
mod rule;
pub mod scan;
pub mod script_keys;
pub mod suppression;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use custom::{OwnPattern, OwnRules, stem};
pub use finding::{Finding, Fix, Remedy};
pub use pattern::Replacement;
pub use rule::{Rule, Scope, Severity, Tier};

/// A document with more findings than this is refused.
pub const MAX_FINDINGS: usize = 250_000;
