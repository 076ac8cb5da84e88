//! Turns samples into the files of a profile.

pub mod interview;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

use crate::language::Language;
use crate::project::file::write_atomically;
use crate::project::profile::{refuse_foreign_link, write_section};
use crate::project::samples::{Samples, read_samples};
use crate::text::count;
use crate::voice::profile::{FINGERPRINT_FILE, PROFILE_FILE};
use crate::voice::{Fingerprint, portrait};

const PRIVACY: &str = "The profile is private: it quotes your samples and counts your words. Keep both files out of shared repositories.";

const MOST_CAUSES: usize = 10;

pub struct Built {
    pub files: [PathBuf; 2],
    pub fingerprint: Fingerprint,
    pub samples: Samples,
}

/// A [`Built`] as programs get it.
#[derive(Default, Serialize, JsonSchema)]
pub struct BuiltReport {
    version: u32,
    files: Vec<String>,
    samples: usize,
    words: usize,
    #[schemars(with = "Vec<String>")]
    languages: Vec<Language>,
    provisional: bool,
    advice: Vec<String>,
    privacy: &'static str,
    /// A sentence for each file that is no sample.
    skipped: Vec<String>,
    errors: Vec<String>,
}

/// Writes the profile into `folder`. A sample that cannot be read is left out and listed.
pub fn build(paths: &[PathBuf], folder: &Path) -> Result<Built> {
    let samples = read_samples(paths)?;
    let fingerprint = Fingerprint::of(&samples.read).map_err(|error| {
        let failures = samples.failures.iter().map(|it| format!("{it:#}"));
        let skipped = samples.skipped.iter().map(|it| it.trim_end_matches('.').to_owned());
        let causes: Vec<String> = failures.chain(skipped).take(MOST_CAUSES).collect();
        if causes.is_empty() { error } else { error.context(causes.join("; ")) }
    })?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let files = [PROFILE_FILE, FINGERPRINT_FILE].map(|name| folder.join(name));
    refuse_foreign_link(&files[1])
        .with_context(|| format!("cannot write {}", files[1].display()))?;
    write_section(folder, portrait::SECTION, &portrait::portrait(&fingerprint, &samples.read))?;
    if let Some(passages) = portrait::passages(&samples.read) {
        write_section(folder, portrait::PASSAGES_SECTION, &passages)?;
    }
    write_atomically(&files[1], &fingerprint.to_json()?)?;
    Ok(Built { files, fingerprint, samples })
}

impl Built {
    fn advice(&self) -> Vec<String> {
        self.fingerprint.advice().into_iter().chain(self.samples.remarks.clone()).collect()
    }

    pub fn report(&self) -> BuiltReport {
        let Built { files, fingerprint, samples } = self;
        BuiltReport {
            version: 1,
            files: files.iter().map(|path| path.display().to_string()).collect(),
            samples: fingerprint.samples,
            words: fingerprint.words,
            languages: fingerprint.languages().collect(),
            provisional: fingerprint.is_provisional(),
            advice: self.advice(),
            privacy: PRIVACY,
            skipped: samples.skipped.clone(),
            errors: samples.failures.iter().map(|it| format!("{it:#}")).collect(),
        }
    }

    /// What to tell the writer, in lines.
    pub fn summary(&self) -> Vec<String> {
        let [profile, fingerprint] = self.files.each_ref().map(|path| path.display());
        let (samples, words) =
            (count(self.fingerprint.samples, "sample"), count(self.fingerprint.words, "word"));
        let wrote = format!("Wrote {profile} and {fingerprint} from {samples} with {words}.");
        [vec![wrote], self.samples.skipped.clone(), self.advice(), vec![PRIVACY.to_owned()]]
            .concat()
    }
}

impl BuiltReport {
    /// For a profile that an interview made: it has no samples and no fingerprint.
    pub fn of_interview(file: &Path) -> BuiltReport {
        BuiltReport {
            version: 1,
            files: vec![file.display().to_string()],
            provisional: true,
            advice: vec![interview::ADVICE.to_owned()],
            privacy: PRIVACY,
            ..BuiltReport::default()
        }
    }
}
