//! `voicegate guidance`, `voicegate hook` and the plugin that calls them. The MCP server is driven
//! by its official client, in `tests/agent`.

use std::path::Path;

use serde_json::{Value, json};

use super::SCRIPT;
use crate::support::Sandbox;

fn hook(sandbox: &Sandbox, name: &str) -> String {
    let event = json!({"cwd": sandbox.path(""), "tool_name": "Edit", "tool_input": {"file_path": sandbox.path(name)}});
    let output = sandbox.run_with_stdin(&["hook"], &event.to_string());
    assert_eq!((output.code, &*output.stderr), (0, ""));
    if output.stdout.is_empty() {
        return String::new();
    }
    let answer = &output.json()["hookSpecificOutput"];
    assert_eq!(answer["hookEventName"], "PostToolUse");
    answer["additionalContext"].as_str().unwrap().to_owned()
}

#[test]
fn the_hook_speaks_of_scripts_and_of_prose_where_it_was_asked_to() {
    let sandbox = Sandbox::new();
    let post = "Let us delve into tides.\n";
    sandbox.write("clean.md", SCRIPT).write("a.md", SCRIPT.replace("catch.", "catch!"));
    sandbox.write("post.md", post).write("blog/post.md", post).write("blog/old.md", post);
    sandbox.write("blog/notes.txt", post).write("blog/voicegate.toml", "exclude = ['old.md']");
    assert!(hook(&sandbox, "a.md").contains("8:47 error gate1/exclamation-mark"));
    assert!(hook(&sandbox, "blog/post.md").contains("delve"));
    for silent in ["clean.md", "post.md", "blog/old.md", "blog/notes.txt", "blog", "gone.md"] {
        assert_eq!(hook(&sandbox, silent), "", "{silent}");
    }
    sandbox.write("blog/voicegate.toml", "exclude = [");
    assert!(hook(&sandbox, "blog/post.md").contains("could not check"));
}

#[test]
fn the_hook_fits_the_agents_limit_and_never_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", format!("{SCRIPT}\n{}", "Schön! ".repeat(500)));
    let said = hook(&sandbox, "a.md");
    assert!(
        said.len() < 10_000 && said.contains("500 errors") && said.ends_with(" more."),
        "{said}"
    );
    for event in ["", "[]", r#"{"tool_input": {"command": "ls"}}"#, "\0"] {
        let output = sandbox.run_with_stdin(&["hook"], event);
        assert_eq!((output.code, &*output.stdout), (0, ""));
    }
}

#[test]
fn the_hook_finds_the_files_of_a_patch_and_shares_its_room_between_them() {
    let sandbox = Sandbox::new();
    let flawed = format!("{SCRIPT}\n{}", "Schön! ".repeat(500));
    for name in ["new one.md", "moved.md", "quoted.md"] {
        sandbox.write(name, &flawed);
    }
    let patch = "*** Begin Patch\n*** Add File: new one.md\n+*** Add File: quoted.md\n\
        *** Update File: old.md\r\n*** Move to: moved.md\r\n*** End Patch";
    let event = json!({"cwd": sandbox.path(""), "tool_input": {"command": patch}});
    let said = sandbox.run_with_stdin(&["hook"], &event.to_string()).json();
    let said = said["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(said.contains("in new one.md") && said.contains("in moved.md"), "{said}");
    assert!(said.len() < 10_000 && !said.contains("quoted.md"), "{said}");
}

#[test]
fn guidance_follows_the_config_and_stays_short() {
    let sandbox = Sandbox::new();
    let plain = sandbox.run(&["guidance"]).stdout;
    for word in ["revolution", "seamless", "leverage", "disrupt", "nahtlos", "Em dash", "two-beat"]
    {
        assert!(plain.contains(word), "{word}: {plain}");
    }
    let config = "[words]\nbanned = ['hull']\nallowed = ['leverage']\n[rules]\ngate9 = 'off'\n\
        [brand]\ncreator = 'Ana'\npillars = ['Boats']\ncanon = ['canon.md']";
    sandbox.write("voicegate.toml", config);
    sandbox.write(
        "canon.md",
        format!("We mend nets. %% PRIVATE %%\n{}", "And more nets.\n".repeat(2000)),
    );
    sandbox.write("Voice_Profile.md", format!("I mumble.\n{}", "And I trail off.\n".repeat(2000)));
    let own = sandbox.run(&["guidance"]).stdout;
    for word in ["Ana", "hull", "Boats", "We mend nets.", "I mumble.", "Read the rest in"] {
        assert!(own.contains(word), "{word}: {own}");
    }
    assert!(["“leverage", "Em dash", "PRIVATE"].iter().all(|it| !own.contains(it)), "{own}");
    assert!(own.split_whitespace().count() < 1600, "{own}");
}

#[test]
fn the_script_that_guidance_shows_passes_the_check() {
    let sandbox = Sandbox::new();
    let guidance = sandbox.run(&["guidance"]).stdout;
    let example = guidance.split("```").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let output = sandbox.write("a.md", example).run(&["check", "--strict", "--format", "json"]);
    assert_eq!(
        (output.code, &output.json()["files"][0]["kind"]),
        (0, &json!("script")),
        "{output:?}"
    );
}

#[test]
fn the_plugin_is_whole_and_calls_commands_that_exist() {
    let read =
        |path: &Path| -> Value { serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap() };
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let listed = &read(&root.join(".claude-plugin/marketplace.json"))["plugins"][0];
    let plugin = root.join(listed["source"].as_str().unwrap().strip_prefix("./").unwrap());
    let manifest = read(&plugin.join(".claude-plugin/plugin.json"));
    assert_eq!(
        (&manifest["name"], &manifest["version"]),
        (&listed["name"], &json!(env!("CARGO_PKG_VERSION")))
    );
    assert!(plugin.join("skills/draft-script/SKILL.md").is_file());
    let (server, hooks) = (read(&plugin.join(".mcp.json")), read(&plugin.join("hooks/hooks.json")));
    let hook = hooks["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let server = server["mcpServers"]["voicegate"]["args"][0].as_str().unwrap();
    for command in [server, hook.strip_prefix("voicegate ").unwrap()] {
        assert_eq!(Sandbox::new().run(&[command, "--help"]).code, 0);
    }
}
