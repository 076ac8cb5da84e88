//! Works out, once for a whole script, where its speech stands and where it starts and ends.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::line::{Claim, Form, Line};
use super::outline::{Opening, Outline, Section};
use crate::document::Correction;
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::labels::Name;

#[derive(Default)]
pub struct Convention {
    /// The speech is labelled or set apart, so that what is unmarked is scaffolding.
    pub is_marked: bool,
    /// Some of the speech has a label.
    pub has_labels: bool,
    /// Text on screen has a label, again and again.
    pub shows_text: bool,
    /// The speech stands in fences.
    pub is_fenced: bool,
    /// Slides, with what is said in the notes under each.
    pub is_slides: bool,
    /// Next to nothing is said outside sections that are named like notes, as in a bare shot list.
    pub speaks_in_notes: bool,
    /// The labels that name people.
    pub speakers: HashSet<u64>,
    /// The sections from the first beat to the end of the last.
    pub extent: Range<usize>,
    /// For each section, whether its beat has marked speech.
    pub has_speech: Vec<bool>,
}

/// What a section holds, in words.
#[derive(Clone, Copy, Default)]
struct Tally {
    labelled: usize,
    /// Quoted, in a blockquote or in a fence, with no label.
    set_apart: usize,
    marked_lines: usize,
    /// Unmarked sentences that do not read as directions.
    plain: usize,
    /// Of those, the ones that say "I" or "you", and "I" alone.
    personal: usize,
    first_person: usize,
    /// Anything that could be heard.
    any: usize,
}

impl Tally {
    fn marked(&self) -> usize {
        self.labelled + self.set_apart
    }

    fn add(&mut self, other: &Tally) {
        self.labelled += other.labelled;
        self.set_apart += other.set_apart;
        self.marked_lines += other.marked_lines;
        self.plain += other.plain;
        self.personal += other.personal;
        self.first_person += other.first_person;
        self.any += other.any;
    }
}

impl Convention {
    pub fn of(outline: &Outline) -> Convention {
        let slide_notes =
            outline.lines.iter().filter(|it| it.label.is_some_and(|it| it.is_slide_notes));
        let mut slides: Vec<usize> = slide_notes.map(|line| line.section).collect();
        slides.dedup();
        let has_rules = || outline.sections.iter().any(|it| it.opening == Opening::Rule);
        let mut convention = Convention {
            is_slides: slides.len() >= 2 && has_rules(),
            speakers: speakers(outline),
            ..Convention::default()
        };
        convention.is_fenced = convention.speaks_in_fences(outline);
        let mut tallies = convention.tallies(outline);
        if outline.sections.iter().any(|it| it.field.is_some()) {
            let said = |tallies: &[Tally]| {
                tallies.iter().map(|it| it.marked() + it.first_person).sum::<usize>()
            };
            convention.speaks_in_notes = true;
            let with_notes = convention.tallies(outline);
            convention.speaks_in_notes =
                said(&with_notes) > 4 * said(&tallies) || said(&tallies) == 0;
            if convention.speaks_in_notes {
                tallies = with_notes;
            }
        }
        let series = series(outline, &tallies);
        convention.weigh(outline, &tallies, series.clone().unwrap_or(0..tallies.len()));
        convention.extent = convention.find_extent(outline, &tallies, series);
        convention
    }

