//! The vendors' own programs, which answer on a subscription and need no key.
//!
//! They are agents, and a draft is untrusted, so each is started with no tools.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde_json::Value;

use super::process::{Ended, Program};
use super::{Reply, cut_off, tokens};
use crate::judge::{JudgeSettings, Question};

const GEMINI_DENIES_ALL: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n";
/// Gemini's exit code for a missing login.
const GEMINI_NOT_LOGGED_IN: i32 = 41;

static ABOUT_LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\blog(ged)? ?in\b|\bsign(ed)?[ -]in\b|\bauth(enticat|\b)|unauthori[sz]ed|\b401\b",
    )
    .expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subscription {
    Claude,
    Codex,
    Gemini,
}

impl Subscription {
    pub fn named(provider: &str) -> Option<Self> {
        [Self::Claude, Self::Codex, Self::Gemini].into_iter().find(|it| it.provider() == provider)
    }

    pub fn provider(self) -> &'static str {
        match self {
            Self::Claude => "claude-cli",
            Self::Codex => "codex-cli",
            Self::Gemini => "gemini-cli",
        }
    }

    pub fn executable(self) -> &'static str {
        self.provider().trim_end_matches("-cli")
    }

    pub(super) async fn send(
        self,
        words: &[String],
        settings: &JudgeSettings,
        question: &Question,
    ) -> Result<Reply> {
        let mut program = Program::new(words)?.with_context(|| {
            format!(
                "`{}` is not installed, or not on the PATH; install it, or give its full path as \
                 `command`",
                words[0]
            )
        })?;
        self.add_arguments(&mut program, &question.schema.to_json().to_string())?;
        if let Some(model) = settings.named_model() {
            program.command.args(["--model", model]);
        }
        let ended = program.run(without_mentions(&question.as_one_prompt()), settings).await?;
        let report = json_of(&ended.stdout);
        let usage = tokens(&report["usage"]["input_tokens"], &report["usage"]["output_tokens"]);
        Ok(Reply { text: self.answer(&ended, &report).map(|it| with_mentions(&it)), usage })
    }

    #[rustfmt::skip]
    fn add_arguments(self, program: &mut Program, schema: &str) -> Result<()> {
        match self {
            // Without `--safe-mode` it would load the user's plugins, ours among them.
            Self::Claude => program.command.args([
                "-p", "--safe-mode", "--tools", "", "--no-session-persistence",
                "--output-format", "json", "--json-schema", schema,
            ]),
            // The user's config is where its MCP servers are named.
            Self::Codex => {
                let schema = program.hand_file("schema.json", schema)?;
                program.command.args([
                    "exec", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config",
                    "--sandbox", "read-only", "-c", "features.shell_tool=false",
                    "-c", "features.view_image=false", "-c", "web_search=disabled",
                    "--output-schema",
                ]).arg(schema)
            }
            Self::Gemini => {
                let policy = program.hand_file("policy.toml", GEMINI_DENIES_ALL)?;
                program.command.args([
                    "--skip-trust", "--output-format", "json", "--extensions", "none", "--policy",
                ]).arg(policy)
            }
        };
        Ok(())
    }

    /// `report` is the standard output as JSON.
    fn answer(self, ended: &Ended, report: &Value) -> Result<String> {
        let has_failed = match self {
            Self::Claude => report["is_error"] == true,
            Self::Codex => false,
            Self::Gemini => !report["error"].is_null(),
        };
        if has_failed || !ended.status.success() {
            return Err(self.failure(ended, report));
        }
        let answer = match self {
            Self::Claude if report["stop_reason"] == "max_tokens" => return Err(cut_off()),
            Self::Claude if report["structured_output"].is_object() => {
                return Ok(report["structured_output"].to_string());
            }
            Self::Claude => report["result"].as_str(),
            Self::Codex => Some(ended.stdout.as_str()),
            Self::Gemini => report["response"].as_str(),
        };
        answer.map(str::to_owned).ok_or_else(|| self.failure(ended, report))
    }

    fn failure(self, ended: &Ended, report: &Value) -> anyhow::Error {
        let complaint = json_of(&ended.stderr);
        let reported = [
            &report["result"],
            &report["errors"][0],
            &report["error"]["message"],
            &complaint["error"]["message"],
            &report["subtype"],
        ];
        // Codex echoes the prompt to its standard error, so only the end of that is its own.
        let said = reported.into_iter().find_map(Value::as_str).unwrap_or(ended.last_words());
        let name = self.executable();
        let has_login_code =
            self == Self::Gemini && ended.status.code() == Some(GEMINI_NOT_LOGGED_IN);
        if has_login_code || ABOUT_LOGIN.is_match(said) {
            let login = if self == Self::Codex { "codex login" } else { name };
            anyhow!(
                "`{name}` is not logged in; run `{login}` in a terminal and log in. It said: {said}"
            )
        } else {
            anyhow!("`{name}` gave no answer ({}): {said}", ended.status)
        }
    }
}

/// The JSON that an output ends in, after any lines of warnings, or null.
fn json_of(output: &str) -> Value {
    let start = if output.starts_with('{') { 0 } else { output.find("\n{").unwrap_or(0) };
    serde_json::from_str(&output[start..]).unwrap_or_default()
}

/// These programs read `@path` in a prompt as an order to attach that file. A zero-width space
/// spoils the path.
fn without_mentions(prompt: &str) -> String {
    prompt.replace('@', "@\u{200b}")
}

/// Takes the spaces of [`without_mentions`] out of an answer that copied them.
fn with_mentions(answer: &str) -> String {
    answer.replace("@\u{200b}", "@").replace("@\\u200b", "@")
}
