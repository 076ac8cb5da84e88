//! Three small logistic models, and their weights. `document/training.rs` fits them.

use std::sync::LazyLock;

/// Something that can be seen in a line or a document. Most are 0 or 1.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "train-reader"), allow(dead_code, reason = "only the value is weighed"))]
pub struct Feature {
    pub name: &'static str,
    /// The sign that its weight may have, or 0 for either. Few scripts would teach some wrongly.
    pub sign: f32,
    pub value: f32,
}

pub fn raises(name: &'static str, value: impl Into<f32>) -> Feature {
    Feature { name, sign: 1.0, value: value.into() }
}

pub fn lowers(name: &'static str, value: impl Into<f32>) -> Feature {
    Feature { name, sign: -1.0, value: value.into() }
}

pub fn sways(name: &'static str, value: impl Into<f32>) -> Feature {
    Feature { name, sign: 0.0, value: value.into() }
}

/// Each model's, in the order of its features.
#[derive(Default)]
pub struct Weights {
    /// Whether the audience gets a line, by what it shows itself.
    pub line: Vec<f32>,
    /// The same, among the other lines.
    pub context: Vec<f32>,
    /// Whether a document is a script.
    pub kind: Vec<f32>,
}

pub const TABLE: &str = include_str!("weights.txt");

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let weight = |row: &str| row.split_whitespace().next()?.parse().ok();
    let mut models = TABLE.split("\n[").skip(1).map(|it| it.lines().filter_map(weight).collect());
    let mut next = || models.next().expect("three models");
    Weights { line: next(), context: next(), kind: next() }
});

pub fn log_odds(features: impl Iterator<Item = Feature>, weights: &[f32]) -> f32 {
    features.zip(weights).map(|(feature, weight)| feature.value * weight).sum()
}

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
