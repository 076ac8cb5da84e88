//! A question without a verb, which the writer asks only in order to answer it: "The worst part?"

use super::Inspected;
use crate::document::BlockKind;
use crate::language::grammar::is_clause;
use crate::language::lexicon::endings;
use crate::language::lexicon::figures_of_speech::{
    BARE_TEASERS, GERMAN_TEASER_OPENERS, TEASER_OPENERS,
};
use crate::language::lexicon::grammar::{
    AUXILIARIES, CONJUNCTIONS, GERMAN_COPULAS, GERMAN_DETERMINERS, GERMAN_PREPOSITIONS,
};
use crate::language::{Token, tokens};
use crate::text::Span;

const LONGEST: usize = 7;

pub fn teasers(inspected: &Inspected) -> Vec<Span> {
    let text = &inspected.folded.text;
    if !matches!(inspected.kind, BlockKind::Paragraph | BlockKind::ListItem) || !text.contains('?')
    {
        return Vec::new();
    }
    let sentences = inspected.folded.sentences();
    let asks = |at: usize| sentences.get(at).is_some_and(|&it| text[it].ends_with('?'));
    // In a row of questions, a short one offers an answer to the one before.
    let lone =
        (0..sentences.len()).filter(|&at| asks(at) && !asks(at + 1) && !asks(at.wrapping_sub(1)));
    let teaser = |at: usize| {
        let words = tokens(text, sentences[at]);
        let start = words.iter().position(|it| it.is_word() && !it.is(CONJUNCTIONS))?;
        let (mark, phrase) = words[start..].split_last()?;
        let is_answered = at + 1 < sentences.len() || inspected.kind == BlockKind::Paragraph;
        (is_answered && is_noun_phrase(phrase)).then(|| words[start].through(mark))
    };
    lone.filter(|&at| sentences[at].len() < 12 * LONGEST).filter_map(teaser).collect()
}

fn is_noun_phrase(words: &[Token]) -> bool {
    if words.len() > LONGEST || !words.iter().all(Token::is_word) {
        return false;
    }
    match words {
        [] => false,
        [word] => word.is(BARE_TEASERS),
        [first, ..] if first.is(TEASER_OPENERS) => {
            let points = words.len() == 2 && first.is("that");
            !points
                && !is_clause(words)
                && !words.iter().any(|it| it.is(AUXILIARIES) || it.is("or"))
        }
        [first, rest @ ..] if first.is(GERMAN_TEASER_OPENERS) => {
            // A verb would stand right after the noun, or right after a "das" that is no article.
            let Some(noun) = rest.iter().position(Token::is_capitalized) else { return false };
            let is_attribute =
                |it: &Token| endings::GERMAN.iter().any(|ending| it.text.ends_with(ending));
            let goes_on = |it: &Token| it.is([GERMAN_PREPOSITIONS, GERMAN_DETERMINERS]);
            rest[..noun].iter().all(|it| is_attribute(it) && !it.is(GERMAN_COPULAS))
                && rest.get(noun + 1).is_none_or(goes_on)
                && !rest.iter().any(|it| it.is(GERMAN_COPULAS))
        }
        _ => false,
    }
}
