//! All that is known of English and German. The words are data: `lexicon` has those that rules ask
//! about, in classes, and `dictionary` tells ordinary words from names.

pub mod dictionary;
mod figures;
pub mod grammar;
mod inflection;
pub mod lexicon;
mod mention;
mod normal;
mod phrases;
mod sentences;
mod terms;
mod tokens;
mod votes;
mod word_changes;

use serde::{Deserialize, Serialize};

pub use self::figures::figures;
pub use self::inflection::inflected_like;
pub use self::lexicon::{Class, Word};
pub use self::mention::{FactKind, Mention, Strength};
pub use self::normal::{normalized, plain_character, stem, wording_key};
pub use self::phrases::Phrases;
pub use self::sentences::sentences;
pub use self::terms::{Term, TermKind, Terms};
pub use self::tokens::{Token, tokens};
pub use self::votes::LanguageVotes;
pub use self::word_changes::{WordChanges, content_words};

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
