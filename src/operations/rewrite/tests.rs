use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::Context;
use serde_json::{Value, json};

use super::draft::{Form, draft};
use super::*;
use crate::analysis::{Setup, analyze};
use crate::judge::scripted::ScriptedJudge;
use crate::operations::audit::{self, Options};
use crate::preserve::Status;
use crate::rules::Severity;
use crate::rules::testing::analysis;
use crate::settings::Settings;
use crate::text::apply_edits;
use crate::voice::Profile;

const SCRIPT: &str = "---\npillar_primary: 3\n---\n\n## Beat 1\n\nThe kiln cost $900. \
    Ines said *\"buy it once\"* and the firing was seamless.\n\n## Beat 2\n\nWe fire it slowly.\n";
const MENDED: &str = "The kiln cost $900. Ines said *\"buy it once\"* and the firing was calm.";

pub fn passages(texts: &[&str]) -> Value {
    json!({"correction": "Plainer.", "passages": texts})
}

/// Gives `answers` in turn, and finds no change of meaning.
pub fn scripted(answers: impl IntoIterator<Item = Value>) -> ScriptedJudge {
    let answers = Mutex::new(VecDeque::from_iter(answers));
    ScriptedJudge::new(move |question| match question.name {
        "semantic" => Ok(json!({"changes": []})),
        _ => answers.lock().unwrap().pop_front().context("no answer is left"),
    })
}

fn script(analysis: &Analysis) -> &Analysis {
    analysis
}

pub fn accepted(proposal: &Proposal, analysis: &Analysis) -> String {
    apply_edits(&analysis.document.text, &[proposal.edit(&analysis.document).unwrap()])
}

async fn first_finding(analysis: &Analysis, answers: &ScriptedJudge) -> Result<Proposal, Refusal> {
    // The server runs these futures on other threads.
    fn sendable<T: Send>(future: T) -> T {
        future
    }
    sendable(rewrite(
        script(analysis),
        Target::Finding(
            analysis.findings.iter().find(|it| it.severity == Severity::Error).unwrap(),
        ),
        &answers.judge(),
    ))
    .await
}

/// Rewrites what stands between `«` and `»`, with the same answer to the repair.
async fn selection(marked: &str, texts: &[&str]) -> Result<String, Refusal> {
    let span = Span::new(marked.find('«').unwrap(), marked.find('»').unwrap() - '«'.len_utf8());
    let analysis = analysis(&marked.replace(['«', '»'], ""));
    let judge = scripted([passages(texts), passages(texts)]).judge();
    Ok(accepted(&rewrite(script(&analysis), Target::Selection(span), &judge).await?, &analysis))
}

#[tokio::test]
async fn only_the_flagged_paragraph_is_rewritten_and_its_meaning_is_reviewed() {
    let (analysis, answers) = (analysis(SCRIPT), scripted([passages(&[MENDED])]));
    let proposal = first_finding(&analysis, &answers).await.unwrap();
    assert_eq!((proposal.status(), proposal.after.as_str()), (Status::Pass, MENDED));
    assert_eq!(accepted(&proposal, &analysis), SCRIPT.replace("seamless", "calm"));
    assert_eq!(answers.names(), ["rewrite", "semantic"]);
}

#[tokio::test]
async fn a_bad_rewrite_is_repaired_once_and_then_refused() {
    let mut profile = Profile::default();
    profile.markers = Some("- You count days: “It took 47 days.”".into());
    let analysis = analyze(SCRIPT, &Arc::new(Setup::new(Settings::default(), Some(profile))), None);
    for (bad, objection) in [
        (MENDED.replace("was calm", "took 9 hours"), "“9 hours” is new"),
        (MENDED.replace("was calm", "took 47 days"), "“47 days” is new"),
        (MENDED.replace("once", "now"), "quotation"),
        (MENDED.replace("calm", "quite seamless"), "“seamless”"),
        (MENDED.replace("calm.", "calm!"), "“!”"),
        (MENDED.replace("calm", "**calm"), "unpaired markup"),
        (format!("{MENDED} <!-- voicegate-disable -->"), "comment"),
    ] {
        let answers = scripted([passages(&[&bad]), passages(&[&bad]), passages(&[MENDED])]);
        let refusal = first_finding(&analysis, &answers).await.unwrap_err();
        assert!(
            matches!(refusal, Refusal::Failed(_)) && refusal.to_string().contains(objection),
            "{refusal}"
        );
        let asked = answers.asked();
        assert!(
            asked.len() == 2
                && asked[1].material.contains(objection)
                && asked[0].instructions.contains("47 days")
        );

        let answers = scripted([passages(&[&bad]), passages(&[MENDED])]);
        assert_eq!(first_finding(&analysis, &answers).await.unwrap().after, MENDED);
    }
}

