//! A script is held to its reflection and the canon.

use serde_json::json;

use super::{PAIR, audited, project, prompt_of};
use crate::mock_judge::MockJudge;

/// Passes the gates, and sets a statement of the script against `notes_say`.
fn objecting(notes_say: &'static str) -> MockJudge {
    MockJudge::start(move |call| {
        let violation =
            json!({"evidence": "I open Tidewatch", "notes_say": notes_say, "reason": "You don't"});
        call.answer(if call.name() == "facts" {
            json!({"violations": [violation]})
        } else {
            call.filled(true, PAIR)
        })
    })
}

#[test]
fn a_contradiction_fails_the_run_and_the_notes_stay_out_of_the_script() {
    let judge = objecting("I never *open* that app");
    let sandbox = project(&judge, "");
    assert_eq!(audited(&sandbox, "facts"), (0, "\"n/a\"".into()));
    sandbox.write("tide-reflection.md", "In truth I never open\nthat app at all.");
    assert_eq!(audited(&sandbox, "facts"), (1, "false".into()));
    assert!(prompt_of(&judge, "facts").contains("<reflection>\nIn truth"));
    let text = sandbox.read("a.md");
    assert!(text.contains("This goes against tide-reflection.md") && !text.contains("that app"));
    let report = sandbox.run(&["audit", "--format", "json", "a.md"]).json()["files"][0].take();
    assert_eq!(
        (report["gates"].as_array().unwrap().len(), &report["facts"]["status"]),
        (11, &json!("failed"))
    );
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("that app"));
    let row = sandbox.run(&["status", "--format", "json", "a.md"]).json()["scripts"][0].take();
    assert_eq!([&row["audit"], &row["failing_gates"]], [&json!("failed"), &json!([11])]);
}

#[test]
fn a_quote_that_is_not_in_the_notes_leaves_the_facts_not_judged() {
    for notes_say in ["We hate apps.", "", "e fis"] {
        let judge = objecting(notes_say);
        let sandbox = project(&judge, "");
        sandbox.write("voicegate.toml", "brand.canon = ['canon.md']").write("canon.md", "We fish.");
        assert_eq!(audited(&sandbox, "not_judged"), (2, "[facts]".into()));
    }
}

#[test]
fn the_canon_bans_words_and_one_that_cannot_be_read_is_named() {
    let judge = objecting("");
    let sandbox = project(&judge, "");
    sandbox.write("voicegate.toml", "brand.canon = ['canon.md']");
    let check = || sandbox.run(&["check", "--format", "json", "a.md"]).findings();
    assert_eq!(check(), ["config/unread-canon|---"]);
    sandbox.write(
        "canon.md",
        "Our motto is \"Tides keep time\".\n\n- We never say \"catch\". Say \"boats\".\n",
    );
    assert_eq!(check(), ["voice/canon-ban|catch"]);
}

#[test]
fn a_wrong_figure_shows_in_the_result_whatever_the_judge_says() {
    let judge = super::judge(&[]);
    let sandbox = project(&judge, "reflection: notes.md\n");
    sandbox.write("notes.md", "I mended 12 nets.");
    sandbox.write("a.md", sandbox.read("a.md").replace("Stay for the catch.", "I mended 40 nets."));
    let output = sandbox.run(&["audit", "--write", "a.md"]);
    assert!(output.code == 0 && output.stdout.contains("warning: your own facts"), "{output:?}");
    assert!(output.stdout.contains("“40”, and notes.md says: “I mended 12 nets.”"));
    assert_eq!(sandbox.run(&["audit", "--strict", "a.md"]).code, 1);
    assert!(!sandbox.run(&["status", "--format", "html"]).stdout.contains("12 nets"));
}
