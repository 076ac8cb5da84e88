//! One typed function for each thing that a user can ask for. Prompts are text files beside them.

pub mod agents;
pub mod allow;
pub mod check;
pub mod doctor;
pub mod fix;
pub mod full_run;
pub mod gates;
pub mod inputs;
pub mod links;
pub mod meaning;
pub mod overview;
pub mod persona;
pub mod pin;
pub mod pool;
pub mod profile;
pub mod review;
pub mod rewrite;
pub mod speech;
pub mod standing;
pub mod verify;

use std::path::Path;

use crate::analysis::Analysis;

/// A draft as it was analysed, and where it lies.
#[derive(Clone, Copy)]
pub struct DraftFile<'a> {
    pub analysis: &'a Analysis,
    /// An untitled document has none, and so no reflection.
    pub path: Option<&'a Path>,
}

/// Sent as a step of a long operation starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// Such as "Judging Gates 3 and 7".
    pub message: String,
}
