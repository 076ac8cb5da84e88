//! Whether a fact that has no twin is surely gone or new, or may stand in the other version in a
//! form that was not read as the same.

use std::collections::HashSet;

use super::{Placed, REACH};
use crate::language::dictionary::is_ordinary;
use crate::language::lexicon::lands::LAND;
use crate::language::lexicon::names::{AMBIGUOUS, KNOWN};
use crate::language::{FactKind, Language, Strength, TermKind};
use crate::preserve::alignment::{AFTER, Alignment, BEFORE};
use crate::preserve::spelling::Surplus;
use crate::preserve::statement::Statement;
use crate::preserve::turnover::Word;

/// In a change of more tokens, some word is bound to look like any name.
const MOST_TOKENS: usize = 400;

pub struct Doubts<'a> {
    alignment: &'a Alignment<'a>,
    /// The facts of each version that have no twin, in the order of their changes.
    unpaired: [Vec<Placed<'a>>; 2],
    surplus: &'a Surplus<'a>,
}

impl<'a> Doubts<'a> {
    pub fn new(
        alignment: &'a Alignment<'a>,
        surplus: &'a Surplus<'a>,
        unpaired: [Vec<Placed<'a>>; 2],
    ) -> Doubts<'a> {
        Doubts { alignment, unpaired, surplus }
    }

    pub fn is_surely_missing(&self, side: usize, fact: &Placed) -> bool {
        if fact.mention.strength < Strength::Firm || self.is_still_spelled(side, fact) {
            return false;
        }
        if !fact.is_name() {
            // The "19" of "COVID-19" comes and goes with its name.
            let at = fact.mention.tokens.start;
            return !(fact.statement.tokens.hyphens(at)[0] && is_name_at(fact, at.wrapping_sub(1)));
        }
        let rest = rest_of_the_name(fact);
        let is_in_part = rest.iter().any(|&at| !self.is_unpaired(side, fact, at));
        let is_telling = match is_plain_word(fact.word()) {
            // A capital alone makes no name of "Earth", or of the "Islands" of a name that stays.
            true => !rest.is_empty() && !is_in_part,
            // A name may get shorter, but only its writer knows how it goes on.
            false => !is_in_part || side == AFTER,
        };
        is_telling && !self.has_another_form(side, fact)
    }

    pub fn is_surely_replaced(&self, old: &Placed, new: &Placed) -> bool {
        if !old.is_name() {
            let measures = [old.mention.measure, new.mention.measure];
            let is_other_unit = old.mention.parts == new.mention.parts && !measures.contains(&"");
            let is_only_read_apart = measures[0] != measures[1]
                && !is_other_unit
                && self.is_still_spelled(BEFORE, old)
                && self.is_still_spelled(AFTER, new);
            return !is_only_read_apart;
        }
        if self.has_another_form(BEFORE, old) || self.has_another_form(AFTER, new) {
            return false;
        }
        let is_word_for_word = old.mention.strength.min(new.mention.strength) == Strength::Firm
            && old.stands_like(new)
            && rest_of_the_name(old).len() == rest_of_the_name(new).len();
        is_word_for_word
            || self.is_surely_missing(BEFORE, old)
            || self.is_surely_missing(AFTER, new)
    }

    /// Whether the other version has all its words and signs as often, and so only reads otherwise.
    fn is_still_spelled(&self, side: usize, fact: &Placed) -> bool {
        self.surplus.is_matched(side, &self.alignment.sides[side].document.text[fact.span()])
            || fact.is_name() && self.surplus.is_matched(side, fact.word())
    }

