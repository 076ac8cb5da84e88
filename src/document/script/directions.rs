//! What a block shows to be scaffolding by its form: stage directions and credit lines.

use super::labels::bare;
use super::wording::Wording;
use crate::document::prose::{MarkKind, Prose};
use crate::language::lists::voices::BLANKS;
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
        } else if let Some(start) = open.pop() {
            // "[Your Name]" is a blank that was never filled in.
            let first = text[start + 1..at].split(' ').next().unwrap_or("");
            if first.len() > 5 || !BLANKS.contains(&bare(first)) || at - start > 30 {
                found.push(Span::new(start, at + 1));
            }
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
        found.extend(prose.lines().filter_map(|line| leading_aside(text, line)));
        found.extend(prose.lines().filter_map(|line| trailing_aside(text, line)));
    }
    found.into_iter().collect()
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
    let rest = credit.trim_start_matches(['—', '–', '―', '-', '~', ' ']);
    let name = rest.split([',', '(', ':']).next()?.trim_end_matches(['.', ' ']);
    let is_capitalized = |word: &str| word.starts_with(|c: char| c.is_uppercase() || c == '@');
    let is_name = name.split(' ').count() <= 4
        && name.rsplit(' ').next().is_some_and(is_capitalized)
        && is_capitalized(name)
        && !name.ends_with(['!', '?'])
        && super::name_of(name) == super::Name::Unknown;
    (is_byline(credit) && is_name).then_some(name)
}

/// Where the credit starts in a line such as `"Maps are slow." — Ines Keller`.
pub fn trailing_byline(text: &str, line: Span) -> Option<usize> {
    let tail = text.ceil_char_boundary(line.end.saturating_sub(120).max(line.start));
    let ends =
        text[tail..line.end].match_indices(is_quote_mark).map(|(at, mark)| tail + at + mark.len());
    ends.into_iter().find(|&end| credited_name(text[end..line.end].trim_start()).is_some())
}
