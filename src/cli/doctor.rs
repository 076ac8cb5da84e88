use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::json;

use super::output::progress::Spinner;
use super::{Exit, Format, block_on, output};
use crate::analysis::Setup;
use crate::judge::user_config::Environment;
use crate::judge::{CacheUse, HOW_TO_CHOOSE, Judge, JudgeLayer};
use crate::operations::full_run::calibration::{Calibration, FIT_PERCENT, Tally, calibrate};
use crate::operations::gates::Background;
use crate::project::{Overrides, Resolver};
use crate::rules::Gate;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The file or folder whose settings to show [default: .]
    path: Option<PathBuf>,
    /// Have the judge rule on 36 labelled scripts, and report how often it agrees
    #[arg(long)]
    calibrate: bool,
    /// Calibrate without cached answers
    #[arg(long, requires = "calibrate")]
    fresh: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let path = Resolver::absolute(args.path.as_deref().unwrap_or(Path::new(".")));
    let resolver = Resolver::new(overrides);
    let setup =
        if path.is_dir() { resolver.for_folder(Some(&path)) } else { resolver.for_file(&path) };
    let mut checks = match &setup {
        Ok(setup) => project_checks(setup),
        Err(error) => vec![Check::new("config", Err(error.clone().into()))],
    };
    checks.extend(user_checks(&Environment::of_process()));
    let chosen = Judge::choose(&JudgeLayer::default());
    let judge = chosen.as_ref().ok().and_then(Option::clone);
    let user_canon = judge.as_ref().map_or(&[][..], Judge::user_canon);
    checks.extend(setup.iter().map(|it| Check::new("canon", canon(&it.settings, user_canon))));
    checks.push(Check::new("judge", chosen.and_then(|judge| describe(judge.as_ref(), args))));

    let mut calibration = None;
    if let Some(judge) = &judge {
        let spinner = Spinner::start();
        spinner.say(&format!("Asking {}", judge.name()));
        let answer = block_on(judge.probe())?;
        if args.calibrate && answer.is_ok() {
            let judge = judge.for_job(if args.fresh { CacheUse::Fresh } else { CacheUse::Reuse });
            let progress = |done, total| spinner.say(&format!("Judged {done} of {total} scripts"));
            calibration = Some((block_on(calibrate(&judge, progress))?, judge.usage()));
        }
        checks.push(Check::new("answer", answer.map_err(Into::into)));
    }
    if args.format == Format::Json {
        let calibration = calibration.as_ref().map(|(it, usage)| {
            let gates = Gate::JUDGED.map(|gate| json!({"gate": gate, "tally": it.tally(Some(gate))}));
            json!({"fit": it.is_fit(), "tally": it.tally(None), "gates": gates, "cases": it.cases, "usage": usage})
        });
        output::print_json(&json!({"version": 1, "checks": checks, "calibration": calibration}))?;
    } else {
        let table = calibration.iter().map(|(it, usage)| format!("\n{}({usage})\n", table(it)));
        output::print(&checks.iter().map(Check::line).chain(table).collect::<String>())?;
    }
    Ok(match calibration {
        _ if checks.iter().any(|check| !check.ok) => Exit::Unable,
        Some((calibration, _)) if !calibration.is_fit() => Exit::Failed,
        _ => Exit::Passed,
    })
}

fn project_checks(setup: &Setup) -> Vec<Check> {
    let settings = &setup.settings;
    let config = settings.file.as_ref().map(|file| file.display().to_string());
    let profile = setup.profile.as_ref().map(|profile| {
        let lack =
            if profile.fingerprint.is_some() { "" } else { " (no fingerprint, so no voice match)" };
        format!("{}{lack}", profile.folder.display())
    });
    vec![
        Check::new("config", Ok(config.unwrap_or("none, so the defaults apply".to_owned()))),
        Check::new(
            "profile",
            Ok(profile.unwrap_or("none; `voicegate profile build` makes one".to_owned())),
        ),
    ]
}

fn user_checks(environment: &Environment) -> [Check; 2] {
    let homeless = || "none, as there is no home folder".to_owned();
    let config = crate::project::user::config_file().map_or_else(homeless, |file| {
        format!("{}{}", file.display(), if file.exists() { "" } else { " (not there yet)" })
    });
    let cache = environment.cache_folder().map_or_else(homeless, |it| it.display().to_string());
    [Check::new("user config", Ok(config)), Check::new("cache", Ok(cache))]
}

fn canon(settings: &Settings, user_canon: &[PathBuf]) -> Result<String> {
    let files = Background::canon(settings, user_canon)?;
    let names: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    Ok(if names.is_empty() { "none".to_owned() } else { names.join(", ") })
}

fn describe(judge: Option<&Judge>, args: &Args) -> Result<String> {
    let Some(judge) = judge else {
        // All but the judged gates work without one.
        return if args.calibrate {
            Err(anyhow!(HOW_TO_CHOOSE))
        } else {
            Ok(HOW_TO_CHOOSE.to_owned())
        };
    };
    let settings = judge.settings();
    let key = if settings.key().is_some() { "with a key" } else { "with no key" };
    Ok(format!(
        "{} at {}, {key}, chosen in {}",
        judge.name(),
        settings.destination(),
        settings.chosen_in
    ))
}

fn table(calibration: &Calibration) -> String {
    let row = |name: String, tally: Tally| {
        let Tally { cases, agreed, wrongly_passed, wrongly_failed, not_judged } = tally;
        let agreed = format!("{agreed} of {cases}");
        format!("{name:<30}{agreed:>9}{wrongly_passed:>16}{wrongly_failed:>16}{not_judged:>12}\n")
    };
    let gates = Gate::JUDGED.map(|gate| row(gate.to_string(), calibration.tally(Some(gate))));
    let verdict = if calibration.is_fit() { "is fit" } else { "is not fit" };
    format!(
        "{:<30}{:>9}{:>16}{:>16}{:>12}\n{}{}\nThis model {verdict} to judge. That takes {FIT_PERCENT}% \
         agreement, and more than half on each gate.\nThe scripts are short and model-labelled, and \
         guessing agrees with half.\n",
        "",
        "agreed",
        "wrongly passed",
        "wrongly failed",
        "not judged",
        gates.concat(),
        row("All".to_owned(), calibration.tally(None)),
    )
}

impl Check {
    fn new(name: &'static str, result: Result<String>) -> Check {
        Check {
            name,
            ok: result.is_ok(),
            detail: result.unwrap_or_else(|error| format!("{error:#}")),
        }
    }

    fn line(&self) -> String {
        format!("{:<13}{}{}\n", self.name, if self.ok { "" } else { "PROBLEM: " }, self.detail)
    }
}
