//! The language server's standard features.

mod clients;
mod everyday;
mod reading;
mod standing;

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::editor::{Editor, labels};
use crate::support::Sandbox;

const SCRIPT: &str = "---\r\npillar_primary: 3\r\n---\r\n\r\n## Beat 1 (0:00–0:20)\r\n\r\n🚲 We had a seamless ride down to the sea!\r\n";
const FIXABLE: &str = "## Beat 1\r\n\r\nWe had a seamless ride. It ended by the sea!\r\n";
const FOUND: [&str; 2] = ["gate1/banned-word|seamless", "gate1/exclamation-mark|!"];

fn editing(sandbox: &Sandbox) -> Editor {
    let mut editor = Editor::start(sandbox);
    assert_eq!(editor.open("a.md", SCRIPT), FOUND);
    editor
}

#[test]
fn a_finding_has_a_hover_a_fix_and_ways_to_keep_it() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    let hover = editor.hover("a.md", "seamless");
    assert!(hover.starts_with("**Banned word** · Gate 1 (banned words)"), "{hover}");
    let titles = editor.actions("a.md", "seamless");
    assert!(titles[0].ends_with("with “smooth”"), "{titles:?}");
    assert_eq!(
        titles[1..4],
        ["Rewrite in my voice", "Ignore “seamless” here", "Always allow “seamless”"]
    );
    editor.act("a.md", "!", "Ignore");
    assert_eq!(editor.next_findings("a.md"), FOUND[..1]);
    editor.act("a.md", "seamless", "Always allow");
    assert_eq!(editor.findings("a.md"), [""; 0]);
    assert_eq!(sandbox.read("voicegate.toml"), "[words]\nallowed = [\"seamless\"]\n");
}

#[test]
fn fix_all_is_one_edit_with_every_safe_fix() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", FIXABLE);
    editor.act("a.md", "Beat", "Fix 2 findings");
    assert_eq!(editor.text("a.md"), FIXABLE.replace("seamless", "smooth").replace('!', "."));
}

#[test]
fn fix_all_as_a_command_says_what_it_changed() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", FIXABLE);
    let answer = editor.command("fixAll", "a.md", &[]);
    assert_eq!(answer["summary"], "Fixed “seamless” and “!”.");
    assert!(answer["report"].as_str().unwrap().contains("“smooth”"), "{answer}");
    assert_eq!(editor.text("a.md"), FIXABLE.replace("seamless", "smooth").replace('!', "."));
    let again = editor.command("fixAll", "a.md", &[]);
    assert!(again["summary"].as_str().unwrap().starts_with("There is nothing"), "{again}");
    assert_eq!(editor.seen("workspace/applyEdit").len(), 1);
}

#[test]
fn a_hover_has_examples_in_the_language_of_its_passage() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    assert!(!editor.hover("a.md", "seamless").contains("nahtlos"));
    editor.open("b.md", "## Beat 1\n\nDie Fahrt war für uns alle revolutionär.\n");
    let hover = editor.hover("b.md", "revolutionär");
    let example = hover.lines().find(|line| line.contains("Flagged")).unwrap();
    assert!(
        ["Die ", "Das ", "Der ", "Ein", "Wir ", "Unser"].iter().any(|it| example.contains(it)),
        "{hover}"
    );
}

#[test]
fn the_audit_is_one_fold() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    assert_eq!(editor.ask("foldingRange", "a.md", ""), json!([]));
    editor.command("runFull", "a.md", &[]);
    let folds = editor.ask("foldingRange", "a.md", "");
    let lines: Vec<&str> = editor.text("a.md").lines().collect();
    let line = |end: &str| folds[0][end].as_u64().unwrap() as usize;
    assert_eq!([lines[line("startLine")], lines[line("endLine") + 1]], ["voice_safety:", "---"]);
}

#[test]
fn personas_of_one_folder_are_held_against_each_other() {
    let sandbox = Sandbox::new();
    let persona = |concern: &str| format!("---\nprimary_concern: {concern}\n---\n");
    let shares =
        |found: Vec<String>| found.iter().any(|it| it.starts_with("persona/shared-concern"));
    sandbox.write("a.md", persona("Is it true?"));
    let mut editor = Editor::start(&sandbox);
    assert!(shares(editor.open("b.md", &persona("Is it true?"))));
    editor.open("a.md", &persona("Is it kind?"));
    sandbox.write("a.md", persona("Is it kind, though?"));
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("a.md")}}));
    assert!(!shares(editor.next_findings("b.md")));
}

#[test]
fn beats_are_in_the_outline_with_their_speaking_time() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    assert_eq!(labels(&editor.ask("documentSymbol", "a.md", ""), "name"), ["Beat 1 (0:00–0:20)"]);
    assert_eq!(labels(&editor.ask("inlayHint", "a.md", SCRIPT), "label"), ["≈ 4 s"]);
    editor.replace("a.md", "0:20", "0:02");
    assert_eq!(
        labels(&editor.ask("inlayHint", "a.md", "Beat"), "label"),
        ["≈ 4 s, overruns its 2 s by 2 s"]
    );
}

#[test]
fn frontmatter_keys_and_values_complete_while_the_yaml_is_half_typed() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", "---\npillar_primary:#1\nfor#2\nsources:\n  - #3\n---\n#4");
    let mut offered = |place| Some(editor.ask("completion", "a.md", place)).filter(Value::is_array);
    assert_eq!(offered("#1").unwrap()[6]["textEdit"]["newText"], " 7");
    assert_eq!(
        labels(&offered("#2").unwrap(), "label"),
        ["pillar_secondary", "voicegate", "target_duration", "format", "reflection"]
    );
    assert_eq!(
        labels(&offered("#3").unwrap(), "label"),
        ["text_excerpt", "author", "file", "readwise_id"]
    );
    assert_eq!(offered("#4"), None);
}