    /// What claims a line: its label or column, else its section's heading.
    pub fn claim(&self, outline: &Outline, line: &Line) -> Claim {
        let section = &outline.sections[line.section];
        let is_speaker = line.label.is_some_and(|it| self.speakers.contains(&it.id));
        let is_stray_note = !self.is_slides && line.label.is_some_and(|it| it.is_slide_notes);
        let own = match line.claim {
            Claim::Named(Name::Unknown) if is_speaker => Claim::Named(Name::Speech),
            _ if is_stray_note => Claim::Named(Name::Notes),
            claim => claim,
        };
        let is_for_audience =
            matches!(own, Claim::Named(Name::Speech | Name::Shown | Name::Caption));
        match (section.field, own) {
            (None, _) => own,
            (Some(Name::Notes), _) if !(is_for_audience && self.speaks_in_notes) => {
                Claim::Named(Name::Notes)
            }
            (Some(field), Claim::Unmarked | Claim::AfterSpeech | Claim::Named(Name::Unknown)) => {
                Claim::Named(field)
            }
            (Some(Name::Direction | Name::Fact), Claim::Named(Name::Speech))
                if section.anchor.is_none()
                    && !self.speaks_in_notes
                    && line.form != Form::Quoted =>
            {
                Claim::Named(Name::Notes)
            }
            _ => own,
        }
    }

    /// Whether a line under a speech label is speech. "Narrator: Rachel" is a fact about the video.
    pub fn reads_as_speech(outline: &Outline, line: &Line) -> bool {
        let is_in_beat = outline.sections[line.section].anchor.is_some() && line.form != Form::Cell;
        // "Talking points" after the last beat are a crib.
        if !is_in_beat && line.form == Form::List && line.label.is_none()
            || line.wording().is_nothing
        {
            return false;
        }
        is_in_beat
            || line.form.is_set_apart()
            || line.text.is_sentence
            || line.text.words > 12
            || line.wording().is_personal()
    }

    fn speaks_in_fences(&self, outline: &Outline) -> bool {
        let (mut inside, mut outside, mut sections) = (0, 0, Vec::new());
        for line in outline.lines.iter().filter(|it| it.block.is_fenced()) {
            let is_said = match self.claim(outline, line) {
                Claim::Named(Name::Speech) => true,
                Claim::Unmarked | Claim::AfterSpeech => {
                    line.form == Form::Quoted
                        || line.text.is_sentence && !line.wording().describes()
                }
                Claim::Named(_) => false,
            };
            if is_said {
                inside += line.text.words;
                sections.push(line.section);
            }
        }
        if inside == 0 {
            return false;
        }
        for line in outline.lines.iter().filter(|it| !it.block.is_fenced() && !it.is_title) {
            let is_said = match self.claim(outline, line) {
                Claim::Named(Name::Speech) => true,
                Claim::Unmarked | Claim::AfterSpeech => {
                    let is_in_beat = outline.sections[line.section].anchor.is_some();
                    line.form != Form::List
                        && line.text.is_sentence
                        && (line.form.is_set_apart()
                            || is_in_beat && !line.wording().describes()
                            || line.wording().says_i)
                }
                Claim::Named(_) => false,
            };
            outside += if is_said { line.text.words } else { 0 };
        }
        sections.dedup();
        let has_beat = |&section: &usize| outline.sections[section].anchor.is_some();
        inside > outside
            && (sections.len() >= 2
                || inside >= 20
                || outside == 0 && inside >= 4 && sections.iter().any(has_beat))
    }

