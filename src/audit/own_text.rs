//! Where voicegate's own keys and comments stand in a file.

use super::{RESULTS_KEY, RUN_KEY};
use crate::document::frontmatter::{Entry, Frontmatter};
use crate::document::{Document, KIND_KEY};
use crate::text::{Span, SpanSet, line_span, lines};

/// How the comment above a beat that failed Gate 7 starts. Without the colon it is the writer's.
pub const BAIT_COMMENT: &str = "voicegate: Gate 7:";

pub fn comments_starting(document: &Document, start: &str) -> impl Iterator<Item = Span> {
    document.comments.iter().copied().filter(move |&comment| {
        let inside = document.text[comment].strip_prefix("<!--");
        inside.is_some_and(|inside| inside.trim_start().starts_with(start))
    })
}

/// The text without white space, voicegate's keys and comments, and the fences that those keys need.
pub fn writers_letters(document: &Document) -> String {
    let text = &document.text;
    let keys = document.frontmatter.iter().flat_map(|frontmatter| {
        [RESULTS_KEY, RUN_KEY, KIND_KEY].map(|key| key_lines(text, frontmatter, key))
    });
    let own: SpanSet = keys.flatten().chain(comments_starting(document, "voicegate")).collect();
    let yaml = document.frontmatter.as_ref().map(|it| it.fences.yaml);
    let parts = yaml.into_iter().chain([Span::new(document.body_start, text.len())]);
    let letters = parts.flat_map(|part| own.gaps(part)).flat_map(|span| text[span].chars());
    letters.filter(|&c| !c.is_whitespace() && c != '\u{feff}').collect()
}

/// A comment with the blanks before it and, if it stands alone on its line, the line end.
pub fn with_its_space(text: &str, comment: Span) -> Span {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    let starts_line = matches!(before, "" | "\u{feff}") || before.ends_with(['\n', '\r']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| after.starts_with(end));
    match line_end.filter(|_| starts_line) {
        Some(line_end) => Span::new(before.len(), text.len() - after.len() + line_end.len()),
        None => Span::new(before.len(), comment.end),
    }
}

/// The whole lines of a top-level key and its value.
pub fn key_lines(text: &str, frontmatter: &Frontmatter, key: &str) -> Option<Span> {
    let siblings = frontmatter.entries.as_ref().ok()?;
    entry_lines(text, frontmatter.entry(key)?, siblings, frontmatter.fences.yaml.end)
}

/// The audit's lines: one run, or two if the writer has put keys of their own between its keys.
pub fn audit_lines(document: &Document) -> Vec<Span> {
    let Some(frontmatter) = &document.frontmatter else { return Vec::new() };
    let lines_of = |key| Some(key_lines(&document.text, frontmatter, key)?.trimmed(&document.text));
    let mut runs: Vec<Span> = [RESULTS_KEY, RUN_KEY].into_iter().filter_map(lines_of).collect();
    runs.sort();
    match runs[..] {
        [first, second] if document.text[first.end..second.start].trim().is_empty() => {
            vec![Span::new(first.start, second.end)]
        }
        _ => runs,
    }
}

/// The whole lines of an entry in a map that ends at `end`. Comments and blank lines below the
/// entry are not its.
pub fn entry_lines(text: &str, entry: &Entry, siblings: &[Entry], end: usize) -> Option<Span> {
    let key_start = entry.key_span.start;
    let next = siblings.iter().map(|it| it.key_span.start).filter(|&it| it > key_start).min();
    let limit = next.map_or(end, |next| line_span(text, next).start);
    let start = line_span(text, key_start).start;
    let region = text.get(start..limit)?;
    let is_content = |&line: &Span| !matches!(region[line].trim().chars().next(), None | Some('#'));
    Some(Span::new(start, start + lines(region).filter(is_content).last()?.end))
}
