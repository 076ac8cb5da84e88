//! Applies the fixes that cannot change meaning or grammar, and says what they changed.

use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use super::check::FilesReport;
use super::inputs::Input;
use crate::analysis::Analysis;
use crate::fixes::fix_all;
use crate::project::Resolver;
use crate::rules::Severity;

#[derive(Clone, Copy)]
pub struct Options {
    /// Without it no file is changed.
    pub writes: bool,
    pub lists_diff: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FixedFile {
    pub path: String,
    pub fixes: usize,
    /// Errors and warnings that no safe fix mends.
    pub remaining: usize,
    pub diff: String,
    /// The whole text, for standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Whether the file holds an error as it now is.
    #[serde(skip)]
    pub has_error: bool,
}

pub fn fix_files(
    inputs: &[Input],
    resolver: &Resolver,
    options: Options,
) -> FilesReport<FixedFile> {
    FilesReport::of_each(inputs, |input| fix_file(input, resolver, options))
}

fn fix_file(input: &Input, resolver: &Resolver, options: Options) -> Result<FixedFile> {
    let (file, before) = input.open(resolver)?;
    let (mended, fixes) = fix_all(&before);
    let after = mended.as_ref().unwrap_or(&before);
    let (path, text) = (input.name(), &after.document.text);
    if let Some(file) = &file
        && fixes > 0
        && options.writes
    {
        file.replace(text)?;
    }
    let on_disk = if options.writes { after } else { &before };
    Ok(FixedFile {
        fixes,
        remaining: remaining(after),
        diff: if options.lists_diff {
            diff(&path, &before.document.text, text)
        } else {
            String::new()
        },
        text: file.is_none().then(|| text.clone()),
        has_error: on_disk.findings.iter().any(|finding| finding.severity == Severity::Error),
        path,
    })
}

fn remaining(analysis: &Analysis) -> usize {
    analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).count()
}

/// A unified diff, empty if nothing changed.
pub fn diff(name: &str, before: &str, after: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(before, after);
    diff.unified_diff().context_radius(1).header(name, name).to_string()
}
