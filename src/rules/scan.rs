//! Runs every pattern that is in force over one block. The result does not depend on the rest of
//! the document, so it can be kept for as long as the block is.

use std::sync::Arc;

use super::detectors::{Detector, Inspected};
use super::filter::KeywordFilter;
use super::fold::Folded;
use super::mentions::is_mention;
use super::pattern::Pattern;
use super::{Finding, MAX_FINDINGS, Mend, OwnRules, Remedy, Replacement, Rule, RuleId, catalog};
use crate::document::{BlockKind, CuedProse};
use crate::text::{Span, SpanSet, excerpt};

/// The patterns in force for scripts, or for other prose, under one set of settings.
#[derive(Debug)]
pub struct Scanner {
    is_script: bool,
    own: Arc<OwnRules>,
    patterns: Vec<(&'static Arc<Rule>, &'static Pattern)>,
    filter: KeywordFilter,
    detectors: Vec<(&'static Arc<Rule>, Detector)>,
    /// The rule under which the writer's own banned words are reported.
    banned: &'static Arc<Rule>,
}

impl Scanner {
    /// `runs` says which of the built-in rules are in force.
    pub fn new(runs: impl Fn(&Rule) -> bool, own: Arc<OwnRules>, is_script: bool) -> Scanner {
        let in_force = || catalog::all().iter().filter(|rule| runs(rule));
        let gate = catalog::rule(RuleId::GATE1_BANNED_WORD);
        let patterns: Vec<_> =
            in_force().flat_map(|rule| rule.patterns.iter().map(move |it| (rule, it))).collect();
        Scanner {
            is_script,
            own,
            filter: KeywordFilter::new(patterns.iter().map(|it| it.1)),
            patterns,
            detectors: in_force().filter_map(|rule| Some((rule, rule.detector?))).collect(),
            banned: if runs(gate) { gate } else { catalog::rule(RuleId::VOICE_BANNED_WORD) },
        }
    }

    /// The findings in one block, with spans of the block's text.
    pub fn scan(&self, prose: &CuedProse) -> Vec<Finding> {
        let folded = Folded::of_block(prose, self.is_script);
        let mut hits = self.hits(&folded, Some(&prose.text), prose.kind, &|_| true);
        hits.retain(|it| !(it.rule.is_tell() && is_mention(prose, it.span)));
        if !self.own.is_empty() {
            let passages = prose.cues.passages.iter().filter(|_| self.is_script).map(|it| it.span);
            let counted = passages.chain((!self.is_script).then(|| prose.whole()));
            self.apply_own_rules(
                &prose.text,
                &counted.collect::<Vec<_>>(),
                &prose.hidden,
                &mut hits,
            );
        }
        hits.into_iter().map(|hit| hit.into_finding(&prose.text)).collect()
    }

    /// The two-part constructions that start in the first of two paragraphs and end in the second.
    /// Their spans index the two with a space between them.
    pub fn scan_pair(&self, first: &str, second: &str) -> Vec<Finding> {
        let text = format!("{first} {second}");
        let folded = Folded::of_text(&text);
        let mut hits = self.hits(&folded, None, BlockKind::Paragraph, &|rule| rule.has_two_parts);
        hits.retain(|it| it.span.start < first.len() && first.len() + 1 < it.span.end);
        hits.into_iter().map(|hit| hit.into_finding(&text)).collect()
    }

    /// The rule of each hit of the wanted rules in a piece of plain prose, for the price of finding them alone.
    pub fn rules_hit(
        &self,
        text: &str,
        kind: BlockKind,
        is_wanted: &dyn Fn(&Rule) -> bool,
    ) -> Vec<&Arc<Rule>> {
        let mut hits = self.hits(&Folded::of_text(text), None, kind, is_wanted);
        if !self.own.is_empty() {
            self.apply_own_rules(text, &[Span::new(0, text.len())], &SpanSet::default(), &mut hits);
        }
        hits.into_iter().map(|hit| hit.rule).filter(|rule| is_wanted(rule)).collect()
    }

