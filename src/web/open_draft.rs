//! The draft that the page is asking about, with what can be reused from call to call.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use serde_json::Value;

use super::Desk;
use super::protocol::Draft;
use crate::analysis::{Analysis, Analyzer};
use crate::formats::is_word;
use crate::judge::Store;
use crate::operations::audit::Outcome;
use crate::operations::editing::Marked;
use crate::rules::Finding;
use crate::settings::ConfigError;

pub struct OpenDraft {
    pub analysis: Analysis,
    /// Why the config or the profile cannot be read.
    pub fault: Option<ConfigError>,
    pub run: Run,
    analyzer: Analyzer,
    /// All that the analyzer was made from: the files' revision, the name and the reflection.
    made_from: (u64, String, String),
    placed_notes: Vec<Finding>,
}

/// The last full run on a draft.
#[derive(Default)]
pub struct Run {
    pub draft_id: String,
    /// As the page stores them.
    pub notes: String,
    pub outcome: Option<Outcome>,
}

impl Desk {
    pub(super) fn open(&mut self, draft: Draft) -> &mut OpenDraft {
        let Draft { id, name, text, reflection, notes } = draft;
        let made_from = (self.files.revision, name, reflection);
        let mut open = match self.open.take() {
            Some(mut open) if open.made_from == made_from => {
                if open.analysis.document.text != text {
                    open.analysis = open.analyzer.analyze(text);
                }
                open
            }
            earlier => {
                let (setup, fault) = self.files.setup(&made_from.2);
                // What came from a Word file is markdown by now.
                let name = Path::new(&made_from.1);
                let name = if is_word(name) { &name.with_extension("md") } else { name };
                let mut analyzer = Analyzer::new(Arc::new(setup), Some(name));
                let (analysis, run) = (analyzer.analyze(text), earlier.map(|it| it.run));
                let (run, placed_notes) = (run.unwrap_or_default(), Vec::new());
                OpenDraft { analysis, fault, run, analyzer, made_from, placed_notes }
            }
        };
        if open.run.draft_id != id || open.run.notes != notes {
            open.run = Run { draft_id: id, notes, outcome: None };
        }
        if open.run.outcome.is_none() && !open.run.notes.is_empty() {
            open.run.outcome = Outcome::remembered(&open.analysis, &Notes::read(&open.run.notes));
        }
        let outcome = open.run.outcome.as_ref();
        open.placed_notes = outcome.map(|it| it.notes(&open.analysis)).unwrap_or_default();
        self.open.insert(open)
    }
}

impl OpenDraft {
    pub fn text(&self) -> &str {
        &self.analysis.document.text
    }

    pub fn marked(&self) -> Marked<'_> {
        Marked { analysis: &self.analysis, notes: &self.placed_notes }
    }

    /// Nothing is judged or fixed under other settings than the writer's.
    pub fn ensure_ready(&self) -> Result<()> {
        if let Some(fault) = &self.fault {
            bail!("Mend this first, under “Your files”: {fault}");
        }
        self.analysis.ensure_checked()
    }
}

/// A run's notes, which the page keeps beside the draft as one text.
#[derive(Default)]
pub struct Notes(Mutex<BTreeMap<String, Value>>);

impl Notes {
    pub fn read(stored: &str) -> Notes {
        Notes(serde_json::from_str(stored).unwrap_or_default())
    }

    pub fn stored(&self) -> String {
        serde_json::to_string(&self.0).expect("plain data")
    }
}

impl Store for Notes {
    fn get(&self, key: u128) -> Option<Value> {
        self.0.lock().ok()?.get(&key.to_string()).cloned()
    }

    fn put(&self, key: u128, value: Value) {
        _ = self.0.lock().map(|mut notes| notes.insert(key.to_string(), value));
    }
}
