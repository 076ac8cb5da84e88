//! What a word's place in its sentence shows about its sense, where no regex can say it.

use serde::Deserialize;

use super::fold::SYMBOL;
use crate::language::grammar::{is_clause, is_function_word, is_past_tense, opens_with_clause};
use crate::language::lexicon::grammar::{
    ADVERBS, CONJUNCTIONS, DETERMINERS, GERMAN_DETERMINERS, OBJECT_OPENERS, OBJECTS,
    QUESTION_WORDS, SUBORDINATORS,
};
use crate::language::lexicon::senses::{
    ANNOUNCING, GERMAN_PAST, GERMAN_PERFECT, HERE_AND_NOW, LONG_AGO, NARRATORS, RECALLING,
};
use crate::language::{Language, LanguageVotes, Token, tokens};
use crate::text::Span;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sense {
    /// The sentence tells what somebody once did, and asks nothing of the audience.
    Memory,
    /// The hit starts with a verb that gives an order, and not with a subject: "Book clubs are fun".
    Order,
    /// The hit is part of a name or a title: "We read Revolutionary Road".
    Name,
    /// The mark belongs to a title: "I saw Mamma Mia! twice".
    TitleMark,
    /// The mark ends a sentence, and cannot belong to the word before it.
    EndsSentence,
    /// The rest of the sentence could stand alone.
    ClauseFollows,
    /// The hit's sentence ends a passage that others began.
    EndsPassage,
}

impl Sense {
    /// `sentence` and `hit` are spans of the folded `text`.
    pub fn holds(self, text: &str, sentence: Span, hit: Span) -> bool {
        let before = || tokens(text, Span::new(sentence.start, hit.start));
        let after = || tokens(text, Span::new(hit.end, sentence.end));
        let beyond = || tokens(text, Span::new(hit.end, text.len().min(hit.end + 60)));
        match self {
            Sense::Memory => is_memory(&tokens(text, sentence), hit),
            Sense::Order => is_order(&tokens(text, Span::new(hit.start, sentence.end))),
            Sense::Name => is_name(&before(), &tokens(text, hit), &after()),
            Sense::TitleMark => is_title_mark(&before(), &beyond()),
            Sense::EndsSentence => ends_sentence(&text[sentence], &before(), &beyond()),
            Sense::ClauseFollows => opens_with_clause(&after()),
            Sense::EndsPassage => {
                text[..sentence.start].ends_with(' ') && !text[sentence.end..].starts_with(' ')
            }
        }
    }
}

fn is_memory(words: &[Token], hit: Span) -> bool {
    let is_year = |it: &Token| it.text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let is_long_ago = words.iter().any(|it| it.is(LONG_AGO) || is_year(it));
    // "I signed up and never left" is one memory. "I was hooked, so sign up" is not.
    let (lead, rest) = words.split_at(words.partition_point(|it| it.span.end <= hit.start));
    let start = lead.iter().rposition(|it| !it.is_word() || it.is("so")).map_or(0, |at| at + 1);
    let length = rest.iter().position(|it| it.ends_clause() || it.is(",")).unwrap_or(rest.len());
    let clause = &words[start..lead.len() + length];
    let is_perfect = clause.iter().any(|it| it.is(GERMAN_PERFECT));
    let tells = |(at, word): (usize, &Token)| {
        let is_hit = word.span.overlaps(hit);
        let has_narrator = clause[..at].iter().any(|it| it.is(NARRATORS));
        let is_past = match is_perfect || word.is(GERMAN_PAST) {
            true => word.is(GERMAN_PAST) || is_german_participle(word),
            false => is_past_tense(word) && (has_narrator || is_long_ago),
        };
        let is_past = is_past || word.is(RECALLING) && has_narrator;
        is_past && (is_hit || word.span.end <= hit.start || is_perfect || is_long_ago)
    };
    let is_news = clause.iter().any(|it| it.is(ANNOUNCING));
    // A bare verb that nothing leads up to is an order: "I learned a lot here sign up".
    let is_led = |(back, it): (usize, &Token)| {
        it.is(DETERMINERS) || back == 0 && (is_function_word(it) || is_past_tense(it))
    };
    let is_inflected = rest
        .iter()
        .take_while(|it| it.span.overlaps(hit))
        .any(|it| it.is_gerund() || is_past_tense(it));
    let is_german = is_perfect || clause.iter().any(|it| it.is(GERMAN_PAST));
    let is_embedded = is_inflected
        || is_german
        || is_long_ago
        || lead.iter().rev().take(3).enumerate().any(is_led);
    is_embedded
        && !clause.iter().any(|it| it.is(HERE_AND_NOW))
        && (is_long_ago || !is_news)
        && clause.iter().enumerate().any(tells)
}

