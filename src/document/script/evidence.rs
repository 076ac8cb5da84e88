//! What speaks for and against the audience getting a line. Each line is weighed alone first. Then
//! it is weighed among the others, since a script keeps to a convention.

use std::ops::Range;

use super::line::{Claim, Form, Line};
use super::model::{Feature, chance, log_odds, lowers, raises, sways};
use super::outline::{Opening, Outline};
use super::rulings::{self, Ruling};
use crate::document::cues::Channel;
use crate::document::labels::Name;

pub fn of_line(outline: &Outline, line: &Line) -> impl Iterator<Item = Feature> + use<> {
    let (section, text, wording) = (&outline.sections[line.section], line.text, line.wording());
    let is = |name: Name| line.claim == Claim::Named(name);
    let is_aside = |name| matches!(name, Name::Notes | Name::Direction | Name::Fact);
    let is_under_aside = section.field.is_some_and(is_aside);
    let is_field = !line.is_by_heading && (is(Name::Unknown) || is(Name::Fact));
    [
        sways("any line", true),
        raises("in quote marks", line.form == Form::Quoted),
        raises("inside a quotation of several lines", line.is_in_quotation),
        sways("in a blockquote", line.form == Form::Blockquote),
        sways("in a list", line.form == Form::List),
        sways("in a table", line.form == Form::Cell),
        lowers("in round brackets", wording.is_enclosed),
        lowers("starts inside a line", !text.starts_line && !line.is_first),
        raises("in or among the beats", outline.is_in_script(line)),
        lowers("after a rule", section.opening == Opening::Rule),
        lowers("goes on after a shot's title", outline.describes_shot(line)),
        lowers("claimed as a direction", is(Name::Direction)),
        lowers("claimed as a note", is(Name::Notes)),
        lowers("claimed as a fact", is(Name::Fact) || is(Name::Headline)),
        lowers("after an unknown label", is(Name::Unknown)),
        lowers(
            "after a bold label for no channel",
            is_field && line.label.is_some_and(|it| it.is_marked),
        ),
        lowers("after a label for sound", line.label.is_some_and(|it| it.is_audio)),
        lowers("claimed under a heading for notes", is_under_aside && !line.is_by_heading),
        raises("is a sentence", text.is_sentence),
        raises("has over 14 words", text.words > 14),
        raises("says I or we", wording.says_i),
        raises("says you", wording.says_you),
        raises("greets", wording.greets),
        raises("has an auxiliary", wording.has_auxiliary),
        raises("starts with a link to what went before", wording.connects),
        lowers("starts with an order", wording.orders),
        lowers("starts with advice", wording.advises),
        lowers("ends in a German infinitive", wording.ends_in_infinitive),
        lowers("speaks of the picture", wording.pictures),
        lowers("has few small words", wording.is_terse),
        lowers("has signs that nobody says", wording.has_signs),
        lowers("has brackets", wording.has_brackets),
    ]
    .into_iter()
}

/// The lines of a group, each voting by its length on whether the group is heard.
#[derive(Clone, Copy, Default)]
struct Poll {
    sum: f32,
    words: f32,
}

impl Poll {
    fn add(&mut self, other: Poll) {
        (self.sum, self.words) = (self.sum + other.sum, self.words + other.words);
    }

    /// From -1 to 1, and near 0 where the others have few words.
    fn without(self, own: Poll) -> f32 {
        (self.sum - own.sum) / (self.words - own.words + 10.0)
    }
}

/// The first look at a line.
#[derive(Clone, Copy)]
pub struct Look {
    pub ruling: Ruling,
    log_odds: f32,
    vote: Poll,
    /// How many of its words are likely said.
    said: f32,
    style: usize,
}

/// What the first look at all lines says of the script.
pub struct Survey {
    pub looks: Vec<Look>,
    /// It labels its speech or sets it apart.
    pub marks_speech: bool,
    styles: [Poll; Line::STYLES],
    /// In words.
    said: f32,
    /// The shares of what is said that are marked and in beats, and of the beats that mark any.
    marked: f32,
    in_beats: f32,
    habit: f32,
    /// The lines from the first to the last that say something.
    speech: Range<usize>,
}

/// What the first look says of a beat, or of a section that stands in none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Speech {
    None,
    Plain,
    Marked,
}

