//! The one way to the entailment model that runs on the writer's own computer.

use futures::future::BoxFuture;

use super::NotJudged;

pub trait MeaningModel: Send + Sync {
    /// For each pair, the probability that its second text follows from its first. Both are read
    /// whole. A model that cannot be used says so even when there are no pairs.
    fn entailment(&self, pairs: Vec<[String; 2]>) -> BoxFuture<'_, Result<Vec<f32>, NotJudged>>;
}
