//! Links from a report in markdown to the lines of its draft.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::text::LineColumn;

pub type LineLink<'a> = &'a dyn Fn(LineColumn) -> Option<String>;

pub fn line_label(place: LineColumn, link: LineLink) -> String {
    let line = place.line;
    link(place).map_or(format!("Line {line}"), |target| format!("[Line {line}](<{target}>)"))
}

/// The URI with an escape for what browsers and some editors leave raw, and RFC 3986 forbids.
pub fn strict_uri(uri: &str) -> String {
    #[rustfmt::skip]
    const FORBIDDEN: &AsciiSet = &CONTROLS
        .add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']')
        .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
    utf8_percent_encode(uri, FORBIDDEN).to_string()
}
