//! Rules that no pattern can say. Each gets one block and returns spans of its folded text.

mod denials;
mod german_denials;
mod negation;
mod not_but;
mod participles;
mod rhythm;
mod teasers;
mod triplets;

use std::cell::OnceCell;

use serde::Deserialize;

pub use self::denials::Denial;
pub use self::negation::has_negation;
use super::fold::Folded;
use crate::document::BlockKind;
use crate::language::{Token, tokens};
use crate::text::Span;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detector {
    NotXItsY,
    DenialThenReveal,
    NotBut,
    NotOnly,
    Teaser,
    Triplet,
    TrailingParticiple,
    Anaphora,
    EvenRhythm,
    SimilePile,
}

impl Detector {
    pub fn find(self, text: &Inspected) -> Vec<Span> {
        let denials = || text.denials().iter();
        match self {
            Detector::NotXItsY => denials()
                .filter(|it| it.is_copula)
                .map(|it| text.folded.short_sentences_around(it.span))
                .collect(),
            Detector::DenialThenReveal => {
                denials().filter(|it| it.is_mirrored).map(|it| it.span).collect()
            }
            Detector::NotBut => not_but::contrasts(text),
            Detector::NotOnly => not_but::additions(text),
            Detector::Teaser => teasers::teasers(text),
            Detector::Triplet => triplets::triplets(text),
            Detector::TrailingParticiple => participles::trailing(text.folded),
            Detector::Anaphora => rhythm::anaphora(text.folded),
            Detector::EvenRhythm => rhythm::even_rhythm(text.folded, text.kind),
            Detector::SimilePile => rhythm::simile_pile(text.folded),
        }
    }
}

/// A block's folded text, with what several detectors need of it worked out once.
pub struct Inspected<'a> {
    folded: &'a Folded,
    kind: BlockKind,
    negated: OnceCell<Vec<Vec<Token<'a>>>>,
    denials: OnceCell<Vec<Denial>>,
}

impl<'a> Inspected<'a> {
    pub fn new(folded: &'a Folded, kind: BlockKind) -> Inspected<'a> {
        Inspected { folded, kind, negated: OnceCell::new(), denials: OnceCell::new() }
    }

    pub fn denials(&self) -> &[Denial] {
        self.denials
            .get_or_init(|| self.negated().iter().flat_map(|it| denials::find(it)).collect())
    }

    /// The tokens of each stretch that has a negation: its sentence, and the start of the next.
    fn negated(&self) -> &[Vec<Token<'a>>] {
        self.negated.get_or_init(|| {
            let stretches = negation::stretches(&self.folded.text).into_iter();
            stretches.map(|span| tokens(&self.folded.text, span)).collect()
        })
    }
}

/// The offset of each full stop that a space follows.
fn full_stops(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(b'.', text.as_bytes()).filter(|at| text[at + 1..].starts_with(' '))
}
