//! Turns folders into the files that they hold.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::file::read_text;
use super::{Project, Resolver};
use crate::audit::RESULTS_KEY;
use crate::document::frontmatter::Fences;
use crate::document::sources::EXCERPT_KEY;
pub use crate::formats::is_markdown;
use crate::formats::{Format, is_lock_file, is_word};
use crate::settings::{FILE_NAME, Settings};
use crate::voice::profile::is_profile_file;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    File(PathBuf),
    /// A link that is not followed, as a sentence for the writer. It is no failure.
    Skipped(String),
    /// A folder that could not be listed, with the cause.
    Unreadable(String),
}

/// Whether a file is read when its folder is named.
pub fn is_draft(path: &Path) -> bool {
    is_markdown(path) || is_word(path)
}

/// Whether the config's `exclude` holds a file, it is part of a profile, which names wordings in
/// order to ban them, or it is a source, whose words are another's. A broken config is reported
/// when the file is opened.
pub fn is_excluded(path: &Path, resolver: &Resolver) -> bool {
    let is_set_aside = |settings: &Settings, path: &Path| {
        settings.excludes(path) || settings.lists_as_source(path) && !has_script_keys(path)
    };
    let setup = resolver.for_file(path);
    is_profile_file(path)
        || setup.is_ok_and(|it| is_set_aside(&it.settings, &Resolver::absolute(path)))
}

fn has_script_keys(path: &Path) -> bool {
    let keys = ["pillar_primary", "voicegate:", EXCERPT_KEY, RESULTS_KEY];
    Format::of(path) == Some(Format::Text)
        && read_text(path).is_ok_and(|text| {
            Fences::find(&text).is_some_and(|it| keys.iter().any(|key| text[it.yaml].contains(key)))
        })
}

/// Named files whatever their extension, and the files in named folders, each once. No path
/// means this folder. The config's `exclude` holds for named files only with `force_exclude`.
pub fn drafts(paths: &[PathBuf], resolver: &Resolver, force_exclude: bool) -> Vec<Found> {
    let is_excluded = |path: &Path| is_lock_file(path) || is_excluded(path, resolver);
    let is_worth_a_word = |it: &Path| is_draft(it) || !(it.ends_with(FILE_NAME) || it.is_symlink());
    let here = [PathBuf::from(".")];
    let mut found = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        if path.is_dir() {
            found.extend(files(path, |it| is_worth_a_word(it) && !is_excluded(it)));
        } else if !(force_exclude && is_excluded(path)) {
            found.push(Found::File(path.clone()));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|found| match found {
        Found::File(path) => seen.insert(identity(path)),
        Found::Skipped(_) | Found::Unreadable(_) => true,
    });
    found
}

/// The wanted files under `folder`, by name, less what is hidden or in a `.gitignore`. A link
/// counts only if it leads to a file of the project.
pub fn files(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<Found> {
    let project = match Project::around(folder) {
        Ok(project) => project,
        Err(error) => return vec![Found::Unreadable(format!("{}: {error:#}", folder.display()))],
    };
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|it| it.file_name() != "node_modules");
    let mut found = Vec::new();
    for entry in walk.build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                found.push(Found::Unreadable(error.to_string()));
                continue;
            }
        };
        let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
        if !is_wanted(path) || !path.is_file() {
            continue;
        }
        let is_foreign = || std::path::absolute(path).map_or(true, |it| project.file(&it).is_err());
        if entry.path_is_symlink() && is_foreign() {
            let name = path.display();
            found.push(Found::Skipped(format!("Skipped {name}: it links out of the project.")));
        } else {
            found.push(Found::File(path.to_owned()));
        }
    }
    found
}

/// The same for a file and a link to it, so that no file is edited twice at once.
fn identity(path: &Path) -> PathBuf {
    let target = if path.is_symlink() { dunce::canonicalize(path).ok() } else { None };
    target.unwrap_or_else(|| Resolver::absolute(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_walk_finds_each_draft_once_and_stays_in_the_project() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("show");
        fs::create_dir_all(root.join("old")).unwrap();
        for name in
            ["a.MDX", "b.qmd", "c.txt", "~$e.docx", "old/d.md", "Voice_Profile.md", "../diary.md"]
        {
            fs::write(root.join(name), "Words.").unwrap();
        }
        fs::write(root.join("voicegate.toml"), "exclude = ['old']").unwrap();
        symlink("b.qmd", root.join("same.md")).unwrap();
        symlink("../diary.md", root.join("x.md")).unwrap();
        symlink("..", root.join("up")).unwrap();
        let resolver = Resolver::default();
        let file = |name| Found::File(root.join(name));

        let found = drafts(std::slice::from_ref(&root), &resolver, false);
        assert_eq!(found[..3], [file("a.MDX"), file("b.qmd"), file("c.txt")]);
        assert!(matches!(&found[3..], [Found::Skipped(why)] if why.contains("x.md")), "{found:?}");

        let named = ["c.txt", "old/d.md"].map(|name| root.join(name));
        assert_eq!(drafts(&named, &resolver, false), [file("c.txt"), file("old/d.md")]);
        assert_eq!(drafts(&named, &resolver, true), [file("c.txt")]);
    }
}
