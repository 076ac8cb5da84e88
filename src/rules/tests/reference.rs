//! `docs/rules.md` is generated from the rule data: `UPDATE_DOCS=1 cargo test reference` rewrites it.

use crate::rules::catalog;

const HEAD: &str = "# Rules\n\n\
    Generated from `src/rules/data` by `UPDATE_DOCS=1 cargo test reference`. `voicegate rule ID` shows\n\
    all of a rule's examples. A tell is listed with its tier, any other rule with its severity.\n";

#[test]
fn the_reference_matches_the_rule_data() {
    let mut rules: Vec<_> = catalog::all().iter().collect();
    rules.sort_by_key(|rule| rule.reading_order());
    let mut page = HEAD.to_owned();
    for group in rules.chunk_by(|a, b| a.group() == b.group()) {
        page += &format!("\n## {}\n", group[0].group());
        for rule in group {
            page += &format!(
                "\n### {}\n\n{} ({}).\n\n{}",
                rule.id,
                rule.title,
                rule.level(),
                rule.explanation()
            );
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run `UPDATE_DOCS=1 cargo test reference`"
    );
}
