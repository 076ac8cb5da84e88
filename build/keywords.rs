//! Derives from a pattern the keywords without which it cannot match, so that it is compiled and
//! run only on a paragraph that has them.

use std::collections::BTreeSet;

use regex_syntax::hir::{Class, Hir, HirKind};

/// In lower case. A text has to hold one of them.
pub type Choice = BTreeSet<String>;

const MOST_SPELLINGS: usize = 64;
/// Cut to this length, many spellings come to the same keyword.
const LONGEST: usize = 16;
/// What one more keyword costs at start-up, as a chance of running a pattern in vain.
const PRICE: f64 = 2e-8;
/// A choice that is met more often than this gets a second one beside it.
const RARE: f64 = 2e-6;

pub struct Keywords<'a> {
    /// Words that are far more frequent than their letters suggest.
    pub common: &'a [String],
}

impl Keywords<'_> {
    /// Up to two choices, each of which every match meets. The rarer is first.
    pub fn of(&self, pattern: &Hir) -> Vec<Choice> {
        match pattern.kind() {
            HirKind::Capture(group) => self.of(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => self.of(&repeated.sub),
            HirKind::Alternation(branches) => self.of_any(branches),
            HirKind::Concat(parts) => self.of_all(parts),
            _ => spellings(pattern).and_then(|it| self.choice(it)).into_iter().collect(),
        }
    }

    fn of_any(&self, branches: &[Hir]) -> Vec<Choice> {
        let needs: Vec<Vec<Choice>> = branches.iter().map(|branch| self.of(branch)).collect();
        let union = |pick: fn(&[Choice]) -> Option<&Choice>| {
            let picked: Option<Vec<&Choice>> = needs.iter().map(|it| pick(it)).collect();
            self.choice(picked?.into_iter().flatten().cloned().collect())
        };
        let mut choices: Vec<Choice> =
            union(<[_]>::first).into_iter().chain(union(<[_]>::last)).collect();
        choices.dedup();
        choices
    }

    fn of_all(&self, parts: &[Hir]) -> Vec<Choice> {
        let mut candidates = Vec::new();
        for (first, part) in parts.iter().enumerate() {
            candidates.extend(self.of(part).into_iter().map(|choice| (first..=first, choice)));
            for last in first + 1..parts.len() {
                let Some(all) = joined(&parts[first..=last]) else { break };
                candidates.extend(self.choice(all).map(|choice| (first..=last, choice)));
            }
        }
        candidates.sort_by(|a, b| self.cost(&a.1).total_cmp(&self.cost(&b.1)));
        let Some((place, best)) = candidates.first() else { return Vec::new() };
        let second = candidates[1..].iter().find(|(other, _)| {
            other == place || other.end() < place.start() || place.end() < other.start()
        });
        let second = second.filter(|it| self.cost(best) > RARE && self.cost(&it.1) < 0.05);
        [best].into_iter().chain(second.map(|it| &it.1)).cloned().collect()
    }

    /// The shortest list of keywords of which each spelling holds one.
    fn choice(&self, spellings: Choice) -> Option<Choice> {
        if spellings.contains("") {
            return None;
        }
        let rarest_part = |spelling: &String| {
            let starts = 0..=spelling.len().saturating_sub(LONGEST);
            let parts = starts.map(|at| &spelling[at..spelling.len().min(at + LONGEST)]);
            parts.min_by(|a, b| self.chance(a).total_cmp(&self.chance(b))).map(str::to_owned)
        };
        let all: Choice = spellings.iter().filter_map(rarest_part).collect();
        let is_needed = |it: &&String| !all.iter().any(|other| other != *it && it.contains(other));
        Some(all.iter().filter(is_needed).cloned().collect())
    }

    fn cost(&self, choice: &Choice) -> f64 {
        choice.iter().map(|keyword| self.chance(keyword) + PRICE).sum()
    }

    /// A rough guess at how likely a keyword is to start at any one place of a text.
    fn chance(&self, keyword: &str) -> f64 {
        let bits_of = |character: char| match character {
            ' ' => 1.0,
            '.' | ',' => 4.0,
            _ if "etaoinsrh".contains(character) => 2.0,
            'a'..='z' => 3.0,
            _ => 9.0,
        };
        let word_bits = |word: &str| match self.common.iter().any(|it| it == word) {
            true => 8.0,
            false => word.chars().map(bits_of).sum(),
        };
        let bits: f64 = keyword.split(' ').map(|word| word_bits(word) + bits_of(' ')).sum();
        (-bits).exp2()
    }
}

/// Every text that a pattern matches, if they are few.
fn spellings(pattern: &Hir) -> Option<Choice> {
    let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
    let all: Choice = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => [String::new()].into(),
        HirKind::Literal(literal) => [lower(&literal.0)].into(),
        HirKind::Class(class) => {
            let bytes = match class {
                Class::Bytes(bytes) => bytes.clone(),
                Class::Unicode(characters) => characters.to_byte_class()?,
            };
            let bytes = bytes.iter().flat_map(|range| range.start()..=range.end());
            Some(bytes.map(|byte| lower(&[byte])).collect()).filter(|it: &Choice| it.len() <= 10)?
        }
        HirKind::Capture(group) => spellings(&group.sub)?,
        HirKind::Repetition(repeated) if (repeated.min, repeated.max) == (0, Some(1)) => {
            spellings(&repeated.sub)?.into_iter().chain([String::new()]).collect()
        }
        HirKind::Repetition(_) => return None,
        HirKind::Concat(parts) => joined(parts)?,
        HirKind::Alternation(branches) => {
            let each: Option<Vec<Choice>> = branches.iter().map(spellings).collect();
            each?.into_iter().flatten().collect()
        }
    };
    (all.len() <= MOST_SPELLINGS).then_some(all)
}

fn joined(parts: &[Hir]) -> Option<Choice> {
    let mut all: Choice = [String::new()].into();
    for part in parts {
        let tails = spellings(part)?;
        all =
            all.iter().flat_map(|it| tails.iter().map(move |tail| format!("{it}{tail}"))).collect();
        if all.len() > MOST_SPELLINGS {
            return None;
        }
    }
    Some(all)
}
