//! A model's answer to a brief, and the document that is made of it.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Form;
use crate::audit;
use crate::document::Document;
use crate::text::plain;

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Answer {
    pub form: Form,
    format: String,
    pub words_wanted: i64,
    pub seconds_wanted: i64,
    pillar_primary: i64,
    sources: Vec<Source>,
    parts: Vec<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Source {
    id_key: String,
    id: String,
    author: String,
    text_excerpt: String,
}

/// No script is this short, so a smaller figure is a misreading of the brief.
pub const FEWEST_SECONDS: i64 = 5;

impl Answer {
    /// A script takes over the frontmatter of its brief, and the answer only fills the gaps.
    pub fn document(&self, brief: &Document) -> String {
        let parts = self.parts.iter().map(|it| plain::lines(it).trim().to_owned());
        let parts: Vec<String> = parts.filter(|it| !it.is_empty()).collect();
        if self.form == Form::Post {
            return parts.join("\n\n") + "\n";
        }
        let mut text = format!("---\n{}", own_keys(brief));
        let lacks = |key: &str| brief.value(key).is_none();
        let is_given = |value: &str| !value.trim().is_empty() && brief.text.contains(value.trim());
        let quoted = |value: &str| serde_json::Value::from(plain::lines(value).trim());
        if lacks("pillar_primary") {
            let _ = writeln!(text, "pillar_primary: {}", self.pillar_primary);
        }
        if lacks("format") && is_given(&self.format) {
            let _ = writeln!(text, "format: {}", quoted(&self.format));
        }
        if lacks("target_duration") && self.seconds_wanted >= FEWEST_SECONDS {
            let _ = writeln!(text, "target_duration: {}s", self.seconds_wanted);
        }
        if lacks("sources") && !self.sources.is_empty() {
            text += "sources:\n";
            for source in &self.sources {
                let _ = writeln!(text, "  - text_excerpt: {}", quoted(&source.text_excerpt));
                if is_given(&source.author) {
                    let _ = writeln!(text, "    author: {}", quoted(&source.author));
                }
                if is_given(&source.id) {
                    let _ = writeln!(text, "    {}: {}", source.id_key(brief), quoted(&source.id));
                }
            }
        }
        text += "---\n";
        for (index, beat) in parts.iter().enumerate() {
            let _ = write!(text, "\n## Beat {}\n\n{beat}\n", index + 1);
        }
        text
    }

    /// Objections to the sources that `brief` does not have.
    pub fn foreign_sources(&self, brief: &Document) -> Vec<String> {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let prose: Vec<&str> = brief.blocks.iter().map(|it| it.text.as_str()).collect();
        let known = [one_line(&brief.text), prose.join(" ")];
        let is_used = self.form == Form::Script && brief.value("sources").is_none();
        let sources = self.sources.iter().filter(|_| is_used);
        sources
            .flat_map(|it| [&it.id, &it.author, &it.text_excerpt])
            .filter(|it| !known.iter().any(|brief| brief.contains(&one_line(it))))
            .map(|it| format!("“{}” is not in the brief word for word.", plain::shortened(it, 80)))
            .collect()
    }
}

impl Source {
    /// The brief's own name for the id, such as `readwise_id`.
    fn id_key(&self, brief: &Document) -> &str {
        let is_plain = self.id_key.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        match is_plain && self.id_key.ends_with("_id") && brief.text.contains(&self.id_key) {
            true => &self.id_key,
            false => "id",
        }
    }
}

/// The brief's frontmatter as it was typed, less what is true only of the brief itself.
fn own_keys(brief: &Document) -> String {
    let Some(frontmatter) = &brief.frontmatter else { return String::new() };
    let entries = frontmatter.entries.as_deref().unwrap_or_default();
    let ends =
        entries.iter().skip(1).map(|it| it.key_span.start).chain([frontmatter.fences.yaml.end]);
    let mut yaml = String::new();
    for (entry, end) in entries.iter().zip(ends) {
        if ![audit::RESULTS_KEY, audit::RUN_KEY, "voicegate"].contains(&entry.key.as_str()) {
            let source = brief.text.get(entry.key_span.start..end).unwrap_or_default();
            source.trim_end().lines().for_each(|line| yaml.extend([line, "\n"]));
        }
    }
    yaml
}
