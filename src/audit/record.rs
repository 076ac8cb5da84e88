//! The stored audit, and its two YAML blocks.

use super::{RESULTS_KEY, RUN_KEY, Seal, Status};
use crate::document::Document;
use crate::document::frontmatter::Node;
use crate::rules::Gate;
use crate::text::{Span, plain};

/// Stands between the names of the judges whose verdicts one audit holds.
const BETWEEN_JUDGES: &str = " + ";

/// A key of the audit and its value in YAML, which starts with a space or a line feed.
pub(super) type Field = (&'static str, String);

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub seal: Seal,
    /// By gate number.
    pub statuses: [Status; Gate::COUNT],
    /// Whether Gate 7 has a key of its own.
    pub lists_bait: bool,
    pub reflection: Trace,
    pub model: Option<String>,
    pub time: String,
    pub violations: Vec<Violation>,
}

/// What the judge had of the writer's reflection.
#[derive(Clone, Debug, PartialEq)]
pub enum Trace {
    None,
    /// One was meant, and could not be read.
    Missing,
    /// By its file's name.
    Read(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub rule: String,
    /// The start of the passage.
    pub text: String,
    /// For a judged gate, the judge's reason.
    pub why: String,
    /// The writer has suppressed it.
    pub accepted: bool,
}

impl Record {
    /// The document's audit, unless it has none or one in another format.
    pub fn read(document: &Document) -> Option<Record> {
        let (results, run) = (document.value(RESULTS_KEY)?, document.value(RUN_KEY)?);
        let text = |node: &Node, key: &str| node.get(key).and_then(Node::text).map(str::to_owned);
        let violations = run.get("violations").map_or(&[][..], Node::items).iter();
        let violations: Vec<Violation> = violations
            .map(|node| Violation {
                rule: text(node, "rule").unwrap_or_default(),
                text: text(node, "text").unwrap_or_default(),
                why: text(node, "why").unwrap_or_default(),
                accepted: text(node, "accepted").is_some_and(|it| it == "true"),
            })
            .collect();
        let not_judged = run.get("not_judged")?.items().iter();
        let not_judged: Vec<&str> = not_judged.filter_map(Node::text).collect();
        let lists_bait = results.get(Gate::Bait.key()).is_some();
        let mut statuses = [Status::NotJudged; Gate::COUNT];
        for gate in Gate::all().filter(|gate| !not_judged.contains(&&*gate.job())) {
            statuses[usize::from(gate.number())] = if gate == Gate::Facts {
                run.get(gate.key()).map_or(Status::Skipped, |it| gate.status(it.text()))
            } else if gate != Gate::Bait || lists_bait {
                gate.status(results.get(gate.key()).and_then(Node::text))
            } else if violations.iter().any(|it| Gate::of_rule(&it.rule) == Some(gate)) {
                Status::Failed
            } else {
                Status::Passed
            };
        }
        let reflection = match text(run, "reflection") {
            Some(name) if name == "missing" => Trace::Missing,
            Some(name) if name != "none" => Trace::Read(name),
            _ => Trace::None,
        };
        Some(Record {
            seal: Seal::read(document)?,
            statuses,
            lists_bait,
            reflection,
            model: text(run, "model"),
            time: text(run, "time").unwrap_or_default(),
            violations,
        })
    }

    pub fn status(&self, gate: Gate) -> Status {
        self.statuses[usize::from(gate.number())]
    }

    pub fn violations_of(&self, gate: Gate) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(move |it| Gate::of_rule(&it.rule) == Some(gate))
    }

    pub(super) fn result_fields(&self) -> Vec<Field> {
        let gates = Gate::in_audit_order().into_iter();
        let listed = gates.filter(|&gate| gate != Gate::Bait || self.lists_bait);
        listed.map(|gate| (gate.key(), format!(" {}", gate.value(self.status(gate))))).collect()
    }

    pub(super) fn run_fields(&self) -> Vec<Field> {
        let not_judged = Gate::all().filter(|&gate| self.status(gate) == Status::NotJudged);
        let not_judged: Vec<String> = not_judged.map(Gate::job).collect();
        let violations: String = self.violations.iter().map(Violation::yaml).collect();
        let model = self.model.as_deref().map_or("null".to_owned(), plain::yaml);
        let mut fields = self.seal.fields();
        if matches!(self.seal, Seal::Version3(_)) {
            fields.push(("reflection", format!(" {}", self.reflection.yaml())));
        }
        let facts = self.status(Gate::Facts);
        if matches!(self.seal, Seal::Version3(_)) || facts != Status::Skipped {
            fields.push((Gate::Facts.key(), format!(" {}", Gate::Facts.value(facts))));
        }
        fields.extend([
            ("model", format!(" {model}")),
            ("time", format!(" {}", plain::yaml(&self.time))),
            ("not_judged", format!(" [{}]", not_judged.join(", "))),
            ("violations", if violations.is_empty() { " []".to_owned() } else { violations }),
        ]);
        fields
    }
}

/// Whether the verdicts under this name come from the drafting agent alone.
pub fn is_drafter(judge: &str) -> bool {
    judge.split(BETWEEN_JUDGES).all(|it| it.starts_with("agent/"))
}

/// A chat whose answers the writer pastes in.
pub const CHAT_JUDGE: &str = "chat/pasted";

/// Whether each judge under this name is an agent or a chat, either of which may have drafted the
/// script.
pub fn may_be_drafter(judge: &str) -> bool {
    judge.split(BETWEEN_JUDGES).all(|it| it == CHAT_JUDGE || is_drafter(it))
}

/// The value of `model` for the `earlier` judges and one more.
pub fn judges_with(earlier: &str, judge: Option<&str>) -> String {
    match judge.filter(|&judge| earlier.split(BETWEEN_JUDGES).all(|it| it != judge)) {
        Some(judge) => [earlier, judge].join(BETWEEN_JUDGES),
        None => earlier.to_owned(),
    }
}

impl Trace {
    fn yaml(&self) -> String {
        match self {
            Trace::None => "none".to_owned(),
            Trace::Missing => "missing".to_owned(),
            Trace::Read(name) => plain::yaml(name),
        }
    }
}

impl Violation {
    pub(super) const KEYS: [&str; 4] = ["rule", "text", "why", "accepted"];

    /// The first place outside a comment at which its words stand in the body.
    pub fn passage(&self, document: &Document) -> Option<Span> {
        let words = Some(self.text.trim_end_matches('…')).filter(|it| !it.is_empty())?;
        let starts = document.text[document.body_start..].match_indices(words);
        let mut spans =
            starts.map(|(at, _)| Span::new(at, at + words.len()).shifted(document.body_start));
        spans.find(|&span| !document.comments.iter().any(|comment| comment.overlaps(span)))
    }

    fn yaml(&self) -> String {
        let mut fields = vec![format!("rule: {}", plain::yaml(&self.rule))];
        for (key, value) in [("text", &self.text), ("why", &self.why)] {
            if !value.is_empty() {
                fields.push(format!("{key}: {}", plain::yaml(value)));
            }
        }
        if self.accepted {
            fields.push("accepted: true".to_owned());
        }
        format!("\n  - {{ {} }}", fields.join(", "))
    }
}
