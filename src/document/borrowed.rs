//! The quotations in a script that are someone else's words, by what stands in or around their block.

use super::attribution::{Attribution, Speaker};
use super::cues::directions::credited_name;
use super::prose::{Container, MarkKind};
use super::{Block, Channel};
use crate::language::grammar::is_title_case;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributedQuote {
    /// With the quote marks.
    pub span: Span,
    /// The prose inside them.
    pub words: String,
    /// It is set in italics, or is a sentence or more of someone in particular. Titles and dialogue need none.
    pub needs_source: bool,
    /// The name that it is given to, and where that stands.
    pub speaker: Option<(String, Span)>,
}

pub fn attributed_quotes(blocks: &[Block]) -> Vec<AttributedQuote> {
    let mut found = Vec::new();
    let mut first = 0;
    // The paragraphs of one blockquote share what announces and what credits them.
    for run in
        blocks.chunk_by(|a, b| a.in_blockquote && b.continues_blockquote && !a.cues.is_byline)
    {
        let (before, after) = (blocks[..first].last(), blocks.get(first + run.len()));
        first += run.len();
        if !is_set_apart(&run[0]) && run[0].quotations.each.is_empty() {
            continue;
        }
        let announced = before.and_then(|block| Some((block, block.quotations.announces?)));
        let last = &run[run.len() - 1];
        let credited = closing_credit(last, run.len() > 1)
            .or_else(|| closing_credit(after.filter(|it| it.cues.is_byline)?, true));
        let is_callout = run[0].container == Container::Quote;
        let around =
            credited.or(announced).or(is_callout.then_some((last, Attribution::cited(None))));
        for block in run {
            read(
                block,
                announced.filter(|_| std::ptr::eq(block, &run[0])),
                credited,
                around,
                &mut found,
            );
        }
    }
    found
}

pub(super) fn is_set_apart(block: &Block) -> bool {
    block.in_blockquote || block.container == Container::Quote
}

type Given<'a> = Option<(&'a Block, Attribution)>;

fn read(
    block: &Block,
    announced: Given,
    credited: Given,
    around: Given,
    found: &mut Vec<AttributedQuote>,
) {
    let fills = |span: Span| {
        block.passages().all(|it| it.span.start >= span.start && it.span.end <= span.end + 1)
    };
    for quote in block.quotations.each.iter().filter(|it| block.passage_at(it.span).is_some()) {
        let given = quote
            .attribution
            .map(|it| (block, it))
            .or(announced.filter(|_| quote.span.start == 0))
            .or(credited.filter(|_| quote.span.end + 1 >= block.text.len()))
            .or(around.filter(|_| block.in_blockquote && fills(quote.span)));
        found.extend(
            given.map(|given| attributed(block, quote.span, quote.words, quote.is_italic, given)),
        );
    }
    if let Some(given) = around
        .filter(|_| is_set_apart(block) && !block.quotations.each.iter().any(|it| fills(it.span)))
    {
        // A callout's title names the quotation, and is not part of it.
        let body =
            block.line_starts.first().filter(|_| block.text.starts_with("[!")).map_or(0, |&it| it);
        let passages =
            block.passages().filter(|it| it.channel != Channel::Caption && it.span.end > body);
        let spans = passages.map(|it| Span::new(it.span.start.max(body), it.span.end));
        found.extend(spans.map(|span| attributed(block, span, span, false, given)));
    }
}

fn attributed(
    block: &Block,
    span: Span,
    words: Span,
    is_italic: bool,
    (holder, given): (&Block, Attribution),
) -> AttributedQuote {
    let words = &block.text[words];
    let is_sentence = words.split(' ').count() >= 3
        && words.starts_with(char::is_uppercase)
        && (words.ends_with(['.', '!', '?', ',', '…'])
            || words.split(' ').count() >= 6
            || block.text[span.end..].starts_with(','));
    let is_citation = match given.speaker {
        Speaker::InDialogue => false,
        Speaker::Vague | Speaker::Private => is_italic,
        Speaker::Cited => is_italic || is_sentence,
    };
    AttributedQuote {
        span: block.source(span),
        words: words.to_owned(),
        needs_source: is_citation && !is_title_case(words),
        speaker: given.name.map(|name| (holder.text[name].to_owned(), holder.source(name))),
    }
}

/// The credit or the link to a source on a block's last line.
fn closing_credit(block: &Block, may_fill_block: bool) -> Given<'_> {
    let start = block.line_starts.last().copied().or(may_fill_block.then_some(0))?;
    let line = &block.text[start..];
    let name = credited_name(line).map(|name| {
        let at = start + line.find(name).unwrap_or(0);
        Span::new(at, at + name.len())
    });
    let is_link = || {
        block
            .marks_from(Span::new(start, start + 10))
            .any(|it| it.kind == MarkKind::Link && it.span.end + 2 >= block.text.len())
    };
    let is_credit =
        name.is_some() || start == 0 && block.cues.is_byline || block.in_blockquote && is_link();
    is_credit.then_some((block, Attribution::cited(name)))
}
