//! Holds the figures of a script to its reflection, the canon and its sources. The writer knows more
//! than their notes say, so only a contradiction warns.

mod counted;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use self::counted::Counted;
use super::Setup;
use super::reflection::Reflection;
use crate::document::{Block, Document, Kind, ParseOptions};
use crate::language::sentences;
use crate::rules::{Finding, RuleId};
use crate::text::{Memo, Span, plain};

/// A figure is tried against this many of the notes' that have its subject.
const MOST_COMPARED: usize = 200;

/// Keeps the notes' figures, and each block's with their findings, for as long as they stay.
#[derive(Default)]
pub struct Figures {
    notes: Memo<Notes>,
    blocks: Memo<Arc<[Held]>>,
}

#[derive(Default)]
struct Notes {
    figures: Vec<Noted>,
    by_subject: HashMap<(&'static str, Option<u64>), Vec<usize>>,
    by_key: HashMap<String, Vec<usize>>,
}

struct Noted {
    figure: Counted,
    /// Where it stands, and its sentence.
    place: Arc<str>,
    sentence: String,
}

/// A figure of the script, and what the notes say of it. Both lists have indexes of the notes' figures.
struct Held {
    span: Span,
    /// Those that count the same and agree.
    confirms: Vec<usize>,
    /// Those that count the same and differ, the likeliest first.
    contradicts: Vec<usize>,
    is_backed: bool,
}

impl Figures {
    pub fn check(
        &mut self,
        document: &Document,
        reflection: Option<&Reflection>,
        setup: &Setup,
        found: &mut Vec<Finding>,
    ) {
        if let Some(reflection) = reflection {
            self.compare(document, reflection, setup, found);
        }
        self.notes.forget_unused();
        self.blocks.forget_unused();
    }

    fn compare(
        &mut self,
        document: &Document,
        reflection: &Reflection,
        setup: &Setup,
        found: &mut Vec<Finding>,
    ) {
        // A file that changes gets a new setup, and so new memos.
        let mut hasher = Xxh3::with_seed(document.language as u64);
        hasher.update(reflection.file.as_os_str().as_encoded_bytes());
        document.sources.iter().for_each(|source| hasher.update(source.excerpt.as_bytes()));
        let key = hasher.digest128();
        let notes = self.notes.get(key, || Notes::of(document, reflection, setup));
        let mut spoken: Vec<(Span, Arc<[Held]>, usize)> = Vec::new();
        for block in document.blocks.iter().filter(|it| it.passages().next().is_some()) {
            let all = self.blocks.get(block.id ^ key, || {
                let figures = figures_of(block, document).filter(Counted::is_claim);
                figures.map(|figure| notes.hold(&figure)).collect()
            });
            for (index, held) in all.iter().enumerate() {
                let span = block.source(held.span);
                if document.counts(block, held.span) && !document.protected.overlaps(span) {
                    spoken.push((span, all.clone(), index));
                }
            }
        }
        // A script that also gives the notes' figure means something else by the other one.
        let mut is_confirmed = vec![false; notes.figures.len()];
        for &noted in spoken.iter().flat_map(|(_, all, index)| &all[*index].confirms) {
            is_confirmed[noted] = true;
        }
        for (span, all, index) in spoken {
            let (held, words) = (&all[index], plain::shortened(&document.text[span], 40));
            if let Some(&noted) = held.contradicts.iter().find(|&&it| !is_confirmed[it]) {
                let Noted { place, sentence, .. } = &notes.figures[noted];
                let what = format!("The script has “{words}”, and {place} says: “{sentence}”");
                found.push(Finding::new(RuleId::AUDIT_CONTRADICTED_FIGURE, span, &what));
            } else if !held.is_backed {
                let what = format!("“{words}” is in none of your notes or sources.");
                found.push(Finding::new(RuleId::AUDIT_UNBACKED_FIGURE, span, &what));
            }
        }
    }
}

impl Notes {
    fn of(script: &Document, reflection: &Reflection, setup: &Setup) -> Notes {
        let mut notes = Notes::default();
        notes.add(&reflection.name(), &reflection.thought);
        setup.canon.files().for_each(|file| notes.add(&file.name(), &file.text));
        script.sources.iter().for_each(|source| notes.add("a source", &source.excerpt));
        notes
    }

    fn add(&mut self, place: &str, text: &str) {
        let place: Arc<str> = place.into();
        let as_prose = ParseOptions { kind: Some(Kind::Prose), ..ParseOptions::default() };
        let document = Document::parse(text, as_prose);
        for block in &document.blocks {
            for figure in figures_of(block, &document) {
                let index = self.figures.len();
                self.by_subject.entry(figure.subject()).or_default().push(index);
                for key in figure.mention.keys.iter().chain(&figure.mention.parts) {
                    self.by_key.entry(key.clone()).or_default().push(index);
                }
                let sentence = plain::shortened(&block.text[figure.sentence], 160);
                self.figures.push(Noted { figure, place: place.clone(), sentence });
            }
        }
    }

    fn hold(&self, figure: &Counted) -> Held {
        let kin = self.by_subject.get(&figure.subject()).map_or(&[][..], Vec::as_slice);
        let kin = || kin.iter().take(MOST_COMPARED).map(|&at| (at, &self.figures[at].figure));
        let alike = kin().filter_map(|(at, noted)| Some((at, figure.likeness(noted)?)));
        let (confirms, mut contradicts): (Vec<_>, Vec<_>) =
            alike.partition(|&(at, _)| figure.agrees_with(&self.figures[at].figure));
        let is_counted = figure.subject().1.is_some();
        let is_near = kin().any(|(_, noted)| figure.agrees_with(noted));
        let is_derived = is_sum_or_rest(figure, &kin().map(|it| it.1).collect::<Vec<_>>());
        if !confirms.is_empty() || is_counted && is_near || is_derived {
            contradicts.clear();
        }
        contradicts.sort_by_key(|&(_, likeness)| std::cmp::Reverse(likeness));
        let is_listed = figure.mention.keys.iter().any(|key| self.by_key.contains_key(key));
        let [confirms, contradicts] =
            [confirms, contradicts].map(|all| all.into_iter().map(|it| it.0).collect());
        Held {
            span: figure.span,
            confirms,
            contradicts,
            is_backed: is_listed || is_near || is_derived,
        }
    }
}

/// "34 liked it", where 7 of 41 did not.
fn is_sum_or_rest(figure: &Counted, kin: &[&Counted]) -> bool {
    let Some((value, _)) = figure.value() else { return false };
    let in_one_sentence = kin.windows(2).filter(|pair| pair[0].sentence == pair[1].sentence);
    let mut pairs =
        in_one_sentence.filter_map(|pair| Some((pair[0].value()?.0, pair[1].value()?.0)));
    pairs.any(|(one, other)| one + other == value || (one - other).abs() == value)
}

fn figures_of<'a>(
    block: &'a Block,
    document: &Document,
) -> impl Iterator<Item = Counted> + use<'a> {
    let language = block.votes.winner().unwrap_or(document.language);
    let read = move |sentence| counted::read(&block.text, sentence, &block.hidden, language);
    sentences(&block.text).into_iter().flat_map(read)
}
