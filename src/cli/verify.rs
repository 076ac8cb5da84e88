use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::Input;
use super::{Exit, Format, block_on, output, required_judge};
use crate::judge::NotJudged;
use crate::operations::verify::{Verification, verify};
use crate::preserve::{Comparison, Status};
use crate::project::file::{TextFile, read_stdin};
use crate::project::{Overrides, Resolver};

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
    /// Add the judge's review of meaning
    #[arg(long)]
    semantic: bool,
    /// Have that review cover how people are represented, too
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
        _ => TextFile::read(&args.before)?.text,
    };
    let mut verification = verify(earlier, &after, &args.allow)?;
    if args.semantic {
        match required_judge() {
            Ok(judge) => block_on(verification.review_meaning(&judge, args.representation))?,
            Err(error) => verification.meaning = Some(Err(NotJudged(format!("{error:#}")))),
        }
    }
    match args.format {
        Format::Json => output::print_json(&verification.report())?,
        Format::Text => show(&verification, &inputs[1].name(), &after.document.text)?,
    }
    Ok(match verification.status() {
        _ if matches!(verification.meaning, Some(Err(_))) => Exit::Unable,
        Status::Fail => Exit::Failed,
        Status::Review if args.strict => Exit::Failed,
        Status::Review | Status::Pass => Exit::Passed,
    })
}

fn show(verification: &Verification, name: &str, text: &str) -> Result<()> {
    let marked = |found: &Comparison| output::snippets::render(name, text, &found.findings());
    let found = &verification.comparison;
    output::print(&format!("{}{} (executed).\n", marked(found), found.summary()))?;
    output::print(&match &verification.meaning {
        None => "Meaning was not reviewed: `--semantic` asks your judge.\n".to_owned(),
        Some(Err(cause)) => format!("Meaning was not judged: {cause}\n"),
        Some(Ok(found)) => {
            format!("\n{}Meaning: {} (model only).\n", marked(found), found.status().name())
        }
    })
}
