//! Reads the texts that a profile is built from, in the forms in which writers have them.

mod docx;
mod export;
mod subtitles;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::file::read_text;
use super::walk::{self, Found};
use crate::document::{Document, Kind, ParseOptions};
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

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Subtitles,
    Docx,
    Export,
}

/// Named files whatever their extension, and the files of a known format under named folders.
pub fn read_samples(paths: &[PathBuf]) -> Result<Samples> {
    let mut samples = Samples::default();
    for named in paths {
        ensure!(named.exists(), "cannot read {}: there is no such file or folder", named.display());
        if !named.is_dir() {
            samples.add_file(named, Format::of(named).unwrap_or(Format::Text));
            continue;
        }
        for found in walk::files(named, |_| true) {
            match found {
                Found::File(path) => match Format::of(&path) {
                    Some(format) => samples.add_file(&path, format),
                    None if is_profile_file(&path) => {}
                    None => {
                        samples.skip(&path, "it is not markdown, text, subtitles, .docx or CSV")
                    }
                },
                Found::Skipped(sentence) => samples.skipped.push(sentence),
                Found::Unreadable(cause) => samples.failures.push(anyhow!(cause)),
            }
        }
    }
    Ok(samples)
}

impl Format {
    fn of(path: &Path) -> Option<Format> {
        // Word keeps such a file beside each document that it has open.
        if path.file_name()?.as_encoded_bytes().starts_with(b"~$") {
            return None;
        }
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" | "text" => Some(Format::Text),
            "srt" | "vtt" => Some(Format::Subtitles),
            "docx" => Some(Format::Docx),
            "csv" | "tsv" => Some(Format::Export),
            _ => walk::is_markdown(path).then_some(Format::Text),
        }
    }
}

impl Samples {
    fn add_file(&mut self, path: &Path, format: Format) {
        if is_profile_file(path) {
            return;
        }
        match self.texts(path, format) {
            Ok(texts) => self.add_texts(path, format, texts),
            Err(failure) => self.failures.push(failure),
        }
    }

    /// The file's samples, each as markdown.
    fn texts(&mut self, path: &Path, format: Format) -> Result<Vec<String>> {
        let cannot_read = || format!("cannot read {}", path.display());
        Ok(match format {
            Format::Text => vec![read_text(path)?],
            Format::Subtitles => {
                vec![subtitles::transcript(&read_text(path)?).with_context(cannot_read)?]
            }
            Format::Docx => vec![docx::markdown(path).with_context(cannot_read)?],
            Format::Export => {
                let export::Posts { column, texts, rows } =
                    export::posts(&read_text(path)?).with_context(cannot_read)?;
                let (posts, rows) = (count(texts.len(), "post"), count(rows, "row"));
                let name = path.display();
                self.remarks
                    .push(format!("Read {posts} from {column} of {name}, which has {rows}."));
                texts
            }
        })
    }

    fn add_texts(&mut self, path: &Path, format: Format, texts: Vec<String>) {
        let is_transcript = format == Format::Subtitles;
        let kind = (is_transcript || format == Format::Export).then_some(Kind::Prose);
        let (known, mut copies) = (self.read.len(), 0);
        for text in texts {
            if !self.hashes.insert(xxhash_rust::xxh3::xxh3_128(text.as_bytes())) {
                copies += 1;
                continue;
            }
            let document = Document::parse(text, ParseOptions { kind, ..ParseOptions::default() });
            let sample = Sample { path: path.to_owned(), document, is_transcript };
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

    fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(format!("Skipped {}: {reason}.", path.display()));
    }
}
