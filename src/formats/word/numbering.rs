//! The bullets and numbers that Word puts before paragraphs.

use std::collections::HashMap;

use roxmltree::Node;

use super::xml::{Named, at, attribute, by, is, number_at, value_at};

/// Word's lists have this many levels.
const LEVELS: usize = 9;

pub struct Numbering<'a, 'input> {
    lists: Named<'a, 'input>,
    designs: Named<'a, 'input>,
    /// For each list, the last number on each level.
    counts: HashMap<&'a str, [Option<usize>; LEVELS]>,
}

pub enum Marker {
    Item {
        depth: usize,
        number: Option<usize>,
    },
    /// One with words, such as "Scene 2:", which is part of the text.
    Label(String),
}

impl<'a, 'input> Numbering<'a, 'input> {
    pub fn of(root: Node<'a, 'input>) -> Self {
        let (lists, designs) = (by(root, "numId"), by(root, "abstractNumId"));
        Numbering { lists, designs, counts: HashMap::new() }
    }

    /// Counts a paragraph, which `cascade` lists with its styles.
    pub fn next(&mut self, cascade: impl Iterator<Item = Node<'a, 'input>>) -> Option<Marker> {
        let stated: Vec<Node> = cascade.filter_map(|it| at(it, &["pPr", "numPr"])).collect();
        let id = stated.iter().find_map(|&it| value_at(it, &["numId"])).filter(|&it| it != "0")?;
        let depth =
            stated.iter().find_map(|&it| number_at(it, &["ilvl"])).unwrap_or(0).min(LEVELS - 1);
        let on_level = |parent: Option<Node<'a, 'input>>, name: &str| {
            let is_on_level = |it: &Node| attribute(*it, "ilvl") == Some(&depth.to_string());
            parent?.children().filter(|&it| is(it, name)).find(is_on_level)
        };
        let list = self.lists.get(id).copied();
        let design = list.and_then(|it| self.designs.get(value_at(it, &["abstractNumId"])?));
        let Some(level) = on_level(design.copied(), "lvl") else {
            return Some(Marker::Item { depth, number: None });
        };
        let restart =
            on_level(list, "lvlOverride").and_then(|it| number_at(it, &["startOverride"]));
        let first = restart.or(number_at(level, &["start"])).unwrap_or(1);
        let counts = self.counts.entry(id).or_default();
        let number = counts[depth].map_or(first, |last| last + 1);
        counts[depth] = Some(number);
        counts[depth + 1..].fill(None);
        let pattern = value_at(level, &["lvlText"]).unwrap_or("%");
        Some(match value_at(level, &["numFmt"]) {
            Some("bullet") if pattern.trim().is_empty() => return None,
            Some("bullet") => Marker::Item { depth, number: None },
            _ if pattern.contains(char::is_alphabetic) => {
                let mut label = pattern.to_owned();
                for (level, count) in counts.iter().enumerate() {
                    label =
                        label.replace(&format!("%{}", level + 1), &count.unwrap_or(1).to_string());
                }
                Marker::Label(label)
            }
            Some("none") => return None,
            _ => Marker::Item { depth, number: Some(number) },
        })
    }
}
