//! Holds an excerpt to what its source really says. An index finds candidates, an alignment places
//! the excerpt in each, and rules judge the words that are left over.

mod alignment;
mod comparison;
mod excerpt;
mod figures;
mod index;
mod library;
mod look_up;
mod names;
mod search;
#[cfg(test)]
mod tests;
mod window;
mod words;

use std::path::PathBuf;

pub use self::index::SourceFile;
pub use self::library::Library;
use crate::formats::Place;
use crate::text::plain;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The same words, but for case, punctuation, fillers, stutters, and cuts and insertions that
    /// are marked and leave the sense alone.
    Faithful(Found),
    OtherSpeaker {
        found: Found,
        speaker: String,
    },
    /// `true_words` are faithful.
    Near {
        found: Found,
        differences: Vec<Difference>,
        true_words: String,
    },
    Nowhere,
    /// Why it could not be looked up.
    Unchecked(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    /// Either may be empty.
    Changed { written: String, said: String },
    /// A negation or a hedge under an ellipsis.
    Hidden(String),
    /// Passages that stand apart, with no ellipsis between them.
    Joined,
    /// Passages of several works or speakers, or in another order.
    Unrelated,
}

/// A place in a source.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub file: String,
    pub path: PathBuf,
    pub title: Option<String>,
    /// Who speaks or writes there.
    pub author: Option<String>,
    pub place: Option<Place>,
    pub line: Option<u32>,
    pub link: Option<String>,
    pub before: String,
    pub words: String,
    pub after: String,
}

impl Verdict {
    pub fn found(&self) -> Option<&Found> {
        match self {
            Verdict::Faithful(found)
            | Verdict::OtherSpeaker { found, .. }
            | Verdict::Near { found, .. } => Some(found),
            Verdict::Nowhere | Verdict::Unchecked(_) => None,
        }
    }
}

impl Found {
    /// "Ines Brandt, Crumb, page 12 in marks.csv", as a plain line.
    pub fn citation(&self) -> String {
        let place =
            self.place.map(|it| it.to_string()).or(self.line.map(|it| format!("line {it}")));
        let file = place.map(|it| it + " in ").unwrap_or_default() + &self.file;
        let names =
            [&self.author, &self.title].into_iter().flatten().map(|it| plain::shortened(it, 60));
        names.chain([plain::line(&file)]).collect::<Vec<_>>().join(", ")
    }
}
