//! Judges the words that an alignment leaves over.

use std::ops::Range;

use super::Difference;
use super::alignment::{Pair, align};
use super::excerpt::{Excerpt, Joint};
use super::figures::is_figure;
use super::window::Window;
use super::words::{Pause, Word};
use crate::language::lexicon::quotations::{NEGATING_PREFIXES, NEGATIONS, REPLACEABLE};
use crate::text::Span;

/// An excerpt against one place in a source.
pub struct Comparison<'a> {
    pub window: Window<'a>,
    pub pairs: Vec<Pair>,
    pub cost: u32,
    /// None if the excerpt is faithful.
    pub differences: Vec<Difference>,
    /// The source's words that the excerpt stands for, parted where it cuts fairly.
    pub parts: Vec<Range<usize>>,
}

impl<'a> Comparison<'a> {
    /// None if they have no word in common.
    pub fn of(excerpt: &Excerpt, window: Window<'a>) -> Option<Comparison<'a>> {
        let (pairs, cost) = align(excerpt, &window);
        let (first, last) = (pairs.first()?, pairs.last()?);
        let meant =
            |range: Range<usize>| excerpt.words[range].iter().filter(|it| it.is_meant()).count();
        let (head, tail) = (0..first.excerpt.start, last.excerpt.end..excerpt.words.len());
        // Words in place of the excerpt's own are rarely just as many.
        let room = |words: usize| if words == 0 { 0 } else { words + 3 };
        let whole = window.completed(
            first.source.start..last.source.end,
            room(meant(head.clone())),
            room(meant(tail.clone())),
        );
        let judge = Judge { excerpt, window: &window };

        let mut differences = Vec::from_iter(judge.edge(head, whole.start..first.source.start, 0));
        let mut parts = vec![whole.clone()];
        for two in pairs.windows(2) {
            let (ours, theirs) =
                (two[0].excerpt.end..two[1].excerpt.start, two[0].source.end..two[1].source.start);
            let is_cut = excerpt.joints[ours.start..=ours.end].iter().any(|it| it.is_cut);
            match judge.middle(ours, theirs.clone()) {
                Some(difference) => differences.push(difference),
                None if is_cut && !theirs.is_empty() => {
                    parts.last_mut()?.end = theirs.start;
                    parts.push(theirs.end..whole.end);
                }
                None => {}
            }
        }
        differences.extend(judge.edge(tail, last.source.end..whole.end, excerpt.words.len()));
        Some(Comparison { window, pairs, cost, differences, parts })
    }

    pub fn range(&self) -> Range<usize> {
        self.parts[0].start..self.parts[self.parts.len() - 1].end
    }

    pub fn span(&self) -> Span {
        self.window.span(&self.range())
    }

    /// What the source says in place of the excerpt.
    pub fn true_words(&self, excerpt: &Excerpt) -> String {
        let quoted = |part| match self.window.is_punctuated {
            true => self.window.quotation(part),
            false => self.punctuated(excerpt, part),
        };
        self.parts.iter().map(quoted).collect::<Vec<_>>().join(" … ")
    }

    /// Bare captions, with the writer's capitals and commas wherever their words were right.
    fn punctuated(&self, excerpt: &Excerpt, part: &Range<usize>) -> String {
        let (mut text, mut last) = (String::new(), None::<usize>);
        for at in part.clone() {
            let word = &self.window.words[at];
            let pair =
                self.pairs.iter().find(|it| it.source == (at..at + 1) && it.excerpt.len() == 1);
            let ours = pair.map(|it| it.excerpt.start).filter(|&it| it > 0 || at == part.start);
            let follows = |it: &usize| {
                last.is_some_and(|last| last + 1 == *it) && excerpt.joints[*it].insertion.is_empty()
            };
            match ours {
                None if !word.is_meant() => continue,
                None => text.extend([" ", &self.window.file.text[word.span]]),
                Some(ours) if follows(&ours) => {
                    text += &excerpt.text
                        [excerpt.words[ours - 1].span.end..excerpt.words[ours].span.end]
                }
                Some(ours) => text.extend([" ", &excerpt.text[excerpt.words[ours].span]]),
            }
            last = ours;
        }
        text.trim_start().to_owned()
    }

    /// The excerpt's words in the longest stretch that both have.
    pub fn longest_run(&self) -> Range<usize> {
        let adjoin = |a: &Pair, b: &Pair| {
            a.excerpt.end == b.excerpt.start
                && !self.window.words[a.source.end..b.source.start].iter().any(Word::is_meant)
        };
        let run = self.pairs.chunk_by(adjoin).max_by_key(|it| it.len()).expect("one at least");
        run[0].excerpt.start..run[run.len() - 1].excerpt.end
    }

    /// How much of the excerpt is the source's, from 0 to 1, and how many letters that is. Long
    /// words count for more, as short ones meet by chance.
    pub fn likeness(&self, excerpt: &Excerpt) -> (f32, usize) {
        let letters = |words: &[Word]| {
            words.iter().filter(|it| it.is_meant()).map(|it| it.key.len().min(8)).sum::<usize>()
        };
        let shared: usize =
            self.pairs.iter().map(|it| letters(&excerpt.words[it.excerpt.clone()])).sum();
        let (start, end) =
            (self.pairs[0].source.start, self.pairs[self.pairs.len() - 1].source.end);
        let theirs: usize = self
            .parts
            .iter()
            .map(|it| letters(&self.window.words[it.start.max(start)..it.end.min(end)]))
            .sum();
        // Tidying drops more words than it adds.
        (shared as f32 / letters(&excerpt.words).max(theirs * 3 / 4).max(1) as f32, shared)
    }
}

struct Judge<'a> {
    excerpt: &'a Excerpt<'a>,
    window: &'a Window<'a>,
}

