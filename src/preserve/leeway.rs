//! What was meant to change, and so is no error or no difference at all.

use super::report::{Change, Difference, Subject};
use super::{Alignment, BEFORE};
use crate::analysis::Analysis;
use crate::document::{Document, Kind};
use crate::rules::{Finding, Gate, RuleId, Tier};
use crate::text::words::count_words;
use crate::text::{Span, SpanSet};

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

/// A flag on this many words is on the very word that looks like a fact: "10x", "AI-powered".
const LONGEST_WORDING: usize = 3;

/// A [`Scope`] as places in the two texts.
pub struct Leeway<'a> {
    scope: &'a Scope,
    before: &'a Document,
    allowed: [SpanSet; 2],
    /// The words that voicegate asked to have removed, with the sentences that went for them.
    pub to_go: SpanSet,
    /// Those of them that hold no fact, whatever they look like.
    factless: SpanSet,
}

impl<'a> Leeway<'a> {
    pub fn new(before: &'a Analysis, alignment: &Alignment, scope: &'a Scope) -> Leeway<'a> {
        let allowed = alignment.sides.each_ref().map(|side| {
            let texts = scope.allowed_texts.iter();
            let places = texts.flat_map(|it| side.document.text.match_indices(it.as_str()));
            places.map(|(start, text)| Span::new(start, start + text.len())).collect()
        });
        let on_words = || before.findings.iter().filter(|it| is_on_words(it));
        let flagged: SpanSet =
            on_words().map(|it| it.span).chain(scope.flagged.iter().copied()).collect();
        let cut = alignment.sides[BEFORE].units.iter().filter(|it| it.partner.is_none());
        let cut_for_a_flag = cut.map(|it| it.sentence.span()).filter(|&sentence| {
            let unflagged: usize = flagged.gaps(sentence).into_iter().map(Span::len).sum();
            unflagged * 3 <= sentence.len() * 2
        });
        let is_factless = |it: &&Finding| {
            it.rule.tier == Some(Tier::Forensic)
                || !it.fails_gate(Gate::Close)
                    && count_words(&before.document.text[it.span]) <= LONGEST_WORDING
        };
        Leeway {
            scope,
            before: &before.document,
            allowed,
            to_go: flagged.iter().chain(cut_for_a_flag).collect(),
            factless: on_words().filter(is_factless).map(|it| it.span).collect(),
        }
    }

    /// Whether it is only the loss of what was to go.
    pub fn is_wanted(&self, difference: &Difference) -> bool {
        difference.change == Change::Lost
            && match difference.subject {
                Subject::Signature => self.to_go.overlaps(difference.before),
                Subject::Quotation | Subject::Heading => false,
                subject => subject.is_fact() && self.factless.gaps(difference.before).is_empty(),
            }
    }

    pub fn is_error(&self, difference: &Difference) -> bool {
        let &Difference { subject, change, before, after, .. } = difference;
        let is_allowed = self.scope.allowed_subjects.contains(&subject)
            || change != Change::Invented && self.allowed[0].overlaps(before)
            || change != Change::Lost && self.allowed[1].overlaps(after);
        let is_flagged = self.to_go.overlaps(before);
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
        subject.is_fact() && difference.is_certain && !is_allowed && !is_in_scope
    }
}

/// Whether a finding asks for its own words to go, unlike one on a whole paragraph or a key.
pub fn is_on_words(finding: &Finding) -> bool {
    finding.rule.is_tell()
        || !finding.rule.patterns.is_empty()
        || finding.rule.is(RuleId::VOICE_PROFILE_BAN)
        || [Gate::BannedWords, Gate::Close, Gate::StockPatterns]
            .iter()
            .any(|&it| finding.fails_gate(it))
}
