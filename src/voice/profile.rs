//! A voice profile: up to four files in one folder, any of which may be missing.

use std::path::{Path, PathBuf};

use super::notes::Notes;
use super::{Fingerprint, NoMatch, VoiceMatch, writing};
use crate::document::{Document, Kind};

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

    pub fn voice_match(&self, document: &Document) -> Option<VoiceMatch> {
        compare(Some(self), document).ok()
    }
}

/// How much the document sounds like the writer, or why that cannot be said. It reads the whole
/// text, so it is not for each keystroke.
pub fn compare(profile: Option<&Profile>, document: &Document) -> Result<VoiceMatch, NoMatch> {
    if document.kind == Kind::Persona {
        return Err(NoMatch::NotADraft);
    }
    let fingerprint =
        profile.and_then(|it| it.fingerprint.as_ref()).ok_or(NoMatch::NoFingerprint)?;
    let language = document.language;
    let style = fingerprint.styles.get(&language).ok_or(NoMatch::NoSamplesIn(language))?;
    style.compare(&writing::paragraphs(document, language), language)
}

pub fn is_profile_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILES.iter().any(|it| name == *it))
}
