//! All that is known of English and German. The words are data: `lists/` for plain lists, and
//! `facts/` for the figures, names and stances that the preservation check reads.

mod figures;
pub mod grammar;
mod inflection;
mod mention;
mod normal;
mod phrases;
mod sentences;
pub mod tables;
mod terms;
mod tokens;
mod votes;

use serde::{Deserialize, Serialize};

pub use self::figures::figures;
pub use self::inflection::inflected_like;
pub use self::mention::{FactKind, Mention, Strength};
pub use self::normal::{normalized, plain_character, stem, wording_key};
pub use self::phrases::Phrases;
pub use self::sentences::sentences;
pub use self::terms::{Term, TermKind, Terms};
pub use self::tokens::{Token, tokens};
pub use self::votes::LanguageVotes;

/// A module for each file in `lists/`, with a [`WordList`] for each of its entries. `build.rs`
/// writes it, and describes the format.
pub mod lists {
    include!(concat!(env!("OUT_DIR"), "/lists.rs"));
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "de")]
    German,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Language::English => "English",
            Language::German => "German",
        }
    }
}

/// Words or phrases, as they are spelled in their list.
#[derive(Debug)]
pub struct WordList {
    entries: &'static [&'static str],
    holds: fn(&str) -> bool,
}

impl WordList {
    pub fn contains(&self, word: &str) -> bool {
        (self.holds)(word)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.entries.iter().copied()
    }
}
