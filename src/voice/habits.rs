//! Habits that a writer can see and change: they weigh in on the match and give its reasons.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tally::Count;
pub use super::tally::Tally;
use crate::text::words::capitalized;

pub struct Habit {
    /// Its key in the fingerprint.
    pub key: &'static str,
    /// What is counted, in the plural.
    pub noun: &'static str,
    pub count: Count,
    unit: Unit,
    /// How much a difference tells. One with zero is never shown.
    pub relevance: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// Of the words that could show the habit.
    InThousand(Count),
    /// The count is of words, and this of what holds them.
    WordsIn(Count),
    ShareOf(Count, &'static str),
}

const fn rate(key: &'static str, noun: &'static str, count: Count, relevance: f32) -> Habit {
    Habit { key, noun, count, unit: Unit::InThousand(Count::Words), relevance }
}

const fn mark(key: &'static str, noun: &'static str, count: Count, relevance: f32) -> Habit {
    Habit { key, noun, count, unit: Unit::InThousand(Count::PunctuatedWords), relevance }
}

const fn layout(key: &'static str, noun: &'static str, count: Count, relevance: f32) -> Habit {
    Habit { key, noun, count, unit: Unit::InThousand(Count::LaidOutWords), relevance }
}

const fn length(
    key: &'static str,
    noun: &'static str,
    [count, whole]: [Count; 2],
    relevance: f32,
) -> Habit {
    Habit { key, noun, count, unit: Unit::WordsIn(whole), relevance }
}

const fn sentence_share(
    key: &'static str,
    noun: &'static str,
    count: Count,
    relevance: f32,
) -> Habit {
    Habit { key, noun, count, unit: Unit::ShareOf(Count::Sentences, "sentences"), relevance }
}

const fn choice(key: &'static str, noun: &'static str, count: Count, unit: Unit) -> Habit {
    Habit { key, noun, count, unit, relevance: 0.4 }
}

/// The background statistics list the habits in this order: derive them again after a change.
#[rustfmt::skip]
pub const HABITS: &[Habit] = &[
    length("sentence_length", "sentences", [Count::SentenceWords, Count::Sentences], 2.0),
    length("paragraph_length", "paragraphs", [Count::ParagraphWords, Count::Paragraphs], 1.0),
    sentence_share("fragments", "have four words or fewer", Count::Fragments, 1.0),
    sentence_share("long_sentences", "have thirty words or more", Count::LongSentences, 0.7),
    sentence_share("lower_case_starts", "start in lower case", Count::LowerCaseStarts, 1.0),
    sentence_share("conjunction_starts", "start with a conjunction", Count::ConjunctionStarts, 0.9),
    rate("first_person", "the first person singular", Count::I, 1.1),
    rate("first_person_plural", "the first person plural", Count::We, 1.0),
    rate("second_person", "the second person", Count::You, 1.0),
    rate("contractions", "contractions", Count::Contractions, 1.2),
    rate("long_words", "words of nine letters or more", Count::LongWords, 1.0),
    rate("abstract_nouns", "abstract nouns", Count::AbstractNouns, 0.9),
    rate("adverbs", "adverbs of manner", Count::Adverbs, 0.8),
    rate("hedges", "hedging words", Count::Hedges, 0.8),
    rate("negations", "negations", Count::Negations, 0.7),
    rate("numbers", "figures", Count::Numbers, 0.6),
    rate("compounds", "hyphenated words", Count::Compounds, 0.6),
    rate("articles", "the definite article", Count::Articles, 0.0),
    rate("of", "“of”", Count::Of, 0.0),
    rate("and", "“and”", Count::And, 0.0),
    rate("that", "“that”", Count::That, 0.0),
    rate("which", "“which”", Count::Which, 0.0),
    mark("commas", "commas", Count::Commas, 0.9),
    mark("semicolons", "semicolons", Count::Semicolons, 1.0),
    mark("colons", "colons", Count::Colons, 0.9),
    mark("dashes", "dashes", Count::Dashes, 1.1),
    mark("parentheses", "parentheses", Count::Parentheses, 1.0),
    mark("questions", "questions", Count::Questions, 1.0),
    mark("exclamations", "exclamation marks", Count::Exclamations, 1.0),
    mark("quote_marks", "quotation marks", Count::QuoteMarks, 0.5),
    mark("double_dots", "`..` pauses", Count::DoubleDots, 1.0),
    mark("ellipses", "`...` pauses", Count::Ellipses, 1.0),
    layout("headings", "headings", Count::Headings, 0.5),
    layout("list_items", "list items", Count::ListItems, 0.6),
    layout("links", "links", Count::Links, 0.4),
    layout("bold", "bold type", Count::Bold, 0.7),
    layout("italics", "italics", Count::Italics, 0.6),
    choice("curly_apostrophes", "are curly", Count::CurlyApostrophes, Unit::ShareOf(Count::Apostrophes, "apostrophes")),
    choice("spaced_dashes", "have spaces around them", Count::SpacedDashes, Unit::ShareOf(Count::Dashes, "dashes")),
    choice("serial_commas", "have a comma before the last item", Count::SerialCommas, Unit::ShareOf(Count::Series, "series")),
];

/// The part of a habit's variance between texts that remains between the texts of one writer.
const WITHIN_A_WRITER: f32 = 0.4;
/// How many samples the general variance counts for, beside the writer's own.
const PRIOR_SAMPLES: f32 = 4.0;
/// Of Student's t distribution. Few, so that no single habit decides.
const DEGREES_OF_FREEDOM: f32 = 4.0;
/// A habit this many deviations from the writer's is worth a word.
const NOTABLE: f32 = 1.8;

/// On a habit's even scale: the logarithm of a length, the square root of a rate or share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub mean: f32,
    pub variance: f32,
}

