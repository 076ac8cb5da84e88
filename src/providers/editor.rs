//! The editor's own models, which the server reaches by a request to its client.

use anyhow::{Result, ensure};
use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::{LONGEST_REPLY, Reply, oversize, timed_out};
use crate::judge::{Question, Usage};
use crate::providers::JudgeSettings;

/// How a front end puts a prompt to its editor. The error is shown to the writer.
pub trait EditorModels: Send + Sync + 'static {
    fn ask(&self, request: ModelRequest) -> BoxFuture<'static, Result<ModelAnswer>>;
}

/// The parameters of `voicegate/askModel`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModelRequest {
    /// With none, the editor takes its first.
    pub model: Option<String>,
    /// All of it, as an editor's models take no system prompt and no schema.
    pub prompt: String,
    /// Seconds after which the answer is no longer wanted.
    pub timeout: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModelAnswer {
    pub text: String,
}

pub async fn send(
    models: &dyn EditorModels,
    settings: &JudgeSettings,
    question: &Question,
) -> Result<Reply> {
    let asking = models.ask(ModelRequest {
        model: settings.named_model().map(str::to_owned),
        prompt: question.as_one_prompt(),
        timeout: settings.timeout.as_secs(),
    });
    let answer = tokio::time::timeout(settings.timeout, asking).await;
    let text = answer.map_err(|_| timed_out(settings))??.text;
    ensure!(text.len() <= LONGEST_REPLY, oversize());
    Ok(Reply { text: Ok(text), usage: Usage::default() })
}
