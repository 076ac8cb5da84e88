//! Routes the protocol's messages. A handler changes the rope before its first `await`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::abilities::Abilities;
use super::editor::Editor;
use super::open_document::{OpenDocument, Snapshot, locked};
use super::server::Server;
use super::uris::file_path;
use super::{actions, beats, commands, completion, folds, hover, lenses, scaffolding};
use crate::project::Overrides;

/// Not every editor watches files for a server, so the server looks itself.
const CONFIG_POLL: Duration = Duration::from_millis(400);

pub struct Handlers {
    pub server: Arc<Server>,
}

impl Handlers {
    pub fn new(client: Client, overrides: Overrides) -> Handlers {
        Handlers { server: Arc::new(Server::new(Editor::new(client), overrides)) }
    }

    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.server.jobs.cancel(&params.token);
    }

    /// Answers from a snapshot on another thread, where neither a long answer nor a panic stops
    /// the server.
    async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&Server, &OpenDocument, &Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(document) = self.server.document(uri) else { return Ok(None) };
        let (server, snapshot) = (self.server.clone(), document.snapshot().await);
        let answering = tokio::task::spawn_blocking(move || answer(&server, &document, &snapshot));
        answering.await.map_err(|_| Error::internal_error())
    }

    async fn pull_options(&self) {
        let _asking = self.server.options_request.lock().await;
        if let Some(options) = self.server.editor.options().await {
            self.adopt_options(&options);
        }
    }

    /// An update that says nothing of the judge leaves the choice as it is.
    fn adopt_options(&self, options: &Value) {
        let options = options.get("voicegate").unwrap_or(options);
        if options.get("judge").is_some_and(|judge| !judge.is_null()) {
            *locked(&self.server.options) = options.clone();
        }
    }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![":".into(), " ".into()]),
            ..Default::default()
        }),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(actions::kinds()), ..Default::default() }
                .into(),
        ),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        document_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(scaffolding::options().into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL.iter().map(|command| command.id.to_owned()).collect(),
            work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}

impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let name = params.client_info.as_ref().map(|client| client.name.as_str());
        self.server.editor.introduce(Abilities::of(name, params.capabilities));
        self.adopt_options(&params.initialization_options.unwrap_or_default());
        let folders =
            params.workspace_folders.unwrap_or_default().into_iter().map(|folder| folder.uri);
        #[expect(deprecated, reason = "older clients send only this")]
        let folders = folders.chain(params.root_uri).filter_map(|uri| file_path(&uri));
        *locked(&self.server.folders) = folders.collect();

        let info = ServerInfo {
            name: "voicegate".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        };
        Ok(InitializeResult {
            capabilities: capabilities(),
            server_info: Some(info),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let server = self.server.clone();
        tokio::spawn(async move {
            let mut pause = CONFIG_POLL;
            loop {
                tokio::time::sleep(pause).await;
                // A library may have thousands of files, so they are looked at aside, and less often.
                let (looking, start) = (server.clone(), Instant::now());
                let has_changed =
                    tokio::task::spawn_blocking(move || looking.resolver.is_outdated()).await;
                pause = (start.elapsed() * 50).clamp(CONFIG_POLL, 10 * CONFIG_POLL);
                if has_changed.unwrap_or(true) {
                    server.reload().await;
                }
            }
        });
        self.pull_options().await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.server.is_shut_down.store(true, Ordering::Relaxed);
        self.server.jobs.cancel_all();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let document = self.server.open(params.text_document);
        self.server.publish(&document).await;
        commands::audit::restore_notes(&self.server, document).await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Some(document) = self.server.document(&params.text_document.uri) {
            document.edit(params.text_document.version, params.content_changes);
            self.server.publish_keystroke(&document).await;
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.server.saved(&params.text_document.uri).await;
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.server.close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.server.reload().await;
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.adopt_options(&params.settings);
        self.pull_options().await;
        self.server.reload().await;
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[WorkspaceFolder]| {
            folders.iter().filter_map(|it| file_path(&it.uri)).collect::<Vec<_>>()
        };
        let removed = paths(&params.event.removed);
        locked(&self.server.folders).retain(|folder| !removed.contains(folder));
        locked(&self.server.folders).extend(paths(&params.event.added));
        self.server.apply_settings().await;
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } =
            params.text_document_position_params;
        self.answer(&text_document.uri, move |server, document, snapshot| {
            hover::at(server.editor.abilities(), document, snapshot, position)
        })
        .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        self.answer(&text_document.uri, move |server, _, snapshot| {
            completion::at(server.editor.abilities(), snapshot, position).map(Into::into)
        })
        .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        self.answer(&uri, move |server, document, snapshot| {
            Some(actions::at(&server.editor, document, snapshot, &params))
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, |server, document, snapshot| {
            Some(lenses::of(server, document, snapshot))
        })
        .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, |server, document, snapshot| {
            Some(beats::outline(server.editor.abilities(), &document.uri, snapshot))
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(&params.text_document.uri, |_, _, snapshot| Some(folds::of(snapshot))).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.answer(&params.text_document.uri, |_, _, snapshot| {
            Some(scaffolding::tokens(snapshot).into())
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(&params.text_document.uri, move |_, _, snapshot| {
            Some(beats::hints(snapshot, params.range))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.server, params).await.map(Some)
    }
}
