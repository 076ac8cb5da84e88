//! "Thirty-five" and "35" are the same words, as a transcriber chose between them.

use std::sync::LazyLock;

use text2num::text2digits;

use super::words::{Pause, Word};
use crate::language::Language;

const LONGEST_FIGURE: usize = 7;

/// Each way to read the first of `words` as a figure: how many they are, and its digits.
pub fn readings(words: &[Word], language: Language) -> Vec<(usize, String)> {
    if words[0].has_digit() {
        return vec![(1, words[0].key.clone())];
    }
    let joined =
        words.iter().skip(1).take_while(|it| it.pause == Pause::None).take(LONGEST_FIGURE - 1);
    let words = &words[..=joined.count()];
    let mut readings: Vec<(usize, String)> = Vec::new();
    if words[0].key != "a" && digits(&words[..1], language).is_none() {
        return readings;
    }
    for length in 1..=words.len() {
        // A year is said as two figures.
        let year = || {
            let (century, rest) =
                (digits(&words[..1], language)?, digits(&words[1..length], language)?);
            (century.len() == 2 && rest.len() == 2).then(|| century + &rest)
        };
        readings.extend(digits(&words[..length], language).or_else(year).map(|it| (length, it)));
    }
    readings
}

/// Whether a word is a figure or part of one. "One" is more often a pronoun, and "ein" an article.
pub fn is_figure(word: &Word, language: Language) -> bool {
    let is_cardinal =
        |digits: String| digits != "1" && digits.bytes().all(|it| it.is_ascii_digit());
    word.has_digit() || digits(std::slice::from_ref(word), language).is_some_and(is_cardinal)
}

fn digits(words: &[Word], language: Language) -> Option<String> {
    static ENGLISH: LazyLock<text2num::Language> = LazyLock::new(text2num::Language::english);
    static GERMAN: LazyLock<text2num::Language> = LazyLock::new(text2num::Language::german);
    let mut keys: Vec<&str> = words.iter().map(|it| it.key.as_str()).collect();
    if let ["a", "hundred" | "thousand" | "million" | "billion", ..] = keys[..] {
        keys[0] = "one";
    }
    if matches!(keys.last(), None | Some(&("and" | "und" | "o"))) {
        return None;
    }
    let (said, language) = match language {
        Language::English => (keys.join(" "), &*ENGLISH),
        Language::German => {
            (keys.join(" ").replace("ue", "ü").replace("oe", "ö").replace("ssig", "ßig"), &*GERMAN)
        }
    };
    let digits = text2digits(&said, language).ok()?;
    Some(digits.trim_end_matches('.').replace(',', "."))
}
