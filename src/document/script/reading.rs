//! Gives each line its role, by its ruling or else by the model. In doubt, a line is speech.

use std::ops::Range;

use super::evidence::Survey;
use super::line::{Claim, Form, Line};
use super::model::{Weights, log_odds};
use super::outline::{Opening, Outline, Section};
use super::rulings::Ruling;
use crate::document::cues::Channel;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::cues::reason::Reason;
use crate::document::labels::Name;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Heard(Channel),
    Marked(Reason),
    /// With the model's log odds that it is heard after all.
    Inferred(Reason, f32),
}

pub const SPOKEN: Role = Role::Heard(Channel::Spoken);
const ON_SCREEN: Role = Role::Heard(Channel::OnScreen);

/// An unread line is worse than a false alarm, so a little less than even odds will do.
const HEARD_FROM: f32 = -0.2;

pub struct Reading {
    /// One for each line.
    pub roles: Vec<Role>,
    /// The sections from the first beat to the end of the last.
    pub extent: Range<usize>,
    pub marks_speech: bool,
}

impl Reading {
    pub fn of(outline: &Outline, weights: &Weights) -> Reading {
        let survey = Survey::of(outline, &weights.line);
        let notes = notes_by_place(outline);
        let role = |(at, line): (usize, &Line)| {
            let odds = || log_odds(survey.of_context(outline, at), &weights.context);
            let is_in_plain_script = !survey.marks_speech && outline.is_in_script(line);
            match survey.looks[at].ruling {
                Ruling::Heard(channel) => Role::Heard(channel),
                Ruling::Marked(Reason::Title)
                    if is_in_plain_script && is_title_card(outline, line) =>
                {
                    ON_SCREEN
                }
                Ruling::Marked(reason) => Role::Marked(reason),
                Ruling::Inferred(reason) => Role::Inferred(reason, odds()),
                Ruling::Open if is_in_plain_script && is_plain_speech(outline, line) => heard(line),
                Ruling::Open if outline.is_in_script(line) && escapes_marks(outline, line) => {
                    SPOKEN
                }
                Ruling::Open if !survey.marks_speech && is_afterthought(outline, line) => SPOKEN,
                Ruling::Open => match odds() {
                    odds if odds > HEARD_FROM && !notes[line.section] => heard(line),
                    odds => Role::Inferred(reason(line, survey.marks_speech), odds),
                },
            }
        };
        let mut roles: Vec<Role> = outline.lines.iter().enumerate().map(role).collect();
        let extent = extent(outline, &roles);
        for (line, role) in outline.lines.iter().zip(&mut roles) {
            match role {
                Role::Inferred(reason, _) if line.section < extent.start => {
                    *reason = Reason::BeforeScript
                }
                Role::Inferred(reason, _) if line.section >= extent.end => {
                    *reason = Reason::AfterScript
                }
                _ => {}
            }
        }
        Reading { roles, extent, marks_speech: survey.marks_speech }
    }
}

/// Where only the directions are marked, the rest is speech, whatever the model makes of it.
fn is_plain_speech(outline: &Outline, line: &Line) -> bool {
    let (text, wording) = (line.text, line.wording());
    let is_unclaimed = match line.claim {
        Claim::Named(Name::Unknown) => text.is_sentence,
        // Beside the beats, a heading such as "Music" names a topic.
        Claim::Named(Name::Direction | Name::Fact) if line.is_by_heading => {
            !outline.is_in_beat(line) && line.is_plain_sentence()
        }
        Claim::Named(Name::Fact) => {
            text.is_sentence
                && outline.is_in_beat(line)
                && line.label.is_some_and(|it| !it.is_marked)
        }
        Claim::Named(_) => false,
        _ if line.form == Form::Cell => outline.sections[line.section].timecode.is_none(),
        Claim::Unmarked | Claim::AfterSpeech => true,
    };
    let is_aside = text.is_italic && line.form != Form::Quoted || wording.is_enclosed;
    let is_upright_paragraph = line.form == Form::Paragraph && !is_aside;
    let may_direct = wording.describes()
        || wording.advises && line.form == Form::List
        || is_aside && !wording.is_personal();
    is_unclaimed && !outline.describes_shot(line) && (is_upright_paragraph || !may_direct)
}

