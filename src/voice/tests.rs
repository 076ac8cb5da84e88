use std::sync::Arc;

use super::corrections::Correction;
use super::sections::with_section;
use super::signals::Density;
use super::{Fingerprint, NoMatch, Profile, Sample, notes::Notes};
use crate::analysis::{Analysis, Setup, analyze};
use crate::document::{Document, ParseOptions};
use crate::fixes::{fix_safely, fixes};
use crate::rules::Tier;
use crate::rules::testing::{analysis, listed, script, setup};
use crate::settings::Settings;
use crate::text::apply_edits;

fn fingerprint(texts: &[&str]) -> Fingerprint {
    let sample =
        |text: &&str| Sample::new(std::path::Path::new("post.md").into(), text.to_string(), None);
    Fingerprint::of(&texts.iter().map(sample).collect::<Vec<_>>()).unwrap()
}

fn under(profile: Profile, text: &str) -> Analysis {
    let mut settings = Settings::default();
    settings.tier = Tier::All;
    analyze(text, &Arc::new(Setup::new(settings, Some(profile))), None)
}

fn with_samples(samples: &[&str], text: &str) -> Analysis {
    under(Profile { fingerprint: Some(fingerprint(samples)), ..Profile::default() }, text)
}

fn with_notes(markers: &str, rules: &str, text: &str) -> Vec<String> {
    listed(&under(Profile { notes: Notes::read(markers, rules), ..Profile::default() }, text))
}

fn rules(analysis: &Analysis) -> Vec<&str> {
    analysis.findings.iter().map(|it| it.rule.id.as_str()).collect()
}

#[test]
fn no_tier_flags_or_alters_a_signature() {
    for text in [
        "sold the van.. then the orders came",
        "opened the stall on a Friday at 6:40am",
        "Worth it. Every time. Not even close.",
        "We don't mind, it's fine, and you're welcome.",
        "My knees gave way, my heart pounding. The hall went quiet.",
        "$12k, 31 days, and 4:05pm.",
        "We pitched Elevate Foods, Harness and Tapestry on Monday morning.",
        "It wasn't the flour. It was the water. actually no, it was me.",
    ] {
        let found = analyze(text, &setup("tier = 'all'"), None);
        assert_eq!(listed(&found), [""; 0], "{text}");
    }
}

#[test]
fn a_fix_keeps_the_pause_and_the_lower_case_start() {
    let found = analysis("sold the van.. utilized the bike. it's worth noting that nobody minded.");
    let mended = fix_safely(&found).analysis.unwrap();
    assert_eq!(mended.document.text, "sold the van.. used the bike. nobody minded.");
}

#[test]
fn a_word_of_the_writers_trade_is_a_conflict_with_its_count() {
    let samples =
        ["The harness rubbed.", "A new harness came.", "Oil the harness.", "Two harnesses broke."];
    let found = with_samples(&samples, "We harness data to plan feeds.");
    assert_eq!(listed(&found), ["voice/conflict|harness"]);
    assert!(found.findings[0].message.contains("4 uses"), "{}", found.findings[0].message);
    assert_eq!(
        rules(&with_samples(&samples[..2], "We harness data to plan feeds.")),
        ["tell/corporate-word"]
    );
}

#[test]
fn a_conflict_is_offered_a_fix_but_never_fixed_unattended() {
    let found =
        with_samples(&["We utilize oak. They utilize ash. I utilized elm."], "We utilize pine.");
    let offered = fixes(&found, &found.findings[0]);
    assert_eq!(apply_edits(&found.document.text, &offered[0].edits), "We use pine.");
    assert!(fix_safely(&found).changes.is_empty());
}

#[test]
fn the_fingerprint_skips_aesthetic_tells_and_never_forensic_ones_or_gates() {
    let sample = "It rained — hard turn0search1 today. We hid — briefly turn0search1 there. It went — seamless turn0search1 work. A seamless day, a seamless night.";
    assert_eq!(rules(&with_samples(&[sample], "It snowed — softly.")), [""; 0]);
    assert_eq!(rules(&with_samples(&["It rained."], "It snowed — softly.")), ["tell/dash"]);
    assert_eq!(
        rules(&with_samples(&[sample], "It snowed turn0search1 here.")),
        ["tell/citation-token"]
    );
    assert_eq!(rules(&with_samples(&[sample], &script("A seamless day."))), ["gate1/banned-word"]);
}

