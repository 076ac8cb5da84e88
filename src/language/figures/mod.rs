//! Finds the numbers, dates and times of a sentence, each under keys that are the same however the
//! value is spelled.

mod amount;
mod calendar;

use std::ops::Range;

use self::amount::{Amount, plain};
use super::lexicon::Phrase;
use super::lexicon::figures as lists;
use super::{Class, FactKind, Language, Mention, Strength, TermKind, Terms};
use crate::text::{Span, SpanSet};

/// The terms of a sentence of `text`, and the figures among them. `literals`, such as code, hold none.
pub fn figures<'a>(
    text: &'a str,
    sentence: Span,
    literals: &SpanSet,
    language: Language,
) -> (Terms<'a>, Vec<Mention>) {
    let terms = Terms::of(text, sentence, literals);
    let mut reader = Reader { terms: &terms, language, found: Vec::new(), last: None };
    let mut at = 0;
    while at < terms.len() {
        let end = reader.date(at).or_else(|| reader.time(at)).or_else(|| reader.named_date(at));
        let end = end.or_else(|| reader.rate(at)).or_else(|| reader.quantity(at));
        at = end.or_else(|| reader.wordy_figure(at)).unwrap_or(at + 1);
    }
    let found = reader.found;
    (terms, found)
}

/// Each of its readers takes a token's index, and returns the index after what it has read.
struct Reader<'a> {
    terms: &'a Terms<'a>,
    language: Language,
    found: Vec<Mention>,
    /// The latest quantity, with its index in `found`.
    last: Option<(usize, Quantity)>,
}

#[derive(Clone)]
struct Quantity {
    amount: Amount,
    scale: f64,
    /// Each reading of the unit, as a multiple of a base unit: "pounds" has two.
    units: Vec<(f64, &'static str)>,
    tokens: Range<usize>,
}

impl Reader<'_> {
    fn quantity(&mut self, start: usize) -> Option<usize> {
        let mut at = start;
        let mut is_negative = self.is_minus(at);
        at += usize::from(is_negative);
        let is_prefix = |it: &&Phrase| {
            self.word(at + it.length() - 1).chars().count() == 1
                || self.word(at) == it.sense().to_lowercase()
        };
        let currency = self.phrase(at, lists::CURRENCY).filter(is_prefix);
        if let Some(currency) = currency {
            at += currency.length();
            if self.word(at) == "-" && self.terms.is_joined(at + 1) {
                (is_negative, at) = (true, at + 1);
            }
        }
        let mut amount = self.amount(at)?;
        at = amount.end;
        if is_negative {
            amount.value = -amount.value;
        }
        let mut scale = 1.0;
        let mut units = Vec::from_iter(currency.map(|it| (1.0, it.sense())));
        if !amount.is_ordinal {
            while let Some((factor, end)) = self.scale(at, currency.is_some()) {
                (scale, at) = (scale * factor, end);
            }
            let (written, end) = self.unit(at);
            if currency.is_none() || written.first() == units.first() {
                (units, at) = (written, end);
            }
            if !units.is_empty() && self.reads(at, &["and", "a", "half"]) {
                (amount.value, at) = (amount.value + 0.5, at + 3);
            }
        }
        if at > amount.end && !self.is_figure_of_speech(start, at) {
            amount.strength = Strength::Firm;
        }
        // A letter that is no unit is still part of the figure: "3D", "1080p".
        if self.terms.is_joined(at)
            && self.terms.is(at, TermKind::Word)
            && self.terms.is(at - 1, TermKind::Digits)
        {
            amount.literal = Some(format!("{}{}", self.word(at - 1), self.word(at)));
            at += 1;
        }
        let mut quantity = Quantity { amount, scale, units, tokens: start..at };
        self.join_with_last(&mut quantity);
        let mut mention = quantity.mention();
        if matches!(self.word(start), "a" | "an") && at == start + 2 && quantity.is_time() {
            mention.keys.push(format!("per {}", mention.keys[0]));
        }
        // "Ines, 34" is 34 years old.
        if quantity.is_time() && [at - 1, at].iter().any(|&it| self.terms.is_of(it, lists::AGES)) {
            mention.keys.push(plain(quantity.amount.value));
            at += usize::from(self.terms.is_of(at, lists::AGES));
            mention.tokens.end = at;
        }
        self.last = Some((self.found.len(), quantity));
        self.found.push(mention);
        Some(at)
    }

