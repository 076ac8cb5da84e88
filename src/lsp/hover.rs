//! Explains what is under the pointer: a finding, a judge's note, a key or the voice match.

use tower_lsp_server::ls_types::{Hover, HoverContents, Position};

use super::abilities::{Abilities, markup};
use super::open_document::{OpenDocument, Snapshot};
use super::pages::list;
use super::{lenses, scaffolding};
use crate::analysis::keys::KEYS;
use crate::audit;
use crate::document::frontmatter::Entry;
use crate::language::LanguageVotes;
use crate::rules::Finding;
use crate::text::{Span, plain};

const MOST_SHOWN: usize = 6;

pub fn at(
    abilities: Abilities,
    document: &OpenDocument,
    snapshot: &Snapshot,
    position: Position,
) -> Option<Hover> {
    let offset = snapshot.offset(position);
    let analysis = &snapshot.analysis;
    let is_here = |it: &&Finding| it.span.contains(offset) || it.span == Span::at(offset);
    let findings = snapshot.findings().filter(is_here);
    let findings = findings.filter_map(|it| Some((it.span, explain(it, snapshot, abilities)?)));
    let evidence = document.audit().map(|outcome| outcome.evidence_at(&analysis.document, offset));
    let lens = Some(lenses::line(snapshot)).filter(|line| line.touches(Span::at(offset)));
    let voice = lens.and_then(|line| {
        snapshot
            .voice_match()
            .ok()
            .map(|it| (line, format!("**{}**\n\n{}", it.summary(), list(&it.reasons))))
    });
    let parts: Vec<(Span, String)> = findings
        .chain(evidence.into_iter().flatten())
        .chain(super::quotes::hover(analysis, offset))
        .chain(audit_key(document, snapshot, offset))
        .chain(known_key(snapshot, offset))
        .chain(scaffolding::explain(snapshot, offset))
        .chain(voice)
        .take(MOST_SHOWN)
        .collect();
    let span = parts.iter().map(|(span, _)| *span).min_by_key(|span| span.len())?;
    let value =
        parts.iter().map(|(_, text)| text.trim_end()).collect::<Vec<_>>().join("\n\n---\n\n");
    let contents = HoverContents::Markup(markup(value, abilities.hovers_in_markdown));
    Some(Hover { contents, range: Some(snapshot.range(span)) })
}

/// Leaves out the finding's message and id where the editor shows them right above.
fn explain(finding: &Finding, snapshot: &Snapshot, abilities: Abilities) -> Option<String> {
    let (rule, is_note) = (&finding.rule, snapshot.is_note(finding));
    let mut heading = format!("**{}**", plain::markdown(&rule.title));
    if let Some(gate) = rule.gate().filter(|_| !is_note) {
        heading += &format!(" · {gate}");
    }
    let examples = if is_note { String::new() } else { examples(finding, snapshot) };
    if abilities.own.diagnostics_in_hover {
        return (!is_note).then(|| format!("{heading}\n\n{examples}"));
    }
    let message = plain::markdown(&finding.message);
    Some(format!("{heading} · `{}`\n\n{message}\n\n{examples}", rule.id))
}

/// One wording that the rule flags and one that it allows, in the language of the passage.
fn examples(finding: &Finding, snapshot: &Snapshot) -> String {
    let document = &snapshot.analysis.document;
    let votes = document.blocks_at(finding.span).first().and_then(|block| block.votes.winner());
    let language = votes.unwrap_or(document.language);
    let fits = |example: &&String| {
        !example.contains('\n')
            && LanguageVotes::of(example).winner().unwrap_or_default() == language
    };
    // Of a rule with many words, only an example with this word teaches anything.
    let words = document.text[finding.span].to_lowercase();
    let has_words = |example: &&String| example.to_lowercase().contains(&words);
    let is_one_word = words.chars().all(|it| it.is_alphabetic() || it == '-');
    let mut text = String::new();
    for (verdict, all) in [("Flagged", &finding.rule.flagged), ("Fine", &finding.rule.allowed)] {
        if let Some(example) = all.iter().filter(fits).find(|it| !is_one_word || has_words(it)) {
            text += &format!("- {verdict}: {}\n", plain::markdown(example));
        }
    }
    text
}

fn audit_key(
    document: &OpenDocument,
    snapshot: &Snapshot,
    offset: usize,
) -> Option<(Span, String)> {
    let analysis = &snapshot.analysis;
    let (gate, span) = audit::gate_at(&analysis.document, offset)?;
    Some(match document.audit().filter(|outcome| outcome.is_current(analysis)) {
        Some(outcome) => (span, outcome.report(analysis).markdown_of(gate, snapshot.text())),
        None => (span, analysis.explain_audit(gate)),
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
