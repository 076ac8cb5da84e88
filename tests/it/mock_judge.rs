//! A judge on loopback that speaks all three HTTP formats, told apart by the request's path.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub struct MockJudge {
    server: Arc<Server>,
    calls: Arc<Mutex<Vec<Call>>>,
}

/// One request that the mock received.
#[derive(Clone, Debug)]
pub struct Call {
    pub path: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    pub delay: Duration,
}

impl MockJudge {
    /// Serves each request on a thread of its own, until the mock is dropped.
    pub fn start(respond: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let mock = Self { server: server.clone(), calls: Arc::default() };
        let (calls, respond) = (mock.calls.clone(), Arc::new(respond));
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let headers = request.headers().iter();
                let headers = headers
                    .map(|header| {
                        (header.field.to_string().to_lowercase(), header.value.to_string())
                    })
                    .collect();
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let call = Call { path: request.url().to_owned(), headers, body };
                calls.lock().unwrap().push(call.clone());
                let respond = respond.clone();
                thread::spawn(move || {
                    let reply = respond(&call);
                    thread::sleep(reply.delay);
                    let mut response =
                        Response::from_string(reply.body).with_status_code(reply.status);
                    for (name, value) in reply.headers {
                        response.add_header(Header::from_bytes(name, value).unwrap());
                    }
                    // The client may have given up.
                    let _ = request.respond(response);
                });
            }
        });
        mock
    }

    /// Passes every gate, citing `quote` wherever a string is wanted.
    pub fn passing(quote: &'static str) -> Self {
        Self::start(move |call| call.answer(call.filled(true, quote)))
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// The variables that choose this mock as an `openai` judge.
    pub fn env(&self) -> [(&'static str, String); 3] {
        self.env_as("openai")
    }

    pub fn env_as(&self, provider: &str) -> [(&'static str, String); 3] {
        [
            ("VOICEGATE_PROVIDER", provider.to_owned()),
            ("VOICEGATE_BASE_URL", self.url()),
            ("VOICEGATE_MODEL", "mock".to_owned()),
        ]
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    /// The schema names of the calls so far, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.calls().iter().map(|call| call.name().to_owned()).collect();
        names.sort();
        names
    }
}

impl Drop for MockJudge {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Call {
    /// The schema's name, which only the OpenAI format carries.
    pub fn name(&self) -> &str {
        self.body["response_format"]["json_schema"]["name"].as_str().unwrap_or_default()
    }

    pub fn schema(&self) -> &Value {
        match self.path.as_str() {
            "/v1/messages" => &self.body["output_config"]["format"]["schema"],
            "/api/chat" => &self.body["format"],
            _ => &self.body["response_format"]["json_schema"]["schema"],
        }
    }

    /// Everything that the model is told.
    pub fn prompt(&self) -> String {
        let messages = self.body["messages"].as_array().unwrap().iter().map(|m| &m["content"]);
        let parts = std::iter::once(&self.body["system"]).chain(messages);
        parts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
    }

    /// An answer that fits the schema and passes or fails its gate, with `quote` for every string.
    pub fn filled(&self, passes: bool, quote: &str) -> Value {
        fill(self.schema(), "", passes, quote)
    }

    pub fn answer(&self, answer: Value) -> Reply {
        self.answer_text(&answer.to_string())
    }

    /// A finished reply in the caller's format, which counts 100 tokens in and 10 out.
    pub fn answer_text(&self, text: &str) -> Reply {
        let message = json!({"role": "assistant", "content": text});
        Reply::json(200, match self.path.as_str() {
            "/v1/messages" => json!({
                "type": "message",
                "content": [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": text}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": 100, "output_tokens": 10},
            }),
            "/api/chat" => json!({
                "message": message, "done": true, "done_reason": "stop",
                "prompt_eval_count": 100, "eval_count": 10,
            }),
            _ => json!({
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10},
            }),
        })
        .edited(|body| {
            // So small a count for a long prompt would mean that it was truncated.
            if self.prompt().len() > 8000 {
                body["usage"] = Value::Null;
                body["prompt_eval_count"] = Value::Null;
            }
        })
    }
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string(), delay: Duration::ZERO }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({"error": {"message": message}}))
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Changes the JSON of the body.
    pub fn edited(self, edit: impl FnOnce(&mut Value)) -> Self {
        let mut body = serde_json::from_str(&self.body).unwrap();
        edit(&mut body);
        Self { body: body.to_string(), ..self }
    }
}

pub fn fill(schema: &Value, name: &str, passes: bool, quote: &str) -> Value {
    let lists_faults = name.contains("violations") || name.contains("high_stakes");
    match schema["type"].as_str().unwrap() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        "object" => {
            let fields = schema["properties"].as_object().unwrap().iter();
            fields.map(|(key, field)| (key.clone(), fill(field, key, passes, quote))).collect()
        }
        "array" if lists_faults == passes => json!([]),
        "array" => json!([fill(&schema["items"], name, passes, quote)]),
        "boolean" => json!(passes),
        "string" => json!(quote),
        _ => json!(u8::from(passes)),
    }
}
