//! What in a document's layout says that it is a script.

use super::line::{self, Claim, Form, Line};
use super::model::{Feature, log_odds, lowers, raises, sways};
use super::outline::{Opening, Outline, Section};
use super::reading::{Reading, Role};
use crate::document::cues::leads::LINE_LEVEL;
use crate::document::cues::wording::Address;
use crate::document::cues::{Channel, Cue};
use crate::document::frontmatter::{Frontmatter, Node};
use crate::document::labels::{Name, bare};
use crate::document::{Block, BlockKind};
use crate::language::Class;
use crate::language::lexicon::labels::{SAYS_OTHER, SAYS_SCRIPT, SAYS_SCRIPT_TOO, SAYS_VIDEO};

/// The most telling first. Those up to `Scenes` are of the layout as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    TimedSections,
    SpeechLabels,
    HookAndClose,
    Slides,
    Scenes,
    Directions,
    /// The title or the file's name says "video script".
    Named,
    /// It says "script", which may be a program too.
    MaybeNamed,
    QuotedSections,
    NamesVideo,
    SignsOff,
    Greets,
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
            Sign::NamesVideo | Sign::SignsOff => "words for viewers",
            Sign::Greets => "a spoken greeting",
        }
    }
}

/// What a file says of itself outside its body.
#[derive(Clone, Copy, Default)]
pub struct Naming {
    pub sign: Option<Sign>,
    /// It has a name and a description, as the instructions for a model have.
    is_prompt: bool,
}

impl Naming {
    pub fn of(file_name: &str, frontmatter: Option<&Frontmatter>) -> Naming {
        let value = |key: &str| frontmatter?.get(key).and_then(Node::text);
        let sign =
            [file_name, value("title").unwrap_or("")].into_iter().filter_map(says_script).min();
        Naming { sign, is_prompt: value("name").and(value("description")).is_some() }
    }
}

/// What a title or a file's name says.
fn says_script(name: &str) -> Option<Sign> {
    let words = bare(name);
    let has = |list: &Class| words.split(' ').any(|word| list.contains(word));
    match () {
        () if says_other(name) => None,
        () if has(&SAYS_SCRIPT) || has(&SAYS_SCRIPT_TOO) && has(&SAYS_VIDEO) => Some(Sign::Named),
        () => has(&SAYS_SCRIPT_TOO).then_some(Sign::MaybeNamed),
    }
}

/// Whether a name says "agenda" or "script template". "Video script: a guide to rye" does not.
fn says_other(name: &str) -> bool {
    let is_script = |word: &str| SAYS_SCRIPT.contains(word) || SAYS_SCRIPT_TOO.contains(word);
    let clauses = name.split([':', '—', '–', '|', '(']).flat_map(|it| it.split(" - ")).map(bare);
    // The last telling word of a clause is its head.
    let head = |clause: String| {
        clause.rsplit(' ').find(|it| is_script(it) || SAYS_OTHER.contains(it)).map(is_script)
    };
    clauses.filter_map(head).max() == Some(false) || bare(name).starts_with("how to write")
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
    let is_addressed = |block: &Block| {
        block.cues.cues.iter().take(EDGE).any(|cue| match cue {
            Cue::Text(text) => text.address(block) != Address::default(),
            _ => false,
        })
    };
    titles(blocks).any(|it| says_script(it).is_some())
        || shot_directions(blocks) >= 2
        || blocks.iter().take(EDGE).chain(blocks.iter().rev().take(EDGE)).any(is_addressed)
        || blocks.iter().any(|block| {
            block.placement.holds == Some(Name::Speech) || block.cues.cues.iter().any(is_sign)
        })
}

/// The title and the subtitle. In plain text, the first line is the title.
fn titles(blocks: &[Block]) -> impl Iterator<Item = &str> {
    let is_title =
        |(at, block): &(usize, &Block)| *at == 0 || matches!(block.kind, BlockKind::Heading(_));
    let first_lines = blocks
        .iter()
        .enumerate()
        .take(2)
        .filter(is_title)
        .filter_map(|(_, it)| Some(&it.text[it.lines().next()?]));
    first_lines.filter(|it| it.len() <= 120 && !it.ends_with('.'))
}

