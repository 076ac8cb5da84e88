//! Cuts the body into chunks that parse alone, so that an edit re-parses one chunk.

use std::sync::Arc;

use memchr::memmem;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::cued::CuedProse;
use super::cuts::{Cut, CutKind, cuts};
use super::limits::MAX_BLOCKS;
use super::{ParseOptions, Unclosed, markdown, plain_text, tables};
use crate::text::{Memo, Span};

#[derive(Debug, Default)]
pub struct Chunk {
    pub blocks: Vec<Arc<CuedProse>>,
    pub comments: Vec<Span>,
    /// Those inside fences, which count only where the fence is read as speech.
    pub fenced_comments: Vec<Span>,
    pub unclosed: Option<Unclosed>,
    pub ends_in_rule: bool,
    pub tail: Tail,
    /// What would close a comment, formula or shortcode that is open at the end.
    pub awaits: Vec<&'static str>,
}

/// Whether the text after a chunk could belong to the chunk's last block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tail {
    #[default]
    Closed,
    /// It does if it is indented, or goes on with no blank line and no marker.
    List,
    /// It does if it goes on with no blank line and no marker.
    Blockquote,
    /// It may be more rows, which parse alone under a header of as many columns.
    Table { columns: usize },
    /// It does if no blank line comes first: a table, a tag or a quotation is open.
    Unfinished,
    /// It does: a fence or comment has not ended.
    Open,
}

/// The chunks of `body`, each with the offset from which its spans count.
pub fn split(
    body: &str,
    ParseOptions { beat_names, is_plain_text, .. }: ParseOptions,
    parsed: &mut Memo<Arc<Chunk>>,
) -> Vec<(usize, Arc<Chunk>)> {
    let last = Cut { offset: body.len(), kind: CutKind::AfterBlankLine };
    let is_indented = |cut: &Cut| body[cut.offset..].starts_with([' ', '\t']);
    let by_lines = if is_plain_text { plain_text::paragraph_cuts(body) } else { None };
    let mut cuts = by_lines.unwrap_or_else(|| cuts(body)).into_iter();
    let mut chunks = Vec::new();
    let (mut start, mut blocks, mut never_closed) = (0, 0, Vec::new());
    // What a chunk that goes on with a table is parsed under.
    let mut header = String::new();
    while start < body.len() && blocks <= MAX_BLOCKS {
        let mut end = cuts.next().unwrap_or(last);
        loop {
            let text = &body[start..end.offset];
            let key = xxh3_128_with_seed(text.as_bytes(), header.len() as u64);
            let parse = || match header.is_empty() {
                true => markdown::parse(text, beat_names),
                false => markdown::parse_under(&header, text, beat_names),
            };
            let chunk = parsed.get(key, || Arc::new(parse())).clone();
            // Doubling keeps the total work linear, however often the guess is too short.
            let doubled = |cut: &Cut| cut.offset - start >= 2 * text.len();
            let closes_at = chunk.awaits.iter().find_map(|&closer| {
                if never_closed.contains(&closer) {
                    return None;
                }
                let found = memmem::find(&body.as_bytes()[end.offset..], closer.as_bytes());
                never_closed.extend(found.is_none().then_some(closer));
                Some(end.offset + found?)
            });
            let is_lazy =
                end.kind == CutKind::BetweenSentences && !body[end.offset..].starts_with('>');
            let next = match (chunk.tail, closes_at) {
                _ if end == last => None,
                (_, Some(closer)) => Some(
                    cuts.find(|cut| cut.offset > closer && (text.len() < 10_000 || doubled(cut))),
                ),
                (Tail::Open, _) => Some(cuts.find(doubled)),
                (Tail::Table { .. }, _) => None,
                _ if end.kind == CutKind::BetweenRows => {
                    Some(cuts.find(|cut| cut.kind != CutKind::BetweenRows || doubled(cut)))
                }
                (Tail::Unfinished, _) if end.kind != CutKind::AfterBlankLine => {
                    Some(cuts.find(|cut| cut.kind == CutKind::AfterBlankLine || doubled(cut)))
                }
                (Tail::List, _) if is_indented(&end) => Some(cuts.find(|cut| !is_indented(cut))),
                (Tail::List | Tail::Blockquote, _) if is_lazy => {
                    Some(cuts.find(|cut| cut.kind != CutKind::BetweenSentences))
                }
                _ => None,
            };
            let Some(next) = next else {
                blocks += chunk.blocks.len();
                let offset = start - header.len();
                header = match chunk.tail {
                    Tail::Table { columns } if end.kind != CutKind::AfterBlankLine => {
                        tables::empty_header(columns)
                    }
                    _ => String::new(),
                };
                chunks.push((offset, chunk));
                break;
            };
            end = next.unwrap_or(last);
        }
        start = end.offset;
    }
    parsed.forget_unused();
    chunks
}

/// A comment, a bracket, code or a quotation that a later line of the same paragraph may close.
pub fn leaves_something_open(prose: &CuedProse) -> bool {
    let text = &prose.text[prose.text.ceil_char_boundary(prose.text.len().saturating_sub(2000))..];
    let offset = prose.text.len() - text.len();
    let is_open_quote = |at: usize| at >= offset && prose.text[at..].starts_with(['"', '“', '„']);
    text.contains("<!--")
        || text.contains('`')
        || text.rfind('[') > text.rfind(']')
        || prose.quotations.open.is_some_and(is_open_quote)
}
