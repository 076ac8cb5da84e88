//! Keeps a fault of ours on one file from the other files of a run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

/// A panic in `work` becomes an error that names the file. Its own message stays out, as it may
/// quote the draft.
pub fn contained<T>(file: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(anyhow!("cannot finish {file}: voicegate crashed on it. Please report this fault"))
    })
}
