//! Which personas review.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::document::{Document, Kind, ParseOptions};
use crate::persona::Persona;
use crate::text::plain;

/// A file's text or why it has none, and its path.
type ReadFile = (Result<String>, PathBuf);

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub personas: Vec<Persona>,
    /// Persona files that cannot review, each with the cause. They are reported, never skipped.
    pub unusable: Vec<(String, String)>,
}

impl Panel {
    /// With no `names`: every persona in the writer's `folder`, or else the built-in ones.
    /// A name is looked for in the folder first.
    pub fn choose(folder: Option<(&Path, Vec<ReadFile>)>, names: &[String]) -> Result<Panel> {
        let (mut panel, has_folder) = (Panel::default(), folder.is_some());
        if let Some((folder, files)) = folder {
            files.into_iter().for_each(|(text, file)| panel.add_file(&file, text));
            ensure!(
                !names.is_empty() || panel.names().next().is_some(),
                "there is no persona in {}; `voicegate persona new NAME` starts one",
                folder.display()
            );
        }
        if !has_folder || !names.is_empty() {
            let mut built_in = Persona::built_in();
            built_in.retain(|persona| !panel.has(&persona.name));
            panel.personas.extend(built_in);
        }
        if let Some(unknown) = names.iter().find(|name| !panel.has(name)) {
            let known: Vec<&str> = panel.names().collect();
            anyhow::bail!(
                "there is no persona “{}”; there are: {}",
                plain::line(unknown),
                known.join(", ")
            );
        }
        let is_chosen =
            |name: &str| names.is_empty() || names.iter().any(|it| it.eq_ignore_ascii_case(name));
        panel.personas.retain(|persona| is_chosen(&persona.name));
        panel.unusable.retain(|(name, _)| is_chosen(name));
        Ok(panel)
    }

    fn add_file(&mut self, file: &Path, text: Result<String>) {
        let stem = plain::shortened(&file.file_stem().unwrap_or_default().to_string_lossy(), 60);
        let read = || {
            let text = text?;
            // A README may share the folder.
            if Document::parse(&text, ParseOptions::default()).kind != Kind::Persona {
                return Ok(None);
            }
            let persona = Persona::parse(&text, &stem)?;
            ensure!(!self.has(&persona.name), "another persona is called {} too", persona.name);
            Ok(Some(persona))
        };
        match read() {
            Ok(persona) => self.personas.extend(persona),
            Err(error) => {
                self.unusable.push((stem, plain::line(&format!("{}: {error:#}", file.display()))))
            }
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let usable = self.personas.iter().map(|persona| persona.name.as_str());
        usable.chain(self.unusable.iter().map(|(name, _)| name.as_str()))
    }

    fn has(&self, name: &str) -> bool {
        self.names().any(|known| known.eq_ignore_ascii_case(name))
    }
}
