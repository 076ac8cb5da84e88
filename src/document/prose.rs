//! One block of prose as a reader sees it, with a map back to the source.

use crate::language::LanguageVotes;
use crate::text::{Span, SpanSet};

use super::correction::Correction;
use super::styled;
use super::tables::Cell;
use crate::language::lexicon::markup::AFTER_OPEN_HYPHEN;
use crate::text::search::find_byte;
use crate::text::words::is_invisible;

/// A paragraph, heading, list item or table cell. Its own spans index [`Prose::text`]; its source
/// offsets count from the start of its chunk, so it can be reused wherever the chunk moves.
#[derive(Debug, Default, PartialEq)]
pub struct Prose {
    pub kind: BlockKind,
    pub in_blockquote: bool,
    /// It is in the same blockquote as the block before it.
    pub(super) continues_blockquote: bool,
    pub(super) container: Container,
    /// How many lists it is in.
    pub(super) list_depth: u8,
    /// It has a box to tick.
    pub(super) is_task: bool,
    /// A rule stands right above it in its chunk.
    pub(super) is_under_rule: bool,
    /// The writer's corrections of the reading, each at its offset.
    pub(super) corrections: Vec<(usize, Correction)>,
    /// Without markup, and with each run of white space as one space.
    pub text: String,
    /// Code, URLs, embeds and the like: in the text, but not prose.
    pub hidden: SpanSet,
    /// Sorted by start.
    pub marks: Vec<Mark>,
    /// Where the second and later source lines start.
    pub line_starts: Vec<usize>,
    pub words: usize,
    pub votes: LanguageVotes,
    pub(super) pieces: Vec<Piece>,
    /// The source from its first character to its last.
    pub(super) extent_in_chunk: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlockKind {
    #[default]
    Paragraph,
    Heading(u8),
    ListItem,
    TableHeader,
    TableCell,
}

/// What a block stands in, where that decides how a script reads it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Container {
    #[default]
    None,
    Fence,
    /// A footnote, or a callout other than a quotation.
    Note,
    /// A callout for a quotation, or a highlight with a link to its source.
    Quote,
    Cell(Cell),
}

/// Inline markup around a part of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub span: Span,
    /// With the delimiters.
    pub(super) source: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    Emphasis,
    Strong,
    Strikethrough,
    Highlight,
    /// A `<q>` element.
    Quotation,
    Link,
    /// A tag, comment or image, which has no text.
    Object,
}

/// A stretch of the text that came from one stretch of the source. Unless the two are equally long
/// (an entity, an escape, a line break) it maps only as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub text: Span,
    pub source: Span,
}

impl Piece {
    pub fn is_verbatim(&self) -> bool {
        self.text.len() == self.source.len()
    }
}

impl Prose {
    pub fn whole(&self) -> Span {
        Span::new(0, self.text.len())
    }

    pub fn is_fenced(&self) -> bool {
        self.container == Container::Fence
    }

    pub(super) fn cell(&self) -> Option<&Cell> {
        match &self.container {
            Container::Cell(cell) => Some(cell),
            _ => None,
        }
    }

    /// The source lines, without the space that joins them.
    pub fn lines(&self) -> impl Iterator<Item = Span> + '_ {
        let starts = [0].into_iter().chain(self.line_starts.iter().copied());
        let ends = self.line_starts.iter().copied().chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| Span::new(start, end).trimmed(&self.text))
    }

    /// The marks that start within `span`, its end included.
    pub fn marks_from(&self, span: Span) -> impl Iterator<Item = &Mark> {
        let first = self.marks.partition_point(|mark| mark.span.start < span.start);
        self.marks[first..].iter().take_while(move |mark| mark.span.start <= span.end)
    }

    pub(super) fn source_in_chunk(&self, span: Span) -> Span {
        let end_of = |offset: usize| {
            let piece = self.pieces[self.pieces.partition_point(|piece| piece.text.end < offset)];
            piece.source.end - if piece.is_verbatim() { piece.text.end - offset } else { 0 }
        };
        if span.is_empty() && span.start > 0 {
            return Span::at(end_of(span.start));
        }
        let piece = self.pieces[self.pieces.partition_point(|piece| piece.text.end <= span.start)];
        let inset = if piece.is_verbatim() { span.start - piece.text.start } else { 0 };
        let start = piece.source.start + inset;
        Span::new(start, if span.is_empty() { start } else { end_of(span.end).max(start) })
    }

    pub(super) fn offset_in_text(&self, source: usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.source.end <= source);
        self.pieces.get(index).map_or(self.text.len(), |piece| {
            let inset = source.saturating_sub(piece.source.start);
            self.text
                .floor_char_boundary(piece.text.start + inset * usize::from(piece.is_verbatim()))
        })
    }
}

/// Collects a block's text from the pieces that the markdown parser reports.
#[derive(Default)]
pub(super) struct ProseBuilder {
    prose: Prose,
    hidden: Vec<Span>,
    open_marks: Vec<usize>,
    /// White space waits here until text follows it.
    space: Option<Span>,
    line_break: bool,
    is_hiding: bool,
}

