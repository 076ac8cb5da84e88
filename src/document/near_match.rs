//! Finds the passage that a writer meant as a quote, although its words have drifted.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::text::diff::{self, DiffOp};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::language::normalized;
use crate::text::words::words;
use crate::text::{Memo, Span, SpanSet};

/// Steps that all searches in one document may take together. Past it a quote counts as missing.
const BUDGET: usize = 100_000_000;
/// How many of the likeliest places are aligned word by word.
const CANDIDATES: usize = 4;

/// Searches in successive versions of a text, each at the cost of the blocks that changed.
#[derive(Default)]
pub struct Searches {
    /// For a block, how many words it shares with each excerpt.
    shared: Memo<Arc<[usize]>>,
    /// For an excerpt and the text around a likely block, the score and place of the closest words.
    aligned: Memo<Option<(isize, Span)>>,
}

impl Searches {
    /// For each excerpt, the words of `text` that come closest. `blocks` has each block's id and span.
    pub fn closest(
        &mut self,
        text: &str,
        blocks: &[(u128, Span)],
        taken: &SpanSet,
        excerpts: &[&str],
        is_quoted: impl Fn(Span) -> bool,
    ) -> Vec<Option<Span>> {
        let keys: Vec<Vec<u64>> =
            excerpts.iter().map(|it| words(it).map(|word| key(&it[word])).collect()).collect();
        let pass = |keys: &Vec<u64>| text.len() / 20 + blocks.len() * keys.len() / 4;
        let mut budget = BUDGET;
        let is_affordable = |keys: &&Vec<u64>| {
            budget
                .checked_sub(pass(keys) + 2 * keys.len() * keys.len())
                .map(|left| budget = left)
                .is_some()
        };
        let keys = &keys[..keys.iter().take_while(is_affordable).count()];
        let taken_in = |span: Span| {
            taken
                .overlapping(span)
                .map(move |it| Span::new(it.start.saturating_sub(span.start), it.end - span.start))
        };
        let index = |span: Span| WordIndex::new(&text[span], &taken_in(span).collect());
        let all = hash(&keys);
        let blocks = if keys.is_empty() { &[] } else { blocks };
        let shared: Vec<Arc<[usize]>> = blocks
            .iter()
            .map(|&(id, span)| {
                let taken = taken_in(span).fold(0, |sum, it| sum ^ hash(&it));
                self.shared
                    .get(id ^ all ^ taken, || {
                        let index = index(span);
                        keys.iter().map(|it| index.candidates(&index.ids_of(it))[0].0).collect()
                    })
                    .clone()
            })
            .collect();
        let mut found = vec![None; excerpts.len()];
        for (at, keys) in keys.iter().enumerate() {
            let mut likely: Vec<usize> =
                (0..blocks.len()).filter(|&block| shared[block][at] > 0).collect();
            likely.sort_by_key(|&block| std::cmp::Reverse(shared[block][at]));
            let alignments = likely
                .into_iter()
                .take(if keys.len() > 200 { 1 } else { CANDIDATES })
                .filter_map(|block| {
                    // A quote may run on into the blocks beside it.
                    let near = blocks[block].1.widened(2 * excerpts[at].len(), text);
                    let first = blocks.partition_point(|it| it.1.end < near.start);
                    let last = blocks.partition_point(|it| it.1.start <= near.end) - 1;
                    let span = Span::new(blocks[first].1.start, blocks[last].1.end);
                    let id = hash(&(
                        keys,
                        &blocks[first..=last].iter().map(|it| it.0).collect::<Vec<_>>(),
                        taken_in(span).collect::<Vec<_>>(),
                    ));
                    let closest = self.aligned.get(id, || {
                        index(span).closest(keys, |it| is_quoted(it.shifted(span.start)))
                    });
                    closest.map(|(score, words)| (-score, words.shifted(span.start)))
                });
            found[at] = alignments.min().map(|(_, span)| span);
        }
        self.shared.forget_unused();
        self.aligned.forget_unused();
        found
    }
}

