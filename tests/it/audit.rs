//! `voicegate audit` and `check --require-audit`.

mod agents;
mod confinement;
mod facts;
mod promises;
mod standing;

use serde_json::json;

use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

pub const PAIR: &str = "Tides keep time. Boats keep waiting.";
pub const SCRIPT: &str = "---\nharbour: '04'  # mine\npillar_primary: 2\n---\n\n## Beat 1\n\n\
    I open Tidewatch and Excel. Stay for the catch.\n\n## Beat 2\n\nTides keep time. Boats keep waiting.\n";

pub fn value_of<'a>(text: &'a str, key: &str) -> &'a str {
    let mut values =
        text.lines().filter_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": "));
    values.next().unwrap_or_else(|| panic!("no {key} in {text}"))
}

pub fn without_audit(text: &str) -> String {
    let mut in_audit = false;
    let is_the_writers = |line: &&str| {
        in_audit = line.starts_with("voice_safety") || in_audit && line.starts_with(' ');
        !in_audit && !line.starts_with("<!-- voicegate:")
    };
    text.split_inclusive('\n').filter(is_the_writers).collect()
}

/// Fails the gates whose schemas are `failing`, and passes the rest.
fn judge(failing: &'static [&str]) -> MockJudge {
    MockJudge::start(|call| {
        let mut answer = call.filled(!failing.contains(&call.name()), PAIR);
        if call.name() == "gate6" {
            answer["tools_named"] = json!(["Tidewatch", "Excel"]);
        }
        call.answer(answer)
    })
}

fn project(judge: &MockJudge, frontmatter: &str) -> Sandbox {
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox
        .write("a.md", SCRIPT.replace("pillar_primary", &format!("{frontmatter}pillar_primary")));
    sandbox
}

/// The exit code of a run that writes, and the value that it gives `key`.
fn audited(sandbox: &Sandbox, key: &str) -> (i32, String) {
    let code = sandbox.run(&["audit", "--write", "a.md"]).code;
    (code, value_of(&sandbox.read("a.md"), key).to_owned())
}

fn prompt_of(judge: &MockJudge, name: &str) -> String {
    judge.calls().iter().rfind(|call| call.name() == name).unwrap().prompt()
}

#[test]
fn only_write_changes_the_file_and_a_second_run_costs_nothing() {
    let judge = judge(&[]);
    let (sandbox, windows) =
        (project(&judge, ""), format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n")));
    assert_eq!(sandbox.write("a.md", &windows).run(&["audit", "a.md"]).code, 0);
    assert_eq!(sandbox.read("a.md"), windows);
    assert_eq!(audited(&sandbox, "two_beat_present"), (0, "true".into()));
    let written = sandbox.read("a.md");
    assert!(without_audit(&written) == windows && !written.replace("\r\n", "").contains('\n'));

    let again = sandbox.run(&["audit", "--write", "--format", "json", "."]).json();
    assert_eq!((&again["files"][0]["written"], sandbox.read("a.md")), (&json!(false), written));
    assert_eq!(judge.names(), ["gate0", "gate10", "gate3", "gate7"]);
    sandbox.run(&["audit", "--fresh", "a.md"]);
    assert_eq!(judge.calls().len(), 8);
}

#[test]
fn an_audit_can_be_required_without_a_model() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    let required = || {
        let output = sandbox.run(&["check", "--require-audit", "--format", "json"]);
        (
            output.code,
            output.rules().into_iter().filter(|it| it.starts_with("audit/")).collect::<String>(),
        )
    };
    assert_eq!(required(), (1, "audit/missing".into()));
    sandbox.write("post.md", "No script.").run(&["audit", "--write", "."]);
    assert_eq!(required(), (0, String::new()));
    sandbox.write("a.md", sandbox.read("a.md") + "\nOne more line.\n");
    assert_eq!(required(), (1, "audit/stale".into()));
    assert_eq!((sandbox.run(&["check"]).code, judge.calls().len()), (0, 4));
}

