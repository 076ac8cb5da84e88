//! Reads a document as a script: what the audience gets, and what is scaffolding.
//!
//! Each block is cut into [`cues`] once, by what it shows alone. The rest is redone on each keystroke
//! and so reads no text: the [`outline`] lays titles and labels over the lines, the [`convention`]
//! says where this script keeps its speech, and [`beats`] follow from what is heard.

mod beats;
mod convention;
mod corrections;
mod cues;
mod directions;
mod labels;
mod leads;
mod outline;
mod roles;
mod signs;
#[cfg(test)]
mod tests;
mod timecode;
mod wording;

pub use self::beats::Beat;
use self::convention::Convention;
pub use self::corrections::Correction;
pub use self::cues::{Channel, Cues, Passage};
pub(super) use self::directions::credited_name;
pub(super) use self::labels::{Name, name_of};
use self::outline::Outline;
pub use self::roles::Reason;
use self::roles::Role;
pub use self::signs::Sign;
pub(super) use self::signs::{may_be_script, says_script};
pub(super) use self::timecode::Timecode;
pub use self::timecode::seconds_in;
use super::Block;
use crate::text::{Span, SpanSet};

/// A document's blocks as a script, whether or not it turns out to be one.
pub(super) struct Layout {
    /// What the audience gets, each with the index of its block.
    pub heard: Vec<(usize, Passage)>,
    pub scaffolding: Vec<(Span, Reason)>,
    pub beats: Vec<Beat>,
    pub close: SpanSet,
    pub spoken_words: usize,
    pub signs: Vec<Sign>,
}

impl Layout {
    /// `named` is what the file's name or its frontmatter says.
    pub fn of(blocks: &[Block], wants_signs: bool, named: Option<Sign>) -> Layout {
        let outline = Outline::of(blocks);
        let convention = Convention::of(&outline);
        let roles: Vec<Role> =
            outline.lines.iter().map(|it| convention.role(&outline, it)).collect();
        let (mut heard, mut scaffolding) =
            (Vec::with_capacity(roles.len()), outline.asides.clone());
        for (line, &role) in outline.lines.iter().zip(&roles) {
            let label = line
                .label
                .filter(|_| line.is_first)
                .map(|label| (label, convention.label_role(line, role)));
            let label = label.map(|(label, role)| (label.span, 0, role));
            let role = match role {
                Role::Scaffolding(_) if line.is_title => Role::Scaffolding(Reason::Title),
                role => role,
            };
            for (span, words, role) in
                label.into_iter().chain([(line.text.span, line.text.words, role)])
            {
                match role {
                    _ if span.is_empty() => {}
                    Role::Heard(channel) => add(
                        &mut heard,
                        line.index,
                        Passage { span, channel, words, continues: false },
                    ),
                    Role::Scaffolding(reason) => {
                        scaffolding.push((line.block.source(span), reason))
                    }
                }
            }
        }
        scaffolding.sort_unstable_by_key(|(span, _)| *span);
        let (beats, close, spoken_words) = beats::read(&outline, &convention, &roles);
        let signs = if wants_signs {
            signs::read(&outline, &convention, &roles, named)
        } else {
            Vec::new()
        };
        Layout { heard, scaffolding, beats, close, spoken_words, signs }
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
