//! The sentences that a model may rewrite, and the way of its words back into the source.

use std::sync::LazyLock;

use crate::text::diff::{self, DiffTag};
use regex::Regex;

use super::Refusal;
use crate::analysis::Analysis;
use crate::document::{Block, BlockKind, Document, MarkKind};
use crate::language::sentences;
use crate::rules::Rule;
use crate::text::{Edit, Span, SpanSet, plain};

/// A model's answer could not hold more.
const MOST_BYTES: usize = 24 * 1024;

/// Runs of whole sentences. What stands between them, such as labels, stage directions, quotes
/// and code blocks, is never handed over.
pub struct Passage {
    parts: Vec<Part>,
}

struct Part {
    /// In the source, with all markup paired.
    span: Span,
    is_whole_paragraph: bool,
}

impl Passage {
    /// The writer's own sentences that `span` touches, unless all of `rules`, or with none every
    /// rule, are switched off there.
    pub fn around(analysis: &Analysis, span: Span, rules: &[&Rule]) -> Result<Passage, Refusal> {
        let document = &analysis.document;
        let any_rule = [&Rule::default()];
        let rules = if rules.is_empty() { &any_rule } else { rules };
        let mut parts: Vec<Part> = Vec::new();
        for block in document.blocks_at(span) {
            let wanted = block.local(span);
            let is_open = |sentence: &Span| {
                let source = block.source(*sentence);
                let gaps = document.protected.gaps(source).into_iter();
                gaps.map(|gap| &document.text[gap]).any(|it| it.contains(char::is_alphanumeric))
                    && !rules.iter().all(|rule| analysis.suppressions.covers(rule, source))
            };
            for counted in document.counted(block).filter(|it| it.touches(wanted)) {
                let near = wanted.widened(MOST_BYTES, &block.text);
                let counted = Span::new(counted.start.max(near.start), counted.end.min(near.end));
                let all =
                    sentences(&block.text[counted]).into_iter().map(|it| it.shifted(counted.start));
                let touched =
                    all.filter(|it| it.overlaps(wanted) || span.is_empty() && it.touches(wanted));
                let touched: Vec<Span> = touched.collect();
                let runs = touched.split(|it| !is_open(it));
                let runs =
                    runs.filter_map(|run| Some(Span::new(run.first()?.start, run.last()?.end)));
                for part in runs.map(|run| Part::new(block, run)) {
                    match parts.last_mut().filter(|last| last.span.end > part.span.start) {
                        Some(last) => last.span.end = last.span.end.max(part.span.end),
                        None => parts.push(part),
                    }
                }
            }
        }
        let reason = match parts.iter().map(|it| it.span.len()).sum() {
            0 => {
                "There is nothing to rewrite here: quotes, code, scaffolding and passages with voicegate switched off stay as they are."
            }
            1..=MOST_BYTES => return Ok(Passage { parts }),
            _ => "This is more than the limit of 24 KB for one rewrite. Select less.",
        };
        Err(Refusal::Declined(reason.to_owned()))
    }

    pub fn span(&self) -> Span {
        Span::new(self.parts[0].span.start, self.parts[self.parts.len() - 1].span.end)
    }

    pub fn part_spans(&self) -> impl Iterator<Item = Span> {
        self.parts.iter().map(|it| it.span)
    }

    pub fn spans(&self) -> SpanSet {
        self.part_spans().collect()
    }

    /// Each part's markdown on one line. A comment is private, so a number stands for its words.
    pub fn texts(&self, document: &Document) -> Vec<String> {
        let text = |span: Span| {
            let mut text = document.text[span].to_owned();
            for (stand_in, comment) in comments_in(document, span) {
                text = text.replacen(comment, &stand_in, 1);
            }
            GAP.replace_all(&text, " ").into_owned()
        };
        self.part_spans().map(text).collect()
    }

    /// The one edit that puts a new text in the place of each part, and the number of paragraphs
    /// that it removes.
    pub fn edit(&self, document: &Document, texts: &[String]) -> (Edit, usize) {
        let source = document.text.as_str();
        let (mut span, mut text, mut removed) = (self.span(), String::new(), 0);
        let mut copied = span.start;
        for (part, new) in self.parts.iter().zip(texts) {
            text += &source[copied.min(part.span.start)..part.span.start];
            let mut new = plain::lines(new);
            for (stand_in, comment) in comments_in(document, part.span) {
                new = new.replacen(&stand_in, comment, 1);
            }
            copied = part.span.end;
            if !new.trim().is_empty() {
                text += &respaced(&source[part.span], &new);
                continue;
            }
            // A sentence that is cut takes the space after it, or else the one before it.
            let rest = &source[copied..];
            let gap = &rest[..rest.len() - rest.trim_start().len()];
            let ends_paragraph =
                gap.matches('\n').count().max(gap.matches('\r').count()) > 1 || gap == rest;
            removed += usize::from(part.is_whole_paragraph);
            if part.is_whole_paragraph && gap != rest || !ends_paragraph {
                copied += gap.len();
            } else if text.is_empty() {
                span.start = source[..span.start].trim_end().len();
            }
        }
        span.end = copied;
        (Edit::replace(span, text), removed)
    }
}

