//! Tells sentences from code, in fences and indented blocks.

use super::labels::{Name, name_of};
use crate::text::Span;
use crate::text::words::{count_words, is_quote_mark};

/// Whether a fence could hold what is said. Only its script's convention can say that it does.
pub fn may_be_speech(language: &str, content: &str) -> bool {
    const PLAIN: [&str; 9] =
        ["", "text", "txt", "plain", "plaintext", "markdown", "md", "fountain", "script"];
    let signs = content.bytes().filter(|byte| b"={}$\\|_;`".contains(byte)).count();
    PLAIN.contains(&language.to_ascii_lowercase().as_str())
        && (signs * 60 <= content.len() || content.lines().any(has_speaker))
        && content.trim().contains(' ')
}

/// "VO: Four words or more."
fn has_speaker(line: &str) -> bool {
    let Some((label, said)) = line.trim_start().split_once(": ") else { return false };
    label.len() < 30
        && label.starts_with(char::is_uppercase)
        && count_words(said) >= 4
        && name_of(label) == Name::Speech
}

pub fn reads_as_sentences(text: &str) -> bool {
    let mut parts = text.split("<!--");
    let uncommented =
        parts.next().into_iter().chain(parts.map(|it| it.split_once("-->").map_or(it, |it| it.1)));
    let text = uncommented.collect::<String>();
    let text = text.trim_end();
    let is_wording = |word: &str| {
        let core =
            word.trim_matches(|c: char| !c.is_alphanumeric() && !"(){}=<>$#/\\-".contains(c));
        let core = core.trim_start_matches('(').trim_end_matches(')');
        core.is_empty()
            || core == "--"
            || core.starts_with(char::is_alphanumeric)
                && core.chars().all(|c| c.is_alphanumeric() || "'’-—–.,:".contains(c))
    };
    let total = text.split_whitespace().count();
    let wording = text.split_whitespace().filter(|word| is_wording(word)).count();
    let is_decoration = |c: char| is_quote_mark(c) || "*_)[]".contains(c);
    let bare = text.trim_matches(is_decoration);
    let starts = bare.starts_with(char::is_alphanumeric);
    let ends = bare.ends_with(['.', '!', '?', '…']) && !bare.ends_with(" .");
    let is_long_and_plain = total >= 8 && bare.starts_with(char::is_uppercase) && wording == total;
    starts && total >= 2 && wording * 10 >= total * 9 && (ends || is_long_and_plain)
}

/// A line of a fence without the markdown that people write there too.
pub fn without_markers(source: &str, line: Span) -> impl Iterator<Item = Span> {
    let text = source[line].trim_start();
    let text = ["- ", "> ", "* "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let mut start = line.end - text.len();
    text.split("**").map(move |part| {
        let span = Span::new(start, start + part.len());
        start = span.end + 2;
        span
    })
}
