use std::path::{Path, PathBuf};

use anyhow::Result;

use super::output::progress::Spinner;
use super::{Exit, Format, block_on, cache_use, output};
use crate::operations::audit::calibration::{Calibration, FIT_PERCENT, Tally};
use crate::project::{Overrides, Resolver};
use crate::providers::doctor::{Check, diagnose};

#[derive(clap::Args)]
pub struct Args {
    /// The file or folder whose settings to show [default: .]
    path: Option<PathBuf>,
    /// Have the judge rule on 42 labelled scripts, and report how often it agrees
    #[arg(long)]
    calibrate: bool,
    /// Calibrate without cached answers
    #[arg(long, requires = "calibrate")]
    fresh: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let (path, resolver) =
        (args.path.as_deref().unwrap_or(Path::new(".")), Resolver::new(overrides));
    let calibrating = args.calibrate.then(|| cache_use(args.fresh));
    let spinner = Spinner::start();
    let diagnosis = block_on(diagnose(path, &resolver, calibrating, |it| spinner.say(it)))?;
    drop(spinner);
    if args.format == Format::Json {
        output::print_json(&diagnosis)?;
    } else {
        let table =
            diagnosis.calibration.iter().map(|it| format!("\n{}({})\n", table(it), it.usage));
        output::print(&diagnosis.checks.iter().map(line).chain(table).collect::<String>())?;
    }
    Ok(match diagnosis.calibration {
        _ if diagnosis.checks.iter().any(|check| !check.ok) => Exit::Unable,
        Some(calibration) if !calibration.fit => Exit::Failed,
        _ => Exit::Passed,
    })
}

fn line(check: &Check) -> String {
    format!("{:<13}{}{}\n", check.name, if check.ok { "" } else { "PROBLEM: " }, check.detail)
}

fn table(calibration: &Calibration) -> String {
    let row = |name: String, tally: Tally| {
        let Tally { cases, agreed, wrongly_passed, wrongly_failed, not_judged } = tally;
        let agreed = format!("{agreed} of {cases}");
        format!("{name:<30}{agreed:>9}{wrongly_passed:>16}{wrongly_failed:>16}{not_judged:>12}\n")
    };
    let gates: String =
        calibration.gates.iter().map(|it| row(it.gate.to_string(), it.tally)).collect();
    let verdict = if calibration.fit { "is fit" } else { "is not fit" };
    format!(
        "{:<30}{:>9}{:>16}{:>16}{:>12}\n{}{}\nThis model {verdict} to judge. That takes {FIT_PERCENT}% \
         agreement, and more than half on each gate.\nThe scripts are short and model-labelled, and \
         guessing agrees with half.\n",
        "",
        "agreed",
        "wrongly passed",
        "wrongly failed",
        "not judged",
        gates,
        row("All".to_owned(), calibration.tally),
    )
}
