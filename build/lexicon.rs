//! Merges the classes of `src/language/lexicon` into one table of words. The README there has the
//! format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use crate::Result;
use crate::hash::{Hash, SLOT_COUNT};

/// Each class, as `grammar.articles`, with its entries as they are written and their senses.
pub struct Lexicon(BTreeMap<String, Vec<(String, String)>>);

/// All that the table says of one word or phrase.
#[derive(Default)]
struct Row {
    classes: Vec<usize>,
    /// Those that start with it, as code.
    phrases: Vec<String>,
}

impl Lexicon {
    pub fn read() -> Result<Lexicon> {
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for path in crate::files_under("src/language/lexicon".as_ref())? {
            let (text, file) = (fs::read_to_string(&path)?, path.file_stem().unwrap_or_default());
            let lines: Vec<&str> = text.lines().filter(|it| !it.starts_with('#')).collect();
            for line in lines.join("\n").replace("\n ", ",").lines().filter(|it| !it.is_empty()) {
                let (label, entries) = line.split_once(':').ok_or(format!("no class: {line}"))?;
                let (class, sense) = label.split_once(' ').unwrap_or((label, ""));
                let entries = entries.replace("\\,", "\0");
                let entries = entries.split(',').map(str::trim).filter(|it| !it.is_empty());
                let class = classes.entry(format!("{}.{class}", file.display())).or_default();
                class.extend(entries.map(|it| (it.replace('\0', ","), sense.to_owned())));
            }
        }
        Ok(Lexicon(classes))
    }

    /// The words of each class.
    pub fn classes(&self) -> BTreeMap<String, Vec<String>> {
        self.0.keys().map(|class| (class.clone(), self.words(class))).collect()
    }

    fn words(&self, class: &str) -> Vec<String> {
        let entries = self.0.get(class).unwrap_or_else(|| panic!("there is no class {class}"));
        let mut words = Vec::new();
        for (entry, sense) in entries {
            let more = included(class, entry)
                .map_or_else(|| spellings(entry, sense), |other| self.words(&other));
            words.extend(more.into_iter().filter(|it| !words.contains(it)).collect::<Vec<_>>());
        }
        words
    }

    /// The tables that `lexicon/mod.rs` describes. They hold no pointers, which a start would have
    /// to adjust.
    pub fn tables(&self) -> Result<String> {
        // The first row stands for every word that is not listed.
        let mut rows = vec![(String::new(), Row::default())];
        let mut places = BTreeMap::new();
        let mut place = |rows: &mut Vec<_>, word: &str| {
            *places.entry(word.to_owned()).or_insert_with(|| {
                rows.push((word.to_owned(), Row::default()));
                rows.len() - 1
            })
        };
        let (mut members, mut first_members) = (Vec::new(), vec![0]);
        for (class, (name, entries)) in self.0.iter().enumerate() {
            for word in self.words(name) {
                let word = place(&mut rows, &word);
                rows[word].1.classes.push(class);
                members.push(word);
            }
            first_members.push(members.len());
            for (entry, sense) in entries.iter().filter(|it| !it.1.is_empty()) {
                let (marked, language) = match entry.split_once('@') {
                    Some((marked, "de")) => (marked, "Some(Language::German)"),
                    Some((marked, "en")) => (marked, "Some(Language::English)"),
                    Some(_) => return Err(format!("{name}: no such language: {entry}").into()),
                    None => (entry.as_str(), "None"),
                };
                let (is_weak, needs_figure) = (marked.starts_with('?'), marked.ends_with('#'));
                for phrase in spellings(entry, sense) {
                    let words: Vec<&str> = phrase.split(' ').collect();
                    let [text, sense, first] =
                        [&phrase, sense, words[0]].map(|it| place(&mut rows, it));
                    rows[first].1.phrases.push(format!(
                        "Phrase {{ class: Class({class}), text: Word({text}), sense: Word({sense}), length: {}, is_weak: {is_weak}, needs_figure: {needs_figure}, language: {language} }}",
                        words.len()
                    ));
                }
            }
        }

        let (mut text, mut phrases, mut sets) = (String::new(), Vec::new(), Vec::new());
        let (mut entries, mut slots) = (Vec::new(), vec![(0, 0); SLOT_COUNT]);
        let width = self.0.len().div_ceil(64);
        assert!(rows.len() * 4 < SLOT_COUNT * 3, "the lexicon has outgrown SLOT_COUNT");
        for (index, (word, row)) in rows.iter().enumerate() {
            let mut set = vec![0u64; width];
            row.classes.iter().for_each(|class| set[class / 64] |= 1 << (class % 64));
            let place = sets.iter().position(|it| *it == set).unwrap_or(sets.len());
            sets.extend((place == sets.len()).then_some(set));
            entries.push(format!("Entry({}, {}, {place})", text.len(), phrases.len()));
            text += word;
            phrases.extend(row.phrases.iter().map(String::as_str));
            let hash = Hash::of(word.as_bytes());
            let free = hash.slots().find(|&slot| slots[slot].0 == 0);
            slots[free.ok_or("no free slot")?] = (index, hash.tag());
        }
        entries.push(format!("Entry({}, {}, 0)", text.len(), phrases.len()));
        Ok(format!(
            "static TEXT: &str = {text:?};
            static ENTRIES: &[Entry] = &[{}];
            static PHRASES: &[Phrase] = &[{}];
            static SETS: &[[u64; {width}]] = &{sets:?};
            static SLOTS: [(u16, u16); SLOT_COUNT] = {slots:?};
            static MEMBERS: &[u16] = &{members:?};
            static FIRST_MEMBERS: &[u16] = &{first_members:?};
            {}",
            entries.join(",\n"),
            phrases.join(",\n"),
            self.constants()?,
        ))
    }

