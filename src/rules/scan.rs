//! Runs every pattern that is in force over one block. The result does not depend on the rest of
//! the document, so it can be kept for as long as the block is.

use std::sync::Arc;

use aho_corasick::AhoCorasick;

use super::detectors::{self, Detector};
use super::fold::{Folded, fold};
use super::pattern::Pattern;
use super::{Finding, Mend, OwnRules, Remedy, Replacement, Rule, RuleId, catalog};
use crate::document::{BlockKind, MarkKind, Prose};
use crate::text::words::words;
use crate::text::{Span, SpanSet, excerpt};

/// The patterns in force for scripts, or for other prose, under one set of settings.
#[derive(Debug)]
pub struct Scanner {
    is_script: bool,
    own: Arc<OwnRules>,
    patterns: Vec<(&'static Arc<Rule>, &'static Pattern)>,
    /// The rule under which the writer's own banned words are reported.
    banned: &'static Arc<Rule>,
    keywords: AhoCorasick,
    /// For each keyword, the index of its pattern.
    keyword_owners: Vec<usize>,
    without_keywords: Vec<usize>,
    detectors: Vec<(&'static Arc<Rule>, Detector)>,
}

impl Scanner {
    /// `runs` says which of the built-in rules are in force.
    pub fn new(runs: impl Fn(&Rule) -> bool, own: Arc<OwnRules>, is_script: bool) -> Scanner {
        let in_force = || catalog::all().iter().filter(|rule| runs(rule));
        let gate = catalog::rule(RuleId::GATE1_BANNED_WORD);
        let banned = if runs(gate) { gate } else { catalog::rule(RuleId::VOICE_BANNED_WORD) };
        let patterns: Vec<_> =
            in_force().flat_map(|rule| rule.patterns.iter().map(move |it| (rule, it))).collect();

        let (mut keywords, mut keyword_owners, mut without_keywords) = (vec![], vec![], vec![]);
        for (index, (_, pattern)) in patterns.iter().enumerate() {
            let needed = &pattern.keywords;
            keywords.extend(needed.iter().map(|keyword| fold(keyword)));
            keyword_owners.resize(keywords.len(), index);
            without_keywords.extend(needed.is_empty().then_some(index));
        }
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
        let detectors =
            in_force().filter_map(|rule| Some((rule, detectors::named(rule.detector.as_ref()?))));
        Scanner {
            is_script,
            own,
            patterns,
            banned,
            keywords: keywords.expect("the keywords fit an automaton"),
            keyword_owners,
            without_keywords,
            detectors: detectors.collect(),
        }
    }

    /// The findings in one block, with spans of the block's text.
    pub fn scan(&self, prose: &Prose) -> Vec<Finding> {
        let folded = Folded::of_block(prose, self.is_script);
        let hits = self.hits(&folded, &prose.text, true, prose.kind).into_iter();
        let mut found: Vec<Finding> = hits.map(|hit| hit.into_finding(&prose.text)).collect();
        found.retain(|it| !(it.rule.is_tell() && is_mention(prose, it.span)));
        for own in &self.own.patterns {
            let passages = prose.cues.passages.iter().filter(|_| self.is_script).map(|it| it.span);
            let counted = passages.chain((!self.is_script).then(|| prose.whole()));
            for part in counted.flat_map(|span| prose.hidden.gaps(span)) {
                for groups in
                    own.regex.captures_iter(&prose.text[part]).take(super::MAX_FINDINGS + 1)
                {
                    let span = Span::from(groups.get_match().range()).shifted(part.start);
                    let replacement = own.replacement.iter().map(|template| {
                        let mut text = String::new();
                        groups.expand(template, &mut text);
                        Replacement { text, is_safe: false, language: None }
                    });
                    let remedy = Remedy::Wording(replacement.collect());
                    found.extend(
                        (!span.is_empty())
                            .then(|| finding(&own.rule, None, &prose.text, span, remedy)),
                    );
                }
            }
        }
        found
    }

    /// The rule of each hit in a piece of plain prose, for the price of finding them alone.
    pub fn rules_hit(&self, text: &str, kind: BlockKind) -> Vec<&'static Arc<Rule>> {
        self.hits(&Folded::of_text(text), text, false, kind)
            .into_iter()
            .map(|hit| hit.rule)
            .collect()
    }

    fn hits(&self, folded: &Folded, text: &str, with_fixes: bool, kind: BlockKind) -> Vec<Hit<'_>> {
        let mut is_due = vec![false; self.patterns.len()];
        let keywords = self.keywords.find_overlapping_iter(&folded.text);
        let owners = keywords.map(|keyword| self.keyword_owners[keyword.pattern()]);
        owners.chain(self.without_keywords.iter().copied()).for_each(|index| is_due[index] = true);

