//! Tells names from other words with a capital: first words of sentences, titles and German nouns.

use super::lexicon::{is_listed, is_ordinary};
use super::mention::{Mention, Strength};
use super::report::Subject;
use super::tokens::{Token, TokenKind};
use crate::language::Language;

/// The names among the tokens that no figure has taken, one word each.
pub fn find(text: &str, tokens: &[Token], is_taken: &[bool], language: Language) -> Vec<Mention> {
    let has_capital = |token: &Token| text[token.span].starts_with(char::is_uppercase);
    let mut long_words = tokens.iter().filter(|it| it.kind == TokenKind::Word && it.text.len() > 3);
    let is_title = tokens.last().is_none_or(|it| it.text != ".") && long_words.all(has_capital);
    let sentence = Sentence { text, tokens, language, is_title };
    let words = (0..tokens.len()).filter(|&at| tokens[at].kind == TokenKind::Word && !is_taken[at]);
    let mention = |at: usize| {
        let strength = sentence.strength(at)?;
        Some(Mention::new(Subject::Name, "name", sentence.keys(at), strength, at..at + 1))
    };
    words.filter_map(mention).collect()
}

struct Sentence<'a> {
    text: &'a str,
    tokens: &'a [Token],
    language: Language,
    /// In title case, where a capital says nothing.
    is_title: bool,
}

const ENGLISH_ENDINGS: &[&str] = &[
    "ing", "ly", "tion", "tions", "sion", "ness", "ment", "ments", "ity", "ities", "ous", "ful",
    "less", "able", "ible", "ive", "ized", "ised", "ated", "ize", "ism", "ists", "ical", "ance",
    "ence", "ies",
];

const GERMAN_ENDINGS: &[&str] = &[
    "ung", "ungen", "heit", "heiten", "keit", "keiten", "schaft", "schaften", "tion", "tionen",
    "sion", "tät", "nis", "nisse", "tum", "ment", "ismus", "chen", "erei", "innen", "enz", "anz",
    "ik", "ur", "ware", "lich", "liche", "ig", "ige", "isch", "ische", "bar", "sam", "los",
    "weise", "end", "ends", "dings", "falls", "mals", "ieren", "iert", "ens",
];

const GERMAN_PREFIXES: &[&str] =
    &["ge", "ver", "zer", "ent", "emp", "ab", "auf", "aus", "ein", "vor", "um", "über", "unter"];

const PLACE_ENDINGS: &[&str] =
    &["burg", "berg", "dorf", "stadt", "heim", "hausen", "bach", "feld", "furt", "ingen", "mann"];

