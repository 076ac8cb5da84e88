//! Publishes a snapshot's findings.

use serde::Serialize;
use tower_lsp_server::ls_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range, Uri,
};

use super::open_document::Snapshot;
use super::positions::Positions;
use super::transport;
use crate::rules::{Finding, RuleId, Severity};
use crate::settings::ConfigError;
use crate::text::Span;

const SOURCE: &str = "voicegate";

/// A [`Diagnostic`] that borrows its strings.
#[derive(Serialize)]
struct Borrowed<'a> {
    range: Range,
    severity: DiagnosticSeverity,
    code: &'a str,
    source: &'a str,
    message: &'a str,
}

#[derive(Serialize)]
struct Params<'a> {
    uri: &'a Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: &'a [Borrowed<'a>],
}

pub fn publish(uri: &Uri, snapshot: &Snapshot) {
    let (shown, rest) = snapshot.marked().shown();
    let mut positions = Positions::new(snapshot.text());
    let diagnostics: Vec<Borrowed> =
        rest.iter().chain(shown).map(|it| borrowed(it, positions.range(it.span))).collect();
    send(uri, Some(snapshot.version), &diagnostics);
}

pub fn clear(uri: &Uri) {
    send(uri, None, &[]);
}

/// Marks the line in the config file itself.
pub fn publish_config_error(uri: &Uri, error: &ConfigError) {
    let line = error.line.unwrap_or(1) as u32 - 1;
    let found = format!("{}.", error.cause.trim_end_matches('.'));
    let finding = Finding::new(RuleId::CONFIG_INVALID, Span::at(0), &found);
    send(
        uri,
        None,
        &[borrowed(&finding, Range::new(Position::new(line, 0), Position::new(line + 1, 0)))],
    );
}

pub fn diagnostic(finding: &Finding, range: Range) -> Diagnostic {
    let Borrowed { range, severity, code, source, message } = borrowed(finding, range);
    let code = Some(NumberOrString::String(code.to_owned()));
    Diagnostic::new(
        range,
        Some(severity),
        code,
        Some(source.to_owned()),
        message.to_owned(),
        None,
        None,
    )
}

fn borrowed(finding: &Finding, range: Range) -> Borrowed<'_> {
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    Borrowed { range, severity, code: &finding.rule.id, source: SOURCE, message: &finding.message }
}

fn send(uri: &Uri, version: Option<i32>, diagnostics: &[Borrowed]) {
    let mut json = Vec::with_capacity(256 + 320 * diagnostics.len());
    json.extend(br#"{"jsonrpc":"2.0","method":"textDocument/publishDiagnostics","params":"#);
    serde_json::to_writer(&mut json, &Params { uri, version, diagnostics }).expect("plain data");
    // Standard output is buffered by lines, and would send the header and the rest in two writes.
    json.extend(b"}\n");
    transport::send(&json);
}
