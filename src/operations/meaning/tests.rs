use std::sync::{Arc, Mutex};

use futures::future::{BoxFuture, ready};
use serde_json::json;

use crate::judge::scripted::ScriptedJudge;
use crate::judge::{MeaningModel, NotJudged};
use crate::operations::rewrite::{Proposal, Target, rewrite};
use crate::operations::verify::verify;
use crate::preserve::{Comparison, Status};
use crate::rules::testing::analysis;
use crate::text::Span;

/// Scores a premise and a claim by a function, and remembers what it read.
pub struct Model {
    score: fn(&str, &str) -> f32,
    read: Mutex<Vec<[String; 2]>>,
}

struct Damaged;

impl MeaningModel for Model {
    fn entailment(&self, pairs: Vec<[String; 2]>) -> BoxFuture<'_, Result<Vec<f32>, NotJudged>> {
        let scores = pairs.iter().map(|[premise, claim]| (self.score)(premise, claim)).collect();
        self.read.lock().unwrap().extend(pairs);
        Box::pin(ready(Ok(scores)))
    }
}

impl MeaningModel for Damaged {
    fn entailment(&self, _: Vec<[String; 2]>) -> BoxFuture<'_, Result<Vec<f32>, NotJudged>> {
        Box::pin(ready(Err(NotJudged("the model is damaged".to_owned()))))
    }
}

fn model(score: fn(&str, &str) -> f32) -> Model {
    Model { score, read: Mutex::default() }
}

/// A claim follows if its words stand in the premise, in their order.
pub fn literal() -> Model {
    model(|premise, claim| {
        let (premise, claim) = (premise.to_lowercase(), claim.to_lowercase());
        let mut known = premise.split(|c: char| !c.is_alphanumeric());
        let mut words = claim.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.all(|word| known.any(|it| it == word)).into()
    })
}

async fn found(model: &dyn MeaningModel, before: &str, after: &str) -> Comparison {
    let after = analysis(after);
    let mut verification = verify(before.to_owned(), &after, &[]).unwrap();
    verification.ask_meaning_model(model).await;
    verification.found()
}

#[tokio::test]
async fn a_finding_marks_its_passage_and_shows_the_words_that_went_and_came() {
    let before = "It rained. The potter **left** in spring. We stayed.";
    let after = "We stayed.\n\nIt rained. The potter was fired in\nspring.";
    let [warning] = &found(&literal(), before, after).await.warnings[..] else { panic!() };
    assert_eq!(&before[warning.before], "The potter **left** in spring.");
    assert_eq!(&after[warning.after], "The potter was fired in\nspring.");
    assert!(warning.message.ends_with(": “left” became “was fired”."), "{}", warning.message);
    let (before, after) = (
        "a pot, a cup, a jug, a lid, a mug, a pan",
        "the pot, the cup, the jug, the lid, the mug, the wok",
    );
    assert_eq!(super::turnover::in_words(before, after), "“pan” went; “wok” came.");
}

#[tokio::test]
async fn only_what_changed_is_read_and_merged_sentences_are_read_together() {
    let model = model(|_, _| 1.0);
    let (old, new) = ("The kiln cooled. The glaze held.", "The kiln cooled and the glaze held.");
    let [before, after] = [(old, "?utm_source=x"), (new, "")]
        .map(|(it, query)| format!("It rained. {it} See https://example.com/a{query} for more."));
    assert_eq!(found(&model, &before, &after).await.status(), Status::Pass);
    assert_eq!(*model.read.lock().unwrap(), [[old, new], [new, old]]);
}

#[tokio::test]
async fn a_space_in_a_word_is_no_change_of_meaning() {
    let doubting = model(|_, _| 0.0);
    let found =
        found(&doubting, "We kept the note book in the shed.", "We kept the notebook in the shed.")
            .await;
    assert_eq!(found.status(), Status::Pass);
}

#[tokio::test]
async fn a_cut_sentence_is_a_loss_unless_its_neighbours_say_it() {
    let after = "The old kiln cracked in the frost. We went on.";
    let cut = async |sentence| found(&literal(), &format!("{after} {sentence}"), after).await;
    assert_eq!(cut("The kiln cracked in the frost.").await.status(), Status::Pass);
    assert!(
        cut("The roof was leaking.").await.warnings[0]
            .message
            .contains("“The roof was leaking” is gone")
    );
}

