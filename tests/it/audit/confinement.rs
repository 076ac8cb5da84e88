//! What is private stays off the client's page, out of an agent's sight and with its own drafts.

use serde_json::json;

use super::{PAIR, SCRIPT, judge};
use crate::agent::Agent;
use crate::mock_judge::fill;
use crate::support::Sandbox;

#[test]
fn the_clients_page_holds_only_what_a_client_may_see() {
    let sandbox = Sandbox::new();
    let config = "brand.canon = ['brand.md']\n[[patterns]]\nname = 'SECRET-rule'\nmatch = 'Excel'\nmessage = 'SECRET fee'";
    let front = "title: Tides (SECRET draft)\nreflection: thoughts.md\nsources:\n  - id: SECRET-id\n    \
        text_excerpt: Stay for the SECRET catch.\npillar_primary: 5";
    let script =
        SCRIPT.replace("pillar_primary: 2", front).replace("Beat 2", "Beat 2 – SECRET reshoot");
    let notes = "## Beat 1\n\nA SECRET doubt.\n";
    sandbox.write("voicegate.toml", config).write("a.md", &script);
    sandbox.write("SECRET-b.md", script.replace("title: Tides (SECRET draft)\n", ""));
    for name in ["thoughts.md", "brand.md", "old/may-reflection.md", "reflections/c.md"] {
        sandbox.write(name, notes);
    }
    sandbox.write("SECRET-diary.md", b"M\0y\0 \0d\0a\0y\0");
    let page = sandbox.run(&["status", "--format", "html"]).stdout;
    for shown in ["2 scripts", ">Tides<", "<h4>Beat 2</h4>", ">Excel</mark>", "1 file could not"] {
        assert!(page.contains(shown), "{shown}: {page}");
    }
    assert!(!page.contains("SECRET") && !page.contains("Pillar"), "{page}");
}

#[test]
fn an_agent_is_handed_nothing_from_outside_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("voicegate.toml", "words.banned = ['Excel']").write("own/notes.md", "SECRET");
    sandbox.write("Voice_Profile.md", "# Voice\n\nSECRET habits.\n");
    sandbox.write("client/a.md", SCRIPT.replace("pillar_", "reflection: ../own/notes.md\npillar_"));
    let mut agent = Agent::start(&sandbox, "client");
    let mut said = |tool: &str| agent.call(tool, json!({"path": "a.md"})).to_string();
    assert!(said("check").contains("Excel") && said("guidance").contains("was not read"));
    for tool in ["audit", "review", "guidance"] {
        assert!(!said(tool).contains("SECRET"), "{tool}");
    }
    sandbox.write("voicegate.toml", "brand.canon = ['own/notes.md']");
    for tool in ["audit", "guidance"] {
        let said = said(tool);
        assert!(said.contains("outside the folder") && !said.contains("SECRET"), "{said}");
    }
}

#[test]
fn an_agents_audit_is_written_into_drafts_alone() {
    let sandbox = Sandbox::new();
    let text = format!("# Beat 1\n\nprint('{PAIR}')\n");
    for name in ["tool.py", "Makefile", "CMakeLists.txt", "README.md"] {
        let result = Agent::start(sandbox.write(name, &text), "")
            .audit(name, |schema| fill(schema, "", true, PAIR));
        assert!(result["isError"] == true && sandbox.read(name) == text, "{result}");
    }
}

#[test]
fn a_draft_has_its_own_folders_profile_and_the_report_names_it() {
    let judge = judge(&[]);
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("rob/Voice_Profile.md", "# Voice\n\nSECRET habits.\n");
    sandbox.write("rob/post.md", PAIR).write("kate/post.md", PAIR);
    let in_robs_folder = |arguments: &[&str]| {
        let output = sandbox.command(arguments).current_dir(sandbox.path("rob")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(in_robs_folder(&["review", "../kate/post.md"]).contains("profile-less"));
    assert!(
        !judge.calls().is_empty() && judge.calls().iter().all(|it| !it.prompt().contains("SECRET"))
    );
    assert!(!in_robs_folder(&["check", "../kate/post.md"]).contains("Voice profile:"));
    let named = format!("Voice profile: {}", sandbox.path("rob").display());
    assert!(in_robs_folder(&["check", "post.md"]).contains(&named));
}

#[test]
fn a_source_is_neither_fixed_nor_shown_as_a_script() {
    let sandbox = Sandbox::new();
    let talk = "## Beat 1\n\nA SECRET tide turned at noon! We all went home for the night.\n";
    let source =
        "sources:\n  - file: talk.md\n    text_excerpt: We all went home for the night.\npillar_";
    sandbox.write("voicegate.toml", "library = ['shelf']").write("shelf/talk.md", talk);
    sandbox.write("shelf/own.md", SCRIPT.replace("catch.", "catch!")).run(&["fix"]);
    assert_eq!([sandbox.read("shelf/talk.md"), sandbox.read("shelf/own.md")], [talk, SCRIPT]);
    sandbox.write("talk.md", talk).write("a.md", SCRIPT.replace("pillar_", source));
    let page = sandbox.run(&["status", "--format", "html"]).stdout;
    assert!(page.contains("2 scripts") && !page.contains("SECRET"), "{page}");
}
