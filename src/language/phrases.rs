//! Finds the words and phrases of a list that a writer made: whole, in any case and any script,
//! and across wraps, hyphens and emphasis.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use unicode_normalization::char::decompose_canonical;

use super::lexicon::endings::{AFTER_E, AFTER_Y, REGULAR};
use super::{Class, plain_character};
use crate::text::Span;
use crate::text::words::is_word_character;

#[derive(Debug, Default)]
pub struct Phrases {
    entries: Vec<Entry>,
    /// Finds the entries' roots.
    roots: Option<AhoCorasick>,
}

#[derive(Debug)]
struct Entry {
    spelling: String,
    /// The last letter, if the root leaves it out because an ending may take its place.
    dropped: &'static str,
    endings: Option<Class>,
}

/// A shorter word with an ending is mostly another word: "car" and "care".
const SHORTEST_INFLECTED: usize = 4;

impl Phrases {
    /// Finds each phrase only as it is worded.
    pub fn new<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Phrases {
        Phrases::build(phrases, false)
    }

    /// Finds each phrase with the regular endings of English and German too. Stems would find too
    /// much: whoever bans "universe" still needs "university".
    pub fn inflected<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Phrases {
        Phrases::build(phrases, true)
    }

    fn build<'a>(phrases: impl IntoIterator<Item = &'a str>, inflects: bool) -> Phrases {
        let (mut entries, mut roots) = (Vec::new(), Vec::new());
        for spelling in phrases {
            let form = Comparable::of(without_closing_stop(spelling)).text;
            let form = form.trim();
            let (dropped, endings) = match form.chars().next_back() {
                None => continue,
                Some(_) if !inflects || form.len() < SHORTEST_INFLECTED => ("", None),
                Some('e') => ("e", Some(AFTER_E)),
                Some('y') => ("y", Some(AFTER_Y)),
                Some(_) => ("", Some(REGULAR)),
            };
            let root = &form[..form.len() - dropped.len()];
            if inflects && endings.is_none() && form.ends_with(char::is_alphabetic) {
                roots.push(format!("{root}s"));
                entries.push(Entry { spelling: spelling.to_owned(), dropped, endings });
            }
            roots.push(root.to_owned());
            entries.push(Entry { spelling: spelling.to_owned(), dropped, endings });
        }
        // The faster kinds grow too large for a phrase of any length.
        let roots =
            AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(roots);
        Phrases { entries, roots: roots.ok() }
    }

    /// The phrases as the list spells them.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let alike = self.entries.chunk_by(|a, b| a.spelling == b.spelling);
        alike.map(|entries| entries[0].spelling.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each use in `text`, in order, with the phrase as the list spells it. Of two that overlap,
    /// the earlier or else the longer counts.
    pub fn find(&self, text: &str) -> Vec<(Span, &str)> {
        let Some(roots) = self.roots.as_ref().filter(|_| !self.is_empty()) else {
            return Vec::new();
        };
        let comparable = Comparable::of(text);
        let mut uses = Vec::new();
        for hit in roots.find_overlapping_iter(&comparable.text) {
            let entry = &self.entries[hit.pattern()];
            let (before, rest) = comparable.text.split_at(hit.start());
            let (root, after) = rest.split_at(hit.len());
            if root.starts_with(joins_words) && before.ends_with(joins_words) {
                continue;
            }
            let goes_on = root.ends_with(joins_words) || !entry.dropped.is_empty();
            let tail = after.find(|c| !goes_on || !joins_words(c)).unwrap_or(after.len());
            let ending = &after[..tail];
            let is_doubled = |it: &str| root.ends_with(it) && matches!(&ending[1..], "ed" | "ing");
            let is_inflected = entry.endings.is_some_and(|endings| {
                endings.contains(ending) || ending.get(..1).is_some_and(is_doubled)
            });
            if ending == entry.dropped || is_inflected {
                let span = Span::new(hit.start(), hit.end() + tail);
                uses.push((comparable.original(span, text), entry.spelling.as_str()));
            }
        }
        uses.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        uses.dedup_by(|next, kept| next.0.overlaps(kept.0));
        uses
    }
}

/// The stop after "Have you tried?" is not part of the phrase. The sign of "Yahoo!" is.
fn without_closing_stop(phrase: &str) -> &str {
    let phrase = phrase.trim();
    let stops = if phrase.contains(' ') { ".,;:…?!" } else { ".,;:…" };
    let bare = phrase.trim_end_matches(|c| stops.contains(c));
    if bare.is_empty() { phrase } else { bare }
}

/// Whether a character makes one word with its neighbour. Thai, Chinese and Japanese have no
/// spaces, so there a word may start anywhere.
fn joins_words(c: char) -> bool {
    is_word_character(c) && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// A text in the form in which phrases are compared, with the way back.
struct Comparable {
    text: String,
    /// For each byte, where its character starts in the original.
    origins: Vec<usize>,
}

impl Comparable {
    fn of(original: &str) -> Comparable {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, character) in original.char_indices() {
            match plain_character(character) {
                None | Some('*' | '_' | '\u{fe0f}') => {}
                Some(' ' | '-') if text.ends_with(' ') => {}
                Some(' ' | '-') => text.push(' '),
                Some('ß') => text.push_str("ss"),
                Some(plain) => decompose_canonical(plain, |part| text.extend(part.to_lowercase())),
            }
            origins.resize(text.len(), at);
        }
        Comparable { text, origins }
    }

    fn original(&self, span: Span, original: &str) -> Span {
        let last = self.origins[span.end - 1];
        Span::new(self.origins[span.start], original.ceil_char_boundary(last + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(phrases: &Phrases, text: &'a str) -> Vec<&'a str> {
        phrases.find(text).into_iter().map(|it| &text[it.0]).collect()
    }

    #[test]
    fn a_phrase_is_matched_as_whole_words() {
        let phrases = Phrases::new(["consider", "think about", "it's fine.", "🚀"]);
        let uses = found(&phrases, "CONSIDER it. Think\n  *about* it. It’s fine 🚀");
        assert_eq!(uses, ["CONSIDER", "Think\n  *about", "It’s fine", "🚀"]);
        assert!(found(&phrases, "He considers it, I think. About that: reconsider.").is_empty());
    }

    #[test]
    fn an_inflected_word_is_found_and_a_longer_word_is_not() {
        let phrases = Phrases::inflected(["synergy", "universe", "ship", "app", "mühelos"]);
        let text = "Synergies shipped mühelose apps to the university, applying shipment.";
        assert_eq!(found(&phrases, text), ["Synergies", "shipped", "mühelose", "apps"]);
    }

    #[test]
    fn a_word_may_end_in_a_sign_be_in_any_script_or_be_huge() {
        let huge = "ab".repeat(100_000);
        let phrases = Phrases::inflected(["F#", "прорыв", "革新", "", &huge]);
        let text = "F# и ПРОРЫВ, не привет. 这是革新的. F major.";
        assert_eq!(found(&phrases, text), ["F#", "ПРОРЫВ", "革新"]);
    }
}
