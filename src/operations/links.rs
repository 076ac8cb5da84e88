//! Links from a report in markdown to the lines of its draft.

use crate::text::LineColumn;

pub type LineLink<'a> = &'a dyn Fn(LineColumn) -> Option<String>;

pub fn line_label(place: LineColumn, link: LineLink) -> String {
    let line = place.line;
    link(place).map_or(format!("Line {line}"), |target| format!("[Line {line}](<{target}>)"))
}
