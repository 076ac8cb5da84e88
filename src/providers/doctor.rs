//! Says which config, profile, meaning model and judge are in force, and tries the judge.

use std::path::Path;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::chosen::{self, Chosen};
use super::meaning::{self, State};
use super::{JudgeLayer, JudgeSettings};
use crate::analysis::Setup;
use crate::judge::{CacheUse, HOW_TO_CHOOSE, Judge, NOT_BY_A_PROJECT, NotJudged, Question, Schema};
use crate::operations::audit::calibration::{Calibration, calibrate};
use crate::project::{Resolver, user};
use crate::text::{count, plain};

/// The JSON fields are a promise: add to them, never change them.
#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    version: u32,
    pub checks: Vec<Check>,
    pub calibration: Option<Calibration>,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    pub detail: String,
}

/// Looks at the settings of `path`. With `calibrating`, the judge also rules on the labelled
/// scripts, and uses its cache so.
pub async fn diagnose(
    path: &Path,
    resolver: &Resolver,
    calibrating: Option<CacheUse>,
    progress: impl Fn(&str),
) -> Diagnosis {
    let setup = resolver.for_path(path);
    let mut checks = match &setup {
        Ok(setup) => project_checks(setup),
        Err(error) => vec![Check::new("config", Err(error.clone().into()))],
    };
    checks.extend(user_checks());
    checks.push(Check::new("meaning", meaning_model()));
    let chosen = chosen::settings(&JudgeLayer::default());
    let judge = chosen.iter().flatten().next().map(|it| Chosen::new(it.clone(), None).judge());
    checks.extend(setup.iter().map(|it| Check::new("canon", canon(it))));
    let mut is_faulty = chosen.is_err();
    let description = chosen.and_then(|settings| match settings {
        Some(settings) => Ok(describe(&settings)),
        None if calibrating.is_some() => Err(anyhow!(HOW_TO_CHOOSE)),
        // All but the judged gates work without one.
        None => Ok(HOW_TO_CHOOSE.to_owned()),
    });
    checks.push(Check::new("judge", description));

    let mut calibration = None;
    if let Some(judge) = &judge {
        progress(&format!("Asking {}", judge.name()));
        let answer = probe(judge).await;
        is_faulty = answer.is_err();
        if let Some(cache_use) = calibrating.filter(|_| !is_faulty) {
            let progress = |done, total| progress(&format!("Judged {done} of {total} scripts"));
            calibration = Some(calibrate(&judge.for_job(cache_use), progress).await);
        }
        checks.push(Check::new("answer", answer.map_err(Into::into)));
    }
    // A missing, mistyped or retired model is the usual fault.
    if is_faulty && let Ok(models) = chosen::list_models(&JudgeLayer::default()).await {
        let names = if models.is_empty() { "none".to_owned() } else { models.join(", ") };
        checks.push(Check::new("models", Ok(format!("the service offers: {names}"))));
    }
    Diagnosis { version: 1, checks, calibration }
}

/// Asks one small question past the cache, and says in a line how that went.
pub async fn probe(judge: &Judge) -> Result<String, NotJudged> {
    #[derive(Deserialize, JsonSchema)]
    struct Answer {
        #[expect(dead_code, reason = "any answer that fits shows that the judge works")]
        ready: bool,
    }
    let question = Question {
        name: "probe",
        instructions: "Answer with a JSON object whose field `ready` is true.".into(),
        material: "Are you ready?".into(),
        schema: Schema::of::<Answer>(),
    };
    let (judge, start) = (judge.for_job(CacheUse::Fresh), std::time::Instant::now());
    judge.ask::<Answer>(&question).await?;
    let seconds = start.elapsed().as_secs_f32();
    Ok(format!("{} answered in {seconds:.1} s ({})", judge.name(), judge.usage()))
}

fn project_checks(setup: &Setup) -> Vec<Check> {
    let config = match &setup.settings.file {
        Some(file) if setup.settings.names_judge => {
            Err(anyhow!("{}: {NOT_BY_A_PROJECT}", file.display()))
        }
        Some(file) => Ok(file.display().to_string()),
        None => Ok("none, so the defaults apply".to_owned()),
    };
    let profile = match &setup.profile {
        Some(it) if it.fingerprint.is_some() => it.folder.display().to_string(),
        Some(it) => format!("{} (no fingerprint, so no voice match)", it.folder.display()),
        None => "none; `voicegate profile build` makes one".to_owned(),
    };
    let library = match setup.shelf.as_ref().and_then(|it| it.library()) {
        Some(library) if library.unread.is_empty() => Ok(count(library.files.len(), "file")),
        Some(library) => Err(anyhow!("{}", library.unread.join("; "))),
        None => Ok("none, so quotes are held to the frontmatter alone".to_owned()),
    };
    vec![
        Check::new("config", config),
        Check::new("profile", Ok(profile)),
        Check::new("library", library),
    ]
}

fn user_checks() -> [Check; 2] {
    let homeless = || "none, as there is no home folder".to_owned();
    let config = user::config_file().map_or_else(homeless, |file| {
        format!("{}{}", file.display(), if file.exists() { "" } else { " (not there yet)" })
    });
    let cache = user::cache_folder().map_or_else(homeless, |it| it.display().to_string());
    [Check::new("user config", Ok(config)), Check::new("cache", Ok(cache))]
}

/// All but `verify --semantic` works without one.
fn meaning_model() -> Result<String> {
    match meaning::status() {
        Ok(status) if status.state == State::Damaged => Err(anyhow!(status.summary)),
        Ok(status) => Ok(status.summary),
        Err(cause) if meaning::installed().is_none() => Ok(format!("{cause:#}")),
        Err(cause) => Err(cause),
    }
}

fn canon(setup: &Setup) -> Result<String> {
    let names: Vec<String> = setup.canon.whole()?.map(|it| it.path.display().to_string()).collect();
    Ok(if names.is_empty() { "none".to_owned() } else { names.join(", ") })
}

fn describe(settings: &JudgeSettings) -> String {
    let key = if settings.key().is_some() { "with a key" } else { "with no key" };
    let (name, destination) = (
        plain::line(&format!("{}/{}", settings.provider(), settings.model)),
        settings.destination(),
    );
    format!("{name} at {destination}, {key}, chosen in {}", settings.chosen_in)
}

impl Check {
    fn new(name: &'static str, result: Result<String>) -> Check {
        let ok = result.is_ok();
        Check { name, ok, detail: result.unwrap_or_else(|error| format!("{error:#}")) }
    }
}
