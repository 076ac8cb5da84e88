//! The server's state: open documents, their settings, and keeping their diagnostics current.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use dashmap::DashMap;
use serde_json::Value;
use tower_lsp_server::ls_types::{MessageType, TextDocumentItem, Uri};

use super::diagnostics;
use super::editor::Editor;
use super::jobs::Jobs;
use super::open_document::{OpenDocument, Snapshot, locked};
use super::uris::{self, file_path};
use crate::analysis::Setup;
use crate::document::Kind;
use crate::judge::Judge;
use crate::project::file::read_text;
use crate::project::{Overrides, Resolver};
use crate::providers::{self, JudgeLayer};
use crate::settings::ConfigError;

pub struct Server {
    pub editor: Editor,
    pub jobs: Jobs,
    pub folders: Mutex<Vec<PathBuf>>,
    /// The `voicegate` section of the editor's settings.
    pub options: Mutex<Value>,
    /// Held while the editor is asked for them, so that a command waits for the answer.
    pub options_request: tokio::sync::Mutex<()>,

    pub is_shut_down: AtomicBool,
    documents: DashMap<String, Arc<OpenDocument>>,
    /// Saving an untitled document closes it, and opens a file that inherits its notes.
    last_untitled: Mutex<Option<Arc<OpenDocument>>>,
    pub overrides: Overrides,
    pub resolver: Resolver,
    configs: Mutex<Configs>,
}

#[derive(Default)]
struct Configs {
    /// By the folder of the documents that they apply to.
    last_good: HashMap<Option<PathBuf>, Arc<Setup>>,
    /// By the file that cannot be read.
    reported: HashMap<PathBuf, ConfigError>,
}

