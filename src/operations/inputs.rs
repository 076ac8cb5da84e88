//! Turns the paths that a user names into the files to read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ignore::WalkBuilder;

use crate::analysis::{Analysis, analyze};
use crate::project::Resolver;
use crate::project::file::{TextFile, read_stdin};
use crate::project::personas::check_neighbours;
use crate::voice::profile::is_profile_file;

const MARKDOWN: [&str; 4] = ["md", "markdown", "mdown", "mkd"];

pub enum Input {
    Stdin,
    File(PathBuf),
    /// A folder that could not be walked.
    Unreadable(String),
}

/// Named files whatever their extension, and the markdown in folders. No path means this folder.
pub fn collect(paths: &[PathBuf], resolver: &Resolver) -> Vec<Input> {
    let here = [PathBuf::from(".")];
    let mut inputs = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        if path == Path::new("-") {
            inputs.push(Input::Stdin);
        } else if path.is_dir() {
            inputs.extend(walk(path, resolver));
        } else {
            inputs.push(Input::File(path.clone()));
        }
    }
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(Resolver::absolute(Path::new(&input.name()))));
    inputs
}

fn walk<'a>(folder: &Path, resolver: &'a Resolver) -> impl Iterator<Item = Input> + use<'a> {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|it| it.file_name() != "node_modules");
    walk.build().filter_map(|entry| {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => return Some(Input::Unreadable(error.to_string())),
        };
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if !MARKDOWN.contains(&extension.as_str()) || !path.is_file() {
            return None;
        }
        let input = Input::File(path.strip_prefix(".").unwrap_or(&path).to_owned());
        (!input.is_excluded(resolver)).then_some(input)
    })
}

/// Reads a file and analyses it under the settings that apply to it.
pub fn open(path: &Path, resolver: &Resolver) -> Result<(TextFile, Analysis)> {
    let file = TextFile::read(path)?;
    let setup = resolver.for_file(path)?;
    let path = Resolver::absolute(path);
    let mut analysis = analyze(file.text.as_str(), &setup, Some(&path));
    check_neighbours(&mut analysis, &path);
    Ok((file, analysis))
}

impl Input {
    /// The one file that a command was given.
    pub fn named(path: &Path) -> Input {
        if path == Path::new("-") { Input::Stdin } else { Input::File(path.to_owned()) }
    }

    /// How reports call it.
    pub fn name(&self) -> String {
        match self {
            Input::Stdin => "-".to_owned(),
            Input::File(path) => path.to_string_lossy().into_owned(),
            Input::Unreadable(cause) => cause.clone(),
        }
    }

    /// Whether a search of its folder would leave it out, by `exclude` or as part of a profile,
    /// which names wordings in order to ban them. A broken config is reported on opening.
    pub fn is_excluded(&self, resolver: &Resolver) -> bool {
        let Input::File(path) = self else { return false };
        let setup = resolver.for_file(path);
        is_profile_file(path)
            || setup.is_ok_and(|it| it.settings.excludes(&Resolver::absolute(path)))
    }

    /// The analysis, and the file unless the input is standard input.
    pub fn open(&self, resolver: &Resolver) -> Result<(Option<TextFile>, Analysis)> {
        let (file, analysis) = match self {
            Input::File(path) => open(path, resolver).map(|(file, it)| (Some(file), it))?,
            Input::Stdin => {
                (None, analyze(read_stdin()?, &resolver.for_file(Path::new("-"))?, None))
            }
            Input::Unreadable(cause) => return Err(anyhow!("cannot read {cause}")),
        };
        analysis.ensure_checked().with_context(|| self.name())?;
        Ok((file, analysis))
    }
}
