//! Tells an agent what is wrong with the file that it has just edited.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::document::Kind;
use crate::rules::{Finding, Severity};
use crate::text::{LineIndex, count, plain};

/// Claude Code passes on 10,000 characters.
const MOST_BYTES: usize = 9_000;

/// An agent's after-edit event.
#[derive(Deserialize)]
pub struct Event {
    cwd: Option<PathBuf>,
    tool_input: ToolInput,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: PathBuf,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    hook_specific_output: Context,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    hook_event_name: &'static str,
    additional_context: String,
}

impl Event {
    pub fn file(&self) -> PathBuf {
        self.cwd.clone().unwrap_or_default().join(&self.tool_input.file_path)
    }

    /// There is no answer for a clean file. An agent edits code and READMEs too, so prose counts
    /// only where it `is_watched`: a config or a profile is in force.
    pub fn answer(&self, read: Result<Analysis>, is_watched: bool) -> Option<Answer> {
        let name = plain::shortened(&self.tool_input.file_path.to_string_lossy(), 300);
        let additional_context = match read {
            Ok(analysis) if is_watched || analysis.document.kind == Kind::Script => {
                problems(&name, &analysis)?
            }
            Err(error) if is_watched => {
                format!("voicegate could not check {name}: {}", plain::line(&format!("{error:#}")))
            }
            _ => return None,
        };
        let hook_specific_output = Context { hook_event_name: "PostToolUse", additional_context };
        Some(Answer { hook_specific_output })
    }
}

/// The errors, then the warnings, for as long as they fit.
fn problems(name: &str, analysis: &Analysis) -> Option<String> {
    let mut findings: Vec<&Finding> =
        analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).collect();
    if findings.is_empty() {
        return None;
    }
    findings.sort_by_key(|finding| finding.severity);
    let errors = findings.iter().filter(|it| it.severity == Severity::Error).count();
    let mut text = format!(
        "voicegate found {} and {} in {name}. Mend them before you show the draft, and leave \
         quotations and facts as they are.",
        count(errors, "error"),
        count(findings.len() - errors, "warning"),
    );
    let index = LineIndex::new(&analysis.document.text);
    for (shown, finding) in findings.iter().enumerate() {
        let (place, severity) = (index.locate(finding.span.start), finding.severity.name());
        let says = plain::line(&format!("{}: {}", finding.rule.id, finding.message));
        let line = format!("\n- {}:{} {severity} {says}", place.line, place.column);
        if text.len() + line.len() > MOST_BYTES {
            return Some(format!("{text}\n- And {} more.", findings.len() - shown));
        }
        text += &line;
    }
    Some(text)
}
