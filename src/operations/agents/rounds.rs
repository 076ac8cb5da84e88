//! Jobs that an agent judges over several calls: questions go out, and answers come back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::audit::hash_of_text;
use crate::document::Document;
use crate::judge::{AgentAnswers, OpenQuestion};

/// Questions past this many bytes wait for the next call, as agents cut a long result.
const MOST_BYTES: usize = 60_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct GivenAnswer {
    /// The question's id.
    id: String,
    /// An object that fits the question's schema.
    #[schemars(with = "serde_json::Map<String, Value>")]
    answer: Value,
}

/// Where a job stands: it has open questions, or a report.
#[derive(Serialize, JsonSchema)]
pub struct Step<Report> {
    /// Answer each from its prompt alone, then call again with the same arguments and `answers`.
    pub questions: Vec<OpenQuestion>,
    /// There once no question is left.
    pub report: Option<Report>,
}

/// The latest round of each job on each file.
#[derive(Default)]
pub struct Rounds(HashMap<(&'static str, PathBuf), Round>);

struct Round {
    /// Of the draft that the questions are about.
    hash: u64,
    answers: AgentAnswers,
}

impl Rounds {
    /// All the answers of the round that `given` belongs to. With none given, a new round starts.
    pub fn enter(
        &mut self,
        job: &'static str,
        path: &Path,
        document: &Document,
        given: Vec<GivenAnswer>,
    ) -> Result<AgentAnswers> {
        let (key, hash) = ((job, path.to_owned()), hash_of_text(document));
        if given.is_empty() {
            let answers = AgentAnswers::default();
            self.0.insert(key, Round { hash, answers: answers.clone() });
            return Ok(answers);
        }
        let round = self
            .0
            .get(&key)
            .context("no question was asked about this file; call without `answers` first")?;
        if round.hash != hash {
            bail!(
                "the draft has changed since these questions were asked; call without `answers` to start again"
            );
        }
        let reply = |GivenAnswer { id, answer }| match answer {
            // Some clients can only pass an object as its text.
            Value::String(text) => (id, text),
            answer => (id, answer.to_string()),
        };
        round.answers.give(given.into_iter().map(reply).collect())?;
        Ok(round.answers.clone())
    }
}

impl<Report> Step<Report> {
    /// The questions that a run left open, or else its report.
    pub fn after(answers: &AgentAnswers, report: impl FnOnce() -> Result<Report>) -> Result<Self> {
        let mut questions = answers.take_open();
        if questions.is_empty() {
            return Ok(Step { questions, report: Some(report()?) });
        }
        let mut bytes = 0;
        let fitting = questions.iter().take_while(|question| {
            bytes += question.prompt.len();
            bytes <= MOST_BYTES
        });
        questions.truncate(fitting.count().max(1));
        Ok(Step { questions, report: None })
    }
}