/// Where speech is marked, the writer's "I" is still no direction. A paragraph after speech is more
/// of it, unless it may be the action of a screenplay, whose speakers are in capitals.
fn escapes_marks(outline: &Outline, line: &Line) -> bool {
    let may_be_action = outline.directions < 2 && line.label.is_some_and(|it| it.is_shouted);
    let goes_on = line.claim == Claim::AfterSpeech && !may_be_action;
    let is_own = outline.is_in_beat(line) && line.claim.is_vague() && line.wording().says_i;
    line.is_plain_sentence() && !line.wording().describes() && (goes_on || is_own)
}

/// What the writer says of themselves under a heading after the last beat is most likely the close.
fn is_afterthought(outline: &Outline, line: &Line) -> bool {
    let is_after = line.section >= outline.body.end
        && outline.sections[line.section].opening == Opening::Title;
    is_after && line.claim == Claim::Unmarked && line.is_plain_sentence() && line.wording().says_i
}

/// A bold line among plain speech.
fn is_title_card(outline: &Outline, line: &Line) -> bool {
    let section = &outline.sections[line.section];
    let is_inside = section.anchor.is_some() || outline.sections.len() == 2;
    section.level >= LINE_LEVEL && section.field.is_none() && is_inside
}

fn heard(line: &Line) -> Role {
    let is_said = line.claim == Claim::Named(Name::Speech)
        || line.text.is_sentence && line.wording().is_personal();
    if line.is_claimed_for_screen() || line.form == Form::Cell && !is_said {
        ON_SCREEN
    } else {
        SPOKEN
    }
}

fn reason(line: &Line, marks_speech: bool) -> Reason {
    match line.claim {
        Claim::Named(Name::Notes) => Reason::Notes,
        Claim::Named(Name::Direction) => Reason::Direction,
        Claim::Named(Name::Fact | Name::Headline) => Reason::Fact,
        _ if line.wording().describes() => Reason::Direction,
        _ if line.form == Form::Cell => Reason::Table,
        _ if marks_speech && !line.is_marked_as_speech() => Reason::Unmarked,
        _ => Reason::Wording,
    }
}

/// For each section, whether it is notes by its place: before the first `Beat`, or under a heading
/// after the last beat, with nothing in it that marks speech or says "I".
fn notes_by_place(outline: &Outline) -> Vec<bool> {
    let (sections, body) = (&outline.sections, &outline.body);
    let is_declared = sections[body.clone()].iter().any(|it| it.name == Name::Beat);
    let is_beside = |(at, section): (usize, &Section)| {
        section.anchor.is_none()
            && (at < body.start && is_declared || at >= body.end && section.level < LINE_LEVEL)
    };
    let mut notes: Vec<bool> = sections.iter().enumerate().map(is_beside).collect();
    let is_said = |line: &Line| {
        line.claim == Claim::Named(Name::Speech) || line.text.is_sentence && line.wording().says_i
    };
    for line in outline.lines.iter().filter(|it| it.section >= body.end) {
        notes[line.section] = notes[line.section] && !is_said(line);
    }
    notes
}

fn extent(outline: &Outline, roles: &[Role]) -> Range<usize> {
    let sections = &outline.sections;
    let carries = |(line, role): &(&Line, &Role)| {
        **role == SPOKEN || **role == ON_SCREEN && outline.is_in_beat(line)
    };
    let lines = outline.lines.iter().zip(roles).filter(carries).map(|(line, _)| line.section);
    // A beat may be silent.
    let is_beat = |&at: &usize| {
        sections[at].anchor == Some(at)
            && sections[at].level < LINE_LEVEL
            && sections[at].is_counted()
    };
    let all = lines.chain((0..sections.len()).filter(is_beat));
    let (first, last) =
        all.fold((usize::MAX, 0), |(first, last), at| (first.min(at), last.max(at)));
    if first > last || outline.is_slides {
        return 0..sections.len();
    }
    let owner = |at: usize| {
        sections[at].anchor.filter(|_| sections[at].opening != Opening::Rule).unwrap_or(at)
    };
    let is_inside = |&at: &usize| {
        sections[at].opening != Opening::Rule
            && !matches!(sections[owner(last)].opening, Opening::Top | Opening::Head)
            && outline.is_within(at, owner(last))
    };
    owner(first)..(last + 1..sections.len()).find(|it| !is_inside(it)).unwrap_or(sections.len())
}
