//! The canon and the reflections on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};

use super::file::{read_text, write_atomically};
use super::library::Sources;
use super::watch::{Watch, locked};
use super::{Project, UserConfig, user};
use crate::analysis::reflection::Reflection;
use crate::analysis::{Canon, CanonFile, Claim, Reflected, Shelf};
use crate::settings::Settings;
use crate::sources::{Library, Verdict};
use crate::text::{plain, without_asides};

/// Far more than any context holds beside a script.
const MOST_BYTES: u64 = 512 * 1024;

#[derive(Debug)]
pub struct Disk {
    watch: Arc<Watch>,
    confined_to: Option<PathBuf>,
    /// By the script, and the name that it gives.
    reflections: Mutex<HashMap<(PathBuf, Option<String>), Reflected>>,
    sources: Sources,
}

impl Disk {
    pub fn new(settings: &Settings, watch: Arc<Watch>) -> Disk {
        let sources = Sources::new(settings, watch.clone());
        Disk {
            sources,
            watch,
            confined_to: settings.confined_to.clone(),
            reflections: Mutex::default(),
        }
    }

    fn find_reflection(&self, script: &Path, named: Option<&str>) -> Result<Option<Reflection>> {
        let folder = script.parent().context("the script is in no folder")?;
        let project = || anyhow::Ok(Project::around(folder)?.within(self.confined_to.as_deref()));
        let file = if let Some(name) = named {
            let project = project()?;
            let places = [folder, project.root()].map(|it| it.join(name));
            let found = places.iter().find(|it| self.watch.file(it) || it.exists());
            project.file(found.with_context(|| format!("cannot find {name}"))?)?
        } else {
            let mut beside = self.watch.listing(folder, Reflection::is_named_as_one);
            beside.retain(|file| file != script);
            match beside.as_slice() {
                [] => return Ok(None),
                [file] => project()?.file(file)?,
                files => {
                    let names = files.iter().filter_map(|it| it.file_name()?.to_str());
                    let names = names.collect::<Vec<_>>().join(", ");
                    bail!("it is ambiguous ({names}); name one with a `reflection` key")
                }
            }
        };
        let text = read_notes(&file, &self.watch)?;
        Ok(Some(Reflection::parse(file, &text)))
    }
}

impl Shelf for Disk {
    fn reflection(&self, script: &Path, named: Option<&str>) -> Reflected {
        let find = || match self.find_reflection(script, named) {
            Ok(found) => Ok(found.map(Arc::new)),
            Err(error) => Err(plain::line(&format!("{error:#}"))),
        };
        let key = (script.to_owned(), named.map(str::to_owned));
        locked(&self.reflections).entry(key).or_insert_with(find).clone()
    }

    fn library(&self) -> Option<Arc<Library>> {
        self.sources.library()
    }

    fn look_up(&self, script: Option<&Path>, claim: &Claim) -> Option<Arc<Verdict>> {
        self.sources.look_up(script, claim)
    }

    fn is_slow(&self, script: Option<&Path>, claim: &Claim) -> bool {
        self.sources.is_slow(script, claim)
    }
}

/// The project's canon, then the user's own.
pub fn canon(settings: &Settings, watch: &Watch) -> Canon {
    let mut fault = None;
    let mut read = |path: Result<PathBuf>| {
        let file = path.and_then(|path| Ok(CanonFile { text: read_notes(&path, watch)?, path }));
        file.map_err(|error| _ = fault.get_or_insert(plain::line(&format!("{error:#}")))).ok()
    };
    let in_project = |name: &PathBuf| {
        let project = Project::of(settings)?;
        watch.file(&project.root().join(name));
        project.file(name)
    };
    let of_project = settings.brand.canon.iter().map(in_project).filter_map(&mut read).collect();
    user::config_file().inspect(|file| _ = watch.file(file));
    let own = match <UserConfig>::load() {
        Ok(config) => config.canon.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    };
    let of_user = own.into_iter().filter_map(read).collect();
    Canon { of_project, of_user, fault }
}

/// Starts a reflection on `script` that opens with the judge's question, unless there is one.
/// It gives the file, and its name for the `reflection` key. The file lies in a folder of its
/// own, as one beside the script would count for the script's neighbours too.
pub fn start_reflection(script: &Path, question: &str) -> Result<(PathBuf, String)> {
    let (folder, stem) =
        script.parent().zip(script.file_stem()).context("save the script first")?;
    // The name has to be a plain value in YAML.
    let stem = stem.to_string_lossy().replace([':', '#'], "-");
    let name = format!("reflections/{}.md", plain::line(&stem));
    let file = Project::around(folder)?.resolve(&folder.join(&name))?;
    if !file.exists() {
        std::fs::create_dir_all(file.parent().unwrap_or(folder))
            .with_context(|| format!("cannot create {}", file.display()))?;
        let text = include_str!("reflection.md").replace("{{question}}", &plain::comment(question));
        write_atomically(&file, &text)?;
    }
    Ok((file, name))
}

fn read_notes(file: &Path, watch: &Watch) -> Result<String> {
    watch.file(file);
    let is_small = file.metadata().map_or(true, |metadata| metadata.len() <= MOST_BYTES);
    ensure!(is_small, "{} is larger than the limit of {} KB", file.display(), MOST_BYTES / 1024);
    ensure!(file.is_file() || !file.exists(), "{} is not a regular file", file.display());
    Ok(without_asides(&read_text(file)?.replace("\r\n", "\n")))
}
