//! The ordinary words of English and German, in lower case. They are searched where they lie, in
//! sorted text, so nothing is loaded.

use std::cmp::Ordering;

use super::Language;
use super::lexicon::Word;
use super::lexicon::names::EVERYDAY;
use super::lexicon::preserve::{FUNCTION_WORDS, GERMAN_INFLECTIONS};

static COMMON_ENGLISH: &str = include_str!("english.txt");
static RARE_ENGLISH: &str = include_str!("english_rare.txt");
static GERMAN: &str = include_str!("german.txt");

/// Whether a word is an ordinary one in some inflection.
pub fn is_ordinary(word: &str, language: Language) -> bool {
    match language {
        Language::English => is_common_english(word) || holds(RARE_ENGLISH, word),
        Language::German => FUNCTION_WORDS.contains(word) || is_german(word),
    }
}

/// Whether a word is among the 12,000 or so that are met every day.
pub fn is_common_english(word: &str) -> bool {
    let listed = Word::exactly(word);
    listed.is(FUNCTION_WORDS) || listed.is(EVERYDAY) || holds(COMMON_ENGLISH, word)
}

fn is_german(word: &str) -> bool {
    let without_umlauts = word.replace('ä', "a").replace('ö', "o").replace('ü', "u");
    let endings = GERMAN_INFLECTIONS.iter().chain([""]);
    let stems = endings.flat_map(|it| [word, &without_umlauts].map(|word| word.strip_suffix(it)));
    holds(GERMAN, word)
        || stems.flatten().any(|stem| {
            stem.len() >= 4 && holds(GERMAN, stem)
                || stem.len() >= 3 && holds(GERMAN, &format!("{stem}en"))
        })
}

fn holds(mut sorted: &str, word: &str) -> bool {
    while !sorted.is_empty() {
        let middle = sorted.floor_char_boundary(sorted.len() / 2);
        let start = sorted[..middle].rfind([' ', '\n']).map_or(0, |at| at + 1);
        let (listed, rest) = sorted[start..].split_once([' ', '\n']).unwrap_or_default();
        match word.cmp(listed) {
            Ordering::Less => sorted = &sorted[..start],
            Ordering::Equal => return true,
            Ordering::Greater => sorted = rest,
        }
    }
    false
}

/// What an English word may be once "-er", "-est" or "-ly" is gone: "bigg", "easi", "larg".
pub fn ungraded(rest: &str) -> impl Iterator<Item = String> {
    let mut letters = rest.chars();
    let last = letters.next_back();
    let shorter = letters.as_str();
    let respelled = match last {
        Some('i') => Some(format!("{shorter}y")),
        Some(letter) if shorter.ends_with(letter) => Some(shorter.to_owned()),
        _ => None,
    };
    [rest.to_owned(), format!("{rest}e")].into_iter().chain(respelled).filter(|it| it.len() >= 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_is_sorted_without_repeats_and_can_be_searched() {
        for list in [COMMON_ENGLISH, RARE_ENGLISH, GERMAN] {
            let words: Vec<&str> = list.split_terminator([' ', '\n']).collect();
            assert!(list.ends_with('\n') && words.is_sorted_by(|a, b| a < b));
            assert!(words.iter().step_by(7).chain(words.last()).all(|it| holds(list, it)));
            assert!(["", "brandt", "ÿ"].iter().all(|it| !holds(list, it)));
        }
    }
}
