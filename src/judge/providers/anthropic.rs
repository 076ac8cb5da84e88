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
        "system": question.instructions,
        "messages": [{"role": "user", "content": question.material}],
        "output_config": {"format": {"type": "json_schema", "schema": question.schema.to_json()}},
    });
    let path = format!("{}/v1/messages", server.base_path().trim_end_matches("/v1"));
    let reply = server.post(&path, &request).await?;
    let usage = tokens(&reply["usage"]["input_tokens"], &reply["usage"]["output_tokens"]);
    Ok(Reply { text: text(&reply), usage })
}

fn text(reply: &Value) -> Result<String> {
    match reply["stop_reason"].as_str().context("the reply is not in Anthropic's format")? {
        "end_turn" => {}
        "refusal" => bail!("the model refused to answer"),
        "max_tokens" | "model_context_window_exceeded" => return Err(cut_off()),
        other => bail!("the model stopped early ({other})"),
    }
    let blocks = reply["content"].as_array().into_iter().flatten();
    Ok(blocks.filter(|block| block["type"] == "text").filter_map(|b| b["text"].as_str()).collect())
}
