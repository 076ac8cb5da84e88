//! What a drafter should know first. It is made from the rules' own data and the settings in
//! force, so it cannot ask for one thing while `check` holds the draft to another.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::keys::KEYS;
use crate::analysis::script_keys::PROCESS_PILLAR;
use crate::analysis::{Setup, analyze};
use crate::document::{EDUCATIONAL_FORMATS, Kind};
use crate::judge::{fenced, fill};
use crate::language::wording_key;
use crate::rules::{Gate, Rule, Severity, Tier, catalog};
use crate::settings::Settings;
use crate::text::{plain, without_asides, words};
use crate::voice::profile::{AUTHORING_FILE, PROFILE_FILE, RULES_FILE};

const MOST_WORDS: usize = 1500;
/// The voice and the canon get this many words each, however long the rest is.
const FEWEST_WORDS_OF_NOTES: usize = 100;
const MOST_OWN_WORDS: usize = 100;

#[derive(Serialize, JsonSchema)]
pub struct Guidance {
    version: u32,
    /// Markdown.
    pub text: String,
}

pub fn guidance(setup: &Arc<Setup>) -> Result<Guidance> {
    let settings = &setup.settings;
    let mut text = fill(
        include_str!("guidance.md"),
        &[
            ("creator", &plain::shortened(&settings.brand.creator, 80)),
            ("scope", &scope(settings)),
            ("patterns", &pattern_gates(setup)),
            ("judged", &judged_gates(settings)),
            ("tells", &tells(setup)),
            ("keys", &keys(settings)),
        ],
    );
    let canon = setup.canon.whole()?.map(|it| (it.path.display().to_string(), it.text.clone()));
    let canon: Vec<(String, String)> = canon.collect();
    let left = |text: &str| MOST_WORDS.saturating_sub(text.split_whitespace().count());
    let share = if canon.is_empty() { left(&text) } else { left(&text) * 3 / 5 };
    text += &notes("The writer's voice", "voice", &voice(setup), share);
    if setup.is_profile_withheld {
        text += "\nThe writer's voice profile lies outside this server's folder, and was not read. \
                 Tell the writer: `voicegate mcp --profile FOLDER` names it.\n";
    }
    text += &notes("The canon: what the brand stands by", "canon", &canon, left(&text));
    Ok(Guidance { version: 1, text })
}

fn scope(settings: &Settings) -> String {
    let mut scope = "The gates hold for video scripts.".to_owned();
    if !settings.prose_gates.is_empty() {
        scope += &format!(" Posts are held to {} too.", Gate::list(&settings.prose_gates));
    }
    if !settings.brand.ventures.is_empty() {
        let ventures = plain::line(&settings.brand.ventures.join("; "));
        scope += &format!(" The writer's own ventures: {ventures}.");
    }
    scope
}

/// The rules that can fail `gate` or make it warn, less those that the config turns off.
fn rules_of(gate: Gate, settings: &Settings) -> Vec<&'static Rule> {
    let mildest = if gate == Gate::Style { Severity::Warning } else { Severity::Error };
    let rules = catalog::all().iter().map(|rule| &**rule).filter(|rule| rule.gate() == Some(gate));
    rules.filter(|rule| rule.default_severity() <= mildest && settings.shows(rule)).collect()
}

fn pattern_gates(setup: &Arc<Setup>) -> String {
    let settings = &setup.settings;
    let mut lines = Vec::new();
    for gate in Gate::all().filter(|gate| !gate.is_judged()) {
        let rules = rules_of(gate, settings);
        let Some(first) = rules.first() else { continue };
        let says = match gate {
            Gate::BannedWords => {
                let banned = |rule: &&Rule| match wordings(rule, setup, Kind::Script, 20) {
                    words if words.is_empty() => rule.title.clone(),
                    words => words.join(", "),
                };
                format!(
                    "Never, in any form: {}.",
                    rules.iter().map(banned).collect::<Vec<_>>().join("; ")
                )
            }
            Gate::Quotes => "Each `text_excerpt` stands in the body, letter for letter, and is looked up in its source. Mark a cut with “…”.".to_owned(),
            Gate::Close => format!("The last beat sells nothing. {}", first.advice),
            Gate::Pillar => "`pillar_primary` names one of the pillars below.".to_owned(),
            _ => format!("Never: {}.", titles(&rules)),
        };
        lines.push(format!("- **{gate}.** {says}\n"));
    }
    let own: Vec<&str> = settings.own.banned.iter().collect();
    if !own.is_empty() {
        let shown: Vec<String> =
            own.iter().take(MOST_OWN_WORDS).map(|it| plain::shortened(it, 40)).collect();
        let more = match own.len() - shown.len() {
            0 => String::new(),
            more => format!(", and {more} more in voicegate.toml"),
        };
        lines.push(format!(
            "- **The writer's own banned words, in any text:** {}{more}.\n",
            shown.join(", ")
        ));
    }
    for own in settings.own.patterns.iter().filter(|own| settings.shows(&own.rule)).take(10) {
        let [pattern, advice] =
            [own.regex.as_str(), &own.rule.advice].map(|it| plain::shortened(it, 80));
        lines.push(format!(
            "- **The writer's own rule:** nothing may match `{pattern}`. {advice}\n"
        ));
    }
    lines.concat()
}

