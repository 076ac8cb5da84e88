//! `check`, `fix`, `rule`, `init` and `completions`.

use serde_json::json;

use crate::support::Sandbox;

const FLAWED: &str = "---\npillar_primary: 3\n---\n\n🚲 A seamless ride!\n";

#[test]
fn json_lists_every_file_with_places_in_characters() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", FLAWED).write("b.md", "A quiet post.\n");
    let output = sandbox.run(&["check", "--format", "json"]);
    let report = output.json();
    assert_eq!((output.code, &report["version"]), (1, &json!(1)));
    let finding = &report["files"][0]["findings"][0];
    assert_eq!(finding["rule"], "gate1/banned-word");
    assert_eq!(finding["text"], "seamless");
    assert_eq!(
        [&finding["start"], &finding["end"]],
        [&json!({"line": 5, "column": 5}), &json!({"line": 5, "column": 13})]
    );
    assert_eq!(finding["fixes"][0]["edits"][0]["text"], "smooth");
    assert_eq!(
        report["files"][1],
        json!({"path": "b.md", "kind": "prose", "words": 3, "voice_match": null, "findings": []})
    );
}

#[test]
fn each_format_names_the_place_and_the_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("my, draft.md", FLAWED);
    let text = sandbox.run(&["check"]).stdout;
    assert!(
        text.contains("my, draft.md:5:5")
            && text.contains("^^^^^^^^")
            && text.ends_with("Found 2 errors in 1 file (1 read as a script, 0 as prose).\n"),
        "{text}"
    );
    let github = sandbox.run(&["check", "--format", "github"]).stdout;
    assert!(github.starts_with("::error file=my%2C draft.md,line=5,endLine=5,col=5,endColumn=13,title=gate1/banned-word::"), "{github}");
    let sarif = sandbox.run(&["check", "--format", "sarif"]).json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%2C%20draft.md");
    assert_eq!(place["region"]["startColumn"], 5);
}

#[test]
fn exit_codes_follow_severity_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", FLAWED);
    assert_eq!(sandbox.run(&["check", "--exit-zero"]).code, 0);
    sandbox.write("voicegate.toml", "[rules]\ngate1 = 'warning'");
    assert_eq!(sandbox.run(&["check"]).code, 0);
    assert_eq!(sandbox.run(&["check", "--strict"]).code, 1);
    assert_eq!(sandbox.run(&["check", "--exit-zero", "absent.md"]).code, 2);
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", b"PK\x03\x04").write("b.md", FLAWED).write("c.md", "x".repeat(11 << 20));
    let output = sandbox.run(&["check", "--format", "json"]);
    assert_eq!((output.code, output.rules().len()), (2, 2));
    assert!(
        output.stderr.contains("a.md: it is a word processor's")
            && output.stderr.contains("limit of 10 MB"),
        "{output:?}"
    );
}

