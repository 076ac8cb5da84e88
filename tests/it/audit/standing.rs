//! A pass lasts no longer than its grounds, and every view gives the same answer.

use serde_json::Value;

use super::{PAIR, SCRIPT, audited, judge, project, value_of};
use crate::agent::Agent;
use crate::editor::Editor;
use crate::mock_judge::{MockJudge, Reply, fill};
use crate::support::Sandbox;

fn row(sandbox: &Sandbox) -> Value {
    sandbox.run(&["status", "--format", "json", "a.md"]).json()["scripts"][0].take()
}

fn edit(sandbox: &Sandbox, old: &str, new: &str) {
    sandbox.write("a.md", sandbox.read("a.md").replace(old, new));
}

#[test]
fn a_change_in_any_ground_makes_the_audit_stale_and_says_which() {
    let judge = judge(&[]);
    let config = "[brand]\ncanon = ['canon.md']\n";
    let changes = [
        ("canon.md", "We never name a boat.".to_owned(), "The canon has changed"),
        ("notes.md", "I lost the boat.".to_owned(), "The reflection has changed"),
        ("voicegate.toml", format!("{config}[rules]\ngate7 = 'off'"), "What is silenced"),
        ("voicegate.toml", format!("beat_names = ['Notes']\n{config}"), "how it is read"),
    ];
    for (file, text, cause) in changes {
        let sandbox = project(&judge, "reflection: notes.md\n");
        edit(&sandbox, "waiting.\n", "waiting.\n\n## Notes\n\nThe nets are dry.\n");
        sandbox.write("voicegate.toml", config).write("canon.md", "We fish.");
        sandbox.write("notes.md", "I kept the boat.");
        assert_eq!(audited(&sandbox, "two_beat_present"), (0, "true".into()));
        assert_eq!(row(&sandbox)["audit"], "passed");
        let output = sandbox.write(file, text).run(&["check", "--require-audit", "a.md"]);
        assert!(output.code == 1 && output.stdout.contains(cause), "{output:?}");
        assert_eq!(row(&sandbox)["audit"], "stale");
    }
}

#[test]
fn the_editor_notices_a_changed_reflection() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    sandbox.write("tide-reflection.md", "I kept the boat.").run(&["audit", "--write", "a.md"]);
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &sandbox.read("a.md"));
    sandbox.write("tide-reflection.md", "I lost the boat after all.");
    let cause = "The reflection has changed";
    while !editor.wait_for("textDocument/publishDiagnostics").to_string().contains(cause) {}
}

#[test]
fn audit_and_status_give_one_answer() {
    let judge = judge(&[]);
    for (config, words, code, answer) in [
        ("[rules]\ngate1 = 'warning'", "A seamless day.", 0, "passed"),
        ("", "A seamless day.", 1, "failed"),
        ("", "I sail with [INSERT NAME HERE] and oaicite:3.", 1, "failed"),
    ] {
        let sandbox = project(&judge, "");
        edit(sandbox.write("voicegate.toml", config), "Stay for the catch.", words);
        let output = sandbox.run(&["audit", "--write", "--format", "json", "a.md"]);
        let report = output.json()["files"][0].take();
        assert_eq!((output.code, report["result"].as_str()), (code, Some(answer)), "{output:?}");
        assert_eq!(report["summary"].as_str().unwrap().starts_with("failed"), code == 1);
        assert_eq!(row(&sandbox)["audit"], answer);
    }
}

#[test]
fn text_that_may_be_spoken_keeps_a_script_from_passing() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    edit(&sandbox, "I open", "The nets are seamless.\n\nVO: I open");
    edit(&sandbox, "Tides keep", "VO: Tides keep");
    let found = sandbox.run(&["check", "--format", "json", "a.md"]).findings();
    assert_eq!(found, ["audit/unread-text|seamless"]);
    let output = sandbox.run(&["audit", "--write", "a.md"]);
    assert!(output.code == 2 && output.stdout.contains("“This is spoken”"), "{output:?}");
    assert_eq!(value_of(&sandbox.read("a.md"), "banned_vocab_check"), "null");
    assert_eq!(row(&sandbox)["audit"], "incomplete");
    assert_eq!(sandbox.run(&["check", "--require-audit", "a.md"]).code, 1);
}

