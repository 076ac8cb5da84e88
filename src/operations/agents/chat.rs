//! The full run with any chat as the judge. The writer carries one message there and the reply
//! back, and its answers are held to the script as an agent's are.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::analysis::Analysis;
use crate::audit::CHAT_JUDGE;
use crate::judge::{AgentAnswers, OpenQuestion, fill, json_in, share, split_at_braces};
use crate::operations::audit::{self, Options, Outcome, World};
use crate::rules::Gate;
use crate::text::plain;

const TASK: &str = include_str!("chat.txt");

pub enum ChatStep {
    Ask {
        message: String,
        /// A sentence on each answer that was missing from the replies, or was rejected.
        problems: Vec<String>,
    },
    Done(Box<Outcome>),
}

/// Where the run stands after these replies. It is worked out afresh each time, so nothing but the
/// script and the replies has to outlive a visit to the chat.
pub async fn audit_by_chat(
    script: &Analysis,
    replies: &[String],
    force: bool,
    world: World<'_>,
) -> Result<ChatStep> {
    let answers = AgentAnswers::default();
    let judge = answers.judge(CHAT_JUDGE);
    let world = World { judge: Some(&judge), ..world };
    let run = |force| audit::run(script, world, Options { force, ..Options::default() }, |_| {});
    // Every gate is asked at once, as each trip to the chat is the writer's work.
    let mut outcome = run(true).await?;
    for reply in replies {
        answers.take_open();
        answers.give(answers_in(reply)?).map_err(|cause| {
            anyhow!(
                "This reply is not to these questions: {cause}. Copy the questions into the chat \
                 again, and paste its new reply."
            )
        })?;
        outcome = run(true).await?;
    }
    let open = answers.take_open();
    if !force {
        let in_order = run(false).await?;
        if in_order.stopped_at_gate_0() {
            return Ok(ChatStep::Done(Box::new(in_order)));
        }
    }
    if open.is_empty() {
        return Ok(ChatStep::Done(Box::new(outcome)));
    }
    let problems = open.iter().filter(|_| !replies.is_empty()).map(problem).collect();
    Ok(ChatStep::Ask { message: message(open), problems })
}

fn message(mut questions: Vec<OpenQuestion>) -> String {
    let shared = share(&mut questions);
    let keys: Vec<String> = questions.iter().map(|it| format!("\"{}\": {{…}}", it.id)).collect();
    let outline = format!("{{{}}}", keys.join(", "));
    let mut message = fill(TASK, &[("placeholder", "{{shared.NAME}}"), ("outline", &outline)]);
    message += "\n=== Shared texts ===\n";
    for (name, text) in shared {
        message += &format!("\n--- {name} ---\n{text}\n");
    }
    for OpenQuestion { id, prompt, schema, .. } in questions {
        let (prompt, schema) = (prompt.trim_end(), Value::Object(schema));
        message += &format!("\n=== Question {id} ===\n\n{prompt}\n\nIts schema: {schema}\n");
    }
    message
}

/// Each answer under its id. A chat talks round its code block, and the ids show what it answers.
fn answers_in(reply: &str) -> Result<Vec<(String, String)>> {
    const AGAIN: &str = "Copy the chat’s whole reply, or ask it for one JSON object.";
    ensure!(!reply.trim().is_empty(), "Paste the chat’s reply first.");
    let opening = TASK.split('.').next().context("the task has a first sentence")?;
    ensure!(!reply.contains(opening), "These are the questions. Paste the chat’s reply to them.");
    let blocks: Vec<&str> = reply.split("```").skip(1).step_by(2).collect();
    let json = match blocks[..] {
        [] => reply,
        [block] => block,
        _ => bail!("This reply has several code blocks. Ask the chat for all answers in one."),
    };
    let json = split_at_braces(json).map_or(json, |[_, object, _]| object);
    // Copied from a page, a code block is indented with no-break spaces.
    let answers = json_in(&json.replace('\u{a0}', " "))
        .map_err(|cause| anyhow!("This reply cannot be read: {}. {AGAIN}", plain::line(&cause)))?;
    let answers = answers.as_object().filter(|it| !it.is_empty());
    let answers = answers.with_context(|| format!("This reply holds no answer. {AGAIN}"))?;
    Ok(answers.iter().map(|(id, answer)| (id.clone(), answer.to_string())).collect())
}

fn problem(question: &OpenQuestion) -> String {
    let job = question.job;
    let gate = Gate::of_rule(job).map_or(format!("the question “{job}”"), |it| it.to_string());
    match &question.objection {
        Some(objection) => format!("The answer to {gate} was not taken: {objection}."),
        None => format!("The reply has no answer to {gate}."),
    }
}
