//! Workflow commands that GitHub Actions shows as annotations.

use super::report::with_paragraph;
use crate::operations::check::FilesReport;
use crate::rules::Severity;
use crate::text::plain;

pub fn annotations(report: &FilesReport) -> String {
    let mut text = String::new();
    for file in &report.files {
        for finding in &file.findings {
            let level = match finding.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Info | Severity::Hint => "notice",
            };
            let (start, end) = (finding.start, finding.end);
            let mut place = format!("file={}", property(&file.path));
            if finding.paragraph.is_none() {
                place += &format!(",line={},endLine={}", start.line, end.line);
                // GitHub rejects columns on an annotation of several lines.
                if start.line == end.line {
                    place += &format!(",col={},endColumn={}", start.column, end.column);
                }
            }
            text += &format!(
                "::{level} {place},title={}::{}\n",
                property(&finding.rule.id),
                data(&with_paragraph(finding))
            );
        }
    }
    for error in &report.errors {
        text += &format!("::error file={}::{}\n", property(&error.path), data(&error.message));
    }
    text.extend(report.not_read.sentence().map(|it| format!("::notice::{}\n", data(&it))));
    text
}

fn data(text: &str) -> String {
    plain::printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
