//! Denying one thing in order to assert another: "It isn't a tool. It's a habit."

use super::german_denials;
use super::negation::Negation;
use crate::language::Token;
use crate::language::lexicon::denials::{
    CONTINUATIONS, IMPERSONAL, MENTAL_VERBS, NO_SUBJECT, PLACES, SIGNALS, SOFTENERS, STATES,
    THINGS, THIRD_PERSONS, TURNS, VERDICTS,
};
use crate::language::lexicon::grammar::{
    AUXILIARIES, CONJUNCTIONS, COPULAS, DETERMINERS, FORMS_OF_DO, INDEFINITE_ARTICLES, NEGATIONS,
    PAST_COPULAS, POINTERS, PREPOSITIONS, QUESTION_WORDS, SUBJECTS, SUBORDINATORS,
};
use crate::text::Span;

/// In tokens: the most that may be denied before the turn.
pub(super) const LONGEST_DENIAL: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Denial {
    /// From the first half's subject or verb to the second half's verb.
    pub span: Span,
    /// Both halves say what something is.
    pub is_copula: bool,
    /// The halves have one shape, which sets the figure apart from a plain correction.
    pub is_mirrored: bool,
    /// Without these words the second half stands with the first half's subject.
    pub cut: Option<Span>,
    /// The words after the negation, up to the turn.
    pub denied: Span,
    /// The second half's subject and verb.
    pub answer: Span,
}

pub(super) fn find(words: &[Token]) -> Vec<Denial> {
    let at_negation = |at: usize| match Negation::at(words, at) {
        Some(negation) => english(&negation),
        None => german_denials::at(words, at),
    };
    (0..words.len()).filter_map(at_negation).collect()
}

fn english(negation: &Negation) -> Option<Denial> {
    let Negation { before, minimizer, after, .. } = *negation;
    let (verb, lead) = before.split_last()?;
    let subject = lead.iter().rev().take(2).find(|it| !it.is("\""))?;
    let can_deny = verb.is([COPULAS, FORMS_OF_DO]) || minimizer.is_some() && verb.is(AUXILIARIES);
    let mut clause = before.iter().rev().take(12).take_while(|it| it.is_word());
    let is_relative = subject.is("that")
        && lead.iter().rev().nth(1).is_some_and(|it| it.is_word() && !it.is(CONJUNCTIONS));
    if !can_deny
        || is_relative
        || after.first()?.ends_clause()
        || !subject.is_word()
        || subject.is(NO_SUBJECT)
        || clause.any(|it| it.is(SUBORDINATORS) && !(it.is("because") && it.is_capitalized()))
    {
        return None;
    }
    for (at, joint) in after.iter().enumerate().take(LONGEST_DENIAL).skip(1) {
        if joint.is(TURNS) || joint.is("?") || joint.is("\n") {
            break;
        }
        let is_minimized = minimizer.is_some();
        let half = FirstHalf { subject, verb, is_minimized, denied: &after[..at], joint };
        let denial = half.answered_by(&after[at + 1..]);
        if denial.is_some() || joint.ends_clause() {
            return denial;
        }
    }
    None
}

struct FirstHalf<'a> {
    subject: &'a Token<'a>,
    verb: &'a Token<'a>,
    is_minimized: bool,
    denied: &'a [Token<'a>],
    joint: &'a Token<'a>,
}