    /// Whether the name may be respelled there, spelled out, or cut to its initials.
    fn has_another_form(&self, side: usize, name: &Placed) -> bool {
        let strays = self.strays(1 - side, name.change);
        let at = name.mention.tokens.start;
        let is_short_form = is_acronym(name.statement, at);
        let is_a_people = LAND.phrase(name.word()).is_some_and(|it| it.is_weak);
        let initial = name.word().chars().next().unwrap_or(' ');
        strays.iter().any(|stray| {
            let word = stray.statement.word(stray.at);
            let is_one_for_one = || {
                stray.statement.mention_at(stray.at).is_none()
                    && [usize::MAX, 1].into_iter().any(|step| {
                        stray.statement.word(stray.at.wrapping_add(step))
                            == name.statement.word(at.wrapping_add(step))
                    })
            };
            may_be_respelled(name, word)
                || match (is_short_form, is_acronym(stray.statement, stray.at)) {
                    (true, false) => word.starts_with(initial) || is_one_for_one(),
                    (false, true) => word.contains(initial) && !rest_of_the_name(name).is_empty(),
                    _ => is_a_people && is_one_for_one(),
                }
        })
    }

    /// The words of one version that the other lacks in the same change.
    fn strays(&self, side: usize, change: usize) -> Vec<Word<'a>> {
        let change = &self.alignment.changes[change];
        let [own, other] = [side, 1 - side].map(|it| self.alignment.statements(change, it));
        let mut tokens = own.clone().chain(other.clone()).flat_map(|it| it.tokens.iter());
        if tokens.nth(MOST_TOKENS).is_some() {
            return Vec::new();
        }
        let kept: HashSet<&str> = other.flat_map(Statement::words).collect();
        let words = own.flat_map(|statement| {
            let places =
                (0..statement.tokens.len()).filter(|&at| statement.tokens.is(at, TermKind::Word));
            places.filter_map(move |at| Some(Word { statement, at, stem: statement.stems[at]? }))
        });
        words.filter(|it| !kept.contains(it.statement.word(it.at))).collect()
    }

    /// Whether the token `at` of the sentence of `fact` has no twin either.
    fn is_unpaired(&self, side: usize, fact: &Placed, at: usize) -> bool {
        let place = |it: &Placed| (it.change, it.span().start);
        let start = fact.statement.span(&(at..at + 1)).start;
        self.unpaired[side].binary_search_by_key(&(fact.change, start), place).is_ok()
    }
}

/// Whether a name and a word may be two spellings of one, or one be made from the other.
/// Short names that differ in a letter are two people.
pub fn may_be_respelled(name: &Placed, word: &str) -> bool {
    let is_known = |name: &str| KNOWN.contains(name) || LAND.phrase(name).is_some();
    let known = usize::from(is_known(name.word())) + usize::from(is_known(word));
    let is_near = |own: &str| {
        let most_edits = match own.chars().count().min(word.chars().count()) {
            ..=3 => return false,
            4 if known > 0 => return false,
            4 => usize::from(own.len() != word.len()),
            5 if known > 0 => 0,
            5..=6 => 1,
            7..=9 => 2,
            10..=40 => 3,
            _ => return false,
        };
        own.starts_with(word)
            || word.starts_with(own)
            || strsim::osa_distance(own, word) <= most_edits
    };
    known < 2 && (is_near(name.word()) || name.word().strip_suffix('s').is_some_and(is_near))
}

/// The tokens of the other words in a name of several.
fn rest_of_the_name(name: &Placed) -> Vec<usize> {
    let tokens = &name.mention.tokens;
    let before = (0..tokens.start).rev().take(REACH).take_while(|&at| is_name_at(name, at));
    let after = (tokens.end..).take(REACH).take_while(|&at| is_name_at(name, at));
    before.chain(after).collect()
}

fn is_name_at(fact: &Placed, at: usize) -> bool {
    fact.statement.mention_at(at).is_some_and(|it| it.kind == FactKind::Name)
}

fn is_acronym(statement: &Statement, at: usize) -> bool {
    statement.tokens.written(at).chars().take(3).filter(|c| c.is_uppercase()).count() > 1
        && !statement.tokens.written(at).trim_end_matches('s').contains(char::is_lowercase)
}

fn is_plain_word(word: &str) -> bool {
    let is_listed_name = KNOWN.contains(word) || AMBIGUOUS.contains(word);
    !is_listed_name && LAND.phrase(word).is_none() && is_ordinary(word, Language::English)
}
