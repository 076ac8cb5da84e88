//! A stretch of a source, word by word, and where a quotation of it may start and end.

use std::ops::Range;

use super::Found;
use super::figures::is_figure;
use super::index::SourceFile;
use super::words::{BREAK, GAP, Pause, Weight, Word, mark_optional, words};
use crate::language::lexicon::quotations::{
    AFTER_IDLE_NEGATIONS, CARRIERS, CLAUSE_OPENERS, FIGURE_HEDGES, HEDGES, NEGATING_PREFIXES,
    NEGATIONS, SCALES, TAKEN_AS_TRUE,
};
use crate::language::{Language, LanguageVotes};
use crate::text::Span;
use crate::text::words::is_quote_mark;

pub struct Window<'a> {
    pub file: &'a SourceFile,
    pub words: Vec<Word>,
    pub language: Language,
    /// Automatic captions are not.
    pub is_punctuated: bool,
}

/// How many words a negation reaches over.
const REACH: usize = 4;

impl<'a> Window<'a> {
    pub fn new(file: &'a SourceFile, span: Span) -> Window<'a> {
        let language = LanguageVotes::of(&file.text[span]).winner().unwrap_or_default();
        let mut words = words(&file.text, span, language);
        let marks = file.text[span].matches(['.', ',', '?', '!']).count();
        let is_punctuated = marks * 40 >= words.len();
        let hesitates = words.iter().any(|it| it.weight == Weight::Hesitation);
        let is_speech = hesitates || !is_punctuated || file.work_at(span.start).is_speech;
        mark_optional(&mut words, &file.text, is_speech);
        Window { file, words, language, is_punctuated }
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        Span::new(self.words[range.start].span.start, self.words[range.end - 1].span.end)
    }

    fn pause_before(&self, at: usize) -> Pause {
        self.words.get(at).map_or(Pause::Gap, |it| it.pause)
    }

    /// Whether one person says all of `range`, and nothing is missing from it.
    pub fn is_one_turn(&self, range: Range<usize>) -> bool {
        let speaker = |word: &Word| self.file.mark_at(word.span.start).speaker;
        self.words[range]
            .windows(2)
            .all(|it| it[1].pause < Pause::Gap && speaker(&it[0]) == speaker(&it[1]))
    }

    /// The word from `floor` on that turns round or limits what starts at `start`.
    pub fn qualifier_before(&self, start: usize, floor: usize) -> Option<usize> {
        let first = &self.words[start];
        let mut earlier = (floor..start).rev().filter(|&at| self.words[at].is_meant());
        let nearest = earlier.clone().next()?;
        let (last, pause) = (
            &self.words[nearest],
            self.words[nearest + 1..=start].iter().map(|it| it.pause).max()?,
        );
        if first.is_in(&CLAUSE_OPENERS) && !last.qualifies() || pause > Pause::Comma {
            return None;
        }
        let is_hyphenated = &self.file.text[last.span.end..first.span.start] == "-";
        let is_part = is_hyphenated && last.is_in(&NEGATING_PREFIXES)
            || is_figure(first, self.language)
                && (last.is_in(&FIGURE_HEDGES)
                    || last.key == "minus"
                    || !first.has_digit() && is_figure(last, self.language))
            || first.key == "a" && last.key == "half";
        let opens_sentence = nearest == 0 || last.pause > Pause::Comma;
        let is_month = last.key == "may" && self.file.text[last.span].starts_with('M');
        if is_part && pause == Pause::None
            || last.is_in(&HEDGES) && !is_month && (pause == Pause::None || opens_sentence)
        {
            return Some(nearest);
        }
        let mut next = start;
        for at in earlier.by_ref().take(REACH) {
            let word = &self.words[at];
            // German sets a comma in "Ich glaube nicht, dass".
            if self.words[next].pause > Pause::None && self.words[next].key != "dass"
                || word.is_in(&CLAUSE_OPENERS)
            {
                return None;
            }
            if word.is_in(&TAKEN_AS_TRUE)
                && self.words[next..=start].iter().any(|it| matches!(&*it.key, "that" | "dass"))
            {
                return None;
            }
            if word.is_in(&NEGATIONS) {
                let is_idle = self.words[next].is_in(&AFTER_IDLE_NEGATIONS)
                    || first.is_in(&CLAUSE_OPENERS) && !self.is_punctuated;
                return (!is_idle).then_some(at);
            }
            if !self.is_punctuated && !word.is_in(&CARRIERS) {
                return None;
            }
            next = at;
        }
        None
    }

    /// The word before `ceiling` that turns round or changes what ends before `end`.
    pub fn qualifier_after(&self, end: usize, ceiling: usize) -> Option<usize> {
        let goes_on = |&at: &usize| {
            self.words[at].pause == Pause::None && !self.words[at].is_in(&CLAUSE_OPENERS)
        };
        let mut clause = (end..ceiling).take_while(goes_on).filter(|&at| self.words[at].is_meant());
        let (last, nearest) = (&self.words[end - 1], clause.clone().next()?);
        let next = &self.words[nearest];
        let is_more = next.is_in(&SCALES)
            || !last.has_digit() && !next.has_digit() && is_figure(next, self.language);
        if is_more && is_figure(last, self.language) {
            return Some(nearest);
        }
        let denies = |&at: &usize| {
            let is_idle = self
                .words
                .get(at + 1)
                .is_some_and(|it| it.is_in(&AFTER_IDLE_NEGATIONS) && it.pause == Pause::None);
            // Without punctuation, most other negations start the next sentence.
            let word = &self.words[at];
            !is_idle
                && if self.is_punctuated {
                    word.is_in(&NEGATIONS) && !matches!(&*word.key, "without" | "ohne")
                } else {
                    word.key == "nicht"
                }
        };
        // German denies at the end of a clause.
        let reach = if self.language == Language::German && self.is_punctuated { REACH } else { 1 };
        clause.by_ref().take(reach).find(denies)
    }

    /// Widens `range` by up to so many words on each side within its sentences, and then until
    /// no qualifier is cut off.
    pub fn completed(&self, range: Range<usize>, before: usize, after: usize) -> Range<usize> {
        let Range { mut start, mut end } = range;
        let is_inside = |at: usize| at > 0 && self.pause_before(at) < Pause::Stop;
        let (floor, ceiling) = (start.saturating_sub(before), end + after);
        while start > floor && is_inside(start) {
            start -= 1;
        }
        while start < range.start && !self.words[start].is_meant() {
            start += 1;
        }
        while end < ceiling && is_inside(end) {
            end += 1;
        }
        while let Some(qualifier) = self.qualifier_before(start, 0) {
            // "Don't think" needs its "I".
            let opens_clause = |&at: &usize| at == 0 || self.words[at].pause > Pause::None;
            start = (qualifier.saturating_sub(REACH)..=qualifier)
                .rfind(opens_clause)
                .unwrap_or(qualifier.saturating_sub(1));
        }
        while let Some(qualifier) = self.qualifier_after(end, self.words.len()) {
            let ends_clause = |&at: &usize| self.pause_before(at) > Pause::None;
            end = (qualifier + 1..=qualifier + REACH).find(ends_clause).unwrap_or(qualifier + 1);
        }
        start..end
    }

    /// The whole sentences round `range`, or some words on each side where none are marked.
    pub fn sentences(&self, range: Range<usize>) -> Range<usize> {
        let margin = if self.is_punctuated { 40 } else { 8 };
        self.completed(range, margin, margin)
    }

    /// The words of `range` as a quotation gives them: with their punctuation, and with no "um".
    pub fn quotation(&self, range: &Range<usize>) -> String {
        let (text, span) = (&self.file.text, self.span(range));
        let (mut quotation, mut end, mut joint) = (String::new(), span.start, None);
        for word in &self.words[range.clone()] {
            let between = &text[std::mem::replace(&mut end, word.span.end)..word.span.start];
            if word.weight == Weight::Hesitation {
                joint = joint.filter(|it| *it != " ").or(Some(if between == ", " {
                    " "
                } else {
                    between
                }));
                continue;
            }
            let between = joint.take().filter(|_| word.pause < Pause::Stop).unwrap_or(between);
            if !quotation.is_empty() {
                quotation += &between.replace(GAP, " … ").replace(BREAK, " ");
                if word.pause == Pause::Stop && !between.contains(char::is_whitespace) {
                    quotation.push(' ');
                }
            }
            quotation += &text[word.span];
        }
        let is_open =
            |quotation: &str| quotation.matches(['"', '“', '”', '„', '«', '»']).count() % 2 == 1;
        if let Some(mark) = text[..span.start]
            .chars()
            .next_back()
            .filter(|&it| is_quote_mark(it) && is_open(&quotation))
        {
            quotation.insert(0, mark);
        }
        for mark in text[span.end..].chars().take(3) {
            let closes = is_quote_mark(mark) && is_open(&quotation)
                || mark == ')' && quotation.contains('(');
            if !closes && !matches!(mark, '.' | '!' | '?') {
                break;
            }
            quotation.push(mark);
        }
        quotation
    }

    /// `range` with its place, its speaker and the words around it.
    pub fn found(&self, range: &Range<usize>) -> Found {
        const AROUND: usize = 20;
        let (file, span) = (self.file, self.span(range));
        let is_joined = |&at: &usize| self.pause_before(at) < Pause::Gap;
        let earlier = (1..=range.start).rev().take(AROUND).take_while(is_joined).count();
        let later = (range.end..).take(AROUND).take_while(is_joined).count();
        let around = self.span(&(range.start - earlier..range.end + later));
        let end = around.end
            + file.text[around.end..].bytes().take_while(|it| b".!?".contains(it)).count();
        let shown = |start: usize, end: usize| {
            file.text[start..end].replace(GAP, " … ").replace(BREAK, " ")
        };
        let (mark, work) = (file.mark_at(span.start), file.work_at(span.start));
        let speakers: Vec<Option<&str>> =
            self.words[range.clone()].iter().map(|it| file.speaker_at(it.span.start)).collect();
        let main = speakers.chunk_by(PartialEq::eq).max_by_key(|it| it.len()).and_then(|it| it[0]);
        Found {
            file: file.name.clone(),
            path: file.path.clone(),
            title: work.title.clone(),
            author: main.or(super::names::writer(work)).map(str::to_owned),
            place: mark.place,
            line: mark.line,
            link: mark.link.as_deref().map(str::to_owned),
            before: shown(around.start, span.start),
            words: shown(span.start, span.end),
            after: shown(span.end, end),
        }
    }
}
