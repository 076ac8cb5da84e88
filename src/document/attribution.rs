//! Whether the words around a quotation give it to someone else, and to whom.

use super::cues::Cues;
use super::cues::directions::credited_name;
use super::prose::{MarkKind, Prose};
use crate::language::dictionary::is_common_english;
use crate::language::lexicon::attribution::{
    BEFORE_NOUNS, BEFORE_ORDERS, CONVERSING_VERBS, LEADS_AFTER_A_NAME, NO_AUTHORS, NO_NAMES,
    OWN_SUBJECTS, PERSONAL_PRONOUNS, PERSONS, SPEECH_LEADS, SPEECH_VERBS, WORKS,
};
use crate::language::{normalized, sentences};
use crate::text::Span;
use crate::text::words::{is_quote_mark, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribution {
    /// The speaker's name, in the block's text.
    pub name: Option<Span>,
    pub speaker: Speaker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// "The sign", "people".
    Vague,
    /// A side of a conversation, in a story or a demo: "Sam asks", "ChatGPT says".
    InDialogue,
    /// Someone whom the text does not name: "a man came in, and he said".
    Private,
    /// A particular person or work: "Ada Brandt", "my teacher".
    Cited,
}

impl Attribution {
    pub fn cited(name: Option<Span>) -> Attribution {
        Attribution { name, speaker: Speaker::Cited }
    }

    fn is_specific(&self) -> bool {
        self.speaker != Speaker::Vague
    }
}

const REACH: usize = 200;
/// How many words may lie between a verb and an upright quotation.
const VERB_DISTANCE: usize = 6;

/// `from` is where the quotation before it ends.
pub fn of(
    prose: &Prose,
    cues: &Cues,
    quote: Span,
    from: usize,
    is_italic: bool,
) -> Option<Attribution> {
    let text = prose.text.as_str();
    let reach = quote.widened(REACH, text);
    let lead = lead_of(prose, cues, Span::new(reach.start.max(from), quote.start));
    let after = Span::new(quote.end, reach.end);
    let distance = if is_italic || text[lead].ends_with(':') { usize::MAX } else { VERB_DISTANCE };
    credit(prose, quote, after, is_italic)
        .or_else(|| Clause::of(text, lead).attribution(distance, true))
        .or_else(|| trailing(text, quote, after, is_italic))
        .or_else(|| owner(text, lead))
}

/// "As Mara puts it:" at the end of a block.
pub fn announced(prose: &Prose, cues: &Cues) -> Option<Attribution> {
    let text = prose.text.as_str();
    if !text.ends_with(':') {
        return None;
    }
    let lead = lead_of(prose, cues, Span::at(text.len()).widened(REACH, text));
    let by_verb = Clause::of(text, lead).attribution(VERB_DISTANCE, true);
    by_verb.filter(Attribution::is_specific).or_else(|| owner(text, lead))
}

/// The sentence that ends where `before` does, without a label: "**Say:**" gives nothing away.
fn lead_of(prose: &Prose, cues: &Cues, before: Span) -> Span {
    let before = Span::new(before.start.max(cues.text_start(before.end)), before.end);
    sentences(&prose.text[before])
        .last()
        .map_or(Span::at(before.end), |it| it.shifted(before.start))
}

/// A name after a dash, or a link to the source.
fn credit(prose: &Prose, quote: Span, after: Span, is_italic: bool) -> Option<Attribution> {
    let rest = prose.text[after].trim_start_matches([' ', ',', '.']);
    let credit = rest.trim_start_matches(['—', '–', '―', '-', '~', '(', ' ']);
    let start = after.end - credit.len();
    let is_linked = prose.marks_from(Span::new(quote.start.saturating_sub(1), start)).any(|mark| {
        let holds_quote = mark.span.start <= quote.start + 3 && mark.span.end + 3 >= quote.end;
        mark.kind == MarkKind::Link
            && (holds_quote
                || mark.span.start == start
                    && (credit.len() < rest.len() || mark.span.end == prose.text.len()))
    });
    let next_line = prose.line_starts.get(prose.line_starts.partition_point(|&it| it <= start));
    let line_end = next_line.map_or(after.end, |it| after.end.min(it - 1));
    let dashed = prose.text.get(after.end - rest.len()..line_end).and_then(credited_name);
    let in_brackets = || {
        let name = rest.strip_prefix('(')?.split([',', ')']).next()?;
        let is_name = name
            .split(' ')
            .all(|it| it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase));
        let is_dated =
            rest.split(')').next()?.contains(|c: char| c.is_ascii_digit()) && rest.contains(',');
        (is_name && (name.contains(' ') && is_italic || is_dated)).then_some(name)
    };
    let name = dashed.or_else(in_brackets).map(|name| Span::new(start, start + name.len()));
    // Linked words that end in no full stop are the title of what they link to.
    let is_cited = name.is_some() || last_character(&prose.text[quote]) == Some('.');
    let speaker = if is_cited { Speaker::Cited } else { Speaker::Vague };
    (name.is_some() || is_linked).then_some(Attribution { name, speaker })
}

