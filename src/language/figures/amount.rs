//! The value of a number, in digits or in English or German words.

use super::{Reader, lists};
use crate::language::{Class, Language, Strength, TermKind};

#[derive(Clone)]
pub struct Amount {
    pub value: f64,
    /// For digits that are a label more than a value: "3.10.1", "0171".
    pub literal: Option<String>,
    pub is_ordinal: bool,
    pub is_fraction: bool,
    pub strength: Strength,
    /// The index after its last token.
    pub end: usize,
}

/// More digits than this do not survive as a float.
const MOST_DIGITS: usize = 15;

/// A value without the noise that converting a unit leaves in its last digits.
pub fn plain(value: f64) -> String {
    let rounded: f64 = format!("{value:.*e}", MOST_DIGITS - 1).parse().unwrap_or(value);
    rounded.to_string()
}

impl Amount {
    fn new(value: f64, end: usize) -> Amount {
        let strength = Strength::Firm;
        Amount { value, literal: None, is_ordinal: false, is_fraction: false, strength, end }
    }

    fn fraction(value: f64, end: usize) -> Amount {
        Amount { is_fraction: true, ..Amount::new(value, end) }
    }

    /// "First" and "second" also just lead through a text.
    fn ordinal(value: f64, end: usize) -> Amount {
        let strength = if value <= 2.0 { Strength::Soft } else { Strength::Firm };
        Amount { is_ordinal: true, strength, ..Amount::new(value, end) }
    }
}

