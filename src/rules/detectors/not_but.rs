//! "Not X but Y", in English. The halves must mirror each other: that sets the figure apart from
//! an ordinary sentence with a "not" and a "but" in it.

use super::Inspected;
use super::denials::LONGEST_DENIAL;
use super::negation::Negation;
use crate::language::Token;
use crate::language::lexicon::denials::{ADDITIONS, FORBIDDING, NO_PHRASE, STATES, VERDICTS};
use crate::language::lexicon::grammar::{
    AUXILIARIES, COPULAS, DETERMINERS, INDEFINITE_ARTICLES, OBJECTS, PREPOSITIONS, QUESTION_WORDS,
    SUBJECTS, SUBORDINATORS,
};
use crate::text::Span;

const LONGEST_PHRASE: usize = 14;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The second half takes the first one's place, or outbids it.
    Contrast,
    /// Both halves are true.
    Addition,
}

/// "not a flaw but a feature", "not with a bang, but with a whimper", "not just a shed but a home".
pub fn contrasts(text: &Inspected) -> Vec<Span> {
    find(text, Kind::Contrast)
}

/// "not only saves fuel but also calms the street".
pub fn additions(text: &Inspected) -> Vec<Span> {
    find(text, Kind::Addition)
}

fn find(text: &Inspected, wanted: Kind) -> Vec<Span> {
    let negations = text
        .negated()
        .iter()
        .flat_map(|words| (0..words.len()).filter_map(|at| Negation::at(words, at)));
    negations.filter_map(|it| figure(&it)).filter(|it| it.0 == wanted).map(|it| it.1).collect()
}

fn figure(negation: &Negation) -> Option<(Kind, Span)> {
    let Negation { before, word, minimizer, after } = *negation;
    let reach = if minimizer.is_some() { LONGEST_DENIAL } else { LONGEST_PHRASE };
    let turn = after.iter().take(reach).position(|it| it.is("but"))?;
    let is_set_off = after[..turn].last().is_some_and(|it| it.is(",") || it.ends_clause());
    let (denied, asserted) = (&after[..turn - usize::from(is_set_off)], &after[turn + 1..]);
    let (first, second) = (denied.first()?, asserted.first()?);
    let contracted = before.last().filter(|_| word.is("n't"));
    let forbids = contracted.is_some_and(|it| it.is(FORBIDDING));
    let is_idiom = denied.len() == 1 && first.is("that");
    let corrects_a_figure = first.has_digit() && second.has_digit();
    if denied.iter().any(Token::ends_clause) || forbids || is_idiom || corrects_a_figure {
        return None;
    }
    let span = contracted.unwrap_or(word).through(&after[turn]);
    if let Some(minimizer) = minimizer {
        let mut clause = asserted.iter().take(LONGEST_DENIAL).take_while(|it| !it.ends_clause());
        let adds = clause.any(|it| it.is(ADDITIONS));
        let renames = first.is(INDEFINITE_ARTICLES) && second.is(INDEFINITE_ARTICLES);
        let defines = before.last().is_some_and(|it| it.is(COPULAS));
        let outbids = renames || defines && !adds && !minimizer.is("only") && is_phrase(asserted);
        return Some((if outbids { Kind::Contrast } else { Kind::Addition }, span));
    }
    let repeats = first.is(second.text) && first.is([PREPOSITIONS, QUESTION_WORDS]);
    let is_figure = second.is("rather")
        || repeats
        || is_phrase(asserted) && is_mirrored(negation, denied, second, is_set_off);
    is_figure.then_some((Kind::Contrast, span))
}

/// Whether the phrase that `second` starts, after "but", has the shape of the denied one.
fn is_mirrored(negation: &Negation, denied: &[Token], second: &Token, is_set_off: bool) -> bool {
    let first = &denied[0];
    let denies_verb =
        negation.before.last().is_some_and(|it| it.is(AUXILIARIES) && !it.is(COPULAS));
    let is_fact = first.is([STATES, VERDICTS]);
    let is_short = denied.len() <= 2 && !denies_verb && !is_fact && negation.word.is("not");
    if second.is(DETERMINERS) {
        let are_nouns = first.is(DETERMINERS) && !denied.iter().any(|it| it.is(SUBJECTS));
        return are_nouns || is_short && !first.text.ends_with("ed");
    }
    let returns =
        first.is(PREPOSITIONS) || denies_verb && denied.iter().any(|it| it.is(second.text));
    second.is(PREPOSITIONS) && returns || is_short && !is_set_off && !second.is(SUBORDINATORS)
}

/// As against a clause with a subject and a verb of its own.
fn is_phrase(words: &[Token]) -> bool {
    let goes_on =
        |it: &&Token| it.is_word() && !it.is(QUESTION_WORDS) && !it.is("which") && !it.is("and");
    let makes_clause = |it: &Token| it.is(AUXILIARIES) || it.is(SUBJECTS) && !it.is(OBJECTS);
    !words[0].is(SUBJECTS)
        && !words[0].is(NO_PHRASE)
        && !words.iter().take(8).take_while(goes_on).any(makes_clause)
}