#[test]
fn the_fingerprint_has_every_measure() {
    let found = fingerprint(&[
        "31 days in.. still here. Worth it.",
        "12 loaves sold today, all of them before noon! Good day.",
    ]);
    assert_eq!(found.sentence_lengths, [5, 2, 9, 2]);
    assert_eq!(
        (found.uses_double_dot, found.uses_triple_dot, found.fragment_pct),
        (true, false, 0.5)
    );
    assert_eq!((found.openers["number"], found.closers["fragment"]), (2, 2));
    assert_eq!((found.vocab_freq["loaves"], found.punctuation_freq["!"]), (1, 1));
    let found = fingerprint(&["well... it rose. Then it sank."]);
    assert_eq!(
        (found.uses_double_dot, found.uses_triple_dot, found.starts_lowercase_pct),
        (false, true, 0.5)
    );
}

#[test]
fn a_correction_keeps_that_flag_away_and_no_other() {
    let draft = "We delve\ninto it. It's not a job — it's a `calling`. We utilize it.";
    let found = analysis(draft);
    let mut profile = "# Me\r\n\r\nI bake.".to_owned();
    for finding in &found.findings[..2] {
        profile += &Correction::of(&found.document, finding).unwrap().appendix(&profile);
    }
    assert!(
        profile.starts_with("# Me\r\n\r\nI bake.\r\n\r\n## Corrections\r\n\r\n- That one"),
        "{profile}"
    );
    assert_eq!(profile.matches("## Corrections").count(), 1);
    assert_eq!(with_notes(&profile, "", draft), ["tell/dash|—", "tell/inflated-word|utilize"]);
    assert_eq!(with_notes(&profile, "", "She is delving into it."), [""; 0]);
}

#[test]
fn gates_and_leakage_cannot_be_claimed() {
    for text in [script("A seamless day."), "Yours, [Your Name]".to_owned()] {
        let found = analysis(&text);
        assert_eq!(Correction::of(&found.document, &found.findings[0]), None);
    }
}

#[test]
fn a_hand_written_profile_owns_habits_and_bans_wordings() {
    let markers =
        "- I use em dashes on purpose.\n- \"myriad\" is mine.\n- Not much hedging: \"we left\".";
    let rules =
        "Never say \"folks\"; say \"people\".\n\n## Banned\n\n- \"circle back\", \"ping\"\n";
    let draft = "Folks — myriad people — will circle back after camping. So we left.";
    assert_eq!(
        with_notes(markers, rules, draft),
        ["voice/profile-ban|Folks", "voice/profile-ban|circle back"]
    );
    assert_eq!(
        with_notes("I never use dashes on purpose.", "", "It rained — hard."),
        ["tell/dash|—"]
    );
}

const BANNABLE: &str = "Honestly, folks, it was super nice. Let me be clear: people love synergy, \
    jargon and politics at the end of the day. First, none of it is marketing. Note: die Leute sind \
    mega gut. These make me wince. I hate jargon.";

fn banned_by(profile: &str) -> Vec<String> {
    let spans = super::notes::Notes::read(profile, "").banned(BANNABLE);
    spans.into_iter().map(|span| BANNABLE[span].to_lowercase()).collect()
}

#[test]
fn wordings_are_banned_however_they_are_listed() {
    for list in [
        "\"folks\", \"super nice\"",
        "“folks,” and “super nice.”",
        "'folks' 'super nice'",
        "‚folks‘; ‚super nice‘",
        "»folks« oder »super nice«",
        "`folks` / `super nice`",
        "folks, super nice",
        "Folks, super nice.",
        "folks, \"super nice\", etc.",
        "ping, folks and super nice",
        "folks\r\nsuper nice",
        "1. folks\n2) **super nice**",
        "• Folks (too American)\n• super nice – says nothing",
        "\"folks\": say \"people\"\nsuper nice -> love",
        "<!-- List them,\npeople -->\nThese make me wince:\n\nfolks\nsuper nice\n\nInstead:\n- people",
        "Words I hate: folks, super nice",
        "I hate jargon.\nfolks, super nice, first and foremost",
    ] {
        assert_eq!(
            banned_by(&format!("### Banned wordings\n\n{list}\n")),
            ["folks", "super nice"],
            "{list}"
        );
    }
    assert_eq!(banned_by("## Verbotene Wörter\n\n„Leute“, mega gut"), ["leute", "mega gut"]);
    assert_eq!(banned_by("Words I never use:\n- folks\n\npeople"), ["folks"]);
    assert_eq!(
        banned_by("## Banned\nlet me be clear\nAt the end of the day"),
        ["let me be clear", "at the end of the day"]
    );
    assert_eq!(
        with_notes("### Wordings that are mine\n\ndelve, myriad", "", "We delve into it."),
        [""; 0]
    );
}

