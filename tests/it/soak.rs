//! Many edits over many files, with full runs started, cancelled and abandoned along the way.
//!
//! `SOAK_EDITS=100000 cargo test --release --test it soak -- --nocapture` runs it at full length.

use std::time::Duration;

use serde_json::json;

use crate::editor::Editor;
use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const FILES: usize = 50;
const TWO_BEAT: &str = "Glue holds wood. Patience holds glue.";
const TYPED: [&str; 6] =
    ["a seamless cut", "Köln 🚲", "it held — just", "wow!", "plain words", "\n\nA new thought"];

#[test]
fn the_server_ends_a_long_session_with_the_right_diagnostics_and_flat_memory() {
    let edits: usize = std::env::var("SOAK_EDITS").map_or(2_000, |count| count.parse().unwrap());
    let judge = MockJudge::start(|call| {
        call.answer(call.filled(true, TWO_BEAT)).after(Duration::from_millis(20))
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    let mut editor = Editor::start(&sandbox);
    let script = format!(
        "---\npillar_primary: 3\n---\n\n## Beat 1\n\n{}{TWO_BEAT} <>\n",
        "We sanded the drawer twice.\n\n".repeat(4)
    );
    let names: Vec<String> = (0..FILES).map(|number| format!("{number:02}.md")).collect();
    names.iter().for_each(|name| drop(editor.open(name, &script)));

    let mut seed = 1usize;
    let mut pick = |below: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % below
    };
    let mut memory = Vec::new();
    for edit in 0..edits {
        let name = &names[pick(FILES)];
        let text = editor.text(name);
        let slot = text.rfind(" <").unwrap() + 2..text.rfind('>').unwrap();
        editor.edit(name, slot, &format!(" {} {edit} ", TYPED[pick(TYPED.len())]));
        if edit % 50 == 0 {
            let withheld = ["workspace/applyEdit", "window/workDoneProgress/create"];
            editor.answers.retain(|method, _| !withheld.contains(method));
            editor.answers.extend(withheld.get(pick(6)).map(|&method| (method, None)));
            let run = editor.begin_command("runFull", name, &[]);
            match pick(4) {
                0 => editor.notify("$/cancelRequest", json!({"id": run})),
                1 => {
                    editor.close(name);
                    editor.open(name, &script);
                }
                _ => {}
            }
            editor.command("status", name, &[]);
            editor.received.clear();
        }
        if (edit + 1) % (edits / 4) == 0 {
            memory.extend(resident_megabytes(editor.process.id()));
        }
    }
    println!("resident memory after each quarter, in MB: {memory:.1?}");

    editor.answers.clear();
    let mut shown = Vec::new();
    for name in &names {
        // This run replaces any that is still going, so the text is at rest afterwards.
        editor.command("runFull", name, &[]);
        editor.replace(name, " <", " Done! <");
        shown.extend(editor.next_findings(name));
        sandbox.write(name, editor.text(name));
    }
    assert_eq!(shown, sandbox.run(&["check", "--format", "json"]).findings());
    if cfg!(target_os = "linux") {
        assert!(memory[3] < memory[1] * 1.25 + 4.0, "{memory:?}");
    }
}

fn resident_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
