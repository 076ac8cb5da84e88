//! How a script stands. Every report, exit code, status bar and page shows this one answer.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Analysis, AuditState, reading};
use crate::audit::{Status, is_drafter};
use crate::rules::{Finding, Gate, RuleId, Severity};
use crate::text::{count, plain};

/// The gates whose words can stand in a line that was not read.
const GATES_ON_WORDS: [Gate; 3] = [Gate::BannedWords, Gate::Close, Gate::StockPatterns];

/// These say that something was not checked, and not that it is wrong.
const ON_WHAT_IS_UNKNOWN: [RuleId; 5] = [
    RuleId::AUDIT_HIDDEN_TEXT,
    RuleId::AUDIT_NO_SPEECH,
    RuleId::AUDIT_STALE,
    RuleId::AUDIT_UNREAD_TEXT,
    RuleId::FRONTMATTER_UNREADABLE,
];

#[derive(Clone, Debug)]
pub struct Standing {
    /// By gate number.
    pub gates: Vec<GateStanding>,
    /// Errors that belong to no gate, such as a placeholder that was left in.
    pub other_errors: Vec<Finding>,
    /// Text that may be speech, and that the writer has yet to settle.
    pub doubts: Vec<Finding>,
    pub audit: AuditState,
    /// `provider/model`, of everyone whose verdicts count here.
    pub judge: Option<String>,
    /// The script has a reflection that cannot be read.
    pub lacks_reflection: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    /// Nothing failed, but a gate was not judged, so this is no pass.
    Incomplete,
}

#[derive(Clone, Debug)]
pub struct GateStanding {
    pub gate: Gate,
    /// As the writer is told of it: what they have accepted stands in nobody's way.
    pub status: Status,
    /// As the audit records it, where any objection counts.
    pub recorded: Status,
    pub objections: Vec<Objection>,
}

/// Something that speaks against a gate, from a live check, a run or a stored audit.
#[derive(Clone, Debug)]
pub struct Objection {
    /// At the config's severity, and placed in the present text.
    pub finding: Finding,
    /// The message, without the gate's name.
    pub says: String,
    /// The writer has silenced it, or it is only a hint.
    pub is_accepted: bool,
}

/// What a run or a stored audit says of the gates. A judged gate that it lacks is not judged.
#[derive(Default)]
pub struct Verdicts {
    pub judge: Option<String>,
    pub gates: BTreeMap<Gate, (Status, Vec<Objection>)>,
}

impl Standing {
    /// By the live checks and the audit that the script stores.
    pub fn of(analysis: &Analysis) -> Standing {
        let (audit, verdicts) = analysis.stored_verdicts();
        Standing::decide(analysis, audit, verdicts)
    }

    /// By the live checks and a judge's `verdicts`.
    pub fn decide(analysis: &Analysis, audit: AuditState, mut verdicts: Verdicts) -> Standing {
        let stand = |gate: Gate| {
            let given = verdicts.gates.remove(&gate);
            if gate.is_judged() {
                let (recorded, mut objections) = given.unwrap_or((Status::NotJudged, Vec::new()));
                // A lenient judge must not make "all gates passed" of a figure that code sees is wrong.
                let figures = analysis.findings.iter().filter(|it| {
                    gate == Gate::Facts && it.rule.is(RuleId::AUDIT_CONTRADICTED_FIGURE)
                });
                objections.extend(figures.map(|it| Objection::live(it, false)));
                return GateStanding::new(gate, recorded, false, objections);
            }
            let is_unchecked = analysis.why_unchecked(gate).is_some()
                || given.is_some_and(|(status, _)| status == Status::NotJudged);
            let objections = analysis.live_objections(gate);
            let recorded = match () {
                () if objections.iter().any(|it| !it.is_accepted) => Status::Failed,
                () if is_unchecked => Status::NotJudged,
                () if !objections.is_empty() => Status::Failed,
                () => Status::Passed,
            };
            GateStanding::new(gate, recorded, is_unchecked, objections)
        };
        let gates: Vec<GateStanding> = Gate::all().map(stand).collect();
        let has_answer = |it: &GateStanding| {
            it.gate.is_judged() && !matches!(it.status, Status::NotJudged | Status::Skipped)
        };
        let judge = verdicts.judge.filter(|_| gates.iter().any(has_answer));
        let is_other_error = |it: &&Finding| {
            it.severity == Severity::Error
                && !ON_WHAT_IS_UNKNOWN.iter().any(|&id| it.rule.is(id))
                && !Gate::all().any(|gate| !gate.is_judged() && it.fails_gate(gate))
        };
        Standing {
            gates,
            other_errors: analysis.findings.iter().filter(is_other_error).cloned().collect(),
            doubts: analysis.doubts().cloned().collect(),
            audit,
            lacks_reflection: analysis.reflection().is_err(),
            judge: judge.as_deref().map(plain::line),
        }
    }