#[test]
fn an_explanation_bans_nothing() {
    for remark in [
        "These make me wince.",
        "I hate jargon",
        "Honestly, I hate jargon.",
        "Honestly, anything from marketing",
        "Jargon, mostly, because it hides things.",
        "Note: keep the list short",
        "Note - ask my editor",
        "None.",
        "Honestly, never.",
        "Jargon, please",
        "Jargon, mostly.",
        "- Jargon, marketing, of course",
        "Marketing, vor allem.",
        "I say \"people\".",
        "My editor likes \"synergy\", sadly.",
        "Leute, die so reden, nerven mich.",
        "What I cannot stand is the kind of talk that comes from\nmarketing, politics",
    ] {
        assert_eq!(banned_by(&format!("## Banned wordings\n\n{remark}\n")), [""; 0], "{remark}");
    }
    assert_eq!(banned_by("## Topics I avoid\n\n- politics\n\n## Tone\n\n\"folks\""), [""; 0]);
}

#[test]
fn a_section_is_replaced_only_while_it_is_as_written() {
    let first = with_section("Mine.\r\n", "measured", "old\nfigures") + "Also mine.";
    assert_eq!(with_section(&first, "measured", "old\nfigures"), first);
    let second = with_section(&first, "measured", "new figures");
    assert!(
        second.starts_with("Mine.\r\n")
            && second.ends_with("Also mine.")
            && !second.contains("old")
    );

    let edited = second.replace("new figures", "new figures, which I dispute");
    let third = with_section(&edited, "measured", "newest");
    assert!(third.starts_with(&edited) && third.contains("newest"));
    assert!(!third.replace("\r\n", "").contains('\n'));
}

#[test]
fn density_warns_only_above_the_limit_and_both_floors() {
    let warns = |hits, words| Density { hits, words }.warns();
    assert!(warns(4, 150) && warns(4, 199));
    assert!(!warns(4, 149) && !warns(3, 150) && !warns(4, 200) && !warns(2, 40));
}

#[test]
fn density_counts_the_tells_that_are_shown() {
    let text = format!("{}\n\n{}", "We utilize oak.\n\n".repeat(4), "The saw is dull. ".repeat(35));
    assert!(rules(&analysis(&text)).contains(&"voice/density"));
    let silenced = format!("<!-- voicegate-disable-next-line tell -->\n{text}");
    assert_eq!(analysis(&silenced).signals.density, Density { hits: 3, words: 152 });
    assert!(!rules(&analysis(&silenced)).contains(&"voice/density"));
}

#[test]
fn two_of_one_construction_in_one_paragraph_are_a_cluster() {
    let (triplet, antithesis) = ("It takes wax, wool, and time.", "It isn't a craft. It's a cure.");
    let clusters =
        |text: String| rules(&analysis(&text)).iter().filter(|it| **it == "voice/cluster").count();
    assert_eq!(rules(&analysis(&format!("{triplet} {triplet}"))), ["voice/cluster"]);
    assert_eq!(clusters(format!("{antithesis} {antithesis} {triplet} {triplet}")), 1);
    assert_eq!(clusters(format!("{triplet} {antithesis}")), 0);
    assert_eq!(clusters(format!("{triplet}\n\n{triplet}")), 0);
    assert_eq!(clusters(format!("> {triplet} {triplet}")), 0);
    assert_eq!(clusters(script(&format!("{antithesis} {antithesis}"))), 1);
}

