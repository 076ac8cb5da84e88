//! One pattern of a rule: a regex over folded prose, the context that it needs, and its fixes.

use std::cell::OnceCell;
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::util::{captures::Captures, syntax};
use regex_automata::{Anchored, Input, PatternID};
use serde::Deserialize;

use super::fold::{Folded, fold};
use super::{MAX_FINDINGS, Mend};
use crate::language::Language;
use crate::text::Span;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pattern {
    /// The pattern is compiled and run only on a block that holds one of these, in any case.
    pub keywords: Vec<String>,
    /// Ignores case. A group named `hit` narrows the finding to that part of the match.
    #[serde(rename = "match")]
    pub regex: LazyRegex,
    /// What the sentence must or must not end with before the hit, start with after it, or hold.
    before: Option<LazyRegex>,
    not_before: Option<LazyRegex>,
    after: Option<LazyRegex>,
    not_after: Option<LazyRegex>,
    sentence: Option<LazyRegex>,
    not_sentence: Option<LazyRegex>,
    /// Marks the hit's sentences whole, if they are short and quote nobody.
    whole_sentences: bool,
    /// Replaces the rule's advice.
    pub advice: Option<String>,
    /// Best first.
    fixes: Vec<FixTemplate>,
    pub mend: Option<Mend>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FixTemplate {
    /// `${name}` stands for a group of the match. Empty removes the hit and mends its sentence.
    to: String,
    safe: bool,
    /// The fix is offered only in a sentence of this language, or only where the guards hold.
    language: Option<Language>,
    /// What the hit itself must match.
    hit: Option<LazyRegex>,
    before: Option<LazyRegex>,
    not_before: Option<LazyRegex>,
    after: Option<LazyRegex>,
    not_after: Option<LazyRegex>,
}

/// Other words for a hit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub text: String,
    pub is_safe: bool,
    pub language: Option<Language>,
}

/// How far a guard looks, so that a sentence without end costs no more than another.
const GUARD_REACH: usize = 240;
const SHORT_SENTENCES: usize = 90;

impl Pattern {
    /// Reports each hit in `folded` as a span of the text that was folded. Given that text, it
    /// works out the replacements too.
    pub fn find(
        &self,
        folded: &Folded,
        original: Option<&str>,
        mut report: impl FnMut(Span, Vec<Replacement>),
    ) {
        let (regex, text) = (self.regex.compiled("", ""), folded.text.as_bytes());
        let mut from = 0;
        let has_groups = regex
            .group_info()
            .pattern_names(PatternID::ZERO)
            .flatten()
            .any(|name| name == "hit" || original.is_some());
        let mut reported = 0;
        while from < text.len() && reported <= MAX_FINDINGS {
            let Some(whole) = regex.find(Input::new(text).range(from..)) else { break };

            let groups = has_groups.then(|| {
                let mut groups = regex.create_captures();
                regex.captures(
                    Input::new(text).range(whole.range()).anchored(Anchored::Yes),
                    &mut groups,
                );
                groups
            });
            let hit = Span::from(
                groups
                    .as_ref()
                    .and_then(|it| it.get_group_by_name("hit"))
                    .unwrap_or(whole.span())
                    .range(),
            );
            let context = Context { folded, hit, reach: OnceCell::new() };
            let is_hit = !hit.is_empty()
                && context.is_before(&self.before, &self.not_before)
                && context.is_after(&self.after, &self.not_after)
                && passes(&self.sentence, &self.not_sentence, |it| {
                    it.finds("", "", context.sentence())
                });
            if is_hit {
                reported += 1;
                let (context, groups) = (&context, groups.as_ref());
                let replacements = original.into_iter().flat_map(|original| {
                    let fixes = self.fixes.iter().filter(|fix| fix.applies(context));
                    fixes.map(move |fix| fix.fill(groups, folded, original))
                });
                let whole = self.whole_sentences.then(|| folded.sentences_around(hit));
                let is_plain =
                    |it: &Span| it.len() <= SHORT_SENTENCES && !folded.text[*it].contains('"');
                report(
                    folded.original(whole.filter(is_plain).unwrap_or(hit)),
                    replacements.collect(),
                );
            }
            from = hit.end.max(from + 1);
        }
    }

