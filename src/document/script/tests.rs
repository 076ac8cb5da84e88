use super::*;
use crate::document::timecode::Timecode;
use crate::document::timecode::seconds_in;
use crate::document::{Channel, Correction, Document, Kind, ParseOptions};
use crate::text::apply_edits;

fn parse(text: &str) -> Document {
    Document::parse(text, ParseOptions::default())
}

fn script(text: &str) -> Document {
    Document::parse(text, ParseOptions { is_script: true, ..ParseOptions::default() })
}

/// What is heard, with `|` between passages. Text on screen is in ‹›, and a caption in «».
fn heard(document: &Document) -> String {
    let passages = document.blocks.iter().flat_map(|block| {
        block.passages().map(|it| match (it.channel, &block.text[it.span]) {
            (Channel::Spoken, text) => text.to_owned(),
            (Channel::OnScreen, text) => format!("‹{text}›"),
            (Channel::Caption, text) => format!("«{text}»"),
        })
    });
    passages.collect::<Vec<_>>().join("|")
}

fn close(document: &Document) -> String {
    document.close.iter().map(|span| &document.text[span]).collect::<Vec<_>>().join("|")
}

fn titles(document: &Document) -> String {
    document.beats.iter().map(|beat| beat.title.as_str()).collect::<Vec<_>>().join("|")
}

/// Each family's script, the start of each passage that is heard, its beats and the end of its close.
#[rustfmt::skip]
const FAMILIES: [(&str, &str, usize, &str); 11] = [
    (include_str!("../../../fixtures/layouts/labels-before.md"), "This stair|‹Two screws|The tread|I filled|Tonight|«The screws", 3, "Yours can too."),
    (include_str!("../../../fixtures/layouts/labels-above.md"), "On Saturdays|Now you|The shelf", 2, "you walk out."),
    (include_str!("../../../fixtures/layouts/subheadings.md"), "Dieser Haufen|‹62 Grad|Die Arbeit", 2, "Erde geworden."),
    (include_str!("../../../fixtures/layouts/blockquotes.md"), "The moon|On the other|Find your", 2, "before it."),
    (include_str!("../../../fixtures/layouts/quoted-lines.md"), "\"Your knife|\"Wash it|\"I sharpen|\"Most of|So here", 2, "for years.\""),
    (include_str!("../../../fixtures/layouts/fences.md"), "\"The timetable|We put", 2, "the corner."),
    (include_str!("../../../fixtures/layouts/table.md"), "Seit 1987|‹Werkstatt|Wir reparieren|Morgen rollt", 3, "deins wieder."),
    (include_str!("../../../fixtures/layouts/screenplay.md"), "I had it|It is under|Then it", 2, "next time too."),
    (include_str!("../../../fixtures/layouts/shot-list.md"), "‹\"Four kilos|\"Stop when|\"In January", 3, "be glad.\""),
    (include_str!("../../../fixtures/layouts/plain.md"), "In this video|Only three|what you|what was|what arrived|Next month", 3, "one minute."),
    (include_str!("../../../fixtures/layouts/slides.md"), "‹Sourdough|I have a job|‹The fridge|‹4 degrees|‹up to|Cold slows|‹Friday|Take it out", 3, "you leave."),
];

