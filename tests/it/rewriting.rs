//! `verify`, `rewrite`, `review`, `draft` and `profile build --describe`, through the binary.

use serde_json::{Value, json};

use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const SCRIPT: &str =
    "---\r\npillar_primary: 3\r\n---\r\n\r\n## Beat 1\r\n\r\nThe firing was seamless.\r\n";

fn answering(answer: Value) -> (MockJudge, Sandbox) {
    let judge = MockJudge::start(move |call| match call.name() {
        "semantic" if answer.get("changes").is_none() => call.answer(json!({"changes": []})),
        _ => call.answer(answer.clone()),
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    (judge, sandbox)
}

#[test]
fn verify_locates_a_change_and_lets_the_user_allow_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "It cost $900.\n").write("b.md", "Calm.\n\nIt cost $90.\n");
    let failed = sandbox.run(&["verify", "a.md", "b.md", "--format", "json"]);
    let report = failed.json();
    assert_eq!(
        (failed.code, &report["status"], &report["model_only"]),
        (1, &json!("FAIL"), &json!([]))
    );
    assert_eq!(report["errors"][0]["after"]["start"], json!({"line": 3, "column": 9}));
    assert_eq!(report["errors"][0]["before"]["text"], "$900");
    for allowed in ["$900", "number"] {
        let output = sandbox.run(&["verify", "a.md", "b.md", "--allow", allowed]);
        assert!(output.code == 0 && output.stdout.contains("REVIEW"), "{output:?}");
    }
    for more in [&["missing.md"][..], &["b.md", "--allow", "$17"], &["a.md", "--semantic"]] {
        assert_eq!(sandbox.run(&[&["verify", "a.md"], more].concat()).code, 2);
    }
}

#[test]
fn the_models_review_of_meaning_is_reported_apart() {
    let (_judge, sandbox) =
        answering(json!({"changes": [{"before_quote": "fired", "after_quote": "watched",
        "reason": "Another act.", "aspect": "meaning", "is_certain": false}]}));
    sandbox.write("a.md", "I fired it.").write("b.md", "I watched it.");
    let report = sandbox.run(&["verify", "a.md", "b.md", "--semantic", "--format", "json"]).json();
    assert_eq!((&report["status"], &report["warnings"]), (&json!("REVIEW"), &json!([])));
    assert_eq!(report["model_only"], json!(["meaning"]));
    assert_eq!(report["semantic"]["warnings"][0]["message"], "Another act.");
}

#[test]
fn rewrite_shows_a_diff_and_writes_only_when_asked() {
    let (judge, sandbox) =
        answering(json!({"correction": "Plainer.", "passages": ["The firing was calm."]}));
    sandbox.write("a.md", SCRIPT);
    assert!(sandbox.run(&["rewrite", "a.md"]).stdout.contains("+The firing was calm."));
    assert_eq!(sandbox.read("a.md"), SCRIPT);
    assert_eq!(sandbox.run(&["rewrite", "a.md", "--write"]).code, 0);
    assert_eq!(
        (sandbox.read("a.md"), judge.calls().len()),
        (SCRIPT.replace("seamless", "calm"), 2)
    );
}

#[test]
fn a_rewrite_to_review_is_written_only_when_accepted() {
    let (_judge, sandbox) =
        answering(json!({"correction": "", "passages": ["The firing was not calm."]}));
    sandbox.write("a.md", SCRIPT);
    let unasked = sandbox.run_with_stdin(&["rewrite", "a.md", "--write"], "y\n");
    for note in ["REVIEW", "--accept-review", "Words that went: seamless.", "came: calm."] {
        assert!(unasked.stderr.contains(note), "{unasked:?}");
    }
    let report = sandbox.run(&["rewrite", "a.md", "--write", "--format", "json"]).json();
    let entry = &report["rewrites"][0];
    assert_eq!(
        json!([report["written"], entry["taken"], entry["words_gone"], entry["words_new"]]),
        json!([false, false, ["seamless"], ["calm"]])
    );
    assert_eq!(sandbox.read("a.md"), SCRIPT);
    assert_eq!(sandbox.run(&["rewrite", "a.md", "--write", "--accept-review"]).code, 0);
    assert_eq!(sandbox.read("a.md"), SCRIPT.replace("seamless", "not calm"));
}

