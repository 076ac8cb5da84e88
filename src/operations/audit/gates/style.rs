//! Gate 10: eight habits of a smoothed-over script. It only ever warns.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or, in_field};
use crate::judge::{NotJudged, Schema};
use crate::rules::RuleId;

/// Each pattern's name in the schema, its rule, and how a note calls it.
const HABITS: [(&str, RuleId, &str); 8] = [
    ("L2.1", RuleId::GATE10_FLATTENED_DIFFICULTY, "A hard thought made easy"),
    ("L2.2", RuleId::GATE10_BORROWED_BRIDGE, "Someone else's link in place of yours"),
    ("L2.3", RuleId::GATE10_VISION_GESTURE, "A gesture at a vision"),
    ("L2.4", RuleId::GATE10_ONE_REGISTER, "One easy register throughout"),
    ("L2.5", RuleId::GATE10_DRUM_ROLL, "An announcer colon"),
    ("L2.6", RuleId::GATE10_FORMULA, "Hook, problem, solution, call to action"),
    ("L2.7", RuleId::GATE10_LINE_BY_LINE, "A paragraph for every sentence"),
    ("L2.8", RuleId::GATE10_PUT_ON_FEELING, "Put-on feeling"),
];

#[derive(Deserialize, JsonSchema)]
struct Answer {
    violations: Vec<Violation>,
}

#[derive(Deserialize, JsonSchema)]
struct Violation {
    evidence: String,
    pattern: String,
    reason: String,
    fix_advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let schema = Schema::of::<Answer>().choices("pattern", HABITS.map(|habit| habit.0));
    let brief = include_str!("prompts/gate10.txt");
    let question = judging.question("gate10", brief, judging.original_thought(), schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let mut verdict = GateVerdict::default();
    for Violation { evidence, pattern, reason, fix_advice } in answer.violations {
        let habit = HABITS.iter().find(|habit| habit.0 == pattern);
        let (_, rule, name) = habit.ok_or("`pattern` is not one of the eight habits")?;
        let place = judging.draft.find(&evidence).map_err(in_field("evidence"))?;
        if place.is_own {
            let advice = advice_or(&fix_advice, "Say it as you first thought it");
            verdict.fault(*rule, place.span, &format!("{name}. {reason}"), advice);
        }
    }
    Ok(verdict)
}