fn judged_gates(settings: &Settings) -> String {
    let line = |gate: Gate| {
        let rules = rules_of(gate, settings);
        let first = rules.first()?;
        let advice = || rules.iter().map(|rule| rule.advice.as_str()).collect::<Vec<_>>().join(" ");
        let says = match gate {
            Gate::Depth => first.why.clone(),
            Gate::Tools => format!("Only under pillar {PROCESS_PILLAR}. {}", advice()),
            Gate::Stake => format!("Only in an educational format. Avoid: {}.", titles(&rules)),
            Gate::Facts => {
                "Say nothing that the reflection or the canon contradicts or forbids.".into()
            }
            Gate::Bait | Gate::Style => format!("Avoid: {}.", titles(&rules)),
            _ => advice(),
        };
        Some(format!("- **{gate}.** {says}\n"))
    };
    Gate::JUDGED.into_iter().filter_map(line).collect()
}

/// The tells that every tier above the lowest warns of, which are the commonest.
fn tells(setup: &Arc<Setup>) -> String {
    let rules = catalog::all().iter().filter(|rule| rule.tier == Some(Tier::Strict));
    let line = |rule: &Arc<Rule>| {
        let wordings = wordings(rule, setup, Kind::Prose, 5);
        let colon = if wordings.is_empty() { "" } else { ": " };
        format!("- {}{colon}{}\n", rule.title, wordings.join(", "))
    };
    let list: String = rules.filter(|rule| setup.settings.shows(rule)).map(line).collect();
    list + "- Anything left over from a chat, and any placeholder.\n"
}

fn keys(settings: &Settings) -> String {
    let keys = KEYS.iter().filter(|key| key.kind == Kind::Script && key.parent.is_none());
    let mut text: String = keys.map(|key| format!("- `{}`: {}\n", key.name, key.help)).collect();
    let pillars =
        (1..=settings.brand.pillars.len().min(30)).map(|it| settings.brand.pillar_label(it));
    text += &format!(
        "\nThe pillars are the brand's standing themes: {}.",
        plain::lines(&pillars.collect::<Vec<_>>().join("; "))
    );
    text + &format!(" The educational formats are {}.\n", EDUCATIONAL_FORMATS.join(" and "))
}

fn titles(rules: &[&Rule]) -> String {
    rules.iter().map(|rule| rule.title.as_str()).collect::<Vec<_>>().join("; ")
}

/// Short wordings that the rule flags in its own examples, each once. What the config
/// allows or the profile claims is not flagged there either.
fn wordings(rule: &Rule, setup: &Arc<Setup>, kind: Kind, most: usize) -> Vec<String> {
    const LONGEST: usize = 40;
    let head = if kind == Kind::Script { "## Beat 1\n\n" } else { "" };
    let analysis = analyze(format!("{head}{}", rule.flagged.join("\n\n")), setup, None);
    let hits = analysis.findings.iter().filter(|it| it.rules().any(|its| its.id == rule.id));
    let texts = hits.map(|hit| &analysis.document.text[hit.span]).filter(|it| it.len() <= LONGEST);
    let mut seen = HashSet::new();
    let texts =
        texts.filter(|text| text.contains(char::is_alphabetic) && seen.insert(wording_key(text)));
    texts.take(most).map(|text| format!("“{}”", plain::line(text))).collect()
}

/// Each file of the profile by its path. What the writer wrote for drafters comes first.
fn voice(setup: &Setup) -> Vec<(String, String)> {
    let Some(profile) = &setup.profile else { return Vec::new() };
    let parts = [
        (AUTHORING_FILE, &profile.authoring),
        (RULES_FILE, &profile.rules),
        (PROFILE_FILE, &profile.markers),
    ];
    let part = |(name, text): (&str, &Option<String>)| {
        Some((profile.folder.join(name).display().to_string(), without_asides(text.as_deref()?)))
    };
    parts.into_iter().filter_map(part).collect()
}

/// A section with the start of each file, in about `words` words.
fn notes(heading: &str, tag: &str, files: &[(String, String)], words: usize) -> String {
    if files.is_empty() {
        return String::new();
    }
    let mut section = format!("\n## {heading}\n");
    let mut left = words.max(FEWEST_WORDS_OF_NOTES);
    for (done, (path, text)) in files.iter().enumerate() {
        let (shown, is_whole) = opening(text, left / (files.len() - done));
        left = left.saturating_sub(shown.split_whitespace().count());
        section += &format!("\n{}", fenced(tag, &plain::lines(shown)));
        if !is_whole {
            section += &format!("Read the rest in {}.\n", plain::line(path));
        }
    }
    section
}

/// The first `words` words, up to the end of a line if there is one, and whether that is all.
fn opening(text: &str, words: usize) -> (&str, bool) {
    const LONGEST_WORD: usize = 20;
    let next = words::words(text).nth(words).map_or(text.len(), |word| word.start);
    let end = text.floor_char_boundary(next.min(words * LONGEST_WORD));
    match text[..end].rfind('\n') {
        _ if end == text.len() => (text, true),
        Some(line_end) if line_end > end / 2 => (&text[..line_end], false),
        _ => (&text[..end], false),
    }
}
