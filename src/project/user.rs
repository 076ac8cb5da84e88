//! The user's own folders.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

pub fn home() -> Option<PathBuf> {
    etcetera::home_dir().ok().and_then(absolute)
}

pub fn config_file() -> Option<PathBuf> {
    absolute(choose_base_strategy().ok()?.config_dir().join("voicegate").join("config.toml"))
}

pub fn cache_folder() -> Option<PathBuf> {
    absolute(choose_base_strategy().ok()?.cache_dir().join("voicegate"))
}

/// For what the user would miss if the cache were cleared.
pub fn data_folder() -> Option<PathBuf> {
    absolute(choose_base_strategy().ok()?.data_dir().join("voicegate"))
}

/// Replaces a leading `~/` with the home folder.
pub fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), home()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A relative path would resolve inside the open project, which is not trusted.
fn absolute(path: PathBuf) -> Option<PathBuf> {
    path.is_absolute().then_some(path)
}
