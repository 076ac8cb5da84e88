//! The full voice-safety run: Gate 0, then the other judged gates at once.

mod audited;
pub mod calibration;
pub mod gates;
mod memory;
mod outcome;
mod record;
mod report;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail, ensure};
use futures::stream::{FuturesUnordered, StreamExt};
use jiff::Timestamp;

pub use self::audited::{Audited, AuditedFile};
use self::gates::{Background, GateJudge, applies};
pub use self::outcome::Outcome;
use self::outcome::{Earlier, Ruling};
pub use self::report::{AuditReport, sent_unnamed};
use super::Progress;
use super::rewrite::{Target, rewrite};
use super::speech::NotAScript;
use crate::analysis::Analysis;
use crate::audit::may_be_drafter;
use crate::document::{Draft, Kind};
use crate::judge::{CacheUse, Forgetful, Judge, NotJudged, Store};
use crate::rules::Gate;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Judges the other gates even if Gate 0 does not pass.
    pub force: bool,
    /// Asks again instead of using cached answers.
    pub fresh: bool,
    /// Redrafts after a failed Gate 0 even with no reflection to take the depth from.
    pub redraft: bool,
}

/// All that a run has of the world outside its script.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub judge: Option<&'a Judge>,
    /// Where a run's notes are kept.
    pub notes: &'a dyn Store,
    pub now: Timestamp,
}

impl<'a> World<'a> {
    /// For a run that is not to be stored.
    pub fn of_judge(judge: Option<&'a Judge>) -> World<'a> {
        World { judge, notes: &Forgetful, now: Timestamp::UNIX_EPOCH }
    }
}

/// Judges a script. Dropping the future cancels it.
///
/// An error says why the document cannot be run at all. A judge's failure is no error: it leaves
/// its gate not judged.
pub async fn run(
    script: &Analysis,
    world: World<'_>,
    options: Options,
    progress: impl Fn(Progress),
) -> Result<Outcome> {
    ensure_runnable(script)?;
    let cache_use = if options.fresh { CacheUse::Fresh } else { CacheUse::Reuse };
    let judge = world.judge.map(|judge| judge.for_job(cache_use));
    let world = World { judge: judge.as_ref(), ..world };
    let mut outcome = judge_gates(script, world, options.force, &progress).await;
    // An agent or a chat redrafts by itself.
    if outcome.stopped_at_gate_0()
        && (script.thought().is_some() || options.redraft)
        && let Some(judge) = judge.filter(|judge| !may_be_drafter(&judge.name()))
        && let Some(flat) = outcome.objections(Gate::Depth, script).pop()
    {
        progress(Progress {
            done: 1,
            total: 2,
            message: format!("Redrafting for {}", Gate::Depth),
        });
        outcome.redraft = Some(rewrite(script, Target::Finding(&flat.finding), &judge).await);
        outcome.usage = judge.usage();
    }
    Ok(outcome)
}

/// What the judge's cached answers say of this very text. It never calls out.
pub async fn recall(script: &Analysis, judge: &Judge) -> Option<Outcome> {
    ensure_runnable(script).ok()?;
    let judge = judge.for_job(CacheUse::Only);
    let outcome = judge_gates(script, World::of_judge(Some(&judge)), true, |_| {}).await;
    (outcome.usage.cached > 0).then(|| outcome.recalled())
}

fn ensure_runnable(analysis: &Analysis) -> Result<()> {
    analysis.ensure_checked()?;
    ensure!(analysis.document.kind == Kind::Script, NotAScript);
    if let Some(problem) = analysis.document.frontmatter_problem() {
        bail!("The frontmatter cannot be read, so nothing was run or written: {}.", problem.cause);
    }
    Ok(())
}

async fn judge_gates(
    script: &Analysis,
    world: World<'_>,
    force: bool,
    progress: impl Fn(Progress),
) -> Outcome {
    let document = &script.document;
    let mut waiting: Vec<Gate> =
        Gate::JUDGED.into_iter().filter(|&it| applies(it, script)).collect();
    let mut outcome = Outcome::begin(script, &waiting, world);
    outcome.earlier = Earlier::of(script, world.notes);
    let Some(judge) = world.judge else { return outcome };
    let background = match script.why_unchecked(Gate::Depth) {
        Some(cause) => Err(NotJudged(cause.to_owned())),
        None => Background::of(script),
    };
    let background = match background {
        Ok(background) => background,
        Err(cause) => {
            waiting.iter().for_each(|&gate| outcome.rule(gate, Ruling::NotJudged(cause.clone())));
            return outcome;
        }
    };
    let is_bound = may_be_drafter(&judge.name())
        && outcome.earlier.judge.as_deref().is_some_and(|it| !may_be_drafter(it));
    let upheld: Vec<Gate> = outcome.earlier.failures.keys().copied().filter(|_| is_bound).collect();
    let draft = Draft::new(document);
    let judging = GateJudge { judge, draft: &draft, background: &background };
    let total = waiting.len();
    let rule_on = async |gate: Gate| match upheld.contains(&gate) {
        true => (gate, Ruling::Upheld),
        false => (gate, Ruling::of(judging.judge(gate).await, document)),
    };

    progress(Progress { done: 0, total, message: format!("Judging {}", Gate::Depth) });
    let (_, depth) = rule_on(waiting.remove(0)).await;
    outcome.rule(Gate::Depth, depth);
    if force || outcome.is_past_gate_0(script) {
        let mut running: FuturesUnordered<_> = waiting.iter().map(|&gate| rule_on(gate)).collect();
        while !waiting.is_empty() {
            let titles: Vec<&str> = waiting.iter().map(|gate| gate.title()).collect();
            let message = format!("Judging {}", titles.join(", "));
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
