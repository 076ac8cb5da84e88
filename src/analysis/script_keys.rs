//! Gate 5, and the slips in a script's frontmatter that would switch a gate off unseen.

use crate::document::frontmatter::{Entry, Frontmatter, Node, Value};
use crate::document::sources::{self, MAX_SOURCES};
use crate::document::{Document, EDUCATIONAL_FORMATS, Kind};
use crate::rules::{Finding, Remedy, RuleId, Severity};
use crate::settings::Settings;
use crate::text::{Span, excerpt};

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
        None => Some(Finding::new(
            RuleId::GATE5_MISSING_PILLAR,
            document.anchor(),
            "This script has no `pillar_primary`.",
        )),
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
    findings.extend(document.frontmatter.iter().flat_map(|it| unread_sources(it)));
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

fn pillar(node: &Node) -> Option<usize> {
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

fn unread_sources(frontmatter: &Frontmatter) -> Vec<Finding> {
    let listed = sources::listed(frontmatter);
    let entries =
        listed.iter().filter(|node| node.entry("text_excerpt").is_none()).flat_map(Node::entries);
    let is_near = |entry: &&Entry| {
        entry.key.len() < 20 && strsim::levenshtein(&entry.key.to_lowercase(), "text_excerpt") <= 2
    };
    let misspelled = entries.filter(is_near).map(|entry| {
        Finding::new(
            RuleId::FRONTMATTER_MISSPELLED_KEY,
            entry.key_span,
            &format!("“{}” is close to `text_excerpt`.", entry.key),
        )
    });
    let too_many =
        frontmatter.entry("sources").filter(|_| listed.len() > MAX_SOURCES).map(|entry| {
            let found =
                format!("There are {} sources, and the limit is {MAX_SOURCES}.", listed.len());
            Finding::new(RuleId::GATE2_TOO_MANY_SOURCES, entry.key_span, &found)
        });
    misspelled.chain(too_many).collect()
}
