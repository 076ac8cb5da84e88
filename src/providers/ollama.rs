//! Ollama's own chat API, which unlike its compatible one can set the size of the context.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::http::Server;
use super::{Reply, cut_off, ensure_read_whole, openai, tokens};
use crate::judge::{Question, Usage};

const SMALLEST_CONTEXT: u64 = 8192;

/// Thinking uses up the answer's tokens, so it is turned off. gpt-oss cannot stop, and takes only a
/// level. Under another name it shows itself by an answer that its thinking has cut off.
pub async fn send(server: &Server<'_>, question: &Question) -> Result<Reply> {
    let mut spent = Usage::default();
    if !server.settings.model.to_lowercase().contains("gpt-oss") {
        let (reply, is_lost_in_thought) = chat(server, question, json!(false)).await?;
        if !is_lost_in_thought {
            return Ok(reply);
        }
        spent = reply.usage;
    }
    let (mut reply, _) = chat(server, question, json!("low")).await?;
    reply.usage += spent;
    Ok(reply)
}

/// The reply, and whether the model thought and then ran out of tokens.
async fn chat(server: &Server<'_>, question: &Question, think: Value) -> Result<(Reply, bool)> {
    let max_tokens = server.settings.max_tokens;
    // Three bytes a token is generous. Few distinct sizes, because each change reloads the model.
    let prompt_tokens = question.as_one_prompt().len() as u64 / 3;
    let context = (prompt_tokens + u64::from(max_tokens)).next_power_of_two().max(SMALLEST_CONTEXT);
    let request = json!({
        "model": server.settings.model,
        "messages": openai::messages(server, question),
        "format": question.schema.to_json(),
        "stream": false,
        "think": think,
        // Older versions ignore these two, so the token count is checked as well.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": context, "num_predict": max_tokens, "temperature": 0},
    });
    let reply = server.post(&path(server, "chat"), &request, |_| false).await?;
    let usage = tokens(&reply["prompt_eval_count"], &reply["eval_count"]);
    let text = ensure_read_whole(question, usage.input_tokens).and_then(|()| {
        ensure!(
            usage.input_tokens.saturating_add(usage.output_tokens) < context,
            "the prompt was truncated: with the answer it filled the context of {context} tokens"
        );
        text(&reply)
    });
    let has_thought = reply["message"]["thinking"].as_str().is_some_and(|it| !it.is_empty());
    Ok((Reply { text, usage }, has_thought && reply["done_reason"] == "length"))
}

pub fn path(server: &Server, resource: &str) -> String {
    let base = server.base_path().trim_end_matches("/v1").trim_end_matches("/api");
    format!("{base}/api/{resource}")
}

fn text(reply: &Value) -> Result<String> {
    let content = reply["message"]["content"].as_str();
    let content = content.context("the reply is not in Ollama's format")?;
    match reply["done_reason"].as_str() {
        Some("length") => Err(cut_off()),
        Some("stop") | None if reply["done"] == true => Ok(content.to_owned()),
        other => bail!("the model stopped early ({})", other.unwrap_or("no reason given")),
    }
}
