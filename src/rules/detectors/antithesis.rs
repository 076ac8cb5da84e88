//! Denying one thing in order to assert another. The two halves must mirror each other: that sets
//! the figure apart from an ordinary sentence with a "not" in it.

use super::tokens::{
    AUXILIARIES, DETERMINERS, PREPOSITIONS, SUBJECTS, SUBORDINATORS, Token, extent, tokens,
};
use crate::document::BlockKind;
use crate::rules::fold::Folded;
use crate::text::Span;

/// In tokens: the most that may be denied before the turn.
const LONGEST_DENIAL: usize = 24;
const LONGEST_PHRASE: usize = 14;

const COPULAS: &[&str] = &["is", "are", "was", "were", "am", "'s", "'re", "'m"];
const MINIMIZERS: &[&str] = &["just", "merely", "simply", "only", "solely", "purely"];
const POINTERS: &[&str] = &["this", "that", "these", "those"];
const QUESTION_WORDS: &[&str] =
    &["what", "how", "whether", "who", "where", "that", "why", "if", "when"];
/// What is denied in passing, as a plain fact.
#[rustfmt::skip]
const STATES: &[&str] = &[
    "yet", "ready", "here", "there", "open", "home", "sure", "certain", "done", "finished", "over",
    "dry", "working", "raining", "available", "possible", "allowed", "clear", "able", "going",
    "due", "true", "fair", "far", "alone", "necessary", "needed", "required", "supported", "easy",
    "even", "very", "too", "so", "quite", "all", "always", "much", "cheap", "enough", "surprised",
    "surprising", "worth", "aware", "supposed", "bad", "good", "ideal", "perfect", "new", "long",
];
/// The second half goes on with the story instead of answering the first.
#[rustfmt::skip]
const CONTINUATIONS: &[&str] = &[
    "not", "n't", "never", "no", "been", "got", "still", "already", "too", "so", "going", "gonna",
    "time", "late", "early", "fine", "okay", "ok", "all", "worth", "sorry", "afraid", "sure", "glad",
    "possible", "likely", "probably", "only", "just", "also", "now", "then", "often", "usually",
];

/// "It isn't a tool. It's a habit." "The app doesn't just store notes; it reads them."
pub fn denial_then_reveal(folded: &Folded, _: BlockKind) -> Vec<Span> {
    each_negation(folded, |words, at| {
        let (verb, subject) = (words.get(at.checked_sub(1)?)?, words.get(at.checked_sub(2)?)?);
        let is_copula = verb.is_in(COPULAS);
        let denied = at + if words[at].is("no") { 2 } else { 1 };
        let denied = denied
            + usize::from(
                words.get(denied)?.is_in(&["really", "actually", "even"])
                    && words.get(denied + 1)?.is_in(&["about", "just"]),
            );
        let is_minimized = words.get(denied)?.is_in(MINIMIZERS);
        let mut lead = words[..at].iter().rev().take(12).take_while(|it| it.is_word());
        if !(is_copula
            || verb.is_in(&["do", "does", "did"])
            || is_minimized && verb.is_in(AUXILIARIES))
            || !subject.is_word()
            || subject.is_in(&["there", "which", "who", "and", "but", "still", "also"])
            || lead.any(|it| it.is_in(SUBORDINATORS))
        {
            return None;
        }
        let denied = denied + usize::from(is_minimized);
        for joint in denied + 1..words.len().min(denied + LONGEST_DENIAL) {
            let mark = &words[joint];
            if mark.is_in(&["but", "?", "\n", "so", "because"]) {
                return None;
            }
            if mark.ends_clause() || mark.is(",") {
                let denial = Denial {
                    subject,
                    verb,
                    is_minimized,
                    denied: &words[denied..joint],
                    joint: mark,
                };
                if let Some(last) = denial.answer(&words[joint + 1..]) {
                    let is_pronoun = subject.is_in(SUBJECTS)
                        || subject.is_in(POINTERS)
                        || verb.text.starts_with('\'');
                    return Some(extent(if is_pronoun { subject } else { verb }, last));
                }
            }
            if mark.ends_clause() {
                return None;
            }
        }
        None
    })
}

