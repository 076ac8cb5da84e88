//! What can stand where an em dash stood.

use super::Site;
use crate::language::grammar::{
    is_adverb, is_clause, is_function_word, is_past_tense, opens_with_clause,
};
use crate::language::lexicon::fixes::{CONTINUING, OPENERS_OF_TIME, RANGE_OPENERS};
use crate::language::lexicon::grammar::{
    AUXILIARIES, CONJUNCTIONS, DETERMINERS, INDEFINITE_ARTICLES, MODALS, OBJECTS, POINTERS,
    PREPOSITIONS, QUANTIFIERS, QUESTION_WORDS, SUBJECTS, SUBORDINATORS,
};
use crate::language::lexicon::words::VERBS;
use crate::language::{Language, LanguageVotes, Token, tokens};
use crate::rules::Fix;
use crate::text::words::is_quote_mark;
use crate::text::{Edit, Span};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    FullStop,
    Colon,
    Comma,
    Brackets,
    EnDash,
    Pause,
    Space,
}

pub fn fixes(site: &Site) -> Vec<Fix> {
    let (before, after) = site.neighbours();
    if is_in_price(site.text(), site.hit) || is_bullet(site) {
        return Vec::from_iter(en_dash(site, false));
    } else if let Some(fix) = range(site, &before, &after) {
        return vec![fix];
    }
    let lead = site.before().trim_end();
    if !lead.contains(char::is_alphanumeric) || lead.ends_with(['.', '!', '?', ':', ',', ';']) {
        let edit = match lead.contains(char::is_alphanumeric) {
            true => swap(site, site.hit, ""),
            false => Edit::delete(Span::new(
                site.hit.start,
                site.window.end - site.after().trim_start().len(),
            )),
        };
        return site.fix("Delete the dash".to_owned(), vec![edit], false).into_iter().collect();
    }
    let dashes = dashes_of_sentence(site);
    // Two dashes enclose an aside, and a full stop would cut the sentence in pieces.
    let are_paired = dashes.len().is_multiple_of(2) && !site.joins_lines();
    let pair = dashes.chunks(2).find(|it| are_paired && it.contains(&site.hit));
    let is_one_of_many = dashes.len() > 1 && pair.is_none();
    let dashes = pair.unwrap_or(std::slice::from_ref(&site.hit));
    let marks = match dashes {
        _ if site.language == Language::German => vec![Mark::EnDash, Mark::Comma, Mark::Pause],
        _ if is_one_of_many || site.joins_lines() => vec![Mark::EnDash, Mark::Comma],
        [first, second] => {
            let words = |start, end| tokens(site.text(), Span::new(start, end));
            let (lead, rest) =
                (words(site.sentence.start, first.start), words(second.end, site.sentence.end));
            for_aside(&lead, &words(first.end, second.start), &rest)
        }
        _ => for_break(&before, &after),
    };
    let is_safe = |mark| mark == Mark::EnDash && is_plain_german(site, &before, &after);
    marks.into_iter().filter_map(|mark| fix(site, dashes, mark, is_safe(mark))).collect()
}

fn en_dash(site: &Site, is_safe: bool) -> Option<Fix> {
    let edits = vec![Edit::replace(site.hit, "–")];
    site.fix("Replace the dash with an en dash".to_owned(), edits, is_safe)
}

/// In "4,— €" it stands for the cents.
fn is_in_price(text: &str, dash: Span) -> bool {
    let lead = text[..dash.start].strip_suffix([',', '.']);
    lead.is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()))
}

/// It opens a line that follows one with no full stop, which another mark would pull up to that line.
fn is_bullet(site: &Site) -> bool {
    site.block.line_starts.binary_search(&site.hit.start).is_ok() && !site.starts_sentence()
}

