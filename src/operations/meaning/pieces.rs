//! Cuts a long passage into pairs of the length that the meaning model was trained on.

use std::collections::HashSet;

use crate::language::sentences;
use crate::text::Span;
use crate::text::words::{is_quote_mark, words};

/// In bytes. A premise has two pieces and a claim one, which is about 400 tokens in all.
const LONGEST_PIECE: usize = 500;

/// Pairs of a premise and a claim. `claim` follows from `premise` if each of them holds, so there
/// are none for what stands in `premise` in the same letters.
pub fn pairs(premise: &str, claim: &str) -> Vec<[String; 2]> {
    let mut premises = pieces(premise);
    if premises.len() > 1 {
        premises = premises.windows(2).map(|it| Span::new(it[0].start, it[1].end)).collect();
    }
    let premises: Vec<_> =
        premises.into_iter().map(|it| (&premise[it], vocabulary(&premise[it]))).collect();
    let mut pairs = Vec::new();
    for piece in pieces(claim).into_iter().map(|it| &claim[it]) {
        let own = vocabulary(piece);
        let nearest = premises.iter().max_by_key(|(_, words)| words.intersection(&own).count());
        let nearest = nearest.map_or("", |it| it.0);
        if !own.is_empty() && !letters(nearest).eq(letters(piece)) {
            pairs.push([nearest, piece].map(str::to_owned));
        }
    }
    pairs
}

/// The model takes "alongside" and "along side" for different things.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let is_kept = |&c: &char| !c.is_whitespace() && c != '-' && !is_quote_mark(c);
    text.chars().filter(is_kept).flat_map(char::to_lowercase)
}

fn vocabulary(text: &str) -> HashSet<String> {
    words(text).map(|it| text[it].to_lowercase()).collect()
}

/// Runs of whole sentences. Only a sentence that is too long by itself is cut, between words.
fn pieces(text: &str) -> Vec<Span> {
    let mut pieces: Vec<Span> = Vec::new();
    for mut rest in sentences(text) {
        if let Some(last) = pieces.last_mut().filter(|it| rest.end - it.start <= LONGEST_PIECE) {
            last.end = rest.end;
            continue;
        }
        while rest.len() > LONGEST_PIECE {
            let most = &text[rest.start..text.floor_char_boundary(rest.start + LONGEST_PIECE)];
            let end = rest.start + most.rfind(' ').map_or(most.len(), |space| space + 1);
            pieces.push(Span::new(rest.start, end));
            rest.start = end;
        }
        pieces.push(rest);
    }
    pieces
}
