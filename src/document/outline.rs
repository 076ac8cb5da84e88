//! Lays a script's labels over its blocks: beats, sections of notes, and the close.

use super::cues::Channel;
use super::labels::{self, LabelKind};
use super::{Block, BlockKind};
use crate::text::Span;
use crate::text::words::is_quote_mark;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub title: String,
    /// The heading's or label's text.
    pub label: Span,
    /// From the label to the end of the beat's last block.
    pub span: Span,
    pub spoken_words: usize,
    /// How many seconds its timecode allows.
    pub seconds: Option<u32>,
}

/// Below every heading.
const LABEL_LEVEL: u8 = 7;

/// Finds the beats, and marks each block that a section takes out of the speech.
pub(super) fn read(blocks: &mut [Block]) -> Vec<Beat> {
    mark_sections(blocks);
    let mut beats: Vec<Beat> = Vec::new();
    let mut starts = Vec::new();
    let mut open_level = None;
    for block in blocks.iter() {
        let level = level_of(block);
        // A bold label has no level, so only a heading that is not part of the speech ends its beat.
        let is_narration =
            block.cues.labels.first().is_some_and(|it| it.kind == LabelKind::Narration);
        if level < LABEL_LEVEL && open_level.is_some_and(|open| level <= open) && !is_narration {
            open_level = None;
        }
        let mut spoken = block.passages().filter(|it| it.channel == Channel::Spoken).peekable();
        let labels = block.cues.labels.iter().filter(|label| label.kind == LabelKind::Beat);
        for label in labels.map(Some).chain([None]) {
            let end = label.map_or(block.text.len(), |label| label.span.start);
            if let Some(beat) = beats.last_mut().filter(|_| open_level.is_some() && end > 0) {
                let before = std::iter::from_fn(|| spoken.next_if(|it| it.span.start < end));
                beat.spoken_words += before.map(|passage| passage.words).sum::<usize>();
                beat.span.end = block.source(Span::new(0, end).trimmed(&block.text)).end;
            }
            let Some(label) = label else { break };
            while spoken.next_if(|passage| passage.span.start < end).is_some() {}
            let title = block.text[label.span].trim_end_matches([' ', ':', '-', '–', '—', '|']);
            let span = block.source(Span::new(end, end + title.len()));
            let timecode = labels::find_timecode(title);
            starts.push(timecode.map(|it| it.start));
            let seconds = timecode.and_then(|it| match it.end {
                Some(end) => end.checked_sub(it.start),
                None => (!title[it.span].contains(':')).then_some(it.start),
            });
            beats.push(Beat {
                title: title.to_owned(),
                label: span,
                span,
                spoken_words: 0,
                seconds,
            });
            open_level = Some(level);
        }
    }
    // A beat that only says when it starts lasts until the next one does.
    for (beat, pair) in beats.iter_mut().zip(starts.windows(2)) {
        if let (None, [Some(start), Some(next)]) = (beat.seconds, pair) {
            beat.seconds = next.checked_sub(*start).filter(|&seconds| seconds > 0);
        }
    }
    beats
}

fn level_of(block: &Block) -> u8 {
    if let BlockKind::Heading(level) = block.kind { level } else { LABEL_LEVEL }
}

struct Section {
    kind: LabelKind,
    level: u8,
    blocks: usize,
}

fn mark_sections(blocks: &mut [Block]) {
    let mut section: Option<Section> = None;
    let mut follows_quote = false;
    let has_beats = blocks.iter().any(Block::has_beat_label);
    for block in blocks {
        let level = level_of(block);
        let label = block.cues.labels.first().filter(|label| label.span.start == 0).copied();
        let has_ended = |open: &mut Section| {
            let speech_resumes = label.is_some_and(|it| it.kind == LabelKind::Narration);
            if block.has_beat_label() || level < LABEL_LEVEL {
                block.has_beat_label() || level <= open.level
            } else if open.level < LABEL_LEVEL {
                false
            } else if open.kind == LabelKind::Notes {
                speech_resumes
            } else {
                // "**Visual:**" on its own line takes the next paragraph, or the next list.
                label.is_some() || open.blocks > 0 && block.kind != BlockKind::ListItem
            }
        };
        section.take_if(has_ended);
        if let Some(open) = &mut section {
            block.section = Some(open.kind.channel());
            open.blocks += 1;
        } else if let Some(label) = label.filter(|label| label.span.end == block.text.len()) {
            // Without beats, a heading such as "Time" or "Music" is the title of a topic.
            let is_topic = !has_beats && level < LABEL_LEVEL && label.kind == LabelKind::Direction;
            if label.kind.channel() != Channel::Spoken && !is_topic {
                section = Some(Section { kind: label.kind, level, blocks: 0 });
            }
        }
        if follows_quote && block.cues.is_byline {
            block.section = Some(Channel::Unheard);
        }
        follows_quote = block.in_blockquote || block.text.ends_with(is_quote_mark);
    }
}

/// The last beat's spoken and on-screen text; with no beats, the last spoken paragraph.
pub(super) fn close(blocks: &[Block], beats: &[Beat]) -> Vec<Span> {
    let is_spoken = |block: &&Block| {
        block.passages().any(|passage| passage.channel == Channel::Spoken && passage.words > 0)
    };
    // A last beat that is only an end card does not hide the pitch before it.
    let has_words = |beat: &&Beat| !shown_within(blocks, beat.span).is_empty();
    let extent = match beats.iter().rfind(has_words) {
        None if !beats.is_empty() => Span::default(),
        Some(beat) => beat.span,
        None => blocks.iter().rfind(is_spoken).map(Block::extent).unwrap_or_default(),
    };
    shown_within(blocks, extent)
}

fn shown_within(blocks: &[Block], extent: Span) -> Vec<Span> {
    let first = blocks.partition_point(|block| block.extent().end <= extent.start);
    let within = blocks[first..].iter().take_while(|block| block.extent().start < extent.end);
    let passages = within.flat_map(|block| {
        let shown = block.passages().filter(|passage| passage.channel != Channel::Caption);
        shown.map(|passage| block.source(passage.span))
    });
    passages.filter(|&span| extent.covers(span)).collect()
}
