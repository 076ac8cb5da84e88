//! Counts what can be counted of a way of writing, in English and German alike.

use std::ops::Index;

use super::writing::{Medium, Paragraph};
use crate::document::{BlockKind, MarkKind};
use crate::language::lexicon::habits as lists;
use crate::language::{Class, Word, normalized};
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
    LaidOutWords, Paragraphs, ParagraphWords, Headings, ListItems, Links, Bold, Italics,
    PunctuatedWords, Commas, Semicolons, Colons, Dashes, SpacedDashes, Parentheses, Questions, Exclamations,
    QuoteMarks, DoubleDots, Ellipses, Apostrophes, CurlyApostrophes, Series, SerialCommas,
}

#[derive(Clone, Debug)]
pub struct Tally([usize; Count::SerialCommas as usize + 1]);

impl Tally {
    pub fn of<'a>(paragraphs: impl IntoIterator<Item = &'a Paragraph>) -> Tally {
        let mut tally = Tally([0; _]);
        for paragraph in paragraphs {
            let (words_before, sentence_words_before) =
                (tally[Count::Words], tally[Count::SentenceWords]);
            words(&paragraph.text).for_each(|word| tally.word(&paragraph.text[word]));
            let length = tally[Count::Words] - words_before;
            if paragraph.medium != Medium::BareCaptions {
                tally.add(Count::PunctuatedWords, length);
                tally.punctuation(&paragraph.text);
                paragraph.sentences().for_each(|sentence| tally.sentence(sentence));
            }
            if paragraph.medium == Medium::Page {
                tally.add(Count::LaidOutWords, length);
                tally.add(
                    Count::ParagraphWords,
                    tally[Count::SentenceWords] - sentence_words_before,
                );
                tally.layout(paragraph);
            }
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
        self.add(Count::ConjunctionStarts, lists::CONJUNCTIONS.contains(&normalized(first)));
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
        let lower = normalized(word);
        let (stem, clitic) = lower.split_once('\'').unwrap_or((&lower, ""));
        let ends_in =
            |endings: Class| stem.len() > 5 && endings.iter().any(|it| stem.ends_with(it));
        self.add(Count::Words, true);
        self.add(
            Count::LongWords,
            stem.chars().count() >= LONG_WORD_LETTERS && !stem.contains('-'),
        );
        self.add(
            Count::Contractions,
            lists::CLITICS.contains(clitic) || clitic == "s" && lists::BEFORE_IS.contains(stem),
        );
        self.add(Count::Negations, clitic == "t");
        self.add(Count::Adverbs, ends_in(lists::ADVERB_ENDINGS));
        self.add(Count::AbstractNouns, ends_in(lists::ABSTRACT_ENDINGS));
        self.add(Count::Numbers, word.starts_with(|c: char| c.is_ascii_digit()));
        self.add(Count::Compounds, word.contains('-'));
        let listed = Word::exactly(stem);
        if let Some(&(_, count)) = FUNCTION_WORDS.iter().find(|it| listed.is(it.0)) {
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

static FUNCTION_WORDS: [(Class, Count); 10] = [
    (lists::FIRST_PERSON, Count::I),
    (lists::FIRST_PERSON_PLURAL, Count::We),
    (lists::SECOND_PERSON, Count::You),
    (lists::THE, Count::Articles),
    (lists::OF, Count::Of),
    (lists::AND, Count::And),
    (lists::THAT, Count::That),
    (lists::WHICH, Count::Which),
    (lists::NEGATIONS, Count::Negations),
    (lists::HEDGES, Count::Hedges),
];
