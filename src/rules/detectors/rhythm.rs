//! Habits that show only across several clauses or sentences.

use crate::document::BlockKind;
use crate::language::lexicon::figures_of_speech::{NO_SIMILE, SIMILE_OPENERS};
use crate::language::lexicon::grammar::LIST_CONJUNCTIONS;
use crate::language::{Token, tokens};
use crate::rules::fold::Folded;
use crate::text::Span;
use crate::text::words::count_words;

/// Shorter sentences are fragments, which are on the preserve list.
const SHORTEST_SENTENCE: usize = 5;

/// Three sentences, or three parts of one, that start with the same words.
pub fn anaphora(folded: &Folded) -> Vec<Span> {
    let sentences: Vec<Vec<Token>> =
        folded.sentences().iter().map(|&it| tokens(&folded.text, it)).collect();
    let starts_alike = |a: &Vec<Token>, b: &Vec<Token>| {
        a.len() > SHORTEST_SENTENCE
            && b.len() > SHORTEST_SENTENCE
            && a[0].is(b[0].text)
            && a[1].is(b[1].text)
            && a[0].is_word()
    };
    let runs = sentences.chunk_by(starts_alike).filter(|run| run.len() >= 3);
    let mut found: Vec<Span> = runs.map(|run| run[2][0].through(&run[2][1])).collect();
    for sentence in &sentences {
        let parts: Vec<&[Token]> = sentence.split(|it| it.is(",") || it.is(";")).collect();
        found.extend(parts.windows(3).find_map(|three| drumbeat(three[0], three[1], three[2])));
    }
    found
}

/// "every door, every window, every latch". With "and" before the last it is a plain list.
fn drumbeat(first: &[Token], second: &[Token], third: &[Token]) -> Option<Span> {
    let word =
        second.first().filter(|it| it.is_word() && !it.is_capitalized() && !it.has_digit())?;
    let start = first.iter().rev().take(10).find(|it| it.is(word.text))?;
    let is_repeated = third.first()?.is(word.text)
        && second.len() > 1
        && !word.is(LIST_CONJUNCTIONS)
        && !word.is("my");
    is_repeated.then(|| start.through(third.get(1).filter(|it| it.is_word()).unwrap_or(&third[0])))
}

/// Five sentences in a row of nearly one length. It is marked on the first words of the run.
pub fn even_rhythm(folded: &Folded, kind: BlockKind) -> Vec<Span> {
    const RUN: usize = 5;
    const SHORTEST: usize = 8;
    let sentences = folded.sentences();
    if kind != BlockKind::Paragraph || sentences.len() < RUN {
        return Vec::new();
    }
    let lengths: Vec<usize> = sentences.iter().map(|&it| count_words(&folded.text[it])).collect();
    let is_even = |run: &[usize]| {
        let (least, most) =
            run.iter().fold((usize::MAX, 0), |(least, most), &it| (least.min(it), most.max(it)));
        least >= SHORTEST && 4 * (most - least) <= most
    };
    lengths.windows(RUN).position(is_even).map(|start| sentences[start]).into_iter().collect()
}

/// A second simile in the sentence of the first, or in one of the next two.
pub fn simile_pile(folded: &Folded) -> Vec<Span> {
    const REACH: usize = 2;
    let (mut found, mut latest) = (Vec::new(), None);
    if !SIMILE_OPENERS.iter().any(|opener| folded.text.contains(opener)) {
        return found;
    }
    for (index, &sentence) in folded.sentences().iter().enumerate() {
        for words in tokens(&folded.text, sentence).windows(4) {
            let is_simile = SIMILE_OPENERS.contains(&folded.text[words[1].through(&words[2])])
                && !words[0].is(NO_SIMILE);
            if is_simile && latest.replace(index).is_some_and(|earlier| index - earlier <= REACH) {
                found.push(words[1].through(&words[3]));
            }
        }
    }
    found
}
