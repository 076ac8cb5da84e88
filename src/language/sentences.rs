//! Where a sentence of English or German ends.

use super::lexicon::sentences::{
    AFTER_INITIALS, AFTER_ORDINALS, BEFORE_ORDINALS, LEADING_ABBREVIATIONS, TRAILING_ABBREVIATIONS,
};
use super::{Class, Word};
use crate::text::Span;
use crate::text::search::{find_byte, is_among};
use crate::text::words::{is_quote_mark, words};

/// The sentences of one paragraph. A sentence may start in lower case, and `..` is only a pause.
pub fn sentences(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(next) = find_byte(text, at, |byte, _| is_among(byte, b".!?\n\xe2")) {
        at = next;
        if !bytes[at].is_ascii() && !bytes[at..].starts_with(ELLIPSIS) {
            at += 1;
            continue;
        }
        let after_stop = text[at..].trim_start_matches(['.', '!', '?', '…']);
        let rest = after_stop.trim_start_matches(|c| is_quote_mark(c) || matches!(c, ')' | ']'));
        let end = text.len() - rest.len();
        let stop = &text[at..text.len() - after_stop.len()];
        let is_closed = rest.len() < after_stop.len();
        if rest.starts_with('\n')
            || rest.starts_with(' ') && ends(&text[start..at], stop, is_closed, rest.trim_start())
        {
            found.push(Span::new(start, end));
            start = end;
        }
        at = end.max(at + 1);
    }
    found.push(Span::new(start, text.len()));
    found.into_iter().map(|span| span.trimmed(text)).filter(|span| !span.is_empty()).collect()
}

const ELLIPSIS: &[u8] = "…".as_bytes();

fn ends(before: &str, stop: &str, is_closed: bool, next: &str) -> bool {
    let next_word = words(&next[..next.floor_char_boundary(24)]).next().map_or("", |w| &next[w]);
    let capital_follows = next_word.starts_with(char::is_uppercase);
    if stop != "." || is_closed {
        // “Why?” she asked… and waited.
        return stop != ".." && (capital_follows || !is_closed && stop.ends_with(['!', '?']));
    }
    let tail = &before[before.ceil_char_boundary(before.len().saturating_sub(32))..];
    let mut previous = tail.rsplit([' ', '(', '"', '“', '„']);
    let word = previous.next().unwrap_or("");
    let is_in = |class: Class, word: &str| Word::in_any_ascii_case(word.as_bytes()).is(class);
    if (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return !AFTER_ORDINALS.contains(next_word)
            && !previous.next().is_some_and(|word| is_in(BEFORE_ORDINALS, word));
    }
    let is_letter = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    if is_in(LEADING_ABBREVIATIONS, word) || is_letter(word) && word != "I" {
        return false;
    }
    if word.contains('.') && word.split('.').all(is_letter) {
        return AFTER_INITIALS.contains(next_word);
    }
    capital_follows || !is_in(TRAILING_ABBREVIATIONS, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(marked: &str) {
        let text = marked.replace('|', " ");
        let found: Vec<&str> = sentences(&text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(found.join("|"), marked);
    }

    #[test]
    fn sentences_end_where_a_reader_would_stop() {
        check("Dr. Oya met J. Brandt at 9 a.m. on Monday.|It rained.|we stayed in.");
        check("sold the van.. then walked.|Worth it?|Yes!|“Why?” she asked.");
        check("It costs $4.50 in the U.S.|That is all...|Or is it… maybe not.");
        check("Am 3. März kam z. B. Regen.|Wir waren 12.|Dann gingen wir.");
    }
}
