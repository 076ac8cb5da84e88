//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

use super::report::with_paragraph;
use crate::operations::check::{FileReport, FilesReport, FindingReport, FixReport};
use crate::operations::links::strict_uri;
use crate::rules::{Rule, Severity};
use crate::text::LineColumn;

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn log(report: &FilesReport) -> Value {
    let mut found: Vec<(&FileReport, &FindingReport)> = report
        .files
        .iter()
        .flat_map(|file| file.findings.iter().map(move |it| (file, it)))
        .collect();
    let mut notices: Vec<Value> = report
        .errors
        .iter()
        .map(|it| json!({"level": "error", "message": message(&it.message)}))
        .collect();
    let not_read = report.not_read.sentence();
    notices.extend(not_read.map(|it| json!({"level": "note", "message": message(&it)})));
    if found.len() > MOST_RESULTS {
        let left_out =
            format!("Only the {MOST_RESULTS} gravest of {} findings are listed.", found.len());
        notices.push(json!({"level": "warning", "message": message(&left_out)}));
        found.sort_by_key(|(_, finding)| finding.severity);
        found.truncate(MOST_RESULTS);
    }
    let rules: BTreeMap<&str, &Rule> =
        found.iter().map(|(_, it)| (it.rule.id.as_str(), &*it.rule)).collect();
    let results = found.iter().map(|(file, finding)| result(file, finding));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "voicegate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(descriptor).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.errors.is_empty(),
                "toolExecutionNotifications": notices,
            }],
            "results": results.collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.why},
        "help": {"text": rule.advice, "markdown": rule.explanation()},
    })
}

fn result(file: &FileReport, finding: &FindingReport) -> Value {
    let artifact = json!({"uri": uri(&file.path)});
    let fix = |fix: &FixReport| {
        let replacements = fix.edits.iter().map(|edit| {
            json!({"deletedRegion": region(edit.start, edit.end), "insertedContent": {"text": edit.text}})
        });
        json!({
            "description": message(&fix.title),
            "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements.collect::<Value>()}],
        })
    };
    // A Word file has no lines, and an edit by lines would damage it.
    let (location, fixes) = match &finding.paragraph {
        Some(paragraph) => {
            let named = json!({"name": paragraph.to_string(), "kind": "element"});
            (
                json!({"physicalLocation": {"artifactLocation": artifact}, "logicalLocations": [named]}),
                &[][..],
            )
        }
        None => {
            let region = region(finding.start, finding.end);
            (
                json!({"physicalLocation": {"artifactLocation": artifact, "region": region}}),
                &finding.fixes[..],
            )
        }
    };
    json!({
        "ruleId": finding.rule.id,
        "level": match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "note",
        },
        "message": message(&with_paragraph(finding)),
        "locations": [location],
        "fixes": fixes.iter().map(fix).collect::<Value>(),
    })
}

fn region(start: LineColumn, end: LineColumn) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

/// In SARIF's messages brackets make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let unlinked = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": unlinked.replace('{', "{{").replace('}', "}}")})
}

fn uri(path: &str) -> String {
    match Url::from_file_path(path) {
        Ok(url) => strict_uri(url.as_str()),
        Err(()) => {
            let relative = path.replace(std::path::MAIN_SEPARATOR, "/");
            utf8_percent_encode(&relative, ESCAPED_IN_PATHS).to_string()
        }
    }
}
