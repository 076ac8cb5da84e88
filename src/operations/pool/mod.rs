//! A writer's whole pool of scripts at a glance. It needs no model.

mod echoes;
mod marked;
mod page;
#[cfg(test)]
mod tests;

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::echoes::Echo;
use self::echoes::Wordings;
use super::check::{FileError, FilesReport};
use super::inputs::Input;
use crate::analysis::{Analysis, Timing, clock, script_keys};
use crate::audit::{State, Status};
use crate::document::frontmatter::Node;
use crate::document::{BlockKind, Kind};
use crate::project::Resolver;
use crate::rules::{Gate, Severity};
use crate::text::excerpt;
use crate::voice::Likeness;

#[derive(Serialize, JsonSchema)]
pub struct Pool {
    version: u32,
    pub scripts: Vec<Row>,
    /// How many of the files that were read are no scripts.
    pub other_files: usize,
    pub errors: Vec<FileError>,
    /// Every pillar, those with no script too. It is empty if no script has one.
    pub pillars: Vec<Coverage>,
    pub repeated_quotes: Vec<Echo>,
    pub recurring_wordings: Vec<Echo>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    pub path: String,
    pub title: String,
    pub pillar: Option<usize>,
    pub pillar_name: Option<String>,
    pub second_pillar: Option<usize>,
    #[serde(flatten)]
    pub timing: Timing,
    /// By number: those that fail now, and those that a current audit records as failed.
    #[schemars(with = "Vec<u8>")]
    pub failing_gates: Vec<Gate>,
    /// Gates that need no model, but could not read what they check.
    #[schemars(with = "Vec<u8>")]
    pub unchecked_gates: Vec<Gate>,
    /// `missing`, `stale`, `elsewhere`, `failed`, `incomplete` or `passed`.
    pub audit: &'static str,
    pub voice_match: Option<Voice>,
}

#[derive(Serialize, JsonSchema)]
pub struct Voice {
    /// From 0 to 1.
    pub score: f64,
    pub verdict: Likeness,
}

#[derive(Serialize, JsonSchema)]
pub struct Coverage {
    pub pillar: usize,
    pub name: Option<String>,
    /// How many scripts have it first, and how many second.
    pub scripts: usize,
    pub as_second: usize,
}

pub fn pool(inputs: &[Input], resolver: &Resolver) -> Pool {
    survey(inputs, resolver, |_| ()).0
}

/// The pool, and one page that shows it with each script's text and needs no other file.
pub fn pool_with_page(inputs: &[Input], resolver: &Resolver) -> (Pool, String) {
    let (pool, texts) = survey(inputs, resolver, marked::text);
    let page = page::page(&pool, &texts);
    (pool, page)
}

/// `keep` takes what else is needed of each script, as its analysis is too large to hold on to.
fn survey<Kept: Send>(
    inputs: &[Input],
    resolver: &Resolver,
    keep: impl Fn(&Analysis) -> Kept + Sync,
) -> (Pool, Vec<Kept>) {
    let read = FilesReport::of_each(inputs, |input| {
        let (_, analysis) = input.open(resolver)?;
        let is_script = analysis.document.kind == Kind::Script;
        Ok(is_script.then(|| {
            let pillars = analysis.settings().brand.pillars.clone();
            (
                Row::of(input.name(), &analysis),
                Wordings::of(&analysis.document),
                pillars,
                keep(&analysis),
            )
        }))
    });
    let other_files = read.files.iter().filter(|it| it.is_none()).count();
    let (scripts, wordings, pillars, kept): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        read.files.into_iter().flatten().collect();
    let paths: Vec<&str> = scripts.iter().map(|row| row.path.as_str()).collect();
    let pool = Pool {
        version: 1,
        other_files,
        errors: read.errors,
        pillars: coverage(&scripts, &pillars),
        repeated_quotes: echoes::quotes(&wordings, &paths),
        recurring_wordings: echoes::wordings(&wordings, &paths),
        scripts,
    };
    (pool, kept)
}

