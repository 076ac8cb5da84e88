//! Takes a hit's whole sentence out, where the sentences beside it can do without it.

use std::cmp::Ordering;

use super::Site;
use super::site::source_fix;
use crate::document::{Block, BlockKind, Channel, Kind, MarkKind};
use crate::language::dictionary::is_common_english;
use crate::language::grammar::is_clause;
use crate::language::lexicon::fixes::{FAREWELLS, REFERRING_BACK};
use crate::language::{Language, normalized, sentences, tokens};
use crate::rules::{Fix, Mend, Tier};
use crate::text::{Edit, Span, excerpt, line_ending, line_span};

/// A sentence's neighbours are looked for in this many blocks on each side.
const NEIGHBOUR_REACH: usize = 8;
/// In bytes: more of a line than this beside a sentence tells nothing new about the line.
const LINE_REACH: usize = 200;
pub const QUOTE_MARKS: [char; 6] = ['"', '“', '”', '„', '«', '»'];

pub fn remove(site: &Site) -> Option<Fix> {
    let (sentence, deletion) = removable(site)?;
    let title = format!("Delete the sentence “{}”", excerpt(&site.text()[sentence], 40));
    source_fix(site.analysis, site.finding, title, vec![deletion])
}

/// The hit's sentence in its block's text, and the edit of the source that takes it out.
pub fn removable(site: &Site) -> Option<(Span, Edit)> {
    let sentence = whole_sentence(site)?;
    // A line from the chat was never part of the text.
    if site.finding.rule.tier != Some(Tier::Forensic) && is_needed(site, sentence) {
        return None;
    }
    Some((sentence, deletion(site, sentence)?))
}

/// Whether its going would leave its beat empty, or a neighbour dangling.
fn is_needed(site: &Site, sentence: Span) -> bool {
    let (previous, next) = neighbours(site, sentence);
    if previous.is_none() && next.is_none() {
        let beat = site.analysis.document.beat_at(site.finding.span.start);
        let is_beside_speech = site.channel().is_some_and(|it| it != Channel::Spoken)
            && beat.is_none_or(|it| it.spoken_words > 0);
        return !is_beside_speech;
    }
    let rule = &site.finding.rule;
    let is_pitch = rule.mend == Some(Mend::Pitch);
    let end = previous.unwrap_or("").trim_end().trim_end_matches(QUOTE_MARKS);
    // "One more thing:", "If you are tired of it…", and before a pitch "Want one?"
    let is_led_up_to = end.ends_with([':', ',', '…', '—', '–'])
        || end.ends_with("..")
        || is_pitch && end.ends_with('?');
    (is_pitch || rule.family.as_deref() == Some("bait"))
        && (is_led_up_to || next.is_some_and(|it| refers_back(site, it)))
}

/// What is said, or shown, right before a sentence and right after it, within its beat.
fn neighbours<'a>(site: &Site<'a>, sentence: Span) -> (Option<&'a str>, Option<&'a str>) {
    let document = &site.analysis.document;
    let beat = document.beat_at(site.finding.span.start);
    let (at, channel) = (site.block_index(), site.channel());
    let (mut previous, mut next) = (None, None);
    let near = document.blocks.iter().enumerate().take(at + NEIGHBOUR_REACH + 1);
    for (index, block) in near.skip(at.saturating_sub(NEIGHBOUR_REACH)) {
        if beat.is_some_and(|it| !it.span.overlaps(block.extent())) {
            continue;
        }
        let is_alike = |span: &Span| {
            document.kind != Kind::Script || block.passage_at(*span).map(|it| it.channel) == channel
        };
        for part in document.counted(block).filter(is_alike) {
            let (start, end) = match index.cmp(&at) {
                Ordering::Less => (part.end, part.end),
                Ordering::Equal => (sentence.start, sentence.end),
                Ordering::Greater => (part.start, part.start),
            };
            let worded = |span: Span| {
                let has_words = |it: &Span| block.text[*it].contains(char::is_alphanumeric);
                block.hidden.gaps(span).iter().any(has_words).then(|| &block.text[span])
            };
            previous =
                worded(Span::new(part.start, start.clamp(part.start, part.end))).or(previous);
            next = next.or_else(|| worded(Span::new(end.clamp(part.start, part.end), part.end)));
        }
    }
    (previous, next)
}

/// "It's free.", "Try it.", "Takes a minute.", "See you there."
fn refers_back(site: &Site, text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(LINE_REACH)];
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let words = sentences(text).first().map(|&it| tokens(text, it)).unwrap_or_default();
    if words.iter().any(|it| it.is("there") || it.is("dort")) {
        return true;
    }
    let Some(first) = words.first().filter(|it| !it.is(FAREWELLS)) else { return false };
    let is_fragment = site.language == Language::English
        && !is_clause(&words)
        && (first.has_digit() || is_common_english(&normalized(first.text)));
    first.is(REFERRING_BACK) || words.get(1).is_some_and(|it| it.is("it")) || is_fragment
}

/// The sentence, if all of it is in sight, without a quote mark that pairs with one outside it.
fn whole_sentence(site: &Site) -> Option<Span> {
    let Site { sentence, window, passage, .. } = *site;
    if sentence.start == window.start && window.start > passage.start
        || sentence.end == window.end && window.end < passage.end
        || site.joins_lines()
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
    let Some(span) = with_markup(block, sentence) else { return within_passage(site, sentence) };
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
    // The steps after it would be left with a gap in their numbers.
    if is_bare(lead)
        && lead.contains(|c: char| c.is_ascii_digit())
        && block.kind == BlockKind::ListItem
    {
        return None;
    }
    let fills_lines = is_bare(rest) && (is_bare(lead) || is_label(lead));
    if fills_lines && !format!("{lead}{rest}").contains(QUOTE_MARKS) {
        return Some(Edit::delete(with_gap(source, lines)));
    }
    let has_words = |span: Span| block.text[span].contains(char::is_alphanumeric);
    let has_words_before = has_words(Span::new(site.passage.start, sentence.start));
    if fills_lines || !has_words_before && !has_words(Span::new(sentence.end, site.passage.end)) {
        return within_passage(site, sentence);
    }
    Some(Edit::delete(
        match has_words_before && lead.contains(char::is_alphanumeric) || rest.is_empty() {
            true => Span::new(lines.start + lead.trim_end().len(), span.end),
            false => Span::new(span.start, lines.end - rest.trim_start().len()),
        },
    ))
}

/// The same where markup or quote marks have to stay. There is none if they would enclose nothing.
fn within_passage(site: &Site, sentence: Span) -> Option<Edit> {
    let lead = site.text()[site.passage.start..sentence.start].trim_end();
    let rest = site.text()[sentence.end..site.passage.end].trim_start();
    let span = if lead.contains(char::is_alphanumeric) {
        Span::new(site.passage.start + lead.len(), sentence.end)
    } else if rest.contains(char::is_alphanumeric) {
        Span::new(sentence.start, site.passage.end - rest.len())
    } else {
        return None;
    };
    site.block.edit_source(&site.analysis.document.text, &Edit::delete(span))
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
pub fn with_markup(block: &Block, sentence: Span) -> Option<Span> {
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