fn hash(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// The words of a text, without regard to case, apostrophe or Unicode form.
struct WordIndex {
    spans: Vec<Span>,
    ids: Vec<u32>,
    id_of: HashMap<u64, u32>,
}

impl WordIndex {
    /// Words inside `taken` belong to another quote and match nothing.
    fn new(text: &str, taken: &SpanSet) -> WordIndex {
        let spans: Vec<Span> = words(text).collect();
        let mut id_of = HashMap::new();
        let mut id = |span: Span| {
            let next = id_of.len() as u32 + 1;
            if taken.overlaps(span) { 0 } else { *id_of.entry(key(&text[span])).or_insert(next) }
        };
        let ids = spans.iter().map(|&span| id(span)).collect();
        WordIndex { spans, ids, id_of }
    }

    /// The words that come closest to `excerpt`. More than half of its words must stand there in
    /// order, or a third if `is_quoted` says that the passage has quote marks of its own.
    fn closest(&self, excerpt: &[u64], is_quoted: impl Fn(Span) -> bool) -> Option<(isize, Span)> {
        let wanted = self.ids_of(excerpt);
        let length = wanted.len();
        // Sharing this many words is no accident, so the likeliest place is the right one.
        let tried = if length > 200 { 1 } else { CANDIDATES };
        let alignments = self
            .candidates(&wanted)
            .into_iter()
            .filter(|(shared, _)| shared * 3 >= length)
            .take(tried)
            .filter_map(|(_, start)| {
                let from = start.saturating_sub(length / 2 + 1);
                let to = self.ids.len().min(start + length + length / 2 + 2);
                let (score, found, shared) = align(&wanted, &self.ids[from..to])?;
                let span = Span::new(
                    self.spans[from + found.start].start,
                    self.spans[from + found.end - 1].end,
                );
                let is_enough = shared * 2 > length
                    || shared >= 3
                        && (shared * 2 == length || shared * 3 >= length && is_quoted(span));
                is_enough.then_some((score, span))
            });
        alignments.min_by_key(|&(score, span)| (-score, span))
    }

    fn ids_of(&self, keys: &[u64]) -> Vec<u32> {
        keys.iter().map(|key| self.id_of.get(key).copied().unwrap_or(u32::MAX)).collect()
    }

    /// How many words a window shares with `wanted` in any order, and its start. The best come first.
    fn candidates(&self, wanted: &[u32]) -> Vec<(usize, usize)> {
        let mut needed = vec![0i32; self.id_of.len() + 1];
        for &id in wanted.iter().filter(|&&id| id != u32::MAX) {
            needed[id as usize] += 1;
        }
        let width = (wanted.len() + wanted.len() / 4).max(1);
        let mut shared = 0;
        // The best window in each stretch, so that the candidates are not all the same place.
        let mut best = vec![(0, 0); self.ids.len() / width + 1];
        for (at, &id) in self.ids.iter().enumerate() {
            needed[id as usize] -= 1;
            shared += usize::from(needed[id as usize] >= 0);
            if let Some(left) = at.checked_sub(width).map(|index| self.ids[index] as usize) {
                needed[left] += 1;
                shared -= usize::from(needed[left] > 0);
            }
            if shared > best[at / width].0 {
                best[at / width] = (shared, (at + 1).saturating_sub(width));
            }
        }
        best.sort_by_key(|&(shared, _)| std::cmp::Reverse(shared));
        best
    }
}

fn key(word: &str) -> u64 {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return xxh3_64(word.as_bytes());
    }
    xxh3_64(normalized(word).replace(|c: char| !c.is_alphanumeric(), "").as_bytes())
}

/// A score, the part of `window` that belongs to the quote, and how many words the two share.
fn align(wanted: &[u32], window: &[u32]) -> Option<(isize, Span, usize)> {
    // Local alignment: a word in common earns 2, and each other word on either side costs 1.
    let mut row = vec![(0isize, 0usize); window.len() + 1];
    let mut best = (0, Span::at(0));
    for &word in wanted {
        let mut diagonal = (0, 0);
        for (at, &other) in window.iter().enumerate() {
            let start = if diagonal.0 == 0 { at } else { diagonal.1 };
            let paired = (diagonal.0 + if word == other { 2 } else { -1 }, start);
            diagonal = row[at + 1];
            let skipped = [row[at], diagonal].map(|(score, start)| (score - 1, start));
            row[at + 1] =
                [(0, at), skipped[0], skipped[1], paired].into_iter().max_by_key(|it| it.0)?;
            if row[at + 1].0 > best.0 {
                best = (row[at + 1].0, Span::new(row[at + 1].1, at + 1));
            }
        }
    }
    let (score, span) = best;
    let equal = |op: DiffOp| if let DiffOp::Equal { len, .. } = op { len } else { 0 };
    let ops = diff::steps_of_ids(wanted, &window[span.range()]);
    let shared: usize = ops.into_iter().map(equal).sum();
    (shared > 0).then_some((score, span, shared))
}
