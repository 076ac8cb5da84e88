//! A sentence as words, digits and symbols, in the form in which they are compared.
//!
//! Unlike `language::tokens`, it parts digits from their unit and the halves of a hyphenated word,
//! and spells contractions out, so that "5MB" is "5 MB" and "won't" is "will not".

use xxhash_rust::xxh3::xxh3_64;

use super::lexicon::is_listed;
use crate::language::{normalized, wording_key};
use crate::text::words::is_word_character;
use crate::text::{Span, SpanSet};

#[derive(Clone, Debug)]
pub struct Token {
    /// In lower case. A contraction is two tokens: "do", "not".
    pub text: String,
    pub kind: TokenKind,
    /// In the block's text.
    pub span: Span,
    /// No space stands before it.
    pub is_joined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// The second half of a contraction.
    Clitic,
    /// With the dots and commas between them.
    Digits,
    Symbol,
    /// Code, an address or the like, which is compared letter for letter elsewhere.
    Literal,
}

pub fn tokenize(text: &str, sentence: Span, literals: &SpanSet) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = sentence.start;
    for literal in literals.overlapping(sentence) {
        let span = Span::new(literal.start.max(at), literal.end.min(sentence.end));
        read(text, Span::new(at, span.start), &mut tokens);
        let text = text[span].to_owned();
        tokens.push(Token { text, kind: TokenKind::Literal, span, is_joined: false });
        at = span.end;
    }
    read(text, Span::new(at, sentence.end), &mut tokens);
    tokens
}

fn read(text: &str, within: Span, tokens: &mut Vec<Token>) {
    let mut at = within.start;
    while let Some(first) = text[at..within.end].chars().next() {
        let rest = &text[at..within.end];
        let (kind, length) = match first {
            '0'..='9' => (TokenKind::Digits, digits_length(rest)),
            _ if first.is_alphabetic() => (TokenKind::Word, word_length(rest)),
            _ => (TokenKind::Symbol, first.len_utf8()),
        };
        let span = Span::new(at, at + length);
        at = span.end;
        let (before, after) = (&text[..span.start], &text[at..within.end]);
        // "47-day" and "twenty-one" read as they do with a space, "GPT-4" too.
        let is_hyphen = matches!(first, '-' | '‐' | '‑')
            && (before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphabetic)
                || before.ends_with(char::is_alphabetic) && after.starts_with(char::is_numeric));
        if first.is_whitespace() || is_hyphen || matches!(first, '\u{200b}' | '\u{feff}') {
            continue;
        }
        let is_joined = tokens.last().is_some_and(|last| last.span.end == span.start);
        let mut push = |text: &str, kind| {
            tokens.push(Token { text: text.to_owned(), kind, span, is_joined });
        };
        if kind != TokenKind::Word {
            push(&text[span], kind);
            continue;
        }
        let word = normalized(&text[span]).replace('.', "");
        match contraction(&word) {
            Some((head, tail)) => {
                push(head, kind);
                push(tail, if word == "cannot" { kind } else { TokenKind::Clitic });
            }
            None => push(&word, kind),
        }
    }
}

fn digits_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| {
        bytes[at].is_ascii_digit()
            || b".,'".contains(&bytes[at]) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn word_length(text: &str) -> usize {
    // "U.S." and "a.m." are one word each.
    let is_initial = |pair: &&[u8]| matches!(pair, [letter, b'.'] if letter.is_ascii_alphabetic());
    let initials = text.as_bytes().chunks(2).take_while(is_initial).count();
    let rest = &text.as_bytes()[initials * 2..];
    let lacks_last_dot = matches!(rest, [b'A'..=b'Z'] | [b'A'..=b'Z', b' ' | b',' | b')', ..]);
    if initials >= 2 || initials == 1 && lacks_last_dot {
        return initials * 2 + usize::from(lacks_last_dot);
    }
    let continues = |&(at, c): &(usize, char)| {
        is_word_character(c)
            || matches!(c, '\'' | '’' | '\u{ad}')
                && text[at + c.len_utf8()..].starts_with(char::is_alphabetic)
    };
    text.char_indices().find(|it| !continues(it)).map_or(text.len(), |(at, _)| at)
}

fn contraction(word: &str) -> Option<(&str, &str)> {
    match word {
        "can't" | "cannot" => Some(("can", "not")),
        "won't" => Some(("will", "not")),
        _ if word.ends_with("n't") => Some((&word[..word.len() - 3], "not")),
        _ => {
            let (head, tail) = word.rsplit_once('\'')?;
            let tail = match tail {
                "s" => "'s",
                "ll" => "will",
                "re" => "are",
                "ve" => "have",
                "d" => "would",
                "m" => "am",
                _ => return None,
            };
            Some((head, tail))
        }
    }
}

impl Token {
    /// Equal for most inflections of a word, unless the word says nothing by itself.
    pub fn stem(&self) -> Option<u64> {
        if self.kind == TokenKind::Symbol || is_listed("function", &self.text) {
            return None;
        }
        Some(xxh3_64(wording_key(&self.text).as_bytes()))
    }
}
