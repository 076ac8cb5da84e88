//! Gate 6: a script about process names its tools, combines them and keeps its verbs modest.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or};
use crate::judge::{NotJudged, Schema};
use crate::rules::RuleId;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    tools_named: Vec<String>,
    combination_evidence: String,
    combination_present: bool,
    low_stakes_verbs: Vec<String>,
    high_stakes_verbs_found: Vec<String>,
    advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let schema = Schema::of::<Answer>();
    let question = judging.question("gate6", include_str!("prompts/gate6.txt"), None, schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let text = &judging.document().text;
    let tools = judging.own_quotes("tools_named", &answer.tools_named)?;
    let combines = answer.combination_present;
    let combination =
        judging.support("combination_evidence", &answer.combination_evidence, combines)?;
    let modest_verbs = judging.own_quotes("low_stakes_verbs", &answer.low_stakes_verbs)?;
    let grand_verbs =
        judging.own_quotes("high_stakes_verbs_found", &answer.high_stakes_verbs_found)?;
    let secondary =
        judging.document().value("pillar_secondary").filter(|it| it.text() == Some("7"));
    let pillar = secondary.map_or_else(|| judging.value_span("pillar_primary"), |it| it.span);
    let advice = |standing| advice_or(&answer.advice, standing);

    let mut verdict = GateVerdict::default();
    if tools.iter().map(|&it| text[it].to_lowercase()).collect::<HashSet<_>>().len() < 2 {
        let reason = "Pillar 7 shows how you work, but the script names fewer than two tools";
        verdict.lack(
            RuleId::GATE6_TOO_FEW_TOOLS,
            pillar,
            reason,
            advice("Name the tools that you use"),
        );
    }
    if !combines {
        let reason = "No sentence shows tools combining to do one job";
        verdict.lack(
            RuleId::GATE6_NO_COMBINATION,
            pillar,
            reason,
            advice("Say which tool does what"),
        );
    }
    let plain_verbs = "Use everyday verbs, such as open, try or check";
    if modest_verbs.is_empty() && grand_verbs.is_empty() {
        let reason = "No low-stakes verb shows you doing the work";
        verdict.lack(RuleId::GATE6_NO_PLAIN_VERB, pillar, reason, advice(plain_verbs));
    }
    for verb in grand_verbs {
        let reason = "This verb performs importance, where a viewer should feel able to try it";
        verdict.fault(RuleId::GATE6_GRAND_VERB, verb, reason, advice(plain_verbs));
    }
    verdict.credit(tools, "A tool that a viewer can look up");
    verdict.credit(combination.filter(|_| combines), "Tools combine here to do one job");
    Ok(verdict)
}