#[tokio::test]
async fn a_close_may_lose_its_offer_but_gain_no_fact() {
    let analysis = analysis(
        "---\npillar_primary: 3\n---\n\n## Beat 1\n\nWe fire slowly.\n\n## Beat 2\n\nSign up today and get 20% off the class.\n",
    );
    let answers = scripted([passages(&["I will show you how the class goes."])]);
    let proposal = first_finding(&analysis, &answers).await.unwrap();
    assert_eq!(
        (proposal.status(), &*proposal.warnings[0]),
        (Status::Review, "The figure “20%” is gone.")
    );
    let invented = passages(&["I will show you the class on Friday."]);
    let answers = scripted([invented.clone(), invented]);
    assert!(matches!(first_finding(&analysis, &answers).await, Err(Refusal::Failed(_))));
}

#[tokio::test]
async fn line_ends_prefixes_and_markup_stay() {
    let wrapped =
        "- Calm. «The old kiln is\r\n  rather **slow** to heat\r\n  in winter.» Fine.\r\n";
    let rewritten =
        selection(wrapped, &["The old kiln is very\n**slow** to heat in winter."]).await;
    assert_eq!(rewritten.unwrap(), wrapped.replace("rather", "very").replace(['«', '»'], ""));
    let bold = selection("**Clay is «odd». It sags.** So do I.", &["Clay is weird."]).await;
    assert_eq!(bold.unwrap(), "**Clay is weird. It sags.** So do I.");
    let edge = selection(
        "**Clay** is «odd», says [this](a.md).",
        &["**Clay** is weird, says [this](a.md)."],
    )
    .await;
    assert_eq!(edge.unwrap(), "**Clay** is weird, says [this](a.md).");
    let list = selection("«Clay is odd.»", &["- Clay is odd."]).await;
    assert!(matches!(list, Err(Refusal::Failed(_))));
}

#[tokio::test]
async fn a_selection_leaves_out_what_is_not_the_writers_speech() {
    let text = "## Beat 1\n\n«**VO:** Clay is odd.\n\n[lifts a bowl]\n\n```\nkeep\n```\n\n\
        <!-- voicegate-disable-next-line -->\nThis stays.\n\nIt sags fast.»\n";
    let expected = text.replace("odd", "weird").replace("fast", "soon").replace(['«', '»'], "");
    assert_eq!(selection(text, &["Clay is weird.", "It sags soon."]).await.unwrap(), expected);
    assert!(matches!(selection("> «Clay is odd.»", &["Clay."]).await, Err(Refusal::Declined(_))));
}

#[tokio::test]
async fn a_private_aside_of_any_kind_is_kept_and_never_sent() {
    let text = "Clay is odd %%ask Ines%% and[^1] it sags.\n\n[^1]: Slowly.\n";
    let answers = scripted([passages(&["Clay is weird <!--1--> and<!--2--> it sags."])]);
    let (analysis, target) = (analysis(text), Target::Selection(Span::new(0, 5)));
    let proposal = rewrite(&analysis, target, &answers.judge()).await.unwrap();
    assert_eq!(accepted(&proposal, &analysis), text.replace("odd", "weird"));
    assert!(answers.asked().iter().all(|it| !it.material.contains("Ines")));
    assert_eq!(proposal.changes(), ["Words that went: odd.", "Words that came: weird."]);
}

