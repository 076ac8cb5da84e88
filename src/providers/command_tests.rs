//! A program of the user's as the judge.

use std::time::Duration;

use super::JudgeSettings;
use super::chosen::Chosen;
use super::settings::Transport;
use crate::judge::tests::quote;
use crate::judge::{Forgetful, Judge};

fn command_settings(words: &[&str]) -> JudgeSettings {
    let words = words.iter().map(|&word| word.into()).collect();
    JudgeSettings {
        transport: Transport::Command(words),
        model: "a program".into(),
        timeout: Duration::from_secs(30),
        parallel: 4,
        max_tokens: 1000,
        chosen_in: "the test",
    }
}

fn shell(line: &str) -> Judge {
    Judge::new(Chosen::new(command_settings(&["sh", "-c", line]), None), Forgetful)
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
    let judge = Judge::new(Chosen::new(settings, None), Forgetful);
    assert!(quote(&judge, "oat").await.unwrap_err().0.contains("timed out"));
}
