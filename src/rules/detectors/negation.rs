//! Finds the negations, around which the antithesis family is looked for.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::full_stops;
use crate::language::Token;
use crate::language::lexicon::denials::{INTENSIFIERS, MINIMIZERS, NEGATION_SIGNS};
use crate::language::lexicon::grammar::DENYING;
use crate::text::Span;

/// How far a construction reaches before and after its negation.
const BEFORE: usize = 90;
const AFTER: usize = 260;

static SIGNS: LazyLock<AhoCorasick> = LazyLock::new(|| NEGATION_SIGNS.searcher());

/// Whether a text may hold a negation.
pub fn has_negation(text: &str) -> bool {
    SIGNS.is_match(text)
}

/// The parts of a folded text that are near a negation. They start and end between words.
pub fn stretches(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    for sign in SIGNS.find_iter(text) {
        // "Note" is none, and "keine" is one.
        if text[sign.range()].ends_with('t') && text[sign.end()..].starts_with(char::is_alphabetic)
        {
            continue;
        }
        let near =
            Span::new(sign.start().saturating_sub(BEFORE), text.len().min(sign.end() + AFTER));
        let lead = &text[near.start..sign.start()];
        let gap = full_stops(lead).next_back().or(lead.find(' ').filter(|_| near.start > 0));
        let start = near.start + gap.unwrap_or(0);
        let second_stop = full_stops(&text[sign.end()..near.end]).nth(1);
        let end = second_stop.map_or(near.end, |at| sign.end() + at + 1);
        match found.last_mut().filter(|last| start <= last.end) {
            Some(last) => last.end = last.end.max(end),
            None => found.push(Span::new(start, end)),
        }
    }
    found
}

/// An English negation among its neighbours.
#[derive(Clone, Copy)]
pub struct Negation<'a> {
    pub before: &'a [Token<'a>],
    pub word: &'a Token<'a>,
    /// "just", "merely" or the like, which `after` leaves out.
    pub minimizer: Option<&'a Token<'a>>,
    pub after: &'a [Token<'a>],
}

impl<'a> Negation<'a> {
    pub fn at(words: &'a [Token<'a>], at: usize) -> Option<Negation<'a>> {
        let mut after = match &words[at..] {
            [word, ..] if !word.text.starts_with(['n', 'N']) => return None,
            [word, after @ ..] if word.is(DENYING) => after,
            [no, longer, after @ ..] if no.is("no") && longer.is("longer") => after,
            _ => return None,
        };
        if after.first()?.is(INTENSIFIERS) && (after.get(1)?.is("about") || after[1].is("just")) {
            after = &after[1..];
        }
        let minimizer = after.first().filter(|it| it.is(MINIMIZERS));
        let after = &after[usize::from(minimizer.is_some())..];
        Some(Negation { before: &words[..at], word: &words[at], minimizer, after })
    }
}
