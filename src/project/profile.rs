//! A voice profile on disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Project;
use super::file::{TextFile, read_text, write_atomically};
use super::samples::read_samples;
use crate::operations::profile::{self, Built, interview};
use crate::settings::ConfigError;
use crate::text::line_ending;
use crate::voice::Profile;
use crate::voice::corrections::Correction;
use crate::voice::profile::{PROFILE_FILE, is_profile_file};
use crate::voice::sections::{HEAD, gap_after, with_section};

/// The profile in `folder`, if it holds any file of one.
pub fn load(folder: &Path) -> Result<Option<Profile>, ConfigError> {
    profile::read(folder, |name| read_part(&folder.join(name)))
}

/// Builds a profile from the samples at `paths`, and writes it into `folder`.
pub fn build(paths: &[PathBuf], folder: &Path) -> Result<Built> {
    let built = profile::build(read_samples(paths)?, folder)?;
    let fingerprint = &built.files[1];
    refuse_foreign_link(fingerprint)
        .with_context(|| format!("cannot write {}", fingerprint.display()))?;
    for (name, body) in built.sections() {
        write_section(folder, name, &body)?;
    }
    write_atomically(fingerprint, &built.fingerprint.to_json()?)?;
    Ok(built)
}

/// Adds the interview's questions to the profile in `folder`, unless it has them.
pub fn start_interview(folder: &Path) -> Result<PathBuf> {
    let path = folder.join(PROFILE_FILE);
    if !path.is_file() || !read_text(&path)?.contains(interview::HEADING) {
        append(folder, &interview::unanswered())?;
    }
    Ok(path)
}

/// Appends a correction to the `Voice_Profile.md` of `folder`, which is created if need be.
pub fn record(folder: &Path, correction: &Correction) -> Result<()> {
    edit_profile(folder, |profile| format!("{profile}{}", correction.appendix(profile)))
}

/// Puts a section into the `Voice_Profile.md` of `folder`, which is created if need be.
pub fn write_section(folder: &Path, name: &str, body: &str) -> Result<()> {
    edit_profile(folder, |profile| with_section(profile, name, body))
}

/// Adds the writer's own words to the end of the profile, outside any section.
pub fn append(folder: &Path, text: &str) -> Result<()> {
    edit_profile(folder, |it| {
        format!("{it}{}{}", gap_after(it), text.replace('\n', line_ending(it)))
    })
}

fn edit_profile(folder: &Path, edit: impl Fn(&str) -> String) -> Result<()> {
    let path = folder.join(PROFILE_FILE);
    refuse_foreign_link(&path).with_context(|| format!("cannot write {}", path.display()))?;
    if !path.exists() {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        return write_atomically(&path, &edit(HEAD));
    }
    let file = TextFile::read(&path)?;
    let edited = edit(&file.text);
    if edited == file.text { Ok(()) } else { file.replace(&edited) }
}

/// A profile is written to and goes into prompts, so a link in a cloned folder must not pass
/// another file off as one.
fn refuse_foreign_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        let path = std::path::absolute(path)?;
        let target = Project::around(path.parent().unwrap_or(&path))?.file(&path).context(
            "a link cannot bring in a profile from elsewhere; name its folder with `--profile`",
        )?;
        ensure!(
            is_profile_file(&target),
            "it links to {}, which is no profile file",
            target.display()
        );
    }
    Ok(())
}

fn read_part(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    refuse_foreign_link(path)?;
    ensure!(path.is_file(), "it is not a regular file");
    read_text(path).map(Some).map_err(|error| anyhow::anyhow!("{}", error.root_cause()))
}
