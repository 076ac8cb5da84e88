//! Folded text as words and marks, and the closed classes of words that the detectors ask about.

use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The words and marks of `span`. "isn't" is "is" and "n't", and "it's" is "it" and "'s".
pub fn tokens(text: &str, span: Span) -> Vec<Token<'_>> {
    let bytes = &text.as_bytes()[..span.end];
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let is_negation = |at: usize| bytes[at..].starts_with(b"n't");
    let (mut found, mut at) = (Vec::with_capacity(span.len() / 4), span.start);
    while at < span.end {
        let start = at;
        at += 1;
        if bytes[start] == b' ' {
            continue;
        } else if is_negation(start) {
            at += 2;
        } else if is_letter(start) || bytes[start] == b'\'' && start > 0 && is_letter(start - 1) {
            let joins = |at: usize| match bytes.get(at) {
                Some(b'-') => is_letter(at + 1),
                Some(b',' | b'.' | b':') => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
                _ => false,
            };
            while is_letter(at) && !is_negation(at) || joins(at) {
                at += 1;
            }
        } else {
            at += bytes[at..].iter().take_while(|&&byte| byte == bytes[start]).count();
        }
        found.push(Token { text: &text[start..at], span: Span::new(start, at) });
    }
    found
}

pub fn extent(first: &Token, last: &Token) -> Span {
    Span::new(first.span.start, last.span.end)
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_in(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn is_word(&self) -> bool {
        self.text.ends_with(|c: char| c.is_ascii_alphanumeric())
    }

    pub fn is_dash(&self) -> bool {
        self.text.starts_with(['\u{1}', '\u{2}', '-'])
    }

    pub fn ends_sentence(&self) -> bool {
        self.text.starts_with(['.', '!', '?', '\n'])
    }

    /// A mark that no clause runs across.
    pub fn ends_clause(&self) -> bool {
        self.ends_sentence() || self.is_dash() || self.text.starts_with([';', ':'])
    }

    pub fn is_capitalized(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_uppercase())
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    pub fn is_gerund(&self) -> bool {
        self.text.len() > 4 && self.text.ends_with("ing") && !self.text.ends_with("thing")
    }
}

#[rustfmt::skip]
pub const DETERMINERS: &[&str] = &[
    "a", "an", "the", "my", "your", "his", "her", "its", "our", "their", "some", "something",
    "someone", "one", "another",
];
#[rustfmt::skip]
pub const PREPOSITIONS: &[&str] = &[
    "about", "as", "at", "because", "by", "for", "from", "in", "into", "like", "of", "on", "out",
    "through", "to", "toward", "towards", "with", "within", "over", "under", "after", "before",
    "during", "without", "across", "against", "among", "between", "despite",
];
pub const SUBJECTS: &[&str] = &["it", "they", "he", "she", "we", "you", "i"];
#[rustfmt::skip]
pub const SUBORDINATORS: &[&str] = &[
    "if", "when", "whenever", "unless", "though", "although", "while", "because", "since",
    "whether", "once", "until", "where", "whereas",
];
#[rustfmt::skip]
pub const AUXILIARIES: &[&str] = &[
    "is", "are", "was", "were", "am", "has", "have", "had", "do", "does", "did", "can", "could",
    "will", "would", "should", "may", "might", "must", "'re", "'m", "'ll", "'ve", "'d",
];
