//! The question of facts: the script says nothing that the reflection or the canon contradicts or forbids.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{GateJudge, GateVerdict, in_field};
use crate::judge::{NotJudged, Question, Schema, fenced};
use crate::language::normalized;
use crate::rules::RuleId;
use crate::text::plain;
use crate::text::words::words;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    violations: Vec<Violation>,
}

#[derive(Deserialize, JsonSchema)]
struct Violation {
    evidence: String,
    notes_say: String,
    reason: String,
}

pub async fn judge(judging: GateJudge<'_>) -> Result<GateVerdict, NotJudged> {
    let notes = judging.background.notes.iter().map(|it| fenced(it.tag, &it.text) + "\n");
    let question = Question {
        name: "facts",
        instructions: [include_str!("prompts/common.txt"), include_str!("prompts/facts.txt")]
            .join("\n"),
        material: notes.chain([fenced("draft", judging.draft.text())]).collect(),
        schema: Schema::of::<Answer>(),
    };
    judging.judge.ask_checked(&question, |answer| verdict(judging, answer)).await
}

fn verdict(judging: GateJudge, answer: Answer) -> Result<GateVerdict, String> {
    let mut verdict = GateVerdict::default();
    for Violation { evidence, notes_say, reason } in answer.violations {
        let place = judging.draft.find(&evidence).map_err(in_field("evidence"))?;
        let (wanted, shown) = (bare_words(&notes_say), plain::shortened(&notes_say, 200));
        let mut notes = judging.background.notes.iter();
        let file = notes.find(|it| wanted != " " && bare_words(&it.text).contains(&wanted));
        let file = file.ok_or_else(|| {
            format!("in `notes_say`, the quote \"{shown}\" is not in the reflection or the canon")
        })?;
        if place.is_own {
            // The audit stores a reason, and the notes are more private than the script.
            let says = format!("It says: “{shown}” {reason}");
            let against = format!("This goes against {}", file.name);
            verdict.fault(RuleId::AUDIT_CONTRADICTION, place.span, &against, &says);
        }
    }
    Ok(verdict)
}

/// With one space round each word, so that case, markup and wrapping are forgiven.
fn bare_words(text: &str) -> String {
    let text = normalized(text);
    let parts = words(&text).flat_map(|word| text[word].split(['-', '\'']));
    parts.fold(" ".to_owned(), |all, part| all + part + " ")
}
