//! Quotes against their real sources, and `voicegate quote`.

use serde_json::json;

use crate::agent::Agent;
use crate::audit::{PAIR, value_of};
use crate::editor::Editor;
use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const TRUE: &str = "You lift a stone once and you put it where it wants to go.";
const BENT: &str = "You lift a stone twice and you put it where it has to go.";
const INTERVIEW: &str = include_str!("../../fixtures/library/sources/interview.srt");

/// The project in `fixtures/library`.
fn with_library(sandbox: Sandbox) -> Sandbox {
    for name in ["voicegate.toml", "wall.md", "sources/interview.srt", "sources/highlights.csv"] {
        let path = format!("{}/fixtures/library/{name}", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(name, std::fs::read(path).unwrap());
    }
    sandbox
}

fn script(entries: &str, quote: &str) -> String {
    format!(
        "---\npillar_primary: 1\nsources:\n{entries}---\n\n## Beat 1\n\nI wrote it down. *\"{quote}\"*\n\n## Beat 2\n\n{PAIR}\n"
    )
}

fn quoting(excerpt: &str, key: &str) -> String {
    script(&format!("  - {key}\n    text_excerpt: {excerpt}\n"), excerpt)
}

/// Each finding of Gate 2 as "severity rule message".
fn checked(sandbox: &Sandbox, text: &str) -> String {
    let report = sandbox.write("a.md", text).run(&["check", "a.md", "--format", "json"]).json();
    let findings = report["files"][0]["findings"].as_array().unwrap().iter();
    let lines = findings
        .map(|it| ["severity", "rule", "message"].map(|key| it[key].as_str().unwrap()).join(" "));
    lines.filter(|it| it.contains(" gate2/")).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_excerpt_is_looked_up() {
    let sandbox = with_library(Sandbox::new());
    let (anywhere, named) = ("author: Odile Ferrand", "file: sources/interview.srt");
    for key in [anywhere, named, "file: interview.srt"] {
        assert_eq!(checked(&sandbox, &quoting(TRUE, key)), "");
        let said = checked(&sandbox, &quoting(BENT, key));
        assert!(
            said.starts_with("error gate2/misquoted-source “twice” should be “once”"),
            "{said}"
        );
        assert!(said.contains(TRUE) && said.contains("14:05 in sources/interview.srt"), "{said}");
    }
    let said = checked(&sandbox, &quoting(TRUE, "author: Jun Abara"));
    assert!(said.starts_with("warning gate2/unsourced-quote") && said.contains("Odile"), "{said}");
    let unnamed = quoting(TRUE, "id: 1").replace("I wrote it down.", "Jun Abara said,");
    assert!(checked(&sandbox, &unnamed).contains("Odile Ferrand, not Jun Abara"));
    let note = "Walls are just slow rivers.";
    assert!(checked(&sandbox, &quoting(note, anywhere)).starts_with("warning gate2/not-in-source"));
    assert!(checked(&sandbox, &quoting(note, named)).starts_with("error gate2/not-in-source"));
}

#[test]
fn the_example_shows_what_the_manual_says() {
    let sandbox = with_library(Sandbox::new());
    assert_eq!(
        sandbox.run(&["check", "wall.md", "--format", "json"]).rules(),
        ["gate2/misquoted-source"]
    );
    assert!(
        sandbox.run(&["quote", "dry", "wall"]).stdout.starts_with("  - author: \"Petra Sandoval")
    );
}

#[test]
fn a_script_does_not_vouch_for_its_own_quotes() {
    let sandbox = with_library(Sandbox::new());
    sandbox.write("voicegate.toml", "library = ['.']").write(".gitignore", "sources\n");
    assert!(checked(&sandbox, &quoting(BENT, "id: 1")).contains("misquoted-source"));
    assert!(checked(&sandbox, &quoting(BENT, "file: wall.md")).contains("is a script"));
}

#[test]
#[cfg(unix)]
fn only_the_users_own_config_leads_out_of_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/talks/interview.srt", INTERVIEW).write("sources/a.txt", "Mud.");
    std::os::unix::fs::symlink("../../home/talks/interview.srt", sandbox.path("sources/link.srt"))
        .unwrap();
    sandbox.write("voicegate.toml", "library = ['../home/talks']");
    assert!(sandbox.run(&["quote", "stone"]).stderr.contains("outside the project"));
    sandbox.write("voicegate.toml", "library = ['sources']");
    for key in ["id: 1", "file: sources/link.srt", "file: ../home/talks/interview.srt"] {
        let said = checked(&sandbox, &quoting(BENT, key));
        assert!(said.contains("the project") && !said.contains("once"), "{said}");
    }
    sandbox.write("../home/.config/voicegate/config.toml", "library = ['~/talks']");
    assert!(checked(&sandbox, &quoting(BENT, "id: 1")).contains(TRUE));
    assert_eq!(
        checked(&sandbox, &script(&sandbox.run(&["quote", "lift", "stone"]).stdout, TRUE)),
        ""
    );
}

#[test]
fn an_audit_passes_no_quote_that_was_not_confirmed() {
    let judge = MockJudge::passing(PAIR);
    let sandbox = Sandbox::new().with_env(judge.env());
    let audited = |text: String| {
        let output = sandbox.write("a.md", text).run(&["audit", "--write", "a.md"]);
        let is_true = value_of(&sandbox.read("a.md"), "verbatim_quotes_unchanged") == "true";
        (output.code, is_true, output.stdout + &output.stderr)
    };
    let (code, is_true, said) = audited(quoting(BENT, "id: 1"));
    assert!(code == 0 && is_true && said.contains("frontmatter alone"), "{said}");

    sandbox.write("voicegate.toml", "library = ['sources']").write("sources/a.srt", INTERVIEW);
    assert!(matches!(audited(quoting(BENT, "id: 1")), (1, false, _)));
    assert!(matches!(audited(quoting(TRUE, "file: gone.srt")), (1, false, _)));
    let invented = "Mortar is for people who are afraid.";
    assert!(matches!(audited(quoting(invented, "id: 1")), (0, false, _)));

    sandbox.write("sources/book.pdf", "%PDF-");
    let (code, is_true, said) = audited(quoting(invented, "id: 1"));
    assert!(code != 0 && !is_true && said.contains("book.pdf"), "{said}");
    let (code, is_true, said) = audited(quoting(TRUE, "id: 1"));
    assert!(code == 0 && is_true && said.contains("book.pdf"), "{said}");
    assert!(judge.calls().iter().all(|it| !it.prompt().contains("three metres")));
}

#[test]
fn a_draft_with_a_bent_quote_fails_and_the_library_stays_at_home() {
    let judge = MockJudge::start(|call| {
        let mut answer = call.filled(true, BENT);
        if call.name() == "draft" {
            answer["form"] = json!("script");
            answer["pillar_primary"] = json!(1);
            answer["sources"] =
                json!([{"id_key": "", "id": "", "author": "", "text_excerpt": BENT}]);
            answer["parts"] = json!([format!("*\"{BENT}\"*")]);
        }
        call.answer(answer)
    });
    let sandbox = with_library(Sandbox::new().with_env(judge.env()));
    let output =
        sandbox.write("brief.md", format!("A reel on this: {BENT}")).run(&["draft", "brief.md"]);
    assert!(output.code == 1 && output.stderr.contains(TRUE), "{output:?}");
    assert!(judge.calls().iter().all(|it| !it.prompt().contains("wants to go")));
    let page = sandbox.run(&["status", "wall.md", "--format", "html"]).stdout;
    assert!(page.contains("has to go") && !page.contains("wants to go"), "{page}");
}

#[test]
fn a_quote_is_found_ready_to_paste() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["quote", "stone"]).stderr.contains("no library"));
    let sandbox = with_library(sandbox);
    let awkward = "She said: \"frost #1 is C:\\walls\" - really.";
    sandbox.write("sources/odd: name.txt", awkward);
    for (words, excerpt) in [("stones lifted", TRUE), ("said frost walls", awkward)] {
        let found = sandbox.run(&["quote", words, "--limit", "1"]).stdout;
        assert_eq!(checked(&sandbox, &script(&found, excerpt)), "", "{found}");
    }
    let first = &sandbox.run(&["quote", "frost", "joint", "--format", "json"]).json()["quotes"][0];
    assert_eq!((&first["author"], &first["place"]), (&json!("Petra Sandoval"), &json!("page 88")));
    assert_eq!(sandbox.run(&["quote", "rivers"]).code, 1);
}