impl FirstHalf<'_> {
    /// The whole figure, if `rest` starts with a clause that answers this half.
    fn answered_by(&self, rest: &[Token]) -> Option<Denial> {
        let parts = |it: &Token| it.ends_clause() || it.is(",");
        if !parts(self.joint) {
            return None;
        }
        let is_lead = |it: &&Token| it.is(SIGNALS) || !it.is_word() && !it.ends_clause();
        let (signals, rest) = rest.split_at(rest.iter().take(3).take_while(is_lead).count());
        let repeated = rest.iter().take(4).position(|it| it.is(self.subject.text));
        let is_noun = |_: &usize| rest[0].is(DETERMINERS) && !self.subject.is(SUBJECTS);
        let [pronoun, verb, after @ ..] = &rest[repeated.filter(is_noun).unwrap_or(0)..] else {
            return None;
        };
        let asserted = after[..after.len().min(LONGEST_DENIAL)].split(parts).next()?;
        let is_negated = verb.is("never") || asserted.first().is_some_and(|it| it.is(NEGATIONS));
        let corrects_a_figure =
            [self.denied, asserted].iter().all(|half| half.iter().any(Token::has_digit));
        if !self.is_taken_up_by(pronoun) || !verb.is_word() || is_negated || corrects_a_figure {
            return None;
        }
        let are_copulas = self.verb.is(COPULAS) && verb.is(COPULAS);
        let is_same_tense = verb.is(PAST_COPULAS) == self.verb.is(PAST_COPULAS);
        let is_mirrored = if self.is_minimized {
            !asserted.is_empty()
        } else if self.verb.is(COPULAS) {
            let is_signalled = signals.iter().any(|it| it.is("instead") || it.is("rather"));
            are_copulas && is_same_tense && (is_signalled || mirrors(self.denied, asserted))
        } else {
            self.is_replaced_by(verb, asserted)
        };
        let is_copula = are_copulas && (is_mirrored || redefines(self.denied, asserted));
        let is_pronoun = self.subject.is(SUBJECTS) || self.subject.is(POINTERS);
        let is_clitic = self.verb.text.starts_with('\'');
        let span = if is_pronoun || is_clitic { self.subject } else { self.verb }.through(verb);
        let cut = self.cut(pronoun, verb, asserted, are_copulas && is_same_tense);
        let (denied, answer) = (self.denied[0].through(self.denied.last()?), rest[0].through(verb));
        let denial = Denial { span, is_copula, is_mirrored, cut, denied, answer };
        (is_copula || is_mirrored).then_some(denial)
    }

    fn cut(
        &self,
        pronoun: &Token,
        verb: &Token,
        asserted: &[Token],
        is_alike: bool,
    ) -> Option<Span> {
        let is_pointer = self.subject.is(POINTERS);
        // "This isn't talk. These are results."
        let points_anew = pronoun.is(POINTERS) && !pronoun.is(self.subject.text);
        if is_alike && !points_anew && !(is_pointer && asserted.first()?.is("that")) {
            Some(Span::new(self.verb.span.end, verb.span.end))
        } else if is_pointer || self.subject.is(SUBJECTS) {
            Some(Span::new(self.subject.span.start, pronoun.span.start))
        } else {
            let is_whole_word = |it: &Token| !it.text.starts_with('\'');
            (is_whole_word(self.verb) && is_whole_word(verb))
                .then_some(Span::new(self.verb.span.start, verb.span.start))
        }
    }

    /// "We don't row for medals. We row for…", "He didn't walk; he ran."
    fn is_replaced_by(&self, verb: &Token, object: &[Token]) -> bool {
        let is_full_verb = !verb.is([AUXILIARIES, CONTINUATIONS, SOFTENERS]) && !verb.is("'s");
        let is_abrupt =
            (self.joint.is_dash() || self.joint.is(";")) && self.denied.len() <= 5 && is_full_verb;
        let (denied_verb, denied) = (&self.denied[0], &self.denied[1..]);
        let is_one_thing = |it: &[Token]| it.len() == 2 && it[0].is(INDEFINITE_ARTICLES);
        let is_swap = is_one_thing(denied) && is_one_thing(object);
        // "You don't have a time problem. You have a focus problem."
        let is_renamed = denied.len() == 3 && object.len() == 3 && denied[2].is(object[2].text);
        is_renamed
            || !denied_verb.is(MENTAL_VERBS)
                && (is_same_verb(denied_verb, verb) || is_abrupt || is_swap)
    }

    fn is_taken_up_by(&self, pronoun: &Token) -> bool {
        match self.subject {
            _ if pronoun.is("they") && (self.verb.is("is") || self.verb.is("was")) => false,
            subject if subject.is("that") && pronoun.is("this") => false,
            subject if subject.is(POINTERS) || subject.is("it") => pronoun.is([THINGS, POINTERS]),
            subject if subject.is(SUBJECTS) => pronoun.is(subject.text),
            subject => pronoun.is(THIRD_PERSONS) || pronoun.is(subject.text),
        }
    }
}

/// Whether the second half says what the thing is instead, and does not just go on with the story.
fn redefines(denied: &[Token], asserted: &[Token]) -> bool {
    let asserted = &asserted[asserted.iter().take_while(|it| it.is(SOFTENERS)).count()..];
    let (Some(first), Some(second)) = (denied.first(), asserted.first()) else { return false };
    let is_impersonal = asserted.iter().take(2).any(|it| it.is(IMPERSONAL))
        && (asserted.len() > 1 || !first.is(IMPERSONAL));
    let is_event = second.text.ends_with("ed") && asserted.len() > 1 && !first.text.ends_with("ed");
    let is_time = second.text.ends_with("day") || second.has_digit() && asserted.len() == 1;
    let are_places = first.is(PLACES) || second.is(PLACES);
    let is_whereabouts = are_places && (!first.is(second.text) || denied.len() <= 2);
    let gives_a_reason = second.is("because") && !first.is("because");
    let is_in_passing = first.is(STATES) || first.is(VERDICTS) && asserted.len() > 2;
    let goes_on = second.is(CONTINUATIONS) || gives_a_reason || is_event || is_time;
    !(is_in_passing || is_whereabouts || is_impersonal || goes_on)
}

fn mirrors(denied: &[Token], asserted: &[Token]) -> bool {
    let (Some(first), Some(second)) = (denied.first(), asserted.first()) else { return false };
    let goes_on = second.is([CONTINUATIONS, SOFTENERS]);
    if first.is([STATES, VERDICTS]) || goes_on || second.text.ends_with("day") {
        return false;
    }
    let is_plain = |word: &Token| !word.is([PREPOSITIONS, QUESTION_WORDS]) && !word.has_digit();
    let is_place = first.is(PLACES) && denied.len() <= 2;
    [DETERMINERS, QUESTION_WORDS].iter().any(|&class| first.is(class) && second.is(class))
        || first.is(second.text) && !is_place
        || first.is_gerund() && second.is_gerund()
        || first.is(DETERMINERS) && (second.is("how") || second.is("what"))
        || is_plain(first)
            && is_plain(second)
            && (denied.len() <= 3 || first.is(DETERMINERS))
            && (asserted.len() <= 3 || second.is(DETERMINERS))
}

fn is_same_verb(plain: &Token, inflected: &Token) -> bool {
    let root = plain.text.trim_end_matches(['e', 'y']);
    root.len() > 2 && inflected.text.strip_prefix(root).is_some_and(|ending| ending.len() <= 3)
}
