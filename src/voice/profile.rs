//! A voice profile: up to four files in one folder, any of which may be missing.

use std::path::{Path, PathBuf};

use super::notes::Notes;
use super::{Fingerprint, VoiceMatch, writing};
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
