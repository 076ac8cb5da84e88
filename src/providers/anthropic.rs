//! Anthropic's Messages API.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::http::Server;
use super::{Reply, cut_off, tokens};
use crate::judge::Question;

pub async fn send(server: &Server<'_>, question: &Question) -> Result<Reply> {
    // Current models reject a temperature, a prefilled answer and a forced tool.
    let request = json!({
        "model": server.settings.model,
        "max_tokens": server.settings.max_tokens,
        "system": server.instructions(question),
        "messages": [{"role": "user", "content": question.material}],
        "output_config": {"format": {"type": "json_schema", "schema": question.schema.to_json()}},
    });
    let is_to_repeat = |reply: &Value| reply["stop_reason"] == "schema_enforcement_failed";
    let reply = server.post(&path(server, "messages"), &request, is_to_repeat).await?;
    let usage = tokens(&reply["usage"]["input_tokens"], &reply["usage"]["output_tokens"]);
    Ok(Reply { text: text(&reply), usage })
}

pub fn path(server: &Server, resource: &str) -> String {
    format!("{}/v1/{resource}", server.base_path().trim_end_matches("/v1"))
}

fn text(reply: &Value) -> Result<String> {
    match reply["stop_reason"].as_str().context("the reply is not in Anthropic's format")? {
        "end_turn" => {}
        "refusal" => bail!("the model refused to answer"),
        "max_tokens" | "model_context_window_exceeded" => return Err(cut_off()),
        other => bail!("the model stopped early ({other})"),
    }
    // Earlier text blocks are remarks between steps of thinking.
    let mut blocks = reply["content"].as_array().into_iter().flatten();
    let answer = blocks.rfind(|block| block["type"] == "text");
    Ok(answer.and_then(|block| block["text"].as_str()).unwrap_or_default().to_owned())
}