    #[cfg(test)]
    pub fn regexes(&self) -> impl Iterator<Item = &LazyRegex> {
        let own = [
            &self.before,
            &self.not_before,
            &self.after,
            &self.not_after,
            &self.sentence,
            &self.not_sentence,
        ];
        let fixes = self
            .fixes
            .iter()
            .flat_map(|it| [&it.hit, &it.before, &it.not_before, &it.after, &it.not_after]);
        own.into_iter().chain(fixes).flatten().chain([&self.regex])
    }
}

impl FixTemplate {
    fn applies(&self, context: &Context) -> bool {
        passes(&self.hit, &None, |it| it.finds("", "", &context.folded.text[context.hit]))
            && context.is_before(&self.before, &self.not_before)
            && context.is_after(&self.after, &self.not_after)
    }

    fn fill(&self, groups: Option<&Captures>, folded: &Folded, original: &str) -> Replacement {
        let mut parts = self.to.split("${");
        let mut text = parts.next().unwrap_or("").to_owned();
        for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
            let group = groups.and_then(|groups| groups.get_group_by_name(name));
            text += group.map_or("", |group| &original[folded.original(group.range().into())]);
            text += rest;
        }
        Replacement { text, is_safe: self.safe, language: self.language }
    }
}

struct Context<'a> {
    folded: &'a Folded,
    hit: Span,
    reach: OnceCell<Span>,
}

impl Context<'_> {
    fn reach(&self) -> Span {
        *self.reach.get_or_init(|| {
            let sentence = self.folded.sentences_around(self.hit);
            let start = sentence.start.max(self.hit.start.saturating_sub(GUARD_REACH));
            Span::new(start, sentence.end.min(self.hit.end + GUARD_REACH))
        })
    }

    fn sentence(&self) -> &str {
        &self.folded.text[self.reach()]
    }

    fn is_before(&self, wanted: &Option<LazyRegex>, unwanted: &Option<LazyRegex>) -> bool {
        passes(wanted, unwanted, |it| {
            it.finds("", r"\z", &self.folded.text[self.reach().start..self.hit.start])
        })
    }

    fn is_after(&self, wanted: &Option<LazyRegex>, unwanted: &Option<LazyRegex>) -> bool {
        passes(wanted, unwanted, |it| {
            it.finds(r"\A", "", &self.folded.text[self.hit.end..self.reach().end])
        })
    }
}

fn passes(
    wanted: &Option<LazyRegex>,
    unwanted: &Option<LazyRegex>,
    test: impl Fn(&LazyRegex) -> bool,
) -> bool {
    wanted.as_ref().is_none_or(&test) && !unwanted.as_ref().is_some_and(&test)
}

/// A regex over folded text that is compiled on first use. In one of several lines, line breaks
/// and indents are not part of it.
/// `^` and `$` match at a passage's ends.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct LazyRegex {
    source: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for LazyRegex {
    fn from(source: String) -> LazyRegex {
        LazyRegex { source, compiled: OnceLock::new() }
    }
}

impl LazyRegex {
    /// Whether it matches between two anchors, which must be the same on every call.
    fn finds(&self, prefix: &str, suffix: &str, text: &str) -> bool {
        self.compiled(prefix, suffix).is_match(text.as_bytes())
    }

    fn compiled(&self, prefix: &str, suffix: &str) -> &Regex {
        self.compiled.get_or_init(|| self.compile(prefix, suffix).expect("valid rule data"))
    }

    pub fn compile(&self, prefix: &str, suffix: &str) -> anyhow::Result<Regex> {
        let source: String = match self.source.contains('\n') {
            true => self.source.lines().map(str::trim_start).collect(),
            false => self.source.clone(),
        };
        let syntax = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .case_insensitive(true)
            .multi_line(true);
        // The keywords have done a prefilter's job, and these would take most of the time to compile.
        let engines =
            Regex::config().auto_prefilter(false).onepass(false).dfa(false).utf8_empty(false);
        let source = format!("{prefix}(?:{}){suffix}", fold(&source));
        Ok(Regex::builder().syntax(syntax).configure(engines).build(&source)?)
    }
}
