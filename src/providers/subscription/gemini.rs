//! How Gemini CLI is kept from its tools and from the user's files.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use json_comments::StripComments;
use serde_json::{Map, Value, json};

use crate::project::file::read_text;
use crate::project::user;
use crate::providers::process::Program;

/// The service rejects an empty list of tools, so one stays, which only sets the chat's title.
const POLICY: &str = r#"
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "update_topic"
decision = "allow"
priority = 999
"#;

/// In place of its own instructions, which are for writing code.
const SYSTEM_PROMPT: &str = "Do what the message asks, and use no tool.\n";

/// The files in `~/.gemini` that hold a login.
const LOGIN: [&str; 3] = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"];
/// The user's settings that are kept. Others name programs to run and folders to attach.
const KEPT_SETTINGS: [&str; 4] = ["security", "model", "billing", "privacy"];

pub fn confine(program: &mut Program) -> Result<()> {
    // These win over the computer's defaults, once the working folder is trusted.
    let settings = json!({
        "hooksConfig": {"enabled": false},
        "skills": {"enabled": false},
        "ide": {"enabled": false},
        "tools": {"discoveryCommand": "", "sandbox": false},
        "context": {"includeDirectoryTree": false, "memoryBoundaryMarkers": []},
    });
    program.hand_folder(".gemini")?;
    program.hand_file(".gemini/settings.json", &settings.to_string())?;
    let policy = program.hand_file("policy.toml", POLICY)?;
    let system_prompt = program.hand_file("system.md", SYSTEM_PROMPT)?;
    // An error leaves the prompt in a file there, which anyone may read.
    let temporary = program.hand_folder("tmp")?;
    program
        .command
        .args(["--skip-trust", "--output-format", "json", "--extensions", "none"])
        .args(["--allowed-mcp-server-names", "none", "--policy"])
        .arg(policy)
        .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        .env("GEMINI_SYSTEM_MD", system_prompt)
        .envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, &temporary)));
    hand_login(program)
}

/// No setting keeps the `GEMINI.md` in its home out of the prompt, or the prompt out of the chats
/// that it saves there. So it gets a home that holds only the login.
fn hand_login(program: &mut Program) -> Result<()> {
    let chosen = env::var_os("GEMINI_CLI_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let users_home = chosen.or_else(user::home).context("there is no home folder")?;
    let home = program.hand_folder("home")?;
    program.hand_folder("home/.gemini")?;
    for name in LOGIN {
        program
            .hand_link(&format!("home/.gemini/{name}"), &users_home.join(".gemini").join(name))?;
    }
    let settings = kept_settings(&users_home.join(".gemini/settings.json"))?;
    program.hand_file("home/.gemini/settings.json", &settings.to_string())?;
    // It takes its variables from the nearest such file, which must not be a stranger's in `/tmp`.
    let mut variables = [".gemini/.env", ".env"].into_iter().map(|name| users_home.join(name));
    match variables.find(|file| file.is_file()) {
        Some(file) => program.hand_link(".gemini/.env", &file)?,
        None => drop(program.hand_file(".gemini/.env", "")?),
    }
    program.command.env("GEMINI_CLI_HOME", home);
    Ok(())
}

fn kept_settings(file: &Path) -> Result<Value> {
    let text = if file.exists() { read_text(file)? } else { "{}".to_owned() };
    let mut settings: Map<String, Value> =
        serde_json::from_reader(StripComments::new(text.as_bytes()))
            .with_context(|| format!("cannot read {}", file.display()))?;
    settings.retain(|key, _| KEPT_SETTINGS.contains(&key.as_str()));
    Ok(settings.into())
}
