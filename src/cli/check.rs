use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;

use super::output::report::{FileReport, FilesReport};
use super::output::{self, github, sarif, snippets};
use super::{Exit, inputs};
use crate::project::{Overrides, Resolver};
use crate::rules::{Severity, Tier};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for markdown; `-` is standard input [default: .]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: CheckFormat,
    /// How many tells to show; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
    /// Fail on a script whose audit is missing, stale or has a gate not judged
    #[arg(long)]
    require_audit: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum CheckFormat {
    #[default]
    Text,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let check = |input: &inputs::Input| -> Result<(FileReport, String)> {
        let (_, mut analysis) = input.open(&resolver)?;
        if args.require_audit {
            analysis.require_audit();
        }
        let has_fixes = matches!(args.format, CheckFormat::Json | CheckFormat::Sarif);
        let report = FileReport::new(input.name(), &analysis, has_fixes);
        let text = match args.format {
            CheckFormat::Text => {
                snippets::render(&report.path, &analysis.document.text, &analysis.findings)
                    + &report.voice_match_text()
            }
            _ => String::new(),
        };
        Ok((report, text))
    };
    let inputs = inputs::collect(&args.paths, &resolver);
    let results: Vec<_> = inputs.par_iter().map(check).collect();

    let (mut report, mut text) = (FilesReport::default(), String::new());
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Ok((file, snippets)) => {
                report.files.push(file);
                text += &snippets;
            }
            Err(error) => report.add_error(input.name(), &error),
        }
    }
    match args.format {
        CheckFormat::Text => output::print(&(text + &report.summary()))?,
        CheckFormat::Json => output::print_json(&report)?,
        CheckFormat::Sarif => output::print_json(&sarif::log(&report))?,
        CheckFormat::Github => output::print(&github::annotations(&report))?,
    }
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(match () {
        () if !report.errors.is_empty() => Exit::Unable,
        () if !args.exit_zero && report.findings().any(|it| it.severity <= failing) => Exit::Failed,
        () => Exit::Passed,
    })
}
