//! What a command is handed, by what it runs on.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use tower_lsp_server::ls_types::{MessageType, Uri};

use crate::analysis::Analysis;
use crate::judge::{HOW_TO_CHOOSE, Judge};
use crate::lsp::jobs::Job;
use crate::lsp::notes::Notes;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, More, Report};
use crate::lsp::server::Server;
use crate::lsp::uris::file_path;
use crate::operations::links::{LineLink, Moved};
use crate::text::plain;

/// One call of a command on a document.
#[derive(Clone)]
pub struct Call {
    pub server: Arc<Server>,
    pub job: Arc<Job>,
    pub document: Arc<OpenDocument>,
    /// The text as it was when the command came.
    pub snapshot: Arc<Snapshot>,
}

pub struct FolderCall {
    pub server: Arc<Server>,
    pub path: PathBuf,
}

pub struct JudgeCall {
    pub server: Arc<Server>,
    pub job: Arc<Job>,
}

/// The error of a command that needs a judge when none is chosen.
#[derive(Debug)]
pub struct NoJudge;

impl fmt::Display for NoJudge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(HOW_TO_CHOOSE)
    }
}

impl Call {
    pub fn script(&self) -> &Analysis {
        &self.snapshot.analysis
    }

    pub async fn judge(&self) -> Result<Judge> {
        self.server.chosen_judge().await?.context(NoJudge)
    }

    pub async fn set_notes(&self, change: impl FnOnce(&mut Notes)) {
        self.document.update(|state| change(&mut state.notes));
        self.server.publish(&self.document).await;
    }

    /// Tells the writer how it went, and makes the answer.
    pub fn done(&self, is_good: bool, summary: &str) -> Answer {
        self.server.editor.show(message_type(is_good), summary);
        Answer::saying(summary)
    }

    /// Tells the writer the summary, opens the report, and answers with both. `page` is about the
    /// call's text, and its links lead to where those places are by now.
    pub async fn present(
        &self,
        title: &str,
        is_good: bool,
        summary: &str,
        page: impl FnOnce(LineLink) -> String,
    ) -> Answer {
        // While the writer types, the editor's text is ahead of ours.
        if self.document.state.borrow().version != self.snapshot.version {
            self.document.lull().await;
        }
        let latest = self.document.snapshot().await;
        let moved = Moved::between(self.snapshot.text(), latest.text());
        let link = pages::line_link(&self.document.uri);
        let page = page(&|place| link(moved.place(place)));
        self.done(is_good, summary);
        let report = Report { link_version: Some(latest.version), ..self.report(title, &page) };
        let answer = Answer { report: Some(report.markdown.clone()), ..Answer::saying(summary) };
        pages::show(&self.server.editor, report).await;
        answer
    }

    /// A report on this version of the document, which it names under its heading.
    pub fn report(&self, title: &str, page: &str) -> Report {
        let (heading, rest) = page.split_once('\n').unwrap_or((page, ""));
        let markdown = format!("{heading}\n\n*{}*\n{rest}", plain::markdown(&self.document.name()));
        let version = Some(self.snapshot.version);
        Report { version, ..Report::new(self.document.uri.clone(), title, markdown) }
    }

    /// Tells the writer the outcome in one sentence, with a way to the document's report.
    pub fn conclude(&self, is_good: bool, headline: &str) {
        let more = More::ReportOf { uri: self.document.uri.clone() };
        self.server.editor.show_with_more(message_type(is_good), headline, Some(more));
    }
}

pub fn on_disk(uri: &Uri) -> Result<PathBuf> {
    file_path(uri).with_context(|| format!("{} is not a file on this computer", uri.as_str()))
}

pub fn message_type(is_good: bool) -> MessageType {
    if is_good { MessageType::INFO } else { MessageType::WARNING }
}
