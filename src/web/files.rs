//! The files that the page holds in place of a project's folder, and the setup that they make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::protocol::{Dropped, FileName, Learned, Role, TextFile};
use super::shelf::{Handed, Source, is_named};
use super::{Desk, sentence};
use crate::analysis::{Canon, CanonFile, Setup};
use crate::formats::{self, Limit, html};
use crate::operations::profile::{self, Samples, why_no_sample};
use crate::settings::{ConfigError, FILE_NAME, Settings};
use crate::sources::SourceFile;
use crate::text::{count, plain, with_plain_line_ends, without_asides};
use crate::voice::Profile;
use crate::voice::profile::{FILES, FINGERPRINT_FILE, PROFILE_FILE};
use crate::voice::sections::{HEAD, with_section};

/// Each file by its name. An error is the cause alone.
type Texts = BTreeMap<String, Result<String, String>>;

#[derive(Default)]
pub struct Files {
    /// The config and the profile.
    own: Texts,
    canon: Texts,
    sources: BTreeMap<String, Source>,
    samples: BTreeMap<String, Vec<u8>>,
    /// Counts the changes that a setup depends on.
    pub revision: u64,
}

impl Files {
    /// With the fault, if the config or the profile cannot be read and defaults stand in for it.
    pub fn setup(&self, reflection: &str) -> (Setup, Option<ConfigError>) {
        let (settings, profile) = (self.settings(), self.profile());
        let fault = settings.as_ref().err().or(profile.as_ref().err()).cloned();
        let settings = settings.unwrap_or_default();
        let sources = self.sources.clone().into_iter().collect();
        let shelf = Handed::new(sources, !settings.library.is_empty(), reflection);
        let canon = self.canon(&settings.brand.canon);
        (Setup::new(settings, profile.unwrap_or(None)).backed_by(canon, Arc::new(shelf)), fault)
    }

    /// The config after `edit`.
    pub fn edited_config(&self, edit: impl Fn(&str) -> Result<String>) -> Result<TextFile> {
        let text = edit(&self.own_text(FILE_NAME)?.unwrap_or_default())?;
        Ok(TextFile { role: Role::Settings, name: FILE_NAME, text })
    }

    /// `Voice_Profile.md` after `edit`.
    pub fn edited_profile(&self, edit: impl Fn(String) -> String) -> Result<TextFile> {
        let text = edit(self.own_text(PROFILE_FILE)?.unwrap_or(HEAD.to_owned()));
        Ok(TextFile { role: Role::Profile, name: PROFILE_FILE, text })
    }

    fn own_text(&self, name: &str) -> Result<Option<String>, ConfigError> {
        let fault = |cause| ConfigError { file: name.into(), line: None, cause };
        self.own.get(name).cloned().transpose().map_err(fault)
    }

    fn settings(&self) -> Result<Settings, ConfigError> {
        match self.own_text(FILE_NAME)? {
            Some(text) => Settings::from_toml(&text, Path::new(FILE_NAME)),
            None => Ok(Settings::default()),
        }
    }

    fn profile(&self) -> Result<Option<Profile>, ConfigError> {
        profile::read(Path::new(""), |name| self.own_text(name).map_err(|it| anyhow!(it.cause)))
    }

    /// What the config has `named` is the project's, in its order. The rest is the writer's own.
    fn canon(&self, named: &[PathBuf]) -> Canon {
        let mut canon = Canon::default();
        let place_of = |name: &str| named.iter().position(|path| is_named(name, path));
        for (name, text) in &self.canon {
            let files =
                if place_of(name).is_some() { &mut canon.of_project } else { &mut canon.of_user };
            match text {
                Ok(text) => files.push(CanonFile { path: name.into(), text: without_asides(text) }),
                Err(cause) => canon.fault = Some(plain::line(&format!("{name}: {cause}"))),
            }
        }
        canon.of_project.sort_by_key(|file| place_of(&file.path.to_string_lossy()));
        let is_lacking = |path: &&PathBuf| !self.canon.keys().any(|name| is_named(name, path));
        if let Some(path) = named.iter().find(is_lacking) {
            canon.fault = Some(plain::line(&format!("add {} under “Your files”", path.display())));
        }
        canon
    }
}

impl Desk {
    pub(super) fn read_draft(&mut self, name: String) -> Result<String> {
        text_of(&name, std::mem::take(&mut self.bytes)).context(format!("cannot read {name}"))
    }

    pub(super) fn read_html(&mut self, html: String) -> Result<String> {
        Ok(html::markdown(&html))
    }