    /// "Wait a second" and "one day we will" count nothing.
    fn is_figure_of_speech(&self, start: usize, end: usize) -> bool {
        end == start + 2
            && (self.is_article(start) || self.word(start) == "one")
            && self.terms.is_of(start + 1, lists::VAGUE_UNITS)
    }

    /// The ends of a range share their unit, and "1 hour 30 minutes" is one figure.
    fn join_with_last(&mut self, next: &mut Quantity) {
        let Some((index, mut last)) = self.last.take() else { return };
        let gap = next.tokens.start - last.tokens.end;
        if gap > 1
            || index + 1 != self.found.len()
            || last.amount.strength == Strength::Echo
                && last.units.is_empty()
                && self.is_article(last.tokens.start)
        {
            return;
        }
        let link = if gap == 1 { self.word(last.tokens.end) } else { "" };
        let is_between = self.terms.is_of(last.tokens.start.wrapping_sub(1), lists::BETWEEN);
        if is_between || lists::RANGE_LINKS.contains(link) || lists::ALTERNATIVES.contains(link) {
            let alone = last.mention().keys;
            if last.scale == 1.0 && last.amount.value < next.amount.value {
                last.scale = next.scale;
            }
            if last.units.is_empty() {
                last.units.clone_from(&next.units);
            } else if next.units.is_empty() && self.terms.is(last.tokens.start, TermKind::Symbol) {
                next.units.clone_from(&last.units);
            }
            self.found[index] = last.mention();
            self.found[index].keys.extend(alone);
        } else if let ([(large, "s")], [(small, "s")]) = (&last.units[..], &next.units[..])
            && (link.is_empty() || lists::SUM_LINKS.contains(link))
            && large > small
            && !self.is_article(next.tokens.start)
        {
            next.amount.value += last.amount.value * large / small;
            next.tokens.start = last.tokens.start;
            self.found.pop();
        }
    }

    fn scale(&self, at: usize, is_money: bool) -> Option<(f64, usize)> {
        let factor = match self.terms.written(at) {
            "M" => 1e6,
            "m" | "MM" if is_money => 1e6,
            "b" | "B" if is_money => 1e9,
            "T" if is_money => 1e12,
            _ => {
                let phrase = self.phrase(at, lists::SCALE)?;
                return Some((phrase.sense().parse().ok()?, at + phrase.length()));
            }
        };
        Some((factor, at + 1))
    }

