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

async fn quote(judge: &Judge, draft: &str) -> Result<String, NotJudged> {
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
    let folder = tempfile::tempdir().unwrap();
    let script = ScriptedJudge::new(|_| Ok(json!({"quote": 3})));
    let cause = quote(&script.judge_caching_in(folder.path()), "oat").await.unwrap_err();
    assert_eq!(cause.0, "asked twice, but `quote` is not a string");
    assert_eq!((script.names().len(), folder.path().read_dir().unwrap().count()), (2, 0));
}

#[tokio::test]
async fn the_cache_is_reused_skipped_or_used_alone() {
    let folder = tempfile::tempdir().unwrap();
    let script = ScriptedJudge::answering([json!({"quote": "oat"}), json!({"quote": "loaf"})]);
    let judge = script.judge_caching_in(folder.path());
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

#[cfg(unix)]
mod command {
    use std::time::Duration;

    use super::*;

    fn command_settings(words: &[&str]) -> JudgeSettings {
        let words = words.iter().map(|&word| word.into()).collect();
        JudgeSettings::in_process(Transport::Command(words), "a program")
    }

    fn shell(line: &str) -> Judge {
        Judge::new(command_settings(&["sh", "-c", line]), Provider::default(), None)
    }

    #[tokio::test]
    async fn it_reads_the_prompt_and_prints_the_answer() {
        let judge = shell(r#"printf '{"quote": "%s"}' "$(tail -n 1)""#);
        assert_eq!(quote(&judge, "oat loaf").await.unwrap(), "oat loaf");
    }

    #[tokio::test]
    async fn its_failures_name_their_cause() {
        let long_draft = "oat ".repeat(100_000);
        for (line, cause) in [
            ("echo 'not signed in' >&2; exit 3", "not signed in"),
            ("yes", "larger than the limit"),
            (r#"echo '{"quote": "oat"}'"#, "did not read all"),
        ] {
            let message = quote(&shell(line), &long_draft).await.unwrap_err().0;
            assert!(message.contains(cause), "{message}");
        }
    }

    #[tokio::test]
    async fn dropping_the_call_ends_the_program_and_its_children() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let judge = shell(&format!("(sleep 20; echo survived) > '{}' & wait", pipe.display()));
        let opened = tokio::task::spawn_blocking(|| std::fs::File::open(pipe).unwrap());
        let pipe = tokio::select! {
            answer = quote(&judge, "oat") => panic!("{answer:?}"),
            pipe = opened => pipe.unwrap(),
        };
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
    }

    #[tokio::test]
    async fn a_program_that_hangs_times_out() {
        let mut settings = command_settings(&["sleep", "20"]);
        settings.timeout = Duration::from_millis(50);
        let judge = Judge::new(settings, Provider::default(), None);
        assert!(quote(&judge, "oat").await.unwrap_err().0.contains("timed out"));
    }
}