    /// None for a draft. Settings and a profile are known by their names, wherever they are dropped.
    pub(super) fn place_of(
        &mut self,
        Dropped { name, size, role }: Dropped,
    ) -> Result<Option<FileName>> {
        let limit = if role == Some(Role::Source) { Limit::of_source } else { Limit::of_draft };
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        limit(Path::new(&name)).admit(size).with_context(|| format!("cannot read {name}"))?;
        Ok(if name.ends_with(".toml") || role == Some(Role::Settings) {
            Some(FileName { role: Role::Settings, name: FILE_NAME.to_owned() })
        } else if FILES.contains(&name.as_str()) {
            Some(FileName { role: Role::Profile, name })
        } else {
            role.map(|role| FileName { role, name })
        })
    }

    /// A file that cannot be read is kept too, so that nothing passes without it. Gives the cause.
    pub(super) fn keep(&mut self, FileName { role, name }: FileName) -> Result<Option<String>> {
        let (files, bytes) = (&mut self.files, std::mem::take(&mut self.bytes));
        let text = |bytes| text_of(&name, bytes).map_err(|error| format!("{error:#}"));
        files.revision += 1;
        let problem = match role {
            Role::Settings => {
                files.own.insert(name.clone(), text(bytes));
                files.settings().err().map(|it| it.to_string())
            }
            Role::Profile => {
                files.own.insert(name.clone(), text(bytes));
                files.profile().err().filter(|it| it.file == name).map(|it| it.to_string())
            }
            Role::Canon => {
                files.canon.insert(name.clone(), text(bytes));
                files.canon[&name].clone().err()
            }
            Role::Source => {
                files.sources.insert(name.clone(), source(&name, bytes));
                files.sources[&name].clone().err()
            }
            Role::Sample => {
                files.samples.insert(name, bytes);
                None
            }
        };
        Ok(problem)
    }

    pub(super) fn forget(&mut self, FileName { role, name }: FileName) -> Result<()> {
        let files = &mut self.files;
        files.revision += 1;
        match role {
            Role::Settings | Role::Profile => _ = files.own.remove(&name),
            Role::Canon => _ = files.canon.remove(&name),
            Role::Source => _ = files.sources.remove(&name),
            Role::Sample => _ = files.samples.remove(&name),
        }
        Ok(())
    }

    pub(super) fn settings(&mut self, _: ()) -> Result<String> {
        Ok(self.files.own_text(FILE_NAME).ok().flatten().unwrap_or_default())
    }

    /// Builds the profile from all the samples so far.
    pub(super) fn learn(&mut self, _: ()) -> Result<Learned> {
        let (mut samples, handed) = (Samples::default(), &self.files.samples);
        for (name, bytes) in handed {
            // As the writer chose each file, HTML counts as it does in a folder of posts.
            let among_posts = Path::new("posts").join(name);
            match why_no_sample(&among_posts, |sibling| handed.contains_key(sibling)) {
                Some(reason) => samples.skip(Path::new(name), reason),
                None => samples.add(Path::new(name), bytes.clone()),
            }
        }
        let built = profile::build(samples, Path::new(""))?;
        let markers = self.files.edited_profile(|profile| {
            let sections = built.sections().into_iter();
            sections.fold(profile, |profile, (name, body)| with_section(&profile, name, &body))
        })?;
        let text = built.fingerprint.to_json()?;
        let (samples, words) = (built.fingerprint.samples, built.fingerprint.words);
        let read = format!("Read {} with {}.", count(samples, "sample"), count(words, "word"));
        let failures = built.samples.failures.iter().map(sentence).collect();
        Ok(Learned {
            files: vec![markers, TextFile { role: Role::Profile, name: FINGERPRINT_FILE, text }],
            lines: [vec![read], failures, built.samples.skipped.clone(), built.advice()].concat(),
        })
    }
}

/// The page's editor has one kind of line end, and no byte order mark.
fn text_of(name: &str, bytes: Vec<u8>) -> Result<String> {
    let text = formats::draft(Path::new(name), bytes)?;
    Ok(with_plain_line_ends(text.trim_start_matches('\u{feff}')).replace("\r\n", "\n"))
}

fn source(name: &str, bytes: Vec<u8>) -> Source {
    let works = formats::source(Path::new(name), bytes)
        .and_then(|works| works.context("it is a script, and so no source"))
        .map_err(|error| plain::line(&format!("cannot read {name}: {}", error.root_cause())))?;
    Ok(Arc::new(SourceFile::new(plain::printable_line(name), name.into(), works)))
}
