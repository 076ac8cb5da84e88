//! Rewrites, drafts, the voice review and the profile, as an editor gets them.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const SCRIPT: &str = "---\npillar_primary: 3\n---\n\n## Beat 1\n\nGlue needs a night.\n\n## Beat 2\n\nThe bench will wait for you, so sign up.\n";
const PROMISE: &str = "The bench will wait for you, so take your time.";

/// Proposes `words` for every rewrite and draft.
fn writing(words: &'static str) -> (MockJudge, Sandbox) {
    let judge = MockJudge::start(move |call| {
        match call.name() {
        "rewrite" | "recast" => call.answer(json!({"correction": "Ends on a promise.", "passages": [words]})),
        "draft" => call
            .answer(json!({"form": "post", "format": "", "words_wanted": 0, "seconds_wanted": 0, "pillar_primary": 1, "sources": [], "parts": [words]})),
        "semantic" => call.answer(json!({"changes": []})),
        _ => call.answer(call.filled(true, "Glue needs a night.")),
    }
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    (judge, sandbox)
}

fn editing(sandbox: &Sandbox, is_rich: bool) -> Editor {
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}, "experimental": {"voicegate": {"proposals": is_rich, "reports": is_rich}}});
    let mut editor = Editor::start_with(sandbox, json!({"capabilities": capabilities}));
    editor.open("a.md", SCRIPT);
    editor
}

fn choosing(editor: &mut Editor, choice: Value) {
    editor.answers.insert("window/showMessageRequest", Some(choice));
}

#[test]
fn a_rewrite_is_shown_with_its_verdict_and_applied_only_when_accepted() {
    let (_judge, sandbox) = writing(PROMISE);
    let mut editor = editing(&sandbox, false);
    assert_eq!(editor.act("a.md", "sign up", "Rewrite in my voice")["accepted"], false);
    let question = editor.seen("window/showMessageRequest")[0]["message"].to_string();
    assert!(question.contains(PROMISE) && question.contains("PASS"), "{question}");
    assert_eq!(editor.text("a.md"), SCRIPT);
    choosing(&mut editor, json!({"title": "Accept"}));
    assert_eq!(editor.act("a.md", "sign up", "Rewrite in my voice")["accepted"], true);
    assert_eq!(editor.text("a.md"), SCRIPT.replace("sign up", "take your time"));
}

#[test]
fn in_an_editor_that_cannot_ask_a_proposal_waits_as_a_code_action() {
    let (_judge, sandbox) = writing(PROMISE);
    let mut editor = editing(&sandbox, false);
    editor.answers.insert("window/showMessageRequest", None);
    let rewrite = editor.begin_command("rewrite", "a.md", &[]);
    let question = editor.wait_for("window/showMessageRequest");
    editor.send(json!({"id": question["id"], "error": {"code": -32601, "message": "not found"}}));
    assert!(editor.finish(rewrite)["report"].as_str().unwrap().contains(PROMISE));
    assert_eq!(editor.text("a.md"), SCRIPT);
    editor.act("a.md", "bench", "Accept the proposal");
    assert_eq!(editor.text("a.md"), SCRIPT.replace("sign up", "take your time"));
}

#[test]
fn new_words_that_hold_the_old_ones_are_put_in_once() {
    let (_judge, sandbox) = writing("Glue needs a night. So do I.");
    let mut editor = editing(&sandbox, false);
    choosing(&mut editor, json!({"title": "Accept"}));
    editor.act("a.md", "Glue needs a night.", "Rewrite in my voice");
    assert_eq!(editor.text("a.md"), SCRIPT.replace("night.", "night. So do I."));
}

#[test]
fn a_proposal_survives_typing_elsewhere_and_is_withdrawn_when_its_passage_changes() {
    let (_judge, sandbox) = writing(PROMISE);
    let mut editor = editing(&sandbox, true);
    editor.answers.insert("voicegate/showProposal", None);
    let range = editor.range("a.md", "sign up");
    let rewrite = editor.begin_command("rewrite", "a.md", &[range]);
    let shown = editor.wait_for("voicegate/showProposal")["params"].clone();
    assert_eq!(shown["document"], SCRIPT.replace("sign up", "take your time"));
    editor.replace("a.md", "night", "day");
    editor.command("status", "a.md", &[]);
    assert!(editor.seen("voicegate/withdrawProposal").is_empty());
    editor.replace("a.md", "bench", "lathe");
    assert_eq!(editor.finish(rewrite)["accepted"], false);
    assert_eq!(editor.seen("voicegate/withdrawProposal"), [json!({"id": shown["id"]})]);
}

#[test]
fn a_rewrite_that_invents_a_figure_never_reaches_the_writer() {
    let (judge, sandbox) = writing("The bench will wait 30 days for you.");
    let mut editor = editing(&sandbox, false);
    assert!(
        editor.act("a.md", "sign up", "Rewrite in my voice")["error"]
            .as_str()
            .unwrap()
            .contains("30 days")
    );
    assert_eq!((judge.calls().len(), editor.seen("window/showMessageRequest").len()), (2, 0));
}

