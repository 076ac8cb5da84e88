//! The words that went and came, in a sentence for the writer.

use crate::language::WordChanges;
use crate::text::diff::{self, DiffTag};
use crate::text::words::words;
use crate::text::{Span, excerpt};

const MOST_SHOWN: usize = 5;
const LONGEST_SHOWN: usize = 80;

/// "“left” became “was fired”; “later” is new."
pub fn in_words(before: &str, after: &str) -> String {
    let texts = [before, after];
    let spans = texts.map(|text| Vec::from_iter(words(text)));
    let lowered = [0, 1]
        .map(|side| Vec::from_iter(spans[side].iter().map(|&it| texts[side][it].to_lowercase())));
    let [old, new] = lowered.each_ref().map(|it| Vec::from_iter(it.iter().map(String::as_str)));
    let quoted = |text: &str, words: &[Span]| {
        let span = Span::new(words.first()?.start, words.last()?.end);
        Some(format!("“{}”", excerpt(&text[span], LONGEST_SHOWN)))
    };
    let mut changes = Vec::new();
    for step in diff::steps(&old, &new).into_iter().filter(|it| it.tag() != DiffTag::Equal) {
        let went = quoted(before, &spans[0][step.old_range()]);
        changes.extend(match (went, quoted(after, &spans[1][step.new_range()])) {
            (Some(went), Some(came)) => Some(format!("{went} became {came}")),
            (went, came) => went.map(|it| it + " is gone").or(came.map(|it| it + " is new")),
        });
    }
    match changes.len() {
        0 => "its punctuation changed.".to_owned(),
        1..=MOST_SHOWN => changes.join("; ") + ".",
        _ => in_brief(before, after),
    }
}

/// Of a passage that changed all over, only the words of substance.
fn in_brief(before: &str, after: &str) -> String {
    let WordChanges { gone, came } = WordChanges::between(before, after);
    let lists = [(gone, "went"), (came, "came")].into_iter().filter(|it| !it.0.is_empty());
    let shown = |(words, verb): (Vec<String>, &str)| {
        format!("“{}” {verb}", excerpt(&words.join(", "), 2 * LONGEST_SHOWN))
    };
    match lists.map(shown).collect::<Vec<_>>() {
        lists if lists.is_empty() => "its words are in another order.".to_owned(),
        lists => lists.join("; ") + ".",
    }
}
