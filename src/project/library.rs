//! The writer's sources on disk: the library, and the files that a script's sources name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use super::file::read_bytes;
use super::watch::{Stamp, Watch, locked, stamp};
use super::{Project, UserConfig, panics};
use crate::analysis::Claim;
use crate::analysis::reflection::Reflection;
use crate::formats::{self, Limit};
use crate::settings::Settings;
use crate::sources::{Library, SourceFile, Verdict};
use crate::text::plain;
use crate::voice::profile::is_profile_file;

const MEGABYTE: u64 = 1024 * 1024;
const MOST_MEGABYTES: u64 = 250;
/// Typing in an excerpt makes a new one with each letter.
const MOST_VERDICTS: usize = 4096;
/// A look-up in this much text takes about as long as the rest of a keystroke.
const QUICK_BYTES: usize = 200_000;

/// It reads nothing until it is asked, and then answers from memory.
#[derive(Debug)]
pub struct Sources {
    watch: Arc<Watch>,
    root: Option<PathBuf>,
    confined_to: Option<PathBuf>,
    of_project: Vec<PathBuf>,
    library: OnceLock<Option<Arc<Library>>>,
    named: Answers<String, Library>,
    verdicts: Answers<Claim, Verdict>,
}

/// By the folder from which a `file` is looked for, and what was asked.
type Answers<Asked, Answer> = Mutex<HashMap<(Option<PathBuf>, Asked), Arc<Answer>>>;

/// A file that may be read, under the name that the writer knows it by.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Listed {
    name: String,
    path: PathBuf,
}

impl Sources {
    pub fn new(settings: &Settings, watch: Arc<Watch>) -> Sources {
        Sources {
            watch,
            root: settings.root().map(Path::to_owned),
            confined_to: settings.confined_to.clone(),
            of_project: settings.library.clone(),
            library: OnceLock::new(),
            named: Mutex::default(),
            verdicts: Mutex::default(),
        }
    }

    /// None if there is nothing to hold the claim to.
    pub fn look_up(&self, script: Option<&Path>, claim: &Claim) -> Option<Arc<Verdict>> {
        let key = verdict_key(script, claim);
        if let Some(known) = locked(&self.verdicts).get(&key) {
            return Some(known.clone());
        }
        let library = match &claim.file {
            Some(name) => self.named(key.0.as_deref(), name),
            None => self.library()?,
        };
        let verdict = Arc::new(library.look_up(&claim.excerpt, claim.author.as_deref()));
        let mut verdicts = locked(&self.verdicts);
        if verdicts.len() >= MOST_VERDICTS {
            verdicts.clear();
        }
        verdicts.insert(key, verdict.clone());
        Some(verdict)
    }

    pub fn is_slow(&self, script: Option<&Path>, claim: &Claim) -> bool {
        let key = verdict_key(script, claim);
        if locked(&self.verdicts).contains_key(&key) {
            return false;
        }
        let loaded = match &claim.file {
            Some(name) => locked(&self.named).get(&(key.0, name.clone())).cloned().map(Some),
            None => self.library.get().cloned(),
        };
        loaded.is_none_or(|library| library.is_some_and(|it| it.bytes() > QUICK_BYTES))
    }

    /// None if neither config names one.
    pub fn library(&self) -> Option<Arc<Library>> {
        let load = || {
            let own = match <UserConfig>::load() {
                Ok(config) => config.library.iter().flat_map(|it| self.list_own(it)).collect(),
                Err(error) => vec![Err(error)],
            };
            let of_project = self.of_project.iter().flat_map(|it| self.list_in_project(it));
            let listed: Vec<Result<Listed>> = of_project.chain(own).collect();
            (!listed.is_empty()).then(|| Arc::new(self.read_all(listed)))
        };
        self.library.get_or_init(load).clone()
    }

    fn named(&self, folder: Option<&Path>, name: &str) -> Arc<Library> {
        let find = || {
            let root = self.root.as_deref().or(self.confined_to.as_deref());
            let folder = folder
                .or(root)
                .context("save the script first, so that its `file` can be found")?;
            let project = Project::around(folder)?.within(self.confined_to.as_deref());
            let shelves = self.of_project.iter().map(|it| project.root().join(it));
            let places = [folder.to_owned(), project.root().to_owned()].into_iter().chain(shelves);
            // What lies outside is not even looked for.
            let mut inside =
                places.map(|it| it.join(name)).filter(|it| project.resolve(it).is_ok());
            let found = inside.find(|it| self.watch.file(it) || it.exists());
            in_project(
                &project,
                &found.with_context(|| format!("cannot find {name} in the project"))?,
            )
        };
        let read = || {
            let mut library = self.read_all(vec![find()]);
            if library.files.is_empty() && library.unread.is_empty() {
                library.unread.push(plain::line(&format!("{name} is a script, and so no source")));
            }
            Arc::new(library)
        };
        let key = (folder.map(Path::to_owned), name.to_owned());
        if let Some(known) = locked(&self.named).get(&key) {
            return known.clone();
        }
        // A keystroke must not wait on the lock while a file is read.
        let library = read();
        locked(&self.named).entry(key).or_insert(library).clone()
    }