    pub fn verdict(&self) -> Verdict {
        if !self.other_errors.is_empty() || !self.gates_with(Status::Failed).is_empty() {
            Verdict::Failed
        } else if self.audit != AuditState::Current || !self.is_complete() {
            Verdict::Incomplete
        } else {
            Verdict::Passed
        }
    }

    /// Whether every gate that applies has a result.
    pub fn is_complete(&self) -> bool {
        self.doubts.is_empty() && self.gates_with(Status::NotJudged).is_empty()
    }

    pub fn gate(&self, gate: Gate) -> &GateStanding {
        &self.gates[usize::from(gate.number())]
    }

    pub fn gates_with(&self, status: Status) -> Vec<Gate> {
        self.gates.iter().filter(|it| it.status == status).map(|it| it.gate).collect()
    }

    pub fn accepted(&self) -> usize {
        self.gates.iter().map(GateStanding::accepted).sum()
    }

    /// All that speaks against the script and is not accepted, in the order of the text.
    pub fn findings(&self) -> Vec<Finding> {
        let objections = self.gates.iter().flat_map(|gate| &gate.objections);
        let open = objections.filter(|it| !it.is_accepted).map(|it| &it.finding);
        let mut findings: Vec<Finding> =
            open.chain(&self.other_errors).chain(&self.doubts).cloned().collect();
        findings.sort_by_key(|finding| finding.span);
        findings.dedup();
        findings
    }

    /// "failed: banned words; not judged: two-beat and bait", or "all gates passed, 1 accepted".
    pub fn summary(&self) -> String {
        match self.audit {
            AuditState::Current => {}
            AuditState::Missing => return "no audit yet".to_owned(),
            AuditState::Stale(_) if self.judge.is_none() => return "audit is stale".to_owned(),
            AuditState::Stale(_) => {}
            AuditState::Elsewhere => return "audit recorded elsewhere, may be out of date".into(),
        }
        let mut parts = Vec::new();
        for status in [Status::Failed, Status::NotJudged, Status::Warned] {
            let mut names = self.names_with(status);
            if status == Status::Failed && !self.other_errors.is_empty() {
                names.push(count(self.other_errors.len(), "error") + " outside the gates");
            }
            if !names.is_empty() {
                parts.push(format!("{}: {}", status.label(), plain::listed(&names)));
            }
        }
        if !self.doubts.is_empty() {
            parts.push("some text that may be spoken was not read".to_owned());
        }
        if self.audit != AuditState::Current {
            parts.push("changed since it was judged".to_owned());
        }
        match self.accepted() {
            _ if !parts.is_empty() => parts.join("; "),
            0 => "all gates passed".to_owned(),
            accepted => format!("all gates passed, {accepted} accepted"),
        }
    }

    /// "judged by openai/some-model"
    pub fn judged_by(&self) -> Option<String> {
        let judge = self.judge.as_deref()?;
        let own = if is_drafter(judge) { "its own drafter, " } else { "" };
        let without = if self.lacks_reflection { ", without its reflection" } else { "" };
        Some(format!("judged by {own}{judge}{without}"))
    }

    /// The summary, and who judged.
    pub fn summary_with_judge(&self) -> String {
        let parts: Vec<String> = [self.summary()].into_iter().chain(self.judged_by()).collect();
        parts.join(", ")
    }

