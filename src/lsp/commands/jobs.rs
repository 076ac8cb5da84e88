//! Runs a command on its own thread, with progress and every way to cancel it.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tower_lsp_server::ls_types::notification::Progress;
use tower_lsp_server::ls_types::{
    MessageType, ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress,
    WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use super::name::Subject;
use super::{Name, NoJudge};
use crate::lsp::editor::Editor;
use crate::lsp::open_document::{OpenDocument, locked};
use crate::lsp::protocol::Answer;
use crate::lsp::server::Server;
use crate::text::words::capitalized;

/// The commands that are running. Taking one off the list cancels it.
#[derive(Default)]
pub struct Jobs {
    running: Mutex<Vec<Running>>,
    started: AtomicU64,
}

struct Running {
    number: u64,
    name: Name,
    document: Option<Arc<OpenDocument>>,
    token: ProgressToken,
    _cancels_when_dropped: oneshot::Sender<()>,
}

/// A running command's way to report progress.
pub struct Job {
    editor: Editor,
    token: ProgressToken,
    /// The editor sent the token, so it need not be created.
    is_offered: bool,
    is_shown: Cell<bool>,
}

/// Takes the job off the list when its request is answered or dropped.
struct Listed<'a>(&'a Jobs, u64);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        locked(&self.0.running).retain(|job| job.number != self.1);
    }
}

impl Jobs {
    /// Gives the command's answer. An error or a panic is shown to the writer.
    pub(super) async fn run(
        server: &Server,
        name: Name,
        document: Option<Arc<OpenDocument>>,
        token: Option<ProgressToken>,
        work: impl AsyncFnOnce(&Job) -> Result<Answer> + Send + 'static,
    ) -> Answer {
        let (jobs, editor) = (&server.jobs, server.editor.clone());
        let number = jobs.started.fetch_add(1, Ordering::Relaxed);
        let is_offered = token.is_some();
        let token = token.unwrap_or_else(|| ProgressToken::String(format!("voicegate/{number}")));
        let (sender, cancelled) = oneshot::channel();
        let mut states = document.as_ref().map(|document| document.state.subscribe());
        locked(&jobs.running).retain(|job| {
            !(name.is_replaceable() && document.as_ref().is_some_and(|it| job.is(name, it)))
        });
        locked(&jobs.running).push(Running {
            number,
            name,
            document,
            token: token.clone(),
            _cancels_when_dropped: sender,
        });
        let listed = Listed(jobs, number);

        let runtime = tokio::runtime::Handle::current();
        let working = tokio::task::spawn_blocking(move || {
            let job = Job { editor, token, is_offered, is_shown: Cell::new(false) };
            let closed = async {
                match &mut states {
                    Some(states) => drop(states.wait_for(|state| state.is_closed).await),
                    None => std::future::pending().await,
                }
            };
            runtime.block_on(async {
                tokio::select! {
                    biased;
                    _ = cancelled => None,
                    () = closed => None,
                    answer = work(&job) => Some(answer),
                }
            })
        });
        let answer = working
            .await
            .unwrap_or_else(|_| Some(Err(anyhow!("A fault in voicegate stopped this command."))));
        drop(listed);
        if name == Name::RunFull {
            server.editor.refresh_annotations();
        }
        match answer {
            Some(Ok(answer)) => answer,
            Some(Err(error)) => failed(&server.editor, name, &error),
            None => Answer { cancelled: Some(true), ..Answer::saying("Cancelled.") },
        }
    }

    pub fn is_running(&self, name: Name, document: &OpenDocument) -> bool {
        locked(&self.running).iter().any(|job| job.is(name, document))
    }

    pub fn cancel(&self, token: &ProgressToken) {
        locked(&self.running).retain(|job| job.token != *token);
    }

    pub fn cancel_all(&self) {
        locked(&self.running).clear();
    }
}

/// Shows the cause, unless the editor does that itself, and makes the answer.
fn failed(editor: &Editor, name: Name, error: &anyhow::Error) -> Answer {
    let (cause, needs_judge) = (capitalized(&format!("{error:#}")), error.is::<NoJudge>());
    let offers_a_judge = needs_judge && editor.abilities().own.choose_judge;
    if name.subject() != Subject::Judge && !offers_a_judge {
        editor.show(MessageType::ERROR, &cause);
    }
    Answer { error: Some(cause), needs_judge: Some(needs_judge), ..Answer::default() }
}

impl Running {
    fn is(&self, name: Name, document: &OpenDocument) -> bool {
        self.name == name && self.document.as_deref().is_some_and(|own| std::ptr::eq(own, document))
    }
}

impl Job {
    /// Shows progress while `work` runs. An editor that is slow to agree goes without.
    pub async fn showing<T>(&self, title: &str, work: impl Future<Output = T>) -> T {
        let create = || {
            timeout(
                Duration::from_secs(1),
                self.editor.client.create_work_done_progress(self.token.clone()),
            )
        };
        let can_show = self.is_offered
            || self.editor.abilities().shows_progress && matches!(create().await, Ok(Ok(())));
        self.is_shown.set(can_show);
        self.send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: title.to_owned(),
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        }));
        let result = work.await;
        self.end();
        result
    }

    pub fn report(&self, message: &str, done: usize, total: usize) {
        self.send(WorkDoneProgress::Report(WorkDoneProgressReport {
            cancellable: Some(true),
            message: Some(message.to_owned()),
            percentage: Some((100 * done / total.max(1)) as u32),
        }));
    }

    fn end(&self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
        self.is_shown.set(false);
    }

    fn send(&self, step: WorkDoneProgress) {
        if self.is_shown.get() {
            let value = ProgressParamsValue::WorkDone(step);
            self.editor.notify::<Progress>(ProgressParams { token: self.token.clone(), value });
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.end();
    }
}
