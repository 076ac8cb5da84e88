//! What a project's `voicegate.toml` means.

mod file;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

pub use self::file::{
    ConfigError, FILE_NAME, TEMPLATE, with_allowed_word, with_rule_off, with_scripts_beside,
};
use crate::rules::{Finding, Gate, OwnRules, Rule, Scope, Severity, Tier, catalog};
use crate::voice::signals::counts_at_any_tier;

/// Everything that decides what a file is checked for.
#[derive(Debug)]
pub struct Settings {
    /// The `voicegate.toml` in force. Its folder is the project.
    pub file: Option<PathBuf>,
    /// The folder outside which none of the project's files may be read.
    pub confined_to: Option<PathBuf>,
    pub tier: Tier,
    /// By rule id or by the part before its slash. `None` is off.
    severities: HashMap<String, Option<Severity>>,
    pub own: Arc<OwnRules>,
    /// The gates that hold outside scripts too.
    pub prose_gates: Vec<Gate>,
    names_pillars: bool,
    scripts: Gitignore,
    excluded: Gitignore,
    pub beat_names: Vec<String>,
    pub words_per_minute: u32,
    pub brand: Brand,
    /// The folder of the voice profile, as the config names it.
    pub profile_folder: Option<PathBuf>,
    /// The folder of persona files, as the config names it.
    pub persona_folder: Option<PathBuf>,
    /// The files and folders of sources, as the config names them.
    pub library: Vec<PathBuf>,
    /// Whether the audit has a key for Gate 7.
    pub records_gate_7: bool,
    /// The config has a `[judge]`, which is ignored: only the user chooses one.
    pub names_judge: bool,
}

#[derive(Clone, Debug)]
pub struct Brand {
    /// The creator's name, or "the writer".
    pub creator: String,
    pub ventures: Vec<String>,
    /// The name of each pillar from the first on; empty where it has none.
    pub pillars: Vec<String>,
    /// As the config names them. Read them through `project::Project::file`.
    pub canon: Vec<PathBuf>,
}

impl Settings {
    pub fn root(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// The folder that the config names for the voice profile.
    pub fn named_profile_folder(&self) -> Option<PathBuf> {
        Some(self.root()?.join(self.profile_folder.as_ref()?))
    }

    pub fn lists_as_script(&self, path: &Path) -> bool {
        self.matches(&self.scripts, path)
    }

    /// Whether the config names a file as a source, or a folder of it other than the whole project.
    pub fn lists_as_source(&self, path: &Path) -> bool {
        let Some(root) = self.root() else { return false };
        let mut places = self.library.iter().map(|name| root.join(name));
        !self.lists_as_script(path) && places.any(|it| it != root && path.starts_with(it))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.excluded, path)
    }

    fn matches(&self, globs: &Gitignore, path: &Path) -> bool {
        let relative = self.root().and_then(|root| path.strip_prefix(root).ok());
        relative.is_some_and(|path| globs.matched_path_or_any_parents(path, false).is_ignore())
    }

    /// The severity at which a finding is shown, if it is.
    pub fn severity(&self, finding: &Finding) -> Option<Severity> {
        self.shows(&finding.rule)
            .then(|| self.chosen(&finding.rule).flatten().unwrap_or(finding.severity))
    }

    /// A severity for one rule by its id turns it on whatever the tier.
    pub fn shows(&self, rule: &Rule) -> bool {
        let is_in_tier = rule.tier.is_none_or(|tier| tier <= self.tier);
        self.chosen(rule) != Some(None) && (is_in_tier || self.severities.contains_key(&rule.id))
    }

    /// Whether a rule's patterns are matched. A gate that is off still counts in the audit.
    pub fn runs(&self, rule: &Rule) -> bool {
        self.shows(rule)
            || rule.gate().is_some()
            || counts_at_any_tier(rule) && self.chosen(rule) != Some(None)
    }

    /// Whether a rule's patterns are matched in a document that is no script.
    pub fn holds_for_prose(&self, rule: &Rule) -> bool {
        rule.scope == Scope::Everywhere
            || rule.gate().is_some_and(|gate| self.prose_gates.contains(&gate))
    }

    /// Whether the config lists pillars of its own.
    pub fn names_pillars(&self) -> bool {
        self.names_pillars
    }

    fn chosen(&self, rule: &Rule) -> Option<Option<Severity>> {
        if self.severities.is_empty() {
            return None;
        }
        self.severities.get(&rule.id).or_else(|| self.severities.get(rule.group())).copied()
    }

    /// Whether `selector` names a rule or a group of them.
    pub fn knows(&self, selector: &str) -> bool {
        catalog::find(selector).is_some()
            || catalog::is_group(selector)
            || self.own.patterns.iter().any(|own| own.rule.id == selector)
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            file: None,
            confined_to: None,
            tier: Tier::default(),
            severities: HashMap::new(),
            own: Arc::default(),
            prose_gates: Vec::new(),
            names_pillars: false,
            scripts: Gitignore::empty(),
            excluded: Gitignore::empty(),
            beat_names: Vec::new(),
            words_per_minute: 150,
            brand: Brand::default(),
            profile_folder: None,
            persona_folder: None,
            library: Vec::new(),
            records_gate_7: false,
            names_judge: false,
        }
    }
}

impl Brand {
    /// "pillar 3: Craft"
    pub fn pillar_label(&self, number: usize) -> String {
        match self.pillars.get(number - 1).filter(|name| !name.is_empty()) {
            Some(name) => format!("pillar {number}: {name}"),
            None => format!("pillar {number}"),
        }
    }
}

impl Default for Brand {
    fn default() -> Brand {
        Brand {
            creator: "the writer".to_owned(),
            ventures: Vec::new(),
            pillars: vec![String::new(); 7],
            canon: Vec::new(),
        }
    }
}
