//! The words of substance that one change took out, and those that it brought in.

use std::collections::HashMap;
use std::hash::Hash;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::statement::Statement;
use crate::language::lexicon::preserve::LIGHT;
use crate::language::{FactKind, Mention, TermKind};

/// For each version, the words that the other lacks. Facts and stance have checks of their own.
pub struct Turnover<'a>(pub [Vec<Word<'a>>; 2]);

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub statement: &'a Statement<'a>,
    pub at: usize,
    pub stem: u64,
}

impl<'a> Turnover<'a> {
    pub fn of(alignment: &'a Alignment, change: &'a [Vec<usize>; 2]) -> Turnover<'a> {
        Turnover([BEFORE, AFTER].map(|side| {
            let mut others: HashMap<u64, usize> = HashMap::new();
            for stem in alignment.statements(change, 1 - side).flat_map(|it| &it.stems).flatten() {
                *others.entry(*stem).or_default() += 1;
            }
            let words = alignment.statements(change, side).flat_map(words_of_substance);
            words.filter(|word| !take(&mut others, &word.stem)).collect()
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    /// Whether the change says something in other words, which may carry what a small word did.
    pub fn is_rewording(&self) -> bool {
        self.0.iter().all(|words| !words.is_empty()) && self.0.iter().any(|words| words.len() > 1)
    }
}

/// Takes one of `key` out of `counts`, if there is one left.
pub fn take<Key: Eq + Hash>(counts: &mut HashMap<Key, usize>, key: &Key) -> bool {
    let Some(count @ 1..) = counts.get_mut(key) else { return false };
    *count -= 1;
    true
}

/// How often each word stands in one version of a change.
pub fn word_counts<'a>(
    alignment: &'a Alignment,
    change: &'a [Vec<usize>; 2],
    side: usize,
) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for word in alignment.statements(change, side).flat_map(Statement::words) {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

fn words_of_substance<'a>(statement: &'a Statement<'a>) -> Vec<Word<'a>> {
    let mut is_taken = vec![false; statement.tokens.len()];
    let is_fact = |it: &&Mention| it.is_reported() || it.kind != FactKind::Name;
    let facts = statement.mentions.iter().filter(is_fact).map(|it| &it.tokens);
    let markers = statement.markers.iter().filter(|it| !it.is_weak).map(|it| &it.tokens);
    facts.chain(markers).for_each(|tokens| is_taken[tokens.clone()].fill(true));
    let mut words = Vec::new();
    for (at, token) in statement.tokens.iter().enumerate() {
        if let Some(stem) = statement.stems[at]
            && token.kind == TermKind::Word
            && token.word.len() > 2
            && !is_taken[at]
            && !statement.tokens.is_of(at, LIGHT)
        {
            words.push(Word { statement, at, stem });
        }
    }
    words
}
