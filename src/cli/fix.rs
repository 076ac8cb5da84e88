use anyhow::Result;

use super::output::{self, report};
use super::{Exit, Files, Format};
use crate::operations::fix::{FixedFile, Options, fix_files};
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
    let options =
        Options { writes: !args.diff, lists_diff: args.diff || args.format == Format::Json };
    let fixed = fix_files(&args.files.collect(&resolver), &resolver, options);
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
    } else if fixed.files.iter().any(|file| file.has_error) {
        Exit::Failed
    } else {
        Exit::Passed
    })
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
