//! The writer's own voice: the profile, what it says about tells, and the offline voice match.

pub mod background;
pub mod build;
pub mod conflicts;
pub mod corrections;
mod fingerprint;
mod grams;
mod habits;
mod likeness;
mod notes;
pub mod portrait;
pub mod profile;
pub mod samples;
pub mod sections;
pub mod signals;
pub mod signatures;
mod tally;
#[cfg(test)]
mod tests;
mod vector;
mod writing;

pub use fingerprint::Fingerprint;
pub use likeness::VoiceMatch;
pub use profile::Profile;
