//! Takes a pitch out of a video's close, and into that video's caption.

use super::Site;
use super::sentence::{self, QUOTE_MARKS, with_markup};
use super::site::source_fix;
use crate::document::{Block, BlockKind, Channel, Document, MarkKind};
use crate::language::normalized;
use crate::rules::Fix;
use crate::text::{Edit, Span, excerpt, line_ending};

/// A caption is looked for in this many blocks on each side of the pitch.
const CAPTION_REACH: usize = 200;

pub fn fixes(site: &Site) -> Vec<Fix> {
    [move_to_caption(site), sentence::remove(site)].into_iter().flatten().collect()
}

fn move_to_caption(site: &Site) -> Option<Fix> {
    let (document, block) = (&site.analysis.document, site.block);
    let (sentence, deletion) = sentence::removable(site)?;
    let has_link_or_code = block.hidden.overlaps(sentence)
        || block.marks_from(sentence).any(|it| it.kind == MarkKind::Link);
    let words = match with_markup(block, sentence) {
        Some(source) if has_link_or_code => &document.text[source],
        None if has_link_or_code => return None,
        _ => site.text()[sentence].trim_start_matches(['→', ' ']),
    };
    if words.contains(['\n', '\r']) || document.unclosed.is_some() {
        return None;
    }
    let unquoted = words.strip_prefix(QUOTE_MARKS).and_then(|it| it.strip_suffix(QUOTE_MARKS));
    let words = unquoted.filter(|it| !it.contains(QUOTE_MARKS)).unwrap_or(words);
    let video = Video::around(site);
    let addition = match video.caption() {
        Some(caption) => caption.addition(words, &site.text()[site.hit])?,
        None if video.is_alone => caption_at_the_end(document, words, deletion.span)?,
        None => video.caption_after_the_close(words, deletion.span)?,
    };
    let mut edits = vec![addition, deletion];
    edits.sort_by_key(|edit| edit.span);
    let title = format!("Move “{}” to the caption", excerpt(&site.text()[sentence], 40));
    source_fix(site.analysis, site.finding, title, edits)
}

/// The blocks around a close, as far as they can belong to its video.
struct Video<'a> {
    document: &'a Document,
    /// From the close before this one to the pitch.
    before: &'a [Block],
    /// From the pitch to the next video's first words.
    after: &'a [Block],
    /// The offset at which its last beat ends.
    end: usize,
    /// The file holds no other video.
    is_alone: bool,
}

impl<'a> Video<'a> {
    fn around(site: &Site<'a>) -> Video<'a> {
        let document = &site.analysis.document;
        let last_beat = document.beat_at(site.finding.span.start);
        let close = last_beat.map_or(site.block.extent(), |it| it.span);
        let (before, after) = document.blocks.split_at(site.block_index());
        let before = &before[before.len().saturating_sub(CAPTION_REACH)..];
        let after = &after[..after.len().min(CAPTION_REACH)];
        let previous = before.iter().rposition(|it| {
            it.extent().end < close.start && speaks(it) && document.close.overlaps(it.extent())
        });
        let next = after.iter().position(|it| close.end < it.extent().start && speaks(it));
        Video {
            document,
            before: &before[previous.map_or(0, |at| at + 1)..],
            after: &after[..next.unwrap_or(after.len())],
            end: close.end,
            is_alone: previous.is_none() && next.is_none(),
        }
    }

    fn caption(&self) -> Option<Caption<'a>> {
        // Several above the close are the subtitles of its scenes.
        let only_one = |blocks: &'a [Block]| {
            let mut captions = blocks.iter().filter_map(Caption::of);
            captions.next().filter(|_| captions.next().is_none())
        };
        if self.is_alone {
            return self.after.iter().find_map(Caption::of).or_else(|| only_one(self.before));
        }
        let is_first = |block: &&Block| speaks(block) || Caption::of(block).is_some();
        let opens_with_caption = !speaks(self.document.blocks.iter().find(is_first)?);
        if opens_with_caption {
            return only_one(self.before);
        }
        // A heading that ranks above the last beat's opens what belongs to another video, or to all.
        let level = self.before.iter().rev().find_map(heading_level).unwrap_or(0);
        let is_own = |block: &&Block| heading_level(block).is_none_or(|it| it >= level);
        let below = self.after.iter().take_while(is_own).find_map(Caption::of);
        below.or_else(|| only_one(&self.before[self.before.iter().position(speaks)?..]))
    }

    fn caption_after_the_close(&self, words: &str, gone: Span) -> Option<Edit> {
        let last = self.after.iter().take_while(|it| it.extent().start < self.end).last()?;
        let text = &self.document.text;
        let rest = &text[last.extent().end..];
        let end = last.extent().end + rest.find(['\n', '\r']).unwrap_or(rest.len());
        let newline = line_ending(text);
        let caption = format!("{newline}{newline}**Caption:** {words}");
        let next_line = text[end..].strip_prefix(newline).unwrap_or("");
        let is_apart =
            !last.is_fenced() && (next_line.is_empty() || next_line.starts_with(newline));
        is_apart.then(|| Edit::insert(end.max(gone.end), caption))
    }
}

