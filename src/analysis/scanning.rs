//! Runs the patterns over a document, and keeps each block's hits for as long as the block stays.

use std::cell::LazyCell;

use super::suppression::Suppressions;
use super::{Setup, reading, script_keys};
use crate::document::{Block, BlockKind, Document, Kind};
use crate::language::sentences;
use crate::rules::{Finding, MAX_FINDINGS, Scope, has_negation};
use crate::text::{Memo, Span};

/// A chat's own lines stand within this many blocks of a pasted answer's start or end.
const EDGE_BLOCKS: usize = 3;
/// In bytes: the longest paragraph that can be half of a two-part construction.
const LONGEST_HALF: usize = 200;
/// A text of fewer sentences is a note, and has no ending to speak of.
const FEWEST_SENTENCES: usize = 6;

#[derive(Default)]
pub struct Scans {
    blocks: Memo<Scanned>,
    pairs: Memo<Vec<Finding>>,
}

struct Scanned {
    /// With spans of the block's text.
    hits: Vec<Finding>,
    /// It is short and has a negation, so the next paragraph may answer it.
    may_be_answered: bool,
}

impl Scans {
    /// Adds the hits of every block that lie in their rule's scope and in nobody else's words, and a
    /// warning for each hit of a gate in a line that may be speech.
    pub fn scan(
        &mut self,
        setup: &Setup,
        document: &Document,
        suppressions: &Suppressions,
        found: &mut Vec<Finding>,
    ) {
        let is_script = document.kind == Kind::Script;
        let has_process_pillar = script_keys::has_process_pillar(document);
        let is_educational = script_keys::is_educational(document);
        let last_sentences = LazyCell::new(|| last_sentences(document));
        let is_in_scope = |hit: &Finding, span: Span| {
            let is_within_last = |count: usize| {
                last_sentences.len() == FEWEST_SENTENCES
                    && last_sentences.iter().take(count).any(|it| it.overlaps(span))
            };
            let holds_here = match hit.rule.scope {
                Scope::Everywhere | Scope::Script => true,
                Scope::Close => document.close.overlaps(span),
                Scope::ProcessPillar => has_process_pillar,
                Scope::Educational => is_educational,
            };
            holds_here
                && hit.rule.within_last_sentences.is_none_or(is_within_last)
                && !document.protected.overlaps(span)
        };
        let mut doubtful: Vec<Finding> = Vec::new();
        let warning = |hit: Finding, may_close: bool| {
            let holds = may_close && hit.rule.scope == Scope::Close || is_in_scope(&hit, hit.span);
            let is_wanted =
                setup.settings.shows(&hit.rule) && !suppressions.covers(&hit.rule, hit.span);
            if holds && is_wanted { reading::unread_hit(&hit) } else { None }
        };
        let fences = document.unheard_fences.iter().filter(|it| !it.doubts.is_empty());
        for (index, block) in document.blocks.iter().chain(fences).enumerate() {
            let is_fence = index >= document.blocks.len();
            let is_at_edge = index < EDGE_BLOCKS || index + EDGE_BLOCKS >= document.blocks.len();
            let is_unread = document.counted(block).next().is_none() && block.doubts.is_empty();
            if found.len() + doubtful.len() > MAX_FINDINGS {
                break;
            } else if is_unread && !is_at_edge {
                continue;
            }
            let key = if is_script { !block.id } else { block.id };
            let scanned = self.blocks.get(key, || {
                let may_be_answered = block.text.len() <= LONGEST_HALF && has_negation(&block.text);
                Scanned { hits: setup.scan(block, is_script), may_be_answered }
            });
            for hit in &scanned.hits {
                let span = block.source(hit.span);
                if hit.rule.counts_in_notes && !is_fence || document.counts(block, hit.span) {
                    if is_in_scope(hit, span) {
                        found.push(Finding { span, ..hit.clone() });
                    }
                } else if let Some(it) = block.doubt_at(hit.span)
    // Notes are full of dashes and exclamation marks.
    && (it.is_likely || block.text[hit.span].contains(char::is_alphanumeric))
                {
                    doubtful.extend(warning(Finding { span, ..hit.clone() }, it.may_close));
                }
            }
            if let Some(next) = document.blocks.get(index + 1).filter(|_| scanned.may_be_answered) {
                let is_heard = [block, next].iter().all(|it| document.counted(it).next().is_some());
                for hit in self.across(setup, document, block, next).unwrap_or_default() {
                    if !is_heard {
                        doubtful.extend(warning(hit, false));
                    } else if is_in_scope(&hit, hit.span) {
                        found.push(hit);
                    }
                }
            }
        }
        // Two gates may ban the same words.
        doubtful.sort_by_key(|it| it.span);
        doubtful.dedup_by_key(|it| it.span);
        found.append(&mut doubtful);
        self.blocks.forget_unused();
        self.pairs.forget_unused();
    }

    /// The constructions of which each of two neighbours is one half.
    fn across(
        &mut self,
        setup: &Setup,
        document: &Document,
        first: &Block,
        second: &Block,
    ) -> Option<Vec<Finding>> {
        let is_script = document.kind == Kind::Script;
        let (denial, answer) = (only_passage(document, first)?, only_passage(document, second)?);
        let halves = [&first.text[denial], &second.text[answer]];
        let mut hasher = xxhash_rust::xxh3::Xxh3::with_seed(u64::from(is_script));
        for part in [halves[0], "\n", halves[1]] {
            hasher.update(part.as_bytes());
        }
        let hits = self.pairs.get(hasher.digest128(), || {
            match halves.iter().all(|half| sentences(half).len() == 1) {
                true => setup.scan_pair(halves, is_script),
                false => Vec::new(),
            }
        });
        let placed = |hit: &Finding| {
            let start = first.source(Span::new(denial.start + hit.span.start, denial.end)).start;
            let length = hit.span.end - denial.len() - 1;
            let end = second.source(Span::new(0, length).shifted(answer.start)).end;
            Finding { span: Span::new(start, end), ..hit.clone() }
        };
        Some(hits.iter().map(placed).collect())
    }
}

/// What counts of a short paragraph, or else what may, if that is one stretch of plain prose.
fn only_passage(document: &Document, block: &Block) -> Option<Span> {
    let doubts = block.doubts.iter().filter(|_| block.passages().next().is_none());
    let mut passages = document.counted(block).chain(doubts.map(|it| it.span));
    let passage = passages.next()?;
    let is_plain = block.kind == BlockKind::Paragraph && !block.hidden.overlaps(passage);
    (is_plain && passage.len() <= LONGEST_HALF && passages.next().is_none()).then_some(passage)
}

/// Where the last few sentences stand, the last first. A line of hashtags or signs is none.
fn last_sentences(document: &Document) -> Vec<Span> {
    let is_word = |it: &str| !it.starts_with('#') && it.contains(char::is_alphabetic);
    let of_block = |block| {
        let all = document.sentences_of(block).filter(|it| it.text().split(' ').any(is_word));
        all.map(|it| it.span()).collect::<Vec<Span>>().into_iter().rev()
    };
    document.blocks.iter().rev().flat_map(of_block).take(FEWEST_SENTENCES).collect()
}