impl Sentence<'_> {
    fn strength(&self, at: usize) -> Option<Strength> {
        let word = self.word(at);
        let written = self.text[self.tokens[at].span].split(['\'', '’']).next().unwrap_or("");
        let firm_if = |is_name: bool| is_name.then_some(Strength::Firm);
        if is_listed("plain", word) || is_listed("title", word) {
            return None;
        }
        if is_listed("name", word) || word.contains(|c: char| c.is_ascii_digit()) {
            return Some(Strength::Firm);
        }
        let capitals = written.chars().filter(|c| c.is_uppercase()).count();
        if capitals == 0 {
            return None;
        }
        if written.chars().count() == 1 {
            let is_prefix = self.text[self.tokens[at].span.end..].starts_with('-');
            return firm_if(!is_prefix && !self.starts(at) && !self.is_title);
        }
        if capitals == written.chars().count() {
            // Capitals are for emphasis as well as for acronyms.
            let is_short = word.len() == 2 && !is_listed("function", word) || word == "us";
            return firm_if(!self.is_ordinary(word) || is_short && !self.is_title);
        }
        if capitals > 1 || written.starts_with(char::is_lowercase) || self.follows_title(at) {
            return Some(Strength::Firm);
        }
        match self.language {
            Language::English if !self.starts(at) && !self.is_title => Some(Strength::Firm),
            Language::English if is_listed("ambiguous", word) => firm_if(self.acts(at)),
            Language::English => {
                firm_if(!self.is_ordinary(word) && !has_ending(word, ENGLISH_ENDINGS))
            }
            Language::German => self.strength_in_german(at),
        }
    }

    fn strength_in_german(&self, at: usize) -> Option<Strength> {
        let (word, previous) = (self.word(at), self.word(at.wrapping_sub(1)));
        let is_adjective = |at: usize| {
            self.tokens.get(at).is_some_and(|token| {
                let endings = ["e", "en", "er", "es", "em"];
                self.text[token.span].starts_with(char::is_lowercase)
                    && has_ending(&token.text, &endings)
                    && !has_ending(&token.text, &["te", "ten"])
                    && !is_listed("function", &token.text)
            })
        };
        let is_determined = is_listed("determiner", previous)
            || previous.starts_with(|c: char| c.is_ascii_digit()) && self.is_ordinary(word)
            || is_adjective(at.wrapping_sub(1))
                && is_listed("determiner", self.word(at.wrapping_sub(2)))
            || self.text[..self.tokens[at].span.start].ends_with('-');
        if is_determined {
            return None;
        }
        let is_place =
            PLACE_ENDINGS.iter().any(|it| word.len() > it.len() + 2 && word.ends_with(it));
        if is_listed("ambiguous", word) && word != "will" || is_place && !self.is_ordinary(word) {
            return Some(Strength::Firm);
        }
        let is_compound = || {
            let mut heads = word.char_indices().skip(3).map(|(start, _)| &word[start..]);
            word.len() < 60
                && heads.any(|head| head.len() >= 4 && is_ordinary(head, Language::German))
        };
        if self.is_ordinary(word)
            || has_ending(word, GERMAN_ENDINGS)
            || word.len() >= 8 && is_compound()
        {
            return None;
        }
        // Most nouns and verbs that the lists lack end or start in one of these ways.
        let looks_ordinary = has_ending(word, &["e", "en", "er", "el", "st", "eln", "ern"])
            || GERMAN_PREFIXES.iter().any(|it| word.starts_with(it))
            || word.chars().count() > 9;
        let stands_as_name = matches!(previous, "in" | "nach" | "aus" | "bei")
            && word.chars().count() <= 9
            || is_listed("name", previous)
            || ["ike", "bke", "lke", "anne", "ette", "ine"].iter().any(|it| word.ends_with(it));
        Some(if looks_ordinary && !stands_as_name { Strength::Soft } else { Strength::Firm })
    }

    /// Also the name without a plural or genitive ending.
    fn keys(&self, at: usize) -> Vec<String> {
        let word = self.word(at);
        let is_acronym =
            self.text[self.tokens[at].span].chars().filter(|c| c.is_uppercase()).count() > 1;
        let inflects =
            !is_listed("name", word) && (is_acronym || self.language == Language::German);
        let place = word.strip_suffix("er").filter(|it| is_listed("name", it));
        let base = word.strip_suffix('s').or(place).filter(|_| inflects);
        [word].into_iter().chain(base).map(str::to_owned).collect()
    }

    /// Whether any word would have a capital here.
    fn starts(&self, at: usize) -> bool {
        at == 0
            || self.tokens[at - 1].kind == TokenKind::Symbol
                && !matches!(self.word(at - 1), "," | ";" | "&" | "/" | "%")
    }

    fn follows_title(&self, at: usize) -> bool {
        let dot = usize::from(self.word(at.wrapping_sub(1)) == ".");
        let title = self.tokens.get(at.wrapping_sub(1 + dot));
        title.is_some_and(|it| {
            is_listed("title", &it.text) && self.text[it.span].starts_with(char::is_uppercase)
        })
    }

    /// "Mark paid", as against "Mark the date".
    fn acts(&self, at: usize) -> bool {
        let next = self.word(at + 1);
        let verbs = ["'s", "and", "is", "was", "has", "had", "will", "can", "did", "does"];
        verbs.contains(&next) || !next.is_empty() && !is_listed("function", next) && next != ","
    }

    /// German borrows freely from English.
    fn is_ordinary(&self, word: &str) -> bool {
        is_ordinary(word, self.language) || word.len() > 3 && is_ordinary(word, Language::English)
    }

    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }
}

fn has_ending(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.len() >= ending.len() + 4 && word.ends_with(ending))
}
