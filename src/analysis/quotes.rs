//! Gate 2: every source excerpt stands in the body word for word.

use crate::text::diff::{self, DiffOp, DiffTag};
use unicode_normalization::UnicodeNormalization;

use crate::document::sources::{Source, SourceStatus};
use crate::document::{AttributedQuote, Document};
use crate::language::{normalized, tokens};
use crate::rules::{Finding, Remedy, RuleId};
use crate::text::{Span, SpanSet, excerpt};

pub fn check(document: &Document, findings: &mut Vec<Finding>) {
    for (index, source) in document.sources.iter().enumerate() {
        let name = &source.name;
        findings.extend(match &source.status {
            SourceStatus::Intact(_) => None,
            SourceStatus::Empty => Some(Finding::new(
                RuleId::GATE2_EMPTY_EXCERPT,
                source.span,
                &format!("Source {name} has no excerpt."),
            )),
            SourceStatus::Missing => {
                let found = format!("The excerpt of source {name} is not in the script.");
                Some(
                    Finding::new(RuleId::GATE2_MISSING_QUOTE, source.span, &found)
                        .fixed_by(Remedy::InsertQuote(index)),
                )
            }
            SourceStatus::Drifted { span, reads } => {
                let found = format!(
                    "This differs from source {name}: {}.",
                    difference(reads, &source.excerpt)
                );
                Some(
                    Finding::new(RuleId::GATE2_DRIFTED_QUOTE, *span, &found)
                        .fixed_by(Remedy::RestoreQuote(index)),
                )
            }
        });
    }
    if document.attributed_quotes.is_empty() || document.frontmatter_problem().is_some() {
        return;
    }
    let placed: SpanSet = document.sources.iter().flat_map(Source::places).copied().collect();
    let excerpts: String =
        document.sources.iter().flat_map(|it| it.excerpt.nfc().chain(['\n'])).collect();
    for quote in &document.attributed_quotes {
        if placed.overlaps(quote.span) {
            findings.extend(misattributed(document, quote));
            continue;
        }
        let words = || quote.words.trim_matches(['.', ',', '…', ' ']).nfc().collect::<String>();
        if quote.needs_source && (excerpts.is_empty() || !excerpts.contains(&words())) {
            let found = "This quotation is in no source.";
            findings.push(Finding::new(RuleId::GATE2_UNSOURCED_QUOTE, quote.span, found));
        }
    }
}

/// An excerpt that the script gives to someone other than its source's author.
fn misattributed(document: &Document, quote: &AttributedQuote) -> Option<Finding> {
    let (speaker, span) = quote.speaker.as_ref()?;
    let is_here = |source: &&Source| source.places().iter().any(|it| it.overlaps(quote.span));
    let authors: Option<Vec<&str>> =
        document.sources.iter().filter(is_here).map(|it| it.author.as_deref()).collect();
    let parts = |name: &str| -> Vec<String> {
        let all = tokens(name, Span::new(0, name.len())).into_iter().map(|it| it.text);
        let words = all.filter(|it| it.starts_with(char::is_alphanumeric) && it.len() > 1);
        words.map(|it| normalized(it).into_owned()).collect()
    };
    let (said, authors) = (parts(speaker), authors?);
    // A handle such as @ineskeller holds its owner's name, and so does a German genitive.
    let is_same = |author: &&str| {
        parts(author)
            .iter()
            .any(|part| said.iter().any(|it| it.contains(part) || part.contains(it)))
    };
    // The line may name the author too, as in "Paul Okafor quotes Keller".
    let near = &document.text[span.widened(200, &document.text)];
    let line = parts(near.lines().find(|it| it.contains(speaker)).unwrap_or(""));
    let is_named = authors
        .iter()
        .any(|author| is_same(author) || parts(author).iter().any(|it| line.contains(it)));
    // "Studies say" only looks like a name.
    let is_name = said.len() > 1 || !speaker.ends_with('s');
    let found = format!(
        "The source of this quote is {}, not {}.",
        excerpt(authors.first()?, 60),
        excerpt(speaker, 60)
    );
    let message = format!("{found} Name the right speaker here, or correct `author`.");
    (is_name && !is_named)
        .then(|| Finding::with_message(RuleId::GATE2_UNSOURCED_QUOTE, *span, &message))
}

/// Where two lists of words differ.
pub fn changes(written: &[&str], exact: &[&str]) -> Vec<DiffOp> {
    let mut ops = diff::steps(written, exact);
    ops.retain(|op| op.tag() != DiffTag::Equal);
    ops
}

fn difference(reads: &str, exact: &str) -> String {
    const SHOWN: usize = 3;
    let (written, exact): (Vec<&str>, Vec<&str>) =
        (reads.split(' ').collect(), exact.split(' ').collect());
    let changes = changes(&written, &exact);
    let describe = |op: &DiffOp| {
        let old = excerpt(&written[op.old_range()].join(" "), 60);
        let new = excerpt(&exact[op.new_range()].join(" "), 60);
        match op.tag() {
            DiffTag::Delete => format!("“{old}” was added"),
            DiffTag::Insert => format!("“{new}” is missing"),
            _ if old.replace('’', "'") == new.replace('’', "'") => {
                format!("“{old}” should be “{new}”, with the other kind of apostrophe")
            }
            _ => format!("“{old}” should be “{new}”"),
        }
    };
    let more = (changes.len() > SHOWN).then(|| format!("and {} more", changes.len() - SHOWN));
    changes.iter().take(SHOWN).map(describe).chain(more).collect::<Vec<_>>().join("; ")
}
