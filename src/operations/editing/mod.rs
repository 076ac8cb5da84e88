//! What any editor shows of a draft as it is typed: its marks, their hovers and their quick fixes.

mod hover;
mod offers;

pub use self::hover::HoverStyle;
pub use self::offers::{Action, IN_MY_VOICE, Offer, corrections, offers, read_as};
use crate::analysis::Analysis;
use crate::rules::{Finding, RuleId, Severity};
use crate::text::Span;

/// How many findings of one document an editor gets.
const MOST_SHOWN: usize = 1000;

/// A draft's analysis, with the notes that commands have left on its text.
#[derive(Clone, Copy)]
pub struct Marked<'a> {
    pub analysis: &'a Analysis,
    pub notes: &'a [Finding],
}

impl<'a> Marked<'a> {
    /// Findings and notes. A judge's note takes the place of its gate's hint.
    pub fn findings(self) -> impl Iterator<Item = &'a Finding> {
        let is_replaced = move |hint: &Finding| {
            hint.severity == Severity::Hint
                && self.notes.iter().any(|note| {
                    note.span.overlaps(hint.span) && note.rule.group() == hint.rule.group()
                })
        };
        self.analysis.findings.iter().filter(move |it| !is_replaced(it)).chain(self.notes)
    }

    /// Whether one of [`Marked::findings`] comes from a command.
    pub fn is_note(self, finding: &Finding) -> bool {
        self.notes.as_ptr_range().contains(&std::ptr::from_ref(finding))
    }

    /// The gravest findings in the order of the text, and one that counts the rest if there are more.
    pub fn shown(self) -> (Vec<&'a Finding>, Option<Finding>) {
        let mut shown: Vec<&Finding> = self.findings().collect();
        let hidden = shown.len().saturating_sub(MOST_SHOWN);
        let rest = (hidden > 0).then(|| {
            shown.select_nth_unstable_by_key(MOST_SHOWN, |it| (it.severity, it.span));
            shown.truncate(MOST_SHOWN);
            let found = format!("{hidden} more findings are not shown; the limit is {MOST_SHOWN}.");
            Finding::new(RuleId::CONFIG_TOO_MANY_FINDINGS, Span::at(0), &found)
        });
        shown.sort_by_key(|finding| finding.span);
        (shown, rest)
    }
}
