//! One line for each finding, in the form that editors and `grep` understand.

use super::{severity_style, styled};
use crate::analysis::Analysis;
use crate::operations::check::FileReport;
use crate::text::plain;

pub fn render(file: &FileReport, analysis: &Analysis) -> String {
    let path = plain::printable_line(&file.path);
    let mut text = String::new();
    for (report, finding) in file.findings.iter().zip(&analysis.findings) {
        let paragraph = report.paragraph.as_ref().map_or(String::new(), |it| format!(" ({it})"));
        text += &format!(
            "{path}:{}:{}: {}: {}{paragraph} [{}]\n",
            report.start.line,
            report.start.column,
            styled(severity_style(finding.severity), finding.severity.name()),
            plain::line(finding.message_parts().0),
            finding.rule.id,
        );
    }
    text
}