/// One habit of one writer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usual {
    /// Over all samples: words, occurrences in 1,000 words, or a percentage.
    pub figure: Option<f32>,
    pub spread: Spread,
}

pub type Habits = BTreeMap<String, Usual>;

/// A writer's usual range for one habit in a text of the draft's length, and the draft's figure.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HabitRange {
    pub key: &'static str,
    /// "Commas", "Length of sentences"
    pub name: String,
    /// "in 1,000 words", "words", "%"
    pub unit: &'static str,
    pub low: f64,
    pub high: f64,
    pub value: f64,
}

/// One habit of a draft beside the writer's.
pub struct Contrast {
    pub count: Count,
    /// The writer's figure, and whether the draft's is higher.
    pub usual: f32,
    pub is_more: bool,
    /// "your sentences run 9 words; these run 22"
    pub words: String,
}

/// A habit in one text, on its even scale. The variance is that of counting in so short a text.
type Measurement = Spread;

impl Habit {
    pub fn figure(&self, tally: &Tally) -> Option<f32> {
        let (whole, factor) = match self.unit {
            Unit::InThousand(whole) => (whole, 1000.0),
            Unit::WordsIn(whole) => (whole, 1.0),
            Unit::ShareOf(whole, _) => (whole, 100.0),
        };
        (tally[whole] > 0).then(|| factor * tally[self.count] as f32 / tally[whole] as f32)
    }

    fn reading(&self, tally: &Tally) -> Option<Measurement> {
        let figure = self.figure(tally)?;
        let (mean, variance) = match self.unit {
            Unit::InThousand(whole) => ((figure / 10.0).sqrt(), 25.0 / tally[whole] as f32),
            Unit::WordsIn(whole) => (figure.max(1.0).ln(), 0.3 / tally[whole] as f32),
            Unit::ShareOf(whole, _) => ((figure / 100.0).sqrt(), 0.15 / tally[whole] as f32),
        };
        Some(Measurement { mean, variance })
    }

    /// The figure for a place on the even scale.
    fn figure_at(&self, place: f32) -> f32 {
        match self.unit {
            Unit::InThousand(_) => 10.0 * place.max(0.0).powi(2),
            Unit::WordsIn(_) => place.exp(),
            Unit::ShareOf(..) => 100.0 * place.clamp(0.0, 1.0).powi(2),
        }
    }

