//! The meaning model, through the binary. The ignored tests need the real one, in the folder that
//! VOICEGATE_MEANING_MODEL names: `.ci/run meaning` fetches it and runs them.

use std::fs;

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::editor::Editor;
use crate::mock_judge::{MockJudge, Reply};
use crate::support::Sandbox;

const VARIABLE: &str = "VOICEGATE_MEANING_MODEL";
const SEMANTIC: [&str; 6] = ["verify", "a.md", "b.md", "--semantic", "--format", "json"];

/// A hub that is down, and a user whose downloads go there.
fn without_model() -> (MockJudge, Sandbox) {
    let hub = MockJudge::start(|_| Reply::error(503, "down"));
    let sandbox = Sandbox::new().with_env([("HF_ENDPOINT", hub.url())]);
    sandbox.write("a.md", "It rained.").write("b.md", "It rained.");
    (hub, sandbox)
}

fn with_real_model() -> Sandbox {
    Sandbox::new().with_env([(VARIABLE, std::env::var(VARIABLE).expect(VARIABLE))])
}

fn state(sandbox: &Sandbox, command: &str) -> (i32, Value) {
    let output = sandbox.run(&["model", command, "--format", "json"]);
    (output.code, output.json()["state"].take())
}

/// The command line and an agent both hear `cause`, and no PASS. Plain `verify` is as it was.
#[track_caller]
fn assert_unable(sandbox: &Sandbox, cause: &str) {
    let output = sandbox.run(&SEMANTIC);
    assert_eq!((output.code, &output.json()["status"]), (2, &json!("REVIEW")));
    assert!(output.json()["semantic"]["not_judged"].to_string().contains(cause), "{output:?}");
    let texts = json!({"before": "It rained.", "after": "It rained.", "semantic": true});
    let result = Agent::start(sandbox, "").call("verify", texts);
    assert!(result["isError"] == true && result.to_string().contains(cause), "{result}");
    assert_eq!(sandbox.run(&["verify", "a.md", "b.md", "--strict"]).code, 0);
}

#[test]
fn a_missing_model_is_named_and_only_fetch_downloads_it() {
    let (hub, sandbox) = without_model();
    assert_eq!(state(&sandbox, "status"), (1, json!("missing")));
    assert_unable(&sandbox, "`voicegate model fetch` downloads it (574 MB)");
    let doctor = sandbox.run(&["doctor"]);
    assert!(doctor.code == 0 && doctor.stdout.contains("model fetch"), "{doctor:?}");
    let judge = MockJudge::start(|call| call.answer(json!({"changes": []})));
    let sandbox = sandbox.with_env(judge.env());
    let judged = sandbox.run(&SEMANTIC);
    assert!(judged.code == 0 && judged.stderr.contains("Only the judge"), "{judged:?}");
    assert!(hub.calls().is_empty());
    let fetch = sandbox.run(&["model", "fetch"]);
    assert!(fetch.code == 2 && fetch.stderr.contains("503"), "{fetch:?}");
    assert!(hub.calls()[0].path.ends_with("/b5113eb38ab63efdd7f280f8c144ea8b13f978ce/config.json"));
}

#[test]
fn a_damaged_model_is_named_and_can_be_removed() {
    let (_hub, sandbox) = without_model();
    let folder = sandbox.home().join(".cache/voicegate/meaning-model");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("model.safetensors"), "").unwrap();
    fs::write(folder.join("config.json"), " ".repeat(1093)).unwrap();
    assert_eq!(state(&sandbox, "status"), (1, json!("damaged")));
    assert_unable(&sandbox, "is damaged: config.json does not have the right SHA-256 hash");
    assert_eq!(sandbox.run(&["doctor"]).code, 2);
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", "It rained.");
    let answer = editor.command("verify", "a.md", &[json!({"against": "opened"})]);
    assert!(answer["status"] == "REVIEW" && answer["report"].to_string().contains("is damaged"));
    assert_eq!(state(&sandbox, "remove"), (0, json!("missing")));
    assert!(!folder.exists());
}

