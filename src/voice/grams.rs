//! The features of the voice match: character 2- to 4-grams and words, each as one number.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::writing::Paragraph;
use crate::text::words::words;

/// A gram's characters, a byte each, or [`WORD`] and a hash of the word.
pub type Feature = u32;
pub type FeatureMap<T> = HashMap<Feature, T, BuildHasherDefault<FeatureHasher>>;

/// No character has this code.
pub const WORD: Feature = 1 << 24;

/// Calls `visit` for each occurrence of a feature, and returns the number of characters.
pub fn each_feature(paragraphs: &[Paragraph], mut visit: impl FnMut(Feature)) -> usize {
    let (mut window, mut length): (Feature, usize) = (0, 0);
    for paragraph in paragraphs {
        for code in paragraph.text.chars().map(code_of).chain([b'\n']) {
            window = window << 8 | Feature::from(code);
            length += 1;
            for size in 2..=length.min(4) {
                visit(window & Feature::MAX >> (32 - 8 * size));
            }
        }
        for word in words(&paragraph.text) {
            let letters = paragraph.text[word].chars().flat_map(char::to_lowercase);
            let hash = letters.fold(0x811c_9dc5, |hash: u32, letter| {
                (hash ^ u32::from(if letter == '’' { '\'' } else { letter }))
                    .wrapping_mul(0x0100_0193)
            });
            visit(WORD | hash >> 8);
        }
    }
    length
}

/// Whether a feature has a capital or a mark, which automatic captions never show.
pub fn needs_punctuation(feature: Feature) -> bool {
    let is_heard = |code: &u8| matches!(code, 0 | b' ' | b'\'' | b'0' | b'a'..=b'z' | 0xdf..);
    feature >> 24 != WORD >> 24 && !feature.to_be_bytes().iter().all(is_heard)
}

/// All digits are one character, as figures belong to the topic.
fn code_of(character: char) -> u8 {
    const TYPOGRAPHY: [char; 8] = ['’', '‘', '“', '”', '„', '—', '–', '…'];
    match u8::try_from(character) {
        Ok(b'0'..=b'9') => b'0',
        Ok(code @ (b' '..=b'~' | 0xa0..)) => code,
        _ => TYPOGRAPHY.iter().position(|&it| it == character).map_or(0x7f, |at| 0x80 + at as u8),
    }
}

/// One multiplication: the default hasher would take most of the match's time.
#[derive(Default)]
pub struct FeatureHasher(u64);

impl Hasher for FeatureHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, feature: u32) {
        self.0 = (self.0 ^ u64::from(feature)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
