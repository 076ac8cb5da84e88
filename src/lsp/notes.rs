//! What the commands found. Each note follows its passage, and goes when the passage does.

use std::sync::Arc;

use crate::analysis::Analysis;
use crate::document::Document;
use crate::operations::audit::Outcome;
use crate::operations::pin::Pin;
use crate::operations::{persona, review};
use crate::preserve::{self, Change, Comparison, Subject};
use crate::rules::Finding;

/// The last result of each command.
#[derive(Clone, Default)]
pub struct Notes {
    pub audit: Option<Arc<Outcome>>,
    pub personas: Option<Arc<persona::Review>>,
    pub review: Option<Arc<review::Review>>,
    pub verify: Differences,
}

/// What `verify` found.
#[derive(Clone, Default)]
pub struct Differences(Arc<[Difference]>);

struct Difference {
    pin: Pin,
    finding: Finding,
    /// Earlier words that the marked passage does not stand for, and how often the text had them.
    missing: Option<(String, usize)>,
}

/// Each note costs a search on every keystroke.
const MOST_PINNED: usize = 200;

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.audit.is_none()
            && self.personas.is_none()
            && self.review.is_none()
            && self.verify.0.is_empty()
    }

    pub fn place(&self, latest: &Analysis) -> Vec<Finding> {
        let audit = self.audit.iter().flat_map(|outcome| outcome.notes(latest));
        let personas = self.personas.iter().flat_map(|review| review.notes(latest));
        let review = self.review.iter().flat_map(|review| review.notes(latest));
        audit.chain(personas).chain(review).chain(self.verify.place(latest)).collect()
    }
}

impl Differences {
    pub fn new(found: &Comparison, earlier: &str, document: &Document) -> Differences {
        let pinned = |(difference, finding): (&preserve::Difference, Finding)| {
            // A lost sentence has no words to mark, so the one before it is.
            let mut span = finding.span;
            if span.is_empty() {
                let mut sentences = document.sentences().map(|it| it.span());
                span = sentences.find(|it| it.end >= span.end).unwrap_or(span);
            }
            let pin = Pin::new(document, span);
            let words = &earlier[difference.before];
            let is_missing = difference.change == Change::Lost || pin.text().is_empty();
            let missing = (is_missing && !words.is_empty())
                .then(|| (words.to_owned(), document.text.matches(words).count()));
            Difference { pin, finding, missing }
        };
        let differences = found.errors.iter().chain(&found.warnings).zip(found.findings());
        // The length has no passage, so its note could never go.
        let differences = differences.filter(|(it, _)| it.subject != Subject::Length);
        Differences(differences.take(MOST_PINNED).map(pinned).collect())
    }

    fn place(&self, latest: &Analysis) -> impl Iterator<Item = Finding> {
        let document = &latest.document;
        let is_back =
            |(words, times): &(String, usize)| document.text.matches(words).count() > *times;
        let open = self.0.iter().filter(move |it| !it.missing.as_ref().is_some_and(is_back));
        open.filter_map(|Difference { pin, finding, .. }| {
            let (note, is_accepted) =
                latest.sifted(Finding { span: pin.find(document)?, ..finding.clone() });
            (!is_accepted).then_some(note)
        })
    }
}
