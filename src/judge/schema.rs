//! The subset of JSON Schema that every provider enforces, and the check that a reply fits it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// Every field is required, and there are no unions, references or bounds.
#[derive(Clone, Debug)]
pub enum Schema {
    Boolean,
    Integer,
    Text,
    OneOf(Vec<String>),
    List(Box<Schema>),
    Object(Vec<(String, Schema)>),
}

impl Schema {
    /// The schema of an answer's type. A model writes the fields in their order, so put evidence
    /// before the conclusion. An `Option` is required unless [`Schema::without`] takes it out.
    pub fn of<Answer: JsonSchema>() -> Self {
        let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
        Self::flattened(settings.into_generator().into_root_schema_for::<Answer>().as_value())
    }

    pub fn without(mut self, field: &str) -> Self {
        if let Self::Object(fields) = &mut self {
            fields.retain(|(name, _)| name != field);
        }
        self
    }

    /// Narrows the string called `field`, at any depth, to values that only the run knows.
    pub fn choices(mut self, field: &str, names: impl IntoIterator<Item: Into<String>>) -> Self {
        *self.field(field).expect("the answer has this field") =
            Self::OneOf(names.into_iter().map(Into::into).collect());
        self
    }

    /// Gives the map called `field`, at any depth, exactly these keys.
    pub fn keys(mut self, field: &str, names: impl IntoIterator<Item: Into<String>>) -> Self {
        if let Some(Self::Object(fields)) = self.field(field)
            && let Some((_, value)) = fields.pop()
        {
            *fields = names.into_iter().map(|name| (name.into(), value.clone())).collect();
        }
        self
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
                    fields.iter().map(|(name, field)| (name.clone(), field.to_json())).collect();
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

    /// The answer without its extra fields and with each choice spelled as the schema has it, or
    /// the place where it does not fit. Not every server enforces a schema.
    pub(super) fn fitted(&self, answer: &Value) -> Result<Value, String> {
        self.fitted_at("", answer)
    }

    fn fitted_at(&self, path: &str, value: &Value) -> Result<Value, String> {
        let place = if path.is_empty() { "the answer".to_owned() } else { format!("`{path}`") };
        let expected = match (self, value) {
            (Self::Boolean, Value::Bool(_)) | (Self::Text, Value::String(_)) => {
                return Ok(value.clone());
            }
            (Self::Integer, _) if value.is_i64() => return Ok(value.clone()),
            (Self::OneOf(names), _) => {
                let given = value.as_str().unwrap_or_default();
                match names.iter().find(|name| name.eq_ignore_ascii_case(given)) {
                    Some(name) => return Ok(json!(name)),
                    None => format!("one of {}", names.join(", ")),
                }
            }
            (Self::List(item), Value::Array(items)) => {
                let fitted = |(at, value)| item.fitted_at(&format!("{path}[{at}]"), value);
                return items.iter().enumerate().map(fitted).collect();
            }
            (Self::Object(fields), Value::Object(given)) => {
                let dot = if path.is_empty() { "" } else { "." };
                let fitted = |(key, field): &(String, Self)| {
                    let value = given.get(key).ok_or_else(|| format!("{place} lacks `{key}`"))?;
                    Ok((key.clone(), field.fitted_at(&format!("{path}{dot}{key}"), value)?))
                };
                return fields.iter().map(fitted).collect();
            }
            (Self::Boolean, _) => "true or false".to_owned(),
            (Self::Integer, _) => "a whole number".to_owned(),
            (Self::Text, _) => "a string".to_owned(),
            (Self::List(_), _) => "a list".to_owned(),
            (Self::Object(_), _) => "an object".to_owned(),
        };
        Err(format!("{place} is not {expected}"))
    }

    fn field(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::List(item) => item.field(name),
            Self::Object(fields) => fields
                .iter_mut()
                .find_map(|(key, it)| if key == name { Some(it) } else { it.field(name) }),
            _ => None,
        }
    }

    fn flattened(schema: &Value) -> Self {
        let choices = choices_in(schema);
        if !choices.is_empty() {
            return Self::OneOf(choices.into_iter().map(str::to_owned).collect());
        }
        // An `Option` has a list of types, with null last.
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("boolean") => Self::Boolean,
            Some("integer") => Self::Integer,
            Some("string") => Self::Text,
            Some("array") => Self::List(Box::new(Self::flattened(&schema["items"]))),
            Some("object") => match schema["properties"].as_object() {
                Some(fields) => Self::Object(
                    fields.iter().map(|(name, it)| (name.clone(), Self::flattened(it))).collect(),
                ),
                // A map, whose keys are yet to be given.
                None => Self::Object(vec![(
                    String::new(),
                    Self::flattened(&schema["additionalProperties"]),
                )]),
            },
            _ => panic!("no provider enforces {schema}"),
        }
    }
}

/// The variants of an enum. Those with a doc comment are listed apart from the rest.
fn choices_in(schema: &Value) -> Vec<&str> {
    let items = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = items("enum").chain([&schema["const"]]).filter_map(Value::as_str);
    own.chain(items("oneOf").flat_map(choices_in)).collect()
}

#[cfg(test)]
#[expect(dead_code, reason = "only the schemas of the types are needed")]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(JsonSchema)]
    struct Answer {
        notes: Vec<Note>,
        scores: BTreeMap<String, u8>,
        is_sure: Option<bool>,
    }

    #[derive(JsonSchema)]
    struct Note {
        weight: Weight,
        topic: String,
    }

    #[derive(JsonSchema)]
    enum Weight {
        Light,
        /// Worth a rewrite.
        Heavy,
    }

    fn schema() -> Schema {
        Schema::of::<Answer>().choices("topic", ["pace"]).keys("scores", ["tone"])
    }

    #[test]
    fn a_derived_schema_is_flat_closed_and_in_the_order_of_its_fields() {
        let json = schema().to_json();
        assert_eq!(json["required"], json!(["notes", "scores", "is_sure"]));
        let note = &json["properties"]["notes"]["items"];
        assert_eq!(
            note["properties"]["weight"],
            json!({"type": "string", "enum": ["Light", "Heavy"]})
        );
        assert_eq!(note["additionalProperties"], false);
        assert_eq!(
            json["properties"]["scores"]["properties"],
            json!({"tone": {"type": "integer"}})
        );
        assert_eq!(json["properties"]["is_sure"], json!({"type": "boolean"}));
    }

    #[test]
    fn a_choice_may_differ_in_case_and_a_mismatch_names_its_field() {
        let schema = schema().without("is_sure");
        let answer =
            |weight| json!({"notes": [{"weight": weight, "topic": "pace"}], "scores": {"tone": 1}});
        assert_eq!(schema.fitted(&answer("HEAVY")), Ok(answer("Heavy")));
        assert_eq!(schema.fitted(&json!({})).unwrap_err(), "the answer lacks `notes`");
        let wrong = schema.fitted(&answer("Vast")).unwrap_err();
        assert_eq!(wrong, "`notes[0].weight` is not one of Light, Heavy");
    }
}
