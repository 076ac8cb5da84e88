use std::path::Path;

use super::{Settings, TEMPLATE, with_allowed_word, with_rule_off};
use crate::analysis::analyze;
use crate::rules::testing::{listed, setup};

fn error(text: &str) -> String {
    Settings::from_toml(text, Path::new("voicegate.toml")).unwrap_err().to_string()
}

#[test]
fn a_broken_config_names_its_line_and_cause() {
    assert!(error("\nteir = 'all'").starts_with("voicegate.toml:2: unknown field `teir`"));
    assert!(error("tier =\u{a0}'all'").contains("no-break space"));
    assert!(error("tier = “all”").contains("use straight quote marks"));
    assert!(
        error("[rules]\n\n'gate9/emdash' = 'off'")
            .contains(":3: “gate9/emdash” is no rule. Did you mean")
    );
    assert!(
        error("[[patterns]]\nname = 'a'\nmatch = '('")
            .contains(":3: this pattern is not a valid regular expression")
    );
    assert!(error("scripts = ['[a']").contains(":1: error parsing glob"));
}

#[test]
fn a_project_can_name_no_judge_and_no_outside_file() {
    assert!(setup("[judge]\nbase_url = 'http://127.0.0.1:1'").settings.names_judge);
    for line in [
        "brand.canon = ['../a.md']",
        "brand.canon = ['/a.md']",
        "profile = '~/a'",
        "personas = 'a/../..'",
    ] {
        assert!(error(line).contains("outside the project"), "{line}");
    }
}

#[test]
fn every_line_of_the_template_works_once_it_is_switched_on() {
    let is_setting =
        |line: &&str| line.contains(" = ") && !line.ends_with('.') || line.starts_with("[[");
    let switched_on =
        TEMPLATE.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    let settings = &setup(&switched_on.collect::<Vec<_>>().join("\n")).settings;
    assert!(settings.lists_as_script(Path::new("/project/videos/a/b.md")));
    assert!(settings.excludes(Path::new("/project/old/archive/b.md")));
    assert_eq!(settings.brand.pillar_label(1), "pillar 1: Craft");
}

#[test]
fn allowing_a_word_keeps_the_rest_of_the_file() {
    let before = "\u{feff}# mine\r\n[words]\r\nallowed = ['a'] # few\r\n";
    assert_eq!(with_allowed_word(before, "b").unwrap(), before.replace("['a']", "['a', \"b\"]"));
    assert_eq!(with_allowed_word("", "b").unwrap(), "[words]\nallowed = [\"b\"]\n");
}

#[test]
fn turning_a_gate_off_keeps_the_rest_of_the_file() {
    let before = "[rules]\ngate5 = 'hint' # for now\n";
    assert_eq!(with_rule_off(before, "gate5").unwrap(), before.replace("'hint'", "\"off\""));
    assert_eq!(with_rule_off("", "gate5").unwrap(), "[rules]\ngate5 = \"off\"\n");
}

#[test]
fn pillars_are_named_only_by_a_config() {
    assert!(!setup("").settings.names_pillars());
    assert!(setup("brand.pillars = ['Craft']").settings.names_pillars());
}

#[test]
fn prose_gates_hold_for_a_post_but_not_for_its_quotations() {
    let post = "The kiln has synergy — it fired!\n\n> So revolutionary!\n\nPre-order now.\n";
    let found = |gates| {
        listed(&analyze(
            post,
            &setup(&format!("prose_gates = {gates}\nwords.banned = ['synergy']")),
            None,
        ))
    };
    assert_eq!(found("[]"), ["voice/banned-word|synergy"]);
    assert_eq!(found("[1]"), ["gate1/banned-word|synergy", "gate1/exclamation-mark|!"]);
    assert_eq!(found("[9]"), ["voice/banned-word|synergy", "gate9/em-dash|—"]);
    assert!(error("prose_gates = [4]").contains(":1: only Gate 1 (banned words) and Gate 9"));
}
