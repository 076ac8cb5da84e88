use super::{fix_all, fixes};
use crate::analysis::suppression::ignore_here;
use crate::rules::testing::{analysis, check_fix, script};
use crate::text::apply_edits;

#[test]
fn a_swap_keeps_case_and_inflection_and_mends_the_article() {
    check_fix("Debt is leverage. She leverages it.", "Debt is leverage. She uses it.");
    check_fix("Leveraging scraps helps.", "Using scraps helps.");
    check_fix("IT FITS SEAMLESSLY.", "IT FITS SMOOTHLY.");
    check_fix("A revolutionary idea.", "A new idea.");
    check_fix("Ein nahtloser Übergang.", "Ein reibungsloser Übergang.");
    check_fix("A [*seamless* fit](seamless.md).", "A [*smooth* fit](seamless.md).");
}

#[test]
fn a_removal_mends_article_commas_capital_and_markup() {
    check_fix("An AI-powered saw.", "A saw.");
    check_fix("We got a AI-powered oven.", "We got an oven.");
    check_fix("It is an AI-powered universal tool.", "It is a universal tool.");
    check_fix("AI-powered saws cut.", "Saws cut.");
    check_fix("An AI-powered, quiet saw.", "A quiet saw.");
    check_fix("A quiet, AI-powered saw.", "A quiet saw.");
    check_fix("An **AI-powered** saw.", "A saw.");
    check_fix("**An AI-powered** saw.", "**A** saw.");
    check_fix("The **AI-powered saw** cuts.", "The **saw** cuts.");
    check_fix("The saw is AI-powered.", "The saw is built on AI.");
    check_fix("A fully AI-powered oven.", "An oven.");
    check_fix("The saw, AI-powered and small, cuts.", "The saw, small, cuts.");
    check_fix("Die KI-gestützte Säge.", "Die Säge.");
}

#[test]
fn filler_goes_and_its_sentence_stays_whole() {
    check_fix("Here's **the** thing: glue is slow.", "Glue is slow.");
    check_fix("**Here's the thing:** glue is slow.", "Glue is slow.");
    check_fix("here's the thing: glue is slow.", "glue is slow.");
    check_fix("Wait. Let me break this down. Glue is slow.", "Wait. Glue is slow.");
    check_fix("But here's the thing: glue is slow.", "But glue is slow.");
    check_fix("Here's the thing: iPads crack.", "iPads crack.");
}

#[test]
fn an_exclamation_mark_becomes_what_the_sentence_needs() {
    check_fix("It held!!!", "It held.");
    check_fix("It held?!", "It held?");
    check_fix("It held!? Yes.", "It held? Yes.");
    check_fix("**Done\\!**", "**Done.**");
    check_fix("\"Stop!\" she said.", "\"Stop,\" she said.");
}

#[test]
fn a_dash_becomes_a_full_stop_or_in_german_an_en_dash() {
    check_fix("The saw broke — we left.", "The saw broke. We left.");
    check_fix("The saw broke—*we* left.", "The saw broke. *We* left.");
    check_fix("> The saw broke --\n> we left.", "> The saw broke.\n> We left.");
    check_fix("the saw broke — we left.", "the saw broke. we left.");
    check_fix("The saw — an old one — broke.", "The saw, an old one, broke.");
    check_fix("From 1990—1995.", "From 1990–1995.");
    check_fix(
        "It is late and we rest. Die Säge brach—wir gingen.",
        "It is late and we rest. Die Säge brach – wir gingen.",
    );
}

#[test]
fn a_fix_that_would_cause_a_finding_is_not_offered() {
    check_fix("The door opened — that's Ada Brandt.", "The door opened, that's Ada Brandt.");
    let countdown = analysis(&script("3! Go."));
    assert_eq!(fixes(&countdown, &countdown.findings[0]), []);
}

#[test]
fn a_quote_is_restored_word_by_word_or_inserted() {
    let head = "---\npillar_primary: 2\nsources:\n  - text_excerpt: Wood can't help but move, every season.\n---\n";
    let with = |body: &str| format!("{head}{body}");
    check_fix(
        &with("> *\"Wood can’t help\n> but **really** move every season!\"*"),
        &with("> *\"Wood can't help\n> but move, every season.\"*"),
    );
    check_fix(
        &with("Ada: \"Timber can't but move, every year.\" True."),
        &with("Ada: \"Wood can't help but move, every season.\" True."),
    );
    check_fix(
        &with("## Beat 1\n\nHello.\n"),
        &with("## Beat 1\n\n> *\"Wood can't help but move, every season.\"*\n\nHello.\n"),
    );
}

#[test]
fn each_pillar_is_offered_by_name() {
    check_fix("---\npillar_primary: 0 # soon\n---\n", "---\npillar_primary: 1 # soon\n---\n");
    check_fix("---\npillar_primary: # soon\n---\n", "---\npillar_primary: 1 # soon\n---\n");
    check_fix("---\ntitle: A\n---\n# Beat 1", "---\npillar_primary: 1\ntitle: A\n---\n# Beat 1");
    let bare = analysis("\u{feff}# Beat 1\r\n");
    let offered = fixes(&bare, &bare.findings[0]);
    assert_eq!(offered[6].title, "Choose pillar 7: Process Transparency");
    assert_eq!(
        apply_edits(&bare.document.text, &offered[6].edits),
        "\u{feff}---\r\npillar_primary: 7\r\n---\r\n\r\n# Beat 1\r\n"
    );
}

#[test]
fn only_safe_fixes_run_unattended_and_they_respect_comments() {
    let draft = "A seamless day! We read the Seamless Travel Act. The vec! macro. An AI-powered, seamless steel pipe — \"wow!\"\n\nSeamless! <!-- voicegate-disable-line -->";
    let (mended, total) = fix_all(&analysis(&script(draft)));
    assert_eq!(
        (mended.unwrap().document.text, total),
        (script(&draft.replace("seamless day!", "smooth day.")), 2)
    );
}

#[test]
fn ignoring_keeps_tables_hard_breaks_and_yaml_whole() {
    let comment = " <!-- voicegate-disable-line gate1/exclamation-mark -->";
    for (before, after) in [
        (
            script("| a | b |\n|-|-|\n| Go! | c |"),
            script(&format!("| a | b |\n|-|-|\n| Go!{comment} | c |")),
        ),
        (script("Go! Now.  \nThen."), script(&format!("Go! Now.{comment}  \nThen."))),
        (script("Go! Run `a\nb`."), script(&format!("Go!{comment} Run `a\nb`."))),
        (
            "---\npillar_primary: 9\n---\n".to_owned(),
            "---\n# voicegate-disable-next-line gate5/invalid-pillar\npillar_primary: 9\n---\n"
                .to_owned(),
        ),
    ] {
        let found = analysis(&before);
        assert_eq!(
            apply_edits(&before, &[ignore_here(&found.document, &found.findings[0])]),
            after
        );
        assert_eq!(analysis(&after).findings, []);
    }
}
