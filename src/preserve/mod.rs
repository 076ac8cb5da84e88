//! Before against after: did a rewrite keep the facts?
//!
//! Sentences that are the same in both versions are set aside, wherever they stand. The rest are
//! grouped with what they became, and compared within each group.

mod additions;
mod alignment;
mod facts;
mod leeway;
mod literals;
mod names;
mod owners;
mod passages;
mod report;
mod reversals;
mod signatures;
mod spelling;
mod stance;
mod statement;
#[cfg(test)]
mod tests;
mod trades;
mod turnover;
mod verbatim;

use std::collections::{HashMap, HashSet};

use self::additions::Additions;
use self::alignment::{AFTER, Alignment, BEFORE};
use self::leeway::Leeway;
pub use self::leeway::{Scope, is_on_words};
pub use self::passages::{ChangedPassage, changed_passages};
pub use self::report::{Change, Comparison, Difference, Status, Subject};
use self::signatures::Signatures;
use self::spelling::Surplus;
use self::turnover::Turnover;
use crate::analysis::Analysis;
use crate::document::Document;
use crate::rules::{Finding, Severity};
use crate::text::words::count_words;
use crate::text::{Span, SpanSet, excerpt};

/// In percent: when more of the words go, the result needs a look.
const MOST_WORDS_CUT: usize = 40;
/// Of errors, and of warnings.
const MOST_LISTED: usize = 1000;

pub fn verify(before: &Analysis, after: &Analysis, scope: &Scope) -> Comparison {
    within_limits(before, after, scope).unwrap_or_else(|| Comparison {
        errors: vec![too_large()],
        is_refused: true,
        ..Comparison::default()
    })
}

fn within_limits(before: &Analysis, after: &Analysis, scope: &Scope) -> Option<Comparison> {
    let alignment = Alignment::new([&before.document, &after.document])?;
    let leeway = Leeway::new(before, &alignment, scope);
    let surplus = Surplus::new(&alignment);
    let mut found = verbatim::compare(&alignment, &surplus)?;
    let mut in_prose = facts::compare(&alignment, &surplus);
    let mut moved = owners::compare(&alignment);
    let signatures = Signatures::new(&alignment, before.setup.profile.as_ref());
    let additions = Additions::new(&alignment, &leeway.to_go);
    let mut trades = Vec::new();
    for change in &alignment.changes {
        let turnover = Turnover::of(&alignment, change);
        in_prose.extend(stance::compare(&alignment, change, &turnover, &leeway.to_go));
        in_prose.extend(reversals::opposites(&alignment, change, &turnover));
        in_prose.extend(reversals::person(&alignment, change, &turnover));
        in_prose.extend(additions.find(change, &turnover));
        in_prose.extend(signatures.lost(change));
        if !turnover.is_rewording() {
            moved.extend(owners::moved_figures(&alignment, change));
        }
        trades.extend(trades::compare(&alignment, change));
    }
    let traded: SpanSet = trades.iter().map(|it| it.before).collect();
    moved.retain(|it| !traded.overlaps(it.before));
    in_prose.extend(moved.into_iter().chain(trades));
    in_prose.extend(more_tells(before, after));
    in_prose.extend(much_shorter(&alignment, scope.passage, &leeway.to_go));

    // A quotation or cell that fails says it all: its figures need no errors of their own.
    let failed = || found.iter().filter(|it| leeway.is_error(it));
    let old: SpanSet =
        failed().filter(|it| it.change != Change::Invented).map(|it| it.before).collect();
    let new: SpanSet = failed().filter(|it| it.change != Change::Lost).map(|it| it.after).collect();
    in_prose.retain(|it| match it.change {
        _ if it.subject == Subject::Length => true,
        Change::Invented => !new.overlaps(it.after),
        _ => !old.overlaps(it.before),
    });
    found.extend(in_prose);
    found.retain(|it| !leeway.is_wanted(it));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| leeway.is_error(it));
    let unlisted =
        errors.len().saturating_sub(MOST_LISTED) + warnings.len().saturating_sub(MOST_LISTED);
    let [errors, warnings] = [errors, warnings].map(|it| listed(it, &alignment));
    Some(Comparison { errors, warnings, unlisted, is_refused: false })
}

/// The facts of `draft` that `source` does not hold. A script's scaffolding has none.
pub fn inventions(source: &Document, draft: &Document) -> Vec<Difference> {
    let Some(alignment) = Alignment::new([source, draft]) else { return vec![too_large()] };
    let blocks = draft.blocks.iter();
    let counted: SpanSet =
        blocks.flat_map(|block| draft.counted(block).map(|it| block.source(it))).collect();
    let mut found = facts::inventions(&alignment);
    found.retain(|it| counted.overlaps(it.after));
    found.extend(verbatim::inventions(&alignment));
    listed(found, &alignment)
}