#[test]
fn a_draft_goes_into_a_new_file_or_is_proposed_for_an_untitled_brief() {
    let (_judge, sandbox) = writing("I glued the bench, and then I waited.");
    let mut editor = editing(&sandbox, false);
    sandbox.write("brief-draft.md", "Mine.");
    editor.open("brief.md", "glued the bench, waited");
    editor.command("draft", "brief.md", &[]);
    assert_eq!(
        [sandbox.read("brief-draft.md"), sandbox.read("brief-draft-2.md")],
        ["Mine.", "I glued the bench, and then I waited.\n"]
    );
    editor.open("untitled:b", "glued the bench, waited");
    choosing(&mut editor, json!({"title": "Accept"}));
    editor.command("draft", "untitled:b", &[]);
    assert_eq!(editor.text("untitled:b"), "I glued the bench, and then I waited.\n");
}

#[test]
fn a_review_opens_as_a_report_and_leaves_its_evidence_as_notes() {
    let (_judge, sandbox) = writing(PROMISE);
    let mut editor = editing(&sandbox, true);
    let answer = editor.command("review", "a.md", &[]);
    assert_eq!(editor.seen("voicegate/showReport")[0]["markdown"], answer["report"]);
    assert!(editor.hover("a.md", "Glue").contains("Generic"), "{answer}");
}

#[test]
fn a_reviews_rewrite_is_offered_until_it_is_accepted() {
    let (judge, sandbox) = writing("Glue needs a whole night.");
    let mut editor = editing(&sandbox, false);
    editor.command("review", "a.md", &[]);
    let calls = judge.calls().len();
    assert_eq!(editor.act("a.md", "needs", "Show the review's rewrite")["accepted"], false);
    choosing(&mut editor, json!({"title": "Accept"}));
    assert_eq!(editor.command("applyReview", "a.md", &[])["summary"], "Applied 1 of 1 rewrite.");
    assert_eq!(editor.text("a.md"), SCRIPT.replace("a night", "a whole night"));
    assert!(editor.command("applyReview", "a.md", &[])["error"].to_string().contains("waiting"));
    assert_eq!(judge.calls().len(), calls);
}

#[test]
fn a_whole_draft_is_proposed_with_what_it_changes() {
    let (_judge, sandbox) = writing("Glue needs a night, and I go home.");
    let text = "# Glue\n\nGlue needs a night.\n\nI head home.\n";
    let whole = [Value::Null, json!({"voice": true})];
    let mut editor = editing(&sandbox, false);
    let refused = editor.command("rewrite", "a.md", &whole);
    assert!(refused["error"].to_string().contains("no voice profile"), "{refused}");

    sandbox.write("Voice_Profile.md", "I join my sentences.");
    editor.open("b.md", text);
    choosing(&mut editor, json!({"title": "Accept"}));
    let answer = editor.command("rewrite", "b.md", &whole);
    assert_eq!(editor.text("b.md"), "# Glue\n\nGlue needs a night, and I go home.\n");
    assert_eq!(answer["proposal"]["changes"][1], "Words that went: head.", "{answer}");
    let offered = editor.act("b.md", "night", "Rebuild these paragraphs in my voice");
    assert!(offered["error"].to_string().contains("nothing to change"), "{offered}");
}

#[test]
fn that_one_is_actually_me_keeps_a_tell_from_coming_back() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.open("a.md", "I like utilizing offcuts.").len(), 1);
    editor.act("a.md", "utilizing", "That one is actually me");
    assert_eq!(editor.findings("a.md"), [""; 0]);
    assert!(sandbox.read("Voice_Profile.md").contains("utilizing"));
}

#[test]
fn a_profile_built_in_the_editor_gives_a_lens_with_its_reasons_on_hover() {
    let sandbox = Sandbox::new();
    let sample = |day: usize| {
        format!("On day {day} I planed the board, and it took a while. Then I swept. ").repeat(30)
    };
    (1..=6).for_each(|day| _ = sandbox.write(&format!("samples/{day}.md"), sample(day)));
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &"Notwithstanding the committee's considerable reservations regarding implementation, the proposal was adopted without amendment by all of the delegations. ".repeat(8));
    assert_eq!(editor.ask("codeLens", "a.md", ""), json!([]));
    let samples = json!([editor.uri("samples")]);
    editor.command("buildProfile", "", &[samples]);
    assert!(
        editor.ask("codeLens", "a.md", "")[0]["command"]["title"]
            .as_str()
            .unwrap()
            .starts_with("Voice match: ")
    );
    let first_word = json!({"textDocument": {"uri": editor.uri("a.md")}, "position": {"line": 0, "character": 0}});
    assert!(editor.request("textDocument/hover", first_word).to_string().contains("sentences"));
}

#[test]
fn a_pin_outlives_the_editor_and_without_one_the_nearest_other_version_serves() {
    let sandbox = Sandbox::new();
    let [first, second] = ["We glued 12 chairs.\n", "We glued 42 chairs.\n"];
    let mut editor = Editor::start(&sandbox);
    sandbox.write("a.md", first);
    editor.open("a.md", first);
    assert!(editor.command("verify", "a.md", &[])["error"].to_string().contains("no earlier"));
    editor.replace("a.md", "12", "42");
    let verdict = |editor: &mut Editor| {
        let answer = editor.command("verify", "a.md", &[]);
        json!([answer["status"], answer["against"]])
    };
    assert_eq!(verdict(&mut editor), json!(["FAIL", "saved"]));
    sandbox.write("a.md", second);
    assert_eq!(verdict(&mut editor), json!(["FAIL", "opened"]));
    editor.command("pinBaseline", "a.md", &[]);
    drop(editor);

    let mut editor = Editor::start(&sandbox);
    sandbox.write("a.md", first);
    editor.open("a.md", first);
    assert_eq!(verdict(&mut editor), json!(["FAIL", "pinned"]));
}
