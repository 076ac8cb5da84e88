//! The vendors' own programs, which answer on a subscription and need no key.
//!
//! They are agents, and a draft is untrusted, so each gets no tools and none of the user's files.
//! `tests/subscriptions` holds the real Codex and Gemini CLI to that.

mod codex;
mod gemini;

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde_json::Value;

use super::process::{Ended, Program};
use super::{Reply, cut_off, tokens};
use crate::judge::Question;
use crate::providers::JudgeSettings;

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
        self.confine(&mut program, &question.schema.to_json().to_string())?;
        if let Some(model) = settings.named_model() {
            program.command.args(["--model", model]);
        }
        let ended = program.run(self.without_mentions(&question.as_one_prompt()), settings).await?;
        let report = json_of(&ended.stdout);
        let usage = tokens(&report["usage"]["input_tokens"], &report["usage"]["output_tokens"]);
        Ok(Reply { text: self.answer(&ended, &report).map(|it| self.with_mentions(&it)), usage })
    }

    fn confine(self, program: &mut Program, schema: &str) -> Result<()> {
        match self {
            Self::Claude => {
                // Without `--safe-mode` it would load the user's plugins, ours among them.
                program
                    .command
                    .args(["-p", "--safe-mode", "--tools", "", "--no-session-persistence"])
                    .args(["--output-format", "json", "--json-schema", schema]);
                // It would bill that key, unasked, in place of the subscription.
                program.command.env_remove("ANTHROPIC_API_KEY");
                Ok(())
            }
            Self::Codex => codex::confine(program, schema),
            Self::Gemini => gemini::confine(program),
        }
    }

    /// In a prompt, `@path` attaches that file, and for Codex `$name` that skill.
    fn mention_signs(self) -> &'static [&'static str] {
        if self == Self::Codex { &["@", "$"] } else { &["@"] }
    }

    /// A zero-width space spoils the name after each sign.
    fn without_mentions(self, prompt: &str) -> String {
        let spoil = |text: String, sign: &&str| text.replace(sign, &format!("{sign}\u{200b}"));
        self.mention_signs().iter().fold(prompt.to_owned(), spoil)
    }

    /// Takes those spaces out of an answer that copied them.
    fn with_mentions(self, answer: &str) -> String {
        let mut answer = answer.to_owned();
        for sign in self.mention_signs() {
            for space in ["\u{200b}", "\\u200b", "\\u200B"] {
                answer = answer.replace(&format!("{sign}{space}"), sign);
            }
        }
        answer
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
            let how = match self {
                Self::Claude => "run `claude` in a terminal and log in",
                Self::Codex => "run `codex login` in a terminal",
                Self::Gemini => {
                    "run `gemini` in a terminal and log in with an enterprise licence or a paid \
                     key, as it serves no personal Google account"
                }
            };
            anyhow!("`{name}` is not logged in; {how}. It said: {said}")
        } else {
            anyhow!("`{name}` gave no answer ({}): {said}", ended.status)
        }
    }
}

/// The JSON that an output ends in, after any lines of warnings, or null.
fn json_of(output: &str) -> Value {
    let mut line_starts = std::iter::once(0).chain(output.match_indices('\n').map(|it| it.0 + 1));
    let json = line_starts.find_map(|start| {
        let rest = Some(&output[start..]).filter(|it| it.starts_with(['{', '[']))?;
        serde_json::from_str(rest).ok()
    });
    match json.unwrap_or_default() {
        // With `verbose` in its settings, Claude Code lists every message.
        Value::Array(messages) => {
            messages.into_iter().rfind(|it| it["type"] == "result").unwrap_or_default()
        }
        report => report,
    }
}