    fn tallies(&self, outline: &Outline) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); outline.sections.len()];
        for line in outline.lines.iter().filter(|it| !it.is_title && it.text.words > 0) {
            let (tally, words) = (&mut tallies[line.section], line.text.words);
            if line.text.correction == Some(Correction::Spoken) {
                tally.any += words;
            }
            match self.claim(outline, line) {
                Claim::Named(Name::Speech) if Convention::reads_as_speech(outline, line) => {
                    tally.labelled += words;
                    tally.marked_lines += 1;
                }
                Claim::Named(Name::Shown | Name::Screen)
                    if line.label.is_some()
                        || line.form == Form::Quoted
                        || line.text.bracketed.is_some()
                        || line.form == Form::Cell => {}
                Claim::Unmarked | Claim::AfterSpeech | Claim::Named(Name::Unknown) => {
                    let wording = line.wording();
                    let has_label = line.claim == Claim::Named(Name::Unknown);
                    match line.form {
                        _ if line.block.is_fenced() && !self.is_fenced => continue,
                        Form::Cell => continue,
                        _ if line.form.is_set_apart() && line.block.quotations.is_borrowed => {}
                        Form::Quoted
                            if !has_label && (line.text.starts_line || line.text.is_sentence) =>
                        {
                            tally.set_apart += words;
                            tally.marked_lines += 1;
                        }
                        Form::Blockquote | Form::Fence
                            if !has_label && !line.text.is_italic && !wording.films =>
                        {
                            tally.set_apart += words;
                            tally.marked_lines += 1;
                        }
                        Form::Paragraph | Form::List
                            if line.text.is_sentence
                                && (line.form == Form::Paragraph || wording.says_i)
                                && !wording.describes()
                                && line.claim == Claim::Unmarked =>
                        {
                            tally.plain += words;
                            tally.personal += if wording.is_personal() { words } else { 0 };
                            tally.first_person += if wording.says_i { words } else { 0 };
                        }
                        _ => {}
                    }
                }
                _ => continue,
            }
            tally.any += words;
        }
        tallies
    }

    /// Decides whether the speech is marked, by the sections in `range`.
    fn weigh(&mut self, outline: &Outline, tallies: &[Tally], range: Range<usize>) {
        let beat_of = |section: usize| {
            let it = &outline.sections[section];
            it.anchor.unwrap_or(if it.field.is_some() || it.level > LINE_LEVEL {
                it.parent
            } else {
                section
            })
        };
        let (mut beats, mut total) = (vec![Tally::default(); tallies.len()], Tally::default());
        for (section, tally) in tallies.iter().enumerate() {
            beats[beat_of(section)].add(tally);
            if range.contains(&section) {
                total.add(tally);
            }
        }
        self.has_speech =
            (0..tallies.len()).map(|section| beats[beat_of(section)].marked() > 0).collect();
        let marked = beats[range.clone()].iter().filter(|it| it.marked() > 0).count();
        let plain = beats[range].iter().filter(|it| it.marked() == 0 && it.plain > 0).count();
        self.has_labels = total.labelled > 0;
        self.shows_text = outline
            .lines
            .iter()
            .filter(|it| it.is_first && it.claim == Claim::Named(Name::Shown))
            .nth(2)
            .is_some();
        let outweighs = if total.labelled >= total.set_apart {
            total.marked() * 4 >= total.plain
        } else {
            total.marked() * if marked > 1 { 2 } else { 1 } >= total.plain && marked >= 2 * plain
        };
        let is_habit = total.marked_lines >= 2 || total.labelled >= 40;
        self.is_marked = is_habit
            && outweighs
            && marked >= plain.min(3)
            && total.marked() >= 2 * total.first_person
            && total.marked() >= total.personal;
    }

    fn find_extent(
        &self,
        outline: &Outline,
        tallies: &[Tally],
        series: Option<Range<usize>>,
    ) -> Range<usize> {
        let sections = &outline.sections;
        if self.is_slides {
            return 0..sections.len();
        }
        let carries = |&index: &usize| {
            let (section, tally) = (&sections[index], &tallies[index]);
            let is_preamble =
                matches!(section.opening, Opening::Top | Opening::Head | Opening::Rule)
                    && section.anchor.is_none();
            let Some(series) = &series else {
                return if self.is_marked { tally.marked() > 0 } else { tally.any > 0 };
            };
            // A blockquote under the title says what the script is.
            let is_afterword = section.opening == Opening::Rule && index >= series.end;
            match () {
                () if series.contains(&index) || tally.labelled > 0 => true,
                () if is_preamble || is_afterword => false,
                () if self.is_marked => {
                    section.level >= sections[series.start].level
                        && tally.set_apart > tally.plain
                        && !self.has_labels
                        && tally.set_apart * 2 > tally.any
                }
                () => {
                    tally.first_person > 0
                        || tally.personal * 2 > tally.any
                        || !is_firm(outline, series) && tally.plain > 0
                }
            }
        };
        let first = (0..sections.len()).find(carries).unwrap_or(0);
        let Some(last) = (0..sections.len()).rfind(carries) else { return 0..sections.len() };
        let owner = |index: usize| {
            sections[index]
                .anchor
                .filter(|_| sections[index].opening != Opening::Rule)
                .unwrap_or(index)
        };
        let is_inside = |&index: &usize| {
            sections[index].opening != Opening::Rule
                && owner(last) > 0
                && sections[owner(last)].opening != Opening::Head
                && outline.is_within(index, owner(last))
        };
        let end = (last + 1..sections.len()).find(|it| !is_inside(it)).unwrap_or(sections.len());
        owner(first)..end
    }
}

