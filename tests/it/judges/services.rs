//! The ways in which model services differ from the API that they claim.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::{assert_not_judged, pass, sandbox};
use crate::audit::PAIR;
use crate::mock_judge::{Call, MockJudge, Reply};

#[track_caller]
fn assert_passes(judge: &MockJudge, provider: &str) {
    let output = sandbox(judge, provider).run(&["audit", "a.md"]);
    assert_eq!(output.code, 0, "{output:?}");
}

/// Passes the gate as a model does that has only the prompt to go by.
fn pass_by_the_prompt(call: &Call) -> Reply {
    let prompt = call.prompt();
    let schema = prompt.lines().find_map(|line| serde_json::from_str::<Value>(line).ok());
    let body = json!({"response_format": {"json_schema": {"schema": schema.expect("a schema")}}});
    call.answer(Call { path: String::new(), body, ..call.clone() }.filled(true, PAIR))
}

#[test]
fn doctor_lists_the_models_when_the_chosen_one_is_retired_or_missing() {
    let judge = MockJudge::start(|call| match call.path.as_str() {
        "/v1/models" | "/v1/models?limit=1000" => {
            Reply::json(200, json!({"data": [{"id": "new"}, {"id": "newer"}]}))
        }
        "/api/tags" => Reply::json(200, json!({"models": [{"name": "new"}, {"name": "newer"}]})),
        _ => Reply::error(404, "that model is retired"),
    });
    for provider in super::PROVIDERS {
        for (model, fault) in [("old", "retired"), ("", "needs a `model`")] {
            let output = sandbox(&judge, provider)
                .with_env([("VOICEGATE_MODEL", model.into())])
                .run(&["doctor"]);
            let says = |words| output.stdout.contains(words);
            assert!(output.code == 2 && says(fault) && says("offers: new, newer"), "{output:?}");
        }
    }
}

#[test]
fn a_model_that_thinks_has_room_to_and_ollama_is_asked_not_to() {
    let judge = MockJudge::start(|call| {
        let has_room =
            call.body["max_tokens"].as_u64() >= Some(12_000) || call.body["think"] == false;
        if has_room { pass(call) } else { Reply::error(400, "it never got past thinking") }
    });
    super::PROVIDERS.iter().for_each(|provider| assert_passes(&judge, provider));
}

#[test]
fn a_model_that_cannot_stop_thinking_is_asked_to_think_little() {
    for (model, wasted_calls) in [("gpt-oss:20b", 0), ("my-editor", 4)] {
        let judge = MockJudge::start(|call| match call.body["think"].as_str() {
            Some("low") => pass(call),
            _ => call.answer_text("").edited(|body| {
                body["message"]["thinking"] = "Let me see".into();
                body["done_reason"] = "length".into();
            }),
        });
        let sandbox = sandbox(&judge, "ollama").with_env([("VOICEGATE_MODEL", model.into())]);
        let output = sandbox.run(&["audit", "a.md"]);
        assert_eq!((output.code, judge.calls().len()), (0, 4 + wasted_calls), "{output:?}");
    }
}

#[test]
fn a_server_that_allows_a_shorter_answer_sets_its_own_limit() {
    let judge = MockJudge::start(|call| match call.body.get("max_tokens") {
        Some(_) => Reply::error(400, "Invalid max_tokens value, the valid range is [1, 8192]"),
        None => pass(call),
    });
    assert_passes(&judge, "openai");
}

#[test]
fn a_server_gets_the_strictest_format_that_it_accepts_and_is_asked_only_once() {
    for (accepted, objection, calls) in [
        (json!("json_object"), "This response_format type is unavailable now", 5),
        (json!("json_object"), "This model does not support response format `json_schema`", 5),
        (json!("json_schema"), "'response_format.type' must be 'json_schema' or 'text'", 4),
        (Value::Null, "structured outputs are not supported", 6),
    ] {
        let judge =
            MockJudge::start(move |call| match call.body["response_format"]["type"] == accepted {
                true => pass_by_the_prompt(call),
                false => Reply::error(400, objection),
            });
        assert_passes(&judge, "openai");
        assert_eq!(judge.calls().len(), calls, "{objection}");
    }
}

#[test]
fn a_server_that_enforces_nothing_finds_the_schema_in_the_prompt() {
    let judge = MockJudge::start(pass_by_the_prompt);
    super::PROVIDERS.iter().for_each(|provider| assert_passes(&judge, provider));
}

