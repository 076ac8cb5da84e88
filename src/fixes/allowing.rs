//! What "allow this word for good" would allow.

use crate::analysis::Analysis;
use crate::rules::{Finding, RuleId};

/// The flagged words, if allowing them would end the finding.
pub fn allowable_word(analysis: &Analysis, finding: &Finding) -> Option<String> {
    if finding.rule.patterns.is_empty() && !finding.rule.is(RuleId::VOICE_BANNED_WORD) {
        return None;
    }
    let block = analysis.document.blocks_at(finding.span).last()?;
    let words = &block.text[block.local(finding.span)];
    let is_wording = words.contains(char::is_alphabetic) && words.split(' ').count() <= 4;
    is_wording.then(|| words.to_lowercase())
}