fn speaks(block: &Block) -> bool {
    block.passages().any(|it| it.channel == Channel::Spoken)
}

fn heading_level(block: &Block) -> Option<u8> {
    match block.kind {
        BlockKind::Heading(level) => Some(level),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Caption<'a> {
    block: &'a Block,
    /// In the block's text, without the hashtags and the quote mark at its end.
    words: Span,
}

impl<'a> Caption<'a> {
    fn of(block: &'a Block) -> Option<Caption<'a>> {
        let span = block.passages().filter(|it| it.channel == Channel::Caption).last()?.span;
        let mut text = block.text[span].trim_end_matches(QUOTE_MARKS);
        while !text.is_empty() {
            let (lead, last) = text.rsplit_once(' ').unwrap_or(("", text));
            if !last.starts_with('#') {
                break;
            }
            text = lead.trim_end();
        }
        let words = Span::new(span.start, span.start + text.len());
        text.contains(char::is_alphanumeric).then_some(Caption { block, words })
    }

    /// There is none if the caption makes the same call already, or ends inside markup.
    fn addition(&self, words: &str, call: &str) -> Option<Edit> {
        let text = &self.block.text[self.words];
        let last = Span::new(self.words.end - 1, self.words.end);
        let is_in_markup = self.block.marks.iter().any(|it| it.span.overlaps(last));
        if is_in_markup || normalized(text).contains(&*normalized(call)) {
            return None;
        }
        let is_open = text.ends_with(char::is_alphanumeric) && !self.block.hidden.overlaps(last);
        let joint = if is_open { ". " } else { " " };
        Some(Edit::insert(self.block.source(self.words).end, format!("{joint}{words}")))
    }
}

/// `gone` is what the same fix deletes.
fn caption_at_the_end(document: &Document, words: &str, gone: Span) -> Option<Edit> {
    let (text, newline) = (&document.text, line_ending(&document.text));
    let last_line = text.trim_end().rsplit(['\n', '\r']).next()?.trim_start();
    let opens = |fence: &&str| last_line.starts_with(fence) && text.matches(fence).count() % 2 == 1;
    if ["```", "~~~"].iter().any(opens) {
        return None;
    }
    let last_blocks = document.blocks.iter().rev().take(CAPTION_REACH);
    let mut after = last_blocks.take_while(|it| it.extent().start >= gone.end);
    // Under a heading such as "Notes", a label would be one more note.
    let label = match after.any(|it| heading_level(it).is_some()) {
        true => format!("## Caption{newline}{newline}"),
        false => "**Caption:** ".to_owned(),
    };
    let end = text.trim_end().len().max(gone.end);
    Some(Edit::insert(end, format!("{newline}{newline}{label}{words}")))
}
