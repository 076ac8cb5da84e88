//! OpenAI's chat completions, and the servers that are compatible with them.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::http::Server;
use super::{Reply, cut_off, ensure_read_whole, tokens};
use crate::judge::Question;

#[derive(Clone, Copy)]
enum Dialect {
    /// OpenAI's reasoning models take `max_completion_tokens` and no temperature.
    Vendor,
    /// Some other servers know only `max_tokens`.
    Compatible,
}

pub async fn send(server: &Server<'_>, question: &Question) -> Result<Reply> {
    let reply = if server.endpoint.is_vendors_own() {
        post(server, question, Dialect::Vendor).await?
    } else {
        match post(server, question, Dialect::Compatible).await {
            // A gateway in front of OpenAI's models passes their objection on.
            Err(error) if objects_to_dialect(&error.to_string()) => {
                post(server, question, Dialect::Vendor).await?
            }
            reply => reply?,
        }
    };
    let usage = tokens(&reply["usage"]["prompt_tokens"], &reply["usage"]["completion_tokens"]);
    let text = ensure_read_whole(question, usage.input_tokens).and_then(|()| text(&reply));
    Ok(Reply { text, usage })
}

async fn post(server: &Server<'_>, question: &Question, dialect: Dialect) -> Result<Value> {
    let schema =
        json!({"name": question.name, "strict": true, "schema": question.schema.to_json()});
    let mut request = json!({
        "model": server.settings.model,
        "messages": messages(question),
        "response_format": {"type": "json_schema", "json_schema": schema},
    });
    match dialect {
        Dialect::Vendor => request["max_completion_tokens"] = server.settings.max_tokens.into(),
        Dialect::Compatible => {
            request["max_tokens"] = server.settings.max_tokens.into();
            request["temperature"] = 0.into();
        }
    }
    let base = match server.base_path() {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    server.post(&format!("{base}/chat/completions"), &request).await
}

pub fn messages(question: &Question) -> Value {
    json!([
        {"role": "system", "content": question.instructions},
        {"role": "user", "content": question.material},
    ])
}

fn objects_to_dialect(failure: &str) -> bool {
    failure.contains("HTTP 400")
        && (failure.contains("max_completion_tokens") || failure.contains("temperature"))
}

fn text(reply: &Value) -> Result<String> {
    if let Some(message) = reply["error"]["message"].as_str() {
        bail!("the server reported an error: {message}");
    }
    let choice = &reply["choices"][0];
    if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|text| !text.is_empty()) {
        bail!("the model refused to answer: {refusal}");
    }
    match choice["finish_reason"].as_str().context("the reply holds no finished answer")? {
        "stop" | "eos" => {}
        "length" => return Err(cut_off()),
        "content_filter" => bail!("the provider's content filter refused the answer"),
        other => bail!("the model stopped early ({other})"),
    }
    Ok(choice["message"]["content"].as_str().unwrap_or_default().to_owned())
}