    fn unit(&self, at: usize) -> (Vec<(f64, &'static str)>, usize) {
        let is_unit = |it: &Phrase| matches!(it.class, lists::UNIT | lists::CURRENCY);
        let phrases = self.terms.phrases(at, self.language, is_unit);
        let end = at + phrases.first().map_or(0, |it| it.length());
        let read = |phrase: &&Phrase| match phrase.sense().split_once(' ') {
            Some((factor, base)) => {
                let is_bits = matches!(self.terms.written(at), "Kb" | "Mb" | "Gb" | "Tb");
                (factor.parse().unwrap_or(1.0), if is_bits { "bit" } else { base })
            }
            None => (1.0, phrase.sense()),
        };
        (phrases.iter().map(read).collect(), end)
    }

    /// "per month", "/month", "monthly". After a quantity it is part of that quantity's unit.
    fn rate(&mut self, at: usize) -> Option<usize> {
        let follows_figure = self
            .last
            .as_ref()
            .is_some_and(|(_, it)| it.amount.strength == Strength::Firm && at <= it.tokens.end + 1);
        let word = self.word(at);
        let (period, end) = if lists::RATE_WORDS.contains(word)
            || follows_figure && lists::LOOSE_RATE_WORDS.contains(word)
        {
            let (units, end) = self.unit(at + 1);
            let [(factor, base @ ("s" | "month"))] = units[..] else { return None };
            (format!("{factor} {base}"), end)
        } else {
            self.phrase(at, lists::EVERY).map(|it| (it.sense().to_owned(), at + it.length()))?
        };
        let strength = if follows_figure { Strength::Firm } else { Strength::Soft };
        let mut keys = vec![format!("per {period}")];
        keys.extend(self.is_article(at).then_some(period));
        self.found.push(Mention::new(FactKind::Number, "rate", keys, strength, at..end));
        Some(end)
    }

    /// "twice", "thousands", and words such as "both" that only echo a figure.
    fn wordy_figure(&mut self, at: usize) -> Option<usize> {
        if let Some((value, base)) = self.german_measure(at) {
            let keys = vec![format!("{} {base}", plain(value))];
            self.found.push(Mention::new(FactKind::Number, base, keys, Strength::Firm, at..at + 1));
            return Some(at + 1);
        }
        let phrase = self.phrase(at, lists::FIXED).or_else(|| self.phrase(at, lists::ECHO))?;
        let strength = match phrase.class {
            lists::ECHO => Strength::Echo,
            _ if phrase.is_weak => Strength::Soft,
            _ => Strength::Firm,
        };
        let measure = if phrase.sense().ends_with('x') { "x" } else { "" };
        let keys = vec![phrase.sense().to_owned()];
        let end = at + phrase.length();
        self.found.push(Mention::new(FactKind::Number, measure, keys, strength, at..end));
        Some(end)
    }

    fn is_minus(&self, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        match self.word(at) {
            "minus" | "negative" | "−" => true,
            "-" | "–" => {
                self.terms.is_joined(at + 1)
                    && (!self.terms.is_joined(at)
                        || matches!(self.word(before), "(" | "=" | ":" | "~"))
            }
            _ => false,
        }
    }

    fn is_article(&self, at: usize) -> bool {
        self.terms.is_of(at, lists::A_OR_AN)
    }

    fn phrase(&self, at: usize, class: Class) -> Option<&'static Phrase> {
        self.terms.phrases(at, self.language, |it| it.class == class).first().copied()
    }

    fn reads(&self, at: usize, words: &[&str]) -> bool {
        words.iter().enumerate().all(|(offset, word)| self.word(at + offset) == *word)
    }

    fn word(&self, at: usize) -> &str {
        self.terms.word(at)
    }
}

impl Quantity {
    fn is_time(&self) -> bool {
        matches!(self.units[..], [(_, "s" | "month")])
    }

    fn mention(&self) -> Mention {
        let Amount { value, strength, .. } = self.amount;
        let value = value * self.scale;
        let in_unit = |&(factor, base): &(f64, &str)| format!("{} {base}", plain(value * factor));
        let mut keys: Vec<String> = self.units.iter().map(in_unit).collect();
        match &self.amount.literal {
            Some(literal) if keys.is_empty() => {
                keys.push(format!("{literal}{}", if value < 0.0 { "-" } else { "" }))
            }
            None if keys.is_empty() => keys.push(plain(value)),
            _ => {}
        }
        if self.amount.is_fraction && self.units.is_empty() {
            keys.push(format!("{} %", plain(value * 100.0)));
        }
        let measure = match self.units.first() {
            Some((_, "s" | "month")) => "duration",
            Some((_, base)) => base,
            None if self.amount.is_ordinal => "rank",
            None if (1900.0..2100.0).contains(&value) => "year",
            None => "",
        };
        let mention = Mention::new(FactKind::Number, measure, keys, strength, self.tokens.clone());
        Mention { parts: vec![plain(value)], ..mention }
    }
}
