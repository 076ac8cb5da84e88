use super::*;
use crate::rules::Severity;

/// Each finding on `speech`, as "!figure" for a warning and "?figure" for a hint.
fn marked(notes: &str, speech: &str) -> Vec<String> {
    let document = Document::parse(format!("## Beat 1\n\n{speech}\n"), ParseOptions::default());
    let (reflection, mut found) = (Reflection::parse("notes.md".into(), notes), Vec::new());
    Figures::default().check(&document, Some(&reflection), &Setup::default(), &mut found);
    let mark = |it: &Finding| if it.severity == Severity::Warning { '!' } else { '?' };
    found.iter().map(|it| format!("{}{}", mark(it), &document.text[it.span])).collect()
}

const NOTES: &str = "We asked 52 riders, and 9 of them refused the helmet. The battery now lasts 6 hours. \
    A new frame costs $340. I opened the workshop in 2019. On Friday we repaired 14 bikes. \
    Returns fell by 20%. We have 3 mechanics.";

#[test]
fn a_figure_that_counts_the_same_thing_differently_is_a_warning() {
    for (speech, figure) in [
        ("Nine of our 500 riders refused it.", "500"),
        ("We asked five hundred riders.", "five hundred"),
        ("Ninety riders refused the helmet.", "Ninety"),
        ("The battery lasts 16 hours.", "16 hours"),
        ("Now it lasts for two days.", "two days"),
        ("The frame costs $430.", "$430"),
        ("I opened my workshop in 2016.", "2016"),
        ("On Friday we repaired over 40 bikes.", "40"),
        ("Returns fell by 60 percent.", "60 percent"),
        ("We have 8 mechanics.", "8"),
        ("We repaired 52 bikes.", "52"),
    ] {
        assert_eq!(marked(NOTES, speech), [format!("!{figure}")], "{speech}");
    }
    let notes = "Wir haben 52 Radfahrer befragt. Der Akku hält sechs Stunden.";
    let speech = "Wir haben 500 Radfahrer befragt. Der Akku hält 16 Stunden.";
    assert_eq!(marked(notes, speech), ["!500", "!16 Stunden"]);
}

#[test]
fn the_same_figure_in_other_words_is_left_alone() {
    for speech in [
        "Nine of the fifty-two riders refused. The battery lasts 360 minutes.",
        "We asked about 50 riders, and the frame costs over 300 dollars.",
        "43 riders did not refuse the helmet.",
        "Imagine that we asked 500 riders. Would the battery last 16 hours? I want 8 mechanics.",
        "[We asked 500 riders]\n\nWe rode on.",
    ] {
        assert_eq!(marked(NOTES, speech), [""; 0], "{speech}");
    }
}

#[test]
fn what_the_notes_only_lack_is_a_hint() {
    for (speech, figure) in [
        ("The battery charges in 2 hours.", "2 hours"),
        ("The first battery lasted 2 hours.", "2 hours"),
        ("A new saddle costs $45.", "$45"),
        ("12 riders came back for a lock.", "12"),
        ("We asked 11 older riders.", "11"),
        ("We repaired 30 bikes in 2019.", "30"),
        ("We asked 52 riders. Then we asked 80 riders.", "80"),
        ("We fitted 25 riders with a helmet lamp.", "25"),
        ("We stock 70 tyres.", "70"),
    ] {
        assert_eq!(marked(NOTES, speech), [format!("?{figure}")], "{speech}");
    }
}
