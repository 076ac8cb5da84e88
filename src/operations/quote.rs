//! Finds passages in the library by some of their words, each ready to stand under `sources`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::Setup;
use crate::fixes::yaml_text;
use crate::sources::Found;
use crate::text::plain;

pub const USUAL_COUNT: usize = 5;
const MOST: usize = 50;
const NO_LIBRARY: &str = "there is no library; name the folder of your sources in voicegate.toml, \
    as in library = [\"sources\"]";

/// The JSON fields are a promise: add to them, never change them.
#[derive(Serialize, JsonSchema)]
pub struct Quotes {
    version: u32,
    /// Best first.
    pub quotes: Vec<Quote>,
    /// A line for each source that could not be read.
    pub unread: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Quote {
    /// The words to quote, in the body too.
    pub text_excerpt: String,
    pub author: Option<String>,
    pub title: Option<String>,
    pub file: String,
    /// A time, a page or a location.
    pub place: Option<String>,
    pub line: Option<u32>,
    /// The words around it in the source.
    pub before: String,
    pub after: String,
    /// An item for the list under `sources`.
    pub yaml: String,
    /// "Ines Brandt, 14:02 in talk.srt"
    pub citation: String,
}

pub fn quote(setup: &Setup, words: &str, count: usize) -> Result<Quotes> {
    ensure!(words.contains(char::is_alphanumeric), "give some words of the passage");
    let library = setup.shelf.as_ref().and_then(|it| it.library()).context(NO_LIBRARY)?;
    if let Some(unread) = library.unread_summary().filter(|_| library.files.is_empty()) {
        bail!("none of the library can be read: {unread}");
    }
    let quotes = library.search(words, count.clamp(1, MOST)).into_iter().map(Quote::new).collect();
    Ok(Quotes { version: 1, quotes, unread: library.unread.clone() })
}

impl Quote {
    fn new((words, found): (String, Found)) -> Quote {
        let text_excerpt = plain::shortened(&words, usize::MAX);
        let [author, title] =
            [&found.author, &found.title].map(|it| it.as_deref().map(plain::line));
        let place = found.place.map(|it| it.to_string());
        // A `file` cannot lead out of the project, and the whole library is searched without one.
        let file = Some(&found.file).filter(|it| Path::new(it).is_relative());
        let keys = [
            ("author", author.as_ref()),
            ("title", title.as_ref()),
            ("file", file),
            ("place", place.as_ref()),
            ("text_excerpt", Some(&text_excerpt)),
        ];
        let lines: Vec<String> = keys
            .iter()
            .filter_map(|(key, value)| Some(format!("{key}: {}", yaml_text((*value)?))))
            .collect();
        Quote {
            yaml: format!("  - {}\n", lines.join("\n    ")),
            citation: found.citation(),
            before: plain::line(&found.before),
            after: plain::line(found.after.trim_start_matches(['.', '!', '?'])),
            file: found.file,
            line: found.line,
            text_excerpt,
            author,
            title,
            place,
        }
    }
}
