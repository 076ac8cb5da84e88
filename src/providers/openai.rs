//! OpenAI's chat completions, and the servers that are compatible with them.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::http::{Rejection, Server};
use super::{Reply, cut_off, ensure_read_whole, tokens};
use crate::judge::Question;

/// Compatible servers differ in what they accept. Each objection gives up one thing, and the
/// dialect that works is kept for later calls.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Dialect {
    format: Format,
    limit: Limit,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Schema,
    AnyJson,
    Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Limit {
    /// `max_tokens` and a temperature, which is all that some servers know.
    #[default]
    Classic,
    /// OpenAI's reasoning models take `max_completion_tokens` and no temperature.
    Completion,
    /// The server's own, for one that allows less than ours.
    Unstated,
}

pub async fn send(
    server: &Server<'_>,
    known: &Mutex<Dialect>,
    question: &Question,
) -> Result<Reply> {
    let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
    let mut dialect = *known();
    if server.endpoint.is_vendors_own() && dialect.limit == Limit::Classic {
        dialect.limit = Limit::Completion;
    }
    let path = path(server, "chat/completions");
    let reply = loop {
        match server.post(&path, &dialect.request(server, question), |_| false).await {
            Ok(reply) => break reply,
            Err(error) => {
                dialect = error.downcast_ref().and_then(|it| dialect.after(it)).ok_or(error)?;
            }
        }
    };
    *known() = dialect;
    let usage = tokens(&reply["usage"]["prompt_tokens"], &reply["usage"]["completion_tokens"]);
    let text = ensure_read_whole(question, usage.input_tokens).and_then(|()| text(&reply));
    Ok(Reply { text, usage })
}

impl Dialect {
    fn request(self, server: &Server, question: &Question) -> Value {
        let mut request =
            json!({"model": server.settings.model, "messages": messages(server, question)});
        if self.format == Format::Schema {
            let schema =
                json!({"name": question.name, "strict": true, "schema": question.schema.to_json()});
            request["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        } else {
            request["messages"][0]["content"] = question.instructions_with_schema().into();
        }
        if self.format == Format::AnyJson {
            request["response_format"] = json!({"type": "json_object"});
        }
        match self.limit {
            Limit::Classic => {
                request["max_tokens"] = server.settings.max_tokens.into();
                request["temperature"] = 0.into();
            }
            Limit::Completion => {
                request["max_completion_tokens"] = server.settings.max_tokens.into()
            }
            Limit::Unstated => {}
        }
        request
    }

    /// The dialect to try next, if the server objected to something that we can do without.
    fn after(self, rejection: &Rejection) -> Option<Dialect> {
        if !matches!(rejection.status, 400 | 413 | 422) {
            return None;
        }
        let cause = rejection.cause.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        let is_about_format = names(&["format", "schema", "json_object", "structured"]);
        Some(match (self.format, self.limit) {
            (_, Limit::Classic) if names(&["max_completion_tokens", "temperature"]) => {
                Dialect { limit: Limit::Completion, ..self }
            }
            (_, Limit::Classic | Limit::Completion) if names(&["tokens", "context length"]) => {
                Dialect { limit: Limit::Unstated, ..self }
            }
            (Format::Schema, _) if is_about_format => Dialect { format: Format::AnyJson, ..self },
            (Format::AnyJson, _) if is_about_format => Dialect { format: Format::Text, ..self },
            _ => return None,
        })
    }
}

pub fn path(server: &Server, resource: &str) -> String {
    let base = match server.base_path() {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    format!("{base}/{resource}")
}

pub fn messages(server: &Server, question: &Question) -> Value {
    json!([
        {"role": "system", "content": server.instructions(question)},
        {"role": "user", "content": question.material},
    ])
}

fn text(reply: &Value) -> Result<String> {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    if let Some(refusal) = message["refusal"].as_str().filter(|text| !text.is_empty()) {
        bail!("the model refused to answer: {refusal}");
    }
    match choice["finish_reason"].as_str().context("the reply holds no finished answer")? {
        "stop" | "eos" => {}
        "length" | "model_length" => return Err(cut_off()),
        "content_filter" => bail!("the provider's content filter refused the answer"),
        other => bail!("the model stopped early ({other})"),
    }
    let content: String = match &message["content"] {
        // Mistral gives the thinking and the text as parts.
        Value::Array(parts) => {
            let texts = parts.iter().filter(|part| part["type"] == "text");
            texts.filter_map(|part| part["text"].as_str()).collect()
        }
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    // LM Studio can take the whole answer for thinking. Real thinking is prose, and is refused.
    match message["reasoning_content"].as_str() {
        Some(reasoning) if content.trim().is_empty() => Ok(reasoning.to_owned()),
        _ => Ok(content),
    }
}
