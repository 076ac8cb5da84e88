use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::{Exit, Format, output};
use crate::config::Overrides;
use crate::text::count;
use crate::text::file::write_atomically;
use crate::voice::profile::{FINGERPRINT_FILE, PROFILE_FILE};
use crate::voice::samples::{Samples, read_samples};
use crate::voice::{Fingerprint, portrait, sections};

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

const PRIVACY: &str = "The profile is private: it quotes your samples and counts your words. Keep both files out of shared repositories.";

pub fn run(Command::Build(args): &Command, overrides: Overrides) -> Result<Exit> {
    let folder = overrides.profile.clone().unwrap_or_default();
    let samples = read_samples(&args.samples)?;
    samples.failures.iter().for_each(|failure| output::print_error(&format!("{failure:#}")));
    let fingerprint = Fingerprint::of(&samples.read)?;
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    sections::write_section(
        &folder,
        portrait::SECTION,
        &portrait::portrait(&fingerprint, &samples.read),
    )?;
    write_atomically(&folder.join(FINGERPRINT_FILE), &fingerprint.to_json()?)?;
    report(&folder, &fingerprint, &samples, args.format)?;
    Ok(if samples.failures.is_empty() { Exit::Passed } else { Exit::Unable })
}

fn report(
    folder: &Path,
    fingerprint: &Fingerprint,
    samples: &Samples,
    format: Format,
) -> Result<()> {
    let files =
        [PROFILE_FILE, FINGERPRINT_FILE].map(|name| folder.join(name).display().to_string());
    let copies = samples
        .copies
        .iter()
        .map(|it| format!("{} repeats another sample and was left out.", it.display()));
    let advice: Vec<String> = copies.chain(fingerprint.advice()).collect();
    if format == Format::Json {
        return output::print_json(&json!({
            "version": 1,
            "files": files,
            "samples": fingerprint.samples,
            "words": fingerprint.words,
            "languages": fingerprint.languages().collect::<Vec<_>>(),
            "provisional": fingerprint.is_provisional(),
            "advice": advice,
            "privacy": PRIVACY,
            "errors": samples.failures.iter().map(|it| format!("{it:#}")).collect::<Vec<_>>(),
        }));
    }
    let (sample_count, words) =
        (count(fingerprint.samples, "sample"), count(fingerprint.words, "word"));
    let mut lines =
        vec![format!("Wrote {} from {sample_count} with {words}.", files.join(" and "))];
    lines.extend(advice);
    lines.push(format!("{PRIVACY}\n"));
    output::print(&lines.join("\n"))
}
