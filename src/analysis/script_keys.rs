//! Gate 5, and the slips in a script's frontmatter that would switch a gate off unseen.

use crate::document::frontmatter::{Entry, Frontmatter, Node, Value};
use crate::document::sources::{self, EXCERPT_KEY, MAX_SOURCES};
use crate::document::{Document, EDUCATIONAL_FORMATS, Kind};
use crate::rules::{Finding, Remedy, RuleId, Severity};
use crate::settings::Settings;
use crate::text::{Span, SpanSet, excerpt, lines};

/// The pillar under which a script has to name its tools.
pub const PROCESS_PILLAR: usize = 7;

pub fn check(document: &Document, settings: &Settings, findings: &mut Vec<Finding>) {
    if let Some(problem) = document.frontmatter_problem() {
        let found =
            format!("The frontmatter cannot be read: {}.", problem.cause.trim_end_matches('.'));
        let finding = Finding::new(RuleId::FRONTMATTER_UNREADABLE, problem.span, &found);
        match document.kind {
            Kind::Script | Kind::Persona => findings.push(finding),
            // TOML frontmatter is as it should be in a post for a site generator.
            Kind::Prose if &document.text[problem.span] == "+++" => {}
            Kind::Prose => {
                let finding =
                    Finding::with_message(RuleId::FRONTMATTER_UNREADABLE, problem.span, &found);
                findings.push(Finding { severity: Severity::Warning, ..finding });
            }
        }
        return;
    }
    let entry = |key: &str| document.frontmatter.as_ref().and_then(|it| it.entry(key));
    findings.extend(entry("format").and_then(misspelled_format));
    if document.kind != Kind::Script {
        return;
    }
    let pillars = settings.brand.pillars.len();
    let is_invalid =
        |entry: &&Entry| !pillar(&entry.node).is_some_and(|it| (1..=pillars).contains(&it));
    let describe = |entry: &Entry| match entry.node.text() {
        Some(value) => {
            format!("“{}” is not one of the pillars 1 to {pillars}.", excerpt(value, 40))
        }
        None => format!("`{}` needs one number from 1 to {pillars}.", entry.key),
    };
    let primary = match entry("pillar_primary") {
        None => {
            let found = "This script has no `pillar_primary`.";
            let finding = Finding::new(RuleId::GATE5_MISSING_PILLAR, document.anchor(), found);
            // Nothing says that this writer has pillars at all.
            let is_optional = !document.is_declared && !settings.names_pillars();
            Some(if is_optional {
                Finding { severity: Severity::Hint, ..finding }
            } else {
                finding
            })
        }
        Some(entry) => is_invalid(&entry).then(|| {
            Finding::new(RuleId::GATE5_INVALID_PILLAR, value_span(entry), &describe(entry))
        }),
    };
    let is_set = |entry: &&Entry| entry.node.value != Value::Null && entry.node.text() != Some("");
    let secondary = entry("pillar_secondary").filter(is_set).filter(is_invalid).map(|entry| {
        Finding::new(
            RuleId::FRONTMATTER_INVALID_SECONDARY_PILLAR,
            value_span(entry),
            &describe(entry),
        )
    });
    findings.extend(primary.map(|it| it.fixed_by(Remedy::ChoosePillar("pillar_primary"))));
    findings.extend(secondary.map(|it| it.fixed_by(Remedy::ChoosePillar("pillar_secondary"))));
    findings.extend(document.frontmatter.iter().flat_map(|it| unread_sources(&document.text, it)));
}

/// Whether either pillar is the one under which Gate 6 runs.
pub fn has_process_pillar(document: &Document) -> bool {
    ["pillar_primary", "pillar_secondary"]
        .iter()
        .any(|key| document.value(key).and_then(pillar) == Some(PROCESS_PILLAR))
}

/// Whether the format is one under which Gate 8 runs.
pub fn is_educational(document: &Document) -> bool {
    document
        .value("format")
        .and_then(Node::text)
        .is_some_and(|it| EDUCATIONAL_FORMATS.contains(&it))
}

pub fn pillar(node: &Node) -> Option<usize> {
    node.text()?.trim().parse().ok()
}

/// A key's plain value, or else the key.
pub fn value_span(entry: &Entry) -> Span {
    if entry.node.text().is_some() && !entry.node.span.is_empty() {
        entry.node.span
    } else {
        entry.key_span
    }
}

fn misspelled_format(entry: &Entry) -> Option<Finding> {
    let format =
        entry.node.text().filter(|it| it.len() < 60 && !EDUCATIONAL_FORMATS.contains(it))?;
    let lower = format.to_lowercase();
    let is_near = |known: &&str| strsim::levenshtein(&lower, known) <= 4;
    (lower.starts_with("educational") || EDUCATIONAL_FORMATS.iter().any(is_near)).then(|| {
        let found = format!("“{format}” is close to an educational format, but is not one.");
        Finding::new(RuleId::FRONTMATTER_MISSPELLED_FORMAT, entry.node.span, &found)
            .fixed_by(Remedy::ChooseFormat)
    })
}

/// Each excerpt that Gate 2 could not read, and so must not pass.
fn unread_sources(text: &str, frontmatter: &Frontmatter) -> Vec<Finding> {
    let listed = sources::listed(frontmatter);
    let read: SpanSet = listed.iter().map(|(entry, _)| entry.key_span).collect();
    let (yaml, mut found) = (frontmatter.fences.yaml, Vec::new());
    for line in lines(&text[yaml]).map(|line| line.shifted(yaml.start)) {
        let content = text[line].split('#').next().unwrap_or("");
        let key = content
            .find(EXCERPT_KEY)
            .map(|at| Span::new(at, at + EXCERPT_KEY.len()).shifted(line.start));
        let is_key = |key: &Span| {
            text[key.end..].starts_with([':', '=', ' '])
                && text[line.start..key.start]
                    .trim_matches([' ', '\t', '-', '\u{a0}', '•'])
                    .is_empty()
        };
        if let Some(key) = key.filter(|key| is_key(key) && !read.overlaps(*key)) {
            found.push(Finding::new(
                RuleId::GATE2_UNREAD_EXCERPT,
                key,
                "This excerpt is part of another key's text.",
            ));
        }
    }
    let entries = frontmatter
        .entries
        .iter()
        .flatten()
        .filter(|it| it.key.to_lowercase().starts_with("source"));
    let nodes = entries.flat_map(|it| {
        it.node.items().iter().chain(it.node.entries().iter().map(|it| &it.node)).chain([&it.node])
    });
    let is_near = |entry: &&Entry| {
        let key = entry.key.to_lowercase();
        ["excerpt", "quote", "text"].contains(&key.as_str())
            || key.len() < 20 && strsim::levenshtein(&key, EXCERPT_KEY) <= 2
    };
    let unread = nodes.filter(|node| !node.entries().iter().any(|it| read.overlaps(it.key_span)));
    found.extend(unread.flat_map(Node::entries).filter(is_near).map(|entry| {
        let found = format!("“{}” is close to `{EXCERPT_KEY}`.", excerpt(&entry.key, 40));
        Finding::new(RuleId::FRONTMATTER_MISSPELLED_KEY, entry.key_span, &found)
    }));
    if let Some((entry, _)) = listed.get(MAX_SOURCES) {
        let count = format!("There are {} sources, and the limit is {MAX_SOURCES}.", listed.len());
        found.push(Finding::new(RuleId::GATE2_TOO_MANY_SOURCES, entry.key_span, &count));
    }
    found
}
