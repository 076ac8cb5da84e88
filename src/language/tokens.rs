//! Text as words and marks.

use super::{Class, Word, normalized};
use crate::text::Span;
use crate::text::words::is_word_character;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    pub(super) listed: Word,
    is_ascii: bool,
}

/// What a token can be asked to be.
pub trait Wanted {
    fn fits(self, token: &Token) -> bool;
}

impl Wanted for &str {
    #[inline]
    fn fits(self, token: &Token) -> bool {
        token.text.eq_ignore_ascii_case(self)
            || !token.is_ascii && normalized(token.text) == normalized(self)
    }
}

impl Wanted for Class {
    fn fits(self, token: &Token) -> bool {
        token.listed.is(self)
    }
}

impl<const N: usize> Wanted for [Class; N] {
    fn fits(self, token: &Token) -> bool {
        self.into_iter().any(|class| token.listed.is(class))
    }
}

/// The words and marks of `span`. "isn't" is "is" and "n't", and "it's" is "it" and "'s". A figure
/// such as "4.50" or "9:30" is one token, and so are a hyphenated word and a run of one mark.
pub fn tokens(text: &str, span: Span) -> Vec<Token<'_>> {
    let (mut found, mut at) = (Vec::with_capacity(span.len() / 4), span.start);
    loop {
        let rest = &text[at..span.end];
        // Most tokens are plain letters before a space, a comma or a full stop.
        let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        if let (1.., [b' ', ..] | [b',' | b'.', b' ', ..]) = (plain, &rest.as_bytes()[plain..]) {
            let (word, span) = (&rest[..plain], Span::new(at, at + plain));
            let listed = Word::in_any_ascii_case(word.as_bytes());
            found.push(Token { text: word, span, listed, is_ascii: true });
            at += plain + usize::from(rest.as_bytes()[plain] == b' ');
            continue;
        }
        let Some(first) = rest.chars().next() else { return found };
        if first != '\n' && first.is_whitespace() {
            at += first.len_utf8();
            continue;
        }
        let is_clitic = matches!(first, '\'' | '’') && text[..at].ends_with(is_word_character);
        let length = match negation_length(rest) {
            Some(length) => length,
            None if is_word_character(first) || is_clitic => word_length(rest, first.len_utf8()),
            None => rest.len() - rest.trim_start_matches(first).len(),
        };
        found.push(Token::new(text, Span::new(at, at + length), Word::of(&rest[..length])));
        at += length;
    }
}

fn negation_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'n' | b'N', b'\'', b't' | b'T', ..] => Some(3),
        [b'n' | b'N', 0xe2, 0x80, 0x99, b't' | b'T', ..] => Some(5),
        _ => None,
    }
}

fn word_length(text: &str, from: usize) -> usize {
    let mut end = from;
    while let Some(character) = text[end..].chars().next() {
        let after = &text[end + character.len_utf8()..];
        let goes_on = match character {
            'n' | 'N' => negation_length(&text[end..]).is_none(),
            '-' | '\u{ad}' => after.starts_with(is_word_character),
            ',' | '.' | ':' => after.starts_with(|c: char| c.is_ascii_digit()),
            _ => is_word_character(character),
        };
        if !goes_on {
            break;
        }
        end += character.len_utf8();
    }
    end
}

impl<'a> Token<'a> {
    pub(super) fn new(text: &'a str, span: Span, listed: Word) -> Token<'a> {
        Token { text: &text[span], span, listed, is_ascii: text[span].is_ascii() }
    }

    /// Whether it is a clitic of `word`: the "n't" of "isn't".
    pub(super) fn leans_on(&self, word: &Token) -> bool {
        word.span.end == self.span.start && self.is_word()
    }

    /// From this token to the end of a later one.
    pub fn through(&self, last: &Token) -> Span {
        Span::new(self.span.start, last.span.end)
    }

    /// Whether it is a word, in any case, or is of a class or of one of several.
    pub fn is(&self, wanted: impl Wanted) -> bool {
        wanted.fits(self)
    }

    pub fn is_word(&self) -> bool {
        self.text.ends_with(is_word_character)
    }

    pub fn is_capitalized(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn is_gerund(&self) -> bool {
        self.text.len() > 4 && self.text.ends_with("ing") && !self.text.ends_with("thing")
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contractions_part_and_figures_hold_together() {
        let text = "It isn’t Jörg's 4.50, well-off... at 9:30";
        let found: Vec<_> =
            tokens(text, Span::new(0, text.len())).iter().map(|it| it.text).collect();
        assert_eq!(found.join("|"), "It|is|n’t|Jörg|'s|4.50|,|well-off|...|at|9:30");
    }
}
