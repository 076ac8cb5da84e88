//! Applies the fixes that cannot change meaning or grammar, and says what they changed.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::fixes::{Change, Fixed, fix_safely};
use crate::rules::Severity;
use crate::text::{Edit, diff, plain};

pub const NOTHING_TO_FIX: &str = "There is nothing that is safe to fix automatically.";

#[derive(Serialize, JsonSchema)]
pub struct FixedFile {
    pub path: String,
    pub fixes: usize,
    /// Errors and warnings that no safe fix mends.
    pub remaining: usize,
    pub diff: String,
    /// The whole text, for standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The same in the encoding that it came in.
    #[serde(skip)]
    pub encoded: Vec<u8>,
    /// Whether the text holds an error before the fixes, and after them.
    #[serde(skip)]
    pub has_error: [bool; 2],
}

/// The report, and the text with every safe fix.
pub fn fix_file(path: String, before: &Analysis, lists_diff: bool) -> (FixedFile, String) {
    let Fixed { analysis: mended, changes } = fix_safely(before);
    let after = mended.as_ref().unwrap_or(before);
    let [old, new] = [before, after].map(|it| &it.document.text);
    let has_error = |it: &Analysis| it.findings.iter().any(|it| it.severity == Severity::Error);
    let report = FixedFile {
        fixes: changes.len(),
        remaining: remaining(after),
        diff: if lists_diff { diff::unified(&path, old, new) } else { String::new() },
        text: None,
        encoded: Vec::new(),
        has_error: [before, after].map(has_error),
        path,
    };
    (report, new.clone())
}

/// The safe fixes of a text that an editor holds.
pub struct FixedDocument {
    pub edits: Vec<Edit>,
    pub changes: Vec<Change>,
    /// Errors and warnings that no safe fix mends.
    pub remaining: usize,
}

/// Gives nothing if there is no safe fix.
pub fn fix_document(analysis: &Analysis) -> Option<FixedDocument> {
    let Fixed { analysis: after, changes } = fix_safely(analysis);
    let after = after?;
    let edits = diff::changed_lines(&analysis.document.text, &after.document.text);
    Some(FixedDocument { changes, edits, remaining: remaining(&after) })
}

impl FixedDocument {
    /// "Fixed “seamless”, “!” and 2 more."
    pub fn summary(&self) -> String {
        const MOST_NAMED: usize = 3;
        let named = self.changes.iter().take(MOST_NAMED);
        let mut parts: Vec<String> =
            named.map(|it| format!("“{}”", plain::shortened(&it.text, 24))).collect();
        if self.changes.len() > MOST_NAMED {
            parts.push(format!("{} more", self.changes.len() - MOST_NAMED));
        }
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() {
            format!("Fixed {last}.")
        } else {
            format!("Fixed {} and {last}.", parts.join(", "))
        }
    }
}

fn remaining(analysis: &Analysis) -> usize {
    analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).count()
}
