use anyhow::Result;
use clap::ValueEnum;

use super::output::{self, concise, github, report, sarif, snippets};
use super::{Exit, Files};
use crate::analysis::Analysis;
use crate::operations::check::{FileReport, FilesReport};
use crate::project::{Overrides, Resolver, inputs};
use crate::rules::{Severity, Tier};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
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
    /// Each finding in its line, with the reason and the advice
    #[default]
    Text,
    /// One line for each finding
    Concise,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let lists_fixes = matches!(args.format, CheckFormat::Json | CheckFormat::Sarif);
    let show = |file: &FileReport, analysis: &Analysis| match args.format {
        CheckFormat::Text => {
            snippets::render(&file.path, analysis, &analysis.findings) + &report::voice_match(file)
        }
        CheckFormat::Concise => concise::render(file, analysis),
        CheckFormat::Json | CheckFormat::Sarif | CheckFormat::Github => String::new(),
    };
    // An analysis is too large to keep, so each is shown at once.
    let FilesReport { version, files, errors, not_read } =
        inputs::each(&args.files.collect(&resolver), |input| {
            let (_, mut analysis) = input.open(&resolver)?;
            if args.require_audit {
                analysis.require_audit();
            }
            let report = FileReport::new(input.name(), &analysis, lists_fixes);
            Ok((show(&report, &analysis), report))
        });
    let (shown, files): (Vec<String>, _) = files.into_iter().unzip();
    let checked = FilesReport { version, files, errors, not_read };
    report::print_errors(&checked.errors);
    match args.format {
        CheckFormat::Text => {
            let ending = report::profiles(&checked) + &report::summary(&checked);
            output::print(&(shown.concat() + &ending))?;
        }
        CheckFormat::Concise => {
            output::print(&(shown.concat() + &report::summary(&checked)))?;
        }
        CheckFormat::Json => output::print_json(&checked)?,
        CheckFormat::Sarif => output::print_json(&sarif::log(&checked))?,
        CheckFormat::Github => output::print_verbatim(&github::annotations(&checked))?,
    }
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(if !checked.errors.is_empty() {
        Exit::Unable
    } else if !args.exit_zero && checked.findings().any(|it| it.severity <= failing) {
        Exit::Failed
    } else {
        Exit::Passed
    })
}
