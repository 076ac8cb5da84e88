//! The editor's own models, which the server reaches by a request to its client.

use anyhow::{Result, ensure};
use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::{LONGEST_REPLY, Respondent, oversize, timed_out};
use crate::judge::{JudgeSettings, Question};

/// How a front end puts a prompt to its editor. The error is shown to the writer.
pub trait EditorModels: Send + Sync + 'static {
    fn ask(&self, request: ModelRequest) -> BoxFuture<'static, Result<ModelAnswer>>;
}

/// The parameters of `voicegate/askModel`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelRequest {
    /// With none, the editor takes its first.
    pub model: Option<String>,
    /// All of it, as an editor's models take no system prompt and no schema.
    pub prompt: String,
    /// Seconds after which the answer is no longer wanted.
    pub timeout: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelAnswer {
    pub text: String,
}

pub(super) struct Editor<Models>(pub Models);

impl<Models: EditorModels> Respondent for Editor<Models> {
    fn respond(
        &self,
        settings: &JudgeSettings,
        question: &Question,
    ) -> BoxFuture<'static, Result<String>> {
        let asking = self.0.ask(ModelRequest {
            model: settings.named_model().map(str::to_owned),
            prompt: question.as_one_prompt(),
            timeout: settings.timeout.as_secs(),
        });
        let (patience, too_late) = (settings.timeout, timed_out(settings));
        Box::pin(async move {
            let answer = tokio::time::timeout(patience, asking).await.map_err(|_| too_late)??;
            ensure!(answer.text.len() <= LONGEST_REPLY, oversize());
            Ok(answer.text)
        })
    }
}
