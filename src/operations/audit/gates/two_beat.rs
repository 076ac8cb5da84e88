//! Gate 3: at least one pair of balanced clauses.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, advice_or};
use crate::judge::{NotJudged, Schema};
use crate::rules::RuleId;
use crate::text::Span;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    examples: Vec<String>,
    two_beat_count: i64,
    advice: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let schema = Schema::of::<Answer>();
    let question = judging.question("gate3", include_str!("prompts/gate3.txt"), None, schema);
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let document = judging.document();
    let mut examples = judging.own_quotes("examples", &answer.examples)?;
    examples.retain(|&span| !document.protected.overlaps(span));
    let is_counted = answer.two_beat_count > 0;
    if is_counted && answer.examples.is_empty() || !is_counted && !examples.is_empty() {
        return Err("`two_beat_count` disagrees with `examples`".into());
    }
    let halves = |span: Span| has_two_halves(&document.text[span]);
    if !examples.is_empty() && !examples.iter().copied().any(halves) {
        return Err("no example holds two clauses split by a full stop or an en dash".into());
    }
    let mut verdict = GateVerdict::default();
    if examples.is_empty() {
        let last_sentence = document.sentences().map(|sentence| sentence.span());
        let close = last_sentence.filter(|&span| document.close.overlaps(span)).last();
        let standing =
            "Recast one thought of the close as two short clauses that mirror each other";
        verdict.lack(
            RuleId::GATE3_NO_TWO_BEAT,
            close.unwrap_or_else(|| judging.opening()),
            "The script has no two-beat, so it lacks its signature rhythm",
            advice_or(&answer.advice, standing),
        );
    }
    let shows = "A two-beat: two clauses that balance";
    verdict.credit(examples.into_iter().filter(|&span| halves(span)), shows);
    Ok(verdict)
}

/// Any stop or dash will do: which of them are allowed is for Gates 1 and 9 to say.
fn has_two_halves(example: &str) -> bool {
    let inner = example.trim_matches(|c: char| !c.is_alphanumeric());
    inner.contains(['.', '?', '!', '–', '—']) || inner.contains(" - ") || inner.contains("--")
}