#[test]
fn a_folder_of_the_users_own_is_neither_overwritten_nor_removed() {
    let (hub, sandbox) = without_model();
    let config = sandbox.home().join(".config/voicegate");
    fs::create_dir_all(config.join("mine")).unwrap();
    fs::write(config.join("config.toml"), "meaning_model = 'mine'").unwrap();
    fs::write(config.join("mine/config.json"), "{}").unwrap();
    assert_unable(&sandbox, "`meaning_model` in your user config names");
    for command in ["fetch", "remove"] {
        assert_eq!(sandbox.run(&["model", command]).code, 2);
    }
    assert_eq!(fs::read_to_string(config.join("mine/config.json")).unwrap(), "{}");
    assert!(hub.calls().is_empty());
    assert_unable(&sandbox.with_env([(VARIABLE, "/nowhere".into())]), "config.json is missing");
}

#[test]
fn an_editor_offers_the_download_once_with_its_size() {
    let (hub, sandbox) = without_model();
    let verifying = || {
        let asks = json!({"capabilities": {"window": {"showMessage": {}}}});
        let mut editor = Editor::start_with(&sandbox, asks);
        editor.answers.insert("window/showMessageRequest", Some(json!({"title": "Download"})));
        editor.open("a.md", "It rained.");
        editor.begin_command("verify", "a.md", &[json!({"against": "opened"})]);
        editor
    };
    let offers = |editor: &Editor| {
        editor.received.iter().filter(|it| it.to_string().contains("(574 MB)?")).count()
    };
    let mut first = verifying();
    first.wait(|it| it["params"]["message"].to_string().contains("Cannot fetch config.json"));
    assert_eq!((offers(&first), hub.calls().len()), (1, 1));
    let mut second = verifying();
    second.command("verify", "a.md", &[json!({"against": "opened"})]);
    assert_eq!(second.command("fetchModel", "a.md", &[])["ok"], false);
    assert_eq!((offers(&second), hub.calls().len()), (0, 2));
}

#[test]
#[ignore = "needs the real model"]
fn the_real_model_tells_a_change_of_meaning_from_an_honest_edit() {
    let sandbox = with_real_model();
    let mut agent = Agent::start(&sandbox, "");
    for (before, after, status) in [
        ("The potters had warned the buyers.", "The buyers had warned the potters.", "REVIEW"),
        ("The director left after the audit.", "The director was fired after the audit.", "REVIEW"),
        ("Der Töpfer verkaufte den Ofen.", "Der Töpfer putzte den Ofen.", "REVIEW"),
        ("The kiln cooled. The glaze held.", "The kiln cooled and the glaze held.", "PASS"),
        ("The door was not locked at night.", "The door stayed unlocked overnight.", "PASS"),
        ("The kiln cost $900.", "The kiln cost $901.", "FAIL"),
    ] {
        let texts = json!({"before": before, "after": after, "semantic": true});
        let result = agent.call("verify", texts);
        assert_eq!(result["structuredContent"]["status"], status, "{result}");
    }
    let scores = sandbox.home().join(".cache/voicegate/scores");
    let written = || scores.metadata().unwrap().modified().unwrap();
    let before = written();
    sandbox.write("a.md", "The potters had warned the buyers.");
    sandbox.write("b.md", "The buyers had warned the potters.");
    let report = sandbox.run(&SEMANTIC).json();
    assert_eq!(report["semantic"]["status"], "REVIEW");
    assert_eq!(written(), before, "the scores came from the cache");
}

#[test]
#[ignore = "needs the real model"]
fn the_real_model_stops_what_a_lenient_judge_lets_pass() {
    let changes = [
        ("The potters had warned the buyers.", "The buyers had warned the potters.", "REVIEW"),
        ("The kiln works.", "The kiln works and saves money.", "REVIEW"),
        ("Salt matters more than anything in dough.", "Salt plays a big part in dough.", "REVIEW"),
        ("The glaze held.", "The glaze held.", "PASS"),
    ];
    let judge = MockJudge::start(move |call| match call.name() {
        "semantic" => call.answer(json!({"changes": []})),
        _ => call.answer(json!({"correction": "Plainer.", "passages": changes.map(|it| it.1)})),
    });
    let sandbox = with_real_model().with_env(judge.env());
    let flagged = |it: &str| format!("It's worth noting that {}\n\n", it.to_lowercase());
    sandbox.write("a.md", changes.map(|it| flagged(it.0)).concat());
    let report = sandbox.run(&["rewrite", "a.md", "--format", "json"]).json();
    for (index, (.., status)) in changes.into_iter().enumerate() {
        assert_eq!(report["rewrites"][index]["status"], status, "{report:#}");
    }
}
