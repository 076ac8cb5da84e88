//! Finds the settings for a file, and notices when the files behind them change.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::backing::{self, Disk};
use super::watch::{Watch, locked};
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
    /// A folder, with its links resolved, outside which nothing is read but the config's rules and
    /// what the user has named.
    pub confined_to: Option<PathBuf>,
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
    watch: Arc<Watch>,
}

/// The files that one set of settings comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Origin {
    config: Option<PathBuf>,
    /// The nearest folder with a voice profile.
    profile: Option<PathBuf>,
}

impl Resolver {
    pub fn new(overrides: Overrides) -> Resolver {
        Resolver { overrides, cache: Mutex::default() }
    }

    pub fn chosen_kind(&self) -> Option<Kind> {
        self.overrides.kind
    }

    /// The settings for the files in `folder`, an absolute path; with none, the defaults.
    pub fn for_folder(&self, folder: Option<&Path>) -> Loaded {
        let mut cache = locked(&self.cache);
        let key = folder.map(Path::to_owned);
        if let Some(loaded) = cache.by_folder.get(&key) {
            return loaded.clone();
        }
        let config = match &self.overrides.config {
            Some(file) => Some(Resolver::absolute(file)),
            None => folder.and_then(|folder| cache.nearest(folder, FILE_NAME)),
        };
        let own_folder = folder.filter(|_| self.overrides.profile.is_none());
        let profile = own_folder.and_then(|folder| cache.nearest_profile(folder));
        let origin = Origin { config, profile };
        let loaded = match cache.by_origin.get(&origin) {
            Some(loaded) => loaded.clone(),
            None => self.load(&origin, &cache.watch).map(Arc::new),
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

    /// Whether [`Resolver::refresh`] would find a change. It keeps nobody waiting.
    pub fn is_outdated(&self) -> bool {
        let watch = locked(&self.cache).watch.clone();
        watch.has_changed()
    }

    /// Forgets everything if any file behind it has changed, and says whether one has.
    pub fn refresh(&self) -> bool {
        let mut cache = locked(&self.cache);
        let has_changed = cache.watch.has_changed();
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

    fn load(&self, origin: &Origin, watch: &Arc<Watch>) -> Result<Setup, ConfigError> {
        let mut settings = match &origin.config {
            Some(file) => {
                watch.file(file);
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
        settings.confined_to = self.overrides.confined_to.clone();
        let folder = self.profile_folder(origin, &settings)?;
        let is_withheld = folder.as_deref().is_some_and(|it| !self.may_read_profile(it));
        let profile = match folder.filter(|_| !is_withheld) {
            Some(folder) => self.load_profile(&folder, watch)?,
            None => None,
        };
        let (canon, disk) = (backing::canon(&settings, watch), Disk::new(&settings, watch.clone()));
        let mut setup = Setup::new(settings, profile).backed_by(canon, Arc::new(disk));
        setup.is_profile_withheld = is_withheld;
        Ok(setup)
    }

    fn profile_folder(
        &self,
        origin: &Origin,
        settings: &Settings,
    ) -> Result<Option<PathBuf>, ConfigError> {
        if let Some(named) = &self.overrides.profile {
            let folder = if is_profile_file(named) { named.join("..") } else { named.clone() };
            return Ok(Some(Resolver::absolute(&folder)));
        }
        let (Some(config), Some(root), Some(name)) =
            (&settings.file, settings.root(), &settings.profile_folder)
        else {
            return Ok(origin.profile.clone());
        };
        match Project::at(root).and_then(|project| project.resolve(name)) {
            Ok(_) => Ok(Some(root.join(name))),
            Err(error) => {
                Err(ConfigError { file: config.clone(), line: None, cause: format!("{error:#}") })
            }
        }
    }

    /// The profile that the user names must exist. One that a config names need not: it is
    /// private, so CI and other people's clones lack it.
    fn load_profile(&self, folder: &Path, watch: &Watch) -> Result<Option<Profile>, ConfigError> {
        profile::FILES.iter().for_each(|name| _ = watch.file(&folder.join(name)));
        let loaded = super::profile::load(folder)?;
        if loaded.is_none() && self.overrides.profile.is_some() {
            let cause = "there is no voice profile here; `voicegate profile build` makes one";
            return Err(ConfigError { file: folder.to_owned(), line: None, cause: cause.into() });
        }
        Ok(loaded)
    }

    fn may_read_profile(&self, folder: &Path) -> bool {
        let Some(border) = &self.overrides.confined_to else { return true };
        let is_inside =
            |name| Project::at(border).and_then(|it| it.resolve(&folder.join(name))).is_ok();
        self.overrides.profile.is_some() || profile::FILES.into_iter().all(is_inside)
    }
}

impl Cache {
    /// The file called `name` in `folder` or the nearest folder above it.
    fn nearest(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        folder.ancestors().map(|folder| folder.join(name)).find(|path| self.watch.file(path))
    }

    fn nearest_profile(&self, folder: &Path) -> Option<PathBuf> {
        let has_profile =
            |folder: &&Path| profile::FILES.iter().any(|name| self.watch.file(&folder.join(name)));
        folder.ancestors().find(has_profile).map(Path::to_owned)
    }
}
