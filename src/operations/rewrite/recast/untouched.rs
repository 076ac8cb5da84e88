//! What a recast draft must keep as it was, and must not take from the writer's samples.

use std::collections::{BTreeMap, HashSet};

use super::sections::{Section, is_running_text};
use crate::analysis::Analysis;
use crate::document::{Document, MarkKind};
use crate::language::{content_words, normalized};
use crate::operations::rewrite::passage::{loose_markup, marks_of};
use crate::text::words::words;
use crate::text::{Span, excerpt, plain};

/// A run of this many words is borrowed, and no mere habit, if half of them are content words.
const BORROWED_WORDS: usize = 6;

/// Objections to how `after` is built. `places` has where each of `sections` stands in it.
pub fn damage(
    before: &Document,
    after: &Analysis,
    sections: &[Section],
    places: &[Span],
) -> Vec<String> {
    let mut objections = Vec::new();
    for (number, (section, &place)) in (1..).zip(sections.iter().zip(places)) {
        if matches!(section, Section::Paragraphs(_)) && !is_running_text(after, place) {
            objections.push(format!(
                "Passage {number} has more than paragraphs and plain lists, such as a heading, a rule, a blockquote, a label or a direction, or would no longer be read as speech."
            ));
        }
    }
    let after = &after.document;
    let old_places: Vec<Span> = sections.iter().map(Section::span).collect();
    let is_read_alike = before.kind == after.kind
        && before.beats.len() == after.beats.len()
        && outline(before, sections, &old_places) == outline(after, sections, places);
    if objections.is_empty() && !is_read_alike {
        objections.push("The text would get other lists, headings or labels than it has.".into());
    }
    objections.extend(loose_markup(before, after).map(str::to_owned));
    objections.extend(altered_pieces(before, after));
    objections
}

/// How the blocks that were not to be rebuilt are read.
fn outline(
    document: &Document,
    sections: &[Section],
    places: &[Span],
) -> Vec<impl PartialEq + use<>> {
    let is_rebuilt = |span: Span| {
        let mut placed = sections.iter().zip(places);
        placed.any(|(it, place)| matches!(it, Section::Paragraphs(_)) && place.covers(span))
    };
    let kept = document.blocks.iter().filter(|it| !is_rebuilt(it.extent()));
    kept.map(|it| {
        (it.kind, it.in_blockquote, it.passages().next().map(|it| it.channel), it.cues.labels())
    })
    .collect()
}

/// Each quotation, link, piece of code, hashtag and object that does not stand as often as it did.
fn altered_pieces(before: &Document, after: &Document) -> Vec<String> {
    let mut surplus: BTreeMap<String, isize> = BTreeMap::new();
    for (document, step) in [(before, -1), (after, 1)] {
        let blocks = &document.blocks;
        let hidden = blocks.iter().flat_map(|block| block.hidden.iter().map(|it| block.source(it)));
        let marked = [MarkKind::Link, MarkKind::Strikethrough].map(|it| marks_of(blocks, it));
        for span in hidden.chain(marked.into_iter().flatten()) {
            *surplus.entry(on_one_line(&document.text[span])).or_default() += step;
        }
    }
    let quotes = before.protected.iter().map(|it| on_one_line(&before.text[it]));
    let later = on_one_line(&after.text);
    let lost_quotes = quotes.filter(|it| !later.contains(it));
    let altered = surplus.into_iter().filter(|it| it.1 != 0);
    let mut objections: Vec<String> = (lost_quotes.map(|it| (it, -1)).chain(altered))
        .map(|(piece, surplus)| match (excerpt(&piece, 80), surplus < 0) {
            (piece, true) => format!("This has to stay letter for letter: {piece}"),
            (piece, false) => format!("This was not in the draft: {piece}"),
        })
        .collect();
    // Their words may be private, so the objection does not quote them.
    if objects(before) != objects(after) {
        objections.push("A numbered comment was lost, changed or added.".to_owned());
    }
    objections
}

fn objects(document: &Document) -> Vec<&str> {
    let marked = marks_of(&document.blocks, MarkKind::Object);
    let all = marked.chain(document.comments.iter().copied());
    let mut texts: Vec<&str> = all.map(|it| &document.text[it]).collect();
    texts.sort_unstable();
    texts
}

fn on_one_line(text: &str) -> String {
    plain::shortened(text, usize::MAX)
}

/// The words of the writer's profile, which shows their manner and holds nothing about the draft.
pub struct Samples(Vec<String>);

impl Samples {
    pub fn new(profile: &str) -> Samples {
        Samples(plain_words(profile))
    }

    pub fn hold(&self, wording: &str) -> bool {
        let wanted = plain_words(wording);
        !wanted.is_empty() && self.0.windows(wanted.len()).any(|it| it == wanted)
    }

    /// The first run of words that `after` has from them, and not from `before`.
    pub fn borrowed(&self, before: &str, after: &str) -> Option<String> {
        let [old, new] = [before, after].map(plain_words);
        let theirs: HashSet<&[String]> = self.0.windows(BORROWED_WORDS).collect();
        let own: HashSet<&[String]> = old.windows(BORROWED_WORDS).collect();
        let runs =
            new.windows(BORROWED_WORDS).filter(|it| theirs.contains(it) && !own.contains(it));
        runs.map(|it| it.join(" ")).find(|it| content_words(it).len() * 2 >= BORROWED_WORDS)
    }
}

fn plain_words(text: &str) -> Vec<String> {
    words(text).map(|it| normalized(&text[it]).into_owned()).collect()
}
