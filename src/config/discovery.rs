//! Finds the settings for a file, and notices when the files behind them change.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::{ConfigError, FILE_NAME, Settings};
use crate::rules::Tier;
use crate::text::file::read_text;

/// What the command line or the editor says instead of discovery.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub config: Option<PathBuf>,
    pub profile: Option<PathBuf>,
    pub tier: Option<Tier>,
}

type Loaded = Result<Arc<Settings>, ConfigError>;

/// Loads settings once for all the files that share them.
#[derive(Default)]
pub struct Resolver {
    overrides: Overrides,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    by_folder: HashMap<Option<PathBuf>, Loaded>,
    by_origin: HashMap<Origin, Loaded>,
    /// Every file that was read or looked for, as it was then.
    stamps: HashMap<PathBuf, Stamp>,
}

/// The files that one set of settings comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Origin {
    config: Option<PathBuf>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Resolver {
    pub fn new(overrides: Overrides) -> Resolver {
        Resolver { overrides, cache: Mutex::default() }
    }

    /// The settings for the files in `folder`, an absolute path; with none, the defaults.
    pub fn for_folder(&self, folder: Option<&Path>) -> Loaded {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let key = folder.map(Path::to_owned);
        if let Some(loaded) = cache.by_folder.get(&key) {
            return loaded.clone();
        }
        let config = match &self.overrides.config {
            Some(file) => Some(Resolver::absolute(file)),
            None => folder.and_then(|folder| cache.nearest(folder, FILE_NAME)),
        };
        let origin = Origin { config };
        let loaded = match cache.by_origin.get(&origin) {
            Some(loaded) => loaded.clone(),
            None => self.load(&origin, &mut cache).map(Arc::new),
        };
        cache.by_origin.insert(origin, loaded.clone());
        cache.by_folder.insert(key, loaded.clone());
        loaded
    }

    /// The settings for a file, which need not exist.
    pub fn for_file(&self, path: &Path) -> Loaded {
        self.for_folder(Resolver::absolute(path).parent())
    }

    /// Forgets everything if any file behind it has changed, and says whether one has.
    pub fn refresh(&self) -> bool {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let has_changed = cache.stamps.iter().any(|(path, then)| stamp(path) != *then);
        if has_changed {
            *cache = Cache::default();
        }
        has_changed
    }

    /// An absolute path without `.` and `..`, as globs and the walk up to a config need it.
    pub fn absolute(path: &Path) -> PathBuf {
        let mut clean = PathBuf::new();
        for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
            if part == Component::ParentDir {
                clean.pop();
            } else {
                clean.push(part);
            }
        }
        clean
    }

    fn load(&self, origin: &Origin, cache: &mut Cache) -> Result<Settings, ConfigError> {
        let mut settings = match &origin.config {
            Some(file) => {
                cache.watch(file);
                let unreadable = |error: anyhow::Error| ConfigError {
                    file: file.clone(),
                    line: None,
                    cause: error.root_cause().to_string(),
                };
                Settings::from_toml(&read_text(file).map_err(unreadable)?, file)?
            }
            None => Settings::default(),
        };
        settings.tier = self.overrides.tier.unwrap_or(settings.tier);
        Ok(settings)
    }
}

impl Cache {
    /// The file called `name` in `folder` or the nearest folder above it.
    fn nearest(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        folder.ancestors().map(|folder| folder.join(name)).find(|path| self.watch(path))
    }

    /// Notes the file's state for [`Resolver::refresh`], and says whether it exists.
    fn watch(&mut self, path: &Path) -> bool {
        self.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path)).is_some()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|it| it.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}
