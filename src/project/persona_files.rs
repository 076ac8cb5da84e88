//! The persona commands that make or read files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::personas::files_in;
use crate::judge::fill;
use crate::operations::persona::{Panel, Review, blind};
use crate::persona::TEMPLATE;
use crate::project::Project;
use crate::project::file::{read_text, write_atomically};
use crate::settings::Settings;

#[derive(Serialize, JsonSchema)]
pub struct NewPersona {
    pub path: PathBuf,
}

/// Where a blind test's two files go.
#[derive(Serialize, JsonSchema)]
pub struct BlindTest {
    pub sheet: PathBuf,
    pub key: PathBuf,
}

/// With no `names`: every persona in the config's folder, or else the built-in ones.
pub fn panel(settings: &Settings, names: &[String]) -> Result<Panel> {
    let Some(folder) = &settings.persona_folder else { return Panel::choose(None, names) };
    let project = Project::of(settings)?;
    let folder = project.resolve(folder).context("cannot read the personas")?;
    let files = files_in(&folder)?.into_iter().map(|file| (project.read(&file), file));
    Panel::choose(Some((&folder, files.collect())), names)
}

/// Starts a persona in the config's folder of personas, or else in the working folder.
pub fn start(name: &str, settings: &Settings) -> Result<NewPersona> {
    let name = name.trim().trim_end_matches(".md").to_lowercase().replace(' ', "-");
    ensure!(
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
        "a persona's name starts with a letter, and has only letters, digits and hyphens"
    );
    let mut path = PathBuf::new();
    if let Some(folder) = &settings.persona_folder {
        path = Project::of(settings)?.resolve(folder)?;
        std::fs::create_dir_all(&path).context("cannot make the folder of personas")?;
    }
    path.push(format!("{name}.md"));
    ensure_free(&path)?;
    write_atomically(&path, &fill(TEMPLATE, &[("name", &name)]))?;
    Ok(NewPersona { path })
}

impl BlindTest {
    /// Fails before any call is made if a file is in the way.
    pub fn at(sheet: PathBuf, key: PathBuf) -> Result<BlindTest> {
        ensure!(sheet != key, "the sheet and the key need a file each");
        [&sheet, &key].into_iter().try_for_each(|path| ensure_free(path))?;
        Ok(BlindTest { sheet, key })
    }

    pub fn write(&self, review: &Review, seed: u64) -> Result<()> {
        let (sheet, key) = blind::sheet(review, seed)?;
        write_atomically(&self.key, &(serde_json::to_string_pretty(&key)? + "\n"))?;
        write_atomically(&self.sheet, &sheet)
    }

    pub fn score(&self) -> Result<blind::Score> {
        let key = serde_json::from_str(&read_text(&self.key)?)
            .with_context(|| format!("{} is not the key of a blind test", self.key.display()))?;
        blind::score(&read_text(&self.sheet)?, &key)
            .with_context(|| self.sheet.display().to_string())
    }
}

fn ensure_free(path: &Path) -> Result<()> {
    let is_free = path.symlink_metadata().is_err();
    ensure!(is_free, "{} exists already, and was left as it is", path.display());
    Ok(())
}
