//! The writer's own notes, from before the script was drafted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::document::frontmatter::raw_keys;
use crate::document::{Block, BlockKind, Document, MarkKind, ParseOptions};
use crate::judge::fill;
use crate::language::lists::reflections::STAKE;
use crate::project::Project;
use crate::project::file::write_atomically;
use crate::text::{Span, plain};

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

    /// Starts a reflection on `script` that opens with the judge's question, unless there is one.
    /// It gives the file, and its name for the `reflection` key. The file lies in a folder of its
    /// own, as one beside the script would count for the script's neighbours too.
    pub fn start(script: &Path, question: &str) -> Result<(PathBuf, String)> {
        let (folder, stem) =
            script.parent().zip(script.file_stem()).context("save the script first")?;
        // The name has to be a plain value in YAML.
        let stem = stem.to_string_lossy().replace([':', '#'], "-");
        let name = format!("reflections/{}.md", plain::line(&stem));
        let file = Project::around(folder)?.resolve(&folder.join(&name))?;
        if !file.exists() {
            std::fs::create_dir_all(file.parent().unwrap_or(folder))
                .with_context(|| format!("cannot create {}", file.display()))?;
            let text =
                fill(include_str!("reflection.md"), &[("question", &plain::comment(question))]);
            write_atomically(&file, &text)?;
        }
        Ok((file, name))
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

pub(super) fn names_stake(title: &str) -> bool {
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
