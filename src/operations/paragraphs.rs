//! Where a passage stands in a Word file, whose lines a writer never sees.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::document::{BlockKind, Document};
use crate::formats::is_word;
use crate::text::{lines, plain};

const OPENING_WORDS: usize = 6;
const LONGEST_QUOTE: usize = 60;

/// The paragraph of a Word file.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Paragraph {
    /// From 1, among those with text. A table's cell counts as one.
    pub number: usize,
    /// The nearest one above it.
    pub heading: Option<String>,
    /// Its first words, to search for.
    pub starts_with: String,
}

/// Each with its offset. Any other file than Word's has none.
#[derive(Clone, Debug, Default)]
pub struct Paragraphs(Vec<(usize, Paragraph)>);

impl Paragraphs {
    pub fn of(analysis: &Analysis) -> Paragraphs {
        if analysis.path().is_some_and(is_word) {
            Paragraphs::of_word(&analysis.document)
        } else {
            Paragraphs::default()
        }
    }

    pub fn of_word(document: &Document) -> Paragraphs {
        let mut all = Paragraphs::default();
        let text = document.text.as_str();
        for line in lines(&text[..document.body_start]) {
            all.add(line.start, &text[line], None);
        }
        let (mut heading, mut last_end) = (None, document.body_start);
        for block in &document.blocks {
            // A finding may start in the markup before a block's first word.
            let start = block.extent().start;
            let line_start =
                text[last_end.min(start)..start].rfind('\n').map(|at| last_end + at + 1);
            let is_heading = matches!(block.kind, BlockKind::Heading(_));
            let first_line = &block.text[block.lines().next().unwrap_or(block.whole())];
            all.add(line_start.unwrap_or(last_end), first_line, heading.filter(|_| !is_heading));
            if is_heading {
                heading = Some(&block.text);
            }
            last_end = block.extent().end;
        }
        all
    }

    fn add(&mut self, offset: usize, text: &str, heading: Option<&str>) {
        let words: Vec<&str> = text.split_whitespace().take(OPENING_WORDS).collect();
        let paragraph = Paragraph {
            number: self.0.len() + 1,
            heading: heading.map(|it| plain::shortened(it, LONGEST_QUOTE)),
            starts_with: plain::shortened(&words.join(" "), LONGEST_QUOTE),
        };
        self.0.push((offset, paragraph));
    }

    pub fn at(&self, offset: usize) -> Option<Paragraph> {
        let started = self.0.partition_point(|it| it.0 <= offset);
        Some(self.0.get(started.saturating_sub(1))?.1.clone())
    }
}

impl fmt::Display for Paragraph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "paragraph {}", self.number)?;
        if let Some(heading) = &self.heading {
            write!(formatter, ", under “{heading}”")?;
        }
        write!(formatter, ", starting “{}”", self.starts_with)
    }
}
