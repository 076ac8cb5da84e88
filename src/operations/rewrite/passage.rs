//! The sentences that a model may rewrite, and the way of its words back into the source.

use std::sync::LazyLock;

use crate::text::diff::{self, DiffTag};
use regex::Regex;

use super::Refusal;
use crate::analysis::Analysis;
use crate::document::{Block, BlockKind, Document, MarkKind};
use crate::language::sentences;
use crate::rules::Rule;
use crate::text::{Edit, Span, SpanSet, apply_edits, plain};

/// A model's answer could not hold more.
pub const MOST_BYTES: usize = 24 * 1024;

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

    pub fn into_parts(self) -> impl Iterator<Item = Passage> {
        self.parts.into_iter().map(|part| Passage { parts: vec![part] })
    }

    pub fn spans(&self) -> SpanSet {
        self.part_spans().collect()
    }

    /// Each part's markdown on one line.
    pub fn texts(&self, document: &Document) -> Vec<String> {
        let text = |span| GAP.replace_all(&with_stand_ins(document, span), " ").into_owned();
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
            let new = with_objects(document, part.span, &plain::lines(new));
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

/// The source of `span` with a number for each comment, tag and image, as those may be private.
pub fn with_stand_ins(document: &Document, span: Span) -> String {
    let local = |it: Span| Span::new(it.start - span.start, it.end - span.start);
    let edits: Vec<Edit> = stand_ins(document, span)
        .into_iter()
        .map(|(number, it)| Edit::replace(local(it), number))
        .collect();
    apply_edits(&document.text[span], &edits)
}

/// A model's text for `span`, with what its numbers stand for.
pub fn with_objects(document: &Document, span: Span, text: &str) -> String {
    stand_ins(document, span).into_iter().fold(text.to_owned(), |text, (number, object)| {
        text.replacen(&number, &document.text[object], 1)
    })
}

fn stand_ins(document: &Document, span: Span) -> Vec<(String, Span)> {
    let marked = marks_of(document.blocks_at(span), MarkKind::Object);
    let all = marked.chain(document.comments.iter().copied());
    let within: SpanSet = all.filter(|&it| span.covers(it)).collect();
    within.iter().zip(1..).map(|(it, number)| (format!("<!--{number}-->"), it)).collect()
}

/// Where the marks of one kind stand in the source.
pub fn marks_of(blocks: &[Block], kind: MarkKind) -> impl Iterator<Item = Span> {
    blocks.iter().flat_map(move |block| {
        block.marks.iter().filter(move |it| it.kind == kind).map(|it| block.markup_source(it))
    })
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
        let objects = marks_of(&document.blocks, MarkKind::Object);
        objects.map(|it| document.text[it].to_owned()).collect()
    };
    if before.kind != after.kind
        || before.blocks.len() != after.blocks.len() + removed
        || outline(before) != outline(after)
    {
        Some("The text would get other paragraphs, lists, headings or labels than it has.")
    } else if comments(before) != comments(after) || objects(before) != objects(after) {
        Some("A comment, tag, image or footnote mark was changed, lost or added.")
    } else {
        loose_markup(before, after)
    }
}

/// The objection, if `after` has more signs of markup that are none than `before` has.
pub fn loose_markup(before: &Document, after: &Document) -> Option<&'static str> {
    let signs = |document: &Document| -> usize {
        let blocks = document.blocks.iter();
        blocks.map(|it| it.text.matches(['*', '_', '`', '[', ']', '<', '⟦', '⟧']).count()).sum()
    };
    (signs(after) > signs(before))
        .then_some("The new words have unpaired markup, or brackets that were not there.")
}
