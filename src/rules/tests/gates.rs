//! ⟦ and ⟧ enclose each finding.

use crate::analysis::{Standing, analyze};
use crate::rules::Gate;
use crate::rules::testing::{analysis, check, listed, script, setup};

fn sourced(excerpt: &str, body: &str) -> String {
    format!(
        "---\npillar_primary: 2\nsources:\n  - readwise_id: 12\n    text_excerpt: {excerpt}\n---\n\n{body}"
    )
}

#[test]
fn a_clean_script_has_no_finding() {
    check(
        "## Beat 1\n\nGlue holds wood. Patience holds glue.\n\n## Beat 2\n\nsold the van.. then walked. Worth it.",
    );
}

#[test]
fn ranges_hold_after_wide_characters_and_odd_separators() {
    check(
        "🪚🪚 Björn\u{2028}had\u{85}a ⟦seamless⟧ day, a ⟦naht\u{ad}loser⟧ Tag, ⟦revolutiona\u{308}r⟧.",
    );
}

#[test]
fn phrases_match_across_wraps_and_markup_but_not_paragraphs() {
    check("> ⟦Let me break\n> *this* down⟧ now.\n\nLet me break\n\nthis down.");
    check("1. ⟦Unlock your\n   potential⟧.\n2. ⟦Here’s __the__ thing⟧: no.");
    check("⟦It's not a desk. [pause] It's a habit.⟧");
}

#[test]
fn markup_code_and_addresses_are_not_prose() {
    check(
        "![saw](s.png) <!-- again! --> <img alt=\"wow!\">\n\n> [!TIP]\n> Calm.\n\n---\n\n| a |\n|--|\n| 1 |\n\nNow⟦!⟧",
    );
    check(
        "Set `seamless` for a [⟦seamless⟧ fit](/seamless--fit), see a.example.com/seamless--fit or me@seamless.io.",
    );
    check(
        "- Run:\n\n  ```\n  cut --seamless\n\n  done!\n  ```\n\n```x``` is inline. A ⟦seamless⟧ day.",
    );
    check(
        "\tWe hoped for a ⟦seamless⟧ move, and got none.\n\nRun:\n\n    while (!seamless) { n--; }",
    );
}

#[test]
fn scaffolding_is_not_checked_but_on_screen_text_and_captions_are() {
    check(
        "## Beat 1 — OPEN (0:00--0:09)\n\n[SFX: seamless whoosh!]\n\n**HOST (excited!):** Hello. *(smile — wait!)*\n\n0:04 — Then this.",
    );
    check(
        "## Beat 1\n\n**On-screen:** ⟦Seamless⟧\n\n[TEXT: ⟦Revolutionary⟧]\n\n**Caption:** So calm⟦!⟧\n\n**Notes:** fix this!",
    );
    check("**⟦Seamless⟧:** it works.\n\n**⟦Here's the thing⟧:** it does.");
}

#[test]
fn quotes_belong_to_their_speaker() {
    check(&sourced(
        "\"a seamless joint — finally!\"",
        "He promised a seamless joint — finally! Mine was ⟦seamless⟧ too.",
    ));
    check(&sourced(
        "Wood moves.",
        "> *\"Wood moves.\"*\n> — Ada Brandt\n\n*\"Wood moves.\"* — Ada Brandt, joiner",
    ));
    check(
        "Ada wrote *⟦“a seamless joint”⟧* once.\n\n_⟦»ein nahtloser Stoß«⟧_, meinte Jonas.\n\nAs Ada puts it:\n\n*⟦\"Revolutionary!\"⟧*",
    );
    check(
        "*\"A ⟦seamless⟧ joint.\"*\n\nI said *\"so ⟦seamless⟧\"* aloud.\n\nAda said \"seamless\".\n\nAda said *\"and\n\nA ⟦seamless⟧ day.",
    );
}

#[test]
fn an_excerpt_is_compared_as_prose() {
    check(&sourced(
        ">\n      Wood moves\n      in every season.",
        "> Wood *moves* in\n>\n> every\u{a0}season.",
    ));
    check(&sourced("Schöne Grüße aus Köln", "Scho\u{308}ne Grüße aus Köln"));
    check(&sourced("\"Use `ls` and *look*\"", "Use `ls` and *look*."));
}

#[test]
fn a_drifted_quote_is_marked_in_the_body_and_a_missing_one_on_its_source() {
    check(&sourced(
        "Wood moves in every season.",
        "She said *\"⟦Timber moves in every season.⟧\"* to me.",
    ));
    check(&sourced(
        "Wood moves in every season.",
        "I learned that ⟦wood moves in every season,⟧ sadly.",
    ));
    check(&sourced("You can't rush glue.", "⟦You can’t rush glue.⟧"));
    check(&sourced(
        "⟦Wood moves.⟧",
        "We talked.\n\n<!-- Wood moves. -->\n\n## Notes\n\nWood moves.",
    ));
    check(&sourced(
        "Wood moves a little in each and every season.",
        "Ada said *\"⟦Wood moves a lot.⟧\"*",
    ));
    check(&sourced("⟦can⟧", "I cannot."));
    check(&sourced("⟦''⟧", "We talked."));
    let drifted = analysis(&sourced("Wood moves in every season.", "Wood shifts in every season."));
    assert!(drifted.findings[0].message.contains("source 12: “shifts” should be “moves”"));
}

