use std::sync::Arc;

use super::analyze;
use crate::rules::testing::{analysis, listed, script, setup};
use crate::rules::{Gate, Severity};

#[test]
fn no_gate_passes_on_text_that_was_not_read() {
    for (body, rule) in [
        ("## Beat 1\n\n[A long silence]", "audit/no-speech"),
        ("## Beat 1\n\nCalm.\n\n```\n\nIt is seamless.", "audit/hidden-text"),
        ("## Beat 1\n\nCalm.\n\n<!--\n\nIt is seamless.", "audit/hidden-text"),
    ] {
        let found = analysis(&script(body));
        assert_eq!((found.findings.len(), found.findings[0].rule.id.as_str()), (1, rule));
        assert!(
            found.why_unchecked(Gate::BannedWords).is_some()
                && found.why_unchecked(Gate::Pillar).is_none()
        );
    }
    assert!(analysis(&script("Calm.")).why_unchecked(Gate::BannedWords).is_none());
}

#[test]
fn an_excerpt_is_compared_or_reported_wherever_it_stands() {
    let with = |keys: &str| analysis(&format!("---\npillar_primary: 2\n{keys}\n---\nCalm."));
    for keys in [
        "sources:\n  ada:\n    text_excerpt: Wood moves.",
        "Sources:\n  - Text_Excerpt: Wood moves.",
        "sources:\n  - author: Ada\ntext_excerpt: Wood moves.",
    ] {
        assert_eq!(listed(&with(keys)), ["gate2/missing-quote|Wood moves."], "{keys}");
    }
    let swallowed =
        with("sources:\n  - note: |\n      From the talk.\n      text_excerpt: Wood moves.");
    assert_eq!(listed(&swallowed), ["gate2/unread-excerpt|text_excerpt"]);
    assert!(with("sources:\n  - excerpt: Wood moves.").why_unchecked(Gate::Quotes).is_some());
}

#[test]
fn an_excerpt_belongs_to_its_author() {
    let head = "---\npillar_primary: 2\nsources:\n  - author: Ada Brandt\n    text_excerpt: Wood moves a lot.\n---\n";
    let found = |lead: &str| listed(&analysis(&format!("{head}{lead} \"Wood moves a lot.\"")));
    assert_eq!(found("Jonas Ohm said"), ["gate2/unsourced-quote|Jonas Ohm"]);
    for lead in
        ["Brandt said", "My teacher said", "Jonas Ohm quoted Ada and said", "Mein Lehrer sagte"]
    {
        assert_eq!(found(lead), [""; 0], "{lead}");
    }
}

#[test]
fn only_a_whole_upright_sentence_needs_a_source() {
    let found = listed(&analysis(&script(
        "Ada Brandt called it \"a seamless fit\". She said, \"It will never move.\"",
    )));
    assert_eq!(found, ["gate2/unsourced-quote|\"It will never move.\""]);
}

#[test]
fn only_a_particular_speakers_words_need_a_source() {
    let needs_source = |body: &str| {
        listed(&analysis(&script(body))).iter().any(|it| it.starts_with("gate2/unsourced"))
    };
    for cited in [
        "Brandt says, \"Oak will never rest.\"",
        "My teacher said, \"Oak will never rest.\"",
        "\"Will oak ever rest?\" Ada Brandt wrote.",
        "In Brandt's words: \"Oak will never rest.\"",
        "„Eiche ruht nie im Haus“, sagt Jonas.",
    ] {
        assert!(needs_source(cited), "{cited}");
    }
    for told in [
        "A man came in. He said, \"That shed will fall.\"",
        "I said: \"Will the shed hold?\" Ada Brandt had left. She said no.",
        "Then Sam asks, \"Where is my plane?\"",
        "ChatGPT says: \"Oil it twice a year.\"",
        "Show Planewell's settings:\n\n\"Oil it twice a year.\"",
        "You ask, *\"Which oil?\"* Planewell answers: *\"Linseed, twice a year.\"*",
        "Everybody says, \"Oil it twice a year.\"",
        "Andere sagen: „Das hält nie im Leben.“",
        "\"Will the shed hold?\" Four words that cost me a week.",
        "Brandt calls it \"The Slow Cut Method\", and it works.",
        "Read [\"Why oak moves in a heated room\"](https://example.org/oak) first.",
    ] {
        assert!(!needs_source(told), "{told}");
    }
}

#[test]
fn a_pillar_is_only_suggested_to_a_writer_who_may_have_none() {
    let reel = "**HOOK (0-3s):**\nGlue is slow.";
    let severity = |config: &str| analyze(reel, &setup(config), None).findings[0].severity;
    assert_eq!(severity(""), Severity::Hint);
    let audited = analysis(&format!("---\nvoice_safety:\n  pillar_declared: false\n---\n{reel}"));
    assert_eq!(audited.findings[0].severity, Severity::Hint);
    assert_eq!(severity("brand.pillars = ['Craft']"), Severity::Error);
}

#[test]
fn prose_with_one_strong_sign_gets_a_hint_until_the_key_settles_it() {
    let post = "## Hook\n\nI quit.\n\n## CTA\n\nTell me why.";
    assert_eq!(listed(&analysis(post)), ["frontmatter/maybe-script|Hook"]);
    assert_eq!(listed(&analysis(&format!("---\nvoicegate: prose\n---\n{post}"))), [""; 0]);
    assert_eq!(
        listed(&analysis("---\nvoicegate: reel\n---\nCalm.")),
        ["frontmatter/unknown-kind|voicegate"]
    );
}

#[test]
fn overruns_are_notes() {
    let words = "We wait for the glue. ".repeat(5);
    let text = format!(
        "---\npillar_primary: 2\ntarget_duration: 12s\n---\n## Beat 1 (0-5s)\n\n{words}\n\n## Beat 2 (5-15s)\n\n{words}"
    );
    let found = analyze(text, &Arc::default(), None);
    assert_eq!(listed(&found), ["audit/script-overrun|12s", "audit/beat-overrun|Beat 1 (0-5s)"]);
    assert!(found.findings.iter().all(|it| it.severity == Severity::Info));
    assert_eq!((found.timing().seconds, found.timing().target_seconds), (20, Some(12)));
}