impl Part {
    fn new(block: &Block, sentences: Span) -> Part {
        let mut local = sentences;
        // Markup that reaches out of the sentences comes along whole. Markup around them stays out.
        for mark in block
            .marks
            .iter()
            .filter(|it| it.span.overlaps(sentences) && !it.span.covers(sentences))
        {
            local = Span::new(local.start.min(mark.span.start), local.end.max(mark.span.end));
        }
        let mut span = block.source(local);
        for mark in block
            .marks_from(local)
            .filter(|it| !it.span.is_empty() && local.covers(it.span) && it.span != sentences)
        {
            let outer = block.markup_source(mark);
            span = Span::new(span.start.min(outer.start), span.end.max(outer.end));
        }
        Part {
            span,
            is_whole_paragraph: block.kind == BlockKind::Paragraph && local == block.whole(),
        }
    }
}

/// Each comment within `span`, after what a model sees in its place.
fn comments_in(document: &Document, span: Span) -> impl Iterator<Item = (String, &str)> {
    let comments = document.comments.iter().filter(move |it| span.covers(**it)).enumerate();
    comments.map(|(index, &it)| (format!("<!--{}-->", index + 1), &document.text[it]))
}

/// The space between two words, with the prefix of a wrapped line.
static GAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[ \t]*\\?(?:\r\n|\r|\n)[ \t>]*|[ \t]+").expect("a valid pattern")
});

/// `new` with the line breaks of `old`, each as near as can be to the word that it stood before.
fn respaced(old: &str, new: &str) -> String {
    let (old_words, new_words): (Vec<&str>, Vec<&str>) =
        (GAP.split(old).collect(), GAP.split(new.trim()).collect());
    let old_gaps: Vec<&str> =
        [""].into_iter().chain(GAP.find_iter(old).map(|it| it.as_str())).collect();
    let mut gaps = vec![" "; new_words.len() + 1];
    for step in diff::steps(&old_words, &new_words) {
        let (tag, from, to) = step.as_tag_tuple();
        for at in from.clone() {
            let place = to.start + (at - from.start) * to.len() / from.len();
            let is_break = |gap: &str| gap.contains(['\n', '\r']);
            if is_break(old_gaps[at]) || tag == DiffTag::Equal && at > 0 && !is_break(gaps[place]) {
                gaps[place] = old_gaps[at];
            }
        }
    }
    gaps[0] = "";
    gaps.iter().zip(new_words).flat_map(|(gap, word)| [*gap, word]).collect()
}

/// Why `after` is not built as `before` is, less some removed paragraphs.
pub fn damage(before: &Document, after: &Document, removed: usize) -> Option<&'static str> {
    let outline = |document: &Document| -> Vec<_> {
        let blocks = document.blocks.iter().map(|it| {
            (it.kind, it.in_blockquote, it.passages().next().map(|it| it.channel), it.cues.labels())
        });
        blocks.filter(|it| removed == 0 || it.0 != BlockKind::Paragraph).collect()
    };
    let comments = |document: &Document| -> Vec<String> {
        document.comments.iter().map(|&it| document.text[it].to_owned()).collect()
    };
    let objects = |document: &Document| -> Vec<String> {
        let marks = document
            .blocks
            .iter()
            .flat_map(|block| block.marks.iter().map(move |mark| (block, mark)));
        let objects = marks.filter(|(_, mark)| mark.kind == MarkKind::Object);
        objects.map(|(block, mark)| document.text[block.markup_source(mark)].to_owned()).collect()
    };
    let loose_marks = |document: &Document| -> usize {
        document
            .blocks
            .iter()
            .map(|it| it.text.matches(['*', '_', '`', '[', ']', '<', '⟦', '⟧']).count())
            .sum()
    };
    if before.kind != after.kind
        || before.blocks.len() != after.blocks.len() + removed
        || outline(before) != outline(after)
    {
        Some("The text would get other paragraphs, lists, headings or labels than it has.")
    } else if comments(before) != comments(after) || objects(before) != objects(after) {
        Some("A comment, tag, image or footnote mark was changed, lost or added.")
    } else if loose_marks(after) > loose_marks(before) {
        Some("The new words have unpaired markup, or brackets that were not there.")
    } else {
        None
    }
}
