use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::Input;
use super::output::progress::Spinner;
use super::{Exit, Format, block_on, cache_use, name_reflection, output, required_judge};
use crate::operations::rewrite::{Choice, Refusal, Rewrites, Rewritten, rewrite_text};
use crate::preserve::Status;
use crate::project::{Overrides, Resolver};
use crate::rules::Tier;
use crate::text::{LineIndex, apply_edits, count};

#[derive(clap::Args)]
pub struct Args {
    /// The draft; `-` is standard input
    file: PathBuf,
    /// Make the changes instead of only showing them
    #[arg(long)]
    write: bool,
    /// Rewrite these lines, flagged or not
    #[arg(long, value_name = "FIRST[-LAST]", conflicts_with = "rule")]
    lines: Option<String>,
    /// Rewrite only for this rule or family
    #[arg(long, value_name = "ID")]
    rule: Vec<String>,
    /// Leave out the rewrites whose status is REVIEW
    #[arg(long)]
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
    ensure!(file.is_some() || !args.write, "--write needs a file, not standard input");
    let judge = required_judge()?.for_job(cache_use(args.fresh));
    name_reflection(&analysis, true);
    let spinner = Spinner::start();
    spinner.say("Rewriting");
    let choice = Choice { lines: args.lines.as_deref(), rules: &args.rule, is_strict: args.strict };
    let rewrites = block_on(rewrite_text(&analysis, &choice, &judge))??;
    drop(spinner);

    let (name, old) = (input.name(), &analysis.document.text);
    let is_written = args.write && rewrites.text != *old;
    if let Some(file) = file.filter(|_| is_written) {
        file.replace(&rewrites.text)?;
    }
    if args.format == Format::Json {
        let diff = output::diff(&name, old, &rewrites.text);
        output::print_json(&rewrites.report(name, old, diff, is_written, &judge))?;
    } else {
        show(&rewrites, &choice, &name, old)?;
        output::print_note(&summary(&rewrites, is_written));
    }
    let exit = |it: &Rewritten| match &it.result {
        Ok(proposal) if args.strict && proposal.status() != Status::Pass => Exit::Failed,
        Ok(_) => Exit::Passed,
        Err(Refusal::Failed(_)) => Exit::Failed,
        Err(Refusal::Declined(_) | Refusal::NotJudged(_)) => Exit::Unable,
    };
    Ok(rewrites.results.iter().map(exit).max().unwrap_or(Exit::Passed))
}

/// Each change with its notes under it. Only the changes go to standard output, as patches that
/// apply one after the other.
fn show(rewrites: &Rewrites, choice: &Choice, name: &str, old: &str) -> Result<()> {
    let (index, mut shown) = (LineIndex::new(old), 0);
    for rewritten in &rewrites.results {
        let place = format!("{name}:{}", index.locate(rewritten.span.start).line);
        let proposal = match &rewritten.result {
            Ok(proposal) => proposal,
            Err(refusal) => {
                output::print_note(&format!("{place}: left as it is. {refusal}\n"));
                continue;
            }
        };
        if choice.takes(proposal) {
            let [before, after] =
                [shown, shown + 1].map(|it| apply_edits(old, &rewrites.taken[..it]));
            output::print(&output::colored_diff(&output::diff(name, &before, &after)))?;
            shown += 1;
        }
        let notes = proposal.warnings.iter().chain(&proposal.remaining);
        let notes: String = notes.map(|it| format!("  {it}\n")).collect();
        let repaired = if proposal.was_repaired { ", after one repair" } else { "" };
        let (status, title) = (proposal.status().name(), &proposal.title);
        output::print_note(&format!("{place}: {status}{repaired}. {title}\n{notes}"));
    }
    Ok(())
}

fn summary(rewrites: &Rewrites, is_written: bool) -> String {
    let of = rewrites.results.len() + rewrites.left_over;
    let share = format!("{} of {}", rewrites.taken.len(), count(of, "passage"));
    match (of, rewrites.taken.len()) {
        (0, _) => {
            "Nothing is flagged that a rewrite could mend. --lines rewrites any passage.".to_owned()
        }
        (_, 0) => "Nothing was changed.".to_owned(),
        _ if is_written => format!("Rewrote {share}."),
        _ => format!("Would rewrite {share}. --write does it."),
    }
}
