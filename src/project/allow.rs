//! The ways to say "this is fine" for good: in the config, or in the voice profile.
//! Each takes `home`, the folder in which to start the file if there is none yet.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::analysis::Analysis;
use crate::project::file::{TextFile, write_atomically};
use crate::rules::Finding;
use crate::settings::{FILE_NAME, Settings, with_allowed_word, with_rule_off, with_scripts_beside};
use crate::text::Span;
use crate::voice::corrections::Correction;
use crate::voice::profile::PROFILE_FILE;

const NO_HOME: &str =
    "Save the document or open a folder first, so that there is a place to keep this.";

/// Gives the config that now allows the word.
pub fn allow_word(settings: &Settings, home: Option<&Path>, word: &str) -> Result<PathBuf> {
    edit_config(settings, home, |text| with_allowed_word(text, word))
}

/// Gives the config in which Gate 5 is now off.
pub fn do_without_pillars(settings: &Settings, home: Option<&Path>) -> Result<PathBuf> {
    edit_config(settings, home, |text| with_rule_off(text, "gate5"))
}

/// Gives the config by which `script` and the files beside it are scripts.
pub fn list_folder_as_scripts(
    settings: &Settings,
    home: Option<&Path>,
    script: &Path,
) -> Result<PathBuf> {
    let root = settings.root().or(home).context(NO_HOME)?;
    let script = script.strip_prefix(root).context("This file is outside the config's folder.")?;
    edit_config(settings, home, |text| with_scripts_beside(text, script))
}

fn edit_config(
    settings: &Settings,
    home: Option<&Path>,
    edit: impl Fn(&str) -> Result<String>,
) -> Result<PathBuf> {
    let path = settings.file.clone().or(home.map(|it| it.join(FILE_NAME))).context(NO_HOME)?;
    if path.exists() {
        let file = TextFile::read(&path)?;
        file.replace(
            &edit(&file.text).with_context(|| format!("cannot add to {}", path.display()))?,
        )?;
    } else {
        write_atomically(&path, &edit("")?)?;
    }
    Ok(path)
}

/// A wording that the profile now counts as the writer's own.
pub struct Claimed {
    pub wording: String,
    pub file: PathBuf,
}

/// "That one is actually me", for the tell at `span`: of this `rule`, or of any.
pub fn claim_as_own(
    analysis: &Analysis,
    home: Option<&Path>,
    span: Span,
    rule: Option<&str>,
) -> Result<Claimed> {
    let is_meant = |it: &&Finding| it.span.touches(span) && rule.is_none_or(|id| id == it.rule.id);
    let mut meant = analysis.findings.iter().filter(is_meant);
    let correction = meant
        .find_map(|it| Correction::of(&analysis.document, it))
        .context("There is no tell here that a profile can override.")?;
    let settings = analysis.settings();
    let in_force = analysis.setup.profile.as_ref().map(|profile| profile.folder.clone());
    let configured =
        settings.root().map(|root| root.join(settings.profile_folder.clone().unwrap_or_default()));
    let folder = in_force.or(configured).or(home.map(Path::to_owned)).context(NO_HOME)?;
    crate::project::profile::record(&folder, &correction)?;
    Ok(Claimed { wording: correction.wording, file: folder.join(PROFILE_FILE) })
}