impl Server {
    pub fn new(editor: Editor, overrides: Overrides) -> Server {
        Server {
            editor,
            jobs: Jobs::default(),
            folders: Mutex::default(),
            options: Mutex::default(),
            options_request: Default::default(),

            is_shut_down: AtomicBool::new(false),
            documents: DashMap::new(),
            last_untitled: Mutex::default(),
            resolver: Resolver::new(overrides.clone()),
            overrides,
            configs: Mutex::default(),
        }
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<OpenDocument>> {
        self.documents.get(&key(uri)).map(|document| document.clone())
    }

    /// The editor's text of a file, if that is not what is saved.
    pub fn unsaved_text(&self, path: &Path) -> Option<String> {
        let text = String::from(&self.document(&uris::of_file(path)?)?.state.borrow().rope);
        let saved = read_text(path).ok()?;
        // Editors add and drop a byte order mark and line ends by themselves.
        let [own, saved] =
            [&text, &saved].map(|it| it.trim_start_matches('\u{feff}').trim_end().lines());
        let differs = own.ne(saved);
        differs.then_some(text)
    }

    pub fn open(&self, item: TextDocumentItem) -> Arc<OpenDocument> {
        let path = file_path(&item.uri);
        let (setup, fault) = self.setup_for(path.as_deref());
        let document = Arc::new(OpenDocument::new(item.uri, path, &item.text, item.version, setup));
        document.update(|state| state.fault = fault);
        self.inherit_notes(&document);
        if let Some(replaced) = self.documents.insert(key(&document.uri), document.clone()) {
            replaced.update(|state| state.is_closed = true);
        }
        document
    }

    pub fn close(&self, uri: &Uri) {
        if let Some((_, document)) = self.documents.remove(&key(uri)) {
            document.update(|state| state.is_closed = true);
            if document.path.is_none() {
                *locked(&self.last_untitled) = Some(document);
            }
        }
        diagnostics::clear(uri);
    }

    pub async fn saved(&self, uri: &Uri) {
        self.reload().await;
        let Some(saved) = self.document(uri) else { return };
        if self.inherit_notes(&saved) {
            self.publish(&saved).await;
        }
        // A persona is compared with the others of its folder, as they are on disk.
        for other in self.open_documents() {
            let is_neighbour = !Arc::ptr_eq(&other, &saved) && other.folder() == saved.folder();
            if is_neighbour && other.snapshot().await.analysis.document.kind == Kind::Persona {
                other.update(|_| {});
                self.publish(&other).await;
            }
        }
    }

    fn inherit_notes(&self, document: &OpenDocument) -> bool {
        if document.path.is_none() || !document.state.borrow().notes.is_empty() {
            return false;
        }
        let mut untitled = self.open_documents();
        untitled.retain(|other| other.path.is_none());
        untitled.extend(locked(&self.last_untitled).take());
        untitled.iter().any(|other| document.inherit(other))
    }

    fn open_documents(&self) -> Vec<Arc<OpenDocument>> {
        self.documents.iter().map(|document| document.clone()).collect()
    }

    /// Analyses the document and publishes the result, unless a later change has overtaken it.
    pub async fn publish(&self, document: &Arc<OpenDocument>) {
        publish_if_current(document, &*document.snapshot().await);
    }

    /// Like [`Server::publish`], but what needs a search of a large library follows later.
    pub async fn publish_keystroke(&self, document: &Arc<OpenDocument>) {
        let snapshot = document.provisional_snapshot().await;
        publish_if_current(document, &snapshot);
        if snapshot.analysis.is_provisional() {
            let document = document.clone();
            tokio::spawn(async move { publish_if_current(&document, &*document.snapshot().await) });
        }
    }

    /// Checks again each document whose config or profile has changed on disk.
    pub async fn reload(&self) {
        if self.resolver.refresh() {
            self.apply_settings().await;
        }
    }

    pub async fn apply_settings(&self) {
        let mut changed = Vec::new();
        let mut broken = HashSet::new();
        for document in self.open_documents() {
            let (setup, fault) = self.setup_for(document.path.as_deref());
            broken.extend(fault.as_ref().map(|fault| fault.file.clone()));
            let is_same = {
                let state = document.state.borrow();
                Arc::ptr_eq(&setup, &state.setup) && fault == state.fault
            };
            if !is_same {
                document.update(|state| (state.setup, state.fault) = (setup, fault));
                changed.push(document);
            }
        }
        for (mended, _) in
            locked(&self.configs).reported.extract_if(|file, _| !broken.contains(file))
        {
            uris::of_file(&mended).inspect(diagnostics::clear);
        }
        for document in &changed {
            self.publish(document).await;
        }
        if !changed.is_empty() {
            self.editor.refresh_annotations();
        }
    }

    pub async fn chosen_judge(&self) -> Result<Option<Judge>> {
        drop(self.options_request.lock().await);
        let chosen = locked(&self.options).get("judge").cloned().unwrap_or_default();
        let layer: Option<JudgeLayer> = serde_json::from_value(chosen)
            .context("The editor's `judge` setting cannot be read")?;
        let layer = layer.unwrap_or_default();
        if self.editor.abilities().own.models {
            providers::choose_in_editor(&layer, self.editor.clone())
        } else {
            providers::choose(&layer)
        }
    }

    /// The folder that a document belongs to, for new settings and for untitled documents.
    pub fn home_folder(&self, path: Option<&Path>) -> Option<PathBuf> {
        let folders = locked(&self.folders);
        let Some(path) = path else { return folders.first().cloned() };
        let holding = folders.iter().filter(|folder| path.starts_with(folder)).max();
        holding.cloned().or_else(|| path.parent().map(Path::to_owned))
    }

    /// A broken config or profile is reported once, and the last good settings serve meanwhile.
    fn setup_for(&self, path: Option<&Path>) -> (Arc<Setup>, Option<ConfigError>) {
        let folder = match path {
            Some(path) => Resolver::absolute(path).parent().map(Path::to_owned),
            None => self.home_folder(None),
        };
        let loaded = self.resolver.for_folder(folder.as_deref());
        let mut configs = locked(&self.configs);
        let error = match loaded {
            Ok(setup) => {
                configs.last_good.insert(folder, setup.clone());
                return (setup, None);
            }
            Err(error) => error,
        };
        if configs.reported.insert(error.file.clone(), error.clone()).as_ref() != Some(&error) {
            self.editor.show(MessageType::ERROR, &error.to_string());
            uris::of_file(&error.file)
                .inspect(|uri| diagnostics::publish_config_error(uri, &error));
        }
        let came_from_that_file = |setup: &&Arc<Setup>| {
            setup.settings.file.as_ref() == Some(&error.file)
                || setup.profile.as_ref().is_some_and(|it| Some(&*it.folder) == error.file.parent())
        };
        let of_other_folder = configs.last_good.values().find(came_from_that_file).cloned();
        let setup = configs.last_good.entry(folder).or_insert(of_other_folder.unwrap_or_default());
        (setup.clone(), Some(error))
    }
}

fn publish_if_current(document: &OpenDocument, snapshot: &Snapshot) {
    // Holding the state keeps a later version from being published first.
    let state = document.state.borrow();
    if state.is_as_in(snapshot) {
        diagnostics::publish(&document.uri, snapshot);
    }
}

/// One file's URI can be encoded in several ways.
fn key(uri: &Uri) -> String {
    file_path(uri)
        .map_or_else(|| uri.as_str().to_owned(), |path| path.to_string_lossy().into_owned())
}
