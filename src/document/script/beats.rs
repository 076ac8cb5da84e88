//! The sections that carry speech, whatever they are called, and the close.

use super::line::Line;
use super::outline::{Opening, Outline, Section};
use super::reading::{Reading, Role, SPOKEN};
use crate::document::Length;
use crate::document::cues::Channel;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::labels::Name;
use crate::text::{Span, SpanSet, excerpt};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub title: String,
    /// The heading's or label's text.
    pub label: Span,
    /// From the label to the end of the beat's last block.
    pub span: Span,
    pub spoken_words: usize,
    pub length: Length,
    /// The second at which its timecode starts it.
    pub starts_at: Option<u32>,
    /// How many seconds its timecode allows.
    pub seconds: Option<u32>,
}

/// A run of sections under one title, which is a beat if it carries speech.
struct Group {
    opener: usize,
    /// The indexes of its lines.
    lines: std::ops::Range<usize>,
    pause_milliseconds: usize,
    /// It starts another script in the same file: a second version, or the next video.
    starts_script: bool,
}

pub struct Beats {
    pub beats: Vec<Beat>,
    /// Of each script in the file.
    pub close: SpanSet,
    /// The indexes of the lines from the start of each close to the end of its script.
    pub endings: SpanSet,
    /// Of the longest script.
    pub spoken_words: usize,
    pub length: Length,
}

pub fn read(outline: &Outline, reading: &Reading) -> Beats {
    let Reading { roles, extent, .. } = reading;
    let groups = groups(outline);
    let lines =
        |group: &Group| outline.lines[group.lines.clone()].iter().zip(&roles[group.lines.clone()]);
    let words = |group: &Group, channel: Channel| -> usize {
        lines(group)
            .filter(|(_, role)| **role == Role::Heard(channel))
            .map(|(line, _)| line.text.words)
            .sum()
    };
    let length = |group: &Group| {
        let said = lines(group).filter(|(_, role)| **role == SPOKEN);
        let words = said.map(|(line, _)| line.text.words_to_say(line.block)).sum();
        Length { words, pause_milliseconds: group.pause_milliseconds }
    };
    let (mut beats, mut close, mut longest) = (Vec::new(), Vec::new(), (0, Length::default()));
    let mut endings = Vec::new();
    for script in groups.chunk_by(|_, next| !next.starts_script) {
        let spoken: Vec<usize> = script.iter().map(|group| words(group, Channel::Spoken)).collect();
        let lengths: Vec<Length> = script.iter().map(length).collect();
        let whole = (spoken.iter().sum(), lengths.iter().copied().sum());
        longest = std::cmp::max_by_key(longest, whole, |it| it.0);
        let carries = |at: &usize| {
            spoken[*at] > 0
                || words(&script[*at], Channel::OnScreen) > 0
                    && extent.contains(&script[*at].opener)
        };
        let carrying: Vec<usize> = (0..script.len()).filter(carries).collect();
        let opener = |at: usize| &outline.sections[script[at].opener];
        let is_anchored = |at: usize| opener(at).anchor == Some(script[at].opener);
        let has_beats = carrying.iter().any(|&at| is_anchored(at))
            || carrying
                .iter()
                .filter(|&&at| {
                    opener(at).opening != Opening::Top && opener(at).name != Name::Script
                })
                .count()
                > 1;
        for (at, group) in script.iter().enumerate() {
            let is_holder =
                script.get(at + 1).is_some_and(|next| outline.is_within(next.opener, group.opener));
            let is_silent_beat = opener(at).timecode.is_some()
                && is_anchored(at)
                && !is_holder
                && extent.contains(&group.opener);
            let is_beat = carrying.binary_search(&at).is_ok()
                && (has_beats
                    || opener(at).name == Name::Script && groups.iter().any(|it| it.starts_script));
            if is_beat || opener(at).name == Name::Beat || is_silent_beat {
                let mut beat = beat(outline, group, spoken[at], lengths[at], beats.len() + 1);
                // With no beat after it, a hook holds the rest of its video too, but not its time.
                let mut said = lines(group).filter(|(_, role)| **role == SPOKEN);
                let holds_video = opener(at).name == Name::Hook
                    && carrying.last() == Some(&at)
                    && said.nth(1).is_some();
                if let Some(beat) = beat.as_mut().filter(|_| holds_video) {
                    beat.seconds = None;
                }
                beats.extend(beat);
            }
        }
        // A last beat that is only an end card does not hide the pitch before it.
        let last_beat = carrying.iter().rfind(|&&at| spoken[at] > 0 && opener(at).anchor.is_some());
        // Nor does a line that is heard among the notes after it.
        let is_notes = |at: &usize| {
            carrying.binary_search(at).is_err()
                && opener(*at).anchor.is_none()
                && script[*at].lines.len() > 2
        };
        let notes = last_beat
            .filter(|_| outline.body.end < outline.sections.len())
            .and_then(|&at| (at..script.len()).find(is_notes));
        let carrying = &carrying[..carrying.partition_point(|&at| notes.is_none_or(|it| at < it))];
        let Some(&last) = carrying.iter().rfind(|&&at| spoken[at] > 0).or(carrying.last()) else {
            continue;
        };
        let is_shown = |(line, role): &(&Line, &Role)| {
            matches!(role, Role::Heard(Channel::Spoken | Channel::OnScreen))
                && extent.contains(&line.section)
                || **role == SPOKEN
        };
        let mut closing: Vec<_> = script[last..notes.unwrap_or(script.len())]
            .iter()
            .flat_map(lines)
            .filter(is_shown)
            .collect();
        let mut ending = Span::new(script[last].lines.start, script[script.len() - 1].lines.end);
        if !has_beats {
            let said = closing.iter().rfind(|(line, role)| **role == SPOKEN && line.text.words > 0);
            let paragraph = said.or(closing.last()).map_or(0, |(line, _)| line.index);
            closing.retain(|(line, _)| line.index >= paragraph);
            ending.start = outline.lines.partition_point(|line| line.index < paragraph);
        }
        endings.push(ending);
        close.extend(closing.into_iter().map(|(line, _)| line.block.source(line.with_label())));
    }
    read_ranges_as_lengths(&mut beats);
    // A beat that only says when it starts lasts until the next one does.
    for at in 1..beats.len() {
        let gap = beats[at]
            .starts_at
            .zip(beats[at - 1].starts_at)
            .and_then(|(next, start)| next.checked_sub(start));
        beats[at - 1].seconds = beats[at - 1].seconds.or(gap.filter(|&seconds| seconds > 0));
    }
    let (close, endings) = (close.into_iter().collect(), endings.into_iter().collect());
    Beats { beats, close, endings, spoken_words: longest.0, length: longest.1 }
}