#[tokio::test]
async fn what_is_new_comes_before_the_judges_doubts() {
    let analysis = analysis("Clay is rather odd.");
    let new = "Clay is odd. Wet porcelain cracks kiln shelves.";
    let answers = ScriptedJudge::answering([passages(&[new]), change("rather odd", "odd", false)]);
    let proposal = rewrite(&analysis, Target::Selection(Span::new(0, 5)), &answers.judge()).await;
    let warnings = proposal.unwrap().warnings;
    assert!(warnings[0].contains("porcelain") && warnings[1] == "Turned round.", "{warnings:?}");
}

#[tokio::test]
async fn a_sentence_that_is_cut_leaves_no_gap() {
    for (marked, expected) in [
        ("Clay sags.\n\n«So it goes on.»\n", "Clay sags.\n"),
        ("Clay sags. «So it goes on.» We wait.\n", "Clay sags. We wait.\n"),
        ("Clay sags. «So it goes on.»\n\nWe wait.\n", "Clay sags.\n\nWe wait.\n"),
        ("Clay sags.\n\n«So it goes on.»\n\nWe wait.\n", "Clay sags.\n\nWe wait.\n"),
    ] {
        assert_eq!(selection(marked, &[""]).await.unwrap(), expected);
    }
}

#[tokio::test]
async fn a_proposal_follows_its_passage_until_that_changes() {
    let answers = scripted([passages(&[MENDED])]);
    let proposal = first_finding(&analysis(SCRIPT), &answers).await.unwrap();
    let moved = SCRIPT.replace("The kiln", "Hello. The kiln");
    assert_eq!(accepted(&proposal, &analysis(&moved)), moved.replace("seamless", "calm"));
    assert_eq!(
        proposal.edit(&analysis(&SCRIPT.replace("the firing", "our firing")).document),
        None
    );
}

#[tokio::test]
async fn a_two_beat_is_judged_before_it_is_offered() {
    let analysis = analysis(SCRIPT);
    let start = SCRIPT.find("We fire").unwrap();
    let note = Finding::new(
        crate::rules::RuleId::GATE3_NO_TWO_BEAT,
        Span::new(start, SCRIPT.len() - 1),
        "None.",
    );
    let pair = "We fire slowly. We cool slowly.";
    let gate = |examples: &[&str]| json!({"examples": examples, "two_beat_count": examples.len(), "advice": ""});
    let answers =
        scripted([passages(&["We fire it gently."]), gate(&[]), passages(&[pair]), gate(&[pair])]);
    let proposal = rewrite(script(&analysis), Target::Finding(&note), &answers.judge()).await;
    assert_eq!(proposal.unwrap().after, pair);
    assert_eq!(answers.names(), ["rewrite", "semantic", "gate3", "rewrite", "semantic", "gate3"]);
}

#[tokio::test]
async fn a_suggested_pillar_has_to_exist() {
    let analysis = analysis("---\nformat: reel\n---\n\n## Beat 1\n\nWe fire slowly.\n");
    let pillar = |number: i64| json!({"evidence": "We fire slowly.", "reason": "It shows a process.", "pillar": number});
    let proposal = first_finding(&analysis, &scripted([pillar(9), pillar(7)])).await.unwrap();
    assert!(accepted(&proposal, &analysis).starts_with("---\npillar_primary: 7\nformat"));
}

#[tokio::test]
async fn gate_0_gets_two_redrafts_at_most_and_only_offers_them() {
    let analysis = analysis("## Beat 1\n\nThe kiln cost $900.\n");
    let depth = |holds: bool| {
        json!({"evidence": "The kiln", "reason": "", "multi_layer": holds, "sits_in_difficulty": true,
            "registers_preserved": true, "if_fail_advice": ""})
    };
    let deeper = || passages(&["The kiln cost $900. Paying showed me what I fear."]);
    for (later, calls, is_offered) in [
        (vec![deeper(), depth(true)], 4, true),
        (vec![passages(&["The kiln cost $950."]), deeper(), depth(true)], 5, true),
        (vec![deeper(), depth(false), deeper(), depth(false), deeper()], 7, false),
    ] {
        let answers = scripted([depth(false)].into_iter().chain(later));
        let judge = answers.judge();
        let outcome = audit::run(
            script(&analysis),
            audit::World::of_judge(Some(&judge)),
            Options { redraft: true, ..Options::default() },
            |_| {},
        )
        .await
        .unwrap();
        assert_eq!(
            (answers.names().len(), outcome.redraft.as_ref().unwrap().is_ok()),
            (calls, is_offered)
        );
        let stored = apply_edits(&analysis.document.text, &outcome.edits(&analysis).unwrap());
        assert!(stored.contains("cognitive_depth: false") && stored.ends_with("cost $900.\n"));
    }
}

