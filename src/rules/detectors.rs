//! Rules that no pattern can say. Each gets one block and returns spans of its folded text.

use super::fold::Folded;
use crate::document::BlockKind;
use crate::text::Span;

pub type Detector = fn(&Folded, BlockKind) -> Vec<Span>;

const DETECTORS: &[(&str, Detector)] = &[];

pub fn named(name: &str) -> Detector {
    DETECTORS.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("no detector {name}")).1
}
