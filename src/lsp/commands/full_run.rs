//! "Run full voice-safety".

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::MessageType;

use super::{Call, Job, Jobs, Name, chosen_judge, proposals, reports};
use crate::audit::{RUN_KEY, Status};
use crate::lsp::open_document::OpenDocument;
use crate::lsp::server::Server;
use crate::operations::full_run::{self, Options};
use crate::operations::rewrite::Proposal;
use crate::operations::{DraftFile, Progress};
use crate::rules::Gate;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Flags {
    force: bool,
    fresh: bool,
}

pub async fn run(call: &Call, job: &Job) -> Result<Value> {
    let Call { server, document, .. } = call;
    let Flags { force, fresh } = call.argument(0, "{\"force\", \"fresh\"}")?.unwrap_or_default();
    let judge = chosen_judge(server).await?;
    let progress = |it: Progress| job.report(&it.message, it.done, it.total);
    server.editor.refresh_annotations();
    let running = full_run::run(call.script(), judge.as_ref(), Options { force, fresh }, progress);
    let outcome = Arc::new(job.showing("Voice-safety", running).await?);

    call.set_notes(|notes| notes.audit = Some(outcome.clone())).await;
    server.editor.apply(document, |latest| outcome.edits(&latest.analysis)).await?;
    let latest = document.snapshot().await;
    let report = outcome.report(&latest.analysis);
    let summary = report.summary();
    if outcome.stopped_at_gate_0() {
        follow_up(call.clone(), outcome.redraft.clone().and_then(Result::ok), summary.clone());
    } else {
        let is_good = Gate::all()
            .all(|gate| matches!(report.gate(gate).status, Status::Passed | Status::Skipped));
        call.done(is_good, &summary);
    }
    Ok(
        json!({"summary": summary, "report": reports::page(document, &latest), "needsJudge": judge.is_none()}),
    )
}

/// After a failed Gate 0 the writer chooses what comes next. The run has answered by then.
fn follow_up(call: Call, redraft: Option<Proposal>, summary: String) {
    const SHOW: &str = "Show the redraft";
    const GO_ON: &str = "Judge the other gates anyway";
    tokio::spawn(async move {
        let choices = if redraft.is_some() { &[SHOW, GO_ON][..] } else { &[GO_ON] };
        let (server, document) = (call.server.clone(), call.document.clone());
        match (server.editor.ask(MessageType::WARNING, &summary, choices).await, redraft) {
            (Ok(Some(SHOW)), Some(redraft)) => {
                let offer = async move |_: &Job| proposals::offer(&call, &redraft).await;
                Jobs::run(&server, Name::Rewrite, Some(document), None, offer).await;
            }
            (Ok(Some(GO_ON)), _) => {
                let (snapshot, arguments) =
                    (document.snapshot().await, vec![json!({"force": true})]);
                Call { snapshot, arguments, ..call }.run(Name::RunFull, None).await;
            }
            (Ok(_), _) => {}
            (Err(_), redraft) => {
                call.done(false, &summary);
                if let Some(redraft) = redraft {
                    proposals::keep(&call, &redraft).await;
                }
            }
        }
    });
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
            let judge = chosen_judge(&server).await.ok()??;
            let script = DraftFile { analysis: &snapshot.analysis, path: document.path.as_deref() };
            let outcome = full_run::recall(script, &judge).await?;
            document.update(|state| _ = state.notes.audit.get_or_insert(Arc::new(outcome)));
            server.publish(&document).await;
            Some(())
        })
    });
}
