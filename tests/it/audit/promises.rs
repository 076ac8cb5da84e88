//! A verdict or a note is not lost, and nothing private is sent.

use serde_json::json;

use super::{PAIR, SCRIPT, audited, judge, project, prompt_of, value_of};
use crate::editor::Editor;
use crate::mock_judge::{MockJudge, Reply};
use crate::support::Sandbox;

#[test]
fn a_run_that_cannot_judge_keeps_the_verdicts_on_the_same_text() {
    let (judge, down) = (judge(&["gate7"]), MockJudge::start(|_| Reply::error(403, "no")));
    let sandbox = project(&judge, "");
    assert_eq!(audited(&sandbox, "cognitive_depth"), (1, "true".into()));
    let text = sandbox.read("a.md");
    assert!(text.contains("<!-- voicegate: Gate 7:"));
    for elsewhere in [Sandbox::new(), Sandbox::new().with_env(down.env())] {
        let output = elsewhere.write("a.md", &text).run(&["audit", "--write", "a.md"]);
        assert!(output.code == 2 && output.stdout.contains("The audit keeps"), "{output:?}");
        assert_eq!(elsewhere.read("a.md"), text);
        elsewhere.write("a.md", text.replace("Excel", "a pencil"));
        assert_eq!(audited(&elsewhere, "cognitive_depth"), (2, "null".into()));
    }
}

#[test]
fn an_audit_of_two_judges_names_both() {
    let first = judge(&[]);
    let second = MockJudge::start(|call| match call.name() {
        "gate3" => Reply::error(403, "no"),
        _ => call.answer(call.filled(true, PAIR)),
    });
    let sandbox = project(&first, "");
    sandbox.run(&["audit", "--write", "a.md"]);
    let sandbox = sandbox.with_env(second.env()).with_env([("VOICEGATE_MODEL", "other".into())]);
    assert_eq!(audited(&sandbox, "two_beat_present"), (2, "true".into()));
    assert_eq!(value_of(&sandbox.read("a.md"), "model"), "\"openai/mock + openai/other\"");
}

#[test]
fn notes_on_untouched_passages_come_back_after_an_edit_and_a_reload() {
    let judge = judge(&["gate7"]);
    let sandbox = project(&judge, "");
    sandbox.run(&["audit", "--write", "a.md"]);
    let edited = sandbox.read("a.md").replace("Excel", "a pencil");
    let mut editor = Editor::start(&sandbox);
    editor.open("renamed.md", &edited);
    while !editor.wait_for("textDocument/publishDiagnostics").to_string().contains("gate7/unpaid") {
    }
    assert_eq!(judge.calls().len(), 4);
}

#[test]
fn after_a_flat_draft_the_writer_can_start_a_reflection() {
    let judge = judge(&["gate0"]);
    let sandbox = project(&judge, "");
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", SCRIPT);
    editor
        .answers
        .insert("window/showMessageRequest", Some(json!({"title": "Start a reflection"})));
    editor.command("runFull", "a.md", &[]);
    editor.wait_for("window/showMessage");
    assert!(sandbox.read("reflections/a.md").contains(PAIR));
    assert_eq!(judge.names(), ["gate0"]);

    sandbox.write("a.md", editor.text("a.md")).run(&["audit", "a.md"]);
    assert_eq!(judge.names(), ["gate0"], "an empty reflection is none");
    sandbox.write(
        "reflections/a.md",
        sandbox.read("reflections/a.md") + "I FEAR THE SEA. %% PRIVATE %%",
    );
    sandbox.run(&["audit", "a.md"]);
    let prompt = prompt_of(&judge, "redraft");
    assert!(
        prompt.contains("I FEAR")
            && !prompt.contains("PRIVATE")
            && !prompt.contains("start you off")
    );
}

#[cfg(unix)]
#[test]
fn no_link_brings_in_or_changes_a_file_outside_the_project() {
    use std::os::unix::fs::symlink;
    let private = SCRIPT.replace("catch.", "PRIVATE catch!");
    for (link, target, config) in [
        ("b.md", "Voice_Profile.md", ""),
        ("voice-authoring.md", "Voice_Profile.md", ""),
        ("my-reflection.md", "Voice_Profile.md", ""),
        ("away", "", "profile = 'away'"),
        ("away", "", "profile = 'away/new'"),
        ("away", "", "personas = 'away/new'"),
    ] {
        let judge = judge(&["gate0"]);
        let sandbox = project(&judge, "");
        sandbox.write("../outside/Voice_Profile.md", &private).write("voicegate.toml", config);
        symlink(sandbox.path("../outside").join(target), sandbox.path(link)).unwrap();
        for arguments in
            [&["fix"][..], &["audit", "--write", "--redraft", "."], &["persona", "new", "jo"]]
        {
            sandbox.run(arguments);
        }
        assert!(judge.calls().iter().all(|call| !call.prompt().contains("PRIVATE")), "{link}");
        assert_eq!(sandbox.read("../outside/Voice_Profile.md"), private);
        assert_eq!(sandbox.path("../outside").read_dir().unwrap().count(), 1, "{config}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_the_place_of_a_note_is_refused_and_not_waited_for() {
    for (name, config) in [
        ("a-reflection.md", ""),
        ("c.md", "[brand]\ncanon = ['c.md']"),
        ("voice-rules.md", "profile = '.'"),
    ] {
        let judge = judge(&[]);
        let sandbox = project(&judge, "");
        assert!(
            std::process::Command::new("mkfifo")
                .arg(sandbox.path(name))
                .status()
                .unwrap()
                .success()
        );
        let output = sandbox.write("voicegate.toml", config).run(&["audit", "a.md"]);
        assert!(format!("{output:?}").contains("not a regular file"), "{output:?}");
    }
}
