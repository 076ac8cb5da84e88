//! What the page sends and gets. `editors/web/src/protocol.ts` is generated from these types.

use serde::{Deserialize, Serialize};

use crate::operations::status::DraftStatus;
use crate::rules::Severity;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draft {
    pub id: String,
    pub name: String,
    pub text: String,
    pub reflection: String,
    /// As the last run's [`Step::Done`] gave them.
    pub notes: String,
}

/// In UTF-16 units from the start of the text.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub from: usize,
    pub to: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    #[serde(flatten)]
    pub place: Place,
    pub insert: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    #[serde(flatten)]
    pub place: Place,
    pub severity: Severity,
    pub rule: String,
    pub title: String,
    pub message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    pub marks: Vec<Mark>,
    pub dimmed: Vec<Place>,
    /// The lines of the stored audit.
    pub audit: Vec<Place>,
    pub status: DraftStatus,
    /// "212 words, about 1:25 min to say"
    pub length: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Asked {
    pub draft: Draft,
    pub place: Place,
    /// The writer asked for the fixes, and did not just point.
    pub is_asked: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explained {
    pub place: Place,
    /// In markdown.
    pub parts: Vec<String>,
    pub fixes: Vec<Fix>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub title: String,
    pub is_preferred: bool,
    pub deed: Deed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Deed {
    Edit { changes: Vec<Change> },
    Write { file: TextFile },
    Audit { force: bool },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fixed {
    pub changes: Vec<Change>,
    pub summary: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Voice {
    pub summary: String,
    pub reasons: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spoken {
    pub summary: String,
    pub beats: Vec<SpokenBeat>,
    /// As `voicegate speech` prints it.
    pub text: String,
}

/// What is said outside any beat has no title and no time.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SpokenBeat {
    pub title: String,
    pub time: String,
    pub overruns: bool,
    pub paragraphs: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Versions {
    pub before: String,
    pub draft: Draft,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Compared {
    pub status: &'static str,
    pub summary: String,
    pub marks: Vec<Mark>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Run {
    pub draft: Draft,
    pub round: Round,
    /// As in RFC 3339.
    pub now: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Round {
    /// What is being judged. The draft may have been edited since.
    pub text: String,
    pub replies: Vec<String>,
    /// Goes on past Gate 0.
    pub force: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Step {
    NotScript,
    Ask { message: String, problems: Vec<String> },
    Done { changes: Vec<Change>, notes: String, headline: String },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// A link to `#7` means line 7.
    pub markdown: String,
    pub stopped_at_gate_0: bool,
}

/// What a file is kept for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Settings,
    Profile,
    Sample,
    Source,
    Canon,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileName {
    pub role: Role,
    pub name: String,
}

/// A file that has yet to be read, and the place on the page that it was handed to.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Dropped {
    pub name: String,
    pub size: u64,
    pub role: Option<Role>,
}

/// A file that the page is to keep, in place of any that has its name.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextFile {
    pub role: Role,
    pub name: &'static str,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Learned {
    pub files: Vec<TextFile>,
    /// What to tell the writer.
    pub lines: Vec<String>,
}
