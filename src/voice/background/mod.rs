//! How people write in general, for each language. A voice is a way of departing from that.
//!
//! A file holds, in little-endian order: the numbers of features and habits (`u32`); each
//! feature (`u32`) with its rate and weight (`f32`); each habit's mean and variance (`f32`); and
//! the outskirts, as a scale (`f32`) and a signed byte a feature.

#[cfg(any(test, feature = "derive-background"))]
pub mod derive;

use crate::language::Language;
use std::sync::LazyLock;

use super::grams::{FeatureMap, each_feature, needs_punctuation};
use super::habits::Spread;
use super::vector::Vector;
use super::writing::{Medium, Paragraph, pieces};

/// The rates are fitted to texts of some hundred words, so a longer one is read in pieces.
const PIECE_WORDS: usize = 2500;

pub struct Background {
    /// A fingerprint can only be compared against the background that it was built with.
    pub id: String,
    pub habits: Vec<Spread>,
    /// The mean of the genres' mean vectors. Each genre counts once here, so it points away from
    /// the posts that make up most of the background.
    pub outskirts: Vector,
    columns: FeatureMap<usize>,
    norms: Vec<Norm>,
}

#[derive(Clone, Copy)]
struct Norm {
    /// Occurrences a character.
    rate: f32,
    /// Larger for a feature that varies less between texts.
    weight: f32,
}

impl Background {
    pub fn of(language: Language) -> &'static Background {
        static ENGLISH: LazyLock<Background> = LazyLock::new(|| built_in(Language::English));
        static GERMAN: LazyLock<Background> = LazyLock::new(|| built_in(Language::German));
        match language {
            Language::English => &ENGLISH,
            Language::German => &GERMAN,
        }
    }

    /// The id, without the cost of reading the statistics.
    pub fn id_of(language: Language) -> String {
        id(bytes_of(language))
    }

    pub fn feature_count_of(language: Language) -> usize {
        take(&mut bytes_of(language)).map_or(0, u32::from_le_bytes) as usize
    }

    /// The direction in which a text departs from the background, as a unit vector.
    pub fn vector(&self, paragraphs: &[Paragraph]) -> Vector {
        let mut sum = Vector::zero(self.norms.len());
        for piece in pieces(paragraphs, PIECE_WORDS) {
            sum.add(&self.departures(piece), 1.0);
        }
        sum.unit()
    }

    /// Square roots keep a repeated topic word from outweighing a hundred small habits.
    fn departures(&self, paragraphs: &[Paragraph]) -> Vector {
        let (counts, length) = self.counts(paragraphs);
        let departure = |(count, norm): (f32, &Norm)| {
            (count.sqrt() - expected_root(norm.rate * length)) * norm.weight
        };
        let mut departures: Vec<f32> = counts.into_iter().zip(&self.norms).map(departure).collect();
        if paragraphs.iter().all(|it| it.medium == Medium::BareCaptions) {
            for (_, &column) in self.columns.iter().filter(|it| needs_punctuation(*it.0)) {
                departures[column] = 0.0;
            }
        }
        departures.into_iter().collect()
    }

    fn counts(&self, paragraphs: &[Paragraph]) -> (Vec<f32>, f32) {
        let mut counts = vec![0.0; self.columns.len()];
        let length = each_feature(paragraphs, |feature| {
            if let Some(&column) = self.columns.get(&feature) {
                counts[column] += 1.0;
            }
        });
        (counts, length as f32)
    }

    fn parse(bytes: &[u8]) -> Option<Background> {
        let mut rest = bytes;
        let mut size = || take(&mut rest).map(|word| u32::from_le_bytes(word) as usize);
        let (features, habits) = (size()?, size()?);
        let float = |rest: &mut &[u8]| take(rest).map(f32::from_le_bytes);
        let mut background = Background::empty(id(bytes));
        background.columns.reserve(features);
        for column in 0..features {
            background.columns.insert(u32::from_le_bytes(take(&mut rest)?), column);
            background.norms.push(Norm { rate: float(&mut rest)?, weight: float(&mut rest)? });
        }
        for _ in 0..habits {
            background.habits.push(Spread { mean: float(&mut rest)?, variance: float(&mut rest)? });
        }
        let scale = float(&mut rest)?;
        background.outskirts = Vector::from_bytes(rest.split_off(..features)?, scale);
        Some(background)
    }

    fn empty(id: String) -> Background {
        let (habits, columns, norms) = Default::default();
        Background { id, habits, outskirts: Vector::zero(0), columns, norms }
    }
}

/// Close to the mean square root of a count whose mean is `mean`, for rare and common features.
fn expected_root(mean: f32) -> f32 {
    mean / (mean + 1.0).sqrt()
}

fn built_in(language: Language) -> Background {
    Background::parse(bytes_of(language)).expect("the built-in statistics are whole")
}

fn bytes_of(language: Language) -> &'static [u8] {
    match language {
        Language::English => include_bytes!("en.bin"),
        Language::German => include_bytes!("de.bin"),
    }
}

fn id(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

fn take(rest: &mut &[u8]) -> Option<[u8; 4]> {
    rest.split_off(..4)?.try_into().ok()
}
