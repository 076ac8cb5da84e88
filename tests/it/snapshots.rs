//! Every finding, fix and verdict on the fixtures, so that a change to a rule shows in a diff.
//! `INSTA_UPDATE=always cargo test snapshots` records them again.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::support::Sandbox;

/// A project that holds the fixtures, and the names of its markdown files.
fn fixtures() -> (Sandbox, Vec<String>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let (sandbox, mut names) = (Sandbox::new(), Vec::new());
    for entry in ignore::WalkBuilder::new(&root).sort_by_file_name(Ord::cmp).build() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            sandbox.write(&name, std::fs::read(&path).unwrap());
            names.push(name);
        }
    }
    (sandbox, names)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn findings_and_their_fixes() {
    let (sandbox, names) = fixtures();
    let mut listed = String::new();
    for name in names {
        let report = sandbox.run(&["check", "--tier", "all", "--format", "json", &name]).json();
        let file = &report["files"][0];
        writeln!(listed, "# {name}: {}, {} words", text(&file["kind"]), file["words"]).unwrap();
        for finding in items(&file["findings"]) {
            let (line, column) = (&finding["start"]["line"], &finding["start"]["column"]);
            let (rule, severity) = (text(&finding["rule"]), text(&finding["severity"]));
            writeln!(listed, "{line}:{column} {severity} {rule} {}", finding["text"]).unwrap();
            for fix in items(&finding["fixes"]) {
                let safety = if fix["safe"] == true { "safe" } else { "offered" };
                let new: Vec<_> = items(&fix["edits"]).iter().map(|it| text(&it["text"])).collect();
                writeln!(listed, "    {safety}: {} {new:?}", text(&fix["title"])).unwrap();
            }
        }
    }
    insta::assert_snapshot!(listed);
}

#[test]
fn unattended_fixes() {
    insta::assert_snapshot!(fixtures().0.run(&["fix", "--diff"]).stdout);
}

#[test]
fn verdicts_on_revisions() {
    let (sandbox, names) = fixtures();
    let mut listed = String::new();
    for after in names.iter().filter(|name| name.ends_with("-revised.md")) {
        let before = after.replace("-revised", "");
        let report = sandbox.run(&["verify", "--format", "json", &before, after]).json();
        writeln!(listed, "# {after}: {}", text(&report["status"])).unwrap();
        for list in ["errors", "warnings"] {
            for difference in items(&report[list]) {
                writeln!(listed, "{list}: {}", text(&difference["message"])).unwrap();
            }
        }
    }
    insta::assert_snapshot!(listed);
}

#[test]
fn voice_matches() {
    let (sandbox, _) = fixtures();
    assert_eq!(sandbox.run(&["profile", "build", "voice/samples"]).code, 0);
    let drafts = ["voice/own.md", "voice/assisted.md", "long/essay.md", "long/beitrag.md"];
    let report = sandbox.run(&[&["check", "--format", "json"], &drafts[..]].concat()).json();
    let line = |file: &Value| format!("{}: {}\n", text(&file["path"]), file["voice_match"]);
    insta::assert_snapshot!(items(&report["files"]).iter().map(line).collect::<String>());
}
