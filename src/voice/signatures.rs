//! The preserve list: marks of a person's voice that no tier flags.
//!
//! No rule looks for lower-case starts, `..`, fragments, contractions, first-person detail or
//! figures. Names and self-corrections can look like tells, so they are picked out here.

use super::corrections::is_overridable;
use crate::document::{BlockKind, Prose};
use crate::language::Language;
use crate::language::lexicon::profile::SELF_CORRECTIONS;
use crate::rules::Finding;
use crate::text::words::words;

const REACH: usize = 48;

/// Whether a hit in a block is a signature after all.
pub fn is_signature(prose: &Prose, hit: &Finding) -> bool {
    is_overridable(&hit.rule)
        && match hit.rule.family.as_deref() {
            Some("antithesis") => corrects_itself(prose, hit),
            Some("word" | "phrase") => is_name(prose, hit),
            _ => false,
        }
}

fn corrects_itself(prose: &Prose, hit: &Finding) -> bool {
    let near = prose.text[hit.span.widened(REACH, &prose.text)].to_lowercase();
    SELF_CORRECTIONS.iter().any(|marker| near.contains(marker))
}

/// "We bank with Elevate", "Tapestry Records signed them".
fn is_name(prose: &Prose, hit: &Finding) -> bool {
    let text = &prose.text[hit.span];
    let is_capitalized =
        |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    if !text.split(' ').all(is_capitalized)
        || matches!(prose.kind, BlockKind::Heading(_))
        || prose.votes.winner() == Some(Language::German)
    {
        return false;
    }
    let (before, after) = (&prose.text[..hit.span.start], &prose.text[hit.span.end..]);
    let is_inside_sentence = before.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ',');
    let next = words(after).next().filter(|word| word.start == 1);
    is_inside_sentence || next.is_some_and(|word| is_capitalized(&after[word]))
}