/// Whether the first of these words is an order, where it could be a noun too.
fn is_order(words: &[Token]) -> bool {
    let goes_on = |it: &&Token| {
        it.is_word() && !it.is([CONJUNCTIONS, SUBORDINATORS, QUESTION_WORDS]) || it.is("that")
    };
    let clause = &words[..words.iter().take_while(goes_on).count()];
    let Some(next) = words.get(1) else { return false };
    next.is([OBJECT_OPENERS, OBJECTS, ADVERBS]) || !next.is("of") && !is_clause(clause)
}

fn is_german_participle(word: &Token) -> bool {
    let has_prefix = word.text.contains("ge") || word.text.contains("best");
    !word.is_capitalized()
        && word.text.len() > 6
        && (word.text.ends_with("iert") || has_prefix && word.text.ends_with(['t', 'n']))
}

/// A capital, and not a word in capitals.
fn is_titled(word: &Token) -> bool {
    word.is_capitalized() && word.text.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase)
}

fn is_name(before: &[Token], hit: &[Token], after: &[Token]) -> bool {
    let is_plain = |it: &Token| it.is_word() && !it.is_capitalized() && !is_function_word(it);
    // In a headline every word has a capital, and a capital means nothing.
    if !hit.iter().all(is_titled) || !before.iter().chain(after).any(is_plain) {
        return false;
    }
    match before.last().filter(|it| it.is_word()) {
        // "Our Revolutionary Kettle" is praise with capitals.
        Some(previous) => {
            let is_article = previous.is([DETERMINERS, GERMAN_DETERMINERS]);
            previous.is("the") && after.first().is_some_and(is_titled)
                || !is_article && !previous.is("the") && !previous.is("is")
        }
        // "Seamless delivered my dinner."
        None => match after {
            [verb, object, ..] if is_past_tense(verb) && object.is(OBJECT_OPENERS) => true,
            [name, verb, ..] => is_titled(name) && (verb.is("is") || is_past_tense(verb)),
            _ => false,
        },
    }
}

fn is_title_mark(before: &[Token], beyond: &[Token]) -> bool {
    let [first, .., last] = before else { return false };
    let goes_on = match beyond {
        [next, ..] if next.is(",") || next.is(".") => true,
        [next, ..] if next.text.starts_with(|c: char| c.is_ascii_lowercase()) => true,
        [next, second, ..] => {
            is_titled(next) && is_function_word(next) && second.is("the") && is_titled(second)
        }
        _ => false,
    };
    let is_addressed = before[before.len() - 2].is(",");
    first.is_capitalized() && is_titled(last) && goes_on && !is_addressed
}

fn ends_sentence(sentence: &str, before: &[Token], beyond: &[Token]) -> bool {
    let Some((last, lead)) = before.split_last() else { return false };
    let is_lower_case = |it: &Token| it.text.starts_with(|c: char| c.is_ascii_lowercase());
    let is_plain_word = match lead.last().filter(|it| !it.is("\"") || lead.len() > 1) {
        _ if last.text.len() < 2 || last.has_digit() || !last.is_word() => false,
        None => true,
        Some(previous) if is_titled(last) => {
            let is_german = LanguageVotes::of(sentence).winner() == Some(Language::German);
            previous.is(",") || is_german && is_lower_case(previous)
        }
        Some(_) => is_lower_case(last) || !sentence.contains(|c: char| c.is_ascii_lowercase()),
    };
    // A sign that folding has hidden may be the "¡" that this mark closes.
    let is_opened = before.iter().any(|it| it.text.starts_with(SYMBOL));
    let is_over = beyond.iter().find(|it| !it.is("\"")).is_none_or(|next| {
        next.is_capitalized()
            || next.text.starts_with(['\n', SYMBOL])
            || is_lower_case(next)
                && before.iter().find(|it| it.is_word()).is_some_and(is_lower_case)
    });
    is_plain_word && is_over && !is_opened
}
