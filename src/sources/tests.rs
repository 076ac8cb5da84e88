use std::sync::Arc;

use proptest::prelude::*;

use super::look_up::look_up;
use super::search::search;
use super::*;
use crate::formats::{Format, works};

const TALK: &str = "\
[00:00:05] **Ines Brandt:** I don't think a starter needs feeding every day. It needs, um, a cold shelf and some neglect.

[00:01:10] **Ines Brandt:** We, we sold thirty-five loaves in the first week, and, you know, we made $200 on them. \
Sometimes the crust is the whole point. I do not regret the second oven. That oven was built in nineteen ninety four.

[00:02:00] **Tom Marsh:** Do you know why the rye failed? I love the smell of that bakery in the morning.

[00:03:30] **Ines Brandt:** It's a, it's the water that matters most. She told me that it costs about 4,000 euros \
to repair the floor. As Paul Okafor says, patience is the cheapest ingredient. Two million people buy bread here. \
We were happy with the flour, which nobody else wanted, and we kept the mill. \
Nobody tells you that sweeping is half the job.
";
const VORTRAG: &str = "Ich glaube nicht, dass der Teig jeden Tag Futter braucht. Wir stehen um vier Uhr auf, äh, und backen \
dann zweiunddreißig Brote. Das Mehl aus der alten Mühle kaufen wir heute nicht mehr. Den großen Ofen bereue ich nicht. \
Das ist halt die, die schönste Arbeit der Welt.";
const CAPTIONS: &str = "0:00\nso i don't know we went back to the mill\n0:04\nand i never said that spelt is easy to bake\n\
0:09\nit was like really hard work in the play test kitchen\n";
const HIGHLIGHTS: &str = "Highlight,Book Title,Book Author,Note\n\
Rye rewards the patient baker.,Crumb,Mara Lindqvist,Wheat punishes the lazy one.\n\
Salt is the last thing to go in.,Crumb,Mara Lindqvist,\nEvery mill has its own dust.,Stones,Ada Novak,\n\
Pebbles settle.Sand drifts.,Stones,Ada Novak,\n";

fn library() -> Vec<Arc<SourceFile>> {
    let filler = "The weather turned and the river rose again over the lower meadow. ".repeat(40);
    let book =
        format!("Good bread begins with clean hands. {filler} Bad bread ends in the duck pond.");
    let file = |(name, text): (&str, &str)| {
        let works = works(text, Format::of(name.as_ref()).unwrap()).unwrap();
        Arc::new(SourceFile::new(name.into(), name.into(), works))
    };
    [
        ("talk.md", TALK),
        ("vortrag.txt", VORTRAG),
        ("captions.txt", CAPTIONS),
        ("marks.csv", HIGHLIGHTS),
        ("book.txt", &book),
    ]
    .map(file)
    .into()
}

