//! Tells an agent what is wrong with the files that it has just edited.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::document::Kind;
use crate::rules::{Finding, Severity};
use crate::text::{LineIndex, count, plain};

/// Claude Code passes on 10,000 characters.
const MOST_BYTES: usize = 9_000;
const FEWEST_BYTES_A_FILE: usize = 600;

/// An agent's after-edit event.
#[derive(Deserialize)]
pub struct Event {
    #[serde(default)]
    cwd: PathBuf,
    tool_input: ToolInput,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ToolInput {
    File {
        file_path: PathBuf,
    },
    /// Codex's `apply_patch` names its files only in the patch.
    Patch {
        command: String,
    },
}

/// One of an event's files.
pub struct Edited {
    pub name: PathBuf,
    pub analysis: Result<Analysis>,
    /// A config or a profile is in force. An agent edits READMEs too, so only then does prose count.
    pub is_watched: bool,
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
    pub fn folder(&self) -> &Path {
        &self.cwd
    }

    pub fn files(&self) -> Vec<PathBuf> {
        const HEADERS: [&str; 3] = ["*** Add File: ", "*** Update File: ", "*** Move to: "];
        let patch = match &self.tool_input {
            ToolInput::File { file_path } => return vec![file_path.clone()],
            ToolInput::Patch { command } => command,
        };
        let named = |line: &str| {
            HEADERS.iter().find_map(|header| Some(PathBuf::from(line.strip_prefix(header)?.trim())))
        };
        let mut files: Vec<PathBuf> = patch.lines().filter_map(named).collect();
        files.sort();
        files.dedup();
        files
    }
}

/// There is no answer if all files are clean. The others share the room evenly.
pub fn answer(edited: &[Edited]) -> Option<Answer> {
    let reports: Vec<Vec<String>> = edited.iter().filter_map(Edited::problems).collect();
    let room = MOST_BYTES.checked_div(reports.len())?.max(FEWEST_BYTES_A_FILE);
    let reports: Vec<String> = reports.iter().map(|lines| fitting(lines, room, "")).collect();
    let additional_context = fitting(&reports, MOST_BYTES + FEWEST_BYTES_A_FILE, " files");
    let hook_specific_output = Context { hook_event_name: "PostToolUse", additional_context };
    Some(Answer { hook_specific_output })
}

/// The first line, then as many as fit, and a count of the rest.
fn fitting(lines: &[String], most_bytes: usize, unit: &str) -> String {
    let mut text = lines[0].clone();
    for (shown, line) in lines.iter().enumerate().skip(1) {
        if text.len() + line.len() > most_bytes {
            return format!("{text}\n- And {} more{unit}.", lines.len() - shown);
        }
        text += &format!("\n{line}");
    }
    text
}

impl Edited {
    /// A summary, then the errors, then the warnings.
    fn problems(&self) -> Option<Vec<String>> {
        let name = plain::shortened(&self.name.to_string_lossy(), 300);
        let analysis = match &self.analysis {
            Ok(analysis) if self.is_watched || analysis.document.kind == Kind::Script => analysis,
            Err(error) if self.is_watched => {
                let cause = plain::line(&format!("{error:#}"));
                return Some(vec![format!("voicegate could not check {name}: {cause}")]);
            }
            _ => return None,
        };
        let mut findings: Vec<&Finding> =
            analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).collect();
        if findings.is_empty() {
            return None;
        }
        findings.sort_by_key(|finding| finding.severity);
        let errors = findings.iter().filter(|it| it.severity == Severity::Error).count();
        let summary = format!(
            "voicegate found {} and {} in {name}. Mend them before you show the draft, and leave \
             quotations and facts as they are.",
            count(errors, "error"),
            count(findings.len() - errors, "warning"),
        );
        let index = LineIndex::new(&analysis.document.text);
        let line = |finding: &&Finding| {
            let (place, severity) = (index.locate(finding.span.start), finding.severity.name());
            let says = plain::line(&format!("{}: {}", finding.rule.id, finding.message));
            format!("- {}:{} {severity} {says}", place.line, place.column)
        };
        Some([summary].into_iter().chain(findings.iter().map(line)).collect())
    }
}
