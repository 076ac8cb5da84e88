//! The writer sees how a script was read, and can put that right.

use serde_json::json;

use crate::editor::Editor;
use crate::support::Sandbox;

const REEL: &str = "# Reel script: the ferry\n\n**HOOK (0-5s):**\n\n[🚢 A seamless pan\nover the harbour]\n\nWe missed the ferry.\n\n**CTA (5-15s):**\n\nSo we rode round the bay.\n";

/// The text of each dimmed piece.
fn dimmed(editor: &mut Editor) -> Vec<String> {
    let tokens = editor.ask("semanticTokens/full", "a.md", "");
    let data: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let (mut line, mut start) = (0, 0);
    let piece = |token: &[usize]| {
        (line, start) = (line + token[0], if token[0] == 0 { start + token[1] } else { token[1] });
        let units: Vec<u16> =
            editor.text("a.md").lines().nth(line).unwrap().encode_utf16().collect();
        String::from_utf16(&units[start..start + token[2]]).unwrap()
    };
    data.chunks(5).map(piece).collect()
}

#[test]
fn scaffolding_is_dimmed_line_by_line_and_its_hover_says_why() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", REEL);
    let pieces = dimmed(&mut editor);
    for piece in ["[🚢 A seamless pan", "over the harbour]"] {
        assert!(pieces.contains(&piece.to_owned()), "{pieces:?}");
    }
    assert!(!pieces.concat().contains("We missed"), "{pieces:?}");
    assert!(editor.hover("a.md", "harbour").starts_with("**Not checked.**"));
    assert_eq!(editor.hover("a.md", "missed"), "");
}

#[test]
fn a_line_can_be_called_spoken_or_a_note() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let text = REEL.replace("pan\nover", "pan over");
    let banned = "gate1/banned-word|seamless".to_owned();
    assert!(!editor.open("a.md", &text).contains(&banned));
    editor.act("a.md", "harbour", "This is spoken");
    assert!(editor.next_findings("a.md").contains(&banned));
    editor.act("a.md", "missed", "This is a note");
    assert!(dimmed(&mut editor).concat().contains("We missed the ferry."));
    assert!(!editor.command("speech", "a.md", &[])["text"].as_str().unwrap().contains("missed"));
}

#[test]
fn an_inferred_line_says_so_and_its_warning_is_settled_by_a_quick_fix() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let text = REEL.replace("We missed", "Fade and glare made a seamless sky.\n\nWe missed");
    let warning = "audit/unread-text|seamless".to_owned();
    assert!(editor.open("a.md", &text).contains(&warning));
    assert!(editor.hover("a.md", "glare").contains("only inferred"));
    assert!(editor.hover("a.md", "harbour").contains("It is marked"));
    editor.act("a.md", "seamless sky", "This is a note");
    assert!(!editor.next_findings("a.md").contains(&warning));
    assert!(editor.hover("a.md", "glare").contains("It is marked"));
}

#[test]
fn the_speech_is_shown_with_its_time_and_stays_text() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", &REEL.replace("So we", r"So \*we\*"));
    let answer = editor.command("speech", "a.md", &[]);
    assert_eq!(answer["text"], "We missed the ferry.\n\nSo *we* rode round the bay.\n");
    assert_eq!(answer["summary"], "10 words, about 4 s to say.");
    assert!(answer["report"].as_str().unwrap().contains(r"So \*we\* rode"), "{answer}");
    assert_eq!(editor.seen("window/showDocument").len(), 1);
}

#[test]
fn the_kind_can_be_settled_either_way() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("a.md", REEL);
    let kind = |editor: &mut Editor| editor.command("status", "a.md", &[])["kind"].clone();
    editor.act("a.md", "missed", "Read this file as prose");
    assert_eq!((kind(&mut editor), dimmed(&mut editor)), (json!("prose"), vec![]));
    editor.act("a.md", "missed", "Read this file as a script");
    assert_eq!(kind(&mut editor), "script");
    editor.command("readAs", "a.md", &[json!("prose")]);
    assert_eq!(editor.text("a.md"), format!("---\nvoicegate: prose\n---\n\n{REEL}"));
    assert!(editor.command("readAs", "a.md", &[json!("poem")])["error"].is_string());
}

#[test]
fn guidance_is_that_of_the_folder_and_needs_no_open_document() {
    let sandbox = Sandbox::new();
    sandbox.write("show/voicegate.toml", "words.banned = ['ferryboat']");
    let mut editor = Editor::start(&sandbox);
    for place in ["show", "show/new.md"] {
        assert!(
            editor.command("guidance", place, &[])["report"]
                .as_str()
                .unwrap()
                .contains("ferryboat")
        );
    }
}
