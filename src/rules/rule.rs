use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detectors::Detector;
use super::pattern::Pattern;
use super::{Gate, Mend, catalog};
use crate::language::{Language, LanguageVotes};

/// The id of a built-in rule. `build.rs` writes a constant for each one in `data/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RuleId(&'static str);

include!(concat!(env!("OUT_DIR"), "/rule_ids.rs"));

impl RuleId {
    pub fn named(id: &str) -> Option<RuleId> {
        catalog::find(id).map(|rule| RuleId(&rule.id))
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}

/// One rule, as `data/*.toml` gives it. A rule without patterns or a detector is raised by code.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// `family/readable-name`
    pub id: String,
    pub title: String,
    /// What was found. `{}` stands for the text.
    pub found: String,
    pub why: String,
    pub advice: String,
    /// For a tell, its tier decides.
    pub severity: Option<Severity>,
    pub tier: Option<Tier>,
    /// The kind of habit, for tells: "antithesis", "triplet" and so on.
    pub family: Option<String>,
    pub scope: Scope,
    /// Texts that must get this finding, and texts that must not.
    pub flagged: Vec<String>,
    pub allowed: Vec<String>,
    #[serde(rename = "pattern")]
    pub patterns: Vec<Pattern>,
    /// For what no pattern can say.
    pub detector: Option<Detector>,
    /// The fix for a hit that has no replacement.
    pub mend: Option<Mend>,
    /// Its halves may be two paragraphs.
    pub has_two_parts: bool,
    /// It counts only this near the end of a text.
    pub within_last_sentences: Option<usize>,
    /// It counts in the notes before and after a script too.
    pub counts_in_notes: bool,
    /// Its place in the catalog.
    #[serde(skip)]
    pub rank: usize,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

/// Each tier includes those before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Forensic,
    #[default]
    Strict,
    Aesthetic,
    All,
}

/// Where a rule's patterns count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// Scripts and other prose.
    #[default]
    Everywhere,
    Script,
    /// A script's close.
    Close,
    /// Scripts with pillar 7.
    ProcessPillar,
    /// Scripts in an educational format.
    Educational,
}

impl Rule {
    /// The part of the id before the slash.
    pub fn group(&self) -> &str {
        self.id.split('/').next().unwrap_or("")
    }

    pub fn is(&self, id: RuleId) -> bool {
        self.id == id.as_str()
    }

    pub fn is_tell(&self) -> bool {
        self.tier.is_some()
    }

    pub fn gate(&self) -> Option<Gate> {
        Gate::of_rule(&self.id)
    }

    /// Whether `selector` is this rule's id or the part before its slash.
    pub fn is_named(&self, selector: &str) -> bool {
        selector == self.id || selector == self.group()
    }

    pub fn default_severity(&self) -> Severity {
        self.severity.unwrap_or(match self.tier {
            Some(Tier::Forensic) | None => Severity::Error,
            Some(Tier::Strict) => Severity::Warning,
            Some(Tier::Aesthetic | Tier::All) => Severity::Info,
        })
    }

    /// A tell's tier, or any other rule's severity.
    pub fn level(&self) -> &'static str {
        self.tier.map_or(self.default_severity().name(), Tier::name)
    }

    /// Sorts the gates by number, then the other groups.
    pub fn reading_order(&self) -> (u8, &str, Option<Tier>) {
        (Gate::of_rule(self.group()).map_or(u8::MAX, Gate::number), self.group(), self.tier)
    }

    /// The rule's explanation in markdown, with an example of each kind in each language.
    pub fn explanation(&self) -> String {
        let languages = [Language::English, Language::German];
        let mut text =
            format!("**Why it matters.** {}\n\n**What to do.** {}\n", self.why, self.advice);
        for (heading, examples) in [("Flagged", &self.flagged), ("Allowed", &self.allowed)] {
            let first_in = |language: &Language| {
                let is_in =
                    |it: &str| LanguageVotes::of(it).winner().unwrap_or_default() == *language;
                let example = examples.iter().find(|it| !it.contains('\n') && is_in(it))?;
                Some(format!("`` {example} ``"))
            };
            let shown: Vec<String> = languages.iter().filter_map(first_in).collect();
            if !shown.is_empty() {
                text += &format!("\n**{heading}:** {}\n", shown.join(" · "));
            }
        }
        text
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        }
    }
}

impl Tier {
    pub const ALL: [Tier; 4] = [Tier::Forensic, Tier::Strict, Tier::Aesthetic, Tier::All];

    pub fn name(self) -> &'static str {
        match self {
            Tier::Forensic => "forensic",
            Tier::Strict => "strict",
            Tier::Aesthetic => "aesthetic",
            Tier::All => "all",
        }
    }
}
