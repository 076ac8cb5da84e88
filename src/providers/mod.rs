//! The ways to a model: HTTP services, programs, the editor's own, and the meaning model.

mod anthropic;
mod chosen;
mod command;
#[cfg(all(test, unix))]
mod command_tests;
pub mod doctor;
mod editor;
mod endpoint;
mod environment;
mod http;
pub mod meaning;
mod ollama;
mod openai;
mod process;
mod settings;
mod subscription;

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

pub use self::chosen::{choose, choose_in_editor, chosen_judge, list_models};
pub use self::editor::{EditorModels, ModelAnswer, ModelRequest};
pub use self::process::end_commands;
pub use self::settings::{JudgeLayer, JudgeSettings};
use self::subscription::Subscription;
use crate::judge::{Question, Usage};

const LONGEST_REPLY: usize = 2 << 20;

/// A reply costs tokens even when it holds no usable answer.
pub struct Reply {
    pub text: Result<String>,
    pub usage: Usage,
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
