//! What is settled about a line before any weighing: by the writer's marks, or by how scripts work.

use super::line::{Claim, Form, Line};
use super::outline::Outline;
use crate::document::cues::Channel;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::cues::reason::Reason;
use crate::document::labels::Name;
use crate::document::{BlockKind, Correction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Heard(Channel),
    Marked(Reason),
    /// Scaffolding that the writer may yet mean to say.
    Inferred(Reason),
    /// The model decides.
    Open,
}

const SPOKEN: Ruling = Ruling::Heard(Channel::Spoken);
const ON_SCREEN: Ruling = Ruling::Heard(Channel::OnScreen);
const DIRECTION: Ruling = Ruling::Inferred(Reason::Direction);

pub fn of(outline: &Outline, line: &Line) -> Ruling {
    let is_heading = line.is_title && outline.sections[line.section].level < LINE_LEVEL;
    let is_code = line.block.is_fenced()
        && !outline.speaks_in_fences
        && (line.is_by_heading || line.claim != Claim::Named(Name::Speech));
    let has_no_word = line.text.words == 0 && !line.block.hidden.overlaps(line.text.span);
    match outline.correction(line) {
        _ if is_heading && !outline.is_slides => Ruling::Marked(Reason::Title),
        Some(Correction::Note) => Ruling::Marked(Reason::Corrected),
        Some(Correction::Spoken) => SPOKEN,
        None if outline.is_slides => on_slide(line),
        None if line.block.is_task => Ruling::Marked(Reason::Notes),
        None if line.block.kind == BlockKind::TableHeader => Ruling::Marked(Reason::Label),
        None if has_no_word
            && (line.form == Form::Cell || line.is_first && line.block.words <= 3) =>
        {
            Ruling::Marked(Reason::Blank)
        }
        None => match by_claim(outline, line) {
            Ruling::Open if is_code => Ruling::Inferred(Reason::Code),
            Ruling::Open => by_form(outline, line),
            ruling => ruling,
        },
    }
}

fn on_slide(line: &Line) -> Ruling {
    match line.claim {
        _ if line.block.is_fenced() => Ruling::Marked(Reason::Code),
        Claim::Named(Name::Direction | Name::Notes)
            if line.is_under_slide && line.is_first && !line.is_by_heading =>
        {
            Ruling::Marked(Reason::Direction)
        }
        _ if line.is_under_slide => SPOKEN,
        _ => ON_SCREEN,
    }
}

fn by_claim(outline: &Outline, line: &Line) -> Ruling {
    let (Claim::Named(name), false) = (line.claim, line.is_title) else { return Ruling::Open };
    let (section, wording) = (&outline.sections[line.section], line.wording());
    let is_in_script = outline.is_in_script(line);
    // How far a label reaches beyond the text that it stands on is a guess.
    let is_sure = match line.label {
        _ if line.is_by_heading => section.is_field_listed,
        Some(label) if line.form != Form::Cell && line.text.bracketed.is_none() => {
            line.is_at_label && (label.is_listed || label.name != name)
        }
        // A table's column, a footnote or a callout.
        _ => true,
    };
    match name {
        Name::Caption if !line.text.ends_in_colon => Ruling::Heard(Channel::Caption),
        Name::Speech | Name::Shown
            if wording.is_nothing && line.form != Form::Quoted && !line.text.is_sentence =>
        {
            DIRECTION
        }
        Name::Speech => under_speech(outline, line, is_sure),
        Name::Shown | Name::Screen if line.form == Form::Quoted => ON_SCREEN,
        Name::Shown
            if is_in_script && (line.is_first || !wording.films && !line.text.ends_in_colon) =>
        {
            ON_SCREEN
        }
        Name::Headline if outline.is_in_beat(line) && !wording.describes() => ON_SCREEN,
        Name::Screen if is_in_script && line.text.words <= 8 && !wording.describes() => ON_SCREEN,
        Name::Notes if is_sure => Ruling::Marked(Reason::Notes),
        Name::Notes if !line.is_by_heading => Ruling::Inferred(Reason::Notes),
        // Beside the beats, "Music" and "Tips" may be what a section is about.
        _ if line.is_by_heading && !outline.is_in_beat(line) => Ruling::Open,
        Name::Direction if is_sure => Ruling::Marked(Reason::Direction),
        Name::Fact | Name::Headline
            if is_sure
                && (line.form == Form::Quoted || !wording.is_personal())
                && line.label.is_none_or(|it| it.is_marked) =>
        {
            Ruling::Marked(Reason::Fact)
        }
        _ => Ruling::Open,
    }
}

/// "Narrator: Rachel" is a fact about the video, and "Audio: soft music" a direction.
fn under_speech(outline: &Outline, line: &Line, is_sure: bool) -> Ruling {
    let (wording, text) = (line.wording(), line.text);
    let is_audio = line.label.is_some_and(|it| it.is_audio);
    let may_be_music = !wording.says_i
        && wording.sounds
        && (is_audio || line.label.is_none() && line.form == Form::Cell);
    let is_remark = wording.films && !wording.is_personal()
        || text.is_italic && (text.ends_in_colon || wording.describes());
    let is_in_beat = outline.is_in_beat(line);
    let is_after_plain_label = line.is_first && line.label.is_some_and(|it| !it.is_shouted);
    let is_code = line.block.is_fenced() && !line.is_at_label && !outline.speaks_in_fences;
    let is_said = if is_audio && !wording.is_personal() {
        text.is_sentence && outline.is_in_script(line)
    } else {
        text.is_sentence || text.words > 12 || outline.is_in_script(line)
    };
    match line.form {
        _ if is_code || outline.sections[line.section].field == Some(Name::Notes) => Ruling::Open,
        Form::Quoted if !line.has_speaker || is_in_beat => SPOKEN,
        _ if wording.is_name && !is_in_beat && is_after_plain_label => {
            Ruling::Inferred(Reason::Fact)
        }
        _ if may_be_music && (!text.is_sentence || text.words < 12) => DIRECTION,
        _ if is_remark && !line.is_first && !line.form.is_set_apart() => DIRECTION,
        _ if is_said && !may_be_music && (is_sure || is_in_beat && line.is_at_label) => SPOKEN,
        _ => Ruling::Open,
    }
}

fn by_form(outline: &Outline, line: &Line) -> Ruling {
    let wording = line.wording();
    let is_action = line.claim == Claim::AfterSpeech && line.label.is_some_and(|it| it.is_cue);
    let directs =
        wording.films && !wording.is_personal() || line.text.is_italic && wording.describes();
    match line.form {
        _ if line.is_title => Ruling::Marked(Reason::Title),
        _ if line.text.words == 0 && line.block.text.starts_with('#') => {
            Ruling::Heard(Channel::Caption)
        }
        Form::Quoted => Ruling::Open,
        _ if directs || outline.directs_in_italics && line.is_italic_remark() => DIRECTION,
        Form::Paragraph if is_action && !wording.is_personal() => {
            Ruling::Inferred(Reason::Unmarked)
        }
        _ => Ruling::Open,
    }
}
