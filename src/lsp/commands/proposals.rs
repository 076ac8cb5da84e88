//! Shows the writer what a model proposes, and applies it only once they accept.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use tokio::time::timeout;
use tower_lsp_server::ls_types::MessageType;

use super::handler::{Call, Command, OnDocument, typed};
use super::model;
use crate::lsp::editor::{Editor, PATIENCE_WITH_PEOPLE};
use crate::lsp::open_document::{Snapshot, locked};
use crate::lsp::protocol::{
    Answer, OfferedProposal, ProposalSummary, ShowProposal, WithdrawProposal,
};
use crate::operations::rewrite::Proposal;
use crate::text::{apply_edits, excerpt, plain};

pub const ACCEPT_PROPOSAL: Command =
    Command::new("voicegate.acceptProposal", OnDocument(&typed(accept_kept)));

pub const ACCEPT: &str = "Accept the proposal";
/// A longer proposal does not fit into a question, and nobody should accept what they cannot read.
const LONGEST_ASKED: usize = 4000;
const WITHDRAWN: &str = "The passage has changed since, so the proposal was withdrawn.";

/// Tells the editor to close a proposal that ends without the writer's answer.
struct Shown<'a>(&'a Editor, Option<u64>);

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.1 {
            self.0.notify::<WithdrawProposal>(WithdrawProposal { id });
        }
    }
}

enum Decision {
    Accepted,
    Discarded,
    Withdrawn,
    /// The editor cannot ask, so the proposal waits as a code action.
    Waiting,
}

pub async fn offer(call: &Call, proposal: &Proposal) -> Result<Answer> {
    let decision = tokio::select! {
        biased;
        () = outdated(call, proposal) => Decision::Withdrawn,
        decision = ask(call, proposal) => decision,
    };
    let answer = match decision {
        Decision::Accepted => apply(call, proposal).await?,
        Decision::Discarded => Answer::saying("The proposal was discarded."),
        Decision::Withdrawn => {
            call.done(false, WITHDRAWN);
            Answer::saying(WITHDRAWN)
        }
        Decision::Waiting => keep(call, proposal).await,
    };
    model::offer_once(&call.server);
    let accepted = Some(matches!(decision, Decision::Accepted));
    Ok(Answer { accepted, proposal: Some(described(proposal)), ..answer })
}

/// Opens the proposal as a report, and leaves it to be accepted by a code action.
pub async fn keep(call: &Call, proposal: &Proposal) -> Answer {
    *locked(&call.document.proposal) = Some(proposal.clone());
    let summary = format!("{} To take it, choose the code action “{ACCEPT}”.", verdict(proposal));
    let [before, after] = [&proposal.before, &proposal.after].map(|text| plain::lines(text));
    let page =
        format!("{}\n\n{summary}\n\nNow:\n\n{before}\n\nProposed:\n\n{after}\n", proposal.title);
    call.present("Proposal", proposal.warnings.is_empty(), &summary, |_| page.clone()).await;
    Answer { report: Some(page), ..Answer::saying(summary) }
}

async fn accept_kept(call: &Call) -> Result<Answer> {
    let proposal = locked(&call.document.proposal).take().context("No proposal is waiting.")?;
    apply(call, &proposal).await
}

fn verdict(proposal: &Proposal) -> String {
    let mut parts = vec![format!("{}.", proposal.status().name())];
    parts.extend(proposal.warnings.iter().cloned());
    parts.extend(proposal.remaining.iter().map(|it| format!("Still found: {it}")));
    parts.extend(changes(proposal));
    parts.join(" ")
}

fn changes(proposal: &Proposal) -> Vec<String> {
    let repair = proposal.was_repaired.then(|| "The model's one repair was used.".to_owned());
    proposal.changes().into_iter().chain(repair).collect()
}

fn described(proposal: &Proposal) -> ProposalSummary {
    let Proposal { title, before, after, warnings, remaining, .. } = proposal.clone();
    ProposalSummary {
        title,
        status: proposal.status().name().to_owned(),
        warnings,
        remaining,
        changes: changes(proposal),
        before,
        after,
    }
}

/// Ends when the passage is no longer as it was.
async fn outdated(call: &Call, proposal: &Proposal) {
    let mut states = call.document.state.subscribe();
    while proposal.edit(&call.document.snapshot().await.analysis.document).is_some() {
        states.changed().await.ok();
    }
}

async fn ask(call: &Call, proposal: &Proposal) -> Decision {
    static SHOWN: AtomicU64 = AtomicU64::new(1);
    let (editor, latest) = (&call.server.editor, call.document.snapshot().await);
    let Some(edit) = proposal.edit(&latest.analysis.document) else { return Decision::Withdrawn };
    if !editor.abilities().own.proposals {
        if proposal.after.len() > LONGEST_ASKED {
            return Decision::Waiting;
        }
        let words = excerpt(&proposal.after, LONGEST_ASKED);
        let message = format!("{}\n“{words}”\n{}", proposal.title, verdict(proposal));
        return match editor.ask(MessageType::INFO, &message, &["Accept", "Discard"]).await {
            Ok(Some("Accept")) => Decision::Accepted,
            Ok(_) => Decision::Discarded,
            Err(_) => Decision::Waiting,
        };
    }
    let id = SHOWN.fetch_add(1, Ordering::Relaxed);
    let mut shown = Shown(editor, Some(id));
    let params = OfferedProposal {
        id,
        uri: call.document.uri.clone(),
        document: apply_edits(latest.text(), &[edit]),
        summary: described(proposal),
    };
    let Ok(answer) =
        timeout(PATIENCE_WITH_PEOPLE, editor.client.send_request::<ShowProposal>(params)).await
    else {
        return Decision::Discarded;
    };
    shown.1 = None;
    if answer.is_ok_and(|answer| answer.accepted) {
        Decision::Accepted
    } else {
        Decision::Discarded
    }
}

async fn apply(call: &Call, proposal: &Proposal) -> Result<Answer> {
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
    call.server.editor.apply(&call.document, build).await?;
    Ok(Answer::saying("The proposal was applied."))
}