#[test]
fn a_word_that_was_banned_since_fails_a_current_audit() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    sandbox.run(&["audit", "--write", "a.md"]);
    sandbox.write("voicegate.toml", "words.banned = ['tides']");
    assert_eq!(row(&sandbox)["audit"], "failed");
}

#[test]
fn the_audit_says_what_became_of_the_reflection() {
    let judge = judge(&[]);
    let trace = |sandbox: &Sandbox| {
        let said = sandbox.run(&["audit", "--write", "a.md"]).stdout;
        let text = sandbox.read("a.md");
        (value_of(text.split("voice_safety_run").nth(1).unwrap(), "reflection").to_owned(), said)
    };
    let sandbox = project(&judge, "reflection: gone.md\n");
    assert_eq!(trace(&sandbox).0, "missing");
    assert!(sandbox.run(&["status"]).stdout.contains("passed, without its reflection"));

    let sandbox = project(&judge, "");
    let (name, said) = trace(sandbox.write("my-reflection.md", "A secret tide."));
    assert!(
        name == "\"my-reflection.md\"" && said.contains("my-reflection.md lies beside"),
        "{said}"
    );

    let sandbox = project(&judge, "reflection: false\n");
    assert_eq!(trace(sandbox.write("my-reflection.md", "A hidden tide.")).0, "none");
    assert!(judge.calls().iter().all(|call| !call.prompt().contains("hidden tide")));
}

#[test]
fn a_drafter_is_named_and_cannot_overrule_the_writers_judge() {
    let passing = |schema: &Value| fill(schema, "", true, PAIR);
    let judge = judge(&["gate7"]);
    let sandbox = project(&judge, "");
    Agent::start(&sandbox, "").audit("a.md", passing);
    assert_eq!([&row(&sandbox)["audit"], &row(&sandbox)["judge"]], ["passed", "agent/drafter"]);
    for format in ["text", "html"] {
        let shown = sandbox.run(&["status", "--format", format]).stdout;
        assert!(shown.contains("its own drafter, agent"), "{shown}");
    }

    assert_eq!(sandbox.run(&["audit", "--write", "a.md"]).code, 1);
    // Neither another computer nor another pillar makes it another text.
    let elsewhere = Sandbox::new();
    elsewhere.write("a.md", sandbox.read("a.md").replace("primary: 2", "primary: 3"));
    for sandbox in [&sandbox, &sandbox, &elsewhere, &elsewhere] {
        let result = Agent::start(sandbox, "").audit("a.md", passing);
        assert!(result.to_string().contains("cannot overrule"), "{result}");
        let row = row(sandbox);
        assert_eq!([&row["audit"], &row["judge"]], ["failed", "openai/mock + agent/drafter"]);
        assert!(sandbox.read("a.md").contains("<!-- voicegate: Gate 7:"));
    }
    edit(&sandbox, "Stay for the catch.", "The catch was small.");
    Agent::start(&sandbox, "").audit("a.md", passing);
    assert_eq!(row(&sandbox)["audit"], "passed");
}

#[test]
fn a_run_that_judged_nothing_erases_no_note() {
    let (judge, down) = (judge(&["gate7"]), MockJudge::start(|_| Reply::error(401, "no")));
    let sandbox = project(&judge, "");
    sandbox.run(&["audit", "--write", "a.md"]);
    edit(&sandbox, "Excel", "a pencil");
    let sandbox = sandbox.with_env(down.env());
    assert_eq!(audited(&sandbox, "not_judged"), (2, "[gate0, gate3, gate7, gate10]".into()));
    let text = sandbox.read("a.md");
    assert!(text.contains("<!-- voicegate: Gate 7:") && text.contains("gate7/unpaid"), "{text}");
    assert_eq!(row(&sandbox)["audit"], "incomplete");
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &text);
    while !editor.wait_for("textDocument/publishDiagnostics").to_string().contains("gate7/unpaid") {
    }
}

#[test]
fn a_reflection_that_looks_like_a_script_gets_no_audit() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    let notes = &SCRIPT[SCRIPT.find("## Beat 1").unwrap()..];
    sandbox.write("tide-reflection.md", notes).run(&["audit", "--write", "."]);
    assert_eq!(sandbox.read("tide-reflection.md"), notes);
}