/// "(5-7 seconds)" is a length, where no other beat starts or ends at those times.
fn read_ranges_as_lengths(beats: &mut [Beat]) {
    let meets = |pair: &[Beat]| {
        let end = pair[0].starts_at.zip(pair[0].seconds).map(|(start, seconds)| start + seconds);
        end.zip(pair[1].starts_at).is_some_and(|(end, start)| end.abs_diff(start) <= 1)
    };
    if beats.len() > 1 && !beats.windows(2).any(meets) {
        for beat in beats.iter_mut().filter(|it| it.seconds.is_some() && !has_clock_time(&it.title))
        {
            beat.seconds = beat.seconds.map(|it| it + beat.starts_at.take().unwrap_or(0));
        }
    }
}

fn has_clock_time(title: &str) -> bool {
    title
        .as_bytes()
        .windows(3)
        .any(|it| it[0].is_ascii_digit() && it[1] == b':' && it[2].is_ascii_digit())
}

fn groups(outline: &Outline) -> Vec<Group> {
    let mut groups =
        vec![Group { opener: 0, lines: 0..0, pause_milliseconds: 0, starts_script: false }];
    let (mut line, mut latest_start, mut has_anchor, mut has_hook) = (0, 0, false, false);
    for (index, section) in outline.sections.iter().enumerate() {
        let open = &groups[groups.len() - 1];
        let is_anchor = section.anchor == Some(index);
        if index > 0
            && opens_beat(outline, &outline.sections[open.opener], open.opener, section, is_anchor)
        {
            let start = section.timecode.and_then(|it| it.start).filter(|_| is_anchor);
            // A second hook is the next video's, unless it is only a second try at the first.
            let is_hook = is_anchor && section.name == Name::Hook;
            let is_next_hook =
                is_hook && has_hook && outline.sections[open.opener].name != Name::Hook;
            let restarts = start == Some(0) && latest_start > 0 || is_next_hook;
            let is_whole = section.anchor.is_none()
                && (section.name == Name::Script || section.name == Name::Speech && has_anchor);
            groups.push(Group {
                opener: index,
                lines: line..line,
                pause_milliseconds: 0,
                starts_script: restarts || is_whole,
            });
            latest_start = start.unwrap_or(latest_start);
            has_anchor |= is_anchor;
            has_hook = is_hook || has_hook && !is_whole;
        }
        line += outline.lines[line..].iter().take_while(|it| it.section == index).count();
        let group = groups.last_mut().expect("one at least");
        group.lines.end = line;
        group.pause_milliseconds += section.pause_milliseconds;
    }
    groups
}

