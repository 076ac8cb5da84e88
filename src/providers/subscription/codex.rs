//! How Codex is kept from its tools and from the user's files.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::project::user;
use crate::providers::process::Program;

const SETTINGS: [&str; 20] = [
    // Tools. `apps` are the connectors of a ChatGPT account.
    "features.apps=false",
    "features.code_mode_host=false",
    "features.goals=false",
    "features.image_generation=false",
    "features.multi_agent=false",
    "features.shell_tool=false",
    "features.sleep_tool=false",
    "features.view_image=false",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "web_search=disabled",
    "approval_policy=never",
    // What it would run, or add to the prompt.
    "features.hooks=false",
    "features.plugins=false",
    "skills.bundled.enabled=false",
    "skills.include_instructions=false",
    "project_doc_max_bytes=0",
    "include_environment_context=false",
    // The ignored config may have opted out.
    "analytics.enabled=false",
    // Offline, it would otherwise wait out the whole time-out.
    "features.unbounded_connection_retries=false",
];

pub fn confine(program: &mut Program, schema: &str) -> Result<()> {
    let schema = program.hand_file("schema.json", schema)?;
    program
        .command
        .args(["exec", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config"])
        .args(["--sandbox", "read-only", "--output-schema"])
        .arg(schema)
        .args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]))
        // Without this it keeps `apply_patch`, whose errors confirm a guess at a line of any file.
        .env("CODEX_EXEC_SERVER_URL", "none");
    hand_login(program)
}

/// No setting keeps the `AGENTS.md` in Codex's home out of the prompt, so it gets a home that holds
/// only the login. That is a link, as Codex renews it in place.
fn hand_login(program: &mut Program) -> Result<()> {
    let chosen = env::var_os("CODEX_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let users_home =
        chosen.or_else(|| Some(user::home()?.join(".codex"))).context("there is no home folder")?;
    let has_key = env::var_os("CODEX_API_KEY").is_some();
    if !has_key && !users_home.join("auth.json").is_file() {
        // A keyring files a login under the home's path, and the ignored config would name it.
        program.command.args(["-c", "cli_auth_credentials_store=auto"]);
        return Ok(());
    }
    let home = program.hand_folder("home")?;
    for name in ["auth.json", ".env"] {
        program.hand_link(&format!("home/{name}"), &users_home.join(name))?;
    }
    program.command.env("CODEX_HOME", home);
    Ok(())
}
