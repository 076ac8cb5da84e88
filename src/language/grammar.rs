//! As much grammar as closed word classes, common verbs and endings give away.

use super::Token;
use super::lexicon::grammar::{
    ADVERBS, AUXILIARIES, CLOSED, CONJUNCTIONS, DETERMINERS, INDEFINITE_ARTICLES, OBJECT_OPENERS,
    OBJECTS, PARTICLES, POINTERS, PREPOSITIONS, QUANTIFIERS, QUESTION_WORDS, SUBJECTS,
    SUBORDINATORS,
};
use super::lexicon::words::{
    ADJECTIVE_ENDINGS, ADJECTIVES, IRREGULAR_PASTS, NO_PASTS, PLURALS, VERBS,
};
use super::{normalized, tokens};
use crate::text::Span;

/// Whether English words could stand as a sentence: some part of them, between commas, is a main
/// clause. In doubt they could not.
pub fn is_clause(words: &[Token]) -> bool {
    parts(words).any(|part| is_main_clause(&part))
}

/// Whether nothing but lead-ins such as "In May," or "If it rains," stands before a main clause.
pub fn opens_with_clause(words: &[Token]) -> bool {
    let leads_in =
        |part: &[Token]| part.first().is_none_or(|it| it.is([SUBORDINATORS, PREPOSITIONS]));
    let mut parts = parts(words).skip_while(|part| leads_in(part) && !is_main_clause(part));
    parts.next().is_some_and(|part| is_main_clause(&part))
}

/// The words between commas, without the conjunctions and adverbs that open them.
fn parts<'a>(words: &[Token<'a>]) -> impl Iterator<Item = Vec<Token<'a>>> {
    words.split(|it| !it.is_word() && it.text.contains([',', ':', ';'])).map(|part| {
        let words = part.iter().copied().filter(Token::is_word);
        words.skip_while(|it| it.is(CONJUNCTIONS) || is_adverb(it)).collect()
    })
}

fn is_main_clause(words: &[Token]) -> bool {
    let Some((first, rest)) = words.split_first() else { return false };
    let next = rest.first();
    if first.is(SUBORDINATORS) || first.is("which") || first.is("not") {
        return false;
    } else if first.is(QUESTION_WORDS) && !first.is("that") {
        return next.is_some_and(|it| it.is(AUXILIARIES) || it.is("'s"));
    } else if first.is(SUBJECTS) {
        return next.is_some_and(|it| !it.is([PREPOSITIONS, CONJUNCTIONS]) || it.is("like"));
    } else if first.is(AUXILIARIES) || first.is("ca") || first.is("wo") {
        return next.is_some_and(|it| it.is(SUBJECTS) || it.is("n't") || it.is("not"));
    } else if is_order(first, next) {
        return true;
    }
    let opens_with_phrase = first.is(PREPOSITIONS);
    for (at, word) in words.iter().enumerate().skip(1) {
        if word.is(SUBJECTS) && !word.is(OBJECTS) {
            // "In May we left" is a clause, and "the glue we bought" is not.
            let is_time = words[at - 1].is(ADVERBS) || words[at - 1].text.ends_with("day");
            return opens_with_phrase || is_time || has_second_verb(&words[at + 1..]);
        } else if word.is(SUBORDINATORS) {
            return false;
        } else if word.is(QUESTION_WORDS) || word.is("which") {
            return has_second_verb(&words[at + 1..]);
        } else if is_finite(&words[at - 1], word, words.get(at + 1)) {
            // "a shed built in May"
            let is_participle = first.is(INDEFINITE_ARTICLES)
                && word.text.ends_with("ed")
                && words.get(at + 1).is_some_and(|it| it.is(PREPOSITIONS));
            return !is_participle && (!opens_with_phrase || at > 2);
        }
    }
    false
}

/// After a relative clause's own verb: "the glue we bought is old".
fn has_second_verb(words: &[Token]) -> bool {
    let is_verb =
        |pair: &[Token]| pair[1].is(AUXILIARIES) && !pair[0].is(SUBJECTS) && !pair[0].is("to");
    words.windows(2).any(is_verb)
}

