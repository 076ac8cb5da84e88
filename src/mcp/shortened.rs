//! Cuts a result to what an agent takes in, and counts what was cut.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use anyhow::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

/// Claude Code warns at 10,000 tokens.
const MOST_BYTES: usize = 30_000;
/// Lists as short as that of the gates stay whole.
const FEWEST_ITEMS: usize = 12;
const LONGEST_TEXT: usize = 1000;
/// An answer to part of a question would be worthless, and guidance bounds itself.
const NEVER_CUT: [&str; 3] = ["shared", "questions", "text"];

#[derive(Serialize)]
#[serde(transparent)]
pub struct Shortened<Report>(Value, #[serde(skip)] PhantomData<Report>);

#[derive(Serialize, JsonSchema)]
struct Shape<Report> {
    #[serde(flatten)]
    report: Report,
    /// For each list that was too long, by its JSON pointer: how many items are left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    left_out: BTreeMap<String, usize>,
}

impl<Report: Serialize> Shortened<Report> {
    pub fn new(report: Report) -> Result<Self> {
        let (mut report, mut left_out) = (serde_json::to_value(report)?, BTreeMap::new());
        while report.to_string().len() > MOST_BYTES {
            let parts = report.as_object_mut().into_iter().flatten();
            let parts = parts.filter(|(key, _)| !NEVER_CUT.contains(&key.as_str()));
            let lists = parts.filter_map(|(key, part)| largest_list(part, format!("/{key}")));
            let Some((_, pointer, items)) = lists.max_by_key(|it| it.0) else { break };
            let kept = (items.len() * 3 / 4).max(FEWEST_ITEMS);
            *left_out.entry(pointer).or_default() += items.len() - kept;
            items.truncate(kept);
        }
        if report.to_string().len() > MOST_BYTES {
            let parts = report.as_object_mut().into_iter().flatten();
            parts
                .filter(|(key, _)| !NEVER_CUT.contains(&key.as_str()))
                .for_each(|it| cut_texts(it.1));
        }
        Ok(Shortened(serde_json::to_value(Shape { report, left_out })?, PhantomData))
    }
}

/// The size, the pointer and the items of the largest list in `value` that can be cut.
fn largest_list(value: &mut Value, pointer: String) -> Option<(usize, String, &mut Vec<Value>)> {
    let is_long = value.as_array().is_some_and(|items| items.len() > FEWEST_ITEMS);
    if is_long {
        return Some((value.to_string().len(), pointer, value.as_array_mut()?));
    }
    let lists = children(value)
        .into_iter()
        .filter_map(|(name, it)| largest_list(it, format!("{pointer}/{name}")));
    lists.max_by_key(|it| it.0)
}

fn cut_texts(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > LONGEST_TEXT => {
            let rest = text.split_off(text.floor_char_boundary(LONGEST_TEXT));
            *text += &format!("… ({} characters left out)", rest.chars().count());
        }
        _ => children(value).into_iter().for_each(|(_, child)| cut_texts(child)),
    }
}

fn children(value: &mut Value) -> Vec<(String, &mut Value)> {
    match value {
        Value::Array(items) => {
            items.iter_mut().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(fields) => fields.iter_mut().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    }
}

impl<Report: JsonSchema> JsonSchema for Shortened<Report> {
    fn schema_name() -> Cow<'static, str> {
        Report::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Shape::<Report>::json_schema(generator)
    }
}
