//! A block of prose at its place in a document, and the way from edits of it to edits of the source.

use std::ops::Deref;
use std::sync::Arc;

use super::cued::CuedProse;
use super::cues::Passage;
use super::prose::{Mark, MarkKind};
use super::styled;
use super::tables::Placement;
use crate::text::{Edit, Span, SpanSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub(super) prose: Arc<CuedProse>,
    /// The offset of the block's chunk.
    pub(super) base: usize,
    /// A rule stands right above it.
    pub(super) follows_rule: bool,
    /// It is empty outside a table.
    pub(super) placement: Placement,
    /// In a script: what the audience gets of it.
    pub(super) heard: Vec<Passage>,
    /// In a script: what is read as scaffolding and could be speech.
    pub doubts: Vec<Doubt>,
}

/// A stretch of a block's text that is read as scaffolding and could be speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub span: Span,
    /// It well may be speech, so that even its punctuation is worth a warning.
    pub is_likely: bool,
    /// Were it spoken, it would be part of the close.
    pub may_close: bool,
}

/// Markup that opened further back than this many marks is not looked for.
const MARK_REACH: usize = 64;

impl Block {
    pub(super) fn new(prose: Arc<CuedProse>, base: usize) -> Block {
        let (placement, heard, doubts) = Default::default();
        Block { follows_rule: prose.is_under_rule, prose, base, placement, heard, doubts }
    }

    /// Where a span of the block's text stands in the source.
    pub fn source(&self, span: Span) -> Span {
        self.source_in_chunk(span).shifted(self.base)
    }

    /// The part of the block's text that comes from `source`.
    pub fn local(&self, source: Span) -> Span {
        let offset = |at: usize| self.offset_in_text(at.saturating_sub(self.base));
        Span::new(offset(source.start), offset(source.end))
    }

    /// Where a mark stands in the source, with its delimiters.
    pub fn markup_source(&self, mark: &Mark) -> Span {
        mark.source.shifted(self.base)
    }

    /// The source from the block's first character to its last.
    pub fn extent(&self) -> Span {
        self.extent_in_chunk.shifted(self.base)
    }

    /// What the audience of a script gets of this block.
    pub fn passages(&self) -> impl Iterator<Item = Passage> + '_ {
        self.heard.iter().copied()
    }

    /// The first passage that a span of the block's text overlaps.
    pub fn passage_at(&self, local: Span) -> Option<Passage> {
        let first = self.heard.partition_point(|it| it.span.end <= local.start);
        self.heard.get(first).copied().filter(|it| it.span.overlaps(local))
    }

    /// The first doubt that a span of the block's text overlaps, unless those are someone else's words.
    pub fn doubt_at(&self, local: Span) -> Option<Doubt> {
        let first = self.doubts.partition_point(|it| it.span.end <= local.start);
        let doubt = self.doubts.get(first).copied().filter(|it| it.span.overlaps(local))?;
        let quotes = &self.quotations.each;
        let quote = quotes[..quotes.partition_point(|it| it.span.start <= local.start)].last();
        let is_borrowed = quote.is_some_and(|it| it.attribution.is_some() && it.span.covers(local));
        (!is_borrowed).then_some(doubt)
    }

    /// A span of the text without embeds, callout markers and the targets of links, which no audience gets.
    pub fn public_parts(&self, span: Span) -> Vec<Span> {
        let is_private = |it: &Span| {
            let text = &self.text[*it];
            text.starts_with("![[")
                || text.starts_with("[!")
                || text == "]]"
                || text.starts_with("[[") && text.ends_with('|')
        };
        self.hidden.overlapping(span).filter(is_private).collect::<SpanSet>().gaps(span)
    }

    /// Whether markup that opened before `span` closes right at its end.
    pub fn closes_markup(&self, span: Span) -> bool {
        self.marks_near(span).any(|mark| mark.span.start < span.start && mark.span.end == span.end)
    }

    /// Turns an edit of the block's text into an edit of `source` that leaves all markup paired.
    /// There is none if the edit would lose a link, tag, image or code.
    pub fn edit_source(&self, source: &str, edit: &Edit) -> Option<Edit> {
        let (span, new) = (edit.span, edit.text.as_str());
        let mut target = self.source(span);
        if span.is_empty() {
            return Some(Edit::replace(target, new));
        }
        if self.hidden.overlaps(span) {
            return None;
        }
        let (mut closers, mut openers) = (Vec::new(), Vec::new());
        for mark in self.marks_near(span) {
            let outer = mark.source.shifted(self.base);
            if mark.span.is_empty() {
                if target.overlaps(outer) {
                    return None;
                }
                continue;
            }
            let inner = self.source(mark.span);
            let is_swallowed = span.covers(mark.span) && (span != mark.span || new.is_empty());
            if is_swallowed && mark.kind == MarkKind::Link {
                return None;
            } else if is_swallowed {
                target = Span::new(target.start.min(outer.start), target.end.max(outer.end));
            } else if span.start < mark.span.end && mark.span.end < span.end {
                closers.push(Span::new(inner.end, outer.end));
            } else if span.start < mark.span.start && mark.span.start < span.end {
                openers.push(Span::new(outer.start, inner.start));
            }
        }
        // Nested marks share their inner edge, so the outermost holds every delimiter there.
        let delimiters = |spans: Vec<Span>| -> String {
            spans.into_iter().collect::<SpanSet>().iter().map(|it| &source[it]).collect()
        };
        let (closers, openers) = (delimiters(closers), delimiters(openers));
        let (words, gap) = new.split_at(new.trim_end().len());
        let (before, after) = (&source[..target.start], &source[target.end..]);
        let text = format!("{}{closers}{gap}{openers}", styled::like(&source[target], words));
        let closes_after_space =
            !closers.is_empty() && words.is_empty() && before.ends_with(char::is_whitespace);
        let opens_before_space = !openers.is_empty() && after.starts_with(char::is_whitespace);
        // A delimiter with a space on its inner side is no longer markup.
        let bares = |edge: fn(&Mark) -> usize, at: usize, is_space: bool| {
            is_space && self.marks_near(span).any(|it| edge(it) == at && !span.covers(it.span))
        };
        let spaced_start =
            if new.is_empty() { after } else { new }.starts_with(char::is_whitespace);
        let spaced_end = if new.is_empty() { before } else { new }.ends_with(char::is_whitespace);
        let breaks_markup = closes_after_space
            || opens_before_space
            || bares(|mark| mark.span.start, span.start, spaced_start)
            || bares(|mark| mark.span.end, span.end, spaced_end);
        (!breaks_markup).then(|| Edit::replace(target, text))
    }

    fn marks_near(&self, span: Span) -> impl Iterator<Item = &Mark> {
        let first = self.marks.partition_point(|mark| mark.span.start < span.start);
        let near = self.marks[first.saturating_sub(MARK_REACH)..].iter();
        near.take_while(move |mark| mark.span.start <= span.end)
            .filter(move |it| it.span.touches(span))
    }
}

/// Those of `blocks` that `span` of the source overlaps or touches.
pub(super) fn blocks_at(blocks: &[Block], span: Span) -> &[Block] {
    let first = blocks.partition_point(|block| block.extent().end < span.start);
    let count = blocks[first..].iter().take_while(|it| it.extent().start <= span.end).count();
    &blocks[first..first + count]
}

impl Deref for Block {
    type Target = CuedProse;

    fn deref(&self) -> &CuedProse {
        &self.prose
    }
}
