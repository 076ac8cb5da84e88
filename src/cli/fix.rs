use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::inputs::{self, Input};
use super::output::report::FilesReport;
use super::{Exit, Format, output};
use crate::fixes::fix_all;
use crate::project::{Overrides, Resolver};
use crate::rules::{Severity, Tier};
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for markdown; `-` filters standard input [default: .]
    paths: Vec<PathBuf>,
    /// Show the changes without making them
    #[arg(long)]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How many tells to fix; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
}

#[derive(Serialize)]
struct Fixed {
    path: String,
    fixes: usize,
    /// Errors and warnings that no safe fix mends.
    remaining: usize,
    diff: String,
    /// The whole text, for standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip)]
    exit: Exit,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let inputs = inputs::collect(&args.paths, &resolver);
    let results: Vec<_> = inputs.par_iter().map(|input| fix(input, args, &resolver)).collect();
    let mut report = FilesReport::default();
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Ok(fixed) => report.files.push(fixed),
            Err(error) => report.add_error(input.name(), &error),
        }
    }
    if args.format == Format::Json {
        output::print_json(&report)?;
    } else {
        for file in &report.files {
            match &file.text {
                _ if args.diff => output::print(&output::colored_diff(&file.diff))?,
                Some(text) => output::print_verbatim(text)?,
                None => {}
            }
        }
        output::print_note(&summary(&report.files, args.diff));
    }
    let worst = report.files.iter().map(|file| file.exit).max().unwrap_or(Exit::Passed);
    Ok(if report.errors.is_empty() { worst } else { Exit::Unable })
}

fn fix(input: &Input, args: &Args, resolver: &Resolver) -> Result<Fixed> {
    let (file, before) = input.open(resolver)?;
    let (mended, fixes) = fix_all(&before);
    let after = mended.as_ref().unwrap_or(&before);
    let text = &after.document.text;
    if let Some(file) = file.as_ref().filter(|_| fixes > 0 && !args.diff) {
        file.replace(text)?;
    }
    let on_disk = if args.diff { &before } else { after };
    let has_error = on_disk.findings.iter().any(|finding| finding.severity == Severity::Error);
    let shows_diff = args.diff || args.format == Format::Json;
    Ok(Fixed {
        path: input.name(),
        fixes,
        remaining: after.findings.iter().filter(|it| it.severity <= Severity::Warning).count(),
        diff: if shows_diff {
            output::diff(&input.name(), &before.document.text, text)
        } else {
            String::new()
        },
        text: file.is_none().then(|| text.clone()),
        exit: if has_error { Exit::Failed } else { Exit::Passed },
    })
}

fn summary(files: &[Fixed], is_preview: bool) -> String {
    let fixed = count(files.iter().map(|file| file.fixes).sum(), "finding");
    let changed = count(files.iter().filter(|file| file.fixes > 0).count(), "file");
    let verb = if is_preview { "Would fix" } else { "Fixed" };
    match files.iter().map(|file| file.remaining).sum() {
        0 => format!("{verb} {fixed} in {changed}."),
        left => format!(
            "{verb} {fixed} in {changed}. Left for you to decide: {left} (see `voicegate check`)."
        ),
    }
}
