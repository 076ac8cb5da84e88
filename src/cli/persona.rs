use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::inputs::Input;
use super::output::progress::Spinner;
use super::output::report::FindingReport;
use super::output::{self, snippets};
use super::{Exit, Format, block_on};
use crate::analysis::Analysis;
use crate::judge::{CacheUse, HOW_TO_CHOOSE, Judge, JudgeLayer, fill};
use crate::operations::persona::{Critique, Panel, Review, blind, review};
use crate::persona::TEMPLATE;
use crate::project::file::{read_text, write_atomically};
use crate::project::{Overrides, Resolver};
use crate::rules::Severity;
use crate::text::{LineIndex, plain};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Have each persona critique a draft
    Review {
        /// The draft; `-` is standard input
        file: PathBuf,
        #[command(flatten)]
        choice: Choice,
    },
    /// Make a sheet of nameless remarks for a person to attribute, or score their answers
    Blind(BlindArgs),
    /// Start a persona file in the config's folder of personas, or else in this one
    New { name: String },
}

#[derive(clap::Args)]
struct Choice {
    /// Only this persona; may be given several times
    #[arg(long = "persona", value_name = "NAME", value_delimiter = ',')]
    personas: Vec<String>,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
}

#[derive(clap::Args)]
struct BlindArgs {
    /// The draft that the personas remark on
    #[arg(required_unless_present = "score", conflicts_with = "score")]
    file: Option<PathBuf>,
    /// Score this filled-in sheet
    #[arg(long, value_name = "SHEET")]
    score: Option<PathBuf>,
    /// Where to write the sheet
    #[arg(long, value_name = "FILE", default_value = "blind-sheet.md")]
    sheet: PathBuf,
    /// Where the key is kept
    #[arg(long, value_name = "FILE", default_value = "blind-key.json")]
    key: PathBuf,
    /// Shuffle the same way each time
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(overrides);
    let (text, mut json, exit) = match &args.command {
        Command::Review { file, choice } => report(file, choice, &resolver)?,
        Command::Blind(blind) => match (&blind.file, &blind.score) {
            (Some(file), _) => make_sheet(file, blind, &resolver)?,
            (None, sheet) => score(sheet.as_ref().unwrap_or(&blind.sheet), &blind.key)?,
        },
        Command::New { name } => start(name, &resolver)?,
    };
    json["version"] = 1.into();
    match args.format {
        Format::Text => output::print(&text)?,
        Format::Json => output::print_json(&json)?,
    }
    Ok(exit)
}

/// A result as text and as JSON.
type Done = (String, Value, Exit);

fn reviewed(file: &Path, choice: &Choice, resolver: &Resolver) -> Result<(Analysis, Review)> {
    let input = if file == Path::new("-") { Input::Stdin } else { Input::File(file.to_owned()) };
    let (_, analysis) = input.open(resolver)?;
    let panel = Panel::choose(analysis.settings(), &choice.personas)?;
    let judge = Judge::choose(&JudgeLayer::default())?.context(HOW_TO_CHOOSE)?;
    let cache_use = if choice.fresh { CacheUse::Fresh } else { CacheUse::Reuse };
    let spinner = Spinner::start();
    let reading =
        review(&analysis.document, &panel, &judge, cache_use, |it| spinner.say(&it.message));
    let review = block_on(reading)??;
    Ok((analysis, review))
}

fn report(file: &Path, choice: &Choice, resolver: &Resolver) -> Result<Done> {
    let (analysis, review) = reviewed(file, choice, resolver)?;
    let (path, text) = (file.to_string_lossy(), &analysis.document.text);
    let (notes, index) = (review.notes(&analysis), LineIndex::new(text));
    let persona = |critique: &Critique| {
        let remarks: Vec<_> = critique.remarks.iter().map(|(_, remark)| remark).collect();
        let cause = critique.failure.as_ref().map(|cause| &cause.0);
        json!({"name": critique.persona, "findings": remarks, "dropped": critique.dropped, "not_reviewed": cause})
    };
    let json = json!({
        "path": path,
        "judge": review.judge,
        "usage": review.usage,
        "personas": review.critiques.iter().map(persona).collect::<Vec<_>>(),
        "findings": notes.iter().map(|it| FindingReport::new(it, text, &index)).collect::<Vec<_>>(),
    });
    let exit = match () {
        () if !review.is_complete() => Exit::Unable,
        () if notes.iter().any(|note| note.severity == Severity::Error) => Exit::Failed,
        () => Exit::Passed,
    };
    Ok((snippets::render(&path, text, &notes) + &review.summary().join("\n") + "\n", json, exit))
}

