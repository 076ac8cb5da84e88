//! The two answers to a doubt about how a line is read. Only the writer knows which is true.

use crate::document::{Correction, Document};
use crate::rules::Fix;
use crate::text::SpanSet;

pub fn settle(document: &Document, places: &SpanSet) -> Vec<Fix> {
    let fix = |correction: Correction| Fix {
        title: correction.title().to_owned(),
        edits: document.corrected(places, correction),
        is_safe: false,
    };
    vec![fix(Correction::Spoken), fix(Correction::Note)]
}
