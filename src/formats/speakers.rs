//! Tells "Mara Lindqvist:" before a turn from "One more thing:" inside one.

use std::collections::HashMap;

use super::letters;
use crate::language::lexicon::formats::{NAME_PARTICLES, NO_NAMES, ROLES};

const LONGEST_NAME: usize = 60;

/// What stands before the first colon, if it is short enough for a name, and the rest.
pub fn label(text: &str) -> Option<(&str, &str)> {
    let colon = text.bytes().take(LONGEST_NAME).position(|it| it == b':')?;
    let (name, rest) = (text[..colon].trim(), &text[colon + 1..]);
    let is_label = (rest.is_empty() || rest.starts_with(' '))
        && name.starts_with(char::is_alphabetic)
        && name.split(' ').count() <= 6
        && !name.contains(['?', '!', '"', '“'])
        && !NO_NAMES.contains(&letters(name));
    is_label.then(|| (name, rest.trim_start()))
}

/// Whether each word starts with a capital, up to what a display name adds: "tom | Delta Hour".
pub fn looks_like_a_name(name: &str) -> bool {
    let own = name.split(['(', '|', ',']).next().unwrap_or(name);
    let is_name =
        |word: &str| !word.starts_with(char::is_lowercase) || NAME_PARTICLES.contains(word);
    name.contains('|') || own.split_whitespace().all(is_name) && !NO_NAMES.contains(&letters(name))
}

/// The labels of one file, which are judged together.
pub struct Labels {
    counts: HashMap<String, usize>,
    /// As Zoom has it, where a name may be any word.
    is_on_most_lines: bool,
    starts_the_file: bool,
}

impl Labels {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Labels {
        let (mut counts, mut total, mut starts_the_file) = (HashMap::new(), 0, false);
        for line in lines.filter(|it| !it.is_empty()) {
            if let Some((name, _)) = label(line) {
                starts_the_file |= total == 0 && looks_like_a_name(name);
                *counts.entry(name.to_owned()).or_default() += 1;
            }
            total += 1;
        }
        let labelled: usize = counts.values().sum();
        Labels {
            is_on_most_lines: labelled > 1 && labelled * 3 > total * 2,
            counts,
            starts_the_file,
        }
    }

    /// Whether a text with no times is a conversation, and no article with a few terms in bold.
    pub fn show_turns(&self) -> bool {
        let names = || self.counts.iter().filter(|it| looks_like_a_name(it.0));
        let returning = names().filter(|it| *it.1 > 1).count();
        returning > 1 || self.starts_the_file && (returning == 1 || names().count() <= 3)
    }

    /// The speaker that a line starts with, and their words.
    pub fn split<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (name, words) = label(line)?;
        let returns = self.counts.get(name).is_some_and(|&it| it > 1);
        let is_shouted = name.len() > 1 && !name.contains(char::is_lowercase);
        let is_speaker = if looks_like_a_name(name) {
            self.is_on_most_lines || self.starts_the_file || returns || is_shouted
        } else {
            self.is_on_most_lines && (returns || !name.contains(' '))
        };
        is_speaker.then_some((name, words))
    }
}

/// None for "Speaker 1", "B" or "Host", which could be anyone.
pub fn person(name: &str) -> Option<String> {
    let is_vague = |word: &str| letters(word).chars().count() < 2 || ROLES.contains(&letters(word));
    (!name.split([' ', '_']).all(is_vague)).then(|| name.trim().to_owned())
}
