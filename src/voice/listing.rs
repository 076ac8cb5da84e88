//! A line in which a writer lists wordings, as against one in which they explain.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::lexicon::grammar::LIST_CONJUNCTIONS;
use crate::language::lexicon::profile as lists;
use crate::language::{Class, normalized, plain_character};
use crate::text::words::words;

const MOST_WORDS: usize = 7;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:[-*+–—>]|\(?[0-9]{1,3}[.)]|\[[ xX]\]) +|[•·] *)+"));
/// An apostrophe inside a word closes nothing.
static IN_SINGLE_QUOTES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\B'((?:[^']|\b'\b)+)'\B"));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]*)""#));
static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:"[^"]*"|\b/\b|[^",;/·•])+"#));
static ASIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^)]*\)"));
/// What follows is a reason, or the better word.
static GLOSS: LazyLock<Regex> = LazyLock::new(|| pattern(r#" (?:[-–—]|--) |→|->|=>|" ?:"#));

/// A line without its bullet, number and emphasis, and with `"` for every kind of quote mark.
pub struct Line {
    pub text: String,
    pub is_item: bool,
}

impl Line {
    pub fn new(line: &str) -> Line {
        let plain: String = line.trim().chars().filter_map(plain_character).collect();
        let text = MARKER.replace(&plain, "");
        let is_item = text.len() < plain.len();
        let text = text.replace('`', "\"").replace(['*', '_'], "");
        let has_double_quotes = text.contains('"');
        let text = if has_double_quotes && !text.starts_with('\'') {
            text
        } else {
            IN_SINGLE_QUOTES.replace_all(&text, "\"$1\"").into_owned()
        };
        Line { text, is_item }
    }

    /// The wordings, if the line is nothing but a list of them. Without `takes_unquoted`, each has
    /// to be in quote marks.
    pub fn wordings(&self, takes_unquoted: bool) -> Option<Vec<String>> {
        let list = ASIDE.replace_all(self.list(), "");
        let list = list.trim();
        let entries: Vec<&str> = ENTRY.find_iter(list).map(|it| it.as_str().trim()).collect();
        let (mut wordings, mut unquoted) = (Vec::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            if entry.contains('"') {
                let outside = normalized(&QUOTED.replace_all(entry, " ")).into_owned();
                if !words(&outside).all(|word| LIST_CONJUNCTIONS.contains(&outside[word])) {
                    return None;
                }
                wordings
                    .extend(QUOTED.captures_iter(entry).filter_map(|it| Some(it.get(1)?.as_str())));
            } else if entry.contains(char::is_alphabetic) {
                let ends_a_series = index > 0 && index + 1 == entries.len();
                unquoted.extend(if ends_a_series { last_of_series(entry) } else { vec![*entry] });
            }
        }
        if !unquoted.is_empty() && (!takes_unquoted || is_prose(list, &unquoted, wordings.len())) {
            return None;
        }
        wordings.extend(unquoted.into_iter().filter(|it| !is_placeholder(it)));
        let wordings = wordings.into_iter().map(bare).filter(|it| is_wording(it));
        Some(wordings.map(str::to_owned).collect())
    }

    /// Without a lead such as "Words I hate:", and without a gloss.
    fn list(&self) -> &str {
        let list = match self.text.split_once(':') {
            Some((lead, list)) if introduces_wordings(lead) => list,
            _ => &self.text,
        };
        let Some(gloss) = GLOSS.find(list) else { return list };
        let (before, sign) = (&list[..gloss.start()], gloss.as_str());
        if sign.starts_with('"') {
            return &list[..=gloss.start()];
        }
        let is_inside_quotes = before.matches('"').count() % 2 == 1;
        let may_be_a_sentences_dash =
            sign.starts_with(' ') && !self.is_item && before.starts_with(char::is_uppercase);
        if is_inside_quotes || may_be_a_sentences_dash { list } else { before }
    }
}

pub fn has_word(text: &str, list: &Class) -> bool {
    let text = normalized(text);
    words(&text).any(|word| list.contains(&text[word]))
}

pub fn is_wording(text: &str) -> bool {
    text.contains(char::is_alphabetic) && length(text) <= MOST_WORDS
}

fn introduces_wordings(lead: &str) -> bool {
    let turns_away = [&lists::TURNS, &lists::OWNING, &lists::INTERFERING];
    !lead.contains('"')
        && has_word(lead, &lists::OF_WORDING)
        && !turns_away.iter().any(|list| has_word(lead, list))
}

/// "b and c" after a comma is two wordings. "Each and every" is one, by its short halves.
fn last_of_series(entry: &str) -> Vec<&str> {
    let link = words(entry).find(|&word| LIST_CONJUNCTIONS.contains(&normalized(&entry[word])));
    let Some(link) = link else { return vec![entry] };
    let (before, after) = (entry[..link.start].trim(), entry[link.end..].trim());
    let is_fixed_pair = [before, after].iter().any(|half| bare(half).chars().count() < 5)
        || has_word(before, &lists::OPENING_A_PAIR);
    match before {
        "" => vec![after],
        _ if is_fixed_pair => vec![entry],
        _ => vec![before, after],
    }
}

/// Whether the parts of `line` that stand in no quote marks make a sentence.
fn is_prose(line: &str, unquoted: &[&str], quoted: usize) -> bool {
    let is_remark = |part: &str| {
        let lists = [&lists::OF_WORDING, &lists::BANNING, &lists::REMARKING, &lists::TURNS];
        length(part) > MOST_WORDS
            || part.contains([':', '|', '–', '—'])
            || part.contains(" - ")
            || length(part) > 1 && lists.iter().any(|list| has_word(part, list))
    };
    let starts_as_sentence = line.starts_with(char::is_uppercase);
    // One word is a wording in a list, but not in "Seriously, never."
    let is_clause = |part: &str| {
        let may_be_one = length(part) > 1 || starts_as_sentence && unquoted.len() == 2;
        may_be_one && (has_word(part, &lists::OF_A_CLAUSE) || has_word(part, &lists::BANNING))
    };
    // "Jargon, mostly" answers a question. "Basically, obviously" lists two adverbs.
    let qualifies = |part: &&str| lists::QUALIFIERS.contains(&normalized(bare(part)));
    let is_qualified = starts_as_sentence
        && unquoted.last().is_some_and(qualifies)
        && !qualifies(&unquoted[0])
        && !unquoted[0].ends_with("ly");
    let ends_as_sentence = line.ends_with(['.', '!', '?']);
    let parts = unquoted.len() + quoted;
    let remarks = unquoted.iter().filter(|it| is_remark(it)).count();
    let clauses = unquoted.iter().filter(|it| is_remark(it) || is_clause(it)).count();
    let longest = unquoted.iter().map(|it| length(it)).max().unwrap_or(0);
    match (starts_as_sentence, ends_as_sentence) {
        _ if is_qualified || line.contains(". ") || is_remark(unquoted[0]) && quoted == 0 => true,
        (true, true) => clauses > 0 || longest > parts.min(3),
        (false, true) => clauses > 0 || parts == 1 && longest > 2,
        (true, false) => remarks > 0 || clauses * 2 >= parts,
        // A cliché is often a clause: "let me be clear".
        (false, false) => remarks * 2 >= parts || parts > 1 && clauses * 2 > parts,
    }
}

fn is_placeholder(entry: &str) -> bool {
    lists::PLACEHOLDERS.contains(&normalized(bare(entry)))
}

fn bare(wording: &str) -> &str {
    wording.trim_matches([' ', ',', '.', '!', '?', '…'])
}

fn length(text: &str) -> usize {
    text.split_whitespace().count()
}
