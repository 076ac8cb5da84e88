//! Shows the writer what a model proposes, and applies it only once they accept.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::time::timeout;
use tower_lsp_server::ls_types::MessageType;
use tower_lsp_server::ls_types::request::Request;

use super::Call;
use crate::lsp::editor::{Editor, PATIENCE_WITH_PEOPLE};
use crate::lsp::open_document::Snapshot;
use crate::text::{apply_edits, excerpt};
use crate::workflows::rewrite::Proposal;

const WITHDRAWN: &str = "The passage has changed since, so the proposal was withdrawn.";
const RICH: &str = "/experimental/voicegate/proposals";

enum ShowProposal {}

impl Request for ShowProposal {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = "voicegate/showProposal";
}

/// Tells the editor to close a proposal that ends without the writer's answer.
struct Shown<'a>(&'a Editor, Option<u64>);

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.1 {
            self.0.notify("voicegate/withdrawProposal", json!({"id": id}));
        }
    }
}

pub async fn offer(call: &Call, proposal: &Proposal) -> Result<Value> {
    let is_accepted = tokio::select! {
        biased;
        () = outdated(call, proposal) => None,
        is_accepted = ask(call, proposal) => is_accepted,
    };
    let mut answer = match is_accepted {
        None => call.done(false, WITHDRAWN),
        Some(false) => json!({"summary": "The proposal was discarded."}),
        Some(true) => {
            apply(call, proposal).await?;
            json!({"summary": "The proposal was applied."})
        }
    };
    answer["accepted"] = json!(is_accepted == Some(true));
    answer["proposal"] = described(proposal);
    Ok(answer)
}

fn described(proposal: &Proposal) -> Value {
    let Proposal { title, before, after, warnings, .. } = proposal;
    json!({"title": title, "status": proposal.status(), "warnings": warnings, "before": before, "after": after})
}

/// Ends when the passage is no longer as it was.
async fn outdated(call: &Call, proposal: &Proposal) {
    let mut states = call.document.state.subscribe();
    while proposal.edit(&call.document.snapshot().await.analysis.document).is_some() {
        states.changed().await.ok();
    }
}

async fn ask(call: &Call, proposal: &Proposal) -> Option<bool> {
    static SHOWN: AtomicU64 = AtomicU64::new(1);
    let (editor, latest) = (&call.server.editor, call.document.snapshot().await);
    let edit = proposal.edit(&latest.analysis.document)?;
    if !editor.can(RICH) {
        let verdict = [&[format!("{}.", proposal.status().name())], &proposal.warnings[..]]
            .concat()
            .join(" ");
        let message =
            format!("{}\n“{}”\n{verdict}", proposal.title, excerpt(&proposal.after, 4000));
        return Some(
            editor.ask(MessageType::INFO, &message, &["Accept", "Discard"]).await == Some("Accept"),
        );
    }
    let mut shown = Shown(editor, Some(SHOWN.fetch_add(1, Ordering::Relaxed)));
    let mut params = described(proposal);
    params["id"] = json!(shown.1);
    params["uri"] = json!(call.document.uri);
    params["document"] = apply_edits(latest.text(), &[edit]).into();
    let Ok(answer) =
        timeout(PATIENCE_WITH_PEOPLE, editor.client.send_request::<ShowProposal>(params)).await
    else {
        return Some(false);
    };
    shown.1 = None;
    Some(answer.is_ok_and(|answer| answer["accepted"] == true))
}

async fn apply(call: &Call, proposal: &Proposal) -> Result<()> {
    // The new words may hold the old ones, so only one more copy of them shows that they are in.
    let mut copies_before = None;
    let build = |latest: &Snapshot| {
        let edit = proposal.edit(&latest.analysis.document);
        let copies = edit.as_ref().map(|edit| latest.text().matches(&edit.text).count());
        if copies_before.is_some_and(|before| copies.is_none_or(|now| now > before)) {
            return Ok(Vec::new());
        }
        copies_before = copies;
        Ok(vec![edit.context(WITHDRAWN)?])
    };
    call.server.editor.apply(&call.document, build).await
}
