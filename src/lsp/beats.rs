//! Beats in the outline, and how long each takes to say.

use tower_lsp_server::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, InlayHint, InlayHintLabel, InlayHintTooltip, Location,
    Range, SymbolInformation, SymbolKind, Uri,
};

use super::abilities::Abilities;
use super::open_document::Snapshot;
use super::positions::Positions;
use crate::analysis::{BeatTime, clock};
use crate::document::Beat;
use crate::text::{Span, count, line_span};

pub fn outline(abilities: Abilities, uri: &Uri, snapshot: &Snapshot) -> DocumentSymbolResponse {
    let symbols = symbols(snapshot);
    if abilities.takes_nested_symbols {
        return symbols.into();
    }
    #[expect(deprecated, reason = "the field has to be given")]
    let flat = |symbol: DocumentSymbol| SymbolInformation {
        name: symbol.name,
        kind: symbol.kind,
        location: Location::new(uri.clone(), symbol.range),
        tags: None,
        deprecated: None,
        container_name: None,
    };
    DocumentSymbolResponse::Flat(symbols.into_iter().map(flat).collect())
}

fn symbols(snapshot: &Snapshot) -> Vec<DocumentSymbol> {
    let mut positions = Positions::new(snapshot.text());
    let symbol = |(beat, time): (&Beat, BeatTime)| {
        #[expect(deprecated, reason = "the field has to be given")]
        DocumentSymbol {
            name: beat.title.clone(),
            detail: Some(speaking_time(&time)),
            kind: SymbolKind::EVENT,
            range: positions.range(beat.span),
            selection_range: positions.range(beat.label),
            tags: None,
            deprecated: None,
            children: None,
        }
    };
    timed(snapshot).map(symbol).collect()
}

pub fn hints(snapshot: &Snapshot, visible: Range) -> Vec<InlayHint> {
    let (text, visible) = (snapshot.text(), snapshot.span(visible));
    let mut positions = Positions::new(text);
    let hint = |(beat, time): (&Beat, BeatTime)| {
        let pace = snapshot.analysis.settings().words_per_minute;
        let rest = &text[beat.label.end..line_span(text, beat.label.end).end];
        // Speech may follow a bold label on its line.
        let markup = rest.len() - rest.trim_start_matches(['*', '_', ':']).len();
        InlayHint {
            position: positions.range(Span::at(beat.label.end + markup)).start,
            label: InlayHintLabel::String(speaking_time(&time)),
            tooltip: Some(InlayHintTooltip::String(format!(
                "{} at {pace} a minute",
                count(beat.spoken_words, "spoken word")
            ))),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        }
    };
    timed(snapshot).filter(|(beat, _)| beat.label.touches(visible)).map(hint).collect()
}

fn timed(snapshot: &Snapshot) -> impl Iterator<Item = (&Beat, BeatTime)> {
    snapshot.analysis.document.beats.iter().zip(snapshot.analysis.timing().beats)
}

fn speaking_time(time: &BeatTime) -> String {
    let said = format!("≈ {}", clock(time.seconds));
    match time.allowed_seconds {
        Some(allowed) if time.overruns => {
            format!("{said}, overruns its {} by {}", clock(allowed), clock(time.seconds - allowed))
        }
        _ => said,
    }
}
