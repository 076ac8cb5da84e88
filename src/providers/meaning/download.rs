//! Downloads files into a folder. What has arrived stays in a `.part` file, and a later call goes
//! on from there. A file gets its name only once its hash is right.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::header::RANGE;
use reqwest::{Client, StatusCode};
use url::Url;

use super::files::ModelFile;
use crate::providers::http::{client_builder, root_cause};

const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// `source` is the address of the folder. `progress` is told how many bytes are there in all.
pub async fn download(
    source: &Url,
    files: &[ModelFile],
    folder: &Path,
    progress: impl Fn(u64),
) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let client = client_builder(source).read_timeout(LONGEST_SILENCE).build().map_err(failure)?;
    let mut done = 0;
    for file in files {
        let path = folder.join(file.name);
        if file.check(&path).is_err() {
            let address = source.join(file.name)?;
            let fetched = fetch(&client, address, file, &path, |bytes| progress(done + bytes));
            let host = source.host_str().unwrap_or_default();
            fetched.await.with_context(|| format!("cannot fetch {} from {host}", file.name))?;
        }
        done += file.bytes;
        progress(done);
    }
    Ok(())
}

async fn fetch(
    client: &Client,
    address: Url,
    file: &ModelFile,
    path: &Path,
    progress: impl Fn(u64),
) -> Result<()> {
    let partial = path.with_added_extension("part");
    let unwritable = || format!("cannot write {}", partial.display());
    let opened = File::options().create(true).write(true).truncate(false).open(&partial);
    let locked = Locked::new(opened.with_context(unwritable)?)?;
    let mut part = &locked.0;
    let mut length = part.seek(SeekFrom::End(0))?;
    if length < file.bytes {
        let request = client.get(address).header(RANGE, format!("bytes={length}-"));
        let mut response = request.send().await.map_err(failure)?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            // This server sends only whole files.
            StatusCode::OK => length = part.seek(SeekFrom::Start(0))?,
            status => bail!("the server answered {status}"),
        }
        part.set_len(length).with_context(unwritable)?;
        while length < file.bytes {
            progress(length);
            let chunk = response.chunk().await.map_err(failure);
            let chunk = chunk.and_then(|it| it.context("the file ended early"));
            let chunk = chunk.context("the download broke off, and the next one will resume it")?;
            part.write_all(&chunk).with_context(unwritable)?;
            length += chunk.len() as u64;
        }
    }
    // On Windows the lock would keep the check from reading.
    drop(locked);
    if let Err(fault) = file.check(&partial) {
        fs::remove_file(&partial)?;
        return Err(fault.context("what arrived was thrown away"));
    }
    fs::rename(&partial, path).with_context(|| format!("cannot write {}", path.display()))
}

/// Closing a file does not end its lock while a program that is just starting holds a copy of it.
struct Locked(File);

impl Locked {
    fn new(file: File) -> Result<Locked> {
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another download of it is running");
        }
        Ok(Locked(file))
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

fn failure(error: reqwest::Error) -> anyhow::Error {
    anyhow!(root_cause(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_ends_although_a_copy_of_its_file_is_open() {
        let part = tempfile::NamedTempFile::new().unwrap();
        let lock = || Locked::new(part.reopen().unwrap());
        let first = lock().unwrap();
        let _copy = first.0.try_clone().unwrap();
        assert!(lock().is_err());
        drop(first);
        assert!(lock().is_ok());
    }
}
