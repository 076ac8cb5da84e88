//! The voice match: how much a draft is like a writer's samples in one language.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::background::Background;
use super::habits::{self, HabitRange, Habits, Tally};
use super::reasons::{CitedSentence, Reasons};
use super::vector::Vector;
use super::writing::{Paragraph, Typography, paragraphs, pieces, word_count};
use crate::document::Document;
use crate::language::Language;
use crate::text::count;

/// A shorter text gets no match.
pub const FEWEST_WORDS: usize = 80;
/// The length at which similarities are stated. Shorter texts are scaled halfway up to it.
const FULL_WORDS: f32 = 500.0;
/// At this length half of a text's vector is chance.
const NOISE_WORDS: f32 = 700.0;
/// What one unit of the habits' log odds adds to the cosine.
const HABIT_WEIGHT: f32 = 0.003;
/// Calibration reads at most this many samples, as its cost grows with the square of their number.
const CALIBRATION_SAMPLES: usize = 40;
/// Samples that share a topic owe most of their similarity to it. On another topic the writer keeps
/// what the genre gives, as a multiple of the remoteness, and at least this share of the rest.
const KEPT_OF_REMOTENESS: f32 = 1.45;
const KEPT_OF_SIMILARITY: f32 = 0.13;
const FEWEST_PIECES: usize = 4;
const UNLIKE_BELOW: f64 = 0.3;
const LIKE_FROM: f64 = 0.7;
const ONLY_TYPOGRAPHY: &str =
    "curly against straight quote marks lower the score, and that may be only your editor";

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct VoiceMatch {
    /// From 0 to 1. Under 0.3 is unlike and from 0.7 like, unless a reason says why it is unsure.
    pub score: f64,
    pub verdict: Likeness,
    pub reasons: Vec<String>,
    /// The sentences that the reasons quote, each with its place.
    pub sentences: Vec<CitedSentence>,
    pub habits: Vec<HabitRange>,
}

/// Why a text has no voice match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMatch {
    NoFingerprint,
    NoSamplesIn(Language),
    /// With the number of the writer's own words.
    TooShort(usize),
    /// A persona file is nobody's voice.
    NotADraft,
}

impl fmt::Display for NoMatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("No voice match: ")?;
        match self {
            NoMatch::NoFingerprint => formatter.write_str("no profile was built from your samples"),
            NoMatch::NoSamplesIn(language) => {
                write!(formatter, "your profile has too few {} samples", language.name())
            }
            NoMatch::TooShort(words) => {
                write!(formatter, "it takes {FEWEST_WORDS} words of your own, and this has {words}")
            }
            NoMatch::NotADraft => formatter.write_str("this is a persona, not a draft"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Likeness {
    Like,
    Unsure,
    Unlike,
}

impl VoiceMatch {
    /// One line, for a report or a code lens.
    pub fn summary(&self) -> String {
        format!("Voice match: {} ({:.2} of 1)", self.verdict.wording(), self.score)
    }
}

impl Likeness {
    pub fn wording(self) -> &'static str {
        match self {
            Likeness::Like => "like you",
            Likeness::Unsure => "unsure",
            Likeness::Unlike => "unlike you",
        }
    }
}

/// What the match knows of a writer in one language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub samples: usize,
    pub words: usize,
    /// Too little text for any verdict but "unsure".
    pub provisional: bool,
    pub background: String,
    /// The mean similarity of each sample to the rest, and its standard deviation.
    pub own_similarity: f32,
    pub own_deviation: f32,
    /// Above zero where the samples are of a genre that the background has little of. Any text of
    /// that genre is then similar to them.
    pub remoteness: f32,
    pub habits: Habits,
    /// The mean of the samples' vectors, in hex.
    pub direction: String,
}

/// One text, measured.
struct Measured {
    vector: Vector,
    tally: Tally,
    words: f32,
}

impl Measured {
    fn new(text: &[Paragraph], background: &Background) -> Measured {
        Measured {
            vector: background.vector(text),
            tally: Tally::of(text),
            words: word_count(text) as f32,
        }
    }

    /// The length of the vector that is not chance, against that of a text of full length.
    fn reliability(&self) -> f32 {
        let share = |words: f32| words / (words + NOISE_WORDS);
        (share(self.words) / share(FULL_WORDS)).sqrt().min(1.0)
    }

