//! Completes frontmatter keys and values. It reads lines, as the YAML is half typed.

use tower_lsp_server::ls_types::{
    CompletionItem, CompletionItemKind, Documentation, Position, TextEdit,
};

use super::abilities::{Abilities, markup};
use super::open_document::Snapshot;
use crate::analysis::keys::{self, KEYS, Key};
use crate::document::Kind;
use crate::document::frontmatter::{Fences, raw_keys};
use crate::text::{Span, line_span, lines};

pub fn at(
    abilities: Abilities,
    snapshot: &Snapshot,
    position: Position,
) -> Option<Vec<CompletionItem>> {
    let (text, cursor) = (snapshot.text(), snapshot.offset(position));
    let yaml = Fences::find(text)?.yaml;
    let line = line_span(text, cursor);
    if line.start < yaml.start || line.start >= yaml.end {
        return None;
    }
    let typed = text[line.start..cursor].trim_start_matches([' ', '-']);
    let word_end =
        cursor + text[cursor..line.end].find([' ', ':', '#']).unwrap_or(line.end - cursor);
    let item = |label: &str, kind, start: usize, new: String| CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        text_edit: Some(TextEdit::new(snapshot.range(Span::new(start, word_end)), new).into()),
        ..CompletionItem::default()
    };
    if let Some((key, value)) = typed.split_once(':') {
        let gap = if value.starts_with(' ') { "" } else { " " };
        let value_item = |(label, detail): (String, String)| {
            let start = cursor - value.trim_start().len();
            CompletionItem {
                detail: Some(detail),
                ..item(&label, CompletionItemKind::ENUM_MEMBER, start, format!("{gap}{label}"))
            }
        };
        return Some(
            keys::values(key, snapshot.analysis.settings()).into_iter().map(value_item).collect(),
        );
    }
    let top_level = |span: Span| {
        let lines = lines(&text[span]).map(move |line| &text[line.shifted(span.start)]);
        lines
            .filter(|line| line.starts_with(char::is_alphabetic))
            .flat_map(raw_keys)
            .map(|(key, _)| key)
    };
    let is_nested = typed.len() < cursor - line.start;
    let parent = top_level(Span::new(yaml.start, line.start)).last().filter(|_| is_nested);
    let kind = snapshot.analysis.document.kind;
    let fits = |key: &&Key| {
        key.parent == parent
            && (key.kind == kind || kind == Kind::Prose)
            && (is_nested || top_level(yaml).all(|present| present != key.name))
    };
    let colon = if text[word_end..line.end].starts_with(':') { "" } else { ": " };
    let key_item = |key: &Key| CompletionItem {
        documentation: Some(Documentation::MarkupContent(markup(
            key.help.to_owned(),
            abilities.completes_in_markdown,
        ))),
        ..item(
            key.name,
            CompletionItemKind::PROPERTY,
            cursor - typed.len(),
            format!("{}{colon}", key.name),
        )
    };
    Some(KEYS.iter().filter(fits).map(key_item).collect())
}
