//! `voicegate persona`.

use serde_json::json;

use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

fn project() -> (MockJudge, Sandbox) {
    let judge = MockJudge::start(|call| {
        let finding = |claim| {
            json!({"target": "the start", "claim": claim, "evidence": "the old bridge",
                "ask": "Name it.", "severity": "minor", "category": "place"})
        };
        call.answer(json!({"findings": [finding("Which bridge?"), finding("Consider bridges.")]}))
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("post.md", "We walked to the old bridge.\n");
    (judge, sandbox)
}

#[test]
fn the_built_in_personas_review_with_no_set_up() {
    let (judge, sandbox) = project();
    let output = sandbox.run(&["persona", "review", "post.md"]);
    assert!(output.stdout.contains("skeptic (minor): Which bridge?"), "{output:?}");
    assert!(
        output
            .stdout
            .contains("passerby: 1 finding, 1 dropped (banned phrase “consider” in the claim)")
    );
    let report = sandbox.run(&["persona", "review", "post.md", "--format", "json"]).json();
    assert_eq!(report["findings"][0]["start"], json!({"line": 1, "column": 14}));
    assert_eq!((output.code, judge.calls().len()), (0, 3));
    assert_eq!(Sandbox::new().write("a.md", "Hi.").run(&["persona", "review", "a.md"]).code, 2);
}

#[test]
fn the_configs_folder_supplies_the_personas_and_a_broken_one_is_reported() {
    let (_judge, sandbox) = project();
    sandbox.write("voicegate.toml", "personas = 'readers'");
    assert_eq!([0; 2].map(|_| sandbox.run(&["persona", "new", "Night Nurse"]).code), [0, 2]);
    assert_eq!(sandbox.run(&["check", "--strict", "readers"]).code, 0);
    sandbox
        .write("readers/README.md", "Ours.")
        .write("readers/half.md", "---\ntone_tags: [a, b]\n---\n");
    let output = sandbox.run(&["persona", "review", "post.md"]);
    assert!(output.stdout.contains("night-nurse: 1 finding") && !output.stdout.contains("skeptic"));
    assert!(output.code == 2 && output.stdout.contains("half: not reviewed"), "{output:?}");
    assert_eq!(
        sandbox.run(&["persona", "review", "post.md", "--persona", "night-nurse,skeptic"]).code,
        0
    );
    assert!(
        sandbox
            .run(&["persona", "review", "post.md", "--persona", "x"])
            .stderr
            .contains("night-nurse")
    );
}

#[test]
fn check_compares_the_personas_of_a_folder() {
    let sandbox = Sandbox::new();
    assert_eq!(["a", "b"].map(|name| sandbox.run(&["persona", "new", name]).code), [0, 0]);
    let rules = sandbox.run(&["check", "a.md", "--format", "json"]).rules();
    assert_eq!(rules[..2], ["persona/shared-concern", "persona/shared-objection"]);
}

#[test]
fn a_blind_sheet_is_written_once_and_scored_against_its_key() {
    let (_judge, sandbox) = project();
    assert_eq!([0; 2].map(|_| sandbox.run(&["persona", "blind", "post.md"]).code), [0, 2]);
    let key: serde_json::Value = serde_json::from_str(&sandbox.read("blind-key.json")).unwrap();
    let answer = format!("Answer 1: {}", key["answers"][0].as_str().unwrap());
    sandbox.write("blind-sheet.md", sandbox.read("blind-sheet.md").replace("Answer 1: ", &answer));
    let output = sandbox.run(&["persona", "blind", "--score", "blind-sheet.md"]);
    assert!(output.stdout.starts_with("1 of 3 right (33%), 2 unanswered."), "{output:?}");
}
