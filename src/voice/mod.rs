//! The writer's own voice: the profile, what it says about tells, and the offline voice match.

pub mod background;
pub mod conflicts;
pub mod corrections;
mod fingerprint;
mod grams;
mod habits;
mod likeness;
mod notes;
pub mod portrait;
pub mod profile;
pub mod sections;
pub mod signals;
pub mod signatures;
mod tally;
#[cfg(test)]
mod tests;
mod vector;
mod writing;

use std::path::PathBuf;

pub use fingerprint::Fingerprint;
pub use habits::HabitRange;
pub use likeness::{Likeness, NoMatch, VoiceMatch};
pub use profile::{Profile, compare};

use crate::document::Document;

/// One text by the writer.
pub struct Sample {
    pub path: PathBuf,
    pub document: Document,
}
