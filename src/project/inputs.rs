//! Turns the paths that a user names into the files to read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;

use crate::analysis::{Analysis, Analyzer};
use crate::operations::check::{FileError, FilesReport};
use crate::operations::not_read::NotRead;
use crate::project::Resolver;
use crate::project::file::TextFile;
use crate::project::panics::contained;
use crate::project::personas::check_neighbours;
use crate::project::walk::{self, Found};
use crate::voice::profile::is_profile_file;

pub enum Input {
    Stdin,
    File(PathBuf),
    /// A file with the text that an editor has for it. It is never written.
    Unsaved(PathBuf, String),
    /// A folder that could not be walked.
    Unreadable(String),
    /// A file of a folder that is only counted.
    PassedOver(PathBuf),
}

#[derive(Default)]
pub struct Inputs {
    pub found: Vec<Input>,
    /// A sentence on each link that was not followed.
    pub skipped: Vec<String>,
}

/// Named files whatever their extension, and the files in folders. No path means this folder.
pub fn find(paths: &[PathBuf], resolver: &Resolver, force_exclude: bool) -> Inputs {
    let mut inputs = Inputs::default();
    let named: HashSet<&Path> = paths.iter().map(|it| it.strip_prefix(".").unwrap_or(it)).collect();
    let is_named = |path: &Path| named.contains(path.strip_prefix(".").unwrap_or(path));
    for found in walk::drafts(paths, resolver, force_exclude) {
        match found {
            Found::File(path) if !walk::is_draft(&path) && !is_named(&path) => {
                inputs.found.push(Input::PassedOver(path));
            }
            Found::File(path) => inputs.found.push(Input::named(&path)),
            Found::Unreadable(cause) => inputs.found.push(Input::Unreadable(cause)),
            Found::Skipped(why) => inputs.skipped.push(why),
        }
    }
    inputs
}

/// Whether a file belongs to a repository or a profile, so that nobody expects a voice of it.
pub fn is_housekeeping(path: &Path) -> bool {
    const IN_CAPITALS: [&str; 8] = [
        "CHANGELOG",
        "LICENSE",
        "CONTRIBUTING",
        "CODE_OF_CONDUCT",
        "SECURITY",
        "AGENTS",
        "CLAUDE",
        "SKILL",
    ];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    is_profile_file(path) || stem.eq_ignore_ascii_case("readme") || IN_CAPITALS.contains(&stem)
}

/// Reads a file and analyses it under the settings that apply to it.
pub fn open(path: &Path, resolver: &Resolver) -> Result<(TextFile, Analysis)> {
    let file = TextFile::read_draft(path)?;
    let setup = resolver.for_file(path)?;
    let path = Resolver::absolute(path);
    let mut analysis = Analyzer::new(setup, Some(&path))
        .with_kind(resolver.chosen_kind())
        .analyze(file.text.clone());
    check_neighbours(&mut analysis, &path);
    Ok((file, analysis))
}

/// Does `work` for all inputs at once. One that fails does not stop the others.
pub fn each<File: Send>(
    inputs: &[Input],
    work: impl Fn(&Input) -> Result<File> + Sync,
) -> FilesReport<File> {
    let mut report = FilesReport::default();
    let inputs = to_read(inputs, &mut report.not_read);
    let results: Vec<Result<File>> = inputs.par_iter().map(|it| it.attempt(&work)).collect();
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Ok(file) => report.files.push(file),
            Err(error) => report.errors.push(FileError::new(input.name(), &error)),
        }
    }
    report
}

/// Leaves out those that are passed over, and counts them.
pub fn to_read<'a>(inputs: &'a [Input], not_read: &mut NotRead) -> Vec<&'a Input> {
    let mut wanted = Vec::new();
    for input in inputs {
        match input {
            Input::PassedOver(path) => not_read.add(path),
            _ => wanted.push(input),
        }
    }
    wanted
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
            Input::File(path) | Input::PassedOver(path) | Input::Unsaved(path, _) => {
                path.to_string_lossy().into_owned()
            }
            Input::Unreadable(cause) => cause.clone(),
        }
    }

    /// All that a command does with one of several inputs goes through here, so that a panic is
    /// this input's error and the others go on.
    pub fn attempt<T>(&self, work: impl FnOnce(&Input) -> Result<T>) -> Result<T> {
        contained(&self.name(), || work(self))
    }

    /// The text as it is stored, and its analysis.
    pub fn read(&self, resolver: &Resolver) -> Result<(TextFile, Analysis)> {
        let (file, analysis) = match self {
            Input::File(path) | Input::PassedOver(path) => open(path, resolver)?,
            Input::Unsaved(path, text) => {
                let (file, saved) = open(path, resolver)?;
                (file, saved.analyzer().analyze(text.clone()))
            }
            Input::Stdin => {
                let file = TextFile::stdin()?;
                let analyzer = Analyzer::new(resolver.for_file(Path::new("-"))?, None);
                let analysis =
                    analyzer.with_kind(resolver.chosen_kind()).analyze(file.text.clone());
                (file, analysis)
            }
            Input::Unreadable(cause) => return Err(anyhow!("cannot read {cause}")),
        };
        analysis.ensure_checked().with_context(|| self.name())?;
        Ok((file, analysis))
    }

    /// The analysis, and the file if there is one that could be written.
    pub fn open(&self, resolver: &Resolver) -> Result<(Option<TextFile>, Analysis)> {
        let (file, analysis) = self.read(resolver)?;
        Ok((matches!(self, Input::File(_)).then_some(file), analysis))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_one_files_error() {
        let inputs = ["a.md", "b.md", "c.md"].map(|name| Input::File(name.into()));
        let report = each(&inputs, |input| match input.name() {
            name if name == "b.md" => panic!("words of the draft"),
            name => Ok(name),
        });
        assert_eq!(report.files, ["a.md", "c.md"]);
        let [FileError { path, message }] = &report.errors[..] else { panic!("one error") };
        assert!(path == "b.md" && message.contains("b.md") && !message.contains("words"));
    }
}
