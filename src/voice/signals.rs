//! One tell means little. These say when there are too many in a draft, or in a paragraph.

use crate::document::Document;
use crate::rules::{Finding, Rule, RuleId};
use crate::text::Span;

/// Under either floor a rate means nothing.
const FEWEST_WORDS: usize = 150;
const FEWEST_HITS: usize = 3;
/// In 100 words. Only a density above it warns.
pub const DENSITY_LIMIT: usize = 2;
const CLUSTER_SIZE: usize = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signals {
    pub density: Density,
    /// At most one a paragraph.
    pub clusters: Vec<Cluster>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Density {
    pub hits: usize,
    pub words: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    pub paragraph: Span,
    pub antitheses: Vec<Span>,
    pub triplets: Vec<Span>,
}

impl Density {
    pub fn per_100_words(self) -> f64 {
        100.0 * self.hits as f64 / self.words.max(1) as f64
    }

    pub fn warns(self) -> bool {
        self.words >= FEWEST_WORDS
            && self.hits >= FEWEST_HITS
            && 100 * self.hits > DENSITY_LIMIT * self.words
    }
}

/// Whether a rule's hits count towards clusters even at a tier that does not show them.
pub fn counts_at_any_tier(rule: &Rule) -> bool {
    rule.family.as_deref() == Some("triplet")
}

impl Signals {
    /// From the tells that count, each as its span, its rule and whether the tier shows it.
    pub fn of<'a>(
        document: &Document,
        tells: impl Iterator<Item = (Span, &'a Rule, bool)>,
    ) -> Signals {
        let (mut shown, mut antitheses, mut triplets) = (Vec::new(), Vec::new(), Vec::new());
        for (span, rule, is_shown) in tells {
            shown.extend(is_shown.then_some(span));
            match rule.family.as_deref() {
                Some("antithesis") => antitheses.push(span),
                Some("triplet") => triplets.push(span),
                _ => {}
            }
        }
        shown.sort_unstable();
        shown.dedup();
        let density = Density { hits: shown.len(), words: document.words() };
        Signals { density, clusters: clusters(document, antitheses, triplets) }
    }

    pub fn findings(&self, document: &Document) -> Vec<Finding> {
        let Density { hits, words } = self.density;
        let density = self.density.warns().then(|| {
            let rate = self.density.per_100_words();
            let found = format!("{hits} tells in {words} words make {rate:.2} per 100, above the limit of {DENSITY_LIMIT}.0.");
            Finding::new(RuleId::VOICE_DENSITY, document.anchor(), &found)
        });
        density.into_iter().chain(self.clusters.iter().map(Cluster::finding)).collect()
    }
}

impl Cluster {
    /// "2 antitheses and 3 triplets"
    pub fn contents(&self) -> String {
        let named = self.groups().map(|(spans, noun)| format!("{} {noun}", spans.len()));
        named.collect::<Vec<_>>().join(" and ")
    }

    fn groups(&self) -> impl Iterator<Item = (&Vec<Span>, &'static str)> {
        let groups = [(&self.antitheses, "antitheses"), (&self.triplets, "triplets")];
        groups.into_iter().filter(|(spans, _)| spans.len() >= CLUSTER_SIZE)
    }

    /// Marked on the construction that makes it a cluster.
    fn finding(&self) -> Finding {
        let span =
            self.groups().next().map_or(self.paragraph, |(spans, _)| spans[CLUSTER_SIZE - 1]);
        Finding::new(
            RuleId::VOICE_CLUSTER,
            span,
            &format!("This paragraph has {}.", self.contents()),
        )
    }
}

/// Takes the spans of the antitheses and of the triplets. Those that overlap are one construction.
pub fn clusters(
    document: &Document,
    mut antitheses: Vec<Span>,
    mut triplets: Vec<Span>,
) -> Vec<Cluster> {
    for spans in [&mut antitheses, &mut triplets] {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| next.overlaps(*kept));
    }
    let paragraph_at = |span: &Span| Some(document.blocks_at(*span).first()?.extent());
    let mut paragraphs: Vec<Span> =
        antitheses.iter().chain(&triplets).filter_map(paragraph_at).collect();
    paragraphs.sort_unstable();
    paragraphs.dedup();
    let within = |spans: &[Span], paragraph: Span| {
        let rest = &spans[spans.partition_point(|span| span.start < paragraph.start)..];
        rest[..rest.partition_point(|span| span.start < paragraph.end)].to_vec()
    };
    let cluster = |paragraph| Cluster {
        paragraph,
        antitheses: within(&antitheses, paragraph),
        triplets: within(&triplets, paragraph),
    };
    paragraphs.into_iter().map(cluster).filter(|it| it.groups().next().is_some()).collect()
}
