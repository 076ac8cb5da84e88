//! A scratch folder in which the binary runs with a scrubbed environment.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_voicegate");

/// `home/` is the user's home, and commands run in `project/`.
pub struct Sandbox {
    folder: TempDir,
    environment: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let sandbox = Sandbox { folder: tempfile::tempdir().unwrap(), environment: Vec::new() };
        std::fs::create_dir(sandbox.path("")).unwrap();
        std::fs::create_dir(sandbox.home()).unwrap();
        sandbox
    }

    pub fn with_env(
        mut self,
        variables: impl IntoIterator<Item = (&'static str, String)>,
    ) -> Sandbox {
        self.environment
            .extend(variables.into_iter().map(|(name, value)| (name.to_owned(), value)));
        self
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// A path in the project.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Sandbox {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.path("")).env_clear();
        command.env("HOME", self.home()).env("PATH", std::env::var_os("PATH").unwrap());
        command.envs(self.environment.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_stdin(arguments, "")
    }

    pub fn run_with_stdin(&self, arguments: &[&str], stdin: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that fails early does not read its input.
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Each finding in a JSON report of `check`, as "rule|text".
    pub fn findings(&self) -> Vec<String> {
        let files = self.json()["files"].as_array().unwrap().clone();
        let findings = files.iter().flat_map(|file| file["findings"].as_array().unwrap());
        findings
            .map(|it| format!("{}|{}", it["rule"].as_str().unwrap(), it["text"].as_str().unwrap()))
            .collect()
    }

    pub fn rules(&self) -> Vec<String> {
        self.findings().iter().map(|it| it.split('|').next().unwrap().to_owned()).collect()
    }
}
