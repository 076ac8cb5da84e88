//! A voice profile: up to four files in one folder, any of which may be missing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::notes::Notes;
use super::{Fingerprint, VoiceMatch, writing};
use crate::config::ConfigError;
use crate::document::{Document, Kind};
use crate::text::file::read_text;

pub const PROFILE_FILE: &str = "Voice_Profile.md";
pub const FINGERPRINT_FILE: &str = "voice-fingerprint.json";
pub const RULES_FILE: &str = "voice-rules.md";
pub const AUTHORING_FILE: &str = "voice-authoring.md";
pub const FILES: [&str; 4] = [PROFILE_FILE, FINGERPRINT_FILE, RULES_FILE, AUTHORING_FILE];

#[derive(Debug, Default)]
pub struct Profile {
    pub folder: PathBuf,
    /// The text of `Voice_Profile.md`, with its corrections.
    pub markers: Option<String>,
    /// The text of `voice-rules.md`.
    pub rules: Option<String>,
    /// The text of `voice-authoring.md`.
    pub authoring: Option<String>,
    pub fingerprint: Option<Fingerprint>,
    pub(super) notes: Notes,
}

impl Profile {
    /// The profile in `folder`, if it holds any file of one.
    pub fn load(folder: &Path) -> Result<Option<Profile>, ConfigError> {
        let fault = |name: &str, error: anyhow::Error| ConfigError {
            file: folder.join(name),
            line: error
                .downcast_ref::<serde_json::Error>()
                .map(|it| it.line())
                .filter(|&it| it > 0),
            cause: format!("{error:#}"),
        };
        let read = |name: &str| read_part(&folder.join(name)).map_err(|error| fault(name, error));
        let fingerprint = read(FINGERPRINT_FILE)?.map(|json| Fingerprint::from_json(&json));
        let fingerprint =
            fingerprint.transpose().map_err(|error| fault(FINGERPRINT_FILE, error))?;
        let (markers, rules, authoring) =
            (read(PROFILE_FILE)?, read(RULES_FILE)?, read(AUTHORING_FILE)?);
        let exists =
            fingerprint.is_some() || [&markers, &rules, &authoring].iter().any(|it| it.is_some());
        Ok(exists.then(|| Profile::new(folder.to_owned(), markers, rules, authoring, fingerprint)))
    }

    pub fn new(
        folder: PathBuf,
        markers: Option<String>,
        rules: Option<String>,
        authoring: Option<String>,
        fingerprint: Option<Fingerprint>,
    ) -> Profile {
        let notes = Notes::read(markers.as_deref().unwrap_or(""), rules.as_deref().unwrap_or(""));
        Profile { folder, markers, rules, authoring, fingerprint, notes }
    }

    /// How much the document sounds like the writer. There is no answer without a fingerprint in
    /// its language, or under 80 words. It reads the whole text, so it is not for each keystroke.
    pub fn voice_match(&self, document: &Document) -> Option<VoiceMatch> {
        let styles = &self.fingerprint.as_ref().filter(|_| document.kind != Kind::Persona)?.styles;
        let language = document.language;
        styles.get(&language)?.compare(&writing::paragraphs(document, language), language)
    }
}

pub fn is_profile_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILES.iter().any(|it| name == *it))
}

/// A profile is written to and goes into prompts, so a link in a cloned folder must not pass
/// another file off as one.
pub(super) fn refuse_foreign_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        let target = dunce::canonicalize(path).context("it links to a file that does not exist")?;
        ensure!(
            is_profile_file(&target),
            "it links to {}, which is no profile file",
            target.display()
        );
    }
    Ok(())
}

fn read_part(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    refuse_foreign_link(path)?;
    read_text(path).map(Some).map_err(|error| anyhow::anyhow!("{}", error.root_cause()))
}
