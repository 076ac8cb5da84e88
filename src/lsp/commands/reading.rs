//! The commands that show and settle how a document is read.

use anyhow::{Context, Result, ensure};

use super::{Call, Name, reports};
use crate::analysis::clock;
use crate::document::KIND_KEY;
use crate::fixes::set_value;
use crate::lsp::open_document::Snapshot;
use crate::lsp::protocol::{Answer, Report};
use crate::operations::speech;
use crate::text::{count, plain};

pub async fn speech(call: &Call) -> Result<Answer> {
    let speech = speech::speech(&call.snapshot.analysis)?;
    let (text, timing) = (speech.text(), &speech.timing);
    let summary =
        format!("{}, about {} to say.", count(timing.spoken_words, "word"), clock(timing.seconds));
    let paragraphs: Vec<String> = text.lines().map(plain::markdown_paragraph).collect();
    let page = format!("# The speech\n\n*{summary}*\n\n{}\n", paragraphs.join("\n"));
    let report = reports::about(call, "Speech", &page, Some(call.snapshot.version));
    reports::show(
        &call.server.editor,
        Report { renew: Some(Name::Speech.id().to_owned()), ..report },
    )
    .await;
    Ok(Answer { report: Some(page), text: Some(text), ..Answer::saying(summary) })
}

pub async fn read_as(call: &Call) -> Result<Answer> {
    const WHAT: &str = "\"script\" or \"prose\"";
    let kind: String = call.argument(0, WHAT)?.unwrap_or_default();
    ensure!(["script", "prose"].contains(&kind.as_str()), "This command takes {WHAT}");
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
