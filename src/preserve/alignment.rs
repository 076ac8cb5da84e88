//! Works out which sentences of the two versions belong together, wherever they have moved.

use std::collections::{HashMap, VecDeque};

use super::literals::literal_words;
use super::statement::Statement;
use crate::document::{Block, BlockKind, Document, MAX_BLOCKS, Sentence};
use crate::language::{Language, LanguageVotes, sentences};
use crate::text::{Span, SpanSet};

/// Indexes every pair of things that the two versions each have one of.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

pub struct Alignment<'a> {
    pub sides: [Side<'a>; 2],
    /// Changed sentences that became each other, by their indices in each version. One side is
    /// empty for a sentence that was cut or added.
    pub changes: Vec<[Vec<usize>; 2]>,
}

pub struct Side<'a> {
    pub document: &'a Document,
    /// For sentences whose words do not show their language.
    language: Language,
    pub units: Vec<Unit<'a>>,
}

pub struct Unit<'a> {
    pub sentence: Sentence<'a>,
    /// Only changed sentences are read in full.
    pub statement: Option<Box<Statement<'a>>>,
    /// The most similar sentence of the other version.
    pub partner: Option<usize>,
    /// Equal for sentences that belong together.
    group: usize,
}

/// Of the sentences that share a word, only this many near ones are considered.
const NEIGHBOURS: usize = 12;
/// Bounds the memory for one version's changed sentences, in tokens. It holds 10 MB of usual prose.
const BUDGET: usize = 3_500_000;
/// In bytes. A sentence is read in one piece, before the budget can stop it.
const LONGEST_SENTENCE: usize = 2_000_000;

