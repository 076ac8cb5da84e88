//! Lines end in LF, CRLF or CR, as in the protocol. Unicode's other separators are characters.

use std::borrow::Cow;

use memchr::{memchr2, memrchr2};
use serde::Serialize;

use super::Span;

/// The lines of `text`, each with its line end.
pub fn lines(text: &str) -> impl Iterator<Item = Span> + '_ {
    let bytes = text.as_bytes();
    let mut start = 0;
    std::iter::from_fn(move || {
        if start == bytes.len() {
            return None;
        }
        let end = match memchr2(b'\n', b'\r', &bytes[start..]) {
            Some(at) if bytes[start + at..].starts_with(b"\r\n") => start + at + 2,
            Some(at) => start + at + 1,
            None => bytes.len(),
        };
        Some(Span::new(std::mem::replace(&mut start, end), end))
    })
}

/// The line around `offset`, without its line end.
pub fn line_span(text: &str, offset: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    Span::new(start, memchr2(b'\n', b'\r', after).map_or(text.len(), |at| offset + at))
}

/// The line end that new lines in `text` should have.
pub fn line_ending(text: &str) -> &'static str {
    let first = lines(text).next().map_or("", |line| &text[line]);
    ["\r\n", "\r"].into_iter().find(|ending| first.ends_with(ending)).unwrap_or("\n")
}

/// The text with each lone CR as LF, which the parsers need. Offsets stay the same.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        if !text[at..].starts_with("\r\n") {
            plain.to_mut().replace_range(at..=at, "\n");
        }
    }
    plain
}

/// A place as reports give it: counted from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

/// Finds the line and column of an offset without reading the whole line, which may be huge.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The number of characters before each multiple of [`STRIDE`].
    characters: Vec<usize>,
}

const STRIDE: usize = 256;

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> LineIndex<'a> {
        // A byte order mark takes no column.
        let mut starts = vec![text.len() - text.trim_start_matches('\u{feff}').len()];
        let ended = lines(text).filter(|&line| text[line].ends_with(['\n', '\r']));
        starts.extend(ended.map(|line| line.end));
        let mut characters = vec![0];
        for stride in text.as_bytes().chunks(STRIDE) {
            characters.push(characters[characters.len() - 1] + count_characters(stride));
        }
        LineIndex { text, starts, characters }
    }

    pub fn locate(&self, offset: usize) -> LineColumn {
        let offset = offset.max(self.starts[0]);
        let line = self.starts.partition_point(|&start| start <= offset);
        let column = self.characters_before(offset) - self.characters_before(self.starts[line - 1]);
        LineColumn { line, column: column + 1 }
    }

    /// The line around `offset`, without its line end.
    pub fn line_span(&self, offset: usize) -> Span {
        let line = self.starts.partition_point(|&start| start <= offset).max(1);
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(self.text.len());
        Span::new(start, start + self.text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.characters[stride] + count_characters(&self.text.as_bytes()[stride * STRIDE..offset])
    }
}

/// In a stride or less. A narrow sum takes many bytes at a time.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| u16::from(byte & 0xC0 != 0x80)).sum::<u16>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_only_cr_and_lf_end_a_line() {
        let text = format!("\u{feff}a\r\nb\rc\u{2028}{}🚲x\n", "ä".repeat(300));
        let index = LineIndex::new(&text);
        let at = |needle| index.locate(text.find(needle).unwrap());
        assert_eq!(at('a'), LineColumn { line: 1, column: 1 });
        assert_eq!(at('b'), LineColumn { line: 2, column: 1 });
        assert_eq!(at('x'), LineColumn { line: 3, column: 304 });
        assert_eq!(index.locate(text.len()), LineColumn { line: 4, column: 1 });
    }
}
