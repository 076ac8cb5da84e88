use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Exit, Format, block_on, output, required_judge};
use crate::language::lexicon::profile::{NO, YES};
use crate::operations::profile::{BuiltReport, interview};
use crate::operations::review::describe::{self, Marker, Reply};
use crate::project::{Overrides, Resolver, profile};
use crate::text::count;
use crate::voice::profile::PROFILE_FILE;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a voice profile into the current folder, or the one that its config names, from texts that you wrote yourself
    Build(BuildArgs),
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Files or folders: markdown, text, .srt, .vtt, .docx, HTML, or CSV with one post a row. With none,
    /// you are asked a few questions instead
    #[arg(value_name = "SAMPLE")]
    samples: Vec<PathBuf>,
    /// Have the judge draft the markers that cannot be counted, and ask you about each. This sends
    /// it the samples
    #[arg(long)]
    describe: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(Command::Build(args): &Command, overrides: Overrides) -> Result<Exit> {
    let folder =
        overrides.profile.clone().or_else(|| named_in_config(overrides)).unwrap_or_default();
    if args.samples.is_empty() {
        return hold_interview(&folder, args.format);
    }
    let judge = args.describe.then(required_judge).transpose()?;
    let built = profile::build(&args.samples, &folder)?;
    built.samples.failures.iter().for_each(|failure| output::print_error(&format!("{failure:#}")));
    match args.format {
        Format::Text => output::print(&(built.summary().join("\n") + "\n"))?,
        Format::Json => output::print_json(&built.report())?,
    }
    if let Some(judge) = judge {
        let markers = block_on(describe::describe(&built.samples.read, &judge))?;
        let markers = markers.context("the measured profile stands, but nothing was described")?;
        output::print_note(
            "Answer y to keep a marker, n to drop it, or type it in your own words.",
        );
        let interview: Vec<_> = markers.into_iter().map(ask).collect();
        let described = describe::described(&interview);
        profile::write_section(&folder, "described", &described.section)?;
        described.typed.iter().try_for_each(|typed| profile::append(&folder, typed))?;
        let kept = count(described.markers, "described marker");
        output::print_note(&format!("Added {kept} to {}.", built.files[0].display()));
    }
    Ok(if built.samples.failures.is_empty() { Exit::Passed } else { Exit::Unable })
}

/// The config's folder for the profile, if it lies in this one. No draft would read another.
fn named_in_config(overrides: Overrides) -> Option<PathBuf> {
    let here = Resolver::absolute(Path::new("."));
    let named = Resolver::new(overrides).for_path(&here).ok()?.settings.named_profile_folder()?;
    Some(named.strip_prefix(here).ok()?.to_owned())
}

fn ask(marker: Marker) -> (Marker, Reply) {
    output::print_note(&format!("\n{}\n  “{}”\n{}", marker.claim, marker.quote, marker.question));
    let line = read_line().unwrap_or_default();
    let reply = match line.trim().to_lowercase().as_str() {
        "" => Reply::Unanswered,
        word if YES.contains(word) => Reply::Confirmed,
        word if NO.contains(word) => Reply::Rejected,
        _ => Reply::Corrected(line.trim().to_owned()),
    };
    (marker, reply)
}

fn hold_interview(folder: &Path, format: Format) -> Result<Exit> {
    output::print_note(
        "With no samples, your answers make the profile. Enter alone skips a question.",
    );
    let ask = |prompt: &interview::Prompt| {
        let how = if prompt.is_list { " Put commas between them." } else { "" };
        output::print_note(&format!("\n{}{how}", prompt.question));
        read_line()
    };
    let answers: Vec<String> = interview::PROMPTS.iter().map_while(ask).collect();
    profile::append(folder, &interview::answered(&answers)?)?;
    let file = folder.join(PROFILE_FILE);
    match format {
        Format::Text => output::print(&format!(
            "Wrote {}, which is private. {}\n",
            file.display(),
            interview::ADVICE
        ))?,
        Format::Json => output::print_json(&BuiltReport::of_interview(&file))?,
    }
    Ok(Exit::Passed)
}

fn read_line() -> Option<String> {
    let mut line = Vec::new();
    let length = std::io::stdin().lock().read_until(b'\n', &mut line).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}
