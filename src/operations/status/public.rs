//! All that a client may see of a pool. The page is built from these types alone. Their only free
//! text is a [`Public`], which nothing outside this file can make.

use std::collections::HashMap;

use super::{Audit, Echo, Pool, Row};
use crate::analysis::Analysis;
use crate::document::frontmatter::Node;
use crate::document::{Block, BlockKind, Channel, Document, without_brackets};
use crate::language::Language;
use crate::rules::{Finding, Severity, catalog};
use crate::text::{Span, excerpt, plain};

/// A script with more findings than this has the rest counted.
const MOST_MARKED: usize = 200;

/// A title, a beat's bare name, a pillar's name, a judge's, words that the audience gets, or
/// voicegate's own wording.
#[derive(Clone)]
pub struct Public(String);

pub struct PublicPool {
    pub scripts: Vec<(PublicRow, PublicScript)>,
    /// How many files could not be read. Any of them may be no script, so none is named.
    pub unread: usize,
    /// Those that the writer has named, with how many scripts have each first, and how many second.
    pub pillars: Vec<(Public, usize, usize)>,
    /// Each with the indexes of its scripts.
    pub repeated_quotes: Vec<(Public, Vec<usize>)>,
    pub recurring_wordings: Vec<(Public, Vec<usize>)>,
}

pub struct PublicRow {
    pub pillar: Option<Public>,
    pub time: Time,
    pub gates: Public,
    pub is_failing: bool,
    pub is_all_checked: bool,
    pub audit: Audit,
    pub judge: Option<Public>,
}

pub struct PublicScript {
    pub title: Public,
    pub language: Language,
    /// Each with the second at which its timecode starts it.
    pub beats: Vec<(Public, Option<u32>, Time)>,
    pub parts: Vec<Part>,
    pub marks: Vec<Mark>,
    pub more_marks: usize,
}

#[derive(Clone, Copy)]
pub struct Time {
    pub seconds: u32,
    pub allowed: Option<u32>,
    pub overruns: bool,
}

pub enum Part {
    Beat(Public),
    /// Its pieces, each with the index of the mark that is on it.
    Paragraph(Channel, Vec<(Public, Option<usize>)>),
}

pub struct Mark {
    pub severity: Severity,
    pub says: &'static str,
}

impl Public {
    /// As text, in an element or an attribute.
    pub fn html(&self) -> String {
        html_escape::encode_quoted_attribute(&plain::lines(&self.0)).into_owned()
    }
}

impl PublicPool {
    /// `scripts` are in the order of the pool's.
    pub fn of(pool: &Pool, scripts: Vec<PublicScript>) -> PublicPool {
        let indexes: HashMap<&str, usize> =
            pool.scripts.iter().enumerate().map(|(at, row)| (&*row.path, at)).collect();
        let echo = |it: &Echo| {
            (Public(it.text.clone()), it.paths.iter().map(|path| indexes[&**path]).collect())
        };
        let named = pool.pillars.iter().filter(|it| it.name.is_some());
        PublicPool {
            scripts: pool.scripts.iter().map(PublicRow::of).zip(scripts).collect(),
            unread: pool.errors.len(),
            pillars: named.map(|it| (Public(it.label()), it.scripts, it.as_second)).collect(),
            repeated_quotes: pool.repeated_quotes.iter().map(echo).collect(),
            recurring_wordings: pool.recurring_wordings.iter().map(echo).collect(),
        }
    }
}

impl PublicRow {
    fn of(row: &Row) -> PublicRow {
        let timing = &row.timing;
        PublicRow {
            pillar: row.pillar_name.as_ref().map(|_| Public(row.pillar_cell())),
            time: Time {
                seconds: timing.seconds,
                allowed: timing.target_seconds,
                overruns: timing.overruns,
            },
            gates: Public(row.gates_cell()),
            is_failing: row.is_failing(),
            is_all_checked: row.unchecked_gates.is_empty(),
            audit: row.audit,
            judge: row.judge.as_ref().map(|_| Public(row.judge_cell())),
        }
    }
}