/// So many lines at each end may turn to the audience.
const EDGE: usize = 8;
/// An agenda's times start in the morning, and its items are long.
const LATEST_START: u32 = 30;
const LONGEST_BEAT: u32 = 600;
/// In log odds. A post that is taken for a script gets errors, and one that is asked about only a hint.
const SCRIPT_FROM: f32 = 0.9;
const HINT_FROM: f32 = -1.5;
/// What speaks against a script counts from here.
const CONTESTED_FROM: f32 = -0.8;

/// What a document has of a script, and what speaks against that.
pub struct Evidence {
    signs: Vec<Sign>,
    /// The first that is worth a hint by itself.
    telling: Option<Sign>,
    /// It is named as a video script, and its beats, marks or wording bear that out.
    is_named_talk: bool,
    pub features: Vec<Feature>,
}

impl Evidence {
    pub fn of(outline: &Outline, reading: &Reading, naming: Naming) -> Evidence {
        let is_heard = |(_, role): &(&Line, &Role)| {
            matches!(role, Role::Heard(Channel::Spoken | Channel::OnScreen))
        };
        let heard: Vec<&Line> =
            outline.lines.iter().zip(&reading.roles).filter(is_heard).map(|it| it.0).collect();
        let (heard_words, all_words) = (words(heard.iter().copied()), words(outline.lines.iter()));
        let share = |is_of: &dyn Fn(&Line) -> bool| {
            words(heard.iter().copied().filter(|it| is_of(it))) / (heard_words + 1.0)
        };
        let mut anchors: Vec<usize> =
            heard.iter().filter_map(|it| outline.sections[it.section].anchor).collect();
        anchors.sort_unstable();
        anchors.dedup();
        let beats: Vec<&Section> = anchors.iter().map(|&at| &outline.sections[at]).collect();
        let count = |name: Name| beats.iter().filter(|it| it.name == name).count();
        let has_timed_hook = beats.iter().any(|it| it.name == Name::Hook && it.timecode.is_some());

        let head =
            outline.sections.iter().find(|it| it.opening == Opening::Head).and_then(title_of);
        let titles = || titles(outline.blocks).chain(head);
        let headings = outline.sections.iter().filter(|it| it.name == Name::Script && it.level < 4);
        let in_heading = headings
            .filter_map(title_of)
            .take(EDGE)
            .find_map(says_script)
            .map(|_| Sign::MaybeNamed);
        let named = titles().filter_map(says_script).chain(naming.sign).min().or(in_heading);
        let address = |line: &&Line| line.text.address(line.block);
        let opening = || heard.iter().filter(|it| !it.is_title).take(EDGE).map(address);
        let labelled = labelled_words(&heard, &beats);
        let in_beats = share(&|it| outline.is_in_beat(it));
        let is_talk = heard_words >= 100.0
            && heard_words * 2.0 > all_words
            && share(&|it| it.wording().is_personal()) > 0.25;

        let has_hook = has_timed_hook || count(Name::Hook) > 0 && count(Name::Close) > 0;
        let is_filmed = shot_directions(outline.blocks) >= 2;
        let directs = outline.directions >= 2 && outline.directions as f32 * 300.0 >= heard_words;
        let signs_off = heard.iter().rev().take(EDGE).map(address).any(|it| it.signs_off);

        let signs = [
            (Sign::TimedSections, "timed sections", is_timed(&beats, has_timed_hook)),
            (Sign::SpeechLabels, "labels for speech", labelled > 0.0),
            (Sign::HookAndClose, "a hook that is timed or has a close", has_hook),
            (Sign::Scenes, "numbered scenes", count(Name::Scene) >= 2),
            (Sign::Directions, "directions", directs || is_filmed),
            (Sign::Slides, "slides with notes", outline.is_slides),
            (Sign::Named, "named as a video script", named == Some(Sign::Named)),
            (Sign::MaybeNamed, "named as a script", named == Some(Sign::MaybeNamed)),
            (Sign::NamesVideo, "speaks of this video", opening().any(|it| it.names_video)),
            (Sign::SignsOff, "signs off", signs_off),
            (Sign::Greets, "greets", opening().any(|it| it.greets)),
            (Sign::QuotedSections, "quoted sections", reading.marks_speech && is_quoted(&heard)),
        ];
        let in_lists = words(outline.lines.iter().filter(|it| it.form == Form::List));
        let is_on_making = |line: &&Line| !outline.is_in_beat(line) && line.wording().pictures;
        let on_making = words(outline.lines.iter().filter(is_on_making));
        let topics =
            outline.sections.iter().filter(|it| it.level < LINE_LEVEL && it.anchor.is_none());
        // A few words show no proportions.
        let of_all = |words: f32| words / (all_words + 50.0);
        let others = [
            sways("any document", true),
            raises("directions for a camera", is_filmed),
            raises("the share of speech in beats", in_beats),
            raises("the share of speech with labels", labelled / (heard_words + 1.0)),
            lowers("the share of words that are not heard", of_all(all_words - heard_words)),
            lowers("the share of words in lists", of_all(in_lists)),
            lowers("the share of speech in fences", share(&|it| it.block.is_fenced())),
            lowers("boxes to tick", outline.blocks.iter().any(|it| it.is_task)),
            lowers("named as a guide or an agenda", titles().take(1).chain(head).any(says_other)),
            lowers("has a prompt's frontmatter", naming.is_prompt),
            lowers("over 12 headings for no beat", topics.count() > 12),
            lowers("the share of words on making videos", of_all(on_making)),
            raises("the share of speech with I or you", share(&|it| it.wording().is_personal())),
            raises("two signs or more", signs.iter().filter(|it| it.2).nth(1).is_some()),
        ];
        let is_telling = |sign: &Sign| match sign {
            // "Action:" and "Type:" stand in many a text that no camera sees.
            Sign::Directions => is_filmed,
            // An interview has initials before its lines.
            Sign::SpeechLabels => labelled * 3.0 >= heard_words,
            Sign::Scenes => in_beats > 0.3,
            Sign::MaybeNamed | Sign::QuotedSections => false,
            _ => true,
        };
        let there = || signs.iter().filter(|it| it.2).map(|it| it.0);
        Evidence {
            signs: there().collect(),
            telling: there().filter(is_telling).min(),
            is_named_talk: named == Some(Sign::Named)
                && (is_talk || beats.len() >= 2 || reading.marks_speech),
            features: signs.iter().map(|it| raises(it.1, it.2)).chain(others).collect(),
        }
    }

