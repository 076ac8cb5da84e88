//! What the server asks of the editor, within what that editor can do.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::future::BoxFuture;
use serde_json::{Value, json};
use tokio::time::timeout;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{
    ConfigurationItem, DocumentChanges, MessageActionItem, MessageType, OneOf,
    OptionalVersionedTextDocumentIdentifier, Position, Range, ShowDocumentParams, TextDocumentEdit,
    Uri, WorkspaceEdit,
};

use super::abilities::Abilities;
use super::open_document::{OpenDocument, Snapshot};
use super::protocol::{AskModel, More, Notice, ShowNotice};
use super::transport;
use crate::providers::{EditorModels, ModelAnswer, ModelRequest};
use crate::text::Edit;

/// How long the editor gets for a request that needs no person.
const PATIENCE: Duration = Duration::from_secs(5);
pub const PATIENCE_WITH_PEOPLE: Duration = Duration::from_secs(30 * 60);

#[derive(Clone)]
pub struct Editor {
    pub client: Client,
    abilities: Arc<OnceLock<Abilities>>,
}

impl Editor {
    pub fn new(client: Client) -> Editor {
        Editor { client, abilities: Arc::default() }
    }

    pub fn introduce(&self, abilities: Abilities) {
        self.abilities.get_or_init(|| abilities);
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_default()
    }

    /// Sends a notification at once, so that it keeps its place before an answer.
    pub fn notify<N: Notification>(&self, params: N::Params) {
        let message = json!({"jsonrpc": "2.0", "method": N::METHOD, "params": params});
        transport::send(message.to_string().as_bytes());
    }

    pub fn show(&self, kind: MessageType, message: &str) {
        self.show_with_more(kind, message, None);
    }

    pub fn show_with_more(&self, kind: MessageType, message: &str, more: Option<More>) {
        let more = more.filter(|_| self.abilities().own.reports);
        self.notify::<ShowNotice>(Notice { kind, message: message.to_owned(), more });
    }

    /// Asks the writer to choose. There is no choice if they dismiss the question, and an error if
    /// the editor cannot ask.
    pub async fn ask<'a>(
        &self,
        kind: MessageType,
        message: &str,
        choices: &[&'a str],
    ) -> Result<Option<&'a str>> {
        let item = |title: &&str| MessageActionItem {
            title: (*title).to_owned(),
            properties: Default::default(),
        };
        let asking = self.client.show_message_request(
            kind,
            message,
            Some(choices.iter().map(item).collect()),
        );
        let chosen = timeout(PATIENCE_WITH_PEOPLE, asking).await.unwrap_or(Ok(None))?;
        Ok(chosen.and_then(|chosen| choices.iter().copied().find(|choice| *choice == chosen.title)))
    }

    /// Opens a file for the writer, at a line from 0, and says whether that worked.
    pub async fn show_file(&self, uri: Uri, line: Option<usize>) -> bool {
        let start = line.map(|line| Position::new(line as u32, 0));
        let selection = start.map(|start| Range::new(start, start));
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        self.abilities().shows_documents
            && matches!(timeout(PATIENCE, self.client.show_document(params)).await, Ok(Ok(true)))
    }

    /// The `voicegate` section of the editor's settings, if it has one.
    pub async fn options(&self) -> Option<Value> {
        if !self.abilities().has_settings {
            return None;
        }
        let item = ConfigurationItem { scope_uri: None, section: Some("voicegate".to_owned()) };
        let answers = timeout(PATIENCE, self.client.configuration(vec![item])).await.ok()?.ok()?;
        answers.into_iter().next().filter(Value::is_object)
    }

    /// Has the editor ask for code lenses, inlay hints and semantic tokens again.
    pub fn refresh_annotations(&self) {
        let editor = self.clone();
        tokio::spawn(timeout(PATIENCE, async move {
            if editor.abilities().refreshes_lenses {
                editor.client.code_lens_refresh().await.ok();
            }
            if editor.abilities().refreshes_hints {
                editor.client.inlay_hint_refresh().await.ok();
            }
            if editor.abilities().refreshes_tokens {
                editor.client.semantic_tokens_refresh().await.ok();
            }
        }));
    }

    /// The edits with the version that they are for, so that the editor can refuse them when stale.
    pub fn workspace_edit(&self, uri: &Uri, snapshot: &Snapshot, edits: &[Edit]) -> WorkspaceEdit {
        let edits = snapshot.text_edits(edits);
        if !self.abilities().takes_versioned_edits {
            return WorkspaceEdit::new([(uri.clone(), edits)].into());
        }
        // Neovim skips its check for version 0, and its first change takes the version past 1.
        let skips_check = snapshot.version == 0 && self.abilities().skips_check_of_version_0;
        let version = if skips_check { 1 } else { snapshot.version };
        let edit = TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier::new(uri.clone(), version),
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(vec![edit])),
            ..WorkspaceEdit::default()
        }
    }

    /// Applies the edits that `build` makes for the latest text, as one undo step. `build` gives
    /// none once they are in: an editor may drop a stale edit and still say that it applied it.
    pub async fn apply(
        &self,
        document: &Arc<OpenDocument>,
        mut build: impl FnMut(&Snapshot) -> Result<Vec<Edit>>,
    ) -> Result<()> {
        const ATTEMPTS: usize = 30;
        const CONFIRMATION: Duration = Duration::from_millis(1500);
        let mut states = document.state.subscribe();
        for attempt in 0..=ATTEMPTS {
            let mut snapshot = document.snapshot().await;
            // The change that carries the last attempt may still be on its way, and more typing
            // would spoil the next.
            if attempt > 0 && !build(&snapshot)?.is_empty() {
                document.lull().await;
                snapshot = document.snapshot().await;
            }
            snapshot.analysis.ensure_checked()?;
            let edits = build(&snapshot)?;
            if edits.is_empty() {
                return Ok(());
            }
            if attempt == ATTEMPTS || !document.state.borrow().is_as_in(&snapshot) {
                continue;
            }
            let request =
                self.client.apply_edit(self.workspace_edit(&document.uri, &snapshot, &edits));
            let answer =
                timeout(4 * PATIENCE, request).await.context("the editor did not answer")?;
            let answer = answer.context("the editor takes no edits")?;
            let changed = states.wait_for(|state| state.version != snapshot.version);
            if timeout(CONFIRMATION, changed).await.is_err() {
                let reason =
                    answer.failure_reason.map(|reason| format!(": {reason}")).unwrap_or_default();
                ensure!(answer.applied, "the editor refused the edit{reason}");
                return Ok(());
            }
        }
        bail!("the text kept changing, so the edit was not made")
    }
}

impl EditorModels for Editor {
    fn ask(&self, request: ModelRequest) -> BoxFuture<'static, Result<ModelAnswer>> {
        let client = self.client.clone();
        Box::pin(async move {
            client.send_request::<AskModel>(request).await.map_err(|error| anyhow!(error.message))
        })
    }
}