/// "Plane it", "Check the hinge", "Wait".
fn is_order(verb: &Token, next: Option<&Token>) -> bool {
    let takes_object = next.is_some_and(|it| it.is(OBJECTS) || it.is("your"));
    if verb.is(VERBS) {
        let fits = |it: &Token| {
            it.is([OBJECT_OPENERS, PARTICLES])
                || is_adverb(it)
                || it.is("'s")
                || it.is(QUESTION_WORDS)
                || it.is(PREPOSITIONS) && !it.is("of")
        };
        return next.is_none_or(fits) || takes_object;
    }
    takes_object
        && !is_function_word(verb)
        && !verb.is_gerund()
        && !verb.text.ends_with('s')
        && !is_past_tense(verb)
}

fn is_finite(previous: &Token, word: &Token, next: Option<&Token>) -> bool {
    let is_pointer = previous.is(POINTERS) || previous.is("there") || previous.is("here");
    if word.is(AUXILIARIES) || word.is("n't") {
        return !previous.is("to") && word.text != "May";
    } else if word.is("'s") {
        return is_pointer || next.is_some_and(|it| it.is(DETERMINERS) || it.is("not"));
    }
    let wants_noun = previous.is([DETERMINERS, PREPOSITIONS, QUANTIFIERS, CONJUNCTIONS])
        || previous.is("'s")
        || previous.has_digit()
        || is_adjective(previous);
    if wants_noun {
        return false;
    } else if is_past_tense(word) {
        return !next.is_some_and(|it| it.is("by"));
    }
    let word = normalized(word.text);
    if is_plural(previous) {
        return VERBS.contains(&word);
    }
    let is_verb = |ending: &str, root_ending: &str| {
        word.strip_suffix(ending)
            .is_some_and(|root| VERBS.contains(&format!("{root}{root_ending}")))
    };
    let has_object = word.ends_with('s') && next.is_some_and(|it| it.is(OBJECT_OPENERS));
    (is_verb("s", "") || is_verb("es", "") || is_verb("ies", "y") || has_object)
        && !next.is_some_and(|it| it.is("of"))
}

fn is_plural(word: &Token) -> bool {
    word.is(PLURALS)
        || word.text.ends_with('s') && !["ss", "is", "us"].iter().any(|it| word.text.ends_with(it))
}

pub fn is_past_tense(word: &Token) -> bool {
    word.is(IRREGULAR_PASTS)
        || word.text.len() > 3 && word.text.ends_with("ed") && !word.is(NO_PASTS)
}

pub fn is_adverb(word: &Token) -> bool {
    word.is(ADVERBS)
        || word.text.len() > 4 && word.text.ends_with("ly") && !word.is([ADJECTIVES, VERBS])
}

pub fn is_adjective(word: &Token) -> bool {
    let ends_with =
        |ending: &str| word.text.len() > ending.len() + 2 && word.text.ends_with(ending);
    word.is(ADJECTIVES) || ADJECTIVE_ENDINGS.iter().any(ends_with)
}

/// Whether words have the capitals of a title or a name, and end as no sentence does.
pub fn is_title_case(text: &str) -> bool {
    let mut words = tokens(text, Span::new(0, text.len()));
    words.retain(|it| it.text.starts_with(char::is_alphabetic) && !is_function_word(it));
    words.len() > 1
        && words.iter().all(Token::is_capitalized)
        && text.contains(char::is_lowercase)
        && !text.ends_with(['.', '!'])
}

/// A word of a closed class, in either language.
pub fn is_function_word(word: &Token) -> bool {
    word.is(CLOSED)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reads_as_clause(text: &str) -> bool {
        is_clause(&tokens(text, Span::new(0, text.len())))
    }

    #[test]
    fn a_clause_has_a_subject_and_a_verb_or_gives_an_order() {
        for text in [
            "the hinge rusted",
            "Oak needs a year",
            "tides turn",
            "sand it",
            "that's the trick",
            "When it rains, we wait",
            "In May we left",
            "the glue we bought is old",
        ] {
            assert!(reads_as_clause(text), "{text}");
        }
    }

    #[test]
    fn a_phrase_or_a_subordinate_clause_is_none() {
        for text in [
            "the hinge",
            "two rusted nails",
            "a box of matches",
            "When it rains",
            "the glue we bought",
            "a shed built by hand",
            "a lamp mended with tape",
            "as if it had rained",
            "for a day",
            "which helps",
        ] {
            assert!(!reads_as_clause(text), "{text}");
        }
    }
}
