//! Tells names from other words with a capital: first words of sentences, titles and German nouns.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::language::dictionary::{is_common_english, is_ordinary};
use crate::language::grammar::is_past_tense;
use crate::language::lexicon::attribution::SPEECH_VERBS;
use crate::language::lexicon::grammar::{ARTICLES, SECOND_PERSON};
use crate::language::lexicon::lands::LAND;
use crate::language::lexicon::names::{AMBIGUOUS, BEFORE_NOUNS, KNOWN, PLAIN, TITLES};
use crate::language::lexicon::preserve as lists;
use crate::language::lexicon::{Phrase, endings};
use crate::language::{Class, FactKind, Language, Mention, Strength, TermKind, Terms};

/// A longer word in capitals is more often stressed than abbreviated.
const LONGEST_ACRONYM: usize = 4;

/// The names among the tokens that no figure has taken: one word each, or a whole land.
pub fn find(tokens: &Terms, is_taken: &[bool], language: Language) -> Vec<Mention> {
    let mut long_words = tokens.iter().filter(|it| it.kind == TermKind::Word && it.word.len() > 3);
    let is_title = tokens.last().is_none_or(|it| it.word != ".")
        && long_words.all(|it| it.token.is_capitalized());
    let sentence = Sentence { tokens, language, is_title };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let is_free = tokens[at].kind == TermKind::Word && !is_taken[at];
        let name = if is_free { sentence.name(at) } else { None };
        at = name.as_ref().map_or(at + 1, |it| it.tokens.end);
        found.extend(name);
    }
    found
}

struct Sentence<'a> {
    tokens: &'a Terms<'a>,
    language: Language,
    /// In title case, where a capital says nothing.
    is_title: bool,
}

