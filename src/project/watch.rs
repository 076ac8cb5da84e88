//! Remembers every file that was read or looked for, and notices when one changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

#[derive(Debug, Default)]
pub struct Watch {
    stamps: Mutex<HashMap<PathBuf, Stamp>>,
    /// Saving a draft touches its folder, so a folder is held to its list and not to its time.
    listings: Mutex<HashMap<PathBuf, (Wanted, Vec<PathBuf>)>>,
}

type Stamp = Option<(SystemTime, u64)>;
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

    pub fn has_changed(&self) -> bool {
        locked(&self.stamps).iter().any(|(path, then)| stamp(path) != *then)
            || locked(&self.listings).iter().any(|(folder, it)| list(folder, it.0) != it.1)
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|it| it.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn list(folder: &Path, is_wanted: Wanted) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|it| it.path()).filter(|it| is_wanted(it)).collect();
    files.sort();
    files
}
