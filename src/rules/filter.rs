//! Says which patterns can match a text at all, in one pass over it.
//!
//! Each place in the text is looked up by its next few bytes in a table of the keywords' starts. An
//! automaton for this many keywords takes longer to build than a short file takes to check, and is
//! several times slower on a long one.

use super::pattern::Pattern;

/// A keyword is filed under the longest of these starts that it has, in bytes.
const WIDTHS: [usize; 3] = [8, 4, 1];
const SLOT_BITS: u32 = 15;

#[derive(Debug)]
pub struct KeywordFilter {
    /// For each slot, the number of its last keyword, from 1.
    slots: Vec<u16>,
    keywords: Vec<Keyword>,
    /// For each pattern, a bit for each of its lists of keywords.
    lists: Vec<u8>,
}

#[derive(Debug)]
struct Keyword {
    text: &'static [u8],
    pattern: usize,
    /// The bit of the pattern's list that holds it.
    list: u8,
    /// The number of the keyword before it in its slot.
    previous: u16,
}

impl KeywordFilter {
    pub fn new(patterns: impl Iterator<Item = &'static Pattern>) -> KeywordFilter {
        let (mut slots, mut keywords, mut lists) =
            (vec![0; 1 << SLOT_BITS], Vec::new(), Vec::new());
        for (pattern, Pattern { keywords: needed, .. }) in patterns.enumerate() {
            lists.push((1 << needed.len()) - 1);
            for (list, choices) in needed.iter().enumerate() {
                for text in choices.iter().map(|it| it.as_bytes()) {
                    let width = WIDTHS.into_iter().find(|&it| it <= text.len()).unwrap_or(1);
                    let mut start = [0; 8];
                    start[..width].copy_from_slice(&text[..width]);
                    let last = &mut slots[slot(u64::from_le_bytes(start), width)];
                    keywords.push(Keyword { text, pattern, list: 1 << list, previous: *last });
                    *last = u16::try_from(keywords.len()).expect("a few thousand keywords");
                }
            }
        }
        KeywordFilter { slots, keywords, lists }
    }

    /// The index of each pattern whose keywords a folded text has.
    pub fn due(&self, text: &str) -> impl Iterator<Item = usize> + use<> {
        let mut missing = self.lists.clone();
        let mut lower = [text.as_bytes(), &[0; 7]].concat();
        lower.make_ascii_lowercase();
        for at in 0..text.len() {
            let rest = &lower[at..];
            let next = rest.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
            for width in WIDTHS {
                let mut number = self.slots[slot(next, width)];
                while number != 0 {
                    let keyword = &self.keywords[usize::from(number) - 1];
                    if rest.starts_with(keyword.text) {
                        missing[keyword.pattern] &= !keyword.list;
                    }
                    number = keyword.previous;
                }
            }
        }
        missing.into_iter().enumerate().filter(|it| it.1 == 0).map(|it| it.0)
    }
}

/// Hashes the first `width` of eight bytes.
fn slot(bytes: u64, width: usize) -> usize {
    let start = bytes & (u64::MAX >> (64 - 8 * width));
    (start.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}
