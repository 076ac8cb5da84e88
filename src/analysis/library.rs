//! Gate 2 against the real sources. Whoever bends a quote may bend its excerpt too.

use std::path::Path;
use std::sync::Arc;

use super::{Analysis, Setup};
use crate::document::Document;
use crate::document::frontmatter::Value;
use crate::document::sources::{Source, SourceStatus, listed};
use crate::rules::{Finding, Remedy, RuleId, Severity};
use crate::sources::{Difference, Found, Verdict};
use crate::text::words::capitalized;
use crate::text::{Span, plain};

const FILE_KEY: &str = "file";

/// What a script says of one of its sources.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub excerpt: String,
    pub author: Option<String>,
    pub file: Option<String>,
}

/// For each of a script's sources. None where there was nothing to hold it to.
pub type LookUps = Vec<Option<Arc<Verdict>>>;

/// With a list for them, claims that are slow to look up are only `deferred`.
pub(super) fn check(
    document: &Document,
    setup: &Setup,
    path: Option<&Path>,
    mut deferred: Option<&mut Vec<Claim>>,
    findings: &mut Vec<Finding>,
) -> LookUps {
    let Some(frontmatter) = document.frontmatter.as_ref().filter(|_| !document.sources.is_empty())
    else {
        return Vec::new();
    };
    let mut look_ups = Vec::new();
    for (index, (source, (_, keys))) in document.sources.iter().zip(listed(frontmatter)).enumerate()
    {
        let file = keys.iter().find(|it| it.key.eq_ignore_ascii_case(FILE_KEY)).map(|it| &it.node);
        let name = file.and_then(|it| it.text()).map(str::trim).filter(|it| !it.is_empty());
        let claim = Claim {
            excerpt: source.excerpt.clone(),
            author: source
                .author
                .as_deref()
                .or_else(|| named_in_body(document, source))
                .map(str::to_owned),
            file: name.map(str::to_owned),
        };
        let verdict = if source.status == SourceStatus::Empty {
            None
        } else if file.is_some_and(|it| matches!(it.value, Value::List(_) | Value::Map(_))) {
            Some(Arc::new(Verdict::Unchecked("`file` must name one file".to_owned())))
        } else if let Some(deferred) = &mut deferred
            && setup.shelf.as_ref().is_some_and(|shelf| shelf.is_slow(path, &claim))
        {
            deferred.push(claim.clone());
            None
        } else {
            setup.shelf.as_ref().and_then(|shelf| shelf.look_up(path, &claim))
        };
        findings.extend(verdict.as_deref().and_then(|it| finding(index, source, &claim, it)));
        look_ups.push(verdict);
    }
    look_ups
}

/// A single word may be "Studies" as well as a name.
fn named_in_body<'a>(document: &'a Document, source: &Source) -> Option<&'a str> {
    let quote = document.attributed_quotes.iter().find(|it| it.span.overlaps(place(source)))?;
    quote.speaker.as_ref().map(|it| it.0.as_str()).filter(|it| it.contains(' '))
}

fn finding(index: usize, source: &Source, claim: &Claim, verdict: &Verdict) -> Option<Finding> {
    let span = place(source);
    let not_found = |found: String| {
        let severity = if claim.file.is_some() { Severity::Error } else { Severity::Warning };
        Finding { severity, ..Finding::new(RuleId::GATE2_NOT_IN_SOURCE, span, &found) }
    };
    Some(match verdict {
        Verdict::Faithful(_) => return None,
        Verdict::Near { found, differences, true_words } => {
            let (differences, said) = (describe(differences), plain::shortened(true_words, 300));
            let found = format!("{differences}. The source ({}) has: “{said}”", found.citation());
            Finding::new(RuleId::GATE2_MISQUOTED_SOURCE, span, &found)
                .fixed_by(Remedy::CorrectQuote(index, true_words.as_str().into()))
        }
        Verdict::OtherSpeaker { found, speaker } => {
            let [speaker, author] =
                [speaker, claim.author.as_ref()?].map(|it| plain::shortened(it, 60));
            let place = Found { author: None, ..found.clone() }.citation();
            let message = format!(
                "The source ({place}) gives these words to {speaker}, not {author}. Name the right speaker, in the script and in `author`."
            );
            Finding::with_message(RuleId::GATE2_UNSOURCED_QUOTE, span, &message)
        }
        Verdict::Nowhere => {
            let place = claim.file.as_deref().map_or("your library".to_owned(), plain::line);
            not_found(format!("These words are not in {place}."))
        }
        Verdict::Unchecked(cause) => {
            not_found(format!("These words could not be confirmed: {cause}."))
        }
    })
}

