//! Puts questions to the model that the user chose, and treats its answers as untrusted evidence.
//!
//! Every call is a `Send` future, and dropping it cancels the call.

mod endpoint;
mod environment;
mod providers;
mod question;
mod reply;
mod schema;
#[cfg(any(test, feature = "fuzzing"))]
#[cfg_attr(not(test), expect(dead_code, reason = "the fuzzers need only a part"))]
pub mod scripted;
mod settings;
#[cfg(test)]
mod tests;
mod usage;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use xxhash_rust::xxh3::xxh3_128;

use self::environment::Environment;
use self::providers::Provider;
pub use self::providers::{
    AgentAnswers, EditorModels, ModelAnswer, ModelRequest, OpenQuestion, end_commands,
};
pub use self::question::{Question, fenced, fill};
pub use self::reply::json_in;
pub use self::schema::Schema;
use self::settings::Transport;
pub use self::settings::{JudgeLayer, JudgeSettings};
pub use self::usage::Usage;
use crate::project::{Store, UserConfig};
use crate::text::plain;

/// The one line that a writer with no judge is shown.
pub const HOW_TO_CHOOSE: &str = "No judge is chosen: set `provider` under [judge] in your user \
    config (`voicegate doctor` shows where), or VOICEGATE_PROVIDER. With a subscription and no \
    key, it is claude-cli or codex-cli.";

/// For a `voicegate.toml` that tries to.
pub const NOT_BY_A_PROJECT: &str = "[judge] in voicegate.toml is ignored, as a project cannot choose \
    where your drafts go. Put it in your own user config.";

/// A handle on the chosen model. Clones share the bound on parallel calls and the token count.
#[derive(Clone)]
pub struct Judge {
    shared: Arc<Shared>,
    cache_use: CacheUse,
    usage: Arc<Mutex<Usage>>,
}

struct Shared {
    settings: JudgeSettings,
    provider: Provider,
    cache: Option<Store>,
    slots: Semaphore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CacheUse {
    #[default]
    Reuse,
    /// Asks again, and stores the new answer.
    Fresh,
    /// Never calls out.
    Only,
}

/// Why there is no usable answer, as one line of plain text with no key in it.
#[derive(Clone, Debug, PartialEq)]
pub struct NotJudged(pub String);

impl Judge {
    /// The judge that the user chose, if any. It reads the user's config and sends nothing.
    pub fn choose(editor: &JudgeLayer) -> Result<Option<Self>> {
        Self::with_provider(editor, |_| Provider::default())
    }

    /// Like [`Judge::choose`], in an editor that has models of its own.
    pub fn choose_in_editor(
        editor: &JudgeLayer,
        models: impl EditorModels,
    ) -> Result<Option<Self>> {
        Self::with_provider(editor, |settings| match settings.transport {
            Transport::Editor => Provider::of_editor(models),
            _ => Provider::default(),
        })
    }

    /// The agent called `client` as the judge. Nothing is sent, and nothing is cached.
    pub fn agent(client: &str, answers: &AgentAnswers) -> Self {
        let settings = JudgeSettings::in_process(Transport::Agent, client);
        Self::new(settings, Provider::answered_by(answers.clone()), None)
    }

    /// The models that the chosen service offers. No model has to be chosen yet.
    pub async fn list_models(editor: &JudgeLayer) -> Result<Vec<String>> {
        let judge = Self::choose(&editor.with_any_model())?.context(HOW_TO_CHOOSE)?;
        let Transport::Http(endpoint) = &judge.settings().transport else {
            bail!("{} has no list of models", judge.settings().provider());
        };
        let names = judge.shared.provider.list_models(endpoint, judge.settings()).await;
        let names = names.map_err(|error| judge.not_judged(&format!("{error:#}")))?;
        Ok(names.iter().map(|name| plain::line(name)).collect())
    }

    fn with_provider(
        editor: &JudgeLayer,
        provider: impl FnOnce(&JudgeSettings) -> Provider,
    ) -> Result<Option<Self>> {
        let config = UserConfig::<JudgeLayer>::load()?;
        let settings = JudgeSettings::resolve(&config.judge, &Environment::of_process(), editor)?;
        let Some(settings) = settings else { return Ok(None) };
        let provider = provider(&settings);
        Ok(Some(Self::new(settings, provider, Store::in_cache("answers"))))
    }

    fn new(settings: JudgeSettings, provider: Provider, cache: Option<Store>) -> Self {
        let slots = Semaphore::new(settings.parallel);
        let shared = Arc::new(Shared { settings, provider, cache, slots });
        Self { shared, cache_use: CacheUse::Reuse, usage: Arc::default() }
    }

    /// A handle for one job, whose token count starts at zero.
    pub fn for_job(&self, cache_use: CacheUse) -> Self {
        Self { shared: self.shared.clone(), cache_use, usage: Arc::default() }
    }

    pub fn settings(&self) -> &JudgeSettings {
        &self.shared.settings
    }

