use serde_json::{Value, json};

use super::*;
use crate::analysis::{AuditState, Standing, Verdict, analyze};
use crate::audit::{Change, Status};
use crate::judge::Schema;
use crate::judge::scripted::ScriptedJudge;
use crate::rules::testing::{analysis, setup};
use crate::text::apply_edits;

const PAIR: &str = "Tides keep time. Boats keep waiting.";
const SOURCE: &str = "Wait for it. Watch for it.";
const SCRIPT: &str = "---\npillar_primary: 7\nformat: educational-talkinghead\nsources:\n  \
    - text_excerpt: Wait for it. Watch for it.\n---\n\n## Beat 1\n\n*\"Wait for it. Watch for it.\"*\n\n\
    I open Tidewatch and Excel, then deploy the nets. Stay for the catch.\n\n## Beat 2\n\n\
    Tides keep time. Boats keep waiting.\n";

fn passing(schema: &Schema, name: &str) -> Value {
    match schema {
        Schema::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), passing(it, key))).collect()
        }
        Schema::List(_) if name == "tools_named" => json!(["Tidewatch", "Excel"]),
        Schema::List(_) if name.contains("violations") || name.contains("high") => json!([]),
        Schema::List(_) => json!([PAIR]),
        Schema::Boolean => json!(true),
        Schema::Integer => json!(1),
        Schema::Text | Schema::OneOf(_) => json!(PAIR),
    }
}

/// Passes every gate, but with `changes` laid over the answer to `name`.
fn answers(name: &'static str, changes: Value) -> ScriptedJudge {
    ScriptedJudge::new(move |question| {
        let mut answer = passing(&question.schema, "");
        if question.name == name {
            answer.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        }
        Ok(answer)
    })
}

fn violation(evidence: &str) -> Value {
    json!({"violations": [{"evidence": evidence, "type": "engagement_bait", "pattern": "L2.3",
        "location": "Beat 1", "reason": "It teases", "fix_advice": "Show it"}]})
}

async fn judged(analysis: &Analysis, judge: &Judge) -> Outcome {
    run(analysis, World::of_judge(Some(judge)), Options::default(), |_| {}).await.unwrap()
}

fn listed(outcome: &Outcome, latest: &Analysis) -> Vec<String> {
    let notes = outcome.notes(latest).into_iter();
    notes.map(|it| format!("{}|{}", it.rule.id, &latest.document.text[it.span])).collect()
}

fn stored(outcome: &Outcome, latest: &Analysis) -> Analysis {
    latest.analyzer().analyze(apply_edits(&latest.document.text, &outcome.edits(latest).unwrap()))
}

#[tokio::test]
async fn each_sub_check_fails_its_gate_where_it_belongs() {
    let script = analysis(SCRIPT);
    let flat = format!("gate0/flat-thought|{PAIR}");
    let no_two_beat = "gate3/no-two-beat|Boats keep waiting.";
    for (name, changes, note) in [
        ("gate0", json!({"multi_layer": false, "pass": true}), &*flat),
        ("gate0", json!({"sits_in_difficulty": false}), &flat),
        ("gate0", json!({"beyond_clip_thesis": false}), &flat),
        (
            "gate0",
            json!({"registers_preserved": false, "evidence": ""}),
            "gate0/flat-thought|Beat 1",
        ),
        ("gate3", json!({"examples": [], "two_beat_count": 0}), no_two_beat),
        ("gate3", json!({"examples": [SOURCE]}), no_two_beat),
        ("gate6", json!({"tools_named": ["Excel", "excel"]}), "gate6/too-few-tools|7"),
        ("gate6", json!({"combination_present": false}), "gate6/no-combination|7"),
        ("gate6", json!({"low_stakes_verbs": []}), "gate6/no-plain-verb|7"),
        ("gate6", json!({"high_stakes_verbs_found": ["deploy"]}), "gate6/grand-verb|deploy"),
        ("gate7", violation("Stay for the catch."), "gate7/engagement-bait|Stay for the catch."),
        ("gate8", json!({"stake_present": false}), "gate8/no-stake|educational-talkinghead"),
        (
            "gate8",
            json!({"beyond_clip_insight": false}),
            "gate8/no-own-insight|educational-talkinghead",
        ),
        (
            "gate8",
            json!({"endorsement_violations": ["the nets"]}),
            "gate8/borrowed-endorsement|the nets",
        ),
        ("gate10", violation("the catch"), "gate10/vision-gesture|the catch"),
    ] {
        let outcome = judged(&script, &answers(name, changes).judge()).await;
        assert_eq!(listed(&outcome, &script), [note]);
        let expected = if name == "gate10" { Status::Warned } else { Status::Failed };
        assert_eq!(outcome.status(Gate::of_rule(name).unwrap()), expected, "{note}");
    }
}