#[test]
fn folders_are_walked_for_markdown_and_named_files_are_always_read() {
    let sandbox = Sandbox::new();
    for name in ["kept/a.md", "ignored/b.md", "archive/c.md", "d.txt"] {
        sandbox.write(name, FLAWED);
    }
    sandbox.write(".gitignore", "ignored/").write("voicegate.toml", "exclude = ['archive/']");
    let paths = |arguments: &[&str]| {
        let report = sandbox.run(&[&["check", "--format", "json"], arguments].concat()).json();
        report["files"].as_array().unwrap().iter().map(|it| it["path"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(paths(&[]), ["kept/a.md"]);
    assert_eq!(paths(&["d.txt", "./d.txt", "-"]), ["d.txt", "-"]);
}

#[test]
fn the_nearest_config_applies_unless_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("voicegate.toml", "scripts = ['videos/**']").write("off.toml", "");
    sandbox
        .write("videos/a.md", "Go!")
        .write("videos/own/voicegate.toml", "")
        .write("videos/own/b.md", "Go!");
    assert_eq!(
        sandbox.run(&["check", "--format", "json"]).rules(),
        ["gate5/missing-pillar", "gate1/exclamation-mark"]
    );
    assert_eq!(sandbox.run(&["check", "--config", "off.toml"]).code, 0);
}

#[test]
fn a_broken_config_gives_one_message_with_file_line_and_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .write("voicegate.toml", "\ntier = 'strictest'")
        .write("a.md", FLAWED)
        .write("b.md", FLAWED);
    let output = sandbox.run(&["fix"]);
    assert_eq!((output.code, output.stderr.matches("error:").count()), (2, 1));
    assert!(output.stderr.contains("voicegate.toml:2: unknown variant `strictest`"), "{output:?}");
    assert_eq!(sandbox.read("a.md"), FLAWED);
}

#[test]
fn fix_writes_only_safe_fixes_and_diff_writes_nothing() {
    let sandbox = Sandbox::new();
    let draft = "\u{feff}---\r\npillar_primary: 3\r\n---\r\nA seamless ride! It held — just.";
    let fixed = draft.replace("seamless ride!", "smooth ride.");
    sandbox.write("a.md", draft);
    assert!(sandbox.run(&["fix", "--diff"]).stdout.contains("+A smooth ride. It held — just."));
    assert_eq!(sandbox.read("a.md"), draft);
    assert_eq!(sandbox.run_with_stdin(&["fix", "-"], draft).stdout, fixed);
    let output = sandbox.run(&["fix"]);
    assert_eq!((output.code, sandbox.read("a.md")), (1, fixed));
    assert!(output.stderr.starts_with("Fixed 2 findings in 1 file. Left for you to decide: 1"));
}

#[test]
fn rule_explains_lists_and_suggests() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["rule", "gate9/em-dash"]).stdout.contains("What to do: Use a full stop"));
    assert_eq!(
        sandbox.run(&["rule", "gate9", "--format", "json"]).json()["rules"]
            .as_array()
            .unwrap()
            .len(),
        13
    );
    let output = sandbox.run(&["rule", "gate9/emdash"]);
    assert!(output.code == 2 && output.stderr.contains("Did you mean “gate9/em-dash”?"));
}

#[test]
fn init_writes_a_config_that_loads_and_never_overwrites_one() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("a.md", "Calm.").run(&["init"]).code, 0);
    assert_eq!(sandbox.run(&["check"]).code, 0);
    assert_eq!(sandbox.write("voicegate.toml", "# mine").run(&["init"]).code, 2);
    assert_eq!(sandbox.read("voicegate.toml"), "# mine");
}

#[test]
fn completions_know_the_commands() {
    assert!(Sandbox::new().run(&["completions", "fish"]).stdout.contains("exit-zero"));
}

#[test]
fn the_concise_format_has_one_line_for_each_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", FLAWED).write("b.md", "A quiet post.\n");
    let output = sandbox.run(&["check", "--format", "concise"]);
    let lines: Vec<&str> = output.stdout.lines().collect();
    assert_eq!((output.code, lines.len()), (1, 3), "{output:?}");
    assert!(lines[0].starts_with("a.md:5:5: error: “seamless”"), "{output:?}");
    assert!(lines[0].ends_with(" [gate1/banned-word]"), "{output:?}");
    assert_eq!(lines[2], "Found 2 errors in 2 files (1 read as a script, 1 as prose).");
}

#[test]
fn force_exclude_holds_named_files_to_the_config() {
    let sandbox = Sandbox::new();
    sandbox.write("voicegate.toml", "exclude = ['archive/']").write("archive/old.md", FLAWED);
    assert_eq!(sandbox.run(&["check", "archive/old.md"]).code, 1);
    for command in ["check", "fix"] {
        assert_eq!(sandbox.run(&[command, "--force-exclude", "archive/old.md"]).code, 0);
    }
    assert_eq!(sandbox.read("archive/old.md"), FLAWED);
}

