//! What voicegate itself has put into a file, and the hash of everything else.

use xxhash_rust::xxh3::Xxh3Default;

use super::{RESULTS_KEY, RUN_KEY};
use crate::document::Document;
use crate::document::frontmatter::Frontmatter;
use crate::text::{Span, SpanSet, line_span, lines};

/// A hash of the writer's text. Line ends, a byte order mark, blank lines at the ends of the body
/// and voicegate's own keys and comments make no difference to it.
///
/// It runs on each keystroke once a script has an audit, so it is one pass with no copy.
pub fn fingerprint(document: &Document) -> u64 {
    let text = &document.text;
    let own = own_spans(document);
    let yaml = document.frontmatter.as_ref().map_or(Span::at(0), |it| it.fences.yaml);
    let mut body = own.gaps(Span::new(document.body_start, text.len()));
    let is_filled = |&span: &Span| !span.trimmed(text).is_empty();
    body.truncate(body.iter().rposition(is_filled).map_or(0, |last| last + 1));
    body.drain(..body.iter().position(is_filled).unwrap_or(0));
    if let Some(first) = body.first_mut() {
        first.start = first.trimmed(text).start;
    }
    if let Some(last) = body.last_mut() {
        last.end = last.trimmed(text).end;
    }
    let mut hasher = Xxh3Default::new();
    for part in [own.gaps(yaml), body] {
        part.into_iter().for_each(|span| update_with_line_feeds(&mut hasher, &text[span]));
        hasher.update(b"\0");
    }
    hasher.digest()
}

fn update_with_line_feeds(hasher: &mut Xxh3Default, text: &str) {
    let bytes = text.as_bytes();
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', bytes) {
        hasher.update(&bytes[start..at]);
        if bytes.get(at + 1) != Some(&b'\n') {
            hasher.update(b"\n");
        }
        start = at + 1;
    }
    hasher.update(&bytes[start..]);
}

/// Both audit keys and every comment that starts with `voicegate`, with the space that they take.
pub fn own_spans(document: &Document) -> SpanSet {
    let text = &document.text;
    let keys = document.frontmatter.iter().flat_map(|frontmatter| {
        [RESULTS_KEY, RUN_KEY].into_iter().filter_map(|key| key_lines(text, frontmatter, key))
    });
    let yaml = document.frontmatter.as_ref().map_or(Span::at(0), |it| it.fences.yaml);
    let yaml_comments = memchr::memmem::find_iter(text[yaml].as_bytes(), "# voicegate-")
        .map(|at| yaml.start + at)
        .filter(|&start| text[..start].trim_end_matches(' ').ends_with(['\n', '\r']))
        .map(|start| Span::new(start, line_span(text, start).end));
    let comments = comments_starting(document, "voicegate").chain(yaml_comments);
    keys.chain(comments.map(|comment| with_its_space(text, comment))).collect()
}

pub(super) fn comments_starting(document: &Document, start: &str) -> impl Iterator<Item = Span> {
    document.comments.iter().copied().filter(move |&comment| {
        let inside = document.text[comment].strip_prefix("<!--");
        inside.is_some_and(|inside| inside.trim_start().starts_with(start))
    })
}

/// A comment with the blanks before it and, if it stands alone on its line, the line end.
pub(super) fn with_its_space(text: &str, comment: Span) -> Span {
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let after = text[comment.end..].trim_start_matches([' ', '\t']);
    let starts_line = matches!(before, "" | "\u{feff}") || before.ends_with(['\n', '\r']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| after.starts_with(end));
    match line_end.filter(|_| starts_line) {
        Some(line_end) => Span::new(before.len(), text.len() - after.len() + line_end.len()),
        None => Span::new(before.len(), comment.end),
    }
}

/// The whole lines of a top-level key and its value. Comments and blank lines below it are not its.
pub(super) fn key_lines(text: &str, frontmatter: &Frontmatter, key: &str) -> Option<Span> {
    let key_start = frontmatter.entry(key)?.key_span.start;
    let starts = frontmatter.entries.as_ref().ok()?.iter().map(|entry| entry.key_span.start);
    let next = starts.filter(|&start| start > key_start).min();
    let limit = next.map_or(frontmatter.fences.yaml.end, |next| line_span(text, next).start);
    let start = line_span(text, key_start).start;
    let region = text.get(start..limit)?;
    let is_content = |&line: &Span| !matches!(region[line].trim().chars().next(), None | Some('#'));
    Some(Span::new(start, start + lines(region).filter(is_content).last()?.end))
}
