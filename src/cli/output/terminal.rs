//! Keeps drafts, file names and configs from acting on the terminal or the log that shows them.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use regex::Regex;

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

/// The same JSON value, with an escape for each character that a terminal or a log would obey.
pub fn harmless_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character == '\n' || plain::is_visible(character) {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped.replace("##[", "##\\u005b")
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
        let json = harmless_json(&serde_json::to_string(text).unwrap());
        assert_eq!(json, r#""\u009b2J \u202e ##\u005berror] ä""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
