//! What the server says of a document's state, and what it refuses on broken settings.

use serde_json::json;

use super::{FOUND, SCRIPT};
use crate::editor::{Editor, labels};
use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const TWO_BEAT: &str = "Wind helps. Hills teach.";

fn passing_judge() -> MockJudge {
    MockJudge::start(|call| call.answer(call.filled(true, TWO_BEAT)))
}

#[test]
fn broken_settings_stop_all_that_judges_or_writes_until_they_are_mended() {
    let judge = passing_judge();
    for file in ["voicegate.toml", "voice-fingerprint.json"] {
        let sandbox = Sandbox::new().with_env(judge.env());
        sandbox.write("voicegate.toml", "words.allowed = ['seamless']");
        let mut editor = Editor::start(&sandbox);
        editor.open("a.md", SCRIPT);
        sandbox.write(file, "<<<<<<< ours");
        for command in
            ["runFull", "review", "personaReview", "rewrite", "draft", "fixAll", "noPillars"]
        {
            let answer = editor.command(command, "a.md", &[]);
            assert!(answer["error"].as_str().unwrap().contains(file), "{command}: {answer}");
        }
        assert_eq!((editor.text("a.md"), judge.calls().len()), (SCRIPT, 0));
        assert_eq!(editor.findings("a.md"), FOUND[1..]);
        assert!(!editor.actions("a.md", "Beat").iter().any(|title| title.starts_with("Fix ")));
        let status = editor.command("status", "a.md", &[]);
        assert_eq!([&status["state"], &status["label"]], ["failed", "the settings cannot be read"]);
        assert_eq!(
            editor.ask("codeLens", "a.md", "")[0]["command"]["title"],
            format!("{file} cannot be read")
        );
        assert!(editor.command("report", "a.md", &[])["report"].as_str().unwrap().contains(":1: "));

        std::fs::remove_file(sandbox.path(file)).unwrap();
        assert_eq!(editor.command("status", "a.md", &[])["fault"], json!(null));
        let published = editor.seen("textDocument/publishDiagnostics");
        let last = published.iter().rfind(|it| it["uri"] == editor.uri(file)).unwrap();
        assert_eq!(last["diagnostics"], json!([]));
    }
}

#[test]
fn an_ignored_hit_reads_as_accepted() {
    let judge = passing_judge();
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &format!("{}\r\n{TWO_BEAT}\r\n", SCRIPT.replace('!', ".")));
    editor.act("a.md", "seamless", "Ignore");
    editor.command("runFull", "a.md", &[]);
    let status = editor.command("status", "a.md", &[]);
    assert_eq!([&status["state"], &status["label"]], ["passed", "passed, 1 accepted"]);
}

#[test]
fn a_draft_that_is_unlike_the_writer_says_so_and_a_readme_gets_no_score() {
    let sandbox = Sandbox::new();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
    assert_eq!(sandbox.run(&["profile", "build", &format!("{fixtures}/voice/samples")]).code, 0);
    let stiff =
        "Furthermore, the aforementioned regulatory framework, which was established by the \
        competent authorities, necessitates the comprehensive documentation of all procedures; \
        consequently, organisations are obliged to maintain extensive administrative records. "
            .repeat(12);
    let mut editor = Editor::start(&sandbox);
    editor.open("post.md", &stiff);
    let status = editor.command("status", "post.md", &[]);
    assert_eq!(status["voice"], "unlike");
    assert!(status["label"].as_str().unwrap().ends_with("sounds unlike you"), "{status}");
    editor.open("short.md", "Too short to tell.");
    let lens = &editor.ask("codeLens", "short.md", "")[0]["command"]["title"];
    assert!(lens.as_str().unwrap().starts_with("No voice match: it takes 80 words"), "{lens}");
    editor.open("README.md", &stiff);
    assert_eq!(editor.command("status", "README.md", &[])["voice"], json!(null));
    assert_eq!(labels(&editor.ask("codeLens", "README.md", ""), "command"), [""; 0]);
}

#[test]
fn the_notes_of_an_untitled_draft_survive_its_first_save() {
    let judge = passing_judge();
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = Editor::start(&sandbox);
    let text = format!("## Beat 1\n\n{TWO_BEAT}");
    editor.open("untitled:Untitled-1", &text);
    editor.command("personaReview", "untitled:Untitled-1", &[]);
    // VS Code opens the new file empty, fills it and saves it.
    editor.open("a.md", "");
    editor.edit("a.md", 0..0, &format!("{text}\n"));
    editor.next_findings("a.md");
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("a.md")}}));
    assert!(editor.next_findings("a.md").iter().any(|it| it.starts_with("persona/")));
    assert!(!editor.open("b.md", "## Beat 1\n").iter().any(|it| it.starts_with("persona/")));
}

#[test]
fn a_writer_without_pillars_can_say_so_for_good() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.open("a.md", "## Beat 1\n\nWe rode.\n"), ["gate5/missing-pillar|Beat 1"]);
    editor.act("a.md", "Beat 1", "I do not use pillars");
    assert_eq!(editor.findings("a.md"), [""; 0]);
    assert_eq!(sandbox.read("voicegate.toml"), "[rules]\ngate5 = \"off\"\n");
}

#[test]
fn the_overview_links_each_script_and_is_saved_only_as_a_web_page() {
    let sandbox = Sandbox::new();
    sandbox.write("[new]/a (1).md", SCRIPT.replace("pillar", "title: A | *B*\r\npillar"));
    sandbox.write("broken.md", b"PK\x03\x04");
    let mut editor = Editor::start(&sandbox);
    let answer = editor.command("overview", "", &[]);
    let report = answer["report"].as_str().unwrap();
    let link = format!(r"| [A \| \*B\*](<{}#L1,1>) |", editor.uri("%5Bnew%5D/a%20%281%29.md"));
    assert!(report.contains(&link) && report.contains("broken.md: it is a word"), "{report}");

    let [page, draft] = ["all.html", "broken.md"].map(|name| [json!(editor.uri(name))]);
    assert!(editor.command("saveOverview", "", &draft)["error"].is_string());
    assert_eq!(sandbox.read("broken.md"), "PK\u{3}\u{4}");
    let saved = editor.command("saveOverview", "", &page);
    assert_eq!(
        saved["summary"],
        "Saved 1 script to all.html, without 1 file that could not be read."
    );
    assert!(sandbox.read("all.html").contains("down to the sea"));
}

#[test]
fn with_no_samples_the_profile_opens_as_an_interview() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.command("buildProfile", "", &[json!([])]);
    assert_eq!(editor.seen("window/showDocument")[0]["uri"], editor.uri("Voice_Profile.md"));
    assert!(sandbox.read("Voice_Profile.md").contains('?'));
}

#[test]
fn a_word_that_is_banned_after_the_run_does_not_stand_under_a_pass() {
    let judge = passing_judge();
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("voicegate.toml", "words.allowed = ['seamless']");
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &format!("{}\r\n{TWO_BEAT}\r\n", SCRIPT.replace('!', ".")));
    editor.command("runFull", "a.md", &[]);
    let lens =
        |editor: &mut Editor| editor.ask("codeLens", "a.md", "")[0]["command"]["title"].clone();
    assert_eq!(
        lens(&mut editor),
        "Run full voice-safety (all gates passed, judged by openai/mock)"
    );
    sandbox.write("voicegate.toml", "");
    assert_eq!(
        editor.command("status", "a.md", &[])["summary"],
        "1 error, failed: banned words, judged by openai/mock"
    );
    assert_eq!(
        lens(&mut editor),
        "Run full voice-safety (failed: banned words, judged by openai/mock)"
    );
}
