//! The two versions as they are typed, markup and all. It shows what was only read in another way.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::alignment::{AFTER, Alignment, BEFORE};
use crate::language::lexicon::grammar::ARTICLES;

/// How many more of each word, run of digits and sign the earlier version has than the later.
pub struct Surplus<'a> {
    texts: [&'a str; 2],
    counts: OnceCell<HashMap<String, isize>>,
}

impl<'a> Surplus<'a> {
    pub fn new(alignment: &Alignment<'a>) -> Surplus<'a> {
        let texts = alignment.sides.each_ref().map(|it| it.document.text.as_str());
        Surplus { texts, counts: OnceCell::new() }
    }

    fn counts(&self) -> &HashMap<String, isize> {
        self.counts.get_or_init(|| {
            let mut counts = HashMap::new();
            for (side, step) in [(BEFORE, 1), (AFTER, -1)] {
                for piece in pieces(&self.texts[side].to_lowercase()) {
                    *counts.entry(piece.to_owned()).or_default() += step;
                }
            }
            counts
        })
    }

    /// Whether the other version has each piece of `text` as often as `side` has.
    pub fn is_matched(&self, side: usize, text: &str) -> bool {
        let sign = if side == BEFORE { 1 } else { -1 };
        pieces(&text.to_lowercase())
            .filter(|it| !ARTICLES.contains(it))
            .all(|it| self.counts().get(it).is_some_and(|surplus| surplus.signum() != sign))
    }
}

/// Runs of letters, runs of digits, and the signs that give a figure its unit.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && !"$€£¥₹%°".contains(c));
        let first = rest.chars().next()?;
        let goes_on = |c: char| {
            c.is_alphabetic() && first.is_alphabetic() || c.is_numeric() && first.is_numeric()
        };
        let end = rest.find(|c| !goes_on(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let piece;
        (piece, rest) = rest.split_at(end);
        Some(piece)
    })
}
