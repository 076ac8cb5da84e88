//! Runs a command on its own thread, with progress and every way to cancel it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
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

use super::editor::Editor;
use super::open_document::{OpenDocument, locked};

/// The one command whose running shows in the lens and the status.
pub const AUDIT_ID: &str = "voicegate.runFull";

/// The commands that are running. Taking one off the list cancels it.
#[derive(Default)]
pub struct Jobs {
    running: Mutex<Vec<Running>>,
    started: AtomicU64,
}

struct Running {
    number: u64,
    id: &'static str,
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
    is_shown: AtomicBool,
    /// Of the slow work that is under way.
    title: Mutex<Option<String>>,
}

/// Takes the job off the list when its request is answered or dropped.
struct Listed<'a>(&'a Jobs, u64);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        locked(&self.0.running).retain(|job| job.number != self.1);
    }
}

impl Jobs {
    /// What `work` gives, or nothing if it was cancelled.
    pub async fn run<T: Send + 'static>(
        &self,
        id: &'static str,
        editor: Editor,
        document: Option<Arc<OpenDocument>>,
        token: Option<ProgressToken>,
        work: impl AsyncFnOnce(Arc<Job>) -> Result<T> + Send + 'static,
    ) -> Option<Result<T>> {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let is_offered = token.is_some();
        let token = token.unwrap_or_else(|| ProgressToken::String(format!("voicegate/{number}")));
        let (sender, cancelled) = oneshot::channel();
        let mut states = document.as_ref().map(|document| document.state.subscribe());
        let name = document.as_ref().map(|document| document.name());
        locked(&self.running).push(Running {
            number,
            id,
            document,
            token: token.clone(),
            _cancels_when_dropped: sender,
        });
        let _listed = Listed(self, number);

        let runtime = tokio::runtime::Handle::current();
        let working = tokio::task::spawn_blocking(move || {
            let job = Arc::new(Job {
                editor,
                token,
                is_offered,
                is_shown: AtomicBool::new(false),
                title: Mutex::default(),
            });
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
                    () = closed => {
                        job.say_closed(&name.unwrap_or_default());
                        None
                    }
                    answer = work(job.clone()) => Some(answer),
                }
            })
        });
        working
            .await
            .unwrap_or_else(|_| Some(Err(anyhow!("A fault in voicegate stopped this command."))))
    }

    pub fn is_auditing(&self, document: &OpenDocument) -> bool {
        locked(&self.running).iter().any(|job| job.is(AUDIT_ID, document))
    }

    pub fn cancel_on(&self, id: &str, document: &OpenDocument) {
        locked(&self.running).retain(|job| !job.is(id, document));
    }

    pub fn cancel(&self, token: &ProgressToken) {
        locked(&self.running).retain(|job| job.token != *token);
    }

    pub fn cancel_all(&self) {
        locked(&self.running).clear();
    }
}

impl Running {
    fn is(&self, id: &str, document: &OpenDocument) -> bool {
        self.id == id && self.document.as_deref().is_some_and(|own| std::ptr::eq(own, document))
    }
}

impl Job {
    /// Shows progress while `work` runs. An editor that is slow to agree goes without.
    pub async fn showing<T>(&self, title: &str, work: impl Future<Output = T>) -> T {
        *locked(&self.title) = Some(title.to_owned());
        let create = || {
            timeout(
                Duration::from_secs(1),
                self.editor.client.create_work_done_progress(self.token.clone()),
            )
        };
        let can_show = self.is_offered
            || self.editor.abilities().shows_progress && matches!(create().await, Ok(Ok(())));
        self.is_shown.store(can_show, Ordering::Relaxed);
        self.send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: title.to_owned(),
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        }));
        let result = work.await;
        *locked(&self.title) = None;
        self.end();
        result
    }

    /// An editor may close a draft by itself, as VS Code does with a preview.
    fn say_closed(&self, name: &str) {
        if let Some(title) = &*locked(&self.title) {
            let message = format!("{title} was cancelled, as {name} was closed.");
            self.editor.show(MessageType::WARNING, &message);
        }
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
        self.is_shown.store(false, Ordering::Relaxed);
    }

    fn send(&self, step: WorkDoneProgress) {
        if self.is_shown.load(Ordering::Relaxed) {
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
