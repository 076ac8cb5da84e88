//! Editors differ in what they understand, and in how they spell a file's URI.

use serde_json::{Value, json};

use super::{FOUND, SCRIPT};
use crate::editor::{Editor, labels};
use crate::support::Sandbox;

fn with_extensions(sandbox: &Sandbox, extensions: Value) -> Editor {
    let capabilities = json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
        "experimental": {"voicegate": extensions},
    });
    Editor::start_with(sandbox, json!({"capabilities": capabilities}))
}

#[test]
fn raw_brackets_in_a_uri_are_accepted_and_answered_in_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("[show]/voicegate.toml", "words.allowed = ['seamless']");
    let root = format!("file://{}", sandbox.path("[show]").display());
    let mut editor = Editor::start_with(&sandbox, json!({"rootUri": root}));
    let name = "[show]/[draft]%20a.md";
    assert_eq!(editor.open(name, SCRIPT), FOUND[1..]);
    assert_eq!(editor.open("untitled:b", SCRIPT), FOUND[1..]);
    assert_eq!(editor.act(name, "!", "Ignore"), true);
    editor.act(name, "Beat", "Run full");
    assert!(editor.text(name).contains("voice_safety:"));

    // A draft may hold such a URI too, which has to stay as it is.
    editor.replace(name, "🚲", &root);
    editor.replace(name, "We had", "It was");
    assert_eq!(editor.ask("hover", name, "seamless"), Value::Null);
    editor.replace(name, "sea", "revolutionary sea");
    assert!(editor.next_findings(name).contains(&"gate1/banned-word|revolutionary".to_owned()));
}

#[test]
fn a_client_that_declares_nothing_gets_commands_flat_symbols_and_plain_text() {
    let sandbox = Sandbox::new();
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
    let mut editor = Editor::start_with(&sandbox, json!({"capabilities": capabilities}));
    editor.open("a.md", SCRIPT);
    let hover = &editor.ask("hover", "a.md", "seamless")["contents"];
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with("Banned word ·"), "{hover}");
    assert_eq!(editor.ask("documentSymbol", "a.md", "")[0]["location"]["uri"], editor.uri("a.md"));
    let keys = editor.ask("completion", "a.md", "pillar_primary");
    assert_eq!(keys[0]["documentation"]["kind"], "plaintext");

    let actions = editor.ask("codeAction", "a.md", "seamless");
    assert!(labels(&actions, "command").iter().all(|id| id.starts_with("voicegate.")));
    editor.request("workspace/executeCommand", actions[0].clone());
    assert_eq!(editor.text("a.md"), SCRIPT.replace("seamless", "smooth"));
    let stale = editor.request("workspace/executeCommand", actions[0].clone());
    assert!(stale["error"].as_str().unwrap().contains("has changed"), "{stale}");
    assert_eq!(editor.text("a.md"), SCRIPT.replace("seamless", "smooth"));
}

#[test]
fn a_client_that_names_a_whole_lines_findings_gets_the_actions_of_the_one_at_the_cursor() {
    let sandbox = Sandbox::new();
    let mut editor = with_extensions(&sandbox, json!({"reports": true}));
    editor.open("a.md", &format!("{SCRIPT}So, a revolutionary bike! A game-changing day!\r\n"));
    let all = editor.seen("textDocument/publishDiagnostics")[0]["diagnostics"].clone();
    assert!(all.as_array().unwrap().len() > 4);
    for needle in ["volutionary", "So,"] {
        let cursor = &editor.range("a.md", needle)["start"];
        let params = json!({
            "textDocument": {"uri": editor.uri("a.md")},
            "range": {"start": cursor, "end": cursor},
            "context": {"diagnostics": all.as_array().unwrap()[2..], "triggerKind": 1},
        });
        let mut titles = labels(&editor.request("textDocument/codeAction", params), "title");
        titles.retain(|title| {
            !title.contains("“revolutionary”")
                && !title.starts_with("This is")
                && !title.starts_with("Replace with")
        });
        assert_eq!(titles, ["Rewrite in my voice"]);
    }
}

#[test]
fn a_hover_does_not_repeat_a_message_that_the_editor_shows_itself() {
    let sandbox = Sandbox::new();
    for shows_it in [false, true] {
        let mut editor = with_extensions(&sandbox, json!({"diagnosticsInHover": shows_it}));
        editor.open("a.md", SCRIPT);
        let published = &editor.seen("textDocument/publishDiagnostics")[0];
        let message = published["diagnostics"][0]["message"].as_str().unwrap();
        let hover = editor.hover("a.md", "seamless");
        assert_eq!(hover.contains(message), !shows_it, "{hover}");
        assert!(hover.contains("Flagged"), "{hover}");
    }
}

#[test]
fn the_editors_own_model_can_be_the_judge_and_its_refusal_is_the_cause() {
    let sandbox = Sandbox::new().with_env([("VOICEGATE_PROVIDER", "editor".to_owned())]);
    let mut editor = with_extensions(&sandbox, json!({"models": true}));
    editor.answers.insert("voicegate/askModel", None);
    editor.open("a.md", SCRIPT);
    let run = editor.begin_command("runFull", "a.md", &[]);
    let question = editor.wait_for("voicegate/askModel");
    assert!(question["params"]["prompt"].as_str().unwrap().contains("down to the sea"));
    editor.send(json!({"id": question["id"], "error": {"code": -32803, "message": "no consent"}}));
    assert!(editor.finish(run)["report"].as_str().unwrap().contains("no consent"));
    assert!(editor.text("a.md").contains("cognitive_depth: null"));
}

#[test]
fn a_report_names_its_file_and_version() {
    let sandbox = Sandbox::new();
    let mut editor = with_extensions(&sandbox, json!({"reports": true}));
    editor.open("my_ride.md", SCRIPT);
    editor.replace("my_ride.md", "sea!", "lake!");
    editor.command("report", "my_ride.md", &[]);
    let report = &editor.seen("voicegate/showReport")[0];
    assert_eq!(report["markdown"].as_str().unwrap().lines().nth(2), Some(r"*my\_ride.md*"));
    assert_eq!([&report["version"], &report["renew"]], [&json!(2), &json!("voicegate.report")]);
}
