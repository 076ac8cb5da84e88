//! The reasons for a voice match: habits that a writer can change, each at a sentence that shows it.

use schemars::JsonSchema;
use serde::Serialize;

use super::habits::Contrast;
use super::tally::{Count, FRAGMENT_WORDS, Tally};
use super::writing::{ends_sentence, own_blocks};
use crate::document::{BlockKind, Document, Kind, Sentence};
use crate::language::lexicon::grammar::{AUXILIARIES, COPULAS, PAST_COPULAS, SUBJECTS};
use crate::text::words::{count_words, words};
use crate::text::{LineColumn, LineIndex, plain};

const MOST_REASONS: usize = 4;
/// A habit of a whole text shows within this many sentences.
const MOST_SENTENCES: usize = 3000;
/// The small words of a shorter sentence say nothing, and each longer one takes time to weigh.
const WORDS_TO_WEIGH: usize = 8;
const MOST_WEIGHED: usize = 60;
const QUOTE_CHARACTERS: usize = 160;

/// The sentence that one reason points at.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CitedSentence {
    /// Its index in `reasons`.
    pub reason: usize,
    pub text: String,
    pub start: LineColumn,
    pub end: LineColumn,
}

pub struct Reasons<'a> {
    /// The writer's own sentences that no reason has cited yet.
    uncited: Vec<(Sentence<'a>, Tally)>,
    index: LineIndex<'a>,
    pub lines: Vec<String>,
    pub cited: Vec<CitedSentence>,
}

impl<'a> Reasons<'a> {
    pub fn new(document: &'a Document) -> Reasons<'a> {
        let running = own_blocks(document, document.language).filter(|block| {
            document.kind == Kind::Script
                || matches!(block.kind, BlockKind::Paragraph | BlockKind::ListItem)
        });
        let is_own_sentence = |it: &Sentence| {
            let words: usize = (it.block.hidden.gaps(it.local).into_iter())
                .map(|gap| count_words(&it.block.text[gap]))
                .sum();
            let is_whole = words > FRAGMENT_WORDS || words > 0 && ends_sentence(it.text());
            is_whole && !document.protected.overlaps(it.span())
        };
        let sentences = running.flat_map(|it| document.sentences_of(it)).filter(is_own_sentence);
        let counted = sentences.take(MOST_SENTENCES).map(|it| (it, Tally::of_sentence(it.text())));
        Reasons {
            uncited: counted.collect(),
            index: LineIndex::new(&document.text),
            lines: Vec::new(),
            cited: Vec::new(),
        }
    }

    /// What is about the profile or the editor, and so about no sentence.
    pub fn note(&mut self, note: String) {
        self.lines.push(note);
    }

    /// Up to `most` of the habits that the draft shares with the writer.
    pub fn add_likenesses(&mut self, likenesses: &[Contrast], most: usize) {
        let limit = self.lines.len() + most;
        for it in likenesses.iter().filter(|it| is_actionable(it.count, true)) {
            let fit = |sentence: &Sentence, tally: &Tally| match it.count {
                Count::SentenceWords => Some(-(tally[Count::Words] as f32 - it.usual).abs()),
                Count::ParagraphWords => Some(-(sentence.block.words as f32 - it.usual).abs()),
                count => (tally[count] > 0).then_some(tally[count] as f32),
            };
            if self.lines.len() < limit {
                self.cite(&it.words, fit);
            }
        }
    }

    /// Up to `most` of the habits in which the draft departs from the writer, each after `lead`.
    pub fn add_differences(&mut self, differences: &[Contrast], lead: &str, most: usize) {
        let limit = self.lines.len().saturating_add(most);
        let has_length = differences.iter().any(|it| it.count == Count::SentenceWords);
        for it in differences {
            let repeats_length =
                has_length && matches!(it.count, Count::Fragments | Count::LongSentences);
            if self.lines.len() < limit && is_actionable(it.count, it.is_more) && !repeats_length {
                self.cite(&format!("{lead}{}", it.words), |sentence, tally| {
                    departure(it, sentence, tally)
                });
            }
        }
    }

    /// A reason that no habit gives, at the sentence that `weight` rates highest.
    pub fn add_by_wording(&mut self, says: &str, weight: impl Fn(&str) -> f32) {
        self.uncited.retain(|it| it.1[Count::Words] >= WORDS_TO_WEIGH);
        self.uncited.truncate(MOST_WEIGHED);
        if self.uncited.is_empty() {
            return self.note(says.to_owned());
        }
        self.cite(says, |sentence, _| Some(weight(sentence.text())));
    }

    /// Adds a reason with the first sentence that fits it best. With no such sentence there is none.
    fn cite(&mut self, says: &str, fit: impl Fn(&Sentence, &Tally) -> Option<f32>) {
        if self.lines.len() >= MOST_REASONS {
            return;
        }
        let fitting = (self.uncited.iter().enumerate())
            .filter_map(|(at, (sentence, tally))| Some((at, fit(sentence, tally)?)));
        let Some((best, _)) = fitting.min_by(|a, b| b.1.total_cmp(&a.1)) else { return };
        let (sentence, _) = self.uncited.remove(best);
        let [start, end] =
            [sentence.span().start, sentence.span().end].map(|it| self.index.locate(it));
        let quote = plain::shortened(sentence.text(), QUOTE_CHARACTERS);
        let text = plain::line(sentence.text());
        self.cited.push(CitedSentence { reason: self.lines.len(), text, start, end });
        self.lines.push(format!("{says}. See line {}: “{quote}”", start.line));
    }
}

/// Whether a writer would change a sentence for this habit. Nobody counts their commas or hyphens,
/// and nobody adds a hedge or a dash to sound like themselves.
fn is_actionable(count: Count, draft_has_more: bool) -> bool {
    use Count::*;
    match count {
        SentenceWords | ParagraphWords | Fragments | LongSentences | LowerCaseStarts
        | ConjunctionStarts | I | We | You | Contractions => true,
        Hedges | Semicolons | Colons | Dashes | Parentheses | Questions | Exclamations
        | DoubleDots | Ellipses => draft_has_more,
        _ => false,
    }
}

/// How well a sentence shows a difference, if it shows it at all.
fn departure(difference: &Contrast, sentence: &Sentence, tally: &Tally) -> Option<f32> {
    let words = tally[Count::Words] as f32;
    let sign = if difference.is_more { 1.0 } else { -1.0 };
    match difference.count {
        Count::SentenceWords | Count::LongSentences => Some(sign * words),
        Count::Fragments => Some(-sign * words),
        Count::ParagraphWords => Some(sign * sentence.block.words as f32),
        count if difference.is_more => (tally[count] > 0).then_some(tally[count] as f32),
        // What is missing would have the most room in the longest sentence that lacks it.
        Count::Contractions => {
            let places = contractible(sentence.text());
            (places > 0).then_some(places as f32)
        }
        count => (tally[count] == 0).then_some(words),
    }
}

/// The places in an English sentence, such as "it is" and "do not", that could be contracted.
fn contractible(sentence: &str) -> usize {
    let lower = sentence.to_lowercase();
    let all: Vec<&str> = words(&lower).map(|it| &lower[it]).collect();
    let contracts = |pair: &&[&str]| {
        let leans =
            COPULAS.contains(pair[1]) && !PAST_COPULAS.contains(pair[1]) || pair[1] == "will";
        SUBJECTS.contains(pair[0]) && leans || AUXILIARIES.contains(pair[0]) && pair[1] == "not"
    };
    all.windows(2).filter(contracts).count()
}
