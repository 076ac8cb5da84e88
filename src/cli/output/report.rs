//! The report of `check`. Its JSON fields are a promise: add to them, never change them.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::analysis::Analysis;
use crate::document::Kind;
use crate::fixes::{FINDINGS_PER_THREAD, fixes};
use crate::rules::{Finding, Fix, Rule, Severity};
use crate::text::{Edit, LineColumn, LineIndex, count};
use crate::voice::VoiceMatch;

/// What a command made of each file, and the files that it could not handle.
#[derive(Serialize)]
pub struct FilesReport<File = FileReport> {
    version: u32,
    pub files: Vec<File>,
    pub errors: Vec<FileError>,
}

#[derive(Serialize)]
pub struct FileError {
    pub path: String,
    pub message: String,
}

#[derive(Serialize)]
pub struct FileReport {
    pub path: String,
    kind: Kind,
    words: usize,
    pub voice_match: Option<VoiceMatch>,
    pub findings: Vec<FindingReport>,
}

#[derive(Serialize)]
pub struct FindingReport {
    #[serde(serialize_with = "rule_id")]
    pub rule: Arc<Rule>,
    pub severity: Severity,
    pub message: Arc<str>,
    pub text: String,
    pub start: LineColumn,
    pub end: LineColumn,
    pub fixes: Vec<FixReport>,
}

#[derive(Serialize)]
pub struct FixReport {
    pub title: String,
    safe: bool,
    pub edits: Vec<EditReport>,
}

#[derive(Serialize)]
pub struct EditReport {
    pub start: LineColumn,
    pub end: LineColumn,
    pub text: String,
}

impl<File> Default for FilesReport<File> {
    fn default() -> Self {
        FilesReport { version: 1, files: Vec::new(), errors: Vec::new() }
    }
}

impl<File> FilesReport<File> {
    /// Records why a file could not be handled, and prints the cause unless that was done already.
    pub fn add_error(&mut self, path: String, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if self.errors.iter().all(|earlier| earlier.message != message) {
            super::print_error(&message);
        }
        self.errors.push(FileError { path, message });
    }
}

impl FilesReport {
    pub fn findings(&self) -> impl Iterator<Item = &FindingReport> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    pub fn summary(&self) -> String {
        let kinds = [
            (Severity::Error, "error"),
            (Severity::Warning, "warning"),
            (Severity::Info, "note"),
            (Severity::Hint, "hint"),
        ];
        let counts = kinds.map(|(severity, noun)| {
            (self.findings().filter(|it| it.severity == severity).count(), noun)
        });
        let found: Vec<String> =
            counts.iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1)).collect();
        let files = count(self.files.len(), "file");
        let unread = match self.errors.len() {
            0 => String::new(),
            number => format!(" Not checked: {}.", count(number, "file")),
        };
        match () {
            () if self.files.is_empty() && unread.is_empty() => {
                "There is no markdown file to check.\n".to_owned()
            }
            () if self.files.is_empty() => format!("{}\n", unread.trim_start()),
            () if found.is_empty() => format!("Nothing found in {files}.{unread}\n"),
            () => format!("Found {} in {files}.{unread}\n", found.join(", ")),
        }
    }
}

impl FileReport {
    pub fn new(path: String, analysis: &Analysis, with_fixes: bool) -> FileReport {
        let document = &analysis.document;
        let index = LineIndex::new(&document.text);
        let finding = |finding: &Finding| {
            let offered = if with_fixes { fixes(analysis, finding) } else { Vec::new() };
            let fixes = offered.into_iter().map(|fix| FixReport::new(fix, &index)).collect();
            FindingReport { fixes, ..FindingReport::new(finding, &document.text, &index) }
        };
        let findings =
            analysis.findings.par_iter().with_min_len(FINDINGS_PER_THREAD).map(finding).collect();
        FileReport {
            path,
            kind: document.kind,
            words: document.words(),
            voice_match: analysis.voice_match(),
            findings,
        }
    }

    /// The voice match with a line for each reason, or nothing.
    pub fn voice_match_text(&self) -> String {
        let Some(found) = &self.voice_match else { return String::new() };
        let reasons: String =
            found.reasons.iter().map(|reason| format!("  - {reason}\n")).collect();
        format!("{}: {}\n{reasons}\n", self.path, found.summary())
    }
}

impl FindingReport {
    /// Without fixes.
    pub fn new(finding: &Finding, text: &str, index: &LineIndex) -> FindingReport {
        FindingReport {
            rule: finding.rule.clone(),
            severity: finding.severity,
            message: finding.message.clone(),
            text: text[finding.span].to_owned(),
            start: index.locate(finding.span.start),
            end: index.locate(finding.span.end),
            fixes: Vec::new(),
        }
    }
}

impl FixReport {
    fn new(fix: Fix, index: &LineIndex) -> FixReport {
        let edit = |Edit { span, text }| EditReport {
            start: index.locate(span.start),
            end: index.locate(span.end),
            text,
        };
        FixReport {
            title: fix.title,
            safe: fix.is_safe,
            edits: fix.edits.into_iter().map(edit).collect(),
        }
    }
}

fn rule_id<S: Serializer>(rule: &Arc<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&rule.id)
}
