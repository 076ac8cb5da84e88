//! A writer's whole pool of scripts at a glance. It needs no model.

mod draft;
mod echoes;
pub mod overview;
mod page;
mod posts;
mod public;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

pub use self::draft::{Circumstances, DraftStatus};
pub use self::echoes::Echo;
use self::echoes::Wordings;
use self::posts::{Client, Post};
use self::public::{PublicPool, PublicText};
use super::check::{FileError, FilesReport};
use super::not_read::NotRead;
use crate::analysis::{Analysis, AuditState, Standing, Timing, Verdict, clock, script_keys};
use crate::audit::{Status, is_drafter};
use crate::document::frontmatter::Node;
use crate::document::{BlockKind, Document, Kind};
use crate::rules::Gate;
use crate::text::excerpt;
use crate::voice::Likeness;

#[derive(Serialize, JsonSchema)]
pub struct Pool {
    version: u32,
    pub scripts: Vec<Row>,
    /// The posts by their voice profile, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clients: Option<Vec<Client>>,
    /// How many of the files that were read have no row.
    pub other_files: usize,
    /// How many files of the folders were passed over for their format.
    #[schemars(with = "usize")]
    pub not_read: NotRead,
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
    /// By number: those that fail now, and those that a current audit records as failed. The
    /// question of facts is 11.
    #[schemars(with = "Vec<u8>")]
    pub failing_gates: Vec<Gate>,
    /// Gates that need no model, but could not read what they check.
    #[schemars(with = "Vec<u8>")]
    pub unchecked_gates: Vec<Gate>,
    /// How many errors belong to no gate.
    pub other_errors: usize,
    pub audit: Audit,
    /// Whose verdicts the audit holds, while it is current.
    pub judge: Option<String>,
    #[serde(skip)]
    is_reflection_missing: bool,
    /// The folder of the voice profile.
    pub profile: Option<String>,
    pub voice_match: Option<Voice>,
}

/// How a script stands if its audit is current, and else why that is not.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Audit {
    Missing,
    Stale,
    Elsewhere,
    Failed,
    Incomplete,
    Passed,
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

/// What is wanted beyond the scripts' rows.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub posts: bool,
    pub page: bool,
}

/// What is kept of one file, as its analysis is too large to hold on to.
pub struct Surveyed {
    file: Option<PathBuf>,
    script: Option<Script>,
    post: Option<Post>,
    /// The files that stand behind it, and so are no drafts.
    backing: Vec<PathBuf>,
}

struct Script {
    row: Row,
    wordings: Wordings,
    pillars: Vec<String>,
    public: Option<PublicText>,
}

impl Surveyed {
    /// `file` is where it really lies, with links resolved.
    pub fn of(
        name: String,
        file: Option<PathBuf>,
        analysis: &Analysis,
        wanted: Wanted,
    ) -> Surveyed {
        let mut surveyed =
            Surveyed { file, script: None, post: None, backing: analysis.backing_files() };
        match analysis.document.kind {
            _ if analysis.is_backing() => {}
            Kind::Script => {
                surveyed.script = Some(Script {
                    row: Row::of(name, analysis),
                    wordings: Wordings::of(&analysis.document),
                    pillars: analysis.settings().brand.pillars.clone(),
                    public: wanted.page.then(|| PublicText::of_script(analysis)),
                });
            }
            Kind::Prose if wanted.posts && !posts::is_named_as_notes(Path::new(&name)) => {
                surveyed.post = Some(Post::of(name, analysis, wanted.page));
            }
            Kind::Prose | Kind::Persona => {}
        }
        surveyed
    }
}

pub fn status(read: FilesReport<Surveyed>, lists_posts: bool) -> Pool {
    pooled(read, lists_posts).0
}

/// The pool, and one page that shows a client each draft that was surveyed for it.
pub fn status_with_page(read: FilesReport<Surveyed>, lists_posts: bool) -> (Pool, String) {
    let (pool, scripts, posts) = pooled(read, lists_posts);
    let page = page::page(&PublicPool::of(&pool, scripts, posts));
    (pool, page)
}

/// With what the page shows of the scripts, and of each client's posts.
fn pooled(
    read: FilesReport<Surveyed>,
    lists_posts: bool,
) -> (Pool, Vec<PublicText>, Vec<Vec<PublicText>>) {
    let files = read.files.len();
    let backing: HashSet<PathBuf> = read.files.iter().flat_map(|it| it.backing.clone()).collect();
    let is_backing = |it: &Surveyed| it.file.as_ref().is_some_and(|file| backing.contains(file));
    let drafts = read.files.into_iter().filter(|it| !is_backing(it));
    let (scripts, posts): (Vec<_>, Vec<_>) = drafts.map(|it| (it.script, it.post)).collect();
    let (scripts, wordings, pillars, public): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = scripts
        .into_iter()
        .flatten()
        .map(|it| (it.row, it.wordings, it.pillars, it.public))
        .collect();
    let posts: Vec<Post> = posts.into_iter().flatten().collect();
    let other_files = files - scripts.len() - posts.len();
    let (clients, public_posts) = posts::by_client(posts);
    let paths: Vec<&str> = scripts.iter().map(|row| row.path.as_str()).collect();
    let pool = Pool {
        version: 1,
        clients: lists_posts.then_some(clients),
        other_files,
        not_read: read.not_read,
        errors: read.errors,
        pillars: coverage(&scripts, &pillars),
        repeated_quotes: echoes::quotes(&wordings, &paths),
        recurring_wordings: echoes::wordings(&wordings, &paths),
        scripts,
    };
    (pool, public.into_iter().flatten().collect(), public_posts)
}

