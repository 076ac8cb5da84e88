//! Keeps drafts, file names and configs from acting on the terminal or the log that shows them.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::text::plain;

/// Stands for the escape character of voicegate's own colours until the text is printed. It
/// differs from run to run, so no input can hold it.
static OWN_ESCAPE: LazyLock<String> =
    LazyLock::new(|| format!("\u{e000}{:016x}", RandomState::new().hash_one(0)));

/// Marks the escape sequences in `text` as voicegate's own. No input may be in it unfiltered.
pub fn with_own_colors(text: &str) -> String {
    text.replace('\u{1b}', &OWN_ESCAPE)
}

/// The text with voicegate's colours, and nothing else that a terminal or GitHub Actions obeys.
pub fn harmless(text: &str) -> String {
    static COLOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").unwrap());
    let uncolored = if text.contains('\u{1b}') { COLOR.replace_all(text, "") } else { text.into() };
    without_workflow_commands(&plain::printable(&uncolored)).replace(&*OWN_ESCAPE, "\u{1b}")
}

/// GitHub Actions obeys `::name::` at the start of a line, and `##[name]` anywhere.
fn without_workflow_commands(text: &str) -> Cow<'_, str> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^([^\S\n]*:)(:[a-zA-Z-]+(?: .*)?::)").unwrap());
    if !text.contains("::") && !text.contains("##[") {
        return text.into();
    }
    COMMAND.replace_all(text, "$1 $2").replace("##[", "## [").into()
}

/// Writes a value as JSON, with an escape for each character that a terminal or a log would obey.
pub fn write_harmless_json(output: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut json = HarmlessJson { output, pending: Vec::new() };
    serde_json::to_writer_pretty(&mut json, value)?;
    json.write_all(b"\n")?;
    json.flush()
}

/// Passes JSON on some lines at a time, as a long report is hundreds of times its draft's size.
struct HarmlessJson<W> {
    output: W,
    pending: Vec<u8>,
}

const PENDING_BYTES: usize = 64 * 1024;

impl<W: Write> Write for HarmlessJson<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pending.extend_from_slice(bytes);
        // No string is open at a line's end.
        if self.pending.len() > PENDING_BYTES && bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let json = str::from_utf8(&self.pending).map_err(io::Error::other)?;
        self.output.write_all(escaped(json).as_bytes())?;
        self.pending.clear();
        self.output.flush()
    }
}

fn escaped(json: &str) -> String {
    let (mut escaped, mut copied) = (String::with_capacity(json.len()), 0);
    for (at, character) in plain::invisible_characters(json) {
        escaped += &json[copied..at];
        escaped += &format!("\\u{:04x}", u32::from(character));
        copied = at + character.len_utf8();
    }
    escaped += &json[copied..];
    if escaped.contains("##[") { escaped.replace("##[", "##\\u005b") } else { escaped }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_voicegates_own_colours_get_through() {
        let text =
            format!("{}a\u{1b}[8m\u{1b}]0;b\u{7}\u{9b}2J\rc\r\n", with_own_colors("\u{1b}[1m"));
        assert_eq!(harmless(&text), "\u{1b}[1ma\u{fffd}]0;b\u{fffd}\u{fffd}2J\u{fffd}c\r\n");
    }

    #[test]
    fn no_line_is_a_workflow_command() {
        let text = "a\n  ::error file=x::b\n::stop-commands::c ##[error]d\n::: note\n";
        let expected = "a\n  : :error file=x::b\n: :stop-commands::c ## [error]d\n::: note\n";
        assert_eq!(harmless(text), expected);
    }

    #[test]
    fn json_keeps_its_value() {
        let text = "\u{9b}2J \u{202e} ##[error] ä";
        let (texts, mut json) = (vec![text; PENDING_BYTES / 8], Vec::new());
        write_harmless_json(&mut json, &texts).unwrap();
        let json = String::from_utf8(json).unwrap();
        assert_eq!(json.matches(r#""\u009b2J \u202e ##\u005berror] ä""#).count(), texts.len());
        assert_eq!(serde_json::from_str::<Vec<String>>(&json).unwrap(), texts);
    }
}
