//! Counts what can be counted of a way of writing, in English and German alike.

use std::ops::Index;

use super::writing::Paragraph;
use crate::document::{BlockKind, MarkKind};
use crate::text::words::{count_words, words};

/// A sentence of at most this many words is a fragment.
pub const FRAGMENT_WORDS: usize = 4;
const LONG_SENTENCE_WORDS: usize = 30;
const LONG_WORD_LETTERS: usize = 9;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Words, LongWords, Contractions, I, We, You, Articles, Of, And, That, Which, Negations, Hedges,
    Adverbs, AbstractNouns, Numbers, Compounds,
    Sentences, SentenceWords, Fragments, LongSentences, LowerCaseStarts, ConjunctionStarts,
    Paragraphs, Headings, ListItems, Links, Bold, Italics,
    Commas, Semicolons, Colons, Dashes, SpacedDashes, Parentheses, Questions, Exclamations,
    QuoteMarks, DoubleDots, Ellipses, Apostrophes, CurlyApostrophes, Series, SerialCommas,
}

#[derive(Clone, Debug)]
pub struct Tally([usize; Count::SerialCommas as usize + 1]);

impl Tally {
    pub fn of<'a>(paragraphs: impl IntoIterator<Item = &'a Paragraph>) -> Tally {
        let mut tally = Tally([0; _]);
        for paragraph in paragraphs {
            tally.layout(paragraph);
            tally.punctuation(&paragraph.text);
            paragraph.sentences().for_each(|sentence| tally.sentence(sentence));
            words(&paragraph.text).for_each(|word| tally.word(&paragraph.text[word]));
        }
        tally
    }

    pub fn of_sentence(sentence: &str) -> Tally {
        let mut tally = Tally([0; _]);
        tally.punctuation(sentence);
        tally.sentence(sentence);
        words(sentence).for_each(|word| tally.word(&sentence[word]));
        tally
    }

    fn add(&mut self, count: Count, amount: impl Into<usize>) {
        self.0[count as usize] += amount.into();
    }

    fn layout(&mut self, paragraph: &Paragraph) {
        self.add(Count::Paragraphs, paragraph.is_running_text());
        self.add(Count::Headings, matches!(paragraph.kind, BlockKind::Heading(_)));
        self.add(Count::ListItems, paragraph.kind == BlockKind::ListItem);
        for &mark in &paragraph.marks {
            self.add(Count::Links, mark == MarkKind::Link);
            self.add(Count::Bold, mark == MarkKind::Strong);
            self.add(Count::Italics, mark == MarkKind::Emphasis);
        }
    }

    fn sentence(&mut self, sentence: &str) {
        let length = count_words(sentence);
        let first = words(sentence).next().map_or("", |word| &sentence[word]);
        self.add(Count::Sentences, true);
        self.add(Count::SentenceWords, length);
        self.add(Count::Fragments, length <= FRAGMENT_WORDS);
        self.add(Count::LongSentences, length >= LONG_SENTENCE_WORDS);
        self.add(Count::LowerCaseStarts, sentence.starts_with(char::is_lowercase));
        let conjunctions = ["and", "but", "so", "or", "und", "aber", "oder", "doch"];
        self.add(
            Count::ConjunctionStarts,
            conjunctions.iter().any(|it| it.eq_ignore_ascii_case(first)),
        );
        let items: Vec<&str> = sentence.split(", ").collect();
        for (item, next) in items.iter().zip(items.iter().skip(1)).skip(1) {
            let closes = next.starts_with("and ") || next.starts_with("or ");
            self.add(Count::SerialCommas, closes && count_words(item) <= 2);
            self.add(Count::Series, closes && count_words(item) <= 2);
        }
        for item in items.iter().skip(1) {
            self.add(
                Count::Series,
                item.split(' ').skip(1).take(2).any(|it| it == "and" || it == "or"),
            );
        }
    }

    fn word(&mut self, word: &str) {
        let lower = word.to_lowercase().replace('’', "'");
        let (stem, clitic) = lower.split_once('\'').unwrap_or((&lower, ""));
        let ends_in =
            |endings: &[&str]| stem.len() > 5 && endings.iter().any(|it| stem.ends_with(it));
        let is_pronoun =
            matches!(stem, "it" | "that" | "there" | "here" | "let" | "what" | "he" | "she");
        self.add(Count::Words, true);
        self.add(
            Count::LongWords,
            stem.chars().count() >= LONG_WORD_LETTERS && !stem.contains('-'),
        );
        self.add(
            Count::Contractions,
            matches!(clitic, "t" | "re" | "ve" | "ll" | "d" | "m") || clitic == "s" && is_pronoun,
        );
        self.add(Count::Negations, clitic == "t");
        self.add(Count::Adverbs, ends_in(&["ly", "weise"]));
        self.add(
            Count::AbstractNouns,
            ends_in(&["tion", "tions", "ment", "ments", "ity", "ung", "ungen", "heit", "keit"]),
        );
        self.add(Count::Numbers, word.starts_with(|c: char| c.is_ascii_digit()));
        self.add(Count::Compounds, word.contains('-'));
        if let Some(count) = function_word(stem) {
            self.add(count, true);
        }
    }

    fn punctuation(&mut self, text: &str) {
        for (at, mark) in text.char_indices().filter(|(_, c)| !c.is_alphanumeric() && *c != ' ') {
            let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
            let is_spaced = before.ends_with(' ') && after.trim_start_matches('-').starts_with(' ');
            let count = match mark {
                _ if before.ends_with(mark) => continue,
                ',' => Count::Commas,
                ';' => Count::Semicolons,
                ':' if !after.starts_with(char::is_alphanumeric) => Count::Colons,
                '(' => Count::Parentheses,
                '?' => Count::Questions,
                '!' => Count::Exclamations,
                '"' | '“' | '”' | '„' | '«' | '»' => Count::QuoteMarks,
                '…' => Count::Ellipses,
                '.' if after.starts_with("..") => Count::Ellipses,
                '.' if after.starts_with('.') => Count::DoubleDots,
                '\'' | '’' => Count::Apostrophes,
                '—' => Count::Dashes,
                '–' | '-' if is_spaced || after.starts_with('-') => Count::Dashes,
                _ => continue,
            };
            self.add(count, true);
            self.add(Count::SpacedDashes, count == Count::Dashes && is_spaced);
            self.add(Count::CurlyApostrophes, mark == '’');
        }
    }
}

