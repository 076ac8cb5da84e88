use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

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

/// Counts of words that only one of the two languages has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LanguageVotes {
    english: u32,
    german: u32,
}

impl LanguageVotes {
    pub fn of(text: &str) -> LanguageVotes {
        let mut votes = LanguageVotes::default();
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
        for word in text.as_bytes().split(is_separator).filter(|word| (1..=6).contains(&word.len()))
        {
            let mut lower = [0; 6];
            lower[..word.len()].copy_from_slice(word);
            lower.make_ascii_lowercase();
            match language_of(&lower[..word.len()]) {
                Some(Language::English) => votes.english += 1,
                Some(Language::German) => votes.german += 1,
                None => {}
            }
        }
        // Spelling breaks a tie only: English sentences name German people and places too.
        if votes.english == votes.german && text.contains(['ä', 'ö', 'ü', 'ß', '„']) {
            votes.german += 1;
        }
        votes
    }

    pub fn winner(self) -> Option<Language> {
        match self.english.cmp(&self.german) {
            std::cmp::Ordering::Greater => Some(Language::English),
            std::cmp::Ordering::Less => Some(Language::German),
            std::cmp::Ordering::Equal => None,
        }
    }
}

impl AddAssign for LanguageVotes {
    fn add_assign(&mut self, other: LanguageVotes) {
        self.english += other.english;
        self.german += other.german;
    }
}

#[rustfmt::skip]
fn language_of(word: &[u8]) -> Option<Language> {
    match word {
        b"the" | b"and" | b"of" | b"to" | b"is" | b"it" | b"that" | b"this" | b"we" | b"you" | b"i"
        | b"a" | b"for" | b"with" | b"are" | b"not" | b"on" | b"my" | b"our" | b"your" | b"they"
        | b"he" | b"she" | b"have" | b"has" | b"had" | b"but" | b"from" | b"at" | b"be" | b"were"
        | b"what" | b"then" | b"can" | b"or" | b"by" | b"his" | b"just" => Some(Language::English),
        b"der" | b"die" | b"das" | b"und" | b"ist" | b"nicht" | b"ein" | b"eine" | b"einen"
        | b"einem" | b"einer" | b"ich" | b"wir" | b"du" | b"sie" | b"es" | b"er" | b"mit" | b"von"
        | b"zu" | b"den" | b"dem" | b"des" | b"auf" | b"im" | b"sich" | b"auch" | b"aber" | b"oder"
        | b"sind" | b"wird" | b"haben" | b"kein" | b"keine" | b"noch" | b"nur" | b"wie" | b"dann"
        | b"jetzt" | b"mein" | b"meine" | b"dein" | b"deine" | b"unser" | b"unsere" | b"uns"
        | b"aus" | b"bei" | b"nach" | b"dass" | b"zum" | b"zur" | b"hier" | b"alles" | b"sehr"
        | b"heute" | b"immer" | b"schon" | b"mehr" | b"f\xc3\xbcr" => Some(Language::German),
        _ => None,
    }
}
