//! Rules that no pattern can say. Each gets one block and returns spans of its folded text.

mod antithesis;
mod participles;
mod rhythm;
mod tokens;
mod triplets;

use super::fold::Folded;
use crate::document::BlockKind;
use crate::text::Span;

pub type Detector = fn(&Folded, BlockKind) -> Vec<Span>;

const DETECTORS: &[(&str, Detector)] = &[
    ("denial-then-reveal", antithesis::denial_then_reveal),
    ("not-but", antithesis::not_but),
    ("triplet", triplets::triplets),
    ("trailing-participle", participles::trailing),
    ("anaphora", rhythm::anaphora),
    ("even-rhythm", rhythm::even_rhythm),
    ("simile-pile", rhythm::simile_pile),
];

pub fn named(name: &str) -> Detector {
    DETECTORS.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("no detector {name}")).1
}
