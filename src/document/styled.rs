//! The bold and italic letters of Unicode's mathematical alphabets, in which LinkedIn posts are set.

use unicode_normalization::char::decompose_compatible;

const FIRST: u32 = 0x1d400;
/// Each alphabet has the capitals and then the small letters.
const LETTERS: u32 = 52;
const ALPHABETS: u32 = 13;

/// The letter or digit that a styled one stands for.
pub fn plain(styled: char) -> Option<char> {
    let mut plain = None;
    // The italic h has had a place of its own since before these alphabets.
    if matches!(styled, '\u{1d400}'..='\u{1d7ff}' | 'ℎ') {
        decompose_compatible(styled, |it| plain = Some(it).filter(char::is_ascii_alphanumeric));
    }
    plain
}

/// `text` in the alphabet of `model`, if that starts with a styled letter.
pub fn like(model: &str, text: &str) -> String {
    let first = model.chars().next().and_then(|it| u32::from(it).checked_sub(FIRST));
    let Some(alphabet) = first.map(|it| it / LETTERS).filter(|&it| it < ALPHABETS) else {
        return text.to_owned();
    };
    let styled = |letter: char| {
        let place = ('A'..='Z').chain('a'..='z').position(|it| it == letter)?;
        let styled = char::from_u32(FIRST + alphabet * LETTERS + place as u32)?;
        (plain(styled) == Some(letter)).then_some(styled)
    };
    text.chars().map(|letter| styled(letter).unwrap_or(letter)).collect()
}