impl Index<Count> for Tally {
    type Output = usize;

    fn index(&self, count: Count) -> &usize {
        &self.0[count as usize]
    }
}

#[rustfmt::skip]
fn function_word(word: &str) -> Option<Count> {
    Some(match word {
        "i" | "me" | "my" | "ich" | "mich" | "mir" | "mein" | "meine" | "meinem" | "meinen"
        | "meiner" => Count::I,
        "we" | "us" | "our" | "wir" | "uns" | "unser" | "unsere" | "unserem" | "unseren"
        | "unserer" => Count::We,
        "you" | "your" | "du" | "dich" | "dir" | "dein" | "deine" | "euch" | "euer" | "eure" => Count::You,
        "the" | "der" | "die" | "das" | "den" | "dem" => Count::Articles,
        "of" | "des" | "von" => Count::Of,
        "and" | "und" => Count::And,
        "that" | "dass" => Count::That,
        "which" | "welche" | "welcher" | "welches" => Count::Which,
        "not" | "no" | "never" | "nicht" | "kein" | "keine" | "nie" => Count::Negations,
        "may" | "might" | "could" | "would" | "should" | "perhaps" | "maybe" | "probably"
        | "vielleicht" | "könnte" | "würde" | "sollte" | "wohl" | "vermutlich" => Count::Hedges,
        _ => return None,
    })
}
