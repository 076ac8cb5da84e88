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

use std::path::PathBuf;

pub use fingerprint::Fingerprint;
pub use habits::HabitRange;
pub use likeness::{Likeness, NoMatch, VoiceMatch};
pub use notes::Notes;
pub use profile::{Profile, compare};
pub use tally::Count;

use self::writing::{Medium, Paragraph};
use crate::document::Document;
use crate::language::Language;

/// One text by the writer.
pub struct Sample {
    pub path: PathBuf,
    pub document: Document,
    /// It was taken down from speech, so its layout is not the writer's.
    pub is_transcript: bool,
}

/// A transcript with fewer sentence ends than one in this many words has no punctuation.
const WORDS_A_STOP: usize = 60;

impl Sample {
    pub fn has_prose(&self) -> bool {
        !self.main_text().is_empty()
    }

    /// Its own prose in its main language.
    fn main_text(&self) -> Vec<Paragraph> {
        self.text_in(self.document.language)
    }

    fn text_in(&self, language: Language) -> Vec<Paragraph> {
        let mut text = writing::paragraphs(&self.document, language);
        if self.is_transcript {
            let stops = text
                .iter()
                .flat_map(|it| it.text.split(' '))
                .filter(|it| it.ends_with(['.', '!', '?']));
            let is_bare = stops.count() * WORDS_A_STOP < writing::word_count(&text);
            let medium = if is_bare { Medium::BareCaptions } else { Medium::Speech };
            text.iter_mut().for_each(|it| it.medium = medium);
        }
        text
    }
}
