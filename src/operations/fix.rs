//! Applies the fixes that cannot change meaning or grammar, and says what they changed.

use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use similar::{DiffTag, TextDiff};

use super::check::FilesReport;
use super::inputs::Input;
use crate::analysis::Analysis;
use crate::fixes::{Change, Fixed, fix_safely};
use crate::project::Resolver;
use crate::rules::Severity;
use crate::text::{Edit, Span, lines};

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
    /// The same in the encoding that it came in.
    #[serde(skip)]
    pub encoded: Vec<u8>,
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
    let (file, before) = input.read(resolver)?;
    let Fixed { analysis: mended, changes } = fix_safely(&before);
    let fixes = changes.len();
    let after = mended.as_ref().unwrap_or(&before);
    let (path, text) = (input.name(), &after.document.text);
    let is_stdin = matches!(input, Input::Stdin);
    if !is_stdin && fixes > 0 && options.writes {
        file.replace(text)?;
    }
    let encoded = if is_stdin && options.writes { file.encoded(text)? } else { Vec::new() };
    let on_disk = if options.writes { after } else { &before };
    Ok(FixedFile {
        fixes,
        remaining: remaining(after),
        diff: if options.lists_diff {
            diff(&path, &before.document.text, text)
        } else {
            String::new()
        },
        text: is_stdin.then(|| text.clone()),
        encoded,
        has_error: on_disk.findings.iter().any(|finding| finding.severity == Severity::Error),
        path,
    })
}

/// The safe fixes of a text that an editor holds.
pub struct FixedDocument {
    pub edits: Vec<Edit>,
    pub changes: Vec<Change>,
    /// Errors and warnings that no safe fix mends.
    pub remaining: usize,
}

/// Gives nothing if there is no safe fix.
pub fn fix_document(analysis: &Analysis) -> Option<FixedDocument> {
    let Fixed { analysis: after, changes } = fix_safely(analysis);
    let after = after?;
    let edits = changed_lines(&analysis.document.text, &after.document.text);
    Some(FixedDocument { changes, edits, remaining: remaining(&after) })
}

/// Small edits, so that the cursor and the folds stay where they are.
fn changed_lines(before: &str, after: &str) -> Vec<Edit> {
    let (old, new): (Vec<Span>, Vec<Span>) = (lines(before).collect(), lines(after).collect());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let span = |lines: &[Span], range: std::ops::Range<usize>, text: &str| {
        let start = |index: usize| lines.get(index).map_or(text.len(), |line| line.start);
        Span::new(start(range.start), start(range.end))
    };
    let edit = |op: &similar::DiffOp| {
        let (from, to) = (span(&old, op.old_range(), before), span(&new, op.new_range(), after));
        Edit::between(&before[from], &after[to])
            .map(|it| Edit::replace(it.span.shifted(from.start), it.text))
    };
    diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).filter_map(edit).collect()
}

fn remaining(analysis: &Analysis) -> usize {
    analysis.findings.iter().filter(|it| it.severity <= Severity::Warning).count()
}

/// A unified diff, empty if nothing changed.
pub fn diff(name: &str, before: &str, after: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(before, after);
    diff.unified_diff().context_radius(1).header(name, name).to_string()
}
