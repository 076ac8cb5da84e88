//! A voice profile: up to four files in one folder, any of which may be missing.

use std::path::{Path, PathBuf};

use super::likeness::Style;
use super::notes::Notes;
use super::tally::{Count, Tally};
use super::{Fingerprint, NoMatch, VoiceMatch, habits, writing};
use crate::document::{Document, Kind};
use crate::language::Language;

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

    /// In words, where a draft departs from the writer. Left out is what could only be met by saying
    /// something else, such as who speaks or what is hedged, and the editor's typography.
    pub fn differences_of_manner(&self, draft: &Document) -> Vec<String> {
        use Count::*;
        let Ok(style) = self.style(draft.language) else { return Vec::new() };
        let content =
            [I, We, You, Numbers, Negations, Hedges, Adverbs, QuoteMarks, Links, Headings];
        let all = habits::differences(&tally(draft), &style.habits).into_iter();
        all.filter(|it| !content.contains(&it.count) && it.count != CurlyApostrophes)
            .map(|it| it.words)
            .collect()
    }

    /// The habits in which `after` is nearer to the writer than `before` is.
    pub fn approached(&self, before: &Document, after: &Document) -> Vec<Count> {
        let Ok(style) = self.style(before.language) else { return Vec::new() };
        habits::approached(&tally(before), &tally(after), &style.habits)
    }

    fn style(&self, language: Language) -> Result<&Style, NoMatch> {
        let fingerprint = self.fingerprint.as_ref().ok_or(NoMatch::NoFingerprint)?;
        fingerprint.styles.get(&language).ok_or(NoMatch::NoSamplesIn(language))
    }
}

/// How much the document sounds like the writer, or why that cannot be said. It reads the whole
/// text, so it is not for each keystroke.
pub fn compare(profile: Option<&Profile>, document: &Document) -> Result<VoiceMatch, NoMatch> {
    if document.kind == Kind::Persona {
        return Err(NoMatch::NotADraft);
    }
    profile.ok_or(NoMatch::NoFingerprint)?.style(document.language)?.compare(document)
}

fn tally(document: &Document) -> Tally {
    Tally::of(&writing::paragraphs(document, document.language))
}

pub fn is_profile_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILES.iter().any(|it| name == *it))
}
