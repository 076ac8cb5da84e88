//! The audit's state and the voice match, above the text.

use tower_lsp_server::ls_types::CodeLens;

use super::commands::Name;
use super::open_document::{OpenDocument, Snapshot};
use super::server::Server;
use crate::audit::State;
use crate::document::Kind;
use crate::text::{Span, line_span};

pub fn of(server: &Server, document: &OpenDocument, snapshot: &Snapshot) -> Vec<CodeLens> {
    let analysis = &snapshot.analysis;
    let audit = (analysis.document.kind == Kind::Script).then(|| {
        if server.jobs.is_running(Name::RunFull, document) {
            return Name::Report.on(&document.uri, "Running full voice-safety…", &[]);
        }
        let title = format!("Run full voice-safety ({})", State::of(&analysis.document).summary());
        Name::RunFull.on(&document.uri, &title, &[])
    });
    let voice = analysis.voice_match().map(|it| Name::Report.on(&document.uri, &it.summary(), &[]));
    let range = snapshot.range(line(snapshot));
    audit
        .into_iter()
        .chain(voice)
        .map(|command| CodeLens { range, command: Some(command), data: None })
        .collect()
}

/// The line that the lenses stand above.
pub fn line(snapshot: &Snapshot) -> Span {
    let text = snapshot.text();
    let first = line_span(text, text.len() - text.trim_start().len());
    Span::new(first.start, text.floor_char_boundary(first.end.min(first.start + 200)))
}
