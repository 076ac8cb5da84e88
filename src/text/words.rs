//! Words and sentences of plain prose, English or German.

use super::Span;

/// Runs of letters and digits. An apostrophe or hyphen between two of them is part of the word.
pub fn words(text: &str) -> impl Iterator<Item = Span> + '_ {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, c)| c.is_alphanumeric())?;
        let mut end = start + first.len_utf8();
        while let Some((at, c)) = characters.next() {
            if is_word_character(c) {
                end = at + c.len_utf8();
            } else if !matches!(c, '\'' | '’' | '-' | '\u{ad}')
                || !characters.peek().is_some_and(|(_, next)| next.is_alphanumeric())
            {
                break;
            }
        }
        Some(Span::new(start, end))
    })
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}')
}

/// Counts words as a word processor does: by spaces, leaving out lone punctuation.
pub fn count_words(text: &str) -> usize {
    text.split_ascii_whitespace().filter(|word| word.chars().any(char::is_alphanumeric)).count()
}

pub fn capitalized(word: &str) -> String {
    let mut characters = word.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn is_quote_mark(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»' | '‹' | '›')
}

/// The sentences of one paragraph. A sentence may start in lower case, and `..` is only a pause.
pub fn sentences(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let (mut start, mut at) = (0, 0);
    while at < bytes.len() {
        if !matches!(bytes[at], b'.' | b'!' | b'?' | b'\n') && !bytes[at..].starts_with(ELLIPSIS) {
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

/// Never the last word of a sentence.
const LEADING_ABBREVIATIONS: &[&str] = &[
    "mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "cf", "e.g", "i.e", "fig", "approx", "sen",
    "rep", "gov", "gen", "rev", "z.b", "d.h", "u.a", "bzw", "ca", "vgl", "ggf", "evtl", "inkl",
    "nr", "sog", "bspw", "hr", "fr", "zzgl", "mio", "mrd", "abb", "tel",
];

/// The last word of a sentence only if a capital follows.
const TRAILING_ABBREVIATIONS: &[&str] = &[
    "etc", "inc", "ltd", "co", "corp", "jr", "sr", "al", "usw", "no", "min", "max", "jan", "feb",
    "aug", "sep", "sept", "oct", "nov", "dec", "vol", "pp",
];

/// Words before a German ordinal, as in "am 3. März".
const BEFORE_ORDINALS: &[&str] = &[
    "am", "im", "vom", "zum", "zur", "beim", "der", "die", "das", "den", "dem", "des", "bis", "ab",
];

const GERMAN_MONTHS: &[&str] = &[
    "Januar",
    "Februar",
    "März",
    "Maerz",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
    "November",
    "Dezember",
    "Jahrhundert",
    "und",
    "bis",
];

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
    let is_in = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    if (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return !GERMAN_MONTHS.contains(&next_word)
            && !previous.next().is_some_and(|word| is_in(BEFORE_ORDINALS, word));
    }
    let is_letter = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    if is_in(LEADING_ABBREVIATIONS, word) || is_letter(word) && word != "I" {
        return false;
    }
    if word.contains('.') && word.split('.').all(is_letter) {
        return ["The", "It", "We", "I", "He", "She", "They", "Then", "That", "But"]
            .contains(&next_word);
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

    #[test]
    fn words_keep_their_apostrophes_and_hyphens() {
        let text = "Don’t over-think 'it' - Jörg";
        let found: Vec<&str> = words(text).map(|span| &text[span]).collect();
        assert_eq!(found, ["Don’t", "over-think", "it", "Jörg"]);
    }
}
