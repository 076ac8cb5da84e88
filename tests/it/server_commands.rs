//! The server's commands, against a judge on loopback.

use std::time::Duration;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const BAIT: &str = "The third plank will shock you.";
const TWO_BEAT: &str = "Glue holds wood. Patience holds glue.";

pub fn script() -> String {
    format!(
        "---\npillar_primary: 3 # craft\n---\n\n## Beat 1\n\n{BAIT}\n\n## Beat 2\n\n{TWO_BEAT}\n"
    )
}

/// Fails `gate` on the bait, and passes the rest after `delay`.
fn judge(gate: &'static str, delay: Duration) -> MockJudge {
    MockJudge::start(move |call| {
        let fails = call.name() == gate;
        call.answer(call.filled(!fails, if fails { BAIT } else { TWO_BEAT })).after(delay)
    })
}

fn editing(sandbox: &Sandbox) -> Editor {
    let mut editor = Editor::start(sandbox);
    editor.open("a.md", &script());
    editor
}

fn lens(editor: &mut Editor) -> Value {
    editor.ask("codeLens", "a.md", "")[0]["command"].clone()
}

#[test]
fn the_lens_runs_the_gates_and_then_shows_the_audits_state() {
    let judge = judge("", Duration::ZERO);
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    let run = lens(&mut editor);
    assert_eq!(
        (&run["title"], judge.calls().len()),
        (&json!("Run full voice-safety (no audit yet)"), 0)
    );
    editor.request("workspace/executeCommand", run);
    assert_eq!(
        lens(&mut editor)["title"],
        "Run full voice-safety (all gates passed, judged by openai/mock)"
    );
    assert!(editor.hover("a.md", "two_beat_present").contains(TWO_BEAT));
    let progress = editor.seen("$/progress");
    assert!(progress[1]["value"]["message"].as_str().unwrap().contains("Gate 0"));
    assert_eq!(progress.last().unwrap()["value"]["kind"], "end");

    let calls = judge.calls().len();
    editor.command("runFull", "a.md", &[]);
    assert_eq!((editor.seen("workspace/applyEdit").len(), judge.calls().len()), (1, calls));
    editor.replace("a.md", "third", "fourth");
    assert_eq!(editor.next_findings("a.md"), ["audit/stale|voice_safety"]);
    assert_eq!(editor.command("status", "a.md", &[])["state"], "stale");
}

#[test]
fn a_note_follows_its_passage_goes_with_it_and_comes_back_on_reopening() {
    let judge = judge("gate7", Duration::ZERO);
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    editor.command("runFull", "a.md", &[]);
    let (audited, calls) = (editor.text("a.md").to_owned(), judge.calls().len());
    let has_note = |findings: Vec<String>| {
        findings.iter().any(|it| it.starts_with("gate7/") && it.ends_with(BAIT))
    };
    assert!(editor.hover("a.md", BAIT).contains("Gate 7"));
    editor.replace("a.md", "## Beat 1\n", "## Beat 1\n\nFirst this.\n");
    assert!(has_note(editor.next_findings("a.md")));
    editor.replace("a.md", BAIT, "The third plank split.");
    assert!(!has_note(editor.next_findings("a.md")));

    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &audited);
    assert!(has_note(editor.next_findings("a.md")));
    assert_eq!(judge.calls().len(), calls);
}

#[test]
fn what_is_typed_during_a_run_is_checked_and_kept() {
    let judge = judge("", Duration::from_millis(300));
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    let run = editor.begin_command("runFull", "a.md", &[]);
    editor.wait_for("$/progress");
    editor.replace("a.md", "third", "seamless");
    assert_eq!(editor.next_findings("a.md"), ["gate1/banned-word|seamless"]);
    editor.finish(run);
    assert!(
        editor.text("a.md").contains("banned_vocab_check: violations")
            && editor.text("a.md").contains("The seamless plank")
    );
}

#[test]
fn an_edit_that_the_editor_drops_as_stale_is_made_again() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    editor.answers.insert("workspace/applyEdit", Some(json!({"applied": true})));
    let run = editor.begin_command("runFull", "a.md", &[]);
    editor.wait_for("workspace/applyEdit");
    editor.replace("a.md", "pillar", "title: Planks\npillar");
    editor.answers.remove("workspace/applyEdit");
    assert!(editor.finish(run)["summary"].as_str().unwrap().contains("No judge is chosen"));
    assert_eq!(editor.text("a.md").matches("cognitive_depth: null").count(), 1);
}

