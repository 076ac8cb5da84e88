//! Files as other programs save them in, markdown or passages out. Each format has one reader,
//! which serves drafts, samples and sources alike.

pub mod encoding;
mod files;
mod highlights;
pub mod html;
mod json;
mod kindle;
mod lines;
mod markdown;
pub mod posts;
mod speakers;
mod subtitles;
mod table;
#[cfg(test)]
mod tests;
pub mod transcript;
pub mod word;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use anyhow::Result;

pub use self::files::{Limit, draft, is_lock_file, is_markdown, is_word, may_be_source, source};
use crate::document::frontmatter::{Frontmatter, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain or markdown.
    Text,
    Subtitles,
    Word,
    Html,
    Table,
    Json,
}

impl Format {
    /// Extensions mislead, so a reader of text looks at what it is given too.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" | "text" => Some(Format::Text),
            "srt" | "vtt" | "sbv" => Some(Format::Subtitles),
            "docx" => Some(Format::Word),
            "html" | "htm" => Some(Format::Html),
            "csv" | "tsv" => Some(Format::Table),
            "json" => Some(Format::Json),
            _ if is_markdown(path) => Some(Format::Text),
            _ => None,
        }
    }
}

/// A book, an article or a recording: as much of it as a file holds, in its author's words alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub title: Option<String>,
    pub author: Option<String>,
    /// Whether it was spoken. Its author is then the show, which need not be who speaks.
    pub is_speech: bool,
    pub passages: Vec<Passage>,
}

/// A cue, a turn, a paragraph or a highlight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// On one line, with no markup.
    pub text: String,
    pub speaker: Option<String>,
    pub place: Option<Place>,
    /// Its line in the file, from 1.
    pub line: Option<usize>,
    /// Where a service shows it.
    pub link: Option<String>,
    /// Whether the work has words between the last passage and this one that the file lacks.
    pub follows_gap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Seconds(u32),
    Page(u32),
    /// In an e-book.
    Location(u32),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Place::Seconds(all) if all < 3600 => write!(f, "{}:{:02}", all / 60, all % 60),
            Place::Seconds(all) => write!(f, "{}:{:02}:{:02}", all / 3600, all / 60 % 60, all % 60),
            Place::Page(page) => write!(f, "page {page}"),
            Place::Location(location) => write!(f, "location {location}"),
        }
    }
}

/// The works in a source. A Word document is handed over as its [`word::markdown`].
pub fn works(text: &str, format: Format) -> Result<Vec<Work>> {
    let text = &*with_plain_spaces(text);
    let mut works = match format {
        Format::Text => in_text(text)?,
        Format::Subtitles => vec![Work::spoken(subtitles::passages(text)?)],
        Format::Table => highlights::in_table(text)?,
        Format::Json => json::works(text)?,
        Format::Word => without_lines(in_text(text)?),
        Format::Html => without_lines(in_text(&html::article(text))?),
    };
    for work in &mut works {
        work.passages.retain(|it| it.text.contains(char::is_alphanumeric));
    }
    works.retain(|it| !it.passages.is_empty());
    Ok(works)
}

fn in_text(text: &str) -> Result<Vec<Work>> {
    if subtitles::has_cues(text) {
        return Ok(vec![Work::spoken(subtitles::passages(text)?)]);
    }
    if kindle::is_clippings(text) {
        return Ok(kindle::works(text));
    }
    let frontmatter = Frontmatter::parse(text);
    let lines = lines::body(text, frontmatter.as_ref().map_or(0, |it| it.fences.end));
    let mut works = highlights::in_notes(&lines).unwrap_or_else(|| vec![transcript::work(&lines)]);
    let stated = |keys: &[&str]| {
        let node = keys.iter().find_map(|key| frontmatter.as_ref()?.get(key))?;
        let names: Vec<&str> = node.items().iter().chain([node]).filter_map(Node::text).collect();
        filled(&lines::plain(&names.join(", ")))
    };
    for work in &mut works {
        work.title = stated(&["title", "episode_title"]).or(work.title.take());
        work.author = work.author.take().or_else(|| stated(&["author", "authors", "show_title"]));
    }
    Ok(works)
}

/// The lines of converted text are not the file's.
fn without_lines(mut works: Vec<Work>) -> Vec<Work> {
    for passage in works.iter_mut().flat_map(|it| &mut it.passages) {
        passage.line = None;
    }
    works
}

impl Work {
    fn spoken(passages: Vec<Passage>) -> Work {
        Work { is_speech: true, passages, ..Work::default() }
    }
}

/// Without the byte order mark and the no-break spaces that programs put in.
fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
    let text = text.trim_start_matches('\u{feff}');
    if text.contains(NO_BREAK) { text.replace(NO_BREAK, " ").into() } else { text.into() }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|it| !it.is_empty())
}

/// A column's or a label's name as the word lists spell it.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}
