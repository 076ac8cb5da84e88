use std::sync::Arc;

use serde::Deserialize;

use super::{Gate, Replacement, Rule, RuleId, Severity, catalog};
use crate::text::{Edit, Span, SpanSet};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Arc<Rule>,
    pub severity: Severity,
    pub span: Span,
    /// Plain text: what was found, why it matters and what to do.
    pub message: Arc<str>,
    pub remedy: Remedy,
    /// Another gate's rule that bans the same span.
    pub twin: Option<Arc<Rule>>,
}

/// What a finding's fixes are made from. They are only worked out when someone asks for them.
#[derive(Clone, Debug, Default)]
pub enum Remedy {
    #[default]
    None,
    /// Other words for the flagged ones.
    Wording(Arc<[Replacement]>),
    Mend(Mend),
    /// The index of the source whose exact words belong here.
    RestoreQuote(usize),
    /// The index of a source, and what its speaker really said.
    CorrectQuote(usize, Arc<str>),
    /// The index of the source that the body lacks.
    InsertQuote(usize),
    /// The frontmatter key that needs a pillar.
    ChoosePillar(&'static str),
    ChooseFormat,
    /// The places of the source whose reading the writer has to settle.
    Settle(Arc<SpanSet>),
    /// The key that a persona's voice kit lacks.
    AddPersonaKey(&'static str),
    AddPersonaBans,
    AddPersonaExamples,
}

/// A mend that a rule asks for by name, because no template can say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mend {
    Dash,
    Denial,
    Pitch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// It cannot change meaning or grammar, so it may run unattended.
    pub is_safe: bool,
}

impl Finding {
    /// A finding of the built-in rule `id`, with the rule's reason and advice after `found`.
    pub fn new(id: RuleId, span: Span, found: &str) -> Finding {
        let rule = catalog::rule(id);
        Finding::with_message(id, span, &format!("{found} {} {}", rule.why, rule.advice))
    }

    /// A finding of the built-in rule `id`, with a message of its own.
    pub fn with_message(id: RuleId, span: Span, message: &str) -> Finding {
        let rule = catalog::rule(id).clone();
        let severity = rule.default_severity();
        Finding { rule, severity, span, message: message.into(), remedy: Remedy::None, twin: None }
    }

    pub fn fixed_by(self, remedy: Remedy) -> Finding {
        Finding { remedy, ..self }
    }

    /// What was found, and the reason and advice after it if they are the rule's.
    pub fn message_parts(&self) -> (&str, &str) {
        let reason = self.message.rfind(&self.rule.why).filter(|&at| at > 0);
        let (found, rest) = self.message.split_at(reason.unwrap_or(self.message.len()));
        (found.trim_end(), rest)
    }

    /// The finding's rule and its twin.
    pub fn rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        [&self.rule].into_iter().chain(&self.twin)
    }

    /// Whether it fails `gate`. Hints and warnings that carry a gate's name do not.
    pub fn fails_gate(&self, gate: Gate) -> bool {
        self.rules().any(|it| it.gate() == Some(gate) && it.default_severity() == Severity::Error)
    }
}

impl PartialEq for Finding {
    fn eq(&self, other: &Finding) -> bool {
        (&self.rule.id, self.severity, self.span, &self.message)
            == (&other.rule.id, other.severity, other.span, &other.message)
    }
}
