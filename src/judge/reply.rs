//! Finds the JSON in a model's reply, and only if the model stands by it.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::language::lexicon::replies::LEAD_IN;
use crate::text::plain;

/// The one JSON object of a reply. It may follow a reasoning block or a bare "Here is the answer",
/// and may stand in a code fence.
///
/// Any other words around it might say that it is only an example, and a second object or a
/// repeated key would leave us to pick. Such replies are refused.
pub fn json_in(reply: &str) -> Result<Value, String> {
    let reply = reply.trim_start();
    let reply = match reply.strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").map_or("", |(_, rest)| rest),
        None => reply,
    };
    let said = || plain::shortened(reply, 120);
    let [before, json, after] = split_at_braces(reply)
        .ok_or_else(|| format!("the answer holds no JSON object (“{}”)", said()))?;
    let parsed = serde_json::from_str::<UniqueKeys>(json).and_then(|_| serde_json::from_str(json));
    let value: Value = parsed.map_err(|error| match error.is_eof() {
        true => "the answer's JSON is cut off".to_owned(),
        false => format!("the answer is not valid JSON ({error})"),
    })?;
    if !is_lead_in(before) || after.contains(char::is_alphanumeric) {
        return Err(format!("the answer has words beside its JSON (“{}”)", said()));
    }
    let mut disclaimers = ["error", "refusal"].into_iter().filter_map(|key| value[key].as_str());
    match disclaimers.find(|text| !text.trim().is_empty()) {
        Some(text) => {
            Err(format!("the answer reports an error (“{}”)", plain::shortened(text, 120)))
        }
        None => Ok(value),
    }
}

/// What stands before the outermost braces, in them and after them. Unclosed, they run to the end.
pub fn split_at_braces(text: &str) -> Option<[&str; 3]> {
    let start = text.find('{')?;
    let end = text.rfind('}').filter(|&end| end > start).map_or(text.len(), |end| end + 1);
    Some([&text[..start], &text[start..end], &text[end..]])
}

fn is_lead_in(text: &str) -> bool {
    let text = text.to_lowercase().replace('’', "'");
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '\'');
    words.all(|word| word.is_empty() || LEAD_IN.contains(word))
}

/// Any JSON in which no object has a key twice.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueKeys)
    }
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = UniqueKeys;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self, Map::Error> {
        let mut keys = HashSet::new();
        while let Some((key, UniqueKeys)) = map.next_entry::<String, _>()? {
            if let Some(key) = keys.replace(key) {
                return Err(Error::custom(format!("`{key}` is given twice")));
            }
        }
        Ok(self)
    }

    fn visit_seq<List: SeqAccess<'de>>(self, mut list: List) -> Result<Self, List::Error> {
        while let Some(UniqueKeys) = list.next_element()? {}
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_object_is_found_in_its_usual_wrappings() {
        for reply in [
            r#"{"a":1}"#,
            "Sure! Here’s my assessment:\n```json\n{\"a\":1}\n```",
            r#"<think>{"a":2}</think>{"a":1}"#,
        ] {
            assert_eq!(json_in(reply), Ok(json!({"a": 1})));
        }
    }

    #[test]
    fn partial_ambiguous_or_disowned_replies_are_refused() {
        for (reply, objection) in [
            ("", "no JSON"),
            ("} {", "cut off"),
            (r#"{"a":[{"b":1}"#, "cut off"),
            (r#"<think>{"a":1}"#, "no JSON"),
            (r#"{"a":1} {"a":2}"#, "not valid"),
            (r#"{"a":[{"ok":false,"\u006fk":true}]}"#, "`ok` is given twice"),
            ("For example:\n```json\n{\"a\":1}\n```", "words beside"),
            (r#"Das kann ich nicht beurteilen. {"a":1}"#, "words beside"),
            (r#"{"a":1} is what I would say if I had read it."#, "words beside"),
            (r#"{"error":"The draft was empty","violations":[]}"#, "reports an error"),
        ] {
            let given = json_in(reply).unwrap_err();
            assert!(given.contains(objection), "{reply}: {given}");
        }
    }
}
