//! Runs a judge's program in an empty folder, and ends it with all its children however we end.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use dashmap::DashMap;
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::{LONGEST_REPLY, oversize, timed_out};
use crate::project::ending;
use crate::providers::JudgeSettings;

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
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir().context("cannot make a folder to run the command in")?;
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

    pub fn hand_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::create_dir(&path).with_context(|| format!("cannot make {}", path.display()))?;
        Ok(path)
    }

    /// Lets the program read and write `target` under this name, if there is such a file.
    pub fn hand_link(&self, name: &str, target: &Path) -> Result<()> {
        // A symbolic link needs a privilege on Windows.
        #[cfg(not(unix))]
        use std::fs::hard_link as link;
        #[cfg(unix)]
        use std::os::unix::fs::symlink as link;

        let Ok(target) = target.canonicalize() else { return Ok(()) };
        link(&target, self.folder.path().join(name))
            .with_context(|| format!("cannot link to {}", target.display()))
    }

    pub async fn run(mut self, prompt: String, settings: &JudgeSettings) -> Result<Ended> {
        // A signal reaches only this process or its group, and each command has a group of its own.
        ending::on_signal(end_commands);
        let name = self.command.as_std().get_program().display().to_string();
        let child = self.command.spawn().with_context(|| format!("cannot start `{name}`"))?;
        let group = child.id().context("the command has no process id")?;
        GROUPS.insert(group, self.folder.path().to_owned());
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

/// The process group of each running command, and its folder.
static GROUPS: LazyLock<DashMap<u32, PathBuf>> = LazyLock::new(DashMap::new);

/// Ends every running command, for an exit that drops nothing. Its folder may hold the draft.
pub fn end_commands() {
    for command in GROUPS.iter() {
        end_group(*command.key());
        std::fs::remove_dir_all(command.value()).ok();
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
