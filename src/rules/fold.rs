//! The ASCII form of prose that patterns run on.
//!
//! Unicode word boundaries are slow to compile and to match, and ASCII ones are wrong for German.
//! So letters lose their accents (ä is "ae", ß is "ss"), each kind of apostrophe, quote mark and
//! hyphen becomes one, and patterns are folded the same way. Case stays.

use std::cell::OnceCell;

use unicode_normalization::char::decompose_canonical;

use crate::document::CuedProse;
use crate::language::{Token, plain_character, sentences};
use crate::text::Span;

pub const EM_DASH: char = '\u{1}';
pub const EN_DASH: char = '\u{2}';
/// Stands for code, a URL or an embed.
pub const HIDDEN: char = '\u{3}';
/// Stands for emoji and other signs.
pub const SYMBOL: char = '\u{4}';
/// Chatbots put one in their citations.
const DAGGER: char = '\u{5}';

const SHORT_SENTENCES: usize = 90;

#[derive(Default)]
pub struct Folded {
    /// Passages that do not continue each other are on separate lines.
    pub text: String,
    /// Stretches that differ in length from the original, as (folded, original).
    shifts: Vec<(Span, Span)>,
    sentences: OnceCell<Vec<Span>>,
    lower_case: OnceCell<String>,
}

impl Folded {
    pub fn of_text(text: &str) -> Folded {
        let mut folded = Folded::default();
        folded.push_text(text, 0);
        folded
    }

    /// A block's prose; for a script, without its scaffolding.
    pub fn of_block(prose: &CuedProse, is_script: bool) -> Folded {
        let mut folded =
            Folded { text: String::with_capacity(prose.text.len()), ..Folded::default() };
        let passages = prose.cues.passages.iter().filter(|_| is_script);
        let whole = (!is_script).then(|| (prose.whole(), false));
        let mut end = 0;
        for (span, continues) in passages.map(|it| (it.span, it.continues)).chain(whole) {
            let joint = match () {
                () if folded.text.is_empty() => "",
                () if !continues => "\n",
                () if prose.text[span].starts_with(['.', ',', ';', ':', '!', '?']) => "",
                () => " ",
            };
            folded.push(joint, Span::new(end, span.start));
            end = span.start;
            for hidden in prose.hidden.overlapping(span) {
                let hidden = Span::new(hidden.start.max(end), hidden.end.min(span.end));
                folded.push_text(&prose.text[end..hidden.start], end);
                folded.push(HIDDEN.encode_utf8(&mut [0; 4]), hidden);
                end = hidden.end;
            }
            folded.push_text(&prose.text[end..span.end], end);
            end = span.end;
        }
        folded
    }

    /// Where a span of the folded text stands in the text that was folded.
    pub fn original(&self, span: Span) -> Span {
        let before = self.shifts.partition_point(|(folded, _)| folded.start <= span.start);
        let start = match self.shifts[..before].last() {
            Some((folded, original)) if span.start < folded.end => original.start,
            Some((folded, original)) => original.end + span.start - folded.end,
            None => span.start,
        };
        let before = self.shifts.partition_point(|(folded, _)| folded.start < span.end);
        let end = match self.shifts[..before].last() {
            Some((folded, original)) => original.end + span.end.saturating_sub(folded.end),
            None => span.end,
        };
        Span::new(start, end.max(start))
    }

    pub fn lower_case(&self) -> &str {
        self.lower_case.get_or_init(|| self.text.to_ascii_lowercase())
    }

    pub fn sentences(&self) -> &[Span] {
        self.sentences.get_or_init(|| sentences(&self.text))
    }

    /// From the start of the sentence in which `span` starts to the end of the one in which it ends.
    pub fn sentences_around(&self, span: Span) -> Span {
        let all = self.sentences();
        let first = all.get(all.partition_point(|it| it.end <= span.start)).unwrap_or(&span);
        let last = all.get(all.partition_point(|it| it.end < span.end)).unwrap_or(&span);
        Span::new(first.start.min(span.start), last.end.max(span.end))
    }

    /// The sentences around `span` if they are short and quote nobody, and else `span`.
    pub fn short_sentences_around(&self, span: Span) -> Span {
        let whole = self.sentences_around(span);
        if whole.len() <= SHORT_SENTENCES && !self.text[whole].contains('"') { whole } else { span }
    }

    fn push_text(&mut self, text: &str, offset: usize) {
        if text.is_ascii() {
            return self.text.push_str(text);
        }
        let mut copied = 0;
        for (at, character) in text.match_indices(|c: char| !c.is_ascii()) {
            self.text.push_str(&text[copied..at]);
            copied = at + character.len();
            // It asks for the sign before it to be drawn as an emoji, and is part of that sign.
            if character == "\u{fe0f}"
                && let Some((_, sign)) = self.shifts.last_mut().filter(|it| it.1.end == offset + at)
            {
                sign.end = offset + copied;
                continue;
            }
            let start = self.text.len();
            character.chars().for_each(|c| fold_character(c, &mut self.text));
            let folded = Span::new(start, self.text.len());
            self.shifts.push((folded, Span::new(at, copied).shifted(offset)));
        }
        self.text.push_str(&text[copied..]);
    }

    fn push(&mut self, text: &str, original: Span) {
        self.shifts.push((Span::new(0, text.len()).shifted(self.text.len()), original));
        self.text.push_str(text);
    }
}

/// The marks of folded text.
impl Token<'_> {
    pub fn is_dash(&self) -> bool {
        self.text.starts_with([EM_DASH, EN_DASH, '-'])
    }

    /// A mark that no clause runs across.
    pub fn ends_clause(&self) -> bool {
        self.is_dash() || self.text.starts_with(['.', '!', '?', '\n', ';', ':'])
    }
}

fn fold_character(c: char, folded: &mut String) {
    let Some(c) = plain_character(c) else { return };
    match c {
        _ if c.is_ascii() => folded.push(c),
        '—' | '―' | '⸺' => folded.push(EM_DASH),
        '–' => folded.push(EN_DASH),
        '†' => folded.push(DAGGER),
        '…' => folded.push_str("..."),
        '！' | '‼' => folded.push('!'),
        'ß' => folded.push_str("ss"),
        'ä' | 'ö' | 'ü' | 'Ä' | 'Ö' | 'Ü' => decompose_canonical(c, |part| {
            folded.push(if part.is_ascii() { part } else { 'e' });
        }),
        '\u{308}' => folded.push('e'),
        '\u{300}'..='\u{36f}' => {}
        _ if c.is_alphabetic() => {
            let mut base = if c.is_uppercase() { 'X' } else { 'x' };
            decompose_canonical(c, |part| base = if part.is_ascii() { part } else { base });
            folded.push(base);
        }
        _ => folded.push(SYMBOL),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_of_the_folded_text_lead_back_to_whole_characters() {
        let text = "🚲 It’s gro\u{308}ßer, na\u{ad}ht\u{ad}los… café";
        let folded = Folded::of_text(text);
        assert_eq!(folded.text, "\u{4} It's groesser, nahtlos... cafe");
        for (needle, original) in [
            ("It's", "It’s"),
            ("groes", "gro\u{308}ß"),
            ("nahtlos", "na\u{ad}ht\u{ad}los"),
            ("cafe", "café"),
        ] {
            let start = folded.text.find(needle).unwrap();
            assert_eq!(&text[folded.original(Span::new(start, start + needle.len()))], original);
        }
    }
}