struct Denial<'a> {
    subject: &'a Token<'a>,
    verb: &'a Token<'a>,
    is_minimized: bool,
    denied: &'a [Token<'a>],
    joint: &'a Token<'a>,
}

impl Denial<'_> {
    /// The verb of the clause that answers the denial, if `rest` starts with one.
    fn answer<'a>(&self, rest: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
        let signals = rest
            .iter()
            .take(3)
            .take_while(|it| it.is_in(&["instead", "rather", "maybe", "perhaps", ","]))
            .count();
        let is_signalled = rest[..signals].iter().any(|it| it.is_in(&["instead", "rather"]));
        let [pronoun, verb, after @ ..] = &rest[signals..] else { return None };
        let length = after
            .iter()
            .take(LONGEST_DENIAL)
            .take_while(|it| !it.ends_clause() && !it.is(","))
            .count();
        let asserted = &after[..length];
        let is_negated = verb.is("never")
            || asserted.first().is_some_and(|it| it.is_in(&["not", "n't", "never", "no"]));
        let corrects_a_figure =
            [self.denied, asserted].iter().all(|half| half.iter().any(Token::has_digit));
        let answers = match self.verb.is_in(COPULAS) {
            _ if !self.is_taken_up_by(pronoun)
                || !verb.is_word()
                || is_negated
                || corrects_a_figure =>
            {
                false
            }
            _ if self.is_minimized => !asserted.is_empty(),
            true => {
                verb.is_in(COPULAS)
                    && is_past(verb) == is_past(self.verb)
                    && (is_signalled || mirrors(self.denied, asserted))
            }
            false => {
                let is_abrupt = (self.joint.is_dash() || self.joint.is(";"))
                    && self.denied.len() <= 5
                    && !verb.is_in(AUXILIARIES)
                    && !verb.is_in(CONTINUATIONS)
                    && !verb.is("'s");
                let is_mental = self.denied[0].is_in(&[
                    "know",
                    "think",
                    "care",
                    "mind",
                    "remember",
                    "matter",
                    "understand",
                    "have",
                    "work",
                ]);
                !is_mental && (is_same_verb(&self.denied[0], verb) || is_abrupt)
            }
        };
        answers.then_some(verb)
    }

    fn is_taken_up_by(&self, pronoun: &Token) -> bool {
        match self.subject {
            subject if subject.is_in(POINTERS) || subject.is("it") => {
                pronoun.is_in(&["it", "they"]) || pronoun.is_in(POINTERS)
            }
            subject if subject.is_in(SUBJECTS) => pronoun.is(subject.text),
            _ => pronoun.is_in(&["it", "they", "he", "she"]),
        }
    }
}

fn mirrors(denied: &[Token], asserted: &[Token]) -> bool {
    let (Some(first), Some(second)) = (denied.first(), asserted.first()) else { return false };
    if first.is_in(STATES) || second.is_in(CONTINUATIONS) || second.text.ends_with("day") {
        return false;
    }
    let both = |class: &[&str]| first.is_in(class) && second.is_in(class);
    let is_plain = |word: &Token| {
        !word.is_in(PREPOSITIONS) && !word.is_in(QUESTION_WORDS) && !word.has_digit()
    };
    let is_place = first.is_in(&["in", "at", "on"]) && denied.len() <= 2;
    both(DETERMINERS)
        || both(QUESTION_WORDS)
        || first.is(second.text) && !is_place
        || first.is_gerund() && second.is_gerund()
        || is_plain(first)
            && is_plain(second)
            && (denied.len() <= 3 || first.is_in(DETERMINERS))
            && (asserted.len() <= 3 || second.is_in(DETERMINERS))
}

fn is_past(copula: &Token) -> bool {
    copula.is_in(&["was", "were"])
}

