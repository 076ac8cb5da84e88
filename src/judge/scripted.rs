//! An in-process judge for unit tests.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use futures::future::{BoxFuture, ready};
use serde_json::Value;

use super::{Forgetful, Judge, NotJudged, Question, Respondent, Response, Store, Usage};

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
        Judge::new(self.clone(), Forgetful)
    }

    pub fn caching_judge(&self) -> Judge {
        Judge::new(self.clone(), Mutex::new(HashMap::new()))
    }

    pub fn asked(&self) -> Vec<Question> {
        self.asked.lock().unwrap().clone()
    }

    /// The names of the questions so far, in order.
    pub fn names(&self) -> Vec<&'static str> {
        self.asked().iter().map(|question| question.name).collect()
    }
}

impl Respondent for ScriptedJudge {
    fn name(&self) -> String {
        "command/scripted".to_owned()
    }

    fn respond<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Response> {
        self.asked.lock().unwrap().push(question.clone());
        let answer = (self.respond)(question).map_err(|error| NotJudged(error.to_string()));
        Box::pin(ready((answer.map(|it| it.to_string()), Usage::default())))
    }
}

impl Store for Mutex<HashMap<u128, Value>> {
    fn get(&self, key: u128) -> Option<Value> {
        self.lock().unwrap().get(&key).cloned()
    }

    fn put(&self, key: u128, value: Value) {
        self.lock().unwrap().insert(key, value);
    }
}
