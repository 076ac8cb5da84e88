//! A program of the user's: the prompt goes to its standard input, and it prints the answer.

use std::process::Stdio;
use std::sync::{LazyLock, Once};

use anyhow::{Context, Result, ensure};
use dashmap::DashSet;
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
    let group = child.id().context("the command has no process id")?;
    GROUPS.insert(group);
    let text = tokio::time::timeout(settings.timeout, Running { child, group }.converse(prompt))
        .await
        .map_err(|_| timed_out(settings))??;
    Ok(Reply { text: Ok(text), usage: Usage::default() })
}

/// A child that takes its own children with it when the call is dropped.
struct Running {
    child: Child,
    group: u32,
}

impl Running {
    async fn converse(mut self, prompt: String) -> Result<String> {
        let mut stdin = self.child.stdin.take().context("the command has no input")?;
        let stdout = self.child.stdout.take().context("the command has no output")?;
        let mut stderr = self.child.stderr.take().context("the command has no error output")?;
        // A pipe takes a shorter prompt whether or not it is read, so a failed write says nothing.
        let overfills_pipe = prompt.len() > 64 * 1024;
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
        let status = self.child.wait().await?;
        let complaints = String::from_utf8_lossy(&complaints);
        let last_words = complaints.trim().lines().last().unwrap_or("it gave no message");
        ensure!(status.success(), "the command failed ({status}): {last_words}");
        ensure!(
            written.is_ok() || !overfills_pipe,
            "the prompt was truncated: the command did not read all of it"
        );
        Ok(String::from_utf8_lossy(&answer).into_owned())
    }
}

async fn read_up_to_limit(pipe: impl AsyncRead + Unpin) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe.take(LONGEST_REPLY as u64 + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

impl Drop for Running {
    fn drop(&mut self) {
        GROUPS.remove(&self.group);
        // The child has an id only until it is reaped, after which the number may be another's.
        self.child.id().into_iter().for_each(end_group);
    }
}

/// The process group of each running command.
static GROUPS: LazyLock<DashSet<u32>> = LazyLock::new(DashSet::new);

/// Ends every running command, for an exit that drops nothing.
pub fn end_commands() {
    GROUPS.iter().for_each(|group| end_group(*group));
}

/// Ctrl-C reaches only the terminal's process group, and each command has one of its own.
pub fn end_commands_on_interrupt() {
    static WATCHER: Once = Once::new();
    let watch = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        if runtime.and_then(|runtime| runtime.block_on(tokio::signal::ctrl_c())).is_ok() {
            end_commands();
            std::process::exit(130);
        }
    };
    WATCHER.call_once(|| drop(std::thread::spawn(watch)));
}

#[cfg(unix)]
fn end_group(group: u32) {
    if let Ok(group) = libc::pid_t::try_from(group) {
        // SAFETY: `killpg` takes no pointers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
}

/// `kill_on_drop` ends the child itself.
#[cfg(not(unix))]
fn end_group(_: u32) {}
