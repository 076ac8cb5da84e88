//! How long a script takes to say, against the time that it gives itself.

use schemars::JsonSchema;
use serde::Serialize;

use crate::document::{Document, seconds_in};
use crate::rules::{Finding, RuleId};
use crate::settings::Settings;
use crate::text::count;

const TARGET_KEY: &str = "target_duration";

/// All times are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Timing {
    pub spoken_words: usize,
    /// How long it takes to say. Of a file with several versions or videos, the longest one.
    pub seconds: u32,
    /// From `target_duration` in the frontmatter, or else from where the timecodes end.
    pub target_seconds: Option<u32>,
    pub overruns: bool,
    /// In the order of the document's beats.
    pub beats: Vec<BeatTime>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BeatTime {
    pub title: String,
    pub spoken_words: usize,
    pub seconds: u32,
    /// Where its timecode starts it.
    pub starts_at: Option<u32>,
    /// What its timecode allows.
    pub allowed_seconds: Option<u32>,
    pub overruns: bool,
}

impl Timing {
    pub(super) fn of(document: &Document, settings: &Settings) -> Timing {
        let beats = document.beats.iter().map(|beat| {
            let seconds = beat.length.seconds(settings.words_per_minute);
            BeatTime {
                title: beat.title.clone(),
                spoken_words: beat.spoken_words,
                seconds,
                starts_at: beat.starts_at,
                allowed_seconds: beat.seconds,
                overruns: overruns(seconds, beat.seconds),
            }
        });
        let ends = document.beats.iter().filter_map(|beat| Some(beat.starts_at? + beat.seconds?));
        let is_timed_to_the_end = document.beats.last().is_some_and(|it| it.seconds.is_some());
        let declared = document.value(TARGET_KEY).and_then(|node| seconds_in(node.text()?));
        let target_seconds = declared.or(ends.max().filter(|_| is_timed_to_the_end));
        let seconds = document.length.seconds(settings.words_per_minute);
        Timing {
            spoken_words: document.spoken_words,
            seconds,
            target_seconds,
            overruns: overruns(seconds, target_seconds),
            beats: beats.collect(),
        }
    }

    /// "212 words, about 1:25 min to say"
    pub fn summary(&self) -> String {
        format!("{}, about {} to say", count(self.spoken_words, "word"), clock(self.seconds))
    }

    pub(super) fn overruns(&self, document: &Document) -> Vec<Finding> {
        let found = |what: &str, seconds: u32, allowed: Option<u32>| {
            format!(
                "This {what} takes about {} to say, and has {}.",
                clock(seconds),
                clock(allowed.unwrap_or(0))
            )
        };
        let beats = self.beats.iter().zip(&document.beats).filter(|(time, _)| time.overruns);
        let beats = beats.map(|(time, beat)| {
            Finding::new(
                RuleId::AUDIT_BEAT_OVERRUN,
                beat.label,
                &found("beat", time.seconds, time.allowed_seconds),
            )
        });
        let target = document.value(TARGET_KEY).filter(|_| self.overruns);
        let script = target.map(|node| {
            Finding::new(
                RuleId::AUDIT_SCRIPT_OVERRUN,
                node.span,
                &found("script", self.seconds, self.target_seconds),
            )
        });
        beats.chain(script).collect()
    }
}

/// A pace is an estimate, so a second or a tenth more is no overrun.
fn overruns(seconds: u32, allowed: Option<u32>) -> bool {
    allowed.is_some_and(|allowed| seconds > allowed + (allowed / 10).max(1))
}

/// "45 s", "1:05 min"
pub fn clock(seconds: u32) -> String {
    if seconds < 60 {
        format!("{seconds} s")
    } else {
        format!("{}:{:02} min", seconds / 60, seconds % 60)
    }
}
