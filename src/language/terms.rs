//! Tokens in the form in which they are compared: "5MB" is "5 MB", "won't" is "will not", and
//! "twenty-one" is "twenty one".

use std::borrow::Cow;
use std::ops::{Deref, Range};

use xxhash_rust::xxh3::xxh3_64;

use super::lexicon::Phrase;
use super::lexicon::preserve::FUNCTION_WORDS;
use super::{Class, Language, Token, Word, normalized, tokens, wording_key};
use crate::text::words::is_word_character;
use crate::text::{Span, SpanSet};

/// The terms of one sentence. What is asked of an index past either end is empty or false.
#[derive(Debug)]
pub struct Terms<'a> {
    text: &'a str,
    terms: Vec<Term<'a>>,
}

#[derive(Clone, Debug)]
pub struct Term<'a> {
    /// It has the classes of `word`. Both halves of a contraction have the text of the whole.
    pub token: Token<'a>,
    /// In lower case, and spelled out.
    pub word: Cow<'a, str>,
    pub kind: TermKind,
    /// No space stands before it.
    is_joined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Word,
    /// The second half of a contraction.
    Clitic,
    /// With the dots and commas between them.
    Digits,
    Symbol,
    /// Code, an address or the like, which is compared letter for letter elsewhere.
    Literal,
}

impl<'a> Terms<'a> {
    pub fn of(text: &'a str, sentence: Span, literals: &SpanSet) -> Terms<'a> {
        let mut terms = Terms { text, terms: Vec::new() };
        let mut at = sentence.start;
        for literal in literals.overlapping(sentence) {
            let span = Span::new(literal.start.max(at), literal.end.min(sentence.end));
            terms.refine(&tokens(text, Span::new(at, span.start)));
            terms.push(span, text[span].into(), TermKind::Literal);
            at = span.end;
        }
        terms.refine(&tokens(text, Span::new(at, sentence.end)));
        terms.join_initials();
        terms
    }

    /// Puts each clitic back on its word, and parts letters, digits and signs.
    fn refine(&mut self, tokens: &[Token]) {
        for word in tokens.chunk_by(|word, next| word.is_word() && next.leans_on(word)) {
            let mut rest = word[0].through(&word[word.len() - 1]);
            while let Some((kind, length)) = first_part(&self.text[rest]) {
                self.add(Span::new(rest.start, rest.start + length), kind);
                rest.start += length;
            }
        }
    }

    fn add(&mut self, span: Span, kind: TermKind) {
        let (before, part, after) =
            (&self.text[..span.start], &self.text[span], &self.text[span.end..]);
        // "47-day" and "twenty-one" read as they do with a space, "GPT-4" too.
        let is_hyphen = matches!(part, "-" | "‐" | "‑")
            && (before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphabetic)
                || before.ends_with(char::is_alphabetic) && after.starts_with(char::is_numeric));
        if is_hyphen || matches!(part, "\n" | "\u{200b}" | "\u{feff}") {
            return;
        } else if kind != TermKind::Word {
            return self.push(span, part.into(), kind);
        }
        let word = normalized(part);
        let Some((head, tail)) = contraction(&word) else { return self.push(span, word, kind) };
        self.push(span, head.to_owned().into(), kind);
        self.push(span, tail.into(), if word == "cannot" { kind } else { TermKind::Clitic });
    }

    fn push(&mut self, span: Span, word: Cow<'a, str>, kind: TermKind) {
        let is_joined = kind != TermKind::Literal
            && self.terms.last().is_some_and(|last| last.token.span.end == span.start);
        let token = Token::new(self.text, span, Word::exactly(&word));
        self.terms.push(Term { token, word, kind, is_joined });
    }

    /// "U.S." and "a.m." are one word each.
    fn join_initials(&mut self) {
        let (mut kept, mut at) = (0, 0);
        while at < self.len() {
            let end = self.end_of_initials(at);
            if end > at + 1 {
                let span = self.span(&(at..end));
                let word = normalized(&self.text[span]).replace('.', "");
                let token = Token::new(self.text, span, Word::exactly(&word));
                self.terms[at] = Term { token, word: word.into(), ..self.terms[at] };
            }
            self.terms.swap(kept, at);
            (kept, at) = (kept + 1, end);
        }
        self.terms.truncate(kept);
    }

