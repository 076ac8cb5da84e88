//! Cuts one block into the titles, labels, directions and lines of text that a script is made of.

pub mod directions;
pub mod leads;
pub mod reason;
pub mod wording;

use self::directions::{
    credited_name, is_byline, is_transition, labelled_inside, stage_directions, trailing_byline,
};
use self::leads::{LINE_LEVEL, Label, Lead, Leads, Title};
pub use self::reason::Reason;
use self::wording::{Address, Lazy, Wording};
use crate::document::correction::Correction;
use crate::document::labels::Name;
use crate::document::length::{pause_in, words_to_say};
use crate::document::prose::{BlockKind, MarkKind, Prose};
use crate::text::words::{count_words, is_quote_mark};
use crate::text::{Span, SpanSet};

/// How a piece of text reaches the audience.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    Spoken,
    OnScreen,
    Caption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage {
    pub span: Span,
    pub channel: Channel,
    pub words: usize,
    /// Only a stage direction lies between this passage and the one before.
    pub continues: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Cues {
    /// The text that may be heard, in order. Patterns run on it before the convention is known, so
    /// that their hits can be kept with the block.
    pub passages: Vec<Passage>,
    pub(super) cues: Vec<Cue>,
    /// Each line with those that wrap it. A correction holds for one of these.
    pub(super) lines: Vec<Span>,
    /// The block starts as a credit does: "— Ines Keller".
    pub is_byline: bool,
    /// How many of its brackets and labels speak of a picture or a sound.
    pub(super) shot_directions: usize,
}

#[derive(Debug, PartialEq)]
pub(super) enum Cue {
    Title(Title, Option<Correction>),
    /// With whether its line has nothing after it.
    Label(Label, bool),
    Text(Text),
    Aside(Span, Reason),
}

/// A line with the lines that wrap it, or a part of one between directions.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Text {
    pub span: Span,
    pub words: usize,
    pub starts_line: bool,
    /// It stands in quote marks, or opens a quotation that its block does not close.
    pub is_quoted: bool,
    pub opens_quote: bool,
    pub closes_quote: bool,
    pub is_italic: bool,
    pub has_bullet: bool,
    pub is_sentence: bool,
    pub ends_in_colon: bool,
    /// What a label inside its brackets says: "[TEXT: three loaves]".
    pub bracketed: Option<Name>,
    pub correction: Option<Correction>,
    wording: Lazy<Wording>,
    address: Lazy<Address>,
    words_to_say: Lazy<usize>,
}

impl Text {
    pub fn wording(&self, prose: &Prose) -> Wording {
        self.wording.get(|| Wording::of(&prose.text[self.span]))
    }

    pub fn address(&self, prose: &Prose) -> Address {
        self.address.get(|| Address::of(&prose.text[self.span]))
    }

    pub fn words_to_say(&self, prose: &Prose) -> usize {
        self.words_to_say.get(|| words_to_say(prose, self.span))
    }
}

/// A line shorter than this was ended on purpose, not wrapped.
const WRAPPED_LINE: usize = 60;
/// A block shows in this many cues whether it directs a camera.
const MOST_SIGNS: usize = 32;

impl Cues {
    /// `quoted` is what stands in quote marks.
    pub(super) fn read(prose: &Prose, quoted: &SpanSet, beat_names: &[String]) -> Cues {
        let mut reader = Reader {
            leads: Leads { prose, quoted, beat_names },
            directions: stage_directions(prose),
            cues: Cues { is_byline: is_byline(&prose.text), ..Cues::default() },
            may_join: false,
        };
        match prose.kind {
            BlockKind::Heading(level) => {
                reader.cues.lines.push(prose.whole());
                let title = reader.leads.heading(prose.whole(), level);
                reader.title(title, prose.corrections.last().map(|it| it.1));
            }
            _ => reader.lines(),
        }
        let directs = |cue: &&Cue| match cue {
            Cue::Aside(span, Reason::Direction) => {
                let wording = Wording::of(&prose.text[*span]);
                wording.films
                    || wording.is_of_film() && reader.cues.lines.binary_search(span).is_ok()
            }
            Cue::Label(Label { span, name: Name::Direction | Name::Screen, .. }, _) => {
                Wording::of(&prose.text[*span]).is_of_film()
            }
            _ => false,
        };
        reader.cues.shot_directions =
            reader.cues.cues.iter().take(MOST_SIGNS).filter(directs).count();
        reader.cues
    }

