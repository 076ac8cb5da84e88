//! Where answers and notes outlive a run.

use serde_json::Value;

/// A fault in it only loses an entry.
pub trait Store: Send + Sync {
    fn get(&self, key: u128) -> Option<Value>;
    fn put(&self, key: u128, value: Value);
}

/// Keeps nothing.
pub struct Forgetful;

impl Store for Forgetful {
    fn get(&self, _: u128) -> Option<Value> {
        None
    }

    fn put(&self, _: u128, _: Value) {}
}
