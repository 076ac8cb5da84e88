//! What the text of a profile says in a way that needs no model to understand: corrections,
//! habits that it calls deliberate, and wordings that it bans.

use std::collections::{HashMap, HashSet};

use aho_corasick::AhoCorasick;

use super::corrections::Correction;
use super::sections::typed_by_the_writer;
use crate::rules::fold::{Folded, fold};
use crate::rules::{Rule, stem};
use crate::text::Span;
use crate::text::words::words;

#[derive(Debug, Default)]
pub struct Notes {
    /// By the stem of a wording, the rules that must not flag it. `None` is every tell.
    own_wordings: HashMap<String, Vec<Option<String>>>,
    own_families: HashSet<&'static str>,
    bans: Option<AhoCorasick>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stance {
    Owns,
    Bans,
}

#[rustfmt::skip]
const BANNING: &[&str] = &[
    "never", "avoid", "avoids", "ban", "bans", "banned", "forbidden", "don't", "not", "no", "nie",
    "niemals", "vermeide", "vermeiden", "verboten", "verbote", "kein", "keine", "nicht",
];
#[rustfmt::skip]
const OWNING: &[&str] = &[
    "purpose", "deliberate", "deliberately", "intentional", "intentionally", "signature", "allow",
    "allowed", "keep", "love", "loves", "mine", "fine", "absichtlich", "bewusst", "erlaubt",
];
/// After one of these, a line goes on to what the writer prefers, or to an exception.
const TURNS: &[&str] = &[
    ";", "→", "->", " instead", " but ", " prefer", " unless", " except", ", say", ", use",
    ", write", ". ", " statt", " sondern",
];
const FAMILY_NAMES: &[(&str, &str)] = &[
    ("dash", "dash"),
    ("gedankenstrich", "dash"),
    ("triplet", "triplet"),
    ("rule of three", "triplet"),
    ("lists of three", "triplet"),
    ("dreier", "triplet"),
    ("antithes", "antithesis"),
];

impl Notes {
    pub fn read(markers: &str, rules: &str) -> Notes {
        let (mut notes, mut bans) = (Notes::default(), Vec::new());
        for text in [&typed_by_the_writer(markers), rules] {
            let mut of_section = None;
            for line in text.split(['\n', '\r']).map(str::trim) {
                if let Some(correction) = Correction::read(line) {
                    notes.own(&correction.wording, correction.rule);
                } else if line.starts_with('#') {
                    of_section = stance(line);
                } else {
                    notes.read_line(line, of_section, &mut bans);
                }
            }
        }
        let automaton = || AhoCorasick::builder().ascii_case_insensitive(true).build(&bans).ok();
        notes.bans = if bans.is_empty() { None } else { automaton() };
        notes
    }

    /// Whether the profile says that this hit of a tell is the writer's own.
    pub fn owns(&self, rule: &Rule, wording: &str) -> bool {
        let covers = |rules: &Vec<Option<String>>| {
            rules.iter().any(|id| id.as_ref().is_none_or(|id| *id == rule.id))
        };
        rule.family.as_deref().is_some_and(|family| self.own_families.contains(family))
            || !self.own_wordings.is_empty()
                && self.own_wordings.get(&key(wording)).is_some_and(covers)
    }

    /// Where a text has a wording that the profile bans. `folded` is only called if there are bans.
    pub fn banned(&self, folded: impl FnOnce() -> Folded) -> Vec<Span> {
        let Some(bans) = &self.bans else { return Vec::new() };
        let folded = folded();
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let spans = bans.find_overlapping_iter(&folded.text).map(|hit| Span::from(hit.range()));
        let whole = spans.filter(|it| {
            !folded.text[..it.start].ends_with(is_letter)
                && !folded.text[it.end..].starts_with(is_letter)
        });
        whole.map(|span| folded.original(span)).collect()
    }

    fn own(&mut self, wording: &str, rule: Option<String>) {
        self.own_wordings.entry(key(wording)).or_default().push(rule);
    }

    fn read_line(&mut self, line: &str, of_section: Option<Stance>, bans: &mut Vec<String>) {
        let line = fold(line).replace('`', "\"").to_ascii_lowercase();
        let item = line.strip_prefix(['-', '*', '+']).filter(|it| it.starts_with(' '));
        let mut parts = item.unwrap_or(&line).split('"');
        let (mut frame, mut quoted) = (String::new(), Vec::new());
        while let Some(outside) = parts.next() {
            let turn = TURNS.iter().filter_map(|turn| outside.find(&fold(turn))).min();
            frame += &outside[..turn.unwrap_or(outside.len())];
            frame.push(' ');
            match parts.next().filter(|_| turn.is_none()) {
                Some(inside) => quoted.push(inside.trim_matches([' ', ',', '.'])),
                None => break,
            }
        }
        quoted.retain(|it| it.contains(char::is_alphabetic) && it.split(' ').count() <= 6);
        let is_bare = item.is_some()
            && words(&frame).all(|word| ["and", "or", "und", "oder"].contains(&&frame[word]));
        match stance(&frame).or(of_section.filter(|_| item.is_some())) {
            Some(Stance::Owns) => {
                quoted.iter().for_each(|wording| self.own(wording, None));
                let named = FAMILY_NAMES.iter().filter(|(name, _)| frame.contains(name));
                self.own_families.extend(named.map(|it| it.1));
            }
            Some(Stance::Bans) if is_bare || is_about_wording(&frame) => {
                bans.extend(quoted.into_iter().map(str::to_owned));
            }
            Some(Stance::Bans) | None => {}
        }
    }
}

fn stance(text: &str) -> Option<Stance> {
    let has = |list: &[&str]| {
        words(text).any(|word| list.iter().any(|it| it.eq_ignore_ascii_case(&text[word])))
    };
    let is_protective = has(&["flag", "remove", "cut", "change", "strip", "scrub", "touch"]);
    match (has(BANNING), has(OWNING)) {
        (true, _) if is_protective => Some(Stance::Owns),
        (true, false) => Some(Stance::Bans),
        (false, true) => Some(Stance::Owns),
        _ => None,
    }
}

/// "Never say …" bans its quotation. "Not much hedging: …" only illustrates.
fn is_about_wording(frame: &str) -> bool {
    let lead: Vec<&str> = words(frame).map(|word| &frame[word]).collect();
    #[rustfmt::skip]
    const FILLERS: &[&str] = &[
        "i", "ich", "do", "does", "ever", "use", "uses", "say", "says", "write", "writes", "the", "word",
        "words", "phrase", "phrases", "like", "or", "and", "nor", "und", "oder", "sage", "schreibe",
        "verwende", "benutze", "das", "wort", "she", "he", "they",
    ];
    lead.iter().all(|word| BANNING.contains(word) || FILLERS.contains(word))
}

fn key(wording: &str) -> String {
    stem(wording.trim().trim_end_matches([',', ':']).replace('`', "'").as_str())
}
