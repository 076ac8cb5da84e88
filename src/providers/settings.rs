//! Which judge the user chose: the config file, under the environment, under the editor.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::Subscription;
use super::endpoint::{Api, Endpoint, Key};
use super::environment::Environment;
use crate::project::user::expand_home;

/// Stands for the model that a program or an editor picks by itself.
const DEFAULT_MODEL: &str = "default";

/// A complete choice of judge.
#[derive(Clone, Debug, PartialEq)]
pub struct JudgeSettings {
    pub transport: Transport,
    /// For a command, the program's name unless the user gave another.
    pub model: String,
    pub timeout: Duration,
    pub parallel: usize,
    pub max_tokens: u32,
    /// Where the provider was named.
    pub chosen_in: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    Http(Endpoint),
    Command(Vec<String>),
    /// With the words that start the program.
    Subscription(Subscription, Vec<String>),
    /// The editor's own models.
    Editor,
}

/// What one source says about the judge. Null and blank values count as unset.
///
/// It reads both `[judge]` in the user's config and the editor's `judge` object.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeLayer {
    provider: Option<String>,
    #[serde(alias = "baseUrl")]
    base_url: Option<String>,
    model: Option<String>,
    #[serde(alias = "apiKey")]
    api_key: Option<Key>,
    command: Option<CommandLine>,
    /// Seconds for one attempt.
    timeout: Option<u32>,
    parallel: Option<u32>,
    #[serde(alias = "maxTokens")]
    max_tokens: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a command line, or a list of a program and its arguments")]
enum CommandLine {
    Line(String),
    Words(Vec<String>),
}

impl JudgeSettings {
    /// Merges the layers. `None` means that no provider is named anywhere.
    pub fn resolve(
        file: &JudgeLayer,
        environment: &Environment,
        editor: &JudgeLayer,
    ) -> Result<Option<Self>> {
        let mut editor = editor.clone().tidied();
        if editor.provider.is_none() {
            // An editor's secret store outlives the choice that the key was saved for.
            editor.api_key = None;
        }
        let layers = [
            ("the user config", file.clone().tidied()),
            ("the environment", JudgeLayer::from_environment(environment)?.tidied()),
            ("the editor's settings", editor),
        ];
        let naming = layers.iter().rfind(|(_, layer)| layer.provider.is_some());
        let Some(&(chosen_in, _)) = naming else { return Ok(None) };
        let merged = layers.into_iter().fold(JudgeLayer::default(), |low, (_, top)| top.over(low));
        Self::complete(merged, environment, chosen_in)
            .map(Some)
            .map_err(|error| anyhow!("the judge chosen in {chosen_in} cannot be used: {error:#}"))
    }

    fn complete(
        layer: JudgeLayer,
        environment: &Environment,
        chosen_in: &'static str,
    ) -> Result<Self> {
        let provider = layer.provider.as_deref().unwrap_or_default();
        let command = layer.command.map(CommandLine::words).transpose()?;
        let (transport, model) = if let Some(api) = Api::named(provider) {
            let endpoint = Endpoint::new(api, layer.base_url, layer.api_key, environment)?;
            let model = layer.model.context("it needs a `model` (or VOICEGATE_MODEL)")?;
            (Transport::Http(endpoint), model)
        } else if let Some(program) = Subscription::named(provider) {
            let words = command.unwrap_or_else(|| vec![program.executable().to_owned()]);
            (Transport::Subscription(program, words), layer.model.unwrap_or(DEFAULT_MODEL.into()))
        } else if provider == "editor" {
            (Transport::Editor, layer.model.unwrap_or(DEFAULT_MODEL.into()))
        } else if provider == "command" {
            let words = command.context("it needs a `command` (or VOICEGATE_COMMAND)")?;
            let program = Path::new(&words[0]).file_name().unwrap_or_default();
            let model = layer.model.unwrap_or_else(|| program.to_string_lossy().into_owned());
            (Transport::Command(words), model)
        } else {
            bail!(
                "the provider {provider:?} is none of anthropic, openai, ollama, claude-cli, \
                 codex-cli, gemini-cli, editor or command"
            );
        };
        // Ollama answers one call at a time by default, and the queue would eat the time-out.
        let parallel = layer.parallel.unwrap_or(if provider == "ollama" { 1 } else { 4 });
        // Most models think before they answer, and the thinking counts against both limits.
        let timeout = layer.timeout.unwrap_or(600);
        // Ollama holds the whole context in memory, and is asked not to think.
        let max_tokens =
            layer.max_tokens.unwrap_or(if provider == "ollama" { 8192 } else { 16_000 });
        ensure!(
            parallel > 0 && timeout > 0 && max_tokens > 0,
            "`timeout`, `parallel` and `max_tokens` must be 1 or more"
        );
        Ok(Self {
            transport,
            model,
            timeout: Duration::from_secs(timeout.into()),
            parallel: parallel.min(64) as usize,
            max_tokens,
            chosen_in,
        })
    }

