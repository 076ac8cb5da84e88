//! Words as they are compared: without their case, their punctuation or a typist's choices.

use std::ops::Range;

use crate::language::lexicon::quotations::{
    ASIDES, BEFORE_MEANT_ASIDES, ENGLISH_HESITATIONS, FALSE_START_ENDS, HEDGES, HESITATIONS,
    NEGATIONS, SCALES, SOUNDS, SPELLINGS, SPOKEN_ASIDES,
};
use crate::language::{Class, Language, normalized, tokens};
use crate::text::Span;

/// In a source's text, these stand where words are missing, and between paragraphs or turns.
pub const GAP: char = '\n';
pub const BREAK: char = '\t';

#[derive(Clone, Debug)]
pub struct Word {
    pub key: String,
    pub span: Span,
    /// What stands between the last word and this one.
    pub pause: Pause,
    pub weight: Weight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    None,
    Comma,
    Stop,
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// "Um", which no quotation needs.
    Hesitation,
    /// A filler or a stutter, which a quotation may leave out.
    Optional,
    Meant,
}

impl Word {
    pub fn is_in(&self, list: &Class) -> bool {
        list.contains(&self.key)
    }

    pub fn is_meant(&self) -> bool {
        self.weight == Weight::Meant
    }

    pub fn has_digit(&self) -> bool {
        self.key.contains(|c: char| c.is_ascii_digit())
    }

    pub fn qualifies(&self) -> bool {
        self.is_in(&NEGATIONS) || self.is_in(&HEDGES)
    }
}

/// "Isn't" is one word, so that no quotation ends in the middle of it, and "well-off" is two.
pub fn spans(text: &str, within: Span) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for token in tokens(text, within) {
        let Span { start, end } = token.span;
        if !token.is_word() {
            let is_minus = matches!(token.text, "-" | "−")
                && text[..start].ends_with(' ')
                && text[end..].starts_with(|c: char| c.is_ascii_digit());
            if is_minus || matches!(token.text, "%" | "&" | "$" | "€" | "£") {
                spans.push(token.span);
            }
            continue;
        }
        let mut at = start;
        for part in token.text.split('-') {
            match spans.last_mut() {
                Some(last) if last.end == at && text[..at].ends_with(char::is_alphanumeric) => {
                    last.end += part.len()
                }
                _ => spans.push(Span::new(at, at + part.len())),
            }
            at += part.len() + 1;
        }
    }
    spans
}

