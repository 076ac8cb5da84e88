//! Everything that one version says, wherever it says it.

use std::collections::{HashMap, HashSet};

use super::Placed;
use crate::language::lexicon::preserve::POINTING_BACK;
use crate::language::{FactKind, Mention, Strength};
use crate::preserve::alignment::Alignment;
use crate::preserve::statement::Statement;

#[derive(Default)]
pub struct Inventory {
    words: HashSet<String>,
    parts: HashSet<String>,
    /// The first few mentions of each key.
    mentions: HashMap<String, Vec<Context>>,
}

/// What a figure counts, and the stems of its clause.
type Context = (Option<u64>, Vec<u64>);

const MENTIONS_KEPT: usize = 16;

impl Inventory {
    pub fn of(alignment: &Alignment, side: usize) -> Inventory {
        let mut inventory = Inventory::default();
        let side = &alignment.sides[side];
        side.changed().for_each(|statement| inventory.add(statement));
        side.read(|unit| unit.statement.is_none()).for_each(|(_, it)| inventory.add(&it));
        inventory
    }

    fn add(&mut self, statement: &Statement) {
        for word in statement.words() {
            if !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
        for fact in Placed::all(statement, 0).filter(|it| it.mention.strength > Strength::Echo) {
            self.parts.extend(fact.mention.parts.iter().cloned());
            for key in &fact.mention.keys {
                let known = self.mentions.entry(key.clone()).or_default();
                if known.len() < MENTIONS_KEPT {
                    known.push((fact.counted(), statement.clause(&fact.mention.tokens)));
                }
            }
        }
    }

    pub fn has(&self, mention: &Mention) -> bool {
        mention.keys.iter().any(|key| {
            self.mentions.contains_key(key)
                || self.parts.contains(key)
                || mention.kind == FactKind::Name && key != "us" && self.words.contains(key)
        })
    }

    /// Whether `fact` only says again what this version says elsewhere. The same figure about
    /// something else is another fact.
    pub fn is_repeated_by(&self, fact: &Placed) -> bool {
        if fact.is_name() {
            return self.has(fact.mention);
        }
        let points_back =
            POINTING_BACK.contains(fact.statement.word(fact.mention.tokens.start.wrapping_sub(1)));
        let clause = fact.statement.clause(&fact.mention.tokens);
        let mut others =
            fact.mention.keys.iter().filter_map(|key| self.mentions.get(key)).flatten();
        others.any(|(counted, stems)| {
            points_back
                || counted.is_some() && *counted == fact.counted()
                || clause.iter().filter(|stem| stems.contains(stem)).count() * 3 >= clause.len() * 2
        })
    }
}
