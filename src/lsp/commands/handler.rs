//! What a command is, and how one is run: on a thread of its own, so that typing is never held up.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{self, Error};
use tower_lsp_server::ls_types::{self, MessageType, ProgressToken, Uri};

pub use self::Runs::*;
pub use super::call::{Call, FolderCall, JudgeCall, NoJudge, on_disk};
pub use super::typed::typed;
use super::typed::{Given, Handler};
use crate::lsp::jobs::{AUDIT_ID, Job};
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::protocol::Answer;
use crate::lsp::server::Server;
use crate::text::words::capitalized;

#[derive(Clone, Copy)]
pub struct Command {
    /// A promise to clients.
    pub id: &'static str,
    runs: Runs,
    /// The arguments after the URI, in the words of an error.
    takes: &'static str,
    needs_sound_settings: bool,
    is_replaceable: bool,
}

#[derive(Clone, Copy)]
pub enum Runs {
    /// Its first argument is the URI of an open document.
    OnDocument(&'static dyn Handler<Call>),
    /// The same, but it only answers: with no progress, no message and no way to fail.
    AsQuery(fn(&Server, &OpenDocument, &Snapshot) -> Value),
    /// Its first argument is the URI of a folder or file, which need not be open.
    OnFolder(&'static dyn Handler<FolderCall>),
    /// It takes no URI, and the client shows the answer, an error too.
    OnJudge(&'static dyn Handler<JudgeCall>),
}

impl Command {
    pub const fn new(id: &'static str, runs: Runs) -> Command {
        Command { id, runs, takes: "", needs_sound_settings: true, is_replaceable: true }
    }

    pub const fn taking(self, takes: &'static str) -> Command {
        Command { takes, ..self }
    }

    /// Not for one that judges or writes by the settings, as it would go by the wrong ones.
    pub const fn even_on_broken_settings(self) -> Command {
        Command { needs_sound_settings: false, ..self }
    }

    /// Otherwise, asking again on the same document cancels a run that has not ended.
    pub const fn never_replaced(self) -> Command {
        Command { is_replaceable: false, ..self }
    }

    /// The command as a lens or a code action carries it.
    pub fn on(self, uri: &Uri, title: &str, further: &[Value]) -> ls_types::Command {
        let arguments = [&[json!(uri)], further].concat();
        ls_types::Command::new(title.to_owned(), self.id.to_owned(), Some(arguments))
    }

    pub async fn execute(
        self,
        server: &Arc<Server>,
        arguments: Vec<Value>,
        token: Option<ProgressToken>,
    ) -> jsonrpc::Result<Value> {
        let (owner, mut given) = (server.clone(), Given { arguments, takes: self.takes });
        match self.runs {
            OnDocument(handler) => {
                let document = self.take_document(server, &mut given).await?;
                let (snapshot, watched) = (document.snapshot().await, Some(document.clone()));
                let work = async move |job| {
                    snapshot.analysis.ensure_checked()?;
                    if let Some(fault) =
                        snapshot.fault.as_ref().filter(|_| self.needs_sound_settings)
                    {
                        bail!("Nothing was run, as the settings cannot be read. Mend {fault}");
                    }
                    handler.handle(&Call { server: owner, job, document, snapshot }, &given).await
                };
                Ok(self.as_job(server, watched, token, work).await)
            }
            AsQuery(answer) => {
                let document = self.take_document(server, &mut given).await?;
                let snapshot = document.snapshot().await;
                let answering =
                    tokio::task::spawn_blocking(move || answer(&owner, &document, &snapshot));
                answering.await.map_err(|_| Error::internal_error())
            }
            OnFolder(handler) => {
                let uri = self.take_uri(server, &mut given).await?;
                let work = async move |_| {
                    handler
                        .handle(&FolderCall { server: owner, path: on_disk(&uri)? }, &given)
                        .await
                };
                Ok(self.as_job(server, None, token, work).await)
            }
            OnJudge(handler) => {
                let work = async move |job| {
                    handler.handle(&JudgeCall { server: owner, job }, &given).await
                };
                Ok(self.as_job(server, None, token, work).await)
            }
        }
    }

    /// Runs `work` under this command's name. An error or a panic is shown to the writer.
    pub async fn as_job(
        self,
        server: &Server,
        document: Option<Arc<OpenDocument>>,
        token: Option<ProgressToken>,
        work: impl AsyncFnOnce(Arc<Job>) -> Result<Value> + Send + 'static,
    ) -> Value {
        let Server { editor, jobs, .. } = server;
        if let Some(document) = document.as_ref().filter(|_| self.is_replaceable) {
            jobs.cancel_on(self.id, document);
        }
        let answer = jobs.run(self.id, editor.clone(), document, token, work).await;
        if self.id == AUDIT_ID {
            editor.refresh_annotations();
        }
        let error = match answer {
            Some(Ok(answer)) => return answer,
            Some(Err(error)) => error,
            None => return json!(Answer { cancelled: Some(true), ..Answer::saying("Cancelled.") }),
        };
        let (cause, needs_judge) = (capitalized(&format!("{error:#}")), error.is::<NoJudge>());
        let offers_a_judge = needs_judge && editor.abilities().own.choose_judge;
        if !matches!(self.runs, OnJudge(_)) && !offers_a_judge {
            editor.show(MessageType::ERROR, &cause);
        }
        json!(Answer { error: Some(cause), needs_judge: Some(needs_judge), ..Answer::default() })
    }

    async fn take_uri(self, server: &Server, given: &mut Given) -> jsonrpc::Result<Uri> {
        let missing = |_| Error::invalid_params(format!("{} takes a URI first", self.id));
        let uri = given.get(0).map_err(missing)?;
        given.arguments.remove(0);
        // The config may have been saved a moment ago.
        server.reload().await;
        Ok(uri)
    }

    async fn take_document(
        self,
        server: &Server,
        given: &mut Given,
    ) -> jsonrpc::Result<Arc<OpenDocument>> {
        let uri = self.take_uri(server, given).await?;
        let not_open = || Error::invalid_params(format!("{} is not open", uri.as_str()));
        server.document(&uri).ok_or_else(not_open)
    }
}
