//! The quick fixes: a finding's own first, then the ways to keep its words.

use crate::analysis::Analysis;
use crate::analysis::suppression::ignore_here;
use crate::document::{Document, KIND_KEY, Kind};
use crate::fixes::{allowable_word, fixes, list_quote, set_value};
use crate::operations::rewrite::can_rewrite;
use crate::rules::{Finding, Gate, RuleId};
use crate::text::{Edit, Span, plain};
use crate::voice::corrections::{Correction, TITLE as THAT_IS_ME};

pub const IN_MY_VOICE: &str = "Rewrite in my voice";

pub struct Offer {
    pub title: String,
    pub action: Action,
    pub is_preferred: bool,
}

pub enum Action {
    Edit(Vec<Edit>),
    Rewrite { span: Span, rule: String },
    Audit,
    AuditPastGate0,
    NoPillars,
    ThatIsMe { span: Span, rule: String, correction: Correction },
    AllowWord(String),
}

impl Offer {
    fn new(title: impl Into<String>, action: Action) -> Offer {
        Offer { title: title.into(), action, is_preferred: false }
    }
}

pub fn offers(analysis: &Analysis, finding: &Finding) -> Vec<Offer> {
    let (document, rule, span) = (&analysis.document, &finding.rule, finding.span);
    let (subject, is_pillar) = (subject(document, finding), rule.gate() == Some(Gate::Pillar));
    let own = fixes(analysis, finding).into_iter();
    let mut offers: Vec<Offer> =
        own.map(|it| Offer::new(it.title, Action::Edit(it.edits))).collect();
    // Neither answer is preferred, and to ignore the doubt would not settle it.
    if rule.is(RuleId::AUDIT_UNREAD_TEXT) {
        return offers;
    }
    if rule.is(RuleId::FRONTMATTER_MAYBE_SCRIPT) {
        let kinds = [Kind::Script, Kind::Prose].into_iter();
        offers.extend(kinds.filter_map(|kind| read_as(document, kind)));
    }
    offers.extend(look_up(analysis, finding));
    if let Some(first) = offers.first_mut() {
        first.is_preferred = !is_pillar;
    }
    if document.kind != Kind::Persona && can_rewrite(analysis, finding) {
        let title = if is_pillar { "Ask the judge which pillar fits" } else { IN_MY_VOICE };
        offers.push(Offer::new(title, Action::Rewrite { span, rule: rule.id.clone() }));
    }
    if is_pillar && !analysis.settings().names_pillars() {
        offers.push(Offer::new("I do not use pillars", Action::NoPillars));
    }
    if rule.gate() == Some(Gate::Depth) {
        offers.push(Offer::new("Judge the other gates anyway", Action::AuditPastGate0));
    } else if rule.group() == "audit" {
        offers.push(Offer::new("Run full voice-safety", Action::Audit));
    }
    if let Some(correction) = Correction::of(document, finding) {
        let action = Action::ThatIsMe { span, rule: rule.id.clone(), correction };
        offers.push(Offer::new(format!("{THAT_IS_ME}: {subject}"), action));
    }
    let title = match rule.is(RuleId::GATE2_MISQUOTED_SOURCE) {
        true => "The transcript is wrong here".to_owned(),
        false => format!("Ignore {subject} here"),
    };
    offers.push(Offer::new(title, Action::Edit(vec![ignore_here(document, finding)])));
    if let Some(word) = allowable_word(analysis, finding) {
        offers.push(Offer::new(format!("Always allow “{word}”"), Action::AllowWord(word)));
    }
    offers
}

/// The ways to put right how the selected lines, or the whole file, are read.
pub fn corrections(document: &Document, selection: Span) -> Vec<Offer> {
    let of_lines = document.corrections(selection).into_iter();
    let mut offers: Vec<Offer> =
        of_lines.map(|(it, edits)| Offer::new(it.title(), Action::Edit(edits))).collect();
    if document.kind == Kind::Script && !document.is_declared {
        offers.extend(read_as(document, Kind::Prose));
    }
    offers
}

pub fn read_as(document: &Document, kind: Kind) -> Option<Offer> {
    let (value, title) = match kind {
        Kind::Script => ("script", "Read this file as a script"),
        Kind::Prose | Kind::Persona => ("prose", "Read this file as prose"),
    };
    Some(Offer::new(title, Action::Edit(vec![set_value(document, KIND_KEY, value)?])))
}

/// Only what is listed is looked up. With no library, listing it would only vouch for it unread.
fn look_up(analysis: &Analysis, finding: &Finding) -> Option<Offer> {
    let document = &analysis.document;
    let is_listed =
        || document.sources.iter().flat_map(|it| it.places()).any(|it| it.overlaps(finding.span));
    if !finding.rule.is(RuleId::GATE2_UNSOURCED_QUOTE) || is_listed() {
        return None;
    }
    if analysis.settings().library.is_empty() {
        analysis.setup.shelf.as_ref()?.library()?;
    }
    let edit = list_quote(document, finding.span)?;
    Some(Offer::new("Look it up in your sources", Action::Edit(vec![edit])))
}

/// What a title calls the finding: its words, or its rule where the words would not tell.
fn subject(document: &Document, finding: &Finding) -> String {
    let is_on_words = finding.span.start >= document.body_start
        && !finding.span.is_empty()
        && (finding.rule.is_tell() || !finding.rule.patterns.is_empty());
    let name = if is_on_words { &document.text[finding.span] } else { &finding.rule.title };
    format!("“{}”", plain::shortened(name, 40))
}
