//! "Insert a quote": find passages in the library, and put one into the draft.

use anyhow::{Context, Result, ensure};
use tower_lsp_server::ls_types::{MessageType, Range};

use super::handler::{Call, Command, OnDocument, typed};
use crate::fixes::insert_quote;
use crate::lsp::open_document::Snapshot;
use crate::lsp::protocol::{Answer, Passage};
use crate::operations::quote::{USUAL_COUNT, quote};
use crate::text::{count, plain};

pub const FIND_QUOTE: Command =
    Command::new("voicegate.findQuote", OnDocument(&typed(find))).taking("some words");
pub const INSERT_QUOTE: Command = Command::new("voicegate.insertQuote", OnDocument(&typed(insert)))
    .taking("a range, and one of the quotes that voicegate.findQuote gave");

/// For a list that the writer can filter.
const MOST_LISTED: usize = 20;

async fn find(call: &Call, words: String) -> Result<Answer> {
    let quotes = passages(call, &words, MOST_LISTED)?;
    let summary = format!("Found {}.", count(quotes.len(), "passage"));
    Ok(Answer { quotes: Some(quotes), ..Answer::saying(summary) })
}

/// With no passage, the range holds the words to look for, and the writer is asked to choose.
async fn insert(call: &Call, range: Range, passage: Option<Passage>) -> Result<Answer> {
    let span = call.snapshot.span(range);
    let passage = match passage {
        Some(passage) => passage,
        None => match chosen(call, &call.snapshot.text()[span]).await? {
            Some(passage) => passage,
            None => return Ok(Answer { cancelled: Some(true), ..Answer::default() }),
        },
    };
    let version = call.snapshot.version;
    ensure!(
        call.document.snapshot().await.version == version,
        "The text has changed since, so no quote was inserted."
    );
    let edits = insert_quote(&call.script().document, span, &passage.excerpt, &passage.yaml)
        .context("`sources` at the top of this file cannot take another entry. Make it a list with one `-` for each source.")?;
    let build =
        |latest: &Snapshot| Ok(if latest.version == version { edits.clone() } else { Vec::new() });
    call.server.editor.apply(&call.document, build).await?;
    Ok(call.done(true, &format!("Quoted {}.", plain::line(&passage.citation))))
}

async fn chosen(call: &Call, words: &str) -> Result<Option<Passage>> {
    let passages = passages(call, words, USUAL_COUNT)?;
    let title = |(number, it): (usize, &Passage)| {
        format!("{number}. {}", plain::shortened(&it.excerpt, 100))
    };
    let titles: Vec<String> = (1..).zip(&passages).map(title).collect();
    let choices: Vec<&str> = titles.iter().map(String::as_str).collect();
    let choice = call.server.editor.ask(MessageType::INFO, "Which passage?", &choices).await?;
    Ok(passages.into_iter().zip(choices).find(|it| Some(it.1) == choice).map(|it| it.0))
}

fn passages(call: &Call, words: &str, most: usize) -> Result<Vec<Passage>> {
    let found = quote(&call.script().setup, words, most)?;
    if let Some(first) = found.unread.first() {
        let sources = count(found.unread.len(), "source");
        call.done(false, &format!("{sources} could not be searched: {first}."));
    }
    ensure!(!found.quotes.is_empty(), "No passage in your library has these words.");
    let passages = found.quotes.into_iter();
    Ok(passages
        .map(|it| Passage { excerpt: it.text_excerpt, citation: it.citation, yaml: it.yaml })
        .collect())
}
