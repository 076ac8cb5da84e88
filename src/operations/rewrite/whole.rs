//! Rewrites for a whole text: what is chosen, and the text that comes of it.

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::without_overlaps;
use super::{Proposal, RewriteEntry, Rewritten, Target, rewrite, rewrite_each};
use crate::analysis::Analysis;
use crate::judge::{Judge, Usage};
use crate::operations::audit::recall;
use crate::preserve::Status;
use crate::rules::{Finding, Gate, RuleId, Severity, catalog};
use crate::text::{Edit, LineIndex, Span, apply_edits, count, lines};

const MOST_PARAGRAPHS: usize = 100;

/// With neither lines nor rules, everything that is flagged is rewritten.
#[derive(Default)]
pub struct Choice<'a> {
    /// "7" or "7-12", flagged or not.
    pub lines: Option<&'a str>,
    /// Ids or families.
    pub rules: &'a [String],
    /// Leaves out the proposals whose status is REVIEW.
    pub is_strict: bool,
}

impl Choice<'_> {
    pub fn takes(&self, proposal: &Proposal) -> bool {
        !self.is_strict || proposal.status() == Status::Pass
    }
}

pub struct Rewrites {
    pub results: Vec<Rewritten>,
    /// Flagged paragraphs past the limit.
    pub left_over: usize,
    /// The edits of the results that are in `text`, in their order.
    pub taken: Vec<Edit>,
    pub text: String,
}

/// [`Rewrites`] as programs get them.
#[derive(Serialize, JsonSchema)]
pub struct RewritesReport {
    version: u32,
    path: String,
    written: bool,
    diff: String,
    rewrites: Vec<RewriteEntry>,
    left_over: usize,
    judge: String,
    usage: Usage,
}

pub async fn rewrite_text(
    script: &Analysis,
    choice: &Choice<'_>,
    judge: &Judge,
) -> Result<Rewrites> {
    let old = &script.document.text;
    for rule in choice.rules {
        let is_known = script.settings().knows(rule);
        ensure!(is_known, "“{rule}” is no rule. {}", catalog::suggestion(rule));
    }
    let (results, left_over) = match choice.lines {
        Some(range) => {
            let span = line_range(old, range)?;
            let result = rewrite(script, Target::Selection(span), judge).await;
            (vec![Rewritten { rule: None, span, result }], 0)
        }
        None => {
            let flags = flagged(script, choice.rules, judge).await;
            rewrite_each(script, &flags, MOST_PARAGRAPHS, judge).await
        }
    };
    let proposals = results.iter().filter_map(|it| it.result.as_ref().ok());
    let taken = proposals.filter(|it| choice.takes(it));
    let edits = without_overlaps(taken.map(|it| Edit::replace(it.span, &it.after)));
    Ok(Rewrites { text: apply_edits(old, &edits), taken: edits, results, left_over })
}

impl Rewrites {
    /// `old` is the text as it was, and `diff` the way from there to [`Rewrites::text`].
    pub fn report(
        &self,
        path: String,
        old: &str,
        diff: String,
        written: bool,
        judge: &Judge,
    ) -> RewritesReport {
        let index = LineIndex::new(old);
        RewritesReport {
            version: 1,
            path,
            written,
            diff,
            rewrites: self.results.iter().map(|it| it.entry(&index)).collect(),
            left_over: self.left_over,
            judge: judge.name(),
            usage: judge.usage(),
        }
    }
}

async fn flagged(script: &Analysis, rules: &[String], judge: &Judge) -> Vec<Finding> {
    // The judged gates' notes are known if this very text has been audited.
    let notes = recall(script, judge).await.map(|it| it.notes(script)).unwrap_or_default();
    let is_wanted = |it: &Finding| match rules {
        // A conflict is the writer's own word, and Gate 0 would replace the whole script.
        [] => {
            it.severity < Severity::Hint
                && !it.rule.is(RuleId::VOICE_CONFLICT)
                && it.rule.gate() != Some(Gate::Depth)
        }
        rules => rules.iter().any(|selector| it.rule.is_named(selector)),
    };
    script.findings.iter().cloned().chain(notes).filter(is_wanted).collect()
}

fn line_range(text: &str, range: &str) -> Result<Span> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let line = |number: &str| lines(text).nth(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
    let span = line(first).zip(line(last)).map(|(first, last)| Span::new(first.start, last.end));
    span.filter(|it| !it.is_empty()).with_context(|| {
        let length = count(lines(text).count(), "line");
        format!("--lines {range} is not a range within the file's {length}")
    })
}
