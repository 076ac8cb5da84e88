//! A script's text for the page, with its findings marked. Only what the audience gets is in it, as
//! the page is for sending: notes, comments and directions stay with the writer.

use std::fmt::Write;

use super::page::escaped;
use crate::analysis::Analysis;
use crate::document::{Block, Channel};
use crate::rules::{Finding, Severity};
use crate::text::Span;

/// A script with more findings than this has the rest counted.
const MOST_MARKED: usize = 200;

pub fn text(analysis: &Analysis) -> String {
    let document = &analysis.document;
    let all: Vec<&Finding> =
        analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).collect();
    let findings = &all[..all.len().min(MOST_MARKED)];
    let language = serde_json::to_string(&document.language).unwrap_or_default();
    let mut html = format!("<div class=\"text\" lang={language}>");
    let mut beats = document.beats.iter().peekable();
    for block in &document.blocks {
        let passages: Vec<_> = block.passages().collect();
        for run in passages.chunk_by(|a, b| {
            a.channel == b.channel && !block.cues.has_label_between(a.span, b.span)
        }) {
            while let Some(beat) =
                beats.next_if(|it| it.label.start <= block.source(run[0].span).start)
            {
                let _ = write!(html, "<h4>{}</h4>", escaped(&beat.title));
            }
            html += match run[0].channel {
                Channel::Spoken => "<p>",
                Channel::OnScreen => "<p class=\"aside\"><b>On screen</b> ",
                Channel::Caption => "<p class=\"aside\"><b>Caption</b> ",
            };
            for part in run.iter().flat_map(|it| block.public_parts(it.span)) {
                html += &marked(block, part, findings);
                html += " ";
            }
            html += "</p>";
        }
    }
    html += "</div>";
    if !findings.is_empty() {
        html += "<ol class=\"findings\">";
        for finding in findings {
            let (found, _) = finding.message_parts();
            let _ =
                write!(html, "<li class=\"{}\">{}</li>", finding.severity.name(), escaped(found));
        }
        html += "</ol>";
    }
    if all.len() > findings.len() {
        let _ = write!(html, "<p class=\"quiet\">And {} more.</p>", all.len() - findings.len());
    }
    html
}

/// Each mark carries its number in the list below the text.
fn marked(block: &Block, part: Span, findings: &[&Finding]) -> String {
    let (mut html, mut at, source) = (String::new(), part.start, block.source(part));
    for (number, finding) in (1..).zip(findings).filter(|(_, it)| it.span.overlaps(source)) {
        let local = block.local(finding.span);
        let start = local.start.clamp(at, part.end);
        let end = local.end.clamp(start, part.end);
        let (before, words) = (escaped(&block.text[at..start]), escaped(&block.text[start..end]));
        let (class, title) = (finding.severity.name(), escaped(&finding.message));
        let _ = write!(
            html,
            "{before}<mark class=\"{class}\" title=\"{title}\">{words}</mark><sup>{number}</sup>"
        );
        at = end;
    }
    html + &escaped(&block.text[at..part.end])
}
