//! The report of `check` in words.

use std::collections::{BTreeSet, HashSet};

use crate::document::Kind;
use crate::operations::check::{FileError, FileReport, FilesReport, FindingReport};
use crate::rules::Severity;
use crate::text::{count, plain};
use crate::voice::NoMatch;

/// Files that share a broken config share its message, which is printed once.
pub fn print_errors(errors: &[FileError]) {
    let mut printed = HashSet::new();
    for error in errors.iter().filter(|error| printed.insert(&error.message)) {
        super::print_error(&error.message);
    }
}

impl<File> FilesReport<File> {
    /// For a command that works through its files slowly: prints the cause at once.
    pub fn add_error(&mut self, path: String, error: &anyhow::Error) {
        let error = FileError::new(path, error);
        if self.errors.iter().all(|earlier| earlier.message != error.message) {
            super::print_error(&error.message);
        }
        self.errors.push(error);
    }
}

/// "Found 2 errors, 1 warning in 3 files (1 read as a script, 2 as prose)."
pub fn summary(report: &FilesReport) -> String {
    let unread = match report.errors.len() {
        0 => String::new(),
        number => format!(" Not checked: {}.", count(number, "file")),
    };
    let passed_over = report
        .not_read
        .sentence()
        .map_or(String::new(), |it| format!("{it} In a folder, only markdown and .docx are.\n"));
    if report.files.is_empty() {
        let said = if unread.is_empty() { "There is no draft to check." } else { &unread };
        return format!("{passed_over}{}\n", said.trim_start());
    }
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "note"),
        (Severity::Hint, "hint"),
    ];
    let mut found = Vec::new();
    for (severity, noun) in nouns {
        match report.findings().filter(|it| it.severity == severity).count() {
            0 => {}
            number => found.push(count(number, noun)),
        }
    }
    let found = if found.is_empty() {
        "Nothing found".to_owned()
    } else {
        format!("Found {}", found.join(", "))
    };
    let files = count(report.files.len(), "file");
    format!("{passed_over}{found} in {files} ({}).{unread}\n", readings(&report.files))
}

/// A finding's message, for a format whose own places are lines.
pub fn with_paragraph(finding: &FindingReport) -> String {
    match &finding.paragraph {
        Some(paragraph) => format!("In {paragraph}: {}", finding.message),
        None => finding.message.to_string(),
    }
}

/// Only scripts get the gates, so a script that was read as prose has to show.
fn readings(files: &[FileReport]) -> String {
    let number = |kind| files.iter().filter(|file| file.kind == kind).count();
    let scripts = match number(Kind::Script) {
        1 => "1 read as a script".to_owned(),
        number => format!("{number} read as scripts"),
    };
    let personas = match number(Kind::Persona) {
        0 => String::new(),
        1 => ", 1 as a persona".to_owned(),
        number => format!(", {number} as personas"),
    };
    format!("{scripts}, {} as prose{personas}", number(Kind::Prose))
}

/// The voice match with a line for each reason, or why this file has none.
pub fn voice_match(file: &FileReport) -> String {
    let path = plain::printable_line(&file.path);
    match (&file.voice_match, file.why_no_match) {
        (Some(found), _) => {
            let reasons: String = found.reasons.iter().map(|it| format!("  - {it}\n")).collect();
            format!("{path}: {}\n{reasons}\n", found.summary())
        }
        (None, None | Some(NoMatch::NoFingerprint | NoMatch::NotADraft)) => String::new(),
        (None, Some(why)) => format!("{path}: {why}.\n\n"),
    }
}

/// The profiles in force, or that there is none, said once and not of each file.
pub fn profiles(report: &FilesReport) -> String {
    let folders: BTreeSet<&str> =
        report.files.iter().filter_map(|it| it.profile.as_deref()).collect();
    let named = |folder| format!("Voice profile: {}\n", plain::printable_line(folder));
    folders.into_iter().map(named).collect::<String>() + &missing_profile(report)
}

fn missing_profile(report: &FilesReport) -> String {
    let why = NoMatch::NoFingerprint;
    if report.files.iter().any(|file| file.why_no_match == Some(why)) {
        format!("{why} (see `voicegate profile build`).\n")
    } else {
        String::new()
    }
}