#[cfg(unix)]
#[test]
fn no_draft_name_or_config_acts_on_the_terminal_or_the_log() {
    const ACTIVE: &str = "\u{1b}[8m\u{1b}]0;title\u{7}\u{9b}2J";
    let sandbox = Sandbox::new().with_env([("CLICOLOR_FORCE", "1".to_owned())]);
    let name = format!("a{ACTIVE}\n::warning::b.md");
    sandbox.write(&name, format!("{FLAWED}::error::c {ACTIVE} Go!\n"));
    sandbox.write("broken/voicegate.toml", r#""\u001b[8m\u001b]0;\n::error::d" = 1"#);
    sandbox.write("broken/e.md", FLAWED);
    for command in ["check", "check --format concise", "check --format json", "fix --diff"] {
        let output = sandbox.run(&command.split(' ').collect::<Vec<_>>());
        let all = output.stdout + &output.stderr;
        assert!(all.contains("voicegate.toml:1") && all.contains("\u{1b}[1m"), "{all:?}");
        for active in ["\u{1b}[8m", "\u{1b}]", "\u{7}", "\u{9b}"] {
            assert!(!all.contains(active), "{command}: {all:?}");
        }
        assert!(!all.lines().any(|line| line.trim_start().starts_with("::")), "{command}: {all}");
    }
    let output = sandbox.run(&["check", "--format", "github"]);
    assert!(output.stdout.lines().all(|line| line.starts_with("::error file=")), "{output:?}");
    assert!(!output.stdout.contains('\u{1b}') && !output.stderr.contains("\n::"), "{output:?}");
}

#[test]
fn sarif_escapes_brackets_and_keeps_to_githubs_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("[a].md", "Dear [Your Name], thanks.\n");
    let absolute = sandbox.path("[a].md");
    let log = sandbox.run(&["check", "--format", "sarif", absolute.to_str().unwrap()]).json();
    let result = &log["runs"][0]["results"][0];
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[Your Name\]"), "{result}");
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert!(uri.as_str().unwrap().ends_with("/%5Ba%5D.md"), "{uri}");

    sandbox.write("voicegate.toml", "[[patterns]]\nname = 'x'\nmatch = 'x'\nmessage = 'X.'");
    sandbox.write("many.md", format!("{}Dear [Your Name].", "An x.\n\n".repeat(25_001)));
    let run = &sandbox.run(&["check", "--format", "sarif", "many.md"]).json()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["level"], "error");
    let notice = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(notice.as_str().unwrap().starts_with("Only the 25000 gravest"), "{notice}");
}

#[test]
fn fix_gives_standard_input_back_in_its_own_encoding() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let western =
        |mark: u8| [&b"## Beat 1\n\nDie T\xfcr in K\xf6ln ist sch\xf6n"[..], &[mark]].concat();
    for (before, after) in [
        (utf16("\u{feff}## Beat 1\n\nSchön hier!"), utf16("\u{feff}## Beat 1\n\nSchön hier.")),
        (western(b'!'), western(b'.')),
    ] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command(&["fix", "-"]).spawn().unwrap();
        std::io::Write::write_all(&mut child.stdin.take().unwrap(), &before).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, after);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_named_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("../diary.md", FLAWED);
    std::os::unix::fs::symlink("../diary.md", sandbox.path("a.md")).unwrap();
    let output = sandbox.run(&["fix"]);
    assert!(output.code == 0 && output.stderr.starts_with("Skipped a.md"), "{output:?}");
    assert_eq!(sandbox.read("../diary.md"), FLAWED);
}

