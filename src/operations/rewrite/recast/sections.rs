//! The parts of a draft that a model may recast. All that stands between them keeps every byte.

use std::sync::LazyLock;

use regex::Regex;

use super::wrapping::Wrapping;
use crate::analysis::{Analysis, suppression};
use crate::document::{Block, BlockKind, Channel, Document, Kind};
use crate::operations::rewrite::passage::{Passage, with_objects, with_stand_ins};
use crate::rules::{Rule, RuleId, catalog};
use crate::text::{Edit, Span, SpanSet, line_ending, line_span, lines, plain};

pub enum Section {
    /// Whole lines that hold nothing but paragraphs and plain lists, which may be rebuilt at will.
    Paragraphs(Span),
    /// Sentences that have to stay where they are, such as those after a speaker's label.
    Line(Passage),
}

impl Section {
    /// Those of the paragraphs and lists that `within` overlaps, in the order of the text.
    pub fn all(analysis: &Analysis, within: Span) -> Vec<Section> {
        let Document { text, kind, .. } = &analysis.document;
        // Quote marks around a script's line may be what makes it speech.
        let is_quoted_speech = |block: &Block| {
            *kind == Kind::Script && block.quotations.all.gaps(block.whole()).is_empty()
        };
        let mut sections = Vec::new();
        for unit in units(&analysis.document, within) {
            let lines = movable(analysis, unit).filter(|_| !unit.iter().any(is_quoted_speech));
            match (lines, sections.last_mut()) {
                (Some(next), Some(Section::Paragraphs(last))) if follows(text, *last, next) => {
                    last.end = next.end;
                }
                (Some(next), _) => sections.push(Section::Paragraphs(next)),
                (None, _) => sections.extend(unit.iter().flat_map(|it| lines_of(analysis, it))),
            }
        }
        sections
    }

    pub fn span(&self) -> Span {
        match self {
            Section::Paragraphs(span) => *span,
            Section::Line(passage) => passage.span(),
        }
    }

    /// Its markdown, as a model is shown it.
    pub fn text(&self, document: &Document, wrapping: Wrapping) -> String {
        match self {
            Section::Paragraphs(span) => wrapping.undone(&with_stand_ins(document, *span)),
            Section::Line(passage) => passage.texts(document).concat(),
        }
    }

    pub fn edit(&self, document: &Document, wrapping: Wrapping, new: &str) -> Edit {
        match self {
            _ if new.trim() == self.text(document, wrapping).trim() => {
                Edit::replace(self.span(), &document.text[self.span()])
            }
            Section::Paragraphs(span) => {
                let new = wrapping.applied(plain::lines(new).trim());
                let new = new.replace('\n', line_ending(&document.text));
                Edit::replace(*span, with_objects(document, *span, &new))
            }
            Section::Line(passage) => passage.edit(document, &[new.to_owned()]).0,
        }
    }
}

/// Whether `span` holds nothing but the writer's paragraphs and plain lists.
pub fn is_running_text(analysis: &Analysis, span: Span) -> bool {
    let document = &analysis.document;
    let movable: SpanSet = units(document, span).filter_map(|it| movable(analysis, it)).collect();
    movable.gaps(span).into_iter().all(|it| document.text[it].trim().is_empty())
}

/// Where a list is numbered by hand, as with "1️⃣" or "2/". Those figures go when the list does.
pub fn counters(document: &Document, sections: &[Section]) -> SpanSet {
    static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?mR)^[0-9]{1,2}(?:\u{FE0F}?\u{20E3}|[.)/] )").expect("a valid pattern")
    });
    let rebuilt = sections.iter().filter(|it| matches!(it, Section::Paragraphs(_)));
    let in_section = |span: Span| {
        let found = COUNTER.find_iter(&document.text[span]);
        found.map(move |it| Span::new(it.start(), it.end()).shifted(span.start))
    };
    rebuilt.map(Section::span).flat_map(in_section).collect()
}

