//! What the commands found. Each note follows its passage, and goes when the passage does.

use std::sync::Arc;

use crate::analysis::Analysis;
use crate::document::Document;
use crate::operations::audit::Outcome;
use crate::operations::pin::Pin;
use crate::operations::{persona, review};
use crate::rules::Finding;

/// The last result of each command.
#[derive(Clone, Default)]
pub struct Notes {
    pub audit: Option<Arc<Outcome>>,
    pub personas: Option<Arc<persona::Review>>,
    pub review: Option<Arc<review::Review>>,
    pub verify: Pinned,
}

#[derive(Clone, Default)]
pub struct Pinned(Arc<[(Pin, Finding)]>);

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

impl Pinned {
    /// `document` is the version that `findings` are about.
    pub fn new(findings: Vec<Finding>, document: &Document) -> Pinned {
        Pinned(
            findings
                .into_iter()
                .take(MOST_PINNED)
                .map(|it| (Pin::new(document, it.span), it))
                .collect(),
        )
    }

    fn place(&self, latest: &Analysis) -> impl Iterator<Item = Finding> {
        self.0.iter().filter_map(|(pin, finding)| {
            let (note, is_accepted) =
                latest.sifted(Finding { span: pin.find(&latest.document)?, ..finding.clone() });
            (!is_accepted).then_some(note)
        })
    }
}
