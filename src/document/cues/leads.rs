//! What opens a line of a script: a timecode, a title, a label or a speaker's name.

use xxhash_rust::xxh3::xxh3_64;

use crate::document::labels::{Name, bare, is_listed_name, is_listed_phrase, is_own_note, named};
use crate::document::length::pause_in;
use crate::document::prose::{BlockKind, MarkKind, Prose};
use crate::document::timecode::Timecode;
use crate::language::lexicon::labels::{AUDIO, NEVER_IN_LABELS, SPEAKING};
use crate::text::words::{count_words, is_quote_mark};
use crate::text::{Span, SpanSet};

/// Below every heading.
pub const LINE_LEVEL: u8 = 7;
const LONGEST_LABEL: usize = 90;
const AFTER_LABEL: [char; 8] = [' ', ':', '-', '–', '—', '|', '→', '·'];

/// A heading, or a line that stands for one. It opens a section.
#[derive(Debug, PartialEq)]
pub struct Title {
    pub span: Span,
    pub level: u8,
    pub name: Name,
    /// Each of its words is one that labels are made of.
    pub is_listed: bool,
    pub timecode: Option<Timecode>,
}

/// It says whose the text after it is, or of which channel.
#[derive(Debug, PartialEq)]
pub struct Label {
    /// With the colon or dash after it.
    pub span: Span,
    pub name: Name,
    /// Each of its words is one that labels are made of.
    pub is_listed: bool,
    /// Equal for labels with the same words.
    pub id: u64,
    /// In bold, capitals or brackets, so that it cannot be part of a sentence.
    pub is_marked: bool,
    /// In capitals, as a screenplay has its speakers.
    pub is_shouted: bool,
    /// It is a slide deck's `notes:`.
    pub is_slide_notes: bool,
    /// It is "Audio" or the like, which may stand before music too.
    pub is_audio: bool,
    /// It is a name on a line of its own with no colon, as a screenplay has it.
    pub is_cue: bool,
}

#[derive(Debug, PartialEq)]
pub enum Lead {
    Title(Title),
    Label(Label),
}

impl Lead {
    pub fn span(&self) -> Span {
        match self {
            Lead::Title(title) => title.span,
            Lead::Label(label) => label.span,
        }
    }
}

pub struct Leads<'a> {
    pub prose: &'a Prose,
    pub quoted: &'a SpanSet,
    pub beat_names: &'a [String],
}

