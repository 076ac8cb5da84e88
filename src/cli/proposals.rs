//! Shows what a model proposes, and settles what of it goes into the file.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};

use super::{Format, output};
use crate::analysis::Analysis;
use crate::formats::is_word;
use crate::language::lexicon::profile::YES;
use crate::operations::paragraphs::Paragraphs;
use crate::operations::rewrite::{Proposal, Rewritten, with_taken};
use crate::preserve::Status;
use crate::project::file::{TextFile, WORD_IS_NEVER_WRITTEN};
use crate::text::{LineIndex, count};

#[derive(clap::Args)]
pub struct Writing {
    /// Make the changes instead of only showing them. You are asked about each whose status is REVIEW
    #[arg(long)]
    pub write: bool,
    /// Take the changes whose status is REVIEW without asking
    #[arg(long, requires = "write")]
    accept_review: bool,
}

/// What becomes of a proposal whose status is REVIEW.
#[derive(Clone, Copy, PartialEq)]
pub enum OnReview {
    Take,
    Ask,
    Leave,
}

/// What a command does with the changes to one draft.
pub struct Plan<'a> {
    writing: &'a Writing,
    /// None if they are only shown.
    target: Option<&'a TextFile>,
    is_word: bool,
}

impl Writing {
    pub fn plan<'a>(&'a self, file: Option<&'a TextFile>) -> Result<Plan<'a>> {
        ensure!(file.is_some() || !self.write, "--write needs a file, not standard input");
        let is_word = file.is_some_and(|it| is_word(&it.path));
        Ok(Plan { writing: self, target: file.filter(|_| self.write && !is_word), is_word })
    }
}

impl Plan<'_> {
    pub fn on_review(&self, format: Format) -> OnReview {
        if self.target.is_none() || self.writing.accept_review {
            OnReview::Take
        } else if format == Format::Text && stdin().is_terminal() {
            OnReview::Ask
        } else {
            OnReview::Leave
        }
    }

    /// Whether the file was written.
    pub fn save(&self, old: &str, new: &str) -> Result<bool> {
        let Some(file) = self.target.filter(|_| new != old) else { return Ok(false) };
        file.replace(new)?;
        Ok(true)
    }

    /// For the end, when the changes have been shown.
    pub fn ensure_followed(&self) -> Result<()> {
        ensure!(!(self.is_word && self.writing.write), WORD_IS_NEVER_WRITTEN);
        Ok(())
    }

    /// `of` is the number of passages that there were to rewrite.
    pub fn summary(&self, results: &[Rewritten], of: usize) -> String {
        let taken = results.iter().filter(|it| it.is_taken).count();
        let left = results.iter().filter(|it| it.result.is_ok() && !it.is_taken).count();
        let share = match results {
            [Rewritten { result: Ok(Proposal { voice: Some(_), .. }), .. }] => {
                "the draft".to_owned()
            }
            _ => format!("{taken} of {}", count(of, "passage")),
        };
        let done = match taken {
            0 => "Nothing was changed.".to_owned(),
            _ if self.target.is_some() => format!("Rewrote {share}."),
            _ if self.is_word => format!("Would rewrite {share}. Make the changes in Word."),
            _ => format!("Would rewrite {share}. --write does it."),
        };
        if left == 0 {
            return done;
        }
        let left = count(left, "rewrite");
        format!("{done} Left out for REVIEW: {left}. --write --accept-review takes those too.")
    }
}

/// Marks the results that are taken. As text, each change is shown with its notes under it. Only
/// the changes go to standard output, as patches that apply one after the other.
pub fn choose(
    results: &mut [Rewritten],
    on_review: OnReview,
    format: Format,
    name: &str,
    draft: &Analysis,
) -> Result<()> {
    let old = &draft.document.text;
    let (index, paragraphs) = (LineIndex::new(old), Paragraphs::of(draft));
    for at in 0..results.len() {
        let status = results[at].result.as_ref().ok().map(Proposal::status);
        let is_doubted = status == Some(Status::Review);
        let before = with_taken(old, results);
        results[at].is_taken = status.is_some() && !(is_doubted && on_review == OnReview::Leave);
        if format == Format::Text {
            let diff = output::diff(name, &before, &with_taken(old, results));
            output::print(&output::colored_diff(&diff))?;
            let start = results[at].span.start;
            let place = match paragraphs.at(start) {
                Some(paragraph) => format!("{name}, {paragraph}"),
                None => format!("{name}:{}", index.locate(start).line),
            };
            output::print_note(&format!("{place}: {}", notes(&results[at])));
        }
        if is_doubted && on_review == OnReview::Ask {
            results[at].is_taken = is_confirmed()?;
        }
    }
    Ok(())
}

fn notes(rewritten: &Rewritten) -> String {
    let proposal = match &rewritten.result {
        Ok(proposal) => proposal,
        Err(refusal) => return format!("left as it is. {refusal}\n"),
    };
    let warnings = proposal.warnings.iter().chain(&proposal.remaining).map(|it| format!("- {it}"));
    let lines: String = warnings.chain(proposal.changes()).map(|it| format!("  {it}\n")).collect();
    let repaired = if proposal.was_repaired { ", after one repair" } else { "" };
    format!("{}{repaired}. {}\n{lines}", proposal.status().name(), proposal.title)
}

fn is_confirmed() -> Result<bool> {
    output::print_note("Take this rewrite? Answer y or n.");
    let mut line = String::new();
    stdin().read_line(&mut line)?;
    Ok(YES.contains(&line.trim().to_lowercase()))
}
