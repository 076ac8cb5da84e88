//! Gate 0: the script thinks on several levels and keeps what is hard.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or};
use crate::judge::{NotJudged, Schema, fill};
use crate::rules::RuleId;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    evidence: String,
    reason: String,
    multi_layer: bool,
    sits_in_difficulty: bool,
    registers_preserved: bool,
    beyond_clip_thesis: Option<bool>,
    if_fail_advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let document = judging.document();
    let has_sources = !document.sources.is_empty()
        || document.value("sources").is_some_and(|sources| !sources.items().is_empty());
    let thesis = if has_sources { include_str!("prompts/gate0_thesis.txt") } else { "" };
    let brief = fill(include_str!("prompts/gate0.txt"), &[("thesis", thesis)]);
    let schema = Schema::of::<Answer>();
    let schema = if has_sources { schema } else { schema.without("beyond_clip_thesis") };
    let question = judging.question("gate0", &brief, judging.original_thought(), schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, has_sources, answer)).await
}

fn verdict(judging: GateJudge, has_sources: bool, answer: Answer) -> Result<GateVerdict, String> {
    let markers = [
        (answer.multi_layer, "stays on one layer"),
        (answer.sits_in_difficulty, "smooths away what is hard"),
        (answer.registers_preserved, "speaks in one register"),
        (!has_sources || answer.beyond_clip_thesis == Some(true), "adds no thesis to its source"),
    ];
    let missed: Vec<&str> = markers.iter().filter(|it| !it.0).map(|it| it.1).collect();
    let passage = judging.support("evidence", &answer.evidence, missed.is_empty())?;
    let mut verdict = GateVerdict::default();
    if missed.is_empty() {
        verdict.credit(passage, advice_or(&answer.reason, "The thought has depth here"));
        return Ok(verdict);
    }
    let reason = format!("The script {}. {}", missed.join(", "), answer.reason);
    let standing = "What did this show you, what follows from it, and what is still unsolved?";
    let advice = advice_or(&answer.if_fail_advice, standing);
    match passage {
        Some(span) => verdict.fault(RuleId::GATE0_FLAT_THOUGHT, span, &reason, advice),
        None => verdict.lack(RuleId::GATE0_FLAT_THOUGHT, judging.opening(), &reason, advice),
    }
    Ok(verdict)
}
