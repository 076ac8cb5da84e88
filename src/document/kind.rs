use serde::Serialize;

use super::frontmatter::{Frontmatter, raw_keys};
use super::{Block, ParseOptions};

/// What a document is, which decides the rules that it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Script,
    Persona,
    Prose,
}

/// The frontmatter key that settles the kind.
pub const KIND_KEY: &str = "voicegate";

pub const EDUCATIONAL_FORMATS: [&str; 2] = ["educational-talkinghead", "educational-greenscreen"];

const VOICE_KIT: [&str; 5] =
    ["primary_concern", "blind_spots", "characteristic_objections", "banned_phrases", "tone_tags"];

const SCRIPT_KEYS: [&str; 2] = ["pillar_primary", "pillar_secondary"];

/// It makes a script too, but a full run writes it, so it says nothing of the writer's habits.
pub(super) const AUDIT_KEY: &str = "voice_safety";

impl Kind {
    /// The kind that a document is given, if it is: by the user, its keys, its beats or the config.
    pub(super) fn declared(
        text: &str,
        frontmatter: Option<&Frontmatter>,
        blocks: &[Block],
        options: ParseOptions,
    ) -> Option<Kind> {
        let by_keys = || {
            let frontmatter = frontmatter?;
            let yaml = &text[frontmatter.fences.yaml];
            let chosen = raw_keys(yaml)
                .find(|(key, _)| *key == KIND_KEY)
                .and_then(|(_, value)| Kind::chosen_by(value));
            chosen
                .or_else(|| if frontmatter.entries.is_ok() { declared(frontmatter) } else { None })
                .or_else(|| declared_in_lines(yaml, frontmatter.entries.is_err()))
        };
        let has_beats =
            || blocks.iter().any(|block| !block.is_fenced() && block.cues.declares_beat());
        options
            .kind
            .or_else(by_keys)
            .or_else(|| (options.is_script || has_beats()).then_some(Kind::Script))
    }

    /// The kind that a value of the [`KIND_KEY`] names.
    pub fn chosen_by(value: &str) -> Option<Kind> {
        match value
            .split('#')
            .next()?
            .trim()
            .trim_matches(['"', '\'', '“', '”'])
            .to_lowercase()
            .as_str()
        {
            "script" => Some(Kind::Script),
            "prose" => Some(Kind::Prose),
            _ => None,
        }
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
        || format.is_some_and(|format| EDUCATIONAL_FORMATS.contains(&format));
    is_script.then_some(Kind::Script)
}

/// A slip in the YAML must not switch a document's rules off.
fn declared_in_lines(yaml: &str, is_broken: bool) -> Option<Kind> {
    if !is_broken {
        return yaml.contains("text_excerpt:").then_some(Kind::Script);
    }
    if yaml.contains("persona-voice") || raw_keys(yaml).any(|(key, _)| VOICE_KIT.contains(&key)) {
        return Some(Kind::Persona);
    }
    let declares = |(key, value): (&str, &str)| {
        SCRIPT_KEYS.contains(&key)
            || key == AUDIT_KEY
            || key == "text_excerpt"
            || key == "format" && EDUCATIONAL_FORMATS.iter().any(|format| value.contains(format))
    };
    raw_keys(yaml).any(declares).then_some(Kind::Script)
}
