//! Reads a document as a script: what the audience gets, and what is scaffolding.
//!
//! Each block is cut into cues once, by what it shows alone. The rest is redone on each keystroke
//! and so reads no text: the [`outline`] lays titles and labels over the lines, [`rulings`] settle
//! the marked ones, and a small [`model`] weighs the [`evidence`] on the others. [`beats`] follow
//! from what is heard, and [`doubts`] from what is not.

mod beats;
mod claims;
mod doubts;
pub(super) mod evidence;
mod line;
pub(super) mod model;
pub(super) mod outline;
pub(super) mod reading;
pub(super) mod rulings;
pub(super) mod signs;
#[cfg(test)]
mod tests;

pub use self::beats::Beat;
use self::beats::Beats;
pub use self::doubts::{Basis, Unread, UnreadKind};
use self::line::{Form, Line};
use self::model::WEIGHTS;
use self::outline::Outline;
use self::reading::{Reading, Role};
use self::signs::Evidence;
pub(super) use self::signs::{Naming, may_be_script};
pub use self::signs::{Sign, Signs};
use super::block::{Block, Doubt};
use super::cues::Passage;
use super::cues::reason::Reason;
use super::labels::Name;
use super::{Correction, Length};
use crate::text::{Span, SpanSet};

/// A stretch of the source that the audience does not get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaffolding {
    pub span: Span,
    pub reason: Reason,
    pub basis: Basis,
}

/// A document's blocks as a script, whether or not it turns out to be one.
#[derive(Default)]
pub(super) struct Layout {
    /// What the audience gets, each with the index of its block.
    pub heard: Vec<(usize, Passage)>,
    /// What it may get, each with the index of its block.
    pub doubts: Vec<(usize, Doubt)>,
    pub unread: Vec<Unread>,
    pub scaffolding: Vec<Scaffolding>,
    pub beats: Vec<Beat>,
    pub close: SpanSet,
    pub spoken_words: usize,
    pub length: Length,
    pub signs: Signs,
}

impl Layout {
    /// The signs are weighed only if there is a `naming`.
    pub fn of(blocks: &[Block], naming: Option<Naming>) -> Layout {
        let outline = Outline::of(blocks);
        let reading = Reading::of(&outline, &WEIGHTS);
        let Beats { beats, close, endings, spoken_words, length } = beats::read(&outline, &reading);
        let marked = |&(span, reason)| Scaffolding { span, reason, basis: Basis::Marked };
        let weigh = |naming| Evidence::of(&outline, &reading, naming).weigh(&WEIGHTS.kind);
        let mut layout = Layout {
            heard: Vec::with_capacity(outline.lines.len()),
            scaffolding: outline.asides.iter().map(marked).collect(),
            beats,
            close,
            spoken_words,
            length,
            signs: naming.map(weigh).unwrap_or_default(),
            ..Layout::default()
        };
        let mut doubtful = Vec::new();
        for (at, (line, &role)) in outline.lines.iter().zip(&reading.roles).enumerate() {
            let basis = doubts::basis(&outline, &reading, line, role);
            if basis == Basis::Doubtful {
                let is_likely = doubts::is_likely(&outline, line, role);
                let may_close = endings.overlaps(Span::new(at, at + 1))
                    && (line.text.is_sentence || line.form != Form::List);
                layout
                    .doubts
                    .push((line.index, Doubt { span: line.with_label(), is_likely, may_close }));
                doubtful.push(line);
            }
            if let Some(label) = line.label.filter(|_| line.is_first) {
                // "**Speed:** it loads at once" is all said, but no label that the writer had to overrule.
                let is_wording = matches!(label.name, Name::Unknown | Name::Fact)
                    && !label.is_shouted
                    && !line.has_speaker
                    && line.text.correction != Some(Correction::Spoken);
                let is_label = matches!(role, Role::Heard(_)) && !is_wording;
                layout.add(
                    line,
                    label.span,
                    0,
                    if is_label { Role::Marked(Reason::Label) } else { role },
                    basis,
                );
            }
            layout.add(line, line.text.span, line.text.words, role, basis);
        }
        layout.unread = doubts::unread(&outline, &reading, &doubtful);
        layout.scaffolding.sort_unstable_by_key(|it| it.span);
        layout
    }

    fn add(&mut self, line: &Line, span: Span, words: usize, role: Role, basis: Basis) {
        match role {
            _ if span.is_empty() => {}
            Role::Heard(channel) => {
                add(&mut self.heard, line.index, Passage { span, channel, words, continues: false })
            }
            Role::Marked(reason) | Role::Inferred(reason, _) => {
                self.scaffolding.push(Scaffolding { span: line.block.source(span), reason, basis });
            }
        }
    }
}

/// Joins a passage to the one before it if only a space lies between them.
fn add(heard: &mut Vec<(usize, Passage)>, block: usize, passage: Passage) {
    match heard.last_mut() {
        Some((at, last)) if *at == block && last.channel == passage.channel => {
            if passage.span.start <= last.span.end + 1 {
                last.span.end = passage.span.end;
                last.words += passage.words;
            } else {
                heard.push((block, passage));
            }
        }
        _ => heard.push((block, passage)),
    }
}
