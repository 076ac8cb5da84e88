//! Rewrites for a whole text: what is chosen, and the text that comes of it.

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::without_overlaps;
use super::recast::{VoiceMatches, VoiceShift};
use super::{Proposal, Refusal, RewriteEntry, Rewritten, Target, rewrite, rewrite_each};
use crate::analysis::Analysis;
use crate::judge::{Judge, Usage};
use crate::operations::audit::recall;
use crate::operations::paragraphs::Paragraphs;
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
}

pub struct Rewrites {
    pub results: Vec<Rewritten>,
    /// Flagged paragraphs past the limit.
    pub left_over: usize,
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
    /// Only `--voice` has one.
    voice_match: Option<VoiceMatches>,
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
    if let Some(range) = choice.lines {
        let span = line_range(old, range)?;
        return Ok(Rewrites::of_one(span, rewrite(script, Target::Selection(span), judge).await));
    }
    let flags = flagged(script, choice.rules, judge).await;
    let (results, left_over) = rewrite_each(script, &flags, MOST_PARAGRAPHS, judge).await;
    Ok(Rewrites { results, left_over })
}

/// `old` with the proposals that are taken.
pub fn with_taken(old: &str, results: &[Rewritten]) -> String {
    let taken = results.iter().filter(|it| it.is_taken).filter_map(|it| it.result.as_ref().ok());
    apply_edits(old, &without_overlaps(taken.map(|it| Edit::replace(it.span, &it.after))))
}

impl Rewrites {
    pub fn of_one(span: Span, result: Result<Proposal, Refusal>) -> Rewrites {
        Rewrites { results: vec![Rewritten::new(None, span, result)], left_over: 0 }
    }

    /// `old` is the draft as it was, and `diff` the way from there to [`with_taken`].
    pub fn report(
        &self,
        path: String,
        old: &Analysis,
        diff: String,
        written: bool,
        judge: &Judge,
    ) -> RewritesReport {
        let (index, paragraphs) = (LineIndex::new(&old.document.text), Paragraphs::of(old));
        let voice = self.results.iter().find_map(|it| it.result.as_ref().ok()?.voice.as_ref());
        RewritesReport {
            version: 1,
            path,
            written,
            diff,
            rewrites: self.results.iter().map(|it| it.entry(&index, &paragraphs)).collect(),
            left_over: self.left_over,
            voice_match: voice.map(VoiceShift::matches),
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

pub fn line_range(text: &str, range: &str) -> Result<Span> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let line = |number: &str| lines(text).nth(number.trim().parse::<usize>().ok()?.checked_sub(1)?);
    let span = line(first).zip(line(last)).map(|(first, last)| Span::new(first.start, last.end));
    span.filter(|it| !it.is_empty()).with_context(|| {
        let length = count(lines(text).count(), "line");
        format!("--lines {range} is not a range within the file's {length}")
    })
}