/// The sections from the first to the last of a run of beats that are timed or named as such.
fn series(outline: &Outline, tallies: &[Tally]) -> Option<Range<usize>> {
    let sections = &outline.sections;
    let is_marked = tallies.iter().map(|it| it.marked_lines).sum::<usize>() >= 3;
    let mut anchors: Vec<usize> = (0..sections.len())
        .filter(|&at| tallies[at].any > 0 || sections[at].name == Name::Beat)
        .filter_map(|at| {
            sections[at].anchor.filter(|&anchor| {
                tallies[at].marked() > 0
                    || !is_marked
                    || sections[anchor].level < LINE_LEVEL
                    || sections[anchor].name == Name::Beat
            })
        })
        .collect();
    anchors.sort_unstable();
    anchors.dedup();
    // "- **Hook:** grabs them" in the notes is no beat where the beats have headings.
    let is_heading = |at: &usize| sections[*at].level < LINE_LEVEL;
    if anchors.iter().filter(|at| is_heading(at)).count() >= 2 {
        anchors.retain(|at| {
            is_heading(at)
                || sections[*at].name == Name::Beat
                || tallies[*at].marked() > 0
                || sections[sections[*at].parent].opening == Opening::Head && tallies[*at].plain > 0
        });
    }
    let (&first, &last) = anchors.first().zip(anchors.last())?;
    if first == last && sections[first].name != Name::Beat {
        return None;
    }
    // A rule inside the last beat ends it only where rules part the beats, or nothing personal follows.
    let rules_part_beats =
        (first..last).any(|at| sections[at].opening == Opening::Rule && tallies[at].any == 0);
    let goes_on = |&at: &usize| match sections[at].opening {
        Opening::Rule => {
            !rules_part_beats
                && (tallies[at].plain > 0 || tallies[at].marked() > 0)
                && (sections[last].level >= LINE_LEVEL || outline.is_within(at, last))
        }
        _ => outline.is_within(at, last),
    };
    Some(first..(last + 1..sections.len()).find(|at| !goes_on(at)).unwrap_or(sections.len()))
}

/// Whether the beats are timed or counted, or end in a call to action, so that none can be missing.
fn is_firm(outline: &Outline, series: &Range<usize>) -> bool {
    let sections = &outline.sections[series.clone()];
    let is_counted =
        |it: &&Section| it.timecode.is_some() || matches!(it.name, Name::Beat | Name::Scene);
    let mut anchors = sections.iter().filter(|it| it.name.is_part() || it.timecode.is_some());
    sections.iter().any(|it| is_counted(&it))
        || anchors.next_back().is_some_and(|it| it.name == Name::Close)
}

/// The unknown labels that open spoken sentences, again and again or as a screenplay does.
fn speakers(outline: &Outline) -> HashSet<u64> {
    let has_scenes = outline.sections.iter().any(|it| it.name == Name::Scene);
    let mut turns: HashMap<u64, (usize, usize, bool)> = HashMap::new();
    let mut previous = None;
    for line in &outline.lines {
        let Some(label) = line
            .label
            .filter(|it| it.name == Name::Unknown && line.claim == Claim::Named(Name::Unknown))
        else {
            continue;
        };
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
    turns
        .into_iter()
        .filter(|(_, (all, said, is_sure))| *is_sure && said * 2 >= *all)
        .map(|(id, _)| id)
        .collect()
}
