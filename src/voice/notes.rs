//! What the text of a profile says in a way that needs no model to understand: corrections,
//! habits that it calls deliberate, and wordings that it bans.

use std::collections::{HashMap, HashSet};

use super::corrections::Correction;
use super::portrait::PASSAGES_HEADING;
use super::sections::typed_by_the_writer;
use crate::language::lists::profile as lists;
use crate::language::{Phrases, WordList, normalized, wording_key};
use crate::rules::Rule;
use crate::text::Span;
use crate::text::words::words;

#[derive(Debug, Default)]
pub struct Notes {
    /// By the stem of a wording, the rules that must not flag it. `None` is every tell.
    own_wordings: HashMap<String, Vec<Option<String>>>,
    own_families: HashSet<&'static str>,
    bans: Phrases,
}

#[derive(Clone, Copy, PartialEq)]
enum Stance {
    Owns,
    Bans,
}

static FAMILY_NAMES: [(&WordList, &str); 3] =
    [(&lists::DASHES, "dash"), (&lists::TRIPLETS, "triplet"), (&lists::ANTITHESES, "antithesis")];

impl Notes {
    pub fn read(markers: &str, rules: &str) -> Notes {
        let (mut notes, mut bans) = (Notes::default(), Vec::new());
        for text in [&typed_by_the_writer(markers), rules] {
            let (mut of_section, mut is_in_passages) = (None, false);
            for line in text.split(['\n', '\r']).map(str::trim) {
                if let Some(correction) = Correction::read(line) {
                    notes.own(&correction.wording, correction.rule);
                } else if line.starts_with('#') {
                    of_section = stance(line);
                    is_in_passages = line == PASSAGES_HEADING;
                } else if !(is_in_passages && line.starts_with('>')) {
                    notes.read_line(line, of_section, &mut bans);
                }
            }
        }
        notes.bans = Phrases::new(bans.iter().map(String::as_str));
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

    /// Where a text has a wording that the profile bans.
    pub fn banned(&self, text: &str) -> Vec<Span> {
        self.bans.find(text).into_iter().map(|it| it.0).collect()
    }

    fn own(&mut self, wording: &str, rule: Option<String>) {
        self.own_wordings.entry(key(wording)).or_default().push(rule);
    }

    fn read_line(&mut self, line: &str, of_section: Option<Stance>, bans: &mut Vec<String>) {
        let line = normalized(line).replace('`', "\"");
        let item = line.strip_prefix(['-', '*', '+']).filter(|it| it.starts_with(' '));
        let mut parts = item.unwrap_or(&line).split('"');
        let (mut frame, mut quoted) = (String::new(), Vec::new());
        while let Some(outside) = parts.next() {
            let turn = turn_in(outside);
            frame += &outside[..turn.unwrap_or(outside.len())];
            frame.push(' ');
            match parts.next().filter(|_| turn.is_none()) {
                Some(inside) => quoted.push(inside.trim_matches([' ', ',', '.'])),
                None => break,
            }
        }
        quoted.retain(|it| it.contains(char::is_alphabetic) && it.split(' ').count() <= 6);
        let is_bare =
            item.is_some() && words(&frame).all(|word| lists::LINKS.contains(&frame[word]));
        match stance(&frame).or(of_section.filter(|_| item.is_some())) {
            Some(Stance::Owns) => {
                quoted.iter().for_each(|wording| self.own(wording, None));
                let named = FAMILY_NAMES
                    .iter()
                    .filter(|(names, _)| names.iter().any(|it| frame.contains(it)));
                self.own_families.extend(named.map(|it| it.1));
            }
            Some(Stance::Bans) if is_bare || is_about_wording(&frame) => {
                bans.extend(quoted.into_iter().map(str::to_owned));
            }
            Some(Stance::Bans) | None => {}
        }
    }
}

/// Where a line goes on to what the writer prefers, or to an exception.
fn turn_in(text: &str) -> Option<usize> {
    let marks = [";", "→", "->", ". "].into_iter().filter_map(|mark| text.find(mark));
    let word = words(text).find(|&word| {
        let before = &text[..word.start];
        before.ends_with(' ') && lists::TURNS.contains(&text[word])
            || before.ends_with(", ") && lists::TURNS_AFTER_A_COMMA.contains(&text[word])
    });
    marks.chain(word.map(|it| it.start)).min()
}

fn stance(text: &str) -> Option<Stance> {
    let text = normalized(text);
    let has = |list: &WordList| words(&text).any(|word| list.contains(&text[word]));
    let is_protective = has(&lists::INTERFERING);
    match (has(&lists::BANNING), has(&lists::OWNING)) {
        (true, _) if is_protective => Some(Stance::Owns),
        (true, false) => Some(Stance::Bans),
        (false, true) => Some(Stance::Owns),
        _ => None,
    }
}

/// "Never say …" bans its quotation. "Not much hedging: …" only illustrates.
fn is_about_wording(frame: &str) -> bool {
    let mut lead = words(frame).map(|word| &frame[word]);
    lead.all(|word| lists::BANNING.contains(word) || lists::FILLERS.contains(word))
}

fn key(wording: &str) -> String {
    wording_key(&wording.replace('`', "'"))
}
