//! The meaning model on this computer: where it is, how it gets there, and running it.

mod download;
mod files;
#[cfg(feature = "meaning")]
mod local;
#[cfg(feature = "meaning")]
mod network;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::future::{BoxFuture, ready};
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

pub use self::files::BYTES;
use self::files::{NAME, REVISION};
use super::environment::Environment;
use crate::judge::{MeaningModel, NotJudged};
use crate::project::{UserConfig, user};

const HUB: &str = "https://huggingface.co";
const FOLDER_VARIABLE: &str = "VOICEGATE_MEANING_MODEL";
const IS_BUILT_IN: bool = cfg!(feature = "meaning");
const NOT_BUILT_IN: &str = "this voicegate was built without the cargo feature `meaning`, so it cannot run the meaning model";

/// The folder that holds the model, or is to.
#[derive(Clone)]
struct Home {
    folder: PathBuf,
    /// Where the user named it. Otherwise it is voicegate's own, in their cache.
    named_in: Option<&'static str>,
}

/// The JSON fields are a promise: add to them, never change them.
#[derive(Serialize, JsonSchema)]
pub struct ModelStatus {
    version: u32,
    pub state: State,
    model: &'static str,
    revision: &'static str,
    /// The size of the download.
    bytes: u64,
    folder: PathBuf,
    pub summary: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ready,
    /// It has not been fetched.
    Missing,
    /// A file is wrong, or is not in the folder that the user named.
    Damaged,
    /// This build cannot run it.
    Unsupported,
}

/// The model, unless the user has neither fetched nor named one. If it cannot be used, it says why
/// when it is asked.
pub fn installed() -> Option<Arc<dyn MeaningModel>> {
    match Home::find() {
        Ok(home) => home.filter(Home::is_in_use).map(runner),
        Err(cause) => Some(Arc::new(Unusable(NotJudged::because(&cause)))),
    }
}

#[cfg(feature = "meaning")]
fn runner(home: Home) -> Arc<dyn MeaningModel> {
    Arc::new(local::LocalModel(home))
}

#[cfg(not(feature = "meaning"))]
fn runner(_: Home) -> Arc<dyn MeaningModel> {
    Arc::new(Unusable(NotJudged(NOT_BUILT_IN.to_owned())))
}

/// For a user who has no model, as a clause.
pub fn how_to_get() -> String {
    if !IS_BUILT_IN {
        return NOT_BUILT_IN.to_owned();
    }
    let size = megabytes(BYTES);
    format!("the meaning model is not there: `voicegate model fetch` downloads it ({size} MB)")
}

pub fn megabytes(bytes: u64) -> usize {
    bytes.div_ceil(1_000_000) as usize
}

/// Whether an editor is to offer the download. That is so once, in whichever editor asks first.
pub fn claim_offer() -> bool {
    let Some(folder) = user::data_folder() else { return false };
    IS_BUILT_IN
        && installed().is_none()
        && fs::create_dir_all(&folder).is_ok()
        && fs::File::create_new(folder.join("meaning-model-offered")).is_ok()
}

/// Reads every file, to check its hash.
pub fn status() -> Result<ModelStatus> {
    let home = Home::required()?;
    let (state, summary) = if !IS_BUILT_IN {
        (State::Unsupported, how_to_get())
    } else if !home.is_in_use() {
        (State::Missing, how_to_get())
    } else if let Err(fault) = home.check() {
        (State::Damaged, format!("{fault:#}"))
    } else {
        return Ok(home.ready());
    };
    Ok(home.status(state, summary))
}

/// Downloads what is missing or damaged. `progress` is told how many of [`BYTES`] are there.
pub async fn fetch(progress: impl Fn(u64)) -> Result<ModelStatus> {
    ensure!(IS_BUILT_IN, NOT_BUILT_IN);
    let home = Home::required()?;
    // Files of these names in a folder of the user's may be another model's.
    if let Some(place) = home.named_in {
        for file in files::ALL.iter().filter(|it| home.folder.join(it.name).exists()) {
            file.check(&home.folder.join(file.name)).with_context(|| {
                format!("no file is replaced in {}, which {place} names", home.folder.display())
            })?;
        }
    }
    let environment = Environment::of_process();
    let hub = environment.get("HF_ENDPOINT").unwrap_or(HUB).trim_end_matches('/');
    let source = Url::parse(&format!("{hub}/{NAME}/resolve/{REVISION}/"))
        .context("HF_ENDPOINT is no address")?;
    download::download(&source, &files::ALL, &home.folder, progress).await?;
    Ok(home.ready())
}

/// Deletes the download, finished or not.
pub fn remove() -> Result<ModelStatus> {
    let home = Home::required()?;
    let folder = home.folder.display();
    if let Some(place) = home.named_in {
        bail!("{place} names {folder}, and a folder of your own is yours to delete");
    }
    let summary = if home.folder.exists() {
        fs::remove_dir_all(&home.folder).with_context(|| format!("cannot remove {folder}"))?;
        format!("the meaning model was removed from {folder}")
    } else {
        "there is no meaning model to remove".to_owned()
    };
    Ok(home.status(State::Missing, summary))
}

impl Home {
    /// There is none for a user with no home folder.
    fn find() -> Result<Option<Home>> {
        let named = |folder, place| Home { folder, named_in: Some(place) };
        if let Some(folder) = Environment::of_process().get(FOLDER_VARIABLE) {
            return Ok(Some(named(user::expand_home(folder), FOLDER_VARIABLE)));
        }
        if let Some(folder) = <UserConfig>::load()?.meaning_model {
            return Ok(Some(named(folder, "`meaning_model` in your user config")));
        }
        let folder = user::cache_folder().map(|it| it.join("meaning-model"));
        Ok(folder.map(|folder| Home { folder, named_in: None }))
    }

    fn required() -> Result<Home> {
        Home::find()?.with_context(|| {
            format!("there is no home folder to keep the meaning model in; set {FOLDER_VARIABLE}")
        })
    }

    /// The weights come last, so a download that is under way does not count.
    fn is_in_use(&self) -> bool {
        self.named_in.is_some() || IS_BUILT_IN && self.folder.join(files::WEIGHTS.name).exists()
    }

    fn check(&self) -> Result<()> {
        let checked = files::ALL.iter().try_for_each(|it| it.check(&self.folder.join(it.name)));
        let folder = self.folder.display();
        checked.map_err(|fault| match self.named_in {
            Some(place) => anyhow!(
                "{place} names {folder}, which holds no sound meaning model: {fault:#}; \
                 `voicegate model fetch` downloads the files that are not there"
            ),
            None => anyhow!(
                "the meaning model in {folder} is damaged: {fault:#}; `voicegate model fetch` mends it"
            ),
        })
    }

    fn ready(&self) -> ModelStatus {
        let summary = format!("the meaning model is ready in {}", self.folder.display());
        self.status(State::Ready, summary)
    }

    fn status(&self, state: State, summary: String) -> ModelStatus {
        let (model, revision, folder) = (NAME, REVISION, self.folder.clone());
        ModelStatus { version: 1, state, model, revision, bytes: BYTES, folder, summary }
    }
}

struct Unusable(NotJudged);

impl MeaningModel for Unusable {
    fn entailment(&self, _: Vec<[String; 2]>) -> BoxFuture<'_, Result<Vec<f32>, NotJudged>> {
        Box::pin(ready(Err(self.0.clone())))
    }
}