    /// `grammar::ARTICLES` for `articles` in `grammar.txt`, and for the tests each class as written.
    fn constants(&self) -> Result<String> {
        let mut modules: BTreeMap<&str, String> = BTreeMap::new();
        let mut written = String::new();
        let parts: Vec<String> = (self.0.iter())
            .flat_map(|(name, entries)| entries.iter().filter_map(|it| included(name, &it.0)))
            .collect();
        for (class, (name, entries)) in self.0.iter().enumerate() {
            let (file, short) = name.split_once('.').unwrap_or_default();
            let code = modules.entry(file).or_default();
            if parts.contains(name) {
                *code += "#[allow(dead_code, reason = \"another class takes it in\")]";
            }
            let constant = short.to_uppercase();
            writeln!(code, "pub const {constant}: super::Class = super::Class({class});")?;
            let entries = entries.iter().map(|(entry, sense)| match included(name, entry) {
                Some(other) => format!("{{{other}}}"),
                None => format!("{entry} {sense}").trim_end().to_owned(),
            });
            writeln!(written, "({name:?}, &{:?}),", entries.collect::<Vec<_>>())?;
        }
        let mut code = format!("#[cfg(test)] static WRITTEN: &[(&str, &[&str])] = &[{written}];");
        for (file, constants) in modules {
            writeln!(code, "pub mod {file} {{ {constants} }}")?;
        }
        Ok(code)
    }
}

/// The full name of the class that an entry such as `{articles}` takes in.
fn included(class: &str, entry: &str) -> Option<String> {
    let other = entry.strip_prefix('{')?.strip_suffix('}')?;
    let file = class.split('.').next()?;
    Some(if other.contains('.') { other.to_owned() } else { format!("{file}.{other}") })
}

/// An entry without its marks, in each of its forms.
fn spellings(entry: &str, sense: &str) -> Vec<String> {
    let bare = match entry.split('@').next() {
        Some(phrase) if !sense.is_empty() => phrase.trim_matches(['?', '#', ' ']),
        _ => entry,
    };
    match bare.strip_suffix('*').filter(|it| !it.is_empty()) {
        Some(root) => ["", "e", "en", "er", "es", "em"].map(|it| format!("{root}{it}")).into(),
        None => vec![bare.to_owned()],
    }
}
