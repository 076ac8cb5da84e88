//! Habits of a voice that a polish tends to flatten.

use std::cell::OnceCell;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Difference, Subject};
use super::statement::Statement;
use crate::language::{FactKind, TermKind};
use crate::text::Span;
use crate::text::words::count_words;
use crate::voice::{Count, Profile};

const LONGEST_FRAGMENT: usize = 3;

pub struct Signatures<'a> {
    alignment: &'a Alignment<'a>,
    profile: Option<&'a Profile>,
    /// The habits in which the later version is nearer to the profile.
    approached: OnceCell<Vec<Count>>,
}

impl<'a> Signatures<'a> {
    pub fn new(alignment: &'a Alignment<'a>, profile: Option<&'a Profile>) -> Signatures<'a> {
        Signatures { alignment, profile, approached: OnceCell::new() }
    }

    /// What one change flattens. A habit that the draft had more of than its writer may go.
    pub fn lost(&self, change: &[Vec<usize>; 2]) -> Vec<Difference> {
        let [before, after] = self.alignment.sides.each_ref().map(|side| side.document);
        let approached = || self.profile.map(|it| it.approached(before, after)).unwrap_or_default();
        let mut lost = flattened(self.alignment, change);
        lost.retain(|(_, habit, _)| !self.approached.get_or_init(approached).contains(habit));
        let difference =
            |(span, _, what)| Difference::on(BEFORE, Subject::Signature, span).saying(what);
        lost.into_iter().map(difference).collect()
    }
}

/// Each loss with its place, its habit and its message.
fn flattened(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Vec<(Span, Count, &'static str)> {
    let found_by = |find: fn(&Statement) -> Vec<Span>| {
        [BEFORE, AFTER]
            .map(|side| alignment.statements(change, side).flat_map(find).collect::<Vec<_>>())
    };
    let mut lost = Vec::new();
    let [old, new] = found_by(soft_pauses);
    if let Some(&span) = old.get(new.len()) {
        lost.push((span, Count::DoubleDots, "The soft pause “..” is gone."));
    }
    if change[AFTER].is_empty() {
        for it in alignment.statements(change, BEFORE).filter(|it| is_fragment(it)) {
            lost.push((it.sentence.span(), Count::Fragments, "A sentence fragment is gone."));
        }
        return lost;
    }
    let [old, new] = found_by(|it| start(it, true));
    let [old_capitals, new_capitals] = found_by(|it| start(it, false));
    if let Some(&span) = old.get(new.len()).filter(|_| new_capitals.len() > old_capitals.len()) {
        lost.push((span, Count::LowerCaseStarts, "A lower-case start got a capital."));
    }
    if let Some(span) = expanded_contraction(alignment, change) {
        lost.push((span, Count::Contractions, "A contraction was spelled out."));
    }
    lost
}

fn soft_pauses(statement: &Statement) -> Vec<Span> {
    let is_dot = |at: usize| statement.word(at) == ".";
    let is_pause = |&at: &usize| {
        is_dot(at) && is_dot(at + 1) && !is_dot(at + 2) && !is_dot(at.wrapping_sub(1))
    };
    (0..statement.tokens.len()).filter(is_pause).map(|at| statement.span(&(at..at + 2))).collect()
}

/// The first word, if it is in the given case.
fn start(statement: &Statement, in_lower_case: bool) -> Vec<Span> {
    let first = statement.tokens.first().filter(|it| it.kind == TermKind::Word);
    let is_name = statement
        .mentions
        .first()
        .is_some_and(|it| it.tokens.start == 0 && it.kind != FactKind::Number);
    let fits =
        first.is_some_and(|it| it.token.text.starts_with(char::is_lowercase) == in_lower_case);
    Vec::from_iter((fits && !is_name).then(|| statement.span(&(0..1))))
}

fn is_fragment(statement: &Statement) -> bool {
    (2..=LONGEST_FRAGMENT).contains(&count_words(statement.sentence.text()))
        && statement.sentence.text().ends_with('.')
}

fn expanded_contraction(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Option<Span> {
    let pairs = |side: usize, kind: TermKind| {
        alignment.statements(change, side).flat_map(move |statement| {
            let places =
                (1..statement.tokens.len()).filter(move |&at| statement.tokens[at].kind == kind);
            places.map(move |at| {
                // After a name or a noun, "'s" is more often a possessive.
                let is_verb = statement.word(at) == "'s" && statement.stems[at - 1].is_none();
                let second = if is_verb { "is" } else { statement.word(at) };
                ((statement.word(at - 1), second), statement, at)
            })
        })
    };
    let mut surplus = std::collections::HashMap::new();
    for (side, step) in [(AFTER, 1), (BEFORE, -1)] {
        pairs(side, TermKind::Word)
            .for_each(|(pair, ..)| *surplus.entry(pair).or_insert(0) += step);
    }
    let is_expanded = |pair: &(&str, &str)| surplus.get(pair).is_some_and(|&count| count > 0);
    // A writer who keeps some of them still has the habit.
    let is_none_left = pairs(AFTER, TermKind::Clitic).all(|it| it.0.1 == "'s");
    let (_, statement, at) =
        pairs(BEFORE, TermKind::Clitic).find(|it| is_none_left && is_expanded(&it.0))?;
    Some(statement.span(&(at..at + 1)))
}
