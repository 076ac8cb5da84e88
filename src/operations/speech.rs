//! What is said in a script, as paragraphs for a teleprompter.

use std::fmt;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::{Analysis, Timing};
use crate::document::{Channel, Document, Kind};
use crate::text::{LineColumn, LineIndex, Span};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Speech {
    #[serde(flatten)]
    pub timing: Timing,
    /// All that the audience gets, in order.
    pub passages: Vec<SpeechPassage>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SpeechPassage {
    pub text: String,
    pub channel: Channel,
    /// Its index in `beats`.
    pub beat: Option<usize>,
    pub start: LineColumn,
    pub end: LineColumn,
    pub words: usize,
}

/// The error of an operation for scripts on another kind of document.
#[derive(Debug)]
pub struct NotAScript;

impl fmt::Display for NotAScript {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            "this is not a script. To make it one, put `voicegate: script` in its frontmatter, \
             add a `## Beat 1` heading, or list its folder under `scripts` in voicegate.toml",
        )
    }
}

/// It fails rather than give a teleprompter a part of the script.
pub fn speech(analysis: &Analysis) -> Result<Speech> {
    analysis.ensure_checked()?;
    let document = &analysis.document;
    ensure!(document.kind == Kind::Script, NotAScript);
    let index = LineIndex::new(&document.text);
    if let Some(unclosed) = document.unclosed {
        anyhow::bail!(
            "a fence or comment on line {} is never closed, and hides the rest",
            index.locate(unclosed.span().start).line
        );
    }
    let passage = |(text, channel, span, words): (String, Channel, Span, usize)| SpeechPassage {
        text,
        channel,
        beat: document
            .beats
            .partition_point(|it| it.span.start <= span.start)
            .checked_sub(1)
            .filter(|&at| span.start <= document.beats[at].span.end),
        start: index.locate(span.start),
        end: index.locate(span.end),
        words,
    };
    let passages: Vec<SpeechPassage> = paragraphs(document).into_iter().map(passage).collect();
    ensure!(
        passages.iter().any(|it| it.channel != Channel::Caption),
        "nothing in this script reads as speech"
    );
    Ok(Speech { timing: analysis.timing(), passages })
}

impl Speech {
    /// The spoken paragraphs, with an empty line between them.
    pub fn text(&self) -> String {
        let spoken = self.passages.iter().filter(|it| it.channel == Channel::Spoken);
        spoken.map(|it| format!("{}\n", it.text)).collect::<Vec<_>>().join("\n")
    }
}

/// The passages of a block are one paragraph, as long as their channel stays the same.
fn paragraphs(document: &Document) -> Vec<(String, Channel, Span, usize)> {
    let mut found = Vec::new();
    for block in &document.blocks {
        let passages: Vec<_> = block.passages().collect();
        for run in passages.chunk_by(|a, b| {
            a.channel == b.channel && !block.cues.has_label_between(a.span, b.span)
        }) {
            let mut text = String::new();
            for part in run.iter().flat_map(|it| block.public_parts(it.span)) {
                let part = block.text[part].trim();
                let is_joined = text.is_empty()
                    || part.is_empty()
                    || part.starts_with(['.', ',', ';', ':', '!', '?']);
                text.extend([if is_joined { "" } else { " " }, part]);
            }
            let span = block.source(Span::new(run[0].span.start, run[run.len() - 1].span.end));
            let is_borrowed =
                document.protected.overlapping(span).any(|it| it.len() + 8 >= span.len());
            let text = if is_borrowed { text } else { without_outer_quotes(&text) };
            if text.contains(char::is_alphanumeric) {
                found.push((text, run[0].channel, span, run.iter().map(|it| it.words).sum()));
            }
        }
    }
    found
}

/// Quote marks round a whole line only say that it is spoken.
fn without_outer_quotes(text: &str) -> String {
    const DOUBLE: [char; 6] = ['"', '“', '”', '„', '«', '»'];
    let marks = text.matches(DOUBLE).count();
    let (opens, closes) = (text.starts_with(DOUBLE), text.ends_with(DOUBLE));
    if !(opens && closes || marks == 1) {
        return text.to_owned();
    }
    let inner = text.trim_matches(DOUBLE);
    // Several quoted lines in one paragraph.
    let inner =
        ["\" \"", "” “", "“ „"].iter().fold(inner.to_owned(), |text, gap| text.replace(gap, " "));
    let is_nested = inner
        .split(DOUBLE)
        .next()
        .is_some_and(|first| first.len() == inner.len() || first.ends_with([' ', '(']));
    if is_nested { inner } else { text.to_owned() }
}
