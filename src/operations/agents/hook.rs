//! Tells an agent what is wrong with the file that it has just edited.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::document::Kind;
use crate::operations::inputs;
use crate::project::{Overrides, Resolver, walk};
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

/// There is no answer for a clean file, or for one that is no draft. An agent edits code and
/// READMEs too, so prose counts only where a config or a profile is in force.
pub fn answer(event: &Event, overrides: Overrides) -> Option<Answer> {
    let path = event.cwd.clone().unwrap_or_default().join(&event.tool_input.file_path);
    let resolver = Resolver::new(overrides);
    if !path.is_file() || !walk::is_markdown(&path) || walk::is_excluded(&path, &resolver) {
        return None;
    }
    let name = plain::shortened(&event.tool_input.file_path.to_string_lossy(), 300);
    let unchecked =
        |cause: &str| format!("voicegate could not check {name}: {}", plain::line(cause));
    let additional_context = match resolver.for_file(&path) {
        Err(broken) => unchecked(&broken.to_string()),
        Ok(setup) => {
            let is_watched = setup.settings.file.is_some() || setup.profile.is_some();
            match inputs::Input::File(path).open(&resolver) {
                Ok((_, analysis)) if is_watched || analysis.document.kind == Kind::Script => {
                    problems(&name, &analysis)?
                }
                Err(error) if is_watched => unchecked(&format!("{error:#}")),
                _ => return None,
            }
        }
    };
    Some(Answer {
        hook_specific_output: Context { hook_event_name: "PostToolUse", additional_context },
    })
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
