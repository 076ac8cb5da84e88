//! What the check found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::alignment::{AFTER, Alignment, BEFORE};
use crate::language::FactKind;
use crate::rules::{Finding, RuleId, Severity};
use crate::text::{Span, excerpt, words::capitalized};

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// Both in the order of the later text.
    pub errors: Vec<Difference>,
    pub warnings: Vec<Difference>,
    /// How many more there are than the lists hold.
    pub unlisted: usize,
    /// Too much differs to compare. The one error says so.
    pub is_refused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    Pass,
    Review,
    Fail,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub subject: Subject,
    pub change: Change,
    /// For an invention, the place that the new words took.
    pub before: Span,
    /// For a loss, the place where it happened.
    pub after: Span,
    /// One line of plain text.
    pub message: String,
    /// What is only probable is never an error.
    pub is_certain: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Number,
    Date,
    Name,
    Quotation,
    Code,
    Address,
    TableCell,
    Frontmatter,
    Heading,
    Negation,
    Certainty,
    Bound,
    Quantifier,
    Condition,
    Cause,
    Attribution,
    Ranking,
    Person,
    Direction,
    Claim,
    Owner,
    Signature,
    Tells,
    Length,
    /// These two come from a model's review.
    Meaning,
    Representation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Lost,
    Changed,
    Invented,
    Shifted,
}

impl From<FactKind> for Subject {
    fn from(kind: FactKind) -> Subject {
        match kind {
            FactKind::Number => Subject::Number,
            FactKind::Date => Subject::Date,
            FactKind::Name => Subject::Name,
        }
    }
}

impl Comparison {
    pub fn status(&self) -> Status {
        match (self.errors.is_empty(), self.warnings.is_empty()) {
            (false, _) => Status::Fail,
            (true, false) => Status::Review,
            (true, true) => Status::Pass,
        }
    }

    /// "FAIL: 1 error, 2 warnings"
    pub fn summary(&self) -> String {
        let counts = [(&self.errors, "error"), (&self.warnings, "warning")];
        let counts = counts
            .iter()
            .filter(|it| !it.0.is_empty())
            .map(|it| crate::text::count(it.0.len(), it.1));
        match counts.collect::<Vec<_>>().join(", ") {
            found if found.is_empty() => "PASS: no fact was lost, changed or invented".to_owned(),
            _ if self.is_refused => self.errors[0].message.trim_end_matches('.').to_owned(),
            found if self.unlisted > 0 => {
                format!("{}: {found}, and {} more not listed", self.status().name(), self.unlisted)
            }
            found => format!("{}: {found}", self.status().name()),
        }
    }

    /// The errors and warnings as findings on the later text.
    pub fn findings(&self) -> Vec<Finding> {
        let errors = self.errors.iter().map(|it| it.finding(Severity::Error));
        errors.chain(self.warnings.iter().map(|it| it.finding(Severity::Warning))).collect()
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Pass => "PASS",
            Status::Review => "REVIEW",
            Status::Fail => "FAIL",
        }
    }
}

impl Difference {
    pub fn new(subject: Subject, change: Change, before: Span, after: Span) -> Difference {
        Difference { subject, change, before, after, message: String::new(), is_certain: true }
    }

    /// A loss or an invention. Its place on the other side is left to [`Difference::place`].
    pub(super) fn on(side: usize, subject: Subject, span: Span) -> Difference {
        match side {
            BEFORE => Difference::new(subject, Change::Lost, span, Span::default()),
            _ => Difference::new(subject, Change::Invented, Span::default(), span),
        }
    }

    pub(super) fn place(&mut self, alignment: &Alignment) {
        match self.change {
            _ if self.subject == Subject::Length => {}
            Change::Lost => self.after = alignment.counterpart(BEFORE, self.before),
            Change::Invented => self.before = alignment.counterpart(AFTER, self.after),
            Change::Changed | Change::Shifted => {}
        }
    }

    pub(super) fn certain_if(self, is_certain: bool) -> Difference {
        Difference { is_certain, ..self }
    }

    pub fn saying(self, message: &str) -> Difference {
        Difference { message: message.to_owned(), ..self }
    }

    pub(super) fn describe(&mut self, before: &str, after: &str) {
        const LONGEST: usize = 60;
        if !self.message.is_empty() {
            return;
        }
        let (old, new) = (&before[self.before], &after[self.after]);
        // Long passages are shown from where they start to differ.
        let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let skipped = match self.change == Change::Changed && same > LONGEST / 2 {
            true => old[..old.floor_char_boundary(same - LONGEST / 4)].rfind(' ').unwrap_or(0),
            false => 0,
        };
        let [old, new] = [old, new].map(|text| {
            let words = excerpt(text[skipped..].trim_matches(['"', '“', '”', '„']), LONGEST);
            format!("“{}{words}”", if skipped > 0 { "…" } else { "" })
        });
        let noun = self.subject.noun();
        self.message = capitalized(&match self.change {
            Change::Lost => format!("the {noun} {old} is gone."),
            Change::Changed => format!("the {noun} {old} became {new}."),
            Change::Invented => format!("the {noun} {new} is new."),
            Change::Shifted if self.subject == Subject::Owner => {
                format!("{new} now belongs to something else.")
            }
            Change::Shifted => format!("the {noun} {new} now applies to something else."),
        });
    }

    pub fn rule_id(&self) -> RuleId {
        match (self.subject, self.change) {
            (Subject::Heading, Change::Changed) => RuleId::VOICE_REWORDED_HEADING,
            (subject, Change::Lost) if subject.is_fact() => RuleId::VOICE_LOST_FACT,
            (subject, Change::Invented) if subject.is_fact() => RuleId::VOICE_INVENTED_FACT,
            (subject, _) if subject.is_fact() => RuleId::VOICE_CHANGED_FACT,
            (Subject::Signature, _) => RuleId::VOICE_FLATTENED,
            (Subject::Tells, _) => RuleId::VOICE_MORE_TELLS,
            (Subject::Length, _) => RuleId::VOICE_MUCH_SHORTER,
            _ => RuleId::VOICE_SHIFTED_MEANING,
        }
    }

    fn finding(&self, severity: Severity) -> Finding {
        Finding { severity, ..Finding::new(self.rule_id(), self.after, &self.message) }
    }
}

impl Subject {
    pub fn is_fact(self) -> bool {
        self <= Subject::Heading
    }

    fn noun(self) -> &'static str {
        match self {
            Subject::Number | Subject::Owner => "figure",
            Subject::Date => "date or time",
            Subject::Name => "name",
            Subject::Quotation => "quotation",
            Subject::Code => "code",
            Subject::Address => "address",
            Subject::TableCell => "table cell",
            Subject::Frontmatter => "frontmatter value",
            Subject::Heading => "heading",
            Subject::Negation => "negation",
            Subject::Certainty => "degree of certainty",
            Subject::Bound => "bound",
            Subject::Quantifier => "quantifier",
            Subject::Condition => "condition",
            Subject::Cause => "link of cause",
            Subject::Attribution => "attribution",
            Subject::Ranking => "ranking",
            Subject::Person => "pronoun",
            Subject::Direction => "word",
            Subject::Claim => "claim",
            Subject::Signature => "voice signature",
            Subject::Tells | Subject::Length | Subject::Meaning | Subject::Representation => {
                "passage"
            }
        }
    }
}
