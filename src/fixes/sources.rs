//! Edits that keep a script's `sources` and its body in step.

use super::quotes::restore;
use crate::document::Document;
use crate::document::frontmatter::{Entry, Frontmatter};
use crate::document::sources::listed;
use crate::rules::Fix;
use crate::text::{Edit, Span, apply_edits, line_span, lines, plain};

/// Puts a source's true words into its excerpt and wherever the body quotes it.
pub(super) fn correct(document: &Document, index: usize, words: &str) -> Option<Fix> {
    let (text, frontmatter) = (document.text.as_str(), document.frontmatter.as_ref()?);
    let (entry, value) = (listed(frontmatter).get(index)?.0, yaml_text(words));
    let words = plain::shortened(words, usize::MAX);
    let mut ways = [
        Edit::replace(entry.node.span, &value),
        Edit::replace(
            Span::new(entry.key_span.end, value_end(text, frontmatter, entry)),
            format!(": {value}"),
        ),
    ];
    let is_block =
        text[entry.key_span.end..].trim_start_matches([':', ' ']).starts_with(['|', '>']);
    ways.rotate_left(usize::from(is_block));
    let holds = |edit: &Edit| {
        edited(text, frontmatter, edit).is_some_and(|it| {
            listed(&it).get(index).is_some_and(|it| it.0.node.text() == Some(&words))
        })
    };
    let mut edits = vec![ways.into_iter().find(holds)?];
    for &place in document.sources[index].places() {
        edits.extend(restore(document, place, &words));
    }
    Some(Fix { title: "Use the source's words".to_owned(), edits, is_safe: false })
}

/// The end of the last line that belongs to a key.
fn value_end(text: &str, frontmatter: &Frontmatter, entry: &Entry) -> usize {
    let first = line_span(text, entry.key_span.start);
    let column = entry.key_span.start - first.start;
    let below = lines(&text[first.end..frontmatter.fences.yaml.end])
        .skip(1)
        .map(|it| it.shifted(first.end));
    let belongs = |line: &Span| {
        let content = text[*line].trim_start();
        let indent = line.len() - content.len();
        indent > column || indent == column && content.starts_with("- ")
    };
    let filled = below.filter(|it| !text[*it].trim().is_empty() && !text[*it].starts_with('#'));
    filled.take_while(belongs).last().map_or(first.end, |it| line_span(text, it.start).end)
}

fn edited(text: &str, frontmatter: &Frontmatter, edit: &Edit) -> Option<Frontmatter> {
    Frontmatter::parse(&apply_edits(&text[..frontmatter.fences.end], std::slice::from_ref(edit)))
}

/// A double-quoted scalar on one line, however long.
pub fn yaml_text(text: &str) -> String {
    serde_json::Value::from(plain::shortened(text, usize::MAX)).to_string()
}