impl ProseBuilder {
    /// Adds `text`, which stands unchanged at `offset` in the source.
    pub fn verbatim(&mut self, text: &str, offset: usize) {
        let bytes = text.as_bytes();
        let is_plain =
            |byte: u8, next: u8| byte.is_ascii_graphic() | (byte == b' ') & next.is_ascii_graphic();
        let (mut start, mut at) = (0, 0);
        while at < bytes.len() {
            if at > start || bytes[at] != b' ' {
                at = find_byte(text, at, |it, next| !is_plain(it, next)).unwrap_or(bytes.len());
            }
            if at == bytes.len() {
                break;
            }
            let c = text[at..].chars().next().expect("inside the text");
            let end = at + c.len_utf8();
            if c.is_whitespace() {
                self.push(&text[start..at], Span::new(start, at).shifted(offset));
                self.white_space(Span::new(at, end).shifted(offset), matches!(c, '\n' | '\r'));
                start = end;
            } else if is_invisible(c) {
                self.push(&text[start..at], Span::new(start, at).shifted(offset));
                start = end;
            } else if let Some(plain) = styled::plain(c) {
                self.push(&text[start..at], Span::new(start, at).shifted(offset));
                self.push(plain.encode_utf8(&mut [0]), Span::new(at, end).shifted(offset));
                start = end;
            }
            at = end;
        }
        self.push(&text[start..], Span::new(start, at).shifted(offset));
    }

    /// Adds `text`, which the source spells another way.
    pub fn decoded(&mut self, text: &str, source: Span) {
        if text.trim().is_empty() {
            self.white_space(source, false);
        } else if !text.chars().all(is_invisible) {
            self.push(text, source);
        }
    }

    pub fn white_space(&mut self, source: Span, is_line_break: bool) {
        let start = self.space.filter(|held| held.end == source.start).unwrap_or(source).start;
        self.space = Some(Span::new(start, source.end));
        self.line_break |= is_line_break;
    }

    /// Adds text that is not prose.
    pub fn hidden(&mut self, add: impl FnOnce(&mut ProseBuilder)) {
        let start = self.next_offset();
        self.is_hiding = true;
        add(self);
        self.is_hiding = false;
        self.hidden.push(Span::new(start, self.prose.text.len().max(start)));
    }

    pub fn open(&mut self, kind: MarkKind, source: Span) {
        self.open_marks.push(self.prose.marks.len());
        self.prose.marks.push(Mark { kind, span: Span::at(self.next_offset()), source });
    }

    pub fn close(&mut self) {
        if let Some(mark) = self.open_marks.pop().map(|index| &mut self.prose.marks[index]) {
            mark.span.end = mark.span.start.max(self.prose.text.len());
        }
    }

    /// An element's end is known only at its closing tag.
    pub fn close_quotation(&mut self, tag: Span) {
        match self.open_marks.last().map(|&index| &mut self.prose.marks[index]) {
            Some(mark) if mark.kind == MarkKind::Quotation => {
                mark.source.end = tag.end;
                self.close();
            }
            _ => self.object(tag),
        }
    }

    pub fn object(&mut self, source: Span) {
        self.open(MarkKind::Object, source);
        self.close();
    }

    /// A comment, which may correct how its line is read.
    pub fn comment(&mut self, comment: &str, source: Span) {
        self.prose
            .corrections
            .extend(Correction::in_comment(comment).map(|it| (self.prose.text.len(), it)));
        self.object(source);
    }

    pub fn is_empty(&self) -> bool {
        self.prose.text.is_empty()
    }

    /// The block, unless it has no text.
    pub fn finish(mut self) -> Option<Prose> {
        let length = self.prose.text.len();
        if length == 0 {
            return None;
        }
        for mark in &mut self.prose.marks {
            mark.span = Span::new(mark.span.start.min(length), mark.span.end.min(length));
        }
        self.hidden.extend(super::hidden::find(&self.prose.text));
        self.prose.hidden = self.hidden.into_iter().collect();
        let (first, last) = (self.prose.pieces.first()?, self.prose.pieces.last()?);
        self.prose.extent_in_chunk = Span::new(first.source.start, last.source.end);
        self.prose.text.shrink_to_fit();
        self.prose.pieces.shrink_to_fit();
        Some(self.prose)
    }

    fn next_offset(&self) -> usize {
        let length = self.prose.text.len();
        length + usize::from(self.space.is_some() && length > 0)
    }

    fn push(&mut self, text: &str, source: Span) {
        if text.is_empty() {
            return;
        }
        let line_break = std::mem::take(&mut self.line_break);
        let is_joined = line_break && wraps_at_hyphen(&self.prose.text, text);
        let opens_mark =
            self.prose.marks.last().is_some_and(|it| it.span.start > self.prose.text.len())
                || self.is_hiding;
        let is_joined = self.prose.text.is_empty() || is_joined && !opens_mark;
        if let Some(space) = self.space.take().filter(|_| !is_joined) {
            self.append(" ", space);
            if line_break {
                self.prose.line_starts.push(self.prose.text.len());
            }
        }
        self.append(text, source);
    }

    fn append(&mut self, text: &str, source: Span) {
        let start = self.prose.text.len();
        self.prose.text.push_str(text);
        let piece = Piece { text: Span::new(start, self.prose.text.len()), source };
        match self.prose.pieces.last_mut() {
            Some(last)
                if last.is_verbatim() && piece.is_verbatim() && last.source.end == source.start =>
            {
                (last.text.end, last.source.end) = (piece.text.end, source.end);
            }
            _ => self.prose.pieces.push(piece),
        }
    }
}

/// "AI-" at the end of one line, and "powered" at the start of the next.
fn wraps_at_hyphen(before: &str, next: &str) -> bool {
    before.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphabetic))
        && next.starts_with(char::is_alphabetic)
        && !AFTER_OPEN_HYPHEN.contains(next.split(' ').next().unwrap_or(""))
}
