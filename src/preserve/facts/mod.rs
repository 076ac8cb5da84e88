//! Numbers, dates and names that were lost, changed or invented.

mod doubts;
mod inventory;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};

use self::doubts::{Doubts, may_be_respelled};
use self::inventory::Inventory;
use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Change, Difference, Subject};
use super::spelling::Surplus;
use super::statement::Statement;
use crate::language::{FactKind, Language, Mention, Strength};
use crate::text::Span;

/// A name is tried against this many of the other version for a new spelling.
const REACH: usize = 24;

pub fn compare<'a>(alignment: &'a Alignment<'a>, surplus: &'a Surplus<'a>) -> Vec<Difference> {
    let mut left: [Vec<Placed>; 2] = Default::default();
    for (index, change) in alignment.changes.iter().enumerate() {
        let mut here = [BEFORE, AFTER].map(|side| {
            let statements = alignment.statements(change, side);
            statements.flat_map(|it| Placed::all(it, index)).collect::<Vec<_>>()
        });
        // What is a name in one version may be a plain word in the other: "hubspot".
        for side in [BEFORE, AFTER] {
            let plain = PlainWords::of(alignment.statements(change, 1 - side));
            here[side].retain(|it| !it.is_name() || !plain.has(it));
        }
        cancel(&mut here);
        for (side, mut here) in here.into_iter().enumerate() {
            let other = LazyCell::new(|| Spacings::of(alignment.statements(change, 1 - side)));
            here.retain(|it| match it.is_name() {
                true => !other.has(it),
                false => it.mention.strength > Strength::Echo || !it.mention.measure.is_empty(),
            });
            left[side].extend(here);
        }
    }
    // What is left may have moved to another sentence.
    cancel(&mut left);
    let mut found = respellings(&mut left);
    let doubts = Doubts::new(alignment, surplus, left.clone());
    found.extend(substitutions(&mut left, &doubts));
    for side in [BEFORE, AFTER] {
        let other = LazyCell::new(|| Inventory::of(alignment, 1 - side));
        let missing =
            left[side].iter().filter(|it| it.mention.is_reported() && !other.is_repeated_by(it));
        found.extend(missing.map(|fact| {
            Difference::on(side, fact.mention.kind.into(), fact.span())
                .certain_if(doubts.is_surely_missing(side, fact))
        }));
    }
    found
}

/// The facts of the later version that the earlier one has nowhere.
pub fn inventions(alignment: &Alignment) -> Vec<Difference> {
    let known = Inventory::of(alignment, BEFORE);
    let facts = alignment.sides[AFTER].changed().flat_map(|it| Placed::all(it, 0));
    let invented = |it: Placed| {
        Difference::on(AFTER, it.mention.kind.into(), it.span())
            .certain_if(it.mention.strength == Strength::Firm)
    };
    facts.filter(|it| it.mention.is_reported() && !known.has(it.mention)).map(invented).collect()
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    statement: &'a Statement<'a>,
    mention: &'a Mention,
    /// The index of its change.
    change: usize,
}

impl<'a> Placed<'a> {
    fn all(statement: &'a Statement<'a>, change: usize) -> impl Iterator<Item = Placed<'a>> {
        statement.mentions.iter().map(move |mention| Placed { statement, mention, change })
    }

    fn span(&self) -> Span {
        self.statement.span(&self.mention.tokens)
    }

    fn is_name(&self) -> bool {
        self.mention.kind == FactKind::Name
    }

    fn word(&self) -> &'a str {
        self.statement.word(self.mention.tokens.start)
    }

    /// The thing that a bare number counts.
    fn counted(&self) -> Option<u64> {
        let next = self.statement.stems.get(self.mention.tokens.end).copied().flatten();
        next.filter(|_| self.mention.measure.is_empty())
    }

    /// Whether it has the word before or after it, or its bare number, in common with `other`.
    fn stands_like(&self, other: &Placed) -> bool {
        let [own, others] = [self, other].map(|it| {
            let tokens = &it.mention.tokens;
            [tokens.start.wrapping_sub(1), tokens.end].map(|at| it.statement.word(at))
        });
        own[0] == others[0]
            || own[1] == others[1] && !self.statement.ends_clause(self.mention.tokens.end)
            || !self.mention.parts.is_empty() && self.mention.parts == other.mention.parts
    }
}