/// Inside a quotation's marks.
fn last_character(quotation: &str) -> Option<char> {
    quotation.trim_end_matches(is_quote_mark).chars().next_back()
}

/// `"…," she said`, and `„…“, so Jonas`.
fn trailing(text: &str, quote: Span, after: Span, is_italic: bool) -> Option<Attribution> {
    let rest = text[after].trim_start_matches([' ', ',']);
    let clause = sentences(rest).first().map_or("", |&span| &rest[span]);
    let clause = clause.split(['"', '“', '„', '«', '»']).next()?;
    // It introduces the next quotation.
    if clause.trim_end().ends_with(':') && rest.starts_with(char::is_uppercase) {
        return None;
    }
    let mut clause = Clause::of(text, Span::new(0, clause.len()).shifted(after.end - rest.len()));
    if text[after].starts_with(", so ") && clause.words.len() <= 5 {
        return clause.name_after(0).map(|name| Attribution::cited(Some(name)));
    }
    let is_joined = match last_character(&text[quote]) {
        _ if text[after].starts_with(',') => true,
        Some('.') => false,
        // `"Why?" She said nothing.`
        Some('?' | '!') => !rest.starts_with(char::is_uppercase) || clause.is_name(0),
        _ => true,
    };
    if !is_italic {
        clause.words.truncate(if is_joined && !rest.starts_with(['.', '(']) { 5 } else { 0 });
    }
    clause.attribution(usize::MAX, false).filter(|it| is_italic || it.is_specific())
}

/// "From Ines Keller's diary:"
fn owner(text: &str, lead: Span) -> Option<Attribution> {
    let clause = Clause::of(text, lead);
    let is_owner =
        |at: &usize| *at > 0 && clause.words[*at].1.ends_with("'s") && clause.is_name(*at);
    let last = (0..clause.words.len()).rfind(is_owner).filter(|_| text[lead].ends_with(':'))?;
    let names_a_work = (last + 1..clause.words.len()).any(|at| WORKS.contains(clause.word(at)));
    names_a_work.then(|| Attribution::cited(clause.name_ending(last)))
}

struct Clause<'a> {
    text: &'a str,
    words: Vec<(Span, String)>,
}

