//! Keeps the results of one pass over a document for the next pass.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Values by the hash of what they were computed from.
pub struct Memo<T> {
    entries: HashMap<u128, (T, bool), BuildHasherDefault<Prehashed>>,
}

impl<T> Memo<T> {
    pub fn get(&mut self, key: u128, compute: impl FnOnce() -> T) -> &T {
        let (value, is_used) = self.entries.entry(key).or_insert_with(|| (compute(), true));
        *is_used = true;
        value
    }

    /// Ends a pass: drops what it did not ask for.
    pub fn forget_unused(&mut self) {
        self.entries.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { entries: HashMap::default() }
    }
}

/// The keys are hashes already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |bytes| u64::from_ne_bytes(*bytes));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