#[tokio::test]
async fn the_end_of_an_endless_sentence_is_read_in_a_pair_of_usual_length() {
    let start: String = (0..400).map(|it| format!("der Ofen {it} glühte und ")).collect();
    let model =
        model(|premise, claim| f32::from(premise.contains("ging") || !claim.contains("ging")));
    let found = found(&model, &format!("{start}er ging."), &format!("{start}er blieb.")).await;
    assert!(found.warnings.iter().any(|it| it.message.contains("“ging” became “blieb”")));
    assert!(model.read.lock().unwrap().iter().all(|it| it.concat().len() <= 1501));
}

#[tokio::test]
async fn a_low_score_counts_for_more_in_a_small_edit_than_in_the_writers_rewording() {
    let status =
        async |after| found(&model(|_, _| 0.2), "We fired the old kiln.", after).await.status();
    assert_eq!(status("We watched the old kiln.").await, Status::Review);
    assert_eq!(status("We heated the aged oven.").await, Status::Pass);
    let by_judge =
        proposal(model(|_, _| 0.2), "We fired the old kiln.", "We heated the aged oven.");
    assert_eq!(by_judge.await.status(), Status::Review);
}

#[tokio::test]
async fn only_a_guess_is_cleared() {
    let (trusting, unsure) = (model(|_, _| 0.99), model(|_, _| 0.45));
    let guessed = ("The glaze did not survive the winter.", "The glaze broke during cold months.");
    assert_eq!(found(&unsure, guessed.0, guessed.1).await.status(), Status::Review);
    assert_eq!(found(&trusting, guessed.0, guessed.1).await.status(), Status::Pass);
    for (before, after, status) in [
        ("The glaze did not hold.", "The glaze did hold.", Status::Review),
        ("The glaze may crack in winter.", "The glaze splits during cold months.", Status::Review),
        ("Damp is the biggest cause of cracks.", "Wet air makes pots split.", Status::Review),
        ("The kiln cost $900 that year.", "We paid $90 for the oven back then.", Status::Fail),
    ] {
        assert_eq!(found(&trusting, before, after).await.status(), status, "{after}");
    }
    let by_judge =
        proposal(trusting, "Most potters dislike the glaze.", "Artisans hate the coating.");
    assert_eq!(by_judge.await.status(), Status::Review);
}

#[tokio::test]
async fn a_damaged_model_gives_no_pass_even_where_nothing_changed() {
    let text = analysis("It rained.");
    let mut verification = verify("It rained.".to_owned(), &text, &[]).unwrap();
    verification.ask_meaning_model(&Damaged).await;
    let report = json!(verification.report());
    assert_eq!((&report["status"], &report["model_only"]), (&json!("REVIEW"), &json!([])));
    assert_eq!(report["semantic"]["not_judged"], "the model is damaged");
}

/// What is offered when the judge writes `after` and finds no fault in it.
async fn proposal(model: impl MeaningModel + 'static, before: &str, after: &str) -> Proposal {
    let answer = json!({"correction": "Plainer.", "passages": [after]});
    let lenient = ScriptedJudge::new(move |question| match question.name {
        "semantic" => Ok(json!({"changes": []})),
        _ => Ok(answer.clone()),
    });
    let judge = lenient.judge().with_meaning_model(Some(Arc::new(model)));
    let all = Target::Selection(Span::new(0, before.len()));
    rewrite(&analysis(before), all, &judge).await.unwrap()
}

#[tokio::test]
async fn a_rewrite_may_lose_its_flagged_words_and_nothing_else() {
    let before = "It's worth noting that the potter had warned the buyer about the worst crack.";
    let honest = "The potter had warned the buyer about the worst crack.";
    assert_eq!(proposal(literal(), before, honest).await.status(), Status::Pass);
    for after in [
        "The buyer had warned the potter about the worst crack.",
        "The potter had warned the buyer about the worst crack and lied.",
        "The potter had warned the buyer about the crack.",
    ] {
        let warnings = proposal(literal(), before, after).await.warnings;
        assert!(warnings.iter().any(|it| it.contains("may mean something else")), "{after}");
    }
    let unread = proposal(Damaged, before, honest).await;
    assert_eq!(unread.warnings, ["The meaning was not checked: the model is damaged."]);
}