impl Clause<'_> {
    fn of(text: &str, span: Span) -> Clause<'_> {
        let words = words(&text[span]).map(|word| word.shifted(span.start));
        Clause { text, words: words.map(|word| (word, normalized(&text[word]).into())).collect() }
    }

    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |(_, word)| word)
    }

    /// By a verb among the last `distance` words whose subject is not the writer.
    fn attribution(&self, distance: usize, is_lead: bool) -> Option<Attribution> {
        (0..self.words.len()).rev().take(distance).find_map(|at| {
            let before = || (at.saturating_sub(3)..at).map(|it| self.word(it));
            if SPEECH_LEADS.contains(self.word(at)) {
                let follows_name = LEADS_AFTER_A_NAME.contains(self.word(at));
                let name = self.name_after(at).or(self.name_before(at).filter(|_| follows_name))?;
                return Some(Attribution { name: Some(name), speaker: self.named_speaker(name) });
            }
            if !SPEECH_VERBS.contains(self.word(at)) {
                return None;
            }
            let previous = before().next_back();
            let is_own = before().rev().take(2).any(|it| OWN_SUBJECTS.contains(it))
                || matches!(self.word(at + 1), "ich" | "wir")
                || matches!(previous, Some("my" | "our"));
            let is_order = previous.map_or(is_lead, |it| {
                BEFORE_ORDERS.contains(it) && !self.word(at).ends_with(['d', 's', 'e'])
            });
            let name = self
                .name_before(at)
                .or_else(|| self.name_after(at).filter(|_| !self.has_subject(at)));
            (!is_own && !is_order).then(|| Attribution { name, speaker: self.speaker(at, name) })
        })
    }

    fn speaker(&self, verb: usize, name: Option<Span>) -> Speaker {
        let near = || (verb.saturating_sub(3)..verb + 2).map(|it| self.word(it));
        let is_pronoun = near().any(|it| PERSONAL_PRONOUNS.contains(it));
        match name {
            None if !near().any(|it| PERSONS.contains(it)) => Speaker::Vague,
            _ if CONVERSING_VERBS.contains(self.word(verb)) => Speaker::InDialogue,
            Some(name) => self.named_speaker(name),
            None if is_pronoun && !self.follows_full_name() => Speaker::Private,
            None => Speaker::Cited,
        }
    }

    fn named_speaker(&self, name: Span) -> Speaker {
        let is_first = self.words[0].0 == name;
        let name = normalized(&self.text[name]);
        if name.rsplit(' ').next().is_some_and(|it| NO_AUTHORS.contains(it)) {
            Speaker::InDialogue
        } else if is_first && is_common_english(&name) {
            // "Everybody" has its capital from its place.
            Speaker::Private
        } else {
            Speaker::Cited
        }
    }

    /// Whether a "he" or "she" can stand for someone whom the text has just named in full.
    fn follows_full_name(&self) -> bool {
        let start = self.words[0].0.start;
        let reach = Span::at(start).widened(REACH, self.text);
        let earlier = Clause::of(self.text, Span::new(reach.start, start));
        let mut names = (0..earlier.words.len()).filter_map(|at| earlier.name_ending(at));
        names.any(|name| self.text[name].contains(' '))
    }

    /// In "she told Paul", Paul is not the speaker. In "dann sagte Paul" he is.
    fn has_subject(&self, verb: usize) -> bool {
        verb > 0
            && (PERSONS.contains(self.word(verb - 1)) || !NO_NAMES.contains(self.word(verb - 1)))
    }

    fn is_name(&self, at: usize) -> bool {
        let is_capitalized = self
            .words
            .get(at)
            .is_some_and(|(span, _)| self.text[*span].starts_with(char::is_uppercase));
        is_capitalized && !NO_NAMES.contains(self.word(at)) && !OWN_SUBJECTS.contains(self.word(at))
    }

    /// "Ines Keller once said"
    fn name_before(&self, verb: usize) -> Option<Span> {
        let last = (verb.saturating_sub(3)..verb)
            .rev()
            .take_while(|&at| !NO_NAMES.contains(self.word(at)) || self.word(at) == "once")
            .find(|&at| self.is_name(at))?;
        self.name_ending(last)
    }

    fn name_after(&self, verb: usize) -> Option<Span> {
        let first = (verb + 1..verb + 3).find(|&at| self.is_name(at))?;
        self.name_ending((first..self.words.len()).take_while(|&at| self.is_name(at)).last()?)
    }

    /// The run of capitalised words up to `last`, unless it is one noun after its article.
    fn name_ending(&self, last: usize) -> Option<Span> {
        let is_joined = |at: usize| {
            at == last || &self.text[self.words[at].0.end..self.words[at + 1].0.start] == " "
        };
        let first = (0..=last).rev().take_while(|&at| self.is_name(at) && is_joined(at)).last()?;
        let follows_article = first > 0 && BEFORE_NOUNS.contains(self.word(first - 1));
        (first < last || !follows_article)
            .then(|| Span::new(self.words[first].0.start, self.words[last].0.end))
    }
}
