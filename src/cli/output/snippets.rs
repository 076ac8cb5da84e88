//! Findings as annotated lines of the source.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::terminal::with_own_colors;
use crate::analysis::Analysis;
use crate::operations::paragraphs::Paragraphs;
use crate::rules::{Finding, Severity};
use crate::text::{LineIndex, Span, plain};

/// How much of a long line is shown on each side of a finding.
const MARGIN: usize = 40;
const LONGEST_SPAN: usize = 400;
/// The renderer takes its time over each character, so these stand in for what it need not lay
/// out. No printable text has them.
const PATH: &str = "\u{2028}";
const ADVICE: &str = "\u{2029}";

pub fn render(path: &str, draft: &Analysis, findings: &[Finding]) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let (text, paragraphs) = (draft.document.text.as_str(), Paragraphs::of(draft));
    let (index, path) = (LineIndex::new(text), &plain::printable_line(path));
    let is_plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() }.term_width(200);
    let render = |finding: &Finding| {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::NOTE,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let start = finding.span.start;
        let span =
            Span::new(start, text.floor_char_boundary(finding.span.end.min(start + LONGEST_SPAN)));
        let (lead, trail) = context(text, span, &index);
        let words = text[span].replace("\r\n", "\n").replace('\r', "\n");
        let [lead, words, trail] = [lead, words, trail].map(|it| plain::printable(&it));
        let source = format!("{lead}{words}{trail}");
        let (place, paragraph) = (index.locate(start), paragraphs.at(start));
        let number = paragraph.as_ref().map_or(place.line, |it| it.number);
        let marked = AnnotationKind::Primary.span(lead.len()..source.len() - trail.len());
        let snippet = Snippet::source(source).path(PATH).line_start(number).annotation(marked);
        let (found, rest) = finding.message_parts();
        let [found, rest, id] = [found, rest, &finding.rule.id].map(plain::printable);
        let group = level.primary_title(found).id(id).element(snippet);
        let advice = if rest.contains(['\n', '\t']) { &rest } else { ADVICE };
        let group =
            group.elements((!rest.is_empty()).then(|| Level::HELP.no_name().message(advice)));
        // The renderer counts the column from where the line was cut.
        let shown = format!("{PATH}:{number}:{}", lead.chars().count() + 1);
        let origin = match paragraph {
            Some(paragraph) => format!("{path}, {paragraph}"),
            None => format!("{path}:{number}:{}", place.column),
        };
        let rendered = with_own_colors(&renderer.render(&[group]));
        rendered.replacen(&shown, &origin, 1).replacen(ADVICE, &rest, 1) + "\n\n"
    };
    findings.iter().map(render).collect()
}

/// The words before and after `span` on its lines.
fn context(text: &str, span: Span, index: &LineIndex) -> (String, String) {
    let near = span.widened(MARGIN, text);
    let (first, last) = (index.line_span(span.start), index.line_span(span.end));
    let lead = &text[near.start.max(first.start).min(span.start)..span.start];
    let trail = &text[span.end..near.end.min(last.end).max(span.end)];
    let lead = match lead.split_once(' ') {
        _ if near.start <= first.start => lead.to_owned(),
        cut => format!("…{}", cut.map_or(lead, |(_, words)| words)),
    };
    let trail = match trail.rsplit_once(' ') {
        _ if near.end >= last.end => trail.to_owned(),
        cut => format!("{}…", cut.map_or(trail, |(words, _)| words)),
    };
    (lead, trail)
}
