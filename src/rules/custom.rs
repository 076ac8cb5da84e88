//! The words and patterns that a writer adds or allows in `voicegate.toml`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::{Rule, Severity};
use crate::language::{Phrases, inflected_like, wording_key};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct OwnRules {
    pub banned: Phrases,
    /// What the writer says instead of a banned word, by that word.
    replacements: HashMap<String, String>,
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
    /// Each banned word comes with its replacement, if it has one.
    pub fn new(
        banned: Vec<(String, Option<String>)>,
        allowed: &[String],
        patterns: Vec<OwnPattern>,
    ) -> OwnRules {
        OwnRules {
            banned: Phrases::inflected(banned.iter().map(|it| it.0.as_str())),
            replacements: banned
                .into_iter()
                .filter_map(|(word, other)| Some((word, other?)))
                .collect(),
            allowed_stems: allowed.iter().map(|word| wording_key(word)).collect(),
            patterns,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.banned.is_empty() && self.patterns.is_empty() && self.allowed_stems.is_empty()
    }

    /// Each use of a banned word in `text`, with its replacement in the same form.
    pub fn banned_in(&self, text: &str) -> Vec<(Span, Option<String>)> {
        let with_replacement = |(span, word): (Span, &str)| {
            let other = self.replacements.get(word);
            (span, other.and_then(|other| inflected_like(other, word, &text[span])))
        };
        self.banned.find(text).into_iter().map(with_replacement).collect()
    }

    /// Whether `text` is an allowed word in any inflection.
    pub fn allows(&self, text: &str) -> bool {
        !self.allowed_stems.is_empty() && self.allowed_stems.contains(&wording_key(text))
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
