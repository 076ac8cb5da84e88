//! Explains what is under the pointer: a finding, a judge's note, a quote, a key or dimmed text.

use std::path::Path;

use super::Marked;
use crate::analysis::Analysis;
use crate::analysis::keys::KEYS;
use crate::audit;
use crate::document::frontmatter::Entry;
use crate::document::{Basis, Document, Scaffolding};
use crate::language::LanguageVotes;
use crate::operations::audit::Outcome;
use crate::rules::Finding;
use crate::sources::Found;
use crate::text::{Span, plain};

pub struct HoverStyle {
    /// The editor shows each finding's message and id by itself, right above.
    pub shows_messages: bool,
    /// The address at which the editor opens a source.
    pub file_link: fn(&Path) -> Option<String>,
}

impl Marked<'_> {
    /// All that can be said of the text at `offset`, in markdown, each with the words that it is about.
    pub fn explain(
        self,
        run: Option<&Outcome>,
        offset: usize,
        style: &HoverStyle,
    ) -> Vec<(Span, String)> {
        let (analysis, document) = (self.analysis, &self.analysis.document);
        let is_here = |it: &&Finding| it.span.contains(offset) || it.span == Span::at(offset);
        let findings = self.findings().filter(is_here);
        findings
            .filter_map(|it| Some((it.span, self.finding(it, style)?)))
            .chain(run.into_iter().flat_map(|it| it.evidence_at(document, offset)))
            .chain(quote(analysis, offset, style))
            .chain(audit_key(analysis, run, offset))
            .chain(known_key(document, offset))
            .chain(scaffolding(document, offset))
            .collect()
    }

    fn finding(self, finding: &Finding, style: &HoverStyle) -> Option<String> {
        let (rule, is_note) = (&finding.rule, self.is_note(finding));
        let mut heading = format!("**{}**", plain::markdown(&rule.title));
        if let Some(gate) = rule.gate().filter(|_| !is_note) {
            heading += &format!(" · {gate}");
        }
        let examples =
            if is_note { String::new() } else { examples(finding, &self.analysis.document) };
        if style.shows_messages {
            return (!is_note).then(|| format!("{heading}\n\n{examples}"));
        }
        let message = plain::markdown(&finding.message);
        Some(format!("{heading} · `{}`\n\n{message}\n\n{examples}", rule.id))
    }
}

/// One wording that the rule flags and one that it allows, in the language of the passage.
fn examples(finding: &Finding, document: &Document) -> String {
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

/// Who said it, when, and the words around it.
fn quote(analysis: &Analysis, offset: usize, style: &HoverStyle) -> Option<(Span, String)> {
    let (span, found) = analysis.source_at(offset)?;
    let [before, words, after] = [&found.before, &found.words, &found.after].map(|it| {
        let (start, end) = (it.len() - it.trim_start().len(), it.trim_end().len());
        let space = |is_there: bool| if is_there { " " } else { "" };
        format!("{}{}{}", space(start > 0), plain::markdown(it), space(end < it.len()))
    });
    let (citation, links) = (plain::markdown(&found.citation()), links(found, style));
    Some((span, format!("**{citation}**\n\n> {before}**{words}**{after}\n\n{links}")))
}

fn links(found: &Found, style: &HoverStyle) -> String {
    let line = found.line.map(|it| format!("#L{it}")).unwrap_or_default();
    let file = (style.file_link)(&found.path).map(|it| ("Open the source", it + &line));
    // A source is someone else's text, and another scheme could run an editor's command.
    let address = found.link.as_deref().and_then(|it| url::Url::parse(it).ok());
    let address =
        address.filter(|it| matches!(it.scheme(), "https" | "http" | "zotero") && it.has_host());
    let service = address.as_ref().and_then(|it| Some((it.host_str()?, it.to_string())));
    let link = |(title, target): (&str, String)| {
        format!(
            "[{}]({})",
            plain::markdown(title),
            target.replace('(', "%28").replace(')', "%29").replace('\\', "%5C")
        )
    };
    file.into_iter().chain(service).map(link).collect::<Vec<_>>().join(" · ")
}

fn audit_key(analysis: &Analysis, run: Option<&Outcome>, offset: usize) -> Option<(Span, String)> {
    let (gate, span) = audit::gate_at(&analysis.document, offset)?;
    Some(match run.filter(|outcome| outcome.is_current(analysis)) {
        Some(outcome) => {
            (span, outcome.report(analysis).markdown_of(gate, &analysis.document.text))
        }
        None => (span, analysis.explain_audit(gate)),
    })
}

fn known_key(document: &Document, offset: usize) -> Option<(Span, String)> {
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

fn scaffolding(document: &Document, offset: usize) -> Option<(Span, String)> {
    let Scaffolding { span, reason, basis } = document.scaffolding_at(offset)?;
    let basis = match basis {
        Basis::Marked => "It is marked as scaffolding.",
        Basis::Inferred | Basis::Doubtful => "That it is scaffolding is only inferred.",
    };
    let reason = plain::markdown(reason.explanation());
    let advice = "If it is said aloud, choose the quick fix “This is spoken”.";
    Some((span, format!("**Not checked.** {reason} {basis} {advice}")))
}
