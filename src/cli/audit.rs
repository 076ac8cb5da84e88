use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::styling::AnsiColor;

use super::output::progress::Spinner;
use super::output::{self, snippets};
use super::{Exit, Format, block_on, find_inputs};
use crate::analysis::{GateStanding, Verdict};
use crate::audit::Status;
use crate::document::Kind;
use crate::formats::is_word;
use crate::judge::Judge;
use crate::operations::audit::{self, Audited, AuditedFile, Options};
use crate::operations::check::FilesReport;
use crate::project::file::WORD_IS_NEVER_WRITTEN;
use crate::project::inputs::{self, Input};
use crate::project::{self, Overrides, Resolver};
use crate::providers;
use crate::rules::Gate;

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, or folders to search for them; `-` is standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Store the audit in each script's frontmatter
    #[arg(long)]
    write: bool,
    /// Judge the other gates even if Gate 0 does not pass
    #[arg(long)]
    force: bool,
    /// Ask the judge again instead of using cached answers
    #[arg(long)]
    fresh: bool,
    /// After a failed Gate 0, offer a redraft even if the script has no reflection
    #[arg(long)]
    redraft: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(overrides);
    let judge = providers::chosen_judge()?;
    let (mut report, mut exit) = (FilesReport::default(), Exit::Passed);
    let found = find_inputs(&args.paths, &resolver, false);
    for input in inputs::to_read(&found, &mut report.not_read) {
        match input.attempt(|it| audit(it, args, &resolver, judge.as_ref(), &mut report)) {
            Ok(file_exit) => exit = exit.max(file_exit),
            Err(error) => report.add_error(input.name(), &error),
        }
    }
    if args.format == Format::Json {
        output::print_json(&report)?;
    } else if let Some(not_read) = report.not_read.sentence() {
        output::print_note(&not_read);
    }
    ensure!(!report.files.is_empty() || !report.errors.is_empty(), "there is no script to audit");
    Ok(if report.errors.is_empty() { exit } else { Exit::Unable })
}

fn audit(
    input: &Input,
    args: &Args,
    resolver: &Resolver,
    judge: Option<&Judge>,
    all: &mut FilesReport<AuditedFile>,
) -> Result<Exit> {
    let name = input.name();
    let (file, analysis) = input.open(resolver)?;
    let is_named = args.paths.contains(&PathBuf::from(&name));
    if !is_named && (analysis.document.kind != Kind::Script || analysis.is_backing()) {
        return Ok(Exit::Passed);
    }
    ensure!(file.is_some() || !args.write, "--write needs a file, not standard input");
    ensure!(
        !(args.write && analysis.path().is_some_and(is_word)),
        "{name} cannot hold an audit, as {WORD_IS_NEVER_WRITTEN}; run it without --write"
    );
    let options = Options { force: args.force, fresh: args.fresh, redraft: args.redraft };
    let world = project::world(judge);
    let spinner = Spinner::start();
    let judging =
        audit::run(&analysis, world, options, |it| spinner.say(&format!("{name}: {}", it.message)));
    let outcome = block_on(judging)?.context(name.clone())?;
    drop(spinner);

    let audited = match file.filter(|_| args.write) {
        Some(file) => Audited::stored(outcome, analysis, world.notes, |text| file.replace(text)),
        None => Audited::new(outcome, analysis),
    };
    let report = audited.file_report(&name, args.strict);
    if args.format == Format::Text {
        output::print(&render(&name, &audited, report.redraft.as_deref(), args.write))?;
    }
    let result = report.result;
    all.files.push(report);
    audited.written.context(name)?;
    Ok(match result {
        _ if !audited.report.is_finished => Exit::Unable,
        Verdict::Passed => Exit::Passed,
        Verdict::Failed => Exit::Failed,
        Verdict::Incomplete => Exit::Unable,
    })
}

fn render(name: &str, audited: &Audited, redraft: Option<&str>, is_to_write: bool) -> String {
    let Audited { outcome, latest, report, written } = audited;
    let mut lines = vec![format!("{name}: {}", report.standing.summary_with_judge())];
    lines.extend(report.standing.gates.iter().map(row));
    lines.extend(report.notices.iter().cloned());
    if outcome.stopped_at_gate_0() {
        lines.push("--force judges the other gates anyway.".to_owned());
        if outcome.redraft.is_none() {
            lines.push(
                "A reflection is a markdown file that the script's `reflection` key names. \
                 --redraft asks for a redraft without one."
                    .to_owned(),
            );
        }
    }
    lines.extend(report.cost());
    match written {
        Ok(true) => lines.push("The audit was written.".to_owned()),
        Ok(false) if is_to_write => lines.push("The stored audit says this already.".to_owned()),
        _ => {}
    }
    lines.push(String::new());
    if let (Some(Ok(proposal)), Some(diff)) = (&outcome.redraft, redraft) {
        let (diff, status) = (output::colored_diff(diff), proposal.status().name());
        let how = if latest.path().is_some_and(is_word) {
            "make this change in Word".to_owned()
        } else {
            format!("`voicegate rewrite --rule gate0 --write {name}` takes this redraft")
        };
        lines.push(format!("{diff}{status}: {how}."));
        lines.extend(proposal.warnings.iter().map(|warning| format!("  {warning}")));
    }
    snippets::render(name, latest, &report.standing.findings()) + &lines.join("\n") + "\n"
}

fn row(standing: &GateStanding) -> String {
    let color = match standing.status {
        Status::Passed => AnsiColor::Green,
        Status::Failed => AnsiColor::Red,
        Status::Warned | Status::NotJudged => AnsiColor::Yellow,
        Status::Skipped => AnsiColor::BrightBlack,
    };
    let (gate, title) = (standing.gate, standing.gate.title());
    let number =
        if gate == Gate::Facts { String::new() } else { format!("Gate {}", gate.number()) };
    format!(
        "  {number:<7}  {title:<20} {}",
        output::styled(color.on_default(), &standing.to_string())
    )
}
