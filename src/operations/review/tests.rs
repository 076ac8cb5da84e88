use std::sync::Arc;

use serde_json::{Value, json};

use super::verdict::decide;
use super::*;
use crate::analysis::{Setup, analyze};
use crate::judge::scripted::ScriptedJudge;
use crate::rules::testing::analysis;
use crate::settings::Settings;
use crate::voice::Profile;

const TEXT: &str = "the kiln cracked on me. I swept up. Pottery teaches us about life. Ines said \"start over\" to me.\n";
const MORAL: &str = "Pottery teaches us about life.";

#[test]
fn the_verdict_at_each_boundary() {
    use ReviewVerdict::{Pass, Revise, Rewrite};
    // The scores of the seven dimensions, then hits, words and clusters.
    for (scores, (hits, words, clusters), verdict, signal) in [
        ("4444444", (2, 150, 0), Pass, "no warning"),
        ("5555555", (2, 40, 0), Pass, "no warning"),
        ("5555555", (3, 1000, 0), Revise, "3 flagged"),
        ("5535555", (0, 200, 0), Revise, "texture at 3"),
        ("3333533", (0, 200, 0), Revise, "at 3"),
        ("5555355", (0, 200, 0), Revise, "patterns at 3"),
        ("5525555", (0, 200, 0), Revise, "texture at 2"),
        ("5515155", (0, 200, 0), Revise, "texture at 1"),
        ("5525552", (0, 200, 0), Rewrite, "texture at 2 and tonal identity at 2"),
        ("5555555", (2, 200, 1), Revise, "1 cluster"),
        ("5555555", (4, 200, 2), Revise, "2 cluster"),
        ("5555555", (4, 199, 1), Revise, "density"),
        ("5555555", (4, 199, 2), Rewrite, "density"),
        ("5555555", (4, 150, 2), Rewrite, "density"),
        ("5555555", (4, 149, 2), Revise, "2 cluster"),
        ("5555555", (3, 150, 2), Revise, "2 cluster"),
        ("", (4, 150, 2), Rewrite, "density"),
    ] {
        let scored: Vec<_> =
            Dimension::ALL.into_iter().zip(scores.bytes().map(|it| it - b'0')).collect();
        let decided = decide(&scored, Density { hits, words }, clusters);
        assert!(
            decided.0 == Some(verdict) && decided.1.contains(signal),
            "{scores} {hits} {words}: {decided:?}"
        );
    }
    assert_eq!(decide(&[(Dimension::Patterns, 5)], Density::default(), 0).0, None);
}

fn with_profile(text: &str) -> Analysis {
    let mut profile = Profile::default();
    profile.markers = Some("- You start in lower case.".into());
    analyze(text, &Arc::new(Setup::new(Settings::default(), Some(profile))), None)
}

fn answer(score: i64, quote: &str) -> Value {
    let scores = Dimension::ALL
        .map(|it| (it.key(), json!({"quote": quote, "reason": "A | [b](c)", "score": score})));
    let flag = json!({"quote": MORAL, "family": "other", "reason": "A moral."});
    json!({
        "most_like": ["the kiln cracked on me."],
        "least_like": [{"quote": MORAL, "reason": "You draw no morals."}],
        "markers": [{"marker": "lower case", "quote": "the kiln", "present": true}, {"marker": "figures", "quote": "", "present": false}],
        "flags": [flag, flag],
        "scores": Value::from_iter(scores),
    })
}

async fn reviewed(analysis: &Analysis, answers: Option<&ScriptedJudge>) -> Review {
    let judge = answers.map(ScriptedJudge::judge);
    review(analysis, judge.as_ref(), CacheUse::Reuse).await.unwrap()
}