/// Whether `section` is a beat of its own, rather than a part of the one that `open` began.
fn opens_beat(
    outline: &Outline,
    open: &Section,
    open_index: usize,
    section: &Section,
    is_anchor: bool,
) -> bool {
    if outline.is_slides {
        return section.opening == Opening::Rule;
    }
    let is_open_anchor = open.anchor == Some(open_index);
    let is_deeper = section.level > open.level;
    let is_ranged =
        |it: &Section| it.timecode.is_some_and(|it| it.start.is_some() && it.length.is_some());
    match section.opening {
        Opening::Rule => false,
        _ if section.name == Name::Beat => true,
        _ if open.name == Name::Beat
            && (is_deeper || open.level == LINE_LEVEL && section.name.is_part()) =>
        {
            false
        }
        // A timed heading has its time already, whatever lines and rows it is broken into.
        _ if is_open_anchor
            && is_ranged(open)
            && open.level < LINE_LEVEL
            && section.level >= LINE_LEVEL =>
        {
            false
        }
        Opening::TableRow => is_anchor || open.opening == Opening::TableRow || !is_open_anchor,
        // "## Voiceover" beside "## Scene 1" is that scene's.
        _ if section.field.is_some() && !is_anchor => {
            section.level < open.level
                || section.level == open.level
                    && !(is_open_anchor
                        && section.field == Some(Name::Speech)
                        && section.name == Name::Speech
                        && open.name == Name::Scene)
                || open.opening == Opening::Head
                || open.opening == Opening::Top
        }
        _ if is_deeper && is_open_anchor => {
            is_ranged(section)
                || section.name == Name::Scene
                || is_anchor && !is_ranged(open) && open.name != Name::Scene
        }
        _ => {
            is_anchor
                || section.level <= LINE_LEVEL
                || !is_deeper
                || matches!(open.opening, Opening::Top | Opening::Head)
                || open.name == Name::Script
        }
    }
}

fn beat(
    outline: &Outline,
    group: &Group,
    spoken_words: usize,
    length: Length,
    number: usize,
) -> Option<Beat> {
    let section = &outline.sections[group.opener];
    let lines = &outline.lines[group.lines.clone()];
    let first_title =
        lines.iter().take(3).find(|line| line.is_title).map(|line| (line.block, line.text.span));
    let (block, span) = match (section.block, section.title) {
        (Some(block), Some(title)) => (block, title.span),
        (Some(block), None) => first_title.unwrap_or((block, block.lines().next()?)),
        (None, _) => first_title?,
    };
    let words = block.text[span].trim_end_matches([' ', ':', '-', '–', '—', '|', '·']);
    let label = block.source(Span::new(span.start, span.start + words.len()));
    let title = match section.opening {
        Opening::Rule if first_title.is_none() => format!("Slide {number}"),
        Opening::TableRow => excerpt(words, 60),
        _ => words.to_owned(),
    };
    let end =
        lines.last().map_or(label.end, |line| line.block.source(line.text.span).end.max(label.end));
    // "Version 2 (30-45 seconds)" gives the least and the most that it may take.
    let (starts_at, seconds) = match section.timecode {
        Some(it) if section.name == Name::Script => {
            (None, it.length.map(|length| length + it.start.unwrap_or(0)))
        }
        Some(it) => (it.start, it.length),
        None => (None, None),
    };
    Some(Beat {
        title,
        label,
        span: Span::new(label.start, end),
        spoken_words,
        length,
        starts_at,
        seconds,
    })
}