#[test]
fn one_fix_mends_the_excerpt_and_the_body() {
    let sandbox = with_library(Sandbox::new());
    let mut editor = Editor::start(&sandbox);
    let folded = BENT.replace(" and", "\n      and");
    for (number, entry) in [
        format!("  - text_excerpt: {BENT}\n    id: 1\n"),
        format!("  - text_excerpt: '{folded}' # mine\n    id: 1\n"),
        format!("  - text_excerpt: >\n      {folded}\n\n    id: 1\n"),
        format!("  - {{ text_excerpt: \"{BENT}\", id: 1 }}\n"),
    ]
    .iter()
    .enumerate()
    {
        let name = format!("{number}.md");
        editor.open(&name, &script(entry, BENT));
        editor.act(&name, "go.\"*", "Use the source's words");
        let text = editor.text(&name).to_owned();
        assert!(text.matches(TRUE).count() == 2 && text.contains("id: 1"), "{text}");
        assert_eq!(checked(&sandbox, &text), "");
    }
}

#[test]
fn the_server_notices_when_a_source_changes() {
    let sandbox = with_library(Sandbox::new());
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.open("a.md", &quoting(TRUE, "id: 1")), [""; 0]);
    sandbox.write("sources/interview.srt", INTERVIEW.replace("once", "seldom"));
    assert!(editor.next_findings("a.md")[0].contains("misquoted-source"));
    sandbox.write("sources/new/notes.txt", TRUE);
    assert_eq!(editor.next_findings("a.md"), [""; 0]);
}

