//! SubRip, WebVTT and YouTube's SBV. A cue is a line of two times and the text up to the next one,
//! since numbers and blank lines may be missing.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::lines::{self, Line, pattern};
use super::speakers::{Labels, person};
use super::{Passage, Place};
use crate::text::plain;

struct Cue {
    seconds: u32,
    line: usize,
    /// Where another voice starts stand [`VOICE`], its name if a tag gives one, and `VOICE` again.
    lines: Vec<String>,
}

const VOICE: char = '\u{1}';

pub fn has_cues(text: &str) -> bool {
    let first = lines::numbered(text, 0).filter(|it| !it.text.is_empty()).take(3);
    first.into_iter().any(|it| it.text.starts_with("WEBVTT") || timing(it.text).is_some())
}

/// What is said, once, with no tags or sounds.
pub fn passages(text: &str) -> Result<Vec<Passage>> {
    let cues = cues(text)?;
    let labels =
        Labels::of(cues.iter().filter_map(|it| Some(it.lines.first()?.trim_start_matches(VOICE))));
    let (mut passages, mut speaker) = (Vec::<Passage>::new(), None);
    for cue in &cues {
        let mut is_new = true;
        for line in &cue.lines {
            let tagged = line.strip_prefix(VOICE).and_then(|it| it.split_once(VOICE));
            let named = tagged.filter(|it| !it.0.is_empty());
            let turn = named.or_else(|| labels.split(line.trim_start_matches(VOICE))).or(tagged);
            if let Some((name, _)) = turn {
                (speaker, is_new) = (person(name), true);
            }
            let words = turn.map_or(line.as_str(), |it| it.1).trim();
            match passages.last_mut() {
                _ if words.is_empty() => continue,
                Some(last) if !is_new => last.text.extend([" ", words]),
                _ => passages.push(Passage {
                    text: words.to_owned(),
                    speaker: speaker.clone(),
                    place: Some(Place::Seconds(cue.seconds)),
                    line: Some(cue.line),
                    ..Passage::default()
                }),
            }
            is_new = false;
        }
    }
    unroll(&mut passages);
    Ok(passages)
}

fn cues(text: &str) -> Result<Vec<Cue>> {
    let lines: Vec<Line> = lines::numbered(text, 0).collect();
    let (mut cues, mut is_in_note) = (Vec::<Cue>::new(), false);
    for (at, line) in lines.iter().enumerate() {
        if let Some((seconds, rest)) = timing(line.text) {
            cues.push(Cue { seconds, line: line.number, lines: spoken(rest) });
            is_in_note = false;
            continue;
        }
        let starts_with_digit = line.text.starts_with(|c: char| c.is_ascii_digit());
        if starts_with_digit && line.text.contains("-->") {
            let (number, shown) = (line.number, plain::shortened(line.text, 60));
            bail!("line {number} has a broken time: “{shown}”");
        }
        let starts_block = at > 0 && lines[at - 1].text.is_empty();
        if starts_block {
            is_in_note = matches!(line.text.split(' ').next(), Some("NOTE" | "STYLE" | "REGION"));
        }
        let is_before_timing = lines.get(at + 1).is_some_and(|it| timing(it.text).is_some());
        let is_number = line.text.bytes().all(|it| it.is_ascii_digit());
        if let Some(cue) = cues.last_mut() {
            let names_next_cue =
                is_before_timing && (is_number || starts_block && at > cue.line + 1);
            if !is_in_note && !names_next_cue {
                cue.lines.extend(spoken(line.text));
            }
        }
    }
    let is_empty = text.trim().is_empty() || text.starts_with("WEBVTT");
    ensure!(!cues.is_empty() || is_empty, "it has no times, so it is not subtitles");
    Ok(cues)
}

/// A cue's start, and the words that Whisper prints on the same line.
fn timing(line: &str) -> Option<(u32, &str)> {
    // Whisper's ports print plain seconds: `[4.00s -> 8.50s]`.
    static TIMES: LazyLock<Regex> = LazyLock::new(|| {
        let seconds = r"\[[0-9]+\.[0-9]+s? *--?> *[0-9]+\.[0-9]+s?\]";
        pattern(&format!(r"^(?:\[TIME *--> *TIME\]|{seconds}|TIME *--?> *TIME|TIME,TIME$)"))
    });
    let may_be_timed = line.starts_with('[') && line.contains("->")
        || line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(':');
    if !may_be_timed {
        return None;
    }
    let end = TIMES.find(line)?.end();
    let start = line.trim_start_matches('[').split([' ', '-']).next()?;
    Some((lines::seconds(start)?, if line.starts_with('[') { &line[end..] } else { "" }))
}

/// A line without its tags and sounds, parted where another voice starts.
fn spoken(line: &str) -> Vec<String> {
    static VOICES: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^ >]*)? +([^<>]*)>"));
    static TAGS: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?[a-zA-Z0-9][^<>]*>|\{\\[^}]*\}"));
    if line.is_empty() {
        return Vec::new();
    }
    if !line.contains(['<', '>', '{', '[', '(', '&', '♪']) && !line.starts_with('-') {
        return vec![lines::spaced(line)];
    }
    let voiced = VOICES.replace_all(line, format!("\n{VOICE}${{1}}{VOICE}"));
    let untagged = TAGS.replace_all(&voiced, "");
    let decoded = html_escape::decode_html_entities(&untagged);
    let unnamed = format!("{VOICE}{VOICE}");
    let changes = decoded.replace(">> ", ">>").replace(">>", &format!("\n{unnamed}"));
    let turns = changes.split('\n').map(without_sounds);
    let turns = turns.map(|it| it.strip_prefix("- ").map(|it| unnamed.clone() + it).unwrap_or(it));
    turns.filter(|it| !it.is_empty()).collect()
}

pub fn without_sounds(text: &str) -> String {
    static SOUNDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[^\]]*\]|^\([^)]*\)$|♪[^♪]*♪?"));
    lines::spaced(&SOUNDS.replace_all(text, " "))
}

/// Rolling captions start each cue with the end of the last one. Where only a few do, the speaker
/// said it twice.
fn unroll(passages: &mut Vec<Passage>) {
    let repeated = |pair: &[Passage]| {
        let (last, next) = (&pair[0].text, &pair[1].text);
        let ends = next.match_indices(' ').map(|it| it.0).chain([next.len()]);
        let is_tail = |&end: &usize| {
            last.strip_suffix(&next[..end]).is_some_and(|it| it.is_empty() || it.ends_with(' '))
        };
        ends.take(100).filter(is_tail).last().unwrap_or(0)
    };
    let lengths: Vec<usize> = passages.windows(2).map(repeated).collect();
    let is_phrase = |it: &(&Passage, &usize)| it.0.text[..*it.1].contains(' ');
    if passages.iter().skip(1).zip(&lengths).filter(is_phrase).count() * 3 < lengths.len() {
        return;
    }
    for (passage, length) in passages.iter_mut().skip(1).zip(lengths) {
        passage.text = passage.text[length..].trim_start().to_owned();
    }
    passages.retain(|it| !it.text.is_empty());
}
