//! What counts as inside the project. A cloned repository is untrusted, so every path that a
//! project's own files lead to, by a name or by a link, is held to this one rule.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::read_text;
use super::{user, walk};
use crate::settings::{FILE_NAME, Settings};

#[derive(Clone, Debug)]
pub struct Project {
    /// With every link resolved.
    root: PathBuf,
    /// A second border, which may cut through the project.
    confined_to: Option<PathBuf>,
}

impl Project {
    pub fn at(root: &Path) -> Result<Project> {
        Ok(Project { root: resolved(root)?, confined_to: None })
    }

    /// The project of a config: its folder.
    pub fn of(settings: &Settings) -> Result<Project> {
        let project = Project::at(settings.root().context("there is no voicegate.toml")?)?;
        Ok(project.within(settings.confined_to.as_deref()))
    }

    /// The project that `folder` lies in: the nearest config's folder, else the repository, else
    /// `folder` itself. A config or repository in the home folder does not make all of it one.
    pub fn around(folder: &Path) -> Result<Project> {
        let folder = resolved(folder)?;
        let home = user::home().and_then(|home| resolved(&home).ok());
        let above = folder.ancestors();
        let above = above.take_while(|it| !home.as_ref().is_some_and(|home| home.starts_with(it)));
        let holding = |name: &str| above.clone().find(|it| it.join(name).exists());
        let root = holding(FILE_NAME).or_else(|| holding(".git")).unwrap_or(&folder);
        Ok(Project { root: root.to_owned(), confined_to: None })
    }

    /// The part of the project that lies in `folder`, whose links are resolved.
    pub fn within(self, folder: Option<&Path>) -> Project {
        Project { confined_to: folder.map(Path::to_owned), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `path` really leads, if that is inside. A relative path starts at the root, and the
    /// path need not exist yet.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let target = resolved(&self.root.join(path))?;
        ensure!(target.starts_with(&self.root), "{} is outside the project", path.display());
        ensure!(
            self.confined_to.as_ref().is_none_or(|folder| target.starts_with(folder)),
            "{} is outside the folder that this server was started in",
            path.display()
        );
        Ok(target)
    }

    /// Like [`Project::resolve`], for a file that is to be read. Hidden files such as `.env` and
    /// `.git/config` hold the user's secrets, and a pipe or a device would never end.
    pub fn file(&self, path: &Path) -> Result<PathBuf> {
        let (target, name) = (self.resolve(path)?, path.display());
        let mut parts = target.strip_prefix(&self.root)?.iter();
        let is_hidden = parts.any(|part| part.as_encoded_bytes().starts_with(b"."));
        ensure!(
            !is_hidden || walk::is_markdown(&target),
            "{name} is a hidden file, which is never sent"
        );
        ensure!(target.exists(), "cannot find {name}");
        ensure!(target.is_file(), "{name} is not a regular file");
        Ok(target)
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        read_text(&self.file(path)?)
    }
}

/// Resolves the links in as much of `path` as exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path))?;
    let missing = || format!("cannot find {}", path.display());
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok());
    let existing = existing.with_context(missing)?;
    let rest = path.strip_prefix(existing)?;
    // Once the folders before it are made, `..` could lead anywhere.
    ensure!(rest.iter().all(|part| part != ".."), missing());
    let mut target = dunce::canonicalize(existing).with_context(missing)?;
    target.extend(rest);
    Ok(target)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn no_name_or_link_leads_out_whether_or_not_its_target_exists() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("show");
        fs::create_dir_all(root.join("notes")).unwrap();
        symlink(folder.path(), root.join("up")).unwrap();
        symlink(folder.path().join("later"), root.join("dangling")).unwrap();
        symlink(root.join("notes"), root.join("near")).unwrap();
        let project = Project::at(&root).unwrap();
        for path in ["..", "up", "up/new/deeper", "dangling", "dangling/new", "new/../../x", "/"] {
            assert!(project.resolve(Path::new(path)).is_err(), "{path}");
        }
        for path in ["near/new.md", "up/show/notes/new.md", "notes/../notes/new.md"] {
            let target = project.resolve(Path::new(path)).unwrap();
            assert_eq!(target, project.root().join("notes/new.md"));
        }
    }

    #[test]
    fn secrets_and_pipes_are_not_read_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(".env"), "KEY=1").unwrap();
        symlink(".env", folder.path().join("notes.md")).unwrap();
        let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe.md")).status();
        assert!(made.unwrap().success());
        let project = Project::at(folder.path()).unwrap();
        let cause = |name| project.read(Path::new(name)).unwrap_err().to_string();
        assert!(cause("notes.md").contains("hidden") && cause("pipe.md").contains("regular"));
    }
}
