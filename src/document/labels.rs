//! The words by which a script labels its parts, and its timecodes.

use super::cues::Channel;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelKind {
    Beat,
    /// Production notes, to-dos, the list of sources.
    Notes,
    /// What the camera or the editor does.
    Direction,
    OnScreen,
    Caption,
    /// The writer's own voice, or a part of their speech such as the hook.
    Narration,
    /// Someone else, by name.
    Speaker,
}

impl LabelKind {
    pub fn channel(self) -> Channel {
        match self {
            LabelKind::Notes | LabelKind::Direction => Channel::Unheard,
            LabelKind::OnScreen => Channel::OnScreen,
            LabelKind::Caption => Channel::Caption,
            LabelKind::Beat | LabelKind::Narration | LabelKind::Speaker => Channel::Spoken,
        }
    }
}

#[rustfmt::skip]
const NAMES: &[(LabelKind, &[&str])] = &[
    (LabelKind::Notes, &[
        "notes", "note", "todo", "todos", "to do", "to dos", "sources", "references", "research",
        "shot list", "shotlist", "checklist", "metadata", "outtakes", "cut lines", "alternatives",
        "notiz", "notizen", "anmerkung", "anmerkungen", "quellen", "hinweise", "recherche",
        "produktionsnotizen", "produktionshinweise", "regienotizen", "drehnotizen", "schnittnotizen",
        "production", "produktion", "post production", "props", "requisiten",
    ]),
    (LabelKind::Direction, &[
        "b roll", "broll", "a roll", "visual", "visuals", "video", "shot", "shots", "camera", "sfx",
        "vfx", "gfx", "music", "sound", "direction", "stage direction", "stage directions", "action",
        "cut", "cut to", "transition", "footage", "setting", "location", "delivery", "tone", "time",
        "timing", "timecode", "duration", "source", "bild", "kamera", "musik", "schnitt", "regie",
        "regieanweisung", "einstellung", "zeit", "dauer", "quelle", "fade in", "fade out", "lighting",
    ]),
    (LabelKind::OnScreen, &[
        "on screen", "onscreen", "on screen text", "onscreen text", "text on screen", "screen text",
        "text", "ost", "super", "overlay", "text overlay", "title", "title card", "end card",
        "end screen", "lower third", "chyron", "einblendung", "texteinblendung", "bauchbinde",
        "bildschirmtext", "titel", "text im bild",
    ]),
    (LabelKind::Caption, &[
        "caption", "captions", "post caption", "description", "hashtags", "bildunterschrift",
        "beschreibung", "begleittext",
    ]),
    (LabelKind::Narration, &[
        "vo", "v o", "voiceover", "voice over", "voice", "narrator", "narration", "host", "me",
        "spoken", "speech", "script", "audio", "dialogue", "on camera", "to camera", "talking head",
        "hook", "intro", "outro", "close", "closing", "cta", "cold open", "sprecher", "sprecherin",
        "sprechertext", "off", "off text", "erzähler", "erzählerin", "ich", "ton", "einstieg",
        "schluss",
    ]),
];

/// What a heading or label is by its words alone.
pub fn named(label: &str, beat_names: &[String]) -> Option<LabelKind> {
    let label = label[timecode_prefix(label)..].trim_start_matches(|c: char| !c.is_alphanumeric());
    if is_beat(label, "beat") || beat_names.iter().any(|name| is_beat(label, name)) {
        return Some(LabelKind::Beat);
    }
    let head = label.split(['(', '[', ':', '—', '–', '|', '/']).next()?.split(" - ").next()?;
    if head.len() > 48 {
        return None;
    }
    let head = head.to_lowercase();
    let words: Vec<&str> =
        head.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    let name = words.join(" ");
    if let Some((kind, _)) = NAMES.iter().find(|(_, names)| names.contains(&name.as_str())) {
        return Some(*kind);
    }
    match words[..] {
        [_, .., "notes" | "notizen"] if words.len() <= 4 && !words.contains(&"speaker") => {
            Some(LabelKind::Notes)
        }
        ["notes" | "note", "for" | "to", ..]
        | ["notizen" | "hinweise", "für" | "zum" | "zur", ..] => Some(LabelKind::Notes),
        ["editor" | "editors" | "director" | "production", .., "note"] => Some(LabelKind::Notes),
        ["b", "roll", _] => Some(LabelKind::Direction),
        [_, "caption"] | ["caption", "for", _] => Some(LabelKind::Caption),
        _ => None,
    }
}