impl Sentence<'_> {
    fn name(&self, at: usize) -> Option<Mention> {
        let is_long_land = |it: &Phrase| it.class == LAND && it.length() > 1;
        let long_land = self.tokens.phrases(at, self.language, is_long_land).pop();
        let (keys, strength) = match long_land {
            Some(land) => (vec![land.sense().to_owned()], Strength::Firm),
            None => self.land(at).or_else(|| self.strength(at).map(|it| (self.keys(at), it)))?,
        };
        let end = at + long_land.map_or(1, Phrase::length);
        Some(Mention::new(FactKind::Name, "name", keys, strength, at..end))
    }

    /// A land and its people have one key.
    fn land(&self, at: usize) -> Option<(Vec<String>, Strength)> {
        let (word, written) = (self.word(at), self.tokens.written(at));
        let entry = LAND.phrase(word).or_else(|| LAND.phrase(word.strip_suffix('s')?))?;
        let is_ordinary = AMBIGUOUS.contains(word) || lists::FUNCTION_WORDS.contains(word);
        let is_marked = match word {
            "us" if self.word(at.wrapping_sub(1)) == "the" => true,
            "us" => written == "US" || written.contains('.'),
            _ => written.starts_with(char::is_uppercase) && !self.starts(at),
        };
        if is_ordinary && !is_marked {
            return None;
        }
        let strength = match self.language {
            Language::German if entry.is_weak => Strength::Probable,
            _ => Strength::Firm,
        };
        Some((vec![entry.sense().to_owned(), word.to_owned()], strength))
    }

    fn strength(&self, at: usize) -> Option<Strength> {
        let word = self.word(at);
        let written = self.tokens.written(at).split(['\'', '’']).next().unwrap_or("");
        let firm_if = |is_name: bool| is_name.then_some(Strength::Firm);
        if PLAIN.contains(word) || TITLES.contains(word) {
            return None;
        }
        if KNOWN.contains(word) || word.contains(|c: char| c.is_ascii_digit()) {
            return Some(Strength::Firm);
        }
        let capitals = written.chars().filter(|c| c.is_uppercase()).count();
        if capitals == 0 {
            return None;
        }
        if written.chars().count() == 1 {
            let [_, is_prefix] = self.tokens.hyphens(at);
            return firm_if(!is_prefix && !self.starts(at) && !self.is_title);
        }
        if capitals == written.chars().count() {
            // Capitals are for emphasis as well as for acronyms.
            let is_short = word.len() == 2 && !lists::FUNCTION_WORDS.contains(word) || word == "us";
            if self.is_rare(word) && !self.is_title {
                return Some(if word.len() <= LONGEST_ACRONYM {
                    Strength::Firm
                } else {
                    Strength::Probable
                });
            }
            return firm_if(!self.is_ordinary(word) || is_short && !self.is_title);
        }
        if capitals > 1 || written.starts_with(char::is_lowercase) || self.follows_title(at) {
            return Some(Strength::Firm);
        }
        match self.language {
            Language::English if !self.starts(at) && !self.is_title => Some(Strength::Firm),
            Language::English if AMBIGUOUS.contains(word) => firm_if(self.acts(at)),
            Language::English => self.strength_at_the_start(at),
            Language::German => self.strength_in_german(at),
        }
    }

    fn strength_at_the_start(&self, at: usize) -> Option<Strength> {
        let word = self.word(at);
        let is_derived = lists::ENGLISH_PREFIXES.iter().any(|prefix| {
            word.strip_prefix(prefix).is_some_and(|it| it.len() >= 4 && self.is_ordinary(it))
        });
        if is_common_english(word) || has_ending(word, lists::ENGLISH_ENDINGS) || is_derived {
            return None;
        } else if self.is_rare(word) {
            return self.strength_of_a_rare_word(at);
        }
        // A name is followed by another, or by what its bearer did. A rare plural or verb is not.
        let next = self.word(at + 1);
        let looks_inflected = word.ends_with("ed") || word.ends_with('s') && word.len() > 6;
        if matches!(next, "" | "," | "!" | ".") {
            // It may be a greeting or a cry.
            return Some(Strength::Probable);
        }
        let is_verb = ARTICLES.contains(next) || SECOND_PERSON.contains(next);
        Some(match looks_inflected || is_verb {
            true if !self.is_unknown_capital(at + 1) => Strength::Soft,
            _ => Strength::Firm,
        })
    }

    /// "Juniper said" names someone, "Loom raised its prices" may, and "Mulch keeps" does not.
    fn strength_of_a_rare_word(&self, at: usize) -> Option<Strength> {
        let (word, next) = (self.word(at), self.tokens.get(at + 1)?);
        if word.ends_with('s') || word.ends_with("ed") || self.is_title {
            return None;
        }
        let is_past = is_past_tense(&next.token) && !next.token.is(lists::FUNCTION_WORDS);
        if is_past && next.token.is(SPEECH_VERBS) {
            return Some(Strength::Firm);
        }
        let has_surname = next.kind == TermKind::Word && self.is_unknown_capital(at + 1);
        (is_past || has_surname || next.word == "'s").then_some(Strength::Probable)
    }

    fn strength_in_german(&self, at: usize) -> Option<Strength> {
        let (word, previous) = (self.word(at), self.word(at.wrapping_sub(1)));
        let is_adjective = |at: usize| {
            self.tokens.get(at).is_some_and(|token| {
                self.tokens.written(at).starts_with(char::is_lowercase)
                    && has_ending(&token.word, endings::GERMAN)
                    && !has_ending(&token.word, lists::PAST_ENDINGS)
                    && !lists::FUNCTION_WORDS.contains(&token.word)
            })
        };
        let is_determined = BEFORE_NOUNS.contains(previous)
            || previous.starts_with(|c: char| c.is_ascii_digit()) && self.is_ordinary(word)
            || is_adjective(at.wrapping_sub(1))
                && BEFORE_NOUNS.contains(self.word(at.wrapping_sub(2)))
            || self.tokens.hyphens(at)[0];
        if is_determined {
            return None;
        }
        let is_place =
            lists::PLACE_ENDINGS.iter().any(|it| word.len() > it.len() + 2 && word.ends_with(it));
        if AMBIGUOUS.contains(word) && word != "will" || is_place && !self.is_ordinary(word) {
            return Some(Strength::Firm);
        }
        let is_compound = || {
            let mut heads = word.char_indices().skip(3).map(|(start, _)| &word[start..]);
            word.len() < 60
                && heads.any(|head| head.len() >= 4 && is_ordinary(head, Language::German))
        };
        if is_ordinary(word, Language::German)
            || has_ending(word, lists::GERMAN_ENDINGS)
            || word.len() >= 8 && is_compound()
        {
            return None;
        }
        let has_company =
            self.is_unknown_capital(at + 1) || self.is_unknown_capital(at.wrapping_sub(1));
        // An English word is borrowed, unless it is part of a name: "Marin County", "Hyde Grove".
        if self.is_ordinary(word) {
            let [_, is_prefix] = self.tokens.hyphens(at);
            let strength = if is_common_english(word) { Strength::Soft } else { Strength::Firm };
            return (has_company && !is_prefix).then_some(strength);
        }
        let ends_in = |endings: Class| endings.iter().any(|it| word.ends_with(it));
        let is_long = word.chars().count() > 9;
        let stands_as_name = lists::PLACE_PREPOSITIONS.contains(previous) && !is_long
            || KNOWN.contains(previous)
            || ends_in(lists::FIRST_NAME_ENDINGS);
        let looks_ordinary = has_ending(word, lists::GERMAN_COMMON_ENDINGS)
            || lists::GERMAN_PREFIXES.iter().any(|it| word.starts_with(it))
            || is_long
            || is_adjective(at.wrapping_sub(1));
        Some(if stands_as_name {
            Strength::Firm
        } else if looks_ordinary {
            if has_company || is_long && ends_in(lists::FOREIGN_ENDINGS) {
                Strength::Probable
            } else {
                Strength::Soft
            }
        } else if has_company || ends_in(lists::FOREIGN_ENDINGS) {
            Strength::Firm
        } else {
            Strength::Probable
        })
    }

    fn is_unknown_capital(&self, at: usize) -> bool {
        self.tokens.is_capitalized(at) && !self.is_ordinary(self.word(at))
    }

    /// The name with no accents, and also without a plural or genitive ending.
    fn keys(&self, at: usize) -> Vec<String> {
        let word = self.word(at);
        let bare: String = word.nfd().filter(|&c| !is_combining_mark(c) && c != '\'').collect();
        let spelled_out =
            word.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue").replace('ß', "ss");
        let place = bare.strip_suffix("er").filter(|it| KNOWN.contains(it));
        let base = bare.strip_suffix('s').or(place).filter(|_| !KNOWN.contains(word));
        let mut keys = vec![bare.clone(), word.to_owned(), spelled_out];
        keys.extend(base.map(str::to_owned));
        keys.dedup();
        keys
    }

    /// Whether any word would have a capital here.
    fn starts(&self, at: usize) -> bool {
        at == 0
            || self.tokens[at - 1].kind == TermKind::Symbol
                && !matches!(self.word(at - 1), "," | ";" | "&" | "/" | "%")
    }

    fn follows_title(&self, at: usize) -> bool {
        let dot = usize::from(self.word(at.wrapping_sub(1)) == ".");
        let title = self.tokens.get(at.wrapping_sub(1 + dot));
        title.is_some_and(|it| TITLES.contains(&it.word) && it.token.is_capitalized())
    }

    /// "Mark paid", as against "Mark the date".
    fn acts(&self, at: usize) -> bool {
        let next = self.word(at + 1);
        lists::AFTER_A_SUBJECT.contains(next)
            || !next.is_empty() && !lists::FUNCTION_WORDS.contains(next) && next != ","
    }

    fn is_rare(&self, word: &str) -> bool {
        self.language == Language::English && !is_common_english(word) && self.is_ordinary(word)
    }

    /// German borrows freely from English.
    fn is_ordinary(&self, word: &str) -> bool {
        is_ordinary(word, self.language) || word.len() > 3 && is_ordinary(word, Language::English)
    }

    fn word(&self, at: usize) -> &str {
        self.tokens.word(at)
    }
}

fn has_ending(word: &str, endings: Class) -> bool {
    endings.iter().any(|ending| word.len() >= ending.len() + 4 && word.ends_with(ending))
}
