//! Where a body may be cut into chunks. Blank lines are enough for most texts, but a long list,
//! blockquote or table, or a teleprompter's unbroken lines, would be parsed whole on each keystroke.

use crate::language::lexicon::markup::NEGATIONS;
use crate::text::{Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub offset: usize,
    pub kind: CutKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutKind {
    AfterBlankLine,
    /// Before a heading, a list item or a blockquote's next paragraph.
    BeforeBlock,
    /// Between two lines of a paragraph, after a sentence that leaves nothing open.
    BetweenSentences,
    /// Between two lines with a `|`. It counts only if they turn out to be in a table.
    BetweenRows,
}

/// Lines with no blank one between them are left whole up to this many bytes.
const LONG_RUN: usize = 3000;

pub fn cuts(body: &str) -> Vec<Cut> {
    let (mut cuts, mut run_start, mut follows_blank) = (Vec::new(), 0, false);
    for line in lines(body) {
        let is_blank = body[line].bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
        if std::mem::replace(&mut follows_blank, is_blank) && !is_blank {
            cut_run(body, Span::new(run_start, line.start), &mut cuts);
            cuts.push(Cut { offset: line.start, kind: CutKind::AfterBlankLine });
            run_start = line.start;
        }
    }
    cut_run(body, Span::new(run_start, body.len()), &mut cuts);
    cuts
}

fn cut_run(body: &str, run: Span, cuts: &mut Vec<Cut>) {
    if run.len() < LONG_RUN {
        return;
    }
    let mut previous = "";
    for line in lines(&body[run]).map(|line| line.shifted(run.start)) {
        let text = body[line].trim_end();
        if !previous.is_empty() && !text.is_empty() {
            cuts.extend(kind_between(previous, text).map(|kind| Cut { offset: line.start, kind }));
        }
        previous = text;
    }
}

fn kind_between(previous: &str, line: &str) -> Option<CutKind> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_item = ["- ", "* ", "+ "].iter().any(|it| line.starts_with(it))
        || after_number.len() < line.len() && after_number.starts_with(". ");
    if is_item
        || line.starts_with("## ")
        || line.starts_with("### ")
        || previous == ">" && line.starts_with("> ")
    {
        return Some(CutKind::BeforeBlock);
    }
    // A cut depends on its own two lines alone, so that an edit moves no other. Going by the length
    // leaves about eight short lines to a chunk.
    let is_due = previous.len() >= 200 || previous.len().is_multiple_of(8);
    let starts_sentence =
        line.trim_start_matches("> ").starts_with(|c: char| c.is_alphanumeric() || c == '*');
    if is_due && starts_sentence && leaves_nothing_open(previous) {
        Some(CutKind::BetweenSentences)
    } else if is_due && previous.contains('|') && line.contains('|') {
        Some(CutKind::BetweenRows)
    } else {
        None
    }
}

/// "It's not a tool." and "The result?" are the first half of something.
fn leaves_nothing_open(line: &str) -> bool {
    let Some(rest) = line.strip_suffix(['.', '!']) else { return false };
    let tail = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(120))..];
    let sentence = tail.rsplit_once(". ").map_or(tail, |(_, last)| last);
    let is_negation =
        |word: &str| NEGATIONS.contains(word) || word.ends_with("n't") || word.ends_with("n’t");
    !sentence.split([' ', ',']).any(is_negation)
}
