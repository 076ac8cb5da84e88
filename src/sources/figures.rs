//! "Thirty-five" and "35" are the same words, as a transcriber chose between them.

use super::words::{Pause, Word};
use crate::language::{FactKind, Language, Mention, Strength, figures};
use crate::text::{Span, SpanSet};

const LONGEST_FIGURE: usize = 7;

/// Each way to read the first of `words` as a figure: how many they are, and its value.
pub fn readings(words: &[Word], language: Language) -> Vec<(usize, String)> {
    let value = |words: &[Word]| {
        let number = number(words, language)?;
        Some(number.keys.first()?.clone() + if number.measure == "rank" { "th" } else { "" })
    };
    let Some(first) = value(&words[..1]).or((words[0].key == "a").then(String::new)) else {
        return Vec::new();
    };
    let joined =
        words[1..].iter().take(LONGEST_FIGURE - 1).take_while(|it| it.pause == Pause::None);
    let reading = |length: usize| {
        // A year is said as two figures.
        let year = || {
            let rest = value(&words[1..length]).filter(|it| it.len() == 2 && first.len() == 2)?;
            (!words[0].has_digit()).then(|| format!("{first}{rest}"))
        };
        Some((length, value(&words[..length]).or_else(year)?))
    };
    (1..=1 + joined.count()).filter_map(reading).collect()
}

/// Whether a word is a figure or part of one. "One" is more often a pronoun, and "ein" an article.
pub fn is_figure(word: &Word, language: Language) -> bool {
    let counts = |it: Mention| it.strength == Strength::Firm && it.measure != "rank";
    word.has_digit() || number(std::slice::from_ref(word), language).is_some_and(counts)
}

/// All of `words` as one number with no unit.
fn number(words: &[Word], language: Language) -> Option<Mention> {
    let mut said = words.iter().map(|it| it.key.as_str()).collect::<Vec<_>>().join(" ");
    if language == Language::German {
        said = said.replace("ue", "ü").replace("oe", "ö").replace("ssig", "ßig");
    }
    let (terms, found) = figures(&said, Span::new(0, said.len()), &SpanSet::default(), language);
    let is_bare =
        |it: &Mention| it.kind == FactKind::Number && matches!(it.measure, "" | "year" | "rank");
    found.into_iter().find(|it| it.tokens == (0..terms.len()) && is_bare(it))
}
