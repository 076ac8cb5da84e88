//! Running text, with whatever times and speakers it marks: a transcript, an article or a book.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::lines::{self, Line, pattern};
use super::speakers::{Labels, label, looks_like_a_name, person};
use super::{Format, Passage, Place, Work, filled, letters, subtitles, with_plain_spaces};
use crate::language::lexicon::formats::{NOT_SPEECH, OWN_LABELS, READERS_LABELS};
use crate::text::plain;

/// A line, less the time and the name that it starts with.
#[derive(Default)]
struct Marked {
    number: usize,
    seconds: Option<u32>,
    /// One that no colon follows.
    name: Option<String>,
    text: String,
    is_heading: bool,
    starts_block: bool,
}

pub(super) fn work(lines: &[Line]) -> Work {
    let (lines, mut work) = without_licence(lines);
    let heading = lines.iter().find(|it| !it.text.is_empty()).and_then(Line::heading);
    work.title = work.title.or(heading.filter(|it| it.0 == 1).map(|it| lines::plain(it.1)));
    let mut marked = mark(lines);
    let is_timed = is_timed(&marked);
    let starts = marked.iter().filter(|it| !it.is_heading);
    let labels = Labels::of(starts.map(|it| it.text.as_str()));
    let turns_named = marked.iter().filter(|it| it.name.is_some() || is_numbered_speaker(it));
    work.is_speech = is_timed || labels.show_turns() || turns_named.count() > 1;
    if is_timed {
        drop_titles(&mut marked);
    }
    work.passages = if work.is_speech { turns(marked, &labels) } else { paragraphs(lines) };
    work
}

/// Lines that are known to be speech.
pub(super) fn speech(lines: &[Line]) -> Vec<Passage> {
    let mut marked = mark(lines);
    // Readwise puts a name on a line of its own, with nothing to mark it.
    for line in &mut marked {
        let is_bare = line.text.split(' ').count() <= 4 && !line.text.ends_with(ends_a_clause);
        if is_bare && looks_like_a_name(&line.text) && !line.text.contains(':') {
            line.name = filled(&std::mem::take(&mut line.text)).or(line.name.take());
        }
    }
    let labels = Labels::of(marked.iter().map(|it| it.text.as_str()));
    turns(marked, &labels)
}

/// What is said in subtitles or a timed transcript, as markdown. None for any other text.
pub fn markdown(text: &str, format: Format) -> Result<Option<String>> {
    /// A paragraph ends with the first sentence past this many bytes, or at four times as many.
    const PARAGRAPH_BYTES: usize = 400;
    let text = &*with_plain_spaces(text);
    let passages = if format == Format::Subtitles || subtitles::has_cues(text) {
        subtitles::passages(text)?
    } else {
        let lines = lines::body(text, 0);
        if !is_timed(&mark(&lines)) {
            return Ok(None);
        }
        work(&lines).passages
    };
    let (mut markdown, mut paragraph) = (String::new(), 0);
    for Passage { text, .. } in passages {
        paragraph += text.len();
        let is_over =
            paragraph > PARAGRAPH_BYTES * if text.ends_with(['.', '!', '?']) { 1 } else { 4 };
        markdown += &plain::markdown_paragraph(&text);
        markdown += if is_over { "\n\n" } else { " " };
        paragraph *= usize::from(!is_over);
    }
    Ok(Some(markdown))
}

