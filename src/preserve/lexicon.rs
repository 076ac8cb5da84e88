//! The word lists in `data/`.
//!
//! An entry is `label: phrase, phrase` and goes on in indented lines. A phrase is its tokens with
//! spaces between them. Before it, `?` marks it as weak. After it, `*` adds the German adjective
//! endings, ` #` asks for a figure to follow, and `@en` or `@de` keeps it to one language.

use crate::language::Language;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::tokens::Token;

pub static FIGURES: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::parse(include_str!("../language/facts/figures.txt")));
pub static STANCE: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::parse(include_str!("../language/facts/stance.txt")));

/// Phrases by their first token.
pub struct Phrases(HashMap<String, Vec<Phrase>>);

#[derive(Clone)]
pub struct Phrase {
    /// The label's first word.
    pub class: &'static str,
    /// The rest of the label.
    pub sense: &'static str,
    pub is_weak: bool,
    pub needs_figure: bool,
    language: Option<Language>,
    words: Vec<String>,
}

impl Phrases {
    fn parse(data: &'static str) -> Phrases {
        let mut phrases: HashMap<String, Vec<Phrase>> = HashMap::new();
        for (label, line) in entries(data) {
            let (class, sense) = label.split_once(' ').unwrap_or((label, ""));
            for written in line.split(',').map(str::trim).filter(|it| !it.is_empty()) {
                let (text, language) = match written.split_once('@') {
                    Some((text, "de")) => (text, Some(Language::German)),
                    Some((text, _)) => (text, Some(Language::English)),
                    None => (written, None),
                };
                let (is_weak, needs_figure) = (text.starts_with('?'), text.ends_with('#'));
                let endings = if text.ends_with('*') { 6 } else { 1 };
                for ending in &["", "e", "en", "em", "er", "es"][..endings] {
                    let text = text.trim_matches(['?', '*', '#', ' ']).to_owned() + ending;
                    let words: Vec<String> = text.split(' ').map(str::to_owned).collect();
                    let list = phrases.entry(words[0].clone()).or_default();
                    list.push(Phrase { class, sense, is_weak, needs_figure, language, words });
                }
            }
        }
        Phrases(phrases)
    }

    /// The longest phrases that `tokens` start with and that `wanted` accepts.
    pub fn starting(
        &self,
        tokens: &[Token],
        language: Language,
        wanted: impl Fn(&Phrase) -> bool,
    ) -> Vec<&Phrase> {
        let listed = tokens.first().and_then(|first| self.0.get(&first.text));
        let fits = |phrase: &&Phrase| {
            phrase.language.is_none_or(|it| it == language)
                && phrase.words.iter().eq(tokens.iter().take(phrase.length()).map(|it| &it.text))
                && wanted(phrase)
        };
        let mut found: Vec<&Phrase> = listed.into_iter().flatten().filter(fits).collect();
        let longest = found.iter().map(|it| it.length()).max();
        found.retain(|it| Some(it.length()) == longest);
        found
    }

    /// The sense that a single word has in `class`.
    pub fn sense(&self, word: &str, class: &str) -> Option<&'static str> {
        let mut phrases = self.0.get(word)?.iter();
        phrases.find(|it| it.class == class && it.length() == 1).map(|it| it.sense)
    }
}

impl Phrase {
    /// In tokens.
    pub fn length(&self) -> usize {
        self.words.len()
    }
}

/// Each line's label and its text.
fn entries(data: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = data.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.scan("", |label, line| {
        let mut text = line;
        if !line.starts_with(' ') {
            (*label, text) = line.split_once(": ").expect("a label");
        }
        Some((*label, text))
    })
}

/// Whether `names.txt` has `word` under `label`.
pub fn is_listed(label: &str, word: &str) -> bool {
    static LISTED: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut labels: HashMap<&str, Vec<&str>> = HashMap::new();
        for (label, line) in entries(include_str!("../language/facts/names.txt")) {
            line.split_whitespace().for_each(|word| labels.entry(word).or_default().push(label));
        }
        labels
    });
    LISTED.get(word).is_some_and(|labels| labels.contains(&label))
}

/// Whether a word, in lower case, is an ordinary one in some inflection.
pub fn is_ordinary(word: &str, language: Language) -> bool {
    static ENGLISH: LazyLock<HashSet<&str>> =
        LazyLock::new(|| include_str!("../language/facts/words_en.txt").lines().collect());
    static GERMAN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| include_str!("../language/facts/words_de.txt").lines().collect());
    let (words, endings, bases): (_, &[&str], &[&str]) = match language {
        Language::English => (&ENGLISH, &["s", "es", "ed", "ing", "ly", "ers"], &["", "e"]),
        Language::German => (
            &GERMAN,
            &["", "e", "en", "er", "ern", "es", "em", "n", "s", "t", "te", "st"],
            &["", "en"],
        ),
    };
    let is_known = |word: &str| words.contains(word) || is_listed("word", word);
    let without_umlauts = word.replace('ä', "a").replace('ö', "o").replace('ü', "u");
    let mut stems = endings
        .iter()
        .flat_map(|ending| [word, &without_umlauts].map(|it| it.strip_suffix(ending)))
        .flatten();
    is_known(word)
        || is_listed("function", word)
        || stems.any(|stem| {
            bases
                .iter()
                .map(|base| format!("{stem}{base}"))
                .any(|it| stem.len() >= 3 && it.len() >= 4 && is_known(&it))
        })
}
