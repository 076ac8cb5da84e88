use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::analysis::{Setup, analyze};
use crate::judge::scripted::ScriptedJudge;
use crate::operations::rewrite::tests::{accepted, change, passages, scripted};
use crate::preserve::Status;
use crate::settings::Settings;
use crate::voice::{Fingerprint, Profile, Sample};

const SAMPLE: &str = "The kiln is lit at six in the morning, and it does not reach its heat until \
    the floor has been swept and the shelves have been cleared of the last firing. ";
const POST: &str = "The glaze didn't run.\n\nNot once.\n\nWe fired 40 cups.\n\n#pottery\n";
const MERGED: &str = "We fired 40 cups, and the glaze did not run, not once.";

/// Under the profile of a writer of long sentences and no contractions.
fn drafted(text: &str) -> Analysis {
    let post = format!("{}\n\n", SAMPLE.repeat(3)).repeat(6);
    let sample = |_| Sample::new(std::path::Path::new("post.md").into(), post.clone(), None);
    let fingerprint = Fingerprint::of(&(0..6).map(sample).collect::<Vec<_>>()).unwrap();
    let markers = format!("> {SAMPLE}\n>\n> Tenmoku taught me patience in 1998.\n");
    let profile = Profile::new("".into(), Some(markers), None, None, Some(fingerprint));
    analyze(text, &Arc::new(Setup::new(Settings::default(), Some(profile))), None)
}

async fn recast(analysis: &Analysis, answers: &ScriptedJudge) -> Result<Proposal, Refusal> {
    Recast::of(analysis, None)?.run(&answers.judge()).await
}

/// What the model is handed, with a `|` before each passage that has to stay one line.
fn handed(text: &str) -> Vec<String> {
    let analysis = drafted(text);
    let recast = Recast::of(&analysis, None).unwrap();
    let shown = |it: &Section| {
        let mark = if matches!(it, Section::Line(_)) { "|" } else { "" };
        format!("{mark}{}", it.text(&analysis.document, recast.wrapping))
    };
    recast.sections.iter().map(shown).collect()
}

/// The objections to an answer that the repair leaves as it is.
async fn refusal(text: &str, texts: &[&str]) -> String {
    let answers = scripted([passages(texts), passages(texts), passages(texts)]);
    match recast(&drafted(text), &answers).await {
        Err(Refusal::Failed(objections)) if answers.names() == ["recast"; 2] => {
            objections.join(" ")
        }
        other => panic!("{texts:?}: {other:?}"),
    }
}

#[tokio::test]
async fn one_liners_are_merged_and_reordered_with_no_warning() {
    let (analysis, answers) = (drafted(POST), scripted([passages(&[MERGED])]));
    let proposal = recast(&analysis, &answers).await.unwrap();
    assert_eq!(proposal.warnings, [""; 0]);
    assert_eq!(accepted(&proposal, &analysis), format!("{MERGED}\n\n#pottery\n"));
    assert_eq!(answers.names(), ["recast", "semantic"]);
    let question = &answers.asked()[0];
    assert!(question.instructions.contains(SAMPLE.trim()));
    assert!(question.material.contains("your sentences run 32 words; these run 3"));
}

#[test]
fn only_the_writers_running_text_is_handed_over() {
    let post = "\u{feff}---\ntitle: Cups\n---\n# Cups\n\nOne.\n\n**Two** %%mine%% `x`\n\n- three\n- four\n\n\
        > Theirs.\n\nFive.\n\n```\ncode\n```\n\n![a cup](cup.png)\n\n<!-- voicegate-disable -->\nOff.\n\
        <!-- voicegate-enable -->\n\n| a | b |\n|---|---|\n| Cell one. | Cell two. |\n\n\
        - Six.\n  - Seven.\n\n---\n\nEight. <!-- voicegate-disable-line tell -->\n\n#tag #two\n";
    let free = "One.\n\n**Two** <!--1--> `x`\n\n- three\n- four";
    assert_eq!(handed(post), [free, "Five.", "|Six.", "|Seven.", "|Eight."]);
    let script = "## Beat 1\n\nClay sags.\n\nWe wait.\n\n[lifts a bowl]\n\nIt holds. [smiles] Good.\n\n\
        On screen: THREE WEEKS\n\n## Notes\n\nBuy more clay.\n";
    assert_eq!(handed(script), ["Clay sags.\n\nWe wait.", "|It holds.", "|Good."]);
}

