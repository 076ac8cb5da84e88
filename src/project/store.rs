//! A private, bounded folder of small JSON files. Any fault in it only loses an entry.

use std::fs::{self, DirBuilder, DirEntry};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use crate::judge::Store;

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 32 << 20;
/// What a file takes on disk at the least, which also bounds the number of entries.
const BLOCK_BYTES: u64 = 4096;
const WRITES_BETWEEN_PRUNES: usize = 64;

pub struct DiskStore {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    /// Covers the key and the value, so that damage which leaves valid JSON is seen too.
    checksum: String,
    #[serde(rename = "answer")]
    value: Value,
}

impl DiskStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The folder called `name` in the user's cache, if they have one.
    pub fn in_cache(name: &str) -> Option<Self> {
        Some(Self::new(super::user::cache_folder()?.join(name)))
    }

    pub fn read<T: DeserializeOwned>(&self, key: u128) -> Option<T> {
        let entry: Entry = serde_json::from_slice(&fs::read(self.path(key)).ok()?).ok()?;
        if entry.version != VERSION || entry.checksum != checksum(key, &entry.value) {
            return None;
        }
        serde_json::from_value(entry.value).ok()
    }

    pub fn write(&self, key: u128, value: &impl Serialize) -> io::Result<()> {
        let value = serde_json::to_value(value)?;
        let entry = Entry { version: VERSION, checksum: checksum(key, &value), value };
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        // A temporary file is readable by its owner alone, and keeps that mode when renamed.
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(&entry)?)?;
        file.persist(self.path(key))?;
        static WRITES: AtomicUsize = AtomicUsize::new(0);
        if WRITES.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_BETWEEN_PRUNES) {
            self.prune(MOST_BYTES)?;
        }
        Ok(())
    }

    /// Keeps the newest entries that fit. It lists the folder twice rather than hold every path,
    /// as each of a server's threads would keep that memory.
    fn prune(&self, most_bytes: u64) -> io::Result<()> {
        let mut sizes: Vec<_> =
            self.files()?.map(|(_, modified, bytes)| (modified, bytes)).collect();
        sizes.sort_unstable();
        let mut total = 0;
        let Some(&(too_old, _)) = sizes.iter().rev().find(|(_, bytes)| {
            total += bytes;
            total > most_bytes
        }) else {
            return Ok(());
        };
        for (file, ..) in self.files()?.filter(|&(_, modified, _)| modified <= too_old) {
            // Another process may have pruned it already.
            let _ = fs::remove_file(file.path());
        }
        Ok(())
    }

    /// Each entry with the time of its writing and its size on disk.
    fn files(&self) -> io::Result<impl Iterator<Item = (DirEntry, SystemTime, u64)>> {
        Ok(fs::read_dir(&self.folder)?.filter_map(|file| {
            let file = file.ok()?;
            let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((file, metadata.modified().ok()?, metadata.len().max(BLOCK_BYTES)))
        }))
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.json"))
    }
}

impl Store for Option<DiskStore> {
    fn get(&self, key: u128) -> Option<Value> {
        self.as_ref()?.read(key)
    }

    fn put(&self, key: u128, value: Value) {
        if let Some(Err(error)) = self.as_ref().map(|store| store.write(key, &value)) {
            tracing::warn!("cannot write to the cache: {error}");
        }
    }
}

fn checksum(key: u128, value: &Value) -> String {
    format!("{:032x}", xxh3_128(format!("{key}{value}").as_bytes()))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use serde_json::json;

    use super::*;

    #[test]
    fn damaged_entries_are_ignored() {
        let home = tempfile::tempdir().unwrap();
        let store = DiskStore::new(home.path().join("answers"));
        store.write(1, &json!({"fine": false})).unwrap();
        assert_eq!(store.read(1), Some(json!({"fine": false})));
        let stored = fs::read_to_string(store.path(1)).unwrap();
        for damaged in [&stored[..20], &stored.replace("false", "true"), ""] {
            fs::write(store.path(1), damaged).unwrap();
            assert_eq!(store.read::<Value>(1), None);
        }
    }

    #[test]
    fn the_oldest_entries_go_first() {
        let home = tempfile::tempdir().unwrap();
        let store = DiskStore::new(home.path().to_owned());
        for key in 0..4 {
            store.write(key, &1).unwrap();
            let file = fs::File::options().write(true).open(store.path(key)).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(key as u64)).unwrap();
        }
        store.prune(2 * BLOCK_BYTES).unwrap();
        assert_eq!(
            [0, 1, 2, 3].map(|key| store.read::<u8>(key).is_some()),
            [false, false, true, true]
        );
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_it() {
        use std::os::unix::fs::PermissionsExt;
        let home = tempfile::tempdir().unwrap();
        let store = DiskStore::new(home.path().join("answers"));
        store.write(1, &1).unwrap();
        for path in [store.path(1), store.folder.clone()] {
            assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
        }
    }
}