#[test]
fn a_whole_draft_is_recast_under_a_profile_with_its_match_before_and_after() {
    let sentence = "The oven is lit at four, and the first loaves are on the shelf by seven.";
    let plainer =
        ["the oven's lit at four. the first loaves are on the shelf by seven."; 6].join(" ");
    let (judge, sandbox) = answering(json!({"correction": "Shorter.", "passages": [plainer]}));
    sandbox.write("a.md", format!("# Bread\n\n{}\n", [sentence; 6].join("\n\n")));
    let refused = sandbox.run(&["rewrite", "--voice", "a.md"]);
    assert!(refused.code == 2 && refused.stderr.contains("profile build"), "{refused:?}");

    sandbox.run(&[
        "profile",
        "build",
        concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/voice/samples"),
    ]);
    let shown = sandbox.run(&["rewrite", "--voice", "a.md"]);
    assert!(shown.stdout.contains("+the oven's lit") && shown.stderr.contains("Voice match: 0."));
    let report = sandbox.run(&["rewrite", "--voice", "a.md", "--write", "--format", "json"]).json();
    let [before, after] = ["before", "after"].map(|it| report["voice_match"][it]["score"].as_f64());
    assert!(before.is_some() && before < after, "{report}");
    assert_eq!(sandbox.read("a.md"), format!("# Bread\n\n{plainer}\n"), "{report}");
    assert_eq!(judge.calls().len(), 2);
}

#[test]
fn review_applies_its_own_rewrites_when_asked() {
    let judge = MockJudge::start(|call| match call.name() {
        "rewrite" => call.answer(json!({"correction": "", "passages": ["The firing was calm."]})),
        "semantic" => call.answer(json!({"changes": []})),
        _ => call.answer(json!({"flags": [], "scores": {"patterns":
            {"quote": "seamless", "reason": "A sales word.", "score": 3}}})),
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    let page = sandbox.write("a.md", SCRIPT).run(&["review", "a.md"]).stdout;
    assert!(page.contains("review --write") && sandbox.read("a.md") == SCRIPT, "{page}");
    assert_eq!(sandbox.run(&["review", "a.md", "--write"]).code, 0);
    assert_eq!(sandbox.read("a.md"), SCRIPT.replace("seamless", "calm"));
    assert_eq!(judge.calls().len(), 3);
}

#[test]
fn a_refused_rewrite_leaves_the_file_alone() {
    let (judge, sandbox) =
        answering(json!({"correction": "", "passages": ["The firing took 9 hours."]}));
    let output = sandbox.write("a.md", SCRIPT).run(&["rewrite", "a.md", "--write", "--lines", "7"]);
    assert!(output.code == 1 && output.stderr.contains("“9 hours” is new"), "{output:?}");
    assert_eq!((sandbox.read("a.md"), judge.calls().len()), (SCRIPT.to_owned(), 2));
}

#[test]
fn review_without_a_judge_gives_the_mechanical_half() {
    let output = Sandbox::new().write("a.md", SCRIPT).run(&["review", "a.md", "--format", "json"]);
    let report = output.json();
    assert_eq!(
        (output.code, &report["verdict"], &report["profile"]),
        (2, &Value::Null, &json!("profile-less"))
    );
    assert_eq!(report["flags"][0]["quote"]["text"], "seamless");
    let page = Sandbox::new().write("a.md", SCRIPT).run(&["review", "a.md"]).stdout;
    assert!(page.contains("“seamless” (Line 7)") && !page.contains(['#', '|', '*']), "{page}");
    for empty in ["Fingerprint", "Diagnostic scores", "Positive register", "Cluster warnings"] {
        assert!(!page.contains(empty), "{page}");
    }
}

#[test]
fn draft_replaces_no_file() {
    let (_judge, sandbox) = answering(
        json!({"form": "post", "format": "", "words_wanted": 0, "seconds_wanted": 0, "pillar_primary": 0, "sources": [], "parts": ["It cost $900."]}),
    );
    sandbox.write("brief.md", "A post on the $900 kiln.");
    assert_eq!(sandbox.run(&["draft", "brief.md", "-o", "brief.md"]).code, 2);
    assert_eq!(sandbox.run(&["draft", "brief.md", "-o", "post.md"]).code, 0);
    assert_eq!(sandbox.read("post.md"), "It cost $900.\n");
}

#[test]
fn describe_keeps_what_the_writer_confirms_or_types() {
    let marker = |claim: &str| json!({"dimension": "tone", "quote": "I swept up", "marker": claim, "question": "Is it you?"});
    let (_judge, sandbox) = answering(
        json!({"markers": [marker("Dry"), marker("Grand"), marker("Sad"), marker("Brisk")]}),
    );
    sandbox.write(
        "one.md",
        "The kiln cracked in the night, and I swept up before the class came in. ".repeat(20),
    );
    let build = ["profile", "build", "one.md", "--describe"];
    assert_eq!(sandbox.run_with_stdin(&build, "y\nn\nI am stoic\n").code, 0);
    let profile = sandbox.read("Voice_Profile.md");
    assert!(
        profile.contains("- Dry: “I swept up”") && profile.contains("- Brisk (not confirmed)"),
        "{profile}"
    );
    assert!(!profile.contains("Grand") && !profile.contains("Sad"));
    sandbox.run(&build);
    assert!(sandbox.read("Voice_Profile.md").contains("I am stoic"));
}
