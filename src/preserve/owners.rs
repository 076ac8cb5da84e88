//! Figures and names that are all still there, but now belong to something else.

use std::collections::HashMap;
use std::ops::Range;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use crate::language::lexicon::grammar::LIST_CONJUNCTIONS;
use crate::language::{FactKind, Mention};

/// Each fact is tried against this many later ones, and against this many mentions of itself.
const REACH: usize = 6;

/// Finds pairs of facts that each fit the other's old surroundings better than their own.
pub fn compare(alignment: &Alignment) -> Vec<Difference> {
    let [old, new] = alignment.sides.each_ref().map(|side| {
        let facts = side.changed().flat_map(|statement| {
            let firm = statement.mentions.iter().filter(|it| it.is_reported());
            firm.map(move |mention| Setting::of(statement, mention))
        });
        facts.collect::<Vec<_>>()
    });
    let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, fact) in new.iter().enumerate() {
        mentions.entry(fact.key()).or_default().push(index);
    }
    let mut seen: HashMap<&str, usize> = HashMap::new();
    let mut by_measure: HashMap<&str, Vec<(&Setting, &Setting)>> = HashMap::new();
    for fact in &old {
        let Some(list) = mentions.get(fact.key()) else { continue };
        let rank = seen.entry(fact.key()).or_default();
        let near = list[(*rank).min(list.len() - 1).saturating_sub(REACH / 2)..].iter().take(REACH);
        *rank += 1;
        let now = near.map(|&index| &new[index]).max_by_key(|it| fact.likeness(it));
        by_measure.entry(fact.mention.measure).or_default().extend(now.map(|now| (fact, now)));
    }
    let mut found = Vec::new();
    for pairs in by_measure.values() {
        for (index, &(first, first_now)) in pairs.iter().enumerate() {
            let has_traded = |&(second, second_now): &(&Setting, &Setting)| {
                first.key() != second.key()
                    && !(first.is_listed_with(second) && first_now.is_listed_with(second_now))
                    && first.likeness(second_now) + second.likeness(first_now)
                        > first.likeness(first_now) + second.likeness(second_now) + 1
            };
            if pairs[index + 1..].iter().take(REACH).any(has_traded) {
                found.push(Difference::new(
                    Subject::Owner,
                    Change::Shifted,
                    first.span(),
                    first_now.span(),
                ));
            }
        }
    }
    found
}

/// A figure whose clause has traded words with another clause.
pub fn moved_figures(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Vec<Difference> {
    let [old, new] = [BEFORE, AFTER].map(|side| {
        let mut figures: HashMap<&str, Option<_>> = HashMap::new();
        for statement in alignment.statements(change, side) {
            for figure in statement.figures().filter(|it| it.kind == FactKind::Number) {
                let place = Some((statement, &figure.tokens));
                figures.entry(&figure.keys[0]).and_modify(|it| *it = None).or_insert(place);
            }
        }
        figures
    });
    if old.is_empty() {
        return Vec::new();
    }
    let landmarks = Landmarks::of(alignment, change);
    let pairs = old.iter().filter_map(|(key, old)| old.zip(*new.get(key)?));
    pairs
        .filter(|&(old, new)| {
            landmarks.show_a_move(old, new) || landmarks.show_a_new_noun(old, new)
        })
        .map(|(old, new)| {
            Difference::new(Subject::Owner, Change::Shifted, old.0.span(old.1), new.0.span(new.1))
        })
        .collect()
}

/// How often each stem occurs on each side of a change. One that occurs once on both shows what
/// went where.
pub struct Landmarks(HashMap<u64, [usize; 2]>);

pub type Place<'a> = (&'a Statement<'a>, &'a Range<usize>);

impl Landmarks {
    pub fn of(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Landmarks {
        let mut counts: HashMap<u64, [usize; 2]> = HashMap::new();
        for side in [BEFORE, AFTER] {
            for stem in alignment.statements(change, side).flat_map(|it| &it.stems).flatten() {
                counts.entry(*stem).or_default()[side] += 1;
            }
        }
        Landmarks(counts)
    }

    /// Whether a bare number counts something else now: "3 kilns" for "3 potters".
    fn show_a_new_noun(&self, old: Place, new: Place) -> bool {
        let is_only_on = |side: usize, (statement, tokens): Place| {
            let (noun, stem) = (statement.word(tokens.end), statement.stems.get(tokens.end));
            let counts = stem.copied().flatten().and_then(|it| self.0.get(&it));
            let is_plural = noun.ends_with('s') && !noun.ends_with("ss") && !noun.ends_with("us");
            is_plural && counts.is_some_and(|it| it[1 - side] == 0)
        };
        is_only_on(BEFORE, old) && is_only_on(AFTER, new)
    }

    /// Whether a landmark has left the clause of `old`, and another has entered that of `new`.
    pub fn show_a_move(&self, old: Place, new: Place) -> bool {
        let (old, new) = (old.0.clause(old.1), new.0.clause(new.1));
        let has_own = |own: &[u64], other: &[u64]| {
            own.iter().any(|stem| self.0.get(stem) == Some(&[1, 1]) && !other.contains(stem))
        };
        has_own(&old, &new) && has_own(&new, &old)
    }
}

/// A fact and the words around it.
struct Setting<'a> {
    statement: &'a Statement<'a>,
    mention: &'a Mention,
    clause: Vec<u64>,
    neighbours: [Option<&'a str>; 2],
}

impl<'a> Setting<'a> {
    fn of(statement: &'a Statement<'a>, mention: &'a Mention) -> Setting<'a> {
        let neighbours = [mention.tokens.start.wrapping_sub(1), mention.tokens.end]
            .map(|at| (!statement.ends_clause(at)).then(|| statement.word(at)));
        Setting { statement, mention, clause: statement.clause(&mention.tokens), neighbours }
    }

    fn key(&self) -> &'a str {
        &self.mention.keys[0]
    }

    fn span(&self) -> crate::text::Span {
        self.statement.span(&self.mention.tokens)
    }

    fn likeness(&self, other: &Setting) -> usize {
        let neighbours = self.neighbours.iter().zip(other.neighbours);
        2 * neighbours.filter(|&(own, other)| own.is_some() && *own == other).count()
            + self.clause.iter().filter(|stem| other.clause.contains(stem)).count()
    }

    /// The order of "Mara, Ines and Jonas" says nothing.
    fn is_listed_with(&self, other: &Setting) -> bool {
        let (own, theirs) = (&self.mention.tokens, &other.mention.tokens);
        let mut between = own.end.min(theirs.end)..own.start.max(theirs.start);
        let is_item = |at: usize| self.statement.mention_at(at).is_some();
        let is_link = |at| {
            let word = self.statement.word(at);
            matches!(word, "," | "&") || LIST_CONJUNCTIONS.contains(word)
        };
        std::ptr::eq(self.statement, other.statement)
            && between.len() <= 4 * REACH
            && between.all(|at| is_link(at) || is_item(at))
    }
}
