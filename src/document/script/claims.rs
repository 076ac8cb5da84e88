//! Settles what claims each line, where that takes the whole script: speakers, slides, headings.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::line::{Claim, Form, Line};
use super::outline::{Opening, Outline, Section};
use crate::document::cues::Cue;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::labels::Name;

pub fn settle(outline: &mut Outline) {
    let speakers = speakers(outline);
    outline.is_slides = is_slides(outline);

    for line in &mut outline.lines {
        let section = &outline.sections[line.section];
        let is_unknown = line.claim == Claim::Named(Name::Unknown);
        line.has_speaker = is_unknown && line.label.is_some_and(|it| speakers.contains(&it.id));
        if line.has_speaker {
            line.claim = Claim::Named(Name::Speech);
        } else if !line.is_first
            && (is_unknown || line.is_in_quotation && line.claim == Claim::Named(Name::Fact))
        {
            line.claim = Claim::Unmarked;
        } else if !outline.is_slides && line.label.is_some_and(|it| it.is_slide_notes) {
            line.claim = Claim::Named(Name::Notes);
        }
        let Some(field) = section.field else { continue };
        line.is_by_heading = match field {
            // A shot list may be all the script that there is.
            Name::Notes => {
                let is_shown = line.claim == Claim::Named(Name::Shown) && line.form == Form::Quoted;
                line.claim != Claim::Named(Name::Speech) && !is_shown
            }
            Name::Speech => line.claim.is_vague(),
            // Under "Tips", "- **Audio:** use a good microphone" is one of them.
            Name::Fact
                if line.form == Form::List && line.label.is_some() && section.is_field_listed =>
            {
                true
            }
            _ => {
                line.claim.is_vague()
                    && !(line.is_in_quotation && (field == Name::Fact || !section.is_field_listed))
            }
        };
        if line.is_by_heading {
            line.claim = Claim::Named(field);
        }
    }
    outline.body = body(outline);
    let in_script = || outline.lines.iter().filter(|it| outline.is_in_script(it));
    outline.directs_in_italics = in_script().filter(|it| it.is_italic_remark()).nth(1).is_some()
        && in_script().any(|it| it.text.is_sentence && !it.text.is_italic);
    outline.speaks_in_fences = speaks_in_fences(outline);
}

/// The sections with beats, and with speech that is labelled again and again outside them.
fn body(outline: &Outline) -> Range<usize> {
    let beats = run_of_beats(&outline.sections);
    let is_turn = |line: &&Line| {
        let is_labelled =
            line.is_first && line.claim == Claim::Named(Name::Speech) && !line.has_speaker;
        is_labelled && line.text.is_sentence && outline.sections[line.section].field.is_none()
    };
    let turns: Vec<usize> = outline.lines.iter().filter(is_turn).map(|it| it.section).collect();
    let repeated = turns.windows(2).filter(|it| it[0] == it[1]).map(|it| it[0]);
    repeated.fold(beats, |body, at| body.start.min(at)..body.end.max(at + 1))
}

fn run_of_beats(sections: &[Section]) -> Range<usize> {
    let mut beats: Vec<usize> =
        (0..sections.len()).filter(|&at| sections[at].anchor == Some(at)).collect();
    // "**Hook:** grabs them" in the notes is no beat where the beats have headings.
    let is_major =
        |at: &usize| sections[*at].level < LINE_LEVEL || sections[*at].name == Name::Beat;
    if beats.iter().filter(|at| is_major(at)).count() >= 2 {
        beats.retain(is_major);
    }
    match beats[..] {
        [only] if sections[only].name == Name::Beat => only..only + 1,
        [] | [_] => 0..sections.len(),
        [first, .., last] => {
            let is_complete = sections[last].name == Name::Close
                || beats.iter().any(|&at| sections[at].is_counted());
            first..if is_complete { last + 1 } else { sections.len() }
        }
    }
}

fn is_slides(outline: &Outline) -> bool {
    let cues = outline.blocks.iter().flat_map(|block| &block.cues.cues);
    outline.lines.iter().any(|it| it.is_under_slide)
        && cues
            .filter(|cue| matches!(cue, Cue::Label(label, _) if label.is_slide_notes))
            .nth(1)
            .is_some()
        && outline.sections.iter().any(|it| it.opening == Opening::Rule)
}

/// The unknown labels that open spoken sentences, again and again or as a screenplay does.
fn speakers(outline: &Outline) -> HashSet<u64> {
    let has_scenes = outline.sections.iter().any(|it| it.name == Name::Scene);
    let mut turns: HashMap<u64, (usize, usize, bool)> = HashMap::new();
    let mut previous = None;
    for line in outline.lines.iter().filter(|it| it.claim == Claim::Named(Name::Unknown)) {
        let Some(label) = line.label else { continue };
        if previous.replace(label).is_some_and(|it| std::ptr::eq(it, label))
            || outline.sections[line.section].field.is_some_and(|it| it != Name::Speech)
        {
            continue;
        }
        let (all, said, is_sure) = turns.entry(label.id).or_default();
        let is_quoted = line.form == Form::Quoted;
        let is_said = (line.text.is_sentence || is_quoted && line.text.words > 3)
            && (is_quoted || !line.wording().describes());
        *all += 1;
        *said += usize::from(is_said);
        *is_sure |=
            is_said && (is_quoted && line.text.is_sentence || label.is_shouted && has_scenes);
        *is_sure |= *said >= 2 && (label.is_shouted || line.wording().says_i);
    }
    turns.retain(|_, (all, said, is_sure)| *is_sure && *said * 2 >= *all);
    turns.into_keys().collect()
}

/// A fence is code, unless the fences hold more sentences than the text around them.
fn speaks_in_fences(outline: &Outline) -> bool {
    let words = |is_fenced: bool| -> usize {
        let is_said = |line: &&Line| match line.claim {
            Claim::Named(Name::Speech) => true,
            Claim::Named(_) => false,
            _ if line.form == Form::Quoted => true,
            _ if line.form == Form::List || !line.text.is_sentence => false,
            _ => {
                let is_placed = line.form.is_set_apart() || outline.is_in_beat(line);
                is_placed && !line.wording().describes() || line.wording().says_i
            }
        };
        let lines = outline.lines.iter().filter(|it| it.block.is_fenced() == is_fenced);
        lines.filter(is_said).map(|it| it.text.words).sum()
    };
    let inside = words(true);
    if inside < 4 {
        return false;
    }
    let outside = words(false);
    outside == 0 || inside > outside.max(10)
}
