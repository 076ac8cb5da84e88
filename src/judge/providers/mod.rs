//! The wire formats: a question goes in, and the text of a complete answer comes out.

mod agent;
mod anthropic;
mod command;
mod editor;
mod http;
mod ollama;
mod openai;
mod process;
mod subscription;

use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::future::BoxFuture;
use serde_json::Value;

pub use self::agent::{AgentAnswers, OpenQuestion};
pub use self::editor::{EditorModels, ModelAnswer, ModelRequest};
use self::http::Http;
pub use self::process::end_commands;
pub use self::subscription::Subscription;
use super::endpoint::{Api, Endpoint};
use super::settings::Transport;
use super::{JudgeSettings, Question, Usage};

const LONGEST_REPLY: usize = 2 << 20;

#[derive(Default)]
pub struct Provider {
    http: Http,
    /// What an OpenAI-compatible server has turned out to accept.
    dialect: Mutex<openai::Dialect>,
    respondent: Option<Box<dyn Respondent>>,
}

/// A judge that is reached from within this process: the editor, an agent or a test's script.
pub trait Respondent: Send + Sync + 'static {
    fn respond(
        &self,
        settings: &JudgeSettings,
        question: &Question,
    ) -> BoxFuture<'static, Result<String>>;
}

/// A reply costs tokens even when it holds no usable answer.
pub struct Reply {
    pub text: Result<String>,
    pub usage: Usage,
}

impl Provider {
    pub fn answered_by(respondent: impl Respondent) -> Provider {
        Provider { respondent: Some(Box::new(respondent)), ..Provider::default() }
    }

    pub fn of_editor(models: impl EditorModels) -> Provider {
        Provider::answered_by(editor::Editor(models))
    }

    pub async fn send(&self, settings: &JudgeSettings, question: &Question) -> Result<Reply> {
        if let Some(respondent) = &self.respondent {
            let text = respondent.respond(settings, question).await;
            return Ok(Reply { text, usage: Usage::default() });
        }
        match &settings.transport {
            Transport::Command(words) => command::send(words, settings, question).await,
            Transport::Subscription(program, words) => {
                program.send(words, settings, question).await
            }
            Transport::Http(endpoint) => {
                let server = self.http.server(endpoint, settings)?;
                match endpoint.api {
                    Api::Anthropic => anthropic::send(&server, question).await,
                    Api::OpenAi => openai::send(&server, &self.dialect, question).await,
                    Api::Ollama => ollama::send(&server, question).await,
                }
            }
            Transport::Editor | Transport::Agent => {
                bail!("the provider `editor` works only inside VS Code; choose another one here")
            }
        }
    }

    pub async fn list_models(
        &self,
        endpoint: &Endpoint,
        settings: &JudgeSettings,
    ) -> Result<Vec<String>> {
        let server = self.http.server(endpoint, settings)?;
        let (path, list, name) = match endpoint.api {
            Api::Anthropic => (anthropic::path(&server, "models"), "data", "id"),
            Api::OpenAi => (openai::path(&server, "models"), "data", "id"),
            Api::Ollama => (ollama::path(&server, "tags"), "models", "name"),
        };
        // Anthropic gives twenty to a page unless it is asked for more.
        let query = (endpoint.api == Api::Anthropic).then_some("limit=1000");
        let reply = server.get(&path, query).await?;
        let models = reply[list].as_array().or(reply.as_array());
        let models = models.with_context(|| format!("{endpoint} gave no list of models"))?;
        Ok(models.iter().filter_map(|model| model[name].as_str()).map(str::to_owned).collect())
    }
}

fn tokens(input: &Value, output: &Value) -> Usage {
    let [input_tokens, output_tokens] = [input, output].map(|count| count.as_u64().unwrap_or(0));
    Usage { input_tokens, output_tokens, ..Usage::default() }
}

fn cut_off() -> anyhow::Error {
    anyhow!("the answer was cut off at the token limit; raise `max_tokens` or the model's context")
}

fn oversize() -> anyhow::Error {
    anyhow!("the reply is larger than the limit of {} MB", LONGEST_REPLY >> 20)
}

fn timed_out(settings: &JudgeSettings) -> anyhow::Error {
    let seconds = settings.timeout.as_secs();
    anyhow!("the call timed out after {seconds} s; raise `timeout` if the model is slow")
}

/// Catches a server that dropped part of the prompt, by the number of tokens that it says it read.
fn ensure_read_whole(question: &Question, tokens_read: u64) -> Result<()> {
    const SMALLEST_CONTEXT: u64 = 500;
    const USUAL_CONTEXT: u64 = 2048;
    let parts = [&question.instructions, &question.material];
    let words = parts.iter().map(|part| part.split_whitespace().count() as u64).sum::<u64>();
    let bytes = parts.iter().map(|part| part.len() as u64).sum::<u64>();
    // A word is at least one token. A tiny count for a short prompt is no context's size, though:
    // it comes from a server that leaves out the prefix that it had cached.
    let too_few = tokens_read < words && (tokens_read >= SMALLEST_CONTEXT || words > USUAL_CONTEXT);
    // Contexts are powers of two, and a prompt cut to fit one lands within a few tokens of it.
    let fills_a_context =
        tokens_read < bytes / 4 && (11..24).any(|power| tokens_read.abs_diff(1 << power) <= 4);
    ensure!(
        tokens_read == 0 || !(too_few || fills_a_context),
        "the prompt was truncated: the server read {tokens_read} tokens of its {words} words; \
         give the model a larger context"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Schema;

    #[test]
    fn truncation_shows_in_the_token_count() {
        let is_whole = |words: usize, tokens_read| {
            let material = "bread ".repeat(words);
            let question =
                Question { name: "q", instructions: String::new(), material, schema: Schema::Text };
            ensure_read_whole(&question, tokens_read).is_ok()
        };
        assert!(is_whole(3500, 4600) && is_whole(3500, 0) && is_whole(600, 12));
        assert!(!is_whole(9000, 3000) && !is_whole(3500, 4095) && !is_whole(3500, 12));
    }
}
