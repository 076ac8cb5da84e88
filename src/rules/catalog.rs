//! The built-in rules, read from their data files on first need.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::{Gate, Rule, RuleId};

/// Where two rules flag the same span, the earlier one shows.
const DATA: &[&str] = &[
    include_str!("data/gate1.toml"),
    include_str!("data/gate4.toml"),
    include_str!("data/gate9.toml"),
    include_str!("data/hints.toml"),
    include_str!("data/tells/forensic.toml"),
    include_str!("data/tells/antithesis.toml"),
    include_str!("data/tells/phrases-en.toml"),
    include_str!("data/tells/words-en.toml"),
    include_str!("data/tells/words-de.toml"),
    include_str!("data/tells/aesthetic.toml"),
    include_str!("data/document.toml"),
    include_str!("data/judged.toml"),
    include_str!("data/persona.toml"),
    include_str!("data/preserve.toml"),
    include_str!("data/voice.toml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DataFile {
    rule: Vec<Rule>,
}

static RULES: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
    let parse = |data: &&str| toml::from_str::<DataFile>(data).expect("valid rule data").rule;
    DATA.iter().flat_map(parse).map(Arc::new).collect()
});

static BY_ID: LazyLock<HashMap<&str, &Arc<Rule>>> =
    LazyLock::new(|| RULES.iter().map(|rule| (rule.id.as_str(), rule)).collect());

pub fn all() -> &'static [Arc<Rule>] {
    &RULES
}

pub fn find(id: &str) -> Option<&'static Arc<Rule>> {
    BY_ID.get(id).copied()
}

/// A rule that the code names.
pub fn rule(id: RuleId) -> &'static Arc<Rule> {
    BY_ID[id.as_str()]
}

/// Whether `selector` is the part of a rule id before the slash.
pub fn is_group(selector: &str) -> bool {
    let is_gate = Gate::all().any(|gate| selector == format!("gate{}", gate.number()));
    is_gate || ["tell", "voice", "persona", "audit", "frontmatter", "config"].contains(&selector)
}

/// A sentence that points from a mistyped id to the right one, or to the list.
pub fn suggestion(unknown: &str) -> String {
    let likeness = |rule: &Arc<Rule>| {
        let name = rule.id.rsplit('/').next().unwrap_or("");
        strsim::jaro(unknown, &rule.id).max(strsim::jaro(unknown, name))
    };
    let near = RULES.iter().filter(|rule| unknown.len() < 80 && likeness(rule) > 0.85);
    match near.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(rule) => format!("Did you mean “{}”?", rule.id),
        None => "`voicegate rule` lists them.".to_owned(),
    }
}
