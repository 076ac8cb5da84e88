use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::{Exit, Format, block_on, output, required_judge};
use crate::language::lists::profile::{NO, YES};
use crate::operations::profile::{Built, PRIVACY, build};
use crate::operations::review::describe::{self, Marker, Reply};
use crate::project::Overrides;
use crate::text::count;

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
    /// Have the judge draft the markers that cannot be counted, and ask you about each. This sends
    /// it the samples
    #[arg(long)]
    describe: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(Command::Build(args): &Command, overrides: Overrides) -> Result<Exit> {
    let judge = args.describe.then(required_judge).transpose()?;
    let folder = overrides.profile.unwrap_or_default();
    let built = build(&args.samples, &folder)?;
    built.samples.failures.iter().for_each(|failure| output::print_error(&format!("{failure:#}")));
    report(&built, args.format)?;
    if let Some(judge) = judge {
        let markers = block_on(describe::describe(&built.samples.read, &judge))?;
        let markers = markers.context("the measured profile stands, but nothing was described")?;
        output::print_note(
            "Answer y to keep a marker, n to drop it, or type it in your own words.",
        );
        let interview: Vec<_> = markers.into_iter().map(ask).collect();
        let kept = count(describe::write(&folder, &interview)?, "described marker");
        output::print_note(&format!("Added {kept} to {}.", built.files[0].display()));
    }
    Ok(if built.samples.failures.is_empty() { Exit::Passed } else { Exit::Unable })
}

fn ask(marker: Marker) -> (Marker, Reply) {
    output::print_note(&format!("\n{}\n  “{}”\n{}", marker.claim, marker.quote, marker.question));
    let line = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let reply = match line.trim().to_lowercase().as_str() {
        "" => Reply::Unanswered,
        word if YES.contains(word) => Reply::Confirmed,
        word if NO.contains(word) => Reply::Rejected,
        _ => Reply::Corrected(line.trim().to_owned()),
    };
    (marker, reply)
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