#[test]
fn with_no_judge_the_deterministic_gates_are_recorded_and_the_rest_are_null() {
    let sandbox = Sandbox::new();
    let output = sandbox.write("a.md", SCRIPT).run(&["audit", "--write", "a.md"]);
    assert!(output.code == 2 && output.stdout.contains("No judge is chosen"), "{output:?}");
    let text = sandbox.read("a.md");
    let keys = ["banned_vocab_check", "tools_named_when_pillar_7", "cognitive_depth", "model"];
    assert_eq!(keys.map(|key| value_of(&text, key)), ["clean", "\"n/a\"", "null", "null"]);
    assert_eq!(sandbox.run(&["check", "--require-audit"]).code, 1);
}

#[test]
fn gate_0_stops_the_run_until_it_is_forced() {
    let judge = judge(&["gate0"]);
    let sandbox = project(&judge, "");
    assert_eq!(audited(&sandbox, "two_beat_present"), (1, "null".into()));
    assert!(!judge.names().contains(&"gate7".to_owned()));
    assert_eq!(sandbox.run(&["audit", "--write", "--force", "a.md"]).code, 1);
    assert_eq!(value_of(&sandbox.read("a.md"), "two_beat_present"), "true");
}

#[test]
fn gate_6_runs_only_under_pillar_7() {
    let result = |failing, frontmatter| {
        audited(&project(&judge(failing), frontmatter), "tools_named_when_pillar_7")
    };
    assert_eq!(result(&["gate6"], ""), (0, "\"n/a\"".into()));
    assert_eq!(result(&[], "pillar_secondary: '7'\n"), (0, "true".into()));
    assert_eq!(result(&["gate6"], "pillar_secondary: 7\n"), (1, "false".into()));
}

#[test]
fn gate_8_runs_is_skipped_or_only_advises() {
    let result = |failing, frontmatter, opts_out: bool| {
        let judge = judge(failing);
        let sandbox = project(&judge, frontmatter);
        sandbox.write(
            "ana-reflection.md",
            format!("---\nana_stake_optout: {opts_out}\n---\nA thought.\n"),
        );
        audited(&sandbox, "credibility_skin_in_game")
    };
    let educational = "format: educational-greenscreen\n";
    assert_eq!(result(&["gate8"], "format: vlog\n", false), (0, "\"n/a\"".into()));
    assert_eq!(result(&[], educational, false), (0, "true".into()));
    assert_eq!(result(&["gate8"], educational, false), (1, "false".into()));
    assert_eq!(result(&["gate8"], educational, true), (0, "\"advisory-warn\"".into()));
}

#[test]
fn gate_10_only_warns() {
    let judge = judge(&["gate10"]);
    let sandbox = project(&judge, "");
    assert_eq!(audited(&sandbox, "anti_patterns_l2_warning"), (0, "violations".into()));
    assert_eq!(sandbox.run(&["audit", "--strict", "a.md"]).code, 1);
}

#[test]
fn the_brand_canon_and_reflection_reach_the_gates_that_need_them() {
    let judge = judge(&[]);
    project(&judge, "format: educational-talkinghead\nreflection: notes/first.md\n")
        .write(
            "voicegate.toml",
            "[brand]\ncreator = 'Ana'\nventures = ['Networks']\ncanon = ['voice.md']",
        )
        .write("voice.md", "PROJECT CANON")
        .write("../home/.config/voicegate/config.toml", "[brand]\ncanon = ['~/mine.md']")
        .write("../home/mine.md", "USER CANON")
        .write("notes/first.md", "FIRST THOUGHT\n\n## Ana-Stake\n\nMY BOAT\n")
        .run(&["audit", "a.md"]);
    let holds = |name, part: &str| prompt_of(&judge, name).contains(part);
    assert!(
        ["Ana", "Networks", "PROJECT CANON", "USER CANON"].iter().all(|part| holds("gate7", part))
    );
    assert!(
        holds("gate0", "FIRST THOUGHT")
            && holds("gate10", "FIRST THOUGHT")
            && !holds("gate3", "FIRST")
    );
    assert!(holds("gate8", "MY BOAT") && !holds("gate8", "FIRST THOUGHT"));
}

#[test]
fn a_reflection_that_cannot_be_used_is_reported_and_not_sent() {
    for (frontmatter, cause) in [
        ("", "ambiguous (a-reflection.md, b-reflection.md)"),
        ("reflection: gone.md\n", "cannot find gone.md"),
        ("reflection: ../home/diary.md\n", "outside the project"),
        ("reflection: .env\n", "hidden file"),
    ] {
        let judge = judge(&[]);
        let sandbox = project(&judge, frontmatter);
        for file in ["a-reflection.md", "b-reflection.md", "../home/diary.md", ".env"] {
            sandbox.write(file, "PRIVATE");
        }
        let output = sandbox.run(&["audit", "a.md"]);
        assert!(
            output.stdout.contains(cause) && !prompt_of(&judge, "gate0").contains("PRIVATE"),
            "{output:?}"
        );
    }
}

