//! Reads a document as a script: what the audience gets, and what is scaffolding.
//!
//! Each block is cut into cues once, by what it shows alone. The rest is redone on each keystroke
//! and so reads no text: the [`outline`] lays titles and labels over the lines, the [`convention`]
//! says where this script keeps its speech, [`beats`] follow from what is heard, and [`doubts`] from
//! what is not.

mod beats;
mod convention;
mod corrections;
mod doubts;
mod line;
mod outline;
mod roles;
mod signs;
#[cfg(test)]
mod tests;

pub use self::beats::Beat;
use self::beats::Beats;
use self::convention::Convention;
pub use self::doubts::{Basis, Unread, UnreadKind};
use self::line::{Form, Line};
use self::outline::Outline;
use self::roles::Role;
pub use self::signs::{Sign, Signs};
pub(super) use self::signs::{may_be_script, says_script};
use super::Length;
use super::block::{Block, Doubt};
use super::cues::Passage;
use super::cues::reason::Reason;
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
    /// `named` is what the file's name or its frontmatter says.
    pub fn of(blocks: &[Block], wants_signs: bool, named: Option<Sign>) -> Layout {
        let outline = Outline::of(blocks);
        let convention = Convention::of(&outline);
        let roles: Vec<Role> =
            outline.lines.iter().map(|it| convention.role(&outline, it)).collect();
        let basis = |(line, role): (&Line, &Role)| match *role {
            Role::Scaffolding(reason) => Some(doubts::basis(&outline, &convention, line, reason)),
            Role::Heard(_) => None,
        };
        let bases: Vec<Option<Basis>> = outline.lines.iter().zip(&roles).map(basis).collect();
        let Beats { beats, close, endings, spoken_words, length } =
            beats::read(&outline, &convention, &roles);
        let marked = |&(span, reason)| Scaffolding { span, reason, basis: Basis::Marked };
        let mut layout = Layout {
            heard: Vec::with_capacity(roles.len()),
            unread: doubts::unread(&outline, &convention, &roles, &bases),
            scaffolding: outline.asides.iter().map(marked).collect(),
            beats,
            close,
            spoken_words,
            length,
            ..Layout::default()
        };
        for (at, line) in outline.lines.iter().enumerate() {
            let may_close = endings.overlaps(Span::new(at, at + 1));
            layout.add_line(&convention, line, roles[at], bases[at], may_close);
        }
        layout.scaffolding.sort_unstable_by_key(|it| it.span);
        if wants_signs {
            layout.signs = signs::read(&outline, &convention, &roles, named);
        }
        layout
    }

    fn add_line(
        &mut self,
        convention: &Convention,
        line: &Line,
        role: Role,
        basis: Option<Basis>,
        may_close: bool,
    ) {
        let basis = basis.unwrap_or(Basis::Marked);
        let label = line.label.filter(|_| line.is_first);
        if basis == Basis::Doubtful {
            let start = label.map_or(line.text.span.start, |it| it.span.start);
            let span = Span::new(start, line.text.span.end);
            let is_sentence = line.text.is_sentence;
            let may_close = may_close && (is_sentence || line.form != Form::List);
            self.doubts.push((line.index, Doubt { span, is_sentence, may_close }));
        }
        let label = label.map(|label| (label.span, 0, convention.label_role(line, role)));
        let role = match role {
            Role::Scaffolding(_) if line.is_title => Role::Scaffolding(Reason::Title),
            role => role,
        };
        for (span, words, role) in
            label.into_iter().chain([(line.text.span, line.text.words, role)])
        {
            match role {
                _ if span.is_empty() => {}
                Role::Heard(channel) => {
                    let passage = Passage { span, channel, words, continues: false };
                    add(&mut self.heard, line.index, passage);
                }
                Role::Scaffolding(reason) => {
                    let span = line.block.source(span);
                    self.scaffolding.push(Scaffolding { span, reason, basis });
                }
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
