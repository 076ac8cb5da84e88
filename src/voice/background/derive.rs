//! Derives background statistics from folders of people's writing, one folder a genre.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::{Background, Norm, expected_root};
use crate::language::Language;
use crate::voice::Sample;
use crate::voice::grams::{Feature, FeatureMap, WORD, each_feature};
use crate::voice::habits::{self, Tally};
use crate::voice::vector::Vector;
use crate::voice::writing::{Paragraph, pieces, word_count};

const GRAMS: usize = 15_000;
/// The words that most texts have: function words, and others that belong to no topic.
const WORDS: usize = 1000;
const PIECE_WORDS: usize = 650;
const SHORTEST_PIECE: usize = 200;
/// So that one long text does not speak for its genre.
const PIECES_A_TEXT: usize = 2;
/// Over 1, which plays down the features that come in bursts with a topic.
const WEIGHT_POWER: f32 = 1.7;

pub struct Genre {
    pieces: Vec<Vec<Paragraph>>,
    /// How many times each piece counts.
    weight: usize,
}

impl Genre {
    /// `name` is for the error.
    pub fn of(name: &str, samples: &[Sample], weight: usize, language: Language) -> Result<Genre> {
        let mut genre = Genre { pieces: Vec::new(), weight };
        for sample in samples {
            let text = sample.text_in(language);
            let long =
                pieces(text, PIECE_WORDS).into_iter().filter(|it| word_count(it) >= SHORTEST_PIECE);
            genre.pieces.extend(long.take(PIECES_A_TEXT).map(<[Paragraph]>::to_vec));
        }
        ensure!(
            !genre.pieces.is_empty(),
            "{name} has no {} text that is long enough",
            language.name()
        );
        Ok(genre)
    }
}

/// The bytes of a background file.
pub fn statistics(genres: &[Genre]) -> Vec<u8> {
    let repeated = genres.iter().flat_map(|genre| std::iter::repeat_n(&genre.pieces, genre.weight));
    let texts: Vec<&[Paragraph]> = repeated.flatten().map(Vec::as_slice).collect();
    let features = commonest_features(&texts);
    let mut background = Background::empty(String::new());
    background.columns = features.iter().copied().zip(0..).collect();
    background.norms = norms(&background, &texts);
    let tallies: Vec<Tally> = texts.iter().map(|text| Tally::of(*text)).collect();
    let habits = habits::spreads(&tallies);

    let sizes = [features.len(), habits.len()];
    let mut bytes: Vec<u8> = sizes.iter().flat_map(|&size| (size as u32).to_le_bytes()).collect();
    for (feature, norm) in features.iter().zip(&background.norms) {
        bytes.extend(
            [*feature, norm.rate.to_bits(), norm.weight.to_bits()].map(u32::to_le_bytes).concat(),
        );
    }
    bytes.extend(habits.iter().flat_map(|it| [it.mean, it.variance]).flat_map(f32::to_le_bytes));
    let mut outskirts = Vector::zero(features.len());
    for genre in genres {
        let share = 1.0 / (genres.len() * genre.pieces.len()) as f32;
        genre.pieces.iter().for_each(|piece| outskirts.add(&background.vector(piece), share));
    }
    let (values, scale) = outskirts.to_bytes();
    bytes.extend(scale.to_le_bytes().into_iter().chain(values));
    bytes
}

fn commonest_features(texts: &[&[Paragraph]]) -> Vec<Feature> {
    let mut texts_with = FeatureMap::<usize>::default();
    for text in texts {
        let mut seen = FeatureMap::default();
        each_feature(text, |feature| _ = seen.insert(feature, ()));
        seen.into_keys().for_each(|feature| *texts_with.entry(feature).or_default() += 1);
    }
    let mut ranked: Vec<Feature> = texts_with.keys().copied().collect();
    ranked.sort_by_key(|feature| (Reverse(texts_with[feature]), *feature));
    let (words, grams): (Vec<Feature>, Vec<Feature>) =
        ranked.into_iter().partition(|feature| feature >> 24 == WORD >> 24);
    grams.into_iter().take(GRAMS).chain(words.into_iter().take(WORDS)).collect()
}

fn norms(background: &Background, texts: &[&[Paragraph]]) -> Vec<Norm> {
    let counted: Vec<(Vec<f32>, f32)> = texts.iter().map(|text| background.counts(text)).collect();
    let mean = |value: &dyn Fn(&[f32], f32) -> f32| {
        counted.iter().map(|(counts, length)| value(counts, *length)).sum::<f32>()
            / texts.len() as f32
    };
    let mean_length = mean(&|_, length| length);
    let norm = |column: usize| {
        // The inverse of `expected_root`, so that departures average zero.
        let square = mean(&|counts, _| counts[column].sqrt()).powi(2);
        let rate = (square + (square * square + 4.0 * square).sqrt()) / 2.0 / mean_length;
        let variance =
            mean(&|counts, length| (counts[column].sqrt() - expected_root(rate * length)).powi(2));
        Norm { rate, weight: variance.max(1e-3).powf(-WEIGHT_POWER / 2.0) }
    };
    (0..background.columns.len()).map(norm).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derived_statistics_read_back_and_tell_their_genres_apart() {
        let texts =
            ["We sailed at dawn and the wind held. ", "The tenant shall give notice in writing. "];
        let genres = texts.map(|sentence| {
            Genre::of(
                "",
                &[Sample::new(std::path::Path::new("").into(), sentence.repeat(40), None)],
                1,
                Language::English,
            )
            .unwrap()
        });
        let background = Background::parse(&statistics(&genres)).unwrap();
        let [log, law] = genres.map(|genre| background.vector(&genre.pieces[0]));
        assert!(log.dot(&law) < -0.5);
    }

    #[test]
    fn the_built_in_statistics_cover_every_habit() {
        for language in [Language::English, Language::German] {
            assert_eq!(Background::of(language).habits.len(), habits::HABITS.len());
        }
    }
}
