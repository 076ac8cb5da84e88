//! Two names, or two other words, that have traded places.

use std::collections::HashMap;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use crate::language::lexicon::grammar::{ARTICLES, LIST_CONJUNCTIONS};
use crate::language::lexicon::preserve::LIGHT;
use crate::language::{FactKind, TermKind};
use crate::text::{Span, excerpt};

/// A whole name, or a word of substance.
struct Item {
    key: u64,
    class: Class,
    span: Span,
    /// What stands before and after it in its clause.
    neighbours: [Option<u64>; 2],
    /// Equal for the members of one enumeration, whose order says nothing.
    list: usize,
}

/// Only words of one class can take each other's place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Name,
    Capitalized,
    Plain,
}

pub fn compare(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Option<Difference> {
    let [old, new] = [BEFORE, AFTER].map(|side| items(alignment.statements(change, side)));
    let [unique_old, unique_new] = [&old, &new].map(|items| {
        let mut unique: HashMap<u64, Option<&Item>> = HashMap::new();
        for item in items {
            unique.entry(item.key).and_modify(|it| *it = None).or_insert(Some(item));
        }
        unique
    });
    let versions = |item: &Item| (*unique_old.get(&item.key)?).zip(*unique_new.get(&item.key)?);
    let moved: Vec<(&Item, &Item)> = old
        .iter()
        .filter_map(versions)
        .filter(|(was, is)| was.neighbours != is.neighbours)
        .collect();
    let mut vacated: HashMap<(usize, u64), (&Item, &Item)> = HashMap::new();
    for &(was, is) in &moved {
        for side in 0..2 {
            vacated.extend(was.neighbours[side].map(|it| ((side, it), (was, is))));
        }
    }
    for &(was, is) in &moved {
        for side in 0..2 {
            let Some(&(other_was, other_is)) =
                is.neighbours[side].and_then(|it| vacated.get(&(side, it)))
            else {
                continue;
            };
            if has_traded([was, is], [other_was, other_is]) {
                let text = &alignment.sides[AFTER].document.text;
                let [one, other] = [is, other_is].map(|it| excerpt(&text[it.span], 60));
                let difference =
                    Difference::new(Subject::Owner, Change::Shifted, was.span, is.span);
                return Some(
                    difference.saying(&format!("“{one}” and “{other}” have traded places.")),
                );
            }
        }
    }
    None
}

fn has_traded([was, is]: [&Item; 2], [other_was, other_is]: [&Item; 2]) -> bool {
    let took = |now: &Item, from: &Item, own: &Item, side: usize| {
        now.neighbours[side].is_some()
            && now.neighbours[side] == from.neighbours[side]
            && now.neighbours[side] != own.neighbours[side]
    };
    let one_way = [0, 1].map(|side| took(is, other_was, was, side));
    let other_way = [0, 1].map(|side| took(other_is, was, other_was, side));
    let is_mutual = match was.class {
        Class::Name => one_way.contains(&true) && other_way.contains(&true),
        _ => (0..2).any(|side| one_way[side] && other_way[side]),
    };
    is_mutual
        && was.key != other_was.key
        && was.class == other_was.class
        && (was.list != other_was.list || is.list != other_is.list)
}

fn items<'a>(statements: impl Iterator<Item = &'a Statement<'a>>) -> Vec<Item> {
    let (mut found, mut list) = (Vec::new(), 0);
    for statement in statements {
        let (mut at, mut is_linked, mut is_open) = (0, false, false);
        while at < statement.tokens.len() {
            let Some((key, class, tokens)) = item_at(statement, at) else {
                let word = statement.word(at);
                let is_link = matches!(word, "," | "&") || LIST_CONJUNCTIONS.contains(word);
                is_linked |= is_link;
                is_open &= is_link || ARTICLES.contains(word);
                at += 1;
                continue;
            };
            list += usize::from(!(is_linked && is_open));
            let before = (0..tokens.start).rev().find(|&it| !ARTICLES.contains(statement.word(it)));
            let neighbours = [before, Some(tokens.end)].map(|it| neighbour(statement, it?));
            found.push(Item { key, class, span: statement.span(&tokens), neighbours, list });
            (at, is_linked, is_open) = (tokens.end, false, true);
        }
    }
    found
}

fn item_at(statement: &Statement, start: usize) -> Option<(u64, Class, Range<usize>)> {
    let name_at = |at: usize| statement.mention_at(at).filter(|it| it.kind == FactKind::Name);
    let token = &statement.tokens[start];
    let is_capitalized = |at: usize| statement.tokens.is_capitalized(at);
    if name_at(start).is_some() && is_capitalized(start) {
        let words = (start..).map_while(name_at).take_while(|it| is_capitalized(it.tokens.start));
        let keys: Vec<&str> = words.map(|it| it.keys[0].as_str()).collect();
        return Some((xxh3_64(keys.join(" ").as_bytes()), Class::Name, start..start + keys.len()));
    }
    let class = if is_capitalized(start) { Class::Capitalized } else { Class::Plain };
    let stem = statement.stems[start]
        .filter(|_| token.kind == TermKind::Word && !token.token.is(LIGHT))?;
    Some((stem, class, start..start + 1))
}

fn neighbour(statement: &Statement, at: usize) -> Option<u64> {
    if statement.ends_clause(at) || statement.tokens[at].kind == TermKind::Symbol {
        return None;
    }
    statement.stems[at].or(Some(xxh3_64(statement.word(at).as_bytes())))
}
