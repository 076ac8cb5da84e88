//! Keeps a run's notes in a store, filed under the audit that the script stores. They come
//! back for as long as the script holds that audit, however it is edited, moved or renamed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::outcome::{Earlier, Judgement, Note, Ruling};
use super::{Outcome, World};
use crate::analysis::Analysis;
use crate::audit::{Change, Record, Status, Violation};
use crate::document::Document;
use crate::judge::Store;
use crate::operations::pin::Pin;
use crate::rules::Gate;

#[derive(Serialize, Deserialize)]
struct Notes {
    /// By gate number.
    gates: BTreeMap<u8, Option<Judgement>>,
}

impl Outcome {
    /// Files the notes under the audit in `audited`, which has to be this run's.
    pub fn remember(&self, audited: &Document, store: &dyn Store) {
        let Some(record) = Record::read(audited) else { return };
        let gates = self.rulings.keys().map(|&gate| (gate.number(), self.judgement(gate).cloned()));
        let notes = Notes { gates: gates.collect() };
        if notes.gates.values().any(Option::is_some)
            && let Ok(notes) = serde_json::to_value(notes)
        {
            store.put(key(&record), notes);
        }
    }

    /// The run behind the script's audit, if it was made on this machine.
    pub fn remembered(script: &Analysis, store: &dyn Store) -> Option<Outcome> {
        let record = Record::read(&script.document)?;
        let mut notes = filed(&record, store)?;
        let mut outcome = Outcome::begin(script, &[], World::of_judge(None));
        for gate in Gate::JUDGED.into_iter().filter(|&it| record.status(it) != Status::Skipped) {
            let judgement = (record.status(gate) != Status::NotJudged).then(|| notes.remove(&gate));
            outcome.rule(gate, judgement.flatten().map_or(Ruling::NotAsked, Ruling::Judged));
        }
        Some(Outcome {
            is_stake_advisory: record.status(Gate::Stake) == Status::Warned,
            judge: record.model,
            seal: record.seal,
            reflection: record.reflection,
            earlier: Earlier { notes, ..Earlier::default() },
            ..outcome
        })
    }
}

impl Earlier {
    /// Where the notes are not on this machine, the audit's own violations stand in for them.
    pub(super) fn of(script: &Analysis, store: &dyn Store) -> Earlier {
        let document = &script.document;
        let Some(record) = Record::read(document) else { return Earlier::default() };
        let change = script.change_since(record.seal);
        let is_same_speech = change != Some(Change::Text);
        let note = |violation: &Violation| {
            let pin = violation.passage(document).map(|span| Pin::new(document, span));
            Some(Note {
                rule: violation.rule.clone(),
                is_quoted: pin.is_some(),
                pin: pin.or(is_same_speech.then_some(Pin::Top))?,
                reason: violation.why.clone(),
                advice: String::new(),
            })
        };
        let mut notes = filed(&record, store).unwrap_or_default();
        let mut failures = BTreeMap::new();
        for gate in Gate::JUDGED {
            let listed = || record.violations_of(gate).filter_map(note).collect();
            let judgement = notes
                .entry(gate)
                .or_insert_with(|| Judgement { notes: listed(), evidence: vec![] });
            if change.is_some() {
                judgement.evidence.clear();
            }
            if is_same_speech && matches!(record.status(gate), Status::Failed | Status::Warned) {
                failures.insert(gate, record.status(gate));
            }
        }
        notes.retain(|_, it| !it.notes.is_empty() || !it.evidence.is_empty());
        Earlier { notes, failures, judge: record.model }
    }
}

fn filed(record: &Record, store: &dyn Store) -> Option<BTreeMap<Gate, Judgement>> {
    let notes: Notes = serde_json::from_value(store.get(key(record))?).ok()?;
    Some(notes.gates.into_iter().filter_map(|(gate, it)| Gate::numbered(gate).zip(it)).collect())
}

fn key(record: &Record) -> u128 {
    let model = record.model.as_deref().unwrap_or_default();
    xxh3_128(format!("{} {} {model}", record.seal.hash(), record.time).as_bytes())
}
