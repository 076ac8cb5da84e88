//! The words of plain prose, in any language.

use super::Span;
use super::search::{find_byte, is_among};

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

#[inline]
pub fn is_word_character(c: char) -> bool {
    match c {
        '\u{300}'..='\u{36f}' => true,
        // Dashes and quote marks are spared a slow search of Unicode's tables.
        '\u{2000}'..='\u{206f}' => false,
        _ => c.is_alphanumeric(),
    }
}

/// Counts words as a word processor does: by spaces, leaving out lone punctuation.
pub fn count_words(text: &str) -> usize {
    // This runs on every block. Most words start with a plain letter, and those are counted many
    // bytes at a time.
    let bytes = text.as_bytes();
    let Some(nexts) = bytes.get(1..) else { return 0 };
    let is_space = |byte: u8| is_among(byte, b" \t\n\r\x0c");
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric();
    let mut count = 0;
    for (some, nexts) in bytes.chunks(128).zip(nexts.chunks(128)) {
        let starts =
            some.iter().zip(nexts).map(|(&it, &next)| u8::from(is_space(it) & is_plain(next)));
        count += usize::from(starts.sum::<u8>());
    }
    let has_letter = |from: usize| {
        let mut run = text[from..].chars().take_while(|c| !c.is_ascii_whitespace());
        usize::from(run.any(char::is_alphanumeric))
    };
    let mut from = 0;
    while let Some(at) = find_byte(text, from, |it, next| is_space(it) & !is_plain(next)) {
        from = at + 1;
        count += has_letter(from);
    }
    count + has_letter(0)
}

/// Soft hyphens and zero-width characters, which word processors leave behind.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}' | '\u{200c}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}

pub fn capitalized(word: &str) -> String {
    let mut characters = word.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn is_quote_mark(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»' | '‹' | '›')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_their_apostrophes_and_hyphens() {
        let text = "Don’t over-think 'it' - Jörg";
        let found: Vec<&str> = words(text).map(|span| &text[span]).collect();
        assert_eq!(found, ["Don’t", "over-think", "it", "Jörg"]);
    }

    #[test]
    fn only_what_has_a_letter_or_digit_is_counted() {
        assert_eq!(["", " ", "a", "—", " ä "].map(count_words), [0, 0, 1, 0, 1]);
        assert_eq!(count_words(&"(Oak) — über  “7”\t- a\n".repeat(50)), 200);
    }
}