/// Writes the form in which `word` is compared.
pub fn spell(word: &str, key: &mut String) {
    key.clear();
    if word.bytes().all(|it| it.is_ascii_alphabetic()) {
        key.push_str(word);
        key.make_ascii_lowercase();
        return;
    }
    let word = normalized(word);
    for (at, character) in word.char_indices() {
        let digits = || word[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        match character {
            '\'' => {}
            ',' | '.' if digits() == 3 && key != "0" => {}
            ',' => key.push('.'),
            '-' | '−' => key.push_str("minus"),
            'ä' => key.push_str("ae"),
            'ö' => key.push_str("oe"),
            'ü' => key.push_str("ue"),
            'ß' => key.push_str("ss"),
            'ﬁ' => key.push_str("fi"),
            'ﬂ' => key.push_str("fl"),
            other => key.push(other),
        }
    }
}

/// The words of `within`, all of them meant but for hesitations.
pub fn words(text: &str, within: Span, language: Language) -> Vec<Word> {
    let mut end = within.start;
    let word = |span: Span| {
        let mut key = String::new();
        spell(&text[span], &mut key);
        let respelled =
            SPELLINGS.iter().find_map(|it| it.strip_prefix(key.as_str())?.strip_prefix(' '));
        let key = respelled.map_or(key, str::to_owned);
        let is_acronym = span.len() > 1 && !text[span].contains(char::is_lowercase);
        let hesitates = HESITATIONS.contains(&key)
            || language == Language::English && ENGLISH_HESITATIONS.contains(&key);
        // "5 mm" is a length.
        let is_unit =
            text[..span.start].trim_end().ends_with(|c: char| c.is_ascii_digit()) && key == "mm";
        let weight =
            if hesitates && !is_acronym && !is_unit { Weight::Hesitation } else { Weight::Meant };
        let before = &text[std::mem::replace(&mut end, span.end)..span.start];
        // Some exports glue one paragraph to the next.
        let is_glued = before == "."
            && text[..span.start - 1].ends_with(char::is_lowercase)
            && text[span].starts_with(char::is_uppercase)
            && !is_acronym
            && span.len() > 1;
        Word { key, span, pause: if is_glued { Pause::Stop } else { pause(before) }, weight }
    };
    let mut words: Vec<Word> = spans(text, within).into_iter().map(word).collect();
    // "$5 million" is said as "5 million dollars".
    for at in 1..words.len() {
        if matches!(&text[words[at - 1].span], "$" | "€" | "£")
            && words[at].has_digit()
            && words[at].span.start == words[at - 1].span.end
        {
            let scales = words[at + 1..]
                .iter()
                .take_while(|it| it.is_in(&SCALES) && it.pause == Pause::None)
                .count();
            let mut keys: Vec<String> =
                words[at - 1..=at + scales].iter().map(|it| it.key.clone()).collect();
            keys.rotate_left(1);
            words[at - 1..].iter_mut().zip(keys).for_each(|(word, key)| word.key = key);
        }
    }
    words
}

fn pause(between: &str) -> Pause {
    let trails_off = between.contains("..");
    if between.contains(GAP) {
        Pause::Gap
    } else if between.contains(['!', '?', BREAK])
        || between.contains('.') && between.contains(' ') && !trails_off
    {
        Pause::Stop
    } else if between
        .contains([',', ';', ':', '—', '–', '…', '(', ')', '"', '“', '”', '„', '«', '»'])
        || between.contains("- ")
        || trails_off
    {
        Pause::Comma
    } else {
        Pause::None
    }
}

/// Marks what a faithful quotation of `text` may leave out. Speech, whose commas are a
/// transcriber's guess, has more of it.
pub fn mark_optional(words: &mut [Word], text: &str, is_speech: bool) {
    for at in 0..words.len() {
        let Span { start, end } = words[at].span;
        let is_footnote =
            text[..start].ends_with('[') && text[end..].starts_with(']') && words[at].has_digit();
        let is_sound = text[..start].ends_with(['(', '[']) && words[at].is_in(&SOUNDS);
        // "Th- the".
        let is_cut_off = ["- ", "-- ", "—", "… "].iter().any(|it| text[end..].starts_with(it))
            && words.get(at + 1).is_some_and(|it| it.key.starts_with(&words[at].key));
        let length = if is_footnote || is_sound || is_cut_off {
            1
        } else {
            aside_length(words, at, is_speech)
        };
        make_optional(words, at..at + length);
    }
    let meant: Vec<usize> = (0..words.len()).filter(|&at| words[at].is_meant()).collect();
    for start in 0..meant.len() {
        let rest: Vec<&Word> =
            meant[start..].iter().take(2 * LONGEST_STUTTER).map(|&at| &words[at]).collect();
        if let Some(length) = (1..=LONGEST_STUTTER).find(|&it| is_said_again(&rest, it)) {
            make_optional(words, meant[start]..meant[start + length]);
        }
    }
}

const LONGEST_STUTTER: usize = 6;

fn make_optional(words: &mut [Word], range: Range<usize>) {
    for word in words[range].iter_mut().filter(|it| it.is_meant()) {
        word.weight = Weight::Optional;
    }
}

fn aside_length(words: &[Word], at: usize, is_speech: bool) -> usize {
    let is_set_off = |at: usize| {
        let hesitates = |at: usize| words.get(at).is_some_and(|it| it.weight == Weight::Hesitation);
        at == 0
            || words.get(at).is_none_or(|it| it.pause > Pause::None)
            || hesitates(at)
            || hesitates(at - 1)
    };
    let mut phrase = String::new();
    for (word, end) in words[at..].iter().zip(at + 1..).take(3) {
        phrase.extend([if phrase.is_empty() { "" } else { " " }, &word.key]);
        let is_meant = !is_set_off(at) && words[at - 1].is_in(&BEFORE_MEANT_ASIDES)
            // "Like ten years" is a guess.
            || phrase == "like" && words.get(end).is_some_and(|it| it.has_digit() && !is_set_off(end));
        let needs_no_commas = is_speech && SPOKEN_ASIDES.contains(&phrase) && !is_meant;
        if needs_no_commas || ASIDES.contains(&phrase) && is_set_off(at) && is_set_off(end) {
            return end - at;
        }
    }
    0
}

/// Whether the speaker starts again after the first `length` words.
fn is_said_again(words: &[&Word], length: usize) -> bool {
    let Some((first, rest)) = words.split_at_checked(length).filter(|it| !it.1.is_empty()) else {
        return false;
    };
    if first[0].key != rest[0].key || rest[0].pause == Pause::Gap || first[0].has_digit() {
        return false;
    }
    let is_repeated = rest.len() >= length && first.iter().zip(rest).all(|(a, b)| a.key == b.key);
    let is_broken_off = length <= 3
        && rest[0].pause == Pause::Comma
        && first[length - 1].is_in(&FALSE_START_ENDS)
        && !first.iter().any(|it| it.qualifies());
    is_repeated || is_broken_off
}
