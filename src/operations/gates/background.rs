//! What the judge is told beside the script: the brand, the canon and the writer's reflection.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::reflection::Reflection;
use crate::document::frontmatter::Value;
use crate::judge::{Judge, fenced, without_asides};
use crate::operations::DraftFile;
use crate::project::Project;
use crate::project::file::read_text;
use crate::settings::Settings;
use crate::text::plain;

/// Far more than any context holds beside a script.
const MOST_BYTES: u64 = 512 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Background {
    /// The brand and canon as part of a prompt. With neither, it is empty.
    pub brand: String,
    pub reflection: Option<Reflection>,
    /// Why a reflection that seems to be meant was not read.
    pub reflection_problem: Option<String>,
}

impl Background {
    /// Canon that cannot be read is an error, as a pass without it would not be the pass that the
    /// writer asked for. A reflection that cannot be read is only reported.
    pub fn load(script: DraftFile, judge: &Judge) -> Result<Self> {
        let brand = brand(script.analysis.settings(), judge)?;
        Ok(match reflection(script) {
            Ok(reflection) => Self { brand, reflection, reflection_problem: None },
            Err(error) => {
                let problem = plain::line(&format!("The reflection was not read: {error:#}."));
                Self { brand, reflection: None, reflection_problem: Some(problem) }
            }
        })
    }

    /// The reflection's text, unless there is none or the writer has yet to fill it in.
    pub fn thought(&self) -> Option<&str> {
        self.reflection.as_ref().map(|it| it.thought.as_str()).filter(|it| !it.is_empty())
    }

    /// The canon files in force, with their texts: the project's, then the user's own.
    pub fn canon(settings: &Settings, user_canon: &[PathBuf]) -> Result<Vec<(PathBuf, String)>> {
        let own = settings.brand.canon.iter().map(|path| Project::of(settings)?.file(path));
        let read = |file: PathBuf| read_notes(&file).map(|text| (file, text));
        let files = own.chain(user_canon.iter().cloned().map(Ok)).map(|file| file.and_then(read));
        files.collect::<Result<_>>().context("the canon cannot be read")
    }
}

fn brand(settings: &Settings, judge: &Judge) -> Result<String> {
    let brand = &settings.brand;
    let mut facts = Vec::new();
    if brand.creator != "the writer" {
        facts.push(format!("The writer is {}.", brand.creator));
    }
    if !brand.ventures.is_empty() {
        facts.push(format!("The writer's own ventures: {}.", brand.ventures.join("; ")));
    }
    let mut notes: Vec<String> = facts.iter().map(|fact| fenced("brand", fact)).collect();
    let canon = Background::canon(settings, judge.user_canon())?;
    notes.extend(canon.iter().map(|(_, text)| fenced("canon", text)));
    let introduction = include_str!("prompts/canon.txt");
    Ok(if notes.is_empty() { String::new() } else { format!("{introduction}{}\n", notes.concat()) })
}

fn reflection(script: DraftFile) -> Result<Option<Reflection>> {
    let key = script.analysis.document.value("reflection").filter(|it| it.value != Value::Null);
    let name =
        key.map(|node| node.text().context("`reflection` must name one file")).transpose()?;
    let name = name.filter(|name| !name.trim().is_empty());
    let Some((path, folder)) = script.path.and_then(|path| Some((path, path.parent()?))) else {
        ensure!(name.is_none(), "save the script first, so that the file can be found");
        return Ok(None);
    };
    let project = Project::around(folder)?;
    let file = match name {
        Some(name) => [folder, project.root()]
            .map(|it| it.join(name))
            .into_iter()
            .find(|it| it.exists())
            .with_context(|| format!("cannot find {name}"))?,
        None => match Reflection::beside(path, folder)? {
            Some(file) => file,
            None => return Ok(None),
        },
    };
    Ok(Some(Reflection::parse(&read_notes(&project.file(&file)?)?)))
}

fn read_notes(file: &Path) -> Result<String> {
    let is_small = file.metadata().map_or(true, |metadata| metadata.len() <= MOST_BYTES);
    ensure!(is_small, "{} is larger than the limit of {} KB", file.display(), MOST_BYTES / 1024);
    ensure!(file.is_file() || !file.exists(), "{} is not a regular file", file.display());
    Ok(without_asides(&read_text(file)?.replace("\r\n", "\n")))
}
