//! What the server adds to the protocol. `docs/protocol.md` describes it, and it is a promise to
//! clients: add to it, never change it.

use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request::Request;
use tower_lsp_server::ls_types::{MessageType, Uri};

use crate::project::baseline::Baseline;
use crate::providers::{ModelAnswer, ModelRequest};
use crate::voice::HabitRange;

/// What a client does itself, under `capabilities.experimental.voicegate`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Extensions {
    pub reports: bool,
    pub proposals: bool,
    pub choose_judge: bool,
    /// It has models of its own, and answers [`AskModel`].
    pub models: bool,
    /// Its hover has a diagnostic's message already.
    pub diagnostics_in_hover: bool,
}

/// A command's answer.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// In markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    /// The speech, as plain paragraphs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_judge: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cancelled: Option<bool>,
    /// Whether the judge answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ok: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<ProposalSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Vec<Passage>>,
    /// The verdict of `verify`, and the version that it compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Baseline>,
    /// Where a new draft was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub uri: Option<Uri>,
}

impl Answer {
    pub fn saying(summary: impl Into<String>) -> Answer {
        Answer { summary: Some(summary.into()), ..Answer::default() }
    }
}

/// What `voicegate.findQuote` offers, and `voicegate.insertQuote` takes.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Passage {
    pub excerpt: String,
    pub citation: String,
    /// Its entry under `sources`.
    pub yaml: String,
}

/// `window/showMessage`, with a way to the rest for a client that shows reports.
pub enum ShowNotice {}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Notice {
    #[serde(rename = "type")]
    #[cfg_attr(test, ts(type = "MessageType"))]
    pub kind: MessageType,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<More>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum More {
    Page(Report),
    /// The document's own report, which `voicegate.report` shows.
    ReportOf {
        #[cfg_attr(test, ts(as = "String"))]
        uri: Uri,
    },
}

impl Notification for ShowNotice {
    type Params = Notice;
    const METHOD: &'static str = "window/showMessage";
}

pub enum ShowReport {}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[cfg_attr(test, ts(as = "String"))]
    pub uri: Uri,
    pub title: String,
    pub markdown: String,
    /// The version of the document that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<i32>,
    /// The version that its links lead into, if that may be a later one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link_version: Option<i32>,
    /// The command that makes it anew from `uri`, if that needs no judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renew: Option<String>,
    /// The arguments of that command after `uri`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<bool>>"))]
    pub renew_with: Vec<bool>,
    /// For a client that can draw them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Habit>>"))]
    pub habits: Vec<Habit>,
}

impl Report {
    pub fn new(uri: Uri, title: &str, markdown: String) -> Report {
        let title = title.to_owned();
        Report {
            uri,
            title,
            markdown,
            version: None,
            link_version: None,
            renew: None,
            renew_with: Vec::new(),
            habits: Vec::new(),
        }
    }
}

/// The writer's usual range for one habit, and the draft's figure.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Habit {
    name: String,
    unit: String,
    low: f64,
    high: f64,
    value: f64,
}

impl From<&HabitRange> for Habit {
    fn from(&HabitRange { ref name, unit, low, high, value, .. }: &HabitRange) -> Habit {
        Habit { name: name.clone(), unit: unit.to_owned(), low, high, value }
    }
}

impl Notification for ShowReport {
    type Params = Report;
    const METHOD: &'static str = "voicegate/showReport";
}

pub enum ShowProposal {}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProposalSummary {
    pub title: String,
    #[cfg_attr(test, ts(type = r#""PASS" | "REVIEW""#))]
    pub status: String,
    pub warnings: Vec<String>,
    /// What the judge still finds once it is taken.
    pub remaining: Vec<String>,
    /// Lines on the voice match, the words that went and came, and the repair.
    pub changes: Vec<String>,
    pub before: String,
    pub after: String,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedProposal {
    pub id: u64,
    #[cfg_attr(test, ts(as = "String"))]
    pub uri: Uri,
    /// The whole text as it would be.
    pub document: String,
    #[serde(flatten)]
    pub summary: ProposalSummary,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProposalAnswer {
    pub accepted: bool,
}

impl Request for ShowProposal {
    type Params = OfferedProposal;
    type Result = ProposalAnswer;
    const METHOD: &'static str = "voicegate/showProposal";
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WithdrawProposal {
    pub id: u64,
}

impl Notification for WithdrawProposal {
    type Params = WithdrawProposal;
    const METHOD: &'static str = "voicegate/withdrawProposal";
}

pub enum AskModel {}

impl Request for AskModel {
    type Params = ModelRequest;
    type Result = ModelAnswer;
    const METHOD: &'static str = "voicegate/askModel";
}