#[tokio::test]
async fn a_revise_comes_with_its_evidence_and_verified_rewrites() {
    let mended = TEXT.trim().replace(MORAL, "Pottery keeps me humble.");
    let rewrite = json!({"correction": "No moral.", "passages": [mended]});
    let review = reviewed(
        &with_profile(TEXT),
        Some(&ScriptedJudge::answering([
            answer(3, "I swept up."),
            rewrite,
            json!({"changes": []}),
        ])),
    )
    .await;
    let json = json!(review.report(TEXT));
    assert_eq!((&json["verdict"], &json["density"]["hits"]), (&json!("REVISE"), &json!(1)));
    assert_eq!(json["rewrites"][0]["after"], mended);
    let page = review.markdown(TEXT, &|_| None);
    for part in [
        "# Voice review: REVISE",
        "| 3. Texture | 3 of 5 | “I swept up.” (Line 1) | A \\| \\[b\\](c) |",
        "figures: absent",
        "After: the kiln cracked",
    ] {
        assert!(page.contains(part), "{part} in {page}");
    }
    let edited = with_profile(&TEXT.replace("I swept up.", "So."));
    let notes: Vec<&str> =
        review.notes(&edited).iter().map(|it| &edited.document.text[it.span]).collect();
    assert_eq!(notes, [MORAL, MORAL, "the kiln cracked on me.", "the kiln"]);
}

#[tokio::test]
async fn a_rewrite_verdict_points_to_the_whole_rewrite() {
    let answers = ScriptedJudge::answering([answer(2, "I swept up.")]);
    let page = reviewed(&with_profile(TEXT), Some(&answers)).await.markdown(TEXT, &|_| None);
    assert!(page.contains("**REWRITE**") && page.contains("`voicegate rewrite --voice`"), "{page}");
}

#[tokio::test]
async fn a_pass_needs_no_rewrites() {
    let answers = ScriptedJudge::answering([answer(4, "I swept up.")]);
    assert_eq!(
        reviewed(&with_profile(TEXT), Some(&answers)).await.verdict,
        Some(ReviewVerdict::Pass)
    );
    assert_eq!(answers.names(), ["review"]);
}

#[tokio::test]
async fn a_score_without_a_real_quote_is_not_accepted() {
    for bad in [
        answer(5, "I mopped up."),
        answer(5, ""),
        answer(5, "start over"),
        answer(6, "I swept up."),
    ] {
        let answers = ScriptedJudge::answering([bad.clone(), bad]);
        let review = reviewed(&with_profile(TEXT), Some(&answers)).await;
        assert!(
            review.not_judged.is_some()
                && review.verdict.is_none()
                && review.assessment.scores.is_empty()
        );
        assert_eq!(answers.names().len(), 2);
    }
}

#[tokio::test]
async fn without_a_profile_or_a_judge_there_is_no_pass() {
    let review =
        reviewed(&analysis(TEXT), Some(&ScriptedJudge::answering([answer(5, "I swept up.")])))
            .await;
    assert!(review.verdict.is_none() && review.assessment.scores.len() == 1);
    assert!(review.markdown(TEXT, &|_| None).contains("profile-less"));
    assert_eq!(reviewed(&with_profile(TEXT), None).await.verdict, None);
    let flawed = with_profile("## Beat 1\n\nA seamless, revolutionary kiln!\n");
    assert_eq!(reviewed(&flawed, None).await.verdict, Some(ReviewVerdict::Revise));
}

#[tokio::test]
async fn a_clean_draft_needs_no_quote_for_its_patterns() {
    for (score, is_accepted) in [(5, true), (2, false)] {
        let mut given = answer(5, "I swept up.");
        given["flags"] = json!([]);
        given["scores"]["patterns"] = json!({"quote": "", "reason": "None.", "score": score});
        let answers = ScriptedJudge::answering([given.clone(), given]);
        let review = reviewed(&with_profile(TEXT), Some(&answers)).await;
        assert_eq!(review.verdict == Some(ReviewVerdict::Pass), is_accepted);
    }
}

#[tokio::test]
async fn a_long_enough_draft_gets_three_different_sentences_each_way() {
    let text = format!("{TEXT}\nWe lit it again. It held. The glaze ran. Nobody minded.\n");
    let choosing = |most_like: [&str; 3]| {
        let mut given = answer(5, "I swept up.");
        given["most_like"] = json!(most_like);
        given["least_like"] = json!(
            [MORAL, "It held.", "Nobody minded."].map(|it| json!({"quote": it, "reason": ""}))
        );
        given
    };
    let answers = ScriptedJudge::answering([
        choosing(["the kiln", "cracked on me", "I swept up."]),
        choosing(["the kiln", "The glaze ran.", "I swept up."]),
    ]);
    let review = reviewed(&with_profile(&text), Some(&answers)).await;
    assert!(answers.asked()[1].material.contains("`most_like` needs three different sentences"));
    assert_eq!(review.verdict, Some(ReviewVerdict::Pass));
}
