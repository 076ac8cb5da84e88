//! The commands that show and settle how a document is read.

use anyhow::{Context, Result, ensure};

use super::handler::{Call, Command, OnDocument, typed};
use crate::analysis::clock;
use crate::document::KIND_KEY;
use crate::fixes::set_value;
use crate::lsp::open_document::Snapshot;
use crate::lsp::pages;
use crate::lsp::protocol::{Answer, Report};
use crate::operations::speech;
use crate::text::{count, plain};

pub const SPEECH: Command = Command::new("voicegate.speech", OnDocument(&typed(speech)));
pub const READ_AS: Command =
    Command::new("voicegate.readAs", OnDocument(&typed(read_as))).taking(KINDS);

const KINDS: &str = "\"script\" or \"prose\"";

async fn speech(call: &Call) -> Result<Answer> {
    let speech = speech::speech(&call.snapshot.analysis)?;
    let (text, timing) = (speech.text(), &speech.timing);
    let summary =
        format!("{}, about {} to say.", count(timing.spoken_words, "word"), clock(timing.seconds));
    let paragraphs: Vec<String> = text.lines().map(plain::markdown_paragraph).collect();
    let page = format!("# The speech\n\n*{summary}*\n\n{}\n", paragraphs.join("\n"));
    let report = Report { renew: Some(SPEECH.id.to_owned()), ..call.report("Speech", &page) };
    pages::show(&call.server.editor, report).await;
    Ok(Answer { report: Some(page), text: Some(text), ..Answer::saying(summary) })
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
