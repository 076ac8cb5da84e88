//! Habits that show only across several clauses or sentences.

use super::tokens::{Token, extent, tokens};
use crate::document::BlockKind;
use crate::rules::fold::Folded;
use crate::text::Span;
use crate::text::words::count_words;

/// Shorter sentences are fragments, which are on the preserve list.
const SHORTEST_SENTENCE: usize = 5;

/// Three sentences, or three parts of one, that start with the same words.
pub fn anaphora(folded: &Folded, _: BlockKind) -> Vec<Span> {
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
    let mut found: Vec<Span> = runs.map(|run| extent(&run[2][0], &run[2][1])).collect();
    for sentence in &sentences {
        let parts: Vec<&[Token]> = sentence.split(|it| it.is_in(&[",", ";"])).collect();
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
        && !word.is_in(&["and", "or", "und", "oder", "my"]);
    is_repeated.then(|| extent(start, third.get(1).filter(|it| it.is_word()).unwrap_or(&third[0])))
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
pub fn simile_pile(folded: &Folded, _: BlockKind) -> Vec<Span> {
    const REACH: usize = 2;
    const NO_SIMILE: &[&str] = &[
        "would",
        "'d",
        "i",
        "we",
        "you",
        "they",
        "to",
        "n't",
        "not",
        "something",
        "things",
        "more",
    ];
    let (mut found, mut latest) = (Vec::new(), None);
    if !folded.text.contains("like a")
        && !folded.text.contains("as if")
        && !folded.text.contains("as though")
    {
        return found;
    }
    for (index, &sentence) in folded.sentences().iter().enumerate() {
        for words in tokens(&folded.text, sentence).windows(4) {
            let is_simile =
                words[1].is("like") && words[2].is_in(&["a", "an"]) && !words[0].is_in(NO_SIMILE)
                    || words[1].is("as") && words[2].is_in(&["if", "though"]);
            if is_simile && latest.replace(index).is_some_and(|earlier| index - earlier <= REACH) {
                found.push(extent(&words[1], &words[3]));
            }
        }
    }
    found
}
