//! The scripts in `fixtures/` get the findings that they were written to show.

use crate::support::Sandbox;

fn gates(name: &str) -> Vec<String> {
    let path = format!("{}/fixtures/{name}.md", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let mut rules =
        Sandbox::new().run_with_stdin(&["check", "-", "--format", "json"], &text).rules();
    rules.dedup();
    rules
}

#[test]
fn the_clean_script_has_no_finding() {
    assert_eq!(gates("clean"), [""; 0]);
}

#[test]
fn the_demo_shows_one_fault_of_each_kind() {
    let expected = "gate9/heres-the-thing gate2/drifted-quote gate9/not-x-its-y gate1/banned-word gate4/selling-close gate1/exclamation-mark";
    assert_eq!(gates("demo").join(" "), expected);
}

#[test]
fn the_flawed_script_fails_every_deterministic_gate() {
    let rules = gates("flawed");
    for group in ["gate1/", "gate2/", "gate4/", "gate5/", "gate7/", "gate9/", "frontmatter/"] {
        assert!(rules.iter().any(|rule| rule.starts_with(group)), "{group}");
    }
}

#[test]
fn the_german_script_is_checked_in_german() {
    let expected = "gate9/kennst-du-das gate9/fast-paced-world gate9/em-dash gate1/banned-word gate4/selling-close";
    assert_eq!(gates("german").join(" "), expected);
}
