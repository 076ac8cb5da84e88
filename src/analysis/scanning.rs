//! Runs the patterns over a document, and keeps each block's hits for as long as the block stays.

use std::sync::Arc;

use super::{Setup, script_keys};
use crate::document::{Document, Kind};
use crate::rules::{Finding, MAX_FINDINGS, Scope};
use crate::text::Memo;

#[derive(Default)]
pub struct Scans {
    hits: Memo<Arc<[Finding]>>,
}

impl Scans {
    /// Adds the hits of every block that lie in their rule's scope and in nobody else's words.
    pub fn scan(&mut self, setup: &Setup, document: &Document, found: &mut Vec<Finding>) {
        let is_script = document.kind == Kind::Script;
        let has_process_pillar = script_keys::has_process_pillar(document);
        let is_educational = script_keys::is_educational(document);
        for block in document.blocks.iter().filter(|block| document.counted(block).next().is_some())
        {
            if found.len() > MAX_FINDINGS {
                break;
            }
            let key = if is_script { !block.id } else { block.id };
            for hit in self.hits.get(key, || setup.scan(block, is_script).into()).iter() {
                let span = block.source(hit.span);
                let is_in_scope = match hit.rule.scope {
                    Scope::Everywhere | Scope::Script => true,
                    Scope::Close => document.close.overlaps(span),
                    Scope::ProcessPillar => has_process_pillar,
                    Scope::Educational => is_educational,
                };
                if is_in_scope
                    && document.counts(block, hit.span)
                    && !document.protected.overlaps(span)
                {
                    found.push(Finding { span, ..hit.clone() });
                }
            }
        }
        self.hits.forget_unused();
    }
}
