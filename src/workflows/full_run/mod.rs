//! The full voice-safety run: Gate 0, then the other judged gates at once.

mod background;
pub mod calibration;
mod gates;
mod outcome;
mod reflection;
mod report;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use futures::stream::{FuturesUnordered, StreamExt};

pub use self::background::Background;
pub use self::gates::Verdict;
use self::gates::{Hearing, applies};
pub use self::outcome::Outcome;
use self::outcome::Ruling;
pub use self::report::{GateReport, LineLink, Report, line_label};
use super::rewrite::{Target, rewrite};
use crate::analysis::Analysis;
use crate::audit::Gate;
use crate::document::{Document, Kind};
use crate::judge::{CacheUse, Draft, Judge, NotJudged, plain};

/// A snapshot of the script to judge.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub analysis: &'a Analysis,
    /// An untitled document has none, and so no reflection.
    pub path: Option<&'a Path>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Judges the other gates even if Gate 0 does not pass.
    pub force: bool,
    /// Asks again instead of using cached answers.
    pub fresh: bool,
}

/// Sent as each gate starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// Such as "Judging Gates 3 and 7".
    pub message: String,
}

/// Judges a script. Dropping the future cancels it.
///
/// An error says why the document cannot be run at all. A judge's failure is no error: it leaves
/// its gate not judged.
pub async fn run(
    script: Script<'_>,
    judge: Option<&Judge>,
    options: Options,
    progress: impl Fn(Progress),
) -> Result<Outcome> {
    ensure_runnable(script.analysis)?;
    let cache_use = if options.fresh { CacheUse::Fresh } else { CacheUse::Reuse };
    let judge = judge.map(|judge| judge.for_job(cache_use));
    let mut outcome = judge_gates(script, judge.as_ref(), options.force, &progress).await;
    let flat = outcome.findings(Gate::DEPTH, script.analysis).find(|(_, accepted)| !accepted);
    if let Some(((flat, _), judge)) = flat.zip(judge).filter(|_| outcome.stopped_at_gate_0()) {
        progress(Progress {
            done: 1,
            total: 2,
            message: format!("Redrafting for {}", Gate::DEPTH),
        });
        outcome.redraft = Some(rewrite(script, Target::Finding(&flat), &judge).await);
        outcome.usage = judge.usage();
    }
    Ok(outcome)
}

/// What the cache holds for this very text, so that notes come back when a file is reopened.
/// It never calls out.
pub async fn recall(script: Script<'_>, judge: &Judge) -> Option<Outcome> {
    ensure_runnable(script.analysis).ok()?;
    let judge = judge.for_job(CacheUse::Only);
    let outcome = judge_gates(script, Some(&judge), true, |_| {}).await;
    (outcome.usage.cached > 0).then(|| outcome.recalled())
}

/// Judges one gate on any text, such as a redraft that exists only in memory.
pub async fn judge_gate(
    gate: Gate,
    document: &Document,
    background: &Background,
    judge: &Judge,
) -> Result<Verdict, NotJudged> {
    Hearing { judge, draft: &Draft::new(document), background }.judge(gate).await
}

fn ensure_runnable(analysis: &Analysis) -> Result<()> {
    analysis.ensure_checked()?;
    ensure!(
        analysis.document.kind == Kind::Script,
        "This is not a script, so nothing was run. To make it one, add a `## Beat 1` heading, or \
         `pillar_primary` to its frontmatter."
    );
    if let Some(problem) = analysis.document.frontmatter_problem() {
        bail!("The frontmatter cannot be read, so nothing was run or written: {}.", problem.cause);
    }
    Ok(())
}

async fn judge_gates(
    script: Script<'_>,
    judge: Option<&Judge>,
    force: bool,
    progress: impl Fn(Progress),
) -> Outcome {
    let document = &script.analysis.document;
    let mut waiting: Vec<Gate> =
        Gate::JUDGED.into_iter().filter(|&it| applies(it, document)).collect();
    let mut outcome = Outcome::begin(document, &waiting, judge);
    let Some(judge) = judge else { return outcome };
    let background = match Background::load(script, judge) {
        Ok(background) => background,
        Err(error) => {
            let cause = NotJudged(plain::line(&format!("{error:#}")));
            waiting.iter().for_each(|&gate| outcome.rule(gate, Ruling::NotJudged(cause.clone())));
            return outcome;
        }
    };
    outcome.consider(&background);
    let draft = Draft::new(document);
    let hearing = Hearing { judge, draft: &draft, background: &background };
    let total = waiting.len();
    let hear = |gate: Gate| async move { (gate, Ruling::of(hearing.judge(gate).await, document)) };

    progress(Progress { done: 0, total, message: format!("Judging {}", Gate::DEPTH) });
    let (_, depth) = hear(waiting.remove(0)).await;
    let goes_on = force || depth.is_pass();
    outcome.rule(Gate::DEPTH, depth);
    if goes_on {
        let mut running: FuturesUnordered<_> = waiting.iter().copied().map(hear).collect();
        while !waiting.is_empty() {
            let message = format!("Judging {}", Gate::list(&waiting));
            progress(Progress { done: total - waiting.len(), total, message });
            let Some((gate, ruling)) = running.next().await else { break };
            waiting.retain(|&other| other != gate);
            outcome.rule(gate, ruling);
        }
    }
    waiting.into_iter().for_each(|gate| outcome.rule(gate, Ruling::Stopped));
    outcome.usage = judge.usage();
    outcome
}