    /// "your sentences run 9 words"
    pub fn of_the_writer(&self, figure: f32) -> String {
        let noun = self.noun;
        match (self.unit, rounded(figure)) {
            (Unit::WordsIn(_), words) => format!("your {noun} run {words} words"),
            (Unit::ShareOf(_, whole), share) => format!("{share}% of your {whole} {noun}"),
            (_, 0) if figure == 0.0 => format!("you never use {noun}"),
            (_, 0) => format!("you hardly ever use {noun}"),
            (_, rate) => format!("you use {noun} {} in 1,000 words", times(rate)),
        }
    }

    /// "these run 22"
    fn of_the_draft(&self, figure: f32, tally: &Tally) -> String {
        match (self.unit, rounded(figure)) {
            (Unit::WordsIn(_), words) => format!("these run {words}"),
            (Unit::ShareOf(..), share) => format!("here it is {share}%"),
            _ if figure == 0.0 => "this draft never does".to_owned(),
            _ => format!(
                "this draft does {} in {} words",
                times(tally[self.count] as u64),
                tally[Count::Words]
            ),
        }
    }
}

/// How each habit varies between texts in general.
#[cfg(any(test, feature = "derive-background"))]
pub fn spreads(texts: &[Tally]) -> Vec<Spread> {
    let spread = |habit: &Habit| {
        let readings: Vec<Measurement> =
            texts.iter().filter_map(|text| habit.reading(text)).collect();
        let count = readings.len().max(1) as f32;
        let mean = readings.iter().map(|it| it.mean).sum::<f32>() / count;
        let seen = readings.iter().map(|it| (it.mean - mean).powi(2)).sum::<f32>() / count;
        let noise = readings.iter().map(|it| it.variance).sum::<f32>() / count;
        Spread { mean, variance: (seen - noise).max(0.2 * seen).max(0.002) }
    };
    HABITS.iter().map(spread).collect()
}

/// A writer's habits from their samples. With few samples they lean on people's in general.
pub fn learn(samples: &[&Tally], pooled: &Tally, general: &[Spread]) -> Habits {
    let usual = |habit: &Habit, general: &Spread| {
        let readings: Vec<Measurement> =
            samples.iter().filter_map(|it| habit.reading(it)).collect();
        let within = WITHIN_A_WRITER * general.variance;
        let prior = Measurement { mean: general.mean, variance: 2.0 * general.variance };
        let weighted =
            || readings.iter().chain([&prior]).map(|it| (it.mean, 1.0 / (it.variance + within)));
        let precision: f32 = weighted().map(|(_, weight)| weight).sum();
        let mean = weighted().map(|(mean, weight)| mean * weight).sum::<f32>() / precision;
        let excess: f32 = readings.iter().map(|it| (it.mean - mean).powi(2) - it.variance).sum();
        let variance =
            (excess.max(0.0) + PRIOR_SAMPLES * within) / (readings.len() as f32 + PRIOR_SAMPLES);
        let spread = Spread { mean, variance: variance + 1.0 / precision };
        (habit.key.to_owned(), Usual { figure: habit.figure(pooled), spread })
    };
    HABITS.iter().zip(general).map(|(habit, general)| usual(habit, general)).collect()
}

/// The log of the odds that the writer, and not just anyone, wrote a text with these habits.
pub fn evidence(draft: &Tally, writer: &Habits, general: &[Spread]) -> f32 {
    let of_habit = |(habit, general): (&Habit, &Spread)| {
        let reading = habit.reading(draft)?;
        let log_density = |spread: &Spread| {
            let tail = (deviations(reading, spread).powi(2) / DEGREES_OF_FREEDOM).ln_1p();
            -((spread.variance + reading.variance).ln() + (DEGREES_OF_FREEDOM + 1.0) * tail) / 2.0
        };
        Some(log_density(&writer.get(habit.key)?.spread) - log_density(general))
    };
    HABITS.iter().zip(general).filter_map(of_habit).sum()
}