#[test]
fn the_writer_sees_the_source_and_may_overrule_it() {
    let sandbox = with_library(Sandbox::new());
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &quoting(BENT, "id: 1"));
    let hover = editor.hover("a.md", "go.\"*");
    for part in ["Odile Ferrand", "14:05", "hurry a wall", "interview.srt#L6"] {
        assert!(hover.contains(part), "{hover}");
    }
    editor.act("a.md", "go.\"*", "The transcript is wrong here");
    assert_eq!(checked(&sandbox, editor.text("a.md")), "");
}

#[test]
fn a_quote_is_inserted_with_its_source() {
    let sandbox = with_library(Sandbox::new());
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &quoting(TRUE, "id: 1").replace("down.", "down. frost joint"));
    let quote = editor.command("findQuote", "a.md", &[json!("frost joint")])["quotes"][0].clone();
    editor.command("insertQuote", "a.md", &[editor.range("a.md", "frost joint"), quote]);
    let text = editor.text("a.md");
    assert!(text.contains("down. *\"Frost finds") && text.contains("place: \"page 88\""), "{text}");
    assert_eq!(checked(&sandbox, text), "");
    let error = &editor.command("findQuote", "a.md", &[json!("mortar")])["error"];
    assert!(error.as_str().unwrap().contains("No passage"), "{error}");
}

#[test]
fn an_agent_finds_quotes_in_its_own_folder_alone() {
    let sandbox = with_library(Sandbox::new());
    let found = Agent::start(&sandbox, "").call("find_quote", json!({"words": "lift stone"}));
    assert!(found.to_string().contains(TRUE), "{found}");
    sandbox.write("client/a.md", quoting(BENT, "file: sources/interview.srt"));
    sandbox.write("client/b.md", quoting(BENT, "id: 1"));
    let mut agent = Agent::start(&sandbox, "client");
    for (tool, arguments) in [
        ("find_quote", json!({"words": "lift stone"})),
        ("check", json!({"path": "a.md"})),
        ("check", json!({"path": "b.md"})),
    ] {
        let said = agent.call(tool, arguments).to_string();
        assert!(!said.contains("wants to go") && said.contains("sources"), "{said}");
    }
}

#[test]
fn a_keystroke_waits_for_no_search_of_a_large_library() {
    let sandbox = with_library(Sandbox::new());
    let book: String = (0..12_000).map(|at| format!("Entry {at} is of no use.\n\n")).collect();
    let mut editor = Editor::start(sandbox.write("sources/book.txt", book));
    let text = quoting(TRUE, "title: Walls");
    assert_eq!(editor.open("a.md", &text), [""; 0]);
    editor.edit("a.md", 0..text.len(), &quoting(BENT, "title: Walls"));
    assert_eq!(editor.next_findings("a.md"), [""; 0]);
    let misquoted = "gate2/misquoted-source";
    while !editor.wait_for("textDocument/publishDiagnostics").to_string().contains(misquoted) {}
    assert_eq!(editor.command("status", "a.md", &[])["state"], "failed");
}

#[test]
fn a_source_past_the_limit_is_named_and_passes_no_quote() {
    let sandbox = with_library(Sandbox::new());
    let huge = std::fs::File::create(sandbox.path("huge.txt")).unwrap();
    huge.set_len(51 << 20).unwrap();
    let output = sandbox.write("a.md", quoting(TRUE, "file: huge.txt")).run(&["check", "a.md"]);
    assert!(output.code == 1 && output.stdout.contains("limit of 50 MB"), "{output:?}");
}

#[test]
fn a_library_past_its_limit_confirms_no_quote_from_the_rest() {
    let sandbox = with_library(Sandbox::new());
    for number in 0..5 {
        let huge = std::fs::File::create(sandbox.path(&format!("sources/a{number}.txt"))).unwrap();
        huge.set_len(51 << 20).unwrap();
    }
    let found = checked(&sandbox, &quoting(TRUE, "title: The wall"));
    assert!(found.contains("gate2/not-in-source") && found.contains("limit of"), "{found}");
}
