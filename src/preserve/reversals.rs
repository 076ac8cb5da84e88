//! A word that became its opposite, and a pronoun that became another person's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use super::turnover::{Turnover, take, word_counts};
use crate::language::dictionary::ungraded;
use crate::language::lexicon::{grammar, opposites};
use crate::language::{Class, Language, stem};
use crate::text::{Span, excerpt};

/// A line of the table of opposites, and which half of it.
type Pole = (usize, usize);

pub fn opposites(
    alignment: &Alignment,
    change: &[Vec<usize>; 2],
    turnover: &Turnover,
) -> Vec<Difference> {
    // For each pole, where each version has a word of it that the other lacks.
    let mut places: BTreeMap<Pole, [Option<Place>; 2]> = BTreeMap::new();
    for side in [BEFORE, AFTER] {
        let mut others = word_counts(alignment, change, 1 - side);
        for statement in alignment.statements(change, side) {
            for (at, token) in statement.tokens.iter().enumerate() {
                if take(&mut others, &&*token.word) {
                    continue;
                }
                for &pole in poles(&token.word, statement.language) {
                    places.entry(pole).or_default()[side] = Some(Place { statement, at });
                }
            }
        }
    }
    let (mut found, mut reported) = (Vec::new(), HashSet::new());
    for (&(line, half), own) in &places {
        if let [Some(old), None] = *own
            && let Some(&[None, Some(new)]) = places.get(&(line, 1 - half))
            && (!turnover.is_rewording() || old.stands_like(new))
            && !old.is_turned((line, 1 - half))
            && !new.is_turned((line, half))
            && reported.insert(old.span())
        {
            let [was, is] = [old, new].map(|it| excerpt(it.statement.tokens.written(it.at), 60));
            let difference =
                Difference::new(Subject::Direction, Change::Changed, old.span(), new.span());
            found.push(difference.saying(&format!("“{was}” became its opposite, “{is}”.")));
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Place<'a> {
    statement: &'a Statement<'a>,
    at: usize,
}

impl Place<'_> {
    fn span(self) -> Span {
        self.statement.span(&(self.at..self.at + 1))
    }

    /// Whether a neighbour turns it to the other pole already: "without change", "grew smaller".
    fn is_turned(self, other: Pole) -> bool {
        let Place { statement, at } = self;
        let mut negations = statement.markers.iter().filter(|it| it.subject == Subject::Negation);
        negations.any(|it| it.tokens.end == at)
            || poles(statement.word(at + 1), statement.language).contains(&other)
    }

    /// Whether the nearest word of substance on one side of them is the same.
    fn stands_like(self, other: Place) -> bool {
        let [own, others] = [self, other].map(|Place { statement, at }| {
            let (before, after) = (&statement.stems[..at], &statement.stems[at + 1..]);
            [before.iter().rev().flatten().next(), after.iter().flatten().next()]
        });
        own.iter().zip(others).any(|(own, other)| own.is_some() && *own == other)
    }
}

fn poles(word: &str, language: Language) -> &'static [Pole] {
    type Table = LazyLock<HashMap<String, Vec<Pole>>>;
    static ENGLISH: Table = LazyLock::new(|| table(opposites::ENGLISH, Language::English));
    static GERMAN: Table = LazyLock::new(|| table(opposites::GERMAN, Language::German));
    let found = match language {
        Language::German => GERMAN.get(&stem(word, language)),
        Language::English => ENGLISH.get(&stem(word, language)).or_else(|| {
            let graded = ["er", "est", "ly"].into_iter().find_map(|it| word.strip_suffix(it))?;
            ungraded(graded).find_map(|base| ENGLISH.get(&stem(&base, language)))
        }),
    };
    found.map_or(&[], Vec::as_slice)
}

fn table(lines: Class, language: Language) -> HashMap<String, Vec<Pole>> {
    let mut poles: HashMap<String, Vec<Pole>> = HashMap::new();
    for (line, text) in lines.iter().enumerate() {
        for (half, words) in text.split("<>").enumerate() {
            for word in words.split_whitespace() {
                poles.entry(stem(word, language)).or_default().push((line, half));
            }
        }
    }
    poles
}

/// "He" for "she", "we" for "I".
pub fn person(
    alignment: &Alignment,
    change: &[Vec<usize>; 2],
    turnover: &Turnover,
) -> Option<Difference> {
    let uses = |pronouns: Class| {
        [BEFORE, AFTER].map(|side| {
            let mut spans = Vec::new();
            for statement in alignment.statements(change, side) {
                let places = (0..statement.tokens.len()).filter(|&at| {
                    statement.tokens.is_of(at, pronouns) && statement.mention_at(at).is_none()
                });
                spans.extend(places.map(|at| statement.span(&(at..at + 1))));
            }
            spans
        })
    };
    let changed = |old: &[Span], new: &[Span]| {
        Some(Difference::new(Subject::Person, Change::Changed, *old.first()?, *new.first()?))
    };
    let genders = [grammar::MASCULINE, grammar::FEMININE].map(uses);
    // A German pronoun follows the gender of whichever noun was chosen.
    let is_german = alignment.statements(change, AFTER).any(|it| it.language == Language::German);
    if is_german && !turnover.is_empty() {
        return speaker_shift(&SPEAKERS.map(uses), turnover)
            .and_then(|(old, new)| changed(old, new));
    }
    for [from, to] in [[&genders[0], &genders[1]], [&genders[1], &genders[0]]] {
        if from[AFTER].len() < from[BEFORE].len() && to[AFTER].len() > to[BEFORE].len() {
            return changed(&from[BEFORE], &to[AFTER]);
        }
    }
    let mut everyone = Vec::from(SPEAKERS.map(uses));
    everyone.extend(genders);
    speaker_shift(&everyone, turnover).and_then(|(old, new)| changed(old, new))
}

static SPEAKERS: [Class; 4] = [
    grammar::FIRST_PERSON,
    grammar::FIRST_PERSON_PLURAL,
    grammar::SECOND_PERSON,
    grammar::THIRD_PERSON_PLURAL,
];

/// The uses of a person who is gone and of one who is new, in sentences that otherwise stand.
fn speaker_shift<'a>(
    people: &'a [[Vec<Span>; 2]],
    turnover: &Turnover,
) -> Option<(&'a [Span], &'a [Span])> {
    if turnover.is_rewording() {
        return None;
    }
    let only_on = |side: usize| {
        let uses = people.iter().find(|it| !it[side].is_empty() && it[1 - side].is_empty())?;
        Some(uses[side].as_slice())
    };
    only_on(BEFORE).zip(only_on(AFTER))
}
