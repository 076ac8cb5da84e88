//! Links from a report in markdown to the lines of its draft.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::text::diff::{self, DiffTag};
use crate::text::{LineColumn, LineIndex};

pub type LineLink<'a> = &'a dyn Fn(LineColumn) -> Option<String>;

pub fn line_label(place: LineColumn, link: LineLink) -> String {
    let line = place.line;
    link(place).map_or(format!("Line {line}"), |target| format!("[Line {line}](<{target}>)"))
}

/// Where the places of a text are after it was edited.
pub struct Moved(Vec<Stretch>);

/// Words that were all kept or all changed, by where they start.
struct Stretch {
    old: LineColumn,
    new: LineColumn,
    is_kept: bool,
}

impl Moved {
    pub fn between(before: &str, after: &str) -> Moved {
        let [old, new] = [before, after]
            .map(|text| Vec::from_iter(text.split_inclusive(|c: char| !c.is_alphanumeric())));
        let (old_index, new_index) = (LineIndex::new(before), LineIndex::new(after));
        let (mut stretches, mut from, mut to) = (Vec::new(), 0, 0);
        for step in diff::steps(&old, &new) {
            let (is_kept, start) = (step.tag() == DiffTag::Equal, old_index.locate(from));
            stretches.push(Stretch { old: start, new: new_index.locate(to), is_kept });
            from += old[step.old_range()].concat().len();
            to += new[step.new_range()].concat().len();
        }
        Moved(stretches)
    }

    /// A place in changed words goes to the start of the change.
    pub fn place(&self, place: LineColumn) -> LineColumn {
        let LineColumn { line, column } = place;
        match self.0.iter().rfind(|it| (it.old.line, it.old.column) <= (line, column)) {
            None => place,
            Some(Stretch { new, is_kept: false, .. }) => *new,
            Some(Stretch { old, new, .. }) if old.line == line => {
                LineColumn { column: new.column + column - old.column, ..*new }
            }
            Some(Stretch { old, new, .. }) => {
                LineColumn { line: new.line + line - old.line, column }
            }
        }
    }
}

/// The URI with an escape for what browsers and some editors leave raw, and RFC 3986 forbids.
pub fn strict_uri(uri: &str) -> String {
    #[rustfmt::skip]
    const FORBIDDEN: &AsciiSet = &CONTROLS
        .add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']')
        .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
    utf8_percent_encode(uri, FORBIDDEN).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_moves_with_its_words() {
        let before = "Größe zählt. We cut twigs.\r\n\r\nSaws are quick. Trees are slow.";
        let after = "New.\r\nGröße zählt nie. We took twigs, twice.\r\n\r\nSaws are quick.\r\nTrees are slow.";
        let moved = Moved::between(before, after);
        let place = |text: &str, word| LineIndex::new(text).locate(text.find(word).unwrap());
        for (old, new) in [("We", "We"), ("cut", "took"), ("quick", "quick"), ("slow", "slow")] {
            assert_eq!(moved.place(place(before, old)), place(after, new), "{old}");
        }
    }
}
