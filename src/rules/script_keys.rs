//! Gate 5, and the slips in a script's frontmatter that would switch a gate off unseen.

use super::{Finding, Fix, Severity};
use crate::analysis::Analysis;
use crate::config::Settings;
use crate::document::frontmatter::{Entry, Frontmatter, Node, Value};
use crate::document::sources::{self, MAX_SOURCES};
use crate::document::{Document, EDUCATIONAL_FORMATS, Kind};
use crate::text::{Edit, Span, apply_edits, excerpt, line_ending, line_span};

/// The pillar under which a script has to name its tools.
pub const PROCESS_PILLAR: usize = 7;

pub fn check(document: &Document, settings: &Settings, findings: &mut Vec<Finding>) {
    if let Some(problem) = document.frontmatter_problem() {
        let found =
            format!("The frontmatter cannot be read: {}.", problem.cause.trim_end_matches('.'));
        let finding = Finding::new("frontmatter/unreadable", problem.span, &found);
        match document.kind {
            Kind::Script | Kind::Persona => findings.push(finding),
            // TOML frontmatter is as it should be in a post for a site generator.
            Kind::Prose if &document.text[problem.span] == "+++" => {}
            Kind::Prose => {
                let finding = Finding::with_message("frontmatter/unreadable", problem.span, &found);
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
            "gate5/missing-pillar",
            document.anchor(),
            "This script has no `pillar_primary`.",
        )),
        Some(entry) => is_invalid(&entry)
            .then(|| Finding::new("gate5/invalid-pillar", value_span(entry), &describe(entry))),
    };
    let is_set = |entry: &&Entry| entry.node.value != Value::Null && entry.node.text() != Some("");
    let secondary = entry("pillar_secondary").filter(is_set).filter(is_invalid).map(|entry| {
        Finding::new("frontmatter/invalid-secondary-pillar", value_span(entry), &describe(entry))
    });
    findings.extend(primary.into_iter().chain(secondary).map(|it| it.fixed_by(choose_pillar)));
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

fn value_span(entry: &Entry) -> Span {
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
        Finding::new("frontmatter/misspelled-format", entry.node.span, &found)
            .fixed_by(choose_format)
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
            "frontmatter/misspelled-key",
            entry.key_span,
            &format!("“{}” is close to `text_excerpt`.", entry.key),
        )
    });
    let too_many =
        frontmatter.entry("sources").filter(|_| listed.len() > MAX_SOURCES).map(|entry| {
            let found =
                format!("There are {} sources, and the limit is {MAX_SOURCES}.", listed.len());
            Finding::new("gate2/too-many-sources", entry.key_span, &found)
        });
    misspelled.chain(too_many).collect()
}

fn choose_format(_: &Analysis, finding: &Finding) -> Vec<Fix> {
    let fix = |format| Fix {
        title: format!("Use {format}"),
        edits: vec![Edit::replace(finding.span, format)],
        is_safe: false,
    };
    EDUCATIONAL_FORMATS.map(fix).into()
}

fn choose_pillar(analysis: &Analysis, finding: &Finding) -> Vec<Fix> {
    let key = if finding.rule.gate().is_some() { "pillar_primary" } else { "pillar_secondary" };
    let brand = &analysis.settings.brand;
    let fix = |number: usize| {
        let edit = set_value(&analysis.document, key, &number.to_string())?;
        Some(Fix {
            title: format!("Choose {}", brand.pillar_label(number)),
            edits: vec![edit],
            is_safe: false,
        })
    };
    (1..=brand.pillars.len()).filter_map(fix).collect()
}

/// The edit that gives a top-level key a plain value, unless the YAML is laid out so that it can't.
pub fn set_value(document: &Document, key: &str, value: &str) -> Option<Edit> {
    let (text, newline) = (document.text.as_str(), line_ending(&document.text));
    let Some(frontmatter) = &document.frontmatter else {
        return Some(Edit::insert(
            document.body_start,
            format!("---{newline}{key}: {value}{newline}---{newline}{newline}"),
        ));
    };
    let edit = match frontmatter.entry(key) {
        None => Edit::insert(frontmatter.fences.yaml.start, format!("{key}: {value}{newline}")),
        Some(entry) if value_span(entry) != entry.key_span => Edit::replace(entry.node.span, value),
        Some(entry) => {
            let rest = &text[entry.key_span.end..line_span(text, entry.key_span.end).end];
            let length = rest.split(" #").next().unwrap_or(rest).trim_end().len();
            Edit::replace(Span::new(0, length).shifted(entry.key_span.end), format!(": {value}"))
        }
    };
    let edited = Frontmatter::parse(&apply_edits(
        &text[..frontmatter.fences.end],
        std::slice::from_ref(&edit),
    ))?;
    (edited.get(key)?.text() == Some(value)).then_some(edit)
}
