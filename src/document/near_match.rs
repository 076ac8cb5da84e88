//! Finds the passage that a writer meant as a quote, although its words have drifted.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::text::words::words;
use crate::text::{Span, SpanSet};

/// Steps that all searches in one document may take together. Past it a quote counts as missing.
const BUDGET: usize = 100_000_000;
/// How many of the likeliest places are aligned word by word.
const CANDIDATES: usize = 4;

/// The words of a text, without regard to case, apostrophe or Unicode form.
pub struct WordIndex {
    spans: Vec<Span>,
    ids: Vec<u32>,
    id_of: HashMap<u64, u32>,
    budget: usize,
}

impl WordIndex {
    /// Words inside `taken` belong to another quote and match nothing.
    pub fn new(text: &str, taken: &SpanSet) -> WordIndex {
        let spans: Vec<Span> = words(text).collect();
        let mut id_of = HashMap::new();
        let mut id = |span: Span| {
            let next = id_of.len() as u32 + 1;
            if taken.overlaps(span) { 0 } else { *id_of.entry(key(&text[span])).or_insert(next) }
        };
        let ids = spans.iter().map(|&span| id(span)).collect();
        WordIndex { spans, ids, id_of, budget: BUDGET }
    }

    /// The words that come closest to `excerpt`. More than half of its words must stand there in
    /// order, or a third if `is_quoted` says that the passage has quote marks of its own.
    pub fn closest(&mut self, excerpt: &str, is_quoted: impl Fn(Span) -> bool) -> Option<Span> {
        let id = |span: Span| self.id_of.get(&key(&excerpt[span])).copied().unwrap_or(u32::MAX);
        let wanted: Vec<u32> = words(excerpt).map(id).collect();
        let length = wanted.len();
        // Sharing this many words is no accident, so the likeliest place is the right one.
        let tried = if length > 200 { 1 } else { CANDIDATES };
        let cost = (self.ids.len() + self.id_of.len()) / 4 + tried * 2 * length * length;
        self.budget = self.budget.checked_sub(cost).filter(|_| length > 0)?;
        let alignments = self.candidates(&wanted).into_iter().take(tried).filter_map(|start| {
            let from = start.saturating_sub(length / 2 + 1);
            let to = self.ids.len().min(start + length + length / 2 + 2);
            let (score, found, shared) = align(&wanted, &self.ids[from..to])?;
            let span = Span::new(
                self.spans[from + found.start].start,
                self.spans[from + found.end - 1].end,
            );
            let is_enough = shared * 2 > length
                || shared >= 3 && (shared * 2 == length || shared * 3 >= length && is_quoted(span));
            is_enough.then_some((score, span))
        });
        alignments.min_by_key(|&(score, span)| (-score, span)).map(|(_, span)| span)
    }

    /// The starts of the windows that share words with `wanted` in any order, the best first.
    fn candidates(&self, wanted: &[u32]) -> Vec<usize> {
        let mut needed = vec![0i32; self.id_of.len() + 1];
        for &id in wanted.iter().filter(|&&id| id != u32::MAX) {
            needed[id as usize] += 1;
        }
        let width = wanted.len() + wanted.len() / 4;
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
        best.retain(|&(shared, _)| shared * 3 >= wanted.len());
        best.sort_by_key(|&(shared, _)| std::cmp::Reverse(shared));
        best.into_iter().map(|(_, start)| start).collect()
    }
}

fn key(word: &str) -> u64 {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return xxh3_64(word.as_bytes());
    }
    let letters = word.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    xxh3_64(letters.collect::<String>().as_bytes())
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
    let ops = capture_diff_slices(Algorithm::Myers, wanted, &window[span.range()]);
    let shared: usize = ops.into_iter().map(equal).sum();
    (shared > 0).then_some((score, span, shared))
}
