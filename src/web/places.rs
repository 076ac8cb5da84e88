//! From byte offsets to the UTF-16 units that a browser counts, and back.

use super::protocol::{Change, Mark, Place};
use crate::rules::Finding;
use crate::text::{Edit, Span};

/// Each place costs the distance from the one before.
pub struct Places<'a> {
    text: &'a str,
    offset: usize,
    units: usize,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Places<'a> {
        Places { text, offset: 0, units: 0 }
    }

    pub fn of(&mut self, span: Span) -> Place {
        let units = |from: usize, to: usize| self.text[from..to].encode_utf16().count();
        let from = match span.start >= self.offset {
            true => self.units + units(self.offset, span.start),
            false => self.units - units(span.start, self.offset),
        };
        let to = from + units(span.start, span.end);
        (self.offset, self.units) = (span.start, from);
        Place { from, to }
    }

    pub fn mark(&mut self, finding: &Finding) -> Mark {
        Mark {
            place: self.of(finding.span),
            severity: finding.severity,
            rule: finding.rule.id.clone(),
            title: finding.rule.title.clone(),
            message: finding.message.to_string(),
        }
    }
}

pub fn changes(text: &str, edits: Vec<Edit>) -> Vec<Change> {
    let mut places = Places::new(text);
    edits.into_iter().map(|it| Change { place: places.of(it.span), insert: it.text }).collect()
}

/// A place past the end of the text means that end.
pub fn span(text: &str, Place { from, to }: Place) -> Span {
    let offset = |wanted: usize| {
        let mut units = 0;
        let reaches = |character: char| {
            units += character.len_utf16();
            units > wanted
        };
        text.find(reaches).unwrap_or(text.len())
    };
    Span::new(offset(from.min(to)), offset(from.max(to)))
}
