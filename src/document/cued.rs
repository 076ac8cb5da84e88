//! A block's prose with all that can be read from it alone, which is kept for as long as it is.

use std::hash::Hash;
use std::ops::Deref;

use super::cues::Cues;
use super::prose::Prose;
use super::quotations::Quotations;

#[derive(Debug, Default, PartialEq)]
pub struct CuedProse {
    /// Equal for blocks that read the same.
    pub id: u128,
    /// How the block reads as part of a script.
    pub cues: Cues,
    pub quotations: Quotations,
    prose: Prose,
}

impl CuedProse {
    pub(super) fn read(prose: Prose, beat_names: &[String]) -> CuedProse {
        let mut quotations = Quotations::paired(&prose);
        let cues = Cues::read(&prose, &quotations.all, beat_names);
        quotations.attribute(&prose, &cues);
        CuedProse { id: content_hash(&prose, &cues), cues, quotations, prose }
    }

    /// A text with no markup, cues or quotations, and no place in a source.
    pub fn plain(text: String) -> CuedProse {
        CuedProse { prose: Prose { text, ..Prose::default() }, ..CuedProse::default() }
    }
}

/// A hash of all that a pattern can see of a block.
fn content_hash(prose: &Prose, cues: &Cues) -> u128 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    prose.text.hash(&mut hasher);
    (prose.kind, prose.in_blockquote, &prose.line_starts).hash(&mut hasher);
    prose.hidden.iter().for_each(|span| span.hash(&mut hasher));
    prose.marks.iter().for_each(|mark| (mark.kind, mark.span).hash(&mut hasher));
    cues.passages.iter().for_each(|it| (it.span, it.continues).hash(&mut hasher));
    hasher.digest128()
}

impl Deref for CuedProse {
    type Target = Prose;

    fn deref(&self) -> &Prose {
        &self.prose
    }
}
