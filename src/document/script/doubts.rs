//! Tells scaffolding that the writer marked from what is only inferred, and finds the inferred
//! lines that could be speech. Only a mark is sure.

use std::ops::Range;

use super::convention::Convention;
use super::line::{Claim, Form, Line};
use super::outline::{Opening, Outline};
use super::roles::Role;
use crate::document::BlockKind;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::cues::reason::Reason;
use crate::document::labels::Name;
use crate::text::{Span, SpanSet};

/// What a line's place among the scaffolding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A bracket, a label, a heading or the writer's correction.
    Marked,
    Inferred,
    /// It is inferred, and it reads as speech might.
    Doubtful,
}

/// Doubtful text that is worth a warning even if it breaks no rule.
#[derive(Debug, PartialEq)]
pub struct Unread {
    pub kind: UnreadKind,
    /// Where the warning stands, in the source.
    pub span: Span,
    /// The lines or the heading on which a correction settles it.
    pub places: SpanSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreadKind {
    /// This many of a hundred words inside the beats are set aside.
    Share(usize),
    /// A section after the last beat, which may be the close.
    LastSection,
}

/// A line of this many words may be said even with no full stop.
const PHRASE_WORDS: usize = 4;
/// From this share of the words inside the beats, the convention itself is in doubt.
const LARGE_PERCENT: usize = 33;
const FEWEST_WORDS: usize = 15;

/// `reason` is why the line is scaffolding.
pub fn basis(outline: &Outline, convention: &Convention, line: &Line, reason: Reason) -> Basis {
    if reason == Reason::Corrected || is_marked(outline, convention, line) {
        Basis::Marked
    } else if could_be_speech(outline, convention, line) {
        Basis::Doubtful
    } else {
        Basis::Inferred
    }
}

fn is_marked(outline: &Outline, convention: &Convention, line: &Line) -> bool {
    let is_marked_by_form =
        line.is_title || line.block.is_task || line.block.kind == BlockKind::TableHeader;
    if is_marked_by_form || outline.describes_shot(line) && !line.wording().is_personal() {
        return true;
    }
    let Claim::Named(name @ (Name::Notes | Name::Direction | Name::Fact | Name::Headline)) =
        convention.claim(outline, line)
    else {
        return false;
    };
    let section = &outline.sections[line.section];
    match line.label {
        _ if line.claim == Claim::Named(Name::Speech) => false,
        _ if line.claim != Claim::Named(name) => {
            // Beside the beats, "Music" and "Tips" may be what a section is about.
            let is_topic = name != Name::Notes && section.anchor.is_none();
            section.field == Some(name) && section.is_field_listed && !is_topic
        }
        // A label marks the text that it stands on. How far it reaches beyond that is a guess.
        Some(label) if line.form != Form::Cell => {
            let is_label = label.is_marked || matches!(name, Name::Notes | Name::Direction);
            line.is_at_label && is_label && (label.is_listed || label.name != name)
        }
        // A table's column, a footnote or a callout.
        _ => true,
    }
}

/// Inside the beats it takes little. Outside them, the line's place speaks against it already.
fn could_be_speech(outline: &Outline, convention: &Convention, line: &Line) -> bool {
    let (text, wording) = (line.text, line.wording());
    let is_inside = convention.extent.contains(&line.section);
    let is_listed_note = line.form == Form::List
        && matches!(
            convention.claim(outline, line),
            Claim::Named(Name::Notes | Name::Direction | Name::Fact)
        );
    if text.words < 2 || is_listed_note && !is_inside {
        return false;
    }
    // Two grounds that agree leave no doubt: the line's wording or type, and its place or the convention.
    let looks_like_direction = text.is_italic || wording.films || wording.orders;
    let is_own_words =
        wording.is_personal() && !text.is_italic || wording.says_i || line.form == Form::Quoted;
    if looks_like_direction && !is_own_words && (convention.is_marked || !is_inside) {
        return false;
    }
    let is_paragraph = line.form == Form::Paragraph || line.form.is_set_apart();
    match line.form {
        _ if text.is_sentence => true,
        Form::Quoted if text.words >= PHRASE_WORDS => true,
        _ if is_inside => text.words >= PHRASE_WORDS && (is_own_words || !wording.describes()),
        _ => is_paragraph && is_own_words && text.words >= PHRASE_WORDS,
    }
}

/// The doubts that need no hit of a rule. `bases` has one entry for each line that is scaffolding.
pub fn unread(
    outline: &Outline,
    convention: &Convention,
    roles: &[Role],
    bases: &[Option<Basis>],
) -> Vec<Unread> {
    let doubtful: Vec<&Line> = outline
        .lines
        .iter()
        .zip(bases)
        .filter(|(_, basis)| **basis == Some(Basis::Doubtful))
        .map(|(line, _)| line)
        .collect();
    if doubtful.is_empty() {
        return Vec::new();
    }
    let is_heard = |(_, role): &(&Line, &Role)| matches!(role, Role::Heard(_));
    let heard = words(outline.lines.iter().zip(roles).filter(is_heard).map(|it| it.0));
    // Beside the dialogue of a screenplay, much is action.
    let is_screenplay = outline.lines.iter().zip(roles).filter(is_heard).any(|(line, _)| {
        line.label.is_some_and(|it| it.is_cue) && outline.sections[line.section].name == Name::Scene
    });
    let share = large_share(&doubtful, &convention.extent, heard).filter(|_| !is_screenplay);
    share.into_iter().chain(last_section(outline, convention, &doubtful)).collect()
}

fn large_share(doubtful: &[&Line], beats: &Range<usize>, heard: usize) -> Option<Unread> {
    let inside = || doubtful.iter().copied().filter(|line| beats.contains(&line.section));
    let unread = words(inside().filter(|line| reads_as_narration(line)));
    let percent = unread * 100 / (unread + heard).max(1);
    if unread < FEWEST_WORDS || percent < LARGE_PERCENT {
        return None;
    }
    let places: SpanSet = inside().filter(|line| reads_as_narration(line)).map(source).collect();
    let span = places.iter().next()?;
    Some(Unread { kind: UnreadKind::Share(percent), span, places })
}

/// The section right after the last beat, if it stands beside the beats and goes on in sentences.
fn last_section(outline: &Outline, convention: &Convention, doubtful: &[&Line]) -> Option<Unread> {
    let sections = &outline.sections;
    let has_text = |at: &usize| {
        let next = outline.lines.partition_point(|line| line.section < *at);
        outline.lines.get(next).is_some_and(|line| line.section == *at)
    };
    let index = (convention.extent.end..sections.len()).find(has_text)?;
    let section = &sections[index];
    let lines = || {
        doubtful.iter().copied().filter(|line| {
            line.section == index && line.label.is_none() && reads_as_narration(line)
        })
    };
    let all = outline.lines.iter().filter(|line| line.section == index && !line.is_title);
    if section.field.is_some() || words(lines()) * 2 <= words(all) {
        return None;
    }
    let heading = match (section.block, section.title) {
        (Some(block), Some(title))
            if section.opening == Opening::Title && section.level < LINE_LEVEL =>
        {
            Some(block.source(title.span))
        }
        _ => None,
    };
    let places: SpanSet = match heading {
        // A correction on a heading would hold for the sections under it too.
        Some(heading) if sections.get(index + 1).is_none_or(|it| it.parent != index) => {
            [heading].into_iter().collect()
        }
        _ => lines().map(source).collect(),
    };
    let span = heading.or(places.iter().next())?;
    Some(Unread { kind: UnreadKind::LastSection, span, places })
}

/// Whole sentences in a paragraph, with nothing of a direction in their wording.
fn reads_as_narration(line: &Line) -> bool {
    line.text.is_sentence
        && (line.form == Form::Paragraph || line.form.is_set_apart())
        && !line.text.is_italic
        && !line.wording().describes()
}

fn source(line: &Line) -> Span {
    line.block.source(line.text.span)
}

fn words<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> usize {
    lines.map(|line| line.text.words).sum()
}
