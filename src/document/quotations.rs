//! Finds the quotations in one block, and whether the block says whose they are.

use super::attribution::{self, Attribution};
use super::cues::Cues;
use super::prose::{Container, MarkKind, Prose};
use crate::text::search::{find_byte, is_among};
use crate::text::words::is_quote_mark;
use crate::text::{Span, SpanSet};

#[derive(Debug, Default, PartialEq)]
pub struct Quotations {
    /// Everything in quote marks, the marks included.
    pub all: SpanSet,
    /// Each one, those inside another too.
    pub(super) each: Vec<Quotation>,
    /// Where a double quote mark stands that later text could close.
    pub(super) open: Option<usize>,
    /// The block ends in a way that announces a quote: "As Mara puts it:".
    pub(super) announces: Option<Attribution>,
    /// Most of the block is someone else's words.
    pub(super) is_borrowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quotation {
    /// With the quote marks.
    pub span: Span,
    /// Without them.
    pub words: Span,
    pub is_italic: bool,
    pub attribution: Option<Attribution>,
}

impl Quotations {
    /// The quotations by their marks alone. A block's cues are read from these.
    pub(super) fn paired(prose: &Prose) -> Quotations {
        let text = prose.text.as_str();
        let marks =
            |kind: MarkKind| prose.marks.iter().filter(move |it| it.kind == kind).map(|it| it.span);
        let quotation =
            |(span, words), is_italic| Quotation { span, words, is_italic, attribution: None };
        let mut each: Vec<Quotation> = marks(MarkKind::Emphasis)
            .filter_map(|it| in_italics(text, it))
            .map(|it| quotation(it, true))
            .collect();
        let (pairs, open) = pairs(prose);
        let upright = pairs.into_iter().filter_map(|span| Some((span, inside_marks(text, span)?)));
        each.extend(
            upright
                .chain(marks(MarkKind::Quotation).map(|it| (it, it)))
                .map(|it| quotation(it, false)),
        );
        each.sort_by_key(|it| it.span);
        each.dedup_by_key(|it| it.span);
        Quotations {
            all: each.iter().map(|it| it.span).collect(),
            each,
            open,
            ..Quotations::default()
        }
    }

    /// The innermost quotation that holds `span`, with its marks.
    pub fn around(&self, span: Span) -> Option<Span> {
        const DEEPEST: usize = 8;
        let started = &self.each[..self.each.partition_point(|it| it.span.start <= span.start)];
        started.iter().rev().take(DEEPEST).map(|it| it.span).find(|it| it.covers(span))
    }

    /// Adds whose they are, which needs the block's cues.
    pub(super) fn attribute(&mut self, prose: &Prose, cues: &Cues) {
        let mut previous_end = 0;
        for quotation in &mut self.each {
            let from = if previous_end <= quotation.span.start { previous_end } else { 0 };
            quotation.attribution =
                attribution::of(prose, cues, quotation.span, from, quotation.is_italic);
            previous_end = quotation.span.end;
        }
        let fills_block =
            |it: &Quotation| it.attribution.is_some() && it.span.len() * 2 > prose.text.len();
        self.is_borrowed = self.each.iter().any(fills_block) || prose.container == Container::Quote;
        self.announces = attribution::announced(prose, cues);
    }
}

/// The quotation in an italic span, whether its marks stand inside the italics or around them.
fn in_italics(text: &str, italic: Span) -> Option<(Span, Span)> {
    let inside =
        Span::new(italic.start, italic.start + text[italic].trim_end_matches(['.', ',']).len());
    [inside, italic.widened(1, text)]
        .into_iter()
        .find_map(|span| Some((span, inside_marks(text, span)?)))
}

fn inside_marks(text: &str, span: Span) -> Option<Span> {
    let words = text[span].strip_prefix(is_quote_mark)?;
    let start = span.end - words.len();
    let words = words.strip_suffix(is_quote_mark)?;
    (!words.is_empty()).then(|| Span::new(start, start + words.len()).trimmed(text))
}

/// Pairs quote marks. One that is never closed encloses nothing. The offset is that of the double
/// mark that is still open at the end.
fn pairs(prose: &Prose) -> (Vec<Span>, Option<usize>) {
    let text = prose.text.as_str();
    let mut found = Vec::new();
    let (mut double, mut single) = (None, None);
    let mut end = 0;
    // Each quote mark starts with one of these bytes.
    while let Some(at) = find_byte(text, end, |byte, _| is_among(byte, b"\"'\xc2\xe2")) {
        end = text.ceil_char_boundary(at + 1);
        let mark = &text[at..end];
        if !mark.starts_with(is_quote_mark) || prose.hidden.overlaps(Span::new(at, end)) {
            continue;
        }
        let (previous, next) = (text[..at].chars().next_back(), text[end..].chars().next());
        let may_open = !previous.is_some_and(|c| c.is_alphanumeric() || ".,!?".contains(c))
            && (next.is_some_and(|c| c != ' ') || mark == "«");
        let may_close =
            !next.is_some_and(char::is_alphanumeric) && (previous != Some(' ') || mark == "»");
        let open = if "'‘’‚‹›".contains(mark) { &mut single } else { &mut double };
        match *open {
            Some(start) if may_close && !"„‚".contains(mark) => {
                found.push(Span::new(start, end));
                *open = None;
            }
            // '90s is no quotation.
            _ if may_open
                && !"”’".contains(mark)
                && !(mark == "'" && next.is_some_and(|c| c.is_ascii_digit())) =>
            {
                *open = Some(at);
            }
            _ => {}
        }
    }
    (found, double)
}
