//! Each provider and each way that a call can fail, against mocks on loopback.

#[cfg(unix)]
mod programs;
mod services;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::audit::{PAIR, SCRIPT, value_of, without_audit};
use crate::mock_judge::{Call, MockJudge, Reply};
use crate::support::Sandbox;

const KEY: &str = "sk-test-0123456789abcdef";
const PROVIDERS: [&str; 3] = ["openai", "anthropic", "ollama"];

fn sandbox(judge: &MockJudge, provider: &str) -> Sandbox {
    let sandbox = Sandbox::new()
        .with_env(judge.env_as(provider))
        .with_env([("VOICEGATE_API_KEY", KEY.into())]);
    sandbox.write("a.md", SCRIPT);
    sandbox
}

fn pass(call: &Call) -> Reply {
    call.answer(call.filled(true, PAIR))
}

/// Checks that a run gives no pass, names `cause`, leaks no key and leaves the draft whole.
#[track_caller]
fn assert_not_judged(sandbox: &Sandbox, cause: &str) {
    let before = sandbox.read("a.md");
    let output = sandbox.run(&["audit", "--write", "a.md"]);
    let after = sandbox.read("a.md");
    assert!(output.code == 2 && output.stdout.contains(cause), "{cause}: {output:?}");
    assert!(!format!("{output:?}{after}").contains(KEY), "{output:?}");
    assert_eq!(value_of(&after, "not_judged"), "[gate0, gate3, gate7, gate10]");
    assert_eq!((value_of(&after, "cognitive_depth"), without_audit(&after)), ("null", before));
}

#[test]
fn each_provider_is_asked_in_its_own_format() {
    let first_calls = PROVIDERS.map(|provider| {
        let judge = MockJudge::passing(PAIR);
        let output = sandbox(&judge, provider).run(&["audit", "a.md"]);
        assert!(
            output.code == 0 && output.stdout.contains("4 calls, 400 tokens in, 40 out"),
            "{output:?}"
        );
        judge.calls().remove(0)
    });
    let [openai, anthropic, ollama] = &first_calls;
    assert_eq!(
        (&*openai.path, &openai.headers["authorization"]),
        ("/v1/chat/completions", &format!("Bearer {KEY}"))
    );
    assert_eq!(openai.body["response_format"]["json_schema"]["strict"], true);
    assert_eq!(
        (&*anthropic.headers["x-api-key"], &*anthropic.headers["anthropic-version"]),
        (KEY, "2023-06-01")
    );
    assert!(anthropic.body.get("temperature").is_none() && anthropic.body["max_tokens"].is_u64());
    assert_eq!(
        (&ollama.body["truncate"], &ollama.body["options"]["num_ctx"]),
        (&json!(false), &json!(16384))
    );
    assert!(first_calls.iter().all(|call| call.schema()["additionalProperties"] == false));
}

#[cfg(unix)]
#[test]
fn a_command_from_the_users_config_judges_outside_the_project() {
    let sandbox = Sandbox::new();
    let answer = programs::answer();
    let program = format!("test ! -e a.md && grep 'Beat 1' >/dev/null && echo '{answer}'");
    let config =
        format!("[judge]\nprovider = 'command'\ncommand = ['sh', '-c', {}]", json!(program));
    sandbox.write("../home/.config/voicegate/config.toml", config).write("a.md", SCRIPT);
    let output = sandbox.run(&["audit", "a.md"]);
    assert!(output.code == 0 && output.stdout.contains("command/sh: 4 calls"), "{output:?}");
}

#[test]
fn a_rejected_key_is_not_retried_or_echoed() {
    for provider in PROVIDERS {
        let judge = MockJudge::start(|_| Reply::error(401, &format!("bad key {KEY}")));
        assert_not_judged(
            &sandbox(&judge, provider),
            "HTTP 401 (check the API key): bad key [key]",
        );
        assert_eq!(judge.calls().len(), 1);
    }
}

#[test]
fn a_server_error_is_retried_twice() {
    let judge = MockJudge::start(|_| Reply::error(500, "down"));
    assert_not_judged(&sandbox(&judge, "openai"), "HTTP 500: down");
    assert_eq!(judge.calls().len(), 3);
}

#[test]
fn a_rate_limit_is_waited_out_unless_that_takes_over_a_minute() {
    let count = AtomicUsize::new(0);
    let brief = MockJudge::start(move |call| match count.fetch_add(1, Ordering::SeqCst) {
        0 | 1 => Reply::error(429, "slow down").header("retry-after", "0"),
        _ => pass(call),
    });
    assert_eq!(sandbox(&brief, "anthropic").run(&["audit", "a.md"]).code, 0);
    let long = MockJudge::start(|_| Reply::error(429, "slow down").header("retry-after", "3600"));
    assert_not_judged(&sandbox(&long, "openai"), "try again in 3600 s");
    assert_eq!((brief.calls().len(), long.calls().len()), (6, 1));
}