    /// The model, unless the choice is left to the program or the editor.
    pub fn named_model(&self) -> Option<&str> {
        (self.model != DEFAULT_MODEL).then_some(&self.model)
    }

    pub fn provider(&self) -> &'static str {
        match &self.transport {
            Transport::Http(endpoint) => endpoint.api.name(),
            Transport::Command(_) => "command",
            Transport::Subscription(program, _) => program.provider(),
            Transport::Editor => "editor",
        }
    }

    /// Where drafts go, without anything that could be a credential.
    pub fn destination(&self) -> String {
        match &self.transport {
            Transport::Http(endpoint) => endpoint.to_string(),
            Transport::Command(words) | Transport::Subscription(_, words) => words[0].clone(),
            Transport::Editor => "the editor's models".to_owned(),
        }
    }

    pub fn key(&self) -> Option<&Key> {
        match &self.transport {
            Transport::Http(endpoint) => endpoint.key.as_ref(),
            _ => None,
        }
    }
}

impl JudgeLayer {
    /// The same, but complete without a model, so that a service can be asked which it has.
    pub(super) fn with_any_model(&self) -> Self {
        Self { model: Some(DEFAULT_MODEL.into()), ..self.clone() }
    }

    fn from_environment(environment: &Environment) -> Result<Self> {
        let text = |name: &str| environment.get(name).map(str::to_owned);
        let number = |name: &str| {
            let parsed = environment.get(name).map(str::parse).transpose();
            parsed.map_err(|_| anyhow!("{name} must be a whole number"))
        };
        Ok(Self {
            provider: text("VOICEGATE_PROVIDER"),
            base_url: text("VOICEGATE_BASE_URL"),
            model: text("VOICEGATE_MODEL"),
            api_key: text("VOICEGATE_API_KEY").map(Key),
            command: text("VOICEGATE_COMMAND").map(CommandLine::Line),
            timeout: number("VOICEGATE_TIMEOUT")?,
            parallel: number("VOICEGATE_PARALLEL")?,
            max_tokens: number("VOICEGATE_MAX_TOKENS")?,
        })
    }

    fn tidied(self) -> Self {
        let filled = |text: Option<String>| {
            text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
        };
        Self {
            provider: filled(self.provider).map(|name| name.to_lowercase()),
            base_url: filled(self.base_url),
            model: filled(self.model),
            api_key: filled(self.api_key.map(|key| key.0)).map(Key),
            command: self.command.filter(|command| match command {
                CommandLine::Line(line) => !line.trim().is_empty(),
                CommandLine::Words(words) => !words.is_empty(),
            }),
            ..self
        }
    }

    /// Lays `self` over `lower`, so that no key reaches an endpoint that it was not given for.
    fn over(self, mut lower: Self) -> Self {
        // A provider with a key and no URL means the vendor's endpoint, whatever lies below.
        let names_endpoint =
            self.base_url.is_some() || (self.provider.is_some() && self.api_key.is_some());
        let provider = self.provider.or_else(|| lower.provider.clone());
        let address = |url: &Option<String>| {
            let default = provider.as_deref().and_then(Api::named).map(Api::default_url);
            url.as_deref().or(default).map(|url| url.trim_end_matches('/').to_owned())
        };
        let lower_has_endpoint = lower.provider.is_some() || lower.base_url.is_some();
        if lower.provider.is_some() && lower.provider != provider {
            lower = Self { timeout: lower.timeout, ..Self::default() };
        } else if lower_has_endpoint
            && names_endpoint
            && address(&self.base_url) != address(&lower.base_url)
        {
            lower = Self { api_key: None, base_url: None, ..lower };
        }
        Self {
            provider,
            base_url: self.base_url.or(lower.base_url),
            model: self.model.or(lower.model),
            api_key: self.api_key.or(lower.api_key),
            command: self.command.or(lower.command),
            timeout: self.timeout.or(lower.timeout),
            parallel: self.parallel.or(lower.parallel),
            max_tokens: self.max_tokens.or(lower.max_tokens),
        }
    }
}

impl CommandLine {
    /// The program and its arguments: never empty.
    fn words(self) -> Result<Vec<String>> {
        let words = match self {
            Self::Words(words) => words,
            Self::Line(line) => {
                let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line };
                shlex::split(&line).context("`command` has an unclosed quote")?
            }
        };
        ensure!(!words.is_empty(), "`command` names no program");
        Ok(words.iter().map(|word| expand_home(word).display().to_string()).collect())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const LOCAL: &str = "http://127.0.0.1:1/v1";

