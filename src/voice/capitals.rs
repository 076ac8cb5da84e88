//! A lower-case start is a voice, but a name or a weekday keeps its capital even there.

use crate::document::Prose;
use crate::language::lexicon::names::{ALSO_WORDS, DAYS_AND_MONTHS, KNOWN, SPELLINGS};
use crate::language::{Word, sentences};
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
            let listed = Word::exactly(name);
            let needs_capital =
                listed.is(DAYS_AND_MONTHS) || listed.is(KNOWN) && !listed.is(ALSO_WORDS);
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