#[test]
fn a_run_is_cancelled_by_its_progress_its_request_or_closing() {
    let judge = judge("", Duration::from_secs(30));
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    for way in ["progress", "request", "close"] {
        let run = editor.begin_command("runFull", "a.md", &[]);
        let token =
            editor.wait(|it| it["params"]["value"]["kind"] == "begin")["params"]["token"].clone();
        match way {
            "progress" => editor.notify("window/workDoneProgress/cancel", json!({"token": token})),
            "request" => editor.notify("$/cancelRequest", json!({"id": run})),
            _ => editor.close("a.md"),
        }
        editor.wait(|it| it["params"]["value"]["kind"] == "end");
        let answer = editor.finish(run);
        assert!(answer["cancelled"] == true || answer["code"] == -32800, "{way}: {answer}");
    }
    assert_eq!(editor.text("a.md"), script());
}

#[test]
fn the_writer_can_go_on_past_gate_0() {
    let judge = judge("gate0", Duration::ZERO);
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    editor.answers.insert(
        "window/showMessageRequest",
        Some(json!({"title": "Judge the other gates anyway"})),
    );
    editor.command("runFull", "a.md", &[]);
    editor.wait_for("window/showMessage");
    assert!(
        editor.text("a.md").contains("cognitive_depth: false")
            && editor.text("a.md").contains("two_beat_present: true")
    );
}

#[test]
fn the_judge_can_come_from_the_editors_settings() {
    let judge = judge("", Duration::ZERO);
    let options = json!({"judge": {"provider": "openai", "baseUrl": judge.env()[1].1, "model": "mock", "apiKey": null}});
    let sandbox = Sandbox::new();
    let mut editor = Editor::start_with(&sandbox, json!({"initializationOptions": options}));
    assert_eq!(
        editor.request("workspace/executeCommand", json!({"command": "voicegate.checkJudge"}))["ok"],
        true
    );
}

#[test]
fn a_run_on_a_post_changes_nothing_and_says_how_to_make_it_a_script() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("post.md", "A post.\n");
    assert!(
        editor.command("runFull", "post.md", &[])["error"].as_str().unwrap().contains("## Beat 1")
    );
    assert_eq!(editor.command("runFull", "closed.md", &[])["code"], -32602);
    assert_eq!(editor.text("post.md"), "A post.\n");
}

#[test]
fn personas_leave_notes_under_their_names_until_they_are_cleared() {
    let judge = judge("", Duration::ZERO);
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = editing(&sandbox);
    let answer = editor.command("personaReview", "a.md", &[]);
    assert!(answer["report"].as_str().unwrap().contains("a.md#L11,1"), "{answer}");
    assert!(
        editor
            .findings("a.md")
            .iter()
            .filter(|it| it.starts_with("persona/") && it.ends_with(TWO_BEAT))
            .count()
            == 3
    );
    assert_eq!(editor.seen("window/showDocument").len(), 1);
    editor.command("clearNotes", "a.md", &[]);
    assert_eq!(editor.findings("a.md"), [""; 0]);
}

#[test]
fn verify_marks_a_changed_figure_against_the_committed_saved_or_pinned_version() {
    let sandbox = Sandbox::new();
    let costing = |price: &str| format!("The lathe cost {price} in May.\n");
    let mut editor = Editor::start(&sandbox);
    sandbox.write("a.md", costing("$310"));
    editor.open("a.md", &costing("$310"));
    assert!(
        editor.command("verify", "a.md", &[])["error"]
            .as_str()
            .unwrap()
            .contains("no earlier version")
    );
    for arguments in
        ["init -q", "add a.md", "-c user.name=a -c user.email=a@example.com commit -qm a"]
    {
        let mut git = std::process::Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(sandbox.path(""));
        assert!(git.args(arguments.split(' ')).status().unwrap().success());
    }
    let verdict = |editor: &mut Editor| {
        editor.command("verify", "a.md", &[])["summary"].as_str().unwrap().to_owned()
    };
    editor.replace("a.md", "$310", "$130");
    assert_eq!(verdict(&mut editor), "FAIL: 1 error (against the saved version).");
    assert_eq!(editor.findings("a.md"), ["voice/changed-fact|$130"]);
    sandbox.write("a.md", costing("$130"));
    assert_eq!(verdict(&mut editor), "FAIL: 1 error (against the version that you opened).");
    editor.command("pinBaseline", "a.md", &[]);
    editor.replace("a.md", "cost", "was");
    assert_eq!(
        verdict(&mut editor),
        "PASS: no fact was lost, changed or invented (against the pinned version)."
    );
    assert_eq!(editor.findings("a.md"), [""; 0]);
}

#[test]
fn a_command_names_the_arguments_that_it_takes() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    for (command, arguments, takes) in [
        ("allowWord", vec![], "a word"),
        ("readAs", vec![json!("poem")], "\"script\" or \"prose\""),
        ("applyEdits", vec![json!(1), json!("edits")], "a version and a list of edits"),
        ("buildProfile", vec![json!(7)], "a list of samples"),
    ] {
        let answer = editor.command(command, "a.md", &arguments);
        let cause = answer["error"].as_str().unwrap_or_default();
        assert!(cause.starts_with(&format!("This command takes {takes}")), "{answer}");
    }
}