    /// How many titles and labels the block has.
    pub fn labels(&self) -> usize {
        self.cues.iter().filter(|cue| matches!(cue, Cue::Title(..) | Cue::Label(..))).count()
    }

    pub fn has_label_between(&self, before: Span, after: Span) -> bool {
        self.text_start(after.start) >= before.end
    }

    pub(super) fn declares_beat(&self) -> bool {
        self.cues.iter().any(|cue| matches!(cue, Cue::Title(title, _) if title.name == Name::Beat))
    }

    /// Whether the label that is cue number `at` has text of its own on its line.
    pub(super) fn has_text_after(&self, at: usize) -> bool {
        let start = self.cues[at].span().start;
        let line = self.lines[self.lines.partition_point(|line| line.end <= start)];
        self.cues[at + 1..]
            .iter()
            .take_while(|cue| {
                matches!(cue, Cue::Text(_) | Cue::Aside(..)) && line.covers(cue.span())
            })
            .any(|cue| matches!(cue, Cue::Text(text) if text.bracketed.is_none()))
    }

    /// Where the text around `offset` starts, after any label.
    pub(super) fn text_start(&self, offset: usize) -> usize {
        let before = self.cues.partition_point(|cue| cue.span().start < offset);
        let mut leads = self.cues[..before]
            .iter()
            .rev()
            .take(8)
            .filter(|it| matches!(it, Cue::Title(..) | Cue::Label(..)));
        leads.next().map_or(0, |lead| lead.span().end.min(offset))
    }
}

impl Cue {
    fn span(&self) -> Span {
        match self {
            Cue::Title(Title { span, .. }, _)
            | Cue::Label(Label { span, .. }, _)
            | Cue::Text(Text { span, .. })
            | Cue::Aside(span, _) => *span,
        }
    }
}

struct Reader<'a> {
    leads: Leads<'a>,
    directions: SpanSet,
    cues: Cues,
    /// The next text may be part of the last passage.
    may_join: bool,
}

