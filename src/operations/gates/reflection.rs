//! The writer's own notes, from before the script was drafted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::document::frontmatter::raw_keys;
use crate::document::{Block, BlockKind, Document, MarkKind, ParseOptions};
use crate::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    /// The whole text, without its frontmatter.
    pub thought: String,
    /// The section whose heading or label names the stake.
    pub stake: Option<String>,
    /// The writer chose a script without a stake, which makes Gate 8 advisory.
    pub opts_out: bool,
}

impl Reflection {
    pub fn parse(text: &str) -> Self {
        let document = Document::parse(text, ParseOptions::default());
        let opts_out = raw_keys(text).any(|(key, value)| {
            let key = key.to_lowercase().replace('-', "_");
            let value = value.split('#').next().unwrap_or_default().trim_matches([' ', '"', '\'']);
            (key == "stake_optout" || key.ends_with("_stake_optout"))
                && ["true", "yes"].contains(&&*value.to_lowercase())
        });
        let thought = text[document.body_start..].trim().to_owned();
        Self { thought, stake: stake_section(&document), opts_out }
    }

    /// The one `*reflection.md` in `folder`, other than the script itself.
    pub fn beside(script: &Path, folder: &Path) -> Result<Option<PathBuf>> {
        let entries =
            folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .filter(|name| name.to_lowercase().ends_with("reflection.md") && !name.starts_with('.'))
            .filter(|name| script.file_name().is_none_or(|own| own != name.as_str()))
            .collect();
        names.sort();
        if names.len() > 1 {
            bail!("it is ambiguous ({}); name one with a `reflection` key", names.join(", "));
        }
        Ok(names.pop().map(|name| folder.join(name)))
    }
}

fn stake_section(document: &Document) -> Option<String> {
    let is_stake = |word: &str| ["stake", "stakes", "einsatz"].contains(&&*word.to_lowercase());
    let names_stake = |block: &Block| {
        title(block).is_some_and(|(_, it)| it.split(|c: char| !c.is_alphabetic()).any(is_stake))
    };
    let mut blocks = document.blocks.iter().skip_while(|block| !names_stake(block));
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

    #[test]
    fn the_stake_section_ends_at_the_next_heading_of_its_level() {
        let text = "# Mistakes\n\nMany.\n\n## Mara-Stake\n\nMy kiln.\n\n### Cost\n\nA year.\n\n## Later\n\nNo.";
        assert_eq!(
            Reflection::parse(text).stake.unwrap(),
            "Mara-Stake\n\nMy kiln.\n\nCost\n\nA year."
        );
        let labelled = Reflection::parse("**Mein Einsatz:** der Ofen.\n\n**Rest:** nichts.");
        assert_eq!(labelled.stake.unwrap(), "Mein Einsatz: der Ofen.");
    }

    #[test]
    fn any_name_may_opt_out() {
        let opts_out = |line| Reflection::parse(&format!("---\n{line}\n---\nText.")).opts_out;
        assert!(
            opts_out("mara_stake_optout: true # this once") && opts_out("stake_optout: 'True'")
        );
        assert!(!opts_out("mara_stake_optout: false") && !opts_out("optout: true"));
    }
}