#[test]
fn a_name_or_weekday_in_a_lower_case_sentence_is_hinted_at() {
    let hints = |text: &str| -> Vec<String> {
        let document = Document::parse(text, ParseOptions::default());
        let found = super::capitals::find(&document.blocks[0]);
        found.iter().map(|it| it.message_parts().0.to_owned()).collect()
    };
    assert_eq!(
        hints("sold the van on friday. told mara's crew on linkedin"),
        [
            "“Friday” keeps its capital.",
            "“Mara” keeps its capital.",
            "“LinkedIn” keeps its capital."
        ]
    );
    for text in
        ["sold it on Friday", "ran `friday` for @mara, then google it", "Sold it on friday."]
    {
        assert_eq!(hints(text), [""; 0], "{text}");
    }
}

#[test]
fn a_scripts_labels_and_layout_give_no_reason() {
    let speech = "I lit the kiln at six and waited. It took a while, so I swept. ";
    let samples: Vec<String> =
        (0..6).map(|day| format!("Day {day}. {}", speech.repeat(25))).collect();
    let beat = format!("## Beat 1\n\n**VO:** {speech}\n\n- **VO:** {speech}\n\n");
    let samples: Vec<&str> = samples.iter().map(String::as_str).collect();
    let found = with_samples(&samples, &beat.repeat(5)).voice_match().unwrap();
    let said = format!("{:?} {:?}", found.reasons, found.habits);
    assert!(!["bold", "paragraph", "list", "heading"].iter().any(|it| said.contains(it)), "{said}");
    let length = &found.habits[0];
    assert!(
        length.key == "sentence_length" && length.low < length.value && length.value < length.high
    );
}

#[test]
fn a_draft_with_no_match_is_told_why() {
    let english = "I lit the kiln at six and waited for it. ".repeat(12);
    let profile = Profile { fingerprint: Some(fingerprint(&[&english])), ..Profile::default() };
    let why = |profile, text: &str| super::compare(profile, &analysis(text).document).unwrap_err();
    assert_eq!(why(None, &english), NoMatch::NoFingerprint);
    assert_eq!(why(Some(&profile), "I lit the kiln."), NoMatch::TooShort(4));
    assert!(why(Some(&profile), "Der Ofen ist nicht warm.").to_string().contains("German samples"));
}

const TERSE: &str = "I lit the kiln at six. It's slow, so I swept. I didn't mind. ";
const FORMAL: &str = "The kiln is lit at six in the morning, and it does not reach its heat until \
    the floor has been swept and the shelves have been cleared of the last firing. ";

fn by_a_writer_of(manner: &str, text: &str) -> Analysis {
    let samples: Vec<String> =
        (0..6).map(|_| format!("{}\n\n", manner.repeat(3)).repeat(6)).collect();
    with_samples(&samples.iter().map(String::as_str).collect::<Vec<_>>(), text)
}

#[test]
fn a_reason_is_a_habit_that_a_writer_can_change_in_a_sentence_of_their_own() {
    let long = "Well-established, state-of-the-art installations necessitate considerable \
        forward-looking deliberation, particularly concerning temperature. ";
    let quoted = format!("She said \"{}\" to us.", "very ".repeat(60).trim());
    let text = format!("{}\n\n{quoted}\n\nIt is done and it will not crack.", long.repeat(8));
    let found = by_a_writer_of(TERSE, &text).voice_match().unwrap();
    let said = found.reasons.join("\n");
    assert!(!["hyphen", "letters", "commas", "adverbs", "very"].iter().any(|it| said.contains(it)));
    let contractions = found.reasons.iter().find(|it| it.contains("contractions")).unwrap();
    assert!(contractions.ends_with("line 5: “It is done and it will not crack.”"), "{said}");
}

#[test]
fn a_change_towards_the_profile_flattens_no_signature() {
    let warnings = |manner: &str| {
        let [before, after] = ["The glaze didn't run. Good news.", "The glaze did not run."]
            .map(|it| by_a_writer_of(manner, &format!("We opened the door of the kiln. {it}")));
        let found = crate::preserve::verify(&before, &after, &Default::default()).warnings;
        found.into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(warnings(FORMAL), [""; 0]);
    assert_eq!(warnings(TERSE), ["A contraction was spelled out.", "A sentence fragment is gone."]);
}