    fn resolve(file: Value, env: &[(&str, &str)], editor: Value) -> Result<Option<JudgeSettings>> {
        let layer = |value| serde_json::from_value::<JudgeLayer>(value).unwrap();
        JudgeSettings::resolve(&layer(file), &env.iter().copied().collect(), &layer(editor))
    }

    fn route(file: Value, env: &[(&str, &str)], editor: Value) -> String {
        let settings = resolve(file, env, editor).unwrap().unwrap();
        format!("{} {}", settings.destination(), settings.key().map_or("no key", |key| &key.0))
    }

    #[test]
    fn a_vendors_key_or_blank_settings_choose_nothing() {
        let editor = json!({"provider": "", "baseUrl": null, "apiKey": " ", "command": []});
        assert_eq!(resolve(json!({}), &[("OPENAI_API_KEY", "k")], editor).unwrap(), None);
    }

    #[test]
    fn a_vendors_key_goes_only_to_that_vendor() {
        let env = [("OPENAI_API_KEY", "o"), ("ANTHROPIC_API_KEY", "a")];
        let to = |url| {
            route(json!({"provider": "openai", "model": "m", "base_url": url}), &env, json!({}))
        };
        assert_eq!(to(""), "https://api.openai.com/v1 o");
        for other in [LOCAL, "http://api.openai.com/v1", "https://api.openai.com.example/v1"] {
            assert_eq!(to(other), format!("{other} no key"));
        }
    }

    #[test]
    fn a_key_stays_with_the_endpoint_of_its_layer() {
        let file = json!({"provider": "openai", "model": "m", "api_key": "k"});
        let other_url = [("VOICEGATE_BASE_URL", LOCAL)];
        assert_eq!(route(file.clone(), &other_url, json!({})), format!("{LOCAL} no key"));
        let other_provider = json!({"provider": "ollama", "model": "m"});
        assert_eq!(route(file.clone(), &[], other_provider), "http://127.0.0.1:11434 no key");
        assert_eq!(route(file, &[], json!({"model": "n"})), "https://api.openai.com/v1 k");
    }

    #[test]
    fn an_editors_key_does_not_go_to_the_files_endpoint() {
        let file = json!({"provider": "openai", "model": "m", "base_url": LOCAL});
        let chosen = json!({"provider": "openai", "apiKey": "k"});
        assert_eq!(route(file.clone(), &[], chosen), "https://api.openai.com/v1 k");
        assert_eq!(route(file.clone(), &[], json!({"apiKey": "k"})), format!("{LOCAL} no key"));
        assert_eq!(route(file, &[("VOICEGATE_API_KEY", "k")], json!({})), format!("{LOCAL} k"));
    }

    #[test]
    fn a_command_line_is_split_like_a_shells() {
        let file = json!({"provider": "command", "command": "bin/ask --as 'an editor'"});
        let settings = resolve(file, &[], json!({})).unwrap().unwrap();
        let words = ["bin/ask", "--as", "an editor"].map(String::from).to_vec();
        assert_eq!((settings.transport, &*settings.model), (Transport::Command(words), "ask"));
    }

    #[test]
    fn a_model_has_the_time_to_write_its_longest_answer() {
        // Anthropic's SDK allows 450 s for 16,000 tokens.
        let file = json!({"provider": "anthropic", "model": "m", "api_key": "k"});
        let settings = resolve(file.clone(), &[], json!({"timeout": null})).unwrap().unwrap();
        assert!(settings.timeout.as_secs() * 16_000 >= 450 * u64::from(settings.max_tokens));
        let set = resolve(file, &[], json!({"timeout": 9, "maxTokens": 99})).unwrap().unwrap();
        assert_eq!((set.timeout.as_secs(), set.max_tokens), (9, 99));
    }

    #[test]
    fn an_incomplete_choice_says_what_it_lacks() {
        for (file, cause) in [
            (json!({"provider": "opnai"}), "none of anthropic"),
            (json!({"provider": "ollama"}), "needs a `model`"),
            (json!({"provider": "anthropic", "model": "m"}), "ANTHROPIC_API_KEY"),
            (json!({"provider": "openai", "base_url": "localhost:8080"}), "http://"),
            (json!({"provider": "command"}), "needs a `command`"),
            (json!({"provider": "ollama", "model": "m", "parallel": 0}), "1 or more"),
        ] {
            let message = resolve(file, &[], json!({})).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
