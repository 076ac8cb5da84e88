//! What in a document's layout says that it is a script.

use super::convention::Convention;
use super::cues::{Channel, Cue};
use super::labels::{Name, bare};
use super::outline::{Claim, Opening, Outline};
use super::roles::Role;
use super::wording::addresses_viewers;
use crate::document::Block;
use crate::document::prose::Container;
use crate::language::WordList;
use crate::language::lists::labels::{SAYS_OTHER, SAYS_SCRIPT, SAYS_SCRIPT_TOO, SAYS_VIDEO};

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

impl Sign {
    /// Whether it is worth a hint even alone.
    pub fn is_strong(self) -> bool {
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

    /// Whether the signs together make a script: two, one of them strong or both about its form.
    pub fn suffice(signs: &[Sign]) -> bool {
        signs.len() >= 2
            && (signs.iter().any(|it| it.is_strong())
                || signs.len() >= 3
                || signs.contains(&Sign::MaybeNamed) && !signs.contains(&Sign::QuotedSections))
    }
}

/// What a title or a file's name says.
pub fn says_script(name: &str) -> Option<Sign> {
    let name = bare(name);
    let has = |list: &WordList| name.split(' ').any(|word| list.contains(word));
    match () {
        () if has(&SAYS_OTHER) && !has(&SAYS_VIDEO) || name.starts_with("how to write") => None,
        () if has(&SAYS_SCRIPT) || has(&SAYS_SCRIPT_TOO) && has(&SAYS_VIDEO) => Some(Sign::Named),
        () => has(&SAYS_SCRIPT_TOO).then_some(Sign::MaybeNamed),
    }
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
        matches!(block.kind, crate::document::BlockKind::Heading(_))
            && says_script(&block.text).is_some()
    };
    blocks.iter().take(2).any(is_named)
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
) -> Vec<Sign> {
    let lines = || outline.lines.iter().zip(roles);
    let heard = || {
        lines()
            .filter(|(_, role)| matches!(role, Role::Heard(Channel::Spoken | Channel::OnScreen)))
            .map(|it| it.0)
    };
    let words = |lines: &mut dyn Iterator<Item = &super::outline::Line>| {
        lines.map(|line| line.text.words).sum::<usize>()
    };
    let heard_words = words(&mut heard());
    if heard_words == 0
        || heard_words * 100 < words(&mut outline.lines.iter()) * LEAST_HEARD_PERCENT
    {
        return Vec::new();
    }
    let mut anchors: Vec<usize> =
        heard().filter_map(|line| outline.sections[line.section].anchor).collect();
    anchors.sort_unstable();
    anchors.dedup();
    let beats = || anchors.iter().map(|&at| &outline.sections[at]);
    let times: Vec<_> = beats().filter_map(|it| it.timecode).collect();
    let is_short = times.iter().all(|it| it.length.is_none_or(|it| it <= LONGEST_BEAT));
    let starts_early = match times.iter().find_map(|it| it.start) {
        Some(start) => start <= LATEST_START,
        None => times.iter().all(|it| it.length.is_some_and(|it| it <= 90)),
    };
    let has_timed_hook = beats().any(|it| it.name == Name::Hook && it.timecode.is_some());
    let has = |name: Name| beats().any(|it| it.name == name);

    let is_labelled = |line: &&super::outline::Line| {
        let is_named = line
            .label
            .is_none_or(|it| it.name == Name::Speech || it.is_shouted || has(Name::Scene));
        is_named
            && convention.claim(outline, line) == Claim::Named(Name::Speech)
            && (line.text.is_sentence || line.form.is_set_apart() || line.text.words > 5)
    };
    let mut labels: Vec<_> = heard()
        .filter(is_labelled)
        .map(|line| (line.section, line.label.map(std::ptr::from_ref)))
        .collect();
    labels.dedup();
    let mut quoted: Vec<usize> = heard()
        .filter(|it| it.form.is_set_apart() && it.claim == Claim::Unmarked)
        .map(|it| it.section)
        .collect();
    let quoted_lines = quoted.len();
    quoted.dedup();
    let in_beats =
        words(&mut heard().filter(|line| outline.sections[line.section].anchor.is_some()));
    let is_in_beats = in_beats * 3 >= heard_words || has(Name::Hook) && has(Name::Close);
    let labelled_words = words(&mut heard().filter(is_labelled));
    let is_labelled = labelled_words * 3 >= heard_words
        && (labels.len() >= 2 || labelled_words >= 25 || !times.is_empty() && !labels.is_empty());
    let mut ends = heard().filter(|it| !it.is_title).take(3).chain(heard().rev().take(3));
    let is_head = |it: &&super::outline::Section| it.opening == Opening::Head;
    let head = outline.sections.iter().find(is_head).or(outline.sections.get(1));
    let title = head.and_then(|it| Some(&it.block?.text[it.title?.span]));
    let has_script_heading =
        outline.sections.iter().any(|it| it.name == Name::Script && it.level < 4);
    let signs = [
        (
            Sign::TimedSections,
            (times.len() >= 2 || has_timed_hook) && is_short && starts_early && is_in_beats,
        ),
        (Sign::SpeechLabels, is_labelled),
        (Sign::Directions, outline.directions >= 2 && outline.directions * 200 >= heard_words),
        (Sign::HookAndClose, has(Name::Hook) && has(Name::Close) || has_timed_hook),
        (Sign::Scenes, beats().filter(|it| it.name == Name::Scene).count() >= 2 && is_in_beats),
        (Sign::Slides, convention.is_slides),
        (Sign::QuotedSections, convention.is_marked && quoted.len() >= 2 && quoted_lines >= 3),
        (
            Sign::AddressesViewers,
            ends.any(|line| addresses_viewers(&line.block.text[line.text.span])),
        ),
    ];
    let named = title
        .and_then(says_script)
        .into_iter()
        .chain(named)
        .min()
        .or(has_script_heading.then_some(Sign::MaybeNamed));
    signs.into_iter().filter(|(_, holds)| *holds).map(|(sign, _)| sign).chain(named).collect()
}
