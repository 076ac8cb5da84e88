//! Reads each line by its script's convention. In doubt, a line is speech.

use super::convention::Convention;
use super::line::{Claim, Form, Line};
use super::outline::Outline;
use crate::document::Correction;
use crate::document::cues::Channel;
use crate::document::cues::leads::{LINE_LEVEL, Label};
use crate::document::cues::reason::Reason;
use crate::document::labels::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heard(Channel),
    Scaffolding(Reason),
}

const SPOKEN: Role = Role::Heard(Channel::Spoken);
const DIRECTION: Role = Role::Scaffolding(Reason::Direction);
const UNMARKED: Role = Role::Scaffolding(Reason::Unmarked);
const CODE: Role = Role::Scaffolding(Reason::Code);
const ON_SCREEN: Role = Role::Heard(Channel::OnScreen);

impl Convention {
    pub fn role(&self, outline: &Outline, line: &Line) -> Role {
        let section = &outline.sections[line.section];
        let claim = self.claim(outline, line);
        let has_own_label = line.label.is_some()
            && !matches!(line.claim, Claim::Unmarked | Claim::Named(Name::Unknown));
        let of_section = section.correction.filter(|&it| it == Correction::Note || !has_own_label);
        match line.text.correction.or(of_section) {
            _ if line.is_title && !self.is_slides && section.level < LINE_LEVEL => {
                return Role::Scaffolding(Reason::Title);
            }
            Some(Correction::Note) => return Role::Scaffolding(Reason::Corrected),
            Some(Correction::Spoken) => return SPOKEN,
            None => {}
        }
        let outside = match line.section {
            at if at < self.extent.start => Some(Role::Scaffolding(Reason::BeforeScript)),
            at if at >= self.extent.end => Some(Role::Scaffolding(Reason::AfterScript)),
            _ => None,
        };
        if self.is_slides {
            return slide_role(line);
        }
        let role = match claim {
            _ if line.is_title => self.bold_line_role(outline, line),
            Claim::Named(Name::Caption) if !line.text.ends_in_colon => {
                return Role::Heard(Channel::Caption);
            }
            Claim::Named(Name::Shown) if outside.is_none() || line.form == Form::Quoted => {
                return shown_role(line);
            }
            Claim::Named(Name::Screen) if line.form == Form::Quoted => return ON_SCREEN,
            Claim::Named(Name::Screen) => self.screen_role(line),
            Claim::Named(Name::Headline) if section.anchor.is_some() => self.screen_role(line),
            Claim::Named(Name::Speech) => self.speech_role(outline, line),
            Claim::Named(Name::Notes) => return Role::Scaffolding(Reason::Notes),
            Claim::Named(name @ (Name::Direction | Name::Fact | Name::Headline)) => {
                self.topic_role(outline, line, name)
            }
            _ => self.unmarked_role(outline, line),
        };
        outside.unwrap_or(role)
    }

    /// A word before a colon that names nobody and nothing, as in "**Speed:** it loads at once",
    /// is part of what is said.
    pub fn label_role(&self, line: &Line, role: Role) -> Role {
        let is_wording = |label: &Label| {
            matches!(label.name, Name::Unknown | Name::Fact)
                && !label.is_shouted
                && !self.speakers.contains(&label.id)
        };
        if line.label.is_some_and(is_wording) || matches!(role, Role::Scaffolding(_)) {
            role
        } else {
            Role::Scaffolding(Reason::Label)
        }
    }

    fn speech_role(&self, outline: &Outline, line: &Line) -> Role {
        let (wording, text) = (line.wording(), line.text);
        let is_cell = line.form == Form::Cell;
        let is_remark = text.is_italic && (text.ends_in_colon || wording.describes());
        let is_filming = !line.form.is_set_apart() && wording.films && !wording.is_personal();
        let may_be_music = line.label.map_or(is_cell, |it| it.is_audio) && !wording.is_personal();
        let is_music = may_be_music && wording.sounds && (!text.is_sentence || text.words < 8);
        // A table of contents has a column for what to say too, with no sentence in it.
        let is_in_beat =
            self.extent.contains(&line.section) && outline.sections[line.section].anchor.is_some();
        match line.form {
            _ if line.block.is_fenced() && line.label.is_none() && !self.is_fenced => CODE,
            Form::Quoted => SPOKEN,
            _ if wording.is_nothing && !text.is_sentence || is_music => DIRECTION,
            _ if !line.is_first && (is_remark || is_filming) => DIRECTION,
            Form::Cell if !is_in_beat && !Convention::reads_as_speech(outline, line) => {
                Role::Scaffolding(Reason::Table)
            }
            _ => SPOKEN,
        }
    }

    /// "On screen:" gives the words to read, or says what the picture shows.
    fn screen_role(&self, line: &Line) -> Role {
        let wording = line.wording();
        let is_long = self.is_marked && line.text.words > 8 && !wording.is_personal();
        if line.form != Form::Quoted && (wording.describes() || is_long) {
            DIRECTION
        } else {
            ON_SCREEN
        }
    }

