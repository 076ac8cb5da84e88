use serde::Serialize;

use super::frontmatter::{Frontmatter, raw_keys};
use super::{Block, sources};

/// What a document is, which decides the rules that it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Script,
    Persona,
    Prose,
}

pub const EDUCATIONAL_FORMATS: [&str; 2] = ["educational-talkinghead", "educational-greenscreen"];

const VOICE_KIT: [&str; 5] =
    ["primary_concern", "blind_spots", "characteristic_objections", "banned_phrases", "tone_tags"];

const SCRIPT_KEYS: [&str; 3] = ["pillar_primary", "pillar_secondary", "voice_safety"];

impl Kind {
    pub(super) fn of(
        text: &str,
        frontmatter: Option<&Frontmatter>,
        blocks: &[Block],
        is_script: bool,
    ) -> Kind {
        let declared = frontmatter.and_then(|frontmatter| match frontmatter.entries {
            Ok(_) => declared(frontmatter),
            Err(_) => declared_in_broken(&text[frontmatter.fences.yaml]),
        });
        let has_beats = || blocks.iter().any(Block::has_beat_label);
        declared.unwrap_or(if is_script || has_beats() { Kind::Script } else { Kind::Prose })
    }
}

fn declared(frontmatter: &Frontmatter) -> Option<Kind> {
    let has = |key: &&str| frontmatter.entry(key).is_some();
    let has_skill = frontmatter.get("skills").is_some_and(|skills| {
        let mut names = skills.items().iter().chain([skills]).filter_map(|it| it.text());
        names.any(|name| name.split(',').any(|name| name.trim() == "persona-voice"))
    });
    if has_skill || VOICE_KIT.iter().any(has) {
        return Some(Kind::Persona);
    }
    let format = frontmatter.get("format").and_then(|it| it.text());
    let is_script = SCRIPT_KEYS.iter().any(has)
        || format.is_some_and(|format| EDUCATIONAL_FORMATS.contains(&format))
        || sources::listed(frontmatter).iter().any(|it| it.entry("text_excerpt").is_some());
    is_script.then_some(Kind::Script)
}

/// A slip in the YAML must not switch a document's rules off.
fn declared_in_broken(yaml: &str) -> Option<Kind> {
    if yaml.contains("persona-voice") || raw_keys(yaml).any(|(key, _)| VOICE_KIT.contains(&key)) {
        return Some(Kind::Persona);
    }
    let declares = |(key, value): (&str, &str)| {
        SCRIPT_KEYS.contains(&key)
            || key == "text_excerpt"
            || key == "format" && EDUCATIONAL_FORMATS.iter().any(|format| value.contains(format))
    };
    raw_keys(yaml).any(declares).then_some(Kind::Script)
}