/// Of what `within` overlaps, each list as a whole, and every other block by itself.
fn units(document: &Document, within: Span) -> impl Iterator<Item = &[Block]> {
    let is_item = |block: &Block| block.kind == BlockKind::ListItem;
    let all = document.blocks.chunk_by(move |block, next| is_item(block) && is_item(next));
    all.filter(move |unit| unit.iter().any(|it| it.extent().overlaps(within)))
}

fn follows(text: &str, first: Span, next: Span) -> bool {
    first.end <= next.start && text[first.end..next.start].trim().is_empty()
}

/// The lines of a paragraph or list that can be rebuilt with no harm to what is around it.
fn movable(analysis: &Analysis, unit: &[Block]) -> Option<Span> {
    let text = &analysis.document.text;
    let mut whole = bare_lines(analysis, &unit[0])?;
    for block in &unit[1..] {
        whole.end = bare_lines(analysis, block).filter(|&it| follows(text, whole, it))?.end;
    }
    let rest = &text[whole.end..];
    let next_line = lines(rest).map(|it| &rest[it]).find(|it| !it.trim().is_empty());
    let holds_more = unit[0].kind == BlockKind::ListItem
        && next_line.is_some_and(|it| it.starts_with([' ', '\t']));
    (!holds_more).then_some(whole)
}

/// A block's lines, if they hold the writer's running text and nothing else but a list's marker.
fn bare_lines(analysis: &Analysis, block: &Block) -> Option<Span> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:(?:[-*+]|[0-9]{1,9}[.)])\s+)?[`\\]*$").expect("a valid pattern")
    });
    let document = &analysis.document;
    let text = document.text.as_str();
    let marked = block.marks.iter().map(|it| block.markup_source(it));
    let inner = marked
        .fold(block.extent(), |all, it| Span::new(all.start.min(it.start), all.end.max(it.end)));
    let start = line_span(text, inner.start).start.max(document.body_start);
    let whole = Span::new(start, line_span(text, inner.end).end);
    let is_bare = OPENING.is_match(&text[whole.start..inner.start])
        && text[inner.end..whole.end].trim_start_matches('`').trim().is_empty();

    let heard = document.counted(block).filter(|&it| !is_on_screen(block, it));
    let unheard = heard.collect::<SpanSet>().gaps(block.whole());
    let is_own_text = matches!(block.kind, BlockKind::Paragraph | BlockKind::ListItem)
        && !block.in_blockquote
        && unheard.into_iter().all(|it| block.text[it].trim().is_empty());

    let has_directive = (document.comments.iter())
        .any(|&it| whole.overlaps(it) && suppression::is_directive(&text[it]));
    let is_switched_off = has_directive
        || analysis.suppressions.covers(voice_rule(), whole)
        || analysis.suppressions.edges().any(|(_, at, _)| at > 0 && whole.contains(at));
    (is_bare && is_own_text && has_words(block) && !is_switched_off).then_some(whole)
}

/// The sentences of a block that cannot be moved.
fn lines_of(analysis: &Analysis, block: &Block) -> Vec<Section> {
    let is_rewritable = match block.kind {
        BlockKind::Heading(_) | BlockKind::TableHeader => false,
        BlockKind::TableCell => analysis.document.kind == Kind::Script,
        BlockKind::Paragraph | BlockKind::ListItem => true,
    };
    if !is_rewritable || !has_words(block) {
        return Vec::new();
    }
    let passage = Passage::around(analysis, block.extent(), &[voice_rule()]);
    let parts = passage.into_iter().flat_map(Passage::into_parts);
    parts.filter(|it| !is_on_screen(block, block.local(it.span()))).map(Section::Line).collect()
}

/// A line of hashtags or addresses has none.
fn has_words(block: &Block) -> bool {
    let prose = block.hidden.gaps(block.whole());
    prose.into_iter().any(|it| block.text[it].contains(char::is_alphanumeric))
}

/// Text on the screen is cut to its picture.
fn is_on_screen(block: &Block, local: Span) -> bool {
    block.passage_at(local).is_some_and(|it| it.channel == Channel::OnScreen)
}

/// Where this is switched off, the writer wants no word on their voice.
fn voice_rule() -> &'static Rule {
    catalog::rule(RuleId::VOICE_GENERIC_SENTENCE)
}
