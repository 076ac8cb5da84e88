//! Differences between texts. `similar` is compiled anew for each type and algorithm that it may be
//! called with, so one algorithm gets numbers.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use similar::ChangeTag;
use similar::algorithms::{Capture, Compact, Replace, myers};
pub use similar::{DiffOp, DiffTag, group_diff_ops};

use super::{Edit, Span, lines};

/// The steps from one list of words, or of any pieces, to another.
pub fn steps<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<DiffOp> {
    let mut ids: HashMap<&str, u32> = HashMap::new();
    let mut id = |piece: &&'a str| {
        let next = ids.len() as u32;
        *ids.entry(piece).or_insert(next)
    };
    let [old, new]: [Vec<u32>; 2] = [old, new].map(|it| it.iter().map(&mut id).collect());
    steps_of_ids(&old, &new)
}

pub fn steps_of_ids(old: &[u32], new: &[u32]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut steps, old, 0..old.len(), new, 0..new.len());
    steps.into_inner().into_inner().into_ops()
}

/// A unified diff, empty if nothing changed.
pub fn unified(name: &str, before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| Vec::from_iter(lines(text).map(|it| &text[it])));
    let mut hunks = String::new();
    for hunk in group_diff_ops(steps(&old, &new), 1) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let from = hunk_range(first.old_range().start..last.old_range().end);
        let to = hunk_range(first.new_range().start..last.new_range().end);
        let _ = writeln!(hunks, "@@ -{from} +{to} @@");
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            let (mark, line): (ChangeTag, &str) = (change.tag(), change.value());
            let is_ended = line.ends_with(['\n', '\r']);
            let end = if is_ended { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(hunks, "{mark}{line}{end}");
        }
    }
    if hunks.is_empty() { hunks } else { format!("--- {name}\n+++ {name}\n{hunks}") }
}

fn hunk_range(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        length => format!("{},{length}", lines.start + 1),
    }
}

/// Small edits, so that the cursor and the folds stay where they are.
pub fn changed_lines(before: &str, after: &str) -> Vec<Edit> {
    let (old, new): (Vec<Span>, Vec<Span>) = (lines(before).collect(), lines(after).collect());
    let span = |lines: &[Span], range: Range<usize>, text: &str| {
        let start = |index: usize| lines.get(index).map_or(text.len(), |line| line.start);
        Span::new(start(range.start), start(range.end))
    };
    let edit = |step: DiffOp| {
        let (from, to) =
            (span(&old, step.old_range(), before), span(&new, step.new_range(), after));
        Edit::between(&before[from], &after[to])
            .map(|it| Edit::replace(it.span.shifted(from.start), it.text))
    };
    let texts = [(&old, before), (&new, after)];
    let [old, new] = texts.map(|(lines, text)| Vec::from_iter(lines.iter().map(|&it| &text[it])));
    steps(&old, &new).into_iter().filter(|it| it.tag() != DiffTag::Equal).filter_map(edit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unified_diff_has_one_line_of_context_and_marks_an_open_end() {
        let expected =
            "--- a.md\n+++ a.md\n@@ -2,2 +2,2 @@\n b\r\n-c\n+d\n\\ No newline at end of file\n";
        assert_eq!(unified("a.md", "a\nb\r\nc\n", "a\nb\r\nd"), expected);
        assert_eq!(unified("a.md", "a\n", "a\n"), "");
    }
}
