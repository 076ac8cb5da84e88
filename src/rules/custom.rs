//! The words and patterns that a writer adds or allows in `voicegate.toml`.

use std::collections::HashSet;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::fold::fold;
use super::pattern::Pattern;
use super::{Rule, Severity};

#[derive(Debug, Default)]
pub struct OwnRules {
    pub banned: Vec<Pattern>,
    pub patterns: Vec<OwnPattern>,
    allowed_stems: HashSet<String>,
}

/// Runs on the prose as it is, not folded, so that it means what its author expects.
#[derive(Debug)]
pub struct OwnPattern {
    pub rule: Arc<Rule>,
    pub regex: Regex,
    pub replacement: Option<String>,
}

impl OwnRules {
    pub fn new(banned: &[String], allowed: &[String], patterns: Vec<OwnPattern>) -> OwnRules {
        OwnRules {
            banned: banned.iter().filter_map(|word| inflected(word)).collect(),
            allowed_stems: allowed.iter().map(|word| stem(word)).collect(),
            patterns,
        }
    }

    /// Whether `text` is an allowed word in any inflection.
    pub fn allows(&self, text: &str) -> bool {
        !self.allowed_stems.is_empty() && self.allowed_stems.contains(&stem(text))
    }
}

impl OwnPattern {
    pub fn new(
        name: &str,
        pattern: &str,
        message: Option<String>,
        severity: Severity,
        replacement: Option<String>,
    ) -> Result<OwnPattern, regex::Error> {
        let mut builder = RegexBuilder::new(&pattern.replace('\'', "['’]"));
        let regex = builder.case_insensitive(true).size_limit(4 << 20).build()?;
        let rule = Rule {
            id: format!("voice/{}", name.trim_start_matches("voice/")),
            title: "A rule of your own".to_owned(),
            found: "“{}” matches a rule of your own.".to_owned(),
            why: "It is listed in voicegate.toml.".to_owned(),
            advice: message.unwrap_or_else(|| "Say it another way.".to_owned()),
            severity: Some(severity),
            ..Rule::default()
        };
        Ok(OwnPattern { rule: Arc::new(rule), regex, replacement })
    }
}

/// A pattern for a word or phrase with the regular endings of English and German.
fn inflected(word: &str) -> Option<Pattern> {
    let word = fold(word.trim());
    let (root, endings) = match word.chars().next_back()? {
        _ if word.len() < 4 => (&word[..], r"s?\b"),
        'e' => (&word[..word.len() - 1], r"(?:e|es|ed|ing|ely|en|er|em)\b"),
        'y' => (&word[..word.len() - 1], r"(?:y|ys|ies|ied|yed|ying|ily)\b"),
        last if last.is_ascii_alphanumeric() => (&word[..], r"(?:s|es|ed|ing|ly|e|en|er|em)?\b"),
        _ => (&word[..], ""),
    };
    let parts: Vec<&str> = root.split([' ', '-']).filter(|part| !part.is_empty()).collect();
    let keyword = (*parts.iter().max_by_key(|part| part.len())?).to_owned();
    let escaped: Vec<String> = parts.into_iter().map(regex::escape).collect();
    let start = if root.starts_with(|c: char| c.is_ascii_alphanumeric()) { r"\b" } else { "" };
    Some(Pattern::of_regex(format!("{start}{}{endings}", escaped.join("[- ]")), keyword))
}

/// What the inflections of a word or phrase have in common.
pub fn stem(word: &str) -> String {
    let word = fold(word).to_ascii_lowercase().replace([' ', '-'], "");
    let endings = ["ing", "ers", "ed", "es", "ly", "en", "er", "em", "e", "s"];
    let mut stem = word.as_str();
    for _ in 0..2 {
        let shorter = endings.iter().find_map(|ending| stem.strip_suffix(ending));
        stem = shorter.filter(|it| it.len() >= 4 && !stem.ends_with("ss")).unwrap_or(stem);
    }
    stem.to_owned()
}