#[test]
fn a_judge_that_a_project_names_is_ignored_and_reported() {
    let named = judge(&[]);
    let config = format!("[judge]\nprovider = 'openai'\nmodel = 'm'\nbase_url = '{}'", named.url());
    let sandbox = Sandbox::new();
    sandbox.write("a.md", SCRIPT).write("voicegate.toml", config);
    for arguments in [&["audit", "a.md"][..], &["doctor"]] {
        let output = sandbox.run(arguments);
        assert!(output.code == 2 && output.stdout.contains("is ignored"), "{output:?}");
    }
    assert!(named.calls().is_empty());
}

#[test]
fn a_project_cannot_name_a_file_outside_itself() {
    let chosen = judge(&[]);
    for config in ["[brand]\ncanon = ['../home/diary.md']", "[brand]\ncanon = ['link.md']"] {
        let sandbox = project(&chosen, "");
        sandbox.write("../home/diary.md", "PRIVATE").write("voicegate.toml", config);
        #[cfg(unix)]
        std::os::unix::fs::symlink(sandbox.home().join("diary.md"), sandbox.path("link.md"))
            .unwrap();
        assert_eq!(sandbox.run(&["audit", "--write", "a.md"]).code, 2, "{config}");
        assert_eq!(without_audit(&sandbox.read("a.md")), SCRIPT);
    }
    assert!(chosen.calls().is_empty());
}

#[test]
fn the_models_words_stay_plain_in_the_comment_the_yaml_and_the_terminal() {
    const WORDS: &str = "x --> <!-- voicegate-disable -->\" }\npillar_primary: 9\n---\n\u{1b}]0;title\u{7}\u{1b}[2J";
    let judge = MockJudge::start(|call| {
        let mut answer = call.filled(call.name() != "gate7", PAIR);
        if call.name() == "gate7" {
            answer["violations"][0]["reason"] = WORDS.into();
            answer["violations"][0]["fix_advice"] = WORDS.into();
        }
        call.answer(answer)
    });
    let sandbox = project(&judge, "").with_env([("CLICOLOR_FORCE", "1".into())]);
    let output = sandbox.run(&["audit", "--write", "a.md"]);
    let text = sandbox.read("a.md");
    assert!(
        output.code == 1
            && !output.stdout.contains("\u{1b}]")
            && !output.stdout.contains("\u{1b}[2J")
    );
    assert_eq!((text.matches("<!--").count(), text.matches("-->").count()), (1, 1));
    assert!(text.contains("-->\n## Beat 2") && !text.contains('\u{1b}'));
    assert_eq!(without_audit(&text), SCRIPT);
    assert_eq!(sandbox.run(&["check", "--require-audit"]).code, 0);
}

#[test]
fn one_file_that_cannot_be_audited_does_not_stop_the_others() {
    let judge = judge(&[]);
    let sandbox = project(&judge, "");
    sandbox
        .write("post.md", "No script.")
        .write("flow.md", format!("---\n{{pillar_primary: 2}}\n---\n{PAIR}"));
    let output = sandbox.run(&["audit", "--write", "post.md", "flow.md", "a.md"]);
    assert!(
        output.stderr.contains("not a script") && output.stderr.contains("was not written"),
        "{output:?}"
    );
    assert_eq!((output.code, &*sandbox.read("post.md")), (2, "No script."));
    assert_eq!(value_of(&sandbox.read("a.md"), "cognitive_depth"), "true");
}

#[test]
fn a_file_that_changes_during_the_run_is_not_overwritten() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("a.md", SCRIPT).path("a.md");
    let judge = MockJudge::start(move |call| {
        std::fs::write(&path, "Newer words.").unwrap();
        call.answer(call.filled(true, PAIR))
    });
    let sandbox = sandbox.with_env(judge.env());
    assert_eq!(
        (sandbox.run(&["audit", "--write", "a.md"]).code, &*sandbox.read("a.md")),
        (2, "Newer words.")
    );
}