impl<'a> Alignment<'a> {
    /// There is none if there is too much to compare.
    pub fn new(documents: [&'a Document; 2]) -> Option<Alignment<'a>> {
        if documents.iter().any(|it| it.blocks.len() > MAX_BLOCKS) {
            return None;
        }
        let is_german = documents.iter().any(|it| it.language == Language::German);
        let language = if is_german { Language::German } else { Language::English };
        let mut sides = documents.map(|document| Side::new(document, language));
        if sides
            .iter()
            .flat_map(|it| &it.units)
            .any(|it| it.sentence.local.len() > LONGEST_SENTENCE)
        {
            return None;
        }
        pair_equal(&mut sides);
        for side in &mut sides {
            let mut budget = BUDGET;
            let afford = |(index, statement): (usize, Statement<'a>)| {
                budget = budget
                    .checked_sub(statement.tokens.len() + 4 * statement.mentions.len() + 8)?;
                Some((index, Box::new(statement)))
            };
            let read: Vec<_> =
                side.read(|unit| unit.partner.is_none()).map(afford).collect::<Option<_>>()?;
            for (index, statement) in read {
                side.units[index].statement = Some(statement);
            }
        }
        for from in [BEFORE, AFTER] {
            pair_similar(&mut sides, from);
        }
        for from in [BEFORE, AFTER] {
            pair_by_place(&mut sides, from);
        }
        let changes = group(&mut sides);
        Some(Alignment { sides, changes })
    }

    pub fn statements<'s>(
        &'s self,
        change: &'s [Vec<usize>; 2],
        side: usize,
    ) -> impl Iterator<Item = &'s Statement<'a>> + Clone {
        change[side].iter().filter_map(move |&it| self.sides[side].units[it].statement.as_deref())
    }

    /// The group of the sentence in or after which `span` ends.
    pub fn group_at(&self, side: usize, span: Span) -> Option<usize> {
        self.sides[side].unit_at(span).map(|index| self.sides[side].units[index].group)
    }

    /// The place in the other version that answers to `span`.
    pub fn counterpart(&self, side: usize, span: Span) -> Span {
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        let Some(index) = own.unit_at(span) else {
            let is_frontmatter = span.start < own.document.body_start;
            let fence = other.document.frontmatter.as_ref().filter(|_| is_frontmatter);
            return fence.map_or(Span::at(other.document.body_start), |it| it.fences.opening);
        };
        let unit = &own.units[index];
        if let Some(partner) = unit.partner.map(|it| &other.units[it])
            && unit.sentence.span().touches(span)
        {
            let both = unit.statement.as_deref().zip(partner.statement.as_deref());
            return both
                .and_then(|(own, other)| narrowed(own, span, other))
                .unwrap_or(partner.sentence.span());
        }
        let earlier = own.units[..=index].iter().rev().take(200).find_map(|it| it.partner);
        Span::at(
            earlier.map_or(other.document.body_start, |it| other.units[it].sentence.span().end),
        )
    }
}

/// The words of `other` between those that stand around `span` in `own`.
fn narrowed(own: &Statement, span: Span, other: &Statement) -> Option<Span> {
    const MOST_TOKENS: usize = 200;
    if own.tokens.len().max(other.tokens.len()) > MOST_TOKENS {
        return None;
    }
    let at =
        own.tokens.partition_point(|it| it.token.span.end <= own.sentence.block.local(span).start);
    let [old, new] =
        [own, other].map(|it| it.tokens.iter().map(|it| &*it.word).collect::<Vec<_>>());
    let steps = crate::text::diff::steps(&old, &new);
    let range = steps.iter().find(|step| step.old_range().contains(&at))?.new_range();
    // Where nothing is left, the words on both sides of the gap are marked.
    let margin = usize::from(range.is_empty());
    let range = range.start.saturating_sub(margin)..(range.end + margin).min(new.len());
    (!range.is_empty()).then(|| other.span(&range))
}

impl<'a> Side<'a> {
    fn new(document: &'a Document, language: Language) -> Side<'a> {
        let units = document.blocks.iter().flat_map(|block| {
            sentences(&block.text).into_iter().map(move |local| Unit {
                sentence: Sentence { block, local },
                statement: None,
                partner: None,
                group: 0,
            })
        });
        Side { document, language, units: units.collect() }
    }

    /// Reads the chosen sentences, one at a time.
    pub fn read(
        &self,
        chosen: impl Fn(&Unit) -> bool,
    ) -> impl Iterator<Item = (usize, Statement<'a>)> {
        let mut known: Option<(&Block, SpanSet)> = None;
        let units = self.units.iter().enumerate().filter(move |(_, unit)| chosen(unit));
        units.map(move |(index, &Unit { sentence, .. })| {
            let block = sentence.block;
            known.take_if(|(last, _)| !std::ptr::eq(*last, block));
            let (_, literals) = known.get_or_insert_with(|| (block, literal_words(block)));
            let language = LanguageVotes::of(sentence.text()).winner().or(block.votes.winner());
            (index, Statement::read(sentence, literals, language.unwrap_or(self.language)))
        })
    }

    pub fn changed(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.units.iter().filter_map(|unit| unit.statement.as_deref())
    }

    fn unit_at(&self, span: Span) -> Option<usize> {
        self.units.partition_point(|unit| unit.sentence.span().start < span.end).checked_sub(1)
    }
}

impl<'a> Unit<'a> {
    fn is_heading(&self) -> bool {
        matches!(self.sentence.block.kind, BlockKind::Heading(_))
    }

    /// "No." says nothing but with the question before it.
    fn answers(&self, previous: &Unit) -> bool {
        previous.statement.is_some()
            && previous.sentence.text().ends_with('?')
            && !self.sentence.text().contains(' ')
    }

    fn identity(&self) -> (&'a str, bool) {
        (self.sentence.text(), self.is_heading())
    }