/// "Beat", "BEAT 2: hook", "Beat #3", "Beat four"; not "Beat the heat".
fn is_beat(label: &str, name: &str) -> bool {
    const NUMBERS: &[&str] = &[
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eins",
        "zwei", "drei", "vier", "fünf", "sechs", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii",
        "ix", "x",
    ];
    let label = label.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
    let Some((head, rest)) = label.split_at_checked(name.len()) else { return false };
    if head.to_lowercase() != name.to_lowercase() {
        return false;
    }
    let sets_off_title = |rest: &str| {
        !rest.starts_with('-') && !rest.trim_start().starts_with(char::is_alphanumeric)
    };
    let numbered = rest.trim_start_matches([' ', '#', '-', '_']);
    let (number, title) =
        numbered.split_at(numbered.find(|c: char| !c.is_alphanumeric()).unwrap_or(numbered.len()));
    if number.starts_with(|c: char| c.is_ascii_digit()) {
        let is_sentence =
            title.trim_start().starts_with(char::is_lowercase) && title.split(' ').count() > 3;
        return !is_sentence;
    }
    if rest.starts_with(' ') && NUMBERS.contains(&number.to_lowercase().as_str()) {
        return sets_off_title(title);
    }
    sets_off_title(rest) && !rest.starts_with([',', '\'', '’'])
}

/// Whether a label before a colon reads as a person's name, perhaps with a direction in brackets.
pub fn is_speaker(label: &str) -> bool {
    let name = label.split(['(', '[']).next().unwrap_or("").trim();
    let is_name = |word: &str| {
        let is_adjective = ["less", "ary", "ive", "ing"].iter().any(|end| word.ends_with(end));
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || c == '.');
        word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
            && is_plain
            && !is_adjective
    };
    name.starts_with(char::is_uppercase)
        && name.split(' ').count() <= 3
        && name.split(' ').all(is_name)
}

/// What a table column with this header holds.
pub fn column_channel(header: &str) -> Option<Channel> {
    match named(header, &[])? {
        LabelKind::Beat => Some(Channel::Unheard),
        kind => Some(kind.channel()),
    }
}

/// A clock time or a range of them, in seconds: `0:05`, `0:05–0:17`, `5-17s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timecode {
    pub span: Span,
    pub start: u32,
    pub end: Option<u32>,
}

pub fn find_timecode(text: &str) -> Option<Timecode> {
    let mut previous = ' ';
    text.char_indices().take(200).find_map(|(at, c)| {
        let is_start = !std::mem::replace(&mut previous, c).is_alphanumeric();
        let timecode = timecode_at(text, at).filter(|_| is_start)?;
        // In "Beat 1 - 0:05" the 1 is no time.
        (timecode.end.is_none() || !text[..at].to_lowercase().ends_with("beat "))
            .then_some(timecode)
    })
}

/// The length of the timecode that opens `line`, with its brackets and the separator after it.
pub fn timecode_prefix(line: &str) -> usize {
    let opening = usize::from(line.starts_with(['(', '[']));
    let Some(timecode) = timecode_at(line, opening) else { return 0 };
    let after = &line[timecode.span.end..];
    let Some(after) = after.strip_prefix([')', ']']).or((opening == 0).then_some(after)) else {
        return 0;
    };
    let rest = after.trim_start_matches([' ', '-', '–', '—', ':', '|']);
    // "9:14 was too early" is speech.
    let is_set_off = opening == 1 || rest.is_empty() || after.len() - rest.len() > 1;
    let is_range = timecode.end.is_some() && !rest.starts_with(char::is_lowercase);
    if is_set_off || is_range { line.len() - rest.len() } else { 0 }
}

fn timecode_at(text: &str, at: usize) -> Option<Timecode> {
    let (start, start_is_time, rest) = clock(&text[at..])?;
    let gap = rest.trim_start_matches([' ', '-', '–', '—', '→']);
    let is_joined = !rest[..rest.len() - gap.len()].trim().is_empty();
    let span_to = |rest: &str| Span::new(at, text.len() - rest.len());
    match clock(gap).filter(|_| is_joined) {
        Some((end, true, rest)) => Some(Timecode { span: span_to(rest), start, end: Some(end) }),
        _ => start_is_time.then(|| Timecode { span: span_to(rest), start, end: None }),
    }
}

/// Seconds, whether they were written as a time, and the text after them.
fn clock(text: &str) -> Option<(u32, bool, &str)> {
    let length = text.bytes().take(9).take_while(|b| b.is_ascii_digit() || *b == b':').count();
    let digits = text[..length].trim_end_matches(':');
    let seconds = digits.split(':').try_fold(0u32, |sum, part| {
        sum.checked_mul(60)?.checked_add(part.parse().ok().filter(|_| part.len() <= 3)?)
    })?;
    let rest = &text[digits.len()..];
    let units = ["s", " s", "sec", " sec", " seconds", " Sek"];
    let after_unit = units.iter().filter_map(|unit| rest.strip_prefix(unit));
    match after_unit.into_iter().find(|rest| !rest.starts_with(char::is_alphanumeric)) {
        Some(rest) => Some((seconds, true, rest)),
        None => Some((seconds, digits.contains(':'), rest)),
    }
}
