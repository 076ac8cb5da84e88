use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Exit, Format, output};
use crate::config::Overrides;
use crate::voice::build::{Built, PRIVACY, build};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a voice profile into the current folder, from texts that you wrote yourself
    Build(BuildArgs),
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Files, or folders to search for markdown and plain text
    #[arg(required = true, value_name = "SAMPLE")]
    samples: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(Command::Build(args): &Command, overrides: Overrides) -> Result<Exit> {
    let built = build(&args.samples, &overrides.profile.unwrap_or_default())?;
    built.samples.failures.iter().for_each(|failure| output::print_error(&format!("{failure:#}")));
    report(&built, args.format)?;
    Ok(if built.samples.failures.is_empty() { Exit::Passed } else { Exit::Unable })
}

fn report(built: &Built, format: Format) -> Result<()> {
    if format == Format::Text {
        return output::print(&(built.summary().join("\n") + "\n"));
    }
    let Built { files, fingerprint, samples } = built;
    output::print_json(&json!({
        "version": 1,
        "files": files.each_ref().map(|path| path.display().to_string()),
        "samples": fingerprint.samples,
        "words": fingerprint.words,
        "languages": fingerprint.languages().collect::<Vec<_>>(),
        "provisional": fingerprint.is_provisional(),
        "advice": built.advice(),
        "privacy": PRIVACY,
        "errors": samples.failures.iter().map(|it| format!("{it:#}")).collect::<Vec<_>>(),
    }))
}
