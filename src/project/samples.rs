//! Reads the texts that a profile is built from, in the forms in which writers have them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::file::{read_text, read_word};
use super::panics::contained;
use super::walk::{self, Found};
use crate::document::{Document, Kind, ParseOptions};
use crate::formats::posts::{self, Export, Posts};
use crate::formats::{Format, html, transcript};
use crate::operations::profile::Samples;
use crate::text::count;
use crate::voice::Sample;
use crate::voice::profile::is_profile_file;

#[derive(Default)]
struct Reader {
    samples: Samples,
    /// Of the texts so far. A copy would make the writer look too constant.
    hashes: HashSet<u128>,
}

/// Named files whatever their extension, and the files of a known format under named folders.
pub fn read_samples(paths: &[PathBuf]) -> Result<Samples> {
    let mut reader = Reader::default();
    for named in paths {
        ensure!(named.exists(), "cannot read {}: there is no such file or folder", named.display());
        if !named.is_dir() {
            reader.add_file(named, Format::of(named).unwrap_or(Format::Text));
            continue;
        }
        for found in walk::files(named, |_| true) {
            match found {
                Found::File(path) if is_profile_file(&path) => {}
                Found::File(path) => match format_in_folder(&path) {
                    Ok(format) => reader.add_file(&path, format),
                    Err(reason) => reader.skip(&path, reason),
                },
                Found::Skipped(sentence) => reader.samples.skipped.push(sentence),
                Found::Unreadable(cause) => reader.samples.failures.push(anyhow!(cause)),
            }
        }
    }
    Ok(reader.samples)
}

/// The error says why the file is no sample. A service's whole export holds far more than posts.
fn format_in_folder(path: &Path) -> Result<Format, &'static str> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_from_linkedin = ["Shares.csv", "Connections.csv", "messages.csv", "Profile.csv"]
        .iter()
        .filter(|it| path.with_file_name(it).exists())
        .count()
        > 1;
    let is_post = ["shares", "comments"].iter().any(|it| name(path).starts_with(it));
    let is_among_posts =
        path.ancestors().skip(1).take(2).any(|it| matches!(&*name(it), "posts" | "articles"));
    match Format::of(path) {
        // Word keeps such a file beside each document that it has open.
        _ if name(path).starts_with("~$") => Err("it is Word's lock file"),
        Some(Format::Table) if is_from_linkedin && !is_post => {
            Err("of LinkedIn's tables, only Shares and Comments hold your posts")
        }
        Some(Format::Html) if !is_among_posts => Err(
            "HTML is read only from a folder called posts or articles, or when you name the file",
        ),
        Some(Format::Json) | None => Err("it is not markdown, text, subtitles, .docx, HTML or CSV"),
        Some(format) => Ok(format),
    }
}

impl Reader {
    fn add_file(&mut self, path: &Path, format: Format) {
        if !is_profile_file(path)
            && let Err(failure) =
                contained(&path.to_string_lossy(), || self.read_file(path, format))
        {
            self.samples.failures.push(failure);
        }
    }

    fn read_file(&mut self, path: &Path, format: Format) -> Result<()> {
        let cannot_read = || format!("cannot read {}", path.display());
        let text = if format == Format::Word { read_word(path)? } else { read_text(path)? };
        // In markdown, times mark the beats of a script.
        let may_be_timed =
            matches!(format, Format::Text | Format::Subtitles) && !walk::is_markdown(path);
        if may_be_timed
            && let Some(speech) = transcript::markdown(&text, format).with_context(cannot_read)?
        {
            self.add_texts(path, Format::Subtitles, vec![speech]);
            return Ok(());
        }
        match format {
            Format::Html => self.add_texts(path, format, vec![html::markdown(&text)]),
            Format::Table => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                match posts::read(&text, &name).with_context(cannot_read)? {
                    Export::Posts(posts) => self.add_posts(path, posts),
                    Export::Other(reason) => self.skip(path, reason),
                }
            }
            _ => self.add_texts(path, format, vec![text]),
        }
        Ok(())
    }

    fn add_posts(&mut self, path: &Path, Posts { column, texts, rows }: Posts) {
        let (posts, rows, name) = (count(texts.len(), "post"), count(rows, "row"), path.display());
        self.samples
            .remarks
            .push(format!("Read {posts} from {column} of {name}, which has {rows}."));
        self.add_texts(path, Format::Table, texts);
    }

    /// Each text is markdown.
    fn add_texts(&mut self, path: &Path, format: Format, texts: Vec<String>) {
        let is_transcript = format == Format::Subtitles;
        let kind = (is_transcript || format == Format::Table).then_some(Kind::Prose);
        let (known, mut copies) = (self.samples.read.len(), 0);
        for text in texts {
            if !self.hashes.insert(xxhash_rust::xxh3::xxh3_128(text.as_bytes())) {
                copies += 1;
                continue;
            }
            let document = Document::parse(text, ParseOptions { kind, ..ParseOptions::default() });
            let sample = Sample { path: path.to_owned(), document, is_transcript };
            if sample.has_prose() {
                self.samples.read.push(sample);
            }
        }
        match (self.samples.read.len() - known, copies) {
            (0, 0) => self.skip(path, "it has no prose of your own"),
            (0, _) => self.skip(path, "it repeats another sample"),
            (_, 0) => {}
            (_, copies) => {
                let rows = count(copies, "repeated row");
                self.samples.remarks.push(format!("Left out {rows} of {}.", path.display()));
            }
        }
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.samples.skipped.push(format!("Skipped {}: {reason}.", path.display()));
    }
}
