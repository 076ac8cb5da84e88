//! Dims what a script's audience neither hears nor reads, so that the writer sees how it was read.

use tower_lsp_server::ls_types::{
    Position, Range, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions,
};

use super::open_document::Snapshot;
use super::positions::Positions;
use crate::document::Scaffolding;
use crate::text::lines;

/// Every theme has a look for comments, and the modifier lets a client choose a dimmer one.
pub fn options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: vec![SemanticTokenType::COMMENT],
            token_modifiers: vec![SemanticTokenModifier::new("scaffolding")],
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    }
}

/// One token for each line, as few clients take one that spans more.
pub fn tokens(snapshot: &Snapshot) -> SemanticTokens {
    let text = snapshot.text();
    let (mut positions, mut previous) = (Positions::new(text), Position::default());
    let mut data = Vec::new();
    for &Scaffolding { span, .. } in &snapshot.analysis.document.scaffolding {
        let words = lines(&text[span]).map(|line| line.shifted(span.start).trimmed(text));
        for Range { start, end } in words.filter(|it| !it.is_empty()).map(|it| positions.range(it))
        {
            let from = if start.line == previous.line { previous.character } else { 0 };
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - from,
                length: end.character - start.character,
                token_type: 0,
                token_modifiers_bitset: 1,
            });
            previous = start;
        }
    }
    SemanticTokens { result_id: None, data }
}