    /// A heading only ever becomes a heading.
    fn stems(&self) -> Vec<(u64, bool)> {
        let stems = self.statement.iter().flat_map(|it| it.stems.iter().flatten());
        let mut stems: Vec<_> = stems.map(|&stem| (stem, self.is_heading())).collect();
        stems.sort_unstable();
        stems.dedup();
        stems
    }
}

fn pair_equal([before, after]: &mut [Side; 2]) {
    let (old, new) = (&mut before.units, &mut after.units);
    let same = |(a, b): &(&Unit, &Unit)| a.identity() == b.identity();
    let head = old.iter().zip(new.iter()).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let mut pairs: Vec<_> = (0..head).map(|index| (index, index)).collect();
    pairs.extend((1..=tail).map(|back| (old.len() - back, new.len() - back)));
    let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (index, unit) in new.iter().enumerate().take(new.len() - tail).skip(head) {
        waiting.entry(unit.identity()).or_default().push_back(index);
    }
    for (index, unit) in old.iter().enumerate().take(old.len() - tail).skip(head) {
        let twin = waiting.get_mut(&unit.identity()).and_then(VecDeque::pop_front);
        pairs.extend(twin.map(|twin| (index, twin)));
    }
    for (first, second) in pairs {
        (old[first].partner, new[second].partner) = (Some(second), Some(first));
    }
}

/// Gives each changed sentence the changed sentence that shares most of its words.
fn pair_similar(sides: &mut [Side; 2], from: usize) {
    let mut holders: HashMap<_, Vec<usize>> = HashMap::new();
    let mut sizes = Vec::new();
    for (index, unit) in sides[1 - from].units.iter().enumerate() {
        let stems = unit.stems();
        sizes.push(stems.len());
        stems.into_iter().for_each(|stem| holders.entry(stem).or_default().push(index));
    }
    let mut expected = 0;
    for unit in &mut sides[from].units {
        let stems = unit.stems();
        let mut shared = Vec::new();
        for list in stems.iter().filter_map(|stem| holders.get(stem)) {
            let first = list.partition_point(|&it| it < expected).saturating_sub(NEIGHBOURS / 2);
            shared.extend(list[first..].iter().copied().take(NEIGHBOURS));
        }
        shared.sort_unstable();
        let candidates = shared.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
        // One word in common is chance, unless the sentence stands in the same place.
        let best = candidates
            .filter(|&(index, count)| {
                index.abs_diff(expected) <= 2 || count * 2 >= stems.len().min(sizes[index]).max(3)
            })
            .min_by_key(|&(index, count)| (usize::MAX - count, index.abs_diff(expected)));
        unit.partner = unit.partner.or(best.map(|(index, _)| index));
        expected = unit.partner.map_or(expected, |partner| partner + 1);
    }
}

/// A sentence that kept none of its words became the changed one that stands in its place.
fn pair_by_place([before, after]: &mut [Side; 2], from: usize) {
    let (own, other) = if from == BEFORE { (before, after) } else { (after, before) };
    let mut expected = 0;
    for (index, unit) in own.units.iter_mut().enumerate() {
        if unit.partner.is_none()
            && let Some(next) = other.units.get_mut(expected)
            && next.partner.is_none_or(|partner| partner == index)
            && next.is_heading() == unit.is_heading()
        {
            (unit.partner, next.partner) = (Some(expected), Some(index));
        }
        expected = unit.partner.map_or(expected, |partner| partner + 1);
    }
}

/// Joins sentences with their partners, so that a split or a merger is one change.
fn group(sides: &mut [Side; 2]) -> Vec<[Vec<usize>; 2]> {
    let offsets = [0, sides[BEFORE].units.len()];
    let mut parents: Vec<usize> = (0..offsets[AFTER] + sides[AFTER].units.len()).collect();
    let root = |parents: &mut Vec<usize>, mut node: usize| {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    };
    for side in [BEFORE, AFTER] {
        for (index, unit) in sides[side].units.iter().enumerate() {
            if let Some(partner) = unit.partner {
                let own = root(&mut parents, offsets[side] + index);
                parents[own] = root(&mut parents, offsets[1 - side] + partner);
            } else if index > 0 && unit.answers(&sides[side].units[index - 1]) {
                let own = root(&mut parents, offsets[side] + index);
                parents[own] = root(&mut parents, offsets[side] + index - 1);
            }
        }
    }
    let (mut changes, mut places) = (Vec::<[Vec<usize>; 2]>::new(), HashMap::new());
    for side in [BEFORE, AFTER] {
        for (index, unit) in sides[side].units.iter_mut().enumerate() {
            unit.group = root(&mut parents, offsets[side] + index);
            if unit.statement.is_some() {
                let place = *places.entry(unit.group).or_insert(changes.len());
                changes.resize_with(changes.len().max(place + 1), Default::default);
                changes[place][side].push(index);
            }
        }
    }
    changes
}
