//! The forward pass of DeBERTa v3 with a classifier on top.
//!
//! A batch is the tokens of its sequences in one matrix, a row each, so nothing is padded. The model
//! knows only the distances between tokens, so nothing has to be cut off either.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use anyhow::Result;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use serde::Deserialize;

use super::weights::Weights;

/// The part of `config.json` that the pass needs.
#[derive(Deserialize)]
pub struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f32,
    position_buckets: usize,
    max_position_embeddings: usize,
}

pub struct Deberta {
    config: Config,
    /// The words' embeddings are two thirds of the model, and stay in the file.
    weights: Weights,
    embedding_norm: Norm,
    layers: Vec<Layer>,
    pooler: Dense,
    classifier: Dense,
}

struct Layer {
    query: Dense,
    key: Dense,
    value: Dense,
    /// A row for each bucket of distances.
    distance_queries: Array2<f32>,
    distance_keys: Array2<f32>,
    attention_output: Dense,
    attention_norm: Norm,
    intermediate: Dense,
    output: Dense,
    output_norm: Norm,
}

struct Dense {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

struct Sequence {
    rows: Range<usize>,
    /// The buckets that its distances fall into.
    buckets: Range<usize>,
    /// For each distance, from the most negative, its bucket among those.
    bucket_of: Vec<usize>,
}

impl Deberta {
    pub fn load(config: Config, weights: Weights) -> Result<Deberta> {
        let norm = |name| Norm::load(&weights, &config, name);
        let distances = weights.matrix("deberta.encoder.rel_embeddings.weight")?;
        let distances = norm("deberta.encoder")?.apply(distances);
        let layers = (0..config.num_hidden_layers)
            .into_par_iter()
            .map(|index| Layer::load(&weights, &config, index, &distances));
        Ok(Deberta {
            embedding_norm: norm("deberta.embeddings")?,
            layers: layers.collect::<Result<_>>()?,
            pooler: Dense::load(&weights, "pooler.dense")?,
            classifier: Dense::load(&weights, "classifier")?,
            config,
            weights,
        })
    }

    /// For each sequence of tokens, a row with the probability of each label.
    pub fn classify(&self, batch: &[Vec<usize>]) -> Result<Array2<f32>> {
        let mut sequences: Vec<Sequence> = Vec::new();
        for tokens in batch {
            let start = sequences.last().map_or(0, |it| it.rows.end);
            sequences.push(Sequence::new(start..start + tokens.len(), &self.config));
        }
        let embeddings = "deberta.embeddings.word_embeddings.weight";
        let mut states = self.embedding_norm.apply(self.weights.rows(embeddings, &batch.concat())?);
        for layer in &self.layers {
            let attended = layer.attend(&states, &sequences, self.config.num_attention_heads);
            states = layer.attention_norm.apply(layer.attention_output.apply(&attended) + states);
            let widened = layer.intermediate.apply(&states).mapv_into(gelu);
            states = layer.output_norm.apply(layer.output.apply(&widened) + states);
        }
        let firsts: Vec<usize> = sequences.iter().map(|it| it.rows.start).collect();
        let pooled = self.pooler.apply(&states.select(Axis(0), &firsts)).mapv_into(gelu);
        Ok(softmax(self.classifier.apply(&pooled)))
    }
}

impl Layer {
    fn load(
        weights: &Weights,
        config: &Config,
        index: usize,
        distances: &Array2<f32>,
    ) -> Result<Layer> {
        let name = |part: &str| format!("deberta.encoder.layer.{index}.{part}");
        let dense = |part| Dense::load(weights, &name(part));
        let (query, key) = (dense("attention.self.query_proj")?, dense("attention.self.key_proj")?);
        Ok(Layer {
            distance_queries: query.apply(distances),
            distance_keys: key.apply(distances),
            query,
            key,
            value: dense("attention.self.value_proj")?,
            attention_output: dense("attention.output.dense")?,
            attention_norm: Norm::load(weights, config, &name("attention.output"))?,
            intermediate: dense("intermediate.dense")?,
            output: dense("output.dense")?,
            output_norm: Norm::load(weights, config, &name("output"))?,
        })
    }

