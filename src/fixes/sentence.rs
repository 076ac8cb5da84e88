//! Takes a hit's whole sentence out, for good or into the caption.

use super::Site;
use super::site::source_fix;
use crate::document::{Block, BlockKind, Channel, Document, MarkKind};
use crate::rules::Fix;
use crate::text::{Edit, Span, excerpt, line_ending, line_span};

/// A caption is looked for in this many blocks at the end of a script.
const CAPTION_REACH: usize = 200;
/// In bytes: more of a line than this beside a sentence tells nothing new about the line.
const LINE_REACH: usize = 200;
const QUOTE_MARKS: [char; 6] = ['"', '“', '”', '„', '«', '»'];

pub fn remove(site: &Site) -> Option<Fix> {
    let sentence = whole_sentence(site)?;
    let title = format!("Delete the sentence “{}”", excerpt(&site.text()[sentence], 40));
    source_fix(site.analysis, site.finding, title, vec![deletion(site, sentence)?])
}

/// For a pitch in the close.
pub fn move_or_remove(site: &Site) -> Vec<Fix> {
    [move_to_caption(site), remove(site)].into_iter().flatten().collect()
}

fn move_to_caption(site: &Site) -> Option<Fix> {
    let (document, sentence) = (&site.analysis.document, whole_sentence(site)?);
    let words = match with_markup(site.block, sentence) {
        Some(source) if !document.text[source].contains(['\n', '\r']) => &document.text[source],
        _ if has_link_or_code(site.block, sentence) => return None,
        _ => &site.text()[sentence],
    };
    let deletion = deletion(site, sentence)?;
    let last_line = document.text.trim_end().rsplit(['\n', '\r']).next()?.trim_start();
    let opens_fence = ["```", "~~~"]
        .iter()
        .any(|fence| last_line.starts_with(fence) && document.text.matches(fence).count() % 2 == 1);
    if document.unclosed.is_some() || opens_fence {
        return None;
    }
    let mut edits = vec![addition(document, words, deletion.span), deletion];
    edits.sort_by_key(|edit| edit.span);
    let title = format!("Move “{}” to the caption", excerpt(&site.text()[sentence], 40));
    source_fix(site.analysis, site.finding, title, edits)
}

/// The edit that puts words at the end of the script's caption, or starts one. `gone` is what the
/// same fix deletes.
fn addition(document: &Document, words: &str, gone: Span) -> Edit {
    let end_of_caption = |block: &Block| {
        let caption = block.passages().filter(|it| it.channel == Channel::Caption).last()?;
        let is_plain =
            caption.span.end == block.text.len() && block.marks_from(caption.span).next().is_none();
        is_plain.then(|| block.source(caption.span).end)
    };
    if let Some(end) = document.blocks.iter().rev().take(CAPTION_REACH).find_map(end_of_caption) {
        return Edit::insert(end, format!(" {words}"));
    }
    let (text, newline) = (&document.text, line_ending(&document.text));
    let last_blocks = document.blocks.iter().rev().take(CAPTION_REACH);
    let mut after = last_blocks.take_while(|it| it.extent().start >= gone.end);
    // Under a heading such as "Notes", a label would be one more note.
    let label = match after.any(|it| matches!(it.kind, BlockKind::Heading(_))) {
        true => format!("## Caption{newline}{newline}"),
        false => "**Caption:** ".to_owned(),
    };
    let end = text.trim_end().len().max(gone.end);
    Edit::insert(end, format!("{newline}{newline}{label}{words}"))
}

/// The sentence, if all of it is in sight, without a quote mark that pairs with one outside it.
fn whole_sentence(site: &Site) -> Option<Span> {
    let Site { sentence, window, passage, .. } = *site;
    if sentence.start == window.start && window.start > passage.start
        || sentence.end == window.end && window.end < passage.end
    {
        return None;
    }
    let text = &site.text()[sentence];
    let (rest, lead) = (text.strip_prefix(QUOTE_MARKS), text.strip_suffix(QUOTE_MARKS));
    match (rest, lead) {
        _ if text.matches(QUOTE_MARKS).count().is_multiple_of(2) => Some(sentence),
        (Some(rest), _) => Some(Span::new(sentence.end - rest.len(), sentence.end)),
        (_, Some(lead)) => Some(Span::new(sentence.start, sentence.start + lead.len())),
        (None, None) => None,
    }
}

