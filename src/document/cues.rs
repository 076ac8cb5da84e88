//! Reads one block as part of a script: what the audience gets, and what is scaffolding.

use super::labels::{self, LabelKind};
use super::prose::{BlockKind, MarkKind, Prose};
use crate::text::words::{count_words, is_quote_mark};
use crate::text::{Span, SpanSet};

/// How a piece of text reaches the audience.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Spoken,
    OnScreen,
    Caption,
    /// Scaffolding.
    Unheard,
}

#[derive(Debug, Default, PartialEq)]
pub struct Cues {
    /// What the audience hears or reads, in order.
    pub passages: Vec<Passage>,
    pub labels: Vec<Label>,
    /// The block is a line such as "— Ines Keller", which is scaffolding under a quote.
    pub is_byline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage {
    pub span: Span,
    pub channel: Channel,
    pub words: usize,
    /// Only a stage direction lies between this passage and the one before.
    pub continues: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub kind: LabelKind,
}

/// A line shorter than this was ended on purpose, not wrapped.
const WRAPPED_LINE: usize = 60;
const LONGEST_LABEL: usize = 80;

impl Cues {
    /// `column` is what the block's table column holds, if its header says so.
    pub(super) fn read(prose: &Prose, column: Option<Channel>, beat_names: &[String]) -> Cues {
        let mut cues = Cues { is_byline: is_byline(&prose.text), ..Cues::default() };
        if let BlockKind::Heading(_) = prose.kind {
            match labels::named(&prose.text, beat_names) {
                Some(kind) => cues.labels.push(Label { span: prose.whole(), kind }),
                None if labels::find_timecode(&prose.text).is_some_and(|it| it.end.is_some()) => {}
                None => cues.add_run(prose, prose.whole(), Channel::OnScreen, &brackets(prose)),
            }
            return cues;
        }
        let plain = column.unwrap_or(Channel::Spoken);
        let directions = brackets(prose);
        let mut run = (Span::at(0), plain);
        let mut previous = Span::at(0);
        let mut awaits_text = false;
        for line in prose.lines() {
            let is_inside_direction = directions.overlaps(Span::at(line.start));
            let label = (!is_inside_direction).then(|| label_at(prose, line, beat_names)).flatten();
            let follows_quote = !previous.is_empty()
                && (prose.in_blockquote || prose.text[previous].ends_with(is_quote_mark));
            let timecode = labels::timecode_prefix(&prose.text[line]);
            let next = if let Some(label) = label {
                cues.labels.push(label);
                Some((label.span.end, label.kind.channel()))
            } else if follows_quote && is_byline(&prose.text[line]) {
                Some((line.start, Channel::Unheard))
            } else if timecode > 0 && !is_inside_direction {
                Some((line.start + timecode, plain))
            } else {
                let stays = run.1 == plain || awaits_text || previous.len() >= WRAPPED_LINE;
                (!stays).then_some((line.start, plain))
            };
            if let Some((start, channel)) = next {
                cues.add_run(prose, run.0, run.1, &directions);
                run = (Span::at(start), channel);
            }
            run.0.end = line.end.max(run.0.start);
            awaits_text = run.0.is_empty() || awaits_text && next.is_none();
            if let Some(byline) = trailing_byline(prose, line).filter(|&at| at > run.0.start) {
                cues.add_run(prose, Span::new(run.0.start, byline), run.1, &directions);
                run.0 = Span::at(line.end);
            }
            previous = line;
        }
        cues.add_run(prose, run.0, run.1, &directions);
        cues
    }

    /// Adds a run of text in one channel, without its stage directions.
    fn add_run(&mut self, prose: &Prose, run: Span, channel: Channel, directions: &SpanSet) {
        let mut start = run.start;
        let mut continues = false;
        for direction in directions.overlapping(run).chain([Span::at(run.end)]) {
            let before = Span::new(start, direction.start.max(start));
            continues |= self.add(prose, before, channel, continues);
            if let Some((shown, channel)) =
                shown_text(prose, direction).filter(|_| run.covers(direction))
            {
                self.add(prose, shown, channel, false);
                continues = false;
            }
            start = direction.end.min(run.end);
        }
    }

