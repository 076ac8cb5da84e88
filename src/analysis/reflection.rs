//! The writer's own notes, from before the script was drafted.

use std::path::{Path, PathBuf};

use crate::document::frontmatter::raw_keys;
use crate::document::{Block, BlockKind, Document, MarkKind, ParseOptions};
use crate::language::lexicon::reflections::STAKE;
use crate::text::{Span, plain};

#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    pub file: PathBuf,
    /// The whole text, without its frontmatter.
    pub thought: String,
    /// The section whose heading or label names the stake.
    pub stake: Option<String>,
    /// The writer chose a script without a stake, which makes Gate 8 advisory.
    pub opts_out: bool,
}

impl Reflection {
    pub fn parse(file: PathBuf, text: &str) -> Self {
        let document = Document::parse(text, ParseOptions::default());
        let opts_out = raw_keys(text).any(|(key, value)| {
            let key = key.to_lowercase().replace('-', "_");
            let value = value.split('#').next().unwrap_or_default().trim_matches([' ', '"', '\'']);
            (key == "stake_optout" || key.ends_with("_stake_optout"))
                && ["true", "yes"].contains(&&*value.to_lowercase())
        });
        let thought = text[document.body_start..].trim().to_owned();
        Self { file, thought, stake: stake_section(&document), opts_out }
    }

    /// The file's name, as a plain line.
    pub fn name(&self) -> String {
        plain::line(&self.file.file_name().unwrap_or_default().to_string_lossy())
    }

    /// Whether a file's name makes it the reflection of the scripts beside it.
    pub fn is_named_as_one(file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with("reflection.md") && !name.starts_with('.')
    }
}

pub fn names_stake(title: &str) -> bool {
    title.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| STAKE.contains(word))
}

fn stake_section(document: &Document) -> Option<String> {
    let is_stake = |block: &Block| title(block).is_some_and(|(_, title)| names_stake(title));
    let mut blocks = document.blocks.iter().skip_while(|block| !is_stake(block));
    let first = blocks.next()?;
    let (level, _) = title(first)?;
    let below = blocks.take_while(|block| title(block).is_none_or(|(next, _)| next > level));
    let paragraphs: Vec<&str> = [first].into_iter().chain(below).map(|it| &*it.text).collect();
    Some(paragraphs.join("\n\n"))
}

/// The level and text of a heading, or of a bold label, which ranks below every heading.
fn title(block: &Block) -> Option<(u8, &str)> {
    if let BlockKind::Heading(level) = block.kind {
        return Some((level, &block.text));
    }
    let label = block.marks_from(Span::at(0)).find(|mark| mark.kind == MarkKind::Strong)?;
    Some((u8::MAX, &block.text[label.span]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Reflection {
        Reflection::parse(PathBuf::new(), text)
    }

    #[test]
    fn the_stake_section_ends_at_the_next_heading_of_its_level() {
        let text = "# Mistakes\n\nMany.\n\n## Mara-Stake\n\nMy kiln.\n\n### Cost\n\nA year.\n\n## Later\n\nNo.";
        assert_eq!(parse(text).stake.unwrap(), "Mara-Stake\n\nMy kiln.\n\nCost\n\nA year.");
        let labelled = parse("**Mein Einsatz:** der Ofen.\n\n**Rest:** nichts.");
        assert_eq!(labelled.stake.unwrap(), "Mein Einsatz: der Ofen.");
    }

    #[test]
    fn any_name_may_opt_out() {
        let opts_out = |line| parse(&format!("---\n{line}\n---\nText.")).opts_out;
        assert!(
            opts_out("mara_stake_optout: true # this once") && opts_out("stake_optout: 'True'")
        );
        assert!(!opts_out("mara_stake_optout: false") && !opts_out("optout: true"));
    }
}