impl PublicScript {
    pub fn of(analysis: &Analysis) -> PublicScript {
        let document = &analysis.document;
        let is_heard = |finding: &&Finding| {
            let mut blocks = document.blocks_at(finding.span).iter();
            blocks.any(|block| block.passage_at(block.local(finding.span)).is_some())
        };
        let shown = analysis.findings.iter().filter(|it| it.severity <= Severity::Warning);
        let all: Vec<&Finding> = shown.filter(is_heard).collect();
        let findings = &all[..all.len().min(MOST_MARKED)];
        let beats = document.beats.iter().zip(analysis.timing().beats).map(|(beat, it)| {
            let time =
                Time { seconds: it.seconds, allowed: it.allowed_seconds, overruns: it.overruns };
            (Public(beat.name()), it.starts_at, time)
        });
        PublicScript {
            title: title(document),
            language: document.language,
            beats: beats.collect(),
            parts: parts(document, findings),
            marks: findings.iter().copied().map(Mark::of).collect(),
            more_marks: all.len() - findings.len(),
        }
    }
}

impl Mark {
    /// A message may hold the config's words or a source's, so only a built-in rule's title is used.
    fn of(finding: &Finding) -> Mark {
        let title = catalog::find(&finding.rule.id).map(|rule| rule.title.as_str());
        Mark { severity: finding.severity, says: title.unwrap_or("A wording to avoid") }
    }
}

/// A file's name is the writer's own business, so a script with no title goes by its first words.
fn title(document: &Document) -> Public {
    let is_title = |block: &&Block| {
        block.kind == BlockKind::Heading(1)
            && !document.beats.iter().any(|beat| beat.label.overlaps(block.extent()))
    };
    let heading = document.blocks.first().filter(is_title).map(|it| public_text(it, it.whole()));
    let given = document.value("title").and_then(Node::text).map(str::to_owned).or(heading);
    let given = given.map(|it| without_brackets(&it)).filter(|it| !it.is_empty());
    let opening =
        || document.sentences().next().map(|it| excerpt(&public_text(it.block, it.local), 50));
    Public(excerpt(&given.or_else(opening).unwrap_or("Untitled".to_owned()), 100))
}

fn public_text(block: &Block, span: Span) -> String {
    block.public_parts(span).into_iter().map(|part| &block.text[part]).collect()
}

fn parts(document: &Document, findings: &[&Finding]) -> Vec<Part> {
    let (mut parts, mut beats) = (Vec::new(), document.beats.iter().peekable());
    for block in &document.blocks {
        let passages: Vec<_> = block.passages().collect();
        for run in passages.chunk_by(|a, b| {
            a.channel == b.channel && !block.cues.has_label_between(a.span, b.span)
        }) {
            let start = block.source(run[0].span).start;
            while let Some(beat) = beats.next_if(|it| it.label.start <= start) {
                parts.push(Part::Beat(Public(beat.name())));
            }
            let spans = run.iter().flat_map(|it| block.public_parts(it.span));
            let pieces = spans.flat_map(|span| pieces(block, span, findings));
            parts.push(Part::Paragraph(run[0].channel, pieces.collect()));
        }
    }
    parts
}

fn pieces(block: &Block, part: Span, findings: &[&Finding]) -> Vec<(Public, Option<usize>)> {
    let (mut pieces, mut at, source) = (Vec::new(), part.start, block.source(part));
    for (index, finding) in findings.iter().enumerate().filter(|it| it.1.span.overlaps(source)) {
        let local = block.local(finding.span);
        let start = local.start.clamp(at, part.end);
        let end = local.end.clamp(start, part.end);
        pieces.push((Public(block.text[at..start].to_owned()), None));
        pieces.push((Public(block.text[start..end].to_owned()), Some(index)));
        at = end;
    }
    pieces.push((Public(format!("{} ", &block.text[at..part.end])), None));
    pieces
}
