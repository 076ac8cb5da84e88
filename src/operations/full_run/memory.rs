//! Keeps a run's notes in the user's cache, filed under the audit that the script stores. They come
//! back for as long as the script holds that audit, however it is edited, moved or renamed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::Outcome;
use super::outcome::{Judgement, Ruling};
use crate::analysis::Analysis;
use crate::audit::Record;
use crate::document::Document;
use crate::project::Store;
use crate::rules::Gate;

const FOLDER: &str = "notes";

#[derive(Serialize, Deserialize)]
struct Notes {
    /// The hash of the text that was judged.
    hash: String,
    is_stake_advisory: bool,
    has_reflection: bool,
    /// By gate number. A gate that applies but was not judged has none.
    gates: BTreeMap<u8, Option<Judgement>>,
}

impl Outcome {
    /// Files the notes under the audit in `audited`, which has to be this run's.
    pub fn remember(&self, audited: &Document) {
        let (Some(store), Some(record)) = (Store::in_cache(FOLDER), Record::read(audited)) else {
            return;
        };
        let gates = self.rulings.keys().map(|&gate| (gate.number(), self.judgement(gate).cloned()));
        let notes = Notes {
            hash: self.hash.to_string(),
            is_stake_advisory: self.is_stake_advisory,
            has_reflection: self.has_reflection,
            gates: gates.collect(),
        };
        if notes.gates.values().any(Option::is_some)
            && let Err(error) = store.write(key(&record), &notes)
        {
            tracing::warn!("cannot keep the judge's notes: {error}");
        }
    }

    /// The run behind the script's audit, if it was made on this machine.
    pub fn remembered(document: &Document) -> Option<Outcome> {
        let record = Record::read(document)?;
        let notes: Notes = Store::in_cache(FOLDER)?.read(key(&record))?;
        let mut outcome = Outcome::begin(document, &[], None);
        for (number, judgement) in notes.gates {
            outcome
                .rule(Gate::numbered(number)?, judgement.map_or(Ruling::NotAsked, Ruling::Judged));
        }
        Some(Outcome {
            judge: record.model,
            hash: notes.hash.parse().ok()?,
            is_stake_advisory: notes.is_stake_advisory,
            has_reflection: notes.has_reflection,
            ..outcome
        })
    }

    /// A gate that keeps its verdict keeps its notes too.
    pub(super) fn keep_earlier_notes(&mut self, analysis: &Analysis) {
        let kept = self.kept_gates(analysis);
        if !kept.is_empty()
            && let Some(earlier) = Outcome::remembered(&analysis.document)
        {
            let notes =
                kept.into_iter().filter_map(|gate| Some((gate, earlier.judgement(gate)?.clone())));
            self.remembered = notes.collect();
            self.is_stake_advisory |=
                earlier.is_stake_advisory && self.remembered.contains_key(&Gate::Stake);
        }
    }
}

fn key(record: &Record) -> u128 {
    let model = record.model.as_deref().unwrap_or_default();
    xxh3_128(format!("{} {} {model}", record.hash, record.time).as_bytes())
}