/// A book of Project Gutenberg without what the project has put round it.
fn without_licence<'a>(lines: &'a [Line<'a>]) -> (&'a [Line<'a>], Work) {
    let is_mark = |line: &Line, word: &str| {
        line.text.starts_with(['*', 'E']) && {
            let upper = line.text.trim_start_matches(['*', ' ']).to_uppercase();
            upper.starts_with(word) && upper.contains("PROJECT GUTENBERG")
        }
    };
    let Some(start) = lines.iter().take(500).position(|it| is_mark(it, "START OF")) else {
        return (lines, Work::default());
    };
    let (head, rest) = (&lines[..start], &lines[start + 1..]);
    let end = rest.iter().position(|it| is_mark(it, "END OF")).unwrap_or(rest.len());
    let field = |name: &str| head.iter().find_map(|it| filled(it.text.strip_prefix(name)?));
    (&rest[..end], Work { title: field("Title:"), author: field("Author:"), ..Work::default() })
}

fn mark(lines: &[Line]) -> Vec<Marked> {
    // YouTube glues the time, as a screen reader says it, between the time and the words.
    static GLUED: LazyLock<Regex> = LazyLock::new(|| {
        let unit = "(?:hours?|minutes?|seconds?|Stunden?|Minuten?|Sekunden?)";
        pattern(&format!(r"^((?:[0-9]+:)?[0-9]+:[0-9]{{2}})[0-9]+ {unit}(?:,? [0-9]+ {unit})*"))
    });
    static FIRST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[\[(]?(TIME)(?: ?[-–] ?TIME)?(?:[\])]:? ?|:? |$)(?:[-–] )?"));
    static AFTER_NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^([^:.?!]{1,50}?|[^:?!]{1,30}?):? (?:[-–•] )?(?:[\[(](TIME)[\])]:? ?|(TIME)(?::? |$))",
        )
    });
    let mut marked = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|it| !it.1.text.is_empty()) {
        let starts_block = at == 0 || lines[at - 1].text.is_empty();
        let (text, is_heading) = (lines::plain(line.text), line.heading().is_some());
        let mut mark =
            Marked { number: line.number, is_heading, starts_block, ..Marked::default() };
        let has_time =
            text.as_bytes().windows(2).take(60).any(|it| it[0].is_ascii_digit() && it[1] == b':');
        let mut rest = text.as_str();
        // Show notes say when each of their links comes up.
        let is_listed_link =
            line.text.starts_with(['-', '*', '+']) && line.text[1..].starts_with(" [");
        if has_time {
            if let Some(found) = GLUED.captures(&text).or_else(|| FIRST.captures(&text)) {
                (mark.seconds, rest) = (lines::seconds(&found[1]), &text[found[0].len()..]);
            } else if let Some(found) = AFTER_NAME.captures(&text).filter(|_| !is_listed_link) {
                let (name, words) = (&found[1], &text[found[0].len()..]);
                let is_alone = words.is_empty() && name.split(' ').count() <= 3;
                let is_set_off = found.get(2).is_some() || line.text.starts_with("**");
                if looks_like_a_name(name) && (is_set_off || words.is_empty())
                    || is_alone && starts_block
                {
                    mark.seconds =
                        found.get(2).or(found.get(3)).and_then(|it| lines::seconds(it.as_str()));
                    (mark.name, rest) = (Some(name.to_owned()), words);
                }
            }
        }
        mark.text = rest.to_owned();
        marked.push(mark);
    }
    marked
}

/// Whether times mark the whole text, as they do not an article that has a timetable in it.
fn is_timed(marked: &[Marked]) -> bool {
    let timed = marked.iter().filter(|it| it.seconds.is_some() && !it.is_heading).count();
    timed > 0 && timed * 5 >= marked.len()
}

fn is_numbered_speaker(line: &Marked) -> bool {
    let is_short = line.text.len() < 16 && line.text.ends_with(|c: char| c.is_ascii_digit());
    is_short && matches!(line.text.split(' ').next(), Some("Speaker" | "Sprecher"))
}

fn ends_a_clause(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | ',' | '…' | '"' | '”' | '“')
}

