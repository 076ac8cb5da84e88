//! Claims that the later version adds: a sentence, a clause, or a word that takes no other's place.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Difference, Subject};
use super::turnover::{Turnover, Word, take, word_counts};
use crate::language::lexicon::grammar::ARTICLES;
use crate::text::excerpt;

/// A rewording may take this many more words of substance than it gives up.
const SLACK: usize = 2;
/// New words this near each other, in tokens, belong to one addition.
const REACH: usize = 4;

pub struct Additions<'a> {
    alignment: &'a Alignment<'a>,
    /// The stems of the whole earlier version, as what it says anywhere is not new.
    known: OnceCell<HashSet<u64>>,
}

impl<'a> Additions<'a> {
    pub fn new(alignment: &'a Alignment<'a>) -> Additions<'a> {
        Additions { alignment, known: OnceCell::new() }
    }

    pub fn find(&self, change: &[Vec<usize>; 2], turnover: &Turnover) -> Option<Difference> {
        let [lost, gained] = &turnover.0;
        if gained.len() <= lost.len() {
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
        let is_added = match lost.len() {
            0 if change[BEFORE].is_empty() => new.len() > 1,
            0 => run.len() > self.small_words_gone(change),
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
    fn small_words_gone(&self, change: &[Vec<usize>; 2]) -> usize {
        let mut later = word_counts(self.alignment, change, AFTER);
        let earlier = self.alignment.statements(change, BEFORE).flat_map(|it| it.words());
        // An article may have to change with the word after it.
        earlier.filter(|word| !take(&mut later, word) && !ARTICLES.contains(word)).count()
    }
}
