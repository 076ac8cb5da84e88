//! The hashes of a script's text and keys. Stored audits are held to them, so none may change.

use xxhash_rust::xxh3::Xxh3Default;

use super::own_text::{BAIT_COMMENT, comments_starting, key_lines, with_its_space};
use super::{RESULTS_KEY, RUN_KEY};
use crate::document::Document;
use crate::document::frontmatter::{Entry, Node, Value};
use crate::text::{Span, SpanSet, line_span};

/// What a gate reads, or what decides how the script is read.
const JUDGED_KEYS: [&str; 6] =
    ["format", "pillar_primary", "pillar_secondary", "reflection", "sources", "voicegate"];

/// Comments that change no verdict.
const OWN_COMMENTS: [&str; 3] = [BAIT_COMMENT, "voicegate-disable", "voicegate-enable"];

/// The hash of audit version 2: of the body and of the values that a gate reads. Other keys, the
/// spelling of the YAML, line ends, a byte order mark, blank lines at the ends of the body and
/// voicegate's own comments make no difference to it.
pub fn hash_of_text(document: &Document) -> u64 {
    let mut hasher = Xxh3Default::new();
    update_with_keys(&mut hasher, document);
    let comments = OWN_COMMENTS.into_iter().flat_map(|start| comments_starting(document, start));
    let own = comments.map(|comment| with_its_space(&document.text, comment)).collect();
    update_with_spans(&mut hasher, &document.text, body(document, &own));
    hasher.digest()
}

/// The hash of audit version 1, which covers the frontmatter as text.
pub fn hash_of_version_1(document: &Document) -> u64 {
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
    let own: SpanSet = keys.chain(comments.map(|comment| with_its_space(text, comment))).collect();
    let mut hasher = Xxh3Default::new();
    update_with_spans(&mut hasher, text, own.gaps(yaml));
    update_with_spans(&mut hasher, text, body(document, &own));
    hasher.digest()
}

pub fn update_with_keys(hasher: &mut Xxh3Default, document: &Document) {
    let entries = document.frontmatter.iter().flat_map(|it| it.entries.iter().flatten());
    let is_judged = |entry: &&Entry| JUDGED_KEYS.contains(&&*entry.key) || holds_excerpt(entry);
    update_with_entries(hasher, entries.filter(is_judged));
    for source in &document.sources {
        hasher.update(source.author.as_deref().unwrap_or_default().as_bytes());
        hasher.update(b"\0");
    }
}

/// Gate 2 reads an excerpt under any key, and does not pass beside a misspelled one.
fn holds_excerpt(entry: &Entry) -> bool {
    fn within(node: &Node) -> bool {
        node.entries().iter().any(holds_excerpt) || node.items().iter().any(within)
    }
    entry.key.to_lowercase().contains("excerpt") || within(&entry.node)
}

/// The body without `own` and without the white space at its ends.
fn body(document: &Document, own: &SpanSet) -> Vec<Span> {
    let text = &document.text;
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
    body
}

fn update_with_entries<'a>(hasher: &mut Xxh3Default, entries: impl Iterator<Item = &'a Entry>) {
    let mut entries: Vec<&Entry> = entries.filter(|it| it.node.value != Value::Null).collect();
    entries.sort_by_key(|entry| &entry.key);
    for entry in entries {
        hasher.update(entry.key.as_bytes());
        hasher.update(b"\0");
        update_with_node(hasher, &entry.node);
    }
    hasher.update(b"\0");
}

fn update_with_node(hasher: &mut Xxh3Default, node: &Node) {
    match &node.value {
        Value::Map(entries) => {
            hasher.update(b"{");
            update_with_entries(hasher, entries.iter());
        }
        Value::List(items) => {
            hasher.update(b"[");
            items.iter().for_each(|item| update_with_node(hasher, item));
        }
        _ => {
            hasher.update(b"=");
            hasher.update(node.text().unwrap_or_default().as_bytes());
        }
    }
    hasher.update(b"\0");
}

fn update_with_spans(hasher: &mut Xxh3Default, text: &str, spans: Vec<Span>) {
    spans.into_iter().for_each(|span| update_with_line_feeds(hasher, &text[span]));
    hasher.update(b"\0");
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
