//! Findings about the reading itself: text that could not be read, and prose that may be a script.

use crate::document::{Document, KIND_KEY, Kind, Unclosed};
use crate::rules::{Finding, RuleId, Severity};

pub fn check(document: &Document, findings: &mut Vec<Finding>) {
    let is_script = document.kind == Kind::Script;
    if let Some(unclosed) = document.unclosed {
        let (span, found) = match unclosed {
            Unclosed::Fence(span) => (span, "This fence is never closed."),
            Unclosed::Comment(span) => (span, "This comment is never closed."),
        };
        let severity = if is_script { Severity::Error } else { Severity::Warning };
        findings.push(Finding { severity, ..Finding::new(RuleId::AUDIT_HIDDEN_TEXT, span, found) });
    } else if is_script
        && !has_speech(document)
        && !document.text[document.body_start..].trim().is_empty()
    {
        let found = "Nothing in this script reads as speech.";
        findings.push(Finding::new(RuleId::AUDIT_NO_SPEECH, document.anchor(), found));
    }
    let chosen = document.frontmatter.as_ref().and_then(|it| it.entry(KIND_KEY));
    if let Some(entry) = chosen.filter(|it| it.node.text().and_then(Kind::chosen_by).is_none()) {
        let found = format!("`{KIND_KEY}` has to be `script` or `prose`.");
        findings.push(Finding::new(RuleId::FRONTMATTER_UNKNOWN_KIND, entry.key_span, &found));
    }
    if let Some(sign) = document.signs.iter().find(|it| it.is_strong() && !is_script) {
        let found = format!("This may be a script: it has {}.", sign.description());
        findings.push(Finding::new(RuleId::FRONTMATTER_MAYBE_SCRIPT, document.anchor(), &found));
    }
}

/// Whether the audience hears or sees any words. A caption alone is no video.
pub fn has_speech(document: &Document) -> bool {
    let mut passages = document.blocks.iter().flat_map(|block| block.passages());
    passages.any(|it| it.words > 0 && it.channel != crate::document::Channel::Caption)
}
