use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::inputs::Input;
use super::output::progress::Spinner;
use super::{Exit, Format, block_on, cache_use, output, required_judge};
use crate::formats::is_word;
use crate::operations::rewrite::Refusal;
use crate::operations::rewrite::draft::{DraftReport, Form, draft};
use crate::project::file::{WORD_IS_NEVER_WRITTEN, write_atomically};
use crate::project::{Overrides, Resolver};

#[derive(clap::Args)]
pub struct Args {
    /// A file that says what to write, with every fact that the draft may use; `-` is standard input
    brief: PathBuf,
    /// What to write [default: what the brief asks for]
    #[arg(long = "as", value_enum, value_name = "FORM")]
    form: Option<Form>,
    /// Write the draft to this new file instead of printing it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let ensure_new = || {
        args.output.iter().try_for_each(|path| {
            ensure!(!is_word(path), "{WORD_IS_NEVER_WRITTEN}, so name a markdown file");
            ensure!(
                !path.exists(),
                "{} exists already, and a draft replaces nothing",
                path.display()
            );
            Ok(())
        })
    };
    ensure_new()?;
    let (_, brief) = Input::named(&args.brief).open(&Resolver::new(overrides))?;
    let judge = required_judge()?.for_job(cache_use(args.fresh));
    let spinner = Spinner::start();
    spinner.say("Drafting");
    let result =
        block_on(draft(&brief.document.text, brief.path(), args.form, &brief.setup, &judge))?;
    drop(spinner);
    let new = match result {
        Ok(new) => new,
        Err(Refusal::Failed(errors)) => {
            if args.format == Format::Json {
                output::print_json(&DraftReport::new(Err(&errors), &judge))?;
            }
            output::print_note(&format!("FAIL. {}", Refusal::Failed(errors)));
            return Ok(Exit::Failed);
        }
        Err(refusal) => return Err(refusal.into()),
    };
    if let Some(path) = &args.output {
        ensure_new()?;
        write_atomically(path, &new.text)?;
    }
    if args.format == Format::Json {
        output::print_json(&DraftReport::new(Ok(&new), &judge))?;
        return Ok(Exit::Passed);
    }
    if args.output.is_none() {
        output::print_verbatim(&new.text)?;
    }
    let verdict =
        format!("{}: checked against the brief by code and by the judge.", new.status().name());
    let notes =
        [verdict].into_iter().chain(new.warnings).chain(new.voice_match.map(|it| it.summary()));
    notes.for_each(|note| output::print_note(&note));
    Ok(Exit::Passed)
}
