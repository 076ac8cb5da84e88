//! Finds the files that a profile is built from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::file::read_bytes;
use super::panics::contained;
use super::walk::{self, Found};
use crate::formats::Limit;
use crate::operations::profile::{Samples, why_no_sample};
use crate::voice::profile::is_profile_file;

/// Named files whatever their extension, and the files of a known format under named folders.
pub fn read_samples(paths: &[PathBuf]) -> Result<Samples> {
    let mut samples = Samples::default();
    for named in paths {
        ensure!(named.exists(), "cannot read {}: there is no such file or folder", named.display());
        if !named.is_dir() {
            add_file(&mut samples, named);
            continue;
        }
        for found in walk::files(named, |it| !is_profile_file(it)) {
            match found {
                Found::File(path) => {
                    match why_no_sample(&path, |name| path.with_file_name(name).exists()) {
                        Some(reason) => samples.skip(&path, reason),
                        None => add_file(&mut samples, &path),
                    }
                }
                Found::Skipped(sentence) => samples.skipped.push(sentence),
                Found::Unreadable(cause) => samples.failures.push(anyhow!(cause)),
            }
        }
    }
    Ok(samples)
}

fn add_file(samples: &mut Samples, path: &Path) {
    let name = path.to_string_lossy();
    let added = contained(&name, || {
        let bytes = read_bytes(path, Limit::of_draft(path));
        samples.add(path, bytes.with_context(|| format!("cannot read {name}"))?);
        Ok(())
    });
    samples.failures.extend(added.err());
}
