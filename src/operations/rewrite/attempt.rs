//! The one path of every text that a model writes: propose, check, one repair, stop.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Refusal;
use crate::judge::{Judge, NotJudged, Question, fenced};

/// More objections than this help neither a model nor a reader.
const MOST_OBJECTIONS: usize = 12;

pub trait Task {
    type Answer: DeserializeOwned + Serialize;
    type Output;

    fn question(&self) -> Question;

    /// Verifies an answer, and checks that it does what was asked.
    async fn examine(&self, answer: &Self::Answer) -> Result<Self::Output, Rejection>;
}

pub enum Rejection {
    /// Plain sentences that say what is wrong.
    Objections(Vec<String>),
    NotJudged(NotJudged),
}

pub async fn run<T: Task>(task: &T, judge: &Judge) -> Result<T::Output, Refusal> {
    let question = task.question();
    let first: T::Answer = judge.ask(&question).await?;
    let objections = match task.examine(&first).await {
        Ok(output) => return Ok(output),
        Err(setback) => setback.objections()?,
    };
    let material = [
        question.material.as_str(),
        &fenced("your-answer", &serde_json::to_string(&first).unwrap_or_default()),
        &fenced("objections", &objections.join("\n")),
        include_str!("prompts/repair.txt"),
    ];
    let repair = Question { material: material.join("\n"), ..question.clone() };
    let second: T::Answer = judge.ask(&repair).await?;
    match task.examine(&second).await {
        Ok(output) => Ok(output),
        Err(setback) => Err(Refusal::Failed(setback.objections()?)),
    }
}

impl Rejection {
    pub fn because(objection: impl Into<String>) -> Rejection {
        Rejection::Objections(vec![objection.into()])
    }

    /// Passes if there is no objection.
    pub fn unless_empty(objections: Vec<String>) -> Result<(), Rejection> {
        if objections.is_empty() { Ok(()) } else { Err(Rejection::Objections(objections)) }
    }

    fn objections(self) -> Result<Vec<String>, NotJudged> {
        match self {
            Rejection::Objections(all) => Ok(all.into_iter().take(MOST_OBJECTIONS).collect()),
            Rejection::NotJudged(cause) => Err(cause),
        }
    }
}
