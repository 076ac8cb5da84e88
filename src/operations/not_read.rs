//! The files of a folder that a command passed over, so that its report is not taken for theirs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::text::{count, plain};

const MOST_NAMED: usize = 5;

/// How many there are of each extension. In JSON it is their number.
#[derive(Default)]
pub struct NotRead(BTreeMap<String, usize>);

impl NotRead {
    pub fn add(&mut self, path: &Path) {
        let extension = path.extension().map(|it| format!(".{}", it.display()).to_lowercase());
        *self.0.entry(extension.unwrap_or("with no extension".to_owned())).or_default() += 1;
    }

    pub fn files(&self) -> usize {
        self.0.values().sum()
    }

    /// "Not read: 3 files (2 .txt, 1 .pdf)."
    pub fn sentence(&self) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let mut kinds: Vec<(&String, &usize)> = self.0.iter().collect();
        kinds.sort_by_key(|it| Reverse(it.1));
        let named = kinds.iter().take(MOST_NAMED).map(|(kind, files)| format!("{files} {kind}"));
        let rest = if kinds.len() > MOST_NAMED { " and others" } else { "" };
        let named = plain::line(&named.collect::<Vec<_>>().join(", "));
        Some(format!("Not read: {} ({named}{rest}).", count(self.files(), "file")))
    }
}

impl Serialize for NotRead {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.files().serialize(serializer)
    }
}
