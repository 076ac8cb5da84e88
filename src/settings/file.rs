//! Reads `voicegate.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{Brand, Settings};
use crate::rules::{Gate, OwnPattern, OwnRules, Severity, Tier, catalog};
use crate::text::{LineIndex, line_ending, with_plain_line_ends};

pub const FILE_NAME: &str = "voicegate.toml";

/// What `voicegate init` writes.
pub const TEMPLATE: &str = include_str!("template.toml");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub file: PathBuf,
    /// From 1, where the cause has one.
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.file.display(), self.cause)
    }
}

impl std::error::Error for ConfigError {}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProjectFile {
    tier: Tier,
    scripts: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    prose_gates: Vec<Spanned<i64>>,
    beat_names: Vec<String>,
    words_per_minute: Option<NonZeroU32>,
    profile: Option<Spanned<PathBuf>>,
    personas: Option<Spanned<PathBuf>>,
    library: Vec<Spanned<PathBuf>>,
    rules: BTreeMap<Spanned<String>, Level>,
    words: Words,
    patterns: Vec<PatternEntry>,
    brand: BrandEntry,
    audit: Audit,
    judge: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Words {
    banned: Vec<Banned>,
    allowed: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "a banned word is \"word\" or { word = \"word\", replace = \"other\" }")]
enum Banned {
    Word(String),
    Replaced { word: String, replace: Option<String> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PatternEntry {
    name: Spanned<String>,
    #[serde(rename = "match")]
    regex: Spanned<String>,
    message: Option<String>,
    replace: Option<String>,
    severity: Option<Severity>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BrandEntry {
    creator: Option<String>,
    ventures: Vec<String>,
    pillars: Vec<String>,
    canon: Vec<Spanned<PathBuf>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Audit {
    anti_brain_rot_check: bool,
}

/// Where in the file, and why.
type Fault = (Range<usize>, String);

impl Settings {
    /// The settings that `text` gives, as the content of `file`.
    pub fn from_toml(text: &str, file: &Path) -> Result<Settings, ConfigError> {
        let text = with_plain_line_ends(text);
        let parsed = toml::from_str::<ProjectFile>(&text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let line = crate::text::line_span(&text, text.floor_char_boundary(span.start));
            let hint = match &text[line.range()] {
                line if line.contains(['“', '”', '„']) => {
                    "; use straight quote marks (\") here"
                }
                line if line.contains('\u{a0}') => "; this line has a no-break space in it",
                _ => "",
            };
            (span, format!("{}{hint}", error.message().trim().replace(", `judge`", "")))
        });
        parsed.and_then(|parsed| parsed.into_settings(file)).map_err(|(span, cause)| ConfigError {
            file: file.to_owned(),
            line: Some(LineIndex::new(&text).locate(span.start.min(text.len())).line),
            cause,
        })
    }
}

impl ProjectFile {
    fn into_settings(self, file: &Path) -> Result<Settings, Fault> {
        let defaults = Settings::default();
        let patterns = self.patterns.into_iter().map(own_pattern).collect::<Result<_, _>>()?;
        let banned = self.words.banned.into_iter().map(|entry| match entry {
            Banned::Word(word) => (word, None),
            Banned::Replaced { word, replace } => (word, replace),
        });
        let mut settings = Settings {
            file: Some(file.to_owned()),
            tier: self.tier,
            own: OwnRules::new(banned.collect(), &self.words.allowed, patterns).into(),
            prose_gates: self.prose_gates.iter().map(prose_gate).collect::<Result<_, _>>()?,
            names_judge: self.judge.is_some(),
            names_pillars: !self.brand.pillars.is_empty(),
            scripts: globs(&self.scripts)?,
            excluded: globs(&self.exclude)?,
            beat_names: self
                .beat_names
                .into_iter()
                .filter(|name| !name.trim().is_empty())
                .collect(),
            words_per_minute: self
                .words_per_minute
                .map_or(defaults.words_per_minute, NonZeroU32::get),
            brand: Brand {
                creator: self.brand.creator.unwrap_or(defaults.brand.creator),
                ventures: self.brand.ventures,
                pillars: Some(self.brand.pillars)
                    .filter(|it| !it.is_empty())
                    .unwrap_or(defaults.brand.pillars),
                canon: self.brand.canon.into_iter().map(project_path).collect::<Result<_, _>>()?,
            },
            profile_folder: self.profile.map(project_path).transpose()?,
            persona_folder: self.personas.map(project_path).transpose()?,
            library: self.library.into_iter().map(project_path).collect::<Result<_, _>>()?,
            records_gate_7: self.audit.anti_brain_rot_check,
            ..Settings::default()
        };
        for (selector, level) in self.rules {
            let name = selector.get_ref();
            if !settings.knows(name) {
                return Err((
                    selector.span(),
                    format!("“{name}” is no rule. {}", catalog::suggestion(name)),
                ));
            }
            let severity = match level {
                Level::Error => Some(Severity::Error),
                Level::Warning => Some(Severity::Warning),
                Level::Info => Some(Severity::Info),
                Level::Hint => Some(Severity::Hint),
                Level::Off => None,
            };
            settings.severities.insert(selector.into_inner(), severity);
        }
        Ok(settings)
    }
}

fn prose_gate(number: &Spanned<i64>) -> Result<Gate, Fault> {
    let gates = [Gate::BannedWords, Gate::StockPatterns];
    let gate = gates.into_iter().find(|gate| i64::from(gate.number()) == *number.get_ref());
    gate.ok_or_else(|| {
        let cause = format!("only {} and {} can hold for prose", gates[0], gates[1]);
        (number.span(), cause)
    })
}

fn own_pattern(entry: PatternEntry) -> Result<OwnPattern, Fault> {
    let name = entry.name.get_ref().trim_start_matches("voice/");
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
        return Err((
            entry.name.span(),
            "a pattern's name is letters, digits and hyphens".to_owned(),
        ));
    }
    let severity = entry.severity.unwrap_or(Severity::Warning);
    OwnPattern::new(name, entry.regex.get_ref(), entry.message, severity, entry.replace).map_err(
        |error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or("").trim_start_matches("error: ");
            (entry.regex.span(), format!("this pattern is not a valid regular expression: {cause}"))
        },
    )
}

fn globs(patterns: &[Spanned<String>]) -> Result<Gitignore, Fault> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let line = pattern.get_ref().replace('\\', "/");
        let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&line);
        builder.add_line(None, line).map_err(|error| (pattern.span(), error.to_string()))?;
    }
    builder.build().map_err(|error| (0..0, error.to_string()))
}

