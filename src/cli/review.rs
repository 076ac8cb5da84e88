use std::path::PathBuf;

use anyhow::Result;

use super::inputs::Input;
use super::output::progress::Spinner;
use super::{Exit, Format, block_on, cache_use, output};
use crate::judge::{Judge, JudgeLayer};
use crate::operations::DraftFile;
use crate::operations::review::{ReviewVerdict, review};
use crate::project::{Overrides, Resolver};
use crate::rules::Tier;

#[derive(clap::Args)]
pub struct Args {
    /// The draft; `-` is standard input
    file: PathBuf,
    /// How many tells to count; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    /// Exit with 1 on REVISE as well
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let (file, analysis) = Input::named(&args.file).open(&resolver)?;
    let judge = Judge::choose(&JudgeLayer::default())?;
    let path = file.map(|file| Resolver::absolute(&file.path));
    let spinner = Spinner::start();
    spinner.say("Reviewing");
    let script = DraftFile { analysis: &analysis, path: path.as_deref() };
    let review = block_on(review(script, judge.as_ref(), cache_use(args.fresh)))??;
    drop(spinner);
    match args.format {
        Format::Json => output::print_json(&review.report(&analysis.document.text))?,
        Format::Text => output::print(&review.markdown(&analysis.document.text, &|_| None))?,
    }
    Ok(match review.verdict {
        Some(ReviewVerdict::Rewrite) => Exit::Failed,
        _ if review.not_judged.is_some() => Exit::Unable,
        Some(ReviewVerdict::Revise) if args.strict => Exit::Failed,
        _ => Exit::Passed,
    })
}