impl Judge<'_> {
    /// Before the first pair or after the last. `joint` is the outermost.
    fn edge(&self, ours: Range<usize>, theirs: Range<usize>, joint: usize) -> Option<Difference> {
        let (joint, source) = (&self.excerpt.joints[joint], &self.window.words[theirs.clone()]);
        let has_own_words = self.excerpt.words[ours.clone()].iter().any(Word::is_meant);
        // "[She didn't] think" keeps the negation that "I don't think" has.
        let keeps_qualifier = !joint.insertion.is_empty()
            && source.iter().any(Word::qualifies)
            && is_as_qualified(&joint.insertion, source);
        if has_own_words || !theirs.is_empty() && !keeps_qualifier {
            return Some(self.changed(ours, theirs));
        }
        (!keeps_qualifier && !self.is_fair_insertion(joint, &[]))
            .then(|| self.inserted(joint, theirs))
    }

    /// Between two pairs.
    fn middle(&self, ours: Range<usize>, theirs: Range<usize>) -> Option<Difference> {
        let words = &self.window.words;
        let joints = &self.excerpt.joints[ours.start..=ours.end];
        let dropped: Vec<Word> =
            words[theirs.clone()].iter().filter(|it| it.is_meant()).cloned().collect();
        let inserting = joints.iter().find(|it| !it.insertion.is_empty());
        if self.excerpt.words[ours.clone()].iter().any(Word::is_meant) {
            return Some(self.changed(ours, theirs));
        }
        let pauses = || words[theirs.start..=theirs.end].iter().map(|it| it.pause);
        if joints.iter().any(|it| it.is_cut) {
            let is_short_aside = dropped.len() <= 4 && pauses().all(|it| it == Pause::None);
            let hidden = (self.window.qualifier_after(theirs.start, theirs.end))
                .or_else(|| self.window.qualifier_before(theirs.end, theirs.start))
                .or_else(|| {
                    theirs
                        .clone()
                        .find(|&at| is_short_aside && words[at].is_meant() && words[at].qualifies())
                });
            if let Some(at) = hidden {
                return Some(Difference::Hidden(self.window.file.text[words[at].span].to_owned()));
            }
            return inserting
                .filter(|it| !self.is_fair_insertion(it, &[]))
                .map(|it| self.inserted(it, 0..0));
        }
        if pauses().any(|it| it == Pause::Gap) {
            return Some(Difference::Joined);
        }
        match inserting {
            Some(joint) if self.is_fair_insertion(joint, &dropped) => None,
            Some(joint) => Some(self.inserted(joint, theirs)),
            None if dropped.is_empty() => None,
            None => Some(self.changed(ours, theirs)),
        }
    }

    /// Brackets may explain, name what a pronoun means, or mend a form or a mishearing.
    fn is_fair_insertion(&self, joint: &Joint, replaced: &[Word]) -> bool {
        const MOST_REPLACED: usize = 4;
        let inserted = &joint.insertion;
        let language = self.window.language;
        // A longer remark has a negation for its own ends.
        let is_remark = inserted.len() > 3 && !replaced.iter().any(Word::qualifies);
        if replaced.len() > MOST_REPLACED || !is_remark && !is_as_qualified(inserted, replaced) {
            return false;
        }
        let names_something =
            inserted.iter().any(|it| self.excerpt.text[it.span].starts_with(char::is_uppercase));
        let may_go = |word: &Word| {
            let is_negated = |a: &Word, b: &Word| {
                a.key.strip_suffix(&b.key).is_some_and(|it| NEGATING_PREFIXES.contains(it))
            };
            if is_figure(word, language) {
                return inserted.iter().any(|it| it.key == word.key);
            }
            if inserted.iter().any(|it| is_negated(it, word) || is_negated(word, it)) {
                return false;
            }
            let is_name = word.pause < Pause::Stop
                && self.window.file.text[word.span].starts_with(char::is_uppercase);
            let is_other_form =
                inserted.iter().any(|it| strsim::jaro_winkler(&it.key, &word.key) >= 0.8);
            word.is_in(&REPLACEABLE)
                || word.qualifies()
                || is_name
                || names_something
                || is_other_form
        };
        replaced.iter().all(may_go)
    }

    fn changed(&self, ours: Range<usize>, theirs: Range<usize>) -> Difference {
        let written = shown(self.excerpt.text, &self.excerpt.words[ours]);
        Difference::Changed {
            written,
            said: shown(&self.window.file.text, &self.window.words[theirs]),
        }
    }

    fn inserted(&self, joint: &Joint, theirs: Range<usize>) -> Difference {
        let words = shown(self.excerpt.text, &joint.insertion).replace(['[', ']'], "");
        Difference::Changed {
            written: format!("[{words}]"),
            said: shown(&self.window.file.text, &self.window.words[theirs]),
        }
    }
}

/// Whether both deny or neither does, and both hedge or neither does.
fn is_as_qualified(a: &[Word], b: &[Word]) -> bool {
    let stance = |words: &[Word]| {
        (words.iter().any(|it| it.is_in(&NEGATIONS)), words.iter().any(Word::qualifies))
    };
    stance(a) == stance(b)
}

/// From the first word that is meant to the last.
fn shown(text: &str, words: &[Word]) -> String {
    match (words.iter().find(|it| it.is_meant()), words.iter().rfind(|it| it.is_meant())) {
        (Some(first), Some(last)) => text[first.span.start..last.span.end].to_owned(),
        _ => String::new(),
    }
}
