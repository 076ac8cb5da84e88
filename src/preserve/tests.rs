use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::judge::scripted::ScriptedJudge;
use crate::operations::meaning;
use crate::rules::testing::analysis;

fn report(before: &str, after: &str) -> Comparison {
    verify(&analysis(before), &analysis(after), &Scope::default())
}

#[test]
fn each_pair_gets_its_verdict() {
    let (mut expected, mut both_ways, mut wrong) = ("", false, Vec::new());
    for line in
        include_str!("pairs.txt").lines().filter(|it| !it.is_empty() && !it.starts_with("//"))
    {
        if let Some(heading) = line.strip_prefix("== ") {
            (expected, both_ways) =
                (heading.split(' ').next().unwrap(), heading.contains("both ways"));
            continue;
        }
        let line = line.replace("\\n", "\n").replace("\\r", "\r");
        let (before, after) = line.split_once(" => ").unwrap();
        for (before, after) in
            [(before, after)].into_iter().chain(both_ways.then_some((after, before)))
        {
            let found = report(before, after);
            if found.status().name() != expected {
                let messages: Vec<_> =
                    found.errors.iter().chain(&found.warnings).map(|it| &it.message).collect();
                wrong.push(format!("not {expected}: {before:?} => {after:?} {messages:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each error as "before|after".
fn places(before: &str, after: &str) -> Vec<String> {
    let errors = report(before, after).errors;
    errors.iter().map(|it| format!("{}|{}", &before[it.before], &after[it.after])).collect()
}

#[test]
fn a_difference_is_placed_in_both_versions() {
    assert_eq!(
        places("Calm.\n\nThe kiln cost **$900** then.", "The kiln cost $90 then.\n\nCalm."),
        ["$900|$90"]
    );
    assert_eq!(
        places("We drove to New York by night.", "We drove there by night."),
        ["New York|there"]
    );
    assert_eq!(places("It rained in Graz all week.", "It rained all week."), ["Graz|rained all"]);
    assert_eq!(
        places("He said \"give it 5 days\" to us.", "He said \"give it 6 days\" to us.").len(),
        1
    );
}

#[test]
fn a_cut_sentence_is_marked_where_it_stood() {
    let found = report(
        "We set out early. It took 9 hours. We slept well.",
        "We set out early. We slept well.",
    );
    let finding = &found.findings()[0];
    assert_eq!((finding.rule.id.as_str(), finding.span), ("voice/lost-fact", Span::at(17)));
    assert!(finding.message.starts_with("The figure “9 hours” is gone."));
}

#[test]
fn past_a_thousand_errors_the_rest_are_counted() {
    let before: String = (0..1005).map(|number| format!("It is {number} now. ")).collect();
    let found = report(&before, "Calm.");
    assert_eq!((found.errors.len(), found.unlisted), (1000, 5));
}

#[test]
fn what_is_in_scope_needs_only_a_look() {
    let before = analysis("The class is 20% off for Ines and her friends this time.");
    let status = |after: &str, scope: &Scope| verify(&before, &analysis(after), scope).status();
    let flagged = Scope { flagged: vec![Span::new(13, 20)], ..Scope::default() };
    assert_eq!(
        status("The class is open for Ines and her friends this time.", &flagged),
        Status::Review
    );
    assert_eq!(
        status("The class is 30% off for Ines and her friends this time.", &flagged),
        Status::Fail
    );
    assert_eq!(
        status("The class is 20% off for you and your friends this time.", &flagged),
        Status::Fail
    );
    let by_text = Scope { allowed_texts: vec!["20%".into()], ..Scope::default() };
    let by_kind = Scope { allowed_subjects: vec![Subject::Number], ..Scope::default() };
    for allowed in [by_text, by_kind] {
        assert_eq!(
            status("The class is 30% off for Ines and her friends this time.", &allowed),
            Status::Review
        );
        assert_eq!(
            status("The class is 30% off for Nora and her friends this time.", &allowed),
            Status::Fail
        );
    }
}

#[test]
fn forty_percent_of_the_words_may_go() {
    let before = "we walked down along the quiet river and then home.";
    assert_eq!(report(before, "we walked along the river home.").status(), Status::Pass);
    assert_eq!(
        report(before, "we walked the river home.").warnings[0].message,
        "5 of 10 words are gone."
    );
}

#[test]
fn a_draft_may_leave_facts_out_but_add_none() {
    let brief = analysis("Write about the kiln. Ines paid $900 for it in March.").document;
    let invented = |draft: &str| inventions(&brief, &analysis(draft).document).len();
    assert_eq!(invented("## Beat 1 (0:00-0:15)\n\nVO: The kiln cost 900 dollars."), 0);
    assert_eq!(invented("Ines paid $950 for it in Graz."), 2);
}

#[test]
fn a_part_of_a_figure_in_the_brief_is_no_invention() {
    let brief = analysis("Cool 10 min. Shut 3-5 Aug, back 9 Sep.").document;
    let invented = |draft: &str| inventions(&brief, &analysis(draft).document).len();
    assert_eq!(
        invented("Give it ten. We shut from the 3rd to the 5th, and return in September."),
        0
    );
    assert_eq!(invented("Give it twelve. We shut on the 7th, and return in October."), 3);
}

#[test]
fn figures_of_two_kinds_in_other_places_did_not_become_each_other() {
    let found = report("Take 20% off the class.", "The class starts with five minutes of wedging.");
    let changes: Vec<Change> = found.errors.iter().map(|it| it.change).collect();
    assert!(changes.len() == 2 && !changes.contains(&Change::Changed), "{found:?}");
}

#[tokio::test]
async fn the_models_review_needs_real_quotes() {
    let (before, after) =
        (analysis("I fired the kiln.").document, analysis("I watched the kiln.").document);
    let answer = |quote: &str| json!({"changes": [{"before_quote": "I fired", "after_quote": quote, "reason": "Another act.", "aspect": "meaning", "is_certain": true}]});
    let judge = ScriptedJudge::answering([answer("I watched")]).judge();
    let review = meaning::review(&judge, &before, &after, &Default::default()).await.unwrap();
    assert_eq!((review.status(), review.errors[0].after), (Status::Fail, Span::new(0, 9)));
    let judge = ScriptedJudge::answering([answer("I sold"), answer("I sold")]).judge();
    assert!(meaning::review(&judge, &before, &after, &Default::default()).await.is_err());
}

/// Sentences with a gap, and what may fill it.
const PLANTS: &[(&str, &[&str])] = &[
    ("The roof cost {} in the end.", &["$4,100", "$1,400", "€4,100", "$41k", "-$4,100", "a lot"]),
    (
        "We waited {} for the glaze.",
        &["three days", "3 weeks", "13 days", "a month", "at least 3 days"],
    ),
    ("{} carried the clay upstairs.", &["Ines", "Inga", "Okonkwo", "Dr. Weiss", "Someone"]),
    ("The fair opens on {}.", &["Monday", "Friday", "May 4", "May 14", "4 June", "2025-05-05"]),
    ("The glaze {} crack in frost.", &["will", "will not", "may", "must", "will probably"]),
    ("Her note read {} in pencil.", &["\"slow down\"", "\"slow up\"", "`slow`", "something"]),
    (
        "The notes are at {} now.",
        &["https://example.com/a", "https://example.com/b", "docs/kiln.md"],
    ),
    ("Der Ofen fasst {} und steht im Hof.", &["zwölf Liter", "21 Liter", "1,2 Liter", "12 Kilo"]),
    ("Wir fahren morgen nach {} und bleiben dort.", &["Ulm", "Kiel", "Zwickau", "Hause"]),
];

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_planted_change_never_passes_and_a_new_order_always_does(
        choices in prop::collection::vec(0..60usize, PLANTS.len()),
        orders in [(); 2].map(|()| Just(Vec::from_iter(0..PLANTS.len())).prop_shuffle()),
        (planted, step) in (0..PLANTS.len(), 0..60usize),
        gap in prop::sample::select(vec![" ", "\n", "\r\n\r\n"]),
    ) {
        let text = |order: &[usize], gap: &str, planted: Option<usize>| {
            let sentence = |&index: &usize| {
                let (frame, fillers) = PLANTS[index];
                let shift = if planted == Some(index) { 1 + step % (fillers.len() - 1) } else { 0 };
                frame.replace("{}", fillers[(choices[index] + shift) % fillers.len()])
            };
            order.iter().map(sentence).collect::<Vec<_>>().join(gap)
        };
        let before = text(&orders[0], " ", None);
        prop_assert_eq!(report(&before, &text(&orders[1], gap, None)).status(), Status::Pass);
        let after = text(&orders[1], gap, Some(planted));
        prop_assert_ne!(report(&before, &after).status(), Status::Pass, "{} => {}", before, after);
    }

    #[test]
    fn any_two_texts_give_spans_inside_them(
        texts in [(); 2].map(|()| r#"(1|20|\.|,|:|-|/|\$|%| | |\n|\n\n|"|`|\||#|> |---\n|a: |a |one |half |May |Ö|ß|🚲|not |n't|und|hundert|k|\[|\]\(x\)){0,24}"#),
    ) {
        let found = report(&texts[0], &texts[1]);
        for it in found.errors.iter().chain(&found.warnings) {
            prop_assert!(texts[0].get(it.before.range()).is_some() && texts[1].get(it.after.range()).is_some());
        }
        prop_assert_eq!(report(&texts[0], &texts[0]).status(), Status::Pass);
    }
}
