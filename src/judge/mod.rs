//! Puts questions to the model that the user chose, and treats its answers as untrusted evidence.
//!
//! Every call is a `Send` future, and dropping it cancels the call.

mod cache;
mod providers;
mod question;
mod schema;
#[cfg(any(test, feature = "fuzzing"))]
#[cfg_attr(not(test), expect(dead_code, reason = "the fuzzers need only a part"))]
pub mod scripted;
mod settings;
#[cfg(test)]
mod tests;
mod usage;
pub mod user_config;

use crate::text::plain;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::Semaphore;

use self::cache::Cache;
use self::providers::Provider;
pub use self::providers::{end_commands, end_commands_on_interrupt};
pub use self::question::{Question, fenced, fill};
pub use self::schema::{Schema, json_in};
pub use self::settings::{JudgeLayer, JudgeSettings};
pub use self::usage::Usage;
use self::user_config::{Environment, UserConfig};

/// The one line that a writer with no judge is shown.
pub const HOW_TO_CHOOSE: &str = "No judge is chosen: set `provider` and `model` under [judge] in \
    your user config (`voicegate doctor` shows where), or VOICEGATE_PROVIDER and VOICEGATE_MODEL.";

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
    cache: Option<Cache>,
    slots: Semaphore,
    canon: Vec<PathBuf>,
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
        let environment = Environment::of_process();
        let config = UserConfig::load(&environment)?;
        let settings = JudgeSettings::resolve(&config.judge, &environment, editor)?;
        let cache = environment.cache_folder().map(|folder| Cache::new(folder.join("answers")));
        Ok(settings.map(|settings| Self::new(settings, Provider::default(), cache, config.canon)))
    }

    fn new(
        settings: JudgeSettings,
        provider: Provider,
        cache: Option<Cache>,
        canon: Vec<PathBuf>,
    ) -> Self {
        let slots = Semaphore::new(settings.parallel);
        let shared = Arc::new(Shared { settings, provider, cache, slots, canon });
        Self { shared, cache_use: CacheUse::Reuse, usage: Arc::default() }
    }

    /// A handle for one job, whose token count starts at zero.
    pub fn for_job(&self, cache_use: CacheUse) -> Self {
        Self { shared: self.shared.clone(), cache_use, usage: Arc::default() }
    }

    pub fn settings(&self) -> &JudgeSettings {
        &self.shared.settings
    }

    /// The canon files that the user's own config names.
    pub fn user_canon(&self) -> &[PathBuf] {
        &self.shared.canon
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
        let question = Question {
            name: "probe",
            instructions: "Answer with a JSON object whose field `ready` is true.".into(),
            material: "Are you ready?".into(),
            schema: Schema::object([("ready", Schema::Boolean)]),
        };
        let (judge, start) = (self.for_job(CacheUse::Fresh), std::time::Instant::now());
        judge.ask::<Value>(&question).await?;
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
            question.schema.validate(value)?;
            check(Answer::deserialize(value).map_err(|error| error.to_string())?)
        };
        let key = Cache::key(self.settings(), question);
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
            if let Some(cache) = cache {
                cache.write(key, value);
            }
            Ok::<_, String>(accepted)
        };
        // Held over both attempts, so that a local server still has the prompt for the second.
        let _slot = self.shared.slots.acquire().await;
        let objection = match take(&self.call(question).await?) {
            Ok(accepted) => return Ok(accepted),
            Err(objection) => plain::line(&objection),
        };
        let reply = self.call(&question.again(&objection)).await?;
        take(&reply).map_err(|objection| self.not_judged(&format!("asked twice, but {objection}")))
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
