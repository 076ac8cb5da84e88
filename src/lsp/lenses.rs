//! The audit's state and the voice match, above the text.

use tower_lsp_server::ls_types::CodeLens;

use super::commands::audit::AUDIT;
use super::commands::report::REPORT;
use super::open_document::{OpenDocument, Snapshot};
use super::server::Server;
use crate::analysis::Standing;
use crate::document::Kind;
use crate::text::{Span, line_span};
use crate::voice::NoMatch;

pub fn of(server: &Server, document: &OpenDocument, snapshot: &Snapshot) -> Vec<CodeLens> {
    let (analysis, uri) = (&snapshot.analysis, &document.uri);
    let mut commands = Vec::new();
    if let Some(fault) = &snapshot.fault {
        let name = fault.file.file_name().unwrap_or_default().to_string_lossy();
        commands.push(REPORT.on(uri, &format!("{name} cannot be read"), &[]));
    } else if server.jobs.is_auditing(document) {
        commands.push(REPORT.on(uri, "Running full voice-safety…", &[]));
    } else if analysis.document.kind == Kind::Script {
        // A file that goes to the judge for its name alone is named before it does.
        let with = analysis.unnamed_reflection().map(|name| format!(" with {name}"));
        let summary = Standing::of(analysis).summary_with_judge();
        let title = format!("Run full voice-safety{} ({summary})", with.unwrap_or_default());
        commands.push(AUDIT.on(uri, &title, &[]));
    }
    match snapshot.voice_match() {
        Ok(found) => commands.push(REPORT.on(uri, &found.summary(), &[])),
        // A writer who has no profile is told in the report, and not above every text.
        Err(NoMatch::NoFingerprint) if analysis.setup.profile.is_none() => {}
        Err(NoMatch::NotADraft) => {}
        Err(why) => commands.push(REPORT.on(uri, &why.to_string(), &[])),
    }
    let range = snapshot.range(line(snapshot));
    commands
        .into_iter()
        .map(|command| CodeLens { range, command: Some(command), data: None })
        .collect()
}

/// The line that the lenses stand above.
pub fn line(snapshot: &Snapshot) -> Span {
    let text = snapshot.text();
    let first = line_span(text, text.len() - text.trim_start().len());
    Span::new(first.start, text.floor_char_boundary(first.end.min(first.start + 200)))
}
