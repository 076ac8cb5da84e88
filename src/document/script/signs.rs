//! What in a document's layout says that it is a script.

use super::convention::Convention;
use super::line::{Claim, Line};
use super::outline::{Opening, Outline, Section};
use super::roles::Role;
use crate::document::cues::wording::addresses_viewers;
use crate::document::cues::{Channel, Cue};
use crate::document::labels::{Name, bare};
use crate::document::prose::Container;
use crate::document::{Block, BlockKind};
use crate::language::Class;
use crate::language::lexicon::labels::{SAYS_OTHER, SAYS_SCRIPT, SAYS_SCRIPT_TOO, SAYS_VIDEO};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    TimedSections,
    SpeechLabels,
    Directions,
    HookAndClose,
    Scenes,
    Slides,
    /// The title or the file's name says "video script".
    Named,
    /// It says "script", which may be a program too.
    MaybeNamed,
    QuotedSections,
    AddressesViewers,
}

/// What the signs in a layout amount to.
#[derive(Default)]
pub struct Signs {
    /// They make a script.
    pub suffice: bool,
    /// The one that is worth a hint if they do not.
    pub hint: Option<Sign>,
}

impl Sign {
    /// Whether any second sign beside it makes a script.
    fn is_strong(self) -> bool {
        matches!(
            self,
            Sign::TimedSections
                | Sign::SpeechLabels
                | Sign::HookAndClose
                | Sign::Scenes
                | Sign::Named
        )
    }

    /// "It has …"
    pub fn description(self) -> &'static str {
        match self {
            Sign::TimedSections => "timed sections",
            Sign::SpeechLabels => "labels for what is said",
            Sign::Directions => "directions for the camera",
            Sign::HookAndClose => "a hook and a call to action",
            Sign::Scenes => "numbered scenes",
            Sign::Slides => "slides with notes",
            Sign::Named | Sign::MaybeNamed => "a name that says so",
            Sign::QuotedSections => "quoted lines in each section",
            Sign::AddressesViewers => "words for viewers",
        }
    }

    /// Whether the signs together make a script: two, unless both are weak.
    fn suffice(signs: &[Sign]) -> bool {
        let is_announced =
            signs.contains(&Sign::MaybeNamed) && signs.contains(&Sign::AddressesViewers);
        signs.len() >= 3
            || signs.len() == 2 && (is_announced || signs.iter().any(|it| it.is_strong()))
    }
}

/// What a title or a file's name says.
pub fn says_script(name: &str) -> Option<Sign> {
    let name = bare(name);
    let has = |list: &Class| name.split(' ').any(|word| list.contains(word));
    match () {
        () if says_other(&name) => None,
        () if has(&SAYS_SCRIPT) || has(&SAYS_SCRIPT_TOO) && has(&SAYS_VIDEO) => Some(Sign::Named),
        () => has(&SAYS_SCRIPT_TOO).then_some(Sign::MaybeNamed),
    }
}

/// Whether a name in lower case says "agenda", or "guide" and does not go on to say "script".
fn says_other(name: &str) -> bool {
    let is_telling = |word: &&str| {
        [&SAYS_OTHER, &SAYS_SCRIPT, &SAYS_SCRIPT_TOO].iter().any(|it| it.contains(word))
    };
    let mut words = name.split(' ');
    let after_script = words.clone().skip_while(|it| !SAYS_SCRIPT_TOO.contains(it)).nth(1);
    let is_about =
        after_script.is_some_and(|it| SAYS_OTHER.contains(it)) || name.starts_with("how to write");
    is_about
        || words.clone().filter(is_telling).all(|it| SAYS_OTHER.contains(it))
            && words.any(|it| SAYS_OTHER.contains(it))
}

/// A quick look that spares most posts the whole reading.
pub fn may_be_script(blocks: &[Block]) -> bool {
    let is_sign = |cue: &Cue| match cue {
        Cue::Title(title, _) => {
            title.timecode.is_some()
                || matches!(title.name, Name::Scene | Name::Hook | Name::Speech | Name::Script)
        }
        Cue::Label(label, _) => {
            matches!(label.name, Name::Speech | Name::Shown | Name::Screen | Name::Direction)
                || label.is_shouted
        }
        Cue::Text(_) | Cue::Aside(..) => false,
    };
    let is_named = |block: &Block| {
        matches!(block.kind, BlockKind::Heading(_)) && says_script(&block.text).is_some()
    };
    let mut edges = blocks.iter().take(5).chain(blocks.iter().skip(5).rev().take(3));
    blocks.iter().take(2).any(is_named)
        || shot_directions(blocks) >= 2
        || edges.any(|block| addresses_viewers(&block.text))
        || blocks.iter().any(|block| {
            matches!(block.container, Container::Cell { column: Some(Name::Speech), .. })
                || block.cues.cues.iter().any(is_sign)
        })
}

/// A script is mostly what is said. A guide to writing one only quotes it.
const LEAST_HEARD_PERCENT: usize = 12;
/// An agenda's times start in the morning, and its items are long.
const LATEST_START: u32 = 30;
const LONGEST_BEAT: u32 = 600;

