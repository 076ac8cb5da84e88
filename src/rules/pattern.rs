//! One pattern of a rule: a regex over folded prose, the frame that it needs, and its fixes.

use std::cell::OnceCell;

use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input, PatternID};
use serde::Deserialize;

use super::MAX_FINDINGS;
use super::fold::Folded;
use super::lazy_regex::LazyRegex;
use super::senses::Sense;
use crate::language::Language;
use crate::text::Span;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pattern {
    /// Every match holds one keyword of each list, so no other block needs the pattern compiled or
    /// run. The build derives them.
    pub keywords: Vec<Vec<String>>,
    /// Ignores case. A group named `hit` narrows the finding to that part of the match.
    #[serde(rename = "match")]
    pub regex: LazyRegex,
    frame: Frame,
    /// In any of these the words mean something else.
    except: Vec<Frame>,
    /// Marks the hit's sentences whole, if they are short and quote nobody.
    whole_sentences: bool,
    /// Replaces the rule's advice.
    pub advice: Option<String>,
    /// Best first.
    fixes: Vec<FixTemplate>,
}

/// The place of a hit in its sentence. All that is given has to hold.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Frame {
    /// What the hit itself holds.
    hit: Option<LazyRegex>,
    /// What the sentence must or must not end with before the hit, start with after it, or hold.
    before: Option<LazyRegex>,
    not_before: Option<LazyRegex>,
    after: Option<LazyRegex>,
    not_after: Option<LazyRegex>,
    sentence: Option<LazyRegex>,
    not_sentence: Option<LazyRegex>,
    sense: Option<Sense>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FixTemplate {
    /// `${name}` stands for a group of the match. Empty removes the hit and mends its sentence.
    to: String,
    removes_sentence: bool,
    safe: bool,
    /// The fix is offered only in a sentence of this language, and only in its frame.
    language: Option<Language>,
    frame: Frame,
}

/// Other words for a hit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacement {
    pub text: String,
    /// The hit's whole sentence goes instead.
    pub removes_sentence: bool,
    pub is_safe: bool,
    pub language: Option<Language>,
}

/// How far a frame looks, so that a sentence without end costs no more than another.
const FRAME_REACH: usize = 240;

impl Pattern {
    /// Reports each hit as a span of the folded text. Given the text that was folded, it works out
    /// the replacements too.
    pub fn find(
        &self,
        folded: &Folded,
        original: Option<&str>,
        mut report: impl FnMut(Span, Vec<Replacement>),
    ) {
        let compiled = self.regex.compiled("", "");
        let (regex, text) = (&compiled.regex, compiled.haystack(folded));
        let mut names = regex.group_info().pattern_names(PatternID::ZERO).flatten();
        let has_groups = names.any(|name| name == "hit" || original.is_some());
        let (mut from, mut reported) = (0, 0);
        while from < text.len() && reported <= MAX_FINDINGS {
            let rest = Input::new(text).range(from..);
            let Some(whole) = compiled.with_cache(|it| regex.search_with(it, &rest)) else { break };
            let groups = has_groups.then(|| {
                let mut groups = regex.create_captures();
                let input = Input::new(text).range(whole.range()).anchored(Anchored::Yes);
                compiled.with_cache(|it| regex.search_captures_with(it, &input, &mut groups));
                groups
            });
            let narrowed = groups.as_ref().and_then(|it| it.get_group_by_name("hit"));
            let hit = Span::from(narrowed.unwrap_or(whole.span()).range());
            from = hit.end.max(from + 1);
            let place = Place { folded, hit, reach: OnceCell::new() };
            let holds = |frame: &Frame| frame.holds(&place);
            if hit.is_empty() || !holds(&self.frame) || self.except.iter().any(holds) {
                continue;
            }
            let mut replacements = Vec::new();
            if let Some(original) = original {
                let fixes = self.fixes.iter().filter(|fix| holds(&fix.frame));
                replacements.extend(fixes.map(|fix| fix.fill(groups.as_ref(), folded, original)));
            }
            reported += 1;
            let marked =
                if self.whole_sentences { folded.short_sentences_around(hit) } else { hit };
            report(marked, replacements);
        }
    }

    #[cfg(test)]
    pub fn regexes(&self) -> impl Iterator<Item = &LazyRegex> {
        let frames = self.fixes.iter().map(|it| &it.frame).chain(&self.except).chain([&self.frame]);
        let guards = frames.flat_map(|it| {
            let Frame { hit, before, not_before, after, not_after, sentence, not_sentence, .. } =
                it;
            [hit, before, not_before, after, not_after, sentence, not_sentence]
        });
        guards.flatten().chain([&self.regex])
    }
}

impl FixTemplate {
    fn fill(&self, groups: Option<&Captures>, folded: &Folded, original: &str) -> Replacement {
        let mut parts = self.to.split("${");
        let mut text = parts.next().unwrap_or("").to_owned();
        for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
            let group = groups.and_then(|groups| groups.get_group_by_name(name));
            text += group.map_or("", |group| &original[folded.original(group.range().into())]);
            text += rest;
        }
        let FixTemplate { removes_sentence, safe, language, .. } = *self;
        Replacement { text, removes_sentence, is_safe: safe, language }
    }
}

impl Frame {
    fn holds(&self, place: &Place) -> bool {
        let Place { folded, hit, .. } = *place;
        passes(&self.hit, &None, |it| it.finds("", "", folded, hit))
            && passes(&self.before, &self.not_before, |it| {
                it.finds("", r"\z", folded, Span::new(place.reach().start, hit.start))
            })
            && passes(&self.after, &self.not_after, |it| {
                it.finds(r"\A", "", folded, Span::new(hit.end, place.reach().end))
            })
            && passes(&self.sentence, &self.not_sentence, |it| {
                it.finds("", "", folded, place.reach())
            })
            && self.sense.is_none_or(|sense| sense.holds(&folded.text, place.reach(), hit))
    }
}

fn passes(
    wanted: &Option<LazyRegex>,
    unwanted: &Option<LazyRegex>,
    test: impl Fn(&LazyRegex) -> bool,
) -> bool {
    wanted.as_ref().is_none_or(&test) && !unwanted.as_ref().is_some_and(&test)
}

struct Place<'a> {
    folded: &'a Folded,
    hit: Span,
    reach: OnceCell<Span>,
}

impl Place<'_> {
    /// The hit's sentence, as far as a frame looks.
    fn reach(&self) -> Span {
        *self.reach.get_or_init(|| {
            let sentence = self.folded.sentences_around(self.hit);
            let start = sentence.start.max(self.hit.start.saturating_sub(FRAME_REACH));
            Span::new(start, sentence.end.min(self.hit.end + FRAME_REACH))
        })
    }
}
