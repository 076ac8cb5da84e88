//! Gate 2: every source excerpt stands in the body word for word.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use unicode_normalization::UnicodeNormalization;

use super::{Finding, Fix};
use crate::analysis::Analysis;
use crate::document::sources::{Source, SourceStatus};
use crate::document::{Block, Document};
use crate::text::{Edit, Span, SpanSet, excerpt, line_ending, lines};

pub fn check(document: &Document, findings: &mut Vec<Finding>) {
    for source in &document.sources {
        let name = &source.name;
        findings.extend(match &source.status {
            SourceStatus::Intact(_) => None,
            SourceStatus::Empty => Some(Finding::new(
                "gate2/empty-excerpt",
                source.span,
                &format!("Source {name} has no excerpt."),
            )),
            SourceStatus::Missing => {
                let found = format!("The excerpt of source {name} is not in the script.");
                Some(Finding::new("gate2/missing-quote", source.span, &found).fixed_by(insert))
            }
            SourceStatus::Drifted { span, reads } => {
                let found = format!(
                    "This differs from source {name}: {}.",
                    difference(reads, &source.excerpt)
                );
                Some(Finding::new("gate2/drifted-quote", *span, &found).fixed_by(restore))
            }
        });
    }
    if document.attributed_quotes.is_empty() || document.frontmatter_problem().is_some() {
        return;
    }
    let placed: SpanSet = document.sources.iter().flat_map(Source::places).copied().collect();
    let excerpts: String =
        document.sources.iter().flat_map(|it| it.excerpt.nfc().chain(['\n'])).collect();
    for quote in document.attributed_quotes.iter().filter(|quote| !placed.overlaps(quote.span)) {
        let words: String = quote.words.trim_matches(['.', ',', '…', ' ']).nfc().collect();
        if !excerpts.contains(&words) {
            findings.push(Finding::new(
                "gate2/unsourced-quote",
                quote.span,
                "This quotation is in no source.",
            ));
        }
    }
}

fn changes(written: &[&str], exact: &[&str]) -> Vec<DiffOp> {
    let mut ops = capture_diff_slices(Algorithm::Myers, written, exact);
    ops.retain(|op| op.tag() != DiffTag::Equal);
    ops
}

fn difference(reads: &str, exact: &str) -> String {
    const SHOWN: usize = 3;
    let (written, exact): (Vec<&str>, Vec<&str>) =
        (reads.split(' ').collect(), exact.split(' ').collect());
    let changes = changes(&written, &exact);
    let describe = |op: &DiffOp| {
        let old = excerpt(&written[op.old_range()].join(" "), 60);
        let new = excerpt(&exact[op.new_range()].join(" "), 60);
        match op.tag() {
            DiffTag::Delete => format!("“{old}” was added"),
            DiffTag::Insert => format!("“{new}” is missing"),
            _ if old.replace('’', "'") == new.replace('’', "'") => {
                format!("“{old}” should be “{new}”, with the other kind of apostrophe")
            }
            _ => format!("“{old}” should be “{new}”"),
        }
    };
    let more = (changes.len() > SHOWN).then(|| format!("and {} more", changes.len() - SHOWN));
    changes.iter().take(SHOWN).map(describe).chain(more).collect::<Vec<_>>().join("; ")
}

/// Changes only the words that differ, so that line breaks and markup stay.
fn restore(analysis: &Analysis, finding: &Finding) -> Vec<Fix> {
    let document = &analysis.document;
    let is_flagged = |source: &&Source| {
        matches!(source.status, SourceStatus::Drifted { span, .. } if span == finding.span)
            && finding.message.contains(&format!("source {}:", source.name))
    };
    let Some(source) = document.sources.iter().find(is_flagged) else { return Vec::new() };
    let mut tokens: Vec<(&Block, Span)> = Vec::new();
    for block in document.blocks_at(finding.span) {
        let local = block.local(finding.span);
        let mut start = local.start;
        for word in block.text[local].split(' ') {
            tokens.push((block, Span::new(start, start + word.len())));
            start += word.len() + 1;
        }
    }
    let written: Vec<&str> = tokens.iter().map(|(block, span)| &block.text[*span]).collect();
    let exact: Vec<&str> = source.excerpt.split(' ').collect();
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
    let edits = by_word.unwrap_or_else(|| vec![Edit::replace(finding.span, &source.excerpt)]);
    vec![Fix { title: "Restore the exact words".to_owned(), edits, is_safe: false }]
}

/// Puts the quote early, where it cannot become the close or land among the notes.
fn insert(analysis: &Analysis, finding: &Finding) -> Vec<Fix> {
    let document = &analysis.document;
    let (text, newline) = (document.text.as_str(), line_ending(&document.text));
    let Some(source) = document.sources.iter().find(|it| it.span == finding.span) else {
        return Vec::new();
    };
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
