//! Gate 2's fixes, which put a source's exact words into the script.

use crate::text::diff::DiffOp;

use crate::analysis::quotes::changes;
use crate::document::sources::Source;
use crate::document::{Block, Document};
use crate::rules::Fix;
use crate::text::{Edit, Span, line_ending, lines};

/// Changes only the words that differ, so that line breaks and markup stay.
pub fn restore(document: &Document, place: Span, words: &str) -> Vec<Edit> {
    let mut tokens: Vec<(&Block, Span)> = Vec::new();
    for block in document.blocks_at(place) {
        let local = block.local(place);
        let mut start = local.start;
        for word in block.text[local].split(' ') {
            tokens.push((block, Span::new(start, start + word.len())));
            start += word.len() + 1;
        }
    }
    let written: Vec<&str> = tokens.iter().map(|(block, span)| &block.text[*span]).collect();
    let exact: Vec<&str> = words.split(' ').collect();
    let edit = |op: &DiffOp| {
        let (mut old, mut new) = (op.old_range(), op.new_range());
        // An insertion or deletion takes a neighbour along, for the space between them.
        if old.is_empty() || new.is_empty() {
            if old.start > 0 && new.start > 0 {
                (old.start, new.start) = (old.start - 1, new.start - 1);
            } else {
                (old.end, new.end) = (old.end + 1, new.end + 1);
            }
        }
        let (&(block, first), &(last_block, last)) =
            (tokens.get(old.start)?, tokens.get(old.end - 1)?);
        let span = std::ptr::eq(block, last_block).then_some(Span::new(first.start, last.end))?;
        let change = Edit::between(&block.text[span], &exact.get(new)?.join(" "))?;
        block.edit_source(
            &document.text,
            &Edit::replace(change.span.shifted(span.start), change.text),
        )
    };
    let by_word: Option<Vec<Edit>> = changes(&written, &exact).iter().map(edit).collect();
    let by_word =
        by_word.filter(|edits| edits.windows(2).all(|it| it[0].span.end <= it[1].span.start));
    by_word.unwrap_or_else(|| vec![Edit::replace(place, words)])
}

/// Puts the quote early, where it cannot become the close or land among the notes.
pub fn insert(document: &Document, source: &Source) -> Vec<Fix> {
    let (text, newline) = (document.text.as_str(), line_ending(&document.text));
    let quote = format!("> *\"{}\"*{newline}", source.excerpt);
    let offset = document.beats.first().map_or(document.body_start, |beat| {
        let mut rest =
            lines(&text[beat.label.end..]).skip(1).map(|line| line.shifted(beat.label.end));
        rest.find(|&line| text[line].trim().is_empty()).map_or(text.len(), |line| line.start)
    });
    let ends_line = if text[..offset].ends_with(['\n', '\r']) { "" } else { newline };
    let is_gap_next = text[offset..].is_empty() || text[offset..].starts_with(['\n', '\r']);
    let edit = Edit::insert(
        offset,
        format!("{ends_line}{newline}{quote}{}", if is_gap_next { "" } else { newline }),
    );
    vec![Fix { title: "Insert the quote".to_owned(), edits: vec![edit], is_safe: false }]
}
