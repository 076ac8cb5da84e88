//! The command line. Each command has a file with its `Args` and its `run`.

mod agents;
mod audit;
mod check;
mod doctor;
mod draft;
mod fix;
mod init;
mod model;
pub mod output;
mod persona;
mod profile;
mod proposals;
mod quote;
mod review;
mod rewrite;
mod rule;
mod speech;
mod status;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use crate::document::Kind;
use crate::judge::{CacheUse, HOW_TO_CHOOSE, Judge};
use crate::project::inputs;
use crate::project::{Overrides, Resolver};
use crate::providers;
use crate::rules::Tier;

/// Keeps your own voice, and the words you quote, intact in drafts that a model helped with.
#[derive(Parser)]
#[command(name = "voicegate", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use this voicegate.toml instead of the nearest one
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    /// Use the voice profile in this folder
    #[arg(long, global = true, value_name = "DIR", help_heading = "Settings")]
    profile: Option<PathBuf>,
}

// The arguments of a command that reads drafts. `draft` has an `--as` of its own.
#[derive(clap::Args)]
struct OnDrafts<Own: clap::Args> {
    #[command(flatten)]
    own: Own,
    /// Read every file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND", help_heading = "Settings")]
    kind: Option<ChosenKind>,
}

impl<Own: clap::Args> OnDrafts<Own> {
    fn run(&self, run: fn(&Own, Overrides) -> Result<Exit>, overrides: Overrides) -> Result<Exit> {
        let kind = self.kind.map(|kind| match kind {
            ChosenKind::Script => Kind::Script,
            ChosenKind::Prose => Kind::Prose,
        });
        run(&self.own, Overrides { kind, ..overrides })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum ChosenKind {
    Script,
    Prose,
}

const EXIT_CODES: &str = "Exit codes: 0 passed, 1 did not pass, 2 could not do the job.";

#[derive(Subcommand)]
enum Command {
    /// Run every check that needs no model
    Check(OnDrafts<check::Args>),
    /// Apply the fixes that cannot change meaning or grammar
    Fix(OnDrafts<fix::Args>),
    /// Show where each of your scripts stands, in one table or on a web page
    Status(OnDrafts<status::Args>),
    /// Print what is said in a script, for a teleprompter
    Speech(OnDrafts<speech::Args>),
    /// Find a passage in your library, ready to paste under `sources`
    Quote(quote::Args),
    /// Measure your voice, so that drafts can be held against it
    #[command(subcommand)]
    Profile(profile::Command),
    /// Run full voice-safety: every gate, the model-judged ones too
    Audit(OnDrafts<audit::Args>),
    /// Report where a draft stops sounding like you, on seven dimensions
    Review(OnDrafts<review::Args>),
    /// Have the judge rewrite what is flagged, or the whole draft, in your voice and with the facts kept
    Rewrite(OnDrafts<rewrite::Args>),
    /// Write a new post or script in your voice, from a brief
    Draft(draft::Args),
    /// Check that a rewrite kept the facts of the earlier version
    Verify(OnDrafts<verify::Args>),
    /// Manage the meaning model, which checks a rewrite's sense on this computer
    Model(model::Args),
    /// Have reviewer personas read a draft
    Persona(persona::Args),
    #[command(flatten)]
    Agents(agents::Command),
    /// Show which config, profile and judge are in force, and test the judge
    Doctor(doctor::Args),
    /// List the rules, or explain one
    Rule(rule::Args),
    /// Start a voicegate.toml in this folder
    Init,
    /// Serve the language server protocol on standard input and output
    Lsp {
        /// The only transport, accepted because editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ended. The worst one of a run is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Unable = 2,
}

/// The formats that every report has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let overrides = Overrides { config: cli.config, profile: cli.profile, ..Overrides::default() };
    let result = match cli.command {
        Command::Check(args) => args.run(check::run, overrides),
        Command::Fix(args) => args.run(fix::run, overrides),
        Command::Status(args) => args.run(status::run, overrides),
        Command::Speech(args) => args.run(speech::run, overrides),
        Command::Quote(args) => quote::run(&args, overrides),
        Command::Profile(command) => profile::run(&command, overrides),
        Command::Audit(args) => args.run(audit::run, overrides),
        Command::Review(args) => args.run(review::run, overrides),
        Command::Rewrite(args) => args.run(rewrite::run, overrides),
        Command::Draft(args) => draft::run(&args, overrides),
        Command::Verify(args) => args.run(verify::run, overrides),
        Command::Model(args) => model::run(&args),
        Command::Persona(args) => persona::run(&args, overrides),
        Command::Agents(command) => agents::run(&command, overrides),
        Command::Doctor(args) => doctor::run(&args, overrides),
        Command::Rule(args) => rule::run(&args, overrides),
        Command::Init => init::run(),
        Command::Lsp { .. } => crate::lsp::serve(overrides).map(|never| match never {}),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "voicegate", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Passed)
        }
    };
    let exit = result.unwrap_or_else(|error| {
        output::print_error(&format!("{error:#}"));
        Exit::Unable
    });
    ExitCode::from(exit as u8)
}

/// The files that `check`, `fix` and `status` work on.
#[derive(clap::Args)]
struct Files {
    /// Files, or folders to search for markdown and .docx; `-` is standard input [default: .]
    paths: Vec<PathBuf>,
    /// Skip named files too if the config excludes them
    #[arg(long)]
    force_exclude: bool,
}

impl Files {
    fn collect(&self, resolver: &Resolver) -> Vec<inputs::Input> {
        find_inputs(&self.paths, resolver, self.force_exclude)
    }
}

/// The files that `paths` name. It says which links it leaves alone.
fn find_inputs(paths: &[PathBuf], resolver: &Resolver, force_exclude: bool) -> Vec<inputs::Input> {
    let inputs::Inputs { found, skipped } = inputs::find(paths, resolver, force_exclude);
    for note in skipped {
        output::print_note(&note);
    }
    found
}

/// Nothing goes to a judge unsaid.
fn name_reflection(draft: &crate::analysis::Analysis, has_judge: bool) {
    if let Some(name) = draft.unnamed_reflection().filter(|_| has_judge) {
        output::print_note(&crate::operations::audit::sent_unnamed(&name));
    }
}

/// A review of meaning that rests on the judge alone says so.
fn name_missing_model(judge: &Judge) {
    if judge.meaning_model().is_none() {
        let cause = providers::meaning::how_to_get();
        output::print_note(&format!("Only the judge reviews the meaning, as {cause}."));
    }
}

fn required_judge() -> Result<Judge> {
    providers::chosen_judge()?.context(HOW_TO_CHOOSE)
}

fn cache_use(is_fresh: bool) -> CacheUse {
    if is_fresh { CacheUse::Fresh } else { CacheUse::Reuse }
}

/// Runs a future, such as a call to the judge, to its end.
fn block_on<T>(future: impl Future<Output = T>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(future))
}

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    let named =
        |name: String| Tier::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Tier::ALL.map(Tier::name)).map(named)
}