#[tokio::test]
async fn an_answer_without_real_evidence_is_asked_for_twice_and_then_not_judged() {
    let script = analysis(SCRIPT);
    for (name, changes) in [
        ("gate0", json!({"evidence": ""})),
        ("gate0", json!({"evidence": SOURCE})),
        ("gate3", json!({"examples": []})),
        ("gate3", json!({"examples": ["Tides keep time."]})),
        ("gate6", json!({"tools_named": ["Excel", "Figma"]})),
        ("gate7", violation("")),
        ("gate8", json!({"stake_evidence": "I sold my boat."})),
        ("gate8", json!({"cite_as_evidence_not_endorsement": false})),
        ("gate10", violation("Nobody wrote this.")),
    ] {
        let answers = answers(name, changes);
        let outcome = judged(&script, &answers.judge()).await;
        assert_eq!(outcome.status(Gate::of_rule(name).unwrap()), Status::NotJudged, "{name}");
        assert_eq!(answers.names().iter().filter(|it| **it == name).count(), 2);
        assert_eq!(listed(&outcome, &script), ["audit/not-judged|---"]);
    }
}

#[tokio::test]
async fn a_source_quote_is_marked_and_never_counts_against_the_writer() {
    let answers = answers("gate7", violation(SOURCE));
    let script = analysis(SCRIPT);
    assert_eq!(
        judged(&script, &answers.judge()).await.report(&script).standing.summary(),
        "all gates passed"
    );
    assert!(
        answers
            .asked()
            .iter()
            .all(|it| it.material.contains('⟦') && !it.material.contains("pillar"))
    );
}

