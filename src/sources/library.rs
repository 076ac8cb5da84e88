//! The sources that an excerpt is held to.

use std::sync::Arc;

use super::{Found, SourceFile, Verdict, look_up::look_up, search::search};
use crate::text::count;

#[derive(Debug, Default)]
pub struct Library {
    pub files: Vec<Arc<SourceFile>>,
    /// For each source that could not be read, a plain line that names it and the cause.
    pub unread: Vec<String>,
}

impl Library {
    /// Of all its text.
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }

    pub fn look_up(&self, excerpt: &str, author: Option<&str>) -> Verdict {
        match (look_up(&self.files, excerpt, author), self.unread_summary()) {
            (Verdict::Nowhere, Some(unread)) => Verdict::Unchecked(unread),
            (verdict, _) => verdict,
        }
    }

    /// Whole sentences that are faithful as they stand, best first, each with its place.
    pub fn search(&self, words: &str, most: usize) -> Vec<(String, Found)> {
        search(&self.files, words, most)
    }

    /// The first few sources that could not be read, as part of a sentence.
    pub fn unread_summary(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let named =
            self.unread.iter().take(MOST_NAMED).cloned().reduce(|all, next| all + "; " + &next)?;
        Some(match self.unread.len().saturating_sub(MOST_NAMED) {
            0 => named,
            more => format!("{named}; and {}", count(more, "other file")),
        })
    }
}
