//! Dates and times of day. A year is left to be read as a number.

use std::ops::Range;

use super::{Reader, lists};
use crate::language::{FactKind, Language, Mention, Strength, TermKind};

impl Reader<'_> {
    pub(super) fn date(&mut self, at: usize) -> Option<usize> {
        self.date_in_digits(at).or_else(|| self.day_first(at)).or_else(|| self.month_first(at))
    }

    fn date_in_digits(&mut self, at: usize) -> Option<usize> {
        if !self.terms.is(at, TermKind::Digits) {
            return None;
        }
        let mark = self.word(at + 1);
        let (parts, end): (Vec<&str>, _) = if matches!(mark, "-" | "/") && self.word(at + 3) == mark
        {
            (vec![self.word(at), self.word(at + 2), self.word(at + 4)], at + 5)
        } else {
            (self.word(at).split('.').collect(), at + 1)
        };
        let is_german = self.language == Language::German;
        let numbers: Vec<u32> = parts.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let is_slashed = end > at + 1 && parts[0].len() <= 2 && !is_german;
        let (year, month, day) = match numbers[..] {
            [year, month, day] if year >= 1000 => (Some(year), month, day),
            [month @ ..=12, day, year] if is_slashed => (Some(year), month, day),
            [day, month, year]
                if year >= 1000 || parts[2].len() == 2 && (is_german || is_slashed) =>
            {
                (Some(year), month, day)
            }
            [day, month] if is_german && mark == "." && self.word(at.wrapping_sub(1)) == "am" => {
                (None, month, day)
            }
            _ => return None,
        };
        if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
            return None;
        }
        // "3/4/2024" may be either of two written dates, but is never "4/3/2024".
        if is_slashed && day <= 12 {
            let keys = vec![format!("{month}/{day}"), format!("day first {day}/{month}")];
            self.add_date("day", keys, Strength::Firm, at..end);
        } else {
            self.add_day(month, day, at..end);
        }
        if let Some(year) = year {
            let keys = vec![(if year < 100 { year + 2000 } else { year }).to_string()];
            self.found.push(Mention::new(FactKind::Number, "year", keys, Strength::Firm, at..end));
        }
        Some(end)
    }

    fn day_first(&mut self, at: usize) -> Option<usize> {
        let (day, mut end) = self.day(at)?;
        // In "24-26 December" the first day waits for its month.
        let last = self.last_day(end, day);
        let named = last.map_or(end, |it| it.1);
        let named = named + usize::from(matches!(self.word(named), "of" | "."));
        let is_verb = matches!(self.terms.written(named), "may" | "march");
        let month = self.month(named).filter(|_| !is_verb)?;
        if last.is_none() {
            end = named + 1;
        }
        self.add_day(month, day, at..end);
        Some(end + usize::from(last.is_some()))
    }

    /// The day that ends a range which began on `first`, and the index after it.
    fn last_day(&self, link: usize, first: u32) -> Option<(u32, usize)> {
        let link = link + usize::from(self.word(link) == ".");
        let (day, end) =
            self.day(link + 1).filter(|_| self.terms.is_of(link, lists::RANGE_LINKS))?;
        (day > first && self.unit(end).1 == end).then_some((day, end))
    }

    fn add_day(&mut self, month: u32, day: u32, tokens: Range<usize>) {
        let mention =
            Mention::new(FactKind::Date, "day", day_keys(month, day), Strength::Firm, tokens);
        self.found
            .push(Mention { parts: vec![day.to_string(), format!("month {month}")], ..mention });
    }

    fn month_first(&mut self, at: usize) -> Option<usize> {
        let month = self.month(at)?;
        let next = at + 1 + usize::from(matches!(self.word(at + 1), "." | "the"));
        let is_capital = self.terms.is_capitalized(at);
        if let Some((day, end)) = self.day(next)
            && (self.terms.is(next, TermKind::Digits) || is_capital && self.word(next) != "one")
            && self.unit(end).1 == end
            && self.word(end) != ":"
        {
            self.add_day(month, day, at..end);
            let Some((last, after)) = self.last_day(end, day) else { return Some(end) };
            if self.month(after).is_some() {
                return Some(end);
            }
            self.add_day(month, last, end + 1..after);
            return Some(after);
        }
        let is_month = !self.phrase(at, lists::MONTH)?.is_weak
            || self.terms.is(next, TermKind::Digits)
            || self.terms.is_of(at.wrapping_sub(1), lists::BEFORE_A_MONTH)
            || at > 0 && matches!(self.terms.written(at), "May" | "March");
        is_month.then(|| {
            self.add_date("month", vec![format!("month {month}")], Strength::Firm, at..at + 1);
            at + 1
        })
    }

    fn day(&self, at: usize) -> Option<(u32, usize)> {
        let amount = self.amount(at).filter(|_| !self.is_article(at))?;
        let is_day = (1.0..=31.0).contains(&amount.value) && amount.value.fract() == 0.0;
        is_day.then_some((amount.value as u32, amount.end))
    }

    fn month(&self, at: usize) -> Option<u32> {
        self.phrase(at, lists::MONTH)?.sense().parse().ok()
    }

    /// Weekdays, "yesterday", "noon" and the like.
    pub(super) fn named_date(&mut self, at: usize) -> Option<usize> {
        // "Sun" and "Sat" are weekdays only where a date would stand.
        let is_dated = self.terms.is_of(at.wrapping_sub(1), lists::BEFORE_A_WEEKDAY)
            || (1..=2).any(|ahead| self.terms.is(at + ahead, TermKind::Digits));
        let short = || {
            self.phrase(at, lists::SHORT)
                .filter(|_| self.terms.written(at).starts_with('S') && is_dated)
        };
        let Some(phrase) = self.phrase(at, lists::DATE).or_else(short) else {
            return self.part_of_weekday(at);
        };
        // "am Morgen" is the morning.
        if self.terms.written(at) == "Morgen" && at > 0 {
            return None;
        }
        let measure = match phrase.sense() {
            "spring" | "summer" | "autumn" | "winter" => "season",
            sense if sense.ends_with("h00") => "time",
            _ => "day",
        };
        let strength = if phrase.is_weak { Strength::Soft } else { Strength::Firm };
        let end = at + phrase.length();
        self.add_date(measure, vec![phrase.sense().to_owned()], strength, at..end);
        Some(end)
    }

    /// "Dienstagabend"
    fn part_of_weekday(&mut self, at: usize) -> Option<usize> {
        let day =
            lists::PARTS_OF_THE_DAY.iter().find_map(|part| self.word(at).strip_suffix(part))?;
        let keys = vec![lists::DATE.phrase(day)?.sense().to_owned()];
        self.add_date("day", keys, Strength::Firm, at..at + 1);
        Some(at + 1)
    }

    pub(super) fn time(&mut self, at: usize) -> Option<usize> {
        let (hour, minute, mut end, is_plain_time) = self.clock_face(at)?;
        let clock = self.phrase(end, lists::CLOCK);
        // In "9 to 11 am" and "9 bis 17 Uhr", the first hour is a time too.
        let shared = || {
            let is_range = self.terms.is_of(end, lists::RANGE_LINKS);
            self.phrase(self.clock_face(end + 1).filter(|_| is_range)?.2, lists::CLOCK)
        };
        let hours = match clock.or_else(shared).map(|it| it.sense()) {
            Some("am") if hour <= 12 => vec![hour % 12],
            Some("pm") => vec![hour % 12 + 12],
            Some("12") => vec![hour, (hour + 12) % 24],
            Some(_) => vec![hour % 24],
            None if is_plain_time => vec![hour],
            None => return None,
        };
        end += clock.map_or(0, |it| it.length());
        let keys = hours.iter().map(|hour| format!("{hour}h{minute:02}")).collect();
        let mention = Mention::new(FactKind::Date, "time", keys, Strength::Firm, at..end);
        let parts = Vec::from_iter((minute == 0).then(|| hour.to_string()));
        self.found.push(Mention { parts, ..mention });
        Some(end)
    }

    /// The hour, the minute, the end, and whether it is a time even without "am" or "Uhr".
    fn clock_face(&self, at: usize) -> Option<(u32, u32, usize, bool)> {
        let hour_at = |at: usize| {
            let amount = self.amount(at).filter(|it| !it.is_ordinal && it.value.fract() == 0.0)?;
            (amount.value <= 24.0).then_some((amount.value as u32, amount.end))
        };
        let minutes = |text: &str| text.parse().ok().filter(|&it| it < 60 && text.len() == 2);
        match (self.word(at), self.word(at + 1)) {
            ("half", "past") => return hour_at(at + 2).map(|(hour, end)| (hour, 30, end, true)),
            ("quarter", "past") => return hour_at(at + 2).map(|(hour, end)| (hour, 15, end, true)),
            ("halb", _) => {
                return hour_at(at + 1).map(|(hour, end)| ((hour + 23) % 24, 30, end, true));
            }
            ("ein", "uhr") => return Some((1, 0, at + 1, true)),
            _ => {}
        }
        if let Some((hour, minute)) = self.word(at).split_once('.') {
            return Some((
                hour.parse().ok().filter(|&it| it <= 24)?,
                minutes(minute)?,
                at + 1,
                false,
            ));
        }
        let (hour, end) = hour_at(at)?;
        let has_minutes = self.word(end) == ":" && self.terms.is_joined(end + 1);
        Some(match minutes(self.word(end + 1)).filter(|_| has_minutes) {
            Some(minute) => (hour, minute, end + 2, true),
            None => (hour, 0, end, false),
        })
    }

    fn add_date(
        &mut self,
        measure: &'static str,
        keys: Vec<String>,
        strength: Strength,
        tokens: Range<usize>,
    ) {
        self.found.push(Mention::new(FactKind::Date, measure, keys, strength, tokens));
    }
}

fn day_keys(month: u32, day: u32) -> Vec<String> {
    vec![format!("{month}/{day}"), format!("day first {month}/{day}")]
}
