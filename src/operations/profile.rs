//! Turns samples into the files of a profile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::project::file::write_atomically;
use crate::project::profile::{refuse_foreign_link, write_section};
use crate::project::samples::{Samples, read_samples};
use crate::text::count;
use crate::voice::profile::{FINGERPRINT_FILE, PROFILE_FILE};
use crate::voice::{Fingerprint, portrait};

pub const PRIVACY: &str = "The profile is private: it quotes your samples and counts your words. Keep both files out of shared repositories.";

pub struct Built {
    pub files: [PathBuf; 2],
    pub fingerprint: Fingerprint,
    pub samples: Samples,
}

/// Writes the profile into `folder`. A sample that cannot be read is left out and listed.
pub fn build(paths: &[PathBuf], folder: &Path) -> Result<Built> {
    let samples = read_samples(paths)?;
    let fingerprint =
        Fingerprint::of(&samples.read).map_err(|error| match samples.failures.first() {
            Some(failure) => error.context(format!("{failure:#}")),
            None => error,
        })?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let files = [PROFILE_FILE, FINGERPRINT_FILE].map(|name| folder.join(name));
    refuse_foreign_link(&files[1])
        .with_context(|| format!("cannot write {}", files[1].display()))?;
    write_section(folder, portrait::SECTION, &portrait::portrait(&fingerprint, &samples.read))?;
    write_atomically(&files[1], &fingerprint.to_json()?)?;
    Ok(Built { files, fingerprint, samples })
}

impl Built {
    pub fn advice(&self) -> Vec<String> {
        let copy =
            |path: &PathBuf| format!("{} repeats another sample and was left out.", path.display());
        self.samples.copies.iter().map(copy).chain(self.fingerprint.advice()).collect()
    }

    /// What to tell the writer, in lines.
    pub fn summary(&self) -> Vec<String> {
        let [profile, fingerprint] = self.files.each_ref().map(|path| path.display());
        let (samples, words) =
            (count(self.fingerprint.samples, "sample"), count(self.fingerprint.words, "word"));
        let wrote = format!("Wrote {profile} and {fingerprint} from {samples} with {words}.");
        [vec![wrote], self.advice(), vec![PRIVACY.to_owned()]].concat()
    }
}