    fn end_of_initials(&self, start: usize) -> usize {
        let is_letter = |at: usize| {
            self.is(at, TermKind::Word)
                && self.written(at).len() == 1
                && (at == start || self.is_joined(at))
        };
        let mut end = start;
        while is_letter(end) && self.word(end + 1) == "." && self.is_joined(end + 1) {
            end += 2;
        }
        end += usize::from(is_letter(end) && self.is_capitalized(end));
        if end > start + 2 { end } else { start + 1 }
    }

    /// Where some terms stand in the text.
    pub fn span(&self, terms: &Range<usize>) -> Span {
        self[terms.start].token.through(&self[terms.end - 1].token)
    }

    pub fn word(&self, at: usize) -> &str {
        self.get(at).map_or("", |term| &term.word)
    }

    pub fn written(&self, at: usize) -> &'a str {
        self.get(at).map_or("", |term| term.token.text)
    }

    pub fn is(&self, at: usize, kind: TermKind) -> bool {
        self.get(at).is_some_and(|term| term.kind == kind)
    }

    pub fn is_of(&self, at: usize, class: Class) -> bool {
        self.get(at).is_some_and(|term| term.token.is(class))
    }

    /// The longest phrases that start at `at` and that `wanted` accepts.
    pub fn phrases(
        &self,
        at: usize,
        language: Language,
        wanted: impl Fn(&Phrase) -> bool,
    ) -> Vec<&'static Phrase> {
        let Some(first) = self.get(at) else { return Vec::new() };
        let words = || self[at..].iter().map(|it| &*it.word);
        let listed = first.token.listed.phrases().iter();
        let mut found: Vec<_> =
            listed.filter(|it| wanted(it) && it.opens(words(), language)).collect();
        let longest = found.iter().map(|it| it.length()).max();
        found.retain(|it| Some(it.length()) == longest);
        found
    }

    pub fn is_capitalized(&self, at: usize) -> bool {
        self.written(at).starts_with(char::is_uppercase)
    }

    pub fn is_joined(&self, at: usize) -> bool {
        self.get(at).is_some_and(|term| term.is_joined)
    }

    /// Whether a hyphen stands right before a term, and whether one stands right after it.
    pub fn hyphens(&self, at: usize) -> [bool; 2] {
        let span = self[at].token.span;
        [self.text[..span.start].ends_with('-'), self.text[span.end..].starts_with('-')]
    }
}

impl<'a> Deref for Terms<'a> {
    type Target = [Term<'a>];

    fn deref(&self) -> &[Term<'a>] {
        &self.terms
    }
}

impl Term<'_> {
    /// Equal for most inflections of a word, unless the word says nothing by itself.
    pub fn stem(&self) -> Option<u64> {
        if self.kind == TermKind::Symbol || self.token.is(FUNCTION_WORDS) {
            return None;
        }
        Some(xxh3_64(wording_key(&self.word).as_bytes()))
    }
}

/// The kind and length of the digits, the word or the one sign that a token starts with.
fn first_part(token: &str) -> Option<(TermKind, usize)> {
    let length = |belongs: fn(char) -> bool, marks: &[char]| {
        let end = token.find(|c| !belongs(c) && !marks.contains(&c)).unwrap_or(token.len());
        token[..end].trim_end_matches(marks).len()
    };
    Some(match token.chars().next()? {
        '0'..='9' => (TermKind::Digits, length(|c| c.is_ascii_digit(), &['.', ',', '\''])),
        first if first.is_alphabetic() => {
            (TermKind::Word, length(is_word_character, &['\'', '’', '\u{ad}']))
        }
        first => (TermKind::Symbol, first.len_utf8()),
    })
}

fn contraction(word: &str) -> Option<(&str, &'static str)> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_and_halves_part_and_contractions_are_spelled_out() {
        let text = "O’Neil won't ship 1'000 5MB twenty-one U.S. files at 9:30a.m...";
        let terms = Terms::of(text, Span::new(0, text.len()), &SpanSet::default());
        let words: Vec<&str> = terms.iter().map(|it| &*it.word).collect();
        let expected = "o'neil will not ship 1'000 5 mb twenty one us files at 9 : 30 am . .";
        assert_eq!(words.join(" "), expected);
    }
}
