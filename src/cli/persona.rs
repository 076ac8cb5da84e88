use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::output::progress::Spinner;
use super::output::{self, snippets};
use super::{Exit, Format, block_on, cache_use, required_judge};
use crate::analysis::Analysis;
use crate::operations::persona::{Review, review};
use crate::project::inputs::Input;
use crate::project::persona_files::{self, BlindTest};
use crate::project::{Overrides, Resolver};
use crate::rules::Severity;
use crate::text::plain;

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
    let (resolver, format) = (Resolver::new(overrides), args.format);
    match &args.command {
        Command::Review { file, choice } => report(file, choice, &resolver, format),
        Command::Blind(blind) => match &blind.file {
            Some(file) => make_sheet(file, blind, &resolver, format),
            None => score(blind, format),
        },
        Command::New { name } => start(name, &resolver, format),
    }
}

fn show(format: Format, text: &str, result: impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<Result> {
        version: u32,
        #[serde(flatten)]
        result: Result,
    }
    match format {
        Format::Text => output::print(text),
        Format::Json => output::print_json(&Versioned { version: 1, result }),
    }
}

fn reviewed(file: &Path, choice: &Choice, resolver: &Resolver) -> Result<(Analysis, Review)> {
    let (_, analysis) = Input::named(file).open(resolver)?;
    let (panel, judge) =
        (persona_files::panel(analysis.settings(), &choice.personas)?, required_judge()?);
    let spinner = Spinner::start();
    let reading = review(&analysis.document, &panel, &judge, cache_use(choice.fresh), |it| {
        spinner.say(&it.message)
    });
    let review = block_on(reading)??;
    Ok((analysis, review))
}

fn report(file: &Path, choice: &Choice, resolver: &Resolver, format: Format) -> Result<Exit> {
    let (analysis, review) = reviewed(file, choice, resolver)?;
    let (path, notes) = (file.to_string_lossy(), review.notes(&analysis));
    let text = snippets::render(&path, &analysis, &notes) + &review.summary().join("\n") + "\n";
    show(format, &text, review.report(&path, &analysis))?;
    Ok(if !review.is_complete() {
        Exit::Unable
    } else if notes.iter().any(|note| note.severity == Severity::Error) {
        Exit::Failed
    } else {
        Exit::Passed
    })
}

fn make_sheet(file: &Path, args: &BlindArgs, resolver: &Resolver, format: Format) -> Result<Exit> {
    let test = BlindTest::at(args.sheet.clone(), args.key.clone())?;
    let (_, review) = reviewed(file, &args.choice, resolver)?;
    // How many remarks each persona made would be a clue, so only failures are shown.
    for critique in &review.critiques {
        if let Some(cause) = &critique.failure {
            output::print_error(&format!("{}: {cause}", critique.persona));
        }
    }
    test.write(&review, args.seed.unwrap_or_else(|| RandomState::new().hash_one(0)))?;
    let (sheet, key) = (test.sheet.display(), test.key.display());
    let text = format!(
        "Wrote {sheet} and its key, {key}. Have someone fill in the sheet, then run:\n  \
         voicegate persona blind --score {sheet} --key {key}\n"
    );
    show(format, &text, test)?;
    Ok(if review.is_complete() { Exit::Passed } else { Exit::Unable })
}

fn score(args: &BlindArgs, format: Format) -> Result<Exit> {
    let sheet = args.score.as_ref().unwrap_or(&args.sheet).clone();
    let score = BlindTest { sheet, key: args.key.clone() }.score()?;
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
    show(format, &text, score).map(|()| Exit::Passed)
}

fn start(name: &str, resolver: &Resolver, format: Format) -> Result<Exit> {
    let settings = &resolver.for_path(Path::new("."))?.settings;
    let persona = persona_files::start(name, settings)?;
    let advice = match settings.persona_folder {
        Some(_) => "",
        None => " To have it review, name its folder as `personas` in voicegate.toml.",
    };
    let text = format!(
        "Wrote {}, with sample values for you to replace.{advice}\n",
        persona.path.display()
    );
    show(format, &text, persona).map(|()| Exit::Passed)
}
