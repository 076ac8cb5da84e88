//! Jobs that an agent judges over several calls: questions go out, and answers come back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::audit::hash_of_text;
use crate::document::Document;
use crate::judge::{AgentAnswers, OpenQuestion, Shared, share};

/// Questions past this many bytes wait for the next call, as agents cut a long result.
const MOST_BYTES: usize = 60_000;

#[derive(Deserialize, JsonSchema)]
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
    /// The texts that several prompts hold. Read `{{shared.NAME}}` in a prompt as the text NAME.
    pub shared: Shared,
    /// Answer each from its prompt and the texts that it names, then call again with the same
    /// arguments and `answers`.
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
        let open = answers.take_open();
        let Some(first) = open.first() else {
            return Ok(Step { report: Some(report()?), ..Step::asking(&[]) });
        };
        // A script that is past the limit by itself is still sent only once.
        let most_bytes = MOST_BYTES.max(first.prompt.len() * 3 / 2);
        let mut steps = (2..=open.len()).rev().map(|count| Step::asking(&open[..count]));
        let fitting = steps.find(|step| step.bytes() <= most_bytes);
        Ok(fitting.unwrap_or_else(|| Step::asking(&open[..1])))
    }

    fn asking(questions: &[OpenQuestion]) -> Self {
        let mut questions = questions.to_vec();
        Step { shared: share(&mut questions), questions, report: None }
    }

    fn bytes(&self) -> usize {
        let prompts = self.questions.iter().map(|question| &question.prompt);
        prompts.chain(self.shared.values()).map(String::len).sum()
    }
}