#[test]
fn each_family_is_recognised_and_read_by_its_convention() {
    let mut faults = Vec::new();
    for (text, starts, beats, ending) in FAMILIES {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let document = parse(&text);
            let heard = heard(&document);
            let is_read = heard.split('|').count() == starts.split('|').count()
                && heard.split('|').zip(starts.split('|')).all(|(it, start)| it.starts_with(start));
            let is_right = document.kind == Kind::Script
                && is_read
                && document.beats.len() == beats
                && close(&document).ends_with(ending);
            if !is_right {
                faults.push(format!(
                    "{starts}\n  {:?}\n  {heard}\n  {}\n  {}",
                    document.sign_of_script,
                    titles(&document),
                    close(&document)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn one_sign_does_not_make_a_script() {
    for (text, sign) in [
        ("## 09:00–09:30 Welcome\n\nWe meet.\n\n## 09:30–10:00 Glue\n\nWe glue.", None),
        (
            "# Team meeting\n\n## 0:00–0:10 Start\n\nWe meet.\n\n**Action:** Book it\n\n## 0:10–0:30 Plan\n\nWe plan.\n\n**Action:** Send it",
            Some(Sign::TimedSections),
        ),
        ("# Backup script\n\n**Type:** shell\n\n**Action:** copy\n\nIt copies your files.", None),
        ("# Backup script\n\nIt copies your files.\n\n## Use\n\nRun it.", None),
        ("## Image 2019\n\nWe moved.\n\n## Image 2020\n\nWe stayed.", None),
        ("**Ada:** I began in 1990.\n\n**Bo:** I began later.\n\n**Ada:** I know.", None),
        (
            "## 0:00–0:30 Glue\n\nWe glue.\n\n## 0:30–1:00 Clamp\n\nWe wait.",
            Some(Sign::TimedSections),
        ),
        ("## Hook\n\nI quit.\n\n## CTA\n\nTell me why you did.", Some(Sign::HookAndClose)),
    ] {
        let document = parse(text);
        assert_eq!(document.kind, Kind::Prose, "{text}");
        assert_eq!(document.sign_of_script, sign, "{text}");
    }
}

#[test]
fn a_name_is_a_sign_and_a_key_or_the_user_settles_the_kind() {
    let timed = "## 0:00–0:30 Glue\n\nWe glue.\n\n## 0:30–1:00 Clamp\n\nWe wait.";
    let named = ParseOptions { file_name: "reel-script", ..ParseOptions::default() };
    assert_eq!(Document::parse(timed, named).kind, Kind::Script);
    assert_eq!(parse("**HOOK (0-3s):**\nGlue is slow.").kind, Kind::Script);
    assert_eq!(parse("---\nvoicegate: script\n---\nGlue is slow.").kind, Kind::Script);
    let post = "---\nvoicegate: prose\npillar_primary: 2\n---\n## Beat 1\n\nGlue is slow.";
    assert_eq!(script(post).kind, Kind::Prose);
    let chosen = ParseOptions { kind: Some(Kind::Script), ..ParseOptions::default() };
    assert_eq!(Document::parse(post, chosen).kind, Kind::Script);
}

#[test]
fn in_doubt_a_line_is_speech() {
    for (text, expected) in [
        (
            "## Beat 1\n\nOne last check: is it dry?\n\n**CTA** — Come by on Friday",
            "One last check: is it dry?|Come by on Friday",
        ),
        (
            "[MUSIC UP]\n\n**HOST:** Hello.\n\nOak is heavy.\n\n[CUT TO BENCH]\n\n**HOST:** So is ash.",
            "Hello.|Oak is heavy.|So is ash.",
        ),
        (
            "## Narration and shot list\n\n| Time | Narration |\n|---|---|\n| 0-4s | Oak is heavy. |",
            "Oak is heavy.",
        ),
        (
            "## Beat 1\n\n**Speed:** it dries in an hour.\n\nClick it into place.",
            "Speed: it dries in an hour.|Click it into place.",
        ),
        (
            "## Beat 1\n\nI glued it.\n\n> Wood moves.\n\n## Beat 2\n\nIt held for a year, and then it moved.",
            "I glued it.|Wood moves.|It held for a year, and then it moved.",
        ),
        (
            "## Beat 1\n\n**Visual:** A slow pan along the whole bench, from the vice to the window.\nGlue is slow.",
            "Glue is slow.",
        ),
        ("## Beat 1\n\nGlue is slow.\n---\nClamps are slower.", "Glue is slow.|Clamps are slower."),
        (
            "## Music\n\nThe workshop has a radio.\n\n## Time\n\nGlue takes a night.",
            "The workshop has a radio.|Glue takes a night.",
        ),
        (
            "## Beat 1\n\n**VO:** Glue is slow.\n\n## Beat 2\n\n**VO:** So am I.\n\n## Beat 3\n\nI will be here tomorrow.",
            "Glue is slow.|So am I.|I will be here tomorrow.",
        ),
    ] {
        assert_eq!(heard(&script(text)), expected);
    }
}

#[test]
fn notes_are_scaffolding_in_any_convention() {
    for note in [
        "**Fact check:** It was 1931, so the outline is wrong.",
        "🎬 **Screen recording:** Click the export button.",
        "> [!warning] Legal\n> Do not name the shop.",
        "[^1]: From the 1931 survey.",
        "- [ ] Shoot this again",
        "Cut to the bench.",
        "**Audio:** upbeat music",
        "**Dialogue:** none",
        "THUMBNAIL TEXT: Slow glue",
        "*(slowly, with a smile)*",
        "— Ines Keller, joiner",
        "Note: the shop has not paid.",
        "Note:\nThe shop has not paid.",
        "note to self: I must ask again.",
        "Notes for the editor: keep it short.",
        "Editor's note: this is a guess.",
        "(Note to self: I must ask them once again.)",
        "Notiz an mich selbst: Die Rechnung ist offen.",
        "Hinweis: Die Rechnung ist offen.",
        "### Props\n\nA clamp.",
    ] {
        let document = script(&format!("## Beat 1\n\nGlue is slow.\n\n{note}\n"));
        assert_eq!(
            (heard(&document), close(&document)),
            ("Glue is slow.".into(), "Glue is slow.".into()),
            "{note}"
        );
    }
}

#[test]
fn the_close_is_the_last_beat_of_each_script_in_the_file() {
    assert_eq!(
        close(&script("## Hook\n\nOne.\n\n## CTA\n\nTwo.\n\nThree.\n\n## Filming tips\n\n- Four.")),
        "Two.|Three."
    );
    assert_eq!(close(&script("One.\n\nTwo.\n\n#wood #glue\n\nFADE OUT.")), "Two.");
    assert_eq!(close(&script("## Beat 1\n\nOne.\n\n## Beat 2\n\n[TEXT: Two]")), "One.|Two");
    let twice = "### 0-3s\n\nOne.\n\n### 3-9s\n\nTwo.\n\n### 0-2s\n\nThree.\n\n### 2-5s\n\nFour.";
    assert_eq!((close(&script(twice)), script(twice).spoken_words), ("Two.|Four.".into(), 2));
}

#[test]
fn timecodes_are_read_in_the_forms_that_people_write() {
    for (title, start, length) in [
        ("Hook (0-3s)", Some(0), Some(3)),
        ("0s–8s: Problem", Some(0), Some(8)),
        ("[00:01:05 → 00:01:20]", Some(65), Some(15)),
        ("Scene 2 - 0:15 to 0:40", Some(15), Some(25)),
        ("Szene 3 (Sekunde 5 bis 12)", Some(5), Some(7)),
        ("Einstieg (0–4 Sek.)", Some(0), Some(4)),
        ("Demo (~1 min 30 sec)", None, Some(90)),
        ("Part 2 (1.5 minutes)", None, Some(90)),
        ("Intro [0:10] (5 seconds)", Some(10), Some(5)),
        ("Act 1 (1-2 min)", Some(60), Some(60)),
    ] {
        assert_eq!(
            Timecode::find(title).map(|it| (it.start, it.length)),
            Some((start, length)),
            "{title}"
        );
    }
    for title in ["Learn it in 15 minutes", "Steps 1-3", "The 1990s", "Format 9 by 16"] {
        assert_eq!(Timecode::find(title), None, "{title}");
    }
    assert_eq!(["90", "1:30", "1.5 min", "60-90s"].map(seconds_in), [Some(90); 4]);
}

#[test]
fn a_correction_lasts_and_can_be_taken_back() {
    let corrected = |text: &str, at: &str, wanted: Correction| {
        let offered = script(text).corrections(Span::at(text.find(at).unwrap()));
        apply_edits(text, &offered.iter().find(|it| it.0 == wanted).unwrap().1)
    };
    for (text, line) in [
        ("## Beat 1\n\nOne.\n\n**Visual:** *a long\nwrapped line*", "a long wrapped line"),
        ("## Beat 1\n\nOne.\n\n[a whisper]", "[a whisper]"),
        ("## Beat 1\n\nOne.\n\n| Visual | VO |\n|---|---|\n| a desk | |", "a desk"),
        ("## Beat 1\n\nOne.\n\n```\na typed line\n```", "a typed line"),
        ("## Beat 1\n\nOne.\n\n## Notes\n\na last word", "a last word"),
    ] {
        let at = &line[..5];
        assert_eq!(heard(&script(text)), "One.");
        let spoken = corrected(text, at, Correction::Spoken);
        assert_eq!(heard(&script(&spoken)), format!("One.|{line}"), "{spoken}");
        let note = corrected(&spoken, at, Correction::Note);
        assert_eq!(
            (heard(&script(&note)), note.matches("<!--").count()),
            ("One.".into(), 1),
            "{note}"
        );
    }
    let sections =
        "## Start\n\nI begin.\n\n## Asides\n\nI wonder.\n\nI doubt.\n\n## End\n\nI stop.";
    assert_eq!(
        heard(&script(&corrected(sections, "Asides", Correction::Note))),
        "I begin.|I stop."
    );
}

#[test]
fn scaffolding_says_why() {
    let text = "Draft two.\n\n## Beat 1\n\n**VO:** \"One.\" [sighs]\n\nA desk.\n\n## Beat 2\n\n\"Two.\"\n\n## Ideas\n\nThree.";
    let document = script(text);
    let reason = |at: &str| document.scaffolding_at(text.find(at).unwrap()).map(|it| it.reason);
    let expected = [
        Reason::BeforeScript,
        Reason::Title,
        Reason::Label,
        Reason::Direction,
        Reason::Unmarked,
        Reason::AfterScript,
    ];
    assert_eq!(
        ["Draft", "Beat 1", "VO", "sighs", "A desk", "Three"].map(reason),
        expected.map(Some)
    );
    assert_eq!(reason("ne."), None);
}

#[test]
fn a_blank_to_fill_in_stays_in_its_sentence() {
    let text = "Good [morning/evening], we built [project name] to [pause] help [show link] you.";
    assert_eq!(
        heard(&script(text)).replace(['|', ' '], ""),
        "Good[morning/evening],webuilt[projectname]tohelpyou."
    );
}

#[test]
fn a_few_quoted_lines_do_not_silence_a_list_of_speech() {
    let said = "- I sharpen each morning, and I have never once regretted the ten minutes.\n";
    let text = format!("## Beat 1\n\n- \"Is it sharp?\"\n{}- \"It is now.\"\n", said.repeat(3));
    assert_eq!(heard(&script(&text)).matches("I sharpen").count(), 3);
}

#[test]
fn a_label_with_only_a_blank_after_it_takes_no_later_paragraph() {
    assert_eq!(heard(&script("```\nTO BRING:\nDeadline: [Day]\n\n---\n```\n")), "");
    let text = "## Beat 1\n\n**Visual:** [the bench]\n\nGo.\n\n**Lens:** [wide]\n\nOn.";
    assert_eq!(heard(&script(text)), "Go.|On.");
}

#[test]
fn a_sentence_about_a_camera_or_a_note_is_speech() {
    for line in [
        "The camera weighs less than a loaf.",
        "Die Kamera ist leichter als ein Brot.",
        "Side note: oak is heavy.",
        "Reminder: the shop shuts at six.",
    ] {
        assert_eq!(heard(&script(&format!("## Beat 1\n\n{line}"))), line);
    }
    let text = "## Beat 1\n\nThe camera slowly pulls back.\n\nOne. Note to self: two.";
    assert_eq!(heard(&script(text)), "One.");
    let text = "## Beat 1\n\n**VO:**\n\nOne.\n\nNote: slowly.\n\nTwo.";
    assert_eq!(heard(&script(text)), "One.|Two.");
}

#[test]
fn the_weights_are_those_of_the_features() {
    let document = script("One.");
    let outline = Outline::of(&document.blocks);
    let reading = Reading::of(&outline, &WEIGHTS);
    let features = evidence::of_line(&outline, &outline.lines[0])
        .chain(evidence::Survey::of(&outline, &WEIGHTS.line).of_context(&outline, 0))
        .chain(Evidence::of(&outline, &reading, Naming::default()).features);
    let rows = model::TABLE.lines().filter(|it| !it.is_empty() && !it.starts_with(['#', '[']));
    let names: Vec<&str> = rows.filter_map(|row| Some(row.split_once("  ")?.1)).collect();
    assert_eq!(features.map(|it| it.name).collect::<Vec<_>>(), names, "run `train_reader`");
}

#[test]
fn speech_is_found_wherever_its_script_keeps_it() {
    for (text, expected) in [
        (
            "## 0:00-0:05\n\n```\nVO: Pay $4 | $5 = one_price\n```\n\nThe shop lies in fog.\n\n## 0:05-0:09\n\n```\nVO:\nWe open at six\n```\n\n[Pan] [Cut]",
            "Pay $4 | $5 = one_price|We open at six",
        ),
        (
            "Host: Mara Lind\n\nHOST\nWelcome.\n\nGUEST (laughing)\nThanks.\n\n**CO-HOST:** And the mites?",
            "Welcome.|Thanks.|And the mites?",
        ),
        (
            "**Schnitt 1:** Ich baue.\n\n**Schnitt:** schnell\n\n### Bild 2\n\nEr zieht.",
            "Ich baue.|Er zieht.",
        ),
        ("| Bild | Sprechertext |\n|-|-|\n| Ofen | — |\n| Brot | fast fertig |", "fast fertig"),
        (
            "## Hook (0-9s)\n\n\"We need:\n\n- dry wood\n- **Time:** a week\n\nThat is all.\"\n\n## CTA (9-12s)\n\n\"Go.\"",
            "\"We need:|dry wood|Time: a week|That is all.\"|\"Go.\"",
        ),
        (
            "## Beat 1\n\n*Mara walks into the shop.*\n\nI open at six.\n\n*She lifts the blind.*\n\n*And I mean six.*",
            "I open at six.|And I mean six.",
        ),
        (
            "## Intro\n\nOne.\n\n## Clay\n\n- a bowl\n\n## Outro\n\nTwo.\n\n## Leftovers\n\nThe kiln is old.",
            "One.|a bowl|Two.",
        ),
        ("**Erza\u{308}hler:** Eins.", "Eins."),
    ] {
        assert_eq!(heard(&script(text)), expected);
    }
}

#[test]
fn a_line_that_is_said_to_be_spoken_loses_its_unknown_label() {
    assert_eq!(
        heard(&script("## Beat 1\n\n**Pointe:** Es zieht. <!-- this is spoken -->")),
        "Es zieht."
    );
}

#[test]
fn each_hook_starts_a_video_and_has_only_its_own_time() {
    let video = |name: &str| format!("## {name}\n\n**Hook:** One.\n\n**CTA:** {name} ends.\n\n");
    let document = script(&(video("Oak") + &video("Ash")));
    assert_eq!((close(&document).as_str(), document.spoken_words), ("Oak ends.|Ash ends.", 3));
    let alone = "**Hook (0-3s):** One.\n\n";
    assert_eq!(script(alone).beats[0].seconds, Some(3));
    assert_eq!(script(&format!("{alone}**Script:**\nAll the rest.")).beats[0].seconds, None);
}

#[test]
fn a_talk_in_plain_paragraphs_is_a_script_by_two_signs() {
    let middle = "The wheel turns and I keep my hands still.";
    let talk = |start: &str, end: &str| parse(&format!("{start}\n\n{middle}\n\n{end}"));
    assert_eq!(talk("Hi, my name is Ada.", "Thanks for watching.").kind, Kind::Script);
    assert_eq!(talk("Hallo zusammen, in diesem Video töpfere ich.", "Fertig.").kind, Kind::Script);
    assert_eq!(talk("Hi, my name is Ada.", "Done.").sign_of_script, Some(Sign::Greets));
    assert_eq!(talk("# My backup script\n\nHi everyone, here it is.", "Done.").kind, Kind::Prose);
    assert_eq!(talk("Hallo zusammen, es ist Mai.", "Bis zum nächsten Mal.").kind, Kind::Prose);
    assert_eq!(talk("# Video script template", "Done.").sign_of_script, None);
}