impl Reader<'_> {
    pub(super) fn amount(&self, at: usize) -> Option<Amount> {
        if let Some(value) = vulgar_fraction(self.word(at)) {
            return Some(Amount::fraction(value, at + 1));
        }
        let mut amount = self.digits(at).or_else(|| self.spelled(at))?;
        let end = amount.end;
        if amount.is_ordinal || amount.is_fraction {
            return Some(amount);
        }
        if let Some(part) = vulgar_fraction(self.word(end)) {
            amount = Amount::new(amount.value + part, end + 1);
        } else if self.reads(end, &["and", "a", "half"]) {
            amount = Amount::new(amount.value + 0.5, end + 3);
        } else if let Some(parts) =
            self.value(end, lists::PART).filter(|_| !self.terms.is(at, TermKind::Digits))
        {
            // "A third option" is a rank, "a third of them" a share.
            let is_rank = self.is_article(at) && self.value(end, lists::ORDINAL).is_some();
            if !is_rank || self.word(end + 1) == "of" || !self.terms.is(end + 1, TermKind::Word) {
                amount = Amount::fraction(amount.value / parts, self.after_fraction(end + 1));
            }
        }
        Some(amount)
    }

    /// Skips to the unit in "half an hour" and "a quarter of a million".
    fn after_fraction(&self, end: usize) -> usize {
        let article = end + usize::from(self.word(end) == "of");
        let is_measured =
            self.unit(article + 1).1 > article + 1 || self.scale(article + 1, false).is_some();
        if self.is_article(article) && is_measured { article + 1 } else { end }
    }

    fn digits(&self, at: usize) -> Option<Amount> {
        if self.word(at) == "." && !self.terms.is_joined(at) && self.terms.is_joined(at + 1) {
            return Some(Amount::new(format!("0.{}", self.word(at + 1)).parse().ok()?, at + 2));
        }
        if !self.terms.is(at, TermKind::Digits) {
            return None;
        }
        let (mut digits, mut end) = (self.word(at).replace('\'', ""), at + 1);
        let is_group = |at: usize| {
            self.terms.is(at, TermKind::Digits)
                && self.word(at).split([',', '.']).next().is_some_and(|it| it.len() == 3)
        };
        if digits.len() <= 3 && !digits.starts_with('0') && !digits.contains(['.', ',']) {
            while is_group(end) && digits.len() < MOST_DIGITS {
                digits += self.word(end);
                end += 1;
            }
        }
        let before = at.wrapping_sub(1);
        let is_version = self.word(before) == "version"
            || self.language == Language::English
                && before > 0
                && self.terms.is_capitalized(before)
                && self.phrase(before, lists::CURRENCY).is_none();
        let Some(value) = decimal(&digits, self.language) else {
            return Some(Amount { literal: Some(digits), ..Amount::new(0.0, end) });
        };
        let is_label = digits.starts_with('0') && digits.len() > 2 && !digits.contains(['.', ','])
            || is_version && digits.contains('.') && digits.ends_with('0') && value.fract() != 0.0;
        let is_rank = match self.word(end) {
            ending if lists::DIGIT_RANK_ENDINGS.contains(ending) => self.terms.is_joined(end),
            "." => {
                self.language == Language::German
                    && digits.len() <= 2
                    && self.terms.is(end + 1, TermKind::Word)
            }
            _ => false,
        };
        if is_rank {
            return Some(Amount { strength: Strength::Firm, ..Amount::ordinal(value, end + 1) });
        }
        if self.word(end) == "/"
            && self.word(end + 2) != "/"
            && let Ok(parts @ 2..=10) = self.word(end + 1).parse::<u8>()
            && value < f64::from(parts)
        {
            return Some(Amount::fraction(value / f64::from(parts), end + 2));
        }
        Some(Amount { literal: is_label.then_some(digits), ..Amount::new(value, end) })
    }

    fn spelled(&self, at: usize) -> Option<Amount> {
        if !self.terms.is(at, TermKind::Word) {
            return None;
        }
        if self.is_article(at) {
            let counts = self.scale(at + 1, false).is_some() && self.word(at + 1) != "grand"
                || self.value(at + 1, lists::PART).is_some()
                || self.unit(at + 1).1 > at + 1 && self.word(at + 1).len() > 2;
            return counts.then(|| Amount { strength: Strength::Echo, ..Amount::new(1.0, at + 1) });
        }
        if let Some(rank) = self.rank(at) {
            let leads = at == 0 && self.word(1) == "," || self.word(at).ends_with("ens");
            let amount = Amount::ordinal(rank, at + 1);
            return Some(if leads {
                Amount { strength: Strength::Soft, ..amount }
            } else {
                amount
            });
        }
        if self.value(at, lists::PART) == Some(2.0) {
            let half = Amount::fraction(0.5, self.after_fraction(at + 1));
            return Some(Amount { strength: Strength::Soft, ..half });
        }
        let amount = self.english(at).or_else(|| self.german(at))?;
        // "One" is a pronoun as often as a number.
        let is_no_count = match self.word(at) {
            "one" => amount.end == at + 1 && !self.counts_one(at),
            "acht" => self.terms.is_of(at.wrapping_sub(1), lists::BEFORE_HEED),
            word => word == "eins",
        };
        Some(if is_no_count { Amount { strength: Strength::Echo, ..amount } } else { amount })
    }

    /// "We hired one potter", as against "one might think" and "the one thing".
    fn counts_one(&self, at: usize) -> bool {
        let says_something =
            |at: usize| self.terms.is(at, TermKind::Word) && self.terms[at].stem().is_some();
        let (previous, next) = (self.word(at.wrapping_sub(1)), self.word(at + 1));
        let is_verb = previous.ends_with("ed") || lists::BEFORE_A_COUNT.contains(previous);
        is_verb
            && says_something(at + 1)
            && !lists::VAGUE_NOUNS.contains(next)
            && !next.ends_with('s')
    }

    fn english(&self, start: usize) -> Option<Amount> {
        let (mut current, mut at) = self.below_hundred(start)?;
        if (19.0..=20.0).contains(&current)
            && let Some((year @ 10.0.., end)) = self.below_hundred(at)
        {
            return Some(Amount::new(current * 100.0 + year, end));
        }
        let mut total = 0.0;
        loop {
            if current % 10.0 == 0.0
                && current >= 20.0
                && let Some(rank @ ..10.0) = self.rank(at)
                && self.word(at) != "second"
            {
                return Some(Amount::ordinal(total + current + rank, at + 1));
            }
            let Some(scale @ 100.0..) = self.value(at, lists::SCALE) else { break };
            let next = at + 1 + usize::from(self.word(at + 1) == "and");
            let rest = self.below_hundred(next);
            if scale > 100.0 && rest.is_none() && total == 0.0 {
                break;
            }
            current *= scale;
            if scale > 100.0 {
                total += std::mem::take(&mut current);
            }
            at = rest.map_or(at + 1, |(_, end)| end);
            current += rest.map_or(0.0, |(value, _)| value);
        }
        if self.word(at) == "point" {
            let mut place = 0.1;
            while let Some(digit @ ..10.0) = self.value(at + 1, lists::NUMBER) {
                (current, place, at) = (current + digit * place, place / 10.0, at + 1);
            }
            at += usize::from(place < 0.1);
        }
        Some(Amount::new(total + current, at))
    }

    fn below_hundred(&self, at: usize) -> Option<(f64, usize)> {
        let value = self.value(at, lists::NUMBER)?;
        Some(match self.value(at + 1, lists::NUMBER) {
            Some(ones @ 1.0..10.0) if value >= 20.0 => (value + ones, at + 2),
            _ => (value, at + 1),
        })
    }

    /// A number that German writes as one word.
    fn german(&self, at: usize) -> Option<Amount> {
        let word = self.word(at);
        let value = match word.strip_suffix("einhalb") {
            _ if word == "anderthalb" => 1.5,
            Some(whole) => compound(whole)? + 0.5,
            None if matches!(word, "hundred" | "thousand") => self.value(at, lists::SCALE)?,
            None => compound(word).filter(|_| {
                word != "ein" && (self.language == Language::German || word.len() > 4)
            })?,
        };
        Some(Amount::new(value, at + 1))
    }

    /// "dreimal" and "zweijährig" hold a number and its unit.
    pub(super) fn german_measure(&self, at: usize) -> Option<(f64, &'static str)> {
        let word = self.word(at);
        let start = lists::GERMAN_MEASURES.iter().find_map(|unit| word.find(unit))?;
        let count = compound(&word[..start]).filter(|&count| count > 1.0 || word.contains("ig"))?;
        let (factor, base) = lists::UNIT.phrase(&word[start..])?.sense().split_once(' ')?;
        Some((count * factor.parse::<f64>().ok()?, base))
    }

    fn rank(&self, at: usize) -> Option<f64> {
        let word = self.word(at);
        let is_verb =
            word == "achten" && !self.terms.is_of(at.wrapping_sub(1), lists::BEFORE_A_RANK);
        self.value(at, lists::ORDINAL).filter(|_| !is_verb).or_else(|| {
            let stems = lists::RANK_ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
            stems.filter_map(compound).find(|&rank| rank > 3.0 && rank != 7.0 && rank != 8.0)
        })
    }

    fn value(&self, at: usize, class: Class) -> Option<f64> {
        self.phrase(at, class)?.sense().parse().ok()
    }
}

