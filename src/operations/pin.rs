//! Holds a note to its passage while the text around it changes.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::text::Span;
use crate::text::words::is_word_character;

/// A place that can be found again in a later version of the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pin {
    /// Source text of the body, and how many copies of it come before.
    Passage {
        text: String,
        copies_before: usize,
    },
    /// The value of a frontmatter key.
    Value(String),
    Top,
}

impl Pin {
    pub fn new(document: &Document, span: Span) -> Pin {
        if span.start >= document.body_start && !span.is_empty() {
            let text = document.text[span].to_owned();
            let before = copies(document, &text).take_while(|copy| copy.start < span.start);
            return Pin::Passage { copies_before: before.count(), text };
        }
        let mut entries = document.frontmatter.iter().flat_map(|it| it.entries.iter().flatten());
        let entry = entries.find(|entry| entry.node.span == span);
        entry.map_or(Pin::Top, |entry| Pin::Value(entry.key.clone()))
    }

    /// Where it stands now, unless it was changed or deleted.
    pub fn find(&self, document: &Document) -> Option<Span> {
        match self {
            Pin::Passage { text, copies_before } => {
                copies(document, text).take(copies_before + 1).last()
            }
            Pin::Value(key) => document.value(key).map(|node| node.span),
            Pin::Top => Some(document.anchor()),
        }
    }

    pub fn text(&self) -> &str {
        if let Pin::Passage { text, .. } = self { text } else { "" }
    }
}

fn copies(document: &Document, passage: &str) -> impl Iterator<Item = Span> {
    let Document { text, body_start, comments, .. } = document;
    let splits_word = |at: usize| {
        text[..at].ends_with(is_word_character) && text[at..].starts_with(is_word_character)
    };
    let is_in_comment = |at: usize| {
        comments.get(comments.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(at))
    };
    memmem::find_iter(&text.as_bytes()[*body_start..], passage.as_bytes())
        .map(|start| Span::new(start, start + passage.len()).shifted(*body_start))
        .filter(move |it| {
            !splits_word(it.start) && !splits_word(it.end) && !is_in_comment(it.start)
        })
}
