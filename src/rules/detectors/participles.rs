//! A participle clause that hangs on the end of a finished sentence.

use crate::language::lexicon::figures_of_speech::{NO_COMMENT, PARTICIPLE_ADVERBS};
use crate::language::lexicon::grammar::{
    AUXILIARIES, LIST_CONJUNCTIONS, PREPOSITIONS, SUBORDINATORS,
};
use crate::language::{Token, tokens};
use crate::rules::fold::Folded;
use crate::text::Span;

const SHORTEST_MAIN_CLAUSE: usize = 5;
const SHORTEST_TAIL: usize = 3;

pub fn trailing(folded: &Folded) -> Vec<Span> {
    let text = &folded.text;
    let candidates = folded
        .sentences()
        .iter()
        .filter(|&&it| text[it].contains(", ") && text[it].contains("ing "));
    candidates.filter_map(|&sentence| in_sentence(&tokens(text, sentence))).collect()
}

fn in_sentence(words: &[Token]) -> Option<Span> {
    let parts: Vec<&[Token]> = words.split(|it| it.is(",")).take(12).collect();
    let first = parts[0].first()?;
    let has_opening_phrase = first.is([PREPOSITIONS, SUBORDINATORS]) || parts[0].len() < 3;
    (1 + usize::from(has_opening_phrase)..parts.len()).find_map(|index| {
        let (main, tail) = (parts[index - 1], parts[index]);
        let verb = tail.get(usize::from(tail.first()?.is(PARTICIPLE_ADVERBS)))?;
        let starts_with_gerund = |part: &[Token]| part.iter().take(2).any(Token::is_gerund);
        let is_list_item = main.iter().rev().take(4).any(Token::is_gerund)
            || parts.get(index + 1).is_some_and(|next| tail.len() <= 4 || starts_with_gerund(next));
        let is_subject =
            tail.iter().take(5).any(|it| it.is(AUXILIARIES)) || tail.get(1)?.is(LIST_CONJUNCTIONS);
        let is_comment = verb.is_gerund()
            && !verb.is_capitalized()
            && !verb.is(NO_COMMENT)
            && !verb.text.contains('-');
        // What the writer felt or did is on the preserve list.
        let is_personal = tail.iter().take(4).any(|it| it.is("my"));
        let is_long = main.len() >= SHORTEST_MAIN_CLAUSE && tail.len() > SHORTEST_TAIL;
        (is_comment && is_long && !is_list_item && !is_subject && !is_personal)
            .then(|| tail[0].through(verb))
    })
}
