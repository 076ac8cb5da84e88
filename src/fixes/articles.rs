//! "A" or "an".

use super::Site;
use crate::language::lexicon::fixes::{
    ONSETS, SILENT_H, SOUNDS_LIKE_UN, SOUNDS_LIKE_W, SOUNDS_LIKE_YOU, SPELLED_OUT,
};
use crate::language::lexicon::grammar::INDEFINITE_ARTICLES;
use crate::language::{Class, Language, normalized};
use crate::text::Edit;
use crate::text::words::words;

const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];
/// The letters whose names start with a vowel.
const SAID_WITH_A_VOWEL: &str = "aefhilmnorsx";

/// The edit that suits an "a" or "an" right before `offset` to the text that will follow it.
pub fn mended_article(site: &Site, offset: usize, next: &str) -> Option<Edit> {
    let lead = site.text()[site.sentence.start..offset]
        .trim_end_matches(['"', '“', '\'', '‘'])
        .strip_suffix(' ')?;
    let word = words(lead).last().filter(|word| word.end == lead.len())?;
    let article = &lead[word];
    if !INDEFINITE_ARTICLES.contains(&normalized(article)) || site.language != Language::English {
        return None;
    }
    let next_word = &next[words(next).next()?];
    let is_shouted = article == "AN"
        || article == "A" && !site.text()[site.sentence].contains(char::is_lowercase);
    let ending = match (starts_with_vowel_sound(next_word, is_shouted), is_shouted) {
        (false, _) => "",
        (true, false) => "n",
        (true, true) => "N",
    };
    let mended = format!("{}{ending}", &article[..1]);
    (mended != article).then(|| Edit::replace(word.shifted(site.sentence.start), mended))
}

fn starts_with_vowel_sound(word: &str, is_shouted: bool) -> bool {
    let head = word.split('-').next().unwrap_or(word);
    let lower = normalized(head);
    let starts = |list: &Class| list.iter().any(|prefix| lower.starts_with(prefix));
    if head.starts_with(|c: char| c.is_ascii_digit()) {
        return head.starts_with('8') || head == "11" || head == "18";
    }
    let is_abbreviation = !is_shouted && !head.contains(char::is_lowercase);
    if head.len() == 1 || is_abbreviation && !is_said_as_a_word(&lower) {
        return lower.starts_with(|c| SAID_WITH_A_VOWEL.contains(c));
    }
    let sounds_like_you = starts(&SOUNDS_LIKE_YOU) && !starts(&SOUNDS_LIKE_UN);
    starts(&SILENT_H)
        || lower.starts_with(VOWELS) && !sounds_like_you && !SOUNDS_LIKE_W.contains(&lower)
}

/// "SIM" and "NASA" are, "MRI", "SEO" and "HTML" are not.
fn is_said_as_a_word(abbreviation: &str) -> bool {
    let is_vowel: Vec<bool> = abbreviation.chars().map(|c| VOWELS.contains(&c)).collect();
    match is_vowel[..] {
        _ if SPELLED_OUT.contains(abbreviation) => false,
        [false, true, false] | [false, true, _, _, ..] | [true, _, _, _, _, ..] => true,
        [false, false, true, _, ..] => ONSETS.iter().any(|it| abbreviation.starts_with(it)),
        _ => false,
    }
}
