//! Measures a judge against labelled scripts, so that a writer learns whether to trust it.

use futures::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::{Document, Draft, ParseOptions};
use crate::judge::{Judge, Usage};
use crate::operations::audit::gates::{Background, GateJudge, Notes};
use crate::rules::Gate;

/// A judge is fit if it agrees with this share of all labels, and with most of each gate's.
pub const FIT_PERCENT: usize = 85;

#[derive(Serialize, JsonSchema)]
pub struct Calibration {
    pub fit: bool,
    pub tally: Tally,
    pub gates: Vec<GateTally>,
    pub cases: Vec<CaseResult>,
    pub usage: Usage,
}

#[derive(Serialize, JsonSchema)]
pub struct GateTally {
    #[schemars(with = "u8")]
    pub gate: Gate,
    pub tally: Tally,
}

#[derive(Serialize, JsonSchema)]
pub struct CaseResult {
    pub gate: u8,
    pub name: String,
    pub should_pass: bool,
    /// Null if it was not judged.
    pub passed: Option<bool>,
    pub cause: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Tally {
    pub cases: usize,
    pub agreed: usize,
    pub wrongly_passed: usize,
    pub wrongly_failed: usize,
    pub not_judged: usize,
}

#[derive(Deserialize)]
struct Case {
    gate: u8,
    name: String,
    passes: bool,
    source: Option<String>,
    reflection: Option<String>,
    canon: Option<String>,
    beats: Vec<String>,
}

/// Judges every case, without the writer's brand, which the cases know nothing of.
/// `progress` gets the number done and the total.
pub async fn calibrate(judge: &Judge, progress: impl Fn(usize, usize)) -> Calibration {
    let cases = cases();
    let done = std::cell::Cell::new(0);
    let judged = cases.iter().map(|case| async {
        let result = case.judged_by(judge).await;
        progress(done.replace(done.get() + 1) + 1, cases.len());
        result
    });
    let cases = join_all(judged).await;
    let of_gate = |gate: Gate| GateTally {
        gate,
        tally: Tally::of(cases.iter().filter(|it| it.gate == gate.number())),
    };
    let (tally, gates) = (Tally::of(cases.iter()), Gate::JUDGED.map(of_gate));
    let fit = tally.agreed * 100 >= tally.cases * FIT_PERCENT
        && gates.iter().all(|it| it.tally.agreed * 2 > it.tally.cases);
    Calibration { fit, tally, gates: gates.into(), cases, usage: judge.usage() }
}

fn cases() -> Vec<Case> {
    #[derive(Deserialize)]
    struct File {
        case: Vec<Case>,
    }
    toml::from_str::<File>(include_str!("calibration.toml"))
        .expect("the built-in set is valid")
        .case
}

impl Case {
    async fn judged_by(&self, judge: &Judge) -> CaseResult {
        let document = Document::parse(self.script(), ParseOptions::default());
        let gate = Gate::JUDGED.into_iter().find(|gate| gate.number() == self.gate);
        let judging =
            GateJudge { judge, draft: &Draft::new(&document), background: &self.background() };
        let verdict = judging.judge(gate.expect("each case names a judged gate")).await;
        CaseResult {
            gate: self.gate,
            name: self.name.clone(),
            should_pass: self.passes,
            passed: verdict.as_ref().ok().map(|verdict| verdict.passes()),
            cause: verdict.err().map(|cause| cause.0),
        }
    }

    fn background(&self) -> Background {
        let given = [("canon", &self.canon), ("reflection", &self.reflection)].into_iter();
        let notes = given
            .filter_map(|(tag, text)| Some(Notes { tag, name: tag.into(), text: text.clone()? }));
        Background { notes: notes.collect(), ..Background::default() }
    }

    fn script(&self) -> String {
        let frontmatter =
            self.source.iter().map(|it| format!("---\nsources:\n  - text_excerpt: {it}\n---\n"));
        let quote = self.source.iter().map(|source| format!("*\"{source}\"*"));
        let beats = (1..).zip(quote.chain(self.beats.iter().cloned()));
        frontmatter
            .chain(beats.map(|(number, text)| format!("## Beat {number}\n\n{text}\n\n")))
            .collect()
    }
}

impl Tally {
    fn of<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Tally {
        let mut tally = Tally::default();
        for case in cases {
            tally.cases += 1;
            match case.passed {
                None => tally.not_judged += 1,
                Some(passed) if passed == case.should_pass => tally.agreed += 1,
                Some(true) => tally.wrongly_passed += 1,
                Some(false) => tally.wrongly_failed += 1,
            }
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_gate_has_as_many_passing_as_failing_scripts() {
        for gate in Gate::JUDGED {
            let labels = cases().into_iter().filter(|case| case.gate == gate.number());
            assert_eq!(
                labels.map(|it| it.passes).collect::<Vec<_>>(),
                [[true; 3], [false; 3]].concat()
            );
        }
    }

    #[test]
    fn the_judge_is_shown_every_word_of_a_case() {
        for case in cases() {
            let document = Document::parse(case.script(), ParseOptions::default());
            let draft = Draft::new(&document);
            assert!(case.beats.iter().all(|beat| draft.text().contains(beat)), "{}", case.name);
            assert_eq!(draft.text().contains('⟦'), case.source.is_some(), "{}", case.name);
        }
    }
}
