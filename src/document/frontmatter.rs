//! Finds the YAML at the top of a file and reads it with the place of every key and value.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::text::words::is_invisible;
use crate::text::{Span, line_span, lines, with_plain_line_ends};

const MAX_BYTES: usize = 1024 * 1024;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Frontmatter {
    pub fences: Fences,
    /// The top-level keys in the file's order, or why they cannot be read.
    pub entries: Result<Vec<Entry>, Problem>,
}

/// Where the frontmatter stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fences {
    /// The opening `---`.
    pub opening: Span,
    /// The lines between the fences, each with its line end.
    pub yaml: Span,
    /// The start of the line after the closing fence.
    pub end: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// A scalar with its quotes. For a collection, only its first token.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub cause: String,
    pub span: Span,
}

impl Frontmatter {
    pub fn parse(text: &str) -> Option<Frontmatter> {
        let fences = Fences::find(text)?;
        let problem = |cause: &str| Err(Problem { cause: cause.to_owned(), span: fences.opening });
        let entries = if &text[fences.opening] == "+++" {
            problem("it is TOML, and only YAML between `---` lines is read")
        } else if fences.end == fences.yaml.end {
            problem("it has no closing `---` line")
        } else if fences.yaml.len() > MAX_BYTES {
            problem("it is larger than the limit of 1 MB")
        } else {
            match parse_yaml(text, fences.yaml).map(|node| node.value) {
                Ok(Value::Map(entries)) => Ok(entries),
                Ok(Value::Null) => Ok(Vec::new()),
                // Text between two rules at the top of a file.
                _ if raw_keys(&text[fences.yaml]).next().is_none() => return None,
                Ok(_) => problem("it is not a list of `key: value` lines"),
                Err(problem) => Err(problem),
            }
        };
        Some(Frontmatter { fences, entries })
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.as_ref().ok()?.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }
}

impl Fences {
    pub fn find(text: &str) -> Option<Fences> {
        let content = |line: Span| text[line].trim_matches(is_invisible).trim_end();
        let is_comment =
            |line: &str| line.starts_with("<!--") && line.find("-->") == Some(line.len() - 3);
        let mut lines = lines(text);
        let first = lines.find(|&line| !content(line).is_empty() && !is_comment(content(line)))?;
        let fence = content(first);
        if fence != "---" && fence != "+++" {
            return None;
        }
        let start = first.start + text[first].find(fence)?;
        let opening = Span::new(start, start + fence.len());
        let is_filled = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
        let next = if first.start == 0 {
            &text[line_span(text, first.end)]
        } else {
            text[first.end..].lines().take(8).find(is_filled).unwrap_or("")
        };
        let starts_with_key = key_of(next).is_some() && next.starts_with(char::is_lowercase);
        // Below blank lines or a comment, `---` is more often a rule.
        if first.start > 0 && !starts_with_key {
            return None;
        }
        let mut first_gap = None;
        for line in lines {
            let content = content(line);
            // A line of dots that comes after a gap is a pause in the body.
            if content == fence || content == "..." && first_gap.is_none() {
                return Some(Fences {
                    opening,
                    yaml: Span::new(first.end, line.start),
                    end: line.end,
                });
            }
            if content.is_empty() {
                first_gap.get_or_insert(line.start);
            }
        }
        let end = first_gap.unwrap_or(text.len());
        starts_with_key.then_some(Fences { opening, yaml: Span::new(first.end, end), end })
    }
}

impl Node {
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// A scalar as text, so that `3` and `"3"` are the same.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text),
            Value::Bool(value) => Some(if *value { "true" } else { "false" }),
            Value::Null | Value::List(_) | Value::Map(_) => None,
        }
    }
}

/// Keys at any depth, with the rest of their line, read line by line for YAML that is broken.
pub fn raw_keys(yaml: &str) -> impl Iterator<Item = (&str, &str)> {
    lines(yaml).filter_map(|line| key_of(yaml[line].trim_start_matches([' ', '\t', '-', '\u{a0}'])))
}

fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    // `pillar_primary:3` is a slip in the frontmatter, `http://` and `9:14` are not.
    let is_key = rest.is_empty() || rest.starts_with(char::is_whitespace) || key.contains('_');
    (is_name && is_key && !key.is_empty()).then(|| (key, rest.trim()))
}

fn parse_yaml(text: &str, yaml: Span) -> Result<Node, Problem> {
    let mut source: Cow<str> = with_plain_line_ends(&text[yaml]);
    // A word processor's no-break space is two bytes, as two spaces are.
    for (at, space) in text[yaml].match_indices('\u{a0}') {
        let near = &text[yaml][Span::at(at).widened(80, &text[yaml]).start..at];
        let line = near.rsplit(['\n', '\r']).next().unwrap_or(near);
        if line.len() < 80
            && (line.ends_with(':') || line.trim_matches([' ', '-', '\u{a0}']).is_empty())
        {
            source.to_mut().replace_range(at..at + space.len(), "  ");
        }
    }
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: 200_000,
            max_aliases: 1_000,
            max_total_scalar_bytes: 4 * MAX_BYTES,
        },
    };
    let parsed = serde_saphyr::from_str_with_options::<Node>(&source, options);
    let mut node = parsed.map_err(|error| {
        let line = error.location().map_or(1, |place| place.line().max(1) as usize);
        let filled = lines(&source).take(line).map(|line| line.trimmed(&source));
        let span = filled.filter(|line| !line.is_empty()).last().unwrap_or_default();
        Problem { cause: describe(&error), span: span.shifted(yaml.start) }
    })?;
    node.place(&source, yaml.start);
    Ok(node)
}

fn describe(error: &serde_saphyr::Error) -> String {
    let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    // The parser counts lines from the fence, not from the top of the file.
    let cause = message.lines().next().unwrap_or("").split(" at line ").next().unwrap_or("");
    let cause = crate::text::excerpt(cause, 160);
    if error.budget_breach().is_some() || cause.contains("limit") {
        format!("it passes the limit on nesting ({MAX_DEPTH} levels), size or aliases ({cause})")
    } else {
        cause
    }
}

impl Node {
    /// Moves spans from the YAML's coordinates to the file's.
    fn place(&mut self, yaml: &str, offset: usize) {
        let placed = |span: Span| span.widened(0, yaml).trimmed(yaml).shifted(offset);
        self.span = placed(self.span);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.place(yaml, offset)),
            Value::Map(entries) => {
                for entry in entries {
                    entry.key_span = placed(entry.key_span);
                    entry.node.place(yaml, offset);
                }
            }
            _ => {}
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        let Spanned { value, referenced, .. } = Spanned::<Value>::deserialize(deserializer)?;
        let start = referenced.span().byte_offset().unwrap_or(0) as usize;
        let length = referenced.span().byte_len().unwrap_or(0) as usize;
        Ok(Node { value, span: Span::new(start, start + length) })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Number(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.replace(is_invisible, "")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| sequence.next_element().transpose());
        Ok(Value::List(items.collect::<Result<_, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, node)) = map.next_entry::<Node, Node>()? {
            let name = key.text().unwrap_or_default().to_owned();
            entries.push(Entry { key: name, key_span: key.span, node });
        }
        Ok(Value::Map(entries))
    }
}