    fn attend(&self, states: &Array2<f32>, sequences: &[Sequence], heads: usize) -> Array2<f32> {
        let [queries, keys, values] =
            [&self.query, &self.key, &self.value].map(|it| it.apply(states));
        let (mut attended, width) = (Array2::zeros(states.raw_dim()), states.ncols() / heads);
        for sequence in sequences {
            for head in 0..heads {
                let columns = head * width..(head + 1) * width;
                let own = s![sequence.rows.clone(), columns.clone()];
                let near = s![sequence.buckets.clone(), columns];
                let attention = sequence.attention(
                    [queries.slice(own), keys.slice(own)],
                    [self.distance_queries.slice(near), self.distance_keys.slice(near)],
                );
                attended.slice_mut(own).assign(&attention.dot(&values.slice(own)));
            }
        }
        attended
    }
}

impl Sequence {
    fn new(rows: Range<usize>, config: &Config) -> Sequence {
        let farthest = rows.len() as isize - 1;
        let buckets = config.bucket(-farthest)..config.bucket(farthest) + 1;
        let bucket_of = (-farthest..=farthest).map(|it| config.bucket(it) - buckets.start);
        Sequence { rows, bucket_of: bucket_of.collect(), buckets }
    }

    /// One head's attention: word to word, word to distance, and distance to word.
    fn attention(
        &self,
        [queries, keys]: [ArrayView2<f32>; 2],
        [distance_queries, distance_keys]: [ArrayView2<f32>; 2],
    ) -> Array2<f32> {
        let (to_distance, from_distance) =
            (queries.dot(&distance_keys.t()), keys.dot(&distance_queries.t()));
        let (scale, last) = ((3.0 * keys.ncols() as f32).sqrt(), self.rows.len() - 1);
        let mut scores = queries.dot(&keys.t());
        for ((query, key), score) in scores.indexed_iter_mut() {
            let bucket = self.bucket_of[last + query - key];
            *score = (*score + to_distance[(query, bucket)] + from_distance[(key, bucket)]) / scale;
        }
        softmax(scores)
    }
}

impl Config {
    /// Near distances have a bucket each, and far ones share them on a logarithmic scale.
    fn bucket(&self, distance: isize) -> usize {
        let (middle, near) = (self.position_buckets as isize, (self.position_buckets / 2) as f32);
        let mut length = distance.abs() as f32;
        if length > near {
            let farthest = (self.max_position_embeddings - 1) as f32;
            length = near + ((length / near).log(farthest / near) * (near - 1.0)).ceil();
        }
        (middle + distance.signum() * length as isize).clamp(0, 2 * middle - 1) as usize
    }
}

impl Dense {
    fn load(weights: &Weights, name: &str) -> Result<Dense> {
        Ok(Dense {
            weight: weights.matrix(&format!("{name}.weight"))?,
            bias: weights.vector(&format!("{name}.bias"))?,
        })
    }

    fn apply(&self, rows: &Array2<f32>) -> Array2<f32> {
        rows.dot(&self.weight.t()) + &self.bias
    }
}

impl Norm {
    fn load(weights: &Weights, config: &Config, owner: &str) -> Result<Norm> {
        Ok(Norm {
            weight: weights.vector(&format!("{owner}.LayerNorm.weight"))?,
            bias: weights.vector(&format!("{owner}.LayerNorm.bias"))?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn apply(&self, mut rows: Array2<f32>) -> Array2<f32> {
        let width = rows.ncols() as f32;
        for mut row in rows.rows_mut() {
            row -= row.sum() / width;
            row /= (row.dot(&row) / width + self.epsilon).sqrt();
        }
        rows * &self.weight + &self.bias
    }
}

fn gelu(value: f32) -> f32 {
    0.5 * value * (1.0 + libm::erff(value * FRAC_1_SQRT_2))
}

fn softmax(mut rows: Array2<f32>) -> Array2<f32> {
    for mut row in rows.rows_mut() {
        let largest = row.fold(f32::MIN, |largest, &it| largest.max(it));
        row.mapv_inplace(|it| (it - largest).exp());
        row /= row.sum();
    }
    rows
}
