//! A review as the writer reads it: notes on the passages, one line, or a page.

use std::fmt::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Critique, DropReason, Remark, Review, SHORTEST_EVIDENCE, Weight};
use crate::analysis::Analysis;
use crate::document::Document;
use crate::judge::{NotJudged, Usage};
use crate::operations::check::FindingReport;
use crate::operations::links::{LineLink, line_label};
use crate::operations::paragraphs::Paragraphs;
use crate::rules::{Finding, RuleId, Severity};
use crate::text::{LineIndex, count, plain};

/// The JSON fields are a promise: add to them, never change them.
#[derive(Serialize, JsonSchema)]
pub struct PersonaReport {
    path: String,
    judge: String,
    usage: Usage,
    personas: Vec<PersonaFindings>,
    /// Every persona's findings, with their places.
    findings: Vec<FindingReport>,
}

#[derive(Serialize, JsonSchema)]
struct PersonaFindings {
    name: String,
    findings: Vec<Remark>,
    dropped: Vec<DropReason>,
    /// Why it did not review.
    not_reviewed: Option<String>,
}

impl Review {
    pub fn report(&self, path: &str, analysis: &Analysis) -> PersonaReport {
        let (text, index) = (&analysis.document.text, LineIndex::new(&analysis.document.text));
        let paragraphs = Paragraphs::of(analysis);
        let persona = |critique: &Critique| PersonaFindings {
            name: critique.persona.clone(),
            findings: critique.remarks.iter().map(|(_, remark)| remark.clone()).collect(),
            dropped: critique.dropped.clone(),
            not_reviewed: critique.failure.as_ref().map(NotJudged::to_string),
        };
        PersonaReport {
            path: path.to_owned(),
            judge: self.judge.clone(),
            usage: self.usage,
            personas: self.critiques.iter().map(persona).collect(),
            findings: self
                .notes(analysis)
                .iter()
                .map(|it| FindingReport::new(it, text, &index, &paragraphs))
                .collect(),
        }
    }

    /// The remarks as diagnostics on `latest`, each under its persona's name. A note follows its
    /// passage, and goes when the passage does. It is cheap enough for each keystroke.
    pub fn notes(&self, latest: &Analysis) -> Vec<Finding> {
        let remarks =
            self.critiques.iter().flat_map(|it| it.remarks.iter().map(move |remark| (it, remark)));
        let findings = remarks.filter_map(|(critique, (pin, remark))| {
            let Remark { claim, ask, severity, .. } = remark;
            let message = format!("{} ({}): {claim} → {ask}", critique.persona, severity.name());
            let finding = Finding::with_message(
                RuleId::PERSONA_REMARK,
                pin.find(&latest.document)?,
                &message,
            );
            Some(latest.sifted(Finding { severity: severity.severity(), ..finding }))
        });
        findings.filter(|(_, accepted)| !accepted).map(|(finding, _)| finding).collect()
    }

    /// Whether every persona gave its critique.
    pub fn is_complete(&self) -> bool {
        self.critiques.iter().all(|critique| critique.failure.is_none())
    }

    /// One line of plain text for each persona, and one for the cost.
    pub fn summary(&self) -> Vec<String> {
        let personas = self.critiques.iter().map(|it| format!("{}: {}.", it.persona, it.tally()));
        personas.chain([format!("{}: {}.", self.judge, self.usage)]).collect()
    }

    pub fn markdown(&self, latest: &Document, link: LineLink) -> String {
        let index = LineIndex::new(&latest.text);
        let mut page = "# Persona review\n".to_owned();
        for critique in &self.critiques {
            let [name, tally] =
                [&critique.persona, &critique.tally()].map(|it| plain::markdown(it));
            let _ = write!(page, "\n## {name}\n\n{tally}.\n");
            for (pin, remark) in &critique.remarks {
                let line = pin.find(latest).map(|span| index.locate(span.start));
                let place = line.map_or("Since changed".to_owned(), |line| line_label(line, link));
                let (weight, category) =
                    (remark.severity.name(), plain::markdown(&remark.category));
                let _ =
                    write!(page, "\n**{place}** · {weight} · {category}\n\n{}", remark.markdown());
            }
        }
        page + &format!("\n{}: {}.\n", plain::markdown(&self.judge), self.usage)
    }
}

impl Critique {
    fn tally(&self) -> String {
        if let Some(cause) = &self.failure {
            return format!("not reviewed: {}", cause.0.trim_end_matches('.'));
        }
        let kept = count(self.remarks.len(), "finding");
        let reasons: Vec<String> = self.dropped.iter().map(DropReason::to_string).collect();
        match reasons.len() {
            0 => kept,
            dropped => format!("{kept}, {dropped} dropped ({})", plain::line(&reasons.join("; "))),
        }
    }
}

impl Remark {
    pub(super) fn markdown(&self) -> String {
        let [evidence, claim, ask] =
            [&self.evidence, &self.claim, &self.ask].map(|it| plain::markdown(it));
        format!("> {evidence}\n\n{claim}\n\n*Ask:* {ask}\n")
    }
}

impl Weight {
    fn name(self) -> &'static str {
        match self {
            Weight::Blocker => "blocker",
            Weight::Major => "major",
            Weight::Minor => "minor",
            Weight::Nit => "nit",
        }
    }

    /// A nit is no hint, as editors leave hints out of their list of problems.
    fn severity(self) -> Severity {
        match self {
            Weight::Blocker => Severity::Error,
            Weight::Major => Severity::Warning,
            Weight::Minor | Weight::Nit => Severity::Info,
        }
    }
}

impl fmt::Display for DropReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BannedPhrase { field, phrase } => {
                write!(formatter, "banned phrase “{phrase}” in the {field}")
            }
            Self::Empty { field } => write!(formatter, "no {field}"),
            Self::EvidenceTooShort => {
                write!(formatter, "evidence under {SHORTEST_EVIDENCE} characters")
            }
            Self::EvidenceNotInDraft => write!(formatter, "evidence not in the draft"),
        }
    }
}