/// The words of some sentences that were not taken for names.
#[derive(Default)]
struct PlainWords<'a> {
    words: HashSet<&'a str>,
    stems: HashSet<u64>,
}

impl<'a> PlainWords<'a> {
    fn of(statements: impl Iterator<Item = &'a Statement<'a>>) -> PlainWords<'a> {
        let mut plain = PlainWords::default();
        for statement in statements {
            for at in 0..statement.tokens.len() {
                if statement.mention_at(at).is_none_or(|it| it.kind != FactKind::Name) {
                    plain.words.insert(statement.word(at));
                    plain.stems.extend(statement.stems[at]);
                }
            }
        }
        plain
    }

    /// Whether the name is one of them in some inflection or, in German, the start or end of one.
    fn has(&self, name: &Placed) -> bool {
        let (word, stem) = (name.word(), name.statement.stems[name.mention.tokens.start]);
        let is_in_compound = || {
            name.statement.language == Language::German
                && word.len() >= 4
                && self.words.len() <= 20 * REACH
                && self.words.iter().any(|it| it.starts_with(word) || it.ends_with(word))
        };
        word != "us" && name.mention.keys.iter().any(|key| self.words.contains(key.as_str()))
            || stem.is_some_and(|it| self.stems.contains(&it))
            || is_in_compound()
    }
}

/// The words of some sentences, alone and run together with the one or two after them.
struct Spacings<'a> {
    alone: HashSet<&'a str>,
    joined: HashSet<String>,
}

impl<'a> Spacings<'a> {
    fn of(statements: impl Iterator<Item = &'a Statement<'a>>) -> Spacings<'a> {
        let words: Vec<&str> = statements.flat_map(Statement::words).collect();
        Spacings {
            alone: words.iter().copied().collect(),
            joined: words.windows(2).chain(words.windows(3)).map(<[&str]>::concat).collect(),
        }
    }

    /// Whether the name is there with a space or hyphen more or less: "Wal-Mart" for "Walmart".
    fn has(&self, name: &Placed) -> bool {
        let at = name.mention.tokens.start;
        let near: Vec<&str> =
            (at.saturating_sub(2)..at + 3).map(|it| name.statement.word(it)).collect();
        let own = at.min(2);
        let is_run_together = |length: usize| {
            let runs = near.windows(length).take(own + 1).skip((own + 1).saturating_sub(length));
            runs.filter(|run| !run.contains(&"")).any(|run| self.alone.contains(&*run.concat()))
        };
        self.joined.contains(name.word()) || is_run_together(2) || is_run_together(3)
    }
}

/// Takes out each pair of mentions that say the same, the surest first.
fn cancel(sides: &mut [Vec<Placed>; 2]) {
    use Strength::{Echo, Firm, Soft};
    let mut is_paired = sides.each_ref().map(|side| vec![false; side.len()]);
    for (weakest, readings) in [(Firm, 1), (Soft, usize::MAX), (Echo, usize::MAX)] {
        let open = |side: usize, is_paired: &[Vec<bool>; 2]| -> Vec<(usize, &Mention)> {
            let all = sides[side].iter().map(|it| it.mention).enumerate();
            all.filter(|(index, it)| !is_paired[side][*index] && it.strength >= weakest).collect()
        };
        let mut waiting: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, mention) in open(AFTER, &is_paired) {
            for key in mention.keys.iter().take(readings) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut earlier = open(BEFORE, &is_paired);
        earlier.sort_by_key(|(_, it)| std::cmp::Reverse(it.strength));
        for (index, mention) in earlier {
            let twin = mention.keys.iter().take(readings).find_map(|key| {
                let queue = waiting.get_mut(key.as_str())?;
                std::iter::from_fn(|| queue.pop_front()).find(|&it| !is_paired[AFTER][it])
            });
            if let Some(twin) = twin {
                (is_paired[BEFORE][index], is_paired[AFTER][twin]) = (true, true);
            }
        }
    }
    drop_paired(sides, is_paired);
}

