//! Fits the weights of the script reader to labelled documents, and cross-validates them.

use std::fmt::Write;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::script::evidence::{Survey, of_line};
use super::script::model::{Feature, Weights, chance};
use super::script::outline::Outline;
use super::script::reading::{Reading, Role};
use super::script::rulings::Ruling;
use super::script::signs::{Evidence, Naming, may_be_script};
use super::{Block, Document, Kind, ParseOptions};
use crate::text::lines;

/// One entry of a file of labels.
#[derive(Deserialize)]
pub struct Labels {
    pub file: String,
    /// Files from one repository are never on both sides of a split.
    repo: String,
    script: bool,
    /// The line and column, from 1, of words that the audience gets, and of words that it does not.
    #[serde(default)]
    speech: Vec<(usize, usize)>,
    #[serde(default)]
    scaffolding: Vec<(usize, usize)>,
}

pub struct Sample {
    labels: Labels,
    blocks: Vec<Block>,
    naming: Naming,
    /// Offsets, each with whether it is heard.
    places: Vec<(usize, bool)>,
}

const FOLDS: u64 = 5;
/// A file counts as no more than this many lines of each kind, so that no long one decides.
const MOST_LINES: f32 = 10.0;
const SWEEPS: usize = 60;

impl Sample {
    pub fn new(labels: Labels, text: &str) -> Sample {
        let starts: Vec<usize> = lines(text).map(|it| it.start).collect();
        let offset = |&(line, column): &(usize, usize)| {
            let start = *starts.get(line.checked_sub(1)?)?;
            Some(start + text[start..].char_indices().nth(column.checked_sub(1)?)?.0)
        };
        let heard = labels.speech.iter().filter_map(offset).map(|it| (it, true));
        let places = heard
            .chain(labels.scaffolding.iter().filter_map(offset).map(|it| (it, false)))
            .collect();
        let document = Document::parse(
            text,
            ParseOptions { kind: Some(Kind::Script), ..ParseOptions::default() },
        );
        let naming = Naming::of("", document.frontmatter.as_deref());
        let mut blocks = [document.blocks, document.unheard_fences].concat();
        blocks.sort_by_key(Block::extent);
        Sample { labels, blocks, naming, places }
    }

    /// Whether its kind is up to the model.
    fn is_weighed(&self) -> bool {
        may_be_script(&self.blocks) && !self.blocks.iter().any(|it| it.cues.declares_beat())
    }

    /// For each place, its line's index, and whether it is heard.
    fn labelled_lines(&self, outline: &Outline) -> Vec<(Option<usize>, bool)> {
        let spans: Vec<_> =
            outline.lines.iter().map(|it| it.block.source(it.with_label())).collect();
        let line_at = |offset: usize| spans.iter().position(|it| it.contains(offset));
        self.places.iter().map(|&(offset, is_heard)| (line_at(offset), is_heard)).collect()
    }
}

struct Example {
    features: Vec<Feature>,
    is_true: bool,
    weight: f32,
}

/// The weights, and the table that holds them.
fn fit(samples: &[&Sample]) -> (Weights, String) {
    let outlines: Vec<Outline> = samples.iter().map(|it| Outline::of(&it.blocks)).collect();
    let of_lines =
        |weights: &[f32], features: &dyn Fn(&Outline, &Survey, usize) -> Vec<Feature>| {
            let mut examples = Vec::new();
            for (sample, outline) in
                samples.iter().zip(&outlines).filter(|it| !it.0.places.is_empty())
            {
                let survey = Survey::of(outline, weights);
                let mut open: Vec<(usize, bool)> = sample
                    .labelled_lines(outline)
                    .into_iter()
                    .filter_map(|(at, is_heard)| Some((at?, is_heard)))
                    .collect();
                open.retain(|&(at, _)| survey.looks[at].ruling == Ruling::Open);
                open.dedup();
                for &(at, is_true) in &open {
                    let alike = open.iter().filter(|it| it.1 == is_true).count() as f32;
                    let weight = (MOST_LINES / alike).min(1.0);
                    examples.push(Example {
                        features: features(outline, &survey, at),
                        is_true,
                        weight,
                    });
                }
            }
            examples
        };
    let (mut weights, mut table) = (Weights::default(), String::new());
    let alone = of_lines(&[], &|outline, _, at| of_line(outline, &outline.lines[at]).collect());
    weights.line = regress("line", &alone, 1.0, &mut table);
    let together =
        of_lines(&weights.line, &|outline, survey, at| survey.of_context(outline, at).collect());
    weights.context = regress("context", &together, 1.0, &mut table);
    let mut documents = Vec::new();
    for (sample, outline) in samples.iter().zip(&outlines).filter(|it| it.0.is_weighed()) {
        let evidence = Evidence::of(outline, &Reading::of(outline, &weights), sample.naming);
        documents.push(Example {
            features: evidence.features,
            is_true: sample.labels.script,
            weight: 1.0,
        });
    }
    weights.kind = regress("kind", &documents, 0.3, &mut table);
    (weights, table)
}

