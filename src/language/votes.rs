//! Tells English from German.

use std::ops::AddAssign;

use super::lexicon::votes::{ENGLISH, GERMAN};
use super::{Language, Word};

/// Counts of words that only one of the two languages has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LanguageVotes {
    english: u32,
    german: u32,
}

impl LanguageVotes {
    pub fn of(text: &str) -> LanguageVotes {
        let mut votes = LanguageVotes::default();
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
        for word in text.as_bytes().split(is_separator).filter(|word| (1..=6).contains(&word.len()))
        {
            let word = Word::in_any_ascii_case(word);
            votes.english += u32::from(word.is(ENGLISH));
            votes.german += u32::from(word.is(GERMAN));
        }
        // Spelling breaks a tie only: English sentences name German people and places too.
        if votes.english == votes.german && text.contains(['ä', 'ö', 'ü', 'ß', '„']) {
            votes.german += 1;
        }
        votes
    }

    pub fn winner(self) -> Option<Language> {
        match self.english.cmp(&self.german) {
            std::cmp::Ordering::Greater => Some(Language::English),
            std::cmp::Ordering::Less => Some(Language::German),
            std::cmp::Ordering::Equal => None,
        }
    }
}

impl AddAssign for LanguageVotes {
    fn add_assign(&mut self, other: LanguageVotes) {
        self.english += other.english;
        self.german += other.german;
    }
}