impl Leads<'_> {
    pub fn heading(&self, span: Span, level: u8) -> Title {
        let text = &self.prose.text[span];
        let after_time = Timecode::leading(text).map_or(0, |it| it.span.end);
        let name = named(&text[after_time..], self.beat_names, true);
        Title { span, level, name, is_listed: is_listed_name(text), timecode: Timecode::find(text) }
    }

    /// The lead of `line`, which may be the rest of a line after another lead.
    pub fn of(&self, line: Span) -> Option<Lead> {
        self.timed(line).or_else(|| self.untimed(line))
    }

    fn untimed(&self, line: Span) -> Option<Lead> {
        if self.prose.text[line].starts_with(is_quote_mark) {
            return None;
        }
        self.bracketed(line)
            .or_else(|| self.bold(line))
            .or_else(|| self.before_colon(line))
            .or_else(|| self.alone(line))
    }

    /// Whether a label that is known starts inside a line, as in "Wide shot. VO: …".
    pub fn inner_start(&self, line: Span) -> Option<usize> {
        let text = &self.prose.text;
        let colons = memchr::memchr_iter(b':', text[line].as_bytes()).map(|at| line.start + at);
        colons.take(8).find_map(|colon| {
            let near =
                Span::new(text.ceil_char_boundary(colon.saturating_sub(32).max(line.start)), colon);
            let (at, mark) = text[near]
                .rmatch_indices(['.', '!', '?', '|', '—', '–', ';', '"', '”', '“', ')', '→', '/'])
                .next()?;
            let label = Span::new(near.start + at + mark.len(), colon).trimmed(text);
            let is_spaced =
                text[..label.start].ends_with(' ') && text[label].starts_with(char::is_uppercase);
            let is_in_quote = self.quoted.overlaps(label);
            let is_marked = self.bold_from(Span::at(label.start)).is_some()
                || !text[label].contains(char::is_lowercase);
            let is_quoting = text[colon + 1..].trim_start().starts_with(is_quote_mark);
            let is_known = || {
                matches!(
                    named(&text[label], &[], false),
                    Name::Speech | Name::Shown | Name::Screen | Name::Direction
                )
            };
            let is_label = || (is_marked || is_quoting) && is_known() || is_own_note(&text[label]);
            (is_spaced && !is_in_quote && is_label()).then_some(label.start)
        })
    }

    /// "[0:02]" before speech, and "0:00–0:10 The opening" as a whole.
    fn timed(&self, line: Span) -> Option<Lead> {
        let text = &self.prose.text[line];
        let timecode = Timecode::leading(text)?;
        let rest = Span::new(line.start + timecode.span.end, line.end);
        let bold_end = self.bold_from(Span::new(line.start, rest.start)).map(|bold| bold.end);
        let end = match self.untimed(rest) {
            Some(Lead::Title(title)) => title.span.end,
            Some(Lead::Label(label)) if label.name != Name::Unknown => rest.start,
            Some(Lead::Label(label)) if label.span.end == line.end => line.end,
            _ if bold_end.is_some_and(|end| end > rest.start && end <= line.end)
                && !text[timecode.span.end..].starts_with(is_quote_mark) =>
            {
                bold_end?
            }
            None if timecode.length.is_some()
                && is_title(&self.prose.text[rest])
                && count_words(&self.prose.text[rest]) <= 4 =>
            {
                line.end
            }
            _ => rest.start,
        };
        Some(self.title(line, end))
    }

    /// "[VO]", "[HOOK, 0-3s]", "[TEXT OVERLAY — large]".
    fn bracketed(&self, line: Span) -> Option<Lead> {
        let text = &self.prose.text[line];
        let close = match text.as_bytes().first()? {
            b'[' => ']',
            b'(' => ')',
            _ => return None,
        };
        let inner = &text[1..text[..text.floor_char_boundary(4 * LONGEST_LABEL)].find(close)?];
        let end = line.start + inner.len() + 2;
        let has_words_to_show =
            inner.split_once(':').is_some_and(|(_, rest)| !rest.trim().is_empty());
        let is_short = count_words(inner.split(['—', '–', ',', '(', ':', '-']).next()?) <= 3;
        match named(inner, self.beat_names, true) {
            // "[beat]" is a pause.
            Name::Beat if !inner.contains(|c: char| c.is_ascii_digit()) => None,
            name if name.is_part()
                && is_short
                && close == ']'
                && inner.starts_with(char::is_uppercase) =>
            {
                Some(self.title(line, end))
            }
            name @ (Name::Speech | Name::Shown) if is_short && !has_words_to_show => {
                Some(self.label(line, end, name, true))
            }
            // "[Pause 2-3 seconds]" starts no section at 0:02.
            _ if inner.starts_with(char::is_alphabetic) && pause_in(inner).is_some() => None,
            _ if Timecode::find(inner)
                .is_some_and(|it| it.start.is_some() && it.length.is_some()) =>
            {
                Some(self.title(line, end))
            }
            _ => None,
        }
    }

    fn bold(&self, line: Span) -> Option<Lead> {
        let text = self.prose.text.as_str();
        let letters = text[line].find(|c: char| c.is_alphanumeric() || c == '[' || c == '(')?;
        let bold = self
            .bold_from(Span::new(line.start, line.start + letters))
            .filter(|it| it.end <= line.end)?;
        if text[bold].starts_with(['[', '(']) || text[bold].starts_with(is_quote_mark) {
            return None;
        }
        let after = text[bold.end..line.end].trim_start();
        let name =
            named(&text[bold], self.beat_names, after.is_empty() && !text[bold].ends_with(':'));
        let is_dashed = after.starts_with(['-', '–', '—', '|', '→', '·']);
        let is_timed = Timecode::find(&text[bold]).is_some_and(|it| it.start.is_some());
        if name.is_part() || is_timed && matches!(name, Name::Unknown | Name::Script) {
            let is_numbered = text[bold].contains(|c: char| c.is_ascii_digit());
            // "**Beat 2** — the turn" has its title outside the bold text.
            if after.is_empty()
                || (is_dashed && (is_numbered || name == Name::Beat)
                    || after.starts_with(['(', '[']))
                    && is_title(after)
                    && !after.contains(": ")
            {
                return Some(self.title(line, line.end));
            }
            if is_numbered || is_dashed || text[bold].ends_with(':') {
                return Some(self.title(line, bold.end));
            }
        } else if name != Name::Unknown
            && (after.is_empty() || is_dashed || after.starts_with(is_quote_mark))
            && !text[bold].trim_end_matches(':').contains(':')
            && (after.is_empty() || count_words(text[bold].split('(').next()?) <= 3)
        {
            return Some(self.label(line, bold.end, name, true));
        }
        None
    }

    fn before_colon(&self, line: Span) -> Option<Lead> {
        let text = self.prose.text.as_str();
        let head =
            &text[line.start..text.floor_char_boundary(line.end.min(line.start + LONGEST_LABEL))];
        let ends_label = |&at: &usize| {
            let next = text[line.start + at + 1..line.end].chars().next();
            next.is_none_or(|it| it == ' ' || is_quote_mark(it))
                && head[..at].rfind('(') <= head[..at].rfind(')')
        };
        let colon = memchr::memchr_iter(b':', head.as_bytes()).find(ends_label)?;
        let (words, end) = (
            head[..colon].trim_start_matches(|c: char| !c.is_alphanumeric() && c != '['),
            line.start + colon + 1,
        );
        let core = words.split(['(', '[']).next()?.trim_end();
        if !core.starts_with(char::is_alphabetic)
            || self.prose.hidden.overlaps(Span::new(line.start, end))
                && Timecode::find(words).is_none()
            || core.contains(['?', '!', '"'])
        {
            return None;
        }
        let is_bold = self.bold_from(Span::new(line.start, end - 1)).is_some_and(|it| {
            it.start <= end - 1 - words.len() && it.end + 1 >= end - 1 - (words.len() - core.len())
        });
        let is_marked = is_bold || !core.contains(char::is_lowercase);
        let is_alone = end == line.end;
        if is_alone && !is_marked && (words == "notes" || words == "Note") {
            let Lead::Label(label) = self.label(line, end, Name::Speech, true) else { return None };
            return Some(Lead::Label(Label { is_slide_notes: true, ..label }));
        }
        if is_own_note(core) {
            return Some(self.label(line, end, Name::Notes, is_marked));
        }
        let (name, plain) = (named(words, self.beat_names, false), bare(core));
        let length = plain.split(' ').count();
        let is_sentence = length > 1
            && plain.split(' ').any(|word| NEVER_IN_LABELS.contains(word))
            && !core.contains('.');
        let is_capitalized = core.split(' ').all(|word| !word.starts_with(char::is_lowercase));
        let is_range =
            Timecode::find(words).is_some_and(|it| it.start.is_some() && it.length.is_some());
        // "One last check:" is speech, and "Camera angle:" is not.
        let is_listed = is_capitalized || is_listed_phrase(&plain);
        let is_label = match name {
            _ if is_range => true,
            Name::Unknown => !is_sentence && length <= 4 && (is_marked || is_capitalized),
            _ if is_marked => !is_sentence || length <= 4,
            _ => {
                core.starts_with(char::is_uppercase)
                    && !is_sentence
                    && (length <= 3 && is_listed || is_alone && length <= 2)
            }
        };
        if !is_label {
            return None;
        }
        let speaks = words
            .split(['(', ')'])
            .nth(1)
            .is_some_and(|it| it.split(',').any(|it| SPEAKING.contains(&bare(it))));
        // "MARA (softly):"
        let is_directed = !core.contains(char::is_lowercase)
            && words[core.len()..].trim_start_matches([' ', '(']).starts_with(char::is_lowercase);
        Some(match name {
            Name::Beat if !is_bold => self.label(line, end, Name::Speech, is_marked),
            // "Scene 2: the kitchen"
            Name::Beat | Name::Scene | Name::Numbered if is_title(&text[end..line.end]) => {
                self.title(line, line.end)
            }
            _ if name.is_part() || is_range && matches!(name, Name::Unknown | Name::Fact) => {
                self.title(line, end)
            }
            Name::Unknown if speaks || is_directed => self.label(line, end, Name::Speech, true),
            name => self.label(line, end, name, is_marked),
        })
    }

    /// A short line with no colon: "INT. KITCHEN", "MARA (softly)", "Scene 2", "**The turn**".
    fn alone(&self, line: Span) -> Option<Lead> {
        let text = &self.prose.text[line];
        if text.len() > LONGEST_LABEL || text.starts_with(['[', '(', '<', '#']) {
            return None;
        }
        let core = text.split(['(', '[']).next()?.trim_end();
        let is_shouted = !core.contains(char::is_lowercase) && core.contains(char::is_uppercase);
        let is_bold = self
            .bold_from(Span::new(line.start, line.start + text.find(char::is_alphanumeric)?))
            .is_some_and(|it| it.end >= line.start + core.len());
        let is_range = || {
            Timecode::find(text).is_some_and(|it| {
                it.start.is_some()
                    && !text[..it.span.start].trim_end().ends_with(char::is_alphanumeric)
            })
        };
        if !is_shouted && !is_title(text) {
            return None;
        }
        let name = named(text, self.beat_names, true);
        let speaks =
            || text.split(['(', ')']).nth(1).is_some_and(|it| SPEAKING.contains(&bare(it)));
        match name {
            Name::Scene | Name::Numbered => Some(self.title(line, line.end)),
            _ if is_title(text)
                && is_range()
                && !matches!(name, Name::Speech | Name::Direction) =>
            {
                Some(self.title(line, line.end))
            }
            _ if !is_shouted && !is_bold => None,
            Name::Beat if !is_bold && !text.contains(|c: char| c.is_ascii_digit()) => None,
            // A transition, as in "FADE OUT.", is a direction with nothing after it.
            _ if !is_title(text) => None,
            _ if name.is_part() => Some(self.title(line, line.end)),
            Name::Unknown if speaks() => Some(self.label(line, line.end, Name::Speech, true)),
            // An item such as "PDF" is no speaker.
            Name::Unknown if !is_bold && self.prose.kind == BlockKind::ListItem => None,
            Name::Unknown if is_shouted && core.split(' ').count() <= 3 => {
                Some(self.label(line, line.end, name, true))
            }
            Name::Unknown => Some(self.title(line, line.end)),
            name => Some(self.label(line, line.end, name, true)),
        }
    }

    fn bold_from(&self, starts: Span) -> Option<Span> {
        let mut marks = self.prose.marks_from(starts);
        marks
            .find(|mark| mark.kind == MarkKind::Strong && !mark.span.is_empty())
            .map(|mark| mark.span)
    }

    /// From the start of `line` past the separators and the timecode that follow `end`.
    fn lead_to(&self, line: Span, end: usize) -> Span {
        let rest = self.prose.text[end.min(line.end)..line.end].trim_start_matches(AFTER_LABEL);
        let rest = &rest[Timecode::leading(rest).map_or(0, |it| it.span.end)..];
        Span::new(line.start, line.end - rest.len())
    }

    fn title(&self, line: Span, end: usize) -> Lead {
        let span = self.lead_to(line, end);
        let mut title = self.heading(span, LINE_LEVEL);
        if !title.name.is_part() && title.name != Name::Script {
            title.name = Name::Unknown;
        }
        Lead::Title(title)
    }

    fn label(&self, line: Span, end: usize, name: Name, is_marked: bool) -> Lead {
        let span = self.lead_to(line, end);
        let words = self.prose.text[span].split(['(', ':']).next().unwrap_or("");
        let is_shouted = !words.contains(char::is_lowercase);
        let name = if name == Name::Script { Name::Speech } else { name };
        Lead::Label(Label {
            span,
            name,
            is_listed: is_listed_name(words),
            id: xxh3_64(bare(words).as_bytes()),
            is_marked,
            is_shouted,
            is_slide_notes: false,
            is_audio: AUDIO.contains(&bare(words)),
            is_cue: is_shouted
                && span.end == line.end
                && !self.prose.text[span].contains([':', '[']),
        })
    }
}

fn is_title(text: &str) -> bool {
    text.len() < 70
        && !text.trim_start().starts_with(is_quote_mark)
        && !text.ends_with(|c| matches!(c, '.' | '!' | '?' | '…' | ',') || is_quote_mark(c))
}
