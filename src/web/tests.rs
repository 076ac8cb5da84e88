use serde_json::{Value, json};

use super::{Desk, declare_calls};
pub use crate::typescript::Types;

const SCRIPT: &str = "---\npillar_primary: 3\nsources:\n  - file: talks/ines.txt\n    \
    text_excerpt: \"Rye keeps its own slow time.\"\n---\n\n## Beat 1\n\n\
    😀 Ines told me: \"Rye keeps its own slow time.\" The crumb was seamless.\n";

fn call(desk: &mut Desk, method: &str, params: Value, bytes: &[u8]) -> Result<Value, String> {
    let call = json!({"method": method, "params": params}).to_string();
    serde_json::from_slice(&desk.answer(call.as_bytes(), bytes.to_vec())).unwrap()
}

fn draft(text: &str) -> Value {
    json!({"id": "1", "name": "rye.md", "text": text, "reflection": "", "notes": ""})
}

fn keep(desk: &mut Desk, role: &str, name: &str, bytes: &[u8]) -> Value {
    call(desk, "keep", json!({"role": role, "name": name}), bytes).unwrap()
}

fn marks(desk: &mut Desk, text: &str) -> Vec<Value> {
    call(desk, "check", draft(text), b"").unwrap()["marks"].as_array().unwrap().clone()
}

fn message_of(desk: &mut Desk, rule: &str) -> Option<String> {
    let mark = marks(desk, SCRIPT).into_iter().find(|it| it["rule"] == rule)?;
    Some(mark["message"].as_str()?.to_owned())
}

fn audit(desk: &mut Desk, replies: &[&str]) -> Result<Value, String> {
    let round = json!({"text": SCRIPT, "replies": replies, "force": false});
    let run = json!({"draft": draft(SCRIPT), "round": round, "now": "2026-03-01T09:00:00.250Z"});
    call(desk, "audit", run, b"")
}

#[test]
fn the_pages_types_are_current() {
    let mut types = Types::default();
    let call =
        |(name, params, result)| format!("  {name}: {{ params: {params}; result: {result} }};\n");
    let calls: String = declare_calls(&mut types).into_iter().map(call).collect();
    let calls = format!("export interface Calls {{\n{calls}}}\n");
    types.assert_current("editors/web/src/protocol.ts", "", &calls);
}

#[test]
fn places_count_as_a_browser_does() {
    let desk = &mut Desk::default();
    let from = SCRIPT[..SCRIPT.find("seamless").unwrap()].encode_utf16().count();
    let mark = marks(desk, SCRIPT).pop().unwrap();
    assert_eq!((&mark["from"], &mark["to"]), (&json!(from), &json!(from + 8)));
    // With the cursor right after the word.
    let place = json!({"from": from + 8, "to": from + 8});
    let asked = json!({"draft": draft(SCRIPT), "place": place, "isAsked": true});
    let explained = call(desk, "explain", asked, b"").unwrap();
    assert!(explained["parts"][0].as_str().unwrap().contains("seamless"));
    let change = json!({"from": from, "to": from + 8, "insert": "smooth"});
    assert_eq!(explained["fixes"][0]["deed"]["changes"], json!([change]));
}

#[test]
fn a_named_source_is_found_by_its_name_and_one_that_lacks_never_passes() {
    let desk = &mut Desk::default();
    assert!(message_of(desk, "gate2/not-in-source").unwrap().contains("not among your sources"));
    assert!(keep(desk, "source", "ines.txt", b"%PDF-1.7").as_str().unwrap().contains("PDF"));
    assert!(message_of(desk, "gate2/not-in-source").unwrap().contains("PDF"));
    assert!(keep(desk, "source", "ines.txt", b"I say so. Rye keeps its own slow time.").is_null());
    assert_eq!(message_of(desk, "gate2/not-in-source"), None);
}

