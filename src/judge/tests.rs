use serde_json::json;

use super::scripted::ScriptedJudge;
use super::*;

#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is needed")]
struct Quoted {
    quote: String,
}

fn question(material: &str) -> Question {
    Question {
        name: "probe",
        instructions: "Quote the draft.".into(),
        material: material.into(),
        schema: Schema::of::<Quoted>(),
    }
}

pub async fn quote(judge: &Judge, draft: &str) -> Result<String, NotJudged> {
    let check = |answer: Value| match answer["quote"].as_str().unwrap() {
        quote if draft.contains(quote) => Ok(quote.to_owned()),
        quote => Err(format!("{quote} is not in the draft")),
    };
    judge.ask_checked(&question(draft), check).await
}

#[tokio::test]
async fn a_rejected_answer_is_asked_for_once_more_with_the_objection() {
    let script = ScriptedJudge::answering([json!({"quote": "rye"}), json!({"quote": "oat"})]);
    let judge = script.judge();
    let answer = tokio::spawn(async move { quote(&judge, "oat loaf").await }).await.unwrap();
    assert_eq!(answer.unwrap(), "oat");
    let again = &script.asked()[1].material;
    assert!(again.contains("rye is not in the draft") && again.contains(r#"{"quote":"rye"}"#));
}

#[tokio::test]
async fn a_second_bad_answer_is_not_judged_and_not_cached() {
    let script = ScriptedJudge::new(|_| Ok(json!({"quote": 3})));
    let judge = script.caching_judge();
    let cause = quote(&judge, "oat").await.unwrap_err();
    assert_eq!(cause.0, "asked twice, but `quote` is not a string");
    assert_eq!(
        (script.names().len(), judge.cache.get(judge.cache_key(&question("oat")))),
        (2, None)
    );
}

#[tokio::test]
async fn the_cache_is_reused_skipped_or_used_alone() {
    let script = ScriptedJudge::answering([json!({"quote": "oat"}), json!({"quote": "loaf"})]);
    let judge = script.caching_judge();
    let offline = judge.for_job(CacheUse::Only);
    assert!(quote(&offline, "oat loaf").await.is_err());
    for _ in 0..2 {
        assert_eq!(quote(&judge, "oat loaf").await.unwrap(), "oat");
    }
    assert_eq!(judge.usage().to_string(), "1 call, 1 from the cache");
    assert_eq!(quote(&judge.for_job(CacheUse::Fresh), "oat loaf").await.unwrap(), "loaf");
    assert_eq!(quote(&offline, "oat loaf").await.unwrap(), "loaf");
    assert!(quote(&offline, "oat loaf, sliced").await.is_err());
    assert_eq!(script.names().len(), 2);
}
