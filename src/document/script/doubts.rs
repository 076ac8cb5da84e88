//! Finds the lines that are only inferred to be scaffolding and could be speech.

use std::ops::Range;

use super::line::{Form, Line, words};
use super::outline::{Opening, Outline};
use super::reading::{Reading, Role};
use crate::document::cues::leads::LINE_LEVEL;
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

/// In log odds: from where a line could be speech, and from where it well may be.
const POSSIBLE_FROM: f32 = -5.0;
const LIKELY_FROM: f32 = -1.5;
/// From this share of the words inside the beats, the convention itself is in doubt.
const LARGE_PERCENT: usize = 33;
const FEWEST_WORDS: usize = 15;

pub fn basis(outline: &Outline, reading: &Reading, line: &Line, role: Role) -> Basis {
    let Role::Inferred(_, odds) = role else { return Basis::Marked };
    let (text, wording, is_inside) = (line.text, line.wording(), outline.is_in_script(line));
    // Two grounds that agree leave no doubt: the line's wording or type, and its place or the convention.
    let looks_like_direction = (text.is_italic || wording.films || wording.orders)
        && !wording.says_i
        && line.form != Form::Quoted;
    let is_direction =
        looks_like_direction && (reading.marks_speech || !is_inside) && odds < LIKELY_FROM;
    let is_phrase =
        text.words >= 4 && (is_inside || odds > LIKELY_FROM || line.form == Form::Quoted);
    let is_possible = odds > POSSIBLE_FROM && (text.is_sentence || is_phrase) && !is_direction;
    if is_possible || is_likely(outline, line, role) { Basis::Doubtful } else { Basis::Inferred }
}

/// Whether a line that is set aside well may be speech.
pub fn is_likely(outline: &Outline, line: &Line, role: Role) -> bool {
    let Role::Inferred(_, odds) = role else { return false };
    let is_narration =
        reads_as_narration(line) && line.claim.is_vague() && outline.is_in_beat(line);
    is_narration
        || odds > LIKELY_FROM
            && line.text.is_sentence
            && line.text.words > 2
            && !line.text.is_italic
}

/// The doubts that need no hit of a rule.
pub fn unread(outline: &Outline, reading: &Reading, doubtful: &[&Line]) -> Vec<Unread> {
    let roles = &reading.roles;
    if doubtful.is_empty() {
        return Vec::new();
    }
    let is_heard = |(_, role): &(&Line, &Role)| matches!(role, Role::Heard(_));
    let heard = words(outline.lines.iter().zip(roles).filter(is_heard).map(|it| it.0));
    // Beside the dialogue of a screenplay, much is action.
    let is_screenplay = outline.lines.iter().zip(roles).filter(is_heard).any(|(line, _)| {
        line.label.is_some_and(|it| it.is_cue) && outline.sections[line.section].name == Name::Scene
    });
    let share = large_share(doubtful, &reading.extent, heard).filter(|_| !is_screenplay);
    share.into_iter().chain(last_section(outline, reading.extent.end, doubtful)).collect()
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
fn last_section(outline: &Outline, end: usize, doubtful: &[&Line]) -> Option<Unread> {
    let sections = &outline.sections;
    let has_text = |at: &usize| {
        let next = outline.lines.partition_point(|line| line.section < *at);
        outline.lines.get(next).is_some_and(|line| line.section == *at)
    };
    let index = (end..sections.len()).find(has_text)?;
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