#[test]
fn a_config_reloads_and_a_broken_one_keeps_the_last_good_settings() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    sandbox.write("voicegate.toml", "words.allowed = ['seamless']");
    assert_eq!(editor.next_findings("a.md"), FOUND[1..]);
    sandbox.write("voicegate.toml", "\nwords.allowed = seamless");
    assert!(
        editor.wait_for("window/showMessage")["params"]["message"]
            .as_str()
            .unwrap()
            .contains("voicegate.toml:2:")
    );
    assert_eq!(editor.open("b.md", SCRIPT), FOUND[1..]);
    assert_eq!(editor.seen("window/showMessage").len(), 1);
    std::fs::remove_file(sandbox.path("voicegate.toml")).unwrap();
    assert_eq!(editor.next_findings("a.md"), FOUND);
}

#[test]
fn each_folder_has_its_config_and_an_untitled_buffer_that_of_the_first() {
    let sandbox = Sandbox::new();
    sandbox
        .write("one/voicegate.toml", "words.allowed = ['seamless']")
        .write("two/voicegate.toml", "");
    let folders = ["one", "two"].map(
        |name| json!({"name": name, "uri": format!("file://{}", sandbox.path(name).display())}),
    );
    let mut editor = Editor::start_with(
        &sandbox,
        json!({"workspaceFolders": folders, "initializationOptions": null}),
    );
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    assert_eq!(editor.open("one/a.md", SCRIPT), FOUND[1..]);
    assert_eq!(editor.open("two/a.md", SCRIPT), FOUND);
    assert_eq!(editor.open("untitled:Untitled-1", SCRIPT), FOUND[1..]);
}

#[test]
fn closing_clears_the_diagnostics_and_exit_ends_the_process() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    editor.close("a.md");
    assert_eq!(
        editor.wait_for("textDocument/publishDiagnostics")["params"]["diagnostics"],
        json!([])
    );
    editor.send(json!({"id": 99, "method": "shutdown"}));
    editor.finish(99);
    editor.send(json!({"method": "exit"}));
    assert_eq!(editor.process.wait().unwrap().code(), Some(0));
}

#[test]
fn the_end_of_input_ends_the_process_although_a_reply_is_owed() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.answers.insert("workspace/configuration", None);
    editor.wait_for("workspace/configuration");
    editor.stdin = None;
    assert_eq!(editor.process.wait().unwrap().code(), Some(0));
}

#[test]
fn half_an_emoji_or_a_broken_message_does_not_end_the_server() {
    let sandbox = Sandbox::new();
    let mut editor = editing(&sandbox);
    editor.send_raw("{not json");
    assert_eq!(editor.wait(|it| it.get("error").is_some())["error"]["code"], -32700);
    let change = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {
        "textDocument": {"uri": editor.uri("a.md"), "version": 2}, "contentChanges": [{"text": "# Beat\nHALF!"}]}});
    editor.send_raw(&change.to_string().replace("HALF", "a\\ud83d"));
    let published = editor.wait(|it| it["params"]["version"] == 2);
    assert_eq!(
        published["params"]["diagnostics"][1]["range"]["start"],
        json!({"line": 1, "character": 2})
    );
}

#[test]
fn an_editor_gets_a_thousand_findings_and_a_count_of_the_rest() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let found = editor.open("a.md", &format!("{SCRIPT}{}", "Go! ".repeat(1200)));
    assert_eq!((found.len(), found[0].as_str()), (1001, "config/too-many-findings|"));
    assert!(
        editor.seen("textDocument/publishDiagnostics")[0]["diagnostics"][0]["message"]
            .as_str()
            .unwrap()
            .starts_with("203 more")
    );
    assert_eq!(editor.open("b.md", &"x".repeat(11 << 20)), ["config/file-too-large|"]);
}

#[test]
fn random_edits_keep_the_servers_text_and_findings_equal_to_the_clients_and_the_clis() {
    let sandbox = Sandbox::new();
    let editor = RefCell::new(Editor::start(&sandbox));
    let typed = prop::sample::select(
        ["", "🚲", "\r", "\n", "\r\n", "ä", "\u{2028}", " seamless ", "!", " — ", "*", "\r\n\r\n"]
            .to_vec(),
    );
    let edits = prop::collection::vec((any::<u16>(), 0..4usize, typed), 1..40);
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&edits, |edits| {
        let mut editor = editor.borrow_mut();
        editor.open("untitled:a", SCRIPT);
        for (at, length, typed) in edits {
            let text = editor.text("untitled:a");
            let is_place = |&at: &usize| {
                text.is_char_boundary(at)
                    && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
            };
            let places: Vec<usize> = (30..=text.len()).filter(is_place).collect();
            let start = usize::from(at) % places.len();
            editor.edit(
                "untitled:a",
                places[start]..places[(start + length).min(places.len() - 1)],
                typed,
            );
        }
        let shown = editor.next_findings("untitled:a");
        let check = |text: &str| sandbox.run_with_stdin(&["check", "-", "--format", "json"], text);
        prop_assert_eq!(shown, check(editor.text("untitled:a")).findings());
        // The audit holds a hash of the server's text, which `check` compares with the client's.
        editor.command("runFull", "untitled:a", &[]);
        let audited = check(editor.text("untitled:a"));
        prop_assert!(
            editor.text("untitled:a").contains("hash:")
                && !audited.rules().contains(&"audit/stale".to_owned())
        );
        Ok(())
    });
    result.unwrap();
}
