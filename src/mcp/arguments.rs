//! What each tool takes. The comments are the descriptions that the agent reads.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::operations::agents::GivenAnswer;

#[derive(Deserialize, JsonSchema)]
pub struct Place {
    /// A file or folder in the project. The default is all of it.
    pub path: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Status {
    /// A file or folder in the project. The default is all of it.
    pub path: Option<PathBuf>,
    /// Add the posts and other prose, by voice profile.
    #[serde(default)]
    pub posts: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct FindQuote {
    /// Some words of the passage, and its speaker's name if you know it.
    pub words: String,
    /// The most passages to give. The default is 5.
    pub limit: Option<usize>,
    /// Where the script lies, if that folder has a config of its own.
    pub path: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Check {
    /// A file in the project. Give this or `text`.
    pub path: Option<PathBuf>,
    /// A draft that is in no file.
    pub text: Option<String>,
    /// How to read it. By default its layout decides.
    pub kind: Option<DraftKind>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum DraftKind {
    Script,
    Prose,
}

#[derive(Deserialize, JsonSchema)]
pub struct Verify {
    /// The whole text before the edit.
    pub before: String,
    /// The whole text after it.
    pub after: String,
    /// Also have the meaning model, which runs on this computer, read what changed.
    #[serde(default)]
    pub semantic: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Audit {
    /// A script in the project.
    pub path: PathBuf,
    /// Store the audit in the script's frontmatter once no question is left.
    #[serde(default)]
    pub write: bool,
    /// Judge the other gates even if Gate 0 fails. Only the writer may ask for this.
    #[serde(default)]
    pub force: bool,
    /// Your answers to the last call's questions. With none, the audit starts again.
    pub answers: Option<Vec<GivenAnswer>>,
    /// Send the script to the writer's own judge instead of asking you.
    #[serde(default)]
    pub use_judge: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Review {
    /// A draft in the project.
    pub path: PathBuf,
    /// Have these personas read it instead of reviewing its voice. An empty list means all.
    pub personas: Option<Vec<String>>,
    /// Your answers to the last call's questions. With none, the review starts again.
    pub answers: Option<Vec<GivenAnswer>>,
    /// Send the draft to the writer's own judge instead of asking you.
    #[serde(default)]
    pub use_judge: bool,
}
