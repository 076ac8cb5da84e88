//! Finds the settings for a file, and notices when the files behind them change.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::analysis::Setup;
use crate::document::Kind;
use crate::project::Project;
use crate::project::file::read_text;
use crate::rules::Tier;
use crate::settings::{ConfigError, FILE_NAME, Settings};
use crate::voice::profile::{self, Profile, is_profile_file};

/// What the command line or the editor says instead of discovery.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub config: Option<PathBuf>,
    pub profile: Option<PathBuf>,
    pub tier: Option<Tier>,
    /// Reads every file as this, whatever it holds.
    pub kind: Option<Kind>,
    /// Where to look for the profile of a file that has none above it.
    pub working_folder: Option<PathBuf>,
}

type Loaded = Result<Arc<Setup>, ConfigError>;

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
    /// The nearest folder with a voice profile.
    profile: Option<PathBuf>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Resolver {
    pub fn new(overrides: Overrides) -> Resolver {
        Resolver { overrides, cache: Mutex::default() }
    }

    pub fn chosen_kind(&self) -> Option<Kind> {
        self.overrides.kind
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
        let starts = folder.into_iter().chain(self.overrides.working_folder.as_deref());
        let mut starts = starts.filter(|_| self.overrides.profile.is_none());
        let profile = starts.find_map(|folder| cache.nearest_profile(folder));
        let origin = Origin { config, profile };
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

    /// The settings for a file, or for the files in a folder.
    pub fn for_path(&self, path: &Path) -> Loaded {
        match path.is_dir() {
            true => self.for_folder(Some(&Resolver::absolute(path))),
            false => self.for_file(path),
        }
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

    fn load(&self, origin: &Origin, cache: &mut Cache) -> Result<Setup, ConfigError> {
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
        let profile = self.load_profile(origin, &settings, cache)?;
        Ok(Setup::new(settings, profile))
    }

    /// The profile that the user names must exist. One that a config names need not: it is
    /// private, so CI and other people's clones lack it.
    fn load_profile(
        &self,
        origin: &Origin,
        settings: &Settings,
        cache: &mut Cache,
    ) -> Result<Option<Profile>, ConfigError> {
        let fault =
            |file: &Path, cause: String| ConfigError { file: file.to_owned(), line: None, cause };
        let named = self.overrides.profile.as_deref().map(Resolver::absolute);
        let named = named.map(|path| {
            if is_profile_file(&path) { Resolver::absolute(&path.join("..")) } else { path }
        });
        let configured =
            settings.root().zip(settings.profile_folder.as_ref()).map(|(root, it)| root.join(it));
        let Some(folder) = named.as_ref().or(configured.as_ref()).or(origin.profile.as_ref())
        else {
            return Ok(None);
        };
        profile::FILES.iter().for_each(|name| _ = cache.watch(&folder.join(name)));
        if named.is_none() && configured.is_some() {
            let config = origin.config.as_deref().unwrap_or(folder);
            let inside = Project::of(settings).and_then(|project| project.resolve(folder));
            inside.map_err(|error| fault(config, format!("{error:#}")))?;
        }
        match super::profile::load(folder)? {
            None if named.is_some() => Err(fault(
                folder,
                "there is no voice profile here; `voicegate profile build` makes one".to_owned(),
            )),
            loaded => Ok(loaded),
        }
    }
}

impl Cache {
    /// The file called `name` in `folder` or the nearest folder above it.
    fn nearest(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        folder.ancestors().map(|folder| folder.join(name)).find(|path| self.watch(path))
    }

    fn nearest_profile(&mut self, folder: &Path) -> Option<PathBuf> {
        let has_profile =
            |folder: &&Path| profile::FILES.iter().any(|name| self.watch(&folder.join(name)));
        folder.ancestors().find(has_profile).map(Path::to_owned)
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
