//! Times as people write them into scripts: `0:05`, `[0:05–0:17]`, `5-17s`, `(30 sec)`, `Sek. 0 bis 3`.

use crate::language::lexicon::time::{BEFORE_TIMES, MINUTES, SECONDS, UNTIL};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timecode {
    pub span: Span,
    /// In seconds, as are the others. A duration alone has no start.
    pub start: Option<u32>,
    pub length: Option<u32>,
}

/// Only this much of a title is searched.
const REACH: usize = 200;
const SEPARATORS: [char; 7] = ['-', '–', '—', ':', '|', '·', '•'];

impl Timecode {
    /// The timecode in a title. A range beats a point, and "in 15 minutes" is only words.
    pub fn find(title: &str) -> Option<Timecode> {
        let title = &title[..title.floor_char_boundary(REACH)];
        let (mut best, mut from): (Option<Timecode>, usize) = (None, 0);
        for (at, _) in title.match_indices(|c: char| c.is_ascii_digit()) {
            if at < from || title[..at].ends_with(|c: char| c.is_alphanumeric() || c == '$') {
                continue;
            }
            let Some(found) = Timecode::at(title, at).filter(|it| it.is_set_off(title)) else {
                continue;
            };
            if found.start.is_some() && found.length.is_some() {
                return Some(found);
            }
            from = found.span.end;
            best = Some(best.map_or(found, |best| Timecode {
                start: best.start.or(found.start),
                length: best.length.or(found.length),
                ..best
            }));
        }
        best
    }

    /// The timecode that opens `line`. Its span takes in its brackets and the separator after it.
    pub fn leading(line: &str) -> Option<Timecode> {
        let bare =
            line.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        let is_bracketed = bare.starts_with(['(', '[']);
        let found = Timecode::at(line, line.len() - bare.len() + usize::from(is_bracketed))?;
        let mut after = &line[found.span.end..];
        if is_bracketed {
            after = after.strip_prefix([')', ']'])?;
        }
        let rest = after.trim_start_matches(|c| c == ' ' || SEPARATORS.contains(&c));
        let is_separated =
            !after[..after.len() - rest.len()].trim().is_empty() && !after.starts_with('-');
        // "9:14 was too early" and "30 seconds: that is all it takes" are speech.
        let is_lead = match (found.start, found.length) {
            _ if is_bracketed => true,
            (Some(_), Some(_)) => {
                is_separated || !rest.starts_with(|c: char| c.is_lowercase() || c == '.')
            }
            (Some(_), None) => is_separated || rest.is_empty(),
            (None, _) => false,
        };
        is_lead.then_some(Timecode { span: Span::new(0, line.len() - rest.len()), ..found })
    }

    fn is_set_off(&self, title: &str) -> bool {
        let before = title[..self.span.start].trim_end_matches([' ', '~', '≈']);
        let after = title[self.span.end..].trim_start();
        let is_edge = |c: char| !c.is_alphanumeric();
        let is_inside_brackets = before.rfind(['(', '[']) > before.rfind([')', ']']);
        let stands_apart = before.chars().next_back().is_none_or(is_edge)
            && after.chars().next().is_none_or(is_edge);
        title[self.span].contains(':') || self.start.is_some() || is_inside_brackets || stands_apart
    }

    fn at(text: &str, at: usize) -> Option<Timecode> {
        let first = Clock::read(&text[at..])?;
        let span_to = |rest: &str| Span::new(at, text.len() - rest.len());
        let word_before = text[..at].trim_end().rsplit([' ', '(', '[']).next().unwrap_or("");
        let is_announced = BEFORE_TIMES.contains(&word_before.to_lowercase());
        if let Some(last) = after_dash(first.rest).and_then(Clock::read) {
            // In "Beat 1 - 0:05" the 1 is no time.
            let is_alike = first.has_colon == last.has_colon || first.amount == 0.0;
            let unit = last.unit.or(is_announced.then_some(1.0));
            let is_numbering = first.unit.is_none()
                && first.rest.starts_with(' ')
                && word_before.ends_with(char::is_alphabetic)
                && !is_announced
                && first.amount > 0.0;
            if let Some(unit) = unit.filter(|_| (is_alike || first.unit.is_some()) && !is_numbering)
            {
                let (start, end) = (first.seconds(unit), last.seconds(unit));
                let length = end.checked_sub(start);
                return Some(Timecode { span: span_to(last.rest), start: Some(start), length });
            }
        }
        let seconds = first.seconds(first.unit?);
        let (start, length) =
            if first.has_colon { (Some(seconds), None) } else { (None, Some(seconds)) };
        Some(Timecode { span: span_to(first.rest), start, length })
    }
}

/// The seconds in a length such as `90`, `1:30` or `2 min`; of `45-60s`, the most.
pub fn seconds_in(text: &str) -> Option<u32> {
    let first = Clock::read(text.trim_start_matches(|c: char| !c.is_ascii_digit()))?;
    let last = after_dash(first.rest).and_then(Clock::read).unwrap_or(first);
    Some(last.seconds(1.0))
}

/// The seconds in the first length that has a unit: "1.5s", "2-second".
pub fn duration_in(text: &str) -> Option<f32> {
    let text = text.replace('-', " ");
    let mut digits = text.match_indices(|c: char| c.is_ascii_digit());
    digits.find_map(|(at, _)| Clock::read(&text[at..]).and_then(|it| Some(it.amount * it.unit?)))
}

fn after_dash(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let undashed = text.trim_start_matches(['-', '–', '—', '→', '>', '~', '−']);
    let after_word =
        || text.split_once(' ').filter(|(word, _)| UNTIL.contains(word)).map(|it| it.1);
    if undashed.len() < text.len() { Some(undashed.trim_start()) } else { after_word() }
}

#[derive(Clone, Copy)]
struct Clock<'a> {
    amount: f32,
    /// In seconds, if it was written.
    unit: Option<f32>,
    has_colon: bool,
    rest: &'a str,
}

impl Clock<'_> {
    fn read(text: &str) -> Option<Clock<'_>> {
        let length =
            text.bytes().take(12).take_while(|b| b.is_ascii_digit() || b":.,".contains(b)).count();
        let digits = text[..length].trim_end_matches([':', '.', ',']);
        let mut amount = 0.0;
        for (index, part) in digits.split(':').enumerate() {
            let whole = part.split(['.', ',']).next()?.len();
            if whole > 3 || index > 0 && whole != 2 {
                return None;
            }
            amount = amount * 60.0 + part.replace(',', ".").parse::<f32>().ok()?;
        }
        let (has_colon, rest) = (digits.contains(':'), &text[digits.len()..]);
        let spaced = rest.strip_prefix(' ').unwrap_or(rest);
        let after = spaced.trim_start_matches(char::is_alphabetic);
        let word = spaced[..spaced.len() - after.len()].to_lowercase();
        let clock = Clock { amount, unit: Some(1.0), has_colon, rest: after };
        if SECONDS.contains(&word) || has_colon && MINUTES.contains(&word) {
            Some(clock)
        } else if MINUTES.contains(&word) {
            let next =
                Clock::read(after.trim_start()).filter(|it| it.unit == Some(1.0) && !it.has_colon);
            Some(match next {
                Some(next) => Clock { amount: amount * 60.0 + next.amount, ..next },
                None => Clock { unit: Some(60.0), ..clock },
            })
        } else {
            Some(Clock { unit: has_colon.then_some(1.0), rest, ..clock })
        }
    }

    fn seconds(self, unit: f32) -> u32 {
        (self.amount * self.unit.unwrap_or(unit)).round() as u32
    }
}