fn compound(word: &str) -> Option<f64> {
    if word.len() > 80 {
        return None;
    }
    for (name, scale) in [("tausend", 1000.0), ("hundert", 100.0)] {
        if let Some((count, rest)) = word.split_once(name) {
            let part =
                |text: &str, empty| if text.is_empty() { Some(empty) } else { compound(text) };
            return Some(part(count, 1.0)? * scale + part(rest.trim_start_matches("und"), 0.0)?);
        }
    }
    let simple = |word: &str| match word {
        "ein" => Some(1.0),
        _ => lists::NUMBER.phrase(word)?.sense().parse::<f64>().ok(),
    };
    match word.split_once("und") {
        Some((ones, tens)) => Some(simple(ones)? + simple(tens)?),
        None => simple(word),
    }
}

/// Reads digits with their separators. The language only decides "1,500" and "1.500".
fn decimal(digits: &str, language: Language) -> Option<f64> {
    if digits.bytes().filter(u8::is_ascii_digit).count() > MOST_DIGITS {
        return None;
    }
    let is_grouped = |whole: &str, mark: char| {
        let mut groups = whole.split(mark);
        let first = groups.next().unwrap_or("");
        !whole.contains(mark)
            || first.len() <= 3 && !first.starts_with('0') && groups.all(|it| it.len() == 3)
    };
    let marks = match language {
        Language::English => [(',', '.'), ('.', ',')],
        Language::German => [('.', ','), (',', '.')],
    };
    marks.into_iter().find_map(|(group, point)| {
        let (whole, part) = digits.split_once(point).unwrap_or((digits, "0"));
        is_grouped(whole, group)
            .then(|| format!("{}.{part}", whole.replace(group, "")).parse().ok())?
    })
}

fn vulgar_fraction(symbol: &str) -> Option<f64> {
    Some(match symbol {
        "½" => 0.5,
        "⅓" => 1.0 / 3.0,
        "⅔" => 2.0 / 3.0,
        "¼" => 0.25,
        "¾" => 0.75,
        "⅛" => 0.125,
        _ => return None,
    })
}
