use std::sync::Arc;

use serde_json::{Value, json};

use super::draft::{Form, draft};
use super::*;
use crate::analysis::{Setup, analyze};
use crate::judge::scripted::ScriptedJudge;
use crate::operations::full_run::{self, Options};
use crate::preserve::Status;
use crate::rules::Severity;
use crate::rules::testing::analysis;
use crate::settings::Settings;
use crate::text::apply_edits;
use crate::voice::Profile;

const SCRIPT: &str = "---\npillar_primary: 3\n---\n\n## Beat 1\n\nThe kiln cost $900. \
    Ines said *\"buy it once\"* and the firing was seamless.\n\n## Beat 2\n\nWe fire it slowly.\n";
const MENDED: &str = "Ines said *\"buy it once\"* and the firing was calm.";

fn passages(texts: &[&str]) -> Value {
    json!({"correction": "Plainer.", "passages": texts})
}

fn script(analysis: &Analysis) -> DraftFile<'_> {
    DraftFile { analysis, path: None }
}

fn accepted(proposal: &Proposal, analysis: &Analysis) -> String {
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
    let judge = ScriptedJudge::answering([passages(texts), passages(texts)]).judge();
    Ok(accepted(&rewrite(script(&analysis), Target::Selection(span), &judge).await?, &analysis))
}

#[tokio::test]
async fn only_the_flagged_sentence_is_rewritten() {
    let (analysis, answers) = (analysis(SCRIPT), ScriptedJudge::answering([passages(&[MENDED])]));
    let proposal = first_finding(&analysis, &answers).await.unwrap();
    assert_eq!((proposal.status(), proposal.after.as_str()), (Status::Pass, MENDED));
    assert_eq!(accepted(&proposal, &analysis), SCRIPT.replace("seamless", "calm"));
    assert_eq!(answers.names(), ["rewrite"]);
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
        let answers =
            ScriptedJudge::answering([passages(&[&bad]), passages(&[&bad]), passages(&[MENDED])]);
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

        let answers = ScriptedJudge::answering([passages(&[&bad]), passages(&[MENDED])]);
        assert_eq!(first_finding(&analysis, &answers).await.unwrap().after, MENDED);
    }
}

#[tokio::test]
async fn a_close_may_lose_its_offer_but_gain_no_fact() {
    let analysis = analysis(
        "---\npillar_primary: 3\n---\n\n## Beat 1\n\nWe fire slowly.\n\n## Beat 2\n\nSign up today and get 20% off the class.\n",
    );
    let answers = ScriptedJudge::answering([passages(&["I will show you how the class goes."])]);
    let proposal = first_finding(&analysis, &answers).await.unwrap();
    assert_eq!(
        (proposal.status(), &*proposal.warnings[0]),
        (Status::Review, "The figure “20%” is gone.")
    );
    let invented = passages(&["I will show you the class on Friday."]);
    let answers = ScriptedJudge::answering([invented.clone(), invented]);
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
    let answers = ScriptedJudge::answering([passages(&[MENDED])]);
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
    let answers = ScriptedJudge::answering([
        passages(&["We fire it gently."]),
        gate(&[]),
        passages(&[pair]),
        gate(&[pair]),
    ]);
    let proposal = rewrite(script(&analysis), Target::Finding(&note), &answers.judge()).await;
    assert_eq!(proposal.unwrap().after, pair);
    assert_eq!(answers.names(), ["rewrite", "gate3", "rewrite", "gate3"]);
}

#[tokio::test]
async fn a_suggested_pillar_has_to_exist() {
    let analysis = analysis("---\nformat: reel\n---\n\n## Beat 1\n\nWe fire slowly.\n");
    let pillar = |number: i64| json!({"evidence": "We fire slowly.", "reason": "It shows a process.", "pillar": number});
    let proposal =
        first_finding(&analysis, &ScriptedJudge::answering([pillar(9), pillar(7)])).await.unwrap();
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
        (vec![deeper(), depth(true)], 3, true),
        (vec![passages(&["The kiln cost $950."]), deeper(), depth(true)], 4, true),
        (vec![deeper(), depth(false), deeper(), depth(false), deeper()], 5, false),
    ] {
        let answers = ScriptedJudge::answering([depth(false)].into_iter().chain(later));
        let judge = answers.judge();
        let outcome = full_run::run(script(&analysis), Some(&judge), Options::default(), |_| {})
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

#[tokio::test]
async fn a_draft_takes_its_facts_and_quotes_from_the_brief() {
    let brief = "A reel on the kiln. It cost $900. Ines Brandt told me: \"buy it once\".";
    let answer = |excerpt: &str, cost: &str| {
        json!({"form": "script", "pillar_primary": 3, "sources": [{"speaker": "Ines Brandt", "text_excerpt": excerpt}],
            "parts": [format!("Ines Brandt said *\"{excerpt}\"* to me."), format!("It cost {cost}. It stays.")]})
    };
    let settings = Arc::default();
    for bad in [
        answer("buy it twice", "$900"),
        answer("buy it once", "$950"),
        answer("buy it once", "$900!"),
    ] {
        let judge = ScriptedJudge::answering([bad.clone(), bad.clone()]).judge();
        assert!(matches!(draft(brief, None, &settings, &judge).await, Err(Refusal::Failed(_))));
        let judge = ScriptedJudge::answering([bad, answer("buy it once", "900 dollars")]).judge();
        let new = draft(brief, Some(Form::Script), &settings, &judge).await.unwrap();
        let checked = analysis(&new.text);
        assert_eq!(
            (checked.document.beats.len(), checked.document.sources.len(), checked.findings.len()),
            (2, 1, 0)
        );
    }
}
