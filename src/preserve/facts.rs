//! Numbers, dates and names that were lost, changed or invented.

use std::collections::{HashMap, HashSet, VecDeque};

use super::alignment::{AFTER, Alignment, BEFORE};
use super::mention::{Mention, Strength};
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use crate::text::Span;

pub fn compare(alignment: &Alignment) -> Vec<Difference> {
    let mut left: [Vec<Placed>; 2] = Default::default();
    for (index, change) in alignment.changes.iter().enumerate() {
        let mut here = [BEFORE, AFTER].map(|side| {
            let statements = alignment.statements(change, side);
            statements.flat_map(|it| Placed::all(it, index)).collect::<Vec<_>>()
        });
        // What is a name in one version may be a plain word in the other: "hubspot".
        for side in [BEFORE, AFTER] {
            let plain = plain_words(alignment.statements(change, 1 - side));
            here[side].retain(|it| !it.is_name() || !plain.contains(it.mention.keys[0].as_str()));
        }
        cancel(&mut here);
        for (all, mut here) in left.iter_mut().zip(here) {
            here.retain(|it| {
                it.mention.strength > Strength::Echo || !it.mention.measure.is_empty()
            });
            all.extend(here);
        }
    }
    // What is left may have moved to another sentence.
    cancel(&mut left);
    let mut found = substitutions(&mut left);
    for side in [BEFORE, AFTER] {
        left[side].retain(|it| it.mention.strength == Strength::Firm);
        if left[side].is_empty() {
            continue;
        }
        let other = Inventory::of(alignment, 1 - side);
        for fact in left[side].iter().filter(|it| !other.is_repeated_by(it)) {
            found.push(Difference::on(side, fact.mention.subject, fact.span()));
        }
    }
    found
}

/// The firm facts of the later version that the earlier one has nowhere.
pub fn inventions(alignment: &Alignment) -> Vec<Difference> {
    let known = Inventory::of(alignment, BEFORE);
    let facts = alignment.sides[AFTER].changed().flat_map(|it| Placed::all(it, 0));
    facts
        .filter(|it| it.mention.strength == Strength::Firm && !known.has(it.mention))
        .map(|it| Difference::on(AFTER, it.mention.subject, it.span()))
        .collect()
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
        self.mention.subject == Subject::Name
    }

    /// The thing that a bare number counts.
    fn counted(&self) -> Option<u64> {
        let next = self.statement.stems.get(self.mention.tokens.end).copied().flatten();
        next.filter(|_| self.mention.measure.is_empty())
    }
}

fn plain_words<'a>(
    statements: impl Iterator<Item = &'a Statement<'a>> + Clone,
) -> HashSet<&'a str> {
    let mentions = statements.clone().flat_map(|it| &it.mentions);
    let names: HashSet<&str> =
        mentions.filter(|it| it.subject == Subject::Name).map(|it| it.keys[0].as_str()).collect();
    statements.flat_map(Statement::words).filter(|word| !names.contains(word)).collect()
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

/// Takes out the facts in whose place another of their kind stands.
fn substitutions(left: &mut [Vec<Placed>; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    for is_exact in [true, false] {
        let slot = |it: &Placed| {
            let Mention { subject, measure, strength, .. } = *it.mention;
            let is_open = is_exact || strength == Strength::Firm;
            is_open.then_some((it.change, subject, if is_exact { measure } else { "" }))
        };
        let mut is_paired = left.each_ref().map(|side| vec![false; side.len()]);
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, new) in left[AFTER].iter().enumerate() {
            waiting.entry(slot(new)).or_default().push_back(index);
        }
        waiting.remove(&None);
        for (index, old) in left[BEFORE].iter().enumerate() {
            let Some(twin) = waiting.get_mut(&slot(old)).and_then(VecDeque::pop_front) else {
                continue;
            };
            let new = &left[AFTER][twin];
            (is_paired[BEFORE][index], is_paired[AFTER][twin]) = (true, true);
            let strength = old.mention.strength.max(new.mention.strength);
            // Two words that only might be names are two ordinary words, unless one is a slip.
            let is_slip = || {
                old.mention.keys[0].len() < 40
                    && strsim::jaro(&old.mention.keys[0], &new.mention.keys[0]) > 0.85
            };
            if strength == Strength::Firm
                || strength == Strength::Soft && (!old.is_name() || is_slip())
            {
                found.push(Difference::new(
                    old.mention.subject,
                    Change::Changed,
                    old.span(),
                    new.span(),
                ));
            }
        }
        drop_paired(left, is_paired);
    }
    found
}

/// Everything that one version says.
#[derive(Default)]
struct Inventory {
    words: HashSet<String>,
    /// The first few mentions of each key.
    mentions: HashMap<String, Vec<Context>>,
}

/// What a figure counts, and the stems of its clause.
type Context = (Option<u64>, Vec<u64>);

const MENTIONS_KEPT: usize = 16;

impl Inventory {
    fn of(alignment: &Alignment, side: usize) -> Inventory {
        let mut inventory = Inventory::default();
        let side = &alignment.sides[side];
        side.changed().for_each(|statement| inventory.add(statement));
        side.read(|unit| unit.statement.is_none()).for_each(|(_, it)| inventory.add(&it));
        inventory
    }

    fn add(&mut self, statement: &Statement) {
        for word in statement.words() {
            if !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
        for fact in Placed::all(statement, 0).filter(|it| it.mention.strength > Strength::Echo) {
            for key in &fact.mention.keys {
                let known = self.mentions.entry(key.clone()).or_default();
                if known.len() < MENTIONS_KEPT {
                    known.push((fact.counted(), statement.clause(&fact.mention.tokens)));
                }
            }
        }
    }

    fn has(&self, mention: &Mention) -> bool {
        mention.keys.iter().any(|key| {
            self.mentions.contains_key(key)
                || mention.subject == Subject::Name && self.words.contains(key)
        })
    }

    /// Whether `fact` only says again what this version says elsewhere. The same figure about
    /// something else is another fact.
    fn is_repeated_by(&self, fact: &Placed) -> bool {
        const POINTERS: &[&str] =
            &["the", "that", "those", "these", "this", "die", "diese", "diesen"];
        if fact.is_name() {
            return self.has(fact.mention);
        }
        let points_back =
            POINTERS.contains(&fact.statement.word(fact.mention.tokens.start.wrapping_sub(1)));
        let clause = fact.statement.clause(&fact.mention.tokens);
        let mut others =
            fact.mention.keys.iter().filter_map(|key| self.mentions.get(key)).flatten();
        others.any(|(counted, stems)| {
            points_back
                || counted.is_some() && *counted == fact.counted()
                || clause.iter().filter(|stem| stems.contains(stem)).count() * 3 >= clause.len() * 2
        })
    }
}
