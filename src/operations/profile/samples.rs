//! Reads the texts that a profile is built from, in the forms in which writers have them.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::document::Kind;
use crate::formats::posts::{self, Export, Posts};
use crate::formats::{self, Format, html, transcript};
use crate::text::count;
use crate::voice::Sample;
use crate::voice::profile::is_profile_file;

#[derive(Default)]
pub struct Samples {
    pub read: Vec<Sample>,
    /// Why each file that should have been a sample could not be read.
    pub failures: Vec<anyhow::Error>,
    /// A sentence for each file that is no sample.
    pub skipped: Vec<String>,
    /// A sentence on how each export was read.
    pub remarks: Vec<String>,
    /// Of the texts so far. A copy would make the writer look too constant.
    hashes: HashSet<u128>,
}

/// Why a file that came with its folder is no sample: a service's whole export holds far more
/// than posts. `has_sibling` says whether a file of some name lies beside it.
pub fn why_no_sample(path: &Path, has_sibling: impl Fn(&str) -> bool) -> Option<&'static str> {
    const LINKEDINS_TABLES: [&str; 4] =
        ["Shares.csv", "Connections.csv", "messages.csv", "Profile.csv"];
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_from_linkedin = || LINKEDINS_TABLES.iter().filter(|it| has_sibling(it)).count() > 1;
    let is_post = ["shares", "comments"].iter().any(|it| name(path).starts_with(it));
    let is_among_posts =
        path.ancestors().skip(1).take(2).any(|it| matches!(&*name(it), "posts" | "articles"));
    match Format::of(path) {
        _ if formats::is_lock_file(path) => Some("it is Word's lock file"),
        Some(Format::Table) if !is_post && is_from_linkedin() => {
            Some("of LinkedIn's tables, only Shares and Comments hold your posts")
        }
        Some(Format::Html) if !is_among_posts => Some(
            "HTML is read only from a folder called posts or articles, or when you name the file",
        ),
        Some(Format::Json) | None => {
            Some("it is not markdown, text, subtitles, .docx, HTML or CSV")
        }
        Some(_) => None,
    }
}

impl Samples {
    /// Takes one file, whatever its extension. One that cannot be read joins the failures.
    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) {
        if is_profile_file(path) {
            return;
        }
        let read = self.read_file(path, bytes);
        self.failures.extend(read.with_context(|| format!("cannot read {}", path.display())).err());
    }

    pub fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(format!("Skipped {}: {reason}.", path.display()));
    }

    fn read_file(&mut self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        let format = Format::of(path).unwrap_or(Format::Text);
        let whole = formats::draft(path, bytes)?;
        let text = whole.trim_start_matches('\u{feff}');
        // In markdown, times mark the beats of a script.
        let may_be_timed =
            matches!(format, Format::Text | Format::Subtitles) && !formats::is_markdown(path);
        if may_be_timed && let Some(speech) = transcript::markdown(text, format)? {
            self.add_texts(path, Format::Subtitles, vec![speech]);
            return Ok(());
        }
        match format {
            Format::Html => self.add_texts(path, format, vec![html::article(text)]),
            Format::Table => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let export = posts::read(text, &name)?;
                drop(whole);
                match export {
                    Export::Posts(posts) => self.add_posts(path, posts),
                    Export::Other(reason) => self.skip(path, reason),
                }
            }
            _ => self.add_texts(path, format, vec![text.to_owned()]),
        }
        Ok(())
    }

    fn add_posts(&mut self, path: &Path, Posts { column, texts, rows }: Posts) {
        let (posts, rows, name) = (count(texts.len(), "post"), count(rows, "row"), path.display());
        self.remarks.push(format!("Read {posts} from {column} of {name}, which has {rows}."));
        self.add_texts(path, Format::Table, texts);
    }

    /// Each text is markdown.
    fn add_texts(&mut self, path: &Path, format: Format, texts: Vec<String>) {
        let is_transcript = format == Format::Subtitles;
        let kind = (is_transcript || format == Format::Table).then_some(Kind::Prose);
        let (known, mut copies) = (self.read.len(), 0);
        let shared_path: Arc<Path> = path.into();
        self.read.reserve(texts.len());
        for text in texts {
            if !self.hashes.insert(xxhash_rust::xxh3::xxh3_128(text.as_bytes())) {
                copies += 1;
                continue;
            }
            let mut sample = Sample::new(shared_path.clone(), text, kind);
            if is_transcript {
                sample.mark_as_transcript();
            }
            if sample.has_prose() {
                self.read.push(sample);
            }
        }
        match (self.read.len() - known, copies) {
            (0, 0) => self.skip(path, "it has no prose of your own"),
            (0, _) => self.skip(path, "it repeats another sample"),
            (_, 0) => {}
            (_, copies) => {
                let rows = count(copies, "repeated row");
                self.remarks.push(format!("Left out {rows} of {}.", path.display()));
            }
        }
    }
}
