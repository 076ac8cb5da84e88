use anyhow::Result;
use serde_json::Value;

use super::{Call, Job};

pub async fn rewrite(_: &Call, _: &Job) -> Result<Value> {
    anyhow::bail!("not available yet")
}

pub async fn draft(_: &Call, _: &Job) -> Result<Value> {
    anyhow::bail!("not available yet")
}
