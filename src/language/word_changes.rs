//! The content words that one version of a passage has and the other lacks.

use std::collections::HashSet;

use super::{TermKind, Terms};
use crate::text::{Span, SpanSet};

/// Each word stands once, as it was first written. Another inflection is the same word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WordChanges {
    pub gone: Vec<String>,
    pub came: Vec<String>,
}

impl WordChanges {
    pub fn between(before: &str, after: &str) -> WordChanges {
        let [old, new] = [before, after].map(content_words);
        WordChanges { gone: lacking(&old, &new), came: lacking(&new, &old) }
    }
}

/// Each with its stem.
pub fn content_words(prose: &str) -> Vec<(u64, &str)> {
    let terms = Terms::of(prose, Span::new(0, prose.len()), &SpanSet::default());
    let words = terms.iter().filter(|it| matches!(it.kind, TermKind::Word | TermKind::Digits));
    words.filter_map(|it| Some((it.stem()?, &prose[it.token.span]))).collect()
}

fn lacking(own: &[(u64, &str)], other: &[(u64, &str)]) -> Vec<String> {
    let mut seen: HashSet<u64> = other.iter().map(|it| it.0).collect();
    own.iter().filter(|it| seen.insert(it.0)).map(|it| it.1.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_words_inflections_and_a_new_order_are_no_change() {
        let changes = WordChanges::between(
            "Ines left, and we didn't fire 12 cups. She left.",
            "We did not fire the cup, as Ines was sacked on day 3.",
        );
        assert_eq!(changes.gone, ["left", "12"]);
        assert_eq!(changes.came, ["sacked", "day", "3"]);
    }
}
