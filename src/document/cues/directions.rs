//! What a block shows to be scaffolding by its form: stage directions and credit lines.

use super::wording::Wording;
use crate::document::labels::{Name, bare, is_own_note, name_of};
use crate::document::length::pause_in;
use crate::document::prose::{MarkKind, Prose};
use crate::document::timecode::Timecode;
use crate::language::lexicon::voices::{BLANK_HEADS, BLANKS};
use crate::text::words::{count_words, is_quote_mark};
use crate::text::{Span, SpanSet};

/// Anything in square brackets, and asides in round or angle ones that are in italics or bold, fill
/// their line, or stand beside a quoted line.
pub fn stage_directions(prose: &Prose) -> SpanSet {
    let text = prose.text.as_str();
    let mut found = Vec::new();
    let mut open = Vec::new();
    for at in memchr::memchr2_iter(b'[', b']', text.as_bytes()) {
        if prose.hidden.overlaps(Span::new(at, at + 1)) {
            continue;
        }
        if text.as_bytes()[at] == b'[' {
            open.push(at);
        } else if let Some(start) = open.pop()
            && !is_blank(&text[..start], &text[start + 1..at])
        {
            found.push(Span::new(start, at + 1));
        }
    }
    if memchr::memchr2(b'(', b'<', text.as_bytes()).is_some() {
        let is_aside = |span: &Span| is_enclosed(&text[*span]);
        let stressed = prose
            .marks
            .iter()
            .filter(|it| matches!(it.kind, MarkKind::Emphasis | MarkKind::Strong));
        found.extend(stressed.map(|mark| mark.span).filter(is_aside));
        found.extend(
            [prose.whole()]
                .into_iter()
                .chain(prose.lines())
                .filter(is_aside)
                .filter(|it| !is_said_aside(&text[*it])),
        );
        found.extend(notes_in_brackets(text));
        found.extend(prose.lines().filter_map(|line| leading_aside(text, line)));
        found.extend(prose.lines().filter_map(|line| trailing_aside(text, line)));
    }
    found.into_iter().collect()
}

/// "I'm [Your Name]", "we built [project name]": a blank to fill in, which the sentence needs.
fn is_blank(before: &str, inner: &str) -> bool {
    if inner.len() > 30 || inner.contains(':') {
        return false;
    }
    let words = bare(inner);
    let words: Vec<&str> = words.split(' ').collect();
    let is_in_sentence =
        before.strip_suffix(' ').is_some_and(|it| it.ends_with(char::is_alphabetic));
    let is_choice = inner.contains('/') && !inner.contains(' ') && name_of(inner) == Name::Unknown;
    BLANKS.contains(words[0])
        || is_in_sentence
            && words.len() <= 2
            && (is_choice || BLANK_HEADS.contains(words[words.len() - 1]))
            && !Wording::of(inner).describes()
}

fn is_enclosed(text: &str) -> bool {
    let inner = |open, close| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|it: &&str| {
            it.len() < 400 && it.find(close).is_none_or(|at| it[..at].contains(open))
        })
    };
    inner('(', ')').or_else(|| inner('<', '>')).is_some()
}

/// "(I never did find out who had sent it.)"
fn is_said_aside(text: &str) -> bool {
    let wording = Wording::of(text);
    text[1..].starts_with(char::is_uppercase)
        && count_words(text) > 5
        && wording.is_personal()
        && !wording.describes()
}

/// "(Note to self: ask for the invoice.)" and "(pause 2s)", wherever they stand.
fn notes_in_brackets(text: &str) -> impl Iterator<Item = Span> + '_ {
    let mut open = Vec::new();
    memchr::memchr2_iter(b'(', b')', text.as_bytes()).filter_map(move |at| {
        if text.as_bytes()[at] == b'(' {
            open.push(at);
            return None;
        }
        let start = open.pop()?;
        let head = &text[start + 1..text.floor_char_boundary(at.min(start + 40))];
        let is_note = head.split_once(':').is_some_and(|(label, _)| is_own_note(label));
        let is_pause = pause_in(&text[start..at]).is_some() && count_words(head) <= 4;
        (is_note || is_pause).then(|| Span::new(start, at + 1))
    })
}

/// "(laughs)" before what is said.
fn leading_aside(text: &str, line: Span) -> Option<Span> {
    let (inner, rest) = text[line].strip_prefix('(')?.split_once(')')?;
    let starts_speech =
        rest.trim_start().starts_with(|c: char| c.is_uppercase() || is_quote_mark(c));
    (inner.len() < 80 && starts_speech).then(|| Span::new(line.start, line.end - rest.len()))
}

/// "(hold for two seconds)" after a quoted line.
fn trailing_aside(text: &str, line: Span) -> Option<Span> {
    let (before, inner) = text[line].strip_suffix(')')?.rsplit_once(" (")?;
    let is_aside = before.ends_with(['"', '”', '“']) && !Wording::of(inner).is_personal();
    is_aside.then(|| Span::new(line.start + before.len() + 1, line.end))
}

/// A dash, then a name and perhaps where it was said.
pub fn is_byline(line: &str) -> bool {
    let credit = line.trim_start_matches(['—', '–', '―', '-', '~']);
    credit.len() < line.len()
        && credit.len() < 160
        && !credit.trim_start().starts_with(is_quote_mark)
        && (credit.trim_start().starts_with(|c: char| !c.is_lowercase()) && !credit.is_empty()
            || count_words(credit) <= 4 && !credit.ends_with(['.', '!', '?']))
}

/// The name in a credit such as "— Ines Keller, baker", which is one whatever stands above it.
pub fn credited_name(credit: &str) -> Option<&str> {
    if !is_byline(credit) {
        return None;
    }
    let rest = credit.trim_start_matches(['—', '–', '―', '-', '~', ' ']);
    let name = rest.split([',', '(', ':']).next()?.trim_end_matches(['.', ' ']);
    let is_capitalized = |word: &str| word.starts_with(|c: char| c.is_uppercase() || c == '@');
    let is_name = name.split(' ').count() <= 4
        && name.rsplit(' ').next().is_some_and(is_capitalized)
        && is_capitalized(name)
        && !name.ends_with(['!', '?'])
        && name_of(name) == Name::Unknown;
    is_name.then_some(name)
}

/// Where the credit starts in a line such as `"Maps are slow." — Ines Keller`.
pub fn trailing_byline(text: &str, line: Span) -> Option<usize> {
    let tail = text.ceil_char_boundary(line.end.saturating_sub(120).max(line.start));
    let ends =
        text[tail..line.end].match_indices(is_quote_mark).map(|(at, mark)| tail + at + mark.len());
    ends.into_iter().find(|&end| credited_name(text[end..line.end].trim_start()).is_some())
}

/// The words in a direction such as "[ON SCREEN: three loaves]", and what they are.
pub fn labelled_inside(text: &str, direction: Span) -> Option<(Span, Name)> {
    let inner = Span::new(direction.start + 1, direction.end.checked_sub(1)?);
    let (label, _) =
        text.get(inner.range())?.split_once(':').filter(|it| Timecode::find(it.0).is_none())?;
    let words = Span::new(inner.start + label.len() + 1, inner.end).trimmed(text);
    let name = name_of(label);
    let is_heard = matches!(name, Name::Shown | Name::Screen | Name::Caption)
        || name == Name::Speech && text[words].starts_with(is_quote_mark);
    (is_heard && !words.is_empty()).then_some((words, name))
}

/// "FADE OUT.", "CUT TO BLACK."
pub fn is_transition(text: &str) -> bool {
    text.len() < 40 && !text.contains(char::is_lowercase) && Wording::of(text).films
}