impl Pool {
    /// What to know before its page is sent.
    pub fn caution(&self) -> Option<&'static str> {
        let is_mixed = self.clients.as_ref().is_some_and(|it| it.len() > 1);
        is_mixed.then_some("The page holds the posts of several voices. Make a client's page from their folder alone.")
    }
}

fn title(document: &Document, path: &str) -> String {
    let heading = document.blocks.iter().take(3).find(|it| it.kind == BlockKind::Heading(1));
    let file_name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let title = document.value("title").and_then(Node::text).or(heading.map(|it| &*it.text));
    excerpt(title.filter(|it| !it.trim().is_empty()).unwrap_or(&file_name), 100)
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
        let standing = Standing::of(analysis);
        let mut unchecked_gates = standing.gates_with(Status::NotJudged);
        unchecked_gates.retain(|gate| !gate.is_judged());
        let first = pillar("pillar_primary");
        Row {
            title: title(document, &path),
            pillar: first,
            pillar_name: first.map(|it| pillars[it - 1].clone()).filter(|it| !it.is_empty()),
            second_pillar: pillar("pillar_secondary"),
            timing: analysis.timing(),
            failing_gates: standing.gates_with(Status::Failed),
            unchecked_gates,
            other_errors: standing.other_errors.len(),
            audit: Audit::of(&standing),
            judge: standing.judge,
            is_reflection_missing: standing.lacks_reflection,
            profile: analysis.setup.profile_name(),
            voice_match: Voice::of(analysis),
            path,
        }
    }

    /// "3 Craft", or nothing.
    pub fn pillar_cell(&self) -> String {
        self.pillar.map(|it| pillar_label(it, self.pillar_name.as_deref())).unwrap_or_default()
    }

    /// "52 s of 45 s"
    pub fn time_cell(&self) -> String {
        time_cell(self.timing.seconds, self.timing.target_seconds)
    }

    /// The failing gates by name.
    pub fn gates_cell(&self) -> String {
        let mut names: Vec<&str> = self.failing_gates.iter().map(|it| it.title()).collect();
        names.extend((self.other_errors > 0).then_some("other errors"));
        names.extend((!self.unchecked_gates.is_empty()).then_some("not all checked"));
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    }

    pub fn is_failing(&self) -> bool {
        !self.failing_gates.is_empty() || self.other_errors > 0
    }

    pub fn audit_cell(&self) -> String {
        let is_judged_without = self.is_reflection_missing && self.judge.is_some();
        let without = if is_judged_without { ", without its reflection" } else { "" };
        format!("{}{without}", self.audit.wording())
    }

    pub fn judge_cell(&self) -> String {
        match &self.judge {
            Some(judge) if is_drafter(judge) => format!("its own drafter, {judge}"),
            judge => judge.clone().unwrap_or_default(),
        }
    }
}

impl Voice {
    fn of(analysis: &Analysis) -> Option<Voice> {
        analysis.voice_match().map(|it| Voice { score: it.score, verdict: it.verdict })
    }

    /// "like you, 0.91 of 1", or nothing.
    fn cell(voice: Option<&Voice>) -> String {
        let Some(Voice { score, verdict }) = voice else { return String::new() };
        format!("{}, {score:.2} of 1", verdict.wording())
    }
}

impl Audit {
    fn of(standing: &Standing) -> Audit {
        match (standing.audit, standing.verdict()) {
            (AuditState::Missing, _) => Audit::Missing,
            (AuditState::Stale(_), _) => Audit::Stale,
            (AuditState::Elsewhere, _) => Audit::Elsewhere,
            (AuditState::Current, Verdict::Failed) => Audit::Failed,
            (AuditState::Current, Verdict::Incomplete) => Audit::Incomplete,
            (AuditState::Current, Verdict::Passed) => Audit::Passed,
        }
    }

    fn wording(self) -> &'static str {
        match self {
            Audit::Missing => "not run",
            Audit::Stale => "out of date",
            Audit::Elsewhere => "recorded elsewhere",
            Audit::Failed => "failed",
            Audit::Incomplete => "incomplete",
            Audit::Passed => "passed",
        }
    }
}

fn time_cell(seconds: u32, allowed: Option<u32>) -> String {
    let allowed = allowed.map(|it| format!(" of {}", clock(it)));
    format!("{}{}", clock(seconds), allowed.unwrap_or_default())
}

impl Coverage {
    pub fn label(&self) -> String {
        pillar_label(self.pillar, self.name.as_deref())
    }
}

fn pillar_label(number: usize, name: Option<&str>) -> String {
    name.map_or_else(|| format!("Pillar {number}"), |name| format!("{number} {name}"))
}
