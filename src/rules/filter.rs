//! Says which patterns can match a text at all, in one pass over it.
//!
//! Each place in the text is looked up by its next few bytes in a table of the keywords' starts. An
//! automaton for this many keywords takes longer to build than a short file takes to check, and is
//! several times slower on a long one.

use memchr::memmem::Finder;

use super::pattern::Pattern;

/// A keyword is filed under the longer of these starts that it has, in bytes.
const WIDTHS: [usize; 2] = [8, 4];
/// How much of a keyword is compared.
const COMPARED: usize = size_of::<u128>();
const SLOT_BITS: u32 = 15;
/// A byte has a bit for each eighth of a slot's hashes.
const HASH_BITS: u32 = SLOT_BITS + 3;

#[derive(Debug)]
pub struct KeywordFilter {
    /// For each slot, the number of its last keyword, from 1.
    slots: Vec<u16>,
    /// For each slot, which of its hashes the keywords have. Few places get past this.
    hashes: Vec<u8>,
    keywords: Vec<Keyword>,
    patterns: Vec<Needs>,
}

#[derive(Debug)]
struct Keyword {
    start: u128,
    length: u8,
    pattern: u16,
    /// The bit of the pattern's list that holds it.
    list: u8,
    /// The number of the keyword before it in its slot.
    previous: u16,
}

#[derive(Debug, Default)]
struct Needs {
    /// A bit for each of the pattern's lists of keywords.
    lists: u8,
    /// Keywords too short for the table, each with its list's bit. They start at almost every place,
    /// so they are looked for only when nothing else is missing.
    short: Vec<(u8, Finder<'static>)>,
    lists_with_short: u8,
}

impl KeywordFilter {
    pub fn new(patterns: impl Iterator<Item = &'static Pattern>) -> KeywordFilter {
        let (slots, hashes) = (vec![0; 1 << SLOT_BITS], vec![0; 1 << SLOT_BITS]);
        let mut filter =
            KeywordFilter { slots, hashes, keywords: Vec::new(), patterns: Vec::new() };
        for Pattern { keywords, .. } in patterns {
            let mut needs = Needs { lists: (1 << keywords.len()) - 1, ..Needs::default() };
            for (list, choices) in keywords.iter().enumerate() {
                for text in choices {
                    if let Some(width) = WIDTHS.into_iter().find(|&it| it <= text.len()) {
                        filter.file(text.as_bytes(), width, 1 << list);
                    } else {
                        needs.short.push((1 << list, Finder::new(text)));
                        needs.lists_with_short |= 1 << list;
                    }
                }
            }
            filter.patterns.push(needs);
        }
        filter
    }

    /// Files a keyword of the next pattern.
    fn file(&mut self, text: &[u8], width: usize, list: u8) {
        let (mut start, length) = ([0; COMPARED], text.len().min(COMPARED));
        start[..length].copy_from_slice(&text[..length]);
        let start = u128::from_le_bytes(start);
        let number = |count: usize| u16::try_from(count).expect("a few thousand at most");
        let (slot, bit) = hash(start, width);
        self.hashes[slot] |= bit;
        let (last, pattern) = (&mut self.slots[slot], number(self.patterns.len()));
        self.keywords.push(Keyword { start, length: length as u8, pattern, list, previous: *last });
        *last = number(self.keywords.len());
    }

    /// The index of each pattern whose keywords a folded text has.
    pub fn due(&self, text: &str) -> Vec<usize> {
        let mut found = vec![0; self.patterns.len()];
        let mut lower = [text.as_bytes(), &[0; COMPARED - 1]].concat();
        lower.make_ascii_lowercase();
        let hashes = &self.hashes[..1 << SLOT_BITS];
        for next in lower.array_windows().map(|bytes| u128::from_le_bytes(*bytes)) {
            for width in WIDTHS {
                let (slot, bit) = hash(next, width);
                if hashes[slot] & bit == 0 {
                    continue;
                }
                let mut number = self.slots[slot];
                while number != 0 {
                    let keyword = &self.keywords[usize::from(number) - 1];
                    if (next ^ keyword.start).trailing_zeros() / 8 >= u32::from(keyword.length) {
                        found[usize::from(keyword.pattern)] |= keyword.list;
                    }
                    number = keyword.previous;
                }
            }
        }
        let mut due = Vec::new();
        for (index, (needs, found)) in self.patterns.iter().zip(found).enumerate() {
            if needs.are_met(found, &lower) {
                due.push(index);
            }
        }
        due
    }
}

impl Needs {
    /// `found` has a bit for each list of which the table has found a keyword.
    #[inline]
    fn are_met(&self, mut found: u8, text: &[u8]) -> bool {
        if found | self.lists_with_short != self.lists {
            return false;
        }
        for (list, keyword) in &self.short {
            if found & list == 0 && keyword.find(text).is_some() {
                found |= list;
            }
        }
        found == self.lists
    }
}

/// Hashes the first `width` bytes, of eight at most, to a slot and a bit.
#[inline]
fn hash(bytes: u128, width: usize) -> (usize, u8) {
    let start = bytes as u64 & (u64::MAX >> (64 - 8 * width));
    let hash = start.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS);
    (hash as usize / 8, 1 << (hash % 8))
}