        let mut found = Vec::new();
        for (&(rule, pattern), _) in self.patterns.iter().zip(is_due).filter(|it| it.1) {
            // In a title a dash only separates, and nobody speaks it.
            if pattern.mend == Some(Mend::Dash) && matches!(kind, BlockKind::Heading(_)) {
                continue;
            }
            pattern.find(folded, with_fixes.then_some(text), |span, replacements| {
                found.push(Hit { rule, pattern: Some(pattern), span, replacements });
            });
        }
        let built_in = found.len();
        for (span, _) in self.own.banned.find(text) {
            let is_built_in =
                |it: &Hit| Arc::ptr_eq(it.rule, self.banned) && it.span.overlaps(span);
            if !found[..built_in].iter().any(is_built_in) {
                let replacements = Vec::new();
                found.push(Hit { rule: self.banned, pattern: None, span, replacements });
            }
        }
        let own_words: SpanSet = found[built_in..].iter().map(|it| it.span).collect();
        found.retain(|it| {
            !it.rule.is_tell() || !own_words.overlapping(it.span).any(|own| own == it.span)
        });
        for &(rule, detect) in &self.detectors {
            let spans = detect(folded, kind).into_iter().map(|span| folded.original(span));
            found.extend(spans.map(|span| Hit {
                rule,
                pattern: None,
                span,
                replacements: Vec::new(),
            }));
        }
        found.retain(|it| !self.own.allows(&text[it.span]));
        without_repeats(found)
    }
}

struct Hit<'a> {
    rule: &'static Arc<Rule>,
    pattern: Option<&'a Pattern>,
    span: Span,
    replacements: Vec<Replacement>,
}

impl Hit<'_> {
    fn into_finding(self, text: &str) -> Finding {
        let remedy = match self.pattern.and_then(|pattern| pattern.mend) {
            Some(mend) => Remedy::Mend(mend),
            None if self.replacements.is_empty() => Remedy::None,
            None => Remedy::Wording(self.replacements.into()),
        };
        finding(
            self.rule,
            self.pattern.and_then(|it| it.advice.as_deref()),
            text,
            self.span,
            remedy,
        )
    }
}

fn finding(
    rule: &Arc<Rule>,
    advice: Option<&str>,
    text: &str,
    span: Span,
    remedy: Remedy,
) -> Finding {
    let found = rule.found.replacen("{}", &excerpt(&text[span], 60), 1);
    let message = [&found, &rule.why, advice.unwrap_or(&rule.advice)].join(" ").into();
    Finding {
        rule: rule.clone(),
        severity: rule.default_severity(),
        span,
        message,
        remedy,
        twin: None,
    }
}

/// Where two patterns of one rule match the same words, the one that starts first counts.
fn without_repeats(mut found: Vec<Hit>) -> Vec<Hit> {
    for of_rule in found.chunk_by_mut(|a, b| Arc::ptr_eq(a.rule, b.rule)) {
        of_rule.sort_by_key(|hit| hit.span.start);
    }
    found.dedup_by(|next, kept| Arc::ptr_eq(next.rule, kept.rule) && next.span.overlaps(kept.span));
    found
}

/// Whether the text names a pattern in order to discuss it: "I avoid the word *delve*".
fn is_mention(prose: &Prose, span: Span) -> bool {
    const NOUNS: &[&str] = &[
        "word",
        "words",
        "phrase",
        "phrases",
        "term",
        "terms",
        "verb",
        "verbs",
        "adjective",
        "cliché",
        "clichés",
        "buzzword",
        "buzzwords",
        "expression",
        "wort",
        "wörter",
        "begriff",
        "floskel",
        "floskeln",
        "ausdruck",
        "formulierung",
    ];
    const VERBS: &[&str] = &[
        "avoid", "avoids", "ban", "banned", "overuse", "overuses", "overused", "write", "writes",
        "say", "says", "saying", "replace", "delete", "cut", "vermeide", "streiche",
    ];
    let reach = span.widened(80, &prose.text);
    let lower = |span: Span| -> Vec<String> {
        words(&prose.text[span]).map(|word| prose.text[span][word].to_lowercase()).collect()
    };
    let before = lower(Span::new(reach.start, span.start));
    let lead: Vec<&str> = before.iter().rev().map(String::as_str).take(3).collect();
    let is_named = match lead[..] {
        ["like" | "wie", noun, ..] | ["as", "such", noun] => NOUNS.contains(&noun),
        [noun, "the" | "das" | "der" | "die" | "den", ..] => {
            NOUNS.contains(&noun)
                && prose.text[..span.start].trim_end().ends_with(char::is_alphabetic)
        }
        _ => false,
    };
    let mut italics = prose.marks_from(span.widened(24, &prose.text));
    let is_set_apart = italics.any(|mark| {
        mark.kind == MarkKind::Emphasis
            && mark.span.covers(span)
            && mark.span.len() <= span.len() + 24
    });
    is_named
        || is_set_apart
            && lower(reach)
                .iter()
                .any(|it| NOUNS.contains(&it.as_str()) || VERBS.contains(&it.as_str()))
}
