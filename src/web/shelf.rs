//! The sources and the reflection that the writer has handed to the page.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::analysis::reflection::Reflection;
use crate::analysis::{Claim, Reflected, Shelf};
use crate::sources::{Library, SourceFile, Verdict};
use crate::text::{plain, without_asides};

/// Typing in an excerpt makes a new verdict with each letter.
const MOST_VERDICTS: usize = 4096;

/// The error is a plain line that names the file and the cause.
pub type Source = Result<Arc<SourceFile>, String>;

#[derive(Debug)]
pub struct Handed {
    sources: Vec<(String, Source)>,
    /// The config names a library, so quotes are meant to be held to one.
    expects_library: bool,
    reflection: Option<Arc<Reflection>>,
    verdicts: Mutex<HashMap<Claim, Option<Arc<Verdict>>>>,
}

impl Handed {
    pub fn new(sources: Vec<(String, Source)>, expects_library: bool, reflection: &str) -> Handed {
        let reflection = (!reflection.trim().is_empty()).then(|| {
            Arc::new(Reflection::parse("reflection.md".into(), &without_asides(reflection)))
        });
        Handed { sources, expects_library, reflection, verdicts: Mutex::default() }
    }

    /// `lacking` says what is wrong if no source is `wanted`.
    fn library_of(&self, wanted: impl Fn(&str) -> bool, lacking: String) -> Arc<Library> {
        let mut library = Library::default();
        for (_, source) in self.sources.iter().filter(|it| wanted(&it.0)) {
            match source {
                Ok(file) => library.files.push(file.clone()),
                Err(cause) => library.unread.push(cause.clone()),
            }
        }
        if library.files.is_empty() && library.unread.is_empty() {
            library.unread.push(plain::line(&lacking));
        }
        Arc::new(library)
    }
}

impl Shelf for Handed {
    fn reflection(&self, _: &Path, named: Option<&str>) -> Reflected {
        match (&self.reflection, named) {
            (None, Some(name)) => Err(plain::line(&format!("paste {name} in under “Full run”"))),
            (reflection, _) => Ok(reflection.clone()),
        }
    }

    fn library(&self) -> Option<Arc<Library>> {
        let lacking = || "your settings name a library, and no source was added".to_owned();
        let is_meant = self.expects_library || !self.sources.is_empty();
        is_meant.then(|| self.library_of(|_| true, lacking()))
    }

    fn look_up(&self, _: Option<&Path>, claim: &Claim) -> Option<Arc<Verdict>> {
        let look_up = || {
            let library = match &claim.file {
                Some(file) => self.library_of(
                    |name| is_named(name, Path::new(file)),
                    format!("{file} is not among your sources"),
                ),
                None => self.library()?,
            };
            Some(Arc::new(library.look_up(&claim.excerpt, claim.author.as_deref())))
        };
        let mut verdicts = self.verdicts.lock().expect("a panic ends the engine");
        if verdicts.len() >= MOST_VERDICTS {
            verdicts.clear();
        }
        verdicts.entry(claim.clone()).or_insert_with(look_up).clone()
    }

    fn is_slow(&self, _: Option<&Path>, _: &Claim) -> bool {
        false
    }
}

/// A browser tells a file's name, and not its folder.
pub fn is_named(name: &str, path: &Path) -> bool {
    path.file_name().is_some_and(|it| it == name)
}