/// Logistic regression with a ridge `penalty`, by Newton steps on one weight at a time. Adds the
/// model to `table`.
fn regress(model: &str, examples: &[Example], penalty: f32, table: &mut String) -> Vec<f32> {
    let features = examples.first().map_or(&[][..], |it| &it.features);
    let column = |index: usize| -> Vec<(usize, f32)> {
        let values = examples.iter().map(|it| it.features[index].value);
        values.enumerate().filter(|it| it.1 != 0.0).collect()
    };
    let columns: Vec<_> = (0..features.len()).map(column).collect();
    let (mut weights, mut odds) = (vec![0.0; features.len()], vec![0.0; examples.len()]);
    for index in (0..SWEEPS).flat_map(|_| 0..features.len()) {
        let (mut slope, mut curve) = (penalty * weights[index], penalty);
        for &(at, value) in &columns[index] {
            let (example, chance) = (&examples[at], chance(odds[at]));
            slope += example.weight * (chance - f32::from(example.is_true)) * value;
            curve += example.weight * chance * (1.0 - chance) * value * value;
        }
        let wanted = weights[index] - (slope / curve).clamp(-1.0, 1.0);
        let allowed = if wanted * features[index].sign < 0.0 { 0.0 } else { wanted };
        columns[index]
            .iter()
            .for_each(|&(at, value)| odds[at] += (allowed - weights[index]) * value);
        weights[index] = allowed;
    }
    let _ = writeln!(table, "\n[{model}]");
    for (feature, weight) in features.iter().zip(&weights) {
        let _ = writeln!(table, "{weight:5.2}  {}", feature.name);
    }
    weights
}

/// The text of `weights.txt`.
pub fn table(samples: &[Sample]) -> String {
    let (_, table) = fit(&samples.iter().collect::<Vec<_>>());
    format!(
        "# Log odds for each feature, written by `examples/train_reader.rs`. `docs/measurements.md` names the data.\n{table}"
    )
}

/// How each sample is read by weights that its repository had no part in, as lines of JSON.
pub fn cross_validate(samples: &[Sample]) -> String {
    let mut report = String::new();
    for fold in 0..FOLDS {
        let (held, rest): (Vec<&Sample>, Vec<&Sample>) =
            samples.iter().partition(|it| xxh3_64(it.labels.repo.as_bytes()) % FOLDS == fold);
        let (weights, _) = fit(&rest);
        for sample in held {
            let outline = Outline::of(&sample.blocks);
            let reading = Reading::of(&outline, &weights);
            let evidence = Evidence::of(&outline, &reading, sample.naming);
            let signs = if may_be_script(&sample.blocks) {
                evidence.weigh(&weights.kind)
            } else {
                Default::default()
            };
            let is_heard = |at: Option<usize>| {
                at.is_some_and(|at| matches!(reading.roles[at], Role::Heard(_)))
            };
            let heard: Vec<bool> =
                sample.labelled_lines(&outline).into_iter().map(|it| is_heard(it.0)).collect();
            let (speech, scaffolding) =
                heard.split_at(sample.places.iter().filter(|it| it.1).count());
            let result = serde_json::json!({
                "file": sample.labels.file,
                "script": signs.suffice,
                "hint": signs.hint.is_some(),
                "speech": speech,
                "scaffolding": scaffolding,
            });
            let _ = writeln!(report, "{result}");
        }
    }
    report
}
