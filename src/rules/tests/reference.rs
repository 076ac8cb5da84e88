//! `docs/rules.md` is generated from the rule data: `UPDATE_DOCS=1 cargo test reference` rewrites it.

use crate::rules::{Rule, catalog};

const HEAD: &str = "# Rules\n\n\
    Generated from `src/rules/data` by `UPDATE_DOCS=1 cargo test reference`. Each rule has its\n\
    severity or, if it is a tell, its tier, then why it matters, what to do and an example.\n\
    `voicegate rule ID` shows all that it flags and allows, in English and German.\n";

#[test]
fn the_reference_matches_the_rule_data() {
    let mut rules: Vec<_> = catalog::all().iter().collect();
    rules.sort_by_key(|rule| rule.reading_order());
    let mut page = HEAD.to_owned();
    for group in rules.chunk_by(|a, b| a.group() == b.group()) {
        page += &format!("\n## {}\n\n", group[0].group());
        for &rule in group {
            let Rule { id, title, why, advice, flagged, .. } = &**rule;
            page += &format!("- `{id}` ({}) **{title}**: {why} {advice}", rule.level());
            if let Some(example) = flagged.iter().find(|it| !it.contains(['\n', '`'])) {
                page += &format!(" Flags `{example}`");
            }
            page += "\n";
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
