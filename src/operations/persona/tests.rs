use serde_json::{Value, json};

use super::*;
use crate::judge::scripted::ScriptedJudge;
use crate::rules::testing::analysis;

const DRAFT: &str = "We moved the hives in May.\n\nConsider the bees. They did not mind at all.\n";

fn finding(claim: &str, evidence: &str, ask: &str) -> Value {
    json!({"target": "x", "claim": claim, "evidence": evidence, "ask": ask, "severity": "major", "category": "c"})
}

async fn reviewed(script: &ScriptedJudge, names: &[&str]) -> Review {
    let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
    let panel = Panel::choose(None, &names).unwrap();
    let (document, judge) = (analysis(DRAFT).document, script.judge());
    let task = async move { review(&document, &panel, &judge, CacheUse::Reuse, |_| {}).await };
    tokio::spawn(task).await.unwrap().unwrap()
}

#[tokio::test]
async fn each_reason_drops_its_finding_and_a_banned_phrase_in_the_evidence_is_none() {
    let script = ScriptedJudge::answering([json!({"findings": [
        finding("Consider this.", "did not mind", "Cut it."),
        finding("Who asked them?", "did not mind", "Think  about it."),
        finding("Who asked them?", "did not mind", " "),
        finding("Which year?", "in May.", "Say."),
        finding("Which year?", "\"...May...\"", "Say."),
        finding("Which year?", "We moved the hives in June.", "Say."),
        finding("An order.", "Consider the bees.", "Show one bee."),
        finding("Eight will do.", "not mind", "Show it."),
    ]})]);
    let review = reviewed(&script, &["skeptic"]).await;
    let expected = "skeptic: 2 findings, 6 dropped (banned phrase “consider” in the claim; banned phrase \
        “think about” in the ask; no ask; evidence under 8 characters; evidence under 8 characters; \
        evidence not in the draft).";
    assert_eq!(review.summary()[0], expected);
    let prompt = &script.asked()[0].instructions;
    assert!(prompt.contains("Who counted") && prompt.contains("## Examples"));
}

#[tokio::test]
async fn a_note_bears_the_personas_name_and_follows_its_passage() {
    let script = ScriptedJudge::answering([
        json!({"findings": [finding("How so?\u{1b}", "did not mind", "Show it.")]}),
    ]);
    let review = reviewed(&script, &["passerby"]).await;
    let moved = analysis(&format!("A new start.\n\n{DRAFT}"));
    let [note] = &review.notes(&moved)[..] else { panic!() };
    assert_eq!(&moved.document.text[note.span], "did not mind");
    assert_eq!(&*note.message, "passerby (major): How so? → Show it.");
    assert!(review.notes(&analysis(&DRAFT.replace("not mind", "mind"))).is_empty());
}

#[tokio::test]
async fn one_personas_failure_leaves_the_others_and_is_reported() {
    let script = ScriptedJudge::new(|question| {
        ensure!(!question.instructions.contains("Name: skeptic"), "the line is down");
        Ok(json!({"findings": []}))
    });
    let review = reviewed(&script, &[]).await;
    let expected = [
        "passerby: 0 findings.",
        "skeptic: not reviewed: the line is down.",
        "old-friend: 0 findings.",
    ];
    assert_eq!(review.summary()[..3], expected);
    assert!(!review.is_complete());
}

#[tokio::test]
async fn a_blind_sheet_hides_the_names_and_its_answers_are_scored() {
    let remark =
        finding("As your Old Friend and a skeptic, I doubt it.", "did not mind", "Show it.");
    let review =
        reviewed(&ScriptedJudge::new(move |_| Ok(json!({"findings": [remark, remark]}))), &[])
            .await;
    let answers = |seed| {
        serde_json::to_value(blind::sheet(&review, seed).unwrap().1).unwrap()["answers"].clone()
    };
    assert!(answers(1) == answers(1) && (2..6).any(|seed| answers(seed) != answers(1)));
    let (sheet, key) = blind::sheet(&review, 1).unwrap();
    assert_eq!(sheet.matches("As your (name) and a (name), I doubt it.").count(), 6);

    let filled = (1..=6).fold(sheet.clone(), |it, n| {
        it.replace(&format!("Answer {n}: "), &format!("Answer {n}: Old friend"))
    });
    let score = blind::score(&filled, &key).unwrap();
    assert_eq!(
        (score.correct, score.unanswered, score.taken_for["skeptic"]["old-friend"]),
        (2, 0, 2)
    );
    let refusal = |text: &str| blind::score(text, &key).unwrap_err().to_string();
    assert!(refusal(&sheet).contains("no name is filled in"));
    assert!(refusal("Answer 1: nobody").contains("line 1: “nobody” is none of"));
    assert!(refusal("Answer 7: skeptic").contains("no remark 7"));
    assert!(refusal("Sheet 00000000").contains("the key is for sheet"));
}