#[test]
fn a_faithful_excerpt_passes() {
    let library = library();
    let excerpts = [
        "I don’t think a starter needs feeding every day. It needs a cold shelf and some neglect.",
        "it needs, um, a COLD shelf",
        "We sold 35 loaves in the first week, and we made two hundred dollars on them.",
        "That oven was built in 1994.",
        "I do not regret the 2nd oven.",
        "2,000,000 people buy bread here.",
        "It's the water that matters most.",
        "[Ada] told me that it costs about €4000 to repair the floor.",
        "Sometimes [t]he crust is the whole point",
        "It needs a cold shelf [in the cellar] and some neglect.",
        "I love the smell of [the] bakery",
        "We were happy with the flour … and we kept the mill.",
        "We were happy with the flour [...] and we kept the mill.",
        "Good bread begins with clean hands. … Bad bread ends in the duck pond.",
        "Rye rewards the patient baker. . . . Salt is the last thing to go in.",
        "Sweeping is half the job.",
        "a cold shelf",
        "neglect",
        "We went back to the mill.",
        "It was really hard work in the playtest kitchen.",
        "Wir stehen um 4 Uhr auf und backen dann 32 Brote.",
        "Das ist die schoenste Arbeit der Welt.",
    ];
    let failures = excerpts.map(|it| (it, look_up(&library, it, None)));
    let failures: Vec<_> =
        failures.iter().filter(|it| !matches!(it.1, Verdict::Faithful(_))).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn an_altered_excerpt_gets_true_words_that_pass() {
    let library = library();
    let mut failures = Vec::new();
    for (excerpt, expected) in [
        ("It needs a warm shelf and some neglect.", "It needs a cold shelf and some neglect."),
        ("It needs a cold shelf and some love.", "It needs a cold shelf and some neglect."),
        ("A starter needs feeding every day.", "I don't think a starter needs feeding every day."),
        ("Regret the second oven.", "I do not regret the second oven."),
        ("I do … regret the second oven.", "I do not regret the second oven."),
        ("I do [still] regret the second oven.", "I do not regret the second oven."),
        ("It is the water that matters most.", "It's the water that matters most."),
        ("The crust is the whole point.", "Sometimes the crust is the whole point."),
        ("We sold 45 loaves in the first week", "we sold thirty-five loaves in the first week"),
        ("We sold thirty loaves in the first week", "we sold thirty-five loaves in the first week"),
        ("five loaves in the first week", "we sold thirty-five loaves in the first week"),
        ("Two billion people buy bread here.", "Two million people buy bread here."),
        (
            "it costs about $4,000 to repair the floor",
            "it costs about 4,000 euros to repair the floor",
        ),
        (
            "it costs … 4,000 euros to repair the floor",
            "it costs about 4,000 euros to repair the floor",
        ),
        ("I [hate] the smell of that bakery", "I love the smell of that bakery"),
        ("I [never] love the smell of that bakery", "I love the smell of that bakery"),
        ("We were [un]happy with the flour", "We were happy with the flour"),
        ("Do why the rye failed?", "Do you know why the rye failed?"),
        ("Spelt is easy to bake.", "I never said that spelt is easy to bake."),
        (
            "It was easy, in the play test kitchen.",
            "It was really hard work in the play test kitchen.",
        ),
        (
            "Good bread begins with clean hands. Bad bread ends in the duck pond.",
            "Good bread begins with clean hands. … Bad bread ends in the duck pond.",
        ),
        (
            "Rye rewards the patient baker. Salt is the last thing to go in.",
            "Rye rewards the patient baker. … Salt is the last thing to go in.",
        ),
        (
            "Bad bread ends in the duck pond … good bread begins with clean hands",
            "Bad bread ends in the duck pond",
        ),
        (
            "Salt is the last thing to go in. … Every mill has its own dust.",
            "Salt is the last thing to go in.",
        ),
        (
            "Der Teig jeden Tag Futter braucht.",
            "Ich glaube nicht, dass der Teig jeden Tag Futter braucht.",
        ),
        ("Den großen Ofen bereue ich.", "Den großen Ofen bereue ich nicht."),
        (
            "Das Mehl aus der alten Mühle kaufen wir.",
            "Das Mehl aus der alten Mühle kaufen wir heute nicht mehr.",
        ),
        (
            "Wir stehen vier Uhr auf und backen dann 23 Brote.",
            "Wir stehen um vier Uhr auf und backen dann zweiunddreißig Brote.",
        ),
    ] {
        match look_up(&library, excerpt, None) {
            Verdict::Near { true_words, .. }
                if true_words.to_lowercase().ends_with(&expected.to_lowercase()) =>
            {
                assert!(
                    matches!(look_up(&library, &true_words, None), Verdict::Faithful(_)),
                    "{true_words}"
                );
            }
            Verdict::Near { true_words, .. } => failures.push(format!("{excerpt}: {true_words}")),
            other => failures.push(format!("{excerpt}: {other:?}")),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_differences_and_the_place_are_given() {
    let Verdict::Near { found, differences, .. } =
        look_up(&library(), "It needs a warm shelf and neglect.", None)
    else {
        panic!("not near");
    };
    let changed = |written: &str, said: &str| Difference::Changed {
        written: written.into(),
        said: said.into(),
    };
    assert_eq!(differences, [changed("warm", "cold"), changed("", "some")]);
    assert_eq!(
        (found.author.as_deref(), found.place, found.line),
        (Some("Ines Brandt"), Some(Place::Seconds(5)), Some(1))
    );
    assert!(
        found.before.ends_with("every day. ") && found.after.starts_with(". We, we"),
        "{found:?}"
    );
}

#[test]
fn what_nobody_said_is_nowhere() {
    for excerpt in [
        "A starter is a pet that you can eat.",
        "Wheat punishes the lazy one.",
        "a warm heart",
        "…",
        "Der Ofen ist das Herz der Welt.",
    ] {
        assert_eq!(look_up(&library(), excerpt, None), Verdict::Nowhere, "{excerpt}");
    }
    assert!(matches!(look_up(&library(), &"rye ".repeat(1001), None), Verdict::Unchecked(_)));
}

#[test]
fn words_belong_to_who_said_them() {
    let library = library();
    let speaker = |excerpt: &str, author: &str| match look_up(&library, excerpt, Some(author)) {
        Verdict::OtherSpeaker { speaker, .. } => speaker,
        Verdict::Faithful(_) => String::new(),
        other => panic!("{other:?}"),
    };
    for author in ["Ines Brandt", "Dr. Brandt", "Brandt, Ines", "@inesbrandt", "Ines"] {
        assert_eq!(speaker("It needs a cold shelf", author), "", "{author}");
    }
    for author in ["Tom Marsh", "Ines Keller", "Ada Novak"] {
        assert_eq!(speaker("It needs a cold shelf", author), "Ines Brandt", "{author}");
    }
    assert_eq!(
        speaker("That oven was built in 1994. Do you know why the rye failed?", "Ines Brandt"),
        "Tom Marsh"
    );
    assert_eq!(speaker("Patience is the cheapest ingredient.", "Paul Okafor"), "");
    assert_eq!(speaker("Every mill has its own dust.", "Mara Lindqvist"), "Ada Novak");
    assert_eq!(speaker("We went back to the mill.", "Anyone"), "");
}

#[test]
fn a_search_gives_whole_sentences_that_pass() {
    let library = library();
    let first = |wanted: &str| search(&library, wanted, 3).into_iter().next().map(|it| it.0);
    assert_eq!(
        first("starters neglect").unwrap(),
        "I don't think a starter needs feeding every day. It needs a cold shelf and some neglect."
    );
    assert_eq!(first("pebbles").unwrap(), "Pebbles settle.");
    assert_eq!(first("Novak mill").unwrap(), "Every mill has its own dust.");
    assert_eq!((first("punishes"), first("?")), (None, None));
    for word in [TALK, VORTRAG, CAPTIONS].iter().flat_map(|it| it.split(' ')).step_by(5) {
        for (passage, _) in search(&library, word, 2) {
            assert!(matches!(look_up(&library, &passage, None), Verdict::Faithful(_)), "{passage}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_causes_a_panic(source in PIECES, excerpt in PIECES) {
        let works = works(&source, Format::Text).unwrap_or_default();
        let library = [Arc::new(SourceFile::new("a".into(), "a".into(), works))];
        for excerpt in [&excerpt, &source] {
            look_up(&library, excerpt, Some("Ines"));
            search(&library, excerpt, 2);
        }
    }
}

const PIECES: &str =
    r"((not|um|rye|Rye|a|5|five|\$|ä|n't|like|Ines:|0:03|\[|\]|…|\.|,|-|'|\n\n) ?){0,30}";
