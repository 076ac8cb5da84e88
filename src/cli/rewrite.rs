use std::path::PathBuf;

use anyhow::Result;

use super::inputs::Input;
use super::output::progress::Spinner;
use super::proposals::{self, OnReview, Writing};
use super::{
    Exit, Format, block_on, cache_use, name_missing_model, name_reflection, output, required_judge,
};
use crate::analysis::Analysis;
use crate::judge::Judge;
use crate::operations::rewrite::{
    Choice, Recast, Refusal, Rewrites, Rewritten, line_range, rewrite_text, with_taken,
};
use crate::preserve::Status;
use crate::project::{Overrides, Resolver};
use crate::rules::Tier;

const NOTHING_FLAGGED: &str = "Nothing is flagged that a rewrite could mend. --voice recasts the \
    whole draft in your voice, and --lines rewrites any passage.";

#[derive(clap::Args)]
pub struct Args {
    /// The draft; `-` is standard input
    file: PathBuf,
    /// Recast the whole draft in your voice, flagged or not: its paragraphs may be merged, split and
    /// reordered
    #[arg(long, conflicts_with = "rule")]
    voice: bool,
    #[command(flatten)]
    writing: Writing,
    /// Rewrite these lines, flagged or not
    #[arg(long, value_name = "FIRST[-LAST]", conflicts_with = "rule")]
    lines: Option<String>,
    /// Rewrite only for this rule or family
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,
    /// Leave out the rewrites whose status is REVIEW
    #[arg(long, conflicts_with = "accept_review")]
    strict: bool,
    /// How many tells to rewrite; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let input = Input::named(&args.file);
    let (file, analysis) =
        input.open(&Resolver::new(Overrides { tier: args.tier, ..overrides }))?;
    let plan = args.writing.plan(file.as_ref())?;
    let (mut rewrites, judge) = propose(args, &analysis)?;

    let (name, old) = (input.name(), &analysis.document.text);
    let on_review = if args.strict { OnReview::Leave } else { plan.on_review(args.format) };
    proposals::choose(&mut rewrites.results, on_review, args.format, &name, &analysis)?;
    let new = with_taken(old, &rewrites.results);
    let is_written = plan.save(old, &new)?;
    if args.format == Format::Json {
        let diff = output::diff(&name, old, &new);
        output::print_json(&rewrites.report(name, &analysis, diff, is_written, &judge))?;
    } else if rewrites.results.is_empty() {
        output::print_note(NOTHING_FLAGGED);
    } else {
        let passages = rewrites.results.len() + rewrites.left_over;
        output::print_note(&plan.summary(&rewrites.results, passages));
    }
    plan.ensure_followed()?;
    let exit = |it: &Rewritten| match &it.result {
        Ok(proposal) if args.strict && proposal.status() != Status::Pass => Exit::Failed,
        Ok(_) => Exit::Passed,
        Err(Refusal::Failed(_)) => Exit::Failed,
        Err(Refusal::Declined(_) | Refusal::NotJudged(_)) => Exit::Unable,
    };
    Ok(rewrites.results.iter().map(exit).max().unwrap_or(Exit::Passed))
}

fn propose(args: &Args, analysis: &Analysis) -> Result<(Rewrites, Judge)> {
    let lines = args.lines.as_deref();
    let recast = if args.voice {
        let part = lines.map(|it| line_range(&analysis.document.text, it)).transpose()?;
        Some(Recast::of(analysis, part)?)
    } else {
        None
    };
    let judge = required_judge()?.for_job(cache_use(args.fresh));
    name_missing_model(&judge);
    name_reflection(analysis, recast.is_none());
    let spinner = Spinner::start();
    spinner.say("Rewriting");
    let rewrites = match recast {
        Some(recast) => Rewrites::of_one(recast.span(), block_on(recast.run(&judge))?),
        None => block_on(rewrite_text(analysis, &Choice { lines, rules: &args.rule }, &judge))??,
    };
    Ok((rewrites, judge))
}
