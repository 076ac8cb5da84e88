//! An in-process judge for unit tests.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::cache::Cache;
use super::providers::Provider;
use super::settings::Transport;
use super::{Judge, JudgeSettings, Question};

type Respond = dyn Fn(&Question) -> Result<Value> + Send + Sync;

/// Answers questions from a function or a list, and remembers what it was asked.
#[derive(Clone)]
pub struct ScriptedJudge {
    respond: Arc<Respond>,
    asked: Arc<Mutex<Vec<Question>>>,
}

impl ScriptedJudge {
    /// An `Err` stands for a failed call.
    pub fn new(respond: impl Fn(&Question) -> Result<Value> + Send + Sync + 'static) -> Self {
        Self { respond: Arc::new(respond), asked: Arc::default() }
    }

    /// Gives these answers in turn, and fails once they run out.
    pub fn answering(answers: impl IntoIterator<Item = Value>) -> Self {
        let answers = Mutex::new(VecDeque::from_iter(answers));
        Self::new(move |_| answers.lock().unwrap().pop_front().ok_or(anyhow!("no answer is left")))
    }

    pub fn judge(&self) -> Judge {
        self.judge_with(None)
    }

    pub fn judge_caching_in(&self, folder: &Path) -> Judge {
        self.judge_with(Some(Cache::new(folder.to_owned())))
    }

    pub fn asked(&self) -> Vec<Question> {
        self.asked.lock().unwrap().clone()
    }

    /// The names of the questions so far, in order.
    pub fn names(&self) -> Vec<&'static str> {
        self.asked().iter().map(|question| question.name).collect()
    }

    pub(super) fn answer(&self, question: &Question) -> Result<String> {
        self.asked.lock().unwrap().push(question.clone());
        Ok((self.respond)(question)?.to_string())
    }

    fn judge_with(&self, cache: Option<Cache>) -> Judge {
        let mut provider = Provider::default();
        provider.script = Some(self.clone());
        Judge::new(command_settings(&["scripted"]), provider, cache, Vec::new())
    }
}

pub(super) fn command_settings(words: &[&str]) -> JudgeSettings {
    JudgeSettings {
        transport: Transport::Command(words.iter().map(|&word| word.into()).collect()),
        model: "scripted".into(),
        timeout: Duration::from_secs(30),
        parallel: 4,
        max_tokens: 1000,
        chosen_in: "a test",
    }
}
