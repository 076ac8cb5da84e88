//! "Download the meaning model", and the one offer of it.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::Result;
use tower_lsp_server::ls_types::MessageType;

use super::handler::{Command, JudgeCall, OnJudge, typed};
use crate::lsp::protocol::Answer;
use crate::lsp::server::Server;
use crate::providers::meaning;
use crate::text::words::capitalized;

pub const FETCH_MODEL: Command = Command::new("voicegate.fetchModel", OnJudge(&typed(fetch_model)));

async fn fetch_model(JudgeCall { server, job }: &JudgeCall) -> Result<Answer> {
    let (total, shown) = (meaning::megabytes(meaning::BYTES), Cell::new(None));
    let fetching = meaning::fetch(|bytes| {
        let done = meaning::megabytes(bytes);
        if shown.replace(Some(done)) != Some(done) {
            job.report(&format!("{done} of {total} MB"), done, total);
        }
    });
    let (kind, summary) = match job.showing("Downloading the meaning model", fetching).await {
        Ok(_) => (MessageType::INFO, "The meaning model is ready for checks and rewrites.".into()),
        Err(cause) => (MessageType::ERROR, capitalized(&format!("{cause:#}."))),
    };
    server.editor.show(kind, &summary);
    Ok(Answer { ok: Some(kind == MessageType::INFO), ..Answer::saying(summary) })
}

/// Asks a writer who has no meaning model whether they want it, once ever. Nothing waits for the answer.
pub fn offer_once(server: &Arc<Server>) {
    const YES: &str = "Download";
    if !server.editor.abilities().asks_questions || !meaning::claim_offer() {
        return;
    }
    let offer = format!(
        "Download the meaning model ({} MB)? It notices when an edit changes what you said. It runs on this computer, and sends your text nowhere.",
        meaning::megabytes(meaning::BYTES)
    );
    let server = server.clone();
    tokio::spawn(async move {
        if let Ok(Some(YES)) = server.editor.ask(MessageType::INFO, &offer, &[YES, "No"]).await {
            // The command itself tells how it went.
            FETCH_MODEL.execute(&server, Vec::new(), None).await.ok();
        }
    });
}