    pub fn is_agent(&self) -> bool {
        self.settings().transport == Transport::Agent
    }

    /// `provider/model`, as reports name the judge.
    pub fn name(&self) -> String {
        plain::line(&format!("{}/{}", self.settings().provider(), self.settings().model))
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks one small question past the cache, and says in a line how that went.
    pub async fn probe(&self) -> Result<String, NotJudged> {
        #[derive(Deserialize, JsonSchema)]
        struct Answer {
            #[expect(dead_code, reason = "any answer that fits shows that the judge works")]
            ready: bool,
        }
        let question = Question {
            name: "probe",
            instructions: "Answer with a JSON object whose field `ready` is true.".into(),
            material: "Are you ready?".into(),
            schema: Schema::of::<Answer>(),
        };
        let (judge, start) = (self.for_job(CacheUse::Fresh), std::time::Instant::now());
        judge.ask::<Answer>(&question).await?;
        let seconds = start.elapsed().as_secs_f32();
        Ok(format!("{} answered in {seconds:.1} s ({})", self.name(), judge.usage()))
    }

    /// Asks for an answer that fits the question's schema.
    pub async fn ask<Answer: DeserializeOwned>(
        &self,
        question: &Question,
    ) -> Result<Answer, NotJudged> {
        self.ask_checked(question, Ok).await
    }

    /// Asks, and has `check` test the answer, usually by finding its quotes in the draft.
    ///
    /// An answer that misses the schema or that `check` rejects is asked for once more, with the
    /// objection. Only accepted answers are cached.
    pub async fn ask_checked<Answer: DeserializeOwned, Accepted>(
        &self,
        question: &Question,
        check: impl Fn(Answer) -> Result<Accepted, String>,
    ) -> Result<Accepted, NotJudged> {
        let accept = |value: &Value| {
            let value = question.schema.fitted(value)?;
            check(Answer::deserialize(value).map_err(|error| error.to_string())?)
        };
        let key = self.cache_key(question);
        let cache = self.shared.cache.as_ref();
        let readable = cache.filter(|_| self.cache_use != CacheUse::Fresh);
        if let Some(accepted) = readable.and_then(|cache| accept(&cache.read(key)?).ok()) {
            self.count(Usage { cached: 1, ..Usage::default() });
            return Ok(accepted);
        }
        if self.cache_use == CacheUse::Only {
            return Err(NotJudged("no answer is cached for this text".into()));
        }
        let take = |reply: &str| {
            let value = json_in(reply)?;
            let accepted = accept(&value)?;
            if let Some(Err(error)) = cache.map(|cache| cache.write(key, &value)) {
                tracing::warn!("cannot cache an answer: {error}");
            }
            Ok::<_, String>(accepted)
        };
        // Held over both attempts, so that a local server still has the prompt for the second.
        let _slot = self.shared.slots.acquire().await;
        let first = self.call(question).await?;
        let objection = match take(&first) {
            Ok(accepted) => return Ok(accepted),
            Err(objection) => plain::line(&objection),
        };
        let reply = self.call(&question.again(&first, &objection)).await?;
        take(&reply).map_err(|objection| self.not_judged(&format!("asked twice, but {objection}")))
    }

    fn cache_key(&self, question: &Question) -> u128 {
        let settings = self.settings();
        let endpoint = match &settings.transport {
            Transport::Http(endpoint) => json!(endpoint.url.as_str()),
            Transport::Command(words) | Transport::Subscription(_, words) => json!(words),
            Transport::Editor | Transport::Agent => Value::Null,
        };
        let Question { name, instructions, material, schema } = question;
        let judge = json!([settings.provider(), endpoint, settings.model]);
        let parts = json!([judge, name, schema.to_json(), instructions, material]);
        xxh3_128(parts.to_string().as_bytes())
    }

    async fn call(&self, question: &Question) -> Result<String, NotJudged> {
        self.count(Usage { calls: 1, ..Usage::default() });
        let sent = self.shared.provider.send(self.settings(), question).await;
        let reply = sent.map_err(|error| self.not_judged(&format!("{error:#}")))?;
        self.count(reply.usage);
        let text = reply.text.map_err(|error| self.not_judged(&format!("{error:#}")))?;
        // A placeholder key such as "none" is also an ordinary word of an answer.
        Ok(match self.settings().key().filter(|key| key.0.len() >= 12) {
            Some(key) => text.replace(&key.0, "[key]"),
            None => text,
        })
    }

    /// Servers echo a rejected key in their errors, so every cause is scrubbed of it.
    fn not_judged(&self, cause: &str) -> NotJudged {
        NotJudged(match self.settings().key().filter(|key| key.0.len() >= 4) {
            Some(key) => plain::line(&cause.replace(&key.0, "[key]")),
            None => plain::line(cause),
        })
    }

    fn count(&self, usage: Usage) {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner) += usage;
    }
}

impl fmt::Display for NotJudged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NotJudged {}
