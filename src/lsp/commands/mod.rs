//! The server's commands. Each runs on a thread of its own, so that typing is never held up.

mod fixing;
mod full_run;
mod jobs;
mod name;
mod pool;
mod proposals;
mod reading;
mod reports;
mod reviews;
mod rewriting;
mod setup;
mod verify;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp_server::jsonrpc;
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType, ProgressToken, Uri};

pub use self::full_run::restore_notes;
use self::jobs::Job;
pub use self::jobs::Jobs;
use self::name::Subject;
pub use self::name::{IDS, Name};
pub use self::proposals::ACCEPT;
use super::notes::Notes;
use super::open_document::{OpenDocument, Snapshot, locked};
use super::protocol::{Answer, More};
use super::server::Server;
use super::uris::file_path;
use crate::judge::{HOW_TO_CHOOSE, Judge};
use crate::providers::JudgeLayer;

/// The error of a command that needs a judge when none is chosen.
#[derive(Debug)]
struct NoJudge;

impl fmt::Display for NoJudge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(HOW_TO_CHOOSE)
    }
}

/// One call of a command on a document.
#[derive(Clone)]
struct Call {
    server: Arc<Server>,
    document: Arc<OpenDocument>,
    /// The text as it was when the command came.
    snapshot: Arc<Snapshot>,
    /// Those after the URI.
    arguments: Vec<Value>,
}

pub async fn execute(server: &Arc<Server>, params: ExecuteCommandParams) -> jsonrpc::Result<Value> {
    let invalid = jsonrpc::Error::invalid_params;
    let name = Name::with_id(&params.command);
    let name = name.ok_or_else(|| invalid(format!("there is no command {}", params.command)))?;
    let token = params.work_done_progress_params.work_done_token;
    let (owner, mut arguments) = (server.clone(), params.arguments);
    if name.subject() == Subject::Judge {
        let work = async move |job: &Job| match name {
            Name::CheckJudge => setup::check_judge(&owner, job).await,
            _ => setup::list_models(&arguments).await,
        };
        return Ok(Jobs::run(server, name, None, token, work).await.into());
    }
    let uri = (!arguments.is_empty()).then(|| arguments.remove(0));
    let uri = uri.and_then(|uri| serde_json::from_value::<Uri>(uri).ok());
    let uri = uri.ok_or_else(|| invalid(format!("{} takes a URI first", params.command)))?;
    // The config may have been saved a moment ago.
    server.reload().await;
    if name.subject() == Subject::Place {
        let work = async move |_: &Job| {
            let place = on_disk(&uri)?;
            match name {
                Name::BuildProfile => setup::build_profile(&owner, &place, &arguments).await,
                Name::Overview => pool::show(&owner, &place).await,
                Name::SaveOverview => pool::save(&owner, &place, &arguments),
                _ => setup::guidance(&owner, &place),
            }
        };
        return Ok(Jobs::run(server, name, None, token, work).await.into());
    }
    let document =
        server.document(&uri).ok_or_else(|| invalid(format!("{} is not open", uri.as_str())))?;
    let call = Call { server: owner, snapshot: document.snapshot().await, document, arguments };
    if name == Name::Status {
        let standing =
            tokio::task::spawn_blocking(move || serde_json::json!(reports::standing(&call)));
        return standing.await.map_err(|_| jsonrpc::Error::internal_error());
    }
    Ok(call.run(name, token).await.into())
}

impl Call {
    async fn run(self, name: Name, token: Option<ProgressToken>) -> Answer {
        let (server, document) = (self.server.clone(), self.document.clone());
        Jobs::run(&server, name, Some(document), token, async move |job| {
            self.dispatch(name, job).await
        })
        .await
    }

    async fn dispatch(&self, name: Name, job: &Job) -> Result<Answer> {
        self.snapshot.analysis.ensure_checked()?;
        if let Some(fault) = &self.snapshot.fault
            && !name.runs_on_broken_settings()
        {
            bail!("Nothing was run, as the settings cannot be read. Mend {fault}");
        }
        match name {
            Name::RunFull => full_run::run(self, job).await,
            Name::Review => reviews::review(self, job).await,
            Name::PersonaReview => reviews::persona_review(self, job).await,
            Name::Verify => verify::verify(self).await,
            Name::PinBaseline => Ok(verify::pin_baseline(self)),
            Name::ClearNotes => Ok(reviews::clear_notes(self).await),
            Name::Rewrite => rewriting::rewrite(self, job).await,
            Name::Draft => rewriting::draft(self, job).await,
            Name::AcceptProposal => proposals::accept_kept(self).await,
            Name::FixAll => fixing::fix_all(self).await,
            Name::ApplyEdits => fixing::apply_edits(self).await,
            Name::NoPillars => setup::no_pillars(self).await,
            Name::AllowWord => setup::allow_word(self).await,
            Name::ThatIsMe => setup::that_is_me(self).await,
            Name::Report => Ok(reports::report(self).await),
            Name::Speech => reading::speech(self).await,
            Name::ReadAs => reading::read_as(self).await,
            _ => unreachable!("`execute` has answered it"),
        }
    }

    /// An argument that may be left out. `what` names it in the error.
    fn argument<T: DeserializeOwned>(&self, index: usize, what: &str) -> Result<Option<T>> {
        let value = self.arguments.get(index).cloned().unwrap_or_default();
        serde_json::from_value(value).with_context(|| format!("This command takes {what}"))
    }

    fn script(&self) -> &crate::analysis::Analysis {
        &self.snapshot.analysis
    }

    async fn judge(&self) -> Result<Judge> {
        chosen_judge(&self.server).await?.context(NoJudge)
    }

    async fn set_notes(&self, change: impl FnOnce(&mut Notes)) {
        self.document.update(|state| change(&mut state.notes));
        self.server.publish(&self.document).await;
    }

    /// Tells the writer how it went, and makes the answer.
    fn done(&self, is_good: bool, summary: &str) -> Answer {
        self.server.editor.show(message_type(is_good), summary);
        Answer::saying(summary)
    }

    /// Tells the writer the outcome in one sentence, with a way to the document's report.
    fn conclude(&self, is_good: bool, headline: &str) {
        let more = More::ReportOf { uri: self.document.uri.clone() };
        self.server.editor.show_with_more(message_type(is_good), headline, Some(more));
    }
}

fn on_disk(uri: &Uri) -> Result<PathBuf> {
    file_path(uri).with_context(|| format!("{} is not a file on this computer", uri.as_str()))
}

fn message_type(is_good: bool) -> MessageType {
    if is_good { MessageType::INFO } else { MessageType::WARNING }
}

async fn chosen_judge(server: &Server) -> Result<Option<Judge>> {
    drop(server.options_request.lock().await);
    let chosen = locked(&server.options).get("judge").cloned().unwrap_or_default();
    let layer: Option<JudgeLayer> =
        serde_json::from_value(chosen).context("The editor's `judge` setting cannot be read")?;
    let layer = layer.unwrap_or_default();
    if server.editor.abilities().own.models {
        crate::providers::choose_in_editor(&layer, server.editor.clone())
    } else {
        crate::providers::choose(&layer)
    }
}
