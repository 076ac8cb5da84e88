//! The earlier version of a text that is being edited: pinned, saved, as opened, or committed.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::analysis::Analysis;
use crate::audit::writers_letters;
use crate::project::file::{TextFile, decode};
use crate::project::{DiskStore, user};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Baseline {
    Pinned,
    Saved,
    Opened,
    Git,
}

/// What an editor knows of a document.
pub struct Versions<'a> {
    /// An untitled document has none.
    pub path: Option<&'a Path>,
    pub now: &'a Analysis,
    pub opened: String,
    /// A pin that could not be stored with [`pin`]. It lasts as long as the tab.
    pub held_pin: Option<String>,
}

impl Baseline {
    pub fn name(self) -> &'static str {
        match self {
            Baseline::Pinned => "the pinned version",
            Baseline::Saved => "the saved version",
            Baseline::Opened => "the version that you opened",
            Baseline::Git => "the committed version",
        }
    }
}

impl Versions<'_> {
    /// The pinned version, else the nearest one that differs in what the writer wrote: one that is
    /// the same says nothing, and an editor may open a new file empty before it fills it.
    pub async fn nearest(&self) -> Result<(Baseline, String)> {
        if let Some(pinned) = self.pinned() {
            return Ok((Baseline::Pinned, pinned));
        }
        let now = writers_letters(&self.now.document);
        for baseline in [Baseline::Saved, Baseline::Opened, Baseline::Git] {
            if let Ok(text) = self.text(baseline).await
                && !text.trim().is_empty()
                && writers_letters(&self.now.analyzer().analyze(text.clone()).document) != now
            {
                return Ok((baseline, text));
            }
        }
        bail!("There is no earlier version to compare with, so pin this one before you rewrite.")
    }

    pub async fn text(&self, baseline: Baseline) -> Result<String> {
        let path = || self.path.context("This document has never been saved.");
        match baseline {
            Baseline::Pinned => self.pinned().context("No version is pinned."),
            Baseline::Saved => Ok(TextFile::read(path()?)?.text),
            Baseline::Opened => Ok(self.opened.clone()),
            Baseline::Git => committed(path()?).await,
        }
    }

    fn pinned(&self) -> Option<String> {
        self.held_pin.clone().or_else(|| pins()?.read(key(self.path?)))
    }
}

/// Keeps `text` as the baseline of the file at `path` until the next pin, in the user's own data.
pub fn pin(path: &Path, text: &str) -> Result<()> {
    Ok(pins().context("there is no home folder")?.write(key(path), &text)?)
}

fn pins() -> Option<DiskStore> {
    Some(DiskStore::new(user::data_folder()?.join("baselines")))
}

fn key(path: &Path) -> u128 {
    let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    xxh3_128(real.as_os_str().as_encoded_bytes())
}

/// `cat-file` runs none of the filters and hooks that a cloned repository could set.
async fn committed(path: &Path) -> Result<String> {
    let (folder, name) =
        path.parent().zip(path.file_name()).context("This document is in no folder.")?;
    let blob = format!("HEAD:./{}", name.to_string_lossy());
    let mut git = tokio::process::Command::new("git");
    git.arg("-C").arg(folder).args(["cat-file", "blob", &blob]);
    let output = git.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = output.await.context("git cannot be run")?;
    ensure!(output.status.success(), "git has no committed version of this file.");
    Ok(decode(output.stdout).context("The committed version cannot be read")?.0)
}
