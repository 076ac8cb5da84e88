//! The hover: what the engine says of a place, and the voice match on the lenses' line.

use tower_lsp_server::ls_types::{Hover, HoverContents, Position};

use super::abilities::{Abilities, markup};
use super::open_document::{OpenDocument, Snapshot};
use super::pages::list;
use super::{lenses, uris};
use crate::operations::editing::HoverStyle;
use crate::text::Span;

const MOST_SHOWN: usize = 6;

pub fn at(
    abilities: Abilities,
    document: &OpenDocument,
    snapshot: &Snapshot,
    position: Position,
) -> Option<Hover> {
    let offset = snapshot.offset(position);
    let style = HoverStyle {
        shows_messages: abilities.own.diagnostics_in_hover,
        file_link: |path| uris::of_file(path).map(|it| it.as_str().to_owned()),
    };
    let mut parts = snapshot.marked().explain(document.audit().as_deref(), offset, &style);
    let line = lenses::line(snapshot);
    if line.touches(Span::at(offset))
        && let Ok(voice) = snapshot.voice_match()
    {
        parts.push((line, format!("**{}**\n\n{}", voice.summary(), list(&voice.reasons))));
    }
    parts.truncate(MOST_SHOWN);
    let span = parts.iter().map(|(span, _)| *span).min_by_key(|span| span.len())?;
    let value =
        parts.iter().map(|(_, text)| text.trim_end()).collect::<Vec<_>>().join("\n\n---\n\n");
    let contents = HoverContents::Markup(markup(value, abilities.hovers_in_markdown));
    Some(Hover { contents, range: Some(snapshot.range(span)) })
}
