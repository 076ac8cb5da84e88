//! The one place that knows UTF-16: from the protocol's positions to byte offsets, and back.

use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range};

use crate::text::Span;

/// A position past the end of its line or of the text means that end.
pub fn offset(rope: &Rope, position: Position) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_bytes() };
    let ending =
        line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
    let column = (position.character as usize).min(line.len_utf16_cu() - ending);
    rope.line_to_byte(position.line as usize) + line.char_to_byte(line.utf16_cu_to_char(column))
}

pub fn span(rope: &Rope, range: Range) -> Span {
    let (start, end) = (offset(rope, range.start), offset(rope, range.end));
    Span::new(start.min(end), start.max(end))
}

/// Converts spans. Each costs the distance from the one before, so give them in order.
pub struct Positions<'a> {
    text: &'a [u8],
    offset: usize,
    position: Position,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Positions<'a> {
        Positions { text: text.as_bytes(), offset: 0, position: Position::default() }
    }

    pub fn range(&mut self, span: Span) -> Range {
        if span.start < self.offset {
            (self.offset, self.position) = (0, Position::default());
        }
        (self.position, self.offset) = (self.ahead(span.start), span.start);
        Range::new(self.position, self.ahead(span.end))
    }

    fn ahead(&self, target: usize) -> Position {
        let mut position = self.position;
        let mut line_start = self.offset;
        for at in memchr::memchr2_iter(b'\n', b'\r', &self.text[self.offset..target]) {
            line_start = self.offset + at + 1;
            position.character = 0;
            position.line += u32::from(!self.text[line_start - 1..].starts_with(b"\r\n"));
        }
        let units = |&byte: &u8| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0);
        position.character += self.text[line_start..target].iter().map(units).sum::<u32>();
        position
    }
}
