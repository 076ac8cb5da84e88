//! "Wir bauen keine App. Wir bauen eine Beziehung." In German the second half repeats the verb.

use super::denials::{Denial, LONGEST_DENIAL};
use crate::language::Token;
use crate::language::grammar::is_function_word;
use crate::language::lexicon::denials::{
    GERMAN_CONTINUATIONS, GERMAN_HAVING, GERMAN_INTENSIFIERS, GERMAN_MINIMIZERS, GERMAN_STATES,
};
use crate::language::lexicon::grammar::{
    GERMAN_COPULAS, GERMAN_DETERMINERS, GERMAN_NEGATIONS, GERMAN_PERSONS, GERMAN_PREPOSITIONS,
    GERMAN_SUBJECTS,
};
use crate::text::Span;

/// The figure whose negation is the word at `at`, if there is one.
pub fn at(words: &[Token], at: usize) -> Option<Denial> {
    let negation = &words[at];
    if !negation.text.starts_with(['n', 'k']) || !negation.is(GERMAN_NEGATIONS) {
        return None;
    }
    let length = words[..at].iter().rev().take(12).take_while(|it| it.is_word()).count();
    let (lead, after) = (&words[at - length..at], &words[at + 1..]);
    let lead = &lead[..=lead.iter().rposition(|it| !it.is(GERMAN_INTENSIFIERS))?];
    for (turn, joint) in after.iter().enumerate().take(LONGEST_DENIAL).skip(1) {
        if joint.is("?") || joint.is("\n") || joint.is("sondern") {
            break;
        } else if joint.ends_clause() || joint.is(",") {
            let denial = answer(lead, negation, &after[..turn], &after[turn + 1..]);
            if denial.is_some() || joint.ends_clause() {
                return denial;
            }
        }
    }
    None
}

fn answer(lead: &[Token], negation: &Token, denied: &[Token], rest: &[Token]) -> Option<Denial> {
    let rest = &rest[rest.iter().take_while(|it| !it.is_word() && !it.ends_clause()).count()..];
    let subject = subject_length(lead, rest)?;
    let (verb, after) = rest[subject..].split_first()?;
    let is_like_verb =
        |it: &&Token| it.is(verb.text) || it.is(GERMAN_COPULAS) && verb.is(GERMAN_COPULAS);
    let first_verb = lead.iter().find(is_like_verb)?;
    let mut asserted = after[..after.len().min(LONGEST_DENIAL)].split(Token::ends_clause).next()?;
    // "Ich habe mir kein Ziel gesetzt. Ich habe mir eine Regel gegeben."
    let repeated = lead.iter().skip_while(|it| it.span != first_verb.span).skip(1);
    asserted = &asserted[repeated.zip(asserted).take_while(|(a, b)| a.is(b.text)).count()..];
    let is_minimized = denied[0].is(GERMAN_MINIMIZERS);
    let (first, second) = (denied.get(usize::from(is_minimized))?, asserted.first()?);
    let is_time = second.text.ends_with("tag") || second.has_digit() && first.has_digit();
    if is_function_word(verb) && !verb.is(GERMAN_COPULAS)
        || first.is(GERMAN_STATES)
        || second.is(GERMAN_CONTINUATIONS) && !(is_minimized && second.is("auch"))
        || asserted.iter().take(3).any(|it| it.is(GERMAN_NEGATIONS))
        || is_time
    {
        return None;
    }
    let is_thing = |words: &[Token]| {
        words[0].is(GERMAN_DETERMINERS)
            || !words[0].is(GERMAN_PREPOSITIONS) && words.iter().take(2).any(Token::is_capitalized)
    };
    let denies_thing =
        negation.text.starts_with('k') || is_thing(&denied[usize::from(is_minimized)..]);
    let is_copula = verb.is(GERMAN_COPULAS);
    let is_mirrored = is_minimized
        || denies_thing && is_thing(asserted)
        || first.is(GERMAN_PREPOSITIONS) && second.is(GERMAN_PREPOSITIONS) && !is_copula
        || first.is(GERMAN_PREPOSITIONS) && first.is(second.text) && denied.len() > 2
        || is_copula && denied.len() == 1 && asserted.len() == 1;
    let reports_a_lack = verb.is(GERMAN_HAVING) && !share_their_head(denied, asserted);
    let cut = Span::new(lead.last()?.span.end, asserted[0].span.start - 1);
    (is_mirrored && !reports_a_lack).then(|| Denial {
        span: first_verb.through(verb),
        is_copula,
        is_mirrored,
        cut: (first_verb.is(verb.text) && !second.is("auch")).then_some(cut),
        denied: first.through(&denied[denied.len() - 1]),
        answer: rest[0].through(verb),
    })
}

/// How many words of `rest` take up the subject of the first half: a pronoun, or the same words.
fn subject_length(lead: &[Token], rest: &[Token]) -> Option<usize> {
    let pronoun = rest.first()?;
    let same = lead.iter().zip(rest).take_while(|(a, b)| a.is(b.text)).count();
    if let Some(noun) = rest[..same].iter().rposition(Token::is_capitalized) {
        return Some(noun + 1);
    }
    let is_repeated = lead.iter().any(|it| it.is(pronoun.text));
    let is_other_person = lead.iter().chain([pronoun]).any(|it| it.is(GERMAN_PERSONS));
    (pronoun.is(GERMAN_SUBJECTS) && (is_repeated || !is_other_person)).then_some(1)
}

/// "kein Zeitproblem", "ein Fokusproblem"
fn share_their_head(denied: &[Token], asserted: &[Token]) -> bool {
    let (Some(first), Some(second)) = (denied.last(), asserted.last()) else { return false };
    let endings = first.text.bytes().rev().zip(second.text.bytes().rev());
    first.is_capitalized() && endings.take_while(|(a, b)| a == b).count() >= 5
}
