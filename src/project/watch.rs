//! Remembers every file that was read or looked for, and notices when one changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use ignore::WalkBuilder;

#[derive(Debug, Default)]
pub struct Watch {
    stamps: Mutex<HashMap<PathBuf, Stamp>>,
    /// Saving a draft touches its folder, so a folder is held to its list and not to its time.
    listings: Mutex<HashMap<PathBuf, (Wanted, Vec<PathBuf>)>>,
    trees: Mutex<HashMap<PathBuf, (Wanted, Vec<PathBuf>)>>,
}

pub type Stamp = Option<(SystemTime, u64)>;
type Wanted = fn(&Path) -> bool;

impl Watch {
    /// Watches a file, and says whether it exists.
    pub fn file(&self, path: &Path) -> bool {
        locked(&self.stamps).entry(path.to_owned()).or_insert_with(|| stamp(path)).is_some()
    }

    /// The wanted files directly in `folder`, by name. One folder is always asked for the same ones.
    pub fn listing(&self, folder: &Path, is_wanted: Wanted) -> Vec<PathBuf> {
        let list = || (is_wanted, list(folder, is_wanted));
        locked(&self.listings).entry(folder.to_owned()).or_insert_with(list).1.clone()
    }

    /// Like [`Watch::listing`], at any depth.
    pub fn tree(&self, folder: &Path, is_wanted: Wanted) -> Vec<PathBuf> {
        let walk = || (is_wanted, walk(folder, is_wanted));
        locked(&self.trees).entry(folder.to_owned()).or_insert_with(walk).1.clone()
    }

    pub fn has_changed(&self) -> bool {
        locked(&self.stamps).iter().any(|(path, then)| stamp(path) != *then)
            || locked(&self.listings).iter().any(|(folder, it)| list(folder, it.0) != it.1)
            || locked(&self.trees).iter().any(|(folder, it)| walk(folder, it.0) != it.1)
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|it| it.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn list(folder: &Path, is_wanted: Wanted) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|it| it.path()).filter(|it| is_wanted(it)).collect();
    files.sort();
    files
}

/// Sources are private, so what git ignores counts. So does a folder that is not entered, as a
/// link or for want of permission, since its files must not be missed in silence.
fn walk(folder: &Path, is_wanted: Wanted) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp);
    let entries = walk.filter_entry(|it| it.file_name() != "node_modules").build().flatten();
    let counts = |entry: &ignore::DirEntry| match entry.file_type() {
        Some(kind) if kind.is_dir() => entry.path().read_dir().is_err(),
        _ => is_wanted(entry.path()) || entry.path_is_symlink() && entry.path().is_dir(),
    };
    entries.filter(counts).map(ignore::DirEntry::into_path).collect()
}
