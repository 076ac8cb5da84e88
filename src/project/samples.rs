//! Reads the texts that a profile is built from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::document::{Document, ParseOptions};
use crate::project::file::read_text;
use crate::voice::Sample;
use crate::voice::profile::is_profile_file;

const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdown", "mdx", "txt", "text"];

#[derive(Default)]
pub struct Samples {
    pub read: Vec<Sample>,
    /// Why each of the others could not be read.
    pub failures: Vec<anyhow::Error>,
    /// Files with the text of an earlier one, which would make the writer look too constant.
    pub copies: Vec<PathBuf>,
}

/// Named files whatever their extension, and the markdown and plain text under named folders.
pub fn read_samples(paths: &[PathBuf]) -> Result<Samples> {
    let mut samples = Samples::default();
    let mut seen = HashSet::new();
    for named in paths {
        ensure!(named.exists(), "cannot read {}: there is no such file or folder", named.display());
        for entry in ignore::WalkBuilder::new(named).sort_by_file_name(Ord::cmp).build() {
            let file = entry.map_err(anyhow::Error::from).and_then(|entry| {
                let is_wanted = entry.depth() == 0 || is_text(entry.path());
                let path = entry.into_path();
                let is_sample = is_wanted && !path.is_dir() && !is_profile_file(&path);
                is_sample.then(|| Ok((read_text(&path)?, path))).transpose()
            });
            match file {
                Ok(None) => {}
                Ok(Some((text, path)))
                    if seen.insert(xxhash_rust::xxh3::xxh3_128(text.as_bytes())) =>
                {
                    samples.read.push(Sample {
                        path,
                        document: Document::parse(text, ParseOptions::default()),
                    });
                }
                Ok(Some((_, path))) => samples.copies.push(path),
                Err(failure) => samples.failures.push(failure),
            }
        }
    }
    Ok(samples)
}

fn is_text(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
