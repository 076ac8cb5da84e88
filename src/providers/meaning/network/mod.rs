//! The meaning model in memory.

mod deberta;
mod tokenizer;
mod weights;

use std::fs;
use std::num::NonZero;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::deberta::Deberta;
use self::tokenizer::Tokenizer;
use self::weights::Weights;
use super::files::{CONFIG, TOKENIZER, WEIGHTS};

/// The labels are entailment, neutral and contradiction.
const ENTAILMENT: usize = 0;
/// More would take memory, and save little time.
const MOST_THREADS: usize = 8;
const BATCH_TOKENS: usize = 512;

pub struct Network {
    tokenizer: Tokenizer,
    deberta: Deberta,
    /// Its own, so that no other work of a server waits for it.
    threads: ThreadPool,
}

impl Network {
    /// The files in `folder` have been checked.
    pub fn load(folder: &Path) -> Result<Network> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS)).build()?;
        let config = serde_json::from_slice(&fs::read(folder.join(CONFIG.name))?)?;
        let (tokenizer, deberta) = threads.join(
            || Tokenizer::parse(&fs::read_to_string(folder.join(TOKENIZER.name))?),
            || Deberta::load(config, Weights::open(&folder.join(WEIGHTS.name))?),
        );
        Ok(Network { tokenizer: tokenizer?, deberta: deberta?, threads })
    }

    pub fn entailment<'a>(&self, pairs: impl Iterator<Item = &'a [String; 2]>) -> Result<Vec<f32>> {
        let sequences: Vec<_> = pairs.map(|it| self.tokenizer.pair(it)).collect();
        let tokens: usize = sequences.iter().map(Vec::len).sum();
        let threads = self.threads.current_num_threads();
        let batch_count = tokens.div_ceil(BATCH_TOKENS).max(1).next_multiple_of(threads);
        let batches = sequences.par_chunks(sequences.len().div_ceil(batch_count).max(1));
        let labels: Result<Vec<_>> =
            self.threads.install(|| batches.map(|it| self.deberta.classify(it)).collect());
        Ok(labels?.iter().flat_map(|it| it.column(ENTAILMENT)).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs the real model: `.ci/run meaning`"]
    fn the_real_model_gives_the_scores_of_pytorch() {
        let long = "The kiln cooled slowly overnight, and we waited beside it. ".repeat(20);
        let cases = [
            (
                "The engineers had warned the managers.",
                "The managers had warned the engineers.",
                0.0006,
            ),
            ("She left.", "She was fired.", 0.2073),
            (&(long + "She left."), "She was fired.", 0.6997),
            ("Der Ofen blieb über Nacht kalt.", "Der Ofen wurde nachts nicht geheizt.", 0.9139),
        ];
        let folder = std::env::var_os("VOICEGATE_MEANING_MODEL").unwrap();
        let pairs = cases.map(|(premise, claim, _)| [premise, claim].map(str::to_owned));
        let scores = Network::load(folder.as_ref()).unwrap().entailment(pairs.iter()).unwrap();
        for (index, (.., expected)) in cases.into_iter().enumerate() {
            assert!((scores[index] - expected).abs() < 0.0005, "{scores:?}");
        }
    }
}
