//! Gate 10: eight habits of a smoothed-over script. It only ever warns.

use serde::Deserialize;

use super::{Hearing, Verdict, advice_or};
use crate::judge::{NotJudged, Schema};

/// Each pattern's number, its rule, and how a note calls it.
const HABITS: [(&str, &str, &str); 8] = [
    ("L2.1", "gate10/flattened-difficulty", "A hard thought made easy"),
    ("L2.2", "gate10/borrowed-bridge", "Someone else's link in place of yours"),
    ("L2.3", "gate10/vision-gesture", "A gesture at a vision"),
    ("L2.4", "gate10/one-register", "One easy register throughout"),
    ("L2.5", "gate10/drum-roll", "An announcer colon"),
    ("L2.6", "gate10/formula", "Hook, problem, solution, call to action"),
    ("L2.7", "gate10/line-by-line", "A paragraph for every sentence"),
    ("L2.8", "gate10/put-on-feeling", "Put-on feeling"),
];

#[derive(Deserialize)]
struct Answer {
    violations: Vec<Violation>,
}

#[derive(Deserialize)]
struct Violation {
    evidence: String,
    pattern: String,
    reason: String,
    fix_advice: String,
}

pub async fn judge(hearing: Hearing<'_>) -> Result<Verdict, NotJudged> {
    let violation = Schema::object([
        ("evidence", Schema::Text),
        ("pattern", Schema::one_of(HABITS.map(|habit| habit.0))),
        ("reason", Schema::Text),
        ("fix_advice", Schema::Text),
    ]);
    let schema = Schema::object([("violations", Schema::list(violation))]);
    let brief = include_str!("../prompts/gate10.txt");
    let question = hearing.question("gate10", brief, hearing.original_thought(), schema);
    hearing.judge.ask_checked(&question, |answer| verdict(hearing, answer)).await
}

fn verdict(hearing: Hearing, answer: Answer) -> Result<Verdict, String> {
    let mut verdict = Verdict::default();
    for Violation { evidence, pattern, reason, fix_advice } in answer.violations {
        let habit = HABITS.iter().find(|habit| habit.0 == pattern);
        let (_, rule, name) = habit.ok_or("`pattern` is not one of the eight habits")?;
        let place = hearing.draft.find(&evidence)?;
        if place.is_own {
            let advice = advice_or(&fix_advice, "Say it as you first thought it");
            verdict.fault(rule, place.span, &format!("{name} ({pattern}). {reason}"), advice);
        }
    }
    Ok(verdict)
}
