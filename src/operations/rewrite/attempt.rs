//! The path of a text that a model writes in one piece: propose, check, one repair, stop.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Refusal;
use crate::judge::{Judge, NotJudged, Question, fenced};

/// More objections than this help neither a model nor a reader.
pub const MOST_OBJECTIONS: usize = 12;

pub trait Task {
    type Answer: DeserializeOwned + Serialize;
    type Output;

    fn question(&self) -> Question;

    /// Verifies an answer, and checks that it does what was asked.
    async fn examine(&self, answer: &Self::Answer) -> Result<Self::Output, Rejection>;

    /// What is worth the one repair, though the output can be offered as it is.
    fn shortfalls(&self, _output: &Self::Output) -> Vec<String> {
        Vec::new()
    }
}

pub enum Rejection {
    /// Plain sentences that say what is wrong.
    Objections(Vec<String>),
    /// What no repair can mend. Only the writer is told.
    Final(Vec<String>),
    NotJudged(NotJudged),
}

/// The output, and whether the repair was used.
pub async fn run<T: Task>(task: &T, judge: &Judge) -> Result<(T::Output, bool), Refusal> {
    let question = task.question();
    let first: T::Answer = judge.ask(&question).await?;
    let (fallback, objections) = match task.examine(&first).await {
        Ok(output) => match task.shortfalls(&output) {
            shortfalls if shortfalls.is_empty() => return Ok((output, false)),
            shortfalls => (Some(output), shortfalls),
        },
        Err(Rejection::Objections(objections)) => (None, objections),
        Err(Rejection::Final(all)) => return Err(Refusal::Failed(all)),
        Err(Rejection::NotJudged(cause)) => return Err(cause.into()),
    };
    let second = match judge.ask(&repair(&question, &first, &objections)).await {
        Ok(answer) => task.examine(&answer).await,
        Err(cause) => Err(cause.into()),
    };
    match (second, fallback) {
        (Ok(output), _) | (Err(_), Some(output)) => Ok((output, true)),
        (Err(Rejection::NotJudged(cause)), None) => Err(cause.into()),
        (Err(Rejection::Objections(all) | Rejection::Final(all)), None) => {
            Err(Refusal::Failed(all.into_iter().take(MOST_OBJECTIONS).collect()))
        }
    }
}

/// The question again, with the answer that it got and what is wrong with that.
pub fn repair(question: &Question, answer: &impl Serialize, objections: &[String]) -> Question {
    let objections = &objections[..objections.len().min(4 * MOST_OBJECTIONS)];
    let material = [
        question.material.as_str(),
        &fenced("your-answer", &serde_json::to_string(answer).unwrap_or_default()),
        &fenced("objections", &objections.join("\n")),
        include_str!("prompts/repair.txt"),
    ];
    Question { material: material.join("\n"), ..question.clone() }
}

impl Rejection {
    pub fn because(objection: impl Into<String>) -> Rejection {
        Rejection::Objections(vec![objection.into()])
    }

    /// Passes if there is no objection.
    pub fn unless_empty(objections: Vec<String>) -> Result<(), Rejection> {
        if objections.is_empty() { Ok(()) } else { Err(Rejection::Objections(objections)) }
    }
}

impl From<NotJudged> for Rejection {
    fn from(cause: NotJudged) -> Rejection {
        Rejection::NotJudged(cause)
    }
}
