//! Claims that the later version adds: a sentence, a clause, or a word that takes no other's place.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Difference, Subject};
use super::statement::Statement;
use super::turnover::{Turnover, Word, take, word_counts};
use crate::language::TermKind;
use crate::language::lexicon::grammar::ARTICLES;
use crate::text::{SpanSet, excerpt};

/// A rewording may take this many more words of substance than it gives up.
const SLACK: usize = 2;
/// New words this near each other, in tokens, belong to one addition.
const REACH: usize = 4;
/// In tokens.
const LONGEST_OPENER: usize = 6;

pub struct Additions<'a> {
    alignment: &'a Alignment<'a>,
    /// The words that voicegate asked to have removed.
    to_go: &'a SpanSet,
    /// The stems of the whole earlier version, as what it says anywhere is not new.
    known: OnceCell<HashSet<u64>>,
}

impl<'a> Additions<'a> {
    pub fn new(alignment: &'a Alignment<'a>, to_go: &'a SpanSet) -> Additions<'a> {
        Additions { alignment, to_go, known: OnceCell::new() }
    }

    pub fn find(&self, change: &[Vec<usize>; 2], turnover: &Turnover) -> Option<Difference> {
        let [lost, gained] = &turnover.0;
        if gained.is_empty() {
            return None;
        }
        let fillers = self.cut_fillers(change);
        let is_filler = |it: &&Word| fillers.overlaps(it.statement.span(&(it.at..it.at + 1)));
        let lost = lost.len() - lost.iter().filter(is_filler).count();
        if gained.len() <= lost {
            return None;
        }
        let known = self.known.get_or_init(|| {
            let statements = self.alignment.sides[BEFORE].read(|_| true);
            statements.flat_map(|(_, it)| it.stems).flatten().collect()
        });
        let new: Vec<&Word> = gained.iter().filter(|it| !known.contains(&it.stem)).collect();
        let is_together = |one: &&Word, next: &&Word| {
            std::ptr::eq(one.statement, next.statement) && next.at - one.at <= REACH
        };
        let run = new.chunk_by(is_together).max_by_key(|run| run.len())?;
        let is_added = match lost {
            0 if change[BEFORE].is_empty() => new.len() > 1,
            0 => run.len() > self.small_words_gone(change, &fillers),
            lost => run.len() > SLACK && new.len() > lost + lost / 2 + SLACK,
        };
        if !is_added {
            return None;
        }
        let (first, last) = (run[0], run[run.len() - 1]);
        let span = match change[BEFORE].is_empty() {
            true => first.statement.sentence.span(),
            false => first.statement.span(&(first.at..last.at + 1)),
        };
        let words = excerpt(&self.alignment.sides[AFTER].document.text[span], 60);
        let message = format!("“{words}” says something that the earlier version did not.");
        Some(Difference::on(AFTER, Subject::Claim, span).saying(&message))
    }

    /// A new word may well stand for a pronoun or another small word that is gone.
    fn small_words_gone(&self, change: &[Vec<usize>; 2], fillers: &SpanSet) -> usize {
        let mut later = word_counts(self.alignment, change, AFTER);
        let earlier = self.alignment.statements(change, BEFORE).flat_map(|statement| {
            let words = statement.tokens.iter().filter(|it| it.kind == TermKind::Word);
            words.filter(|it| !fillers.overlaps(statement.sentence.block.source(it.token.span)))
        });
        // An article may have to change with the word after it.
        earlier.filter(|it| !take(&mut later, &&*it.word) && !it.token.is(ARTICLES)).count()
    }

    /// The flagged words and the openers whose neighbours have closed up. Nothing took their place,
    /// so they explain no new word elsewhere.
    fn cut_fillers(&self, change: &[Vec<usize>; 2]) -> SpanSet {
        let mut neighbours = HashSet::new();
        for statement in self.alignment.statements(change, AFTER) {
            let words: Vec<&str> = [""].into_iter().chain(statement.words()).chain([""]).collect();
            neighbours.extend(words.windows(2).map(|it| (it[0], it[1])));
        }
        let mut cut = Vec::new();
        for statement in self.alignment.statements(change, BEFORE) {
            let opener = opener_length(statement);
            let span = |at: usize| statement.span(&(at..at + 1));
            let is_filler = |at: usize| at < opener || self.to_go.overlaps(span(at));
            let words: Vec<usize> = (0..statement.tokens.len())
                .filter(|&at| statement.tokens.is(at, TermKind::Word))
                .collect();
            let runs: Vec<&[usize]> =
                words.chunk_by(|&one, &next| is_filler(one) == is_filler(next)).collect();
            for (index, run) in runs.iter().enumerate().filter(|(_, run)| is_filler(run[0])) {
                let before = runs[..index].last().and_then(|it| it.last());
                let after = runs.get(index + 1).and_then(|it| it.first());
                let [before, after] =
                    [before, after].map(|it| it.map_or("", |&at| statement.word(at)));
                if neighbours.contains(&(before, after)) {
                    cut.extend(run.iter().map(|&at| span(at)));
                }
            }
        }
        cut.into_iter().collect()
    }
}

/// The tokens of "To be honest," or "Here is the thing:" at the start of a sentence.
fn opener_length(statement: &Statement) -> usize {
    (1..=LONGEST_OPENER).find(|&at| matches!(statement.word(at), "," | ":")).unwrap_or(0)
}
