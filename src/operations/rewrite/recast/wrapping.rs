//! A draft that is wrapped by hand gets its new paragraphs wrapped at the same width.

use crate::document::Document;
use crate::text::{line_span, lines};

/// A line that ends mid-sentence was wrapped if its length is in this range.
const WIDTHS: std::ops::RangeInclusive<usize> = 50..=130;

#[derive(Clone, Copy)]
pub struct Wrapping {
    width: Option<usize>,
}

impl Wrapping {
    pub fn of(document: &Document) -> Wrapping {
        let widths = document.blocks.iter().flat_map(|block| {
            let wraps = block.lines().skip(1);
            let wraps = wraps.filter(|it| block.text[*it].starts_with(char::is_lowercase));
            wraps.filter_map(|next| {
                let start = line_span(&document.text, block.source(next).start).start;
                let above = document.text[..start].trim_end();
                let line = &above[line_span(above, above.len())];
                (!line.ends_with(['.', '!', '?'])).then(|| line.chars().count())
            })
        });
        Wrapping { width: widths.filter(|it| WIDTHS.contains(it)).max() }
    }

    /// `text` with line feeds, and with only the line breaks that its writer meant.
    pub fn undone(self, text: &str) -> String {
        let (mut joined, mut is_full) = (String::new(), false);
        for line in lines(text).map(|it| text[it].trim_end_matches(['\r', '\n'])) {
            if is_full && !line.trim().is_empty() && !starts_item(line) {
                joined.extend([" ", line.trim_start()]);
            } else {
                joined.extend(["\n", line]);
            }
            is_full = self.width.is_some_and(|it| line.chars().count() * 3 > it * 2)
                && !line.ends_with([' ', '\\']);
        }
        joined.trim_start().to_owned()
    }

    pub fn applied(self, text: &str) -> String {
        let Some(width) = self.width else { return text.to_owned() };
        text.lines().map(|line| wrapped(line, width)).collect::<Vec<_>>().join("\n")
    }
}

fn starts_item(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let is_number = first.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok());
    is_number || !first.contains(char::is_alphanumeric)
}

/// A line breaks only before a letter, which starts no markup, and never inside code or a link.
fn wrapped(line: &str, width: usize) -> String {
    let mut pieces: Vec<String> = Vec::new();
    for word in line.split(' ') {
        let is_open = |piece: &str| {
            piece.matches('`').count() % 2 == 1
                || piece.matches('[').count() > piece.matches(']').count()
        };
        match pieces.last_mut() {
            Some(last) if is_open(last) || !word.starts_with(char::is_alphabetic) => {
                last.extend([" ", word]);
            }
            _ => pieces.push(word.to_owned()),
        }
    }
    let mut rows: Vec<String> = Vec::new();
    for piece in pieces {
        match rows.last_mut() {
            Some(row) if row.chars().count() + piece.chars().count() < width => {
                row.extend([" ", &piece]);
            }
            _ => rows.push(piece),
        }
    }
    rows.join("\n")
}