/// `names` has the pillars of each script's own project. Those of another name are counted apart.
fn coverage(scripts: &[Row], names: &[Vec<String>]) -> Vec<Coverage> {
    let mut all: Vec<Coverage> = Vec::new();
    for (row, names) in scripts.iter().zip(names).filter(|(row, _)| row.pillar.is_some()) {
        for (pillar, name) in (1..).zip(names) {
            let name = Some(name).filter(|it| !it.is_empty());
            let known = all.iter().position(|it| it.pillar == pillar && it.name.as_ref() == name);
            let at = known.unwrap_or_else(|| {
                all.push(Coverage { pillar, name: name.cloned(), scripts: 0, as_second: 0 });
                all.len() - 1
            });
            all[at].scripts += usize::from(row.pillar == Some(pillar));
            all[at].as_second += usize::from(row.second_pillar == Some(pillar));
        }
    }
    all
}

impl Row {
    fn of(path: String, analysis: &Analysis) -> Row {
        let (document, pillars) = (&analysis.document, &analysis.settings().brand.pillars);
        let pillar = |key| {
            document
                .value(key)
                .and_then(script_keys::pillar)
                .filter(|it| (1..=pillars.len()).contains(it))
        };
        let heading = document.blocks.iter().take(3).find(|it| it.kind == BlockKind::Heading(1));
        let file_name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        let title = document.value("title").and_then(Node::text).or(heading.map(|it| &*it.text));
        let audit = State::of(document);
        let fails = |&gate: &Gate| match &audit {
            State::Current(record) if gate.is_judged() => {
                record.result(gate).shown == Status::Failed
            }
            _ => analysis
                .violations(gate)
                .any(|(it, accepted)| !accepted && it.severity != Severity::Hint),
        };
        let first = pillar("pillar_primary");
        Row {
            title: excerpt(title.filter(|it| !it.trim().is_empty()).unwrap_or(&file_name), 100),
            pillar: first,
            pillar_name: first.map(|it| pillars[it - 1].clone()).filter(|it| !it.is_empty()),
            second_pillar: pillar("pillar_secondary"),
            timing: analysis.timing(),
            failing_gates: Gate::all().filter(fails).collect(),
            unchecked_gates: Gate::all()
                .filter(|&it| !it.is_judged() && analysis.is_unchecked(it))
                .collect(),
            audit: audit.name(),
            voice_match: analysis
                .voice_match()
                .map(|it| Voice { score: it.score, verdict: it.verdict }),
            path,
        }
    }

    /// "3 Craft", or nothing.
    pub fn pillar_cell(&self) -> String {
        self.pillar.map(|it| pillar_label(it, self.pillar_name.as_deref())).unwrap_or_default()
    }

    /// "52 s of 45 s"
    pub fn time_cell(&self) -> String {
        let target = self.timing.target_seconds.map(|it| format!(" of {}", clock(it)));
        format!("{}{}", clock(self.timing.seconds), target.unwrap_or_default())
    }

    /// The failing gates by name.
    pub fn gates_cell(&self) -> String {
        let mut names: Vec<&str> = self.failing_gates.iter().map(|it| it.title()).collect();
        names.extend((!self.unchecked_gates.is_empty()).then_some("not all checked"));
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    }

    pub fn audit_cell(&self) -> &'static str {
        match self.audit {
            "missing" => "not run",
            "stale" => "out of date",
            "elsewhere" => "recorded elsewhere",
            state => state,
        }
    }

    /// "like you, 0.91 of 1", or nothing.
    pub fn voice_cell(&self) -> String {
        let Some(Voice { score, verdict }) = &self.voice_match else { return String::new() };
        format!("{}, {score:.2} of 1", verdict.wording())
    }
}

impl Coverage {
    pub fn label(&self) -> String {
        pillar_label(self.pillar, self.name.as_deref())
    }
}

fn pillar_label(number: usize, name: Option<&str>) -> String {
    name.map_or_else(|| format!("Pillar {number}"), |name| format!("{number} {name}"))
}
