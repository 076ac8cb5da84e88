//! The live rules for a persona file. They need no model.

use std::ops::RangeInclusive;

use super::examples::Examples;
use super::{gist, phrases};
use crate::document::frontmatter::{Entry, Value};
use crate::document::{BlockKind, Document};
use crate::language::lexicon::personas::{
    BASELINE_BANS, BEING, NO_ROLE, ROLE_ARTICLES, ROLE_OPENERS,
};
use crate::language::{Class, Phrases, normalized};
use crate::rules::{Finding, Remedy, RuleId};
use crate::text::{count, excerpt};

const REQUIRED: [&str; 4] =
    ["primary_concern", "blind_spots", "characteristic_objections", "banned_phrases"];

pub fn check(document: &Document) -> Vec<Finding> {
    let mut findings = Vec::new();
    // An unreadable voice kit has its own finding, and is not also missing.
    if document.frontmatter_problem().is_none() {
        findings.extend(REQUIRED.into_iter().filter_map(|key| unfilled(document, key)));
        findings.extend(list_lengths(document));
        findings.extend(missing_bans(document));
    }
    let examples = Examples::read(document);
    findings.extend(too_few_examples(document, examples.as_ref()));
    findings.extend(examples.iter().flat_map(|examples| banned_in_examples(document, examples)));
    findings.extend(role_label(document, examples.as_ref()));
    findings
}

fn entry<'a>(document: &'a Document, key: &str) -> Option<&'a Entry> {
    document.frontmatter.as_ref()?.entry(key)
}

fn unfilled(document: &Document, key: &'static str) -> Option<Finding> {
    let Some(entry) = entry(document, key) else {
        let found = format!("This persona has no `{key}`.");
        let finding = Finding::new(RuleId::PERSONA_MISSING_KEY, document.anchor(), &found);
        return Some(finding.fixed_by(Remedy::AddPersonaKey(key)));
    };
    let is_list = matches!(entry.node.value, Value::List(_));
    let found = match key {
        _ if phrases(document, key).is_empty() && entry.node.entries().is_empty() => "is empty",
        "primary_concern" if entry.node.text().is_none() => {
            "has to be one sentence, in quote marks if it has a colon"
        }
        "primary_concern" => return None,
        _ if !is_list && entry.node.text().is_none_or(|text| text.contains([',', '\n'])) => {
            "has to be a list, as in `[one, two]`"
        }
        _ => return None,
    };
    Some(Finding::new(RuleId::PERSONA_EMPTY_KEY, entry.key_span, &format!("`{key}` {found}.")))
}

fn list_lengths(document: &Document) -> impl Iterator<Item = Finding> {
    const LISTS: [(&str, &str, RangeInclusive<usize>, RuleId); 4] = [
        (
            "characteristic_objections",
            "objection",
            3..=usize::MAX,
            RuleId::PERSONA_TOO_FEW_OBJECTIONS,
        ),
        ("characteristic_objections", "objection", 0..=5, RuleId::PERSONA_TOO_MANY_OBJECTIONS),
        ("blind_spots", "blind spot", 2..=4, RuleId::PERSONA_BLIND_SPOT_COUNT),
        ("tone_tags", "tone tag", 2..=3, RuleId::PERSONA_TONE_TAG_COUNT),
    ];
    LISTS.into_iter().filter_map(|(key, noun, allowed, rule)| {
        let is_reported = REQUIRED.contains(&key) && unfilled(document, key).is_some();
        let entry = entry(document, key).filter(|_| !is_reported)?;
        let length = phrases(document, key).len();
        let found = format!("This persona has {}.", count(length, noun));
        (!allowed.contains(&length)).then(|| Finding::new(rule, entry.key_span, &found))
    })
}

pub fn absent_bans(document: &Document) -> Vec<&'static str> {
    let banned: Vec<String> =
        phrases(document, "banned_phrases").iter().map(|it| gist(&it.0)).collect();
    BASELINE_BANS.iter().filter(|ban| !banned.contains(&gist(ban))).collect()
}

fn missing_bans(document: &Document) -> Option<Finding> {
    let key = entry(document, "banned_phrases")?.key_span;
    let absent = absent_bans(document);
    (!absent.is_empty() && unfilled(document, "banned_phrases").is_none()).then(|| {
        let found = format!("This persona does not ban “{}”.", absent.join("”, “"));
        Finding::new(RuleId::PERSONA_MISSING_BASELINE_BAN, key, &found)
            .fixed_by(Remedy::AddPersonaBans)
    })
}

fn too_few_examples(document: &Document, examples: Option<&Examples>) -> Option<Finding> {
    let (span, found) = match examples {
        None => (document.anchor(), "This persona has no `## Examples` section.".to_owned()),
        Some(Examples { good, bad, .. }) if good.len() >= 2 && !bad.is_empty() => return None,
        Some(Examples { heading, good, bad, .. }) => {
            let (good, bad) = (count(good.len(), "good finding"), count(bad.len(), "bad one"));
            (*heading, format!("The examples have {good} and {bad} filled in."))
        }
    };
    Some(
        Finding::new(RuleId::PERSONA_TOO_FEW_EXAMPLES, span, &found)
            .fixed_by(Remedy::AddPersonaExamples),
    )
}

fn banned_in_examples(document: &Document, examples: &Examples) -> Vec<Finding> {
    let phrases = phrases(document, "banned_phrases");
    let banned = Phrases::new(phrases.iter().map(|(phrase, _)| phrase.as_str()));
    let speech = examples.good.iter().flat_map(|example| &example.speech);
    let uses = speech.flat_map(|&speech| {
        banned.find(&document.text[speech]).into_iter().map(move |(span, phrase)| {
            let found =
                format!("This good example uses the banned phrase “{}”.", excerpt(phrase, 60));
            Finding::new(
                RuleId::PERSONA_BANNED_PHRASE_IN_EXAMPLE,
                span.shifted(speech.start),
                &found,
            )
        })
    });
    uses.collect()
}

/// Whether a sentence gives its reader a role: "You are a senior editor", "Act as…".
fn gives_role(sentence: &str) -> bool {
    let lower = normalized(sentence);
    let rest_after = |list: &Class, text| {
        list.iter().find_map(|it| str::strip_prefix(text, it)?.strip_prefix(' '))
    };
    let is_role = |rest: &str| !NO_ROLE.contains(rest.split([' ', ',', '.']).next().unwrap_or(""));
    let Some(rest) = rest_after(&BEING, &lower) else {
        return rest_after(&ROLE_OPENERS, &lower).is_some_and(is_role);
    };
    // "You are Mara, a copy editor."
    let named = rest.split_once(", ").filter(|(name, _)| name.split(' ').count() <= 2);
    let role =
        rest_after(&ROLE_ARTICLES, rest).or(named.and_then(|it| rest_after(&ROLE_ARTICLES, it.1)));
    let is_title =
        sentence.strip_prefix("You are ").is_some_and(|it| it.starts_with(char::is_uppercase));
    role.map_or(is_title, is_role)
}

fn role_label(document: &Document, examples: Option<&Examples>) -> Option<Finding> {
    let block = document.blocks.iter().find(|it| !matches!(it.kind, BlockKind::Heading(_)))?;
    let sentence = document.sentences_of(block).next()?;
    let is_example = examples.is_some_and(|it| it.heading.start < block.extent().start);
    let span = sentence.span();
    (!is_example && gives_role(sentence.text()))
        .then(|| Finding::new(RuleId::PERSONA_ROLE_LABEL, span, "The body opens with a role."))
}