    fn list_in_project(&self, name: &Path) -> Vec<Result<Listed>> {
        let list = || {
            let root = self.root.as_deref().context("there is no voicegate.toml")?;
            let project = Project::at(root)?.within(self.confined_to.as_deref());
            let path = project.resolve(name)?;
            let files = self.files_at(&path, name)?;
            Ok(files.iter().map(|it| in_project(&project, it)).collect())
        };
        list().unwrap_or_else(|error| vec![Err(error)])
    }

    /// The user may name any folder, and a link in it is held to that folder.
    fn list_own(&self, path: &Path) -> Vec<Result<Listed>> {
        let list = || {
            let (files, folder) = (self.files_at(path, path)?, Project::at(path)?);
            let listed = |file: &PathBuf| {
                let name = file.display().to_string();
                let target =
                    if file == path { Ok(folder.root().to_owned()) } else { folder.file(file) };
                Ok(Listed { path: target.with_context(|| format!("cannot read {name}"))?, name })
            };
            Ok(files.iter().map(listed).collect())
        };
        list().unwrap_or_else(|error| vec![Err(error)])
    }

    fn files_at(&self, path: &Path, name: &Path) -> Result<Vec<PathBuf>> {
        let files = self.watch.tree(path, may_be_source);
        if path.is_file() {
            return Ok(vec![path.to_owned()]);
        }
        ensure!(path.exists(), "cannot find {}", name.display());
        ensure!(!files.is_empty(), "{} holds no sources", name.display());
        Ok(files)
    }

    fn read_all(&self, listed: Vec<Result<Listed>>) -> Library {
        let (mut wanted, mut failures) = (Vec::new(), Vec::new());
        let (mut seen, mut bytes) = (HashSet::new(), 0);
        for file in listed {
            match file {
                Ok(file) if seen.insert(file.path.clone()) => {
                    self.watch.file(&file.path);
                    let size =
                        stamp(&file.path).map_or(0, |it| it.1).min(Limit::SOURCE.bytes() as u64);
                    if bytes + size > MOST_MEGABYTES * MEGABYTE {
                        failures.push(anyhow!(
                            "{} is past the library's limit of {MOST_MEGABYTES} MB",
                            file.name
                        ));
                    } else {
                        bytes += size;
                        wanted.push(file);
                    }
                }
                Ok(_) => {}
                Err(error) => failures.push(error),
            }
        }
        let mut files = Vec::new();
        for result in indexed(&wanted) {
            match result {
                Ok(file) => files.extend(file),
                Err(error) => failures.push(error),
            }
        }
        Library {
            files,
            unread: failures.iter().map(|it| plain::line(&format!("{it:#}"))).collect(),
        }
    }
}

/// The script's folder matters only where a `file` is looked for from it.
fn verdict_key(script: Option<&Path>, claim: &Claim) -> (Option<PathBuf>, Claim) {
    let folder = script.and_then(Path::parent).filter(|_| claim.file.is_some());
    (folder.map(Path::to_owned), claim.clone())
}

fn in_project(project: &Project, path: &Path) -> Result<Listed> {
    let name = path.strip_prefix(project.root()).unwrap_or(path);
    let target = project.file(name)?;
    let name = target.strip_prefix(project.root())?.iter().map(|it| it.to_string_lossy());
    Ok(Listed { name: name.collect::<Vec<_>>().join("/"), path: target })
}

fn may_be_source(path: &Path) -> bool {
    let is_writers_own = is_profile_file(path) || Reflection::is_named_as_one(path);
    formats::may_be_source(path) && !is_writers_own
}

/// Each file's index, or none for a script. One is made again only when its file has changed.
fn indexed(files: &[Listed]) -> Vec<Result<Option<Arc<SourceFile>>>> {
    type Known = HashMap<Listed, (Stamp, Option<Arc<SourceFile>>)>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    if files.len() > 1 {
        locked(&KNOWN).retain(|file, known| stamp(&file.path) == known.0);
    }
    let index = |file: &Listed| {
        let now = stamp(&file.path);
        if let Some(known) = locked(&KNOWN).get(file).filter(|it| it.0 == now) {
            return Ok(known.1.clone());
        }
        let read = panics::contained(&file.name, || {
            read(file).map_err(|it| anyhow!("cannot read {}: {}", file.name, it.root_cause()))
        })?;
        locked(&KNOWN).insert(file.clone(), (now, read.clone()));
        Ok(read)
    };
    // A thread of rayon's that waited here would take up another script, and wait for itself.
    let results: Vec<OnceLock<_>> = files.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let at = next.fetch_add(1, Ordering::Relaxed)
            && let Some(file) = files.get(at)
        {
            results[at].get_or_init(|| index(file));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(files.len()).min(8) {
            scope.spawn(work);
        }
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn read(Listed { name, path }: &Listed) -> Result<Option<Arc<SourceFile>>> {
    let bytes = read_bytes(path, Limit::of_source(path))?;
    let Some(works) = formats::source(path, bytes)? else { return Ok(None) };
    Ok(Some(Arc::new(SourceFile::new(plain::printable_line(name), path.clone(), works))))
}
