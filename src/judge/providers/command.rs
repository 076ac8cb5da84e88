//! A program of the user's: the prompt goes to its standard input, and it prints the answer.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::{LONGEST_REPLY, Reply, oversize, timed_out};
use crate::judge::{JudgeSettings, Question, Usage};

pub async fn send(
    words: &[String],
    settings: &JudgeSettings,
    question: &Question,
) -> Result<Reply> {
    let schema = question.schema.to_json().to_string();
    let prompt = format!(
        "{}\n\nReply with one JSON object that fits this schema, and nothing else:\n{schema}\n\n{}",
        question.instructions, question.material
    );
    // Not the project's folder: many model clients obey the settings that they find there.
    let folder = tempfile::tempdir().context("cannot make a folder to run the command in")?;
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .current_dir(folder.path())
        .env("VOICEGATE_SCHEMA_NAME", question.name)
        .env("VOICEGATE_SCHEMA", schema)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let child = command.spawn().with_context(|| format!("cannot start `{}`", words[0]))?;
    let text = tokio::time::timeout(settings.timeout, Running(child).converse(prompt))
        .await
        .map_err(|_| timed_out(settings))??;
    Ok(Reply { text: Ok(text), usage: Usage::default() })
}

/// A child that takes its own children with it when the call is dropped.
struct Running(Child);

impl Running {
    async fn converse(mut self, prompt: String) -> Result<String> {
        let mut stdin = self.0.stdin.take().context("the command has no input")?;
        let stdout = self.0.stdout.take().context("the command has no output")?;
        let mut stderr = self.0.stderr.take().context("the command has no error output")?;
        let write = async move { Ok(stdin.write_all(prompt.as_bytes()).await) };
        let answer = async {
            let answer = read_up_to_limit(stdout).await?;
            ensure!(answer.len() <= LONGEST_REPLY, oversize());
            Ok(answer)
        };
        let complaints = async {
            let kept = read_up_to_limit(&mut stderr).await?;
            tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await?;
            anyhow::Ok(kept)
        };
        let (written, answer, complaints) = tokio::try_join!(write, answer, complaints)?;
        let status = self.0.wait().await?;
        let complaints = String::from_utf8_lossy(&complaints);
        let last_words = complaints.trim().lines().last().unwrap_or("it gave no message");
        ensure!(status.success(), "the command failed ({status}): {last_words}");
        written.context("the prompt was truncated: the command did not read all of it")?;
        Ok(String::from_utf8_lossy(&answer).into_owned())
    }
}

async fn read_up_to_limit(pipe: impl AsyncRead + Unpin) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.take(LONGEST_REPLY as u64 + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

#[cfg(unix)]
impl Drop for Running {
    fn drop(&mut self) {
        if let Some(group) = self.0.id().and_then(|id| libc::pid_t::try_from(id).ok()) {
            // SAFETY: `killpg` takes no pointers. The child has an id only until it is reaped, so
            // the group is still the one that it leads.
            unsafe { libc::killpg(group, libc::SIGKILL) };
        }
    }
}