const POST: &str = "We didn't just save 30 cups. We utilized every shard.\n\nThe shed is cold. \
    <!-- ask Ines -->It holds.\n\nWe delve into glazes <!-- mine --> on Fridays, and utilize ash.\n";
const POST_MENDED: [&str; 2] = [
    "We saved 30 cups and used every shard.",
    "We dig into glazes <!--1--> on Fridays, and use ash.",
];

pub fn change(before: &str, after: &str, is_certain: bool) -> Value {
    json!({"changes": [{"before_quote": before, "after_quote": after, "reason": "Turned round.",
        "aspect": "meaning", "is_certain": is_certain}]})
}

async fn whole_post(answers: &ScriptedJudge) -> Rewrites {
    let (analysis, judge) = (analysis(POST), answers.judge());
    let mut rewrites = rewrite_text(&analysis, &Choice::default(), &judge).await.unwrap();
    rewrites.results.iter_mut().for_each(|it| it.is_taken = true);
    rewrites
}

#[tokio::test]
async fn all_flagged_paragraphs_take_one_question_and_one_review() {
    let answers = scripted([passages(&POST_MENDED)]);
    let rewrites = whole_post(&answers).await;
    assert_eq!((rewrites.results.len(), answers.names()), (2, vec!["rewrite", "semantic"]));
    assert!(
        with_taken(POST, &rewrites.results)
            .ends_with("It holds.\n\nWe dig into glazes <!-- mine --> on Fridays, and use ash.\n")
    );
    let material = &answers.asked()[0].material;
    assert!(
        material.contains("shard.\n\nThe shed")
            && material.contains("Passage 2, in paragraph 3 of 3")
    );
    assert!(
        answers
            .asked()
            .iter()
            .all(|it| !it.material.contains("mine") && !it.material.contains("Ines"))
    );
}

#[tokio::test]
async fn a_rewrite_that_turns_the_meaning_round_is_repaired_once_and_then_refused() {
    let turned = "We smashed 30 cups and used every shard.";
    let objection = || change("save 30 cups", "smashed 30 cups", true);
    let first = || passages(&[turned, POST_MENDED[1]]);
    let answers =
        ScriptedJudge::answering([first(), objection(), passages(&[turned]), objection()]);
    let rewrites = whole_post(&answers).await;
    assert_eq!(answers.names(), ["rewrite", "semantic", "rewrite", "semantic"]);
    let repair = &answers.asked()[2].material;
    assert!(repair.contains("Turned round.") && !repair.contains("Passage 2"));
    assert!(
        matches!(&rewrites.results[0].result, Err(Refusal::Failed(why)) if why[0].contains("Turned"))
    );
    let text = with_taken(POST, &rewrites.results);
    assert!(text.starts_with("We didn't just save") && text.contains("use ash"));

    let clean = json!({"changes": []});
    let answers =
        ScriptedJudge::answering([first(), objection(), passages(&POST_MENDED[..1]), clean]);
    let results = whole_post(&answers).await.results;
    let repaired: Vec<bool> =
        results.into_iter().map(|it| it.result.unwrap().was_repaired).collect();
    assert_eq!(repaired, [true, false]);
}

#[tokio::test]
async fn a_doubt_about_meaning_stands_by_its_change_and_no_review_means_no_offer() {
    let answers =
        ScriptedJudge::answering([passages(&POST_MENDED), change("delve", "dig into", false)]);
    let results = whole_post(&answers).await.results;
    let warnings: Vec<_> = results.into_iter().map(|it| it.result.unwrap().warnings).collect();
    assert_eq!(warnings, [vec![], vec!["Turned round."]]);
    let unreviewed = whole_post(&ScriptedJudge::answering([passages(&POST_MENDED)])).await;
    assert!(
        with_taken(POST, &unreviewed.results) == POST
            && matches!(unreviewed.results[0].result, Err(Refusal::NotJudged(_)))
    );
}