#[test]
fn a_hang_times_out() {
    let judge = MockJudge::start(|call| pass(call).after(Duration::from_secs(60)));
    let sandbox = sandbox(&judge, "openai").with_env([("VOICEGATE_TIMEOUT", "1".into())]);
    assert_not_judged(&sandbox, "timed out after 1 s");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = MockJudge::passing(PAIR);
    let target = elsewhere.url() + "/v1/messages";
    let judge = MockJudge::start(move |_| Reply::error(307, "moved").header("location", &target));
    assert_not_judged(&sandbox(&judge, "anthropic"), "a redirect is never followed");
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn a_refused_or_cut_off_answer_is_no_pass_however_valid_its_json() {
    for (provider, parent, field, value, cause) in [
        ("openai", "/choices/0/message", "refusal", "I cannot", "refused to answer: I cannot"),
        ("openai", "/choices/0", "finish_reason", "content_filter", "content filter"),
        ("openai", "/choices/0", "finish_reason", "length", "cut off"),
        ("anthropic", "", "stop_reason", "refusal", "refused to answer"),
        ("anthropic", "", "stop_reason", "max_tokens", "cut off"),
        ("ollama", "", "done_reason", "length", "cut off"),
    ] {
        let judge = MockJudge::start(move |call| {
            pass(call).edited(|body| body.pointer_mut(parent).unwrap()[field] = value.into())
        });
        assert_not_judged(&sandbox(&judge, provider), cause);
    }
}

#[test]
fn whole_json_in_a_fence_is_read_and_partial_json_is_not() {
    let fenced = |length: usize| {
        MockJudge::start(move |call| {
            let json: String = call.filled(true, PAIR).to_string().chars().take(length).collect();
            call.answer_text(&format!("```json\n{json}\n```"))
        })
    };
    assert_eq!(sandbox(&fenced(usize::MAX), "openai").run(&["audit", "a.md"]).code, 0);
    assert_not_judged(&sandbox(&fenced(60), "openai"), "asked twice, but the answer");
}

#[test]
fn an_oversize_reply_is_refused() {
    let judge =
        MockJudge::start(|call| pass(call).edited(|body| body["id"] = "x".repeat(3 << 20).into()));
    assert_not_judged(&sandbox(&judge, "openai"), "larger than the limit of 2 MB");
}

#[test]
fn a_silently_truncated_prompt_is_noticed() {
    let judge = MockJudge::start(|call| {
        pass(call).edited(|body| {
            body["prompt_eval_count"] = 4096.into();
            body["usage"] = json!({"prompt_tokens": 4096});
        })
    });
    for provider in ["openai", "ollama"] {
        let sandbox = sandbox(&judge, provider);
        sandbox.write(
            "a.md",
            SCRIPT.to_owned() + &"\nWe rowed out again and it rained.\n".repeat(800),
        );
        assert_not_judged(&sandbox, "the prompt was truncated");
    }
    assert_eq!(judge.calls()[1].body["options"]["num_ctx"], 32768);
}

#[test]
fn a_gateway_that_wants_openais_own_parameters_gets_them() {
    let judge = MockJudge::start(|call| match call.body.get("max_tokens") {
        Some(_) => Reply::error(400, "Use 'max_completion_tokens' instead."),
        None => pass(call),
    });
    assert_eq!(sandbox(&judge, "openai").run(&["audit", "a.md"]).code, 0);
}

#[test]
fn calls_in_parallel_are_bounded() {
    static RUNNING: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let judge = MockJudge::start(|call| {
        MOST.fetch_max(RUNNING.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        std::thread::sleep(Duration::from_millis(100));
        RUNNING.fetch_sub(1, Ordering::SeqCst);
        pass(call)
    });
    let sandbox = sandbox(&judge, "openai").with_env([("VOICEGATE_PARALLEL", "1".into())]);
    assert_eq!((sandbox.run(&["audit", "a.md"]).code, MOST.load(Ordering::SeqCst)), (0, 1));
}

#[test]
fn a_vendors_key_does_not_go_to_another_endpoint() {
    let judge = MockJudge::passing(PAIR);
    let sandbox = Sandbox::new().with_env(judge.env()).with_env([("OPENAI_API_KEY", KEY.into())]);
    assert_eq!(sandbox.write("a.md", SCRIPT).run(&["audit", "a.md"]).code, 0);
    assert!(judge.calls().iter().all(|call| !call.headers.contains_key("authorization")));
}

#[test]
fn doctor_shows_what_is_in_force_and_whether_the_judge_answers() {
    let alone = Sandbox::new().run(&["doctor"]);
    assert!(alone.code == 0 && alone.stdout.contains("No judge is chosen"), "{alone:?}");
    let judge = MockJudge::passing(PAIR);
    let output = sandbox(&judge, "ollama").write("voicegate.toml", "").run(&["doctor"]);
    for part in [
        "voicegate.toml",
        "ollama/mock at http://127.0.0.1",
        "chosen in the environment",
        "answered in",
    ] {
        assert!(output.stdout.contains(part) && !output.stdout.contains(KEY), "{part}: {output:?}");
    }
    let failing = MockJudge::start(|_| Reply::error(404, "no such model"));
    let output = sandbox(&failing, "openai").run(&["doctor"]);
    assert!(output.code == 2 && output.stdout.contains("no such model"), "{output:?}");
}

#[test]
fn calibration_finds_out_a_judge_that_never_objects() {
    let judge = MockJudge::start(|call| call.answer(call.filled(true, "in no script")));
    let output = sandbox(&judge, "openai").run(&["doctor", "--calibrate", "--format", "json"]);
    // Only Gates 7 and 10 and the facts can pass without a quote.
    let tally = json!({"cases": 42, "agreed": 9, "wrongly_passed": 9, "wrongly_failed": 0, "not_judged": 24});
    assert_eq!((output.code, &output.json()["calibration"]["tally"]), (1, &tally));
}
