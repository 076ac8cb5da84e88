//! A figure with what it counts, and whether two figures count the same thing.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::language::lexicon::{counting, preserve, stance};
use crate::language::{Class, FactKind, Language, Mention, Strength, TermKind, Terms, figures};
use crate::text::{Span, SpanSet};

/// A noun stands at most this many words after its number.
const NOUN_REACH: usize = 3;
/// Words further than this from a figure say nothing of it.
const REACH: usize = 24;
/// How far "about" and "nearly" may miss.
const ROUNDING: f64 = 0.15;

#[derive(Debug)]
pub struct Counted {
    /// In the block's text, as is `sentence`.
    pub span: Span,
    pub sentence: Span,
    pub mention: Mention,
    /// For a bare number, the stems of its noun's attributes and then of the noun.
    thing: Vec<u64>,
    /// The stems of the other words in its clause, and in its sentence.
    clause: Vec<u64>,
    context: Vec<u64>,
    /// The dates, rates and words such as "first" that say of which time it speaks.
    occasion: Vec<u64>,
    is_now: bool,
    is_past: bool,
    /// It is not wished for, supposed, asked or denied.
    is_asserted: bool,
    /// "about", "over" and so on.
    bound: Option<&'static str>,
}

/// The figures of one sentence of `text`. `literals`, such as code, hold none.
pub fn read(text: &str, sentence: Span, literals: &SpanSet, language: Language) -> Vec<Counted> {
    let (terms, mut mentions) = figures(text, sentence, literals, language);
    mentions.retain(|it| it.strength > Strength::Echo);
    let mut stems: Vec<Option<u64>> = Vec::new();
    if !mentions.is_empty() {
        let is_timing = |at| terms.is_of(at, counting::NOW) || terms.is_of(at, counting::OCCASIONS);
        stems.extend((0..terms.len()).map(|at| terms[at].stem().filter(|_| !is_timing(at))));
    }
    mentions.iter().for_each(|it| stems[it.tokens.clone()].fill(None));
    let reader = Reader { terms: &terms, mentions: &mentions, stems, language, sentence };
    (0..mentions.len()).map(|index| reader.counted(index)).collect()
}

struct Reader<'a> {
    terms: &'a Terms<'a>,
    mentions: &'a [Mention],
    stems: Vec<Option<u64>>,
    language: Language,
    sentence: Span,
}

impl Reader<'_> {
    fn counted(&self, index: usize) -> Counted {
        let (mention, terms) = (&self.mentions[index], self.terms);
        let own = &mention.tokens;
        let near = own.start.saturating_sub(REACH)..(own.end + REACH).min(terms.len());
        let clause = self.clause(own, &near);
        let bound = self.bound(own.start);
        let thing = if mention.measure.is_empty() { self.thing(index) } else { Vec::new() };
        let stems = |range: Range<usize>| {
            let is_bound = |at: &usize| bound.as_ref().is_some_and(|it| it.1.contains(at));
            let stems = range.filter(|at| !is_bound(at)).filter_map(|at| self.stems[at]);
            stems.filter(|stem| !thing.contains(stem)).collect()
        };
        let has =
            |range: &Range<usize>, class: Class| range.clone().any(|at| terms.is_of(at, class));
        let is_participle =
            |at| self.language == Language::English && terms.word(at).ends_with("ed");
        Counted {
            span: terms.span(own),
            sentence: self.sentence,
            mention: mention.clone(),
            clause: stems(clause.clone()),
            context: stems(near.clone()),
            occasion: self.occasion(index, &clause),
            is_now: has(&clause, counting::NOW),
            is_past: has(&clause, counting::PAST) || clause.clone().any(is_participle),
            is_asserted: !has(&(near.start..clause.end), counting::SUPPOSING)
                && !has(&(clause.start..own.start), counting::DENYING)
                && terms.word(terms.len() - 1) != "?",
            bound: bound.as_ref().map(|it| it.0),
            thing,
        }
    }

    fn clause(&self, own: &Range<usize>, near: &Range<usize>) -> Range<usize> {
        let is_edge = |&at: &usize| {
            matches!(self.terms.word(at), "," | ";" | ":" | "—" | "–" | "(" | ")")
                || self.terms.is_of(at, preserve::CLAUSE_OPENERS)
        };
        let start = (near.start..own.start).rfind(is_edge).map_or(near.start, |at| at + 1);
        start..(own.end..near.end).find(is_edge).unwrap_or(near.end)
    }

    fn bound(&self, figure: usize) -> Option<(&'static str, Range<usize>)> {
        (figure.saturating_sub(3)..figure).find_map(|at| {
            let is_bound = |it: &crate::language::lexicon::Phrase| {
                it.class == stance::BOUND && !it.is_weak && at + it.length() == figure
            };
            Some((self.terms.phrases(at, self.language, is_bound).first()?.sense(), at..figure))
        })
    }

    /// "7 of our 41 customers" and "41 customers, and 7 of them" both count customers.
    fn thing(&self, index: usize) -> Vec<u64> {
        let end = self.mentions[index].tokens.end;
        if !self.terms.is_of(end, counting::PARTITIVES) {
            return self.noun_at(end);
        }
        let is_small = |at: &usize| self.terms.is(*at, TermKind::Word) && self.stems[*at].is_none();
        let next = self.mentions.get(index + 1).filter(|it| it.tokens.start <= end + NOUN_REACH);
        let start = (end..end + NOUN_REACH).find(|at| !is_small(at)).unwrap_or(end);
        let refers_back = (end..end + 2).any(|at| self.terms.is_of(at, counting::BACK_REFERENCES));
        match (next, index.checked_sub(1)) {
            (_, Some(earlier)) if refers_back => self.noun_at(self.mentions[earlier].tokens.end),
            _ if refers_back => Vec::new(),
            (Some(whole), _) => self.noun_at(whole.tokens.end),
            (None, _) => self.noun_at(start),
        }
    }

    fn noun_at(&self, start: usize) -> Vec<u64> {
        let words = self.stems.get(start..).unwrap_or_default().iter().take(NOUN_REACH);
        let mut stems: Vec<u64> = words.map_while(|stem| *stem).collect();
        let is_noun = |at: usize| match self.language {
            Language::German => self.terms.is_capitalized(at),
            Language::English => {
                self.terms.word(at).ends_with('s') || self.terms.is_of(at, counting::PLURALS)
            }
        };
        stems.truncate((start..start + stems.len()).position(is_noun).unwrap_or(0) + 1);
        stems
    }

    fn occasion(&self, index: usize, clause: &Range<usize>) -> Vec<u64> {
        let is_time = |it: &Mention| {
            it.kind == FactKind::Date || matches!(it.measure, "year" | "rate" | "rank")
        };
        let is_now = |it: &Mention| self.terms.is_of(it.tokens.start, counting::NOW);
        let around = index.saturating_sub(REACH)..(index + REACH).min(self.mentions.len());
        let others = around.filter(|&at| at != index).map(|at| &self.mentions[at]);
        let times = others.filter(|it| is_time(it) && !is_now(it)).map(|it| it.keys[0].as_str());
        let words = clause.clone().filter(|&at| self.terms.is_of(at, counting::OCCASIONS));
        times.chain(words.map(|at| self.terms.word(at))).map(|it| xxh3_64(it.as_bytes())).collect()
    }
}