#[tokio::test]
async fn a_script_keeps_its_scaffolding_and_its_line_ends() {
    let script =
        "---\npillar_primary: 3\n---\n\n## Beat 1\n\nClay sags.\n\nWe wait.\n\n[lifts a bowl]\n\n\
        ## Beat 2\n\n[smiles] It's dry.\n"
            .replace('\n', "\r\n");
    let analysis = drafted(&script);
    let answers = scripted([passages(&["We wait.\n\nClay sags.", "It is\ndry."])]);
    let expected = script.replace("Clay sags.\r\n\r\nWe wait.", "We wait.\r\n\r\nClay sags.");
    let proposal = recast(&analysis, &answers).await.unwrap();
    assert_eq!(accepted(&proposal, &analysis), expected.replace("It's", "It is"));
    assert!(!answers.asked()[0].material.contains("bowl"));
    let directed = refusal(&script, &["Clay sags.\n\n[waves]\n\nWe wait.", "It is dry."]).await;
    assert!(directed.contains("Passage 1 has more than paragraphs"), "{directed}");
}

#[tokio::test]
async fn speech_in_quote_marks_or_a_fence_is_the_writers_to_change_but_not_its_facts() {
    for (layout, marks) in
        [("**VO:** {}", "\""), ("{}", "\""), ("Voiceover:\n\n```text\n{}\n```", "")]
    {
        let speech = |line: &str| format!("{marks}{line}{marks}");
        let beat = |line: &str| layout.replace("{}", &speech(line));
        let (first, second) = (beat("We didn't lose 40 cups."), beat("The glaze held."));
        let script = format!("## Beat 1\n\n{first}\n\n## Beat 2\n\n{second}\n");
        let texts = |old: &str, new: &str| -> Vec<String> {
            handed(&script).iter().map(|it| it.replace('|', "").replace(old, new)).collect()
        };
        let (analysis, plain) = (drafted(&script), texts("didn't", "did not"));
        let answers = scripted([passages(&[&plain[0], &plain[1]])]);
        let proposal = recast(&analysis, &answers).await.unwrap();
        assert_eq!(proposal.warnings, [""; 0], "{layout}");
        assert_eq!(accepted(&proposal, &analysis), script.replace("didn't", "did not"));
        let wrong = texts("40", "50");
        assert!(refusal(&script, &[&wrong[0], &wrong[1]]).await.contains("50"), "{layout}");
    }
}

#[tokio::test]
async fn a_list_that_becomes_sentences_loses_its_numbering_and_no_other_figure() {
    let prose = "We wedge the clay, fire 40 cups and wait.";
    for [one, two, three] in [["1️⃣", "2️⃣", "3️⃣"], ["1/", "2/", "3/"], ["1.", "2.", "3."]]
    {
        let text = format!("{one} We wedge the clay.\n{two} We fire 40 cups.\n{three} We wait.\n");
        let proposal = recast(&drafted(&text), &scripted([passages(&[prose])])).await.unwrap();
        assert_eq!((proposal.after.as_str(), proposal.warnings), (prose, Vec::new()));
        assert!(refusal(&text, &[&prose.replace("40", "the")]).await.contains("40"));
    }
}

#[tokio::test]
async fn speech_in_one_pair_of_quote_marks_over_two_paragraphs_may_be_merged() {
    let script = "## Beat 1\n\n\"Clay sags.\n\nWe wait.\"\n\n## Beat 2\n\n\"It holds.\"\n";
    let answers = scripted([passages(&["\"Clay sags. We wait.\"", "\"It holds.\""])]);
    let analysis = drafted(script);
    let proposal = recast(&analysis, &answers).await.unwrap();
    assert_eq!(accepted(&proposal, &analysis), script.replace("\n\nWe", " We"));
}

#[tokio::test]
async fn a_word_that_joins_two_sentences_is_no_warning_but_a_shift_in_them_is() {
    let text = "My hands were cold. The biggest bowl held.\n";
    for (new, warning) in [
        ("Although my hands were cold, the biggest bowl held.", None),
        ("Although my hands were cold, the bowl held.", Some("“biggest” is gone")),
        ("My hands were cold if the biggest bowl held.", Some("“if” is new")),
        ("My hands were cold, and the biggest bowl held and won first prize.", Some("prize")),
    ] {
        let found = recast(&drafted(text), &scripted([passages(&[new])])).await.unwrap().warnings;
        assert!(warning.map_or(found.is_empty(), |it| found.concat().contains(it)), "{found:?}");
    }
}

#[tokio::test]
async fn a_sentence_that_is_mostly_a_flag_may_go_whole() {
    let kept = &(SAMPLE.repeat(10) + "We lost our biggest customer.");
    let text = format!(
        "{kept}\n\nFounders: if your biggest customer left, how many payrolls would you have?\n"
    );
    let proposal = recast(&drafted(&text), &scripted([passages(&[kept])])).await.unwrap();
    assert_eq!(proposal.warnings, [""; 0]);
}

