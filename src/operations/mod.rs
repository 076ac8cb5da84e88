//! One typed function for each thing that a user can ask for.
//! Each is handed its texts, the time, a store and a judge. Prompts are text files beside them.

pub mod agents;
pub mod audit;
pub mod check;
pub mod editing;
pub mod fix;
pub mod links;
pub mod meaning;
pub mod not_read;
pub mod paragraphs;
pub mod persona;
pub mod pin;
pub mod profile;
pub mod quote;
pub mod review;
pub mod rewrite;
pub mod speech;
pub mod status;
pub mod verify;

/// Sent as a step of a long operation starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// Such as "Judging Gates 3 and 7".
    pub message: String,
}