    fn similarity(&self, direction: &Vector, habits: &Habits, background: &Background) -> f32 {
        let evidence = habits::evidence(&self.tally, habits, &background.habits);
        self.vector.dot(direction) / self.reliability().sqrt() + HABIT_WEIGHT * evidence
    }
}

/// Several texts, measured.
struct Sum {
    direction: Vector,
    tallies: Vec<Tally>,
}

impl Sum {
    fn new(language: Language) -> Sum {
        Sum { direction: Vector::zero(Background::feature_count_of(language)), tallies: Vec::new() }
    }

    fn add(&mut self, text: &Measured) {
        self.direction.add(&text.vector, text.reliability());
        self.tallies.push(text.tally.clone());
    }

    fn model(self, pooled: &Tally, background: &Background) -> (Vector, Habits) {
        let tallies: Vec<&Tally> = self.tallies.iter().collect();
        (self.direction.unit(), habits::learn(&tallies, pooled, &background.habits))
    }
}

impl Style {
    pub fn learn(samples: &[&[Paragraph]], language: Language) -> Style {
        let background = Background::of(language);
        let words: usize = samples.iter().map(|sample| word_count(sample)).sum();
        let pooled = Tally::of(samples.iter().copied().flatten());
        let texts = evened(samples, words);
        let step = texts.len().div_ceil(CALIBRATION_SAMPLES);
        // A vector is far larger than a short text, so only those that calibration reads are kept.
        let (mut all, mut few) = (Sum::new(language), Vec::new());
        for (at, text) in texts.iter().enumerate() {
            let measured = Measured::new(&text.concat(), background);
            all.add(&measured);
            if at % step == 0 {
                few.push(measured);
            }
        }
        let (direction, habits) = all.model(&pooled, background);
        let own: Vec<f32> = (0..few.len())
            .map(|index| {
                let mut others = Sum::new(language);
                strangers_to(index, &few).into_iter().for_each(|it| others.add(it));
                let (direction, habits) = others.model(&pooled, background);
                few[index].similarity(&direction, &habits, background)
            })
            .collect();
        let mean = own.iter().sum::<f32>() / own.len() as f32;
        let variance = own.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / own.len() as f32;
        Style {
            samples: samples.len(),
            words,
            provisional: words < if samples.len() < 3 { 2500 } else { 600 },
            background: background.id.clone(),
            own_similarity: mean,
            own_deviation: variance.sqrt(),
            remoteness: background.outskirts.dot(&direction),
            habits,
            direction: direction.to_hex(),
        }
    }

    pub fn is_whole(&self, language: Language) -> bool {
        self.direction.len() == 2 * Background::feature_count_of(language)
            && self.direction.bytes().all(|byte| byte.is_ascii_hexdigit())
            && self.habits.values().all(|usual| usual.spread.variance > 0.0)
    }

    pub fn compare(&self, document: &Document) -> Result<VoiceMatch, NoMatch> {
        let language = document.language;
        let draft = &paragraphs(document, language);
        if word_count(draft) < FEWEST_WORDS {
            return Err(NoMatch::TooShort(word_count(draft)));
        }
        let background = Background::of(language);
        let direction = Vector::from_hex(&self.direction).ok_or(NoMatch::NoFingerprint)?;
        let measured = Measured::new(draft, background);
        let score = self.score(&measured, &direction, background);
        // An editor chooses the shape of quote marks, so they alone never disown a draft.
        let is_only_typography = !self.provisional
            && score < UNLIKE_BELOW
            && [Typography::Straight, Typography::Curly(language)].into_iter().any(|typography| {
                let retyped: Vec<Paragraph> =
                    draft.iter().map(|it| it.retyped(typography)).collect();
                self.score(&Measured::new(&retyped, background), &direction, background)
                    >= UNLIKE_BELOW
            });
        let verdict = match score {
            _ if self.provisional || is_only_typography => Likeness::Unsure,
            ..UNLIKE_BELOW => Likeness::Unlike,
            LIKE_FROM.. => Likeness::Like,
            _ => Likeness::Unsure,
        };
        let mut reasons = Reasons::new(document);
        if is_only_typography {
            reasons.note(ONLY_TYPOGRAPHY.to_owned());
        }
        self.add_habits(&mut reasons, &measured.tally, verdict, background);
        if reasons.lines.is_empty() {
            add_wording(&mut reasons, verdict, &direction, background);
        }
        let habits = habits::ranges(&measured.tally, &self.habits);
        Ok(VoiceMatch { score, verdict, reasons: reasons.lines, sentences: reasons.cited, habits })
    }