#[tokio::test]
async fn gate_0_stops_the_run_unless_it_is_overridden() {
    let answers = answers("gate0", json!({"multi_layer": false}));
    assert!(judged(&analysis(SCRIPT), &answers.judge()).await.stopped_at_gate_0());
    assert_eq!(answers.names(), ["gate0"]);

    let (sender, steps) = std::sync::mpsc::channel();
    let forced = tokio::spawn(async move {
        let script = &analysis(SCRIPT);
        let options = Options { force: true, ..Options::default() };
        run(script, World::of_judge(Some(&answers.judge())), options, |it| {
            sender.send(it.done).unwrap()
        })
        .await
    });
    assert_eq!(
        forced.await.unwrap().unwrap().report(&analysis(SCRIPT)).standing.summary(),
        "failed: depth of thought"
    );
    assert_eq!(steps.iter().collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
}

#[tokio::test]
async fn a_second_run_or_a_reopening_makes_no_call_and_no_edit() {
    let answers = answers("gate7", violation("Stay for the catch."));
    let (script, judge) = (analysis(SCRIPT), answers.caching_judge());
    assert!(recall(&script, &judge).await.is_none());
    let first = stored(&judged(&script, &judge).await, &script);
    assert_eq!(Standing::of(&first).summary(), "failed: bait");
    let earlier = analysis(&first.document.text.replace("time: \"1", "time: \"2"));

    assert_eq!(judged(&earlier, &judge).await.edits(&earlier).unwrap(), []);
    let recalled = recall(&earlier, &judge).await.unwrap();
    assert_eq!(listed(&recalled, &earlier), ["gate7/engagement-bait|Stay for the catch."]);
    assert_eq!(answers.names().len(), 6);
}

#[tokio::test]
async fn what_was_typed_during_a_run_is_kept_checked_and_makes_the_audit_stale() {
    let outcome =
        judged(&analysis(SCRIPT), &answers("gate7", violation("the catch")).judge()).await;
    let typed = SCRIPT.replace("I open", "A seamless day.\n\n## Beat 1b\n\nI open");
    let after = stored(&outcome, &analysis(&typed));
    let text = &after.document.text;
    assert!(text.contains("banned_vocab_check: violations") && text.contains("-->\n## Beat 1b"));
    assert_eq!(Standing::of(&after).audit, AuditState::Stale(Change::Text));
    assert_eq!(listed(&outcome, &after), ["gate7/engagement-bait|the catch"]);
    assert!(listed(&outcome, &analysis(&typed.replace("the catch", "tea"))).is_empty());
}

#[tokio::test]
async fn a_suppressed_hit_is_an_accepted_violation() {
    let text = SCRIPT.replace("catch.", "catch! <!-- voicegate-disable-line gate1 gate7 -->");
    let script = analyze(text, &setup("[audit]\nanti_brain_rot_check = true"), None);
    let outcome = judged(&script, &answers("gate7", violation("the catch")).judge()).await;
    let text = stored(&outcome, &script).document.text;
    assert!(
        text.contains("banned_vocab_check: violations")
            && text.contains("anti_brain_rot_check: violations")
    );
    assert_eq!((text.matches("accepted: true").count(), text.matches("<!--").count()), (2, 1));
    assert!(listed(&outcome, &script).is_empty());
    let report = outcome.report(&script);
    assert_eq!(report.standing.gate(Gate::Bait).to_string(), "passed, 1 accepted");
    let stored = Standing::of(&script.analyzer().analyze(text));
    assert_eq!([report.standing.summary(), stored.summary()], ["all gates passed, 2 accepted"; 2]);
}

#[tokio::test]
async fn a_gate_0_that_is_off_or_silenced_stops_nothing() {
    let silenced = SCRIPT.replace("## Beat 1", "<!-- voicegate-disable gate0 -->\n## Beat 1");
    for script in [analyze(SCRIPT, &setup("[rules]\ngate0 = 'off'"), None), analysis(&silenced)] {
        for changes in [json!({"multi_layer": false}), json!({"evidence": "Not there."})] {
            let outcome = judged(&script, &answers("gate0", changes).judge()).await;
            assert_eq!(outcome.status(Gate::Bait), Status::Passed);
        }
    }
}

#[tokio::test]
async fn with_no_reflection_the_writer_is_asked_and_a_redraft_needs_a_request() {
    let script = analysis(SCRIPT);
    let answers = answers("gate0", json!({"multi_layer": false, "if_fail_advice": "Why wait?"}));
    let outcome = judged(&script, &answers.judge()).await;
    assert!(
        outcome.redraft.is_none() && outcome.report(&script).summary().contains("asks: Why wait?")
    );
    let options = Options { redraft: true, ..Options::default() };
    let (file, judge) = (&script, answers.judge());
    assert!(
        run(file, World::of_judge(Some(&judge)), options, |_| {}).await.unwrap().redraft.is_some()
    );
}

#[tokio::test]
async fn an_audit_key_and_a_passing_passage_give_their_reasons() {
    let script = analysis(SCRIPT);
    let outcome = judged(&script, &answers("gate10", violation("the catch")).judge()).await;
    let after = stored(&outcome, &script);
    let text = &after.document.text;
    let (gate, _) =
        crate::audit::gate_at(&after.document, text.find("l2_warning").unwrap()).unwrap();
    assert!(outcome.report(&after).markdown_of(gate, text).contains("It teases. Show it."));
    assert!(after.explain_audit(gate).contains("It teases."));
    let hovers = outcome.evidence_at(&after.document, text.find("Boats").unwrap());
    assert!(hovers.iter().any(|(_, note)| note.starts_with("**Gate 3")));
}

#[tokio::test]
async fn a_gate_that_could_not_see_the_whole_script_does_not_pass() {
    let answers = answers("", json!({}));
    let hidden = analysis(&SCRIPT.replace("## Beat 2", "```\n\n## Beat 2"));
    let report = judged(&hidden, &answers.judge()).await.report(&hidden);
    let passed =
        report.standing.gates.iter().filter(|it| it.status == Status::Passed).map(|it| it.gate);
    assert_eq!((passed.collect::<Vec<_>>(), answers.names().len()), (vec![Gate::Pillar], 0));
    assert!(report.remarks[1].cause.as_ref().unwrap().contains("never closed"));
}

#[tokio::test]
async fn a_script_known_by_its_layout_needs_no_pillar_to_pass() {
    let script = analysis(&format!(
        "# Reel script\n\n**HOOK (0-3s):**\nWe left at dawn.\n\n**CTA (3-9s):**\n{PAIR}\n"
    ));
    let report = judged(&script, &answers("", json!({})).judge()).await.report(&script);
    assert_eq!(report.verdict(true), Verdict::Passed);
    assert_eq!(report.standing.summary(), "all gates passed, 1 accepted");
}

#[tokio::test]
async fn prose_and_broken_frontmatter_are_refused_before_any_call() {
    let answers = answers("", json!({}));
    for (text, reason) in
        [("A post.", "## Beat 1"), ("---\npillar_primary: [\n---\nHi.", "cannot be read")]
    {
        let script = &analysis(text);
        let refusal =
            run(script, World::of_judge(Some(&answers.judge())), Options::default(), |_| {})
                .await
                .unwrap_err();
        assert!(refusal.to_string().contains(reason));
    }
    assert!(answers.names().is_empty());
}