/// Where the draft departs from the writer's habits, the most telling first.
pub fn differences(draft: &Tally, writer: &Habits) -> Vec<Contrast> {
    ranked(draft, writer, |_, distance, usual, here| {
        let is_plain_to_see = rounded(usual.max(here)) * 4 > rounded(usual.min(here)) * 5 + 4;
        (distance >= NOTABLE && is_plain_to_see).then_some(distance)
    })
}

/// The habits that matter most, and any other in which the draft is out of range.
pub fn ranges(draft: &Tally, writer: &Habits) -> Vec<HabitRange> {
    let range = |habit: &Habit| {
        let (usual, reading) = (writer.get(habit.key)?, habit.reading(draft)?);
        let (figure, value) = (usual.figure?, habit.figure(draft)?);
        let reach = NOTABLE * (usual.spread.variance + reading.variance).sqrt();
        let [low, high] = [-reach, reach].map(|it| habit.figure_at(usual.spread.mean + it));
        let is_shown =
            habit.relevance >= 0.9 || habit.relevance > 0.0 && !(low..=high).contains(&value);
        if !is_shown || figure == 0.0 && value == 0.0 {
            return None;
        }
        let noun = habit.noun;
        let (name, unit) = match habit.unit {
            Unit::InThousand(_) => {
                (noun.trim_start_matches("the ").replace('`', ""), "in 1,000 words")
            }
            Unit::WordsIn(_) => (format!("length of {noun}"), "words"),
            Unit::ShareOf(_, whole) => (format!("{whole} that {noun}"), "%"),
        };
        let [low, high, value] = [low, high, value].map(|it| (f64::from(it) * 10.0).round() / 10.0);
        Some(HabitRange { key: habit.key, name: capitalized(&name), unit, low, high, value })
    };
    HABITS.iter().filter_map(range).collect()
}

/// The habits that the draft shares with the writer, the most personal first.
pub fn likenesses(draft: &Tally, writer: &Habits, general: &[Spread]) -> Vec<Contrast> {
    ranked(draft, writer, |index, distance, usual, here| {
        let is_close = distance < 1.0 && usual >= 1.0 && (here / usual - 1.0).abs() < 0.35;
        is_close.then(|| 1.0 + distinctness(writer, index, general).abs())
    })
}

/// What a revision has brought nearer to the writer's habits.
pub fn approached(before: &Tally, after: &Tally, writer: &Habits) -> Vec<Count> {
    let is_nearer = |habit: &Habit| {
        let usual = writer.get(habit.key)?.spread.mean;
        let distance = |tally| Some((habit.reading(tally)?.mean - usual).abs());
        Some(distance(after)? < distance(before)?)
    };
    HABITS.iter().filter(|it| is_nearer(it) == Some(true)).map(|it| it.count).collect()
}

/// How many deviations the writer's habit lies above people's in general.
pub fn distinctness(writer: &Habits, index: usize, general: &[Spread]) -> f32 {
    let usual = writer.get(HABITS[index].key);
    usual.map_or(0.0, |usual| deviations(usual.spread, &general[index]))
}

fn ranked(
    draft: &Tally,
    writer: &Habits,
    weight: impl Fn(usize, f32, f32, f32) -> Option<f32>,
) -> Vec<Contrast> {
    let compare = |(index, habit): (usize, &Habit)| {
        let usual = writer.get(habit.key).filter(|_| habit.relevance > 0.0)?;
        let distance = deviations(habit.reading(draft)?, &usual.spread).abs();
        let (usual, here) = (usual.figure?, habit.figure(draft)?);
        let weight = weight(index, distance, usual, here)? * habit.relevance;
        let words = format!("{}; {}", habit.of_the_writer(usual), habit.of_the_draft(here, draft));
        Some((weight, Contrast { count: habit.count, usual, is_more: here > usual, words }))
    };
    let mut found: Vec<(f32, Contrast)> = HABITS.iter().enumerate().filter_map(compare).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, contrast)| contrast).collect()
}

fn deviations(reading: Measurement, from: &Spread) -> f32 {
    (reading.mean - from.mean) / (from.variance + reading.variance).sqrt()
}

fn rounded(figure: f32) -> u64 {
    figure.round() as u64
}

fn times(count: u64) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}
