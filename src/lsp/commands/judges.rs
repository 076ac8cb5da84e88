//! The commands that help to choose a judge.

use anyhow::{Context, Result};

use super::handler::{Command, JudgeCall, NoJudge, OnJudge, typed};
use crate::lsp::protocol::Answer;
use crate::providers::{self, JudgeLayer, doctor};

pub const CHECK_JUDGE: Command = Command::new("voicegate.checkJudge", OnJudge(&typed(check_judge)));
pub const LIST_MODELS: Command =
    Command::new("voicegate.listModels", OnJudge(&typed(list_models))).taking("a judge's settings");

async fn check_judge(JudgeCall { server, job }: &JudgeCall) -> Result<Answer> {
    let judge = server.chosen_judge().await?.context(NoJudge)?;
    let (is_ok, summary) = match job.showing("Asking the judge", doctor::probe(&judge)).await {
        Ok(answered) => (true, format!("The judge works: {answered}.")),
        Err(cause) => (false, format!("The judge, {}, does not answer: {cause}", judge.name())),
    };
    Ok(Answer { ok: Some(is_ok), ..Answer::saying(summary) })
}

/// The models of a service that the writer is about to choose.
async fn list_models(_: &JudgeCall, service: JudgeLayer) -> Result<Answer> {
    Ok(Answer { models: Some(providers::list_models(&service).await?), ..Answer::default() })
}
