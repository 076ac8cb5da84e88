//! Gate 8: an educational script shows the writer's own stake, and borrows no endorsement.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or};
use crate::analysis::reflection::names_stake;
use crate::judge::{NotJudged, Schema};
use crate::rules::RuleId;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    stake_evidence: String,
    stake_present: bool,
    insight_evidence: String,
    beyond_clip_insight: bool,
    endorsement_violations: Vec<String>,
    cite_as_evidence_not_endorsement: bool,
    advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let schema = Schema::of::<Answer>();
    let stake = judging.background.reflection.as_ref().and_then(|it| it.stake.as_deref());
    let notes = stake.map(|stake| ("notes-on-stake", stake));
    let question = judging.question("gate8", include_str!("prompts/gate8.txt"), notes, schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let (has_stake, has_insight) = (answer.stake_present, answer.beyond_clip_insight);
    let stake = judging.support("stake_evidence", &answer.stake_evidence, has_stake)?;
    let insight = judging.support("insight_evidence", &answer.insight_evidence, has_insight)?;
    let endorsements =
        judging.own_quotes("endorsement_violations", &answer.endorsement_violations)?;
    if !answer.cite_as_evidence_not_endorsement && endorsements.is_empty() {
        return Err("`endorsement_violations` quotes none of the writer's own words".into());
    }
    let mut beats = judging.document().beats.iter();
    let stake_beat = beats.find(|beat| names_stake(&beat.title));
    let belongs_at = stake_beat.map_or_else(|| judging.value_span("format"), |it| it.label);
    let advice = |standing| advice_or(&answer.advice, standing);

    let mut verdict = GateVerdict::default();
    if has_stake {
        verdict.credit(stake, "Your own stake in the subject");
    } else {
        let reason = "The script names no stake of your own, so anyone could have made it";
        let standing = "Name something that you built, decided, spent or lost";
        verdict.lack(RuleId::GATE8_NO_STAKE, belongs_at, reason, advice(standing));
    }
    if has_insight {
        verdict.credit(insight, "An insight that goes beyond the source");
    } else {
        let reason = "The script says nothing that its source did not";
        let standing = "Make the claim that only your work could lead to";
        verdict.lack(RuleId::GATE8_NO_OWN_INSIGHT, belongs_at, reason, advice(standing));
    }
    for span in endorsements {
        let reason = "This has the speaker vouch for you, which they did not do";
        let standing = "Use their idea as evidence, and make the claim yourself";
        verdict.fault(RuleId::GATE8_BORROWED_ENDORSEMENT, span, reason, advice(standing));
    }
    Ok(verdict)
}
