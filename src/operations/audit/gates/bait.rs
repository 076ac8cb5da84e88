//! Gate 7: no unpaid cliffhanger, staged feeling or engagement bait.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or, in_field};
use crate::judge::{NotJudged, Schema};
use crate::rules::RuleId;

/// Each type's name in the schema, its rule, and how a note calls it.
const TRICKS: [(&str, RuleId, &str); 3] = [
    (
        "cliffhanger_without_payoff",
        RuleId::GATE7_UNPAID_CLIFFHANGER,
        "A cliffhanger with no payoff",
    ),
    (
        "performative_vulnerability",
        RuleId::GATE7_STAGED_VULNERABILITY,
        "Vulnerability put on as a hook",
    ),
    ("engagement_bait", RuleId::GATE7_ENGAGEMENT_BAIT, "Engagement bait"),
];

#[derive(Deserialize, JsonSchema)]
struct Answer {
    violations: Vec<Violation>,
}

#[derive(Deserialize, JsonSchema)]
struct Violation {
    evidence: String,
    r#type: String,
    location: String,
    reason: String,
    fix_advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let schema = Schema::of::<Answer>().choices("type", TRICKS.map(|trick| trick.0));
    let question = judging.question("gate7", include_str!("prompts/gate7.txt"), None, schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let mut verdict = GateVerdict::default();
    for violation in answer.violations {
        let trick = TRICKS.iter().find(|trick| trick.0 == violation.r#type);
        let (_, rule, name) = trick.ok_or("`type` is not one of the three tricks")?;
        let label = violation.location.trim_matches(['#', ' ']);
        let beat = judging.document().beats.iter().find(|beat| beat.name() == label);
        let near = beat.map(|beat| beat.span).unwrap_or_default();
        let place =
            judging.draft.find_near(&violation.evidence, near).map_err(in_field("evidence"))?;
        if place.is_own {
            let advice = advice_or(&violation.fix_advice, "Deliver what it promises, or cut it");
            verdict.fault(*rule, place.span, &format!("{name}. {}", violation.reason), advice);
        }
    }
    Ok(verdict)
}