fn make_sheet(file: &Path, args: &BlindArgs, resolver: &Resolver) -> Result<Done> {
    ensure!(args.sheet != args.key, "the sheet and the key need a file each");
    [&args.sheet, &args.key].into_iter().try_for_each(|path| ensure_free(path))?;
    let (_, review) = reviewed(file, &args.choice, resolver)?;
    // How many remarks each persona made would be a clue, so only failures are shown.
    for critique in &review.critiques {
        critique
            .failure
            .iter()
            .for_each(|cause| output::print_error(&format!("{}: {cause}", critique.persona)));
    }
    let (sheet, key) =
        blind::sheet(&review, args.seed.unwrap_or_else(|| RandomState::new().hash_one(0)))?;
    write_atomically(&args.key, &(serde_json::to_string_pretty(&key)? + "\n"))?;
    write_atomically(&args.sheet, &sheet)?;
    let (sheet, key) = (args.sheet.display().to_string(), args.key.display().to_string());
    let text = format!(
        "Wrote {sheet} and its key, {key}. Have someone fill in the sheet, then run:\n  \
         voicegate persona blind --score {sheet} --key {key}\n"
    );
    let exit = if review.is_complete() { Exit::Passed } else { Exit::Unable };
    Ok((text, json!({"sheet": sheet, "key": key}), exit))
}

fn score(sheet: &Path, key: &Path) -> Result<Done> {
    let key = serde_json::from_str(&read_text(key)?)
        .with_context(|| format!("{} is not the key of a blind test", key.display()))?;
    let score =
        blind::score(&read_text(sheet)?, &key).with_context(|| sheet.display().to_string())?;
    let mut text = format!(
        "{} of {} right ({:.0}%), {} unanswered. Guessing gets {:.0}%.\n",
        score.correct,
        score.remarks,
        100.0 * score.correct as f64 / score.remarks as f64,
        score.unanswered,
        100.0 * score.chance,
    );
    for (persona, answers) in &score.taken_for {
        let answers: Vec<String> =
            answers.iter().map(|(name, times)| format!("{name} ×{times}")).collect();
        text += &(plain::line(&format!("{persona} was taken for: {}", answers.join(", "))) + "\n");
    }
    Ok((text, serde_json::to_value(score)?, Exit::Passed))
}

fn start(name: &str, resolver: &Resolver) -> Result<Done> {
    let name = name.trim().trim_end_matches(".md").to_lowercase().replace(' ', "-");
    ensure!(
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
        "a persona's name starts with a letter, and has only letters, digits and hyphens"
    );
    let settings = &resolver.for_file(Path::new(&name))?.settings;
    let (folder, advice) = match settings.root().zip(settings.persona_folder.as_ref()) {
        Some((root, folder)) => {
            let folder = crate::project::Project::at(root)?.resolve(folder)?;
            std::fs::create_dir_all(&folder).context("cannot make the folder of personas")?;
            (folder, "")
        }
        None => {
            (PathBuf::new(), " To have it review, name its folder as `personas` in voicegate.toml.")
        }
    };
    let path = folder.join(format!("{name}.md"));
    ensure_free(&path)?;
    write_atomically(&path, &fill(TEMPLATE, &[("name", &name)]))?;
    let path = path.display().to_string();
    let text = format!("Wrote {path}, with sample values for you to replace.{advice}\n");
    Ok((text, json!({"path": path}), Exit::Passed))
}

fn ensure_free(path: &Path) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} exists already, and was left as it is",
        path.display()
    );
    Ok(())
}
