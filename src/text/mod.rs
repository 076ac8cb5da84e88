//! Plain text: spans, edits, lines, words, and text made plain for display.

pub mod diff;
mod edit;
mod lines;
mod memo;
pub mod plain;
pub mod search;
mod span;
pub mod words;

use std::sync::LazyLock;

use regex::Regex;

pub use edit::{Edit, apply_edits};
pub use lines::{LineColumn, LineIndex, line_ending, line_span, lines, with_plain_line_ends};
pub use memo::Memo;
pub use span::{Span, SpanSet};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 10 * 1024 * 1024;

/// `text` on one line and at most `limit` characters long, for use inside a message.
pub fn excerpt(text: &str, limit: usize) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() {
        short.truncate(short.trim_end().len());
        short.push('…');
    }
    short
}

/// "1 word", "2 words".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Notes that go into a prompt whole, less what their writer keeps to themselves: HTML comments,
/// `%%` comments and embeds.
pub fn without_asides(notes: &str) -> String {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)<!--.*?(-->|\z)|%%.*?%%|!\[\[[^\n]*?\]\]").expect("the pattern is valid")
    });
    ASIDE.replace_all(notes, "").into_owned()
}
