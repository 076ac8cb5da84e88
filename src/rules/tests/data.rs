//! Every rule is held to the examples that it carries.

use std::collections::HashSet;

use crate::analysis::analyze;
use crate::rules::testing::{OPENING, setup};
use crate::rules::{Scope, catalog};

#[test]
fn each_rule_flags_and_allows_its_examples() {
    let settings = setup("tier = 'all'");
    let mut wrong = Vec::new();
    for rule in catalog::all() {
        let head = match rule.scope {
            _ if rule.within_last_sentences.is_some() => OPENING,
            Scope::Everywhere => "",
            _ => "---\npillar_primary: 7\nformat: educational-talkinghead\n---\n\n",
        };
        let flagged = rule.flagged.iter().map(|example| (example, true));
        for (example, must_flag) in flagged.chain(rule.allowed.iter().map(|it| (it, false))) {
            let analysis = analyze(format!("{head}{example}\n"), &settings, None);
            let is_flagged =
                analysis.findings.iter().any(|it| it.rules().any(|it| it.id == rule.id));
            if is_flagged != must_flag {
                wrong.push(format!(
                    "{} {} {example:?}",
                    rule.id,
                    if must_flag { "misses" } else { "flags" }
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_rule_is_complete() {
    let mut ids = HashSet::new();
    for rule in catalog::all() {
        assert!(ids.insert(&rule.id) && catalog::is_group(rule.group()), "{}", rule.id);
        assert!(![&rule.title, &rule.why, &rule.advice].contains(&&String::new()), "{}", rule.id);
        if !rule.patterns.is_empty() || rule.detector.is_some() {
            let has_examples = !rule.flagged.is_empty() && !rule.allowed.is_empty();
            assert!(has_examples && !rule.found.is_empty(), "{}", rule.id);
        }
        for regex in rule.patterns.iter().flat_map(|pattern| pattern.regexes()) {
            regex.compile("", "").unwrap_or_else(|error| panic!("{}: {error}", rule.id));
        }
    }
}
