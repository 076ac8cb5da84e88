//! The words and patterns that a writer adds or allows in `voicegate.toml`.

use std::collections::HashSet;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::{Rule, Severity};
use crate::language::{Phrases, wording_key};

#[derive(Debug, Default)]
pub struct OwnRules {
    pub banned: Phrases,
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
            banned: Phrases::inflected(banned.iter().map(String::as_str)),
            allowed_stems: allowed.iter().map(|word| wording_key(word)).collect(),
            patterns,
        }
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