/// "1990—1995", "$5 — $10", "Monday—Friday". In "we opened in 2019—3 years late" the figures only meet.
fn range(site: &Site, before: &[Token], after: &[Token]) -> Option<Fix> {
    let is_term = |it: &&Token| it.is_word();
    let (first, second) = (before.iter().rfind(is_term)?, after.iter().find(is_term)?);
    let gap = &site.text()[first.span.end..second.span.start];
    let is_tight = gap.len() == site.hit.len();
    let is_day =
        |it: &Token| it.is_capitalized() && (it.text.ends_with("day") || it.text.ends_with("tag"));
    let is_short = |it: &Token| it.is_capitalized() && it.text.len() <= 3 && !is_function_word(it);
    let are_days =
        is_day(first) && is_day(second) || is_tight && is_short(first) && is_short(second);
    let is_announced =
        before.iter().rev().filter(is_term).nth(1).is_some_and(|it| it.is(RANGE_OPENERS));
    let (Some(from), Some(to)) = (leading_number(first), leading_number(second)) else {
        return en_dash(site, false).filter(|_| are_days);
    };
    // Hours and times start again: "9—5", "10:15—10:45".
    let ascends = from < to || from <= 24 && (is_tight || first.text.contains(':'));
    if !ascends || gap.contains([',', '.', ')', '"', '”']) {
        return None;
    }
    let are_years = from >= 1000
        && to < 2200
        && !after.get(1).is_some_and(|it| it.is_word() && !is_function_word(it));
    en_dash(site, is_tight && from < to && (is_announced || are_years))
}

