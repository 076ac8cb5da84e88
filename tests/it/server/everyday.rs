//! The edges of what the editors' own tests show of a writer who saves and types meanwhile.

use serde_json::json;

use crate::editor::Editor;
use crate::support::Sandbox;

#[test]
fn what_voicegate_wrote_is_no_version_to_compare_with() {
    let sandbox = Sandbox::new();
    let script = "## Beat 1\n\nI cut 12 twigs.\n";
    sandbox.write("a.md", script);
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", script);
    editor.command("runFull", "a.md", &[]);
    editor.command("readAs", "a.md", &[json!("script")]);
    editor.replace("a.md", "I cut", "<!-- voicegate-disable-next-line -->\nI\ncut");
    let answer = editor.command("verify", "a.md", &[]);
    assert!(answer["error"].as_str().unwrap().contains("no earlier version"), "{answer}");
}

#[test]
fn the_note_of_a_loss_or_a_changed_key_goes_when_the_words_are_back() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open(
        "a.md",
        "---\nprice: 40\n---\n\nWe opened early. Mara paid $310 for flour. It rained.\n",
    );
    editor.replace("a.md", "40", "45");
    editor.replace("a.md", " Mara paid $310 for flour.", "");
    assert_eq!(editor.command("verify", "a.md", &[])["status"], "FAIL");
    let marked = editor.findings("a.md");
    assert!(marked.iter().any(|it| it.contains("We opened early.")), "{marked:?}");
    editor.replace("a.md", "45", "40");
    editor.replace("a.md", " It rained", " Mara paid $310 for flour. It rained");
    editor.command("status", "a.md", &[]);
    assert_eq!(editor.findings("a.md"), [""; 0]);
}

#[test]
fn a_profile_goes_where_the_open_draft_looks_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("sample.md", "I walked to the orchard, and it rained.\n");
    sandbox
        .write("ana/voicegate.toml", "profile = 'voice'")
        .write("ben/Voice_Profile.md", "Dry.\n");
    let mut editor = Editor::start(&sandbox);
    for (draft, folder) in [("ana/posts/a.md", "ana/voice/"), ("ben/a.md", "ben/"), ("cy/a.md", "")]
    {
        let further = [json!([editor.uri("sample.md")]), json!(editor.uri(draft))];
        editor.command("buildProfile", "", &further);
        assert!(sandbox.path(&format!("{folder}voice-fingerprint.json")).exists(), "{draft}");
    }
}

#[test]
fn a_folder_of_scripts_leaves_its_readme_and_its_subfolders_alone() {
    let sandbox = Sandbox::new();
    let config = "# Mine\n[words]\nbanned = ['hull']\n";
    sandbox.write("voicegate.toml", config);
    let asks = json!({"capabilities": {"window": {"showMessage": {}}}});
    let mut editor = Editor::start_with(&sandbox, asks);
    let choice = json!({"title": "Read its whole folder as scripts"});
    editor.answers.insert("window/showMessageRequest", Some(choice));
    editor.open("a.md", "We rowed.\n");
    assert!(!editor.command("speech", "a.md", &[])["error"].as_str().unwrap().contains("--as"));
    editor.wait_for("window/showMessage");
    assert!(sandbox.read("voicegate.toml").contains(config));
    for (name, kind) in [("b.md", "script"), ("README.md", "prose"), ("blog/c.md", "prose")] {
        editor.open(name, "We rowed.\n");
        assert_eq!(editor.command("status", name, &[])["kind"], kind, "{name}");
    }
}

#[test]
fn an_audit_that_is_in_is_not_written_again_for_what_is_typed_after_it() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", "## Beat 1\n\nI cut 12 twigs.\n");
    editor.answers.insert("workspace/applyEdit", None);
    let run = editor.begin_command("runFull", "a.md", &[]);
    let request = editor.wait(|it| it["method"] == "workspace/applyEdit");
    assert!(editor.apply(&request["params"]["edit"]));
    editor.replace("a.md", "twigs", "thin twigs");
    editor.send(json!({"id": request["id"], "result": {"applied": true}}));
    assert!(editor.finish(run)["error"].is_null());
    assert_eq!(editor.seen("workspace/applyEdit").len(), 1);
}
