//! Says which patterns can match a text at all, in one pass over it.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::pattern::Pattern;

#[derive(Debug)]
pub struct KeywordFilter {
    keywords: AhoCorasick,
    /// For each keyword, the patterns that want it, each with the bit of the list that holds it.
    wanted_by: Vec<Vec<(usize, u8)>>,
    /// For each pattern, a bit for each of its lists of keywords.
    lists: Vec<u8>,
}

impl KeywordFilter {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> KeywordFilter {
        let (mut indexes, mut keywords) = (HashMap::new(), Vec::new());
        let (mut wanted_by, mut lists) = (Vec::new(), Vec::new());
        for (owner, pattern) in patterns.enumerate() {
            lists.push((1 << pattern.keywords.len()) - 1);
            for (list, choices) in pattern.keywords.iter().enumerate() {
                for keyword in choices {
                    let index = *indexes.entry(keyword).or_insert_with(|| {
                        keywords.push(keyword);
                        wanted_by.push(Vec::new());
                        keywords.len() - 1
                    });
                    wanted_by[index].push((owner, 1 << list));
                }
            }
        }
        let keywords = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .prefilter(false)
            .build(keywords)
            .expect("the keywords fit an automaton");
        KeywordFilter { keywords, wanted_by, lists }
    }

    /// The index of each pattern whose keywords a folded text has.
    pub fn due(&self, text: &str) -> impl Iterator<Item = usize> + use<> {
        let mut missing = self.lists.clone();
        for keyword in self.keywords.find_overlapping_iter(&text.to_ascii_lowercase()) {
            for &(owner, bit) in &self.wanted_by[keyword.pattern()] {
                missing[owner] &= !bit;
            }
        }
        missing.into_iter().enumerate().filter(|it| it.1 == 0).map(|it| it.0)
    }
}