impl Survey {
    pub fn of(outline: &Outline, weights: &[f32]) -> Survey {
        let looks: Vec<Look> = outline.lines.iter().map(|it| look(outline, it, weights)).collect();
        let mut styles = [Poll::default(); Line::STYLES];
        looks.iter().for_each(|it| styles[it.style].add(it.vote));
        let mut beats = vec![Speech::None; outline.sections.len()];
        let (mut said, mut marked, mut in_beats, mut marks) = (0.0, 0.0, 0.0, 0);
        for (line, look) in outline.lines.iter().zip(&looks).filter(|it| it.1.said > 0.0) {
            let beat = &mut beats[outline.beat_of(line)];
            said += look.said;
            if line.is_marked_as_speech() {
                (marked, marks, *beat) = (marked + look.said, marks + 1, Speech::Marked);
            } else {
                *beat = Speech::Plain.max(*beat);
            }
            if outline.is_in_beat(line) {
                in_beats += look.said;
            }
        }
        let (marked, habit) = (marked / (said + 1.0), habit(outline, &beats));
        let first = looks.iter().position(|it| it.said > 0.0).unwrap_or(0);
        let end = looks.iter().rposition(|it| it.said > 0.0).map_or(0, |last| last + 1);
        Survey {
            looks,
            marks_speech: marks >= 2 && marked > 0.3 && habit >= 0.5,
            styles,
            said,
            marked,
            in_beats: in_beats / (said + 1.0),
            habit,
            speech: first..end,
        }
    }

    pub fn of_context(
        &self,
        outline: &Outline,
        at: usize,
    ) -> impl Iterator<Item = Feature> + use<> {
        let (line, look) = (&outline.lines[at], &self.looks[at]);
        let when = |holds: bool, value: f32| if holds { value } else { 0.0 };
        let is_plain = !line.is_marked_as_speech() && !line.is_claimed_for_screen();
        let is_exception = is_plain && self.marks_speech;
        let is_outside = !outline.is_in_script(line);
        // In a few words, no place is the edge.
        let length = self.said / (self.said + 40.0);
        [
            sways("any line", true),
            raises("its own log odds, halved", look.log_odds.clamp(-4.6, 4.6) / 2.0),
            raises(
                "the vote of the lines in its style",
                self.styles[look.style].without(look.vote),
            ),
            sways("in quote marks", line.form == Form::Quoted),
            sways("in a list", line.form == Form::List),
            sways("in a blockquote", line.form == Form::Blockquote),
            raises(
                "that, by the share of marked speech",
                when(line.form == Form::Blockquote, self.marked),
            ),
            raises(
                "a paragraph, by the share of plain speech",
                when(is_plain && line.form == Form::Paragraph, 1.0 - self.marked),
            ),
            raises(
                "an item, by the share of plain speech",
                when(is_plain && line.form == Form::List, 1.0 - self.marked),
            ),
            lowers(
                "plain and impersonal, by the beats that mark",
                when(is_exception && !line.wording().is_personal(), self.habit),
            ),
            raises(
                "a long paragraph after labelled speech",
                line.claim == Claim::AfterSpeech && line.text.words > 20,
            ),
            raises(
                "after labelled speech, with marked directions",
                line.claim == Claim::AfterSpeech && outline.directions >= 2,
            ),
            lowers("in no beat, by the share of speech in beats", when(is_outside, self.in_beats)),
            lowers(
                "that, after them",
                when(is_outside && line.section >= outline.body.end, self.in_beats),
            ),
            lowers("nothing is said before it", when(at <= self.speech.start, length)),
            lowers("nothing is said after it", when(at + 1 >= self.speech.end, length)),
        ]
        .into_iter()
    }
}

/// The share of the beats with speech that mark some of it.
fn habit(outline: &Outline, mut beats: &[Speech]) -> f32 {
    let is_marked = |it: &Speech| *it == Speech::Marked;
    let (Some(first), Some(last)) =
        (beats.iter().position(is_marked), beats.iter().rposition(is_marked))
    else {
        return 0.0;
    };
    // Where there are no beats, the notes around the speech would outnumber its sections.
    if outline.body.len() == beats.len() {
        beats = &beats[first..=last];
    }
    let speaking = beats.iter().filter(|&&it| it != Speech::None).count();
    beats.iter().filter(|it| is_marked(it)).count() as f32 / speaking as f32
}

fn look(outline: &Outline, line: &Line, weights: &[f32]) -> Look {
    let ruling = rulings::of(outline, line);
    let (log_odds, lean) = match ruling {
        Ruling::Heard(_) => (0.0, 1.0),
        Ruling::Marked(_) => (0.0, -1.0),
        Ruling::Inferred(_) => (log_odds(of_line(outline, line), weights), -1.0),
        Ruling::Open => {
            let log_odds = log_odds(of_line(outline, line), weights);
            (log_odds, 2.0 * chance(log_odds) - 1.0)
        }
    };
    let words = if line.is_title { 0.0 } else { line.text.words.min(30) as f32 };
    let is_said = matches!(ruling, Ruling::Open | Ruling::Heard(Channel::Spoken))
        && !line.is_claimed_for_screen();
    Look {
        ruling,
        log_odds,
        vote: Poll { sum: words * lean, words },
        said: if is_said { words * lean.max(0.0) } else { 0.0 },
        style: line.style(),
    }
}