/// Takes out what stands before the first time, and the chapters' titles that YouTube puts
/// between captions of one line each.
fn drop_titles(marked: &mut Vec<Marked>) {
    let first = marked.iter().position(|it| it.seconds.is_some()).unwrap_or(0);
    let is_short =
        |it: &Marked| it.text.split(' ').count() <= 10 && !it.text.ends_with(ends_a_clause);
    let is_further = |at: usize| {
        let is_first_line = marked[at - 1].seconds.is_some() && marked[at - 1].text.is_empty();
        marked[at].seconds.is_none() && !is_first_line
    };
    let further: Vec<usize> = (first + 1..marked.len()).filter(|&at| is_further(at)).collect();
    let timed = marked.iter().filter(|it| it.seconds.is_some() && it.name.is_none()).count();
    if further.len() * 3 <= timed {
        for at in further {
            marked[at].is_heading |= is_short(&marked[at]) && at + 1 < marked.len();
        }
    }
    // A first turn may come without its time, and a summary comes without a speaker.
    let is_turn =
        |it: &Marked| label(&it.text).is_some_and(|it| looks_like_a_name(it.0) && it.1.len() > 60);
    let start = marked[..first].iter().position(is_turn).unwrap_or(first);
    marked.drain(..start);
}

fn turns(marked: Vec<Marked>, labels: &Labels) -> Vec<Passage> {
    let mut passages = Vec::new();
    let (mut speaker, mut place, mut is_in_notes) = (None, None, false);
    for line in marked {
        place = line.seconds.map(Place::Seconds).or(place);
        let turn = match &line.name {
            Some(name) => Some((name.as_str(), line.text.as_str())),
            None if is_numbered_speaker(&line) => Some((line.text.as_str(), "")),
            None if line.is_heading => None,
            None => labels.split(&line.text),
        };
        let head = line.text.split(':').next().filter(|it| it.len() < 30).map(letters);
        let opens_notes =
            head.is_some_and(|it| NOT_SPEECH.contains(&it) || READERS_LABELS.contains(&it));
        let is_label = line.is_heading
            || line.starts_block && line.seconds.is_none() && line.text.contains(':');
        if turn.is_some() || line.seconds.is_some() {
            is_in_notes = false;
        } else if is_label && (opens_notes || line.is_heading) {
            is_in_notes = opens_notes;
        }
        if let Some((name, _)) = turn {
            speaker = person(name);
        }
        let words = turn.map_or(line.text.as_str(), |it| it.1);
        let (seconds, words) = leading_time(words);
        place = seconds.map(Place::Seconds).or(place);
        let is_footer = words.starts_with("Transcribed by ");
        let text = subtitles::without_sounds(words);
        if !(line.is_heading || is_in_notes || is_footer || text.is_empty()) {
            let (speaker, line) = (speaker.clone(), Some(line.number));
            passages.push(Passage { text, speaker, place, line, ..Passage::default() });
        }
    }
    passages
}

/// A time in brackets after the speaker's name.
fn leading_time(words: &str) -> (Option<u32>, &str) {
    let bracketed = words.strip_prefix(['[', '(']).and_then(|it| it.split_once([']', ')']));
    match bracketed.filter(|it| it.0.contains(':')).map(|it| (lines::seconds(it.0), it.1)) {
        Some((Some(seconds), rest)) => (Some(seconds), rest),
        _ => (None, words),
    }
}

fn paragraphs(lines: &[Line]) -> Vec<Passage> {
    let goes_on = |last: &Line, next: &Line| {
        let is_block = |it: &Line| it.text.is_empty() || it.heading().is_some();
        !is_block(last) && !is_block(next) && next.item().is_none()
    };
    let paragraph = |lines: &[Line]| {
        let words: Vec<&str> =
            lines.iter().map(|it| it.text.trim_start_matches(['>', ' '])).collect();
        let text = lines::plain(&words.join(" "));
        Passage { text, line: Some(lines[0].number), ..Passage::default() }
    };
    let is_note = |it: &Passage| {
        it.text
            .split_once(':')
            .is_some_and(|it| it.0.len() < 30 && OWN_LABELS.contains(&letters(it.0)))
    };
    lines
        .chunk_by(goes_on)
        .map(paragraph)
        .filter(|it| !it.text.is_empty() && !is_note(it))
        .collect()
}
