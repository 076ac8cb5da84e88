//! The server's commands. Each is a constant beside its handler, and a line of [`ALL`].

pub mod audit;
mod call;
pub mod fixing;
mod handler;
pub mod judges;
pub mod model;
mod profile;
pub mod proposals;
pub mod quoting;
pub mod reading;
pub mod report;
pub mod reviews;
pub mod rewriting;
pub mod setup;
pub mod status;
mod typed;
pub mod verify;

use std::sync::Arc;

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::ExecuteCommandParams;

pub use self::handler::Command;
use super::server::Server;

pub const ALL: &[Command] = &[
    audit::AUDIT,
    reviews::REVIEW,
    reviews::APPLY_REVIEW,
    reviews::PERSONA_REVIEW,
    verify::VERIFY,
    verify::PIN_BASELINE,
    rewriting::REWRITE,
    rewriting::DRAFT,
    proposals::ACCEPT_PROPOSAL,
    reviews::CLEAR_NOTES,
    fixing::FIX_ALL,
    fixing::APPLY_EDITS,
    setup::ALLOW_WORD,
    setup::NO_PILLARS,
    setup::THAT_IS_ME,
    profile::BUILD_PROFILE,
    judges::CHECK_JUDGE,
    judges::LIST_MODELS,
    model::FETCH_MODEL,
    status::STATUS,
    report::REPORT,
    reading::SPEECH,
    reading::READ_AS,
    quoting::FIND_QUOTE,
    quoting::INSERT_QUOTE,
    setup::GUIDANCE,
    status::OVERVIEW,
    status::SAVE_OVERVIEW,
];

pub async fn execute(server: &Arc<Server>, params: ExecuteCommandParams) -> Result<Value> {
    let unknown = || Error::invalid_params(format!("there is no command {}", params.command));
    let command = ALL.iter().find(|it| it.id == params.command).ok_or_else(unknown)?;
    command
        .execute(server, params.arguments, params.work_done_progress_params.work_done_token)
        .await
}
