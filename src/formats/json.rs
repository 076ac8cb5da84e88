//! Highlights from Readwise and Hypothesis, and transcripts from Whisper and its kin, as JSON.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::highlights::{ByWork, place};
use super::speakers::person;
use super::subtitles::without_sounds;
use super::{Passage, Place, Work, filled, lines};

pub fn works(text: &str) -> Result<Vec<Work>> {
    let json: Value =
        serde_json::from_str(text).map_err(|error| anyhow!("it is not valid JSON ({error})"))?;
    let listed = ["results", "annotations", "rows"].iter().find_map(|it| json.get(it));
    let entries = listed.unwrap_or(&json).as_array().map_or(&[][..], Vec::as_slice);
    let have = |key: &str| entries.iter().any(|it| it.get(key).is_some());
    if have("highlights") {
        Ok(readwise(entries))
    } else if have("target") {
        Ok(hypothesis(entries))
    } else if let Some(turns) = json["utterances"].as_array() {
        Ok(transcript(turns, 1000.0))
    } else if let Some(segments) = json["segments"].as_array() {
        Ok(transcript(segments, 1.0))
    } else if have("text") && have("start") {
        Ok(transcript(entries, 1.0))
    } else if json["text"].is_string() {
        Ok(transcript(std::slice::from_ref(&json), 1.0))
    } else {
        bail!("it is JSON, but neither a transcript nor highlights from Readwise or Hypothesis")
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn readwise(books: &[Value]) -> Vec<Work> {
    let mut by_work = ByWork::default();
    for book in books {
        let (title, author) = (text(&book["title"]), text(&book["author"]));
        by_work.work(title, author).is_speech |= book["category"] == "podcasts";
        for highlight in items(&book["highlights"]) {
            let at = Passage {
                place: place(
                    text(&highlight["location_type"]),
                    highlight["location"].to_string().trim_matches('"'),
                ),
                link: filled(text(&highlight["readwise_url"])),
                ..Passage::default()
            };
            by_work.add_markdown(title, author, text(&highlight["text"]), &at);
        }
    }
    by_work.works
}

/// An annotation's `text` is the reader's comment.
fn hypothesis(annotations: &[Value]) -> Vec<Work> {
    let mut by_work = ByWork::default();
    for annotation in annotations {
        for selector in items(&annotation["target"]).flat_map(|it| items(&it["selector"])) {
            let Some(words) = selector["exact"].as_str() else { continue };
            let link = filled(text(&annotation["uri"]));
            let passage = Passage { text: lines::spaced(words), link, ..Passage::default() };
            by_work.add(text(&annotation["document"]["title"][0]), "", passage);
        }
    }
    by_work.works
}

fn transcript(segments: &[Value], ticks_a_second: f64) -> Vec<Work> {
    let passage = |segment: &Value| {
        let either = |a: &str, b: &str| segment.get(a).unwrap_or(&segment[b]);
        let start = either("start", "startTime");
        let start = start.as_f64().or_else(|| text(start).parse().ok());
        Passage {
            text: without_sounds(text(either("text", "body"))),
            speaker: person(text(&segment["speaker"])),
            place: start.map(|it| Place::Seconds((it / ticks_a_second) as u32)),
            ..Passage::default()
        }
    };
    vec![Work::spoken(segments.iter().map(passage).collect())]
}
