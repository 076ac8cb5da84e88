//! Judges that are programs. Each subscription program is a stand-in that acts as its docs say,
//! and the PATH holds nothing else, so a real one is never found.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::assert_not_judged;
use crate::audit::{PAIR, SCRIPT, value_of};
use crate::support::Sandbox;

/// Passes each of the script's four judged gates.
pub fn answer() -> Value {
    json!({"evidence": PAIR, "reason": "", "if_fail_advice": "", "multi_layer": true,
        "sits_in_difficulty": true, "registers_preserved": true, "examples": [PAIR],
        "two_beat_count": 1, "advice": "", "violations": []})
}

/// The stand-in notes its arguments, its prompt and the files in its folder, then runs `reply`.
fn with_stand_in(name: &str, reply: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let file = format!("../home/bin/{name}");
    let notes =
        r#"printf '[%s]' "$@" >> ~/arguments; cat >> ~/prompts; cat ./* >> ~/files 2>/dev/null"#;
    sandbox
        .write(&file, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{notes}\n{reply}\n"))
        .write("a.md", SCRIPT);
    std::fs::set_permissions(sandbox.path(&file), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = sandbox.home().join("bin").display().to_string();
    sandbox.with_env([("PATH", path), ("VOICEGATE_PROVIDER", format!("{name}-cli"))])
}

fn printing(value: Value) -> String {
    format!("cat <<'END'\n{value:#}\nEND")
}

#[test]
fn claude_is_not_handed_a_key_to_bill() {
    let reply = printing(json!({"is_error": false, "structured_output": answer()}));
    let reply = format!("echo \"key: $ANTHROPIC_API_KEY\" > ~/key\n{reply}");
    let sandbox =
        with_stand_in("claude", &reply).with_env([("ANTHROPIC_API_KEY", "made-up".to_owned())]);
    sandbox.run(&["audit", "a.md"]);
    assert_eq!(sandbox.read("../home/key"), "key: \n");
}

#[test]
fn each_subscription_program_judges_with_no_tools() {
    let claude = "[-p][--safe-mode][--tools][][--no-session-persistence][--output-format][json][--json-schema][{";
    let codex = "[exec][--skip-git-repo-check][--ephemeral][--ignore-user-config][--sandbox][read-only][--output-schema]";
    let gemini = "[--skip-trust][--output-format][json][--extensions][none][--allowed-mcp-server-names][none][--policy]";
    let warning = "echo 'Loaded cached credentials.'\n";
    for (name, reply, arguments, handed) in [
        (
            "claude",
            printing(json!({"is_error": false, "result": "Done.", "structured_output": answer()})),
            claude,
            "",
        ),
        (
            "claude",
            printing(json!({"is_error": false, "result": answer().to_string()})),
            claude,
            "",
        ),
        (
            "claude",
            printing(
                json!([{"type": "system"}, {"type": "result", "structured_output": answer()}]),
            ),
            claude,
            "",
        ),
        ("codex", format!("echo thinking >&2\n{}", printing(answer())), codex, "\"multi_layer\""),
        (
            "gemini",
            warning.to_owned()
                + &printing(json!({"response": format!("```json\n{}\n```", answer())})),
            gemini,
            "deny",
        ),
    ] {
        let sandbox = with_stand_in(name, &reply);
        sandbox.write("a.md", SCRIPT.replace("Stay for", "Ask @~/diary.md about"));
        let output = sandbox.run(&["audit", "--write", "a.md"]);
        assert_eq!(output.code, 0, "{output:?}");
        assert_eq!(value_of(&sandbox.read("a.md"), "model"), format!("\"{name}-cli/default\""));
        let [given, prompts, files] =
            ["arguments", "prompts", "files"].map(|it| sandbox.read(&format!("../home/{it}")));
        assert!(given.starts_with(arguments) && !given.contains("[--model]"), "{given}");
        assert!(files.contains(handed) && !files.contains("harbour"), "{files}");
        assert!(
            prompts.contains(PAIR) && prompts.contains("diary") && !prompts.contains("@~"),
            "{prompts}"
        );
    }
}

#[test]
fn a_chosen_model_is_passed_on() {
    let sandbox =
        with_stand_in("codex", &printing(answer())).with_env([("VOICEGATE_MODEL", "small".into())]);
    assert!(sandbox.run(&["audit", "a.md"]).stdout.contains("codex-cli/small"));
    assert!(sandbox.read("../home/arguments").contains("[--model][small]"));
}

#[test]
fn a_failure_is_no_pass_and_doctor_names_it() {
    let claude_error = |words: &str| {
        printing(json!({"is_error": true, "result": words, "structured_output": answer()}))
    };
    let gemini_error =
        printing(json!({"response": answer().to_string(), "error": {"message": "Quota exceeded"}}));
    for (name, reply, cause) in [
        (
            "claude",
            claude_error("Not logged in · Please run /login") + "\nexit 1",
            "`claude` is not logged in",
        ),
        (
            "claude",
            "echo 'Invalid API key · Please run /login'; exit 1".into(),
            "`claude` is not logged in",
        ),
        (
            "claude",
            printing(json!([{"type": "assistant", "structured_output": answer()}])),
            "gave no answer",
        ),
        ("claude", claude_error("You have hit your limit"), "hit your limit"),
        (
            "claude",
            "echo \"error: unknown option '--safe-mode'\" >&2; exit 1".into(),
            "unknown option",
        ),
        ("codex", "echo 'ERROR: 401 Unauthorized' >&2; exit 1".into(), "run `codex login`"),
        (
            "codex",
            "printf 'Log in to my channel\\nERROR: stream lost\\n' >&2; exit 1".into(),
            "gave no answer",
        ),
        (
            "gemini",
            "echo 'Please set one in your settings' >&2; exit 41".into(),
            "an enterprise licence or a paid key",
        ),
        ("gemini", gemini_error, "Quota exceeded"),
    ] {
        let sandbox = with_stand_in(name, &reply);
        assert_not_judged(&sandbox, cause);
        let doctor = sandbox.run(&["doctor"]);
        assert!(doctor.code == 2 && doctor.stdout.contains(cause), "{doctor:?}");
    }
}

#[test]
fn a_program_is_never_taken_from_the_project() {
    let sandbox = with_stand_in("claude", "exit 0").with_env([("PATH", ".:".into())]);
    std::fs::rename(sandbox.home().join("bin/claude"), sandbox.path("claude")).unwrap();
    assert!(sandbox.run(&["doctor"]).stdout.contains("`claude` is not installed"));
    assert!(!sandbox.home().join("arguments").exists());
}

#[test]
fn the_editors_models_are_not_to_be_had_in_a_terminal() {
    let sandbox = Sandbox::new().with_env([("VOICEGATE_PROVIDER", "editor".into())]);
    assert_not_judged(sandbox.write("a.md", SCRIPT), "only inside VS Code");
}

#[test]
fn ending_voicegate_ends_the_program_and_its_children() {
    let sandbox = with_stand_in(
        "codex",
        "pwd > ~/folder; (echo up; sleep 20; echo survived) > ~/pipe & wait",
    );
    let pipe = sandbox.home().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut voicegate = sandbox.command(&["audit", "a.md"]).spawn().unwrap();
    let mut pipe = std::fs::File::open(pipe).unwrap();
    pipe.read_exact(&mut [0; 3]).unwrap();
    // SAFETY: `kill` takes no pointers, and the child is not yet reaped.
    unsafe { libc::kill(voicegate.id() as i32, libc::SIGTERM) };
    assert_eq!(voicegate.wait().unwrap().code(), Some(143));
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
    assert!(!std::path::Path::new(sandbox.read("../home/folder").trim()).exists());
}
