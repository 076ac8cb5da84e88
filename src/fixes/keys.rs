//! Fixes that set a key of a script's frontmatter.

use crate::analysis::Analysis;
use crate::analysis::script_keys::value_span;
use crate::document::frontmatter::Frontmatter;
use crate::document::{Document, EDUCATIONAL_FORMATS};
use crate::rules::{Finding, Fix};
use crate::text::{Edit, Span, apply_edits, line_ending, line_span};

pub(super) fn choose_format(finding: &Finding) -> Vec<Fix> {
    let fix = |format| Fix {
        title: format!("Use {format}"),
        edits: vec![Edit::replace(finding.span, format)],
        is_safe: false,
    };
    EDUCATIONAL_FORMATS.map(fix).into()
}

pub(super) fn choose_pillar(analysis: &Analysis, key: &str) -> Vec<Fix> {
    let brand = &analysis.settings().brand;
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
