//! Gate 3: at least one pair of balanced clauses.

use serde::Deserialize;

use super::{Hearing, Verdict, advice_or};
use crate::judge::{NotJudged, Schema};
use crate::text::Span;

#[derive(Deserialize)]
struct Answer {
    examples: Vec<String>,
    two_beat_count: i64,
    advice: String,
}

pub async fn judge(hearing: Hearing<'_>) -> Result<Verdict, NotJudged> {
    let schema = Schema::object([
        ("examples", Schema::list(Schema::Text)),
        ("two_beat_count", Schema::Integer),
        ("advice", Schema::Text),
    ]);
    let question = hearing.question("gate3", include_str!("../prompts/gate3.txt"), None, schema);
    hearing.judge.ask_checked(&question, |answer| verdict(hearing, answer)).await
}

fn verdict(hearing: Hearing, answer: Answer) -> Result<Verdict, String> {
    let document = hearing.document();
    let mut examples = hearing.own_quotes(&answer.examples)?;
    examples.retain(|&span| !document.protected.overlaps(span));
    let is_counted = answer.two_beat_count > 0;
    if is_counted && answer.examples.is_empty() || !is_counted && !examples.is_empty() {
        return Err("`two_beat_count` disagrees with `examples`".into());
    }
    let halves = |span: Span| has_two_halves(&document.text[span]);
    if !examples.is_empty() && !examples.iter().copied().any(halves) {
        return Err("no example holds two clauses split by a full stop or an en dash".into());
    }
    let mut verdict = Verdict::default();
    if examples.is_empty() {
        let last_sentence = document.sentences().map(|sentence| sentence.span());
        let close = last_sentence.filter(|&span| document.close.overlaps(span)).last();
        let standing =
            "Recast one thought of the close as two short clauses that mirror each other";
        verdict.lack(
            "gate3/no-two-beat",
            close.unwrap_or_else(|| hearing.opening()),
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
