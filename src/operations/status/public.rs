//! All that a client may see of a pool. The page is built from these types alone. Their only free
//! text is a [`Public`], which nothing outside this file can make.

use std::collections::HashMap;

use super::posts::{Client, PostRow};
use super::{Audit, Echo, Pool, Row};
use crate::analysis::Analysis;
use crate::document::frontmatter::Node;
use crate::document::{
    Basis, Block, BlockKind, Channel, Document, Kind, ParseOptions, Reason, without_brackets,
};
use crate::language::Language;
use crate::rules::{Finding, Severity, catalog};
use crate::text::{Span, SpanSet, excerpt, plain};

/// A script with more findings than this has the rest counted.
const MOST_MARKED: usize = 200;

/// A title, a beat's bare name, a pillar's name, a judge's, words that the audience gets, or
/// voicegate's own wording.
#[derive(Clone)]
pub struct Public(String);

pub struct PublicPool {
    pub scripts: Vec<(PublicRow, PublicText)>,
    /// By voice profile, if they were asked for. A profile's folder may name another client, so
    /// none is named.
    pub posts: Option<Vec<Vec<PublicPost>>>,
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

pub struct PublicPost {
    pub words: usize,
    pub voice: Option<&'static str>,
    pub text: PublicText,
}

pub struct PublicText {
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
    /// `scripts` and `posts` are in the order of the pool's.
    pub fn of(pool: &Pool, scripts: Vec<PublicText>, posts: Vec<Vec<PublicText>>) -> PublicPool {
        let post = |(row, text): (&PostRow, PublicText)| PublicPost {
            words: row.words,
            voice: row.voice_match.as_ref().map(|it| it.verdict.wording()),
            text,
        };
        let of_client = |(client, texts): (&Client, Vec<PublicText>)| {
            client.posts.iter().zip(texts).map(post).collect()
        };
        let indexes: HashMap<&str, usize> =
            pool.scripts.iter().enumerate().map(|(at, row)| (&*row.path, at)).collect();
        let echo = |it: &Echo| {
            (Public(it.text.clone()), it.paths.iter().map(|path| indexes[&**path]).collect())
        };
        let named = pool.pillars.iter().filter(|it| it.name.is_some());
        PublicPool {
            scripts: pool.scripts.iter().map(PublicRow::of).zip(scripts).collect(),
            posts: pool.clients.as_ref().map(|it| it.iter().zip(posts).map(of_client).collect()),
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

impl PublicText {
    pub fn of_script(analysis: &Analysis) -> PublicText {
        let document = &analysis.document;
        let (findings, more_marks) =
            marked(analysis, |block, span| block.passage_at(span).is_some());
        let beats = document.beats.iter().zip(analysis.timing().beats).map(|(beat, it)| {
            let time =
                Time { seconds: it.seconds, allowed: it.allowed_seconds, overruns: it.overruns };
            (Public(beat.name()), it.starts_at, time)
        });
        let opening = document.sentences().next().map(|it| public_text(it.block, it.local));
        PublicText {
            title: title(document, opening),
            language: document.language,
            beats: beats.collect(),
            parts: parts(document, &findings),
            marks: findings.into_iter().map(Mark::of).collect(),
            more_marks,
        }
    }

    pub fn of_post(analysis: &Analysis) -> PublicText {
        let (document, notes) = (&analysis.document, notes_in_post(analysis));
        let (findings, more_marks) =
            marked(analysis, |block, span| !notes.overlaps(block.source(span)));
        let (mut parts, mut heading, mut opening) = (Vec::new(), None, None);
        for block in &document.blocks {
            let own_notes: SpanSet =
                notes.overlapping(block.extent()).map(|it| block.local(it)).collect();
            let spans: Vec<Span> = own_notes
                .gaps(block.whole())
                .into_iter()
                .flat_map(|it| block.public_parts(it))
                .collect();
            let text: String = spans.iter().map(|&it| &block.text[it]).collect();
            if let BlockKind::Heading(level) = block.kind {
                // It is shown with its first paragraph, so that one over notes stays behind too.
                let is_title = level == 1 && parts.is_empty();
                heading = (!is_title).then(|| Part::Beat(Public(without_brackets(&text))));
            } else if text.contains(char::is_alphanumeric) {
                let pieces = spans.into_iter().flat_map(|span| pieces(block, span, &findings));
                parts.extend(heading.take());
                parts.push(Part::Paragraph(Channel::Spoken, pieces.collect()));
                opening.get_or_insert(text);
            }
        }
        PublicText {
            title: title(document, opening),
            language: document.language,
            beats: Vec::new(),
            parts,
            marks: findings.into_iter().map(Mark::of).collect(),
            more_marks,
        }
    }
}

/// The findings that get a mark, and how many more `is_shown` holds for.
fn marked(analysis: &Analysis, is_shown: impl Fn(&Block, Span) -> bool) -> (Vec<&Finding>, usize) {
    let is_marked = |finding: &&Finding| {
        let mut blocks = analysis.document.blocks_at(finding.span).iter();
        finding.severity <= Severity::Warning
            && blocks.any(|block| is_shown(block, block.local(finding.span)))
    };
    let mut findings = analysis.findings.iter().filter(is_marked);
    (findings.by_ref().take(MOST_MARKED).collect(), findings.count())
}

/// A writer marks notes in a post as in a script, and only a script's reading finds them.
fn notes_in_post(analysis: &Analysis) -> SpanSet {
    let options = ParseOptions { kind: Some(Kind::Script), ..analysis.parse_options() };
    let scaffolding = Document::parse(analysis.document.text.clone(), options).scaffolding;
    let notes = scaffolding.into_iter().filter(|it| {
        it.basis == Basis::Marked
            && matches!(
                it.reason,
                Reason::Notes | Reason::Corrected | Reason::Direction | Reason::Fact
            )
    });
    notes.map(|it| it.span).collect()
}

impl Mark {
    /// A message may hold the config's words or a source's, so only a built-in rule's title is used.
    fn of(finding: &Finding) -> Mark {
        let title = catalog::find(&finding.rule.id).map(|rule| rule.title.as_str());
        Mark { severity: finding.severity, says: title.unwrap_or("A wording to avoid") }
    }
}

/// A file's name is the writer's own business, so a draft with no title goes by its first words.
fn title(document: &Document, opening: Option<String>) -> Public {
    let is_title = |block: &&Block| {
        block.kind == BlockKind::Heading(1)
            && !document.beats.iter().any(|beat| beat.label.overlaps(block.extent()))
    };
    let heading = document.blocks.first().filter(is_title).map(|it| public_text(it, it.whole()));
    let given = document.value("title").and_then(Node::text).map(str::to_owned).or(heading);
    let given = given.map(|it| without_brackets(&it)).filter(|it| !it.is_empty());
    let opening = opening.map(|it| excerpt(&it, 50));
    Public(excerpt(&given.or(opening).unwrap_or("Untitled".to_owned()), 100))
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
