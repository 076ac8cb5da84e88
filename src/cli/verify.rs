use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::Input;
use super::output::progress::Spinner;
use super::{Exit, Format, block_on, name_missing_model, output};
use crate::analysis::Analysis;
use crate::formats::is_word;
use crate::judge::{HOW_TO_CHOOSE, NotJudged};
use crate::operations::verify::{Meaning, Verification, verify};
use crate::preserve::{Comparison, Status};
use crate::project::file::{TextFile, read_stdin};
use crate::project::{Overrides, Resolver};
use crate::providers::{self, meaning};
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier version; `-` is standard input
    before: PathBuf,
    /// The later version
    after: PathBuf,
    /// Something that was meant to change, which makes it REVIEW instead of FAIL: its words, or one
    /// of number, date, name, quotation, code, address, table-cell, frontmatter, heading
    #[arg(long, value_name = "TEXT|KIND")]
    allow: Vec<String>,
    /// Add the review of meaning: by the meaning model if it is there, and by your judge if you have one
    #[arg(long)]
    semantic: bool,
    /// Have the judge's review cover how people are represented, too
    #[arg(long, requires = "semantic")]
    representation: bool,
    /// Exit with 1 on REVIEW as well
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let inputs = [&args.before, &args.after].map(|path| Input::named(path));
    ensure!(
        !matches!(inputs, [Input::Stdin, Input::Stdin]),
        "only one version can be standard input"
    );
    let (_, after) = inputs[1].open(&Resolver::new(overrides))?;
    let earlier = match &inputs[0] {
        Input::Stdin => read_stdin()?,
        _ => TextFile::read_draft(&args.before)?.text,
    };
    let mut verification = verify(earlier, &after, &args.allow)?;
    verification.was_word = is_word(&args.before);
    if args.semantic {
        block_on(review_meaning(&mut verification, args.representation))?;
    }
    match args.format {
        Format::Json => output::print_json(&verification.report())?,
        Format::Text => show(&verification, &inputs[1].name(), &after)?,
    }
    Ok(match verification.status() {
        _ if verification.not_judged().is_some() => Exit::Unable,
        Status::Fail => Exit::Failed,
        Status::Review if args.strict => Exit::Failed,
        Status::Review | Status::Pass => Exit::Passed,
    })
}

async fn review_meaning(verification: &mut Verification<'_>, covers_representation: bool) {
    let judge = providers::chosen_judge();
    if let Ok(Some(judge)) = &judge {
        name_missing_model(judge);
    }
    let spinner = Spinner::start();
    spinner.say("Reviewing the meaning");
    let model = meaning::installed();
    if let Some(model) = &model {
        verification.ask_meaning_model(&**model).await;
    }
    let cause = match judge {
        Ok(Some(judge)) => return verification.ask_judge(&judge, covers_representation).await,
        Ok(None) if covers_representation => {
            format!("--representation needs a judge. {HOW_TO_CHOOSE}")
        }
        Ok(None) if model.is_some() => return,
        Ok(None) => format!("{}. {HOW_TO_CHOOSE}", meaning::how_to_get()),
        Err(cause) => format!("{cause:#}"),
    };
    verification.leave_unjudged(NotJudged(cause));
}

fn show(verification: &Verification, name: &str, after: &Analysis) -> Result<()> {
    let marked = |found: &Comparison| output::snippets::render(name, after, &found.findings());
    let found = &verification.comparison;
    let mut lines = format!("{}{} (executed).\n", marked(found), found.summary());
    let Some(Meaning { found, cleared, reviewers, .. }) = &verification.meaning else {
        return output::print(&(lines + "Meaning was not reviewed: `--semantic` does that.\n"));
    };
    if !cleared.is_empty() {
        lines += &format!("The meaning model cleared {}.\n", count(cleared.len(), "warning"));
    }
    lines += &format!("\n{}", marked(found));
    if !reviewers.is_empty() {
        let (status, reviewers) = (found.status().name(), reviewers.join(" and "));
        lines += &format!("Meaning: {status} (model only), by {reviewers}.\n");
    }
    if let Some(cause) = verification.not_judged() {
        lines += &format!("Meaning was not judged: {cause}\n");
    }
    output::print(&lines)
}
