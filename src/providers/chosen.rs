//! The judge that the user chose. Choosing reads their config, and sends nothing.

use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use futures::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::endpoint::{Api, Endpoint};
use super::environment::Environment;
use super::http::Http;
use super::settings::Transport;
use super::{
    EditorModels, JudgeLayer, JudgeSettings, Reply, anthropic, command, editor, meaning, ollama,
    openai,
};
use crate::judge::{HOW_TO_CHOOSE, Judge, NotJudged, Question, Respondent, Response, Usage};
use crate::project::{DiskStore, UserConfig};
use crate::text::plain;

pub struct Chosen {
    settings: JudgeSettings,
    slots: Semaphore,
    http: Http,
    /// What an OpenAI-compatible server has turned out to accept.
    dialect: Mutex<openai::Dialect>,
    editor: Option<Box<dyn EditorModels>>,
}

/// Outside an editor.
pub fn chosen_judge() -> Result<Option<Judge>> {
    choose(&JudgeLayer::default())
}

pub fn choose(editor: &JudgeLayer) -> Result<Option<Judge>> {
    Ok(settings(editor)?.map(|settings| Chosen::new(settings, None).judge()))
}

/// Like [`choose`], in an editor that has models of its own.
pub fn choose_in_editor(editor: &JudgeLayer, models: impl EditorModels) -> Result<Option<Judge>> {
    Ok(settings(editor)?.map(|settings| Chosen::new(settings, Some(Box::new(models))).judge()))
}

/// The models that the chosen service offers. No model has to be chosen yet.
pub async fn list_models(editor: &JudgeLayer) -> Result<Vec<String>> {
    let chosen = Chosen::new(settings(&editor.with_any_model())?.context(HOW_TO_CHOOSE)?, None);
    let Transport::Http(endpoint) = &chosen.settings.transport else {
        bail!("{} has no list of models", chosen.settings.provider());
    };
    Ok(chosen.models(endpoint).await.map_err(|error| chosen.not_judged(&error))?)
}

pub fn settings(editor: &JudgeLayer) -> Result<Option<JudgeSettings>> {
    JudgeSettings::resolve(&UserConfig::load()?.judge, &Environment::of_process(), editor)
}

impl Chosen {
    pub fn new(settings: JudgeSettings, editor: Option<Box<dyn EditorModels>>) -> Chosen {
        let slots = Semaphore::new(settings.parallel);
        Chosen { settings, slots, http: Http::default(), dialect: Mutex::default(), editor }
    }

    pub fn judge(self) -> Judge {
        Judge::new(self, DiskStore::in_cache("answers")).with_meaning_model(meaning::installed())
    }

    async fn send(&self, question: &Question) -> Result<Reply> {
        let settings = &self.settings;
        match &settings.transport {
            Transport::Command(words) => command::send(words, settings, question).await,
            Transport::Subscription(program, words) => {
                program.send(words, settings, question).await
            }
            Transport::Http(endpoint) => {
                let server = self.http.server(endpoint, settings)?;
                match endpoint.api {
                    Api::Anthropic => anthropic::send(&server, question).await,
                    Api::OpenAi => openai::send(&server, &self.dialect, question).await,
                    Api::Ollama => ollama::send(&server, question).await,
                }
            }
            Transport::Editor => {
                let models = self.editor.as_deref().context(
                    "the provider `editor` works only inside VS Code; choose another one here",
                )?;
                editor::send(models, settings, question).await
            }
        }
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<String>> {
        let server = self.http.server(endpoint, &self.settings)?;
        let (path, list, name) = match endpoint.api {
            Api::Anthropic => (anthropic::path(&server, "models"), "data", "id"),
            Api::OpenAi => (openai::path(&server, "models"), "data", "id"),
            Api::Ollama => (ollama::path(&server, "tags"), "models", "name"),
        };
        // Anthropic gives twenty to a page unless it is asked for more.
        let query = (endpoint.api == Api::Anthropic).then_some("limit=1000");
        let reply = server.get(&path, query).await?;
        let models = reply[list].as_array().or(reply.as_array());
        let models = models.with_context(|| format!("{endpoint} gave no list of models"))?;
        Ok(models.iter().filter_map(|model| model[name].as_str()).map(plain::line).collect())
    }

    /// Servers echo a rejected key in their errors, so every cause is scrubbed of it.
    fn not_judged(&self, cause: &anyhow::Error) -> NotJudged {
        NotJudged(plain::line(&self.without_key(format!("{cause:#}"), 4)))
    }

    fn without_key(&self, text: String, shortest_key: usize) -> String {
        match self.settings.key().filter(|key| key.0.len() >= shortest_key) {
            Some(key) => text.replace(&key.0, "[key]"),
            None => text,
        }
    }
}

impl Respondent for Chosen {
    fn name(&self) -> String {
        format!("{}/{}", self.settings.provider(), self.settings.model)
    }

    fn identity(&self) -> Value {
        let endpoint = match &self.settings.transport {
            Transport::Http(endpoint) => json!(endpoint.url.as_str()),
            Transport::Command(words) | Transport::Subscription(_, words) => json!(words),
            Transport::Editor => Value::Null,
        };
        json!([self.settings.provider(), endpoint, self.settings.model])
    }

    fn turn(&self) -> BoxFuture<'_, Box<dyn Send + '_>> {
        Box::pin(async { Box::new(self.slots.acquire().await) as Box<dyn Send> })
    }

    fn respond<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Response> {
        Box::pin(async move {
            let unsent = |error| Reply { text: Err(error), usage: Usage::default() };
            let Reply { text, usage } = self.send(question).await.unwrap_or_else(unsent);
            // A placeholder key such as "none" is also an ordinary word of an answer.
            let text = text.map(|text| self.without_key(text, 12));
            (text.map_err(|error| self.not_judged(&error)), usage)
        })
    }
}
