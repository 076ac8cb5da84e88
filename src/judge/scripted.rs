//! An in-process judge for unit tests.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use futures::future::{BoxFuture, ready};
use serde_json::Value;

use super::providers::{Provider, Respondent};
use super::settings::Transport;
use super::{Judge, JudgeSettings, Question};
use crate::project::Store;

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
        self.judge_with(Some(Store::new(folder.to_owned())))
    }

    pub fn asked(&self) -> Vec<Question> {
        self.asked.lock().unwrap().clone()
    }

    /// The names of the questions so far, in order.
    pub fn names(&self) -> Vec<&'static str> {
        self.asked().iter().map(|question| question.name).collect()
    }

    fn judge_with(&self, cache: Option<Store>) -> Judge {
        let settings =
            JudgeSettings::in_process(Transport::Command(vec!["scripted".into()]), "scripted");
        Judge::new(settings, Provider::answered_by(self.clone()), cache)
    }
}

impl Respondent for ScriptedJudge {
    fn respond(
        &self,
        _: &JudgeSettings,
        question: &Question,
    ) -> BoxFuture<'static, Result<String>> {
        self.asked.lock().unwrap().push(question.clone());
        Box::pin(ready((self.respond)(question).map(|answer| answer.to_string())))
    }
}
