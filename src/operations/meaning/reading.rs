//! The meaning model's reading: does each changed passage follow from its other version?

use super::{pieces, turnover};
use crate::analysis::Analysis;
use crate::judge::{Judge, MeaningModel, NotJudged};
use crate::preserve::{self, Change, ChangedPassage, Comparison, Difference, Scope, Subject};
use crate::text::Span;

/// From this probability on, one version follows from the other.
const TRUSTED: f32 = 0.5;

/// Who made the later version.
#[derive(Clone, Copy, PartialEq)]
pub enum Reviser {
    Writer,
    /// Its PASS may be written into the draft unread.
    Judge,
}

pub struct Reading {
    /// A warning for each passage whose meaning changed.
    pub raised: Vec<Difference>,
    /// The warnings that the rules only guessed, in passages that mean the same.
    pub cleared: Vec<Difference>,
}

/// The preservation check for a text that `judge` wrote. The meaning model has its say if it is
/// there, and one that cannot be used leaves a warning.
pub async fn verify(
    judge: &Judge,
    before: &Analysis,
    after: &Analysis,
    scope: &Scope,
) -> Comparison {
    let mut found = preserve::verify(before, after, scope);
    let Some(model) = judge.meaning_model().filter(|_| !found.is_refused) else {
        return found;
    };
    let raised = match read(model, [before, after], scope, Reviser::Judge, &mut found).await {
        Ok(reading) => reading.raised,
        Err(cause) => {
            let [old, new] = [before, after].map(|it| Span::at(it.document.body_start));
            let unread = Difference::new(Subject::Meaning, Change::Changed, old, new);
            vec![unread.saying(&format!("The meaning was not checked: {cause}."))]
        }
    };
    found.warnings.splice(..0, raised);
    found
}

/// Reads what changed, and takes the warnings that it clears out of `by_rules`.
pub async fn read(
    model: &dyn MeaningModel,
    [before, after]: [&Analysis; 2],
    scope: &Scope,
    reviser: Reviser,
    by_rules: &mut Comparison,
) -> Result<Reading, NotJudged> {
    let passages = preserve::changed_passages(before, after, scope)
        .ok_or_else(|| NotJudged("too much has changed".to_owned()))?;
    let scores = best_scores(model, passages.iter().flat_map(attempts).collect()).await?;
    let scored: Vec<(&ChangedPassage, f32)> =
        passages.iter().zip(scores.chunks(2).map(|both| both[0].min(both[1]))).collect();
    let is_cleared = |warning: &mut Difference| {
        let mut holders = scored.iter().filter(|(passage, _)| passage.holds(warning)).peekable();
        holders.peek().is_some()
            && holders
                .all(|(passage, score)| *score >= TRUSTED && may_clear(warning, passage, reviser))
    };
    let cleared = by_rules.warnings.extract_if(.., is_cleared).collect();
    let doubted = scored.iter().filter(|(passage, score)| *score < least_score(passage, reviser));
    let mut raised: Vec<_> = doubted.map(|it| finding(it.0)).collect();
    raised.sort_by_key(|it| it.after);
    Ok(Reading { raised, cleared })
}

/// Below this probability, one version does not follow from the other.
fn least_score(passage: &ChangedPassage, reviser: Reviser) -> f32 {
    match reviser {
        Reviser::Judge => 0.4,
        // An honest rewording often scores low, and a small honest edit seldom does.
        Reviser::Writer if passage.is_reworded => 0.03,
        Reviser::Writer => 0.3,
    }
}

/// The rules count words, which is only a guess where other words may carry the same sense.
fn may_clear(warning: &Difference, passage: &ChangedPassage, reviser: Reviser) -> bool {
    match warning.subject {
        Subject::Name => !warning.is_certain,
        // The model hardly notices that "the biggest", "may" or "some" has gone.
        Subject::Ranking | Subject::Certainty if warning.change != Change::Invented => false,
        Subject::Quantifier if reviser == Reviser::Judge => false,
        subject => passage.is_reworded && (Subject::Negation..=Subject::Owner).contains(&subject),
    }
}

/// Each is a premise and a claim. One that holds is enough, and the plainest is first.
type Attempts<'a> = Vec<[&'a str; 2]>;

/// The ways to show that nothing was added, and those to show that nothing was lost.
fn attempts(passage: &ChangedPassage) -> [Attempts<'_>; 2] {
    let ChangedPassage { before, after, to_keep, .. } = passage;
    [(before, [&after.text, &after.text]), (after, [&before.text, to_keep])].map(
        |(from, claims)| {
            let mut attempts = Attempts::new();
            for premise in [&from.text, &from.in_context] {
                for claim in claims {
                    let attempt = [premise.as_str(), claim.as_str()];
                    if !attempts.contains(&attempt) {
                        attempts.push(attempt);
                    }
                }
            }
            attempts
        },
    )
}

/// For each list, the score of the attempt that holds, or else of the first. The model gets the
/// first attempts of all lists together, and then the next of those that are still in doubt.
async fn best_scores(
    model: &dyn MeaningModel,
    lists: Vec<Attempts<'_>>,
) -> Result<Vec<f32>, NotJudged> {
    let mut best = vec![0.0_f32; lists.len()];
    for round in 0..lists.iter().map(Vec::len).max().unwrap_or(1) {
        let (mut pairs, mut open) = (Vec::new(), Vec::new());
        for (list, best) in lists.iter().zip(&mut best).filter(|(_, best)| **best < TRUSTED) {
            let Some(&[premise, claim]) = list.get(round) else { continue };
            let own = pieces::pairs(premise, claim);
            // Nothing follows from no text.
            if own.is_empty() || !premise.is_empty() {
                open.push((best, pairs.len()..pairs.len() + own.len()));
                pairs.extend(own);
            }
        }
        let scores = model.entailment(pairs).await?;
        for (best, own) in open {
            let score = scores[own].iter().copied().fold(1.0, f32::min);
            // Among several tries, chance alone lifts a low score a little.
            if round == 0 || score >= TRUSTED {
                *best = score;
            }
        }
    }
    Ok(best)
}

fn finding(ChangedPassage { before, after, .. }: &ChangedPassage) -> Difference {
    let (change, lead) = match (before.text.is_empty(), after.text.is_empty()) {
        (true, _) => (Change::Invented, "The earlier version may not say this"),
        (_, true) => (Change::Lost, "A statement may be lost"),
        _ => (Change::Changed, "This may mean something else now"),
    };
    let message = format!("{lead}: {}", turnover::in_words(&before.text, &after.text));
    Difference::new(Subject::Meaning, change, before.place, after.place).saying(&message)
}