impl Counted {
    /// Whether it is stated as a fact, and so can be wrong.
    pub fn is_claim(&self) -> bool {
        self.is_asserted
            && self.mention.strength == Strength::Firm
            && self.mention.measure != "rate"
    }

    /// Whether both can be true of one thing.
    pub fn agrees_with(&self, other: &Counted) -> bool {
        let tells = |one: &Mention, other: &Mention| {
            one.keys.iter().any(|key| other.keys.contains(key) || other.parts.contains(key))
        };
        tells(&self.mention, &other.mention) || self.admits(other) || other.admits(self)
    }

    fn admits(&self, other: &Counted) -> bool {
        let Some(((own, unit), (value, other_unit))) = self.value().zip(other.value()) else {
            return false;
        };
        unit == other_unit
            && match self.bound {
                Some("about" | "nearly") => (own - value).abs() <= ROUNDING * own.abs(),
                Some("over" | "at least") => value >= own,
                Some("under" | "at most") => value <= own,
                _ => false,
            }
    }

    /// In its base unit.
    pub fn value(&self) -> Option<(f64, &str)> {
        let key = &self.mention.keys[0];
        let (number, unit) = key.split_once(' ').unwrap_or((key, ""));
        Some((number.parse().ok()?, unit))
    }

    /// Figures with different subjects never count the same thing.
    pub fn subject(&self) -> (&'static str, Option<u64>) {
        (self.mention.measure, self.thing.last().copied())
    }

    /// How much speaks for it counting the same as a figure of the notes, if enough does.
    pub fn likeness(&self, noted: &Counted) -> Option<usize> {
        let is_within = |one: &[u64], other: &[u64]| one.iter().all(|it| other.contains(it));
        let shared =
            |one: &[u64], other: &[u64]| one.iter().filter(|it| other.contains(it)).count();
        let is_other_time = !is_within(&self.occasion, &noted.occasion)
            || self.is_now && !noted.is_now && (noted.is_past || !noted.occasion.is_empty())
            || self.is_past && noted.is_now;
        if self.subject() != noted.subject() || is_other_time || !noted.is_claim() {
            return None;
        }
        let (own, theirs) = (&self.clause, &noted.clause);
        let in_clause = shared(own, theirs);
        let says_no_more = !own.is_empty() && is_within(own, &noted.context);
        let is_same = if self.thing.is_empty() {
            // A unit says little: "a new saddle costs" is not "a new frame costs".
            says_no_more && in_clause > 0 || theirs.len() > 1 && is_within(theirs, own)
        } else {
            let says_no_less =
                is_within(theirs, &self.context) && (in_clause > 0 || own.is_empty());
            // "12 new customers" may be some of the 41.
            is_within(&self.thing, &noted.thing) && (says_no_more || says_no_less || in_clause > 1)
        };
        is_same.then_some(in_clause)
    }
}
