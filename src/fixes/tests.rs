use super::{fix_all, fix_safely, fixes};
use crate::analysis::analyze;
use crate::analysis::suppression::ignore_here;
use crate::rules::Severity;
use crate::rules::testing::{analysis, check_fix, listed, script, setup};
use crate::text::apply_edits;

/// Each text has a finding, and its first has no fix.
#[track_caller]
fn check_no_fix(texts: &[&str]) {
    for text in texts {
        let found = analysis(&script(text));
        assert_eq!(fixes(&found, found.findings.first().expect(text)), [], "{text}");
    }
}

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
    check_fix("But here's the thing — glue is slow.", "But glue is slow.");
    check_fix("And here's the catch: In May it warps.", "And in May it warps.");
    check_fix("Okay, here's the thing: glue is slow.", "Okay, glue is slow.");
    check_fix("Here's why that matters: glue is slow.", "Glue is slow.");
    check_fix("Here's the thing: iPads crack.", "iPads crack.");
}

#[test]
fn an_exclamation_mark_becomes_what_the_sentence_needs() {
    check_fix("It held!!!", "It held.");
    check_fix("It held‼\u{fe0f} Good.", "It held. Good.");
    check_fix("The oak (all of it!) held.", "The oak (all of it) held.");
    let slides = "# Oak!\n\nnotes:\nOak moves.\n\n---\n\n".repeat(3) + "# End";
    check_fix(&slides, &slides.replacen('!', "", 1));
    check_fix("It held?!", "It held?");
    check_fix("It held!? Yes.", "It held? Yes.");
    check_fix("**Done\\!**", "**Done.**");
    check_fix("\"Stop!\" is my rule.", "\"Stop\" is my rule.");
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
fn a_dash_gets_the_mark_that_its_two_sides_need() {
    check_fix("When the glue is dry — sand it.", "When the glue is dry, sand it.");
    check_fix("I lacked one tool — a spokeshave.", "I lacked one tool: a spokeshave.");
    check_fix("It held — for a day.", "It held, for a day.");
    check_fix("It held — but only just.", "It held, but only just.");
    check_fix("The answer is — oak.", "The answer is oak.");
    check_fix("I had met him before — he sold oak.", "I had met him before. He sold oak.");
    check_fix("My tools — saw, plane, rule — fit a box.", "My tools (saw, plane, rule) fit a box.");
    check_fix(
        "We found damage — split boards, nails that had rusted.",
        "We found damage: split boards, nails that had rusted.",
    );
    check_fix("Pick the wood — oak, ash — then cut.", "Pick the wood – oak, ash – then cut.");
    check_fix("I know this — oak moves.", "I know this: oak moves.");
    check_fix("Go where they are — in the shed.", "Go where they are, in the shed.");
    check_fix(
        "It was made to last — like a barn raised in May.",
        "It was made to last, like a barn raised in May.",
    );
    check_fix(
        "It can be mended — just swap the old blade.",
        "It can be mended – just swap the old blade.",
    );
    check_fix("I'll test it — drop it on the floor.", "I'll test it – drop it on the floor.");
    check_fix("Here's my rule — boards self-level.", "Here's my rule: boards self-level.");
    check_fix("Before we cut a board — let's look.", "Before we cut a board, let's look.");
    check_fix("We began in 2011—4 years late.", "We began in 2011: 4 years late.");
}

#[test]
fn a_swap_keeps_the_degree_and_a_headlines_capitals() {
    check_fix("It was her most revolutionary idea.", "It was her newest idea.");
    check_fix("The move was more seamless.", "The move was smoother.");
    check_fix("Most seamless moves take a week.", "Most smooth moves take a week.");
    check_fix("On-screen: The Game Changer We Needed", "On-screen: The Big Change We Needed");
    check_fix("We leverage upon old stock.", "We use old stock.");
}

#[test]
fn a_removal_takes_only_the_and_that_joined_two_adjectives() {
    check_fix("It is a quiet and AI-powered saw.", "It is a quiet saw.");
    check_fix("We sell rasps and AI-powered saws.", "We sell rasps and saws.");
    check_fix("We sell AI-powered, quiet saws.", "We sell quiet saws.");
    check_fix("Eine leise und KI-gestützte Säge.", "Eine leise Säge.");
    check_fix("An AI-powered RAM tester.", "A RAM tester.");
    check_fix("An AI-powered HTML editor.", "An HTML editor.");
    check_fix("Here's the catch, friends. Oak is slow.", "Oak is slow.");
}

#[test]
fn a_denial_goes_and_its_subject_stays() {
    check_fix("Glue isn't a shortcut — it's a joint.", "Glue is a joint.");
    check_fix("You're not slow. You're careful.", "You're careful.");
    check_fix("It's not a desk.\n\nIt's a habit.", "It's a habit.");
    check_fix(
        "**VO:** \"It's not a desk.\"\n\n**VO:** \"It's a habit.\"",
        "**VO:** \"It's a habit.\"",
    );
    check_fix("Not because it pays.\n\nBut because it lasts.", "Because it lasts.");
    check_fix("I stay not because it pays, but because it lasts.", "I stay because it lasts.");
    check_fix("The plane doesn't just cut. It shaves the oak.", "The plane shaves the oak.");
    check_fix(
        "Für mich ist das gar kein Job. Es ist ein Handwerk.",
        "Für mich ist das ein Handwerk.",
    );
    check_fix("Wir bauen keine Möbel. Wir bauen Erbstücke.", "Wir bauen Erbstücke.");
}

#[test]
fn a_denial_gives_its_second_half_the_subject_that_it_has() {
    check_fix("Your saw isn't the problem. It's your stance.", "The problem is your stance.");
    check_fix(
        "But oak wasn't the real issue.\n\nIt was the glue.",
        "But the real issue was the glue.",
    );
    check_fix("Die Säge ist nicht das Problem. Es ist dein Stand.", "Das Problem ist dein Stand.");
    check_fix("Speed isn't the point. It's the fit that counts.", "It's the fit that counts.");
    check_fix("This isn't just talk. These are results.", "These are results.");
    check_fix("A crack isn't the problem. It's the symptom.", "A crack is the symptom.");
    check_fix("In May, we don't sell oak. We sell ash.", "In May, we sell ash.");
    check_fix("The tool isn't the problem. It's your stance.", "The problem is your stance.");
    check_fix("The problem isn't the saw. It's the stance.", "The problem is the stance.");
    check_no_fix(&[
        "Your saw isn't the problem. It's a tool.",
        "Your saw isn't what slows you down. It's your stance.",
        "Oak isn't to blame. It's the glue.",
        "It's not a good joint. It's a perfect one.",
        "The best saw doesn't win. The sharpest saw wins.",
        "The trouble isn't that oak is weak. It's strong.",
        "A chair is not one joint. It's twelve.",
        "You're not losing time. You're investing it.",
    ]);
}

#[test]
fn a_title_a_price_and_a_range_keep_their_sense() {
    check_fix("Das Brett kostet 9,— Euro.", "Das Brett kostet 9,– Euro.");
    check_fix("We sell oak — it costs 9,— € here.", "We sell oak. It costs 9,— € here.");
    check_fix("A plank is $5—$10 here.", "A plank is $5–$10 here.");
    check_fix("We are open Monday—Friday.", "We are open Monday–Friday.");
    check_fix("We are open 9:30 — 17:00.", "We are open 9:30 – 17:00.");
    check_no_fix(&[
        "I read an essay titled \"Oak and time—does it ever rest?\" last week.",
        "Watch [Dovetails — The Slow Way](a.md) first.",
        "They sell it as the \"Seamless Fit\" range.",
    ]);
}

#[test]
fn a_pitch_goes_only_to_its_own_videos_caption() {
    let video = |number: u8, close: &str, caption: &str| {
        format!(
            "## Script {number}\n\n### Hook (0:00-0:05)\n\nOak moves.\n\n### Close (0:05-0:15)\n\n{close}\n\n{caption}"
        )
    };
    let second = video(2, "Ash bends.", "**Caption:** Ash.\n");
    check_fix(
        &(video(1, "It will last. Buy now.", "**Caption:** On oak #wood\n\n") + &second),
        &(video(1, "It will last.", "**Caption:** On oak. Buy now. #wood\n\n") + &second),
    );
    check_fix(
        &(video(1, "It will last. Buy now.", "") + &second),
        &(video(1, "It will last.", "**Caption:** Buy now.\n\n") + &second),
    );
    check_fix(
        "It will last. Buy now.\n\n**Caption:** Buy now.",
        "It will last.\n\n**Caption:** Buy now.",
    );
}

#[test]
fn a_close_is_never_left_empty_or_dangling() {
    check_no_fix(&[
        "## Beat 1\n\nOak moves.\n\n## Beat 2\n\nBuy now.",
        "Want a bench like it? Buy now.",
        "It will last. Join the waitlist. It's free.",
        "It will last.\n\n**On-screen:**\nOak benches\nSign up\nMade by hand",
        "## Beat 1\n\n1. Buy the oak.\n2. Plane each board.",
        "It will last. Sign up. See you there.",
        "It will last. Sign up. Takes a minute.",
    ]);
    check_fix(
        "It will last. Buy now. Thanks.\n",
        "It will last. Thanks.\n\n**Caption:** Buy now.\n",
    );
    check_fix(
        "**VO:** \"It will last.\nBuy now.\"\n",
        "**VO:** \"It will last.\"\n\n**Caption:** Buy now.\n",
    );
}

#[test]
fn a_hype_word_goes_or_becomes_a_plain_one() {
    check_fix("She wrote a groundbreaking essay.", "She wrote an essay.");
    check_fix("We use a quiet, cutting-edge saw.", "We use a quiet saw.");
    check_fix("It runs on cutting-edge technology.", "It runs on modern technology.");
    check_fix("Das war eine bahnbrechende Idee.", "Das war eine neue Idee.");
    check_fix("Sie schrieb eine bahnbrechende Studie.", "Sie schrieb eine Studie.");
    check_fix("Meet a revolutionary new saw.", "Meet a new saw.");
    check_fix("We found a myriad of cracks.", "We found many cracks.");
    check_no_fix(&[
        "It is her most groundbreaking essay.",
        "We run a dynamic and transformative shop.",
        "We want cheap, quiet, and transformative saws.",
        "Ein atemberaubender Blick.",
    ]);
}

#[test]
fn a_pitch_moves_to_the_caption_whole() {
    check_fix(
        "It will last. Order yours now.\n",
        "It will last.\n\n**Caption:** Order yours now.\n",
    );
    check_fix(
        "It will last. [Sign up](a.md) today.\n\n**Caption:** Oak.\n",
        "It will last.\n\n**Caption:** Oak. [Sign up](a.md) today.\n",
    );
    check_fix(
        "## Beat 1\n\nIt will last.\n\nBuy now.\n\n## Notes\n\nSlowly.\n",
        "## Beat 1\n\nIt will last.\n\n## Notes\n\nSlowly.\n\n## Caption\n\nBuy now.\n",
    );
    check_fix(
        "**VO:** \"It will last. Buy now.\"\n",
        "**VO:** \"It will last.\"\n\n**Caption:** Buy now.\n",
    );
}

#[test]
fn first_fixes_alone_bring_the_sample_scripts_to_no_errors() {
    for draft in
        [include_str!("../../fixtures/demo.md"), include_str!("../../editors/testing/script.md")]
    {
        let mut found = analysis(draft);
        for _ in 0..10 {
            let Some(error) = found.findings.iter().find(|it| it.severity == Severity::Error)
            else {
                break;
            };
            found = analysis(&apply_edits(&found.document.text, &fixes(&found, error)[0].edits));
        }
        assert!(
            found.findings.iter().all(|it| it.severity != Severity::Error),
            "{:?}",
            listed(&found)
        );
    }
}

#[test]
fn nothing_runs_unattended_outside_a_frame_that_is_known_to_be_right() {
    for text in [
        "Here's the thing, everyone.",
        "Here's the deal: ten boards for a plane.",
        "It is worth noting that number on the lid.",
        "We leveraged the barn against a loan.",
        "We leveraged a rumour into a shop.",
        "They are an under-utilized crew.",
        "Pick a seamless texture.",
        "The border between the two fields is seamless.",
        "Das schließt nahtlos an die Wand an.",
        "It opened in 1990—12 years late.",
        "Wir fahren die Strecke Köln—Bonn.",
        "My favourite film is Airplane!",
        "Compute the value of 12!",
        "Oak is slow.\n\n> We leverage old tools!\n\nSo they claim.",
    ] {
        assert_eq!(fix_all(&analysis(&script(text))).1, 0, "{text}");
    }
}

#[test]
fn speech_in_quote_marks_is_fixed_and_each_change_is_named() {
    let fixed = fix_safely(&analysis(&script("**VO:** \"We leverage old tools!\"")));
    assert_eq!(fixed.analysis.unwrap().document.text, script("**VO:** \"We use old tools.\""));
    let changes: Vec<_> = fixed.changes.iter().map(|it| (&*it.text, &*it.title)).collect();
    assert_eq!(
        changes,
        [("leverage", "Replace “leverage” with “use”"), ("!", "Replace “!” with “.”")]
    );
}

#[test]
fn a_banned_word_of_ones_own_offers_its_replacement() {
    let settings = setup("words.banned = [{ word = 'user', replace = 'owner' }]");
    for (before, after) in [("Ask a user.", "Ask an owner."), ("Users wait.", "Owners wait.")] {
        let found = analyze(before, &settings, None);
        let fix = &fixes(&found, &found.findings[0])[0];
        assert_eq!((apply_edits(before, &fix.edits), fix.is_safe), (after.to_owned(), false));
    }
}

#[test]
fn a_fix_that_would_cause_a_finding_is_not_offered() {
    check_fix("The door opened — that's Ada Brandt.", "The door opened – that's Ada Brandt.");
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
    check_fix("---\npillar_primary: 0 # soon\n---\nGo.", "---\npillar_primary: 1 # soon\n---\nGo.");
    check_fix("---\npillar_primary: # soon\n---\nGo.", "---\npillar_primary: 1 # soon\n---\nGo.");
    check_fix(
        "---\ntitle: A\n---\n# Beat 1\nGo.",
        "---\npillar_primary: 1\ntitle: A\n---\n# Beat 1\nGo.",
    );
    let bare = analysis("\u{feff}# Beat 1\r\nGo.");
    let offered = fixes(&bare, &bare.findings[0]);
    assert_eq!(offered[6].title, "Choose pillar 7");
    assert_eq!(
        apply_edits(&bare.document.text, &offered[6].edits),
        "\u{feff}---\r\npillar_primary: 7\r\n---\r\n\r\n# Beat 1\r\nGo."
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
