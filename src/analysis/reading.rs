//! Findings about the reading itself: text that was not read, and prose that may be a script.

use std::sync::Arc;

use crate::document::{Document, KIND_KEY, Kind, Unclosed, Unread, UnreadKind};
use crate::rules::{Finding, Remedy, RuleId, Severity};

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
    findings.extend(document.unread.iter().map(unread_text));
    let chosen = document.frontmatter.as_ref().and_then(|it| it.entry(KIND_KEY));
    if let Some(entry) = chosen.filter(|it| it.node.text().and_then(Kind::chosen_by).is_none()) {
        let found = format!("`{KIND_KEY}` has to be `script` or `prose`.");
        findings.push(Finding::new(RuleId::FRONTMATTER_UNKNOWN_KIND, entry.key_span, &found));
    }
    if let Some(sign) = document.sign_of_script {
        let found = format!("This may be a script: it has {}.", sign.description());
        findings.push(Finding::new(RuleId::FRONTMATTER_MAYBE_SCRIPT, document.anchor(), &found));
    }
}

fn unread_text(unread: &Unread) -> Finding {
    let (severity, found) = match unread.kind {
        UnreadKind::Share(percent) => (
            Severity::Warning,
            format!(
                "This line and others like it are read as notes: {percent}% of the words in your beats."
            ),
        ),
        // Most such sections are notes, and a gate's hit in one has a warning of its own.
        UnreadKind::LastSection => (
            Severity::Hint,
            "This is read as a note after the last beat, but it may be the close.".to_owned(),
        ),
    };
    let finding = Finding::new(RuleId::AUDIT_UNREAD_TEXT, unread.span, &found);
    Finding { severity, ..finding }.fixed_by(Remedy::Settle(Arc::new(unread.places.clone())))
}

/// The warning for a gate's hit, with its span in the source, in a line that may be speech.
pub fn unread_hit(hit: &Finding) -> Option<Finding> {
    let gate = hit.rule.gate().filter(|&gate| hit.fails_gate(gate))?;
    let (what, _) = hit.message_parts();
    let found = format!("{what} This line is read as a note, and would fail {gate} as speech.");
    let place = Arc::new([hit.span].into_iter().collect());
    Some(Finding::new(RuleId::AUDIT_UNREAD_TEXT, hit.span, &found).fixed_by(Remedy::Settle(place)))
}

/// Whether the audience hears or sees any words. A caption alone is no video.
pub fn has_speech(document: &Document) -> bool {
    let mut passages = document.blocks.iter().flat_map(|block| block.passages());
    passages.any(|it| it.words > 0 && it.channel != crate::document::Channel::Caption)
}

#[cfg(test)]
mod tests;
