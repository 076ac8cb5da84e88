//! A program of the user's: the prompt goes to its standard input, and it prints the answer.

use anyhow::{Context, Result, bail};

use super::Reply;
use super::process::Program;
use crate::judge::{Question, Usage};
use crate::providers::JudgeSettings;

pub async fn send(
    words: &[String],
    settings: &JudgeSettings,
    question: &Question,
) -> Result<Reply> {
    let mut program = Program::new(words)?.with_context(|| {
        format!("cannot start `{}`: there is no such program on the PATH", words[0])
    })?;
    program
        .command
        .env("VOICEGATE_SCHEMA_NAME", question.name)
        .env("VOICEGATE_SCHEMA", question.schema.to_json().to_string());
    let ended = program.run(question.as_one_prompt(), settings).await?;
    if !ended.status.success() {
        bail!("the command failed ({}): {}", ended.status, ended.last_words());
    }
    Ok(Reply { text: Ok(ended.stdout), usage: Usage::default() })
}
