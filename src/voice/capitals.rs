//! A lower-case start is a voice, but a name or a weekday keeps its capital even there.

use crate::document::Prose;
use crate::language::lists::names::{
    ALSO_WORDS, BRANDS, DAYS_AND_MONTHS, PEOPLE, PLACES, SPELLINGS,
};
use crate::language::sentences;
use crate::rules::{Finding, Remedy, Replacement, RuleId};
use crate::text::Span;
use crate::text::words::{capitalized, words};

/// The hints for one block, with spans of its text.
pub fn find(prose: &Prose) -> Vec<Finding> {
    let text = prose.text.as_str();
    let mut found = Vec::new();
    for sentence in sentences(text) {
        if !text[sentence].starts_with(char::is_lowercase) {
            continue;
        }
        for word in words(&text[sentence]).map(|it| it.shifted(sentence.start)) {
            let name = text[word].split(['\'', '’']).next().unwrap_or_default();
            let span = Span::new(word.start, word.start + name.len());
            let needs_capital =
                DAYS_AND_MONTHS.contains(name) || is_known_name(name) && !ALSO_WORDS.contains(name);
            if needs_capital
                && !prose.hidden.overlaps(span)
                && !text[..span.start].ends_with(['@', '#', '/'])
            {
                found.push(hint(name, span));
            }
        }
    }
    found
}

/// `word` is in lower case.
pub fn is_known_name(word: &str) -> bool {
    [&PEOPLE, &PLACES, &BRANDS].iter().any(|names| names.contains(word))
}

fn hint(name: &str, span: Span) -> Finding {
    let spelling = SPELLINGS.iter().find(|it| it.eq_ignore_ascii_case(name));
    let text = spelling.map_or_else(|| capitalized(name), str::to_owned);
    let found = format!("“{text}” keeps its capital.");
    let replacement = Replacement { text, is_safe: false, language: None, removes_sentence: false };
    Finding {
        remedy: Remedy::Wording([replacement].into()),
        ..Finding::new(RuleId::VOICE_LOWER_CASE_NAME, span, &found)
    }
}
