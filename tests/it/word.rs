//! Word files as drafts, what a folder's report leaves out, and the overview of posts.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::mock_judge::MockJudge;
use crate::support::Sandbox;

const PLACE: &str = "paragraph 4, under “Beat 1”, starting “The firing was seamless.”";

/// A paragraph that starts with `#` gets the style of a heading in its place.
fn docx(paragraphs: &[&str]) -> Vec<u8> {
    let paragraph = |text: &&str| {
        let style = if text.starts_with('#') { "Heading1" } else { "Normal" };
        let text = text.trim_start_matches('#');
        format!(r#"<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>"#)
    };
    let body: String = paragraphs.iter().map(paragraph).collect();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", r#"<a><b Type="x/officeDocument" Target="main.xml"/></a>"#.to_owned()),
        ("main.xml", format!("<document><body>{body}</body></document>")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn script() -> Vec<u8> {
    docx(&[
        "#Beat 1",
        "",
        "[Close on the kiln]",
        "We fired 12 pots — all of them held.",
        "The firing was seamless.",
    ])
}

#[test]
fn each_format_names_the_paragraph() {
    let sandbox = Sandbox::new();
    sandbox.write("a.docx", script()).write("~$a.docx", "Ines");
    for format in ["text", "concise", "github", "sarif"] {
        let output = sandbox.run(&["check", "--format", format]);
        assert!(output.code == 1 && output.stdout.contains(PLACE), "{output:?}");
        assert!(!output.stdout.contains("startLine") && !output.stdout.contains("line="));
    }
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let expected =
        json!({"number": 4, "heading": "Beat 1", "starts_with": "The firing was seamless."});
    let findings = report["files"][0]["findings"].as_array().unwrap();
    assert_eq!(findings.last().unwrap()["paragraph"], expected);
    let speech = sandbox.run(&["speech", "a.docx"]).stdout;
    assert!(speech.starts_with("We fired 12 pots"), "{speech}");
}

#[test]
fn either_version_may_be_a_word_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.docx", docx(&["We fired 12 pots."])).write("b.md", "We fired 21 pots.\n");
    let report = sandbox.run(&["verify", "a.docx", "b.md", "--format", "json"]).json();
    assert_eq!(report["errors"][0]["before"]["paragraph"]["number"], 1);
    assert!(report["errors"][0]["after"].get("paragraph").is_none());
    assert!(sandbox.run(&["verify", "b.md", "a.docx"]).stdout.contains("a.docx, paragraph 1"));
}

#[test]
fn fixes_are_shown_and_never_written() {
    let (sandbox, text) = (Sandbox::new(), "It is important to note that the kiln is hot.");
    let file = docx(&["Hello.", text]);
    sandbox.write("a.docx", &file).write("b.md", text);
    let named = sandbox.run(&["fix", "a.docx"]);
    assert!(named.code == 2 && named.stderr.contains("never written"), "{named:?}");
    assert!(named.stdout.starts_with("a.docx, paragraph 2,"), "{named:?}");
    assert!(named.stdout.contains(&format!("- {text}\n+ The kiln is hot.\n")), "{named:?}");
    assert_eq!(sandbox.run(&["fix", "--diff", "a.docx"]).code, 0);
    let folder = sandbox.run(&["fix"]);
    assert!(folder.code == 0 && folder.stderr.contains("Passed over a.docx"), "{folder:?}");
    assert_eq!(sandbox.read("b.md"), "The kiln is hot.");
    assert_eq!(std::fs::read(sandbox.path("a.docx")).unwrap(), file);
}

#[test]
fn no_judge_is_paid_for_what_cannot_be_stored() {
    let judge = MockJudge::passing("all of them held");
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("a.docx", script()).write("brief.md", "A post on kilns.");
    for command in [&["audit", "--write", "a.docx"][..], &["draft", "brief.md", "-o", "b.docx"]] {
        let refused = sandbox.run(command);
        assert!(refused.code == 2 && refused.stderr.contains("never written"), "{refused:?}");
    }
    assert!(judge.calls().is_empty());
    assert!(sandbox.run(&["audit", "a.docx"]).stdout.contains(PLACE));
    assert!(sandbox.run(&["review", "a.docx"]).stdout.contains("Paragraph "));
}

#[test]
fn the_canon_may_be_a_word_file() {
    let judge = MockJudge::passing("all of them held");
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("voicegate.toml", "brand.canon = ['brand.docx']");
    sandbox.write("a.docx", script()).write("brand.docx", docx(&["We stand for patience."]));
    sandbox.run(&["audit", "a.docx"]);
    assert!(judge.calls().iter().any(|call| call.prompt().contains("We stand for patience.")));
}

#[test]
fn a_rewrite_is_shown_and_never_written() {
    let judge = MockJudge::start(|call| match call.name() {
        "semantic" => call.answer(json!({"changes": []})),
        _ => call.answer(call.filled(true, "The firing was smooth.")),
    });
    let sandbox = Sandbox::new().with_env(judge.env());
    sandbox.write("a.docx", script());
    let output = sandbox.run(&["rewrite", "a.docx", "--rule", "gate1/banned-word", "--write"]);
    assert!(output.code == 2 && output.stderr.contains("never written"), "{output:?}");
    assert!(output.stderr.contains(PLACE), "{output:?}");
    assert_eq!(std::fs::read(sandbox.path("a.docx")).unwrap(), script());
}

#[test]
fn a_folders_report_counts_what_it_did_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("voicegate.toml", "exclude = ['old']");
    for name in ["a.md", "b.txt", "c.TXT", "d.pdf", "old/e.pdf"] {
        sandbox.write(name, "Hello.");
    }
    for command in ["check", "status", "fix"] {
        let output = sandbox.run(&[command]);
        let said = output.stdout + &output.stderr;
        assert!(said.contains("Not read: 3 files (2 .txt, 1 .pdf)."), "{said}");
        assert_eq!(sandbox.run(&[command, "--format", "json"]).json()["not_read"], 3);
    }
    assert_eq!(sandbox.run(&["check", ".", "b.txt", "--format", "json"]).json()["not_read"], 2);
}

#[test]
fn posts_are_listed_by_client_and_their_notes_stay_off_the_page() {
    let sandbox = Sandbox::new();
    let post = "---\nfee: SECRET\n---\n# Glaze\n\nAs an AI language model, I glaze. <!-- SECRET --> [SECRET: ask again]\n\n\
        > [!note]\n> SECRET aside.\n\nNote to self: SECRET is slow.\n\n## Firing\n\nWe fire at dawn.\n\n## Notes\n\nSECRET pays late.\n";
    sandbox.write("acme/Voice_Profile.md", "# Voice").write("acme/glaze.md", post);
    sandbox.write("acme/call-notes.md", "SECRET again.").write("README.md", "SECRET too.");
    sandbox
        .write("zenith/Voice_Profile.md", "# Voice")
        .write("zenith/b.docx", docx(&["Rye keeps."]));
    assert!(sandbox.run(&["status", "--format", "json"]).json().get("clients").is_none());

    let pool = sandbox.run(&["status", "--posts", "--format", "json"]).json();
    let clients = pool["clients"].as_array().unwrap();
    assert!(
        clients.len() == 2 && clients[0]["profile"].as_str().unwrap().ends_with("acme"),
        "{pool}"
    );
    assert_eq!(
        (&clients[0]["posts"][0]["title"], &clients[0]["posts"][0]["errors"]),
        (&json!("Glaze"), &json!(1))
    );
    assert!(
        sandbox.run(&["status", "--posts"]).stdout.contains("2 posts, under 2 voice profiles.")
    );

    let page = sandbox.run(&["status", "--posts", "--format", "html"]);
    assert!(page.stderr.contains("several voices"), "{page:?}");
    for shown in ["<h3>Glaze</h3>", "</mark>", "<h4>Firing</h4>", "We fire at dawn.", "Rye keeps."]
    {
        assert!(page.stdout.contains(shown), "{shown}: {}", page.stdout);
    }
    for leak in ["SECRET", "acme", "zenith", "Notes", ".docx"] {
        assert!(!page.stdout.contains(leak), "{leak}: {}", page.stdout);
    }
}
