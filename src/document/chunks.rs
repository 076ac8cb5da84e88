//! Cuts the body at blank lines into chunks that parse alone, so that an edit re-parses one chunk.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::prose::Prose;
use super::{MAX_BLOCKS, markdown};
use crate::text::{Memo, Span, lines};

#[derive(Debug, Default)]
pub struct Chunk {
    pub blocks: Vec<Arc<Prose>>,
    pub comments: Vec<Span>,
    pub tail: Tail,
}

/// Whether the text after a chunk could belong to the chunk's last block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tail {
    #[default]
    Closed,
    /// It does if it is indented.
    List,
    /// It does: a fence or comment has not ended.
    Open,
}

/// The chunks of `body`, each with its offset.
pub fn split(
    body: &str,
    beat_names: &[String],
    parsed: &mut Memo<Arc<Chunk>>,
) -> Vec<(usize, Arc<Chunk>)> {
    let is_indented = |offset: usize| body[offset..].starts_with([' ', '\t']);
    let mut cuts = possible_cuts(body);
    let mut chunks = Vec::new();
    let (mut start, mut blocks) = (0, 0);
    while start < body.len() && blocks <= MAX_BLOCKS {
        let mut end = cuts.next().unwrap_or(body.len());
        loop {
            let id = xxh3_128(&body.as_bytes()[start..end]);
            let chunk =
                parsed.get(id, || Arc::new(markdown::parse(&body[start..end], id, beat_names)));
            let next = match chunk.tail {
                _ if end == body.len() => None,
                // Doubling keeps the total work linear, however often the guess is too short.
                Tail::Open => Some(cuts.find(|&cut| cut - start >= 2 * (end - start))),
                Tail::List if is_indented(end) => Some(cuts.find(|&cut| !is_indented(cut))),
                Tail::List | Tail::Closed => None,
            };
            let Some(next) = next else {
                blocks += chunk.blocks.len();
                chunks.push((start, chunk));
                break;
            };
            end = next.unwrap_or(body.len());
        }
        start = end;
    }
    parsed.forget_unused();
    chunks
}

/// The start of each line that follows a blank one and is not blank itself.
fn possible_cuts(body: &str) -> impl Iterator<Item = usize> + '_ {
    let mut follows_blank = false;
    lines(body).filter_map(move |line| {
        let is_blank = body[line].bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
        (std::mem::replace(&mut follows_blank, is_blank) && !is_blank).then_some(line.start)
    })
}
