//! Finds a persona's banned phrases as whole words, in any case and across wraps and emphasis.

use std::collections::HashMap;

use crate::text::Span;
use crate::text::words::words;

pub struct BannedPhrases<'a> {
    /// Each phrase and its words, by its first word.
    by_first_word: HashMap<String, Vec<(&'a str, Vec<String>)>>,
    /// Phrases with no word in them, such as an emoji.
    symbols: Vec<&'a str>,
}

impl<'a> BannedPhrases<'a> {
    pub fn new(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let mut banned = Self { by_first_word: HashMap::new(), symbols: Vec::new() };
        for phrase in phrases {
            let parts: Vec<String> = words(phrase).map(|word| folded(&phrase[word])).collect();
            match parts.first().cloned() {
                Some(first) => banned.by_first_word.entry(first).or_default().push((phrase, parts)),
                None => banned.symbols.push(phrase),
            }
        }
        banned
    }

    /// Each use in `text`, with the phrase as the persona spells it.
    pub fn find(&self, text: &str) -> Vec<(Span, &'a str)> {
        let all: Vec<(Span, String)> =
            words(text).map(|word| (word, folded(&text[word]))).collect();
        let mut uses = Vec::new();
        for (index, (first, word)) in all.iter().enumerate() {
            let matching = |(phrase, parts): &(&'a str, Vec<String>)| {
                let run = all.get(index..index + parts.len())?;
                let span = Span::new(first.start, run.last()?.0.end);
                let stops = |text: &str| text.trim_end_matches(STOPS).matches(STOPS).count();
                let is_same =
                    run.iter().map(|it| &it.1).eq(parts) && stops(&text[span]) <= stops(phrase);
                is_same.then_some((span, *phrase))
            };
            uses.extend(self.by_first_word.get(word).into_iter().flatten().find_map(matching));
        }
        for &symbol in &self.symbols {
            uses.extend(text.find(symbol).map(|at| (Span::new(at, at + symbol.len()), symbol)));
        }
        uses
    }
}

/// A phrase does not run across these, unless it has them itself.
const STOPS: [char; 6] = ['.', '?', '!', ';', ':', ','];

fn folded(word: &str) -> String {
    word.to_lowercase().replace('’', "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_matched_as_whole_words() {
        let banned = BannedPhrases::new(["consider", "think about", "it's fine", "🚀"]);
        let found = |text| banned.find(text).into_iter().map(|it| it.1).collect::<Vec<_>>();
        assert_eq!(found("CONSIDER it. Think\n  *about* it. It’s fine 🚀").len(), 4);
        assert!(found("A considerable sum, I think. About that: reconsider.").is_empty());
    }
}
