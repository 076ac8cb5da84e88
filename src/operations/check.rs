//! Every check that needs no model. The JSON fields are a promise: add to them, never change them.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::not_read::NotRead;
use super::paragraphs::{Paragraph, Paragraphs};
use crate::analysis::{Analysis, Timing};
use crate::document::Kind;
use crate::fixes::{FINDINGS_PER_THREAD, fixes};
use crate::rules::{Finding, Fix, Rule, Severity};
use crate::text::{Edit, LineColumn, LineIndex};
use crate::voice::{self, NoMatch, VoiceMatch};

/// What a command made of each file, and the files that it could not handle.
#[derive(Serialize, JsonSchema)]
pub struct FilesReport<File = FileReport> {
    pub version: u32,
    pub files: Vec<File>,
    pub errors: Vec<FileError>,
    /// How many files of the folders were passed over for their format.
    #[schemars(with = "usize")]
    pub not_read: NotRead,
}

#[derive(Serialize, JsonSchema)]
pub struct FileError {
    pub path: String,
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct FileReport {
    pub path: String,
    pub kind: Kind,
    pub words: usize,
    /// Speaking times, which only a script has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// The folder of the voice profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub voice_match: Option<VoiceMatch>,
    #[serde(skip)]
    pub why_no_match: Option<NoMatch>,
    pub findings: Vec<FindingReport>,
}

/// Lines and columns start at 1 and count characters. `end` is exclusive.
#[derive(Serialize, JsonSchema)]
pub struct FindingReport {
    #[serde(serialize_with = "rule_id")]
    #[schemars(with = "String")]
    pub rule: Arc<Rule>,
    pub severity: Severity,
    pub message: Arc<str>,
    pub text: String,
    pub start: LineColumn,
    pub end: LineColumn,
    /// Only in a Word file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paragraph: Option<Paragraph>,
    /// The best comes first.
    pub fixes: Vec<FixReport>,
}

#[derive(Serialize, JsonSchema)]
pub struct FixReport {
    pub title: String,
    /// It cannot change meaning or grammar, so it may be applied unread.
    safe: bool,
    pub edits: Vec<EditReport>,
}

#[derive(Serialize, JsonSchema)]
pub struct EditReport {
    pub start: LineColumn,
    pub end: LineColumn,
    pub text: String,
}

impl<File> Default for FilesReport<File> {
    fn default() -> Self {
        FilesReport {
            version: 1,
            files: Vec::new(),
            errors: Vec::new(),
            not_read: NotRead::default(),
        }
    }
}

impl FilesReport {
    pub fn findings(&self) -> impl Iterator<Item = &FindingReport> {
        self.files.iter().flat_map(|file| &file.findings)
    }
}

impl FileError {
    pub fn new(path: String, error: &anyhow::Error) -> FileError {
        FileError { path, message: format!("{error:#}") }
    }
}

impl FileReport {
    pub fn new(path: String, analysis: &Analysis, with_fixes: bool) -> FileReport {
        let document = &analysis.document;
        let (index, paragraphs) = (LineIndex::new(&document.text), Paragraphs::of(analysis));
        let finding = |finding: &Finding| {
            let offered = if with_fixes { fixes(analysis, finding) } else { Vec::new() };
            let fixes = offered.into_iter().map(|fix| FixReport::new(fix, &index)).collect();
            FindingReport {
                fixes,
                ..FindingReport::new(finding, &document.text, &index, &paragraphs)
            }
        };
        let findings =
            analysis.findings.par_iter().with_min_len(FINDINGS_PER_THREAD).map(finding).collect();
        let compared = voice::compare(analysis.setup.profile.as_ref(), document);
        FileReport {
            path,
            kind: document.kind,
            words: document.words(),
            timing: (document.kind == Kind::Script).then(|| analysis.timing()),
            profile: analysis.setup.profile_name(),
            why_no_match: compared.as_ref().err().copied(),
            voice_match: compared.ok(),
            findings,
        }
    }
}

impl FindingReport {
    /// Without fixes.
    pub fn new(
        finding: &Finding,
        text: &str,
        index: &LineIndex,
        paragraphs: &Paragraphs,
    ) -> FindingReport {
        FindingReport {
            rule: finding.rule.clone(),
            severity: finding.severity,
            message: finding.message.clone(),
            text: text[finding.span].to_owned(),
            start: index.locate(finding.span.start),
            end: index.locate(finding.span.end),
            paragraph: paragraphs.at(finding.span.start),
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
