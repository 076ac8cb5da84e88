//! Reads text files, and writes them back as they were but for the edit.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::ending::uninterrupted;
pub use crate::formats::encoding::decode;
use crate::formats::encoding::encode;
use crate::formats::{self, Limit, is_word};

/// Why a change is only shown.
pub const WORD_IS_NEVER_WRITTEN: &str = "a Word file is never written";

/// A file as it was read. A byte order mark stays in the text, so it is written back.
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
    encoding: &'static Encoding,
    hash: u128,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<TextFile> {
        let read = || {
            ensure!(!path.is_dir(), "it is a folder, not a file");
            TextFile::from_reader(path, fs::File::open(path)?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Like [`TextFile::read`], but a Word file is the markdown that it amounts to.
    pub fn read_draft(path: &Path) -> Result<TextFile> {
        if !is_word(path) {
            return TextFile::read(path);
        }
        let text = read_bytes(path, Limit::of_draft(path)).and_then(|it| formats::draft(path, it));
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        let hash = xxh3_128(text.as_bytes());
        Ok(TextFile { path: path.to_owned(), text, encoding: encoding_rs::UTF_8, hash })
    }

    /// Standard input, under the path `-`.
    pub fn stdin() -> Result<TextFile> {
        TextFile::from_reader(Path::new("-"), std::io::stdin().lock())
            .context("cannot read standard input")
    }

    fn from_reader(path: &Path, source: impl Read) -> Result<TextFile> {
        let bytes = read_bounded(source, Limit::TEXT)?;
        let hash = xxh3_128(&bytes);
        let (text, encoding) = decode(bytes)?;
        Ok(TextFile { path: path.to_owned(), text, encoding, hash })
    }

    /// Another version of the text, in the file's encoding.
    pub fn encoded(&self, text: &str) -> Result<Vec<u8>> {
        ensure!(
            xxh3_128(&encode(&self.text, self.encoding)?) == self.hash,
            "its encoding, {}, cannot be written back unchanged; save it as UTF-8 first",
            self.encoding.name()
        );
        encode(text, self.encoding)
    }

    /// Replaces the file with `text`, unless someone else has changed it since it was read.
    pub fn replace(&self, text: &str) -> Result<()> {
        let replace = || -> Result<()> {
            let bytes = self.encoded(text)?;
            write_if(&self.path, &bytes, |target| {
                let now = read_bytes(target, Limit::TEXT)?;
                // A hard link to it may have been given the same edit.
                let is_expected = xxh3_128(&now) == self.hash || now == bytes;
                ensure!(is_expected, "it changed on disk meanwhile, so it was left as it is");
                Ok(())
            })
        };
        replace().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// The text of a file that will not be written back, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let text = TextFile::read_draft(path)?.text;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// All of a file, unless it is past the limit.
pub fn read_bytes(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let file = fs::File::open(path)?;
    limit.admit(usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX))?;
    read_bounded(file, limit)
}

pub fn read_stdin() -> Result<String> {
    Ok(TextFile::stdin()?.text)
}

/// Creates or replaces a file in one step, through symbolic links. Its permissions, owner,
/// extended attributes and hard links stay.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    write_if(path, text.as_bytes(), |_| Ok(()))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes `NAME-draft.md`, or the first of `NAME-draft-2.md` and so on that is not there yet.
pub fn save_draft_beside(brief: &Path, text: &str) -> std::io::Result<PathBuf> {
    let stem = brief.file_stem().unwrap_or_default().to_string_lossy();
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let path = brief.with_file_name(format!("{stem}-draft{suffix}.md"));
        match fs::File::create_new(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(text.as_bytes()).map(|()| path),
        }
    }
}

fn write_if(path: &Path, bytes: &[u8], last_check: impl Fn(&Path) -> Result<()>) -> Result<()> {
    uninterrupted(|| write_whole(path, bytes, last_check))
}

fn write_whole(path: &Path, bytes: &[u8], last_check: impl Fn(&Path) -> Result<()>) -> Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    ensure!(!is_word(path) && !is_word(&target), WORD_IS_NEVER_WRITTEN);
    let mut builder = tempfile::Builder::new();
    // The temporary file would otherwise be private. The umask applies to this mode.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = target.parent().context("it is not in a folder")?;
    let mut temporary = builder.prefix(".voicegate-").suffix(".tmp").tempfile_in(folder)?;
    let old = fs::metadata(&target).ok();
    if let Some(old) = &old {
        ensure!(old.is_file(), "it is not a regular file");
        ensure!(!old.permissions().readonly(), "it is read-only");
        #[cfg(unix)]
        copy_owner_and_attributes(&target, old, temporary.as_file());
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    last_check(&target)?;
    if old.is_some_and(|old| has_other_names(&old)) {
        return overwrite(&target, bytes, temporary);
    }
    temporary.persist(&target)?;
    Ok(())
}

/// A rename would part a file from its hard links, so such a file is written in place. Until that
/// has worked, `copy` holds the whole text beside it.
fn overwrite(target: &Path, bytes: &[u8], copy: NamedTempFile) -> Result<()> {
    let mut file = fs::File::options().write(true).open(target)?;
    let written = file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64));
    if let Err(error) = written.and_then(|()| file.sync_all()) {
        let (_, kept) = copy.keep()?;
        return Err(error).with_context(|| format!("the whole text is in {}", kept.display()));
    }
    Ok(())
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// Finder's tags and access lists are extended attributes. What only root may set is left out.
#[cfg(unix)]
fn copy_owner_and_attributes(from: &Path, metadata: &fs::Metadata, to: &fs::File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    fchown(to, Some(metadata.uid()), None).ok();
    fchown(to, None, Some(metadata.gid())).ok();
    for name in xattr::list(from).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(from, &name) {
            to.set_xattr(&name, &value).ok();
        }
    }
}

