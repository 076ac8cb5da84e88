//! The forms in which words are compared.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::Language;
use crate::text::words::words;

/// The plain character for a typographic one. There is none for one that cannot be seen.
pub fn plain_character(c: char) -> Option<char> {
    match c {
        '’' | '‘' | '‚' | 'ʼ' | '´' | '′' | '‹' | '›' => Some('\''),
        '“' | '”' | '„' | '«' | '»' | '″' => Some('"'),
        '‐' | '‑' => Some('-'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        // Marks of writing direction, which some word processors put around punctuation.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

/// A word or phrase in lower case, composed, and with plain characters: as word lists spell it.
pub fn normalized(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'@' | b'['..=b'~')) {
        return Cow::Borrowed(text);
    }
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Owned(text.to_ascii_lowercase());
    }
    let plain = text.chars().filter_map(plain_character);
    // Latin letters and punctuation are composed already.
    if text.chars().all(|c| matches!(c, ..'\u{300}' | '\u{2010}'..='\u{206f}')) {
        return plain.flat_map(char::to_lowercase).collect();
    }
    plain.nfc().flat_map(char::to_lowercase).collect()
}

/// What the inflections of one word have in common.
pub fn stem(word: &str, language: Language) -> String {
    let algorithm = match language {
        Language::English => Algorithm::English,
        Language::German => Algorithm::German,
    };
    Stemmer::create(algorithm).stem(&normalized(word)).into_owned()
}

/// Equal for the inflections and spellings of a word or phrase whose language is not known.
pub fn wording_key(wording: &str) -> String {
    // English comes again last, as it takes the "s" off a bare "nahtlos" but not off "nahtlosen".
    let both = |word: &str| {
        let languages = [Language::English, Language::German, Language::English];
        languages.into_iter().fold(word.to_owned(), |word, language| stem(&word, language))
    };
    let wording = normalized(wording);
    let key: String = words(&wording).flat_map(|word| wording[word].split('-')).map(both).collect();
    if key.is_empty() { wording.trim().to_owned() } else { key }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typography_and_case_make_no_other_word() {
        assert_eq!(normalized("It’s\u{a0}Gro\u{308}\u{ad}ßer"), "it's größer");
    }

    #[test]
    fn the_forms_of_a_wording_share_a_key() {
        for forms in [
            ["utilize", "Utilizing", "utilized"],
            ["nahtlos", "nahtlosen", "Nahtloses"],
            ["game changer", "game-changers", "Game changer,"],
        ] {
            assert_eq!(forms.map(wording_key), [forms[0]; 3].map(wording_key));
        }
        assert_ne!(wording_key("!"), wording_key("—"));
    }
}
