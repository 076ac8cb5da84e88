//! The frontmatter keys that voicegate reads, for completion and hovers.

use crate::document::{EDUCATIONAL_FORMATS, Kind};
use crate::settings::Settings;

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    /// The key whose list holds this one.
    pub parent: Option<&'static str>,
    /// Markdown.
    pub help: &'static str,
}

const fn script(name: &'static str, help: &'static str) -> Key {
    Key { name, kind: Kind::Script, parent: None, help }
}

const fn source(name: &'static str, help: &'static str) -> Key {
    Key { name, kind: Kind::Script, parent: Some("sources"), help }
}

const fn persona(name: &'static str, help: &'static str) -> Key {
    Key { name, kind: Kind::Persona, parent: None, help }
}

pub const KEYS: &[Key] = &[
    script("pillar_primary", "The pillar that this script serves, by number. Gate 5 needs it."),
    script(
        "pillar_secondary",
        "A second pillar, by number. Pillar 7 in either key turns on Gate 6.",
    ),
    script("voicegate", "What this file is: `script` or `prose`. It settles how the file is read."),
    script(
        "target_duration",
        "How long the video may be, such as `60` or `1:30`. An overrun gets a note.",
    ),
    script("format", "How the video is shot. The two educational formats turn on Gate 8."),
    script("sources", "What the script quotes: a list of entries, each with a `text_excerpt`."),
    script(
        "reflection",
        "The file with your original thought. Gates 0, 8 and 10 compare the script with it.",
    ),
    source(
        "text_excerpt",
        "The speaker's exact words. Gate 2 needs them in the script, unchanged.",
    ),
    source(
        "author",
        "Whose words these are. Gate 2 warns if the script gives them to someone else.",
    ),
    source(
        "file",
        "The transcript or text that has these words. Without it, the library is searched.",
    ),
    source("readwise_id", "What messages call this source."),
    persona(
        "primary_concern",
        "One sentence: what this reader wants above all. Every finding has to serve it.",
    ),
    persona(
        "blind_spots",
        "Two to four things that this reader does not care about, and stays silent on.",
    ),
    persona(
        "characteristic_objections",
        "Three to five things that this reader really says, word for word.",
    ),
    persona(
        "banned_phrases",
        "Phrases that get a finding dropped: `consider`, `think about`, `be aware of`, and your own.",
    ),
    persona(
        "tone_tags",
        "Two or three words for how this reader sounds, such as `[dry, exact]`. Optional.",
    ),
];

/// The values that `key` can have, each with a description.
pub fn values(key: &str, settings: &Settings) -> Vec<(String, String)> {
    match key {
        "pillar_primary" | "pillar_secondary" => {
            let numbers = 1..=settings.brand.pillars.len();
            numbers
                .map(|number| (number.to_string(), settings.brand.pillar_label(number)))
                .collect()
        }
        "voicegate" => vec![
            ("script".to_owned(), "Gets the gates".to_owned()),
            ("prose".to_owned(), "Gets no gates".to_owned()),
        ],
        "format" => {
            EDUCATIONAL_FORMATS.map(|it| (it.to_owned(), "Turns on Gate 8".to_owned())).into()
        }
        _ => Vec::new(),
    }
}
