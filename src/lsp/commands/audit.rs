//! "Run full voice-safety".

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::ls_types::MessageType;

use super::handler::{Call, Command, OnDocument, typed};
use super::rewriting::REWRITE;
use super::{proposals, reading, report};
use crate::analysis::Verdict;
use crate::audit::{RUN_KEY, Record};
use crate::fixes::set_value;
use crate::judge::HOW_TO_CHOOSE;
use crate::lsp::jobs::AUDIT_ID;
use crate::lsp::open_document::{OpenDocument, Snapshot};
use crate::lsp::protocol::Answer;
use crate::lsp::server::Server;
use crate::lsp::uris;
use crate::operations::Progress;
use crate::operations::audit::{self, Options, Outcome};
use crate::project::{self, backing};
use crate::text::plain;

pub const AUDIT: Command =
    Command::new(AUDIT_ID, OnDocument(&typed(run))).taking(r#"{"force", "fresh", "redraft"}"#);

const SHOW_REDRAFT: &str = "Show the redraft";
const START_REFLECTION: &str = "Start a reflection";
const REDRAFT: &str = "Redraft without one";
const GO_ON: &str = "Judge the other gates anyway";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Flags {
    force: bool,
    fresh: bool,
    redraft: bool,
}

async fn run(call: &Call, flags: Option<Flags>) -> Result<Answer> {
    if let Some(refusal) = reading::offer_to_read_as_script(call, AUDIT, json!(flags)) {
        return Ok(refusal);
    }
    let Call { server, document, .. } = call;
    let Flags { force, fresh, redraft } = flags.unwrap_or_default();
    let judge = server.chosen_judge().await?;
    let progress = |it: Progress| call.job.report(&it.message, it.done, it.total);
    server.editor.refresh_annotations();
    let world = project::world(judge.as_ref());
    let running = audit::run(call.script(), world, Options { force, fresh, redraft }, progress);
    let outcome = Arc::new(call.job.showing("Voice-safety", running).await?);

    call.set_notes(|notes| notes.audit = Some(outcome.clone())).await;
    store(call, &outcome).await?;
    let latest = document.snapshot().await;
    outcome.remember(&latest.analysis.document, world.notes);
    let report = outcome.report(&latest.analysis);
    if outcome.stopped_at_gate_0() {
        tokio::spawn(follow_up(call.clone(), outcome, report.headline()));
    } else if judge.is_none() && !server.editor.abilities().own.choose_judge {
        call.conclude(false, &format!("{} {HOW_TO_CHOOSE}", report.headline()));
    } else {
        call.conclude(report.verdict(true) == Verdict::Passed, &report.headline_with_cause());
    }
    let (page, needs_judge) = (Some(report::page(document, &latest)), Some(judge.is_none()));
    Ok(Answer { report: page, needs_judge, ..Answer::saying(report.summary()) })
}

/// The audit is in once the script holds another than before. To wait for one that fits the latest
/// text would never end while the writer types.
async fn store(call: &Call, outcome: &Outcome) -> Result<()> {
    let mut replaced = None;
    let build = |latest: &Snapshot| {
        let stored = Record::read(&latest.analysis.document);
        let is_in = *replaced.get_or_insert(stored.clone()) != stored && stored.is_some();
        if is_in { Ok(Vec::new()) } else { outcome.edits(&latest.analysis) }
    };
    call.server.editor.apply(&call.document, build).await
}

/// After a failed Gate 0 the writer chooses what comes next. The run has answered by then.
async fn follow_up(call: Call, outcome: Arc<Outcome>, headline: String) {
    let (server, document) = (call.server.clone(), call.document.clone());
    let choices: &[&str] = match &outcome.redraft {
        Some(Ok(_)) => &[SHOW_REDRAFT, GO_ON],
        Some(Err(_)) => &[GO_ON],
        None => &[START_REFLECTION, REDRAFT, GO_ON],
    };
    let question = outcome.question().unwrap_or_default().to_owned();
    let message = match outcome.redraft {
        None => {
            format!("The thought is flat: {}", plain::markdown(&plain::shortened(&question, 140)))
        }
        Some(_) => headline.clone(),
    };
    let redraft = outcome.redraft.clone().and_then(Result::ok);
    match (server.editor.ask(MessageType::WARNING, &message, choices).await, redraft) {
        (Ok(Some(SHOW_REDRAFT)), Some(redraft)) => {
            let offer = async move |_| Ok(json!(proposals::offer(&call, &redraft).await?));
            REWRITE.as_job(&server, Some(document), None, offer).await;
        }
        (Ok(Some(START_REFLECTION)), _) => {
            let start = async move |_| Ok(json!(start_reflection(&call, &question).await?));
            AUDIT.as_job(&server, Some(document), None, start).await;
        }
        (Ok(Some(choice)), _) => {
            let flags = json!({"force": choice == GO_ON, "redraft": choice == REDRAFT});
            AUDIT.execute(&server, vec![json!(document.uri), flags], None).await.ok();
        }
        (Ok(None), _) => {}
        (Err(_), redraft) => {
            call.conclude(false, &headline);
            if let Some(redraft) = redraft {
                proposals::keep(&call, &redraft).await;
            }
        }
    }
}

async fn start_reflection(call: &Call, question: &str) -> Result<Answer> {
    let Call { server, document, .. } = call;
    let script = document.path.as_deref().context("Save the script first.")?;
    let (file, name) = backing::start_reflection(script, question)?;
    let name_it = |latest: &Snapshot| {
        let script = &latest.analysis.document;
        if script.value("reflection").and_then(|it| it.text()) == Some(&name) {
            return Ok(Vec::new());
        }
        let edit = set_value(script, "reflection", &name);
        Ok(vec![edit.context("The frontmatter cannot take a `reflection` key.")?])
    };
    server.editor.apply(document, name_it).await?;
    if let Some(uri) = uris::of_file(&file) {
        server.editor.show_file(uri, None).await;
    }
    Ok(call.done(true, &format!("Write your answer in {name}, then run full voice-safety again.")))
}

/// Brings back the notes of an audited script from the cache. It never calls out.
pub async fn restore_notes(server: &Arc<Server>, document: Arc<OpenDocument>) {
    let snapshot = document.snapshot().await;
    if snapshot.analysis.document.value(RUN_KEY).is_none() {
        return;
    }
    let (server, runtime) = (server.clone(), tokio::runtime::Handle::current());
    tokio::task::spawn_blocking(move || {
        runtime.block_on(async {
            let script = &snapshot.analysis;
            let outcome = match Outcome::remembered(script, project::world(None).notes) {
                Some(outcome) => outcome,
                None => audit::recall(script, &server.chosen_judge().await.ok()??).await?,
            };
            document.update(|state| _ = state.notes.audit.get_or_insert(Arc::new(outcome)));
            server.publish(&document).await;
            Some(())
        })
    });
}