    fn add(&mut self, prose: &Prose, span: Span, channel: Channel, continues: bool) -> bool {
        let span = span.trimmed(&prose.text);
        if span.is_empty() || channel == Channel::Unheard {
            return false;
        }
        let words = if span == prose.whole() {
            prose.words
        } else {
            prose.hidden.gaps(span).into_iter().map(|gap| count_words(&prose.text[gap])).sum()
        };
        self.passages.push(Passage { span, channel, words, continues });
        true
    }
}

/// The label that opens `line`, with the colon or dash after it.
fn label_at(prose: &Prose, line: Span, beat_names: &[String]) -> Option<Label> {
    let text = prose.text.as_str();
    let start = line.start + labels::timecode_prefix(&text[line]);
    let label_to = |end: usize, kind: LabelKind| {
        let mut rest = &text[end.min(line.end)..line.end];
        rest = rest.trim_start_matches([' ', ':', '-', '–', '—', '|']);
        rest = &rest[labels::timecode_prefix(rest)..];
        Some(Label { span: Span::new(line.start, line.end - rest.len()), kind })
    };
    let mut marks = prose.marks_from(Span::new(line.start, start));
    let bold = marks.find(|mark| mark.kind == MarkKind::Strong && mark.span.end > start);
    if let Some(bold) = bold.map(|mark| mark.span).filter(|bold| bold.end <= line.end) {
        let after = text[bold.end..line.end].trim_start();
        let is_set_off = !after.starts_with(char::is_alphanumeric) || text[bold].ends_with(':');
        let is_numbered = text[bold].contains(|c: char| c.is_ascii_digit());
        match labels::named(&text[bold], beat_names) {
            // "**Beat 2** — the turn" has its title outside the bold text.
            Some(LabelKind::Beat) if is_title(after) => return label_to(line.end, LabelKind::Beat),
            Some(LabelKind::Beat) if is_set_off || is_numbered => {
                return label_to(bold.end, LabelKind::Beat);
            }
            Some(kind)
                if kind != LabelKind::Beat && (after.is_empty() || text[bold].ends_with(':')) =>
            {
                return label_to(bold.end, kind);
            }
            _ => {}
        }
    }
    let head = &text[start..text.floor_char_boundary(line.end.min(start + LONGEST_LABEL))];
    let colon = head
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|&at| text[start + at + 1..].chars().next().is_none_or(|next| next == ' '))?;
    let name = &head[..colon];
    if !name.starts_with(char::is_alphabetic)
        || prose.hidden.overlaps(Span::new(start, start + colon))
    {
        return None;
    }
    let is_marked = bold.is_some() || !name.contains(char::is_lowercase);
    let stands_alone = start + colon + 1 == line.end;
    let kind = match labels::named(name, beat_names) {
        Some(LabelKind::Beat) if bold.is_none() => LabelKind::Narration,
        // Slide decks put what is said under a bare "notes:", and "Note: ..." may be said aloud.
        Some(LabelKind::Notes) if !is_marked && (name == "notes" || name == "Note") => {
            LabelKind::Narration
        }
        Some(_) if !is_marked && !stands_alone && name.starts_with(char::is_lowercase) => {
            return None;
        }
        Some(kind) => kind,
        None if labels::is_speaker(name) => LabelKind::Speaker,
        None => return None,
    };
    label_to(start + colon + 1, kind)
}

fn is_title(after_label: &str) -> bool {
    after_label.starts_with(['-', '–', '—', '('])
        && after_label.len() < WRAPPED_LINE
        && !after_label.ends_with(|c| matches!(c, '.' | '!' | '?') || is_quote_mark(c))
}

/// Stage directions: anything in square brackets, and asides in round ones that are in italics or
/// fill their line.
fn brackets(prose: &Prose) -> SpanSet {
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
            if !["[Your ", "[your ", "[Dein", "[Ihr"].iter().any(|it| text[start..].starts_with(it))
            {
                found.push(Span::new(start, at + 1));
            }
        }
    }
    let is_round = |span: &Span| {
        let inner = text[*span].strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        inner.is_some_and(|inner| inner.len() < 400 && !inner.contains(')'))
    };
    let italics = prose.marks.iter().filter(|mark| mark.kind == MarkKind::Emphasis);
    found.extend(italics.map(|mark| mark.span).filter(is_round));
    let is_sentence = |line: &Span| {
        text[line.start + 1..].starts_with(char::is_uppercase) && count_words(&text[*line]) > 5
    };
    found.extend(prose.lines().filter(is_round).filter(|line| !is_sentence(line)));
    found.into_iter().collect()
}

/// The words in a direction such as "[ON SCREEN: three loaves]".
fn shown_text(prose: &Prose, direction: Span) -> Option<(Span, Channel)> {
    let inner = Span::new(direction.start + 1, direction.end.checked_sub(1)?);
    let (name, _) = prose.text.get(inner.range())?.split_once(':')?;
    let kind = labels::named(name, &[])?;
    matches!(kind, LabelKind::OnScreen | LabelKind::Caption)
        .then(|| (Span::new(inner.start + name.len() + 1, inner.end), kind.channel()))
}

/// A dash, then a name and perhaps where it was said.
fn is_byline(line: &str) -> bool {
    let credit = line.trim_start_matches(['—', '–', '―', '-', '~']);
    credit.len() < line.len()
        && credit.len() < 160
        && !credit.trim_start().starts_with(is_quote_mark)
        && (credit.trim_start().starts_with(|c: char| !c.is_lowercase()) && !credit.is_empty()
            || count_words(credit) <= 4 && !credit.ends_with(['.', '!', '?']))
}

/// Where the credit starts in a line such as `"Maps are slow." — Ines Keller`.
fn trailing_byline(prose: &Prose, line: Span) -> Option<usize> {
    let text = prose.text.as_str();
    let tail = text.ceil_char_boundary(line.end.saturating_sub(120).max(line.start));
    let mut quote_marks = text[tail..line.end].match_indices(is_quote_mark);
    quote_marks.find_map(|(at, mark)| {
        let end = tail + at + mark.len();
        let credit = text[end..line.end].trim_start();
        let name = credit.trim_start_matches(['—', '–', '―', '-', ' ']);
        let mut first_part = name.split([',', '(']).next()?.trim_end_matches(['.', ' ']).split(' ');
        let is_name = first_part.clone().count() <= 4
            && first_part.next_back()?.starts_with(char::is_uppercase)
            && name.starts_with(char::is_uppercase);
        (is_name && is_byline(credit)).then_some(end)
    })
}
