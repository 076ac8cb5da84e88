//! The writer's own voice: the profile, what it says about tells, and the offline voice match.

pub mod background;
pub mod capitals;
pub mod conflicts;
pub mod corrections;
mod fingerprint;
mod grams;
mod habits;
mod likeness;
pub mod listing;
mod notes;
pub mod portrait;
pub mod profile;
mod reasons;
pub mod sections;
pub mod signals;
pub mod signatures;
mod tally;
#[cfg(test)]
mod tests;
mod vector;
mod writing;

use std::path::Path;
use std::sync::Arc;

pub use fingerprint::Fingerprint;
pub use habits::HabitRange;
pub use likeness::{Likeness, NoMatch, VoiceMatch};
pub use notes::Notes;
pub use profile::{Profile, compare};
pub use tally::Count;

use self::writing::{Medium, Paragraph};
use crate::document::{Document, Kind, ParseOptions, is_plain_text};
use crate::language::Language;

/// One text by the writer. An export has tens of thousands, so their documents are not kept.
pub struct Sample {
    pub path: Arc<Path>,
    /// That of most of it.
    language: Language,
    text: Box<str>,
    kind: Option<Kind>,
    /// Its own prose in English and in German.
    prose: [Box<[Paragraph]>; 2],
}

/// A transcript with fewer sentence ends than one in this many words has no punctuation.
const WORDS_A_STOP: usize = 60;

impl Sample {
    /// `text` is markdown. With no `kind`, its layout decides.
    pub fn new(path: Arc<Path>, text: String, kind: Option<Kind>) -> Sample {
        let document = parse(&path, text, kind);
        let prose = [Language::English, Language::German]
            .map(|it| writing::paragraphs(&document, it).into());
        Sample { path, language: document.language, text: document.text.into(), kind, prose }
    }

    /// It was taken down from speech, so its layout is not the writer's.
    pub fn mark_as_transcript(&mut self) {
        for text in &mut self.prose {
            let words = text.iter().flat_map(|it| it.text.split(' '));
            let stops = words.filter(|it| it.ends_with(['.', '!', '?']));
            let is_bare = stops.count() * WORDS_A_STOP < writing::word_count(text);
            let medium = if is_bare { Medium::BareCaptions } else { Medium::Speech };
            text.iter_mut().for_each(|it| it.medium = medium);
        }
    }

    /// Parses it again.
    pub fn document(&self) -> Document {
        parse(&self.path, self.text.to_string(), self.kind)
    }

    pub fn has_prose(&self) -> bool {
        !self.main_text().is_empty()
    }

    /// Its own prose in its main language.
    fn main_text(&self) -> &[Paragraph] {
        self.text_in(self.language)
    }

    fn text_in(&self, language: Language) -> &[Paragraph] {
        &self.prose[usize::from(language == Language::German)]
    }
}

fn parse(path: &Path, text: String, kind: Option<Kind>) -> Document {
    Document::parse(
        text,
        ParseOptions { kind, is_plain_text: is_plain_text(path), ..ParseOptions::default() },
    )
}
