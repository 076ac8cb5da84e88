//! Text and settings in, findings out. A pure function, shared by the server and the command line.

mod backing;
mod figures;
pub mod keys;
mod library;
pub mod quotes;
mod reading;
pub mod reflection;
mod scanning;
pub mod script_keys;
mod setup;
mod standing;
mod stored;
pub mod suppression;
#[cfg(test)]
mod tests;
mod timing;

use std::path::Path;
use std::sync::Arc;

pub use self::backing::{Canon, CanonFile, Reflected, Shelf};
use self::figures::Figures;
pub use self::library::Claim;
use self::library::LookUps;
use self::scanning::Scans;
pub use self::setup::Setup;
pub use self::standing::{GateStanding, Objection, Standing, Verdict, Verdicts};
pub use self::stored::AuditState;
use self::suppression::Suppressions;
pub use self::timing::{BeatTime, Timing, clock};
use crate::document::{Block, BlockKind, Channel, Document, Kind, ParseOptions, Parser};
use crate::rules::{Finding, MAX_FINDINGS, Rule, RuleId, Severity};
use crate::settings::Settings;
use crate::text::{MAX_FILE_BYTES, Span, SpanSet};
use crate::voice::VoiceMatch;
use crate::voice::signals::Signals;

#[derive(Debug)]
pub struct Analysis {
    pub document: Document,
    pub setup: Arc<Setup>,
    /// What the writer is shown, in the order of the text.
    pub findings: Vec<Finding>,
    /// What a comment or the config silences. It still fails its gate in an audit.
    pub accepted: Vec<Finding>,
    pub suppressions: Suppressions,
    /// The density of the tells, and their clusters.
    pub signals: Signals,
    look_ups: LookUps,
    deferred: Vec<Claim>,
    origin: Origin,
}

/// Where a file lies, and what decides its kind beside its text.
#[derive(Clone, Debug, Default)]
struct Origin {
    chosen_kind: Option<Kind>,
    is_listed_script: bool,
    file_name: Arc<str>,
    path: Option<Arc<Path>>,
}

impl Origin {
    fn options<'a>(&'a self, settings: &'a Settings) -> ParseOptions<'a> {
        ParseOptions {
            kind: self.chosen_kind,
            is_script: self.is_listed_script,
            file_name: &self.file_name,
            is_plain_text: self.path.as_deref().is_some_and(crate::document::is_plain_text),
            beat_names: &settings.beat_names,
        }
    }
}

/// Analyses a text once. `path` helps to tell whether it is a script, and what stands behind it.
pub fn analyze(text: impl Into<String>, setup: &Arc<Setup>, path: Option<&Path>) -> Analysis {
    Analyzer::new(setup.clone(), path).analyze(text.into())
}

impl Analysis {
    /// An empty document with the one finding that says why the real one was not checked.
    pub fn unchecked(reason: Finding, setup: &Arc<Setup>) -> Analysis {
        Analysis { findings: vec![reason], ..analyze("", setup, None) }
    }

    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    /// An untitled document has none.
    pub fn path(&self) -> Option<&Path> {
        self.origin.path.as_deref()
    }

    /// Shows a finding that was made after the others, unless it is silenced.
    pub fn add(&mut self, finding: Finding) {
        if let (finding, false) = self.sifted(finding) {
            self.insert(finding);
        }
    }

    fn insert(&mut self, finding: Finding) {
        let at = self.findings.partition_point(|it| it.span < finding.span);
        self.findings.insert(at, finding);
    }

    /// An analyzer for other versions of the same file.
    pub fn analyzer(&self) -> Analyzer {
        Analyzer { origin: self.origin.clone(), ..Analyzer::new(self.setup.clone(), None) }
    }

