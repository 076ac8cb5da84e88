//! Turns samples into the files of a profile.

pub mod interview;
mod samples;

use std::path::{Path, PathBuf};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::samples::{Samples, why_no_sample};
use crate::language::Language;
use crate::settings::ConfigError;
use crate::text::count;
use crate::voice::profile::{AUTHORING_FILE, FINGERPRINT_FILE, PROFILE_FILE, RULES_FILE};
use crate::voice::{Fingerprint, Profile, portrait};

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

/// The profile in `folder`, if `text_of` has any file of one.
pub fn read(
    folder: &Path,
    text_of: impl Fn(&str) -> Result<Option<String>>,
) -> Result<Option<Profile>, ConfigError> {
    let fault = |name: &str, error: anyhow::Error| ConfigError {
        file: folder.join(name),
        line: error.downcast_ref::<serde_json::Error>().map(|it| it.line()).filter(|&it| it > 0),
        cause: format!("{error:#}"),
    };
    let read = |name: &str| text_of(name).map_err(|error| fault(name, error));
    let fingerprint = read(FINGERPRINT_FILE)?.map(|json| Fingerprint::from_json(&json));
    let fingerprint = fingerprint.transpose().map_err(|error| fault(FINGERPRINT_FILE, error))?;
    let (markers, rules, authoring) =
        (read(PROFILE_FILE)?, read(RULES_FILE)?, read(AUTHORING_FILE)?);
    let markers = markers.filter(|it| !interview::is_unanswered(it));
    let exists =
        fingerprint.is_some() || [&markers, &rules, &authoring].iter().any(|it| it.is_some());
    Ok(exists.then(|| Profile::new(folder.to_owned(), markers, rules, authoring, fingerprint)))
}

/// The profile that is to go into `folder`. A sample that cannot be read is left out and listed.
pub fn build(samples: Samples, folder: &Path) -> Result<Built> {
    let fingerprint = Fingerprint::of(&samples.read).map_err(|error| {
        let failures = samples.failures.iter().map(|it| format!("{it:#}"));
        let skipped = samples.skipped.iter().map(|it| it.trim_end_matches('.').to_owned());
        let causes: Vec<String> = failures.chain(skipped).take(MOST_CAUSES).collect();
        if causes.is_empty() { error } else { error.context(causes.join("; ")) }
    })?;
    let files = [PROFILE_FILE, FINGERPRINT_FILE].map(|name| folder.join(name));
    Ok(Built { files, fingerprint, samples })
}

impl Built {
    /// The sections of `Voice_Profile.md`, by name.
    pub fn sections(&self) -> Vec<(&'static str, String)> {
        let samples = &self.samples.read;
        let passages = portrait::passages(samples).map(|it| (portrait::PASSAGES_SECTION, it));
        let portrait = (portrait::SECTION, portrait::portrait(&self.fingerprint, samples));
        [portrait].into_iter().chain(passages).collect()
    }

    pub fn advice(&self) -> Vec<String> {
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
