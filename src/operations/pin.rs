//! Holds a note to its passage while the text around it changes.

use std::cmp::Reverse;

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::text::Span;
use crate::text::words::{count_words, is_word_character};

/// On each side of a passage, this many words tell it from its copies.
const NEIGHBOURS: usize = 6;
/// A shorter passage, such as a figure, can turn up anywhere by chance.
const FEWEST_TELLING_WORDS: usize = 3;

/// A place that can be found again in a later version of the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pin {
    /// Source text of the body, and how many copies of it come before.
    Passage {
        text: String,
        copies_before: usize,
        surroundings: Option<Surroundings>,
    },
    /// The value of a frontmatter key.
    Value(String),
    Top,
}

/// What tells a passage from other copies of its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// The words before it and after it, the nearest first.
    neighbours: [Vec<String>; 2],
    copies: usize,
    /// The most neighbours that another copy had in common with it.
    closest_rival: usize,
}

impl Pin {
    pub fn new(document: &Document, span: Span) -> Pin {
        if span.start >= document.body_start && !span.is_empty() {
            let text = document.text[span].to_owned();
            let copies: Vec<Span> = copies(document, &text).collect();
            let copies_before = copies.partition_point(|copy| copy.start < span.start);
            let surroundings = Some(Surroundings::of(document, span, &copies));
            return Pin::Passage { text, copies_before, surroundings };
        }
        let mut entries = document.frontmatter.iter().flat_map(|it| it.entries.iter().flatten());
        let entry = entries.find(|entry| entry.node.span == span);
        entry.map_or(Pin::Top, |entry| Pin::Value(entry.key.clone()))
    }

    /// Where it stands now, unless it was changed or deleted. Another copy never takes its place.
    pub fn find(&self, document: &Document) -> Option<Span> {
        match self {
            Pin::Passage { text, copies_before, surroundings: Some(surroundings) } => {
                surroundings.find(document, text, *copies_before)
            }
            Pin::Passage { text, copies_before, .. } => copies(document, text).nth(*copies_before),
            Pin::Value(key) => document.value(key).map(|node| node.span),
            Pin::Top => Some(document.anchor()),
        }
    }

    /// Like [`Pin::find`], for an edit, which has to be surer: no copy has come or gone before it.
    pub fn find_for_edit(&self, document: &Document) -> Option<Span> {
        let Pin::Passage { text, copies_before, .. } = self else { return self.find(document) };
        self.find(document).filter(|&it| copies(document, text).nth(*copies_before) == Some(it))
    }

    pub fn text(&self) -> &str {
        if let Pin::Passage { text, .. } = self { text } else { "" }
    }
}

impl Surroundings {
    fn of(document: &Document, span: Span, copies: &[Span]) -> Surroundings {
        let (before, after) = neighbours(document, span);
        let neighbours = [before.map(Into::into).collect(), after.map(Into::into).collect()];
        let own = Surroundings { neighbours, copies: copies.len(), closest_rival: 0 };
        let rivals = copies.iter().filter(|&&copy| copy != span);
        let closest_rival = rivals.map(|&copy| own.in_common(document, copy)).max().unwrap_or(0);
        Surroundings { closest_rival, ..own }
    }

    fn find(&self, document: &Document, passage: &str, copies_before: usize) -> Option<Span> {
        let copies: Vec<Span> = copies(document, passage).collect();
        let rank =
            |at: usize| (self.in_common(document, copies[at]), Reverse(at.abs_diff(copies_before)));
        let likeliest = copies[(0..copies.len()).max_by_key(|&at| rank(at))?];
        if self.in_common(document, likeliest) > self.closest_rival {
            return Some(likeliest);
        }
        // It was moved, or its neighbours never told it from a copy. Only the count can tell now.
        let counted = *copies.get(copies_before).filter(|_| copies.len() == self.copies)?;
        let is_undisturbed = self.in_common(document, counted) == 2 * NEIGHBOURS;
        (is_undisturbed || count_words(passage) >= FEWEST_TELLING_WORDS).then_some(counted)
    }

    /// How many neighbours `span` has in common with the passage, up to the first that differs.
    fn in_common(&self, document: &Document, span: Span) -> usize {
        fn same<'a>(known: &[String], now: impl Iterator<Item = &'a str>) -> usize {
            known.iter().zip(now).take_while(|(known, now)| known == now).count()
        }
        let (before, after) = neighbours(document, span);
        same(&self.neighbours[0], before) + same(&self.neighbours[1], after)
    }
}

/// The words before and after `span`, the nearest first. Past an end of the body they are empty.
fn neighbours(
    document: &Document,
    span: Span,
) -> (impl Iterator<Item = &str>, impl Iterator<Item = &str>) {
    fn nearest<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
        words.filter(|it| !it.is_empty()).chain(std::iter::repeat("")).take(NEIGHBOURS)
    }
    let is_gap = |c: char| !is_word_character(c);
    let before = &document.text[document.body_start..span.start];
    (nearest(before.rsplit(is_gap)), nearest(document.text[span.end..].split(is_gap)))
}

fn copies(document: &Document, passage: &str) -> impl Iterator<Item = Span> {
    let Document { text, body_start, comments, .. } = document;
    let splits_word = |at: usize| {
        text[..at].ends_with(is_word_character) && text[at..].starts_with(is_word_character)
    };
    let is_in_comment = |at: usize| {
        comments.get(comments.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(at))
    };
    memmem::find_iter(&text.as_bytes()[*body_start..], passage.as_bytes())
        .map(|start| Span::new(start, start + passage.len()).shifted(*body_start))
        .filter(move |it| {
            !splits_word(it.start) && !splits_word(it.end) && !is_in_comment(it.start)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::ParseOptions;

    /// The text without its ‹marks›, and the span that they hold.
    fn marked(text: &str) -> (Document, Option<Span>) {
        let span = text.find('‹').zip(text.replace('‹', "").find('›'));
        let document = Document::parse(text.replace(['‹', '›'], ""), ParseOptions::default());
        (document, span.map(|(start, end)| Span::new(start, end)))
    }

    #[test]
    fn a_pin_follows_its_own_copy_or_goes() {
        let chorus = "We row and we row and we row on. ".repeat(2);
        for (before, after) in [
            ("(0:15) I cut ‹15› twigs.", "(0:15) I cut 12 twigs."),
            ("I cut ‹15› twigs by 0:15.", "I cut 12 twigs by 0:15."),
            ("I cut ‹15› twigs. It was late.", "I cut 12 twigs. It was 15 past."),
            ("I cut ‹15› twigs.", "At 15 past, I sawed ‹15› twigs."),
            ("At 15 past, I cut ‹15› twigs.", "I cut ‹15› twigs."),
            ("Oh. ‹Wait for it.› Rain fell. Wait for it. No.", "Oh. Rain fell. Wait for it. No."),
            ("Oh. ‹Wait for it.› Rain fell. No.", "Rain fell. ‹Wait for it.› No. Oh."),
            (
                &format!("{chorus}‹Go.› {chorus}Go. {chorus}"),
                &format!("Hi. {chorus}‹Go.› {chorus}Go. {chorus}"),
            ),
            (
                &format!("{chorus}‹Go.› {chorus}Go. {chorus}"),
                &format!("{chorus}Up. {chorus}Go. {chorus}"),
            ),
        ] {
            let ((earlier, span), (later, expected)) = (marked(before), marked(after));
            assert_eq!(Pin::new(&earlier, span.unwrap()).find(&later), expected, "{after}");
        }
    }
}