    /// The hits of the built-in rules, with replacements if the text that was folded is given.
    fn hits(
        &self,
        folded: &Folded,
        text: Option<&str>,
        kind: BlockKind,
        is_wanted: &dyn Fn(&Rule) -> bool,
    ) -> Vec<Hit<'_>> {
        let mut found = Vec::new();
        for (rule, pattern) in
            self.filter.due(&folded.text).into_iter().map(|index| self.patterns[index])
        {
            // In a title a dash only separates, and nobody speaks it.
            let separates = rule.mend == Some(Mend::Dash) && matches!(kind, BlockKind::Heading(_));
            if separates || !is_wanted(rule) {
                continue;
            }
            pattern.find(folded, text, |span, replacements| {
                let advice = pattern.advice.as_deref();
                found.push(Hit { rule, advice, span: folded.original(span), replacements });
            });
        }
        let inspected = Inspected::new(folded, kind);
        for &(rule, detector) in self.detectors.iter().filter(|it| is_wanted(it.0)) {
            let spans = detector.find(&inspected).into_iter();
            found.extend(spans.map(|span| Hit::new(rule, folded.original(span), None)));
        }
        without_repeats(found)
    }

    /// Adds the writer's own words and patterns in `parts` of `text`, and drops what they allow.
    fn apply_own_rules<'a>(
        &'a self,
        text: &str,
        parts: &[Span],
        hidden: &SpanSet,
        hits: &mut Vec<Hit<'a>>,
    ) {
        let in_part = |part: &Span| {
            let (uses, start) = (self.own.banned_in(&text[*part]).into_iter(), part.start);
            uses.map(move |(span, other)| Hit::new(self.banned, span.shifted(start), other))
        };
        let mut banned: Vec<Hit> = parts.iter().flat_map(in_part).collect();
        banned.retain(|it| is_in_sight(text, it.span, hidden));
        // The writer's own ban, with their own replacement, stands in for ours.
        let spans: SpanSet = banned.iter().map(|it| it.span).collect();
        hits.retain(|it| {
            let is_alike = it.rule.is_tell() || Arc::ptr_eq(it.rule, self.banned);
            !(is_alike && spans.overlapping(it.span).any(|own| own.covers(it.span)))
        });
        hits.extend(banned);
        hits.retain(|it| !self.own.allows(&text[it.span]));
        for own in &self.own.patterns {
            for part in parts.iter().flat_map(|&it| hidden.gaps(it)) {
                for groups in own.regex.captures_iter(&text[part]).take(MAX_FINDINGS + 1) {
                    let span = Span::from(groups.get_match().range()).shifted(part.start);
                    let other = own.replacement.as_ref().map(|template| {
                        let mut text = String::new();
                        groups.expand(template, &mut text);
                        text
                    });
                    hits.extend((!span.is_empty()).then(|| Hit::new(&own.rule, span, other)));
                }
            }
        }
    }
}

/// Whether a use of a banned wording is prose, or else the very hashtag or handle that is banned.
pub fn is_in_sight(text: &str, wording: Span, hidden: &SpanSet) -> bool {
    hidden.overlapping(wording).all(|it| wording.covers(it) && text[it].starts_with(['#', '@']))
}

struct Hit<'a> {
    rule: &'a Arc<Rule>,
    advice: Option<&'a str>,
    span: Span,
    replacements: Vec<Replacement>,
}

impl<'a> Hit<'a> {
    fn new(rule: &'a Arc<Rule>, span: Span, replacement: Option<String>) -> Hit<'a> {
        let replacements = replacement.map(|text| Replacement { text, ..Replacement::default() });
        Hit { rule, advice: None, span, replacements: replacements.into_iter().collect() }
    }

    fn into_finding(self, text: &str) -> Finding {
        let Hit { rule, advice, span, replacements } = self;
        let remedy = match rule.mend {
            _ if !replacements.is_empty() => Remedy::Wording(replacements.into()),
            Some(mend) => Remedy::Mend(mend),
            None => Remedy::None,
        };
        let found = rule.found.replacen("{}", &excerpt(&text[span], 60), 1);
        let message = [&found, &rule.why, advice.unwrap_or(&rule.advice)].join(" ").into();
        let severity = rule.default_severity();
        Finding { rule: rule.clone(), severity, span, message, remedy, twin: None }
    }
}

/// The hits in the catalog's order. Where one rule matches the same words twice, the hit that
/// starts first counts.
fn without_repeats(mut found: Vec<Hit>) -> Vec<Hit> {
    found.sort_by_key(|hit| (hit.rule.rank, hit.span.start));
    found.dedup_by(|next, kept| Arc::ptr_eq(next.rule, kept.rule) && next.span.overlaps(kept.span));
    found
}
