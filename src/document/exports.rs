//! What note apps and converters leave in a file: comments, tracked changes, fields, stray marks.
//! Most functions take a line from the place where the thing may start, and give what to hide of it.

use super::html;
use super::prose::{MarkKind, Prose};
use crate::language::dictionary::is_common_english;
use crate::text::Span;

/// The longest name of a Dataview field, in bytes.
const LONGEST_KEY: usize = 40;

/// A line that is no prose as a whole. `next` is the text after it.
pub fn whole_line(line: &str, next: &str) -> Option<Span> {
    let content = line.trim_start_matches([' ', '\t', '>', '-']);
    let is_hidden = is_field(content) || is_docs_comment(line) || is_lone_tag(line.trim(), next);
    is_hidden.then(|| Span::new(line.len() - content.len(), line.len()).trimmed(line))
}

/// Dataview's `status:: draft`.
fn is_field(text: &str) -> bool {
    let is_key = |c: char| c.is_alphanumeric() || " -_*".contains(c);
    let start = &text.as_bytes()[..text.len().min(LONGEST_KEY + 1)];
    let Some(key) = memchr::memchr(b':', start) else { return false };
    let Some(value) = text[key..].strip_prefix("::") else { return false };
    text[..key].chars().all(is_key)
        && text[..key].ends_with(|c: char| c.is_alphanumeric() || c == '*')
        && value.trim_start_matches('*').chars().next().is_none_or(char::is_whitespace)
}

/// Dataview's `[due:: Friday]` and `(due:: Friday)`.
pub fn inline_field(text: &str) -> Option<Span> {
    let closer = if text.starts_with('[') { ']' } else { ')' };
    if !is_field(&text[1..]) {
        return None;
    }
    let end = text.find(closer)?;
    // A value may be a `[[link]]`.
    let end = if text[1..end].contains("[[") {
        end + 2 + text.get(end + 2..)?.find(closer)?
    } else {
        end
    };
    Some(Span::new(0, end + 1))
}

/// The `[a]` by which Google Docs ties a comment to its place.
pub fn docs_anchor(text: &str) -> Option<Span> {
    let name = text.trim_start_matches(['\\', '[']);
    let after = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let rest = after.trim_start_matches('\\').strip_prefix(']')?;
    let rest = match rest.trim_start_matches('\\').strip_prefix("](#cmnt") {
        Some(target) => target.split_once(')')?.1,
        None if text.starts_with("[[") || rest.starts_with(['(', ':']) => return None,
        None => rest,
    };
    // After "z" comes "aa".
    let is_counter = matches!(name.as_bytes()[..name.len() - after.len()], [_] | [b'a', _]);
    is_counter.then(|| Span::new(0, text.len() - rest.len()))
}

/// Google Docs lists its comments at the end, each right after its anchor. "[t]he" is a quote's.
fn is_docs_comment(line: &str) -> bool {
    if !line.starts_with(['[', '\\']) {
        return false;
    }
    let Some(anchor) = docs_anchor(line) else { return false };
    let rest = &line[anchor.end..];
    let letters = rest.len() - rest.trim_start_matches(char::is_lowercase).len();
    let mut word = line[anchor].trim_matches(['\\', '[', ']']).to_owned();
    word.push_str(&rest[..letters]);
    rest.starts_with(|c: char| !c.is_whitespace() && c != '[')
        && (letters == 0 || !is_common_english(&word))
}

/// Notion parts its blocks with one line end, so that markdown takes the one after a tag for HTML.
fn is_lone_tag(line: &str, next: &str) -> bool {
    if !line.starts_with('<') || line.find('>') != Some(line.len() - 1) {
        return false;
    }
    let is_before_markdown =
        ["#", "- ", "* ", "**", "> ", "|", "1. "].iter().any(|it| next.starts_with(it));
    let name = html::name(line);
    let is_element =
        line.trim_start_matches(['<', '/'])[name.len()..].starts_with([' ', '/', '>', '-', '_']);
    is_element
        && !name.is_empty()
        && !html::holds_blocks(&name)
        && (is_before_markdown || line.ends_with("/>") && name != "br")
}

/// The marks of CriticMarkup around the text that a change leaves.
pub fn tracked_change(text: &str) -> Option<[Span; 2]> {
    let (kept, closer) = match text.get(..3)? {
        "{++" => (3, "++}"),
        "{==" => (3, "==}"),
        "{~~" => (text.find("~>")? + 2, "~~}"),
        _ => return None,
    };
    let end = kept + text[kept..].find(closer)?;
    Some([Span::new(0, kept), Span::new(end, end + 3)])
}

/// Notion's `**bold **text`, which markdown does not pair. `before` is the text up to the marks.
pub fn loose_bold(before: &str, text: &str) -> Option<[Span; 2]> {
    let (inner, _) = text.strip_prefix("**")?.split_once("**")?;
    let opens = || before.matches("**").count().is_multiple_of(2) && !before.ends_with('*');
    let is_loose = inner.starts_with(' ') != inner.ends_with(' ') && !inner.starts_with('*');
    (is_loose && opens()).then(|| [Span::new(0, 2), Span::new(2, 4).shifted(inner.len())])
}

/// The marks of LaTeX's `\(n!\)` and `\[x^2\]`. Google Docs escapes the brackets of a direction in the same way.
pub fn formula(text: &str) -> Option<[Span; 2]> {
    let closer = if text.starts_with("\\(") { "\\)" } else { "\\]" };
    let (inner, _) = text[2..].split_once(closer)?;
    let has_command = inner.split('\\').skip(1).any(|it| it.starts_with(char::is_alphabetic));
    let has_word = inner.split(|c: char| !c.is_alphabetic()).any(|it| it.len() > 2);
    let is_maths = has_command || !has_word && (closer == "\\)" || inner.contains(['^', '=', '!']));
    (is_maths && !inner.is_empty() && !inner.contains('`'))
        .then(|| [Span::new(0, 2), Span::new(2, 4).shifted(inner.len())])
}

/// Whether a link leads to a highlight in Readwise or on a Kindle.
pub fn is_highlight(target: &str) -> bool {
    target.starts_with("kindle://")
        || target.split('/').nth(2).is_some_and(|host| host.ends_with("readwise.io"))
}

/// Whether a block ends as a highlight does: "… gives. (Location 88)", with a link in the brackets.
pub fn ends_in_source(prose: &Prose) -> bool {
    let Some(link) = prose.marks.iter().rfind(|it| it.kind == MarkKind::Link) else { return false };
    prose.text[..link.span.start].ends_with(" (") && &prose.text[link.span.end..] == ")"
}