impl Reader<'_> {
    fn lines(&mut self) {
        let prose = self.leads.prose;
        let mut open: Option<Span> = None;
        for line in prose.lines().filter(|line| !line.is_empty()) {
            open = match open {
                Some(open) if self.wraps(open, line) => Some(Span::new(open.start, line.end)),
                Some(open) => {
                    self.line(open);
                    Some(line)
                }
                None => Some(line),
            };
        }
        open.into_iter().for_each(|line| self.line(line));
    }

    /// Whether `next` goes on where `line` was only wrapped.
    fn wraps(&self, line: Span, next: Span) -> bool {
        let prose = self.leads.prose;
        let (before, after) = (&prose.text[line], &prose.text[next]);
        let gap = Span::new(line.end, next.start);
        if self.directions.overlaps(gap) {
            return true;
        }
        let is_known = |lead: Lead| {
            !matches!(lead, Lead::Label(Label { name: Name::Unknown, is_marked: false, .. }))
        };
        if self.leads.quoted.overlaps(gap) && !after.starts_with(is_quote_mark) {
            return !after.contains(':') || !self.leads.of(next).is_some_and(is_known);
        }
        let last_start = prose
            .line_starts
            .get(prose.line_starts.partition_point(|&it| it < line.end).wrapping_sub(1));
        let was_long = line.end - last_start.copied().unwrap_or(0) >= WRAPPED_LINE;
        let goes_on = after.starts_with(char::is_lowercase)
            || was_long && after.starts_with(char::is_alphanumeric);
        goes_on
            && !ends_sentence(before)
            && !before.ends_with([':', ']'])
            && !self.leads.of(next).is_some_and(is_known)
    }

    fn line(&mut self, line: Span) {
        let prose = self.leads.prose;
        let text = prose.text.as_str();
        self.cues.lines.push(line);
        let corrections =
            &prose.corrections[prose.corrections.partition_point(|it| it.0 <= line.start)..];
        let correction =
            corrections.iter().take_while(|it| it.0 <= line.end + 1).last().map(|it| it.1);
        let follows_quote = line.start > 0
            && (prose.in_blockquote || text[..line.start].trim_end().ends_with(is_quote_mark));
        let is_credit =
            follows_quote && is_byline(&text[line]) || credited_name(&text[line]).is_some();
        if is_credit && correction.is_none() {
            return self.aside(line, Reason::Credit);
        }
        let (mut rest, mut starts_line) = (line, true);
        while !rest.is_empty() {
            let mut is_unheard = false;
            while let Some(lead) = self.leads.of(rest).filter(|it| !it.span().is_empty()) {
                let after = Span::new(lead.span().end, rest.end);
                if after.is_empty()
                    && correction == Some(Correction::Spoken)
                    && !matches!(lead, Lead::Title(Title { timecode: Some(_), .. }))
                {
                    break;
                }
                (rest, self.may_join) = (after, false);
                match lead {
                    Lead::Title(title) => self.title(title, correction.filter(|_| rest.is_empty())),
                    Lead::Label(label) => {
                        is_unheard = matches!(label.name, Name::Direction | Name::Notes);
                        if matches!(label.name, Name::Unknown | Name::Fact) {
                            self.passage(label.span.trimmed(text), 0, false);
                        }
                        let is_alone = rest.len() < 4 * WRAPPED_LINE
                            && self
                                .directions
                                .gaps(rest)
                                .iter()
                                .all(|gap| gap.trimmed(text).is_empty());
                        let is_speaker = label.name == Name::Speech;
                        self.cues
                            .cues
                            .push(Cue::Label(label, rest.is_empty() || is_alone && is_speaker));
                        break;
                    }
                }
            }
            let end =
                self.leads.inner_start(rest).filter(|&at| at > rest.start).unwrap_or(rest.end);
            let credit = trailing_byline(text, Span::new(rest.start, end)).unwrap_or(end);
            self.run(Span::new(rest.start, credit), starts_line, correction);
            self.aside(Span::new(credit, end).trimmed(text), Reason::Credit);
            self.may_join &= !is_unheard;
            (rest.start, starts_line) = (end, false);
        }
    }

    fn title(&mut self, title: Title, correction: Option<Correction>) {
        let text = &self.leads.prose.text;
        let span = title.span.trimmed(text);
        // A slide shows its headings, and a bold line may be no title after all.
        let may_be_shown =
            title.timecode.is_none_or(|it| title.level < LINE_LEVEL && it.length.is_none())
                && title.name != Name::Beat
                && (title.level < LINE_LEVEL || title.name == Name::Unknown);
        self.cues.cues.push(Cue::Title(Title { span, ..title }, correction));
        if may_be_shown {
            let words = self.words(span);
            self.passage(span, words, false);
            self.cues.cues.push(Cue::Text(Text {
                span,
                words,
                starts_line: true,
                correction,
                ..Text::default()
            }));
        } else {
            self.cues.cues.push(Cue::Aside(span, Reason::Title));
        }
        self.may_join = false;
    }

    /// Adds a stretch of text without its stage directions.
    fn run(&mut self, run: Span, mut starts_line: bool, correction: Option<Correction>) {
        let text = self.leads.prose.text.as_str();
        let has_text =
            self.directions.gaps(run).iter().any(|gap| text[*gap].contains(char::is_alphanumeric));
        if correction == Some(Correction::Spoken) && !has_text || is_transition(&text[run]) {
            return match correction {
                Some(_) => self.text(run, starts_line, correction, None),
                None => self.aside(run, Reason::Direction),
            };
        }
        let directions: Vec<Span> = self.directions.overlapping(run).collect();
        let mut start = run.start;
        for direction in directions.into_iter().chain([Span::at(run.end)]) {
            let direction = Span::new(direction.start.max(start), direction.end.min(run.end));
            for part in self.around_quotes(Span::new(start, direction.start).trimmed(text)) {
                if !part.is_empty() {
                    self.text(part, std::mem::take(&mut starts_line), correction, None);
                }
            }
            match labelled_inside(text, direction) {
                Some((inner, name)) => {
                    self.aside(Span::new(direction.start, inner.start), Reason::Label);
                    self.may_join = false;
                    self.text(inner, false, correction, Some(name));
                    self.may_join = false;
                    self.aside(Span::new(inner.end, direction.end), Reason::Label);
                }
                None => self.aside(
                    direction,
                    pause_in(&text[direction]).map_or(Reason::Direction, Reason::Pause),
                ),
            }
            start = direction.end;
        }
    }

    /// Parts a quoted sentence from what stands beside it, which may be a direction.
    fn around_quotes(&self, span: Span) -> [Span; 3] {
        let (prose, none) = (self.leads.prose, Span::at(span.end));
        let is_line = |quote: &Span| {
            let is_at_edge = quote.start == span.start || quote.end + 1 >= span.end;
            span.covers(*quote)
                && is_at_edge
                && ends_sentence(&prose.text[*quote])
                && prose.text[*quote].contains(' ')
        };
        let mut quotes = self.leads.quoted.overlapping(span).filter(is_line);
        let Some(first) = quotes.next() else { return [span, none, none] };
        let quote = Span::new(first.start, quotes.last().unwrap_or(first).end);
        [Span::new(span.start, quote.start), quote, Span::new(quote.end, span.end)]
            .map(|it| it.trimmed(&prose.text))
    }

    fn text(
        &mut self,
        span: Span,
        starts_line: bool,
        correction: Option<Correction>,
        bracketed: Option<Name>,
    ) {
        let prose = self.leads.prose;
        let (text, words) = (&prose.text[span], self.words(span));
        let inner = text.trim_matches(|c: char| !c.is_alphanumeric() && !is_quote_mark(c));
        let quoted: usize = self
            .leads
            .quoted
            .overlapping(span)
            .map(|it| it.end.min(span.end) - it.start.max(span.start))
            .sum();
        let is_unpaired = |at: usize| !self.leads.quoted.overlaps(Span::new(at, at + 1));
        let opens_quote = text.starts_with(['"', '“', '„', '»', '«']) && is_unpaired(span.start);
        let is_italic = prose
            .marks_from(Span::new(span.start.saturating_sub(1), span.start + 1))
            .any(|it| it.kind == MarkKind::Emphasis && it.span.end + 1 >= span.end);
        self.passage(span, words, true);
        self.cues.cues.push(Cue::Text(Text {
            span,
            words,
            starts_line,
            is_quoted: opens_quote || quoted > 0 && quoted * 10 >= inner.len() * 9,
            opens_quote,
            closes_quote: text.ends_with(['"', '”', '“', '«', '»']) && is_unpaired(span.end - 1),
            is_italic,
            has_bullet: text.starts_with(['•', '▪', '◦', '‣']),
            // A remark in brackets may follow the full stop.
            is_sentence: ends_sentence(text)
                || text.ends_with(')')
                    && text.rsplit_once('(').is_some_and(|it| ends_sentence(it.0)),
            ends_in_colon: text.ends_with(':'),
            bracketed,
            correction,
            ..Text::default()
        }));
    }

    fn words(&self, span: Span) -> usize {
        let prose = self.leads.prose;
        if span == prose.whole() {
            return prose.words;
        }
        prose.hidden.gaps(span).into_iter().map(|gap| count_words(&prose.text[gap])).sum()
    }

    fn passage(&mut self, span: Span, words: usize, is_text: bool) {
        let may_join = std::mem::replace(&mut self.may_join, is_text);
        match self.cues.passages.last_mut() {
            Some(last) if may_join && span.start <= last.span.end + 1 => {
                (last.span.end, last.words) = (span.end, last.words + words);
            }
            _ if span.is_empty() => {}
            _ => self.cues.passages.push(Passage {
                span,
                channel: Channel::Spoken,
                words,
                continues: may_join,
            }),
        }
    }

    fn aside(&mut self, span: Span, reason: Reason) {
        if !span.is_empty() {
            self.cues.cues.push(Cue::Aside(span, reason));
        }
    }
}

fn ends_sentence(text: &str) -> bool {
    let is_decoration = |c: char| {
        is_quote_mark(c)
            || c == ')'
            || c == ' '
            || !c.is_ascii() && !c.is_alphanumeric() && !"…。！？".contains(c)
    };
    text.trim_end_matches(is_decoration).ends_with(['.', '!', '?', '…', '。', '！', '？'])
}
