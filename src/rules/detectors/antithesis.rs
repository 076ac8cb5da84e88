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
/// Denying one of these only reports a state of mind.
const MENTAL_VERBS: &[&str] =
    &["know", "think", "care", "mind", "remember", "matter", "understand", "have", "work"];
const NO_SUBJECT: &[&str] = &["there", "which", "who", "and", "but", "still", "also"];
const NO_PHRASE: &[&str] =
    &["there", "this", "not", "no", "never", "only", "also", "still", "then", "now"];

/// "It isn't a tool. It's a habit." "The app doesn't just store notes; it reads them."
pub fn denial_then_reveal(folded: &Folded, _: BlockKind) -> Vec<Span> {
    each_negation(folded, |negation| {
        let Negation { before, is_minimized, after, .. } = *negation;
        let [.., subject, verb] = before else { return None };
        let mut lead = before.iter().rev().take(12).take_while(|it| it.is_word());
        let can_deny = verb.is_in(COPULAS)
            || verb.is_in(&["do", "does", "did"])
            || is_minimized && verb.is_in(AUXILIARIES);
        if !can_deny
            || !subject.is_word()
            || subject.is_in(NO_SUBJECT)
            || lead.any(|it| it.is_in(SUBORDINATORS))
        {
            return None;
        }
        let is_pronoun = subject.is_in(SUBJECTS) || subject.is_in(POINTERS);
        let start = if is_pronoun || verb.text.starts_with('\'') { subject } else { verb };
        for (at, joint) in after.iter().enumerate().take(LONGEST_DENIAL).skip(1) {
            let denial = Denial { subject, verb, is_minimized, denied: &after[..at], joint };
            if joint.is_in(&["but", "?", "\n", "so", "because"]) {
                break;
            } else if let Some(last) = denial.answer(&after[at + 1..]) {
                return Some(extent(start, last));
            } else if joint.ends_clause() {
                break;
            }
        }
        None
    })
}

/// "not a flaw but a feature", "not with a bang, but with a whimper", "not only X but Y".
pub fn not_but(folded: &Folded, _: BlockKind) -> Vec<Span> {
    if !folded.text.contains("but") && !folded.text.contains("But") {
        return Vec::new();
    }
    each_negation(folded, |negation| {
        let Negation { before, word, is_minimized, after } = *negation;
        let reach = if is_minimized { LONGEST_DENIAL } else { LONGEST_PHRASE };
        let turn = after.iter().take(reach).position(|it| it.is("but"))?;
        let is_set_off = after[..turn].last().is_some_and(|it| it.is(",") || it.ends_clause());
        let (denied, asserted) = (&after[..turn - usize::from(is_set_off)], &after[turn + 1..]);
        let (first, second) = (denied.first()?, asserted.first()?);
        let contracted = before.last().filter(|_| word.is("n't"));
        let forbids = contracted.is_some_and(|it| it.is_in(&["ca", "could", "should"]));
        let is_idiom = denied.len() == 1 && first.is("that");
        let corrects_a_figure = first.has_digit() && second.has_digit();
        if denied.iter().any(Token::ends_clause) || forbids || is_idiom || corrects_a_figure {
            return None;
        }
        let repeats =
            first.is(second.text) && (first.is_in(PREPOSITIONS) || first.is_in(QUESTION_WORDS));
        let is_figure = is_minimized
            || second.is("rather")
            || repeats
            || is_phrase(asserted) && negation.is_mirrored(denied, second, is_set_off);
        is_figure.then(|| extent(contracted.unwrap_or(word), &after[turn]))
    })
}

#[derive(Clone, Copy)]
struct Negation<'a> {
    before: &'a [Token<'a>],
    word: &'a Token<'a>,
    /// By "just", "merely" or the like, which `after` leaves out.
    is_minimized: bool,
    after: &'a [Token<'a>],
}

fn each_negation(folded: &Folded, find: impl Fn(&Negation) -> Option<Span>) -> Vec<Span> {
    let text = &folded.text;
    if !["not ", "n't ", "Not ", "o longer ", "never "].iter().any(|word| text.contains(word)) {
        return Vec::new();
    }
    let words = tokens(text, Span::new(0, text.len()));
    (0..words.len()).filter_map(|at| find(&Negation::at(&words, at)?)).collect()
}