fn project_path(path: Spanned<PathBuf>) -> Result<PathBuf, Fault> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if path.get_ref().components().all(stays_inside) && !path.get_ref().starts_with("~") {
        return Ok(path.into_inner());
    }
    let cause = format!(
        "{} is outside the project, and a project may name only its own files",
        path.get_ref().display()
    );
    Err((path.span(), cause))
}

/// The text of a config with one more allowed word, and everything else as it was.
pub fn with_allowed_word(text: &str, word: &str) -> anyhow::Result<String> {
    with_table_edited(text, "words", |words| add_to_list(words, "allowed", &[word]))
}

/// The text of a config whose `scripts` take in the files beside `script`, a path from its folder.
pub fn with_scripts_beside(text: &str, script: &Path) -> anyhow::Result<String> {
    let literal = |c: char| if "[]{}*?".contains(c) { format!("[{c}]") } else { c.into() };
    let mut glob = String::new();
    for folder in script.parent().into_iter().flatten() {
        glob.push('/');
        glob.extend(folder.to_string_lossy().chars().map(literal));
    }
    let own = format!("{glob}/*.{}", script.extension().unwrap_or_default().display());
    let others =
        ["README.md", "Voice_Profile.md", "*reflection.md"].map(|it| format!("!{glob}/{it}"));
    let globs: Vec<&str> = [&own].into_iter().chain(&others).map(String::as_str).collect();
    with_edit(text, |config| add_to_list(config, "scripts", &globs))
}

fn add_to_list(
    table: &mut dyn toml_edit::TableLike,
    key: &str,
    items: &[&str],
) -> anyhow::Result<()> {
    let list = table.entry(key).or_insert(toml_edit::value(toml_edit::Array::new()));
    let list = list.as_array_mut().with_context(|| format!("`{key}` is not a list"))?;
    for &item in items {
        if !list.iter().any(|it| it.as_str() == Some(item)) {
            list.push(item);
        }
    }
    Ok(())
}

/// The text of a config with a rule or a whole gate turned off, and everything else as it was.
pub fn with_rule_off(text: &str, selector: &str) -> anyhow::Result<String> {
    with_table_edited(text, "rules", |rules| {
        let level = rules.entry(selector).or_insert(toml_edit::value("off"));
        let level = level.as_value_mut().with_context(|| format!("`{selector}` is not a level"))?;
        let comments = level.decor().clone();
        *level = "off".into();
        *level.decor_mut() = comments;
        Ok(())
    })
}

fn with_table_edited(
    text: &str,
    name: &str,
    edit: impl FnOnce(&mut dyn toml_edit::TableLike) -> anyhow::Result<()>,
) -> anyhow::Result<String> {
    with_edit(text, |config| {
        let table = config.entry(name).or_insert(toml_edit::table());
        edit(table.as_table_like_mut().with_context(|| format!("`{name}` is not a table"))?)
    })
}

fn with_edit(
    text: &str,
    edit: impl FnOnce(&mut toml_edit::Table) -> anyhow::Result<()>,
) -> anyhow::Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let mut config: toml_edit::DocumentMut = body.replace("\r\n", "\n").parse()?;
    edit(&mut config)?;
    let mark = &text[..text.len() - body.len()];
    Ok(format!("{mark}{}", config.to_string().replace('\n', line_ending(text))))
}
