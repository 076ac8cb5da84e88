//! A small editor that drives the real server over its standard input and output.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Editor {
    pub process: Child,
    pub stdin: Option<ChildStdin>,
    inbox: Receiver<Value>,
    root: String,
    requests: u64,
    /// By URI: the version and the text.
    buffers: HashMap<String, (i64, String)>,
    /// Everything that the server has sent.
    pub received: Vec<Value>,
    /// Answers by method. `None` withholds the answer; a method that is not listed gets null.
    pub answers: HashMap<&'static str, Option<Value>>,
}

impl Editor {
    pub fn start(sandbox: &Sandbox) -> Editor {
        Editor::start_with(sandbox, json!({}))
    }

    /// `extra` overrides parameters of `initialize`.
    pub fn start_with(sandbox: &Sandbox, extra: Value) -> Editor {
        let mut process = sandbox
            .command(&["lsp", "--stdio"])
            .stderr(std::process::Stdio::inherit())
            .spawn()
            .unwrap();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, inbox) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while stdout.read_line(&mut header).is_ok_and(|read| read > 0) {
                let length: usize =
                    header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; 2 + length];
                if stdout.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    break;
                }
                header.clear();
            }
        });
        let root = format!("file://{}", sandbox.path("").display());
        let stdin = process.stdin.take();
        let (buffers, received, answers) = Default::default();
        let mut editor =
            Editor { process, stdin, inbox, root, requests: 0, buffers, received, answers };
        let mut params = json!({"rootUri": editor.root, "capabilities": {
            "window": {"workDoneProgress": true, "showDocument": {"support": true}},
            "workspace": {"configuration": true, "workspaceEdit": {"documentChanges": true}},
            "textDocument": {
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            },
        }});
        params.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        editor.answers.insert("workspace/configuration", Some(json!([null])));
        editor.answers.insert("window/showDocument", Some(json!({"success": true})));
        editor.request("initialize", params);
        editor.notify("initialized", json!({}));
        editor
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { format!("{}{name}", self.root) }
    }

    pub fn send_raw(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_raw(&message.to_string());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.requests += 1;
        self.send(json!({"id": self.requests, "method": method, "params": params}));
        self.requests
    }

    /// The result, or the error.
    pub fn finish(&mut self, id: u64) -> Value {
        let is_reply = |message: &Value| message["id"] == id && message.get("method").is_none();
        let known = self.received.iter().find(|message| is_reply(message)).cloned();
        let reply = known.unwrap_or_else(|| self.wait(is_reply));
        reply.get("error").unwrap_or(&reply["result"]).clone()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.finish(id)
    }

    pub fn begin_command(&mut self, command: &str, name: &str, further: &[Value]) -> u64 {
        let arguments = [&[json!(self.uri(name))], further].concat();
        self.begin(
            "workspace/executeCommand",
            json!({"command": format!("voicegate.{command}"), "arguments": arguments}),
        )
    }

    pub fn command(&mut self, command: &str, name: &str, further: &[Value]) -> Value {
        let id = self.begin_command(command, name, further);
        self.finish(id)
    }

    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message =
                self.inbox.recv_timeout(Duration::from_secs(60)).expect("the awaited message");
            self.received.push(message.clone());
            if let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str()) {
                match self.answers.get(method).cloned() {
                    Some(None) => {}
                    None if method == "workspace/applyEdit" => {
                        let applied = self.apply(&message["params"]["edit"]);
                        self.send(json!({"id": id, "result": {"applied": applied}}));
                    }
                    answer => self.send(json!({"id": id, "result": answer.flatten()})),
                }
            }
            if wanted(&message) {
                return message;
            }
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)
    }

    /// The parameters of each message with this method so far.
    pub fn seen(&self, method: &str) -> Vec<Value> {
        self.received
            .iter()
            .filter(|it| it["method"] == method)
            .map(|it| it["params"].clone())
            .collect()
    }

    pub fn open(&mut self, name: &str, text: &str) -> Vec<String> {
        let uri = self.uri(name);
        self.buffers.insert(uri.clone(), (1, text.to_owned()));
        self.notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "languageId": "markdown", "version": 1, "text": text}}));
        self.next_findings(name)
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn text(&self, name: &str) -> &str {
        &self.buffers[&self.uri(name)].1
    }

    /// Replaces bytes of a buffer, and tells the server.
    pub fn edit(&mut self, name: &str, bytes: std::ops::Range<usize>, typed: &str) {
        let uri = self.uri(name);
        let (version, text) = self.buffers.get_mut(&uri).unwrap();
        let range = json!({"start": position(text, bytes.start), "end": position(text, bytes.end)});
        text.replace_range(bytes, typed);
        *version += 1;
        let params = json!({"textDocument": {"uri": uri, "version": *version}, "contentChanges": [{"range": range, "text": typed}]});
        self.notify("textDocument/didChange", params);
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).rfind(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    /// Applies a workspace edit, unless it is for an earlier version.
    pub fn apply(&mut self, edit: &Value) -> bool {
        let change = &edit["documentChanges"][0];
        let uri = change["textDocument"]["uri"].as_str().unwrap();
        let (version, mut text) = self.buffers[uri].clone();
        if change["textDocument"]["version"] != version {
            return false;
        }
        let length = text.len();
        for edit in change["edits"].as_array().unwrap().iter().rev() {
            text.replace_range(
                bytes(self.text(uri), &edit["range"]),
                edit["newText"].as_str().unwrap(),
            );
        }
        self.edit(uri, 0..length, &text);
        true
    }

    /// The next diagnostics for the buffer's present version, each as "rule|text".
    #[track_caller]
    pub fn next_findings(&mut self, name: &str) -> Vec<String> {
        let (uri, version) = (self.uri(name), self.buffers[&self.uri(name)].0);
        self.wait(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        self.findings(name)
    }

    /// The last diagnostics that came.
    pub fn findings(&self, name: &str) -> Vec<String> {
        let (uri, text) = (self.uri(name), self.text(name));
        let last = self
            .received
            .iter()
            .rfind(|it| it["params"]["uri"] == uri && it["params"]["diagnostics"].is_array());
        let diagnostics = last.unwrap()["params"]["diagnostics"].as_array().unwrap().iter();
        diagnostics
            .map(|it| {
                format!("{}|{}", it["code"].as_str().unwrap(), &text[bytes(text, &it["range"])])
            })
            .collect()
    }

    /// The range of the last place where `needle` stands.
    pub fn range(&self, name: &str, needle: &str) -> Value {
        let (text, start) = (self.text(name), self.text(name).rfind(needle).unwrap());
        json!({"start": position(text, start), "end": position(text, start + needle.len())})
    }

    /// A request about the place where `needle` starts, or about its range.
    pub fn ask(&mut self, method: &str, name: &str, needle: &str) -> Value {
        let range = self.range(name, needle);
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": range["start"], "range": range, "context": {"diagnostics": [], "triggerKind": 1}});
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn hover(&mut self, name: &str, needle: &str) -> String {
        self.ask("hover", name, needle)["contents"]["value"].as_str().unwrap_or("").to_owned()
    }

    pub fn actions(&mut self, name: &str, needle: &str) -> Vec<String> {
        labels(&self.ask("codeAction", name, needle), "title")
    }

    /// Carries out the code action whose title starts so.
    #[track_caller]
    pub fn act(&mut self, name: &str, needle: &str, title: &str) -> Value {
        let actions = self.ask("codeAction", name, needle);
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["title"].as_str().unwrap().starts_with(title));
        let action = action.unwrap_or_else(|| panic!("no “{title}” in {actions}"));
        match action.get("edit") {
            Some(edit) => json!(self.apply(edit)),
            None if action["command"].is_string() => {
                self.request("workspace/executeCommand", action.clone())
            }
            None => self.request("workspace/executeCommand", action["command"].clone()),
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub fn labels(items: &Value, key: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().to_owned()).collect()
}

fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |wanted: &Value| {
        let (mut line, mut character) = (0, 0);
        for (at, c) in text.char_indices() {
            if wanted["line"] == line && wanted["character"] == character {
                return at;
            }
            let ends_line = c == '\n' || c == '\r' && !text[at..].starts_with("\r\n");
            (line, character) =
                if ends_line { (line + 1, 0) } else { (line, character + c.len_utf16()) };
        }
        text.len()
    };
    offset(&range["start"])..offset(&range["end"])
}