fn read_bounded(source: impl Read, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16 * 1024);
    source.take(limit.bytes() as u64 + 1).read_to_end(&mut bytes)?;
    limit.admit(bytes.len())?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_of(bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("draft.md");
        fs::write(&path, bytes).unwrap();
        (folder, path)
    }

    #[test]
    fn a_file_keeps_its_encoding_and_byte_order_mark() {
        use encoding_rs::{UTF_8, UTF_16BE, WINDOWS_1252};
        for (mark, encoding) in [("\u{feff}", UTF_8), ("\u{feff}", UTF_16BE), ("", WINDOWS_1252)] {
            let saved = |word| encode(&format!("{mark}Grüße – {word}\r\n"), encoding).unwrap();
            let (_folder, path) = file_of(&saved("alt"));
            let file = TextFile::read(&path).unwrap();
            assert_eq!(file.text, format!("{mark}Grüße – alt\r\n"));
            file.replace(&file.text.replace("alt", "neu")).unwrap();
            assert_eq!(fs::read(&path).unwrap(), saved("neu"));
        }
    }

    #[test]
    fn an_edit_that_the_encoding_cannot_hold_is_refused() {
        let (_folder, path) = file_of(b"K\xf6ln");
        let error = TextFile::read(&path).unwrap().replace("Köln → Bonn").unwrap_err();
        assert!(format!("{error:#}").contains("windows-1252, has no “→”"), "{error:#}");
        assert_eq!(fs::read(&path).unwrap(), b"K\xf6ln");
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_not_overwritten() {
        let (folder, path) = file_of(b"one");
        let file = TextFile::read(&path).unwrap();
        fs::write(&path, "two").unwrap();
        assert!(format!("{:#}", file.replace("three").unwrap_err()).contains("changed on disk"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link_and_permissions_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, path) = file_of(b"one");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let link = folder.path().join("link.md");
        symlink(&path, &link).unwrap();
        TextFile::read(&link).unwrap().replace("two").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&path).unwrap(), "two");
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(unix)]
    #[test]
    fn hard_links_stay_one_file() {
        let (folder, path) = file_of(b"a longer text");
        let twin = folder.path().join("twin.md");
        fs::hard_link(&path, &twin).unwrap();
        TextFile::read(&path).unwrap().replace("short").unwrap();
        assert_eq!(fs::read_to_string(twin).unwrap(), "short");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[cfg(unix)]
    #[test]
    fn extended_attributes_stay() {
        let (_folder, path) = file_of(b"one");
        xattr::set(&path, "user.tag", b"red").expect("the temporary folder takes attributes");
        TextFile::read(&path).unwrap().replace("two").unwrap();
        assert_eq!(xattr::get(&path, "user.tag").unwrap().unwrap(), b"red");
    }
}