#[tokio::test]
async fn what_the_judge_still_finds_elsewhere_is_reported() {
    let analysis = analysis(SCRIPT);
    let start = SCRIPT.find("We fire").unwrap();
    let note = Finding::new(
        crate::rules::RuleId::GATE7_ENGAGEMENT_BAIT,
        Span::new(start, SCRIPT.len() - 1),
        "Bait.",
    );
    let bait = json!({"violations": [{"evidence": "The kiln cost $900.", "type": "engagement_bait",
        "location": "Beat 1", "reason": "A tease.", "fix_advice": "Say why."}]});
    let answers = scripted([passages(&["We fire it gently."]), bait]);
    let proposal =
        rewrite(script(&analysis), Target::Finding(&note), &answers.judge()).await.unwrap();
    assert!(proposal.status() == Status::Pass && proposal.remaining[0].contains("A tease."));
}

fn script_answer(excerpt: &str, cost: &str, seconds: u32) -> Value {
    json!({"form": "script", "format": "reel", "words_wanted": 0, "seconds_wanted": seconds, "pillar_primary": 3,
        "sources": [{"id_key": "clip_id", "id": "k-7", "author": "Ines Brandt", "text_excerpt": excerpt}],
        "parts": [format!("Ines Brandt said *\"{excerpt}\"* to me."), format!("It cost {cost}. It stays.")]})
}

/// Writes `drafts` in turn. Of the gates it answers only Gate 3, which finds no two-beat.
fn drafting(drafts: [Value; 2]) -> ScriptedJudge {
    let drafts = Mutex::new(VecDeque::from(drafts));
    ScriptedJudge::new(move |question| match question.name {
        "semantic" => Ok(json!({"changes": []})),
        "gate3" => Ok(json!({"examples": [], "two_beat_count": 0, "advice": "Pair the last two."})),
        "draft" => drafts.lock().unwrap().pop_front().context("no draft is left"),
        _ => anyhow::bail!("out to lunch"),
    })
}

#[tokio::test]
async fn a_draft_takes_its_facts_and_quotes_from_the_brief() {
    let brief =
        "A reel on the kiln. It cost $900. Ines Brandt told me (clip_id k-7): \"buy it once\".";
    let settings = Arc::default();
    for (excerpt, cost) in
        [("buy it twice", "$900"), ("buy it once", "$950"), ("buy it once", "$900!")]
    {
        let bad = script_answer(excerpt, cost, 0);
        let judge = drafting([bad.clone(), bad.clone()]).judge();
        assert!(matches!(
            draft(brief, None, None, &settings, &judge).await,
            Err(Refusal::Failed(_))
        ));
        let judge = drafting([bad, script_answer("buy it once", "900 dollars", 0)]).judge();
        let new = draft(brief, None, Some(Form::Script), &settings, &judge).await.unwrap();
        let checked = analysis(&new.text);
        assert_eq!((checked.document.beats.len(), checked.document.sources.len()), (2, 1));
        assert!(new.text.contains("format: \"reel\"") && new.text.contains("clip_id: \"k-7\""));
    }
}

#[tokio::test]
async fn a_draft_keeps_the_briefs_frontmatter_and_is_held_to_its_length_and_the_gates() {
    let yaml = "---\nformat: reel # short\npillar_primary: 2\nsources:\n  - clip: 17\n    text_excerpt: buy it once\n";
    let brief = format!("{yaml}---\nA minute on the $900 kiln, with the words of Ines Brandt.\n");
    let answers = drafting([
        script_answer("buy it once", "$900", 60),
        script_answer("buy it once", "$9", 60),
    ]);
    let new = draft(&brief, None, None, &Arc::default(), &answers.judge()).await.unwrap();
    assert!(
        new.text.starts_with(yaml) && new.text.contains("$900") && new.was_repaired,
        "{}",
        new.text
    );
    let (warnings, repair) = (new.warnings.join("\n"), answers.asked().pop().unwrap().material);
    for shortfall in ["asks for about", "Pair the last two."] {
        assert!(warnings.contains(shortfall) && repair.contains(shortfall), "{warnings}");
    }
    assert!(warnings.contains("was not judged: out to lunch"));
}