pub fn read(
    outline: &Outline,
    convention: &Convention,
    roles: &[Role],
    named: Option<Sign>,
) -> Signs {
    let is_heard = |(_, role): &(&Line, &Role)| {
        matches!(role, Role::Heard(Channel::Spoken | Channel::OnScreen))
    };
    let heard: Vec<&Line> =
        outline.lines.iter().zip(roles).filter(is_heard).map(|it| it.0).collect();
    let heard_words = words(heard.iter().copied());
    let heard_percent = heard_words * 100 / words(outline.lines.iter()).max(1);
    let anchor = |line: &Line| outline.sections[line.section].anchor;
    let mut anchors: Vec<usize> = heard.iter().filter_map(|line| anchor(line)).collect();
    anchors.sort_unstable();
    anchors.dedup();
    let beats: Vec<&Section> = anchors.iter().map(|&at| &outline.sections[at]).collect();
    let count = |name: Name| beats.iter().filter(|it| it.name == name).count();
    let has_timed_hook = beats.iter().any(|it| it.name == Name::Hook && it.timecode.is_some());
    let has_both_ends = count(Name::Hook) > 0 && count(Name::Close) > 0;
    let is_in_beats = has_both_ends
        || words(heard.iter().copied().filter(|it| anchor(it).is_some())) * 3 >= heard_words;

    let head =
        outline.sections.iter().find(|it| it.opening == Opening::Head).or(outline.sections.get(1));
    let title = head.and_then(title_of).unwrap_or("");
    let headings = outline.sections.iter().filter(|it| it.name == Name::Script && it.level < 4);
    let in_heading = headings.filter_map(title_of).find_map(says_script).map(|_| Sign::MaybeNamed);
    let named = says_script(title).into_iter().chain(named).min().or(in_heading);
    let opening = || heard.iter().filter(|it| !it.is_title).take(3);
    let addresses = opening()
        .chain(heard.iter().rev().take(3))
        .any(|it| addresses_viewers(&it.block.text[it.text.span]));
    // Posts greet and conclude too, so these only bear a name out.
    let sounds_said = named == Some(Sign::Named)
        && (opening().any(|it| it.wording().greets) || beats.len() >= 2 || convention.is_marked);

    let labelled = labelled_words(outline, convention, &heard, &beats);

    // Each sign, whether it is there, and whether it holds for enough of the text to count.
    let signs = [
        (Sign::TimedSections, is_timed(&beats, has_timed_hook), is_in_beats),
        (Sign::SpeechLabels, labelled > 0, labelled * 3 >= heard_words),
        (Sign::HookAndClose, has_both_ends || has_timed_hook, true),
        (Sign::Scenes, count(Name::Scene) >= 2, is_in_beats),
        (Sign::Directions, outline.directions >= 2, outline.directions * 200 >= heard_words),
        (Sign::Slides, convention.is_slides, true),
        (Sign::QuotedSections, convention.is_marked && is_quoted(&heard), true),
        (Sign::AddressesViewers, addresses || sounds_said, true),
    ];
    let there = || signs.iter().filter(|(_, is_there, _)| *is_there);
    let counted: Vec<Sign> = there().filter(|it| it.2).map(|it| it.0).chain(named).collect();
    // An agenda has times and actions, and a guide has hooks. Each doubt takes one more sign.
    let doubts =
        usize::from(says_other(&bare(title))) + usize::from(heard_percent < LEAST_HEARD_PERCENT);
    let suffice = Sign::suffice(&counted)
        && counted.len() >= 2 + doubts
        && heard_percent >= LEAST_HEARD_PERCENT / 3;
    // "Action:" and "Type:" stand in many a text that no camera sees.
    let is_real = |sign: &Sign| match sign {
        Sign::Directions => shot_directions(outline.blocks) >= 2,
        // An interview has initials before its lines.
        Sign::SpeechLabels => {
            counted.contains(sign) || heard.iter().any(|it| it.claim == Claim::Named(Name::Speech))
        }
        Sign::Slides | Sign::AddressesViewers => true,
        sign => sign.is_strong(),
    };
    Signs { suffice, hint: there().map(|it| it.0).chain(named).find(is_real) }
}

fn shot_directions(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.cues.shot_directions).sum()
}

fn title_of<'a>(section: &Section<'a>) -> Option<&'a str> {
    Some(&section.block?.text[section.title?.span])
}

fn words<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> usize {
    lines.map(|line| line.text.words).sum()
}

fn is_timed(beats: &[&Section], has_timed_hook: bool) -> bool {
    let times: Vec<_> = beats.iter().filter_map(|it| it.timecode).collect();
    let is_short = times.iter().all(|it| it.length.is_none_or(|it| it <= LONGEST_BEAT));
    let starts_early = match times.iter().find_map(|it| it.start) {
        Some(start) => start <= LATEST_START,
        None => times.iter().any(|it| it.length.is_some_and(|it| it < 60)),
    };
    (times.len() >= 2 || has_timed_hook) && is_short && starts_early
}

/// The words that a label gives to a speaker, if such labels are a habit. An interview has names
/// before its lines too, so plain names count only in scenes.
fn labelled_words(
    outline: &Outline,
    convention: &Convention,
    heard: &[&Line],
    beats: &[&Section],
) -> usize {
    let has_scenes = beats.iter().any(|it| it.name == Name::Scene);
    let is_labelled = |line: &&Line| {
        line.label.is_none_or(|it| it.name == Name::Speech || it.is_shouted || has_scenes)
            && convention.claim(outline, line) == Claim::Named(Name::Speech)
            && (line.text.is_sentence || line.form.is_set_apart() || line.text.words > 5)
    };
    let lines = || heard.iter().copied().filter(is_labelled);
    let mut turns: Vec<_> =
        lines().map(|line| (line.section, line.label.map(std::ptr::from_ref))).collect();
    turns.dedup();
    let is_habit = turns.len() >= 2
        || words(lines()) >= 25
        || !turns.is_empty() && beats.iter().any(|it| it.timecode.is_some());
    if is_habit { words(lines()) } else { 0 }
}

fn is_quoted(heard: &[&Line]) -> bool {
    let quoted = heard.iter().filter(|it| it.form.is_set_apart() && it.claim == Claim::Unmarked);
    let sections: Vec<usize> = quoted.map(|it| it.section).collect();
    sections.len() >= 3 && sections.first() != sections.last()
}