fn drop_paired(sides: &mut [Vec<Placed>; 2], is_paired: [Vec<bool>; 2]) {
    for (side, is_paired) in sides.iter_mut().zip(is_paired) {
        let mut is_paired = is_paired.into_iter();
        side.retain(|_| is_paired.next() == Some(false));
    }
}

/// Takes out the names that stand in the other version with a letter or two changed.
fn respellings(left: &mut [Vec<Placed>; 2]) -> Vec<Difference> {
    let mut is_paired = left.each_ref().map(|side| vec![false; side.len()]);
    let mut found = Vec::new();
    for (index, old) in left[BEFORE].iter().enumerate().filter(|it| it.1.is_name()) {
        let first = left[AFTER].partition_point(|it| it.change < old.change);
        let mut near = left[AFTER].iter().enumerate().skip(first).take(REACH);
        let Some((twin, new)) = near.find(|&(twin, new)| {
            !is_paired[AFTER][twin] && new.is_name() && may_be_respelled(old, new.word())
        }) else {
            continue;
        };
        (is_paired[BEFORE][index], is_paired[AFTER][twin]) = (true, true);
        let stem = |it: &Placed| it.statement.stems[it.mention.tokens.start];
        let is_inflected = old.statement.language == Language::German && stem(old) == stem(new);
        if !is_inflected {
            let difference =
                Difference::new(Subject::Name, Change::Changed, old.span(), new.span());
            found.push(difference.certain_if(false));
        }
    }
    drop_paired(left, is_paired);
    found
}

/// Takes out the facts in whose place another of their kind stands.
fn substitutions(left: &mut [Vec<Placed>; 2], doubts: &Doubts) -> Vec<Difference> {
    let mut found = Vec::new();
    // First those in the same spot, then any of one measure.
    for is_by_place in [true, false] {
        let fits = |old: &Placed, new: &Placed| {
            let is_alike = old.mention.measure == new.mention.measure;
            let weaker = old.mention.strength.min(new.mention.strength);
            old.mention.kind == new.mention.kind
                && match is_by_place {
                    true => old.stands_like(new) && (is_alike || weaker == Strength::Firm),
                    false => is_alike && (!old.is_name() || weaker == Strength::Firm),
                }
        };
        let mut is_paired = left.each_ref().map(|side| vec![false; side.len()]);
        let mut first = 0;
        for (index, old) in left[BEFORE].iter().enumerate() {
            let is_behind = |at: usize| is_paired[AFTER][at] || left[AFTER][at].change < old.change;
            first =
                (first..left[AFTER].len()).find(|&at| !is_behind(at)).unwrap_or(left[AFTER].len());
            let near = left[AFTER].iter().enumerate().skip(first).take(REACH);
            let mut open =
                near.filter(|&(at, it)| it.change == old.change && !is_paired[AFTER][at]);
            let Some((twin, new)) = open.find(|(_, new)| fits(old, new)) else { continue };
            (is_paired[BEFORE][index], is_paired[AFTER][twin]) = (true, true);
            let strength = old.mention.strength.max(new.mention.strength);
            // Two words that only might be names are two ordinary words.
            if strength > if old.is_name() { Strength::Soft } else { Strength::Echo } {
                let subject = old.mention.kind.into();
                let difference = Difference::new(subject, Change::Changed, old.span(), new.span());
                found.push(difference.certain_if(doubts.is_surely_replaced(old, new)));
            }
        }
        drop_paired(left, is_paired);
    }
    found
}
