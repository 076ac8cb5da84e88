//! Works out a finding's fixes, and applies the safe ones.

mod allowing;
mod articles;
mod dash;
mod denial;
mod keys;
mod persona;
mod pitch;
mod quotes;
mod reading;
mod removal;
mod sentence;
mod site;
mod sources;
#[cfg(test)]
mod tests;
mod wording;

use rayon::prelude::*;

pub use self::allowing::allowable_word;
pub use self::keys::set_value;
use self::site::Site;
pub use self::sources::{insert_quote, list_quote, yaml_text};
use crate::analysis::Analysis;
use crate::rules::{Finding, Fix, Mend, Remedy};
use crate::text::{Edit, apply_edits};

/// The fixes for a finding, best first.
pub fn fixes(analysis: &Analysis, finding: &Finding) -> Vec<Fix> {
    let document = &analysis.document;
    let at_site = |make: &dyn Fn(&Site) -> Vec<Fix>| {
        Site::of(analysis, finding).map(|site| make(&site)).unwrap_or_default()
    };
    match &finding.remedy {
        Remedy::None => Vec::new(),
        Remedy::Wording(replacements) => at_site(&|site| wording::fixes(site, replacements)),
        Remedy::Mend(Mend::Dash) => at_site(&dash::fixes),
        Remedy::Mend(Mend::Pitch) => at_site(&pitch::fixes),
        Remedy::Mend(Mend::Denial) => denial::fix(analysis, finding).into_iter().collect(),
        Remedy::RestoreQuote(source) => {
            let edits = quotes::restore(document, finding.span, &document.sources[*source].excerpt);
            vec![Fix { title: "Restore the exact words".to_owned(), edits, is_safe: false }]
        }
        Remedy::CorrectQuote(source, words) => {
            Vec::from_iter(sources::correct(document, *source, words))
        }
        Remedy::InsertQuote(source) => quotes::insert(document, &document.sources[*source]),
        Remedy::ChoosePillar(key) => keys::choose_pillar(analysis, key),
        Remedy::ChooseFormat => keys::choose_format(finding),
        Remedy::Settle(places) => reading::settle(document, places),
        Remedy::AddPersonaKey(key) => persona::add_key(document, key),
        Remedy::AddPersonaBans => persona::add_bans(document),
        Remedy::AddPersonaExamples => persona::add_examples(document),
    }
}

/// Fixes that touch each other wait for the next pass.
const MAX_PASSES: usize = 12;
/// Fewer than this many are not worth handing to another thread.
pub const FINDINGS_PER_THREAD: usize = 256;

/// What the safe fixes made of a document.
pub struct Fixed {
    /// The document after them, unless there was none to make.
    pub analysis: Option<Analysis>,
    pub changes: Vec<Change>,
}

/// One fix that was made.
#[derive(Clone, Debug)]
pub struct Change {
    /// What was flagged.
    pub text: String,
    pub title: String,
}

/// Makes every safe fix.
pub fn fix_safely(analysis: &Analysis) -> Fixed {
    let mut analyzer = analysis.analyzer();
    let mut fixed = Fixed { analysis: None, changes: Vec::new() };
    for _ in 0..MAX_PASSES {
        let current = fixed.analysis.as_ref().unwrap_or(analysis);
        let findings = current.findings.par_iter().with_min_len(FINDINGS_PER_THREAD);
        let safe: Vec<_> = findings.filter_map(|it| Some((it, safe_fix(current, it)?))).collect();
        let mut edits: Vec<Edit> = Vec::new();
        for (finding, fix) in safe {
            if edits.last().is_none_or(|last| last.span.end < fix.edits[0].span.start) {
                edits.extend(fix.edits);
                let text = current.document.text[finding.span].to_owned();
                fixed.changes.push(Change { text, title: fix.title });
            }
        }
        if edits.is_empty() {
            break;
        }
        fixed.analysis = Some(analyzer.analyze(apply_edits(&current.document.text, &edits)));
    }
    fixed
}

/// The document after every safe fix, if there is one, and how many there were.
#[cfg(any(test, feature = "fuzzing"))]
pub fn fix_all(analysis: &Analysis) -> (Option<Analysis>, usize) {
    let Fixed { analysis, changes } = fix_safely(analysis);
    (analysis, changes.len())
}

/// A safe second choice is not what the writer would get from the quick fix, so only a first counts.
fn safe_fix(analysis: &Analysis, finding: &Finding) -> Option<Fix> {
    let may_be_safe = match &finding.remedy {
        Remedy::Wording(all) => all.iter().any(|it| it.is_safe),
        remedy => matches!(remedy, Remedy::Mend(Mend::Dash)),
    };
    if !may_be_safe {
        return None;
    }
    fixes(analysis, finding).into_iter().next().filter(|fix| fix.is_safe)
}
