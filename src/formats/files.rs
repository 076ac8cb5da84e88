//! A file's name and bytes in, a draft or a source out.

use std::path::Path;

use anyhow::{Result, ensure};

use super::encoding::decode;
use super::{Format, Work, word, works};
use crate::document::frontmatter::Fences;
use crate::document::sources::EXCERPT_KEY;
use crate::text::MAX_FILE_BYTES;

const MEGABYTE: usize = 1024 * 1024;
const MARKDOWN: [&str; 6] = ["md", "markdown", "mdown", "mkd", "mdx", "qmd"];
/// A writer takes these for texts, so they are not passed over as a picture is.
const UNREADABLE: [&str; 8] = ["pdf", "epub", "mobi", "azw3", "doc", "odt", "rtf", "pages"];

/// How large a file may be.
#[derive(Clone, Copy)]
pub struct Limit(usize);

impl Limit {
    pub const TEXT: Limit = Limit(MAX_FILE_BYTES);
    pub const SOURCE: Limit = Limit(50 * MEGABYTE);
    /// Pictures make up most of a large Word file.
    const WORD: Limit = Limit(200 * MEGABYTE);

    /// A sample has a draft's.
    pub fn of_draft(name: &Path) -> Limit {
        if is_word(name) { Limit::WORD } else { Limit::TEXT }
    }

    pub fn of_source(name: &Path) -> Limit {
        if is_word(name) { Limit::WORD } else { Limit::SOURCE }
    }

    pub fn bytes(self) -> usize {
        self.0
    }

    pub fn admit(self, bytes: usize) -> Result<()> {
        ensure!(bytes <= self.0, "it is larger than the limit of {} MB", self.0 / MEGABYTE);
        Ok(())
    }
}

/// A Word file as markdown, and any other as its text, with its byte order mark if it has one.
pub fn draft(name: &Path, bytes: Vec<u8>) -> Result<String> {
    text(name, bytes, Limit::TEXT)
}

/// None for a script, which would vouch for its own quotes.
pub fn source(name: &Path, bytes: Vec<u8>) -> Result<Option<Vec<Work>>> {
    ensure!(!is_unreadable(name), "its format is not read, so save it as text or .docx");
    let text = text(name, bytes, Limit::SOURCE)?;
    if Fences::find(&text).is_some_and(|it| text[it.yaml].contains(EXCERPT_KEY)) {
        return Ok(None);
    }
    works(&text, Format::of(name).unwrap_or(Format::Text)).map(Some)
}

fn text(name: &Path, bytes: Vec<u8>, limit: Limit) -> Result<String> {
    ensure!(!is_lock_file(name), "it is the lock file that Word keeps beside an open document");
    if !is_word(name) {
        limit.admit(bytes.len())?;
        return Ok(decode(bytes)?.0);
    }
    Limit::WORD.admit(bytes.len())?;
    let markdown = word::markdown(&bytes)?;
    limit.admit(markdown.len())?;
    Ok(markdown)
}

pub fn is_markdown(name: &Path) -> bool {
    has_extension(name, &MARKDOWN)
}

pub fn is_word(name: &Path) -> bool {
    Format::of(name) == Some(Format::Word)
}

/// Word keeps such a file beside each document that it has open.
pub fn is_lock_file(name: &Path) -> bool {
    name.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"~$"))
}

pub fn may_be_source(name: &Path) -> bool {
    (Format::of(name).is_some() || is_unreadable(name)) && !is_lock_file(name)
}

fn is_unreadable(name: &Path) -> bool {
    has_extension(name, &UNREADABLE)
}

fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    name.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
