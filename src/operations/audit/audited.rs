//! The end of a run on a file: the audit is stored, and the run becomes its JSON.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::report::Remarks;
use super::{AuditReport, Outcome};
use crate::analysis::{Analysis, GateStanding, Verdict};
use crate::audit::Status;
use crate::judge::{Store, Usage};
use crate::operations::check::FindingReport;
use crate::operations::paragraphs::{Paragraph, Paragraphs};
use crate::text::{LineColumn, LineIndex, Span, apply_edits, diff};

pub struct Audited {
    pub outcome: Outcome,
    /// The script as it is now, with its audit if that was written.
    pub latest: Analysis,
    pub report: AuditReport,
    /// Whether the file was changed. A refused write does not cost the writer the results.
    pub written: Result<bool>,
}

/// The JSON fields are a promise: add to them, never change them.
#[derive(Serialize, JsonSchema)]
pub struct AuditedFile {
    path: String,
    pub result: Verdict,
    summary: String,
    /// Whether the file was changed.
    written: bool,
    judge: Option<String>,
    usage: Usage,
    pub notices: Vec<String>,
    /// As a diff, if Gate 0 failed and a redraft passes it.
    pub redraft: Option<String>,
    gates: Vec<AuditedGate>,
    /// Whether the script keeps to the reflection and the canon.
    facts: Option<AuditedGate>,
    /// All that speaks against the script and is not accepted.
    findings: Vec<FindingReport>,
}

#[derive(Serialize, JsonSchema)]
struct AuditedGate {
    gate: u8,
    name: &'static str,
    /// Its key in the frontmatter.
    key: &'static str,
    /// As the audit records it, where an accepted hit still fails.
    status: Status,
    /// Why it was not judged, or does not apply.
    cause: Option<String>,
    accepted: Vec<FindingReport>,
    /// The passages that speak for the script.
    evidence: Vec<Evidence>,
}

#[derive(Serialize, JsonSchema)]
struct Evidence {
    text: String,
    shows: String,
    start: LineColumn,
    end: LineColumn,
    /// Only in a Word file.
    #[serde(skip_serializing_if = "Option::is_none")]
    paragraph: Option<Paragraph>,
}

impl Audited {
    /// A run that is only reported.
    pub fn new(outcome: Outcome, latest: Analysis) -> Audited {
        Audited { report: outcome.report(&latest), outcome, latest, written: Ok(false) }
    }

    /// A run whose audit is stored. `write` gets the script's new text, unless nothing has to change.
    pub fn stored(
        outcome: Outcome,
        script: Analysis,
        notes: &dyn Store,
        write: impl FnOnce(&str) -> Result<()>,
    ) -> Audited {
        let rewritten = outcome.edits(&script).and_then(|edits| {
            if edits.is_empty() {
                return Ok(None);
            }
            let text = apply_edits(&script.document.text, &edits);
            write(&text)?;
            Ok(Some(script.analyzer().analyze(text)))
        });
        let (latest, written) = match rewritten {
            Ok(Some(rewritten)) => (rewritten, Ok(true)),
            Ok(None) => (script, Ok(false)),
            Err(error) => (script, Err(error)),
        };
        if written.is_ok() {
            outcome.remember(&latest.document, notes);
        }
        Audited { written, ..Audited::new(outcome, latest) }
    }

    /// With `is_strict`, a gate's warning fails the run.
    pub fn file_report(&self, path: &str, is_strict: bool) -> AuditedFile {
        let (report, document) = (&self.report, &self.latest.document);
        let (text, index) = (&document.text, LineIndex::new(&document.text));
        let paragraphs = Paragraphs::of(&self.latest);
        let offered = self.outcome.redraft.as_ref().and_then(|it| it.as_ref().ok()?.edit(document));
        let mut gates: Vec<AuditedGate> = report
            .standing
            .gates
            .iter()
            .zip(&report.remarks)
            .map(|(gate, remarks)| AuditedGate::new(gate, remarks, text, &index, &paragraphs))
            .collect();
        AuditedFile {
            path: path.to_owned(),
            result: report.verdict(is_strict),
            summary: report.standing.summary(),
            written: matches!(self.written, Ok(true)),
            judge: report.judge.clone(),
            usage: report.usage,
            notices: report.notices.clone(),
            redraft: offered.map(|edit| diff::unified(path, text, &apply_edits(text, &[edit]))),
            facts: gates.pop(),
            gates,
            findings: report
                .standing
                .findings()
                .iter()
                .map(|it| FindingReport::new(it, text, &index, &paragraphs))
                .collect(),
        }
    }
}

impl AuditedGate {
    fn new(
        standing: &GateStanding,
        remarks: &Remarks,
        text: &str,
        index: &LineIndex,
        paragraphs: &Paragraphs,
    ) -> AuditedGate {
        let accepted = standing.objections.iter().filter(|it| it.is_accepted);
        let evidence = |(span, shows): &(Span, String)| Evidence {
            text: text[*span].to_owned(),
            shows: shows.clone(),
            start: index.locate(span.start),
            end: index.locate(span.end),
            paragraph: paragraphs.at(span.start),
        };
        AuditedGate {
            gate: standing.gate.number(),
            name: standing.gate.title(),
            key: standing.gate.key(),
            status: standing.recorded,
            cause: remarks.cause.clone(),
            accepted: accepted
                .map(|it| FindingReport::new(&it.finding, text, index, paragraphs))
                .collect(),
            evidence: remarks.evidence.iter().map(evidence).collect(),
        }
    }
}
