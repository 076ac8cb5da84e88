//! The drafting agent as the judge. It cannot be called, so a job is run again and again: each run
//! uses the answers so far, and leaves the questions that are open next.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use futures::future::{BoxFuture, ready};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::{Forgetful, Judge, NotJudged, Question, Respondent, Response, Usage};
use crate::text::plain;

/// The questions and answers of one job. Clones share them.
#[derive(Clone, Default)]
pub struct AgentAnswers(Arc<Mutex<Exchange>>);

#[derive(Default)]
struct Exchange {
    /// Every question so far by its id, with its answer once there is one.
    asked: HashMap<String, Option<String>>,
    open: Vec<OpenQuestion>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OpenQuestion {
    /// Give this back with the answer.
    pub id: String,
    /// What is being judged, such as `gate3`.
    pub job: &'static str,
    pub prompt: String,
    /// The JSON Schema that the answer has to fit.
    pub schema: Map<String, Value>,
    /// Why the first answer was rejected, as a plain line. The prompt says so too.
    #[serde(skip)]
    pub objection: Option<String>,
}

struct Agent {
    name: String,
    answers: AgentAnswers,
}

impl AgentAnswers {
    /// The agent as a judge called `name`, such as `agent/CLIENT`. Nothing is sent, and nothing is cached.
    pub fn judge(&self, name: &str) -> Judge {
        Judge::new(Agent { name: name.to_owned(), answers: self.clone() }, Forgetful)
    }

    /// Takes each answer under its question's id, or none if any id is unknown.
    pub fn give(&self, answers: Vec<(String, String)>) -> Result<()> {
        let mut exchange = self.exchange();
        for (at, (id, _)) in answers.iter().enumerate() {
            let name = plain::shortened(id, 60);
            ensure!(exchange.asked.contains_key(id), "no question with the id “{name}” was asked");
            ensure!(answers[..at].iter().all(|it| it.0 != *id), "“{name}” is answered twice");
        }
        exchange.asked.extend(answers.into_iter().map(|(id, answer)| (id, Some(answer))));
        Ok(())
    }

    /// The questions that the last run had no answer to.
    pub fn take_open(&self) -> Vec<OpenQuestion> {
        std::mem::take(&mut self.exchange().open)
    }

    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Respondent for Agent {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn respond<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Response> {
        // The id covers every word of the question, so an answer never counts for another text.
        let hash = xxh3_64(question.as_one_prompt().as_bytes());
        let id = format!("{}-{:012x}", question.name, hash >> 16);
        let mut exchange = self.answers.exchange();
        let answer = exchange.asked.entry(id.clone()).or_default().clone();
        if answer.is_none() && exchange.open.iter().all(|open| open.id != id) {
            exchange.open.push(OpenQuestion {
                id,
                job: question.name,
                prompt: format!("{}\n\n{}", question.instructions, question.material),
                schema: question.schema.to_json().as_object().cloned().unwrap_or_default(),
                objection: question.objection().map(str::to_owned),
            });
        }
        let answer = answer.ok_or_else(|| NotJudged("the agent has not answered yet".into()));
        Box::pin(ready((answer, Usage::default())))
    }
}