fn leading_number(word: &Token) -> Option<u64> {
    word.text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// A pause between words of a sentence that is German by its own words. "Köln—Bonn" is a route.
fn is_plain_german(site: &Site, before: &[Token], after: &[Token]) -> bool {
    let (Some(previous), Some(next)) = (before.last(), after.first()) else { return false };
    let is_spaced = previous.span.end < site.hit.start && site.hit.end < next.span.start;
    let is_pause = is_spaced || next.text.starts_with(char::is_lowercase);
    LanguageVotes::of(&site.text()[site.sentence]).winner() == Some(Language::German)
        && site.text()[site.hit] == *"—"
        && previous.is_word()
        && next.is_word()
        && is_pause
}

/// `lead` and `rest` are the sentence on each side of it.
fn for_aside(lead: &[Token], aside: &[Token], rest: &[Token]) -> Vec<Mark> {
    let continues = aside.first().is_some_and(|it| it.is(CONJUNCTIONS));
    let starts_anew = rest.first().is_some_and(|it| it.is([SUBJECTS, POINTERS]));
    // Brackets part nothing, so they fit only where the sentence needs no pause: after its subject.
    let follows_subject = !is_clause(lead)
        && rest.first().is_some_and(|it| it.is([AUXILIARIES, VERBS]) || is_past_tense(it));
    if aside.iter().any(|it| it.is("(") || it.is(")")) || is_clause(lead) && starts_anew {
        vec![Mark::EnDash, Mark::Comma]
    } else if !aside.iter().any(|it| it.is(",")) && (continues || !is_clause(aside)) {
        vec![Mark::Comma, Mark::Brackets, Mark::EnDash]
    } else if follows_subject {
        vec![Mark::Brackets, Mark::EnDash]
    } else {
        vec![Mark::EnDash, Mark::Brackets]
    }
}

/// The marks that can stand between two English parts of a sentence, best first.
fn for_break(before: &[Token], after: &[Token]) -> Vec<Mark> {
    let Some(lead) = Lead::of(before) else { return vec![Mark::EnDash] };
    let next = after.iter().find(|it| it.is_word());
    // "The answer is — oak", but not "where they are — in the shed".
    let completes = next.is_none_or(|it| !it.is([CONJUNCTIONS, PREPOSITIONS]) && !it.is("not"));
    let dangles = lead.wants_more && completes && !opens_with_clause(after);
    let is_whole = lead.is_clause && !dangles;
    let Some(next) = next else {
        return if is_whole { vec![Mark::FullStop, Mark::Pause] } else { vec![Mark::Pause] };
    };
    let has_colon = before.iter().chain(after).any(|it| it.is(":"));
    let colon = if has_colon { Mark::EnDash } else { Mark::Colon };
    let follows_quotation = before.last().is_some_and(|it| it.text.starts_with(is_quote_mark));
    // Where the words do not show which mark is right, an en dash is.
    let best = if follows_quotation && next.is_capitalized() {
        Mark::EnDash
    } else if dangles {
        Mark::Space
    } else if starts_sentence(next, after) {
        lead.before_sentence(next, after, colon)
    } else {
        lead.before_phrase(next, after, colon)
    };
    let others = [Mark::EnDash, Mark::Comma, Mark::FullStop, Mark::Pause].into_iter();
    let fits = |&mark: &Mark| mark != best && (mark != Mark::FullStop || is_whole);
    [best].into_iter().chain(others.filter(fits)).collect()
}

/// Whether the words after a dash could stand alone. "Like oak dried in a kiln" only looks so.
fn starts_sentence(next: &Token, after: &[Token]) -> bool {
    let is_phrase = next.is(PREPOSITIONS) && !after.iter().any(|it| it.is(SUBJECTS));
    opens_with_clause(after) && !next.is(CONJUNCTIONS) && !next.is("which") && !is_phrase
}

/// The words before a dash.
struct Lead {
    is_clause: bool,
    /// They only open a sentence: "If it rains", "Sadly", "Look".
    leads_in: bool,
    /// They point at what follows: "I know this", "Let me tell you", "Here's the rule".
    announces: bool,
    /// They end on an article, a conjunction or an auxiliary.
    wants_more: bool,
    has_comma: bool,
    has_modal: bool,
    is_one_verb: bool,
}

impl Lead {
    fn of(words: &[Token]) -> Option<Lead> {
        let first = words.iter().find(|it| it.is_word())?;
        let last = words.iter().rfind(|it| it.is_word())?;
        let has_comma = words.iter().any(|it| it.is(","));
        let is_clause = is_clause(words) && (has_comma || !first.is(OPENERS_OF_TIME));
        let opens = first.is([SUBORDINATORS, PREPOSITIONS, CONJUNCTIONS]) || is_adverb(first);
        let is_article = last.is(DETERMINERS) && !last.is("one") && !last.text.ends_with("thing");
        let has_pair = |a: &str, b: &str| words.windows(2).any(|it| it[0].is(a) && it[1].is(b));
        Some(Lead {
            is_clause,
            leads_in: opens && !is_clause,
            announces: last.is("this")
                || has_pair("here", "'s")
                || last.is("you") && has_pair("tell", "you"),
            wants_more: is_article || last.is([CONJUNCTIONS, AUXILIARIES]),
            has_comma,
            has_modal: words.iter().any(|it| it.is(MODALS) || it.is("'ll") || it.is("to")),
            is_one_verb: words.len() == 1 && first.is(VERBS),
        })
    }

    /// `colon` is an en dash where the sentence has a colon already.
    fn before_sentence(&self, next: &Token, after: &[Token], colon: Mark) -> Mark {
        // "a joint called a scarf, which is long" only looks like a sentence.
        let may_name = next.is(INDEFINITE_ARTICLES) && after.iter().any(|it| it.is(","));
        if self.announces || self.is_clause && may_name {
            colon
        } else if self.has_modal && next.is(VERBS) {
            // In "I'll test it — drop it on the floor" the second half gives no order.
            Mark::EnDash
        } else if self.is_clause {
            Mark::FullStop
        } else if !self.leads_in {
            colon
        } else if self.has_comma {
            // Its main clause may have come already, and a comma would then splice two.
            Mark::EnDash
        } else {
            Mark::Comma
        }
    }

    fn before_phrase(&self, next: &Token, after: &[Token], colon: Mark) -> Mark {
        let is_plain_word = !is_function_word(next) && !is_adverb(next) && !next.is(CONTINUING);
        let is_participle = next.is_gerund() || is_past_tense(next);
        let names = next.is([DETERMINERS, QUANTIFIERS, POINTERS, QUESTION_WORDS])
            && !next.is(CONTINUING)
            || next.is("no") && after.len() > 4
            || is_plain_word && !is_participle;
        // "just swap the blade", "rather than wait, we cut"
        let hides_order = is_adverb(next)
            && after.len() > 4
            && !is_function_word(&after[1])
            && after[2].is([DETERMINERS, OBJECTS]);
        let may_be_clause = hides_order || self.is_clause && has_main_clause_after_comma(after);
        if next.is([CONJUNCTIONS, SUBORDINATORS]) || next.is("which") {
            Mark::Comma
        } else if next.is(AUXILIARIES) || next.is("who") {
            Mark::EnDash
        } else if (self.leads_in || self.is_one_verb) && !self.announces {
            Mark::Comma
        } else if names {
            colon
        } else if may_be_clause || next.is_capitalized() {
            Mark::EnDash
        } else {
            Mark::Comma
        }
    }
}

fn has_main_clause_after_comma(words: &[Token]) -> bool {
    let comma = words.iter().position(|it| it.is(","));
    comma.is_some_and(|at| is_clause(&words[at + 1..]))
}

fn fix(site: &Site, dashes: &[Span], mark: Mark, is_safe: bool) -> Option<Fix> {
    let (sign, one, two) = match mark {
        Mark::FullStop => (".", "a full stop", "full stops"),
        Mark::Colon => (":", "a colon", "colons"),
        Mark::Comma => (",", "a comma", "commas"),
        Mark::Brackets => (")", "a bracket", "brackets"),
        Mark::EnDash => (" –", "an en dash", "en dashes"),
        Mark::Pause => ("..", "a pause (..)", "pauses (..)"),
        Mark::Space => ("", "a space", "spaces"),
    };
    let mut edits: Vec<Edit> = dashes.iter().map(|&dash| swap(site, dash, sign)).collect();
    if mark == Mark::Brackets {
        let aside = site.text()[dashes[0].end..].trim_start();
        edits[0] =
            Edit::replace(Span::new(edits[0].span.start, site.text().len() - aside.len()), " (");
    } else if mark == Mark::FullStop {
        edits.extend(site.capitalize(site.hit.end));
    }
    let title = match dashes.len() {
        1 => format!("Replace the dash with {one}"),
        _ => format!("Replace both dashes with {two}"),
    };
    site.fix(title, edits, is_safe)
}

/// The dashes that are flagged in the hit's sentence.
fn dashes_of_sentence(site: &Site) -> Vec<Span> {
    let sentence = site.block.source(site.sentence);
    let findings = &site.analysis.findings;
    let within = findings[findings.partition_point(|it| it.span.start < sentence.start)..].iter();
    let dashes = within
        .take_while(|it| it.span.start < sentence.end)
        .filter(|it| it.rule.id == site.finding.rule.id);
    dashes.map(|it| site.block.local(it.span)).filter(|&it| !is_in_price(site.text(), it)).collect()
}

/// Puts `mark` right after the word before the dash. A space or line break after the dash stays.
fn swap(site: &Site, dash: Span, mark: &str) -> Edit {
    let text = site.text();
    let start = text[..dash.start].trim_end().len();
    let rest = &text[dash.end..site.window.end.max(dash.end)];
    let closes =
        rest.strip_prefix(is_quote_mark).is_some_and(|it| !it.starts_with(char::is_alphanumeric));
    let needs_space =
        !rest.is_empty() && !rest.starts_with([' ', ')', '.', ',', '?', '!']) && !closes;
    Edit::replace(
        Span::new(start, dash.end),
        format!("{mark}{}", if needs_space { " " } else { "" }),
    )
}
