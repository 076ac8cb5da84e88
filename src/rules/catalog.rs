//! The built-in rules, read on first need.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::{Gate, Rule, RuleId};

/// The files of `data/`, as the build prepared them. Where two rules flag the same span, the
/// earlier one shows.
static RULES: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
    let data = include_str!(concat!(env!("OUT_DIR"), "/rules.json"));
    let rules: Vec<Rule> = serde_json::from_str(data).expect("valid rule data");
    rules.into_iter().enumerate().map(|(rank, rule)| Arc::new(Rule { rank, ..rule })).collect()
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
    let is_gate = Gate::all().any(|gate| gate != Gate::Facts && selector == gate.job());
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