fn too_large() -> Difference {
    Difference::new(Subject::Length, Change::Changed, Span::default(), Span::default()).saying(
        "Nothing was compared: a version is past the limit of 250,000 paragraphs and cells, of 500,000 quotations, addresses and pieces of code, of 2 MB in one sentence, or of about two million words in changed sentences.",
    )
}

/// The first differences, each with its places and its message, in the order of the later text.
fn listed(mut found: Vec<Difference>, alignment: &Alignment) -> Vec<Difference> {
    let [before, after] = alignment.sides.each_ref().map(|side| side.document.text.as_str());
    found.sort_by_key(|it| (it.before.max(it.after), it.subject));
    found.truncate(MOST_LISTED);
    found.iter_mut().for_each(|it| it.place(alignment));
    found.sort_by_key(|it| (it.after, it.before, it.subject));
    // The words of one name are one difference, and so are the two aspects of "never".
    found.dedup_by(|next, kept| {
        let follows = |text: &str, first: Span, second: Span| {
            first == second || matches!(text.get(first.end..second.start), Some(" " | "-"))
        };
        let is_on_same_words = (next.before, next.after) == (kept.before, kept.after);
        let is_same = (next.change, &next.message) == (kept.change, &kept.message)
            && (next.subject == kept.subject || is_on_same_words && !next.subject.is_fact())
            && (kept.change == Change::Invented || follows(before, kept.before, next.before))
            && (kept.change == Change::Lost || follows(after, kept.after, next.after));
        if is_same {
            kept.before.end = kept.before.end.max(next.before.end);
            kept.after.end = kept.after.end.max(next.after.end);
        }
        is_same
    });
    found.iter_mut().for_each(|it| it.describe(before, after));
    found
}

/// The new tells, if there are more than there were.
fn more_tells(before: &Analysis, after: &Analysis) -> Vec<Difference> {
    let is_tell = |it: &&Finding| {
        it.severity != Severity::Hint && (it.rule.is_tell() || !it.rule.patterns.is_empty())
    };
    let [old, new] =
        [before, after].map(|it| it.findings.iter().filter(is_tell).collect::<Vec<_>>());
    let mut known: HashMap<(&str, &str), usize> = HashMap::new();
    for finding in &old {
        *known.entry((&finding.rule.id, &before.document.text[finding.span])).or_default() += 1;
    }
    let (mut found, mut rules) = (Vec::new(), HashSet::new());
    for finding in new.iter().filter(|_| new.len() > old.len()) {
        let text = &after.document.text[finding.span];
        match known.get_mut(&(finding.rule.id.as_str(), text)) {
            Some(count @ 1..) => *count -= 1,
            _ if rules.insert(&finding.rule.id) => {
                let message =
                    format!("“{}” is a new tell ({}).", excerpt(text, 60), finding.rule.id);
                let difference = Difference::on(AFTER, Subject::Tells, finding.span);
                found.push(difference.saying(&message));
            }
            _ => {}
        }
    }
    found
}

/// A figure counts as one word, however it is spelled, and words that were to go count as none.
fn much_shorter(
    alignment: &Alignment,
    passage: Option<Span>,
    to_go: &SpanSet,
) -> Option<Difference> {
    let [before, after] = alignment.sides.each_ref().map(|side| side.document);
    let [old, new] = alignment.sides.each_ref().map(|side| {
        let figures =
            side.changed().flat_map(|it| it.figures().map(|figure| it.span(&figure.tokens)));
        let extra: usize =
            figures.map(|it| count_words(&side.document.text[it]).saturating_sub(1)).sum();
        side.document.blocks.iter().map(|block| block.words).sum::<usize>().saturating_sub(extra)
    });
    let changed = alignment.sides[BEFORE].changed().map(|it| it.sentence.span());
    let words = |span: Span| count_words(&before.text[span]);
    let wanted: usize = changed
        .map(|it| words(it).saturating_sub(to_go.gaps(it).into_iter().map(words).sum()))
        .sum();
    let (cut, of) = (old.checked_sub(new + wanted)?, passage.map_or(old, words));
    (cut * 100 > of * MOST_WORDS_CUT).then(|| {
        let [old, new] = [before, after].map(|it| match passage {
            Some(passage) => Span::at(it.text.floor_char_boundary(passage.start)),
            None => Span::at(it.body_start),
        });
        Difference::new(Subject::Length, Change::Lost, old, new)
            .saying(&format!("{cut} of {of} words are gone."))
    })
}