/// The quote in the body, where the writer is looking, unless another finding is on it.
fn place(source: &Source) -> Span {
    match &source.status {
        SourceStatus::Intact(places) => places.first().copied().unwrap_or(source.span),
        _ => source.span,
    }
}

fn describe(differences: &[Difference]) -> String {
    const SHOWN: usize = 3;
    let short = |words: &str| plain::shortened(words, 60);
    let describe = |difference: &Difference| match difference {
        Difference::Changed { written, said } if said.is_empty() => {
            format!("“{}” was added", short(written))
        }
        Difference::Changed { written, said } if written.is_empty() => {
            format!("“{}” is missing", short(said))
        }
        Difference::Changed { written, said } => {
            format!("“{}” should be “{}”", short(written), short(said))
        }
        Difference::Hidden(word) => format!("the ellipsis hides “{}”", short(word)),
        Difference::Joined => "passages that stand apart are joined with no ellipsis".to_owned(),
        Difference::Unrelated => {
            "this joins passages of different speakers or works, or changes their order".to_owned()
        }
    };
    let mut parts: Vec<String> = differences.iter().take(SHOWN).map(describe).collect();
    if differences.len() > SHOWN {
        parts.push(format!("and {} more", differences.len() - SHOWN));
    }
    capitalized(&parts.join("; "))
}

impl Analysis {
    /// Whether some excerpts have yet to be looked up, so that it serves for squiggles alone.
    pub fn is_provisional(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Does those look-ups, so that the next analysis has their answers at once.
    pub fn look_up_deferred(&self) {
        let Some(shelf) = &self.setup.shelf else { return };
        self.deferred.iter().for_each(|claim| _ = shelf.look_up(self.path(), claim));
    }

    /// The quote or excerpt at `offset`, and the place in a source that it comes from.
    pub fn source_at(&self, offset: usize) -> Option<(Span, &Found)> {
        self.document.sources.iter().zip(&self.look_ups).find_map(|(source, verdict)| {
            let span =
                source.places().iter().chain([&source.span]).find(|it| it.contains(offset))?;
            Some((*span, verdict.as_ref()?.found()?))
        })
    }

    /// Whether a quote is in doubt only because a source could not be read.
    pub(super) fn has_unread_source(&self) -> bool {
        let is_shown = |span: Span| {
            self.findings
                .iter()
                .any(|it| it.span == span && it.rule.is(RuleId::GATE2_NOT_IN_SOURCE))
        };
        let mut sources = self.document.sources.iter().zip(&self.look_ups);
        sources.any(|(source, verdict)| {
            matches!(verdict.as_deref(), Some(Verdict::Unchecked(_))) && is_shown(place(source))
        })
    }

    /// What a full run has to say of the sources that its quotes were held to.
    pub fn library_notice(&self) -> Option<String> {
        let quoted = self
            .document
            .sources
            .iter()
            .zip(&self.look_ups)
            .filter(|it| it.0.status != SourceStatus::Empty);
        let (alone, held): (Vec<_>, Vec<_>) = quoted.partition(|it| it.1.is_none());
        if !alone.is_empty() {
            let which = if held.is_empty() { "the quotes" } else { "the quotes with no `file`" };
            return Some(format!(
                "There is no library, so {which} were held to the frontmatter alone. Name your sources with `library` in voicegate.toml."
            ));
        }
        held.first()?;
        let unread = self.setup.shelf.as_ref()?.library()?.unread_summary()?;
        Some(format!("Part of the library was not read: {unread}."))
    }
}

impl Finding {
    /// Whether its message may hold words of the library, which no judge is sent.
    pub fn draws_on_library(&self) -> bool {
        [RuleId::GATE2_MISQUOTED_SOURCE, RuleId::GATE2_NOT_IN_SOURCE, RuleId::GATE2_UNSOURCED_QUOTE]
            .into_iter()
            .any(|id| self.rule.is(id))
    }
}
