//! What counts as inside the project.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::settings::Settings;

/// Resolves a path that the config names. A cloned repository is untrusted, so the path must
/// not lead out of the project, by a symbolic link or otherwise.
pub fn inside_project(settings: &Settings, path: &Path) -> Result<PathBuf> {
    let root = dunce::canonicalize(settings.root().context("there is no voicegate.toml")?)?;
    let resolved = dunce::canonicalize(root.join(path))
        .with_context(|| format!("cannot find {}", path.display()))?;
    ensure!(resolved.starts_with(&root), "{} is outside the project", path.display());
    Ok(resolved)
}
