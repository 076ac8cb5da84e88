//! Puts questions to a model, and treats its answers as untrusted evidence.
//!
//! Every call is a `Send` future, and dropping it cancels the call.

mod agent;
mod meaning_model;
mod question;
mod reply;
mod schema;
#[cfg(any(test, feature = "fuzzing"))]
#[cfg_attr(not(test), expect(dead_code, reason = "the fuzzers need only a part"))]
pub mod scripted;
mod sharing;
mod store;
#[cfg(test)]
pub mod tests;
mod usage;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use futures::future::{BoxFuture, ready};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

pub use self::agent::{AgentAnswers, OpenQuestion};
pub use self::meaning_model::MeaningModel;
pub use self::question::{Question, fenced, fill};
pub use self::reply::{json_in, split_at_braces};
pub use self::schema::Schema;
pub use self::sharing::{Shared, share};
pub use self::store::{Forgetful, Store};
pub use self::usage::Usage;
use crate::text::plain;

/// The one line that a writer with no judge is shown.
pub const HOW_TO_CHOOSE: &str = "No judge is chosen: set `provider` under [judge] in your user \
    config (`voicegate doctor` shows where), or VOICEGATE_PROVIDER. With a subscription and no \
    key, it is claude-cli or codex-cli.";

/// For a `voicegate.toml` that tries to.
pub const NOT_BY_A_PROJECT: &str = "[judge] in voicegate.toml is ignored, as a project cannot choose \
    where your drafts go. Put it in your own user config.";

/// The one way to a model: a service, a program, an editor or an agent.
pub trait Respondent: Send + Sync {
    /// `provider/model`
    fn name(&self) -> String;

    /// All that tells its answers from another's, for the cache.
    fn identity(&self) -> Value {
        self.name().into()
    }

    /// Waits until it can take a question. It counts as busy until the result is dropped.
    fn turn(&self) -> BoxFuture<'_, Box<dyn Send + '_>> {
        Box::pin(ready(Box::new(()) as Box<dyn Send>))
    }

    /// The text of a complete answer, and the tokens that the call took even if there is none.
    fn respond<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Response>;
}

pub type Response = (Result<String, NotJudged>, Usage);

/// A handle on the chosen model. Clones share the token count.
#[derive(Clone)]
pub struct Judge {
    respondent: Arc<dyn Respondent>,
    cache: Arc<dyn Store>,
    cache_use: CacheUse,
    usage: Arc<Mutex<Usage>>,
    /// It checks what the judge rewrites.
    meaning_model: Option<Arc<dyn MeaningModel>>,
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
    pub fn new(respondent: impl Respondent + 'static, cache: impl Store + 'static) -> Self {
        let (respondent, cache) = (Arc::new(respondent), Arc::new(cache));
        Self {
            respondent,
            cache,
            cache_use: CacheUse::Reuse,
            usage: Arc::default(),
            meaning_model: None,
        }
    }

    pub fn with_meaning_model(self, meaning_model: Option<Arc<dyn MeaningModel>>) -> Self {
        Self { meaning_model, ..self }
    }

    pub fn meaning_model(&self) -> Option<&dyn MeaningModel> {
        self.meaning_model.as_deref()
    }

    /// A handle for one job, whose token count starts at zero.
    pub fn for_job(&self, cache_use: CacheUse) -> Self {
        Self { cache_use, usage: Arc::default(), ..self.clone() }
    }

    /// `provider/model`, as reports name the judge.
    pub fn name(&self) -> String {
        plain::line(&self.respondent.name())
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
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
        if self.cache_use != CacheUse::Fresh
            && let Some(Ok(accepted)) = self.cache.get(key).as_ref().map(accept)
        {
            self.count(Usage { cached: 1, ..Usage::default() });
            return Ok(accepted);
        }
        if self.cache_use == CacheUse::Only {
            return Err(NotJudged("no answer is cached for this text".into()));
        }
        let take = |reply: &str| {
            let value = json_in(reply)?;
            let accepted = accept(&value)?;
            self.cache.put(key, value);
            Ok::<_, String>(accepted)
        };
        // Held over both attempts, so that a local server still has the prompt for the second.
        let _turn = self.respondent.turn().await;
        let first = self.call(question).await?;
        let objection = match take(&first) {
            Ok(accepted) => return Ok(accepted),
            Err(objection) => plain::line(&objection),
        };
        let reply = self.call(&question.again(&first, &objection)).await?;
        take(&reply)
            .map_err(|objection| NotJudged(plain::line(&format!("asked twice, but {objection}"))))
    }

    fn cache_key(&self, question: &Question) -> u128 {
        let Question { name, instructions, material, schema } = question;
        let judge = self.respondent.identity();
        let parts = json!([judge, name, schema.to_json(), instructions, material]);
        xxh3_128(parts.to_string().as_bytes())
    }

    async fn call(&self, question: &Question) -> Result<String, NotJudged> {
        self.count(Usage { calls: 1, ..Usage::default() });
        let (text, usage) = self.respondent.respond(question).await;
        self.count(usage);
        text
    }

    fn count(&self, usage: Usage) {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner) += usage;
    }
}

impl NotJudged {
    pub fn because(cause: &anyhow::Error) -> NotJudged {
        NotJudged(plain::line(&format!("{cause:#}")))
    }
}

impl fmt::Display for NotJudged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NotJudged {}
