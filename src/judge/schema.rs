//! The subset of JSON Schema that every provider enforces, and the check that a reply fits it.

use serde_json::{Map, Value, json};

/// Every field is required, and there are no unions, references or bounds.
#[derive(Clone, Debug)]
pub enum Schema {
    Boolean,
    Integer,
    Text,
    OneOf(Vec<&'static str>),
    List(Box<Schema>),
    /// A model writes the fields in this order, so put evidence before the conclusion.
    Object(Vec<(&'static str, Schema)>),
}

impl Schema {
    pub fn object(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Object(fields.into_iter().collect())
    }

    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    pub fn one_of(names: impl IntoIterator<Item = &'static str>) -> Self {
        Self::OneOf(names.into_iter().collect())
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Boolean => json!({"type": "boolean"}),
            Self::Integer => json!({"type": "integer"}),
            Self::Text => json!({"type": "string"}),
            Self::OneOf(names) => json!({"type": "string", "enum": names}),
            Self::List(item) => json!({"type": "array", "items": item.to_json()}),
            Self::Object(fields) => {
                let properties: Map<String, Value> =
                    fields.iter().map(|(name, field)| ((*name).into(), field.to_json())).collect();
                let required: Vec<&String> = properties.keys().collect();
                json!({
                    "type": "object",
                    "properties": properties,
                    "required": required,
                    "additionalProperties": false,
                })
            }
        }
    }

    /// Not every server enforces a schema. Extra fields do no harm, and are let through.
    pub(super) fn validate(&self, value: &Value) -> Result<(), String> {
        self.validate_field("the answer", value)
    }

    fn validate_field(&self, name: &str, value: &Value) -> Result<(), String> {
        let expected = match (self, value) {
            (Self::Boolean, Value::Bool(_)) | (Self::Text, Value::String(_)) => return Ok(()),
            (Self::Integer, _) if value.is_i64() => return Ok(()),
            (Self::OneOf(names), Value::String(text)) if names.contains(&text.as_str()) => {
                return Ok(());
            }
            (Self::List(item), Value::Array(items)) => {
                let name = format!("an item of {name}");
                return items.iter().try_for_each(|value| item.validate_field(&name, value));
            }
            (Self::Object(fields), Value::Object(given)) => {
                return fields.iter().try_for_each(|(key, field)| {
                    let value = given.get(*key).ok_or_else(|| format!("{name} lacks `{key}`"))?;
                    field.validate_field(&format!("`{key}`"), value)
                });
            }
            (Self::Boolean, _) => "true or false".to_owned(),
            (Self::Integer, _) => "a whole number".to_owned(),
            (Self::Text, _) => "a string".to_owned(),
            (Self::OneOf(names), _) => format!("one of {}", names.join(", ")),
            (Self::List(_), _) => "a list".to_owned(),
            (Self::Object(_), _) => "an object".to_owned(),
        };
        Err(format!("{name} is not {expected}"))
    }
}

/// The one JSON object of a reply, which may follow a reasoning block or stand in a code fence.
///
/// A reply with two objects is refused: picking one would be a guess.
pub fn json_in(reply: &str) -> Result<Value, String> {
    let reply = reply.trim_start();
    let reply = match reply.strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").map_or("", |(_, rest)| rest),
        None => reply,
    };
    let start = reply.find('{').ok_or("the answer holds no JSON object")?;
    let end = reply.rfind('}').filter(|&end| end > start).map_or(reply.len(), |end| end + 1);
    serde_json::from_str(&reply[start..end]).map_err(|error| match error.is_eof() {
        true => "the answer's JSON is cut off".to_owned(),
        false => format!("the answer is not valid JSON ({error})"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_found_in_its_usual_wrappings() {
        for reply in
            ["{\"a\":1}", "Sure:\n```json\n{\"a\":1}\n```", "<think>{\"a\":2}</think>{\"a\":1}"]
        {
            assert_eq!(json_in(reply), Ok(json!({"a": 1})));
        }
    }

    #[test]
    fn partial_or_ambiguous_replies_are_refused() {
        for reply in ["", "} {", "{\"a\":[{\"b\":1}", "{\"a\":1} {\"a\":2}", "<think>{\"a\":1}"] {
            assert!(json_in(reply).is_err(), "{reply}");
        }
    }

    #[test]
    fn a_mismatch_names_its_field() {
        let schema = Schema::object([("kinds", Schema::list(Schema::one_of(["a", "b"])))]);
        assert_eq!(schema.validate(&json!({"kinds": ["a"], "extra": 1})), Ok(()));
        assert_eq!(schema.validate(&json!({})).unwrap_err(), "the answer lacks `kinds`");
        let wrong = schema.validate(&json!({"kinds": ["c"]})).unwrap_err();
        assert_eq!(wrong, "an item of `kinds` is not one of a, b");
    }
}