#[test]
fn a_quotation_can_be_listed_only_where_it_would_be_looked_up() {
    let desk = &mut Desk::default();
    let text = "## Beat 1\n\nInes Brandt said: \"Rye keeps its own slow time all year.\"\n";
    let first_fix = |desk: &mut Desk| {
        let asked =
            json!({"draft": draft(text), "place": {"from": 35, "to": 35}, "isAsked": false});
        call(desk, "explain", asked, b"").unwrap()["fixes"][0].clone()
    };
    assert!(first_fix(desk)["title"].as_str().unwrap().starts_with("Ignore"));
    keep(desk, "source", "ines.txt", b"Rye keeps its own slow time all year.");
    assert_eq!(first_fix(desk)["title"], "Look it up in your sources");
}

#[test]
fn a_film_among_the_samples_is_refused_unread() {
    let film = json!({"name": "take.mov", "size": 5_000_000_000_u64, "role": "sample"});
    let said = call(&mut Desk::default(), "placeOf", film, b"").unwrap_err();
    assert_eq!(said, "Cannot read take.mov: it is larger than the limit of 10 MB.");
}

#[test]
fn canon_that_the_config_names_has_to_be_added() {
    let desk = &mut Desk::default();
    keep(desk, "settings", "voicegate.toml", b"[brand]\r\ncanon = [\"notes/shop.md\"]\r\n");
    assert!(message_of(desk, "config/unread-canon").unwrap().contains("notes/shop.md"));
    keep(desk, "canon", "shop.md", b"Never say \"crumb\".\n");
    assert_eq!(message_of(desk, "config/unread-canon"), None);
    assert!(message_of(desk, "voice/canon-ban").is_some());
}

#[test]
fn nothing_is_fixed_or_judged_under_a_broken_config() {
    let desk = &mut Desk::default();
    let problem = keep(desk, "settings", "voicegate.toml", b"\ntier = 3\n");
    assert!(problem.as_str().unwrap().starts_with("voicegate.toml:2: "), "{problem}");
    assert_eq!(call(desk, "check", draft("We bake."), b"").unwrap()["status"]["state"], "failed");
    assert!(call(desk, "fixAll", draft(SCRIPT), b"").unwrap_err().contains("voicegate.toml:2"));
    assert!(audit(desk, &[]).unwrap_err().contains("voicegate.toml:2"));
}

#[test]
fn a_chat_gets_every_question_and_the_script_once() {
    let step = audit(&mut Desk::default(), &[]).unwrap();
    let message = step["message"].as_str().unwrap();
    assert_eq!(message.matches("=== Question gate").count(), 4);
    assert_eq!(message.matches("The crumb was seamless.").count(), 1);
}

#[test]
fn a_bad_paste_says_what_is_wrong() {
    let desk = &mut Desk::default();
    let message = audit(desk, &[]).unwrap()["message"].as_str().unwrap().to_owned();
    for (reply, cause) in [
        (" ", "Paste the chat’s reply first"),
        (&message, "These are the questions"),
        ("I would rather not.", "holds no JSON object"),
        ("```json\n{\"gate3-1\": {\"violations\": [", "cut off"),
        ("```\n{}\n```\n```\n{}\n```", "several code blocks"),
        ("{}", "holds no answer"),
        ("{\"gate3-1\": {}}", "not to these questions"),
    ] {
        let said = audit(desk, &[reply]).unwrap_err();
        assert!(said.contains(cause), "{reply}: {said}");
    }
    let id = message.split('"').find(|it| it.starts_with("gate7-")).unwrap();
    let reply = format!("Sure {{smiles}}!\n```json\n{{\u{a0}\"{id}\": {{}}}}\n```\nAnything else?");
    let problems = audit(desk, &[&reply]).unwrap()["problems"].to_string();
    assert!(problems.contains("no answer to Gate 3"), "{problems}");
    assert!(problems.contains("Gate 7 (bait) was not taken"), "{problems}");
}