#[test]
fn only_the_close_may_not_sell() {
    check(
        "## Beat 1\n\nWe had a waitlist.\n\n## Beat 2\n\n⟦Sign up⟧.\n\n[END]\n\n**Text:** ⟦Link in bio⟧\n\n**Caption:** Preorder\n\n## Notes\n\nAdd a discount.",
    );
    check(
        "**Beat 1**\nA discount.\n**Beat 2**\nJetzt ⟦vorbestellen⟧.\n\n### CTA\n\n⟦Click⟧ below.",
    );
    check("## Beat 1\n\n⟦Sign up⟧.\n\n## Beat 2\n\n[END CARD]");
    check("A discount.\n\n⟦Buy now⟧.\n\n[FADE OUT]");
}

#[test]
fn the_pillar_is_marked_on_its_value() {
    check("---\npillar_primary: '7'\npillar_secondary:\n---\n");
    check(
        "---\npillar_primary: ⟦8⟧ # soon\npillar_secondary: ⟦seven⟧\nformat: ⟦educational-talking-head⟧\n---\n",
    );
    check("---\n⟦pillar_primary⟧: [3]\n---\n");
    assert_eq!(listed(&analysis("## Beat 1\n\nCalm.")), ["gate5/missing-pillar|Beat 1"]);
}

#[test]
fn gates_are_for_scripts_and_broken_frontmatter_leaves_the_body_checked() {
    assert_eq!(listed(&analysis("We did it! Sign up — now.")), [""; 0]);
    let broken = analysis("---\npillar_primary: 3\ntitle: a: b\n---\nAda said *\"go\"*. Now!");
    assert_eq!(listed(&broken), ["frontmatter/unreadable|title: a: b", "gate1/exclamation-mark|!"]);
}

#[test]
fn a_word_in_two_gates_gets_one_squiggle_and_fails_both() {
    let found = analysis(&script("A game-changer."));
    assert_eq!(listed(&found), ["gate1/banned-word|game-changer"]);
    assert_eq!(
        [Gate::BannedWords, Gate::Close, Gate::StockPatterns]
            .map(|gate| Standing::of(&found).gate(gate).objections.len()),
        [1, 0, 1]
    );
}

#[test]
fn comments_suppress_regions_lines_rules_and_groups() {
    check(
        "A⟦!⟧\n\n<!-- voicegate-disable -->\nB!\n<!-- voicegate-enable gate9 -->\nC! D ⟦—⟧ e\n<!-- voicegate-enable -->\nF⟦!⟧",
    );
    check(
        "<!-- voicegate-disable-next-line gate9/em-dash, gate4 -- on purpose -->\n\nA — b⟦!⟧\nC ⟦—⟧ d\n\nE! <!-- voicegate-disable-line -->",
    );
    check("`<!-- voicegate-disable -->` A⟦!⟧ ⟦<!-- voicegate-disable-line gate11 -->⟧");
    let accepted = analysis(&script("Go! <!-- voicegate-disable-line -->"));
    let objections = Standing::of(&accepted).gate(Gate::BannedWords).objections.clone();
    assert!(objections.iter().map(|it| it.is_accepted).eq([true]));
}

#[test]
fn hints_follow_their_gates_conditions() {
    let body = "I deploy it. This proves that it works.";
    assert_eq!(listed(&analysis(&script(body))), [""; 0]);
    let head =
        "---\npillar_primary: 1\npillar_secondary: 7\nformat: educational-talkinghead\n---\n";
    assert_eq!(
        listed(&analysis(&format!("{head}{body}"))),
        ["gate6/high-stakes-verb|deploy", "gate8/endorsement-phrase|proves that"]
    );
    assert_eq!(
        listed(&analysis(&script("One.\n\nTwo.\n\nThree.\n\nFour.\n\nFive."))),
        ["gate10/one-sentence-paragraphs|One."]
    );
}

#[test]
fn the_config_bans_allows_and_adds_rules() {
    let settings = setup(
        "words = { banned = ['Bauch Gefühl', 'hustle'], allowed = ['leverage'] }\n\
         rules = { gate9 = 'off' }\n\
         [[patterns]]\nname = 'folks'\nmatch = \"y'all|fölks\"",
    );
    let body = "We are leveraging it — hustling, y’all, by Bauch-Gefühl.";
    let found = analyze(script(body), &settings, None);
    assert_eq!(
        listed(&found),
        ["gate1/banned-word|hustling", "voice/folks|y’all", "gate1/banned-word|Bauch-Gefühl"]
    );
    assert_eq!(
        Standing::of(&found).gate(Gate::StockPatterns).objections.len(),
        1,
        "a gate that is off never shows as passed"
    );
    assert_eq!(listed(&analyze("I hustled.", &settings, None)), ["voice/banned-word|hustled"]);
}

#[test]
fn a_hashtag_is_banned_only_with_its_sign() {
    let settings = setup("words.banned = ['#ad', 'hustle']");
    let found = analyze("We wrote #ad, #adze, #hustle and `hustle`.", &settings, None);
    assert_eq!(listed(&found), ["voice/banned-word|#ad"]);
}

#[test]
fn a_dash_does_not_hide_the_antithesis_around_it() {
    let found = listed(&analysis(&script("We don't sell chairs — we sell rest.")));
    assert_eq!(
        found,
        ["tell/denial-then-reveal|We don't sell chairs — we sell", "gate9/em-dash|—"]
    );
}