    fn names_with(&self, status: Status) -> Vec<String> {
        const MOST_NAMED: usize = 3;
        let gates = self.gates_with(status);
        if gates.len() > MOST_NAMED {
            return vec![count(gates.len(), "gate")];
        }
        gates.into_iter().map(|gate| gate.title().to_owned()).collect()
    }
}

impl Objection {
    fn live(finding: &Finding, is_silenced: bool) -> Objection {
        Objection {
            says: finding.message.to_string(),
            finding: finding.clone(),
            // A hint, such as that of Gate 5 in a project with no pillars, fails no run.
            is_accepted: is_silenced || finding.severity == Severity::Hint,
        }
    }
}

impl GateStanding {
    fn new(gate: Gate, recorded: Status, is_unchecked: bool, objections: Vec<Objection>) -> Self {
        let open = objections.iter().filter(|it| !it.is_accepted);
        let status = match open.map(|it| it.finding.severity).min() {
            _ if recorded == Status::NotJudged => Status::NotJudged,
            Some(Severity::Error) => Status::Failed,
            _ if is_unchecked => Status::NotJudged,
            Some(_) => Status::Warned,
            None if objections.is_empty() => recorded,
            None => Status::Passed,
        };
        GateStanding { gate, status, recorded, objections }
    }

    pub fn accepted(&self) -> usize {
        self.objections.iter().filter(|it| it.is_accepted).count()
    }
}

/// "passed, 1 accepted"
impl fmt::Display for GateStanding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.accepted() {
            0 => formatter.write_str(self.status.label()),
            accepted => write!(formatter, "{}, {accepted} accepted", self.status.label()),
        }
    }
}

impl Analysis {
    /// Why a gate cannot see all that it has to, and so cannot pass.
    pub fn why_unchecked(&self, gate: Gate) -> Option<&'static str> {
        let has = |id: RuleId| self.findings.iter().chain(&self.accepted).any(|it| it.rule.is(id));
        let reads_keys = matches!(gate, Gate::Pillar | Gate::Quotes);
        if reads_keys && self.document.frontmatter_problem().is_some() {
            Some("the frontmatter cannot be read")
        } else if gate == Gate::Pillar {
            None
        } else if self.document.unclosed.is_some() {
            Some("a code fence or a comment is never closed, and hides the rest of the script")
        } else if !reading::has_speech(&self.document) {
            Some("no speech was found in the script")
        } else if gate == Gate::Quotes && has(RuleId::FRONTMATTER_MISSPELLED_KEY) {
            Some("a key in the frontmatter is misspelled, so an excerpt may not have been read")
        } else if gate == Gate::Quotes && self.has_unread_source() {
            Some("a source could not be read")
        } else if GATES_ON_WORDS.contains(&gate) && self.doubts().next().is_some() {
            Some("some text may be spoken, and was read as a note")
        } else {
            None
        }
    }

    /// A judge's objection to the passage of `finding`, as the config and the comments weigh it.
    pub fn judged_objection(&self, finding: Finding, only_warns: bool) -> Objection {
        let says = finding.message.to_string();
        let gate = finding.rule.gate().map(|gate| format!("{gate}: ")).unwrap_or_default();
        let severity = if only_warns { Severity::Warning } else { finding.severity };
        let message = format!("{gate}{says}").into();
        let (finding, is_silenced) = self.sifted(Finding { message, severity, ..finding });
        Objection { is_accepted: is_silenced || finding.severity == Severity::Hint, finding, says }
    }

    fn live_objections(&self, gate: Gate) -> Vec<Objection> {
        let shown = self.findings.iter().map(|finding| (finding, false));
        let all = shown.chain(self.accepted.iter().map(|finding| (finding, true)));
        all.filter(|it| it.0.fails_gate(gate))
            .map(|(it, is_silenced)| Objection::live(it, is_silenced))
            .collect()
    }

    fn doubts(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|it| it.is_doubt())
    }
}

impl Finding {
    /// Whether it marks text that may be speech, and keeps the script from passing until it is settled.
    pub(super) fn is_doubt(&self) -> bool {
        self.rule.is(RuleId::AUDIT_UNREAD_TEXT) && self.severity < Severity::Hint
    }
}
