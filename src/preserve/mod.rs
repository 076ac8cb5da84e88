//! Before against after: did a rewrite keep the facts?
//!
//! Sentences that are the same in both versions are set aside, wherever they stand. The rest are
//! grouped with what they became, and compared within each group.

mod alignment;
mod facts;
mod figures;
mod lexicon;
mod literals;
mod mention;
mod names;
mod owners;
mod report;
mod signatures;
mod stance;
mod statement;
#[cfg(test)]
mod tests;
mod tokens;
mod verbatim;

use std::collections::{HashMap, HashSet};

use self::alignment::{AFTER, Alignment};
pub use self::report::{Change, Comparison, Difference, Status, Subject};
use crate::analysis::Analysis;
use crate::document::{Document, Kind};
use crate::rules::{Finding, Gate, Remedy, Severity, Tier};
use crate::text::words::count_words;
use crate::text::{Span, SpanSet, excerpt};

/// What was meant to change. A difference within it is a warning instead of an error.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Kinds of fact that the user lets change.
    pub allowed_subjects: Vec<Subject>,
    /// Words, of either version, that the user lets change.
    pub allowed_texts: Vec<String>,
    /// Flagged words of the earlier version. Their facts may go, but none may be changed or invented.
    pub flagged: Vec<Span>,
    /// The passage of the earlier version that was to be rewritten, if not all of it was.
    pub passage: Option<Span>,
}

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
    let flagged: SpanSet = before.findings.iter().map(|it| it.span).collect();
    let mut found = verbatim::compare(&alignment)?;
    let mut in_prose = facts::compare(&alignment);
    in_prose.extend(owners::compare(&alignment));
    for change in &alignment.changes {
        in_prose.extend(stance::compare(&alignment, change));
        in_prose.extend(signatures::compare(&alignment, change, &flagged));
    }
    in_prose.extend(more_tells(before, after));
    in_prose.extend(much_shorter(&alignment, scope.passage));

    let leeway = Leeway::new(before, &after.document, scope);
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

/// A [`Scope`] as places in the two texts.
struct Leeway<'a> {
    scope: &'a Scope,
    before: &'a Document,
    allowed: [SpanSet; 2],
    flagged: SpanSet,
}

impl<'a> Leeway<'a> {
    fn new(before: &'a Analysis, after: &Document, scope: &'a Scope) -> Leeway<'a> {
        let allowed = [&before.document, after].map(|document| {
            let places =
                scope.allowed_texts.iter().flat_map(|it| document.text.match_indices(it.as_str()));
            places.map(|(start, text)| Span::new(start, start + text.len())).collect()
        });
        // Words that voicegate itself asks the writer to drop are always in scope.
        let is_to_go = |it: &&Finding| {
            it.rule.tier == Some(Tier::Forensic)
                || it.fails_gate(Gate::Close)
                || !it.rule.patterns.is_empty() && !matches!(it.remedy, Remedy::None)
        };
        let to_go = before.findings.iter().filter(is_to_go).map(|it| it.span);
        let flagged = to_go.chain(scope.flagged.iter().copied()).collect();
        Leeway { scope, before: &before.document, allowed, flagged }
    }

    fn is_error(&self, difference: &Difference) -> bool {
        let &Difference { subject, change, before, after, .. } = difference;
        let is_allowed = self.scope.allowed_subjects.contains(&subject)
            || change != Change::Invented && self.allowed[0].overlaps(before)
            || change != Change::Lost && self.allowed[1].overlaps(after);
        let is_flagged = self.flagged.overlaps(before);
        let is_own_wording = subject == Subject::TableCell
            || subject == Subject::Quotation
                && self.before.kind == Kind::Script
                && !self.before.protected.overlaps(before);
        let is_in_scope = match change {
            Change::Changed if subject == Subject::Heading => true,
            Change::Invented => false,
            _ if is_own_wording => {
                is_flagged || self.scope.passage.is_some_and(|it| it.overlaps(before))
            }
            Change::Lost => is_flagged && !matches!(subject, Subject::Quotation | Subject::Heading),
            Change::Changed | Change::Shifted => false,
        };
        subject.is_fact() && !is_allowed && !is_in_scope
    }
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

/// A figure counts as one word, however it is spelled.
fn much_shorter(alignment: &Alignment, passage: Option<Span>) -> Option<Difference> {
    let [before, after] = alignment.sides.each_ref().map(|side| side.document);
    let [old, new] = alignment.sides.each_ref().map(|side| {
        let figures =
            side.changed().flat_map(|it| it.figures().map(|figure| it.span(&figure.tokens)));
        let extra: usize =
            figures.map(|it| count_words(&side.document.text[it]).saturating_sub(1)).sum();
        side.document.blocks.iter().map(|block| block.words).sum::<usize>().saturating_sub(extra)
    });
    let (cut, of) =
        (old.checked_sub(new)?, passage.map_or(old, |it| count_words(&before.text[it])));
    (cut * 100 > of * MOST_WORDS_CUT).then(|| {
        let [old, new] = [before, after].map(|it| match passage {
            Some(passage) => Span::at(it.text.floor_char_boundary(passage.start)),
            None => Span::at(it.body_start),
        });
        Difference::new(Subject::Length, Change::Lost, old, new)
            .saying(&format!("{cut} of {of} words are gone."))
    })
}