impl<'a> Negation<'a> {
    fn at(words: &'a [Token<'a>], at: usize) -> Option<Negation<'a>> {
        let mut after = match &words[at..] {
            [word, after @ ..] if word.is_in(&["not", "n't", "never"]) => after,
            [no, longer, after @ ..] if no.is("no") && longer.is("longer") => after,
            _ => return None,
        };
        if after.first()?.is_in(&["really", "actually", "even"])
            && after.get(1)?.is_in(&["about", "just"])
        {
            after = &after[1..];
        }
        let is_minimized = after[0].is_in(MINIMIZERS);
        let after = &after[usize::from(is_minimized)..];
        Some(Negation { before: &words[..at], word: &words[at], is_minimized, after })
    }

    /// Whether the phrase that `second` starts, after "but", has the shape of the denied one.
    fn is_mirrored(&self, denied: &[Token], second: &Token, is_set_off: bool) -> bool {
        let first = &denied[0];
        let denies_verb =
            self.before.last().is_some_and(|it| it.is_in(AUXILIARIES) && !it.is_in(COPULAS));
        let is_short =
            denied.len() <= 2 && !denies_verb && !first.is_in(STATES) && self.word.is("not");
        if second.is_in(DETERMINERS) {
            let are_nouns = first.is_in(DETERMINERS) && !denied.iter().any(|it| it.is_in(SUBJECTS));
            return are_nouns || is_short && !first.text.ends_with("ed");
        }
        let returns =
            first.is_in(PREPOSITIONS) || denies_verb && denied.iter().any(|it| it.is(second.text));
        second.is_in(PREPOSITIONS) && returns
            || is_short && !is_set_off && !second.is_in(SUBORDINATORS)
    }
}

/// As against a clause with a subject and a verb of its own.
fn is_phrase(words: &[Token]) -> bool {
    let goes_on =
        |it: &&Token| it.is_word() && !it.is_in(QUESTION_WORDS) && !it.is_in(&["which", "and"]);
    let makes_clause =
        |it: &Token| it.is_in(AUXILIARIES) || it.is_in(SUBJECTS) && !it.is_in(&["it", "you"]);
    !words[0].is_in(SUBJECTS)
        && !words[0].is_in(NO_PHRASE)
        && !words.iter().take(8).take_while(goes_on).any(makes_clause)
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
        let is_signal = |it: &&Token| it.is_in(&["instead", "rather", "maybe", "perhaps", ","]);
        let (signals, rest) = rest.split_at(rest.iter().take(3).take_while(is_signal).count());
        let repeats_subject =
            rest.first()?.is_in(DETERMINERS) && rest.get(1)?.is(self.subject.text);
        let [pronoun, verb, after @ ..] = &rest[usize::from(repeats_subject)..] else {
            return None;
        };
        let parts = |it: &Token| it.ends_clause() || it.is(",");
        if !parts(self.joint) || !self.is_taken_up_by(pronoun) || !verb.is_word() {
            return None;
        }
        let asserted = after[..after.len().min(LONGEST_DENIAL)].split(parts).next()?;
        let is_negated = verb.is("never")
            || asserted.first().is_some_and(|it| it.is_in(&["not", "n't", "never", "no"]));
        let corrects_a_figure =
            [self.denied, asserted].iter().all(|half| half.iter().any(Token::has_digit));
        let answers = if self.is_minimized {
            !asserted.is_empty()
        } else if self.verb.is_in(COPULAS) {
            let is_signalled = signals.iter().any(|it| it.is_in(&["instead", "rather"]));
            verb.is_in(COPULAS)
                && is_past(verb) == is_past(self.verb)
                && (is_signalled || mirrors(self.denied, asserted))
        } else {
            self.is_replaced_by(verb, asserted)
        };
        (answers && !is_negated && !corrects_a_figure).then_some(verb)
    }

    /// "We don't row for medals. We row for…", "He didn't walk; he ran."
    fn is_replaced_by(&self, verb: &Token, object: &[Token]) -> bool {
        let is_full_verb = !verb.is_in(AUXILIARIES) && !verb.is_in(CONTINUATIONS) && !verb.is("'s");
        let is_abrupt =
            (self.joint.is_dash() || self.joint.is(";")) && self.denied.len() <= 5 && is_full_verb;
        let is_one_thing = |object: &[Token]| object.len() == 2 && object[0].is_in(&["a", "an"]);
        let is_swap = is_one_thing(&self.denied[1..]) && is_one_thing(object);
        !self.denied[0].is_in(MENTAL_VERBS)
            && (is_same_verb(&self.denied[0], verb) || is_abrupt || is_swap)
    }

    fn is_taken_up_by(&self, pronoun: &Token) -> bool {
        match self.subject {
            subject if subject.is_in(POINTERS) || subject.is("it") => {
                pronoun.is_in(&["it", "they"]) || pronoun.is_in(POINTERS)
            }
            subject if subject.is_in(SUBJECTS) => pronoun.is(subject.text),
            subject => pronoun.is_in(&["it", "they", "he", "she", subject.text]),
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