/// The edit of the source that takes a sentence out, with the space beside it or with its line.
fn deletion(site: &Site, sentence: Span) -> Option<Edit> {
    let (source, block) = (&site.analysis.document.text, site.block);
    if block.hidden.overlapping(sentence).any(|it| {
        source[block.source(it)].contains('`') || source[..block.source(it).start].ends_with('`')
    }) {
        return None;
    }
    let Some(span) = with_markup(block, sentence) else {
        let lead = block.text[site.passage.start..sentence.start].trim_end();
        let rest = block.text[sentence.end..site.passage.end].trim_start();
        let span = match lead.contains(char::is_alphanumeric) {
            true => Span::new(site.passage.start + lead.len(), sentence.end),
            false => Span::new(sentence.start, site.passage.end - rest.len()),
        };
        return block.edit_source(source, &Edit::delete(span));
    };
    let near = span.widened(LINE_REACH, source);
    let line_at = |offset: usize| line_span(&source[near], offset - near.start).shifted(near.start);
    let lines = Span::new(line_at(span.start).start, line_at(span.end).end);
    let (lead, rest) = (&source[lines.start..span.start], &source[span.end..lines.end]);
    let is_label = |lead: &str| {
        let is_only_passage =
            sentence.start <= site.passage.start + 1 && block.kind == BlockKind::Paragraph;
        let is_beat =
            site.analysis.document.beat_at(span.start).is_some_and(|it| it.label.overlaps(lines));
        is_only_passage && !is_beat && lead.trim_end_matches([' ', '*', '_']).ends_with(':')
    };
    let is_bare = |text: &str| !text.contains(|c: char| c.is_alphabetic() || "|[]*_".contains(c));
    if is_bare(rest)
        && (is_bare(lead) || is_label(lead))
        && !format!("{lead}{rest}").contains(QUOTE_MARKS)
    {
        return Some(Edit::delete(with_gap(source, lines)));
    }
    let has_words_before =
        block.text[site.passage.start..sentence.start].contains(char::is_alphanumeric);
    Some(Edit::delete(
        match has_words_before && lead.contains(char::is_alphanumeric) || rest.is_empty() {
            true => Span::new(lines.start + lead.trim_end().len(), span.end),
            false => Span::new(span.start, lines.end - rest.trim_start().len()),
        },
    ))
}

/// Lines with the line break before them, and with the blank line too if they were a paragraph.
fn with_gap(source: &str, lines: Span) -> Span {
    let (before, after) = (&source[..lines.start], &source[lines.end..]);
    let newline = line_ending(source);
    let next = after.strip_prefix(newline).unwrap_or(after);
    if before.trim_start_matches('\u{feff}').trim().is_empty() {
        Span::new(lines.start, source.len() - next.trim_start_matches(['\r', '\n']).len())
    } else if next.is_empty() || next.starts_with(['\r', '\n']) {
        Span::new(before.trim_end_matches(['\r', '\n']).len(), lines.end)
    } else {
        Span::new(lines.start, source.len() - next.len())
    }
}

/// The source of a sentence with the markup in it. There is none if markup reaches beyond it, or
/// if it holds a comment or a tag.
fn with_markup(block: &Block, sentence: Span) -> Option<Span> {
    let mut source = block.source(sentence);
    for mark in block.marks.iter().filter(|it| it.span.overlaps(sentence)) {
        if !sentence.covers(mark.span) || mark.kind == MarkKind::Object {
            return None;
        }
        let outer = block.markup_source(mark);
        source = Span::new(source.start.min(outer.start), source.end.max(outer.end));
    }
    Some(source)
}

fn has_link_or_code(block: &Block, sentence: Span) -> bool {
    block.hidden.overlaps(sentence)
        || block.marks_from(sentence).any(|it| it.kind == MarkKind::Link)
}