    /// How other versions of the same file are to be parsed.
    pub fn parse_options(&self) -> ParseOptions<'_> {
        self.origin.options(self.settings())
    }

    /// A finding from outside the analysis, such as a judge's note, at the config's severity, and
    /// whether the config or a comment silences it.
    pub fn sifted(&self, finding: Finding) -> (Finding, bool) {
        let severity = self.settings().severity(&finding);
        let accepted = severity.is_none() || self.suppressions.covers(&finding.rule, finding.span);
        (Finding { severity: severity.unwrap_or(finding.severity), ..finding }, accepted)
    }

    pub fn timing(&self) -> Timing {
        Timing::of(&self.document, self.settings())
    }

    /// Computed on each call, at about the cost of a fresh analysis.
    pub fn voice_match(&self) -> Option<VoiceMatch> {
        self.setup.profile.as_ref()?.voice_match(&self.document)
    }

    /// Fails if the text was past a limit or the analysis failed. The document is empty then.
    pub fn ensure_checked(&self) -> anyhow::Result<()> {
        let is_refusal = |rule: &Rule| {
            rule.is(RuleId::CONFIG_FILE_TOO_LARGE) || rule.is(RuleId::CONFIG_INTERNAL_ERROR)
        };
        let reason = self.findings.first().filter(|finding| is_refusal(&finding.rule));
        reason.map_or(Ok(()), |reason| Err(anyhow::anyhow!("{}", reason.message)))
    }
}

/// The text on which the analysis panics in unit tests.
#[cfg(test)]
pub const PANICS: &str = "a planted panic";

/// Analyses successive versions of one file, and reuses its work on the blocks that stayed the same.
pub struct Analyzer {
    setup: Arc<Setup>,
    origin: Origin,
    parser: Parser,
    scans: Scans,
    figures: Figures,
}

impl Analyzer {
    pub fn new(setup: Arc<Setup>, path: Option<&Path>) -> Analyzer {
        let is_listed_script = path.is_some_and(|path| setup.settings.lists_as_script(path));
        let file_name = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into();
        let origin =
            Origin { chosen_kind: None, is_listed_script, file_name, path: path.map(Arc::from) };
        Analyzer {
            setup,
            origin,
            parser: Parser::default(),
            scans: Scans::default(),
            figures: Figures::default(),
        }
    }

    /// With a kind, reads every text as that, whatever it holds.
    pub fn with_kind(mut self, kind: Option<Kind>) -> Analyzer {
        self.origin.chosen_kind = kind;
        self
    }

    pub fn has_setup(&self, setup: &Arc<Setup>) -> bool {
        Arc::ptr_eq(&self.setup, setup)
    }

    pub fn analyze(&mut self, text: String) -> Analysis {
        self.analyze_deferring(text, false)
    }

    /// With `may_defer`, it waits for no library, and the result may be provisional.
    pub fn analyze_deferring(&mut self, text: String, may_defer: bool) -> Analysis {
        #[cfg(test)]
        assert_ne!(text, PANICS);
        self.within_limits(text, may_defer).unwrap_or_else(|limit| {
            let found = format!("This file is past the limit of {limit}.");
            (self.parser, self.scans, self.figures) = Default::default();
            Analysis::unchecked(
                Finding::new(RuleId::CONFIG_FILE_TOO_LARGE, Span::at(0), &found),
                &self.setup,
            )
        })
    }

