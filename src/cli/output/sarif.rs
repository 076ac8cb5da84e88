//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::report::{FileReport, FilesReport, FindingReport, FixReport};
use crate::rules::{Rule, Severity};
use crate::text::LineColumn;

pub fn log(report: &FilesReport) -> Value {
    let rules: BTreeMap<&str, &Rule> =
        report.findings().map(|it| (it.rule.id.as_str(), &*it.rule)).collect();
    let results =
        report.files.iter().flat_map(|file| file.findings.iter().map(|it| result(file, it)));
    let failures =
        report.errors.iter().map(|it| json!({"level": "error", "message": {"text": it.message}}));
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
                "toolExecutionNotifications": failures.collect::<Value>(),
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
            "description": {"text": fix.title},
            "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements.collect::<Value>()}],
        })
    };
    json!({
        "ruleId": finding.rule.id,
        "level": match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "note",
        },
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region(finding.start, finding.end)}}],
        "fixes": finding.fixes.iter().map(fix).collect::<Value>(),
    })
}

fn region(start: LineColumn, end: LineColumn) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn uri(path: &str) -> String {
    if let Ok(url) = reqwest::Url::from_file_path(path) {
        return url.into();
    }
    let encoded = path.replace(std::path::MAIN_SEPARATOR, "/").into_bytes().into_iter().map(
        |byte| match byte {
            b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        },
    );
    encoded.collect()
}
