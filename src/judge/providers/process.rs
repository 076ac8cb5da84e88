//! Runs a judge's program in an empty folder, and ends it with all its children however we end.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::{LazyLock, Once};

use anyhow::{Context, Result, ensure};
use dashmap::DashSet;
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::{LONGEST_REPLY, oversize, timed_out};
use crate::judge::JudgeSettings;

pub struct Program {
    pub command: Command,
    /// Not the project's folder: many model clients obey the settings that they find there.
    folder: TempDir,
}

pub struct Ended {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// The program and arguments in `words`, or `None` if it is not installed.
    pub fn new(words: &[String]) -> Result<Option<Program>> {
        let Some(path) = find(&words[0]) else { return Ok(None) };
        let folder = tempfile::tempdir().context("cannot make a folder to run the command in")?;
        let mut command = Command::new(path);
        command
            .args(&words[1..])
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        Ok(Some(Program { command, folder }))
    }

    /// Puts a file into the program's folder.
    pub fn hand_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    pub async fn run(mut self, prompt: String, settings: &JudgeSettings) -> Result<Ended> {
        end_commands_on_interrupt();
        let name = self.command.as_std().get_program().display().to_string();
        let child = self.command.spawn().with_context(|| format!("cannot start `{name}`"))?;
        let group = child.id().context("the command has no process id")?;
        GROUPS.insert(group);
        tokio::time::timeout(settings.timeout, Running { child, group }.converse(prompt))
            .await
            .map_err(|_| timed_out(settings))?
    }
}

/// This finds the `.cmd` files that npm installs on Windows. It never looks in the project, where
/// a relative entry of the PATH would lead.
fn find(name: &str) -> Option<PathBuf> {
    if Path::new(name).is_absolute() {
        return which::which(name).ok();
    }
    let path = std::env::var_os("PATH")?;
    let mut folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| which::which(folder.join(name)).ok())
}

impl Ended {
    pub fn last_words(&self) -> &str {
        let mut outputs = [&self.stderr, &self.stdout].into_iter();
        outputs.find_map(|it| it.trim().lines().last()).unwrap_or("it gave no message")
    }
}

/// A child that takes its own children with it when the call is dropped.
struct Running {
    child: Child,
    group: u32,
}

impl Running {
    async fn converse(mut self, prompt: String) -> Result<Ended> {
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
        ensure!(
            written.is_ok() || !overfills_pipe || !status.success(),
            "the prompt was truncated: the command did not read all of it"
        );
        let [stdout, stderr] =
            [answer, complaints].map(|it| String::from_utf8_lossy(&it).into_owned());
        Ok(Ended { status, stdout, stderr })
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

/// A signal reaches only this process or its group, and each command has a group of its own.
/// The handlers stand by the time that this returns.
fn end_commands_on_interrupt() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        let _entered = runtime.enter();
        let signal = ending_signal();
        std::thread::spawn(move || {
            let number = runtime.block_on(signal);
            end_commands();
            std::process::exit(128 + number);
        });
    });
}

/// The number of the first signal that asks us to end. One that is ignored, as under `nohup`,
/// stays so.
#[cfg(unix)]
fn ending_signal() -> impl Future<Output = i32> {
    use tokio::signal::unix::{SignalKind, signal};

    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only fills it in.
    let is_ignored = |number| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let mut signals = vec![Box::pin(std::future::pending()) as futures::future::BoxFuture<i32>];
    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        if !is_ignored(number)
            && let Ok(mut stream) = signal(SignalKind::from_raw(number))
        {
            signals.push(Box::pin(async move {
                stream.recv().await;
                number
            }));
        }
    }
    async { futures::future::select_all(signals).await.0 }
}

#[cfg(not(unix))]
async fn ending_signal() -> i32 {
    match tokio::signal::ctrl_c().await {
        Ok(()) => 2,
        Err(_) => std::future::pending().await,
    }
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
