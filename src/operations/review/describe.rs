//! The markers of a profile that cannot be counted: a judge drafts them for the writer to confirm.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Dimension;
use crate::document::{Document, Draft};
use crate::judge::{Judge, NotJudged, Question, Schema, fenced, fill};
use crate::text::plain;
use crate::voice::Sample;

/// The judge reads the start of each of this many samples, and this many bytes in all.
const MOST_SAMPLES: usize = 12;
const MOST_BYTES: usize = 36 * 1024;

/// Its texts are plain lines.
#[derive(Clone, Debug)]
pub struct Marker {
    dimension: Dimension,
    pub claim: String,
    /// From a sample.
    pub quote: String,
    /// What to ask the writer.
    pub question: String,
}

pub enum Reply {
    Confirmed,
    Rejected,
    /// The writer's own words for it.
    Corrected(String),
    Unanswered,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    markers: Vec<Drafted>,
}

#[derive(Deserialize, JsonSchema)]
struct Drafted {
    dimension: String,
    quote: String,
    marker: String,
    question: String,
}

pub async fn describe(samples: &[Sample], judge: &Judge) -> Result<Vec<Marker>, NotJudged> {
    let documents: Vec<Document> =
        samples.iter().take(MOST_SAMPLES).map(Sample::document).collect();
    let drafts: Vec<Draft> = documents.iter().map(Draft::new).collect();
    let share = MOST_BYTES / drafts.len().max(1);
    let dimensions = || Dimension::ALL.into_iter().filter(|it| it.is_voice());
    let question = Question {
        name: "describe",
        instructions: fill(
            include_str!("prompts/describe.txt"),
            &[("dimensions", include_str!("prompts/dimensions.txt"))],
        ),
        material: drafts
            .iter()
            .map(|it| fenced("sample", &it.text()[..it.text().floor_char_boundary(share)]))
            .collect(),
        schema: Schema::of::<Answer>().choices("dimension", dimensions().map(Dimension::key)),
    };
    let grounded = |it: Drafted| {
        let quote = drafts.iter().find_map(|draft| {
            draft
                .find(&it.quote)
                .ok()
                .filter(|place| place.is_own)
                .map(|place| &draft.document.text[place.span])
        });
        let quote = quote.ok_or_else(|| {
            format!(
                "the quote \"{}\" is not the writer's in any sample",
                plain::shortened(&it.quote, 80)
            )
        })?;
        Ok(Marker {
            dimension: dimensions()
                .find(|dimension| dimension.key() == it.dimension)
                .ok_or("no such dimension")?,
            claim: plain::line(&it.marker),
            quote: plain::line(quote),
            question: plain::line(&it.question),
        })
    };
    let check = |answer: Answer| match answer.markers.is_empty() {
        true => Err("the answer has no marker".to_owned()),
        false => answer.markers.into_iter().map(grounded).collect(),
    };
    judge.ask_checked(&question, check).await
}

/// What an interview adds to the profile.
pub struct Described {
    pub section: String,
    /// What the writer typed stands outside that section, which the next build replaces.
    pub typed: Option<String>,
    pub markers: usize,
}

pub fn described(interview: &[(Marker, Reply)]) -> Described {
    let mut body = "## Described markers\n".to_owned();
    for dimension in Dimension::ALL {
        let item = |(marker, reply): &(Marker, Reply)| {
            let status = match reply {
                _ if marker.dimension != dimension => return None,
                Reply::Confirmed => "",
                Reply::Unanswered => " (not confirmed)",
                Reply::Rejected | Reply::Corrected(_) => return None,
            };
            Some(format!(
                "- {}{status}: “{}”\n",
                plain::markdown(marker.claim.trim_end_matches('.')),
                marker.quote
            ))
        };
        let items: String = interview.iter().filter_map(item).collect();
        if !items.is_empty() {
            body += &format!("\n### {}\n\n{items}", dimension.title());
        }
    }
    let typed = interview.iter().filter_map(|(marker, reply)| match reply {
        Reply::Corrected(words) => {
            Some(format!("- {}: {words} (“{}”)\n", marker.dimension.title(), marker.quote))
        }
        _ => None,
    });
    let typed: String = typed.collect();
    Described {
        section: body,
        typed: (!typed.is_empty()).then(|| format!("## In your own words\n\n{typed}")),
        markers: interview.iter().filter(|(_, reply)| !matches!(reply, Reply::Rejected)).count(),
    }
}
