//! What the text of a profile says in a way that needs no model to understand: corrections,
//! habits that it calls deliberate, and wordings that it bans.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::corrections::Correction;
use super::listing::{Line, has_word, is_wording};
use super::portrait::PASSAGES_HEADING;
use super::sections::typed_by_the_writer;
use crate::language::lexicon::profile as lists;
use crate::language::{Class, Phrases, normalized, wording_key};
use crate::rules::Rule;
use crate::text::words::words;
use crate::text::{Span, lines};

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

/// What a heading, or a line that ends in a colon, says of the lines below it.
#[derive(Clone, Copy)]
struct Section {
    stance: Stance,
    /// "Banned words" lists wordings even without quote marks. "What I avoid" may list anything.
    is_of_wordings: bool,
}

/// The interview leaves its questions in comments.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?s)<!--.*?-->").expect("the pattern is valid"));

static FAMILY_NAMES: [(&Class, &str); 3] =
    [(&lists::DASHES, "dash"), (&lists::TRIPLETS, "triplet"), (&lists::ANTITHESES, "antithesis")];

impl Notes {
    pub fn read(markers: &str, rules: &str) -> Notes {
        let (mut notes, mut bans) = (Notes::default(), Vec::new());
        for text in [&typed_by_the_writer(markers), rules] {
            notes.read_text(&COMMENT.replace_all(text, ""), &mut bans);
        }
        notes.bans = Phrases::new(bans.iter().map(String::as_str));
        notes
    }

    /// The bans of a canon, which is read as a profile's own notes are.
    pub fn of_canon<'a>(texts: impl Iterator<Item = &'a str>) -> Notes {
        let mut bans = Vec::new();
        texts.for_each(|text| Notes::default().read_text(text, &mut bans));
        Notes { bans: Phrases::new(bans.iter().map(String::as_str)), ..Notes::default() }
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

    fn read_text(&mut self, text: &str, bans: &mut Vec<String>) {
        let (mut of_heading, mut section) = (None, None);
        let (mut is_in_passages, mut is_in_sentence, mut follows_lead) = (false, false, false);
        for source in lines(text).map(|line| text[line].trim()) {
            let line = Line::new(source);
            let is_lead = line.text.ends_with(':');
            let goes_on_a_sentence = std::mem::take(&mut is_in_sentence) && !line.is_item;
            if source.is_empty() {
                section = if follows_lead { section } else { of_heading };
                continue;
            }
            follows_lead = is_lead;
            if let Some(correction) = Correction::read(source) {
                self.own(&correction.wording, correction.rule);
            } else if source.starts_with('#') {
                of_heading = Section::under(source);
                section = of_heading;
                is_in_passages = source == PASSAGES_HEADING;
            } else if is_in_passages && source.starts_with('>') {
                continue;
            } else if is_lead && !line.text.contains('"') {
                let turns_away = has_word(source, &lists::TURNS);
                section = Section::under(source).or(of_heading).filter(|_| !turns_away);
                self.read_sentence(&line, None, bans);
            } else if goes_on_a_sentence || !self.read_list(&line, section, bans) {
                self.read_sentence(&line, section.map(|it| it.stance), bans);
                is_in_sentence = !line.is_item
                    && line.text.split(' ').count() > 7
                    && !line.text.ends_with(['.', '!', '?', '"']);
            }
        }
    }

    /// Whether the line was a list of wordings.
    fn read_list(&mut self, line: &Line, section: Option<Section>, bans: &mut Vec<String>) -> bool {
        let Some(section) = section else { return false };
        let Some(wordings) = line.wordings(section.is_of_wordings) else { return false };
        match section.stance {
            Stance::Bans => bans.extend(wordings.iter().map(|it| normalized(it).into_owned())),
            Stance::Owns => {
                wordings.iter().for_each(|wording| self.own(wording, None));
                let unquoted: String = line.text.split('"').step_by(2).collect();
                self.own_families_in(&normalized(&unquoted));
            }
        }
        true
    }

    fn own_families_in(&mut self, text: &str) {
        let named =
            FAMILY_NAMES.iter().filter(|(names, _)| names.iter().any(|it| text.contains(it)));
        self.own_families.extend(named.map(|it| it.1));
    }

    fn read_sentence(&mut self, line: &Line, of_section: Option<Stance>, bans: &mut Vec<String>) {
        let text = normalized(&line.text);
        let mut parts = text.split('"');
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
        quoted.retain(|it| is_wording(it));
        match stance(&frame).or(of_section.filter(|_| line.is_item || !quoted.is_empty())) {
            Some(Stance::Owns) => {
                quoted.iter().for_each(|wording| self.own(wording, None));
                self.own_families_in(&frame);
            }
            Some(Stance::Bans) if is_about_wording(&frame) && !is_advice(&frame, line) => {
                bans.extend(quoted.into_iter().map(str::to_owned));
            }
            Some(Stance::Bans) | None => {}
        }
    }
}

impl Section {
    fn under(heading: &str) -> Option<Section> {
        let title = normalized(heading.trim_matches(|it: char| !it.is_alphabetic()));
        let is_of_wordings =
            has_word(&title, &lists::OF_WORDING) || lists::OF_WORDING_ALONE.contains(&title);
        Some(Section { stance: stance(heading)?, is_of_wordings })
    }
}

/// Among bans, a line such as `I say "people".` gives the better word.
fn is_advice(frame: &str, line: &Line) -> bool {
    !line.is_item && !has_word(frame, &lists::BANNING) && !line.text.starts_with('"')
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
    let has = |list: &Class| has_word(text, list);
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
