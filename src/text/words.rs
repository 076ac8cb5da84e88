//! The words of plain prose, in any language.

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
    // A branch at each space would be mispredicted, and this runs on every block.
    let (mut count, mut is_counted) = (0, false);
    for c in text.chars() {
        let is_letter = if c.is_ascii() { c.is_ascii_alphanumeric() } else { c.is_alphanumeric() };
        count += usize::from(is_letter & !is_counted);
        is_counted = (is_counted | is_letter) & !c.is_ascii_whitespace();
    }
    count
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
}
