//! The blind test: can a person tell the personas apart with their names taken off?

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Critique, Remark, Review};
use crate::text::{lines, plain};

const VERSION: u32 = 1;
const ANSWER_LABEL: &str = "Answer";

/// Who made each remark on one sheet.
#[derive(Debug, Serialize, Deserialize)]
pub struct Key {
    version: u32,
    /// Printed on the sheet too, so that the wrong key is noticed.
    sheet: String,
    personas: Vec<String>,
    /// In the sheet's order.
    answers: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Score {
    pub remarks: usize,
    pub correct: usize,
    pub unanswered: usize,
    /// For each persona, how often its remarks were given to each persona.
    pub taken_for: BTreeMap<String, BTreeMap<String, usize>>,
    /// The share that guessing would get right.
    pub chance: f64,
}

/// The sheet in markdown, and its key. The same `seed` gives the same order.
pub fn sheet(review: &Review, seed: u64) -> Result<(String, Key)> {
    let mut speakers: Vec<&Critique> =
        review.critiques.iter().filter(|it| !it.remarks.is_empty()).collect();
    ensure!(speakers.len() >= 2, "a blind test needs findings from two personas at least");
    speakers.sort_by_key(|critique| &critique.persona);
    let names = names_pattern(review)?;
    let redact = |text: &str| names.replace_all(text, "(name)").into_owned();
    let remarks =
        speakers.iter().flat_map(|it| it.remarks.iter().map(|(_, remark)| (&it.persona, remark)));
    let mut remarks: Vec<_> = (0u64..).zip(remarks).collect();
    remarks.sort_by_key(|(number, _)| xxh3_64_with_seed(&number.to_le_bytes(), seed));

    let mut page = format!(
        "# Who said it?\n\nEach remark below comes from one of these readers. Write a name after \
         each “{ANSWER_LABEL}”.\n\n"
    );
    for Critique { persona, primary_concern, .. } in &speakers {
        let _ =
            writeln!(page, "- {}: {}", plain::markdown(persona), plain::markdown(primary_concern));
    }
    for (number, (_, (_, remark))) in (1..).zip(&remarks) {
        let redacted =
            Remark { claim: redact(&remark.claim), ask: redact(&remark.ask), ..(*remark).clone() };
        let _ = write!(
            page,
            "\n## Remark {number}\n\n{}\n{ANSWER_LABEL} {number}: \n",
            redacted.markdown()
        );
    }
    let key = Key {
        version: VERSION,
        sheet: format!("{:08x}", xxh3_64(page.as_bytes()) >> 32),
        personas: speakers.iter().map(|critique| critique.persona.clone()).collect(),
        answers: remarks.iter().map(|(_, (persona, _))| (*persona).clone()).collect(),
    };
    Ok((format!("{page}\nSheet {}\n", key.sheet), key))
}

/// Matches each persona's name, with its hyphens as spaces too.
fn names_pattern(review: &Review) -> Result<Regex> {
    let mut names: Vec<&str> = review.critiques.iter().map(|it| it.persona.as_str()).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let pattern = |name: &&str| {
        name.split(['-', '_', ' ']).map(regex::escape).collect::<Vec<_>>().join("[-_ ]?")
    };
    let names: Vec<String> = names.iter().map(pattern).collect();
    let pattern = format!(r"\b{{start-half}}(?:{})\b{{end-half}}", names.join("|"));
    Ok(RegexBuilder::new(&pattern).case_insensitive(true).build()?)
}

/// Scores a filled-in sheet, or just its `Answer N: name` lines.
pub fn score(filled: &str, key: &Key) -> Result<Score> {
    ensure!(
        key.version == VERSION,
        "the key has format {}, and this voicegate reads {VERSION}",
        key.version
    );
    let bare = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut given: Vec<Option<&String>> = vec![None; key.answers.len()];
    for (line_number, line) in (1..).zip(lines(filled).map(|line| filled[line].trim())) {
        if let Some(id) = line.strip_prefix("Sheet ").filter(|id| id.len() == key.sheet.len()) {
            ensure!(id == key.sheet, "this is sheet {id}, but the key is for sheet {}", key.sheet);
        }
        let Some((label, name)) = line.split_once(':') else { continue };
        let number =
            bare(label).strip_prefix(&bare(ANSWER_LABEL)).and_then(|it| it.parse::<usize>().ok());
        let Some(number) = number.filter(|_| !line.starts_with('>') && !bare(name).is_empty())
        else {
            continue;
        };
        let Some(persona) = key.personas.iter().find(|persona| bare(persona) == bare(name)) else {
            bail!(
                "line {line_number}: “{}” is none of {}",
                plain::line(name),
                plain::line(&key.personas.join(", "))
            );
        };
        let slot = given.get_mut(number.wrapping_sub(1));
        *slot.with_context(|| format!("line {line_number}: the sheet has no remark {number}"))? =
            Some(persona);
    }
    ensure!(
        given.iter().any(Option::is_some),
        "no name is filled in after any “{ANSWER_LABEL} N:”"
    );
    let chance = 1.0 / key.personas.len() as f64;
    let mut score = Score { remarks: given.len(), chance, ..Score::default() };
    for (truth, answer) in key.answers.iter().zip(given) {
        score.correct += usize::from(answer == Some(truth));
        match answer {
            Some(answer) => {
                *score
                    .taken_for
                    .entry(truth.clone())
                    .or_default()
                    .entry(answer.clone())
                    .or_default() += 1
            }
            None => score.unanswered += 1,
        }
    }
    Ok(score)
}
