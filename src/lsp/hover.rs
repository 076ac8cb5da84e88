//! Explains what is under the pointer: a finding, a judge's note, a key or the voice match.

use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::lenses;
use super::open_document::{OpenDocument, Snapshot};
use crate::analysis::keys::KEYS;
use crate::audit;
use crate::document::frontmatter::Entry;
use crate::rules::Finding;
use crate::text::{Span, plain};

const MOST_SHOWN: usize = 6;

pub fn at(document: &OpenDocument, snapshot: &Snapshot, position: Position) -> Option<Hover> {
    let offset = snapshot.offset(position);
    let analysis = &snapshot.analysis;
    let is_here = |it: &&Finding| it.span.contains(offset) || it.span == Span::at(offset);
    let findings = snapshot.findings().filter(is_here).map(|it| (it.span, explain(it, snapshot)));
    let evidence = document.audit().map(|outcome| outcome.evidence_at(&analysis.document, offset));
    let lens = Some(lenses::line(snapshot)).filter(|line| line.touches(Span::at(offset)));
    let voice = lens.and_then(|line| {
        analysis
            .voice_match()
            .map(|it| (line, format!("**{}**\n\n{}", it.summary(), list(&it.reasons))))
    });
    let parts: Vec<(Span, String)> = findings
        .chain(evidence.into_iter().flatten())
        .chain(audit_key(document, snapshot, offset))
        .chain(known_key(snapshot, offset))
        .chain(voice)
        .take(MOST_SHOWN)
        .collect();
    let span = parts.iter().map(|(span, _)| *span).min_by_key(|span| span.len())?;
    let value =
        parts.iter().map(|(_, text)| text.trim_end()).collect::<Vec<_>>().join("\n\n---\n\n");
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(snapshot.range(span)) })
}

pub fn list(lines: &[String]) -> String {
    lines.iter().map(|line| format!("- {}\n", plain::markdown(line))).collect()
}

fn explain(finding: &Finding, snapshot: &Snapshot) -> String {
    let rule = &finding.rule;
    let gate = rule.gate().map(|gate| format!("Gate {}: ", gate.number())).unwrap_or_default();
    let heading = format!("**{gate}{}** (`{}`)", plain::markdown(&rule.title), rule.id);
    // A note is about this passage; for the rest, editors show the message themselves.
    if snapshot.is_note(finding) {
        let message = finding.message.strip_prefix(&gate).unwrap_or(&finding.message);
        return format!("{heading}\n\n{}", plain::markdown(message));
    }
    format!("{heading}\n\n{}", rule.explanation())
}

fn audit_key(
    document: &OpenDocument,
    snapshot: &Snapshot,
    offset: usize,
) -> Option<(Span, String)> {
    let analysis = &snapshot.analysis;
    let (gate, span) = audit::gate_at(&analysis.document, offset)?;
    Some(match document.audit().filter(|outcome| outcome.is_current(&analysis.document)) {
        Some(outcome) => (span, outcome.report(analysis).gate(gate).markdown(snapshot.text())),
        None => (span, audit::explain(&analysis.document, gate)),
    })
}

fn known_key(snapshot: &Snapshot, offset: usize) -> Option<(Span, String)> {
    let document = &snapshot.analysis.document;
    let is_here = |entry: &&Entry| entry.key_span.touches(Span::at(offset));
    let top = document
        .frontmatter
        .as_ref()?
        .entries
        .as_ref()
        .ok()?
        .iter()
        .rfind(|it| it.key_span.start <= offset)?;
    let (entry, parent) = match Some(top).filter(is_here) {
        Some(entry) => (entry, None),
        None => (
            top.node.items().iter().flat_map(|item| item.entries()).find(is_here)?,
            Some(top.key.as_str()),
        ),
    };
    let key = KEYS
        .iter()
        .find(|key| key.name == entry.key && key.parent == parent && key.kind == document.kind)?;
    Some((entry.key_span, format!("**`{}`**\n\n{}", key.name, key.help)))
}
