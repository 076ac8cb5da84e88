//! The personas of one folder, and the one rule that needs more than one file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use anyhow::{Context, Result};
use dashmap::DashMap;

use crate::analysis::Analysis;
use crate::document::{Document, Kind, ParseOptions};
use crate::persona::{gist, phrases};
use crate::project::file::read_text;
use crate::project::walk::is_markdown;
use crate::rules::{Finding, RuleId};
use crate::text::{Span, excerpt};

const COMPARED: [(&str, RuleId, &str); 2] = [
    ("primary_concern", RuleId::PERSONA_SHARED_CONCERN, "concern"),
    ("characteristic_objections", RuleId::PERSONA_SHARED_OBJECTION, "objection"),
];

/// The gist of each compared value, with its key.
type Traits = HashMap<(&'static str, String), Span>;

/// The traits of each file as last read, so that a keystroke costs only a look at the folder.
static KNOWN: LazyLock<DashMap<PathBuf, (Stamp, Arc<Traits>)>> = LazyLock::new(DashMap::new);

type Stamp = (SystemTime, u64);

/// If `analysis` is of a persona, adds a finding for each concern or objection that another one in
/// its folder has too. This reads the disk, which is why it is no part of the analysis itself.
pub fn check_neighbours(analysis: &mut Analysis, path: &Path) {
    let Some(folder) = path.parent().filter(|_| analysis.document.kind == Kind::Persona) else {
        return;
    };
    let mut own = traits(&analysis.document);
    let others = files_in(folder).unwrap_or_default().into_iter();
    for other in others.filter(|other| other.file_name() != path.file_name()) {
        let Some(theirs) = traits_of_file(&other) else { continue };
        let name = excerpt(&other.file_name().unwrap_or_default().to_string_lossy(), 60);
        for ((key, _), span) in own.extract_if(|it, _| theirs.contains_key(it)) {
            for (_, rule, noun) in COMPARED.iter().filter(|it| it.0 == key) {
                analysis.add(Finding::new(*rule, span, &format!("{name} has the same {noun}.")));
            }
        }
    }
}

/// The markdown files directly in `folder`, by name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let paths = entries.filter_map(|it| Some(it.ok()?.path()));
    let mut files: Vec<PathBuf> = paths.filter(|it| is_markdown(it) && it.is_file()).collect();
    files.sort();
    Ok(files)
}

fn traits_of_file(path: &Path) -> Option<Arc<Traits>> {
    let metadata = path.metadata().ok()?;
    let stamp = (metadata.modified().ok()?, metadata.len());
    if let Some(known) = KNOWN.get(path).filter(|known| known.0 == stamp) {
        return Some(known.1.clone());
    }
    let traits = Arc::new(traits(&Document::parse(read_text(path).ok()?, ParseOptions::default())));
    KNOWN.insert(path.to_owned(), (stamp, traits.clone()));
    Some(traits)
}

fn traits(document: &Document) -> Traits {
    let of_key = |(key, ..): (&'static str, RuleId, &str)| {
        phrases(document, key).into_iter().map(move |(phrase, span)| ((key, gist(&phrase)), span))
    };
    COMPARED.into_iter().flat_map(of_key).collect()
}
