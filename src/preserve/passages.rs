//! What changed, as passages of plain text for a reader of meaning.

use super::alignment::{AFTER, Alignment, BEFORE};
use super::leeway::{Leeway, Scope};
use super::report::{Change, Difference};
use super::turnover::Turnover;
use crate::analysis::Analysis;
use crate::document::{BlockKind, Sentence};
use crate::text::{Span, SpanSet};

/// Sentences that became each other. One version has none if a sentence was cut or added.
pub struct ChangedPassage {
    pub before: Wording,
    pub after: Wording,
    /// The earlier text without the words that voicegate asked to have removed.
    pub to_keep: String,
    /// It is said in other words, and not merely edited here and there.
    pub is_reworded: bool,
}

pub struct Wording {
    pub text: String,
    /// The text with the sentences next to it, which a pronoun or a moved clause may need.
    pub in_context: String,
    /// Its first run of sentences in the source, or where they would stand.
    pub place: Span,
    spans: SpanSet,
}

/// There are none if there is too much to compare.
pub fn changed_passages(
    before: &Analysis,
    after: &Analysis,
    scope: &Scope,
) -> Option<Vec<ChangedPassage>> {
    let alignment = Alignment::new([&before.document, &after.document])?;
    let to_go = Leeway::new(before, &alignment, scope).to_go;
    // The rules report every change of a heading.
    let is_heading = |change: &[Vec<usize>; 2]| {
        let mut all = [BEFORE, AFTER].into_iter().flat_map(|it| alignment.statements(change, it));
        all.any(|it| matches!(it.sentence.block.kind, BlockKind::Heading(_)))
    };
    let passage = |change: &[Vec<usize>; 2]| {
        let earlier = alignment.statements(change, BEFORE);
        let mut turnover = Turnover::of(&alignment, change);
        turnover.0[BEFORE].retain(|it| !to_go.overlaps(it.statement.span(&(it.at..it.at + 1))));
        ChangedPassage {
            before: Wording::of(&alignment, change, BEFORE),
            after: Wording::of(&alignment, change, AFTER),
            to_keep: joined(earlier.flat_map(|it| parts_outside(&to_go, it.sentence))),
            is_reworded: turnover.is_rewording(),
        }
    };
    Some(alignment.changes.iter().filter(|it| !is_heading(it)).map(passage).collect())
}

impl ChangedPassage {
    pub fn holds(&self, difference: &Difference) -> bool {
        difference.change != Change::Invented && self.before.spans.overlaps(difference.before)
            || difference.change != Change::Lost && self.after.spans.overlaps(difference.after)
    }
}

impl Wording {
    fn of(alignment: &Alignment, change: &[Vec<usize>; 2], side: usize) -> Wording {
        let (units, own) = (&alignment.sides[side].units, &change[side]);
        let span = |index: usize| units[index].sentence.span();
        let (place, mut near): (Span, Vec<usize>) = match own.chunk_by(|a, b| a + 1 == *b).next() {
            Some(run) => (
                Span::new(span(run[0]).start, span(run[run.len() - 1]).end),
                own.iter().flat_map(|it| it.saturating_sub(1)..=it + 1).collect(),
            ),
            None => {
                let other = &alignment.sides[1 - side].units[change[1 - side][0]];
                let place = alignment.counterpart(1 - side, other.sentence.span());
                let next = units.partition_point(|it| it.sentence.span().start < place.start);
                (place, (next.saturating_sub(2)..next + 2).collect())
            }
        };
        near.sort_unstable();
        near.dedup();
        let text = |indices: &[usize]| {
            joined(indices.iter().filter_map(|&it| Some(units.get(it)?.sentence.text())))
        };
        Wording {
            text: text(own),
            in_context: text(&near),
            place,
            spans: own.iter().map(|&it| span(it)).collect(),
        }
    }
}

/// An address loses its parameters, which the rules compare and a model only stumbles over.
fn joined<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let words = parts.flat_map(str::split_whitespace).map(|word| match word.split_once('?') {
        Some((address, _)) if address.contains("://") => address,
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ")
}

fn parts_outside<'a>(spans: &SpanSet, sentence: Sentence<'a>) -> Vec<&'a str> {
    if !spans.overlaps(sentence.span()) {
        return vec![sentence.text()];
    }
    let (block, gaps) = (sentence.block, spans.gaps(sentence.span()));
    gaps.into_iter().map(|it| &block.text[block.local(it)]).collect()
}
