//! The tell catalog as a whole. Each rule's own examples are checked in `data`.

use crate::analysis::analyze;
use crate::fixes::{fix_all, fixes};
use crate::rules::catalog;
use crate::rules::fold::{Folded, fold};
use crate::rules::testing::{analysis, listed, script, setup};
use crate::text::apply_edits;

#[test]
fn every_pattern_is_reached_through_its_keywords_by_some_example() {
    let mut unused = Vec::new();
    for rule in catalog::all().iter().filter(|rule| rule.is_tell()) {
        let examples =
            rule.flagged.iter().map(String::as_str).chain(include_str!("tells.txt").lines());
        let examples: Vec<(&str, Folded)> = examples.map(|it| (it, Folded::of_text(it))).collect();
        for pattern in &rule.patterns {
            let mut hits = 0;
            for (text, folded) in &examples {
                let lower = folded.text.to_lowercase();
                if pattern.keywords.iter().any(|it| lower.contains(&fold(it).to_lowercase())) {
                    pattern.find(folded, Some(text), |_, _| hits += 1);
                }
            }
            unused.extend((hits == 0).then(|| format!("{} {:?}", rule.id, pattern.keywords)));
        }
    }
    assert!(unused.is_empty(), "{}", unused.join("\n"));
}

#[test]
fn each_tier_includes_those_before_it() {
    let text = "We utilize oak turn0search1 — mostly.";
    let counts = ["forensic", "strict", "aesthetic", "all"]
        .map(|tier| analyze(text, &setup(&format!("tier = '{tier}'")), None).findings.len());
    assert_eq!(counts, [1, 2, 3, 3]);
}

#[test]
fn literal_quoted_named_and_ordinary_uses_are_left_alone() {
    for text in [
        "Copy the licence key. A tapestry hung by the load-bearing beam as we navigated upriver.",
        "He wrote “we delve into the rich tapestry of life” and left.\n\n> A testament to grit.",
        "I never use the word *multifaceted*.",
        "We packed rope, tape, and chalk — that was all.",
    ] {
        assert_eq!(listed(&analysis(text)), [""; 0], "{text}");
    }
}

#[test]
fn a_gate_hides_the_tell_under_it() {
    assert_eq!(listed(&analysis(&script("It was seamless."))), ["gate1/banned-word|seamless"]);
}

#[test]
fn the_first_fix_mends_the_sentence() {
    for (before, after) in [
        ("The pier opened in 1911 turn3view0 and stands.", "The pier opened in 1911 and stands."),
        (
            "It stands.\u{e200}cite\u{e202}turn0search1\u{e202}turn0news4\u{e201} Go.",
            "It stands. Go.",
        ),
        ("It stands :contentReference[oaicite:0]{index=0}.", "It stands."),
        ("Es steht【4:0†source】.", "Es steht."),
        ("utilising the shed helped.", "using the shed helped."),
        ("It is worth noting that tides turn.", "Tides turn."),
        ("In conclusion, tides turn.", "Tides turn."),
        ("We delved into it.", "We dug into it."),
    ] {
        let found = analysis(before);
        let offered = fixes(&found, &found.findings[0]);
        assert_eq!(apply_edits(before, &offered[0].edits), after);
    }
}

#[test]
fn a_fix_that_could_change_the_sense_is_not_safe() {
    for text in [
        "We leverage the grant.",
        "It's worth noting that tides turn and that boats drift.",
        "I doubt it's worth noting that tides turn.",
        "It is important to remember that tides turn.",
    ] {
        let found = analysis(text);
        assert_eq!((found.findings.len(), fix_all(&found).1), (1, 0), "{text}");
    }
}
