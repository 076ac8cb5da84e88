use anyhow::Result;

use super::output::{self, report};
use super::{Exit, Files, Format};
use crate::operations::fix::{FixedFile, fix_file};
use crate::project::inputs::{self, Input};
use crate::project::{Overrides, Resolver};
use crate::rules::Tier;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Show the changes without making them
    #[arg(long)]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How many tells to fix; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let fixed = inputs::each(&args.files.collect(&resolver), |input| fix(input, args, &resolver));
    report::print_errors(&fixed.errors);
    if args.format == Format::Json {
        output::print_json(&fixed)?;
    } else {
        for file in &fixed.files {
            if args.diff {
                output::print(&output::colored_diff(&file.diff))?;
            } else if let Some(text) = &file.text {
                output::print_encoded(text, &file.encoded)?;
            }
        }
        output::print_note(&summary(&fixed.files, args.diff));
    }
    Ok(if !fixed.errors.is_empty() {
        Exit::Unable
    } else if fixed.files.iter().any(|file| file.has_error[usize::from(!args.diff)]) {
        Exit::Failed
    } else {
        Exit::Passed
    })
}

fn fix(input: &Input, args: &Args, resolver: &Resolver) -> Result<FixedFile> {
    let (file, analysis) = input.read(resolver)?;
    let (mut fixed, text) =
        fix_file(input.name(), &analysis, args.diff || args.format == Format::Json);
    if matches!(input, Input::Stdin) {
        if !args.diff {
            fixed.encoded = file.encoded(&text)?;
        }
        fixed.text = Some(text);
    } else if fixed.fixes > 0 && !args.diff {
        file.replace(&text)?;
    }
    Ok(fixed)
}

fn summary(files: &[FixedFile], is_preview: bool) -> String {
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
