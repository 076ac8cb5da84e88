//! Lists of exactly three short items, in English and German.

use super::{Inspected, full_stops};
use crate::document::BlockKind;
use crate::language::lexicon::figures_of_speech::{ASIDES, GERMAN_LEADS, GERMAN_LINKS, NO_ITEM};
use crate::language::lexicon::grammar::{
    AUXILIARIES, DETERMINERS, GERMAN_LIST_CONJUNCTIONS, LIST_CONJUNCTIONS, PREPOSITIONS, SUBJECTS,
    SUBORDINATORS,
};
use crate::language::{Token, tokens};
use crate::text::Span;

const LONGEST_ITEM: usize = 6;

pub fn triplets(inspected: &Inspected) -> Vec<Span> {
    let (text, mut found) = (&inspected.folded.text, Vec::new());
    if matches!(inspected.kind, BlockKind::TableCell | BlockKind::TableHeader) {
        return found;
    }
    for stretch in stretches(text) {
        let words = tokens(text, stretch);
        for clause in words.split(|it| it.ends_clause() || it.is("(") || it.is(")")) {
            let parts: Vec<&[Token]> = clause.split(|it| it.is(",")).collect();
            found.extend((1..parts.len()).filter_map(|middle| triplet(&parts, middle)));
        }
    }
    found
}

/// The parts between full stops that have a comma with a second one or a conjunction soon after it.
/// Most sentences have none, and are spared the reading.
fn stretches(text: &str) -> impl Iterator<Item = Span> {
    let goes_on = |after_comma: &str| {
        let mut words = after_comma.split(' ').take(LONGEST_ITEM).enumerate();
        words.any(|(at, it)| {
            it.ends_with(',') || (1..=3).contains(&at) && LIST_CONJUNCTIONS.contains(it)
        })
    };
    let mut start = 0;
    full_stops(text).map(|at| at + 2).chain([text.len()]).filter_map(move |end| {
        let span = Span::new(std::mem::replace(&mut start, end), end);
        let part = &text[span];
        let mut commas = memchr::memchr_iter(b',', part.as_bytes());
        commas.any(|at| part[at + 1..].strip_prefix(' ').is_some_and(goes_on)).then_some(span)
    })
}

/// The triplet whose second item starts the part at `middle`, of the parts between commas.
fn triplet(parts: &[&[Token]], middle: usize) -> Option<Span> {
    let (lead, part) = (parts[middle - 1], parts[middle]);
    let next = parts.get(middle + 1).copied().unwrap_or(&[]);
    let conjunction = part.iter().position(|it| it.is(LIST_CONJUNCTIONS));
    let (second, third, is_closed) = match (conjunction, next.split_first()) {
        (_, Some((first, rest)))
            if first.is(LIST_CONJUNCTIONS) && is_item(part) && opens_item(rest) =>
        {
            (part, rest, true)
        }
        (Some(at @ 1..=3), _)
            if is_item(&part[..at])
                && opens_item(&part[at + 1..])
                && !is_insertion(lead, part, next) =>
        {
            (&part[..at], &part[at + 1..], false)
        }
        (None, Some(_)) if middle + 2 == parts.len() && is_bare_run(part, next) => {
            (part, next, true)
        }
        _ => return None,
    };
    // Without a comma before "and", a pair after an opening phrase looks just the same.
    let opens_sentence = middle == 1
        && lead.first().is_some_and(|it| {
            it.is([PREPOSITIONS, SUBORDINATORS, GERMAN_LEADS])
                || it.is_gerund() && it.is_capitalized()
        });
    let is_opening_phrase = opens_sentence
        && (lead.len() <= 3 || !is_closed && !lead.iter().any(|it| it.is(AUXILIARIES)));
    let is_adverb = lead.len() == 1
        && (lead[0].is(NO_ITEM) || lead[0].text.ends_with("ly") && !second[0].text.ends_with("ly"));
    let has_fourth_before = middle > 1
        && lead.len() <= second.len().max(2) + 1
        && is_item(lead)
        && !is_opener(parts[middle - 2], middle == 2);
    let is_apposition = second[0].is(DETERMINERS) && third[0].text.ends_with("ed");
    let is_unbalanced =
        is_apposition || !is_closed && second[0].is(DETERMINERS) != third[0].is(DETERMINERS);
    let is_german = part.iter().any(|it| it.is(GERMAN_LIST_CONJUNCTIONS));
    let is_specific = |item: &[Token]| {
        item.iter().take(2).any(|it| it.has_digit() || !is_german && it.is_capitalized())
    };
    let last = lead.last().filter(|it| it.is_word())?;
    if is_opening_phrase
        || is_adverb
        || has_fourth_before
        || is_unbalanced
        || is_specific(second) && is_specific(third)
        || last.has_digit()
    {
        return None;
    }
    let is_content = |it: &&Token| !it.is([PREPOSITIONS, NO_ITEM, AUXILIARIES]);
    let first = lead
        .iter()
        .rev()
        .take(second.len())
        .take_while(|it| it.is_word())
        .filter(is_content)
        .last();
    let length = if third.len() <= second.len() + 1 { third.len() } else { second.len() };
    let ends_item = |it: &&Token| is_content(it) && !it.is(DETERMINERS);
    let end = third[..length].iter().take_while(|it| it.is_word()).filter(ends_item).last()?;
    Some(first.unwrap_or(last).through(end))
}

/// A pair that comments on the clause: "the town, old and tired, slept", "he left, humming and happy".
fn is_insertion(lead: &[Token], part: &[Token], next: &[Token]) -> bool {
    let ends_unlike_lead = |ending: &str| {
        part[0].text.ends_with(ending)
            && !lead.iter().rev().take(3).any(|it| it.text.ends_with(ending))
    };
    let resumes = next.first().is_some_and(|it| it.is(AUXILIARIES) || it.text.ends_with("ed"));
    ends_unlike_lead("ed")
        || ends_unlike_lead("ing") && !lead.last().is_some_and(|it| it.text.ends_with('s'))
        || part[0].is(PREPOSITIONS)
        || part[0].is(GERMAN_LINKS)
        || part.len() <= 4 && resumes
}

/// "However" or "In short", as against the first item of a longer list.
fn is_opener(part: &[Token], is_first: bool) -> bool {
    is_first
        && part.len() <= 3
        && part.first().is_some_and(|it| it.is([NO_ITEM, PREPOSITIONS]) || it.text.ends_with("ly"))
}

fn is_item(words: &[Token]) -> bool {
    let is_aside = words.len() == 2 && words[0].is(PREPOSITIONS) && words[1].is(ASIDES);
    words.len() <= LONGEST_ITEM
        && opens_item(words)
        && !is_aside
        && words.iter().all(|it| it.is_word() && !it.is(AUXILIARIES))
}

fn opens_item(words: &[Token]) -> bool {
    words
        .first()
        .is_some_and(|it| it.is_word() && !it.is([NO_ITEM, SUBJECTS, SUBORDINATORS, AUXILIARIES]))
}

/// The last two of "simple, cold, final": no conjunction, and the same shape.
fn is_bare_run(second: &[Token], third: &[Token]) -> bool {
    is_item(second)
        && is_item(third)
        && !second[0].is(PREPOSITIONS)
        && !third.iter().any(|it| it.is(LIST_CONJUNCTIONS))
        && (second.len() == 1 && third.len() == 1
            || second.len() <= 3
                && third.len() <= 3
                && second[0].is(DETERMINERS)
                && third[0].is(DETERMINERS))
}
