//! Reads files in the encodings that editors and word processors save, and writes them back so.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use xxhash_rust::xxh3::xxh3_128;

use crate::text::MAX_FILE_BYTES;

/// A file as it was read. A byte order mark stays in the text, so it is written back.
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
    encoding: &'static Encoding,
    hash: u128,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<TextFile> {
        let read = || -> Result<TextFile> {
            ensure!(!path.is_dir(), "it is a folder, not a file");
            let bytes = read_bounded(fs::File::open(path)?)?;
            let hash = xxh3_128(&bytes);
            let (text, encoding) = decode(bytes)?;
            Ok(TextFile { path: path.to_owned(), text, encoding, hash })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Replaces the file with `text`, unless someone else has changed it since it was read.
    pub fn replace(&self, text: &str) -> Result<()> {
        let replace = || -> Result<()> {
            let bytes = encode(text, self.encoding)?;
            write_if(&self.path, &bytes, |target| {
                let is_same = xxh3_128(&read_bounded(fs::File::open(target)?)?) == self.hash;
                ensure!(is_same, "it changed on disk meanwhile, so it was left as it is");
                Ok(())
            })
        };
        replace().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// The text of a file that will not be written back, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let text = TextFile::read(path)?.text;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

pub fn read_stdin() -> Result<String> {
    let read = || Ok::<_, anyhow::Error>(decode(read_bounded(std::io::stdin().lock())?)?.0);
    read().context("cannot read standard input")
}

/// Creates or replaces a file in one step, through symbolic links and keeping its permissions.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    write_if(path, text.as_bytes(), |_| Ok(()))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write_if(path: &Path, bytes: &[u8], last_check: impl Fn(&Path) -> Result<()>) -> Result<()> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    // The temporary file would otherwise be private. The umask applies to this mode.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = target.parent().context("it is not in a folder")?;
    let mut temporary = builder.prefix(".voicegate-").suffix(".tmp").tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&target) {
        ensure!(old.is_file(), "it is not a regular file");
        ensure!(!old.permissions().readonly(), "it is read-only");
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and for anyone else it is theirs already.
            fchown(temporary.as_file(), Some(old.uid()), Some(old.gid())).ok();
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    last_check(&target)?;
    temporary.persist(&target)?;
    Ok(())
}

fn read_bounded(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16 * 1024);
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "it is larger than the limit of 10 MB");
    Ok(bytes)
}

/// Decodes the bytes of a text file, and says in which encoding they were.
pub fn decode(bytes: Vec<u8>) -> Result<(String, &'static Encoding)> {
    const FOREIGN: &[(&[u8], &str)] = &[
        (b"PK\x03\x04", "a word processor's document or an archive"),
        (b"\xD0\xCF\x11\xE0", "a word processor's document"),
        (b"{\\rtf", "rich text (RTF)"),
        (b"%PDF-", "a PDF"),
        (b"\xFF\xFE\0\0", "UTF-32"),
    ];
    if let Some((_, format)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        bail!("it is {format}; save it as markdown or plain text in UTF-8");
    }
    let (text, encoding) = match utf16_order(&bytes) {
        Some(order) => {
            let text = order.decode_without_bom_handling_and_without_replacement(&bytes);
            (text.context("it is UTF-16 that is damaged or cut off")?.into_owned(), order)
        }
        None => match String::from_utf8(bytes) {
            Ok(text) => (text, UTF_8),
            Err(error) => {
                let (valid, bytes) = (error.utf8_error().valid_up_to(), error.as_bytes());
                if is_mostly_utf8(bytes) {
                    let line = bytes[..valid].iter().filter(|&&byte| byte == b'\n').count() + 1;
                    bail!("it is UTF-8 with a byte of another encoding on line {line}");
                }
                (WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(), WINDOWS_1252)
            }
        },
    };
    ensure!(!text.contains('\0'), "it holds NUL bytes, so it is not a text file");
    Ok((text, encoding))
}

/// Reading such a file as Windows-1252 would garble every character that is right in it.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut right, mut wrong) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        right += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        wrong += usize::from(!chunk.invalid().is_empty());
    }
    right >= wrong
}

/// Without a byte order mark, UTF-16 shows in Latin text as a zero in every other byte.
fn utf16_order(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return (marked != UTF_8).then_some(marked);
    }
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |from| head.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let is_high_half = |from| zeros(from) * 4 > head.len() && zeros(1 - from) * 16 <= head.len();
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|it| is_high_half(it.0)).map(|it| it.1)
}

fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>> {
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    let (bytes, _, is_lossy) = encoding.encode(text);
    if is_lossy {
        let lost: String =
            text.chars().filter(|c| encoding.encode(&c.to_string()).2).take(1).collect();
        bail!("its encoding, {}, has no “{lost}”; save it as UTF-8 first", encoding.name());
    }
    Ok(bytes.into_owned())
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
        for (mark, encoding) in
            [("\u{feff}", UTF_8), ("\u{feff}", UTF_16BE), ("", UTF_16LE), ("", WINDOWS_1252)]
        {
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

    #[test]
    fn what_is_not_text_is_named() {
        let cause = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().to_string();
        assert!(cause(b"PK\x03\x04...").contains("word processor"));
        assert!(cause(b"{\\rtf1 Hello}").contains("RTF"));
        assert!(cause(b"\x89PNG\0\0\0\rIHDR and a good deal more").contains("NUL"));
        assert!(cause(b"Gr\xc3\xbc\xc3\x9fe\nK\xf6ln").contains("line 2"));
    }
}
