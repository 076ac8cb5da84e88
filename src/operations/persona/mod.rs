//! Personas read a draft. A remark that is vague or cites nothing never reaches the writer.

pub mod blind;
mod panel;
mod report;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use futures::stream::{FuturesUnordered, StreamExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::panel::Panel;
pub use self::report::PersonaReport;
use super::Progress;
use super::pin::Pin;
use crate::document::{Document, Draft};
use crate::judge::{CacheUse, Judge, NotJudged, Question, Schema, Usage, fenced, fill};
use crate::language::Phrases;
use crate::persona::Persona;
use crate::text::{plain, without_asides};

const SHORTEST_EVIDENCE: usize = 8;

#[derive(Clone, Debug)]
pub struct Review {
    /// In the panel's order.
    pub critiques: Vec<Critique>,
    pub judge: String,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub struct Critique {
    pub persona: String,
    pub primary_concern: String,
    pub remarks: Vec<(Pin, Remark)>,
    pub dropped: Vec<DropReason>,
    /// Why this persona did not review.
    pub failure: Option<NotJudged>,
}

/// One finding of a persona's. Once kept, its texts are plain lines.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Remark {
    pub evidence: String,
    pub target: String,
    pub claim: String,
    pub ask: String,
    pub severity: Weight,
    pub category: String,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Blocker,
    Major,
    Minor,
    Nit,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum DropReason {
    BannedPhrase { field: &'static str, phrase: String },
    Empty { field: &'static str },
    EvidenceTooShort,
    EvidenceNotInDraft,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    findings: Vec<Remark>,
}

/// Has each persona of the panel critique `document`, all at once. Dropping the future cancels it.
/// With [`CacheUse::Only`] it brings back an earlier review of the same text, and never calls out.
pub async fn review(
    document: &Document,
    panel: &Panel,
    judge: &Judge,
    cache_use: CacheUse,
    progress: impl Fn(Progress),
) -> Result<Review> {
    let draft = Draft::new(document);
    ensure!(!draft.text().is_empty(), "There is no text to review.");
    let judge = judge.for_job(cache_use);
    let mut running: FuturesUnordered<_> =
        panel.personas.iter().map(|persona| critique(persona, &draft, &judge)).collect();
    let (mut critiques, total) = (Vec::new(), running.len());
    while !running.is_empty() {
        let message = format!("{} of {total} personas have read it", critiques.len());
        progress(Progress { done: critiques.len(), total, message });
        critiques.extend(running.next().await);
    }
    critiques
        .sort_by_key(|it| panel.personas.iter().position(|persona| persona.name == it.persona));
    critiques.extend(panel.unusable.iter().map(|(persona, cause)| Critique {
        persona: persona.clone(),
        failure: Some(NotJudged(cause.clone())),
        ..Critique::default()
    }));
    Ok(Review { critiques, judge: judge.name(), usage: judge.usage() })
}

async fn critique(persona: &Persona, draft: &Draft<'_>, judge: &Judge) -> Critique {
    let mut critique = Critique {
        persona: persona.name.clone(),
        primary_concern: plain::line(&persona.primary_concern),
        ..Critique::default()
    };
    match judge.ask::<Answer>(&question(persona, draft)).await {
        Err(cause) => critique.failure = Some(cause),
        Ok(answer) => {
            let banned = Phrases::new(persona.banned_phrases.iter().map(String::as_str));
            for remark in answer.findings {
                match vetted(remark, &banned, draft) {
                    Ok(kept) => critique.remarks.push(kept),
                    Err(reason) => critique.dropped.push(reason),
                }
            }
        }
    }
    critique.remarks.sort_by_key(|(_, remark)| remark.severity);
    critique
}

fn question(persona: &Persona, draft: &Draft) -> Question {
    let description = format!(
        "Name: {}\nPrimary concern: {}\nBlind spots: {}\nThings that you say: {}\n\
         Banned phrases: {}\nTone: {}\n\n{}",
        persona.name,
        persona.primary_concern,
        persona.blind_spots.join("; "),
        persona.objections.join(" / "),
        persona.banned_phrases.join("; "),
        if persona.tone_tags.is_empty() {
            "as in the examples".into()
        } else {
            persona.tone_tags.join(", ")
        },
        without_asides(&persona.body),
    );
    Question {
        name: "persona_review",
        instructions: fill(
            include_str!("prompt.txt"),
            &[("persona", &fenced("reader", &description))],
        ),
        material: fenced("draft", draft.text()),
        schema: Schema::of::<Answer>(),
    }
}

fn vetted(remark: Remark, banned: &Phrases, draft: &Draft) -> Result<(Pin, Remark), DropReason> {
    for (field, text) in [("claim", &remark.claim), ("ask", &remark.ask)] {
        if let Some((_, phrase)) = banned.find(text).first() {
            return Err(DropReason::BannedPhrase { field, phrase: plain::line(phrase) });
        }
        if !text.contains(char::is_alphanumeric) {
            return Err(DropReason::Empty { field });
        }
    }
    let is_short = |text: &str| text.trim().chars().count() < SHORTEST_EVIDENCE;
    if is_short(&remark.evidence) {
        return Err(DropReason::EvidenceTooShort);
    }
    let document = draft.document;
    let beat = document.beats.iter().find(|beat| beat.title.starts_with(remark.target.trim()));
    let place = draft.find_near(&remark.evidence, beat.map(|it| it.span).unwrap_or_default());
    let span = place.map_err(|_| DropReason::EvidenceNotInDraft)?.span;
    // Quote marks and dots around a short word are no characters of the draft.
    if is_short(&document.text[span]) {
        return Err(DropReason::EvidenceTooShort);
    }
    let Remark { target, claim, ask, category, severity, .. } = &remark;
    let [target, claim, ask, category] = [target, claim, ask, category].map(|it| plain::line(it));
    let evidence = plain::line(&document.text[span]);
    Ok((
        Pin::new(document, span),
        Remark { target, claim, evidence, ask, severity: *severity, category },
    ))
}