    fn score(&self, draft: &Measured, direction: &Vector, background: &Background) -> f64 {
        let similarity = draft.similarity(direction, &self.habits, background);
        let (unlike_below, like_from) = self.thresholds(draft);
        let position =
            f64::from((2.0 * similarity - unlike_below - like_from) / (like_from - unlike_below));
        // The thresholds, at -1 and 1, land on 0.3 and 0.7. The curve never quite flattens.
        ((0.5 + 0.5 * position / (position * position + 5.25).sqrt()) * 1e4).round() / 1e4
    }

    /// A draft is unlike only if it is no closer than a stranger's in the same genre, and also
    /// further off than the writer's own may drift: by the samples' spread, and by a new topic.
    fn thresholds(&self, draft: &Measured) -> (f32, f32) {
        let own = self.own_similarity.max(0.05);
        let deviation = (0.03 + 0.1 * own).hypot(self.own_deviation) / 2.0_f32.sqrt();
        let stranger = (8.0 * (self.remoteness - 0.002)).max(-0.008);
        let doubt = 0.03 * (1.0 / draft.reliability() - 1.0);
        let on_the_same_topics = stranger.min(self.own_similarity - 1.5 * deviation);
        let on_a_new_topic = KEPT_OF_REMOTENESS * self.remoteness + KEPT_OF_SIMILARITY * own;
        let unlike_below = on_the_same_topics.min(on_a_new_topic);
        (unlike_below - doubt, unlike_below + (0.65 * (own - unlike_below)).max(0.05) + doubt)
    }

    fn add_habits(
        &self,
        reasons: &mut Reasons,
        draft: &Tally,
        verdict: Likeness,
        background: &Background,
    ) {
        if self.provisional {
            reasons.note(format!(
                "your profile rests on {}, too little for a verdict; build it again with more samples",
                count(self.words, "word")
            ));
        }
        let differences = habits::differences(draft, &self.habits);
        if verdict == Likeness::Like {
            reasons.add_likenesses(&habits::likenesses(draft, &self.habits, &background.habits), 2);
            reasons.add_differences(&differences, "one difference: ", 1);
        } else {
            reasons.add_differences(&differences, "", usize::MAX);
        }
    }
}

/// Where no habit stands out, the sentence whose wording does most for the verdict is the reason.
fn add_wording(
    reasons: &mut Reasons,
    verdict: Likeness,
    direction: &Vector,
    background: &Background,
) {
    let (closeness, sign) = match verdict {
        Likeness::Like => ("are close to", 1.0),
        Likeness::Unsure => ("are only partly like", -1.0),
        Likeness::Unlike => ("are far from", -1.0),
    };
    let says = format!(
        "no single habit stands out; the small words and turns of phrase {closeness} those of your samples"
    );
    reasons.add_by_wording(&says, |sentence| {
        sign * background.vector(&[Paragraph::spoken(sentence)]).dot(direction)
    });
}

/// The samples as texts that can be measured: very short ones joined, and a few long ones divided.
fn evened<'a>(samples: &[&'a [Paragraph]], words: usize) -> Vec<Vec<&'a [Paragraph]>> {
    let longest = if samples.len() < FEWEST_PIECES { words / FEWEST_PIECES } else { words };
    let mut texts: Vec<Vec<&[Paragraph]>> = Vec::new();
    let is_short =
        |text: &[&[Paragraph]]| text.iter().map(|it| word_count(it)).sum::<usize>() < FEWEST_WORDS;
    for piece in samples.iter().flat_map(|sample| pieces(sample, longest.max(2 * FEWEST_WORDS))) {
        match texts.last_mut().filter(|last| is_short(last)) {
            Some(last) => last.push(piece),
            None => texts.push(vec![piece]),
        }
    }
    texts
}

/// The other samples but the nearest. That one often shares a topic, as a new draft would not.
fn strangers_to(index: usize, texts: &[Measured]) -> Vec<&Measured> {
    let mut others: Vec<&Measured> = texts.iter().collect();
    let own = others.remove(index);
    let closeness = others.iter().map(|other| other.vector.dot(&own.vector)).enumerate();
    if let Some((nearest, _)) =
        closeness.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| others.len() > 3)
    {
        others.remove(nearest);
    }
    others
}
