//! One sentence, read for its facts and for the words that set how far it goes.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::names;
use super::report::Subject;
use crate::document::Sentence;
use crate::language::dictionary::{is_ordinary, ungraded};
use crate::language::lexicon::grammar::ARTICLES;
use crate::language::lexicon::names::BEFORE_NOUNS;
use crate::language::lexicon::preserve as lists;
use crate::language::lexicon::{Class, Phrase, endings, stance};
use crate::language::{FactKind, Language, Mention, Strength, Term, TermKind, Terms, figures};
use crate::text::{Span, SpanSet};

pub struct Statement<'a> {
    pub sentence: Sentence<'a>,
    pub language: Language,
    pub tokens: Terms<'a>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    pub markers: Vec<Marker>,
    /// For each token, what it is about, if anything. A figure's first token has the figure's value.
    pub stems: Vec<Option<u64>>,
}

/// A phrase of `stance.txt`.
pub struct Marker {
    pub subject: Subject,
    pub sense: &'static str,
    pub is_weak: bool,
    pub tokens: Range<usize>,
}

/// Words further than this from a figure are not its owner.
const CLAUSE_REACH: usize = 16;
/// "One of" may stand this many tokens before its superlative.
const RANK_REACH: usize = 6;

impl<'a> Statement<'a> {
    pub fn read(sentence: Sentence<'a>, literals: &SpanSet, language: Language) -> Statement<'a> {
        let text = sentence.block.text.as_str();
        let (tokens, mut mentions) = figures(text, sentence.local, literals, language);
        let mut stems: Vec<Option<u64>> = tokens.iter().map(Term::stem).collect();
        let mut is_taken = vec![false; tokens.len()];
        for figure in mentions.iter().filter(|it| it.strength > Strength::Echo) {
            is_taken[figure.tokens.clone()].fill(true);
            stems[figure.tokens.clone()].fill(None);
            stems[figure.tokens.start] = Some(xxh3_64(figure.keys[0].as_bytes()));
        }
        let markers = markers(&tokens, &is_taken, language);
        mentions.extend(names::find(&tokens, &is_taken, language));
        mentions.sort_by_key(|it| it.tokens.start);
        Statement { sentence, language, tokens, mentions, markers, stems }
    }

    /// Where some tokens stand in the source.
    pub fn span(&self, tokens: &Range<usize>) -> Span {
        self.sentence.block.source(self.tokens.span(tokens))
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.word(at)
    }

    pub fn mention_at(&self, at: usize) -> Option<&Mention> {
        let next = self.mentions.partition_point(|it| it.tokens.start <= at);
        self.mentions[..next].last().filter(|it| it.tokens.contains(&at))
    }

    pub fn ends_clause(&self, at: usize) -> bool {
        let word = self.word(at);
        matches!(word, "" | "," | ";" | ":" | "." | "!" | "?" | "—" | "–" | "(" | ")")
            || self.tokens.is_of(at, lists::CLAUSE_OPENERS)
    }

    /// The stems of the clause around some tokens, without their own.
    pub fn clause(&self, tokens: &Range<usize>) -> Vec<u64> {
        let goes_on = |at: &usize| !self.ends_clause(*at);
        let reach = if self.ends_clause(tokens.start) { 0 } else { CLAUSE_REACH };
        let before = (0..tokens.start).rev().take(reach).take_while(goes_on);
        let after = (tokens.end..).take(CLAUSE_REACH).take_while(goes_on);
        before.chain(after).filter_map(|at| self.stems[at]).collect()
    }

    pub fn figures(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|it| it.kind != FactKind::Name && it.strength > Strength::Echo)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|it| it.kind == TermKind::Word).map(|it| &*it.word)
    }
}

fn markers(tokens: &Terms, is_figure: &[bool], language: Language) -> Vec<Marker> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let fits = |phrase: &Phrase| {
            (phrase.class == stance::IDIOM || subject_of(phrase.class).is_some())
                && (!is_figure[at] || phrase.class == stance::NEGATION)
                && (!phrase.needs_figure || is_figure.get(at + phrase.length()) == Some(&true))
        };
        let mut phrases = tokens.phrases(at, language, fits);
        // "Some 40 people" gives no share.
        if phrases.iter().any(|it| it.needs_figure && !it.is_weak) {
            phrases.retain(|it| it.needs_figure);
        }
        let is_free = phrases.iter().all(|it| it.length() == 1) && !is_figure[at];
        if is_free && let Some(is_firm) = superlative(tokens, at, language) {
            let before = tokens[at.saturating_sub(RANK_REACH)..at].windows(2);
            let is_shared = before.into_iter().any(|pair| {
                pair[0].token.is(lists::SHARING_A_RANK)
                    && (pair[1].word == "of" || pair[1].token.is(ARTICLES))
            });
            let (subject, sense) = (Subject::Ranking, if is_shared { "among" } else { "top" });
            found.push(Marker { subject, sense, tokens: at..at + 1, is_weak: !is_firm });
            at += 1;
            continue;
        }
        let end = at + phrases.first().map_or(1, |it| it.length());
        // "So" gives a cause only where it starts a clause.
        let gives_cause = tokens[at].word == "so"
            && at > 0
            && tokens[at - 1].word == ","
            && language == Language::English;
        for phrase in phrases {
            let Some(subject) = subject_of(phrase.class) else { continue };
            let is_weak = phrase.is_weak && !gives_cause;
            found.push(Marker { subject, sense: phrase.sense(), tokens: at..end, is_weak });
        }
        at = end;
    }
    found
}

fn subject_of(class: Class) -> Option<Subject> {
    Some(match class {
        stance::NEGATION => Subject::Negation,
        stance::CERTAINTY => Subject::Certainty,
        stance::BOUND => Subject::Bound,
        stance::RANKING => Subject::Ranking,
        stance::QUANTIFIER => Subject::Quantifier,
        stance::CONDITION => Subject::Condition,
        stance::CAUSE => Subject::Cause,
        stance::ATTRIBUTION => Subject::Attribution,
        stance::DIRECTION => Subject::Direction,
        stance::SIGNATURE => Subject::Signature,
        _ => return None,
    })
}

/// Whether a superlative is a firm ranking, as in "the hardest", or a loose one, as in "matters
/// most". There is no answer for any other word.
fn superlative(tokens: &Terms, at: usize, language: Language) -> Option<bool> {
    let (word, previous) = (tokens.word(at), tokens.word(at.checked_sub(1)?));
    if lists::NOT_SUPERLATIVES.contains(word) || tokens.is_capitalized(at) {
        return None;
    }
    if language == Language::German {
        let mut bare = endings::GERMAN.iter().filter_map(|it| word.strip_suffix(it));
        let is_one =
            BEFORE_NOUNS.contains(previous) && bare.any(|it| it.len() > 4 && it.ends_with("st"));
        return is_one.then_some(true);
    }
    let is_firm = lists::BEFORE_A_SUPERLATIVE.contains(previous);
    let is_one = match word {
        // Anywhere else it is a share: "most cups".
        "most" => {
            let is_last = tokens.get(at + 1).is_none_or(|it| it.kind == TermKind::Symbol);
            is_firm || is_last || lists::BEING.contains(previous)
        }
        _ => word
            .strip_suffix("est")
            .into_iter()
            .flat_map(ungraded)
            .any(|it| is_ordinary(&it, language)),
    };
    is_one.then_some(is_firm)
}
