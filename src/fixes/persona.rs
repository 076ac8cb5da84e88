//! Quick fixes that add what a persona lacks, for the writer to fill in.

use crate::document::{Document, ParseOptions};
use crate::language::lexicon::personas::BASELINE_BANS;
use crate::persona::{Examples, absent_bans, phrases};
use crate::rules::Fix;
use crate::text::{Edit, apply_edits, line_ending, line_span};

const GOOD_EXAMPLE: &str = "- target: \"\"\n  claim: \"\"\n  evidence: \"\"\n  ask: \"\"\n  \
    severity: minor\n  category: \"\"\n";
const BAD_EXAMPLE: &str = "- target: \"\"\n  claim: \"\"\n  ask: \"\"\n";

pub fn add_key(document: &Document, key: &str) -> Vec<Fix> {
    let addition = || {
        let value = match key {
            "primary_concern" => "\"\"".to_owned(),
            "blind_spots" => "[\"\", \"\"]".to_owned(),
            "characteristic_objections" => "[\"\", \"\", \"\"]".to_owned(),
            _ => format!("[{}]", BASELINE_BANS.iter().collect::<Vec<_>>().join(", ")),
        };
        let line = format!("{key}: {value}{}", line_ending(&document.text));
        let edit = Edit::insert(document.frontmatter.as_ref()?.fences.yaml.end, line);
        edited(document, &edit).value(key).is_some().then(|| fix(format!("Add `{key}`"), edit))
    };
    addition().into_iter().collect()
}

pub fn add_bans(document: &Document) -> Vec<Fix> {
    let text = &document.text;
    let (absent, present) = (absent_bans(document), phrases(document, "banned_phrases"));
    let Some(&(_, first)) = present.first() else { return Vec::new() };
    let lead = &text[line_span(text, first.start).start..first.start];
    let is_listed = document.value("banned_phrases").is_some_and(|it| !it.items().is_empty());
    let edit = if !is_listed {
        Edit::replace(first, format!("[{}, {}]", absent.join(", "), &text[first]))
    } else {
        let separator = if lead.trim() == "-" {
            format!("{}{lead}", line_ending(text))
        } else {
            ", ".to_owned()
        };
        Edit::insert(first.start, absent.join(&separator) + &separator)
    };
    let has_all =
        phrases(&edited(document, &edit), "banned_phrases").len() == present.len() + absent.len();
    has_all.then(|| fix(format!("Ban “{}”", absent.join("”, “")), edit)).into_iter().collect()
}

pub fn add_examples(document: &Document) -> Vec<Fix> {
    let text = &document.text;
    let (at, heading, good, bad) = match Examples::read(document) {
        Some(it) => (it.end, "", it.good.len(), it.bad.len()),
        None => (text.trim_end().len(), "\n\n## Examples", 0, 0),
    };
    let mut added = heading.to_owned();
    for (title, blank, missing) in
        [("Good", GOOD_EXAMPLE, 2 - good.min(2)), ("Bad", BAD_EXAMPLE, 1 - bad.min(1))]
    {
        if missing > 0 {
            added += format!("\n\n### {title}\n\n{}", blank.repeat(missing)).trim_end();
        }
    }
    let edit = Edit::insert(at, added.replace('\n', line_ending(text)));
    // Blanks from an earlier use of this fix are still there to be filled.
    let has_blanks = text.contains("claim: \"\"");
    (!has_blanks).then(|| fix("Add examples to fill in".to_owned(), edit)).into_iter().collect()
}

fn edited(document: &Document, edit: &Edit) -> Document {
    Document::parse(
        apply_edits(&document.text, std::slice::from_ref(edit)),
        ParseOptions::default(),
    )
}

fn fix(title: String, edit: Edit) -> Fix {
    Fix { title, edits: vec![edit], is_safe: false }
}
