use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use ignore::gitignore::Gitignore;

use crate::rules::scan::Scanner;
use crate::rules::{Finding, OwnRules, Rule, Severity, Tier, catalog};
use crate::voice::Profile;
use crate::voice::signals::counts_at_any_tier;

/// Everything that decides what a file is checked for.
#[derive(Debug)]
pub struct Settings {
    /// The `voicegate.toml` in force. Its folder is the project.
    pub file: Option<PathBuf>,
    pub tier: Tier,
    /// By rule id or by the part before its slash. `None` is off.
    pub(super) severities: HashMap<String, Option<Severity>>,
    pub own: OwnRules,
    pub(super) scripts: Gitignore,
    pub(super) excluded: Gitignore,
    pub beat_names: Vec<String>,
    pub words_per_minute: u32,
    pub brand: Brand,
    /// The folder of the voice profile, as the config names it.
    pub profile_folder: Option<PathBuf>,
    pub profile: Option<Profile>,
    /// The folder of persona files, as the config names it.
    pub persona_folder: Option<PathBuf>,
    /// Whether the audit has a key for Gate 7.
    pub records_gate_7: bool,
    pub(super) scanners: [OnceLock<Scanner>; 2],
}

#[derive(Clone, Debug)]
pub struct Brand {
    /// The creator's name, or "the writer".
    pub creator: String,
    pub ventures: Vec<String>,
    /// The name of each pillar from the first on; empty where it has none.
    pub pillars: Vec<String>,
    /// As the config names them. Read them through [`Settings::inside_project`].
    pub canon: Vec<PathBuf>,
}

impl Settings {
    pub fn root(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// Resolves a path that the config names. A cloned repository is untrusted, so the path must
    /// not lead out of the project, by a symbolic link or otherwise.
    pub fn inside_project(&self, path: &Path) -> Result<PathBuf> {
        let root = dunce::canonicalize(self.root().context("there is no voicegate.toml")?)?;
        let resolved = dunce::canonicalize(root.join(path))
            .with_context(|| format!("cannot find {}", path.display()))?;
        ensure!(resolved.starts_with(&root), "{} is outside the project", path.display());
        Ok(resolved)
    }

    pub fn lists_as_script(&self, path: &Path) -> bool {
        self.matches(&self.scripts, path)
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

    pub fn scanner(&self, is_script: bool) -> &Scanner {
        self.scanners[usize::from(is_script)].get_or_init(|| Scanner::new(self, is_script))
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            file: None,
            tier: Tier::default(),
            severities: HashMap::new(),
            own: OwnRules::default(),
            scripts: Gitignore::empty(),
            excluded: Gitignore::empty(),
            beat_names: Vec::new(),
            words_per_minute: 150,
            brand: Brand::default(),
            profile_folder: None,
            profile: None,
            persona_folder: None,
            records_gate_7: false,
            scanners: Default::default(),
        }
    }
}

impl Brand {
    /// "pillar 7: Process Transparency"
    pub fn pillar_label(&self, number: usize) -> String {
        match self.pillars.get(number - 1).filter(|name| !name.is_empty()) {
            Some(name) => format!("pillar {number}: {name}"),
            None => format!("pillar {number}"),
        }
    }
}

impl Default for Brand {
    fn default() -> Brand {
        let pillars =
            ["", "", "", "", "Startup Realness", "Co-Founder Bridge", "Process Transparency"];
        Brand {
            creator: "the writer".to_owned(),
            ventures: Vec::new(),
            pillars: pillars.map(str::to_owned).into(),
            canon: Vec::new(),
        }
    }
}
