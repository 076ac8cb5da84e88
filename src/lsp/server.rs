//! The server's state: open documents, their settings, and keeping their diagnostics current.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use serde_json::Value;
use tower_lsp_server::ls_types::{MessageType, TextDocumentItem, Uri};

use super::commands::Jobs;
use super::diagnostics;
use super::editor::Editor;
use super::open_document::{OpenDocument, locked};
use super::uris::{self, file_path};
use crate::analysis::Setup;
use crate::project::{Overrides, Resolver};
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
    resolver: Resolver,
    configs: Mutex<Configs>,
}

/// By the path of the config file.
#[derive(Default)]
struct Configs {
    last_good: HashMap<PathBuf, Arc<Setup>>,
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
            resolver: Resolver::new(overrides),
            configs: Mutex::default(),
        }
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<OpenDocument>> {
        self.documents.get(&key(uri)).map(|document| document.clone())
    }

    pub fn open(&self, item: TextDocumentItem) -> Arc<OpenDocument> {
        let path = file_path(&item.uri);
        let setup = self.setup_for(path.as_deref());
        let document = Arc::new(OpenDocument::new(item.uri, path, &item.text, item.version, setup));
        if let Some(replaced) = self.documents.insert(key(&document.uri), document.clone()) {
            replaced.update(|state| state.is_closed = true);
        }
        document
    }

    pub fn close(&self, uri: &Uri) {
        if let Some((_, document)) = self.documents.remove(&key(uri)) {
            document.update(|state| state.is_closed = true);
        }
        diagnostics::clear(uri);
    }

    /// Analyses the document and publishes the result, unless a later change has overtaken it.
    pub async fn publish(&self, document: &Arc<OpenDocument>) {
        let snapshot = document.snapshot().await;
        // Holding the state keeps a later version from being published first.
        let state = document.state.borrow();
        if state.is_as_in(&snapshot) {
            diagnostics::publish(&document.uri, &snapshot);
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
        for document in self.documents.iter().map(|it| it.clone()).collect::<Vec<_>>() {
            let setup = self.setup_for(document.path.as_deref());
            if !Arc::ptr_eq(&setup, &document.state.borrow().setup) {
                document.update(|state| state.setup = setup);
                changed.push(document);
            }
        }
        locked(&self.configs).reported.retain(|file, _| {
            let is_broken = self.resolver.for_file(file).is_err_and(|error| error.file == *file);
            if !is_broken {
                uris::of_file(file).inspect(diagnostics::clear);
            }
            is_broken
        });
        for document in &changed {
            self.publish(document).await;
        }
        if !changed.is_empty() {
            self.editor.refresh_annotations();
        }
    }

    /// The folder that a document belongs to, for new settings and for untitled documents.
    pub fn home_folder(&self, path: Option<&Path>) -> Option<PathBuf> {
        let folders = locked(&self.folders);
        let Some(path) = path else { return folders.first().cloned() };
        let holding = folders.iter().filter(|folder| path.starts_with(folder)).max();
        holding.cloned().or_else(|| path.parent().map(Path::to_owned))
    }

    /// A broken config is reported once, and the last good one stays in force.
    fn setup_for(&self, path: Option<&Path>) -> Arc<Setup> {
        let loaded = match path {
            Some(path) => self.resolver.for_file(path),
            None => self.resolver.for_folder(self.home_folder(None).as_deref()),
        };
        let mut configs = locked(&self.configs);
        match loaded {
            Ok(setup) => {
                configs
                    .last_good
                    .extend(setup.settings.file.clone().map(|file| (file, setup.clone())));
                setup
            }
            Err(error) => {
                if configs.reported.insert(error.file.clone(), error.clone()).as_ref()
                    != Some(&error)
                {
                    self.editor.show(MessageType::ERROR, &error.to_string());
                    uris::of_file(&error.file)
                        .inspect(|uri| diagnostics::publish_config_error(uri, &error));
                }
                configs.last_good.entry(error.file).or_default().clone()
            }
        }
    }
}

/// One file's URI can be encoded in several ways.
fn key(uri: &Uri) -> String {
    file_path(uri)
        .map_or_else(|| uri.as_str().to_owned(), |path| path.to_string_lossy().into_owned())
}
