//! What stands behind a script: the canon and the writer's reflection. The analysis reads no file,
//! so it is handed the one, and a shelf to take the other from.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reflection::Reflection;
use super::{Analysis, Claim, Setup};
use crate::audit::{Fingerprint, Grounds, RUN_KEY, Trace};
use crate::document::frontmatter::Value;
use crate::document::{Document, Kind};
use crate::rules::{Gate, catalog};
use crate::sources::{Library, Verdict};
use crate::text::plain;

const REFLECTION_KEY: &str = "reflection";

/// The files that a draft can name. It is asked on each keystroke, so it answers from memory after
/// the first time, and a changed file calls for a new [`Setup`].
pub trait Shelf: Debug + Send + Sync {
    /// The file that the script has `named`, or else the one reflection beside it.
    fn reflection(&self, script: &Path, named: Option<&str>) -> Reflected;

    /// None if no config names one. The first call reads it.
    fn library(&self) -> Option<Arc<Library>>;

    /// In the claim's file, or else in the library. None if there is neither.
    fn look_up(&self, script: Option<&Path>, claim: &Claim) -> Option<Arc<Verdict>>;

    /// Whether [`Shelf::look_up`] would have to read a source, or search much text.
    fn is_slow(&self, script: Option<&Path>, claim: &Claim) -> bool;
}

/// The error is a plain line that says why a reflection which seems to be meant was not read.
pub type Reflected = Result<Option<Arc<Reflection>>, String>;

/// What holds for all of a writer's scripts.
#[derive(Debug, Default)]
pub struct Canon {
    pub of_project: Vec<CanonFile>,
    /// From the user's own config. Other people's clones lack it, so no audit rests on it.
    pub of_user: Vec<CanonFile>,
    /// Why some of it cannot be read, as a plain line.
    pub fault: Option<String>,
}

#[derive(Debug)]
pub struct CanonFile {
    pub path: PathBuf,
    pub text: String,
}

impl CanonFile {
    /// The file's name, as a plain line.
    pub fn name(&self) -> String {
        plain::line(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }
}

impl Canon {
    /// The files that could be read.
    pub fn files(&self) -> impl Iterator<Item = &CanonFile> {
        self.of_project.iter().chain(&self.of_user)
    }

    /// Every file, or why one is lacking.
    pub fn whole(&self) -> anyhow::Result<impl Iterator<Item = &CanonFile>> {
        match &self.fault {
            Some(fault) => anyhow::bail!("the canon cannot be read: {fault}"),
            None => Ok(self.files()),
        }
    }
}

/// Only a script takes a reflection that it does not name, and `reflection: false` takes none.
pub(super) fn reflection(document: &Document, setup: &Setup, path: Option<&Path>) -> Reflected {
    let named = match document.value(REFLECTION_KEY) {
        Some(node) if node.value != Value::Null => {
            node.text().ok_or("`reflection` must name one file")?.trim()
        }
        _ => "",
    };
    if named == "false" || named.is_empty() && document.kind != Kind::Script {
        return Ok(None);
    }
    let named = Some(named).filter(|it| !it.is_empty());
    match (path, &setup.shelf) {
        (Some(script), Some(shelf)) => shelf.reflection(script, named),
        _ if named.is_some() => Err("save the script first, so that it can be found".into()),
        _ => Ok(None),
    }
}

impl Analysis {
    pub fn reflection(&self) -> Reflected {
        reflection(&self.document, &self.setup, self.path())
    }

    /// The file that the `reflection` key names, and those that its quotes were found in.
    pub fn backing_files(&self) -> Vec<PathBuf> {
        let reflection =
            self.reflection().ok().flatten().filter(|_| self.unnamed_reflection().is_none());
        let sources = self.look_ups.iter().flatten().filter_map(|verdict| verdict.found());
        sources.map(|it| it.path.clone()).chain(reflection.map(|it| it.file.clone())).collect()
    }

    /// The name of a file that goes to the judge as the reflection, though no key names it.
    pub fn unnamed_reflection(&self) -> Option<String> {
        let reflection = self.reflection().ok()??;
        let key = self.document.value(REFLECTION_KEY).and_then(|node| node.text());
        key.is_none_or(|it| it.trim().is_empty()).then(|| reflection.name())
    }

    /// The reflection, unless there is none or the writer has yet to fill it in.
    pub fn thought(&self) -> Option<Arc<Reflection>> {
        self.reflection().ok()?.filter(|it| !it.thought.is_empty())
    }

    /// What the audit is to say of the reflection.
    pub fn reflection_trace(&self) -> Trace {
        match self.reflection() {
            Ok(Some(reflection)) => Trace::Read(reflection.name()),
            Ok(None) => Trace::None,
            Err(_) => Trace::Missing,
        }
    }

    /// Whether this file is itself notes that stand behind scripts, however much it looks like one.
    pub fn is_backing(&self) -> bool {
        let Some(path) = self.path() else { return false };
        let is_filed = path.parent().is_some_and(|folder| folder.ends_with("reflections"));
        let is_declared_script = ["pillar_primary", "voicegate", RUN_KEY, REFLECTION_KEY]
            .iter()
            .any(|key| self.document.value(key).is_some());
        let settings = self.settings();
        let is_canon = |name: &PathBuf| settings.root().is_some_and(|root| root.join(name) == path);
        (is_filed || Reflection::is_named_as_one(path)) && !is_declared_script
            || settings.brand.canon.iter().any(is_canon)
            || self.setup.canon.files().any(|it| it.path == path)
    }

    /// Of all that a verdict on this script rests on.
    pub fn fingerprint(&self) -> Fingerprint {
        let names_gate =
            |selector: &str| matches!(selector, "" | "audit") || Gate::of_rule(selector).is_some();
        let rules = catalog::all().iter();
        let off = rules.filter(|it| !self.settings().shows(it) && it.gate().is_some());
        let off = off.map(|rule| (rule.id.as_str(), 0, true));
        let silenced = self.suppressions.edges().filter(|edge| names_gate(edge.0)).chain(off);
        let reflection = self.reflection().ok().flatten();
        let grounds = Grounds {
            silenced: silenced.collect(),
            reflection: reflection.as_ref().map(|it| (it.thought.as_str(), it.opts_out)),
            canon: self.setup.canon.of_project.iter().map(|it| it.text.as_str()).collect(),
        };
        Fingerprint::of(&self.document, grounds)
    }
}
