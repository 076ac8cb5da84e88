//! What can stand where an em dash stood.

use super::Site;
use crate::language::grammar::{
    is_adverb, is_clause, is_function_word, is_past_tense, opens_with_clause,
};
use crate::language::lexicon::fixes::{CONTINUING, RANGE_OPENERS};
use crate::language::lexicon::grammar::{
    ADVERBS, AUXILIARIES, CONJUNCTIONS, DETERMINERS, OBJECTS, POINTERS, PREPOSITIONS, QUANTIFIERS,
    QUESTION_WORDS, SUBORDINATORS,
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
    if let Some(fix) = range(site, &before, &after) {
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
    let are_paired = dashes.len().is_multiple_of(2);
    let pair = dashes.chunks(2).find(|it| are_paired && it.contains(&site.hit));
    let is_one_of_many = dashes.len() > 1 && pair.is_none();
    let dashes = pair.unwrap_or(std::slice::from_ref(&site.hit));
    let marks = match dashes {
        _ if site.language == Language::German => vec![Mark::EnDash, Mark::Comma, Mark::Pause],
        [first, second] => for_aside(&tokens(site.text(), Span::new(first.end, second.start))),
        _ if is_one_of_many => vec![Mark::EnDash, Mark::Comma],
        _ => for_break(&before, &after),
    };
    let is_safe = |mark| mark == Mark::EnDash && is_plain_german(site, &before, &after);
    marks.into_iter().filter_map(|mark| fix(site, dashes, mark, is_safe(mark))).collect()
}

/// "1990—1995". In "we opened in 2019—3 years late" the figures only meet.
fn range(site: &Site, before: &[Token], after: &[Token]) -> Option<Fix> {
    let (first, second) = (before.last()?, after.first()?);
    let (from, to): (u64, u64) = (first.text.parse().ok()?, second.text.parse().ok()?);
    if first.span.end < site.hit.start || site.hit.end < second.span.start || from >= to {
        return None;
    }
    let is_announced = before.iter().rev().nth(1).is_some_and(|it| it.is(RANGE_OPENERS));
    let are_years = from >= 1000
        && to < 2200
        && !after.get(1).is_some_and(|it| it.is_word() && !is_function_word(it));
    let edits = vec![Edit::replace(site.hit, "–")];
    site.fix("Replace the dash with an en dash".to_owned(), edits, is_announced || are_years)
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

fn for_aside(aside: &[Token]) -> Vec<Mark> {
    let continues = aside.first().is_some_and(|it| it.is(CONJUNCTIONS));
    if aside.iter().any(|it| it.is("(") || it.is(")")) {
        return vec![Mark::EnDash, Mark::Comma];
    } else if aside.iter().any(|it| it.is(",")) || is_clause(aside) && !continues {
        return vec![Mark::Brackets, Mark::EnDash];
    }
    vec![Mark::Comma, Mark::Brackets, Mark::EnDash]
}

/// The marks that can stand between two English parts of a sentence, best first.
fn for_break(before: &[Token], after: &[Token]) -> Vec<Mark> {
    let last = before.iter().rfind(|it| it.is_word());
    let (Some(first), Some(last)) = (before.iter().find(|it| it.is_word()), last) else {
        return vec![Mark::EnDash];
    };
    let is_article = last.is(DETERMINERS) && !last.is("one") && !last.text.ends_with("thing");
    let wants_more = is_article || last.is([CONJUNCTIONS, AUXILIARIES]);
    let goes_on = after.first().is_none_or(|it| !it.is(CONJUNCTIONS) && !it.is("not"));
    let dangles = wants_more && goes_on && !opens_with_clause(after);
    let is_whole = is_clause(before) && !dangles;
    let Some(next) = after.iter().find(|it| it.is_word()) else {
        return if is_whole { vec![Mark::FullStop, Mark::Pause] } else { vec![Mark::Pause] };
    };
    let carries_on = next.is([CONJUNCTIONS, SUBORDINATORS, PREPOSITIONS, CONTINUING]);
    let is_sentence = opens_with_clause(after) && !next.is(CONJUNCTIONS) && !next.is("which");
    let opens = first.is([SUBORDINATORS, PREPOSITIONS, ADVERBS, CONJUNCTIONS]);
    let is_call = before.len() == 1 && first.is(VERBS) && !is_sentence;
    let is_lead_in = is_call || !is_whole && (opens || is_adverb(first));
    let names = next.is([DETERMINERS, QUANTIFIERS, POINTERS, QUESTION_WORDS])
        || next.has_digit()
        || !is_function_word(next) && !is_adverb(next) && !next.is_gerund() && !is_past_tense(next);
    let has_colon = before.iter().chain(after).any(|it| it.is(":"));
    let best = if dangles {
        Mark::Space
    } else if next.is(AUXILIARIES) && !is_sentence {
        Mark::EnDash
    } else if is_whole && is_sentence {
        Mark::FullStop
    } else if is_lead_in || has_colon && !is_sentence || carries_on && !is_sentence {
        Mark::Comma
    } else if has_colon {
        Mark::FullStop
    } else if is_sentence || names && !next.is(OBJECTS) {
        Mark::Colon
    } else {
        Mark::Comma
    };
    let others = [Mark::EnDash, Mark::Comma, Mark::FullStop, Mark::Pause].into_iter();
    let fits = |&mark: &Mark| mark != best && (mark != Mark::FullStop || is_whole);
    [best].into_iter().chain(others.filter(fits)).collect()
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
    dashes.map(|it| site.block.local(it.span)).collect()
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
