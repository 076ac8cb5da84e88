//! The tables in `language/facts`.
//!
//! An entry is `label: phrase, phrase` and goes on in indented lines. A phrase is its tokens with
//! spaces between them. Before it, `?` marks it as weak. After it, `*` adds the German adjective
//! endings, ` #` asks for a figure to follow, and `@en` or `@de` keeps it to one language.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::lists::preserve as lists;
use super::{Language, Term};

pub static FIGURES: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("facts/figures.txt")));
pub static STANCE: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("facts/stance.txt")));
pub static LANDS: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("facts/lands.txt")));

/// Phrases by their first token. They are matched on tokens, as a figure may have to follow.
pub struct Table(HashMap<String, Vec<Phrase>>);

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

impl Table {
    fn parse(data: &'static str) -> Table {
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
                let endings = lists::ADJECTIVE_ENDINGS.iter().filter(|_| text.ends_with('*'));
                for ending in endings.chain([""]) {
                    let text = text.trim_matches(['?', '*', '#', ' ']).to_owned() + ending;
                    let words: Vec<String> = text.split(' ').map(str::to_owned).collect();
                    let list = phrases.entry(words[0].clone()).or_default();
                    list.push(Phrase { class, sense, is_weak, needs_figure, language, words });
                }
            }
        }
        Table(phrases)
    }

    /// The longest phrases that `tokens` start with and that `wanted` accepts.
    pub fn starting(
        &self,
        tokens: &[Term],
        language: Language,
        wanted: impl Fn(&Phrase) -> bool,
    ) -> Vec<&Phrase> {
        let listed = tokens.first().and_then(|first| self.0.get(&*first.word));
        let fits = |phrase: &&Phrase| {
            phrase.language.is_none_or(|it| it == language)
                && phrase.words.iter().eq(tokens.iter().take(phrase.length()).map(|it| &*it.word))
                && wanted(phrase)
        };
        let mut found: Vec<&Phrase> = listed.into_iter().flatten().filter(fits).collect();
        let longest = found.iter().map(|it| it.length()).max();
        found.retain(|it| Some(it.length()) == longest);
        found
    }

    /// The entry that a single word has in `class`.
    pub fn word(&self, word: &str, class: &str) -> Option<&Phrase> {
        self.0.get(word)?.iter().find(|it| it.class == class && it.length() == 1)
    }

    /// A firm entry under this label, for words that are known by their form and not listed.
    pub fn entry(&self, class: &str, sense: &str) -> Option<&Phrase> {
        self.0
            .values()
            .flatten()
            .find(|it| (it.class, it.sense, it.is_weak) == (class, sense, false))
    }

    pub fn sense(&self, word: &str, class: &str) -> Option<&'static str> {
        self.word(word, class).map(|it| it.sense)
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
        for (label, line) in entries(include_str!("facts/names.txt")) {
            line.split_whitespace().for_each(|word| labels.entry(word).or_default().push(label));
        }
        labels
    });
    LISTED.get(word).is_some_and(|labels| labels.contains(&label))
}

/// Whether a word, in lower case, is an ordinary one in some inflection.
pub fn is_ordinary(word: &str, language: Language) -> bool {
    static ENGLISH: LazyLock<HashSet<&str>> =
        LazyLock::new(|| include_str!("facts/words_en.txt").lines().collect());
    static GERMAN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| include_str!("facts/words_de.txt").lines().collect());
    let (words, endings, infinitive) = match language {
        Language::English => (&ENGLISH, &lists::ENGLISH_INFLECTIONS, "e"),
        Language::German => (&GERMAN, &lists::GERMAN_INFLECTIONS, "en"),
    };
    let is_known = |word: &str| words.contains(word) || is_listed("word", word);
    let without_umlauts = word.replace('ä', "a").replace('ö', "o").replace('ü', "u");
    let endings = endings.iter().chain((language == Language::German).then_some(""));
    let mut stems = endings
        .flat_map(|ending| [word, &without_umlauts].map(|it| it.strip_suffix(ending)))
        .flatten();
    is_known(word)
        || is_listed("function", word)
        || stems.any(|stem| {
            stem.len() >= 4 && is_known(stem)
                || stem.len() >= 3 && is_known(&format!("{stem}{infinitive}"))
        })
}

/// What an English word may be once "-er", "-est" or "-ly" is gone: "bigg", "easi", "larg".
pub fn ungraded(rest: &str) -> impl Iterator<Item = String> {
    let mut letters = rest.chars();
    let last = letters.next_back();
    let shorter = letters.as_str();
    let respelled = match last {
        Some('i') => Some(format!("{shorter}y")),
        Some(letter) if shorter.ends_with(letter) => Some(shorter.to_owned()),
        _ => None,
    };
    [rest.to_owned(), format!("{rest}e")].into_iter().chain(respelled).filter(|it| it.len() >= 3)
}