    /// It takes two signs to make a script, and the model's consent if anything speaks against them.
    /// No title or notes lower a script's layout further than to a hint.
    pub fn weigh(&self, weights: &[f32]) -> Signs {
        let odds = log_odds(self.features.iter().copied(), weights);
        let against = self.features.iter().zip(weights).filter(|it| it.0.sign < 0.0);
        let is_contested =
            against.map(|(it, weight)| it.value * weight).sum::<f32>() < CONTESTED_FROM;
        let has_two = self.signs.len() >= 2 || self.is_named_talk;
        let has_layout = has_two && self.telling.is_some_and(|it| it <= Sign::Scenes);
        // A newsletter greets too.
        let is_told = self.telling.is_some_and(|it| it != Sign::Greets);
        Signs {
            suffice: has_two && is_told && (odds > SCRIPT_FROM || !is_contested),
            hint: self.telling.filter(|_| odds > HINT_FROM || has_layout || !is_contested),
        }
    }
}

fn shot_directions(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.cues.shot_directions).sum()
}

fn title_of<'a>(section: &Section<'a>) -> Option<&'a str> {
    Some(&section.block?.text[section.title?.span])
}

fn words<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> f32 {
    line::words(lines) as f32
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
fn labelled_words(heard: &[&Line], beats: &[&Section]) -> f32 {
    let has_scenes = beats.iter().any(|it| it.name == Name::Scene);
    let is_labelled = |line: &&Line| {
        line.label.is_none_or(|it| it.name == Name::Speech || it.is_shouted || has_scenes)
            && line.claim == Claim::Named(Name::Speech)
            && (line.text.is_sentence || line.form.is_set_apart() || line.text.words > 5)
    };
    let lines = || heard.iter().copied().filter(is_labelled);
    let mut turns: Vec<_> =
        lines().map(|line| (line.section, line.label.map(std::ptr::from_ref))).collect();
    turns.dedup();
    let is_habit = turns.len() >= 2
        || words(lines()) >= 25.0
        || !turns.is_empty() && beats.iter().any(|it| it.timecode.is_some());
    if is_habit { words(lines()) } else { 0.0 }
}

fn is_quoted(heard: &[&Line]) -> bool {
    let quoted = heard.iter().filter(|it| it.form.is_set_apart() && it.claim == Claim::Unmarked);
    let sections: Vec<usize> = quoted.map(|it| it.section).collect();
    sections.len() >= 3 && sections.first() != sections.last()
}
