//! What a draft can bring, and what can happen to a run, without harm to the draft.

use crate::support::Sandbox;

const HEAD: &str = "---\npillar_primary: 3\n---\n\n";

/// A limit on the size of files has the system kill the process partway through its write.
#[cfg(unix)]
#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_file() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    let sandbox = Sandbox::new();
    let old = format!("{HEAD}What a day!\n\n```\n{}```\n", "padding\n".repeat(5000));
    for arguments in [&["fix", "a.md"][..], &["audit", "--write", "a.md"]] {
        let mut command = sandbox.write("a.md", &old).command(arguments);
        // SAFETY: `setrlimit` only reads its argument, and may be called after a fork.
        unsafe {
            command.pre_exec(|| {
                libc::setrlimit(
                    libc::RLIMIT_FSIZE,
                    &libc::rlimit { rlim_cur: 4096, rlim_max: 4096 },
                );
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                Ok(())
            })
        };
        assert_eq!(command.output().unwrap().status.signal(), Some(libc::SIGXFSZ), "{arguments:?}");
        assert_eq!(sandbox.read("a.md"), old);
    }
}

#[test]
fn hostile_shapes_are_checked_to_their_end() {
    let sandbox = Sandbox::new();
    let shapes =
        [" ", "> ", "- ", "[", "*a ", "Ada said *\"so ", "{{ ", "a <!-- ", "a/b.", "it's not a "];
    for (number, shape) in shapes.iter().enumerate() {
        sandbox.write(
            &format!("{number}.md"),
            format!("{HEAD}{}x\n\nA seamless day.", shape.repeat(20_000)),
        );
    }
    let findings = sandbox.run(&["check", "--format", "json"]).findings();
    assert_eq!(
        findings.iter().filter(|it| *it == "gate1/banned-word|seamless").count(),
        shapes.len()
    );
}

#[test]
fn too_many_findings_or_blocks_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (body, limit) in [
        ("a—".repeat(260_000), "250,000 findings"),
        ("a\n\n".repeat(260_000), "250,000 paragraphs"),
    ] {
        let output = sandbox.write("a.md", format!("{HEAD}{body}")).run(&["check"]);
        assert!(output.code == 2 && output.stderr.contains(limit), "{}", output.stderr);
    }
}

#[test]
fn millions_of_signs_of_markup_are_refused_before_they_are_parsed() {
    let sandbox = Sandbox::new();
    for sign in ["[", "<", "*a", "_a ", ">", "`a", "|", "a\n"] {
        let output = sandbox.write("a.md", sign.repeat(2_000_001)).run(&["check"]);
        let is_refused = output.code == 2 && output.stderr.contains("2,000,000 signs of markup");
        assert!(is_refused, "{sign}: {}", output.stderr);
    }
}

#[test]
fn verify_refuses_an_endless_sentence_by_name() {
    let sandbox = Sandbox::new();
    let endless = "(".repeat(2_000_001);
    let output =
        sandbox.write("a.md", &endless).write("b.md", "Short.").run(&["verify", "a.md", "b.md"]);
    assert!(
        output.code == 2 && output.stderr.contains("2 MB in one sentence"),
        "{}",
        output.stderr
    );
}

#[test]
fn files_as_windows_saves_them_give_the_same_findings() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let script = format!("{HEAD}Schön – nahtlos und üppig!\n");
    sandbox.write("voicegate.toml", utf16("[words]\nbanned = [\"üppig\"]\n"));
    sandbox.write("a.md", &script).write("b.md", utf16(&script));
    sandbox.write("c.md", encoding_rs::WINDOWS_1252.encode(&script).0);
    let expected =
        ["gate1/banned-word|nahtlos", "gate1/banned-word|üppig", "gate1/exclamation-mark|!"];
    assert_eq!(sandbox.run(&["check", "--format", "json"]).findings(), expected.repeat(3));
}

/// The signal is sent when the file is first touched, which is in the middle of a long write.
#[cfg(unix)]
#[test]
fn a_signal_leaves_a_hard_linked_draft_old_or_new() {
    let sandbox = Sandbox::new();
    let old = format!(
        "{HEAD}Here's the thing: glue is slow.\n\n```\n{}```\n",
        "padding ".repeat(100_000) + "\n"
    );
    sandbox.write("a.md", &old).run(&["fix", "a.md"]);
    let (path, new) = (sandbox.path("a.md"), sandbox.read("a.md"));
    assert!(new.len() < old.len());
    std::fs::hard_link(&path, sandbox.path("twin.txt")).unwrap();
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].repeat(2) {
        sandbox.write("a.md", &old);
        let file = std::fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let is_untouched = || file.metadata().unwrap().modified().unwrap() == std::time::UNIX_EPOCH;
        let mut fix = sandbox.command(&["fix", "a.md"]).spawn().unwrap();
        while fix.try_wait().unwrap().is_none() {
            if !is_untouched() {
                // SAFETY: `kill` takes no pointers, and the child is not yet reaped.
                unsafe { libc::kill(fix.id() as i32, signal) };
                break;
            }
        }
        fix.wait().unwrap();
        assert!(sandbox.read("twin.txt") == new, "signal {signal} tore the draft");
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_stray_byte_in_a_draft_a_config_or_a_profile_is_refused_with_its_line() {
    for name in ["a.md", "voicegate.toml", "Voice_Profile.md"] {
        let (sandbox, mixed) = (Sandbox::new(), b"# Br\xc3\xb6tchen\n\n# Caf\xe9\n");
        sandbox.write("a.md", "We bake.\n").write(name, mixed);
        for command in ["check", "fix"] {
            let output = sandbox.run(&[command, "a.md"]);
            let is_named = output.stderr.contains(name) && output.stderr.contains("line 3");
            assert!(output.code == 2 && is_named, "{output:?}");
        }
        assert_eq!(std::fs::read(sandbox.path(name)).unwrap(), mixed);
    }
}