#[tokio::test]
async fn what_has_to_stay_cannot_be_touched() {
    let text = "Ines said “buy it once”.\n\nSee [the list](a.md) and `fire`. %%mine%%\n";
    let kept = "Ines said “buy it once”. See [the list](a.md) and `fire`. <!--1-->";
    for (old, new, objection) in [
        ("“buy it once”", "\"buy it once\"", "letter for letter: “buy it once”"),
        ("the list", "our list", "letter for letter: [the list](a.md)"),
        ("`fire`", "fire", "letter for letter: `fire`"),
        (" <!--1-->", "", "numbered comment"),
        (" See", "\n\n## Also\n\nSee", "Passage 1 has more"),
        (" See", "\n\n---\n\nSee", "Passage 1 has more"),
        (" See", " <!-- voicegate-disable --> See", "numbered comment"),
        (" See", " **See", "unpaired"),
        (kept, " ", "Passage 1 is empty"),
    ] {
        let said = refusal(text, &[&kept.replace(old, new)]).await;
        assert!(said.contains(objection) && !said.contains("mine"), "{said}");
    }
    assert!(refusal(text, &[kept, kept]).await.contains("2 strings instead of 1"));
    let analysis = drafted(text);
    let proposal = recast(&analysis, &scripted([passages(&[kept])])).await.unwrap();
    assert_eq!(accepted(&proposal, &analysis), text.replace("\n\n", " "));
}

#[tokio::test]
async fn nothing_comes_from_the_samples_and_no_fact_goes() {
    for (bad, objection) in [
        (MERGED.replace("cups", "cups in 1998"), "“1998” is new"),
        (format!("{MERGED} Tenmoku is like that."), "Tenmoku"),
        (format!("{MERGED} The shelves have been cleared of the last firing."), "writer's samples"),
        (MERGED.replace("40", "the"), "“40 cups” is gone. Was: “We fired 40 cups.”"),
    ] {
        let said = refusal(POST, &[&bad]).await;
        assert!(said.contains(objection), "{said}");
    }
}

#[tokio::test]
async fn a_change_of_meaning_gets_the_one_repair() {
    let turned = MERGED.replace("fired", "smashed");
    let answers = ScriptedJudge::answering([
        passages(&[&turned]),
        change("fired", "smashed", true),
        passages(&[MERGED]),
        json!({"changes": []}),
    ]);
    let proposal = recast(&drafted(POST), &answers).await.unwrap();
    assert!(proposal.was_repaired && proposal.after == MERGED);
    assert!(answers.asked()[2].material.contains("The meaning changed: Turned round."));
    let unreviewed = recast(&drafted(POST), &ScriptedJudge::answering([passages(&[MERGED])])).await;
    assert!(matches!(unreviewed, Err(Refusal::NotJudged(_))));
}

#[tokio::test]
async fn a_match_that_fell_is_said_and_is_never_a_pass() {
    let text = SAMPLE.repeat(4);
    let chopped = text.replace(", and it does not", ". It doesn't").replace(" and the", ". The");
    let answers = scripted([passages(&[&chopped]), passages(&[&chopped])]);
    let proposal = recast(&drafted(&text), &answers).await.unwrap();
    assert!(proposal.status() == Status::Review && proposal.warnings.contains(&FELL.to_owned()));
    assert!(proposal.was_repaired && proposal.changes()[0].contains(" before, "));
}

#[tokio::test]
async fn a_draft_that_is_wrapped_by_hand_stays_wrapped() {
    let text = "We opened the door of the kiln in the morning and found that\nthe glaze had held on every cup.\n\n\
        The list of cups is long, and so it stands in `the big book`.\n";
    let merged = text.trim().replace("\n\n", " ").replace('\n', " ");
    assert_eq!(handed(text), [text.trim().replacen('\n', " ", 1)]);
    let proposal = recast(&drafted(text), &scripted([passages(&[&merged])])).await.unwrap();
    let lines: Vec<&str> = proposal.after.lines().collect();
    assert!(lines.len() == 3 && lines.iter().all(|it| it.len() <= 60), "{lines:?}");
    assert_eq!(lines.join(" "), merged);
}

#[test]
fn what_cannot_be_recast_is_declined_by_name() {
    let reason = |analysis: &Analysis| Recast::of(analysis, None).err().unwrap().to_string();
    assert!(reason(&crate::rules::testing::analysis(POST)).contains("profile build"));
    assert!(reason(&drafted("# Cups\n\n> Theirs.\n")).contains("nothing to rewrite"));
    let long = drafted(&format!("{SAMPLE}\n\n").repeat(200));
    assert!(reason(&long).contains("limit of 24 KB"));
    let part = Recast::of(&long, Some(Span::new(5, SAMPLE.len() + 10))).unwrap().span();
    assert_eq!(part, Span::new(0, 2 * SAMPLE.len() + 2));
}

#[tokio::test]
async fn the_meaning_model_reads_what_a_lenient_judge_lets_pass() {
    let analysis = drafted(POST);
    let answer = passages(&[&MERGED.replace("fired", "sold")]);
    let judge = scripted([answer.clone(), answer]).judge();
    let judge = judge.with_meaning_model(Some(Arc::new(meaning::tests::literal())));
    let proposal = Recast::of(&analysis, None).unwrap().run(&judge).await.unwrap();
    assert!(proposal.warnings[0].contains("may mean something else"), "{:?}", proposal.warnings);
}