    /// Under a heading such as "Music" or a label such as "Tip", which a script may also be about.
    fn topic_role(&self, outline: &Outline, line: &Line, name: Name) -> Role {
        let section = &outline.sections[line.section];
        let wording = line.wording();
        let is_prose = line.text.is_sentence && !line.block.is_fenced() && line.form != Form::Cell;
        let is_said = match line.label.filter(|it| it.name == name) {
            Some(label) => {
                name == Name::Fact
                    && line.is_first
                    && (wording.is_personal() || !label.is_marked && section.anchor.is_some())
            }
            None => section.anchor.is_none() && line.form == Form::Paragraph || wording.says_i,
        };
        match name {
            _ if is_prose && is_said && !self.is_marked && !wording.describes() => SPOKEN,
            Name::Direction => DIRECTION,
            _ => Role::Scaffolding(Reason::Fact),
        }
    }

    fn bold_line_role(&self, outline: &Outline, line: &Line) -> Role {
        let section = &outline.sections[line.section];
        let is_inside_beat = section.anchor.is_some() || outline.sections.len() == 2;
        if is_inside_beat && !self.is_marked && section.field.is_none() {
            ON_SCREEN
        } else {
            Role::Scaffolding(Reason::Title)
        }
    }

    fn unmarked_role(&self, outline: &Outline, line: &Line) -> Role {
        let (wording, text) = (line.wording(), line.text);
        let has_label = line.claim == Claim::Named(Name::Unknown);
        let is_said = text.is_sentence && wording.is_personal();
        // "**Lens:** 50 mm"
        let is_field = has_label
            && !text.is_sentence
            && !wording.is_personal()
            && line.label.is_some_and(|it| it.is_marked);
        let is_timed = outline.sections[line.section].timecode.is_some();
        match line.form {
            _ if line.block.is_fenced() && !self.is_fenced => CODE,
            _ if line.block.is_task => Role::Scaffolding(Reason::Notes),
            _ if text.words == 0 && line.block.text.starts_with('#') => {
                Role::Heard(Channel::Caption)
            }
            form if has_label && self.is_marked && !(form.is_set_apart() && is_said) => UNMARKED,
            Form::Quoted => SPOKEN,
            _ if self.is_direction(outline, line) => DIRECTION,
            form if is_field && form != Form::List => Role::Scaffolding(Reason::Fact),
            Form::Cell if is_said && !wording.describes() && !self.has_labels => SPOKEN,
            Form::Cell if self.is_marked || is_timed => Role::Scaffolding(Reason::Table),
            Form::Cell => ON_SCREEN,
            Form::Blockquote | Form::Fence => SPOKEN,
            _ if !self.is_marked || self.escapes_convention(outline, line) => SPOKEN,
            _ => UNMARKED,
        }
    }

    /// Whether an unmarked line directs. The more a script labels, the less it takes.
    fn is_direction(&self, outline: &Outline, line: &Line) -> bool {
        let (wording, text) = (line.wording(), line.text);
        if text.is_italic && wording.describes() {
            return true;
        }
        let labels_its_words = self.has_labels || self.shows_text;
        !wording.is_personal()
            && (wording.films
                || labels_its_words && outline.describes_shot(line)
                || wording.describes()
                    && (self.has_labels && line.form != Form::Fence
                        || self.shows_text && !text.is_sentence))
    }

    /// Whether an unmarked line is speech although its script marks that.
    fn escapes_convention(&self, outline: &Outline, line: &Line) -> bool {
        let wording = line.wording();
        // Where the directions are marked too, nothing else is left for a plain sentence to be.
        let marks_directions = self.has_labels && outline.directions >= 2;
        if line.claim == Claim::AfterSpeech {
            let may_be_action =
                line.label.is_some_and(|it| it.is_cue || it.is_shouted && !marks_directions);
            return wording.is_personal() || !may_be_action;
        }
        // One beat may forget the convention, and a writer's "I" is no direction.
        let is_forgotten = !self.has_speech[line.section] && (wording.says_you || marks_directions);
        let is_plain =
            line.form == Form::Paragraph && line.text.is_sentence && !line.text.is_italic;
        is_plain && !wording.describes() && (wording.says_i || is_forgotten)
    }
}

fn slide_role(line: &Line) -> Role {
    match line.claim {
        _ if line.block.is_fenced() => CODE,
        Claim::Named(Name::Direction | Name::Notes) if line.is_under_slide && line.is_first => {
            DIRECTION
        }
        _ if line.is_under_slide => SPOKEN,
        _ => ON_SCREEN,
    }
}

/// Under "Text overlay:", a remark on the type is no text.
fn shown_role(line: &Line) -> Role {
    let is_remark = line.form != Form::Quoted
        && (line.text.ends_in_colon && line.label.is_none()
            || !line.is_first && line.wording().films);
    if is_remark || line.wording().is_nothing { DIRECTION } else { ON_SCREEN }
}
