//! Every listed word, once, with its classes. The build makes the table of the text files here, and
//! a module of [`Class`] constants of each file.

mod hash;

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use self::hash::{Hash, SLOT_COUNT};
use super::{Language, normalized};

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

/// A word or phrase that has been looked up. One that is not listed is in no class.
#[derive(Clone, Copy, Debug)]
pub struct Word(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u16);

/// An entry of a class whose lines have senses.
#[derive(Debug)]
pub struct Phrase {
    pub class: Class,
    pub is_weak: bool,
    pub needs_figure: bool,
    text: Word,
    sense: Word,
    length: u8,
    language: Option<Language>,
}

/// Where a word starts in `TEXT`, where its phrases start in `PHRASES`, and which of `SETS` has a
/// bit for each of its classes. The first two end where the next word's start.
struct Entry(u32, u16, u16);

impl Word {
    pub fn exactly(text: &str) -> Word {
        Word::find(text.as_bytes(), |listed| listed == text.as_bytes())
    }

    /// In any case and typography.
    pub fn of(text: &str) -> Word {
        if text.is_ascii() {
            Word::in_any_ascii_case(text.as_bytes())
        } else {
            Word::exactly(&normalized(text))
        }
    }

    #[inline]
    pub(super) fn in_any_ascii_case(text: &[u8]) -> Word {
        Word::find(text, |listed| {
            listed.len() == text.len()
                && listed.iter().zip(text).all(|(a, b)| *a == b.to_ascii_lowercase())
        })
    }

    #[inline]
    fn find(text: &[u8], is_it: impl Fn(&[u8]) -> bool) -> Word {
        let hash = Hash::of(text);
        for (word, tag) in hash.slots().map(|slot| SLOTS[slot]) {
            if word == 0 || tag == hash.tag() && is_it(&TEXT.as_bytes()[Word(word).place()]) {
                return Word(word);
            }
        }
        Word(0)
    }

    #[inline]
    pub fn is(self, class: Class) -> bool {
        let set = &SETS[usize::from(ENTRIES[usize::from(self.0)].2)];
        set[usize::from(class.0 / 64)] >> (class.0 % 64) & 1 == 1
    }

    /// The phrases that start with it.
    pub fn phrases(self) -> &'static [Phrase] {
        let at = usize::from(self.0);
        &PHRASES[ENTRIES[at].1.into()..ENTRIES[at + 1].1.into()]
    }

    fn text(self) -> &'static str {
        &TEXT[self.place()]
    }

    #[inline]
    fn place(self) -> Range<usize> {
        let at = usize::from(self.0);
        ENTRIES[at].0 as usize..ENTRIES[at + 1].0 as usize
    }
}

impl Class {
    /// Whether it has a word or phrase in this very spelling.
    pub fn contains(self, text: &str) -> bool {
        Word::exactly(text).is(self)
    }

    /// The entry that a single word has in it.
    pub fn phrase(self, word: &str) -> Option<&'static Phrase> {
        Word::exactly(word).phrases().iter().find(|it| it.class == self && it.length == 1)
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        let [start, end] = [self.0, self.0 + 1].map(|it| FIRST_MEMBERS[usize::from(it)].into());
        MEMBERS[start..end].iter().map(|&word| Word(word).text())
    }

    /// Finds its entries anywhere in a text, inside words too.
    pub fn searcher(self) -> AhoCorasick {
        // Only a leftmost search skips ahead with SIMD.
        let built = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(self.iter());
        built.expect("a few words fit an automaton")
    }
}

impl Phrase {
    pub fn sense(&self) -> &'static str {
        self.sense.text()
    }

    /// In terms.
    pub fn length(&self) -> usize {
        self.length.into()
    }

    /// Whether `words` start with it.
    pub(super) fn opens<'a>(
        &self,
        words: impl Iterator<Item = &'a str>,
        language: Language,
    ) -> bool {
        self.language.is_none_or(|it| it == language)
            && self.text.text().split(' ').eq(words.take(self.length()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn classes() -> impl Iterator<Item = (Class, &'static str, &'static [&'static str])> {
        (0..).zip(WRITTEN).map(|(class, &(name, entries))| (Class(class), name, entries))
    }

    #[test]
    fn every_word_is_found_with_its_classes() {
        assert!(classes().all(|(class, ..)| class.iter().all(|word| class.contains(word))));
        let word = Word::of("UND");
        assert!(word.is(grammar::CONJUNCTIONS) && !word.is(grammar::ARTICLES));
        assert!(Word::of("N’T").is(grammar::NEGATIONS) && !grammar::ARTICLES.contains("The"));
        assert!(classes().all(|(class, ..)| !class.contains("") && !class.contains("mulch")));
    }

    #[test]
    fn no_class_has_a_word_twice() {
        for (_, name, entries) in classes() {
            let parts = classes().filter(|it| entries.contains(&format!("{{{}}}", it.1).as_str()));
            let mut seen: HashSet<&str> = parts.flat_map(|it| it.0.iter()).collect();
            let repeats: Vec<_> = entries.iter().filter(|it| !seen.insert(it)).collect();
            assert!(repeats.is_empty(), "{name} has {repeats:?} already");
        }
    }

    #[test]
    fn no_class_spells_out_one_of_the_grammar() {
        // Stored fingerprints rest on the first, and the second is a sample of each language.
        let is_fixed = |name: &str| name.starts_with("habits.") || name.starts_with("votes.");
        for (shared, shared_name, _) in classes().filter(|it| it.1.starts_with("grammar.")) {
            for (class, name, entries) in classes().filter(|it| !is_fixed(it.1)) {
                let is_spelled_out = shared.iter().all(|word| entries.contains(&word));
                let is_repeat = is_spelled_out && class != shared && shared.iter().count() > 2;
                assert!(!is_repeat, "{name} should take in {{{shared_name}}}");
            }
        }
    }
}
