//! A drafting agent that talks to `voicegate mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Agent {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Agent {
    /// Starts the server in a folder of the project.
    pub fn start(sandbox: &Sandbox, folder: &str) -> Agent {
        let mut server =
            sandbox.command(&["mcp"]).current_dir(sandbox.path(folder)).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut agent = Agent { server, answers };
        let client = json!({"name": "drafter", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        agent.ask("initialize", hello);
        agent.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        agent
    }

    /// The tool's whole result, be it an error or not.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Judges a script by `answer`, which gets each question's schema, and writes the audit.
    pub fn audit(&mut self, path: &str, answer: impl Fn(&Value) -> Value) -> Value {
        let mut answers = Vec::new();
        loop {
            let result =
                self.call("audit", json!({"path": path, "write": true, "answers": answers}));
            let questions = result["structuredContent"]["questions"].as_array();
            let Some(questions) = questions.filter(|it| !it.is_empty()) else { return result };
            let given = |it: &Value| json!({"id": it["id"], "answer": answer(&it["schema"])});
            answers = questions.iter().map(given).collect();
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}
