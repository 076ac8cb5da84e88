//! Schemas that every client accepts, and arguments as clients really send them.

use anyhow::{Result, bail};
use rmcp::model::JsonObject;
use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::Value;

use crate::text::plain;

/// One type for each argument, as some clients reject a union with null. What is not required may
/// still be left out.
pub fn plain_input(schema: &JsonObject) -> JsonObject {
    transformed(&plain_output(schema), |schema| {
        schema.remove("$schema");
        for keyword in ["type", "enum"] {
            if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
                choices.retain(|it| !it.is_null() && it != "null");
            }
        }
        if let Some(only) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), only);
        }
    })
}

/// Without the formats that name Rust's numbers, such as `uint8`, which validators warn of.
pub fn plain_output(schema: &JsonObject) -> JsonObject {
    transformed(schema, |schema| _ = schema.remove("format"))
}

fn transformed(schema: &JsonObject, change: fn(&mut Schema)) -> JsonObject {
    let mut schema = Schema::from(schema.clone());
    RecursiveTransform(change).transform(&mut schema);
    std::mem::take(schema.ensure_object())
}

/// The arguments in the types that `schema` names. A blank stands for an absent argument, and one
/// of the client's own is dropped. What fits no better is left for the tool to refuse.
pub fn as_meant(arguments: JsonObject, schema: &JsonObject) -> Result<JsonObject> {
    let Some(Value::Object(known)) = schema.get("properties") else { return Ok(arguments) };
    let required = schema.get("required").and_then(Value::as_array);
    let mut meant = JsonObject::new();
    for (name, value) in arguments {
        let Some(Value::Object(wanted)) = known.get(&name) else {
            // Dropping `wirte` would leave the audit unwritten without a word.
            if let Some(near) = known.keys().find(|it| is_misspelling(&name, it)) {
                bail!("there is no argument `{}`; did you mean `{near}`?", plain::line(&name));
            }
            continue;
        };
        let value = typed(value, wanted)?;
        let is_blank = value.is_null() || value == "";
        if !is_blank || required.is_some_and(|names| names.iter().any(|it| *it == name)) {
            meant.insert(name, value);
        }
    }
    Ok(meant)
}

fn is_misspelling(name: &str, known: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), known) <= 1
}

fn typed(value: Value, schema: &JsonObject) -> Result<Value> {
    let wanted = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    // An answer stays as it came, to be read as strictly as any judge's.
    if wanted == "object" && !schema.contains_key("properties") {
        return Ok(value);
    }
    let value = match value {
        Value::String(text) if schema.contains_key("enum") => text.to_lowercase().into(),
        Value::String(text) if wanted != "string" => read(&text, wanted),
        value => value,
    };
    Ok(match (schema.get("items"), value) {
        (_, Value::Null) => Value::Null,
        (Some(Value::Object(item)), Value::Array(items)) => {
            items.into_iter().map(|it| typed(it, item)).collect::<Result<_>>()?
        }
        (Some(Value::Object(item)), only) => vec![typed(only, item)?].into(),
        (_, Value::Object(fields)) => as_meant(fields, schema)?.into(),
        (_, value) => value,
    })
}

/// A value that came as its text.
fn read(text: &str, wanted: &str) -> Value {
    let text = if wanted == "boolean" { text.trim().to_lowercase() } else { text.trim().into() };
    match serde_json::from_str(&text) {
        Ok(value) => value,
        Err(_) if text.is_empty() => Value::Null,
        Err(_) if wanted == "array" && !text.starts_with(['[', '{']) => {
            text.split(',').map(str::trim).collect()
        }
        Err(_) => text.into(),
    }
}
