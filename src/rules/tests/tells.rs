//! The tell catalog as a whole. Each rule's own examples are checked in `data`.

use std::sync::{Arc, LazyLock};

use crate::analysis::{Setup, analyze};
use crate::fixes::{fix_all, fixes};
use crate::language::{Language, LanguageVotes};
use crate::rules::catalog;
use crate::rules::fold::Folded;
use crate::rules::testing::{OPENING, analysis, listed, script, setup};
use crate::text::apply_edits;

/// On each line an English construction, and its German counterpart.
const PAIRS: &str = include_str!("pairs.txt");
/// The rules that list one language's words, each with the other language's rule.
const WORD_LISTS: [(&str, &str); 4] = [
    ("tell/inflated-word", "tell/german-buzzword"),
    ("tell/corporate-word", "tell/german-buzzword"),
    ("tell/stock-phrase", "tell/german-stock-phrase"),
    ("tell/stock-image", "tell/german-stock-phrase"),
];

/// The rules of the tells in a text that ends a longer one.
fn tells_in(text: &str) -> Vec<String> {
    static EVERY_TIER: LazyLock<Arc<Setup>> = LazyLock::new(|| setup("tier = 'all'"));
    let found = analyze(format!("{OPENING}{text}\n"), &EVERY_TIER, None).findings;
    found.iter().filter(|it| it.rule.is_tell()).map(|it| it.rule.id.clone()).collect()
}

#[test]
fn every_pattern_is_reached_by_some_example() {
    let mut unused = Vec::new();
    for rule in catalog::all().iter().filter(|rule| rule.is_tell()) {
        let gates = catalog::all().iter().filter(|it| it.gate().is_some());
        let own = gates.chain([rule]).flat_map(|it| &it.flagged).map(String::as_str);
        let examples = own.chain(PAIRS.lines().flat_map(|line| line.split(" | ")));
        let examples: Vec<Folded> = examples.map(Folded::of_text).collect();
        for pattern in &rule.patterns {
            let mut hits = 0;
            examples.iter().for_each(|folded| pattern.find(folded, None, |_, _| hits += 1));
            unused.extend((hits == 0).then(|| format!("{} {:?}", rule.id, pattern.keywords)));
        }
    }
    assert!(unused.is_empty(), "{}", unused.join("\n"));
}

#[test]
fn every_tell_has_examples_in_both_languages() {
    let is_german = |it: &String| LanguageVotes::of(it).winner() == Some(Language::German);
    for rule in catalog::all().iter().filter(|rule| rule.is_tell()) {
        let is_one_languages = WORD_LISTS.iter().any(|it| rule.id == it.0 || rule.id == it.1);
        let has_both = rule.flagged.iter().any(is_german) && !rule.flagged.iter().all(is_german);
        assert!(has_both || is_one_languages, "{}", rule.id);
    }
}

#[test]
fn a_construction_and_its_german_counterpart_get_the_same_rule() {
    let mut unpaired = Vec::new();
    for (english, german) in PAIRS.lines().map(|line| line.split_once(" | ").unwrap()) {
        let (in_english, in_german) = (tells_in(english), tells_in(german));
        let has_counterpart = |id: &String| {
            let listed = WORD_LISTS.iter().find(|it| it.0 == id).map_or(id.as_str(), |it| it.1);
            in_german.iter().any(|it| it == listed)
        };
        if !in_english.iter().any(has_counterpart) {
            unpaired.push(format!("{english} {in_english:?} | {german} {in_german:?}"));
        }
    }
    assert!(unpaired.is_empty(), "{}", unpaired.join("\n"));
}

#[test]
fn a_closing_move_counts_only_at_the_end_of_a_whole_text() {
    let question = "Which plane do you reach for?";
    assert_eq!(tells_in(&format!("{question}\n\n#wood #craft")), ["tell/closing-question"]);
    assert_eq!(tells_in(&format!("{question} I take the short one. It fits my hand.")), [""; 0]);
    assert_eq!(listed(&analysis(question)), [""; 0]);
}

#[test]
fn a_line_from_the_chat_counts_in_a_scripts_notes() {
    let draft = "## Beat 1\n\nOak moves.\n\n## Notes\n\nWould you like a shorter version?";
    assert_eq!(
        listed(&analysis(&script(draft))),
        ["tell/chat-reply|Would you like a shorter version"]
    );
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