    /// The error names the limit that the text is past.
    fn within_limits(&mut self, text: String, may_defer: bool) -> Result<Analysis, &'static str> {
        let setup = self.setup.clone();
        let settings = &setup.settings;
        if text.len() > MAX_FILE_BYTES {
            return Err("10 MB");
        }
        let document = self.parser.parse(text, self.origin.options(settings));
        if let Some(limit) = document.past_limit {
            return Err(limit);
        }
        let mut found = Vec::new();
        let suppressions = Suppressions::read(&document, settings, &mut found);
        reading::check(&document, &mut found);
        script_keys::check(&document, settings, &mut found);
        if document.kind == Kind::Persona {
            found.extend(crate::persona::check(&document));
        } else {
            self.scans.scan(&setup, &document, &suppressions, &mut found);
        }
        if found.len() > MAX_FINDINGS {
            return Err("250,000 findings");
        }
        let (mut look_ups, mut deferred) = (Vec::new(), Vec::new());
        if document.kind == Kind::Script {
            quotes::check(&document, &mut found);
            let (path, later) = (self.origin.path.as_deref(), may_defer.then_some(&mut deferred));
            look_ups = library::check(&document, &setup, path, later, &mut found);
            found.extend(Timing::of(&document, settings).overruns(&document));
            let reflection = backing::reflection(&document, &setup, path);
            let thought = reflection.ok().flatten().filter(|it| !it.thought.is_empty());
            self.figures.check(&document, thought.as_deref(), &setup, &mut found);
            found.extend(one_sentence_runs(&document));
            found.extend(setup.unread_canon(document.anchor()));
        }
        let counted =
            found.iter().filter(|it| it.rule.is_tell() && !suppressions.covers(&it.rule, it.span));
        let signals = Signals::of(
            &document,
            counted.map(|it| (it.span, &*it.rule, settings.shows(&it.rule))),
        );
        found.extend(signals.findings(&document));
        let (findings, accepted) = sift(&document.text, found, settings, &suppressions);
        let mut analysis = Analysis {
            document,
            setup,
            findings,
            accepted,
            suppressions,
            signals,
            look_ups,
            deferred,
            origin: self.origin.clone(),
        };
        if let Some(stale) = analysis.stale_audit() {
            analysis.add(stale);
        }
        Ok(analysis)
    }
}

/// Applies the config's severities and the comments, and leaves one squiggle on each span.
fn sift(
    text: &str,
    found: Vec<Finding>,
    settings: &Settings,
    suppressions: &Suppressions,
) -> (Vec<Finding>, Vec<Finding>) {
    let (mut shown, mut accepted) = (Vec::with_capacity(found.len()), Vec::new());
    for finding in found {
        match settings.severity(&finding) {
            Some(severity) => shown.push(Finding { severity, ..finding }),
            None if finding.rule.gate().is_some() => accepted.push(finding),
            None => {}
        }
    }
    let is_gate =
        |finding: &Finding| finding.rule.gate().is_some() && finding.severity != Severity::Hint;
    // A dash must not hide the antithesis around it.
    let is_on_gated_words =
        |it: &&Finding| is_gate(it) && text[it.span].contains(char::is_alphanumeric);
    let gated: SpanSet = shown.iter().filter(is_on_gated_words).map(|it| it.span).collect();
    shown.retain(|finding| {
        !(finding.rules().any(|it| it.is_tell()) && gated.overlaps(finding.span))
    });
    shown.sort_by_key(|finding| (finding.span, finding.severity));
    shown.dedup_by(|next, kept| {
        let is_on_words = |it: &Finding| it.rule.is_tell() || !it.rule.patterns.is_empty();
        let is_repeat = next.span == kept.span && is_on_words(next) && is_on_words(kept);
        if is_repeat && is_gate(next) && next.rule.gate() != kept.rule.gate() {
            kept.twin = Some(next.rule.clone());
        }
        is_repeat
    });
    accepted.extend(
        shown.extract_if(.., |it| it.rules().any(|rule| suppressions.covers(rule, it.span))),
    );
    (shown, accepted)
}

/// The live hint for Gate 10 that no single block shows. It is marked on the run's first paragraph.
fn one_sentence_runs(document: &Document) -> impl Iterator<Item = Finding> + '_ {
    const SHORTEST_RUN: usize = 5;
    const LONGEST_SENTENCE: usize = 14;
    let is_one_liner = |block: &Block| {
        block.kind == BlockKind::Paragraph
            && (1..=LONGEST_SENTENCE).contains(&block.words)
            && !block.in_blockquote
            && block
                .passages()
                .map(|it| (it.channel, it.span))
                .eq([(Channel::Spoken, block.whole())])
            && document.sentences_of(block).count() == 1
    };
    let runs = document.blocks.chunk_by(move |a, b| is_one_liner(a) && is_one_liner(b));
    runs.filter(|run| run.len() >= SHORTEST_RUN).map(|run| {
        let found = format!("{} paragraphs in a row are one short sentence each.", run.len());
        Finding::new(RuleId::GATE10_ONE_SENTENCE_PARAGRAPHS, run[0].extent(), &found)
    })
}
