use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::{Exit, Format, output};
use crate::operations::speech::{NotAScript, Speech, speech};
use crate::project::inputs::Input;
use crate::project::{Overrides, Resolver};

#[derive(clap::Args)]
pub struct Args {
    /// A script; `-` is standard input
    file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    path: String,
    #[serde(flatten)]
    speech: Speech,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let input = Input::named(&args.file);
    let (_, analysis) = input.open(&Resolver::new(overrides))?;
    let speech = speech(&analysis).map_err(|error| match error.is::<NotAScript>() {
        true => anyhow!("{error}; or use `--as script`"),
        false => error,
    });
    let speech = speech.with_context(|| input.name())?;
    match args.format {
        Format::Text => output::print(&speech.text())?,
        Format::Json => output::print_json(&Report { version: 1, path: input.name(), speech })?,
    }
    Ok(Exit::Passed)
}