#[test]
fn the_hooks_respect_exclude_and_only_the_warning_one_never_blocks() {
    let hooks: Vec<serde_json::Value> =
        serde_saphyr::from_str(include_str!("../../.pre-commit-hooks.yaml")).unwrap();
    assert_eq!(hooks.len(), 5);
    for hook in hooks {
        let sandbox = Sandbox::new();
        let unfixable = format!("{FLAWED}\n## Beat 1\n\nIt is not a bike. It is a way of life.\n");
        sandbox.write("voicegate.toml", "exclude = ['old.md']").write("old.md", FLAWED);
        sandbox.write("new.md", unfixable);
        let entry = hook["entry"].as_str().unwrap().strip_prefix("voicegate ").unwrap();
        let output = sandbox.run(&entry.split(' ').chain(["old.md", "new.md"]).collect::<Vec<_>>());
        assert_eq!(output.code, i32::from(hook["id"] != "voicegate-warn"), "{hook}: {output:?}");
        assert!(!output.stdout.contains("old.md") && sandbox.read("old.md") == FLAWED, "{hook}");
    }
}

#[test]
fn the_text_report_says_why_there_is_no_voice_match() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "A short post.").write("b.md", "And one more.");
    assert_eq!(sandbox.run(&["check"]).stdout.matches("No voice match: no profile").count(), 1);
    sandbox.run(&[
        "profile",
        "build",
        concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/voice/samples"),
    ]);
    assert!(sandbox.run(&["check"]).stdout.contains("a.md: No voice match: it takes 80 words"));
}

#[test]
fn as_settles_the_kind_for_files_and_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", FLAWED);
    assert_eq!(sandbox.run(&["check", "--as", "prose"]).code, 0);
    let checked = |arguments: &[&str]| sandbox.run_with_stdin(arguments, "What a ride!").code;
    assert_eq!([checked(&["check", "-"]), checked(&["check", "--as", "script", "-"])], [0, 1]);
    assert_eq!(sandbox.run_with_stdin(&["fix", "--as", "script", "-"], "Go!").stdout, "Go.");
}

#[test]
fn speech_prints_what_is_said_and_check_how_long_it_takes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "## Beat 1 (0:00-0:10)\n\n[A harbour]\n\nWe *missed* it\nby a mile.\n");
    sandbox.write("b.md", "A post.\n");
    assert_eq!(sandbox.run(&["speech", "a.md"]).stdout, "We missed it by a mile.\n");
    let speech = sandbox.run(&["speech", "a.md", "--format", "json"]).json();
    assert_eq!([&speech["seconds"], &speech["passages"][0]["start"]["line"]], [2, 5]);
    let beat =
        &sandbox.run(&["check", "--format", "json"]).json()["files"][0]["timing"]["beats"][0];
    assert_eq!([&beat["seconds"], &beat["allowed_seconds"]], [2, 10]);
    let refused = sandbox.run(&["speech", "b.md"]);
    assert!(refused.code == 2 && refused.stderr.contains("--as script"), "{refused:?}");
}

#[test]
fn status_has_a_row_for_each_script_in_every_format() {
    let sandbox = Sandbox::new();
    let shared = "Then the rusty chain came off again.\n";
    sandbox.write("a.md", format!("{FLAWED}\n{shared}")).write("post.md", "A post.\n");
    sandbox.write("b.md", format!("---\ntitle: <b>Hills</b>\npillar_primary: 3\n---\n\n{shared}"));
    let output = sandbox.run(&["status"]);
    let lines: Vec<&str> = output.stdout.lines().collect();
    assert_eq!(lines[0].find("Failing gates"), lines[1].find("banned words"), "{output:?}");
    assert!(lines[2].starts_with("<b>Hills</b>") && lines[2].contains(" b.md "), "{output:?}");
    assert!(output.stdout.contains("rusty chain came off again”: a.md, b.md"), "{output:?}");
    let summary = "2 scripts, 1 with a failing gate. Not read as scripts: 1 file.";
    assert_eq!((output.code, lines[lines.len() - 1]), (0, summary));
    assert_eq!(
        sandbox.run(&["status", "--format", "json"]).json()["scripts"][0]["failing_gates"],
        json!([1])
    );
    assert!(sandbox.run(&["status", "--format", "html"]).stdout.contains("&lt;b&gt;Hills"));
    assert_eq!(sandbox.run(&["status", "a.md", "absent.md"]).code, 2);
}