#[test]
fn an_answer_is_found_wherever_the_service_puts_it() {
    type Shape = fn(&str) -> Value;
    let shapes: [(&str, &str, Shape); 3] = [
        ("openai", "/choices/0/message", |text| json!({"content": "", "reasoning_content": text})),
        (
            "openai",
            "/choices/0/message/content",
            |text| json!([{"type": "thinking", "thinking": [{"type": "text", "text": "{}"}]}, {"type": "text", "text": text}]),
        ),
        (
            "anthropic",
            "/content",
            |text| json!([{"type": "text", "text": "Let me read it."}, {"type": "thinking"}, {"type": "text", "text": text}]),
        ),
    ];
    for (provider, place, shape) in shapes {
        let judge = MockJudge::start(move |call| {
            let text = call.filled(true, PAIR).to_string();
            pass(call).edited(|body| *body.pointer_mut(place).unwrap() = shape(&text))
        });
        assert_passes(&judge, provider);
    }
}

#[test]
fn thinking_that_weighs_an_answer_is_no_answer() {
    let judge = MockJudge::start(|call| {
        let thought = format!("Perhaps {}? No, I am unsure.", call.filled(true, PAIR));
        pass(call)
            .edited(|body| body["choices"][0]["message"] = json!({"reasoning_content": thought}))
    });
    assert_not_judged(&sandbox(&judge, "openai"), "words beside its JSON");
}

#[test]
fn a_choice_in_another_case_counts() {
    let judge = MockJudge::start(|call| {
        let is_bait = call.schema().to_string().contains("engagement_bait");
        let answer = call.filled(!is_bait, PAIR).to_string();
        call.answer_text(&answer.replace("cliffhanger_without_payoff", "Engagement_Bait"))
    });
    let output = sandbox(&judge, "anthropic").run(&["audit", "--format", "json", "a.md"]);
    assert_eq!((output.code, output.rules()), (1, vec!["gate7/engagement-bait".to_owned()]));
}

#[test]
fn a_passing_fault_inside_a_successful_reply_is_sent_again() {
    for (provider, fault) in [
        ("anthropic", json!({"content": [], "stop_reason": "schema_enforcement_failed"})),
        ("openai", json!({"error": {"code": 502, "message": "Provider returned error"}})),
        ("openai", json!({"choices": [{"error": {"code": 502, "message": "upstream"}}]})),
    ] {
        let count = AtomicUsize::new(0);
        let judge = MockJudge::start(move |call| match count.fetch_add(1, Ordering::SeqCst) {
            0 => Reply::json(200, fault.clone()).header("retry-after", "0"),
            _ => pass(call),
        });
        assert_passes(&judge, provider);
        assert_eq!(judge.calls().len(), 5);
    }
}

#[test]
fn the_cause_is_shown_wherever_the_service_puts_it() {
    for (status, body) in [
        (400, json!([{"error": {"code": 400, "message": "out of credit"}}])),
        (
            402,
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": "out of credit"}}}),
        ),
        (
            200,
            json!({"choices": [{"finish_reason": "error", "error": {"message": "out of credit"}}]}),
        ),
    ] {
        let judge = MockJudge::start(move |_| Reply::json(status, body.clone()));
        assert_not_judged(&sandbox(&judge, "openai"), "out of credit");
    }
}

/// A SOCKS 5 proxy that leads every host to `judge`, or hangs up if there is none.
fn socks_proxy(judge: Option<&MockJudge>) -> String {
    let target = judge.map(|judge| judge.url().replace("http://", ""));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("socks5h://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Some(target) = &target else { continue };
            let take = |mut client: &TcpStream, count: usize| {
                let mut bytes = vec![0; count];
                client.read_exact(&mut bytes).unwrap();
                usize::from(bytes[count - 1])
            };
            take(&client, take(&client, 2));
            client.write_all(&[5, 0]).unwrap();
            take(&client, take(&client, 5) + 2);
            client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            let server = TcpStream::connect(target).unwrap();
            let copies = (server.try_clone().unwrap(), client.try_clone().unwrap());
            for (mut from, mut to) in [(client, server), copies] {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    url
}

#[test]
fn a_socks_proxy_is_used_for_a_far_service_alone_and_named_when_it_fails() {
    let judge = MockJudge::passing(PAIR);
    let behind = |proxy: String| sandbox(&judge, "openai").with_env([("ALL_PROXY", proxy)]);
    // Only the proxy is ever told this name.
    let far = [("VOICEGATE_BASE_URL", "http://judge.invalid/v1".to_owned())];
    let output = behind(socks_proxy(Some(&judge))).with_env(far.clone()).run(&["audit", "a.md"]);
    assert_eq!(output.code, 0, "{output:?}");
    assert_not_judged(&behind(socks_proxy(None)).with_env(far), "check the proxy in ALL_PROXY");
    assert_eq!(behind(socks_proxy(None)).run(&["audit", "a.md"]).code, 0);
}
