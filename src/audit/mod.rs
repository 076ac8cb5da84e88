//! The audit that a full run leaves in a script's frontmatter: its format, how it is written, and
//! whether it still holds. All of it is pure.

mod fingerprint;
mod hash;
mod keys;
mod own_text;
mod record;
mod seal;
mod splice;
mod status;
#[cfg(test)]
mod tests;

pub use fingerprint::{Fingerprint, Grounds};
pub use hash::hash_of_text;
pub use own_text::{audit_lines, writers_letters};
pub use record::{CHAT_JUDGE, Record, Trace, Violation, is_drafter, judges_with, may_be_drafter};
pub use seal::{Change, Seal};
pub use splice::{BeatComment, splice};
pub use status::Status;

use crate::document::Document;
use crate::rules::Gate;
use crate::text::Span;

pub const RESULTS_KEY: &str = "voice_safety";
pub const RUN_KEY: &str = "voice_safety_run";

/// The gate whose audit key or value is at `offset`, and the span of that key.
pub fn gate_at(document: &Document, offset: usize) -> Option<(Gate, Span)> {
    let mut entries = document.value(RESULTS_KEY)?.entries().iter();
    let at = Span::at(offset);
    let entry = entries.find(|entry| entry.key_span.touches(at) || entry.node.span.touches(at))?;
    Some((Gate::of_key(&entry.key)?, entry.key_span))
}

/// What `voice_safety` says of a gate, whoever wrote it.
pub fn stored_status(document: &Document, gate: Gate) -> Option<Status> {
    Some(gate.status(Some(document.value(RESULTS_KEY)?.get(gate.key())?.text()?)))
}

/// Where to mark something about the whole audit.
pub fn place(document: &Document) -> Span {
    let entry = |key| document.frontmatter.as_ref()?.entry(key);
    entry(RESULTS_KEY).or(entry(RUN_KEY)).map_or_else(|| document.anchor(), |it| it.key_span)
}
