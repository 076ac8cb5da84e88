//! What an editor says that it can do. It gets nothing that it has not asked for.

use tower_lsp_server::ls_types::{ClientCapabilities, MarkupContent, MarkupKind};

use super::protocol::Extensions;
use crate::text::plain;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub shows_documents: bool,
    pub shows_progress: bool,
    pub asks_questions: bool,
    pub has_settings: bool,
    pub takes_versioned_edits: bool,
    /// Neovim does not check an edit for version 0 against the buffer.
    pub skips_check_of_version_0: bool,
    pub takes_code_actions: bool,
    pub takes_nested_symbols: bool,
    pub hovers_in_markdown: bool,
    pub completes_in_markdown: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    pub own: Extensions,
}

impl Abilities {
    pub fn of(name: Option<&str>, capabilities: ClientCapabilities) -> Abilities {
        let window = capabilities.window.unwrap_or_default();
        let workspace = capabilities.workspace.unwrap_or_default();
        let text = capabilities.text_document.unwrap_or_default();
        let own = capabilities.experimental.unwrap_or_default()["voicegate"].clone();
        let completion_item = text.completion.and_then(|it| it.completion_item);
        let has_markdown = |kinds: Option<Vec<MarkupKind>>| {
            kinds.is_some_and(|it| it.contains(&MarkupKind::Markdown))
        };
        let yes = Some(true);
        Abilities {
            // Helix opens documents on request, but does not say so.
            shows_documents: window.show_document.is_some_and(|it| it.support)
                || name == Some("helix"),
            shows_progress: window.work_done_progress == yes,
            asks_questions: window.show_message.is_some(),
            has_settings: workspace.configuration == yes,
            // Neovim too does more than it says, and an edit with no version could land anywhere.
            takes_versioned_edits: workspace.workspace_edit.and_then(|it| it.document_changes)
                == yes
                || name == Some("Neovim"),
            skips_check_of_version_0: name == Some("Neovim"),
            takes_code_actions: text
                .code_action
                .is_some_and(|it| it.code_action_literal_support.is_some()),
            takes_nested_symbols: text
                .document_symbol
                .and_then(|it| it.hierarchical_document_symbol_support)
                == yes,
            hovers_in_markdown: has_markdown(text.hover.and_then(|it| it.content_format)),
            completes_in_markdown: has_markdown(
                completion_item.and_then(|it| it.documentation_format),
            ),
            refreshes_lenses: workspace.code_lens.and_then(|it| it.refresh_support) == yes,
            refreshes_hints: workspace.inlay_hint.and_then(|it| it.refresh_support) == yes,
            refreshes_tokens: workspace.semantic_tokens.and_then(|it| it.refresh_support) == yes,
            own: serde_json::from_value(own).unwrap_or_default(),
        }
    }
}

/// The markdown as it is, or its words alone.
pub fn markup(markdown: String, is_understood: bool) -> MarkupContent {
    if is_understood {
        MarkupContent { kind: MarkupKind::Markdown, value: markdown }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: plain::without_markup(&markdown) }
    }
}
