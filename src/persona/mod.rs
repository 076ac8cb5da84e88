//! Reviewer personas: markdown files with a voice kit in the frontmatter and examples in the body.

mod check;
mod examples;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail};

pub use self::check::{absent_bans, check};
pub use self::examples::Examples;
use crate::document::frontmatter::{Node, Value};
use crate::document::{Document, Kind, ParseOptions};
use crate::language::normalized;
use crate::rules::Severity;
use crate::text::{Span, plain};

/// What `persona new` writes, with `{{name}}` to fill.
pub const TEMPLATE: &str = include_str!("template.md");

const BUILT_IN: [&str; 3] = [
    include_str!("builtin/passerby.md"),
    include_str!("builtin/skeptic.md"),
    include_str!("builtin/old-friend.md"),
];

/// A persona with no errors, ready to review.
#[derive(Clone, Debug, PartialEq)]
pub struct Persona {
    /// A plain line.
    pub name: String,
    pub primary_concern: String,
    pub blind_spots: Vec<String>,
    pub objections: Vec<String>,
    pub banned_phrases: Vec<String>,
    pub tone_tags: Vec<String>,
    /// The value system and the worked examples.
    pub body: String,
}

impl Persona {
    /// Reads a persona, which is called `file_stem` unless it has a `name`.
    pub fn parse(text: &str, file_stem: &str) -> Result<Persona> {
        let document = Document::parse(text, ParseOptions::default());
        if let Some(problem) = document.frontmatter_problem() {
            bail!("its frontmatter cannot be read: {}", problem.cause);
        }
        if document.kind != Kind::Persona {
            bail!("it has no voice kit; `voicegate persona new` starts one");
        }
        if let Some(error) = check(&document).iter().find(|it| it.severity == Severity::Error) {
            bail!("{}", error.message);
        }
        let text_of =
            |key| document.value(key).and_then(Node::text).filter(|it| !it.trim().is_empty());
        let list = |key| phrases(&document, key).into_iter().map(|(phrase, _)| phrase).collect();
        Ok(Persona {
            name: plain::shortened(text_of("name").unwrap_or(file_stem), 60),
            primary_concern: text_of("primary_concern").unwrap_or_default().trim().to_owned(),
            blind_spots: list("blind_spots"),
            objections: list("characteristic_objections"),
            banned_phrases: list("banned_phrases"),
            tone_tags: list("tone_tags"),
            body: text[document.body_start..].trim().replace("\r\n", "\n"),
        })
    }

    pub fn built_in() -> Vec<Persona> {
        BUILT_IN.map(|text| Persona::parse(text, "").expect("built-in personas are valid")).into()
    }
}

/// The distinct, filled items of a list in the voice kit. A lone value is a list of one.
pub fn phrases(document: &Document, key: &str) -> Vec<(String, Span)> {
    let Some(node) = document.value(key) else { return Vec::new() };
    let items = if node.text().is_some() { std::slice::from_ref(node) } else { node.items() };
    let phrase = |item: &Node| match &item.value {
        // YAML reads an unquoted phrase with a colon in it as a key and a value.
        Value::Map(entries) => {
            let entry = entries.first()?;
            Some((format!("{}: {}", entry.key, entry.node.text().unwrap_or("")), entry.key_span))
        }
        _ => Some((item.text()?.trim().to_owned(), item.span)),
    };
    let mut seen = std::collections::HashSet::new();
    let is_new = |(phrase, _): &(String, Span)| !phrase.is_empty() && seen.insert(gist(phrase));
    items.iter().filter_map(phrase).filter(is_new).collect()
}

/// A phrase without its case, spacing and punctuation, for telling whether two are the same.
pub fn gist(phrase: &str) -> String {
    let letters: String = normalized(phrase).chars().filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() { phrase.to_owned() } else { letters }
}
