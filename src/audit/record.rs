//! The stored audit, and its two YAML blocks.

use super::hash::{fingerprint, fingerprint_of_version_1};
use super::{GateResult, RESULTS_KEY, RUN_KEY, Status};
use crate::document::Document;
use crate::document::frontmatter::Node;
use crate::rules::Gate;
use crate::text::plain;

/// The versions differ only in what their hash covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    One = 1,
    Two = 2,
}

/// A key of the audit and its value in YAML, which starts with a space or a line feed.
pub(super) type Field = (&'static str, String);

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub version: Version,
    /// By gate number.
    pub statuses: [Status; 11],
    /// Whether Gate 7 has a key of its own.
    pub lists_bait: bool,
    /// The [`fingerprint`] of what was judged.
    pub hash: u64,
    pub model: Option<String>,
    pub time: String,
    pub violations: Vec<Violation>,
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
        let not_judged: Vec<Gate> = not_judged.filter_map(|it| Gate::of_rule(it.text()?)).collect();
        let lists_bait = results.get(Gate::Bait.key()).is_some();
        let mut statuses = [Status::NotJudged; 11];
        for gate in Gate::all().filter(|gate| !not_judged.contains(gate)) {
            statuses[usize::from(gate.number())] = if gate != Gate::Bait || lists_bait {
                gate.status(results.get(gate.key()).and_then(Node::text))
            } else if violations.iter().any(|it| Gate::of_rule(&it.rule) == Some(gate)) {
                Status::Failed
            } else {
                Status::Passed
            };
        }
        let (version, hash) = read_hash(document)?;
        Some(Record {
            version,
            statuses,
            lists_bait,
            hash,
            model: text(run, "model"),
            time: text(run, "time").unwrap_or_default(),
            violations,
        })
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.hash == self.version.fingerprint(document)
    }

    pub fn result(&self, gate: Gate) -> GateResult {
        GateResult::new(self.status(gate), self.violations_of(gate).map(|it| it.accepted))
    }

    pub fn status(&self, gate: Gate) -> Status {
        self.statuses[usize::from(gate.number())]
    }

    pub fn gates_with(&self, status: Status) -> Vec<Gate> {
        Gate::all().filter(|&gate| self.status(gate) == status).collect()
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
        let not_judged = self.gates_with(Status::NotJudged).into_iter();
        let not_judged: Vec<String> = not_judged.map(|it| format!("gate{}", it.number())).collect();
        let violations: String = self.violations.iter().map(Violation::yaml).collect();
        let model = self.model.as_deref().map_or("null".to_owned(), plain::yaml);
        vec![
            ("version", format!(" {}", self.version as u8)),
            ("hash", format!(" xxh3-{:016x}", self.hash)),
            ("model", format!(" {model}")),
            ("time", format!(" {}", plain::yaml(&self.time))),
            ("not_judged", format!(" [{}]", not_judged.join(", "))),
            ("violations", if violations.is_empty() { " []".to_owned() } else { violations }),
        ]
    }
}

impl Version {
    pub(super) fn fingerprint(self, document: &Document) -> u64 {
        match self {
            Version::One => fingerprint_of_version_1(document),
            Version::Two => fingerprint(document),
        }
    }
}

pub(super) fn read_hash(document: &Document) -> Option<(Version, u64)> {
    let run = document.value(RUN_KEY)?;
    let version = match run.get("version")?.text()? {
        "1" => Version::One,
        "2" => Version::Two,
        _ => return None,
    };
    let hash = run.get("hash")?.text()?.strip_prefix("xxh3-")?;
    Some((version, u64::from_str_radix(hash, 16).ok()?))
}

impl Violation {
    pub(super) const KEYS: [&str; 4] = ["rule", "text", "why", "accepted"];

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