fn is_same_verb(plain: &Token, inflected: &Token) -> bool {
    let root = plain.text.trim_end_matches(['e', 'y']);
    root.len() > 2 && inflected.text.strip_prefix(root).is_some_and(|ending| ending.len() <= 3)
}

/// "not a flaw but a feature", "not with a bang, but with a whimper", "not only X but Y".
pub fn not_but(folded: &Folded, _: BlockKind) -> Vec<Span> {
    if !folded.text.contains("but") && !folded.text.contains("But") {
        return Vec::new();
    }
    each_negation(folded, |words, at| {
        let denied = at + if words[at].is("no") { 2 } else { 1 };
        let is_minimized = words.get(denied)?.is_in(MINIMIZERS);
        let rest = &words[denied + usize::from(is_minimized)..];
        let reach = if is_minimized { LONGEST_DENIAL } else { LONGEST_PHRASE };
        let turn = rest.iter().take(reach).position(|it| it.is("but"))?;
        let (denied, asserted) = (&rest[..turn], &rest[turn + 1..]);
        let denied = denied
            .split_last()
            .filter(|(last, _)| !last.is_word() && !last.is("\""))
            .map_or(denied, |it| it.1);
        let (first, second) = (denied.first()?, asserted.first()?);
        if denied.iter().any(Token::ends_clause) {
            return None;
        }
        let phrase = || {
            asserted.iter().take(8).take_while(|it| {
                it.is_word() && !it.is_in(QUESTION_WORDS) && !it.is_in(&["which", "and"])
            })
        };
        let is_clause = second.is_in(SUBJECTS)
            || second.is_in(&["there", "this"])
            || phrase()
                .any(|it| it.is_in(AUXILIARIES) || it.is_in(SUBJECTS) && !it.is_in(&["it", "you"]));
        let is_phrase = !is_clause
            && !second.is_in(&["not", "no", "never", "only", "also", "still", "then", "now"]);
        let repeats =
            first.is(second.text) && (first.is_in(PREPOSITIONS) || first.is_in(QUESTION_WORDS));
        let follows_verb =
            at > 0 && words[at - 1].is_in(AUXILIARIES) && !words[at - 1].is_in(COPULAS);
        let returns_to_preposition = follows_verb
            && second.is_in(PREPOSITIONS)
            && denied.iter().any(|it| it.is(second.text));
        let is_short =
            denied.len() <= 2 && !follows_verb && !first.is_in(STATES) && words[at].is("not");
        let is_mirrored = first.is_in(DETERMINERS)
            && second.is_in(DETERMINERS)
            && !denied.iter().any(|it| it.is_in(SUBJECTS))
            || first.is_in(PREPOSITIONS) && second.is_in(PREPOSITIONS)
            || returns_to_preposition
            || is_short && !second.is_in(SUBORDINATORS) && !rest[turn - 1].is(",")
            || is_short && second.is_in(DETERMINERS);
        let corrects_a_figure = first.has_digit() && second.has_digit();
        let is_figure = is_minimized || second.is("rather") || repeats || is_phrase && is_mirrored;
        let start = &words[at - usize::from(at > 0 && words[at].is("n't"))];
        (is_figure && !corrects_a_figure).then(|| extent(start, &rest[turn]))
    })
}

/// Gives `find` the tokens around each negation, and its index among them.
fn each_negation(folded: &Folded, find: impl Fn(&[Token], usize) -> Option<Span>) -> Vec<Span> {
    let text = &folded.text;
    if !["not ", "n't ", "Not ", "o longer ", "never "].iter().any(|word| text.contains(word)) {
        return Vec::new();
    }
    let words = tokens(text, Span::new(0, text.len()));
    let negates = |at: &usize| {
        words[*at].is_in(&["not", "n't", "never"])
            || words[*at].is("no") && words.get(at + 1).is_some_and(|it| it.is("longer"))
    };
    (0..words.len()).filter(negates).filter_map(|at| find(&words, at)).collect()
}
