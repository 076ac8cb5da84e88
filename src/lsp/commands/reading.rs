//! The commands that show and settle how a document is read.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::MessageType;

use super::handler::{Call, Command, OnDocument, typed};
use super::setup;
use crate::document::{KIND_KEY, Kind};
use crate::fixes::set_value;
use crate::lsp::open_document::Snapshot;
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, Report};
use crate::operations::speech::{self, NotAScript};
use crate::text::plain;
use crate::text::words::capitalized;

pub const SPEECH: Command = Command::new("voicegate.speech", OnDocument(&typed(speech)));
pub const READ_AS: Command =
    Command::new("voicegate.readAs", OnDocument(&typed(read_as))).taking(KINDS);

const KINDS: &str = "\"script\" or \"prose\"";
const THIS_FILE: &str = "Read this file as a script";
const WHOLE_FOLDER: &str = "Read its whole folder as scripts";

async fn speech(call: &Call) -> Result<Answer> {
    if let Some(refusal) = offer_to_read_as_script(call, SPEECH, Value::Null) {
        return Ok(refusal);
    }
    let speech = speech::speech(&call.snapshot.analysis)?;
    let (text, summary) = (speech.text(), format!("{}.", speech.timing.summary()));
    let paragraphs: Vec<String> = text.lines().map(plain::markdown_paragraph).collect();
    let page = format!("# The speech\n\n*{summary}*\n\n{}\n", paragraphs.join("\n"));
    let report = Report { renew: Some(SPEECH.id.to_owned()), ..call.report("Speech", &page) };
    pages::show(&call.server.editor, report).await;
    Ok(Answer { report: Some(page), text: Some(text), ..Answer::saying(summary) })
}

/// A script in plain paragraphs looks like an essay. So on prose, a command for scripts answers with
/// this refusal, and runs again with its `flags` if the writer then says that it is one.
pub fn offer_to_read_as_script(call: &Call, command: Command, flags: Value) -> Option<Answer> {
    if call.script().document.kind != Kind::Prose || !call.server.editor.abilities().asks_questions
    {
        return None;
    }
    tokio::spawn(ask_whether_script(call.clone(), command, flags));
    Some(Answer { error: Some(capitalized(&NotAScript.to_string())), ..Answer::default() })
}

async fn ask_whether_script(call: Call, command: Command, flags: Value) {
    let (server, document) = (call.server.clone(), call.document.clone());
    // The file's own key would overrule its folder.
    let goes_by_folder =
        document.path.is_some() && call.script().document.value(KIND_KEY).is_none();
    let choices: &[&str] = if goes_by_folder { &[THIS_FILE, WHOLE_FOLDER] } else { &[THIS_FILE] };
    let question = format!("{} reads as prose. Is it a script?", plain::markdown(&document.name()));
    let Ok(Some(choice)) = server.editor.ask(MessageType::INFO, &question, choices).await else {
        return;
    };
    let settle = async move |_| match choice {
        THIS_FILE => Ok(json!(read_as(&call, "script".to_owned()).await?)),
        _ => Ok(json!(setup::read_folder_as_scripts(&call).await?)),
    };
    READ_AS.as_job(&server, Some(document.clone()), None, settle).await;
    if document.snapshot().await.analysis.document.kind == Kind::Script {
        command.execute(&server, vec![json!(document.uri), flags], None).await.ok();
    }
}

async fn read_as(call: &Call, kind: String) -> Result<Answer> {
    ensure!(["script", "prose"].contains(&kind.as_str()), "This command takes {KINDS}");
    let build = |latest: &Snapshot| {
        let document = &latest.analysis.document;
        if document.value(KIND_KEY).and_then(|it| it.text()) == Some(&kind) {
            return Ok(Vec::new());
        }
        let edit = set_value(document, KIND_KEY, &kind);
        Ok(vec![
            edit.context("The settings at the top of this file cannot be read. Mend them first.")?,
        ])
    };
    call.server.editor.apply(&call.document, build).await?;
    Ok(Answer::saying(format!("`{KIND_KEY}: {kind}` is in the frontmatter.")))
}
